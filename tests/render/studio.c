// A stage for meshes, and the formulas that its pixels are held to.
#include "studio.h"

stage *studio_open(void) {
    stage *s = stage_open(64, 64);
    tr_mut(s->w, s->camera, tr_transform)->position = tr_v3(0, 0, 10);
    *tr_mut(s->w, s->camera, tr_camera) = tr_value(tr_camera, .lens = TR_LENS_ORTHOGRAPHIC, .height = 4,
                                                   .shadow_distance = 15, .background = tr_rgb(0, 0, 0));
    tr_add(s->w, s->camera, tr_sky, .ambient = 0, .visible = false);
    const tr_mesh_options card = {
        .vertex_count = 4,
        .positions = (tr_vec3[]){{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
        .uvs = (tr_vec2[]){{0, 1}, {1, 1}, {1, 0}, {0, 0}},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
        .index_count = 6,
    };
    assert_int_not_equal(tr_assets_add_mesh(s->assets, "card", &card, NULL).path.hash, 0);
    return s;
}

tr_sky *studio_sky(stage *s) {
    return tr_mut(s->w, s->camera, tr_sky);
}

tr_obj studio_mesh(stage *s, tr_vec3 position, tr_mesh mesh, tr_material material) {
    return tr_spawn_with(s->w, NULL,
                         (tr_transform, .position = position) (tr_mesh_renderer, .mesh = mesh, .material = material));
}

tr_obj studio_card(stage *s, tr_vec3 position, tr_material material) {
    return studio_mesh(s, position, tr_mesh_at("card"), material);
}

tr_obj studio_light(stage *s, tr_vec3 position, tr_light light) {
    const tr_obj obj = tr_spawn_with(s->w, NULL, (tr_transform, .position = position));
    tr_look_at(s->w, obj, tr_v3(0, 0, 0), tr_v3(0, 1, 0));
    *tr_add(s->w, obj, tr_light) = light;
    return obj;
}

uint32_t studio_pixel(const stage *s, float x, float y) {
    return stage_pixel(s, (int)((2 + x) * 16), (int)((2 - y) * 16));
}

static uint32_t channel(double light) {
    const double srgb = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return (uint32_t)lround(255 * fmin(fmax(srgb, 0), 1));
}

uint32_t encoded(tr_vec3 light) {
    return channel(light.x) << 24 | channel(light.y) << 16 | channel(light.z) << 8 | 255;
}

// In the terms of the specification of Khronos's PBR Neutral.
uint32_t toned(tr_vec3 light) {
    const float x = tr_min(light.x, tr_min(light.y, light.z)), f = x <= 0.08f ? x - x * x / 0.16f : 0.04f;
    const tr_vec3 c = tr_vec3_sub(light, tr_v3(f, f, f));
    const float p = tr_max(c.x, tr_max(c.y, c.z));
    if (p <= 0.76f) return encoded(c);
    const float p_n = 1 - 0.24f * 0.24f / (p + 1 - 2 * 0.76f), g = 1 / (0.15f * (p - p_n) + 1);
    return encoded(tr_vec3_lerp(tr_v3(p_n, p_n, p_n), tr_vec3_scale(c, p_n / p), g));
}

void studio_compare(uint32_t actual, uint32_t expected, const char *file, int line) {
    if (color_distance(actual, expected) > 3) fail_msg("%s:%d: drew %08x, not %08x", file, line, actual, expected);
}
