// Materials, lamps, shadows and the sky, on a terrace in the evening. Hold Space for night.
#include <troupe/troupe.h>

static tr_obj place(tr_world *w, const char *mesh, const char *material, tr_vec3 at, tr_vec3 size, tr_color color) {
    return tr_spawn_with(w, NULL,
                         (tr_transform, .position = at, .scale = size)
                         (tr_mesh_renderer, .mesh = tr_mesh_at(mesh), .material = tr_material_at(material), .color = color));
}

static void raise_column(tr_world *w, float x, float z) {
    const tr_color stone = tr_rgb(0.93f, 0.89f, 0.83f);
    place(w, "box", "matte", tr_v3(x, 0.15f, z), tr_v3(1, 0.3f, 1), stone);
    place(w, "cylinder", "matte", tr_v3(x, 1.8f, z), tr_v3(0.65f, 3, 0.65f), stone);
    place(w, "box", "matte", tr_v3(x, 3.4f, z), tr_v3(0.9f, 0.2f, 0.9f), stone);
    const tr_obj lamp = place(w, "sphere", "lamp.material", tr_v3(x, 3.72f, z), tr_v3(0.45f, 0.45f, 0.45f), stone);
    tr_add(w, lamp, tr_light, .color = tr_rgb(1, 0.7f, 0.4f), .intensity = 7, .range = 9);
}

TR_STRUCT(Evening, (float, night));

static void build(tr_world *w, tr_obj sun, Evening *self) {
    tr_look_at(w, sun, tr_v3(1, -0.45f, -0.12f), tr_v3(0, 1, 0));
    for (int i = 0; i < 8; i++) {
        const tr_vec2 way = tr_vec2_from_angle(0.2f + (float)i * (TR_PI - 0.4f) / 7);
        raise_column(w, 7.5f * way.x, -7.5f * way.y);
    }
    for (int i = 0; i < 7; i++) {
        const tr_vec2 way = tr_vec2_from_angle(0.55f + (float)i * (TR_PI - 1.1f) / 6);
        const tr_color color = tr_color_lerp(tr_rgb(0.15f, 0.4f, 0.9f), tr_rgb(0.1f, 0.75f, 0.55f), (float)i / 6);
        place(w, "sphere", i % 2 ? "metal" : "plastic", tr_v3(3.3f * way.x, 0.35f, 3.3f * way.y),
              tr_v3(0.7f, 0.7f, 0.7f), i % 2 ? tr_rgb(0.95f, 0.95f, 0.97f) : color);
    }
}

static void darken(tr_world *w, tr_obj sun, Evening *self, const tr_input *input) {
    self->night = tr_approach(self->night, tr_held(input, "night") ? 1 : 0, 2 * tr_dt(w));
    tr_mut(w, sun, tr_light)->intensity = tr_lerp(5, 0.05f, self->night);
    tr_sky *sky = tr_mut(w, sun, tr_sky);
    sky->zenith = tr_color_lerp(tr_rgb(0.14f, 0.34f, 0.62f), tr_rgb(0.1f, 0.15f, 0.3f), self->night);
    sky->horizon = tr_color_lerp(tr_rgb(0.93f, 0.64f, 0.45f), tr_rgb(0.22f, 0.25f, 0.4f), self->night);
    sky->ground = tr_color_lerp(tr_rgb(0.62f, 0.56f, 0.5f), tr_rgb(0.2f, 0.18f, 0.2f), self->night);
}
TR_COMPONENT(Evening, .needs = TR_TYPES(tr_light, tr_sky), .on_attach = build, .on_input = darken);
