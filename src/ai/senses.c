// Sight, hearing and memory. What is in sight is followed in every tick, but only a look, which costs rays, decides
// what is.
#include "ai/ai.h"
#include "world/enabled.h"

#include <troupe/physics.h>

// Anything faster has been teleported.
static const float TOP_SPEED = 200;

// Telling whether so many objects are in view counts as a ray.
enum { GLANCES_PER_RAY = 64 };

// A copy has been seen by nobody, and knows nothing.
static void attach_perceivable(tr_world *w, tr_obj o, tr_perceivable *self) {
    (void)o;
    tr_list_resize(w, &self->seen_by, tr_obj, 0);
    self->seen_by_teams = 0;
    self->noted = 0;
}

static void attach_senses(tr_world *w, tr_obj o, tr_senses *self) {
    (void)o;
    tr_list_resize(w, &self->percepts, tr_percept, 0);
    self->due = 0;
}

TR_COMPONENT(tr_perceivable, .needs = TR_TYPES(tr_transform), .on_attach = attach_perceivable);
TR_COMPONENT(tr_senses, .needs = TR_TYPES(tr_transform), .on_attach = attach_senses);

// ---- Memory ----

// Past the end if it is not known.
static size_t index_of(const tr_world *w, const tr_senses *senses, tr_obj o) {
    const tr_percept *percepts = tr_list_items(w, &senses->percepts);
    size_t i = 0;
    while (i < senses->percepts.count && !tr_same(percepts[i].obj, o)) i++;
    return i;
}

const tr_percept *tr_percept_of(const tr_world *w, tr_obj observer, tr_obj o) {
    const tr_senses *senses = tr_get(w, observer, tr_senses);
    return senses ? tr_list_get(w, &senses->percepts, index_of(w, senses, o)) : NULL;
}

static tr_percept *percept_for(tr_world *w, tr_senses *senses, tr_obj o) {
    tr_percept *known = tr_list_mut(w, &senses->percepts, index_of(w, senses, o));
    return known ? known : tr_list_push(w, &senses->percepts, tr_percept, (tr_percept){.obj = o});
}

// Sight knows better.
static void learn(tr_percept *percept, uint32_t teams, tr_vec3 position, tr_vec3 offset, bool heard) {
    if (percept->visible) return;
    percept->teams = teams;
    percept->position = position;
    percept->offset = offset;
    percept->velocity = tr_v3(0, 0, 0);
    percept->heard = heard;
    percept->age = 0;
}

tr_percept *tr_make_aware(tr_world *w, tr_obj observer, tr_obj o) {
    const tr_perceivable *thing = tr_get(w, o, tr_perceivable);
    tr_senses *senses = thing ? tr_mut(w, observer, tr_senses) : NULL;
    if (!senses) return NULL;
    tr_percept *percept = percept_for(w, senses, o);
    learn(percept, thing->teams, tr_world_position(w, o), thing->center, false);
    return percept;
}

static bool is_there(const tr_world *w, const tr_perceivable *thing) {
    return thing->noted == tr_tick_count(w) + 1 && thing->teams;
}

static void follow(tr_percept *percept, const tr_perceivable *thing) {
    percept->teams = thing->teams;
    percept->position = thing->position;
    percept->velocity = thing->velocity;
    percept->heard = false;
    percept->age = 0;
}

static void lose_sight(tr_percept *percept) {
    percept->visible = false;
    percept->seen_for = 0;
}

// A noise is remembered when its source is gone, unless that was perceivable.
static void remember(tr_world *w, tr_senses *senses) {
    const float dt = tr_dt(w);
    for (size_t i = senses->percepts.count; i-- > 0;) {
        tr_percept *percept = tr_list_mut(w, &senses->percepts, i);
        const tr_perceivable *thing = tr_get(w, percept->obj, tr_perceivable);
        const bool gone = thing ? !is_there(w, thing) : !percept->heard;
        percept->known_for += dt;
        if (percept->visible && thing) {
            follow(percept, thing);
            percept->seen_for += dt;
        } else {
            percept->age += dt;
        }
        if (gone || !(percept->age <= senses->memory)) tr_list_remove(w, &senses->percepts, tr_percept, i);
    }
}

// ---- Hearing ----

TR_SYSTEM(tr_hear, (drain, tr_noise, noise) (world, tr_world, w), .phase = TR_PHASE_EARLY) {
    const tr_perceivable *source = tr_get(w, noise->source, tr_perceivable);
    const uint32_t teams = noise->teams ? noise->teams : source ? source->teams : TR_ALL_LAYERS;
    tr_each_object (w, o, .type = TR_TYPE(tr_senses)) {
        const tr_senses *senses = tr_get(w, o, tr_senses);
        if (!(senses->notices & teams) || tr_same(o, noise->source) || tr_is_simulated_elsewhere(w, o)) continue;
        const tr_vec3 ear = tr_vec3_add(tr_world_position(w, o), senses->eye);
        if (tr_vec3_distance(ear, noise->position) < noise->range * senses->hearing)
            learn(percept_for(w, tr_mut(w, o, tr_senses), noise->source), teams, noise->position,
                  source ? source->center : tr_v3(0, 0, 0), true);
    }
}

// ---- Sight ----

typedef struct sighting {
    tr_obj obj;
    tr_perceivable *thing;
} sighting;

typedef TR_ARRAY(sighting) sightings;

tr_vec3 tr_ai_facing(const tr_world *w, tr_obj o, const tr_senses *senses) {
    if (tr_vec3_length(senses->facing) > 0) return tr_vec3_normalize(senses->facing);
    return tr_quat_rotate(tr_world_rotation(w, o), tr_v3(0, 0, -1));
}

bool tr_ai_is_clear(const tr_world *w, tr_obj o, const tr_senses *senses, tr_vec3 from, tr_vec3 to, tr_obj body) {
    if (senses->walls.index) return !tr_nav_raycast(w, senses->walls, from, to, NULL);
    tr_physics_hit hit;
    if (!senses->blocked_by || !tr_physics_raycast(w, from, to, &(tr_physics_filter){senses->blocked_by, o}, &hit))
        return true;
    for (tr_obj part = hit.collider; part.index; part = tr_parent(w, part))
        if (tr_same(part, body)) return true;
    return false;
}

typedef struct gaze {
    tr_obj obj;
    const tr_senses *senses;
    tr_vec3 eye, facing;
    float least_cosine;
    int64_t rays;
} gaze;

static bool spots(const tr_world *w, gaze *g, const sighting *other, tr_vec3 offset) {
    const tr_vec3 point = tr_vec3_add(other->thing->position, offset), line = tr_vec3_sub(point, g->eye);
    const float distance = tr_vec3_length(line);
    if (!(distance < g->senses->range * other->thing->visibility)) return false;
    if (distance > g->senses->close_range && tr_vec3_dot(line, g->facing) < g->least_cosine * distance) return false;
    g->rays++;
    return tr_ai_is_clear(w, g->obj, g->senses, g->eye, point, other->obj);
}

// Gives what it cost, in rays.
static int64_t look(tr_world *w, tr_obj o, const sightings *all) {
    tr_senses *senses = tr_mut(w, o, tr_senses);
    gaze g = {o,
              senses,
              tr_vec3_add(tr_world_position(w, o), senses->eye),
              tr_ai_facing(w, o, senses),
              senses->field_of_view < 2 * TR_PI ? tr_cos(senses->field_of_view / 2) : -2,
              0};
    for (const sighting *other = all->at; other < all->at + all->count; other++) {
        const tr_perceivable *thing = other->thing;
        const bool matters = (thing->teams & senses->notices) && !tr_same(other->obj, o);
        const bool center = matters && spots(w, &g, other, thing->center);
        if (center || (matters && tr_vec3_length(thing->top) > 0 && spots(w, &g, other, thing->top))) {
            tr_percept *percept = percept_for(w, senses, other->obj);
            follow(percept, thing);
            percept->offset = center ? thing->center : thing->top;
            percept->visible = true;
        } else {
            tr_percept *known = tr_list_mut(w, &senses->percepts, index_of(w, senses, other->obj));
            if (known) lose_sight(known);
        }
    }
    senses->due = tr_ai_next_turn(w, o, senses->interval);
    return g.rays + (int64_t)(all->count / GLANCES_PER_RAY);
}

// ---- A tick ----

// It also empties their lists of watchers.
static void note_places(tr_world *w, sightings *all) {
    const uint64_t tick = tr_tick_count(w);
    tr_each_object (w, o, .type = TR_TYPE(tr_perceivable), .inactive = true) {
        tr_perceivable *thing = tr_mut(w, o, tr_perceivable);
        if (thing->seen_by.count) tr_list_resize(w, &thing->seen_by, tr_obj, 0);
        thing->seen_by_teams = 0;
        if (!tr_is_at_work(w, o, thing)) continue;
        const tr_vec3 position = tr_world_position(w, o);
        const tr_vec3 velocity = tr_vec3_scale(tr_vec3_sub(position, thing->position), 1 / tr_dt(w));
        const bool moved = thing->noted && thing->noted == tick && tr_vec3_length(velocity) < TOP_SPEED;
        thing->velocity = moved ? velocity : tr_v3(0, 0, 0);
        thing->position = position;
        thing->noted = tick + 1;
        tr_array_push(all, (sighting){o, thing});
    }
}

static void note_watcher(tr_world *w, tr_obj o) {
    const tr_senses *senses = tr_get(w, o, tr_senses);
    const tr_perceivable *own = tr_get(w, o, tr_perceivable);
    for (size_t i = 0; i < senses->percepts.count; i++) {
        const tr_percept *percept = tr_list_get(w, &senses->percepts, i);
        tr_perceivable *thing = percept->visible ? tr_mut(w, percept->obj, tr_perceivable) : NULL;
        if (!thing) continue;
        tr_list_push(w, &thing->seen_by, tr_obj, o);
        if (own) thing->seen_by_teams |= own->teams;
    }
}

TR_SYSTEM(tr_perceive, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "tr_hear") {
    sightings all = {0};
    tr_ai_turns turns = {0};
    note_places(w, &all);
    tr_each_object (w, o, .type = TR_TYPE(tr_senses)) {
        if (tr_is_simulated_elsewhere(w, o)) continue;
        tr_senses *senses = tr_mut(w, o, tr_senses);
        remember(w, senses);
        tr_array_push(&turns, (tr_ai_turn){senses->due, o});
    }
    tr_ai_sort_turns(&turns);
    int64_t rays = tr_get_single(w, tr_ai_settings)->sight_rays;
    for (size_t i = 0; i < turns.count && turns.at[i].due <= it.tick && (rays > 0 || i == 0); i++)
        rays -= look(w, turns.at[i].obj, &all);
    if (turns.count)
        tr_each_object (w, o, .type = TR_TYPE(tr_senses)) note_watcher(w, o);
    tr_array_free(&turns);
    tr_array_free(&all);
}
