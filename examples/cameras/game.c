// A split screen with a pixelated half, and a map that is a render target. The arrows walk, Q and E zoom, Space shakes,
// and a click in either half plants a flag. The cameras are all in scene.json.
#include <troupe/troupe.h>

static void spawn_block(tr_world *w, tr_vec2 at, float size, tr_color tint, int32_t layer) {
    const tr_obj block = tr_spawn_with(w, NULL, (tr_transform, .position = tr_vec3_from_xy(at))
                                       (tr_sprite, .size = tr_v2(size, size), .tint = tint, .layer = layer));
    tr_set_angle(w, block, at.x + at.y);
}

TR_STRUCT(Field);

static void sow(tr_world *w, tr_obj obj, Field *self) {
    for (int i = 0; i < 140; i++) {
        const float x = tr_rng_range(tr_world_rng(w), -32, 32);
        const float y = tr_rng_range(tr_world_rng(w), -18, 18);
        const float size = tr_rng_range(tr_world_rng(w), 0.8f, 3);
        spawn_block(w, tr_v2(x, y), size, tr_rgba(0.25f, 0.6f + y / 90, 0.6f + x / 90, 0.55f), -1);
    }
}
TR_COMPONENT(Field, .on_attach = sow);

TR_STRUCT(Walker, (float, speed, .init = 10));

static void walk(tr_world *w, tr_obj obj, Walker *self, const tr_input *input) {
    const tr_vec3 way = tr_v3(tr_axis(input, "right"), tr_axis(input, "up"), 0);
    tr_translate(w, obj, tr_vec3_scale(way, self->speed * tr_dt(w)));

    const tr_obj left = tr_find(w, "left");
    tr_camera *camera = tr_mut(w, left, tr_camera);
    camera->zoom = tr_clamp(camera->zoom * (1 + tr_axis(input, "zoom") * tr_dt(w)), 0.7f, 4);
    if (tr_pressed(input, "knock")) tr_add_shake(w, left, 0.8f);

    // The pointer comes through whichever camera it is over.
    if (tr_pressed(input, "plant")) spawn_block(w, tr_pointer(input), 1, tr_rgb(1, 1, 1), 0);
}
TR_COMPONENT(Walker, .on_input = walk);

TR_STRUCT(Wanderer, (float, time));

static void wander(tr_world *w, tr_obj obj, Wanderer *self, float dt) {
    self->time += dt;
    tr_mut(w, obj, tr_transform)->position = tr_v3(24 * tr_sin(self->time / 3), 10 * tr_sin(self->time / 5), 0);
    tr_set_angle(w, obj, self->time);
}
TR_COMPONENT(Wanderer, .on_update = wander);

// Screen space lies over both halves.
static void draw_map(tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_rect map = {tr_screen_size(frame).x / 2 - 64, 8, 128, 72};
    tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("map.target"),
                                   .position = {map.x, map.y},
                                   .size = {map.width, map.height},
                                   .screen = true});
    tr_draw_rect(frame, map, &(tr_pen){.color = {1, 1, 1, 0.8f}, .width = 1, .screen = true});
}
TR_GAME(.on_draw = draw_map);
