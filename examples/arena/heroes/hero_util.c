// Questions about heroes, for any system to ask. None changes anything.
#include "arena.h"

int hero_count(const tr_world *w) {
    int count = 0;
    while (hero_card(w, count)) count++;
    return count;
}

const HeroCard *hero_card(const tr_world *w, int place) {
    for (tr_obj o = tr_first_child(w, tr_find(w, "roster")); tr_alive(w, o); o = tr_next_sibling(w, o)) {
        const HeroCard *card = tr_get(w, o, HeroCard);
        if (card && place-- == 0) return card;
    }
    return NULL;
}

const char *ability_action(AbilitySlot slot) {
    static const char *const actions[SLOT_COUNT] = {"fire", "ability1", "ability2", "ultimate"};
    return actions[slot];
}

// The variables are those of common.states.
static float variable(const tr_world *w, tr_obj hero, const char *name) {
    return (float)tr_variable_get(w, hero, name).number;
}

AbilityStatus ability_status(const tr_world *w, tr_obj hero, AbilitySlot slot) {
    const Stance *stance = tr_get(w, hero, Stance);
    if (!stance || !is_living(w, hero)) return (AbilityStatus){0};

    AbilityStatus status = {.engaged = stance->engaged[slot]};
    if (slot == SLOT_WEAPON) {
        status.ammo = (int)variable(w, hero, "ammo");
        status.clip = (int)variable(w, hero, "clip");
        status.readiness = status.clip ? (float)status.ammo / (float)status.clip : 1;
        status.ready = !stance->reloading && status.readiness > 0;
        return status;
    }
    if (slot == SLOT_ULTIMATE) {
        const Seat *seat = seat_at(w, allegiance_of(w, hero).seat);
        status.readiness = seat ? (float)seat->charge / 100 : 0;
    } else {
        const float whole = variable(w, hero, slot == SLOT_FIRST ? "first_cooldown" : "second_cooldown");
        status.seconds = variable(w, hero, slot == SLOT_FIRST ? "first_left" : "second_left");
        status.readiness = whole > 0 ? 1 - status.seconds / whole : 1;
    }
    status.ready = status.readiness >= 1 && !status.engaged;
    return status;
}

tr_vec3 eye_of(const tr_world *w, tr_obj o) {
    const Hero *hero = tr_get(w, o, Hero);
    return tr_vec3_add(tr_world_position(w, o), tr_v3(0, hero ? hero->eye_height : 0, 0));
}

tr_vec3 middle_of(const tr_world *w, tr_obj o) {
    const tr_character_mover *body = tr_get(w, o, tr_character_mover);
    if (body) return tr_vec3_add(tr_world_position(w, o), tr_v3(0, body->height * 0.6f, 0));
    const tr_rigid_collider *collider = tr_get(w, o, tr_rigid_collider);
    return tr_affine_point(tr_world_matrix(w, o), collider ? collider->center : tr_v3(0, 0, 0));
}

tr_vec3 wished_way(const tr_input *input) {
    const tr_vec2 stick = tr_vec2_limit(tr_v2(tr_axis(input, "strafe"), tr_axis(input, "walk")), 1);
    const tr_vec2 way = tr_vec2_rotate(stick, tr_view_angles(input).x);
    return tr_v3(way.x, 0, -way.y);
}

tr_vec3 aim_direction(tr_vec2 angles) {
    const float level = tr_cos(angles.y);
    return tr_v3(-tr_sin(angles.x) * level, tr_sin(angles.y), -tr_cos(angles.x) * level);
}

tr_vec2 aim_angles(tr_vec3 direction) {
    return tr_v2(tr_atan2(-direction.x, -direction.z), tr_atan2(direction.y, level_length(direction)));
}
