// Recording an app and replaying it, whatever the game does to its scenes between ticks.
#include "rig.h"

#include "support/log.h"

#include <troupe/stage.h>

enum { STEPS = 250 };

typedef struct Memory {
    test_random random;
    int visits;
} Memory;

// All that `on_draw` can tell of a step.
typedef struct sight {
    uint64_t hash, step;
    size_t depth;
    int visits, reach;
    bool paused, held, pressed, in_cellar;
} sight;

static uint64_t seed;
static int visits_at_quit, steps_played;

static void start(tr_app *app) {
    ((Memory *)tr_app_state(app))->random.state = seed;
}

static void change(tr_app *app, tr_change_kind kind, const char *name, bool background) {
    tr_error error; // such as a pop of the only scene, or a restore before any save
    tr_app_change(app, &(tr_scene_change){.kind = kind, .name = name, .background = background}, &error);
}

static void meddle(tr_app *app, tr_world *w) {
    Memory *memory = tr_app_state(app);
    const bool background = test_random_below(&memory->random, 2);
    steps_played++;
    switch (test_random_below(&memory->random, 70)) {
    case 0: change(app, TR_CHANGE_SWITCH, "cellar.json", background); break;
    case 1: change(app, TR_CHANGE_PUSH, "scene.json", background); break;
    case 2: tr_push_scene(w, "cellar.json"); break;
    case 3:
    case 4: change(app, TR_CHANGE_POP, NULL, false); break;
    case 5: tr_add_scene(w, "cellar.json", .background = background); break;
    case 6: tr_remove_scene(w, "cellar.json"); break;
    case 7: change(app, TR_CHANGE_SAVE, "slot", false); break;
    case 8: change(app, TR_CHANGE_RESTORE, "slot", false); break;
    case 9: tr_app_set_paused(app, !tr_app_paused(app) && background); break;
    case 10: tr_add(w, tr_spawn(w, "guest"), tr_transform); break;
    case 11:
    case 12: tr_rewind(w, test_random_int(&memory->random, 0, 15)); break;
    case 13: tr_app_set_paused(app, false); break;
    default: memory->visits += background;
    }
}

static void quit(tr_app *app) {
    visits_at_quit = ((Memory *)tr_app_state(app))->visits;
}

static const tr_game game = {
    .state_size = sizeof(Memory),
    .on_start = start,
    .between_ticks = meddle,
    .on_quit = quit,
    .plain_state = true,
};

static tr_app *start_app(void) {
    const char *saves = test_scratch_path(test_format("saves %d", (int)seed));
    tr_app *app = rig_start("\"history\": 20", NULL,
                            (tr_app_options){.headless = true, .steps = STEPS, .game = &game, .save_folder = saves});
    test_write_text("game/cellar.json",
                    "{\"objects\": [{\"name\": \"rat\", \"components\": [{\"type\": \"Runner\"}]}]}");
    return app;
}

static sight look(tr_app *app) {
    sight now;
    memset(&now, 0, sizeof now);
    now.hash = tr_hash(tr_app_world(app));
    now.step = tr_app_steps(app);
    now.depth = tr_app_depth(app);
    now.visits = ((Memory *)tr_app_state(app))->visits;
    now.reach = tr_rewind_reach(tr_app_world(app));
    now.paused = tr_app_paused(app);
    now.held = tr_app_held(app, "jump");
    now.pressed = tr_app_pressed(app, "jump");
    now.in_cellar = strstr(tr_app_scene(app), "cellar") != NULL;
    return now;
}

static void assert_looks_like(tr_app *app, const sight *wanted) {
    const sight now = look(app);
    assert_memory_equal(&now, wanted, sizeof now);
}

static void a_replay_shows_each_step_as_it_was_and_runs_none_of_the_games_callbacks(void **state) {
    size_t deepest = 0;
    bool cellar_seen = false;
    for (seed = 0; seed < (uint64_t)test_iterations(4); seed++) {
        static sight sights[STEPS + 1];
        test_random random = {seed};
        const char *path = test_scratch_path("run.rec");
        tr_app *app = start_app();
        assert_non_null(tr_app_record(app, &(tr_recorder_options){.path = path, .key_interval = 25}, NULL));
        sights[0] = look(app);
        for (int step = 1; step <= STEPS; step++) {
            tr_app_set_action(app, 0, "jump", test_random_below(&random, 3) == 0);
            tr_app_set_pointer(app, 0, tr_v2(test_random_float(&random, 0, 9), 1));
            tr_app_update(app);
            sights[step] = look(app);
            if (sights[step].depth > deepest) deepest = sights[step].depth;
            cellar_seen |= sights[step].in_cellar;
        }
        rig_stop(NULL);

        tr_recording *recording = tr_recording_open(path, NULL);
        assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_WHOLE);
        app = start_app();
        steps_played = 0;
        const tr_replay *replay = tr_app_replay(app, recording, true, NULL);
        for (int step = 0; step <= STEPS; step++) {
            assert_looks_like(app, &sights[step]);
            assert_int_equal(tr_app_update(app), step < STEPS - 1);
        }
        for (int i = 0; i < 30; i++) {
            const uint32_t step = test_random_below(&random, STEPS + 1);
            assert_true(tr_app_seek(app, step, NULL));
            assert_looks_like(app, &sights[step]);
        }
        assert_string_equal(tr_replay_parting(replay)->text, "");
        rig_stop(NULL);
        assert_int_equal(steps_played + visits_at_quit, 0);
        tr_recording_close(recording);
    }
    assert_true(deepest > 2 && cellar_seen);
}

static void record_from_step_10(tr_app *app, tr_world *w) {
    if (tr_app_steps(app) == 10) tr_app_record(app, &(tr_recorder_options){.path = test_scratch_path("own.rec")}, NULL);
}

static void a_game_can_record_itself_from_any_step(void **state) {
    const tr_app_options options = {
        .headless = true, .steps = 30, .game = &(tr_game){.between_ticks = record_from_step_10}};
    rig_start("\"history\": 0", NULL, options);
    rig_finish();
    rig_stop(NULL);
    tr_recording *recording = tr_recording_open(test_scratch_path("own.rec"), NULL);
    assert_int_equal(tr_recording_info_of(recording)->steps, 20);
    assert_non_null(tr_app_replay(rig_start("\"history\": 0", NULL, options), recording, false, NULL));
    assert_true(tr_app_steps(rig.app) == 10 && rig_x() == 10);
    rig_finish();
    assert_true(tr_app_steps(rig.app) == 30 && rig_x() == 30);
    rig_stop(NULL);
    tr_recording_close(recording);
}

static void a_state_that_is_too_large_to_record_is_warned_of(void **state) {
    for (int excess = 0; excess < 2; excess++) {
        const tr_game large = {.state_size = (size_t)(512 * 1024 + excess), .plain_state = true};
        tr_app *app = rig_start("\"history\": 0", NULL, (tr_app_options){.headless = true, .game = &large});
        test_log_capture();
        assert_non_null(tr_app_record(app, &(tr_recorder_options){.path = test_scratch_path("large.rec")}, NULL));
        assert_int_equal(
            test_log_count("leaves out the game's state, whose 524289 bytes are past the limit of 512 KiB"), excess);
        assert_int_equal(test_log_count("leaves out"), excess);
        test_log_release();
        rig_stop(NULL);
    }
}

// The file is as first written. Its game counted a visit in each of 30 steps, held "jump" in steps 5 to 14, pushed the
// cellar in step 10 and paused in step 20. A new version of the format gets a file of its own.
static void an_apps_recording_of_format_1_shows_its_state_actions_and_scenes_for_ever(void **state) {
    tr_recording *recording = tr_recording_open(test_source_path("tests/app/data/version-1.rec"), NULL);
    assert_non_null(recording);
    tr_app *app = start_app();
    assert_non_null(tr_app_replay(app, recording, false, NULL));
    for (int step = 1; step <= 30; step++) {
        tr_app_update(app);
        const sight now = look(app);
        assert_true(now.step == (uint64_t)step && now.visits == step && now.paused == (step >= 20));
        assert_true(now.held == (step >= 5 && step < 15) && now.pressed == (step == 5));
        assert_true(now.in_cellar == (step >= 10) && now.depth == 1u + now.in_cellar);
    }
    rig_stop(NULL);
    tr_recording_close(recording);
}

TEST_MAIN(RIG_TEST(an_apps_recording_of_format_1_shows_its_state_actions_and_scenes_for_ever),
          RIG_TEST(a_state_that_is_too_large_to_record_is_warned_of),
          RIG_TEST(a_replay_shows_each_step_as_it_was_and_runs_none_of_the_games_callbacks),
          RIG_TEST(a_game_can_record_itself_from_any_step))
