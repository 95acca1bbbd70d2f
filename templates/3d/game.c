// A ball gathers gems on an island.
#include "game.h"

static const float MEADOW = 7.5f; // how far from the middle things can go

static void steer(tr_world *w, tr_obj player, Player *self, const tr_input *input) {
    const tr_vec2 wish = tr_vec2_limit(tr_v2(tr_axis(input, "right"), -tr_axis(input, "up")), 1);
    self->velocity = tr_vec2_lerp(self->velocity, tr_vec2_scale(wish, self->speed), tr_smoothing(0.12f, tr_dt(w)));
    tr_vec3 *at = &tr_mut(w, player, tr_transform)->position;
    const tr_vec2 next =
        tr_vec2_limit(tr_vec2_add(tr_v2(at->x, at->z), tr_vec2_scale(self->velocity, tr_dt(w))), MEADOW);
    *at = tr_v3(next.x, at->y, next.y);
}

static void gather(tr_world *w, tr_obj player, Player *self, float dt) {
    tr_each_object (w, gem, .with = TR_TYPES(Pickup)) {
        const tr_vec3 at = tr_world_position(w, gem);
        if (tr_vec3_distance(at, tr_world_position(w, player)) > self->reach) continue;
        tr_single(w, Score)->points += tr_get(w, gem, Pickup)->points;
        tr_spawn_with(w, "sparks", (tr_transform, .position = at) (tr_billboard)
                      (tr_particles, .burst = 40, .once = true, .speed = tr_v2(2, 7), .drag = 4, .smooth = true,
                       .color = tr_rgb(1, 0.9f, 0.4f)));
        const tr_vec2 next = tr_rng_in_circle(tr_world_rng(w), MEADOW);
        tr_teleport(w, gem, tr_v3(next.x, at.y, next.y));
    }
}
TR_COMPONENT(Player, .needs = TR_TYPES(tr_transform), .on_input = steer, .on_update = gather);
TR_COMPONENT(Pickup, .needs = TR_TYPES(tr_transform));

// A system does the same to every object that has its components, and stays fast with a million of them.
TR_SYSTEM(turn_gems, (read, Pickup, pickup) (write, tr_transform, at)) {
    at->rotation = tr_quat_normalize(tr_quat_mul(tr_quat_axis_angle(tr_v3(0, 1, 0), 1.5f * it.dt), at->rotation));
}
