// When a bot fires, reloads and uses an ability. It goes by the purpose and the ranges on its hero's card, and so knows
// what to do with a hero that it has never met.
#include "bots/bots.h"

enum { CONSIDER_TICKS = 6, TRIGGER_TICKS = FINGER_UP + 10 };

// The clear way that it wants ahead before it dashes, in metres.
static const float DASH_ROOM = 8;

typedef struct Moment {
    const tr_world *w;
    tr_obj o;
    const Bot *bot;
    const Gaze *gaze;
    tr_vec3 here, facing;
    const tr_percept *foe; // NULL unless it is in sight
    float foe_distance;
} Moment;

static bool faces(const Moment *m, tr_vec3 direction) {
    return tr_vec3_dot(tr_vec3_normalize(on_level(m->facing)), tr_vec3_normalize(on_level(direction))) > 0.92f;
}

static bool faces_foe(const Moment *m) {
    return m->foe && faces(m, tr_vec3_sub(m->foe->position, m->here));
}

static bool has_foe_in_range(const Moment *m, const AbilityCard *ability) {
    return m->foe && m->foe_distance >= ability->min_range && m->foe_distance <= ability->max_range;
}

static int count_foes_near(const Moment *m, tr_vec3 point, float range) {
    const tr_senses *senses = tr_get(m->w, m->o, tr_senses);
    const uint32_t foes = hero_bits(other_team(allegiance_of(m->w, m->o).team));
    int count = 0;
    for (size_t i = 0; i < senses->percepts.count; i++) {
        const tr_percept *percept = tr_list_get(m->w, &senses->percepts, i);
        count += percept->teams & foes && percept->age < 1 && tr_vec3_distance(percept->position, point) < range;
    }
    return count;
}

// In whole heroes' healths, its own included.
static float wounds_near(const Moment *m, float range) {
    float wounds = 0;
    for (int number = (int)allegiance_of(m->w, m->o).team; seat_at(m->w, number); number += TEAM_COUNT) {
        const tr_obj mate = seat_at(m->w, number)->hero;
        if (is_living(m->w, mate) && tr_vec3_distance(tr_world_position(m->w, mate), m->here) < range)
            wounds += 1 - health_fraction(tr_get(m->w, mate, Health));
    }
    return wounds;
}

// Some go the way that one walks, and some the way that one looks. On a journey those are the same. In a fight only a
// hero that can afford to end up nearer to its foe takes the chance.
static bool should_travel(const Moment *m) {
    const tr_nav_agent *agent = tr_get(m->w, m->o, tr_nav_agent);
    const tr_vec3 way = tr_get(m->w, m->o, Stride)->way;
    if (tr_get(m->w, m->o, Hero)->airborne || tr_vec3_length(way) < 0.7f) return false;
    const tr_nav_point *corner = tr_list_get(m->w, &agent->path, agent->next);
    const bool journeys =
        corner && tr_vec3_distance(corner->position, m->here) > DASH_ROOM && faces(m, way) && fabsf(m->facing.y) < 0.3f;
    const bool dodges = m->foe && m->bot->shock > 0.15f && card_of(m->w, m->o)->role != ROLE_SUPPORT;
    return (journeys || dodges) && is_open(m->w, m->here, tr_vec3_scale(tr_vec3_normalize(way), DASH_ROOM));
}

// An ultimate is saved for when it counts, by a bot that knows better.
static bool is_the_moment(const Moment *m, const AbilityCard *ability, bool precious) {
    const bool choosy = precious && skill_of(m->bot)->teamwork && !plan_of(m->w, m->o)->urgent;
    if (choosy && plan_of(m->w, m->o)->gathering) return false;
    switch (ability->purpose) {
    case PURPOSE_ATTACK:
        return has_foe_in_range(m, ability) && (!choosy || count_foes_near(m, m->foe->position, 7) >= 2);
    case PURPOSE_MEND: return patient_of(m->w, m->o) || (!precious && has_foe_in_range(m, ability));
    case PURPOSE_TRAVEL: return should_travel(m);
    case PURPOSE_ESCAPE: return m->bot->shock > 0.25f && m->bot->health < 0.55f;
    case PURPOSE_SHIELD:
        return has_foe_in_range(m, ability) && faces_foe(m) && m->foe_distance > 4 &&
               (m->bot->shock > 0.06f || count_foes_near(m, m->here, ability->max_range) >= 3);
    case PURPOSE_DEPLOY:
        return has_foe_in_range(m, ability) ||
               (!precious && tr_vec3_distance(objective_of(m->w).position, m->here) < ability->max_range / 2);
    case PURPOSE_EMPOWER:
        return has_foe_in_range(m, ability) && m->bot->health > 0.4f &&
               (!choosy || count_foes_near(m, m->here, ability->max_range + 5) >= 2);
    case PURPOSE_RALLY: return m->foe && wounds_near(m, ability->max_range) > (choosy ? 1 : 0.5f);
    }
    return false;
}

static Moment moment_of(const tr_world *w, tr_obj o) {
    const tr_percept *foe = foe_of(w, o);
    Moment m = {w,
                o,
                tr_get(w, o, Bot),
                tr_get(w, o, Gaze),
                tr_world_position(w, o),
                aim_direction(tr_get(w, o, Wish)->angles),
                foe && foe->visible ? foe : NULL,
                INFINITY};
    if (m.foe) m.foe_distance = tr_vec3_distance(m.foe->position, m.here);
    return m;
}

// An ability that must be aimed takes over the gaze, and is used once that is lined up.
static void consider(tr_world *w, tr_obj o) {
    const Moment m = moment_of(w, o);
    const HeroCard *card = card_of(w, o);
    Gaze *gaze = tr_mut(w, o, Gaze);
    Wish *wish = tr_mut(w, o, Wish);
    const AbilitySlot readied = gaze->slot;
    const bool alert = tr_rng_chance(&tr_mut(w, o, Bot)->rng, skill_of(m.bot)->alertness);
    gaze->slot = SLOT_WEAPON;
    for (AbilitySlot slot = SLOT_ULTIMATE; slot > SLOT_WEAPON; slot--) {
        const AbilityCard *ability = &card->abilities[slot];
        if (!(alert || slot == readied) || !ability_status(w, o, slot).ready) continue;
        if (!is_the_moment(&m, ability, slot == SLOT_ULTIMATE)) continue;
        const bool aimed = ability->purpose == PURPOSE_ATTACK || ability->purpose == PURPOSE_MEND;
        if (aimed) gaze->slot = slot;
        if (!aimed || (slot == readied && gaze->lined_up)) tap(wish, (int)slot);
        return;
    }
    if (alert && !m.foe && ability_status(w, o, SLOT_WEAPON).readiness < 0.6f) tap(wish, BUTTON_RELOAD);
}

TR_SYSTEM(use_abilities, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "walk_bots") {
    if (tr_get_single(w, Rules)->frozen) return;
    tr_each_object (w, o, .type = TR_TYPE(Bot)) {
        if (!is_living(w, o)) continue;
        const Gaze *gaze = tr_get(w, o, Gaze);
        if (gaze->lined_up && gaze->slot == SLOT_WEAPON) tr_mut(w, o, Wish)->presses[SLOT_WEAPON] = TRIGGER_TICKS;
        if (is_turn_of(w, o, CONSIDER_TICKS)) consider(w, o);
    }
}
