// Frames of several passes: viewports, layer masks, bars, render targets, screen space, clips and stacked worlds.
#include "stage.h"

#include "support/log.h"

#include <troupe/picture.h>

static const tr_color red = {1, 0, 0, 1}, green = {0, 1, 0, 1}, blue = {0, 0, 1, 1}, white = {1, 1, 1, 1};

static stage *open_filmed(int width, int height) {
    stage *s = stage_open(width, height);
    s->films = true;
    return s;
}

static tr_camera *camera_of(const stage *s) {
    return tr_mut(s->w, s->camera, tr_camera);
}

// It shows `rect` of the world, at a virtual pixel to a unit.
static tr_camera *add_camera(tr_world *w, tr_rect rect, tr_color background) {
    const tr_obj obj = tr_spawn(w, NULL);
    tr_add(w, obj, tr_transform, .position = tr_v3(rect.x + rect.width / 2, rect.y + rect.height / 2, 0));
    return tr_add(w, obj, tr_camera, .height = rect.height, .pixels_per_unit = 1, .background = background);
}

static tr_camera *add_target(tr_world *w, const char *name, tr_rect rect, tr_color background) {
    tr_camera *camera = add_camera(w, rect, background);
    camera->width = rect.width;
    camera->target = tr_texture_at(name);
    return camera;
}

static tr_sprite *add_block(stage *s, tr_rect rect, tr_color color) {
    tr_sprite *sprite = stage_sprite(s, rect.x, rect.y, (tr_texture){0});
    sprite->size = tr_v2(rect.width, rect.height);
    sprite->tint = color;
    return sprite;
}

// A dot in the top left and the bottom right of screen space.
static void mark_corners(tr_frame *frame) {
    const tr_vec2 size = tr_screen_size(frame);
    tr_draw_quad(frame, &(tr_quad){.screen = true});
    tr_draw_quad(frame, &(tr_quad){.position = {size.x - 1, size.y - 1}, .screen = true});
}

// ---- Viewports ----

static void split_views_keep_to_their_parts_under_one_screen_space_or_their_own(void **state) {
    (void)state;
    stage *s = open_filmed(9, 3);
    s->draw = mark_corners;
    tr_destroy(s->w, s->camera);
    tr_sync(s->w);
    tr_camera *left = add_camera(s->w, (tr_rect){0, 0, 4, 3}, blue);
    left->viewport = (tr_rect){0, 0, 4 / 9.0f, 1};
    tr_camera *right = add_camera(s->w, (tr_rect){100, 0, 4, 3}, green);
    right->viewport = (tr_rect){5 / 9.0f, 0, 4 / 9.0f, 1};
    add_block(s, (tr_rect){2, 1, 100, 1}, red);
    assert_picture(s, "WBBB.GGGG", "BBRR.RRGG", "BBBB.GGGW");

    left->own_screen = right->own_screen = true;
    assert_picture(s, "WBBB.WGGG", "BBRR.RRGG", "BBBW.GGGW");
    stage_close(s);
}

static void a_higher_priority_draws_later_and_masks_choose_the_layers(void **state) {
    (void)state;
    stage *s = open_filmed(4, 2);
    const int32_t layers[] = {-1000, -1, 0, 31};
    for (int i = 0; i < 4; i++) add_block(s, (tr_rect){(float)i, 0, 1, 2}, red)->layer = layers[i];
    camera_of(s)->hidden_layers = TR_LAYER(-1) | TR_LAYER(40);
    tr_camera *inset = add_camera(s->w, (tr_rect){0, 0, 4, 1}, blue);
    inset->viewport = (tr_rect){0, 0.5f, 1, 0.5f};
    inset->layers = TR_LAYER(-32) | TR_LAYER(-1);
    inset->priority = -1;
    assert_picture(s, "R.R.", "R.R.");
    inset->priority = 1;
    assert_picture(s, "R.R.", "RRBB");
    inset->background.a = 0;
    assert_picture(s, "R.R.", "RRR.");
    stage_close(s);
}

static int views, views_of_the_world;

static void count_views(tr_frame *frame) {
    views++;
    views_of_the_world += tr_visible_rect(frame, NULL).width > 0;
}

static void hooks_run_once_for_each_view_and_see_no_world_in_that_of_screen_space(void **state) {
    (void)state;
    stage *s = open_filmed(4, 2);
    s->draw = count_views;
    stage_film(s);
    assert_int_equal(views, 1);
    camera_of(s)->viewport.width = 0.5f;
    add_camera(s->w, (tr_rect){0, 0, 2, 2}, blue)->viewport.x = 0.5f;
    views = views_of_the_world = 0;
    stage_film(s);
    assert_int_equal(views, 3);
    assert_int_equal(views_of_the_world, 2);
    stage_close(s);
}

// ---- Scaling ----

static void bars_frame_the_world_the_other_cameras_and_screen_space(void **state) {
    (void)state;
    stage *s = open_filmed(11, 6);
    s->draw = mark_corners;
    *camera_of(s) =
        tr_value(tr_camera, .width = 4, .height = 2, .pixels_per_unit = 1, .background = blue, .pixel_art = true);
    add_block(s, (tr_rect){-50, 2, 55.5f, 1}, red);
    tr_camera *inset = add_camera(s->w, (tr_rect){200, 0, 1, 1}, green);
    inset->viewport = (tr_rect){0.75f, 0, 0.25f, 0.5f};
    inset->priority = 1;
    assert_picture(s, "...........", ".WWBBBBGG..", ".WWBBBBGG..", ".RRRRBBWW..", ".RRRRBBWW..", "...........");
    stage_close(s);
}

static void a_pixelated_camera_draws_nothing_finer_than_a_virtual_pixel(void **state) {
    (void)state;
    stage *s = open_filmed(101, 60);
    *camera_of(s) = tr_value(tr_camera, .height = 15, .pixels_per_unit = 1, .background = blue, .pixel_art = true,
                             .pixelated = true);
    const tr_obj obj =
        tr_spawn_with(s->w, NULL, (tr_transform, .position = tr_v3(52.3f, 31.2f, 0))(tr_sprite, .size = tr_v2(9, 6), .tint = red));
    tr_set_angle(s->w, obj, 0.5f);
    stage_shoot(s);
    tr_vec2 sum = {0};
    int reds = 0;
    for (int y = 0; y < 60; y++) {
        for (int x = 0; x < 101; x++) {
            assert_int_equal(stage_pixel(s, x, y), stage_pixel(s, x / 4 * 4, y / 4 * 4));
            if (stage_pixel(s, x, y) != RED) continue;
            reds++;
            sum = tr_vec2_add(sum, tr_v2((float)x + 0.5f, (float)y + 0.5f));
        }
    }
    assert_int_in_range(reds, 50 * 16, 58 * 16);
    // It is where the pointer finds it, to within a virtual pixel.
    const tr_view view = tr_camera_view(s->w, &(tr_frame){.alpha = 1}, 101, 60);
    assert_true(tr_vec2_distance(tr_view_to_world(&view, tr_vec2_scale(sum, 1 / (float)reds)), tr_v2(52.3f, 31.2f)) <
                1);
    stage_close(s);
}

// ---- Render targets ----

static void show_map(tr_frame *frame) {
    tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("map.target"), .position = {4, 0}, .screen = true});
}

static void sprites_and_quads_show_a_target_upright_and_with_its_transparency(void **state) {
    (void)state;
    stage *s = open_filmed(6, 2);
    s->draw = show_map;
    camera_of(s)->background = blue;
    add_target(s->w, "map.target", (tr_rect){100, 0, 2, 2}, (tr_color){0});
    add_block(s, (tr_rect){100, 1, 1, 1}, red);
    tr_sprite *block = add_block(s, (tr_rect){101, 0, 1, 1}, green);
    stage_sprite(s, 1, 0, tr_texture_at("map.target"));
    assert_picture(s, "BRBBRB", "BBGBBG");
    block->tint = white;
    assert_picture(s, "BRBBRB", "BBWBBW");

    const tr_view view = tr_camera_view(s->w, &(tr_frame){.alpha = 1}, 6, 2);
    tr_image image;
    assert_true(tr_picture_take(s->w, &view, &image, NULL));
    assert_memory_equal(image.pixels, s->picture.pixels, 4 * 4);
    tr_image_free(&image);
    stage_close(s);
}

static void a_target_that_is_not_drawn_yet_is_transparent_in_every_frame(void **state) {
    (void)state;
    stage *s = open_filmed(6, 1);
    // Each camera sees a colour of its own, then its own picture, then the other's first pixel.
    tr_camera *first = add_target(s->w, "a.target", (tr_rect){100, 0, 3, 1}, blue);
    add_target(s->w, "b.target", (tr_rect){200, 0, 3, 1}, blue);
    for (int i = 0; i < 2; i++) {
        const tr_texture own = tr_texture_at(i ? "b.target" : "a.target"),
                         other = tr_texture_at(i ? "a.target" : "b.target");
        const float x = i ? 200 : 100;
        add_block(s, (tr_rect){x, 0, 1, 1}, i ? green : red);
        stage_sprite(s, x + 1, 0, own);
        stage_sprite(s, x + 2, 0, other);
        stage_sprite(s, 3 * (float)i, 0, own);
    }
    test_log_capture();
    for (int frame = 0; frame < 4; frame++) {
        first->priority = frame < 2 ? -1 : 1;
        assert_picture(s, frame < 2 ? "RBBGBR" : "RBGGBB");
    }
    test_log_release();
    assert_string_equal(test_log_text(), "");
    stage_close(s);
}

static void cover_screen_with_shade(tr_frame *frame) {
    tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("shade.target"), .screen = true});
}

static void a_target_with_no_width_has_the_windows_size_and_can_have_holes(void **state) {
    (void)state;
    stage *s = open_filmed(4, 2);
    s->draw = cover_screen_with_shade;
    camera_of(s)->background = green;
    camera_of(s)->hidden_layers = TR_LAYER(5);
    add_target(s->w, "shade.target", (tr_rect){0, 0, 4, 2}, blue)->width = 0;
    tr_sprite *hole = add_block(s, (tr_rect){1, 0, 2, 1}, white);
    hole->layer = 5;
    hole->blend = TR_BLEND_ERASE;
    assert_picture(s, "BBBB", "BGGB");
    s->picture.width = 2;
    assert_picture(s, "BB", "GG");
    stage_close(s);
}

static void mistakes_with_targets_are_logged_once(void **state) {
    (void)state;
    stage *s = open_filmed(1, 1);
    add_target(s->w, "map.png", (tr_rect){0, 0, 1, 1}, red);
    add_target(s->w, "vast.target", (tr_rect){0, 0, 1e9f, 1}, green);
    stage_sprite(s, 0, 0, tr_texture_at("vast.target"))->source = (tr_rect){4000, 0, 1, 1};
    test_log_capture();
    for (int frame = 0; frame < 2; frame++) stage_shoot(s);
    test_log_release();
    assert_int_equal(test_log_count("\"map.png\": the name of a render target ends in .target"), 1);
    assert_int_equal(test_log_count("vast.target is cut down to the limit of 8192"), 1);
    stage_close(s);
}

// ---- Clips ----

static void draw_clipped(tr_frame *frame) {
    tr_quad all = {.size = {100, 100}, .tint = red, .screen = true};
    tr_push_scissor(frame, (tr_rect){0.5f, 0, 2, 1});
    tr_draw_quad(frame, &all);
    tr_draw_quad(frame,
                 &(tr_quad){.position = {-50, -50}, .size = {100, 100}, .tint = blue}); // the world is not clipped
    tr_push_scissor(frame, (tr_rect){2, 0.5f, 50, 50});
    all.tint = green;
    tr_draw_quad(frame, &all);
    tr_push_scissor(frame, (tr_rect){0, 0, 1, 1});
    all.tint = white;
    tr_draw_quad(frame, &all);
    for (int i = 0; i < 3; i++) tr_pop_scissor(frame);
    tr_draw_quad(frame, &(tr_quad){.position = {2, 1}, .screen = true});
}

static void clips_nest_and_count_in_screen_space(void **state) {
    (void)state;
    stage *s = open_filmed(8, 4);
    s->draw = draw_clipped;
    camera_of(s)->height = 2;
    camera_of(s)->width = 3;
    assert_picture(s, ".BRRRRB.", ".BRRRGB.", ".BBBBWW.", ".BBBBWW.");
    stage_close(s);
}

// ---- Worlds over worlds ----

static void a_world_over_another_washes_its_part_and_sees_its_targets(void **state) {
    (void)state;
    stage *s = open_filmed(4, 1);
    camera_of(s)->background = white;
    add_target(s->w, "below.target", (tr_rect){0, 0, 1, 1}, green);
    s->cover = tr_world_create(NULL);
    tr_world_set_assets(s->cover, s->assets);
    tr_camera *upper = add_camera(s->cover, (tr_rect){0, 0, 2, 1}, tr_rgba(0, 0, 0, 0.5f));
    upper->viewport = (tr_rect){0.5f, 0, 0.5f, 1};
    tr_spawn_with(s->cover, NULL, (tr_transform, .position = tr_v3(1.5f, 0.5f, 0))(tr_sprite, .texture = tr_texture_at("below.target"), .pixels_per_unit = 1));
    stage_shoot(s);
    assert_int_equal(stage_pixel(s, 1, 0), WHITE);
    assert_true(color_distance(stage_pixel(s, 2, 0), 0x808080ff) <= 1);
    assert_int_equal(stage_pixel(s, 3, 0), GREEN);
    tr_world_destroy(s->cover);
    stage_close(s);
}

TEST_MAIN(TEST(split_views_keep_to_their_parts_under_one_screen_space_or_their_own),
          TEST(a_higher_priority_draws_later_and_masks_choose_the_layers),
          TEST(hooks_run_once_for_each_view_and_see_no_world_in_that_of_screen_space),
          TEST(bars_frame_the_world_the_other_cameras_and_screen_space),
          TEST(a_pixelated_camera_draws_nothing_finer_than_a_virtual_pixel),
          TEST(sprites_and_quads_show_a_target_upright_and_with_its_transparency),
          TEST(a_target_that_is_not_drawn_yet_is_transparent_in_every_frame),
          TEST(a_target_with_no_width_has_the_windows_size_and_can_have_holes),
          TEST(mistakes_with_targets_are_logged_once), TEST(clips_nest_and_count_in_screen_space),
          TEST(a_world_over_another_washes_its_part_and_sees_its_targets))
