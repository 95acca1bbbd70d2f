// Choosing a target among what is known.
#include "ai/ai.h"
#include "base/hash.h"

TR_COMPONENT(tr_targeting, .needs = TR_TYPES(tr_senses), .multiple = true);

const tr_percept *tr_ai_target(const tr_world *w, tr_obj o, tr_name name) {
    tr_each (w, o, tr_targeting, targeting)
        if (tr_name_same(targeting->name, name) && targeting->target.index && tr_enabled(w, o, targeting))
            return tr_percept_of(w, o, targeting->target);
    return NULL;
}

const tr_percept *tr_chosen_target(const tr_world *w, tr_obj o, const char *name) {
    return tr_ai_target(w, o, tr_name_hash(name));
}

// Minus infinity if it is no candidate.
static float score_of(const tr_world *w, const tr_targeting *t, const tr_percept *percept, tr_vec3 eye,
                      tr_vec3 facing) {
    if (!(percept->teams & t->teams) || percept->known_for < t->reaction || percept->age > t->patience)
        return -INFINITY;
    const tr_perceivable *thing = tr_get(w, percept->obj, tr_perceivable);
    const tr_vec3 line = tr_vec3_sub(tr_vec3_add(percept->position, percept->offset), eye);
    const float distance = tr_vec3_length(line);
    if (!thing || !(distance < t->range)) return -INFINITY;
    return thing->priority + percept->bias + t->nearness * (1 - distance / t->range) +
           t->ahead * (1 + tr_vec3_dot(tr_vec3_normalize(line), facing)) / 2 + (percept->visible ? t->sight : 0) +
           (tr_same(percept->obj, t->target) ? t->loyalty : 0);
}

static void choose(const tr_world *w, tr_targeting *t, const tr_senses *senses, tr_vec3 eye, tr_vec3 facing) {
    const tr_percept *percepts = tr_list_items(w, &senses->percepts);
    tr_obj best = TR_NO_OBJ;
    float most = -INFINITY;
    for (size_t i = 0; i < senses->percepts.count; i++) {
        const float score = score_of(w, t, &percepts[i], eye, facing);
        if (score > most) most = score, best = percepts[i].obj;
    }
    t->held_for = best.index && tr_same(best, t->target) ? t->held_for + tr_dt(w) : 0;
    t->target = best;
    t->score = best.index ? most : 0;
}

TR_SYSTEM(tr_choose_targets, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "tr_spread_influence") {
    tr_each_object (w, o, .with = TR_TYPES(tr_senses, tr_targeting)) {
        if (tr_is_simulated_elsewhere(w, o)) continue;
        const tr_senses *senses = tr_get(w, o, tr_senses);
        const tr_vec3 eye = tr_vec3_add(tr_world_position(w, o), senses->eye), facing = tr_ai_facing(w, o, senses);
        tr_each_mut (w, o, tr_targeting, targeting)
            if (tr_enabled(w, o, targeting)) choose(w, targeting, senses, eye, facing);
    }
}
