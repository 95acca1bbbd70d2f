// What sprites look like, read back from the GPU.
#include "stage.h"

#include "support/log.h"

// RG
// BY
static tr_texture four_colors(void) {
    return stage_texture("four.png", 2, 2, (uint32_t[]){RED, GREEN, BLUE, YELLOW});
}

static tr_sprite *plain(stage *s, float x, float width, tr_color color) {
    tr_sprite *sprite = stage_sprite(s, x, 0, (tr_texture){0});
    sprite->size = tr_v2(width, 1);
    sprite->tint = color;
    return sprite;
}

static void a_sprite_with_only_a_texture_shows_in_a_world_with_no_camera(void **state) {
    (void)state;
    stage *s = stage_open(640, 360);
    tr_destroy(s->w, s->camera);
    tr_add(s->w, tr_spawn(s->w, "shot"), tr_sprite, .texture = four_colors());
    stage_shoot(s);
    assert_int_equal(stage_pixel(s, 319, 179), RED);
    assert_int_equal(stage_pixel(s, 320, 180), YELLOW);
    assert_int_equal(stage_pixel(s, 321, 180), stage_pixel(s, 0, 0));
    stage_close(s);
}

static void at_one_to_one_every_pixel_is_exact(void **state) {
    (void)state;
    enum { WIDTH = 61, HEIGHT = 37 };
    uint32_t colors[WIDTH * HEIGHT];
    test_random random = {1};
    for (int i = 0; i < WIDTH * HEIGHT; i++) colors[i] = (uint32_t)test_random_bits(&random) | 255;
    stage *s = stage_open(WIDTH, HEIGHT);
    stage_sprite(s, 0, 0, stage_texture("noise.png", WIDTH, HEIGHT, colors));
    stage_shoot(s);
    for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(stage_pixel(s, i % WIDTH, i / WIDTH), colors[i]);
    stage_close(s);
}

static void the_eight_flips_are_those_of_tiled(void **state) {
    (void)state;
    stage *s = stage_open(23, 2);
    for (int i = 0; i < 8; i++) {
        tr_sprite *sprite = stage_sprite(s, (float)i * 3, 0, four_colors());
        sprite->flip_x = i & 1;
        sprite->flip_y = i & 2;
        sprite->flip_diagonal = i & 4;
    }
    // Diagonal and x together are a quarter turn clockwise.
    assert_picture(s, "RG.GR.BY.YB.RB.BR.GY.YG", //
                   "BY.YB.RG.GR.GY.YG.RB.BR");
    stage_close(s);
}

static void source_pivot_rotation_and_mirroring_place_the_picture(void **state) {
    (void)state;
    stage *s = stage_open(9, 2);
    stage_sprite(s, 0, 0, four_colors())->source = (tr_rect){1, 0, 1, 2};
    tr_obj turned = tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(3, 1, 0)));
    tr_add(s->w, turned, tr_sprite, .texture = four_colors(), .pixels_per_unit = 1);
    tr_set_angle(s->w, turned, TR_PI / 2);
    tr_obj mirrored = tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(9, 0, 0), .scale = tr_v3(-1, 1, 1)));
    tr_add(s->w, mirrored, tr_sprite, .texture = four_colors(), .size = tr_v2(4, 2), .pivot = tr_v2(0, 0));
    assert_picture(s, "G.GY.GGRR", //
                   "Y.RB.YYBB");
    stage_close(s);
}

static void layer_comes_before_order_and_order_before_age(void **state) {
    (void)state;
    stage *s = stage_open(4, 1);
    plain(s, 0, 1, tr_rgb(1, 0, 0))->layer = 1;
    plain(s, 0, 2, tr_rgb(0, 1, 0))->order = 5;
    plain(s, 0, 3, tr_rgb(0, 0, 1))->order = -0.5f;
    tr_sprite *last = plain(s, 0, 4, tr_rgb(1, 1, 1));
    last->layer = -1;
    last->order = 100;
    assert_picture(s, "RGBW");
    stage_close(s);
}

static void tint_multiplies_and_opacity_blends(void **state) {
    (void)state;
    stage *s = stage_open(4, 1);
    tr_mut(s->w, s->camera, tr_camera)->background = tr_rgb(0, 0, 1);
    stage_sprite(s, 0, 0, stage_texture("grey.png", 1, 1, (uint32_t[]){0x808080ff}))->tint = tr_rgb(1, 0.5f, 0);
    stage_sprite(s, 1, 0, stage_texture("glass.png", 1, 1, (uint32_t[]){0xff000080}));
    plain(s, 2, 1, tr_rgba(0, 1, 0, 0.25f));
    plain(s, 3, 1, tr_rgba(0, 0, 0, 0));
    stage_shoot(s);
    const uint32_t expected[] = {0x804000ff, 0x80007fff, 0x0040bfff, BLUE};
    for (int x = 0; x < 4; x++) assert_true(color_distance(stage_pixel(s, x, 0), expected[x]) <= 1);
    stage_close(s);
}

static void a_capture_on_transparency_is_not_premultiplied(void **state) {
    (void)state;
    stage *s = stage_open(2, 1);
    tr_mut(s->w, s->camera, tr_camera)->background = tr_rgba(1, 1, 1, 0);
    stage_sprite(s, 0, 0, stage_texture("glass.png", 1, 1, (uint32_t[]){0xff000080}));
    stage_shoot(s);
    assert_int_equal(stage_pixel(s, 0, 0), 0xff000080);
    assert_int_equal(stage_pixel(s, 1, 0), 0);
    stage_close(s);
}

static void the_colour_of_invisible_pixels_never_shows(void **state) {
    (void)state;
    stage *s = stage_open(16, 1);
    tr_sprite *sprite = stage_sprite(s, 0, 0, stage_texture("edge.png", 2, 1, (uint32_t[]){RED, 0x00ff0000}));
    sprite->size = tr_v2(16, 1);
    sprite->smooth = true;
    stage_shoot(s);
    for (int x = 0; x < 16; x++) assert_int_equal(stage_pixel(s, x, 0) & 0x00ffff00, 0);
    for (int x = 4; x <= 12; x++) assert_true(stage_pixel(s, x, 0) < stage_pixel(s, x - 1, 0));
    stage_close(s);
}

static void pixel_art_blends_only_the_pixel_that_an_edge_crosses(void **state) {
    (void)state;
    stage *s = stage_open(8, 1);
    stage_sprite(s, 0.25f, 0, stage_texture("pair.png", 2, 1, (uint32_t[]){RED, GREEN}))->size = tr_v2(8, 1);
    assert_picture(s, "RRRR?GGG");
    assert_true(color_distance(stage_pixel(s, 4, 0), 0x40bf00ff) <= 2);

    tr_mut(s->w, s->camera, tr_camera)->pixel_art = true;
    assert_picture(s, "RRRRGGGG");
    tr_translate(s->w, s->camera, tr_v3(-0.25f, 0, 0)); // every edge now lies on a pixel's centre
    assert_picture(s, ".RRRRGGG");
    stage_close(s);
}

static void parallax_displaces_by_the_views_distance_from_the_origin(void **state) {
    (void)state;
    stage *s = stage_open(12, 1);
    tr_obj far = tr_spawn(s->w, "far"), child = tr_spawn(s->w, "child");
    tr_add(s->w, far, tr_parallax, .factor = tr_v2(0.5f, 1), .origin = tr_v2(6, 0));
    tr_add(s->w, child, tr_sprite, .pivot = tr_v2(0, 0), .tint = tr_rgb(0, 0, 1));
    tr_set_parent(s->w, child, far);
    tr_translate(s->w, child, tr_v3(9, 0, 0));
    plain(s, 8, 1, tr_rgb(1, 0, 0));
    assert_picture(s, "........RB..");
    tr_translate(s->w, s->camera, tr_v3(4, 0, 0));
    assert_picture(s, "....R..B....");
    tr_add(s->w, child, tr_parallax, .factor = tr_v2(0.5f, 1), .origin = tr_v2(6, 0));
    assert_picture(s, "....R...B...");
    stage_close(s);
}

static void a_backdrop_repeats_along_the_chosen_axes_however_far_the_camera_goes(void **state) {
    (void)state;
    stage *s = stage_open(5, 3);
    tr_sprite *sprite = stage_sprite(s, 0, 0, four_colors());
    sprite->repeat_x = true;
    tr_translate(s->w, s->camera, tr_v3(-100001, 0, 0));
    assert_picture(s, ".....", "GRGRG", "YBYBY");
    sprite->repeat_y = true;
    assert_picture(s, "YBYBY", "GRGRG", "YBYBY");
    stage_close(s);
}

static void a_missing_texture_draws_the_whole_placeholder_and_logs_once(void **state) {
    (void)state;
    stage *s = stage_open(32, 32);
    test_log_capture();
    stage_sprite(s, 0, 0, tr_texture_at("absent.png"))->source = (tr_rect){640, 64, 32, 32};
    for (int frame = 0; frame < 3; frame++) stage_shoot(s);
    const tr_image *placeholder = tr_assets_image(s->assets, tr_texture_at("absent.png"));
    test_log_release();
    assert_int_equal(test_log_count("absent.png"), 1);
    assert_true(placeholder->placeholder);

    assert_memory_equal(s->picture.pixels, placeholder->pixels, 4);
    int others = 0;
    for (int i = 0; i < 32 * 32; i++) others += stage_pixel(s, i % 32, i / 32) != stage_pixel(s, 0, 0);
    assert_int_in_range(others, 256, 768);
    stage_close(s);
}

// The long way round is a hook's: one tr_draw_quad for each.
static void a_crowd_gives_the_very_quads_that_its_sprites_would_one_by_one(void **state) {
    stage *s = stage_open(64, 64);
    const tr_texture atlas = stage_texture("cells.png", 2, 2, (uint32_t[]){RED, GREEN, BLUE, WHITE});
    test_random random = {12};
    tr_frame_update(s->w, &(tr_frame){0});
    tr_obj objs[300];
    for (int i = 0; i < 300; i++) {
        const tr_rect cell = {(float)(i % 2), (float)(i / 2 % 2), i < 250 ? 1 : 0, 1};
        objs[i] = tr_spawn_with(s->w, NULL, (tr_sprite, .texture = atlas, .source = cell, .size = tr_v2(3, 5),
                                             .tint = tr_rgba((float)i / 300, 1, 1, 0.5f), .flip_x = i % 100 > 90));
    }
    tr_tick(s->w);
    for (int i = 0; i < 300; i++) {
        tr_translate(s->w, objs[i], tr_v3(test_random_float(&random, -60, 200), 40, 0));
        tr_set_angle(s->w, objs[i], i % 3 ? test_random_float(&random, -3, 3) : 0);
    }

    tr_frame frame = {.alpha = 0.4f};
    const tr_view view = tr_camera_view(s->w, &frame, 64, 64);
    tr_draw_begin(&s->list, s->w, &frame, &view);
    for (int i = 0; i < 300; i++) {
        const tr_sprite *sprite = tr_get(s->w, objs[i], tr_sprite);
        const tr_affine matrix = tr_draw_matrix(s->w, &frame, objs[i]);
        tr_draw_quad(&frame, &(tr_quad){.texture = atlas,
                                        .source = sprite->source,
                                        .size = sprite->size,
                                        .pivot = sprite->pivot,
                                        .matrix = &matrix,
                                        .tint = sprite->tint,
                                        .flip_x = sprite->flip_x});
    }
    tr_draw_end(&s->list, s->w, &frame);
    const size_t half = s->list.quads.count / 2;
    assert_true(half > 100 && half < 300 && s->list.quads.count == 2 * half && s->list.runs.count == 1);
    for (size_t i = 0; i < half; i++)
        assert_memory_equal(tr_list_quad_at(&s->list, i), tr_list_quad_at(&s->list, half + i), sizeof(tr_list_quad));
    stage_close(s);
}

TEST_MAIN(TEST(a_crowd_gives_the_very_quads_that_its_sprites_would_one_by_one),
          TEST(a_sprite_with_only_a_texture_shows_in_a_world_with_no_camera), TEST(at_one_to_one_every_pixel_is_exact),
          TEST(the_eight_flips_are_those_of_tiled), TEST(source_pivot_rotation_and_mirroring_place_the_picture),
          TEST(layer_comes_before_order_and_order_before_age), TEST(tint_multiplies_and_opacity_blends),
          TEST(a_capture_on_transparency_is_not_premultiplied), TEST(the_colour_of_invisible_pixels_never_shows),
          TEST(pixel_art_blends_only_the_pixel_that_an_edge_crosses),
          TEST(parallax_displaces_by_the_views_distance_from_the_origin),
          TEST(a_backdrop_repeats_along_the_chosen_axes_however_far_the_camera_goes),
          TEST(a_missing_texture_draws_the_whole_placeholder_and_logs_once))
