// Tiled's maps, tile sets and templates, as JSON and XML. A map is brought into a world, walked on and drawn.
#include "harness/studio.h"

#include <troupe/unstable/tiled.h>

// Larger ones are within the limits, but only take longer.
enum { MOST_CELLS = 1 << 14, MOST_TILES = 1 << 12 };

TR_STRUCT(Chest, (int32_t, gold, .min = 0) (tr_obj, key) (tr_color, paint) (tr_vec2, lid) (tr_string, note)
                 (tr_list(float), odds) (tr_orientation, facing) (tr_texture, picture) (bool, locked));
TR_COMPONENT(Chest);

static void check_error(void *context, const tr_error *error) {
    tr_error copy = *error;
    fuzz_refused(&copy);
}

static bool is_small(const tr_tiled_map *map) {
    size_t cells = 0, tiles = 0;
    for (size_t i = 0; i < map->layer_count; i++) cells += (size_t)map->layers[i].columns * (size_t)map->layers[i].rows;
    for (size_t i = 0; i < map->tileset_count; i++) tiles += map->tilesets[i]->tile_count;
    return cells <= MOST_CELLS && tiles <= MOST_TILES;
}

static bool recentre(void *context, tr_world *w, tr_tilemap_object *object) {
    tr_tilemap_set_origin(w, object, tr_v2(object->box.x, object->box.y));
    return true;
}

static bool play(tr_error *error) {
    tr_world *w = studio_world();
    const uint64_t empty = tr_hash(w);
    const tr_obj map = tr_tilemap_load(w, "in.tmj", error);
    if (map.index) {
        tr_tilemap_set_rules(w, map, NULL, NULL);
        assert_true(tr_tilemap_visit(w, map, recentre, NULL));
        const tr_obj walker = tr_spawn(w, NULL);
        tr_add(w, walker, tr_transform, .position = tr_v3(0.5f, 2, 0));
        tr_add(w, walker, tr_body, .velocity = tr_v2(30, -60));
        studio_play(w, 2);
    } else {
        assert_int_equal(tr_hash(w), empty);
    }
    tr_world_destroy(w);
    return map.index;
}

static bool run(tr_reader input) {
    fuzz_put_input(input, "in.tmj");
    studio_open();
    tr_error error = {0};
    const tr_tiled_map *map = tr_assets_tiled(studio.assets, (tr_tiled_file){tr_intern("in.tmj")}, &error);
    if (map) tr_tiled_extent(studio.assets, map);
    const bool taken = (map && (!is_small(map) || play(&error))) || fuzz_refused(&error);
    if (!map) {
        tr_json_document *document = tr_tiled_parse("in.tmj", NULL);
        if (document) tr_tiled_check(tr_json_root(document), check_error, NULL);
        tr_json_free(document);
    }
    studio_close();
    return taken;
}

static void prepare(void) {
    studio_put_picture("a.png");
    fuzz_put_json("chest.json", "{'objects': [{'components': [{'type': 'Chest'}]}]}");
    fuzz_seed_files("", "tests/fuzz/seeds/*.tm[jx]");
}

const fuzz_target fuzz_this = {prepare, run, "src/assets/tiled*.c src/spatial/tilemap*.c tests/fuzz/seeds/*.tm[jx]"};
