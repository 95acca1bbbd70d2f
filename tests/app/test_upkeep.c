// What an app does with its assets by itself: unloading after a switch, and reloading what is edited.
#include "app/theatre.h"

#include "app/app.h"

#include <sys/stat.h>
#include <unistd.h>

// An image is known by its width.
static void paint(const char *name, int width) {
    static uint8_t pixels[4 * 16];
    const tr_image image = {.width = width, .height = 1, .pixels = pixels};
    assert_true(tr_image_save(&image, test_scratch_path(test_format("game/%s.png", name)), NULL));
}

static const tr_image *image_of(const char *name) {
    return tr_assets_image(rig.app->assets, tr_texture_at(test_format("%s.png", name)));
}

static size_t loaded(void) {
    return tr_assets_status_of(rig.app->assets).loaded;
}

static void write_gallery(const char *name) {
    const char *sprite = "{\"components\": [{\"type\": \"Transform\"}, {\"type\": \"Sprite\", \"texture\": ";
    write_hall(name, test_format("%s\"%s.png\"}]}, %s\"both.png\"}]}", sprite, name, sprite));
    paint(name, 1);
}

static void draw_hud(tr_app *app, const tr_world *w, tr_frame *frame) {
    tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("hud.png"), .screen = true});
}

static void start(void) {
    static const tr_game game = {.on_draw = draw_hud};
    write_gallery("day");
    write_gallery("night");
    paint("both", 1);
    paint("hud", 1);
    open_theatre("day", NULL, (tr_app_options){.clock = &rig_clock, .game = &game});
    steps(4);
    assert_int_equal(loaded(), 3);
}

static void finish_loading(void) {
    for (int waited = 0; tr_app_loading(rig.app).count > 0; waited++, usleep(500), steps(1))
        assert_true(waited < 60000);
    steps(4);
}

// ---- Unloading ----

static void a_switch_unloads_what_only_the_old_scene_used(void **state) {
    start();
    const uint64_t day = image_of("day")->serial, both = image_of("both")->serial, hud = image_of("hud")->serial;
    change(TR_CHANGE_SWITCH, "night.json");
    steps(4);
    assert_int_equal(loaded(), 3);
    assert_true(image_of("both")->serial == both && image_of("hud")->serial == hud && image_of("day")->serial != day);
}

static void a_loading_screen_keeps_what_the_scenes_on_both_sides_share(void **state) {
    start();
    write_hall("loading", NULL);
    const uint64_t both = image_of("both")->serial;
    const char *path = test_scratch_path("game/night.json"), *night = test_read_text(path);
    assert_true(unlink(path) == 0 && mkfifo(path, 0600) == 0); // a slow disk
    change(TR_CHANGE_SWITCH, "loading.json");
    const tr_scene_change next = {.kind = TR_CHANGE_SWITCH, .name = "night.json", .background = true};
    assert_true(tr_app_change(rig.app, &next, NULL));
    steps(4);
    test_write_text("game/night.json", night);
    finish_loading();
    unlink(path);
    assert_true(has("night") && loaded() == 3 && image_of("both")->serial == both);
}

static void a_restart_and_a_menu_unload_nothing(void **state) {
    start();
    paint("rare", 1);
    const uint64_t rare = image_of("rare")->serial;
    const tr_change_kind kinds[] = {TR_CHANGE_SWITCH, TR_CHANGE_PUSH, TR_CHANGE_POP};
    for (int i = 0; i < 3; i++) {
        change(kinds[i], kinds[i] == TR_CHANGE_PUSH ? "night.json" : NULL);
        steps(4);
    }
    assert_int_equal(image_of("rare")->serial, rare);
}

static void with_no_clock_preloading_is_done_at_once(void **state) {
    write_gallery("day");
    paint("both", 1);
    open_theatre("day", NULL, (tr_app_options){0});
    tr_assets_preload(rig.app->assets, "both.png");
    assert_true(tr_assets_status_of(rig.app->assets).pending == 0 && loaded() == 1);
}

// ---- Reloading ----

static void look(int times) {
    rig.app->upkeep.watching = true; // as with a window
    test_log_capture();
    rig_frames(times, SECOND / 10);
    test_log_release();
}

static void an_edited_file_is_reloaded_once_it_has_stopped_changing(void **state) {
    start();
    const tr_world *w = top();
    for (int width = 2; width < 6; width++) {
        paint("day", width);
        look(1);
        assert_int_equal(image_of("day")->width, 1);
    }
    look(1);
    assert_true(image_of("day")->width == 5 && top() == w);
}

static void a_headless_app_does_not_watch(void **state) {
    start();
    paint("day", 2);
    rig_frames(4, SECOND / 10);
    assert_int_equal(image_of("day")->width, 1);
}

static void write_cave(const char *dweller) {
    test_write_text("game/cave.tmx", test_format("<map orientation='orthogonal' width='1' height='1' tilewidth='1' "
                                                 "tileheight='1'><objectgroup><object id='1' name='%s'/></objectgroup>"
                                                 "</map>",
                                                 dweller));
}

static void enter_cave(void) {
    start();
    write_cave("bat");
    change(TR_CHANGE_SWITCH, "cave.tmx");
}

static void an_edited_map_starts_its_level_again_unless_it_is_broken(void **state) {
    enter_cave();
    write_cave("'");
    look(3);
    assert_true(has("bat") && test_log_count("cave.tmx:1:") == 1);
    write_cave("bear");
    look(2);
    assert_true(has("bear") && !has("bat"));
}

static void a_level_under_a_menu_starts_again_when_the_menu_ends(void **state) {
    enter_cave();
    change(TR_CHANGE_PUSH, "night.json");
    write_cave("bear");
    look(3);
    assert_true(has("night"));
    change(TR_CHANGE_POP, NULL);
    look(1);
    assert_true(has("bear"));
}

static void what_ticks_read_is_not_reloaded_until_a_recording_ends(void **state) {
    enter_cave();
    assert_non_null(tr_app_record(rig.app, &(tr_recorder_options){.path = test_scratch_path("cave.recording")}, NULL));
    write_cave("bear");
    paint("hud", 2);
    look(3);
    assert_true(has("bat") && image_of("hud")->width == 2);
    assert_true(tr_app_stop_recording(rig.app, NULL));
    look(2);
    assert_true(has("bear"));
}

TEST_MAIN(RIG_TEST(a_switch_unloads_what_only_the_old_scene_used),
          RIG_TEST(a_loading_screen_keeps_what_the_scenes_on_both_sides_share),
          RIG_TEST(a_restart_and_a_menu_unload_nothing), RIG_TEST(with_no_clock_preloading_is_done_at_once),
          RIG_TEST(an_edited_file_is_reloaded_once_it_has_stopped_changing), RIG_TEST(a_headless_app_does_not_watch),
          RIG_TEST(an_edited_map_starts_its_level_again_unless_it_is_broken),
          RIG_TEST(a_level_under_a_menu_starts_again_when_the_menu_ends),
          RIG_TEST(what_ticks_read_is_not_reloaded_until_a_recording_ends))
