// Meshes under a sky. Drag with the right button to orbit, turn the wheel to zoom, and click on a mesh to paint it.
#include <troupe/troupe.h>

TR_STRUCT(Ring, (int32_t, count, .init = 36, .min = 0, .max = 10000) (float, speed, .init = 0.2f));

// They share a mesh and a material, and so are one draw.
static void build(tr_world *w, tr_obj ring, Ring *self) {
    for (int i = 0; i < self->count; i++) {
        const float angle = 2 * TR_PI * (float)i / (float)self->count, height = 0.6f + 0.4f * tr_sin(4 * angle);
        const tr_obj box = tr_spawn_with(w, "box",
            (tr_transform, .position = tr_v3(5 * tr_cos(angle), height / 2, 5 * tr_sin(angle)),
             .rotation = tr_quat_axis_angle(tr_v3(0, 1, 0), -angle), .scale = tr_v3(0.6f, height, 0.6f))
            (tr_mesh_renderer, .mesh = tr_mesh_at("box"), .material = tr_material_at("plastic"),
             .color = tr_rgb(0.25f, height * 0.7f, 0.8f)));
        tr_set_parent(w, box, ring);
    }
}

static void turn(tr_world *w, tr_obj ring, Ring *self, float dt) {
    tr_rotate(w, ring, tr_v3(0, 1, 0), self->speed * dt);
}
TR_COMPONENT(Ring, .needs = TR_TYPES(tr_transform), .on_attach = build, .on_update = turn);

TR_STRUCT(Picker, (tr_obj, picked));

static void pick(tr_world *w, tr_obj camera, Picker *self, const tr_input *input) {
    tr_mesh_hit hit;
    if (!tr_pressed(input, "pick") || !tr_pick_mesh(w, tr_camera_ray(w, camera, tr_pointer(input)), TR_LAYER(0), &hit))
        return;
    self->picked = hit.obj;
    tr_mut(w, hit.obj, tr_mesh_renderer)->color = tr_rgb(1, 0.35f, 0.25f);
}

static void show(const tr_world *w, tr_obj camera, const Picker *self, tr_frame *frame) {
    const char *name = tr_alive(w, self->picked) ? tr_name_of(w, self->picked) : "nothing picked";
    tr_draw_text(frame, tr_v2(8, 8), name, &(tr_text_style){.screen = true, .outline = 1});
}
TR_COMPONENT(Picker, .needs = TR_TYPES(tr_camera), .on_input = pick, .on_render = show);
