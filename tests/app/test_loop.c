// The main loop, on a clock that the tests move.
#include "app/rig.h"

#include "support/log.h"

#include <math.h>

static struct {
    float alpha, runner_x, camera_x;
} drawn;

static void note_frame(tr_app *app, const tr_world *w, tr_frame *frame) {
    (void)app;
    drawn.alpha = frame->alpha;
    drawn.runner_x = tr_affine_point(tr_frame_matrix(w, frame, tr_find(w, "runner")), tr_v3(0, 0, 0)).x;
    drawn.camera_x = tr_frame_view(frame)->center.x;
}

static void control_time(tr_app *app, tr_world *w) {
    if (tr_app_pressed(app, "pause")) tr_app_set_paused(app, !tr_app_paused(app));
}

static const tr_game game = {.between_ticks = control_time, .on_draw = note_frame, .rewind_action = "rewind"};

// Starts the game and runs its first frame, which has one step.
static tr_app *start(const char *settings, const char *script) {
    rig_start(settings, script,
              (tr_app_options){.headless = true, .clock = &rig_clock, .game = &game, .steps = 100000});
    rig_frames(1, 0);
    assert_int_equal(rig.ticks, 1);
    return rig.app;
}

static void ticks_keep_their_rate_at_any_frame_rate(void **state) {
    (void)state;
    static const int rates[] = {5, 24, 60, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        start("\"tick_rate\": 50", NULL);
        rig_frames(2 * rates[i], SECOND / (uint64_t)rates[i]);
        assert_int_equal(rig.ticks, 1 + 100);
        assert_int_equal(tr_app_report_of(rig.app).frames, 1 + 2 * rates[i]);
    }
}

static void a_following_camera_moves_evenly_at_144_frames_over_60_ticks(void **state) {
    (void)state;
    tr_world *w = tr_app_world(start("", NULL));
    tr_obj camera = tr_spawn(w, "camera");
    tr_add(w, camera, tr_camera);
    tr_add(w, camera, tr_follow, .target = tr_find(w, "runner"));
    rig_frames(3 * 144, SECOND / 144);

    for (int frame = 0; frame < 144; frame++) {
        float runner = drawn.runner_x, view = drawn.camera_x;
        rig_frames(1, SECOND / 144);
        assert_float_equal(drawn.runner_x - runner, 60.0f / 144, 1e-3f);
        assert_float_equal(drawn.camera_x - view, 60.0f / 144, 1e-3f);
    }
}

static void a_stall_is_made_up_for_by_a_quarter_second_at_most(void **state) {
    (void)state;
    start("", NULL);
    rig_frames(10, SECOND / 60);
    rig_frames(1, 3600 * SECOND);
    assert_int_equal(rig.ticks, 11 + 15);
    rig_frames(10, SECOND / 60);
    assert_int_equal(rig.ticks, 26 + 10);
}

static void ticks_that_are_too_slow_slow_the_game_and_leave_no_debt(void **state) {
    (void)state;
    start("", NULL);
    rig.tick_cost = 40 * MILLISECOND;
    for (int frame = 0; frame < 100; frame++) {
        uint64_t before = rig.now;
        rig_frames(1, 10 * MILLISECOND);
        assert_true(rig.now - before <= 90 * MILLISECOND);
    }
    assert_double_equal(tr_app_report_of(rig.app).tick_p99_ms, 40, 0.4);

    rig.tick_cost = 0;
    rig_frames(3, SECOND / 60);
    int before = rig.ticks;
    rig_frames(60, SECOND / 60);
    assert_true(abs(rig.ticks - before - 60) <= 1);
}

static void a_frame_cap_sleeps_away_the_rest_of_each_frame(void **state) {
    (void)state;
    start("\"frame_cap\": 100", NULL);
    uint64_t before = rig.now;
    rig_frames(100, 3 * MILLISECOND);
    assert_int_equal(rig.now - before, SECOND);
    assert_int_equal(rig.slept, 700 * MILLISECOND);
}

static void a_paused_game_stands_still_and_hears_its_keys(void **state) {
    (void)state;
    start("", "5 pause 1\n6 pause 0\n7 jump 1\n8 jump 0\n10 pause 1");
    while (tr_app_steps(rig.app) < 5) rig_frames(1, SECOND / 144);
    while (tr_app_paused(rig.app)) {
        assert_true(rig.ticks == 4 && drawn.alpha == 1 && drawn.runner_x == 4);
        rig_frames(1, SECOND / 144);
    }
    assert_true(tr_app_steps(rig.app) == 10 && rig.ticks == 5);
    assert_int_equal(rig.presses, 0);
}

static void a_single_step_lets_one_tick_through(void **state) {
    (void)state;
    start("", NULL);
    for (int step = 1; step <= 3; step++) {
        tr_app_single_step(rig.app);
        rig_frames(5, SECOND / 20);
        assert_true(tr_app_paused(rig.app));
        assert_int_equal(rig.ticks, 1 + step);
    }
}

static void the_time_scale_changes_how_often_ticks_come_and_not_their_length(void **state) {
    (void)state;
    tr_app *app = start("", NULL);
    tr_app_set_time_scale(app, 0.25);
    rig_frames(60, SECOND / 60);
    assert_int_equal(rig.ticks, 1 + 15);
    tr_app_set_time_scale(app, 3);
    rig_frames(60, SECOND / 60);
    assert_int_equal(rig.ticks, 16 + 180);
    assert_true(tr_dt(tr_app_world(app)) == 1.0f / 60);

    tr_app_set_time_scale(app, NAN);
    assert_true(tr_app_time_scale(app) == 1.0 / 64);
    tr_app_set_time_scale(app, INFINITY);
    assert_true(tr_app_time_scale(app) == 64);
}

static void a_rewind_is_drawn_as_smoothly_as_a_tick_and_rests_where_the_history_ends(void **state) {
    (void)state;
    start("\"history\": 20", "41 rewind 1");
    while (tr_app_steps(rig.app) < 42) rig_frames(1, SECOND / 144);
    while (tr_app_steps(rig.app) < 59) {
        float before = drawn.runner_x;
        rig_frames(1, SECOND / 144);
        assert_float_equal(drawn.runner_x - before, -60.0f / 144, 1e-3f);
    }
    while (tr_app_steps(rig.app) < 61) rig_frames(1, SECOND / 144);
    for (int frame = 0; frame < 10; frame++) {
        assert_true(drawn.alpha == 1 && drawn.runner_x == 20);
        rig_frames(1, SECOND / 144);
    }
}

static void after_a_rewind_the_world_gets_what_is_held_now(void **state) {
    (void)state;
    // The rewind lands on a tick in which both were held.
    start("\"history\": 20", "1 move 1\n2 jump 1\n8 move 0\n8 jump 0\n10 rewind 1\n15 rewind 0\n15 jump 1");
    rig_frames(14, SECOND / 60);
    assert_true(rig.ticks == 10 && rig_x() == 5);
    assert_true(rig.seen[10].move == 0 && rig.seen[10].pressed);
}

static void skip_third_step(tr_app *app, tr_world *w) {
    if (tr_app_steps(app) == 3) tr_app_skip_tick(app);
}

static float x_after_rewinding(const char *settings, tr_game with, const tr_net_options *serve) {
    with.rewind_action = "rewind";
    rig_start(settings, "3 rewind 1\n4 rewind 0\n5 end",
              (tr_app_options){.headless = true, .game = &with, .serve = serve, .clock = &rig_clock});
    for (int step = 0; step < 5; step++) tr_app_run_step(rig.app);
    return rig_x();
}

static void the_rewind_action_needs_only_a_history_and_yields_to_a_skipped_tick_and_to_a_match(void **state) {
    (void)state;
    const char *history = "\"history\": 9";
    test_log_capture();
    assert_true(x_after_rewinding(history, (tr_game){0}, NULL) == 3);
    assert_true(x_after_rewinding(history, (tr_game){.between_ticks = skip_third_step}, NULL) == 4);
    assert_true(x_after_rewinding(history, (tr_game){0}, &(tr_net_options){.address = ":0", .host = true}) == 5);
    assert_int_equal(test_log_count("rewinds nothing"), 0);
    assert_true(x_after_rewinding("\"history\": 0", (tr_game){0}, NULL) == 5);
    test_log_release();
    assert_int_equal(test_log_count("rewinds nothing"), 1);
}

static void the_hash_does_not_depend_on_how_frames_fall(void **state) {
    (void)state;
    const char *script =
        "3 jump 1\n3 jump 0\n9 move 0.5\n20 rewind 1\n26 rewind 0\n30 pause 1\n31 pause 0\n40 pause 1\n"
        "50 pointer 1 2\n90 end";
    rig_start("\"history\": 9", script, (tr_app_options){.headless = true, .game = &game});
    rig_finish();
    assert_true(rig_x() == 90 - 2 * 6 - 10);
    uint64_t expected = tr_hash(tr_app_world(rig.app));

    test_random random = {3};
    for (int round = 0; round < test_iterations(10); round++) {
        rig_start("\"history\": 9", script, (tr_app_options){.headless = true, .game = &game, .clock = &rig_clock});
        uint32_t longest = 1 + test_random_below(&random, 400);
        while (tr_app_update(rig.app)) rig.now += MILLISECOND * test_random_below(&random, longest + 1);
        assert_int_equal(tr_app_steps(rig.app), 90);
        assert_int_equal(tr_hash(tr_app_world(rig.app)), expected);
    }
}

TEST_MAIN(RIG_TEST(ticks_keep_their_rate_at_any_frame_rate),
          RIG_TEST(a_following_camera_moves_evenly_at_144_frames_over_60_ticks),
          RIG_TEST(a_stall_is_made_up_for_by_a_quarter_second_at_most),
          RIG_TEST(ticks_that_are_too_slow_slow_the_game_and_leave_no_debt),
          RIG_TEST(a_frame_cap_sleeps_away_the_rest_of_each_frame),
          RIG_TEST(a_paused_game_stands_still_and_hears_its_keys), RIG_TEST(a_single_step_lets_one_tick_through),
          RIG_TEST(the_time_scale_changes_how_often_ticks_come_and_not_their_length),
          RIG_TEST(a_rewind_is_drawn_as_smoothly_as_a_tick_and_rests_where_the_history_ends),
          RIG_TEST(after_a_rewind_the_world_gets_what_is_held_now),
          RIG_TEST(the_rewind_action_needs_only_a_history_and_yields_to_a_skipped_tick_and_to_a_match),
          RIG_TEST(the_hash_does_not_depend_on_how_frames_fall))
