// Who is in the arena: it grows and shrinks with the crowd, and a slain queen comes back.
#include "swarm.h"

enum { MOTES_TO_A_QUEEN = 500, AREA_TO_A_QUEEN = 130 };

TR_STRUCT(Burst, (tr_color, color) (float, age));
TR_COMPONENT(Burst, .needs = TR_TYPES(tr_sprite));

tr_color color_of(int32_t hue) {
    static const tr_color colors[] = {
        {1, 0.16f, 0.42f, 1}, {0.1f, 0.62f, 1, 1}, {1, 0.48f, 0.08f, 1}, {0.5f, 0.24f, 1, 1}, {0.08f, 1, 0.6f, 1}};
    return colors[(uint32_t)hue % (sizeof colors / sizeof *colors)];
}

static tr_sprite picture(tr_rect source, float width, tr_color tint, int32_t layer) {
    return tr_value(tr_sprite, .texture = tr_texture_at(ATLAS), .source = source,
                    .pixels_per_unit = source.width / width, .tint = tint, .layer = layer, .smooth = true);
}

// Somewhere in the arena, and at least `distance` from the ship.
static tr_vec3 anywhere(tr_world *w, const Arena *arena, float distance) {
    const tr_vec2 corner = tr_v2(arena->radius, arena->radius);
    for (;;) {
        const tr_vec2 at = tr_rng_vec2(tr_world_rng(w), tr_vec2_scale(corner, -1), corner);
        if (tr_vec2_length(at) <= arena->radius && tr_vec2_distance(at, arena->ship) >= distance)
            return tr_vec3_from_xy(at);
    }
}

static tr_transform any_pose(tr_world *w, const Arena *arena, float distance) {
    const tr_quat heading = tr_quat_from_angle(tr_rng_range(tr_world_rng(w), -TR_PI, TR_PI));
    return tr_value(tr_transform, .position = anywhere(w, arena, distance), .rotation = heading);
}

static void add_queens(tr_world *w, Arena *arena, int32_t wanted) {
    for (; arena->queens < wanted; arena->queens++) {
        const tr_obj queen = tr_spawn(w, NULL);
        const tr_transform pose = any_pose(w, arena, 16);
        const tr_color color = color_of(arena->queens), pale = tr_rgb(color.r + 0.5f, color.g + 0.5f, color.b + 0.5f);
        const tr_sprite sprite = picture(QUEEN_PICTURE, 3.8f, glow(pale, 1.3f), 2);
        tr_add_value(w, queen, tr_transform, &pose);
        tr_add_value(w, queen, tr_sprite, &sprite);
        tr_add(w, queen, tr_indexed, .radius = 0.8f, .layers = QUEENS);
        tr_add(w, queen, Queen, .hue = arena->queens, .whim = (float)(arena->queens % 7));
    }
}

static void add_motes(tr_world *w, Arena *arena) {
    enum { BATCH = 256 };
    tr_transform poses[BATCH];
    tr_sprite sprites[BATCH];
    Mote motes[BATCH];
    while (arena->motes < arena->crowd) {
        size_t count = 0;
        for (; count < BATCH && arena->motes < arena->crowd; count++, arena->motes++) {
            poses[count] = any_pose(w, arena, 0);
            sprites[count] = picture(MOTE_PICTURE, 0.7f, glow(tr_rgb(0.6f, 0.7f, 1), 0.3f), 0);
            motes[count] = (Mote){tr_vec3_xy(poses[count].position), tr_rng_range(tr_world_rng(w), 5, 13), -1};
        }
        tr_spawn_many(w, count, NULL, (tr_transform, poses) (tr_sprite, sprites) (Mote, motes));
    }
}

// Destroys all but the first `wanted` of a type.
static void thin_out(tr_world *w, const tr_type *type, int32_t *count, int32_t wanted) {
    if (*count <= wanted) return;
    int32_t seen = 0;
    tr_each_object (w, obj, .type = type)
        if (++seen > wanted) tr_destroy(w, obj);
    *count = wanted;
}

TR_SYSTEM(populate, (world, tr_world, w), .phase = TR_PHASE_EARLY, .before = "tr_update_index") {
    Arena *arena = tr_single(w, Arena);
    if (tr_pressed(tr_input_of(w, 0), "more") && arena->crowd * 2 <= MOST_MOTES) arena->crowd *= 2;
    if (tr_pressed(tr_input_of(w, 0), "fewer") && arena->crowd / 2 >= FEWEST_MOTES) arena->crowd /= 2;

    const int32_t queens = 10 + arena->crowd / MOTES_TO_A_QUEEN;
    arena->radius = sqrtf((float)(queens * AREA_TO_A_QUEEN) / TR_PI);
    thin_out(w, TR_TYPE(Queen), &arena->queens, queens);
    thin_out(w, TR_TYPE(Mote), &arena->motes, arena->crowd);
    add_queens(w, arena, queens);
    add_motes(w, arena);
}

void slay(tr_world *w, tr_obj queen) {
    const tr_color color = color_of(tr_get(w, queen, Queen)->hue);
    const tr_sprite ring = picture(RING_PICTURE, 1, color, 1);
    const tr_obj burst = tr_spawn_with(w, NULL, (tr_transform, .position = tr_world_position(w, queen)));
    tr_add_value(w, burst, tr_sprite, &ring);
    tr_add(w, burst, Burst, .color = color);
    tr_teleport(w, queen, anywhere(w, tr_get_single(w, Arena), 20));
}

TR_SYSTEM(fade, (write, Burst, burst) (write, tr_transform, at)
                (write, tr_sprite, sprite) (command, tr_commands, later)) {
    const float left = 1 - (burst->age += it.dt) / 0.6f, size = 10 * (1 - left * left * left);
    at->scale = tr_v3(size, size, 1);
    sprite->tint = glow(burst->color, 3 * tr_max(left, 0));
    if (left <= 0) tr_command_destroy(later, it.obj);
}
