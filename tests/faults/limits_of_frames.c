// The limits of what a frame shows.
#include "faults/stated.h"

#include "assets/mesh_build.h"
#include "draw/easel.h"
#include "draw/shots.h"
#include "render/meshes.h"
#include "render/renderer.h"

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

static bool size_target(size_t amount, tr_error *error) {
    easel_open(&e);
    tr_spawn_with(e.w, NULL, (tr_camera, .target = tr_texture_at("a.target"), .width = (float)amount,
                              .height = (float)amount, .pixels_per_unit = 1));
    tr_sync(e.w);
    tr_shots shots;
    tr_shots_of(&shots, e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    assert_int_equal(shots.at[0].area.width, shots.at[0].area.height);
    return held_to((size_t)shots.at[0].area.width, amount);
}

// In two bursts, since one has the same limit.
static bool emit_particles(size_t amount, tr_error *error) {
    easel_open(&e);
    const tr_obj o = tr_spawn_with(e.w, NULL,
        (tr_particles, .burst = 1000, .burst_interval = 1, .lifetime = tr_v2(9, 9)));
    tr_tick(e.w);
    tr_mut(e.w, o, tr_particles)->burst = (int32_t)amount - 1000;
    for (int i = 0; i < 90; i++) tr_tick(e.w);
    return held_to(easel_draw(&e), amount);
}

static bool age_particle(size_t amount, tr_error *error) {
    easel_open(&e);
    const float life = (float)amount;
    tr_spawn_with(e.w, NULL, (tr_particles, .burst = 1, .lifetime = tr_v2(life, life), .speed = tr_v2(0, 0)));
    size_t ticks = 0;
    for (tr_tick(e.w); ticks < 60 * (amount + 1) && easel_draw(&e); ticks++) tr_tick(e.w);
    return held_to((ticks + 30) / 60, amount);
}

// All of them stand before the camera. With shadows the first light is the sun, and the rest are spots.
static const tr_mesh_list *draw_space(size_t meshes, size_t lights, bool shadows) {
    easel_open(&e);
    tr_spawn_with(e.w, NULL, (tr_transform, .position = tr_v3(0, 0, 9)) (tr_camera, .lens = TR_LENS_PERSPECTIVE));
    const tr_mesh box = tr_mesh_at("box");
    for (size_t i = 0; i < meshes; i++) tr_spawn_with(e.w, NULL, (tr_transform) (tr_mesh_renderer, .mesh = box));
    for (size_t i = 0; i < lights; i++) {
        const tr_light_kind kind = !shadows ? TR_LIGHT_POINT : i ? TR_LIGHT_SPOT : TR_LIGHT_DIRECTIONAL;
        tr_spawn_with(e.w, NULL, (tr_transform) (tr_light, .kind = kind, .shadows = shadows));
    }
    tr_sync(e.w);
    tr_frame_update(e.w, &e.frame);
    e.view = tr_camera_view(e.w, &e.frame, EASEL_SIDE, EASEL_SIDE);
    easel_draw(&e);
    return &e.list.meshes;
}

static bool draw_meshes(size_t amount, tr_error *error) {
    return draw_space(amount, 0, false)->instances.count == amount;
}

static bool draw_lights(size_t amount, tr_error *error) {
    return draw_space(1, amount, false)->light_count == amount;
}

static bool draw_shadows(size_t amount, tr_error *error) {
    return held_to(draw_space(1, amount - 2, true)->shadow_count, amount);
}

// ---- On the GPU ----

static bool capture(size_t amount, tr_error *error) {
    tr_renderer *renderer = tr_renderer_create(&(tr_renderer_options){0}, error);
    assert_non_null(renderer);
    easel_open(&e);
    uint8_t *pixels = calloc(amount, 4);
    for (int tall = 0; tall < 2; tall++, memset(pixels, 0, 4 * amount)) {
        e.view.width = tall ? 1 : (int)amount;
        e.view.height = tall ? (int)amount : 1;
        easel_begin(&e);
        tr_draw_rect(&e.frame, (tr_rect){-9000, -9000, 18000, 18000}, &(tr_pen){.color = {1, 0, 0, 1}});
        easel_end(&e);
        if (!tr_renderer_capture(renderer, &e.list, pixels, error)) return false;
        assert_true(pixels[0] == 255 && pixels[4 * (amount - 1)] == 255);
    }
    return true;
}

// The most vertices that fit, or one more.
static bool upload_morphs(size_t amount, tr_error *error) {
    enum { TARGETS = 100, EACH = 24 + 36 * TARGETS };
    tr_device device;
    tr_mesh_data mesh;
    const tr_mesh_size size = {amount / EACH + (amount > limit_figure), 3, 1, 1, TARGETS};
    tr_gpu_mesh copy;
    assert_true(tr_device_open(&device, &(tr_renderer_options){0}, error) && tr_mesh_allocate(&mesh, size, error));
    assert_true(tr_meshes_use(&(tr_meshes){.gpu = device.gpu}, &mesh, &copy, &(uint32_t){0}, error) && copy.skins);
    return copy.morphs;
}

const limit frame_limits[] = {
    {"Quads in view in one frame", draw_quads, "more than 1048576 quads", .seconds = 10, .mebibytes = 400},
    {"drawing.md: A polygon of", draw_polygon, "more than 1024 points", .seconds = 2},
    {"One text", draw_text, "limit of 65536", .seconds = 2},
    {"Debug shapes in a tick", add_debug_shapes, .refusal = "", .seconds = 2},
    {"Cameras that draw one scene", add_cameras, .refusal = "more than 16 cameras"},
    {"Meshes in a view and its shadows", draw_meshes, "more than 1048576 meshes", .seconds = 20, .mebibytes = 800},
    {"Lights that reach a view", draw_lights, .refusal = "more than 64 lights"},
    {"Shadow maps in a view", draw_shadows, .refusal = ""},
    {"A side of a render target", size_target, .refusal = "limit of 8192"},
    {"An emitter's particles", emit_particles, "more than 250000 particles", .seconds = 3, .mebibytes = 150},
    {"A particle's life", age_particle, .refusal = "", .seconds = 3},
    {"A side of a screenshot", capture, "from 1 to 16384", .seconds = 10, .mebibytes = 1000},
    {"A mesh's skin and morph targets", upload_morphs, "drawing it unmorphed", .seconds = 10, .mebibytes = 1000},
    {0},
};
