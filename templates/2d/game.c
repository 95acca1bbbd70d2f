// A firefly gathers stars.
#include "game.h"

static const tr_vec2 FIELD = {17, 8}; // from the middle of the view to where things can go

// ---- The player ----

static void steer(tr_world *w, tr_obj player, Player *self, const tr_input *input) {
    const tr_vec2 wish = tr_vec2_limit(tr_v2(tr_axis(input, "right"), tr_axis(input, "up")), 1);
    self->velocity = tr_vec2_lerp(self->velocity, tr_vec2_scale(wish, self->speed), tr_smoothing(0.08f, tr_dt(w)));
    tr_vec3 *at = &tr_mut(w, player, tr_transform)->position;
    at->x = tr_clamp(at->x + self->velocity.x * tr_dt(w), -FIELD.x, FIELD.x);
    at->y = tr_clamp(at->y + self->velocity.y * tr_dt(w), -FIELD.y, FIELD.y);
}

static void gather(tr_world *w, tr_obj player, Player *self, float dt) {
    tr_each_object (w, star, .with = TR_TYPES(Pickup)) {
        const tr_vec3 at = tr_world_position(w, star);
        if (tr_vec3_distance(at, tr_world_position(w, player)) > self->reach) continue;
        tr_single(w, Score)->points += tr_get(w, star, Pickup)->points;
        tr_spawn_with(w, "sparks", (tr_transform, .position = at)
                      (tr_particles, .burst = 60, .once = true, .speed = tr_v2(3, 12), .drag = 4, .smooth = true,
                       .size = tr_v2(0.2f, 0.5f), .color = tr_rgb(1, 0.8f, 0.3f), .blend = TR_BLEND_ADD));
        const tr_vec2 next = tr_rng_vec2(tr_world_rng(w), tr_v2(-FIELD.x, -FIELD.y / 2), FIELD);
        tr_teleport(w, star, tr_vec3_from_xy(next));
    }
}

static void draw_glow(tr_frame *frame, const tr_affine *place, tr_color color) {
    const tr_pen pen = {.color = color, .softness = 2.4f, .blend = TR_BLEND_ADD};
    tr_draw_circle(frame, tr_vec3_xy(place->position), 1.2f, &pen);
}

static void draw_player(const tr_world *w, tr_obj player, const Player *self, tr_frame *frame) {
    const tr_affine place = tr_draw_matrix(w, frame, player);
    draw_glow(frame, &place, tr_rgba(0.3f, 1, 0.8f, 0.5f));
    tr_draw_circle(frame, tr_v2(0, 0), 0.7f, &(tr_pen){.color = tr_rgb(0.85f, 1, 0.95f), .matrix = &place});
    const tr_vec2 gaze = tr_vec2_limit(tr_vec2_scale(self->velocity, 0.03f), 0.25f);
    const tr_pen eye = {.color = tr_rgb(0.05f, 0.15f, 0.2f), .matrix = &place};
    tr_draw_ellipse(frame, tr_v2(gaze.x - 0.22f, gaze.y), tr_v2(0.09f, 0.17f), &eye);
    tr_draw_ellipse(frame, tr_v2(gaze.x + 0.22f, gaze.y), tr_v2(0.09f, 0.17f), &eye);
}
TR_COMPONENT(Player, .needs = TR_TYPES(tr_transform), .on_input = steer, .on_update = gather, .on_render = draw_player);

// ---- The stars ----

static void draw_star(const tr_world *w, tr_obj star, const Pickup *self, tr_frame *frame) {
    const tr_affine place = tr_draw_matrix(w, frame, star);
    tr_vec2 corners[10];
    for (int i = 0; i < 10; i++) corners[i] = tr_vec2_rotate(tr_v2(0, i % 2 ? 0.42f : 0.9f), TR_PI / 5 * (float)i);
    draw_glow(frame, &place, tr_rgba(1, 0.6f, 0.2f, 0.35f));
    tr_draw_polygon(frame, corners, 10, &(tr_pen){.color = tr_rgb(1, 0.85f, 0.35f), .matrix = &place});
}
TR_COMPONENT(Pickup, .needs = TR_TYPES(tr_transform), .on_render = draw_star);

// A system does the same to every object that has its components, and stays fast with a million of them.
TR_SYSTEM(turn_stars, (read, Pickup, pickup) (write, tr_transform, at)) {
    at->rotation = tr_quat_normalize(tr_quat_mul(at->rotation, tr_quat_from_angle(0.6f * it.dt)));
}

// ---- The land ----

TR_STRUCT(Hill, (tr_color, color, .init = tr_rgb(0.1f, 0.2f, 0.3f)) (float, haze, .min = 0, .max = 20));

static void draw_hill(const tr_world *w, tr_obj hill, const Hill *self, tr_frame *frame) {
    const tr_affine place = tr_draw_matrix(w, frame, hill);
    const tr_pen pen = {
        .color = self->color, .softness = self->haze, .matrix = &place, .layer = -1, .order = -place.position.y};
    tr_draw_circle(frame, tr_v2(0, -30), 30, &pen);
}
TR_COMPONENT(Hill, .needs = TR_TYPES(tr_transform), .on_render = draw_hill);
