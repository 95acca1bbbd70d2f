// A game's callbacks: their order, their state, loading and quitting.
#include "app/rig.h"
#include "support/log.h"

#include <unistd.h>

typedef struct progress {
    int loads, steps;
} progress;

static struct {
    const char *calls;
    const char *first, *next; // what on_start and the next step load
    bool loaded, was_map;
} plan;

static void note(const char *call) {
    plan.calls = test_format("%s%s ", plan.calls, call);
}

static void on_start(tr_app *app) {
    note("start");
    assert_null(tr_app_world(app));
    if (plan.first) assert_true(tr_app_load(app, plan.first, NULL));
}

static bool on_load(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    note(strrchr(tr_app_scene(app), '/') + 1);
    ((progress *)tr_app_state(app))->loads++;
    plan.was_map = tr_has(w, map, tr_tilemap);
    return !tr_alive(w, tr_find(w, "cursed")) || tr_error_set(error, NULL, 0, 0, "it is cursed");
}

static void between_ticks(tr_app *app, tr_world *w) {
    ((progress *)tr_app_state(app))->steps++;
    if (tr_app_pressed(app, "quit")) tr_app_quit(app);
    if (!plan.next) return;
    size_t objects = tr_object_count(w);
    plan.loaded = tr_app_load(app, plan.next, NULL);
    plan.next = NULL;
    assert_int_equal(tr_object_count(w), objects);
}

static void on_quit(tr_app *app) {
    note("quit");
    assert_null(tr_app_world(app));
}

TR_GAME(.on_start = on_start, .on_load = on_load, .between_ticks = between_ticks, .on_quit = on_quit,
        .state_size = sizeof(progress));

static void write_scene(const char *file, const char *name) {
    test_write_text(file,
                    test_format("{\"objects\": [{\"name\": \"%s\", \"components\": [{\"type\": \"Runner\"}]}]}", name));
}

static void start(const char *script, const char *first, const char *forced) {
    plan.calls = "";
    plan.first = first;
    rig_start("", script, (tr_app_options){.headless = true, .steps = 1000, .scene = forced});
}

static bool load(const char *path) {
    plan.next = path;
    rig_frames(1, 0);
    return plan.loaded;
}

static bool has(const char *name) {
    return tr_alive(tr_app_world(rig.app), tr_find(tr_app_world(rig.app), name));
}

static void callbacks_run_in_order_and_quitting_runs_no_further_tick(void **state) {
    (void)state;
    start("4 quit 1", NULL, NULL);
    rig_finish();
    assert_false(tr_app_update(rig.app));
    assert_int_equal(((progress *)tr_app_state(rig.app))->steps, 4);
    assert_int_equal(rig.ticks, 3);
    rig_stop(NULL);
    assert_string_equal(plan.calls, "start scene.json quit ");
}

static void a_load_gives_a_fresh_world_that_gets_what_is_held_and_spares_the_state(void **state) {
    (void)state;
    start("1 move 1", NULL, NULL);
    rig_frames(5, 0);
    assert_true(load(tr_app_scene(rig.app)));
    assert_true(rig_x() == 0 && tr_tick_count(tr_app_world(rig.app)) == 0);
    rig_frames(1, 0);
    assert_true(rig.ticks == 6 && rig.seen[6].move == 1);
    const progress *kept = tr_app_state(rig.app);
    assert_true(kept->loads == 2 && kept->steps == 7);
}

static void a_path_is_looked_for_beside_the_running_file_and_then_in_the_game(void **state) {
    (void)state;
    write_scene("game/levels/one.json", "one");
    write_scene("game/levels/two.json", "beside");
    write_scene("game/two.json", "at the top");
    start(NULL, NULL, NULL);
    assert_true(load("levels\\one.json") && has("one"));
    assert_true(load("two.json") && has("beside"));
    assert_true(load("levels/one.json") && has("one"));
    assert_string_equal(tr_app_scene(rig.app), test_scratch_path("game/levels/one.json"));
}

static void a_failed_load_is_reported_and_the_old_world_runs_on(void **state) {
    (void)state;
    test_write_text("game/broken.json", "{\"objects\": [\n  {\"name\": 5}]}");
    write_scene("game/cursed.json", "cursed");
    start(NULL, NULL, NULL);
    test_log_capture();
    assert_false(load("broken.json") || load("cursed.json") || load("absent.json"));
    test_log_release();
    assert_contains(test_log_text(), "broken.json:2:12: ");
    assert_contains(test_log_text(), "cursed.json: it is cursed");
    assert_contains(test_log_text(), "absent.json: ");
    assert_true(rig_x() == 3);
    assert_string_equal(tr_app_scene(rig.app), test_scratch_path("game/scene.json"));

    tr_error error;
    assert_false(tr_app_load(rig.app, "broken.json", &error));
    assert_int_equal(error.line, 2);
}

static void the_game_may_choose_the_first_scene_unless_the_caller_does(void **state) {
    (void)state;
    write_scene("game/menu.json", "menu");
    write_scene("game/forced.json", "forced");
    start(NULL, "menu.json", NULL);
    assert_string_equal(plan.calls, "start menu.json ");
    assert_true(has("menu"));
    rig_stop(NULL);
    start(NULL, "menu.json", "forced.json");
    assert_true(has("forced"));
}

static void a_map_is_told_from_a_scene_by_its_content(void **state) {
    (void)state;
    test_write_text("game/cave.json",
                    "{\"type\": \"map\", \"orientation\": \"orthogonal\", \"width\": 2, \"height\": 2,"
                    "\"tilewidth\": 8, \"tileheight\": 8, \"tilesets\": [], \"layers\": []}");
    write_scene("game/hall.tmj", "hall");
    start(NULL, NULL, NULL);
    assert_true(load("cave.json") && plan.was_map);
    assert_true(load("hall.tmj") && !plan.was_map && has("hall"));

    tr_error error;
    assert_false(tr_app_load(rig.app, test_write_text("game/old.tmx", "<?xml version=\"1.0\"?><map/>"), &error));
    assert_contains(error.message, "\"orientation\" is missing");
}

static bool load_again(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    (void)w, (void)map;
    return tr_app_load(app, "scene.json", error);
}

static void misuse_names_the_call_and_the_mend(void **state) {
    (void)state;
    start(NULL, NULL, NULL);
    assert_aborts("tr_app_skip_tick: call it from between_ticks", tr_app_skip_tick(rig.app));
    tr_game nested = {.on_load = load_again};
    assert_aborts("load from between_ticks",
                  tr_app_create(rig.config, &(tr_app_options){.headless = true, .game = &nested}, NULL));
}

static void a_program_with_its_own_main_runs_the_game_to_its_end(void **state) {
    (void)state;
    start(NULL, NULL, NULL);
    rig_stop(NULL);
    assert_int_equal(tr_run(test_scratch_path("game"), &(tr_app_options){.headless = true, .steps = 12}), 0);
    assert_int_equal(rig.ticks, 12);
    assert_int_equal(tr_run(test_scratch_path("nowhere"), NULL), 1);
}

static void a_file_of_another_kind_is_called_so(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#include <stdio.h>", "neither a scene nor a Tiled map"},
        {"\x89PNG\r\n", "neither a scene nor a Tiled map"},
        {"{\"type\": \"tileset\"}", "this is a Tiled tileset"},
        {"// a comment\n{\"objects\": 3}", "must be an array"},
        {"", "empty"},
    };
    start(NULL, NULL, NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tr_error error;
        assert_false(tr_app_load(rig.app, test_write_text("game/other", cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}

// A pipe can be read only once.
static const char *piped(const char *text) {
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], text, strlen(text)) > 0 && close(ends[1]) == 0);
    return test_format("/dev/fd/%d", ends[0]);
}

static void a_level_is_read_once(void **state) {
    (void)state;
    const char *map = piped("{\"orientation\": \"orthogonal\", \"width\": 2, \"height\": 2, \"tilewidth\": 8,"
                            "\"tileheight\": 8, \"tilesets\": [], \"layers\": []}");
    start(NULL, NULL, NULL);
    assert_true(load(map) && plan.was_map);
    assert_true(load(map) && plan.was_map);
    assert_true(load(piped("{\"objects\": [{\"name\": \"hall\"}]}")) && has("hall"));
}

static void a_misspelt_action_is_warned_of_once(void **state) {
    (void)state;
    tr_app *app = rig_start("\"input\": {\"jump\": \"space\", \"quit\": []}", NULL, (tr_app_options){.headless = true});
    test_log_capture();
    assert_false(tr_app_held(app, "jump") || tr_app_pressed(app, "quit"));
    assert_false(tr_app_held(app, "jmup") || tr_app_pressed(app, "jmup") || tr_app_released(app, "jmup"));
    test_log_release();
    assert_int_equal(test_log_count("troupe.json does not have"), 1);
    assert_contains(test_log_text(), "\"jmup\", which troupe.json does not have; did you mean \"jump\"?");

    test_log_capture();
    assert_false(tr_held(tr_input_of(tr_app_world(app), 0), "qiut"));
    test_log_release();
    assert_int_equal(test_log_count("did you mean \"quit\"?"), 1);
}

TEST_MAIN(RIG_TEST(callbacks_run_in_order_and_quitting_runs_no_further_tick),
          RIG_TEST(a_load_gives_a_fresh_world_that_gets_what_is_held_and_spares_the_state),
          RIG_TEST(a_path_is_looked_for_beside_the_running_file_and_then_in_the_game),
          RIG_TEST(a_failed_load_is_reported_and_the_old_world_runs_on),
          RIG_TEST(the_game_may_choose_the_first_scene_unless_the_caller_does),
          RIG_TEST(a_map_is_told_from_a_scene_by_its_content), RIG_TEST(misuse_names_the_call_and_the_mend),
          RIG_TEST(a_program_with_its_own_main_runs_the_game_to_its_end), RIG_TEST(a_file_of_another_kind_is_called_so),
          RIG_TEST(a_level_is_read_once), RIG_TEST(a_misspelt_action_is_warned_of_once))
