// From input to motion. The server and the player's own client run the same systems on the same input, and so agree.
#include "arena.h"

// In metres a second, each second. On the ground a hero is at full speed within four ticks: aim is hard enough without
// having to allow for inertia.
static const float GROUND_ACCELERATION = 90, AIR_ACCELERATION = 24;

// Of its speed, when it walks straight backwards.
static const float BACKWARDS = 0.9f;

// A jump still counts if it is pressed this many ticks before landing, or after running off an edge.
enum { JUMP_LENIENCE = 6 };

// Nothing walks or dashes faster, so more than this in a tick was a teleport.
static const float FASTEST = 80;

static void look(Hero *hero, const tr_input *input) {
    const tr_vec2 angles = tr_view_angles(input);
    hero->aim.x += tr_angle_difference(hero->aim.x, angles.x);
    hero->aim.y = tr_clamp(angles.y, -TR_PI / 2, TR_PI / 2);
}

static void walk(tr_character_mover *body, const Legs *legs, tr_vec3 wish, float dt) {
    const float acceleration = legs->grip * (body->on_ground ? GROUND_ACCELERATION : AIR_ACCELERATION);
    wish.y = body->velocity.y;
    body->velocity = tr_vec3_approach(body->velocity, wish, acceleration * dt);
}

static uint8_t count_down(uint8_t ticks, bool restart) {
    return restart ? JUMP_LENIENCE : (uint8_t)(ticks - (ticks > 0));
}

static void jump(tr_character_mover *body, Legs *legs, bool pressed) {
    legs->jump_wish = count_down(legs->jump_wish, pressed);
    legs->jump_grace = count_down(legs->jump_grace, body->on_ground);
    if (!legs->jump_wish || !legs->jump_grace || legs->grip == 0) return;
    body->velocity.y = tr_max(body->velocity.y, legs->jump_speed);
    legs->jump_wish = legs->jump_grace = 0;
}

TR_SYSTEM(steer_heroes, (write, Hero, hero) (write, Legs, legs) (write, tr_character_mover, body) (read, Health, health)
                        (read, tr_controlled, controlled) (input, tr_input, inputs) (read_single, Rules, rules)) {
    const tr_input *input = tr_input_for(inputs, controlled->player);
    const bool living = health->points > 0, free = living && !rules->frozen;
    const float speed = legs->speed * tr_lerp(1, BACKWARDS, tr_max(-tr_axis(input, "walk"), 0));
    if (living) look(hero, input);
    walk(body, legs, tr_vec3_scale(wished_way(input), free ? speed : 0), it.dt);
    jump(body, legs, free && tr_pressed(input, "jump"));
    hero->airborne = !body->on_ground;
}

TR_SYSTEM(shove_heroes, (drain, Shove, shove) (write_any, tr_character_mover, bodies), .after = "steer_heroes") {
    tr_character_mover *body = tr_mut_any(bodies, shove->target, tr_character_mover);
    if (!body) return;
    body->momentum = tr_v3(shove->velocity.x, 0, shove->velocity.z);
    body->velocity.y = tr_max(body->velocity.y, shove->velocity.y);
}

TR_SYSTEM(measure_pace, (write, Pace, pace) (read, tr_transform, at), .phase = TR_PHASE_LATE, .group = "everywhere") {
    const tr_vec3 velocity = tr_vec3_scale(tr_vec3_sub(at->position, pace->last_position), 1 / it.dt);
    pace->velocity = pace->known && tr_vec3_length(velocity) < FASTEST ? velocity : tr_v3(0, 0, 0);
    pace->last_position = at->position;
    pace->known = true;
}
