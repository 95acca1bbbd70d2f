// `troupe run`, as a user calls it.
#include "support/test.h"

#include <troupe/troupe.h>

#include <math.h>
#include <unistd.h>

#define SHOOTER test_source_path("tests/cli/shooter")
#define SCRIPT test_source_path("tests/cli/shooter/play.input")

static int set_up(void **state) {
    (void)state;
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_RUNTIME_DIR");
    unsetenv("SDL_VIDEO_DRIVER");
    unsetenv("SDL_VIDEODRIVER");
    return chdir(test_scratch_path("."));
}
#define RUN_TEST(function) cmocka_unit_test_setup(function, set_up)

typedef struct summary {
    int ticks, objects;
    const char *hash;
} summary;

static summary summary_of(test_process run) {
    if (run.status != 0) fail_msg("status %d: %s", run.status, run.err);
    tr_json_document *document =
        tr_json_load_text(run.out, strlen(run.out), NULL, &(tr_json_options){.strict = true}, NULL);
    tr_json root = tr_json_root(document), times = tr_json_get(root, "tick_ms");
    summary result = {0};
    double mean = -1, p99 = -1;
    assert_true(tr_json_int(tr_json_get(root, "ticks"), 0, INT32_MAX, &result.ticks, NULL) &&
                tr_json_int(tr_json_get(root, "objects"), 0, INT32_MAX, &result.objects, NULL) &&
                tr_json_string(tr_json_get(root, "hash"), &result.hash, NULL) &&
                tr_json_double(tr_json_get(times, "mean"), &mean, NULL) &&
                tr_json_double(tr_json_get(times, "p99"), &p99, NULL));
    assert_int_equal(strspn(result.hash, "0123456789abcdef"), 16);
    assert_true(result.ticks == 0 ? mean == 0 && p99 == 0 : mean > 0 && p99 > 0);
    result.hash = test_format("%s", result.hash);
    tr_json_free(document);
    return result;
}
#define summarise(...) summary_of(test_run_troupe("run", "--json", __VA_ARGS__))

static void assert_refused(test_process run, int status, const char *message) {
    assert_contains(run.err, message);
    assert_int_equal(run.status, status);
    assert_string_equal(run.out, "");
}

static uint32_t color_at(const char *path, int x, int y) {
    tr_image image;
    assert_true(tr_image_load(path, &image, NULL));
    assert_true(x < image.width && y < image.height);
    const uint8_t *pixel = image.pixels + (y * image.width + x) * 4;
    uint32_t color = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    tr_image_free(&image);
    return color;
}

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    test_process runs[] = {test_run_troupe("--help"), test_run_troupe("run", "--help"), test_run_troupe("--version")};
    assert_contains(runs[0].out, "run GAME|FILE");
    assert_contains(runs[1].out, "--screenshot PNG");
    assert_string_equal(runs[2].out,
                        test_format("troupe %d.%d.%d\n", TR_VERSION_MAJOR, TR_VERSION_MINOR, TR_VERSION_PATCH));
    for (size_t i = 0; i < 3; i++) assert_true(runs[i].status == 0 && !*runs[i].err);
}

static void a_wrong_call_gives_status_2_and_the_nearest_spelling(void **state) {
    (void)state;
    assert_refused(test_run((const char *const[]){test_troupe_path(), NULL}), 2, "Usage");
    assert_refused(test_run_troupe("rnu"), 2, "did you mean \"run\"");
    assert_refused(test_run_troupe("run"), 2, "GAME|FILE");
    assert_refused(test_run_troupe("run", "a", "b"), 2, "\"b\" is a second");
    assert_refused(test_run_troupe("run", "a", "--headles"), 2, "did you mean \"--headless\"");
    assert_refused(test_run_troupe("run", "a", "--tick=5"), 2, "did you mean \"--ticks\"");
    assert_refused(test_run_troupe("run", "a", "--log", "debgu"), 2, "did you mean \"debug\"");
    assert_refused(test_run_troupe("run", "a", "--json=yes"), 2, "takes no value");
    assert_refused(test_run_troupe("run", "a", "--save", "--json"), 2, "--save needs a value");
    assert_refused(test_run_troupe("run", "a", "--input"), 2, "--input needs a value");
    assert_refused(test_run_troupe("run", "a", "--threads", "0"), 2, "from 1 to");
    static const char *const numbers[] = {"-1", "1.5", "ten", " 1", "18446744073709551616"};
    for (size_t i = 0; i < 5; i++) assert_refused(test_run_troupe("run", "a", "--seed", numbers[i]), 2, "whole number");
}

static void bad_data_gives_status_1_with_file_line_and_column(void **state) {
    (void)state;
    test_write_text("broken/troupe.json", "{\n  \"tick_rate\": -1}");
    test_write_text("broken.json", "{\"objects\": [\n  7]}");
    test_write_text("broken.input", "\n5 frie 1");
    assert_refused(test_run_troupe("run", "broken", "--json"), 1, "broken/troupe.json:2:16: ");
    assert_refused(test_run_troupe("run", "broken.json", "--json"), 1, "broken.json:2:3: ");
    assert_refused(test_run_troupe("run", SHOOTER, "--input", "broken.input"), 1, "broken.input:2:3: ");
    test_write_text("menu.input", "1 ui Play\n");
    assert_refused(test_run_troupe("run", SHOOTER, "--headless", "--input", "menu.input"), 1,
                   "menu.input:1: no control");
    assert_refused(test_run_troupe("run", "--", "-absent"), 1, "-absent: ");
    assert_refused(test_run_troupe("run", SHOOTER, "--scene", "absent.json"), 1, "absent.json: ");
    assert_refused(test_run_troupe("run", SHOOTER, "--headless", "--json", "--save", "no/folder.json"), 1,
                   "no/folder.json");
}

static void with_no_display_it_says_what_to_do(void **state) {
    (void)state;
    test_process run = test_run_troupe("run", SHOOTER, "--ticks", "1");
    assert_refused(run, 1, "there is no display");
    assert_contains(run.err, "--headless");
    assert_int_equal(strcspn(run.err, "\n") + 1, strlen(run.err));
}

static void a_game_of_one_file_runs_from_any_folder_and_saves_its_world(void **state) {
    (void)state;
    summary run = summarise(SHOOTER, "--headless", "--input", SCRIPT, "--save=saved.json");
    assert_true(run.ticks == 100 && run.objects == 2);

    tr_set_log_level(TR_LOG_ERROR); // this program does not know Ship and Bullet
    tr_world *w = tr_world_create(NULL);
    assert_true(tr_scene_load(w, "saved.json", NULL));
    tr_vec3 ship = tr_world_position(w, tr_find(w, "ship")), shot = tr_world_position(w, tr_find(w, "shot"));
    tr_world_destroy(w);
    assert_true(fabsf(ship.x - 6) < 1e-3f && fabsf(shot.x - 6) < 1e-3f && fabsf(shot.y - 6) < 1e-3f);
    assert_int_equal(summarise(SHOOTER, "--headless", "--scene", "saved.json", "--ticks", "40").objects, 1);
}

static void the_hash_follows_the_input_and_the_seed_and_not_the_threads(void **state) {
    (void)state;
    const char *hash = summarise(SHOOTER, "--headless", "--input", SCRIPT).hash;
    assert_string_equal(summarise(SHOOTER, "--headless", "--input", SCRIPT, "--threads=2").hash, hash);
    assert_string_not_equal(summarise(SHOOTER, "--headless", "--input", SCRIPT, "--seed=2").hash, hash);
    assert_string_not_equal(summarise(SHOOTER, "--headless", "--ticks", "100").hash, hash);
}

static void a_window_gives_the_same_hash_as_none(void **state) {
    (void)state;
    test_needs_gpu();
    const char *hash = summarise(SHOOTER, "--headless", "--input", SCRIPT, "--ticks", "20").hash;
    setenv("SDL_VIDEO_DRIVER", "offscreen", 1);
    assert_string_equal(summarise(SHOOTER, "--input", SCRIPT, "--ticks", "20").hash, hash);
}

static void a_screenshot_shows_the_last_tick_with_no_display(void **state) {
    (void)state;
    test_needs_gpu();
    test_process run = test_run_troupe("run", SHOOTER, "--headless", "--input", SCRIPT, "--screenshot", "图 1.png");
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "shot.png");
    assert_int_equal(color_at("图 1.png", 160 + 6 * 8, 90), 0x00ff00);
    assert_int_not_equal(color_at("图 1.png", 160, 90), 0x00ff00);
}

static void a_file_with_no_camera_is_fitted_and_finds_the_art_of_its_game(void **state) {
    (void)state;
    test_needs_gpu();
    test_write_text("outer/troupe.json", "{}");
    assert_true(tr_image_save(&(tr_image){.width = 1, .height = 1, .pixels = (uint8_t[]){255, 0, 0, 255}},
                              test_scratch_path("outer/art/red.png"), NULL));
    test_write_text("outer/levels/far.json",
                    "{\"objects\": [{\"components\": [{\"type\": \"Transform\", \"position\": "
                    "[900, 500, 0]}, {\"type\": \"Sprite\", \"texture\": \"art/red.png\"}]}]}");
    summary run = summarise("outer/levels/far.json", "--headless", "--screenshot", "far.png");
    assert_true(run.ticks == 0 && run.objects == 1);
    assert_int_equal(color_at("far.png", 640, 200), 0xff0000);
}

static const char *const chatty_game = "#include <signal.h>\n#include <stdio.h>\n#include <troupe/troupe.h>\n"
                                       "static void step(tr_app *app, tr_world *w) {\n"
                                       "    puts(\"chatter\");\n"
                                       "    tr_log(TR_LOG_DEBUG, \"detail\");\n"
                                       "    if (tr_app_pressed(app, \"interrupt\")) raise(SIGINT);\n"
                                       "    if (tr_app_steps(app) == 9) tr_app_quit(app);\n"
                                       "}\n"
                                       "TR_GAME(.between_ticks = step);\n";

static void a_game_ends_the_run_and_its_printing_stays_out_of_the_json(void **state) {
    (void)state;
    test_write_text("chatty/troupe.json", "{\"log\": \"debug\"}");
    test_write_text("chatty/game.c", chatty_game);
    test_process run = test_run_troupe("run", "chatty/troupe.json", "--headless", "--json");
    assert_int_equal(summary_of(run).ticks, 9);
    assert_contains(run.err, "chatter");
    assert_contains(run.err, "detail");
    assert_null(strstr(test_run_troupe("run", "chatty", "--headless", "--log", "warn").err, "detail"));
    assert_int_equal(summarise("chatty", "--headless", "--ticks", "0").ticks, 0);
}

static void ctrl_c_ends_the_run_after_its_tick_and_writes_the_results(void **state) {
    (void)state;
    test_write_text("chatty/troupe.json", "{}");
    test_write_text("chatty/game.c", chatty_game);
    test_write_text("stop.input", "4 interrupt 1\n8 end");
    assert_int_equal(summarise("chatty", "--headless", "--input", "stop.input", "--save", "stopped.json").ticks, 4);
    assert_contains(test_read_text("stopped.json"), "\"objects\"");
}

static void a_sound_game_builds_and_runs_without_a_word(void **state) {
    (void)state;
    setenv("XDG_CACHE_HOME", test_scratch_path("fresh cache"), 1);
    test_process run = test_run_troupe("run", SHOOTER, "--headless", "--input", SCRIPT);
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
}

static void a_wrong_path_gets_the_nearest_one(void **state) {
    (void)state;
    test_write_text("asteroids/troupe.json", "{\"scene\": \"frist.json\"}");
    test_write_text("asteroids/first.json", "{\"objects\": []}");
    assert_refused(test_run_troupe("run", "asteroid"), 1, "did you mean \"asteroids\"?");
    assert_refused(test_run_troupe("run", "asteroids"), 1, "did you mean \"first.json\"?");
    assert_refused(test_run_troupe("asteroids"), 2, "put \"run\" before it");
    assert_contains(test_run_troupe("run", "asteroids/first.json", "--headless").err, "without its game's code");
    test_write_text("asteroids/troupe.json", "{\"scene\": \".\"}");
    assert_refused(test_run_troupe("run", "asteroids"), 1, "troupe.json:1:11: the scene \".\" is a folder");
    test_write_text("asteroids/troupe.json", "{}");
    assert_contains(test_run_troupe("run", "asteroids", "--headless").err, "the world starts empty");
}

static void a_bad_place_for_a_result_is_refused_before_the_game_runs(void **state) {
    (void)state;
    test_write_text("chatty/troupe.json", "{}");
    test_write_text("chatty/game.c", chatty_game);
    test_write_text("noted.json", "{\"objects\": []} // a note");
    test_write_text("cave.tmj", "{\"tilesets\": []}");
    static const char *const cases[][3] = {
        {"--save", "nowhere/a.json", "no folder \"nowhere\""}, {"--screenshot", "nowhere/a.png", "no folder"},
        {"--save", "chatty", "a folder, not a file"},          {"--screenshot", "a.JPG", "written as PNG"},
        {"--save", "noted.json", "this file's comments"},      {"--save", "cave.tmj", "this Tiled map"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(test_run_troupe("run", "chatty", "--headless", cases[i][0], cases[i][1]), 1, cases[i][2]);
    for (int i = 0; i < 2; i++) assert_int_equal(summarise("chatty", "--headless", "--save", "again.json").ticks, 9);
}

TEST_MAIN(RUN_TEST(help_and_version_go_to_standard_output),
          RUN_TEST(a_wrong_call_gives_status_2_and_the_nearest_spelling),
          RUN_TEST(bad_data_gives_status_1_with_file_line_and_column), RUN_TEST(with_no_display_it_says_what_to_do),
          RUN_TEST(a_game_of_one_file_runs_from_any_folder_and_saves_its_world),
          RUN_TEST(the_hash_follows_the_input_and_the_seed_and_not_the_threads),
          RUN_TEST(a_window_gives_the_same_hash_as_none), RUN_TEST(a_screenshot_shows_the_last_tick_with_no_display),
          RUN_TEST(a_file_with_no_camera_is_fitted_and_finds_the_art_of_its_game),
          RUN_TEST(a_game_ends_the_run_and_its_printing_stays_out_of_the_json),
          RUN_TEST(ctrl_c_ends_the_run_after_its_tick_and_writes_the_results),
          RUN_TEST(a_sound_game_builds_and_runs_without_a_word), RUN_TEST(a_wrong_path_gets_the_nearest_one),
          RUN_TEST(a_bad_place_for_a_result_is_refused_before_the_game_runs))
