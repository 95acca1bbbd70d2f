// Nothing shows between tiles, and cutting away overdraw changes no pixel.
#include "stage.h"

#include "draw/overdraw.h"
#include "support/memory.h"

enum { TILE = 16, ATLAS = 3 * TILE };

// A green tile with red all round it, on a blue background: bleeding shows as red, and a crack as blue.
static stage *open_with_atlas(void) {
    stage *s = stage_open(211, 157);
    uint32_t colors[ATLAS * ATLAS];
    for (int i = 0; i < ATLAS * ATLAS; i++) colors[i] = i % ATLAS / TILE == 1 && i / ATLAS / TILE == 1 ? GREEN : RED;
    stage_texture("atlas.png", ATLAS, ATLAS, colors);
    tr_camera *camera = tr_mut(s->w, s->camera, tr_camera);
    *camera = tr_value(tr_camera, .height = 157.0f / (float)TILE, .background = tr_rgb(0, 0, 1));
    return s;
}

// As a tile layer does it: in the map's pixels, a row to a call.
static void draw_endless_map(tr_frame *frame) {
    const tr_affine matrix = tr_affine_compose(tr_v3(0.3f, -7.7f, 0), tr_quat_identity(), tr_v3(0.0625f, 0.0625f, 1));
    const tr_rect visible = tr_visible_rect(frame, &matrix);
    const int bottom = (int)floorf(visible.y / (float)TILE), left = (int)floorf(visible.x / (float)TILE);
    for (int row = bottom; (float)(row * TILE) < visible.y + visible.height; row++) {
        tr_batch_tile tiles[64];
        size_t count = 0;
        for (int column = left; (float)(column * TILE) < visible.x + visible.width; column++) {
            const tr_rect area = {(float)(column * TILE), (float)(row * TILE), TILE, TILE};
            const tr_rect source = {TILE, TILE, TILE, TILE};
            tiles[count++] = (tr_batch_tile){tr_texture_at("atlas.png"), source, area, column & 1, row & 1, column & 2};
        }
        tr_draw_tiles(frame, &(tr_tile_batch){.tiles = tiles, .count = count, .matrix = &matrix});
    }
}

static void assert_all_green_through_many_views(stage *s) {
    test_random random = {7};
    for (int round = 0; round < test_iterations(60); round++) {
        tr_camera *camera = tr_mut(s->w, s->camera, tr_camera);
        camera->zoom = round % 2 == 0 ? 1.075f : test_random_float(&random, 0.4f, 5);
        camera->pixel_art = round % 7 == 6;
        tr_vec3 at = {0};
        at.x = test_random_float(&random, -3000, 3000);
        at.y = test_random_float(&random, -30, 30);
        tr_set_world_position(s->w, s->camera, at);
        tr_set_angle(s->w, s->camera, round % 5 == 4 ? (float)round : 0);
        stage_shoot(s);
        for (int i = 0; i < s->picture.width * s->picture.height; i++) {
            int x = i % s->picture.width, y = i / s->picture.width;
            if (stage_pixel(s, x, y) != GREEN) fail_msg("round %d: %08x at %d, %d", round, stage_pixel(s, x, y), x, y);
        }
    }
}

static void tiles_have_no_seams_at_zoom_1_075_or_any_other_from_a_fractional_position(void **state) {
    (void)state;
    stage *s = open_with_atlas();
    s->draw = draw_endless_map;
    assert_all_green_through_many_views(s);
    stage_close(s);
}

static void a_repeated_backdrop_has_no_seams(void **state) {
    (void)state;
    stage *s = open_with_atlas();
    tr_obj backdrop = tr_spawn(s->w, NULL);
    tr_add(s->w, backdrop, tr_parallax, .factor = tr_v2(0.37f, 0.9f));
    tr_add(s->w, backdrop, tr_sprite, .texture = tr_texture_at("atlas.png"), .pixels_per_unit = 13, .repeat_x = true,
           .repeat_y = true, .source = ((tr_rect){TILE, TILE, TILE, TILE}));
    assert_all_green_through_many_views(s);
    stage_close(s);
}

// ---- Overdraw ----

// Patches that are clear, translucent or opaque, in colours that change gently, so that rounding cannot add up to much.
static tr_texture patchwork(test_random *random, int number) {
    uint32_t colors[ATLAS * ATLAS], opacities[16];
    for (int i = 0; i < 16; i++) opacities[i] = (uint32_t[]){0, 0, 128, 255, 255, 255}[test_random_below(random, 6)];
    uint32_t blue = test_random_below(random, 256);
    for (uint32_t i = 0; i < ATLAS * ATLAS; i++) {
        uint32_t x = i % ATLAS, y = i / ATLAS;
        colors[i] = x * 5 << 24 | y * 5 << 16 | blue << 8 | opacities[y / 12 * 4 + x / 12];
    }
    return stage_texture(test_format("patch%d.png", number), ATLAS, ATLAS, colors);
}

static void add_random_sprite(stage *s, test_random *random, const tr_texture textures[4]) {
    float numbers[8];
    for (int i = 0; i < 8; i++) numbers[i] = test_random_float(random, 0, 1);
    uint64_t bits = test_random_bits(random);
    tr_sprite *sprite = stage_sprite(s, numbers[0] * 260 - 60, numbers[1] * 200 - 60, textures[bits & 3]);
    sprite->size = tr_v2(30 + numbers[2] * 200, 30 + numbers[3] * 200);
    if (bits & 4) sprite->source = (tr_rect){numbers[4] * 30 - 5, floorf(numbers[5] * 30), 1 + numbers[6] * 30, 24};
    sprite->flip_x = bits & 8;
    sprite->flip_y = bits & 16;
    sprite->flip_diagonal = bits & 32;
    sprite->smooth = bits & 64;
    sprite->order = numbers[7];
    if ((bits >> 8) % 5 == 0) sprite->tint.a = 0.8f;
}

static float area_of(const tr_draw_list *list) {
    float area = 0;
    for (size_t i = 0; i < list->quads.count; i++) {
        tr_vec2 size = tr_vec2_sub(list->quads.at[i].corners[3], list->quads.at[i].corners[0]);
        area += fabsf(size.x * size.y);
    }
    return area;
}

static void cutting_away_overdraw_changes_no_pixel(void **state) {
    (void)state;
    stage *s = stage_open(211, 157);
    tr_renderer_destroy(s->renderer);
    tr_renderer_options options = stage_options();
    options.keep_overdraw = true;
    s->renderer = tr_renderer_create(&options, NULL);
    test_random random = {3};
    tr_texture textures[4] = {0};
    for (int i = 1; i < 4; i++) textures[i] = patchwork(&random, i);

    tr_overdraw overdraw = {0};
    uint8_t *trimmed = test_keep(211 * 157 * 4);
    for (int round = 0; round < test_iterations(60); round++) {
        tr_each_object (s->w, obj, .type = TR_TYPE(tr_sprite)) tr_destroy(s->w, obj);
        for (int i = 0; i < 12; i++) add_random_sprite(s, &random, textures);
        stage_shoot(s);
        const tr_draw_list *pieces = tr_overdraw_trim(&overdraw, &s->list);
        assert_ptr_not_equal(pieces, &s->list);
        assert_true(tr_renderer_capture(s->renderer, pieces, trimmed, NULL));
        for (int i = 0; i < 211 * 157 * 4; i++) {
            if (abs(trimmed[i] - s->picture.pixels[i]) > 3)
                fail_msg("round %d: %d, not %d, at %d, %d", round, trimmed[i], s->picture.pixels[i], i / 4 % 211,
                         i / 4 / 211);
        }
    }
    tr_overdraw_free(&overdraw);
    stage_close(s);
}

static void what_is_hidden_or_transparent_is_not_filled(void **state) {
    (void)state;
    stage *s = stage_open(160, 160);
    tr_texture sky = stage_texture("sky.png", 1, 1, (uint32_t[]){BLUE});
    uint32_t colors[160] = {0};
    for (int y = 88; y < 160; y++) colors[y] = GREEN;
    tr_texture hills = stage_texture("hills.png", 1, 160, colors);
    for (int layer = 0; layer < 5; layer++) {
        tr_sprite *sprite = stage_sprite(s, 0, 0, layer == 0 ? sky : hills);
        sprite->size = tr_v2(160, 160);
        sprite->layer = layer;
    }
    stage_build(s);
    tr_overdraw overdraw = {0};
    assert_float_equal(area_of(&s->list), 5 * 160 * 160, 0);
    // Every pixel once, but for the one row of cells that the horizon crosses.
    assert_float_equal(area_of(tr_overdraw_trim(&overdraw, &s->list)), 160 * 160 + 4 * 160 * 16, 0);
    tr_overdraw_free(&overdraw);
    stage_close(s);
}

TEST_MAIN(TEST(tiles_have_no_seams_at_zoom_1_075_or_any_other_from_a_fractional_position),
          TEST(a_repeated_backdrop_has_no_seams), TEST(cutting_away_overdraw_changes_no_pixel),
          TEST(what_is_hidden_or_transparent_is_not_filled))
