// The puzzle, played headless under the rewind check.
#include "game.h"
#include "support/test.h"

static tr_config *config;
static tr_app *app;

static void start(const char *script) {
    tr_error error;
    assert_non_null(config = tr_config_load(test_source_path("examples/puzzle"), NULL));
    const tr_app_options options = {.headless = true, .input = script, .check_rewind = 1};
    if (!(app = tr_app_create(config, &options, &error))) fail_msg("%s", error.message);
}

static int end_game(void **state) {
    const bool failed = app && tr_app_report_of(app).failure;
    tr_app_destroy(app);
    tr_config_free(config);
    app = NULL;
    return failed;
}

static void tap(const char *action) {
    tr_app_set_action(app, 0, action, 1);
    tr_app_set_action(app, 0, action, 0);
    assert_true(tr_app_update(app));
}

static void a_wall_costs_no_move_and_every_move_can_be_undone(void **state) {
    start(NULL);
    tr_world *w = tr_app_world(app);
    const uint64_t first = tr_hash(w);
    tap("up");
    assert_int_equal(level_of(w)->moves, 0);
    for (int i = 0; i < 200; i++) tap(i % 2 ? "left" : "right");
    assert_int_equal(level_of(w)->moves, 200);
    for (int i = 0; i < 200; i++) tap("undo");
    assert_int_equal(tr_hash(w), first);
}

static void the_demo_solves_every_level_in_par(void **state) {
    start(test_source_path("examples/puzzle/demo.input"));
    int solved = 0;
    while (tr_app_update(app)) {
        const Level *level = level_of(tr_app_world(app));
        if (level->solved && level->moves == level->par && level->number == solved + 1) solved++;
    }
    assert_int_equal(solved, LEVELS);
}

static void a_level_that_is_half_written_can_be_played(void **state) {
    static const char *const scenes[] = {
        "{\"objects\": []}",
        "{\"objects\": [{\"components\": [{\"type\": \"Level\", \"rows\": [\".M.ox\"]}]}]}",
    };
    start(NULL);
    for (int i = 0; i < 2; i++) {
        assert_true(tr_app_load(app, test_write_text("level.json", scenes[i]), NULL));
        tap("click");
        tap("left");
        assert_int_equal(level_of(tr_app_world(app))->moves, i);
    }
}

#define GAME_TEST(function) cmocka_unit_test_teardown(function, end_game)
TEST_MAIN(GAME_TEST(a_wall_costs_no_move_and_every_move_can_be_undone), GAME_TEST(the_demo_solves_every_level_in_par),
          GAME_TEST(a_level_that_is_half_written_can_be_played))
