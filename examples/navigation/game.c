// Click where the team should go: under the deck or on it, up the crates, over the gap. Space opens and shuts the gate,
// and R runs it all backwards.
#include <troupe/troupe.h>

// A box to see, to collide with and so to walk on.
TR_STRUCT(Block, (tr_color, color, .init = tr_rgb(0.42f, 0.45f, 0.52f)));

static void furnish(tr_world *w, tr_obj o, Block *self) {
    tr_add(w, o, tr_mesh_renderer, .mesh = tr_mesh_at("box"), .color = self->color);
    tr_add(w, o, tr_rigid_collider);
}
TR_COMPONENT(Block, .needs = TR_TYPES(tr_transform), .on_attach = furnish);

TR_STRUCT(Leader);

static void muster(tr_world *w, tr_obj camera, Leader *self) {
    for (int i = 0; i < 4; i++) {
        const tr_obj bot = tr_spawn_with(w, "bot", (tr_transform, .position = tr_v3(-7, 0, 4.5f - 3 * (float)i))
                                                   (tr_character_mover) (tr_nav_agent));
        const tr_obj looks = tr_spawn_with(w, NULL,
            (tr_transform, .position = tr_v3(0, 0.9f, 0), .scale = tr_v3(0.6f, 0.9f, 0.6f))
            (tr_mesh_renderer, .mesh = tr_mesh_at("capsule"), .color = tr_rgb(1, 0.55f, 0.2f), .layer = 1));
        tr_set_parent(w, looks, bot);
    }
}

static void command(tr_world *w, tr_obj camera, Leader *self, const tr_input *input) {
    const tr_obj gate = tr_find(w, "gate");
    if (tr_pressed(input, "gate")) tr_set_active(w, gate, !tr_is_active(w, gate));
    tr_mesh_hit hit;
    if (!tr_pressed(input, "go") || !tr_pick_mesh(w, tr_camera_ray(w, camera, tr_pointer(input)), TR_LAYER(0), &hit))
        return;
    tr_each_object (w, bot, .with = TR_TYPES(tr_nav_agent)) {
        tr_nav_agent *agent = tr_mut(w, bot, tr_nav_agent);
        agent->goal = hit.point;
        agent->seeking = true;
    }
}
TR_COMPONENT(Leader, .needs = TR_TYPES(tr_camera), .on_attach = muster, .on_input = command);

TR_STRUCT(Lines);

static void show(const tr_world *w, tr_obj map, Lines *self, const tr_frame *frame) {
    tr_nav_show(w, map);
}
TR_COMPONENT(Lines, .presentation = true, .on_frame = show);

TR_GAME(.rewind_action = "rewind");
