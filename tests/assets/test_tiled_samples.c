// The Tiled reader, on public maps whose contents were counted by another reader.
#include "support/test.h"

#include <troupe/json.h>
#include <troupe/tiled.h>
#include <troupe/unstable/tiled.h>

static int number(tr_json value) {
    int result = 0;
    assert_true(tr_json_int(value, 0, INT32_MAX, &result, NULL));
    return result;
}

static void check_layer(const tr_tiled_map *map, const tr_tiled_layer *layer, tr_json expected) {
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group"};
    int depth = 0, cells = 0, tile_objects = 0;
    bool visible;
    for (int parent = layer->parent; parent >= 0; parent = map->layers[parent].parent) depth++;
    for (int i = 0; i < layer->columns * layer->rows; i++) cells += layer->cells[i] != 0;
    for (size_t i = 0; i < layer->object_count; i++) tile_objects += layer->objects[i].tile != NULL;
    assert_string_equal(layer->name, tr_json_text(tr_json_get(expected, "name")));
    assert_string_equal(kinds[layer->kind], tr_json_text(tr_json_get(expected, "type")));
    assert_true(tr_json_bool(tr_json_get(expected, "visible"), &visible, NULL) && visible == layer->visible);
    assert_int_equal(depth, number(tr_json_get(expected, "depth")));
    assert_int_equal(cells, number(tr_json_optional(expected, "nonempty_cells")));
    assert_int_equal(layer->object_count, number(tr_json_optional(expected, "objects")));
    assert_int_equal(tile_objects, number(tr_json_optional(expected, "tile_objects")));
}

static void every_map_has_the_expected_layers_and_extent(void **state) {
    tr_json_document *document = tr_json_load(test_data_path("tiled/expected.json"), NULL, NULL);
    tr_assets *assets = tr_assets_create(test_data_path("tiled"));
    tr_json maps = tr_json_get(tr_json_root(document), "maps");
    int checked = 0;
    for (size_t i = 0; i < tr_json_count(maps); i++) {
        tr_json expected = tr_json_at(maps, i), layers = tr_json_get(expected, "layers");
        const char *path = tr_json_text(tr_json_get(expected, "path"));
        tr_error error;
        const tr_tiled_map *map = tr_assets_tiled(assets, (tr_tiled_file){tr_assets_path(assets, path)}, &error);
        if (!map) fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
        assert_int_equal(map->columns, number(tr_json_at(tr_json_get(expected, "map_size"), 0)));
        assert_int_equal(map->tile_height, number(tr_json_at(tr_json_get(expected, "tile_size"), 1)));
        assert_int_equal(map->layer_count, tr_json_count(layers));
        for (size_t j = 0; j < map->layer_count; j++) check_layer(map, &map->layers[j], tr_json_at(layers, j));
        const tr_rect extent = tr_tiled_extent(assets, map);
        float origin[2], size[2];
        assert_true(tr_json_floats(tr_json_get(expected, "origin"), origin, 2, NULL) &&
                    tr_json_floats(tr_json_get(expected, "pixel_size"), size, 2, NULL));
        assert_true(extent.x == -origin[0] && extent.y == -origin[1]);
        assert_true(extent.width == size[0] && extent.height == size[1]);
        checked++;
    }
    assert_true(checked >= 45);
    tr_assets_destroy(assets);
    tr_json_free(document);
}

TEST_MAIN(TEST(every_map_has_the_expected_layers_and_extent))
