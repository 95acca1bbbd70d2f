// Sprites: knights walk behind and before trees, each sorted as one with its sword. The arrows move the white one.
// The ground and the sign are nine-slices, in scene.json.
#include <troupe/troupe.h>

static const tr_rect TREE = {0, 0, 16, 22}, KNIGHT = {16, 0, 16, 16}, SWORD = {32, 0, 5, 10};

static tr_obj spawn_sprite(tr_world *w, tr_rect source, float x, float y) {
    return tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, y, 0))
                         (tr_sprite, .texture = tr_texture_at("atlas.png"), .source = source, .pivot = tr_v2(0.5f, 0)));
}

TR_STRUCT(Knight, (tr_vec2, velocity) (bool, steered));

static void steer(tr_world *w, tr_obj knight, Knight *self, const tr_input *input) {
    if (self->steered) self->velocity = tr_v2(3 * tr_axis(input, "across"), 3 * tr_axis(input, "up"));
}

// A negative scale mirrors the knight with all that it holds. The sword swings about its pivot, at the hilt.
static void walk(tr_world *w, tr_obj knight, Knight *self, float dt) {
    tr_transform *at = tr_mut(w, knight, tr_transform);
    at->position.x = tr_clamp(at->position.x + self->velocity.x * dt, -6, 6);
    at->position.y = tr_clamp(at->position.y + self->velocity.y * dt, -3.5f, 1.5f);
    if (self->velocity.x != 0) at->scale.x = self->velocity.x < 0 ? -1 : 1;
    if (fabsf(at->position.x) == 6) self->velocity.x *= -1;
    tr_set_angle(w, tr_first_child(w, knight), 0.4f * tr_sin(4 * at->position.x) - 0.5f);
}
TR_COMPONENT(Knight, .on_input = steer, .on_update = walk);

static void spawn_knight(tr_world *w, float y, float pace, tr_color tint) {
    const tr_obj knight = spawn_sprite(w, KNIGHT, 0, y), sword = spawn_sprite(w, SWORD, 0.3f, 0.25f);
    tr_set_parent(w, sword, knight);
    tr_mut(w, sword, tr_sprite)->order = 1; // over its knight, and still under a nearer tree
    tr_mut(w, knight, tr_sprite)->tint = tint;
    tr_add(w, knight, tr_sort_group, .y_sort = true);
    tr_add(w, knight, Knight, .velocity = tr_v2(pace, 0), .steered = pace == 0);
}

TR_STRUCT(Forest);

static void plant(tr_world *w, tr_obj forest, Forest *self) {
    for (int i = 0; i < 40; i++) {
        const float x = tr_rng_range(tr_world_rng(w), -6.5f, 6.5f), y = tr_rng_range(tr_world_rng(w), -3.6f, 1.4f);
        tr_sprite *tree = tr_mut(w, spawn_sprite(w, TREE, x, y), tr_sprite);
        tree->y_sort = true;
        tree->flip_x = i % 2;
    }
    spawn_knight(w, -1, 0, tr_rgb(1, 1, 1));
    spawn_knight(w, 0.5f, -2, tr_rgb(0.5f, 0.75f, 1));
    spawn_knight(w, -2.5f, 1.5f, tr_rgb(1, 0.8f, 0.35f));
}

static void label(const tr_world *w, tr_obj forest, const Forest *self, tr_frame *frame) {
    const tr_text_style ink = {
        .color = {0.2f, 0.1f, 0.1f, 1}, .align = TR_TEXT_CENTER, .valign = TR_TEXT_MIDDLE, .layer = 2};
    tr_draw_text(frame, tr_v2(0, 3.3f), "Walk in the woods", &ink);
}
TR_COMPONENT(Forest, .on_attach = plant, .on_render = label);
