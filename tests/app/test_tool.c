// Tools over an app: events, holding, starting the game anew, moments, and what they draw.
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/app.h>
#include <troupe/unstable/triangles.h>

static struct {
    tr_config *config;
    tr_app *app;
    int starts, quits, presses;
    bool takes;
    tr_rect area;
    tr_image image;
} the;

static void count_start(tr_app *app) {
    the.starts++;
}

static void count_quit(tr_app *app) {
    the.quits++;
}

static void count_steps(tr_app *app, tr_world *w) {
    ++*(int *)tr_app_state(app);
    the.presses += tr_app_pressed(app, "jump");
}

static bool take(void *context, const tr_tool_event *event) {
    return the.takes;
}

static void lay_out(void *context, tr_tool_frame *frame) {
    frame->game_area = the.area;
}

// Red fades to blue from left to right, in the top left corner.
static void draw(void *context, tr_frame *frame) {
    const tr_vertex corners[] = {
        {{0, 0}, {0, 0}, {255, 0, 0, 255}}, {{32, 0}, {1, 0}, {0, 0, 255, 255}}, {{0, 32}, {0, 1}, {255, 0, 0, 255}}};
    tr_push_scissor(frame, (tr_rect){0, 0, 32, 8});
    tr_draw_triangles(frame, the.image.pixels ? &the.image : NULL, corners, (const uint16_t[]){0, 1, 2}, 3);
    tr_pop_scissor(frame);
}

static int open_app(void **state) {
    memset(&the, 0, sizeof the);
    test_write_text("scene.json", "{\"objects\": [{\"name\": \"file\", \"components\": [{\"type\": \"Camera\", "
                                  "\"background\": [0, 1, 0, 1]}]}]}");
    test_write_text("menu.json", "{\"objects\": [{\"name\": \"menu\"}]}");
    the.config = tr_config_load(
        test_write_text("troupe.json", "{\"window\": {\"width\": 64, \"height\": 64}, \"input\": {\"jump\": \"j\"}}"),
        NULL);
    const tr_game game = {.state_size = sizeof(int),
                          .plain_state = true,
                          .on_start = count_start,
                          .on_quit = count_quit,
                          .between_ticks = count_steps};
    the.app = tr_app_create(the.config, &(tr_app_options){.headless = true, .game = &game}, NULL);
    tr_app_add_tool(the.app, &(tr_tool){.on_event = take, .on_frame = lay_out, .on_draw = draw});
    return 0;
}

static int close_app(void **state) {
    tr_app_destroy(the.app);
    tr_config_free(the.config);
    tr_image_free(&the.image);
    return the.starts != the.quits;
}

static void set_key(bool down) {
    tr_app_inject(the.app, &(tr_tool_event){.kind = TR_TOOL_CONTROL, .control = "j", .down = down});
    tr_app_update(the.app);
}

static bool has(const char *name) {
    return tr_alive(tr_app_world(the.app), tr_find(tr_app_world(the.app), name));
}

static int steps_counted(void) {
    return *(int *)tr_app_state(the.app);
}

static void a_tool_keeps_presses_and_the_closing_of_the_window_from_the_game_but_never_a_release(void **state) {
    set_key(true);
    the.takes = true;
    set_key(false);
    assert_false(tr_app_held(the.app, "jump"));
    set_key(true);
    assert_int_equal(the.presses, 1);
    tr_app_inject(the.app, &(tr_tool_event){.kind = TR_TOOL_CLOSE});
    assert_true(tr_app_update(the.app));
    the.takes = false;
    tr_app_inject(the.app, &(tr_tool_event){.kind = TR_TOOL_CLOSE});
    assert_false(tr_app_update(the.app));
}

static void a_held_app_takes_only_the_steps_that_it_is_told_to(void **state) {
    tr_app_set_frozen(the.app, true);
    tr_app_update(the.app);
    assert_int_equal(steps_counted(), 0);
    tr_app_run_step(the.app);
    assert_int_equal(steps_counted(), 1);
}

static void a_game_begins_anew_from_text_and_one_that_cannot_is_ended(void **state) {
    tr_app_update(the.app);
    const char *path = test_scratch_path("scene.json");
    assert_true(tr_app_begin_game(the.app, path, "{\"objects\": [{\"name\": \"text\"}]}", NULL));
    assert_true(has("text") && steps_counted() == 0 && the.starts == 2 && the.quits == 1);

    tr_error error;
    assert_false(tr_app_begin_game(the.app, path, "{\n\"objects\": 1}", &error));
    assert_int_equal(error.line, 2);
    assert_true(tr_app_frozen(the.app) && tr_app_update(the.app) && !has("text"));
    assert_true(tr_app_begin_game(the.app, path, NULL, NULL) && has("file"));
}

static void a_moment_brings_back_the_stack_of_scenes_and_the_games_state(void **state) {
    tr_moment *before = tr_moment_take(the.app);
    assert_true(tr_app_change(the.app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "menu.json"}, NULL));
    tr_app_update(the.app);
    tr_moment *after = tr_moment_take(the.app);
    assert_true(tr_moment_size(after) > tr_moment_size(before));

    tr_moment_restore(the.app, before);
    assert_true(has("file") && tr_app_depth(the.app) == 1 && steps_counted() == 0);
    tr_moment_restore(the.app, after);
    assert_true(has("menu") && tr_app_depth(the.app) == 2 && steps_counted() == 1);
    assert_true(tr_app_change(the.app, &(tr_scene_change){.kind = TR_CHANGE_POP}, NULL) && has("file"));
    tr_moment_free(before);
    tr_moment_free(after);
}

static void assert_pixel(const tr_image *image, int x, int y, int red, int green, int blue) {
    const uint8_t *pixel = image->pixels + (size_t)(y * image->width + x) * 4;
    if (abs(pixel[0] - red) + abs(pixel[1] - green) + abs(pixel[2] - blue) > 3)
        fail_msg("%d, %d is %d %d %d", x, y, pixel[0], pixel[1], pixel[2]);
}

static void the_game_keeps_to_its_area_under_clipped_triangles_whose_image_can_change(void **state) {
    test_needs_gpu();
    the.area = (tr_rect){32, 16, 32, 32};
    the.image = tr_image_make(1, 1);
    const char *path = test_scratch_path("tool.png");
    assert_true(tr_app_screenshot(the.app, path, NULL));
    memset(the.image.pixels, 255, 4);
    the.image.revision++;
    tr_image shot;
    assert_true(tr_app_screenshot(the.app, path, NULL) && tr_image_load(path, &shot, NULL));
    assert_pixel(&shot, 7, 2, 195, 0, 60);
    assert_pixel(&shot, 7, 8, 0, 0, 0);
    assert_pixel(&shot, 32, 16, 0, 255, 0);
    assert_pixel(&shot, 31, 16, 0, 0, 0);
    assert_pixel(&shot, 40, 48, 0, 0, 0);
    tr_image_free(&shot);
}

static void a_glyph_stands_on_the_baseline_and_a_space_only_advances(void **state) {
    tr_glyph glyph;
    assert_true(tr_glyph_of('H', 40, &glyph));
    assert_int_in_range(glyph.image.height, 24, 32);
    assert_int_equal(glyph.top, -glyph.image.height);
    tr_image_free(&glyph.image);
    assert_true(tr_glyph_of(' ', 40, &glyph) && !glyph.image.pixels && glyph.advance > 4);
    if (!tr_glyph_of(0x4e2d, 40, &glyph)) skip(); // the system has no Chinese font
    assert_true(glyph.image.height > 30 && glyph.advance == 40);
    tr_image_free(&glyph.image);
}

#define TOOL_TEST(function) cmocka_unit_test_setup_teardown(function, open_app, close_app)
TEST_MAIN(TOOL_TEST(a_tool_keeps_presses_and_the_closing_of_the_window_from_the_game_but_never_a_release),
          TOOL_TEST(a_held_app_takes_only_the_steps_that_it_is_told_to),
          TOOL_TEST(a_game_begins_anew_from_text_and_one_that_cannot_is_ended),
          TOOL_TEST(a_moment_brings_back_the_stack_of_scenes_and_the_games_state),
          TOOL_TEST(the_game_keeps_to_its_area_under_clipped_triangles_whose_image_can_change),
          TOOL_TEST(a_glyph_stands_on_the_baseline_and_a_space_only_advances))
