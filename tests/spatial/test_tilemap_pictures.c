// Maps as the renderer draws them: against Tiled's own pictures, and with every flip and awkward zoom.
#include "spatial/level.h"

#include "render/renderer.h"
#include "support/agreement.h"

#include <troupe/json.h>
#include <troupe/sprite.h>

// Which of the public maps are drawn. A sanitizer makes that slow.
#ifdef __SANITIZE_ADDRESS__
enum { EVERY = 11 };
#else
enum { EVERY = 1 };
#endif

static tr_renderer *renderer;
static tr_assets *assets;
static tr_world *w;

static tr_obj load(const char *root, const char *path) {
    test_needs_gpu();
    tr_error error;
    if (!renderer) renderer = tr_renderer_create(&(tr_renderer_options){0}, &error);
    if (!renderer) fail_msg("%s", error.message);
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    assets = tr_assets_create(root);
    w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_obj map = tr_tilemap_load(w, path, &error);
    if (!tr_alive(w, map)) fail_msg("%s", error.message);
    return map;
}

// On transparency. The caller frees the pixels.
static uint8_t *capture(int width, int height, tr_vec2 center, float scale) {
    tr_view view = {.width = width, .height = height, .center = center, .right = {1, 0}, .scale = scale};
    view.screen_scale = 1;
    view.pixel_art = true;
    tr_frame frame = {.alpha = 1};
    tr_draw_list list = {0};
    tr_draw_begin(&list, w, &frame, &view);
    tr_draw_end(&list, w, &frame);
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4);
    assert_true(tr_renderer_capture(renderer, &list, pixels, NULL));
    tr_draw_list_free(&list);
    return pixels;
}

static void compare_with_tiled(tr_obj map, tr_json expected, const char *key) {
    const char *name = tr_json_text(tr_json_get(expected, key));
    tr_image reference;
    float origin[2], scale = tr_get(w, map, tr_tilemap)->pixels_per_unit;
    if (!name) return;
    assert_true(tr_image_load(test_data_path(test_format("tiled/%s", name)), &reference, NULL));
    assert_true(tr_json_floats(tr_json_get(expected, "origin"), origin, 2, NULL));
    const tr_tiled_map *data = tr_tilemap_data(w, map);
    tr_vec2 center =
        tr_v2((float)reference.width / 2 - origin[0], data->size.y + origin[1] - (float)reference.height / 2);
    uint8_t *pixels = capture(reference.width, reference.height, tr_vec2_scale(center, 1 / scale), scale);
    double agreed = test_agreement(pixels, reference.pixels, reference.width * reference.height);
    if (agreed < 0.99) fail_msg("%s: only %.1f%% of the pixels agree", name, agreed * 100);
    free(pixels);
    tr_image_free(&reference);
}

static void maps_look_as_tiled_draws_them(void **state) {
    tr_json_document *document = tr_json_load(test_data_path("tiled/expected.json"), NULL, NULL);
    tr_json maps = tr_json_get(tr_json_root(document), "maps");
    assert_true(tr_json_count(maps) > 0);
    for (size_t i = 0; i < tr_json_count(maps); i++) {
        tr_json expected = tr_json_at(maps, i), hidden = tr_json_get(expected, "hidden_layers");
        const char *path = tr_json_text(tr_json_get(expected, "path"));
        if (i % EVERY != 0) continue;
        tr_obj map = load(test_data_path("tiled"), path);
        tr_each_object (w, o, .type = TR_TYPE(tr_parallax)) tr_remove(w, o, tr_parallax);
        compare_with_tiled(map, expected, "reference_with_tile_objects");
        for (size_t j = 0; j < tr_json_count(hidden); j++)
            tr_each_object (w, o, .type = TR_TYPE(tr_tilemap_entry))
                if (strcmp(tr_name_of(w, o), tr_json_text(tr_json_at(hidden, j))) == 0) tr_set_active(w, o, false);
        compare_with_tiled(map, expected, "reference");
    }
    tr_json_free(document);
}

// The one tile lies in the middle of a 48 x 48 atlas, among transparent ones. Its red is its x, and its green its y.
static tr_obj load_gradient_map(void) {
    static uint8_t pixels[48][48][4];
    for (uint8_t y = 0; y < 16; y++)
        for (uint8_t x = 0; x < 16; x++) memcpy(pixels[16 + y][16 + x], (uint8_t[]){x, y, 0, 255}, 4);
    tr_image_save(&(tr_image){.width = 48, .height = 48, .pixels = &pixels[0][0][0]}, test_scratch_path("a.png"), NULL);
    const char *cells = "5";
    for (uint32_t i = 1; i < 64; i++) cells = test_format("%s,%u", cells, 5 | i << 29);
    return load(test_scratch_path("."),
                level_write_json("m.tmj", test_format("{'orientation':'orthogonal','width':8,'height':8,'tilewidth':16,"
                                                      "'tileheight':16,'tilesets':[{'firstgid':1,'image':'a.png',"
                                                      "'tilewidth':16,'tileheight':16}],'layers':[{'type':'tilelayer',"
                                                      "'width':8,'height':8,'data':[%s]}]}",
                                                      cells)));
}

static void all_eight_flips_are_drawn_as_the_format_defines(void **state) {
    load_gradient_map();
    uint8_t *pixels = capture(128, 16, tr_v2(4, 7.5f), 16);
    for (int i = 0; i < 128 * 16; i++) {
        int flips = i % 128 / 16, x = i % 16, y = i / 128;
        if (flips & 4) x = 15 - x;
        if (flips & 2) y = 15 - y;
        assert_int_equal(pixels[i * 4], flips & 1 ? y : x);
        assert_int_equal(pixels[i * 4 + 1], flips & 1 ? x : y);
    }
    free(pixels);
}

static void no_seam_shows_at_a_fractional_position_and_zoom(void **state) {
    load_gradient_map();
    test_random random = {11};
    for (int i = 0; i < test_iterations(30); i++) {
        float x = test_random_float(&random, 3.5f, 4.5f), y = test_random_float(&random, 3.5f, 4.5f);
        uint8_t *pixels = capture(101, 100, tr_v2(x, y), 16 * (i % 2 ? 1.075f : test_random_float(&random, 1, 3)));
        for (int p = 0; p < 101 * 100; p++) assert_int_equal(pixels[p * 4 + 3], 255);
        free(pixels);
    }
}

// The tiles' blue is zero, and the sprite's is full.
static void a_sorted_sprite_stands_between_the_rows_of_a_sorted_layer(void **state) {
    const tr_obj map = load_gradient_map(), layer = tr_first_child(w, map);
    tr_mut(w, layer, tr_tile_layer)->y_sort = true;
    tr_mut(w, layer, tr_tile_layer)->draw_layer = 0;
    const tr_obj o = tr_spawn(w, "post");
    tr_add(w, o, tr_transform, .position = tr_v3(4, 3.5f, 0));
    tr_add(w, o, tr_sprite, .size = tr_v2(8, 16), .y_sort = true);
    uint8_t *pixels = capture(8, 8, tr_v2(4, 4), 1);
    for (int row = 0; row < 8; row++) assert_int_equal(pixels[row * 8 * 4 + 2], row < 4 ? 255 : 0);
    free(pixels);
}

TEST_MAIN(TEST(a_sorted_sprite_stands_between_the_rows_of_a_sorted_layer), TEST(maps_look_as_tiled_draws_them),
          TEST(all_eight_flips_are_drawn_as_the_format_defines), TEST(no_seam_shows_at_a_fractional_position_and_zoom))
