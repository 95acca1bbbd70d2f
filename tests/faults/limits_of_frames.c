// The limits of what a frame shows.
#include "faults/stated.h"

#include "draw/easel.h"
#include "draw/shots.h"

static easel e;

static bool draw_quads(size_t amount, tr_error *error) {
    easel_open(&e);
    easel_begin(&e);
    for (size_t i = 0; i < amount; i++) tr_draw_rect(&e.frame, (tr_rect){0, 0, 1, 1}, &(tr_pen){.color = {1, 1, 1, 1}});
    return easel_end(&e) == amount;
}

static bool draw_polygon(size_t amount, tr_error *error) {
    tr_vec2 points[amount];
    for (size_t i = 0; i < amount; i++) {
        const float angle = 2 * TR_PI * (float)i / (float)amount;
        points[i] = tr_v2(90 * tr_cos(angle), 90 * tr_sin(angle));
    }
    easel_open(&e);
    easel_begin(&e);
    tr_draw_polygon(&e.frame, points, amount, &(tr_pen){.color = {1, 1, 1, 1}});
    return easel_end(&e) > 0;
}

// Only its last letter leaves a mark.
static bool draw_text(size_t amount, tr_error *error) {
    easel_open(&e);
    easel_begin(&e);
    const tr_text_style style = {.screen = true, .align = TR_TEXT_RIGHT};
    tr_draw_text(&e.frame, tr_v2(100, 100), test_format("%*s", (int)amount, "x"), &style);
    return easel_end(&e) > 0;
}

static bool add_debug_shapes(size_t amount, tr_error *error) {
    easel_open(&e);
    size_t count;
    for (size_t i = 0; i < amount; i++) tr_debug_add_text(e.w, tr_v3(0, 0, 0), tr_rgb(1, 1, 1), "here");
    tr_debug_shapes(e.w, &count);
    return count == amount;
}

static bool add_cameras(size_t amount, tr_error *error) {
    easel_open(&e);
    for (size_t i = 0; i < amount; i++) tr_spawn_with(e.w, NULL, (tr_camera, .background = (tr_color){0}));
    tr_sync(e.w);
    tr_shots shots;
    tr_shots_of(&shots, e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    return shots.count == amount;
}

// All of them stand before the camera.
static const tr_mesh_list *draw_space(size_t meshes, size_t lights) {
    easel_open(&e);
    tr_spawn_with(e.w, NULL, (tr_transform, .position = tr_v3(0, 0, 9)) (tr_camera, .lens = TR_LENS_PERSPECTIVE));
    const tr_mesh box = tr_mesh_at("box");
    for (size_t i = 0; i < meshes; i++) tr_spawn_with(e.w, NULL, (tr_transform) (tr_mesh_renderer, .mesh = box));
    for (size_t i = 0; i < lights; i++) tr_spawn_with(e.w, NULL, (tr_transform) (tr_light, .kind = TR_LIGHT_POINT));
    tr_sync(e.w);
    tr_frame_update(e.w, &e.frame);
    e.view = tr_camera_view(e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    easel_draw(&e);
    return &e.list.meshes;
}

static bool draw_meshes(size_t amount, tr_error *error) {
    return draw_space(amount, 0)->instances.count == amount;
}

static bool draw_lights(size_t amount, tr_error *error) {
    return draw_space(1, amount)->light_count == amount;
}

const limit frame_limits[] = {
    {"Quads in view in one frame", draw_quads, "more than 1048576 quads", .seconds = 10, .mebibytes = 400},
    {"drawing.md: A polygon of", draw_polygon, "more than 1024 points", .seconds = 2},
    {"One text", draw_text, "limit of 65536", .seconds = 2},
    {"Debug shapes in a tick", add_debug_shapes, .refusal = "", .seconds = 2},
    {"Cameras that draw one scene", add_cameras, .refusal = "more than 16 cameras"},
    {"Meshes in a view and its shadows", draw_meshes, "more than 1048576 meshes", .seconds = 20, .mebibytes = 800},
    {"Lights that reach a view", draw_lights, .refusal = "more than 64 lights"},
    {0},
};
