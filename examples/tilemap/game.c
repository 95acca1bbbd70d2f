// A map from Tiled: its objects' classes are components, its collision shapes stop bodies, and its tiles can change.
#include <troupe/troupe.h>

#include <string.h>

TR_STRUCT(Gardener, (float, speed, .init = 3, .min = 0));

static void cut_bush(tr_world *w, tr_vec2 point) {
    const tr_obj plants = tr_find(w, "plants");
    int column, row;
    if (!tr_tile_locate(w, plants, point, &column, &row)) return;
    const tr_tiled_map *map = tr_tilemap_data(w, tr_parent(w, plants));
    const tr_tiled_tile *tile = tr_tiled_tile_of(map, tr_tile_get(w, plants, column, row));
    if (tile && strcmp(tile->class_name, "bush") == 0) tr_tile_set(w, plants, column, row, 0);
}

static void steer(tr_world *w, tr_obj gardener, Gardener *self, const tr_input *input) {
    const tr_vec2 way = tr_vec2_limit(tr_v2(tr_axis(input, "right"), tr_axis(input, "up")), 1);
    tr_mut(w, gardener, tr_body)->velocity = tr_vec2_scale(way, self->speed);
    if (!tr_pressed(input, "cut")) return;
    const tr_vec3 feet = tr_world_position(w, gardener);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) cut_bush(w, tr_v2(feet.x + (float)x, feet.y + (float)y));
}
TR_COMPONENT(Gardener, .needs = TR_TYPES(tr_body), .on_input = steer);

static bool on_load(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    tr_tilemap_set_rules(w, map, NULL, NULL); // what has collision shapes is solid
    return true;
}
TR_GAME(.on_load = on_load, .rewind_action = "rewind");
