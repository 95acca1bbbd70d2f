// Games that tick on demand.
#include "app/rig.h"

#include <troupe/unstable/app.h>

TR_STRUCT(Turn);

#define SETTINGS \
    "\"history\": 50, \"input\": {\"go\": [], \"undo\": [], \"jump\": [], \"move\": [], \"return\": [], \"back\": " \
    "\"z\"}"

TR_STRUCT(Fade, (float, seconds));

static void fade(const tr_world *w, tr_obj o, Fade *self, const tr_frame *frame) {
    (void)w, (void)o;
    self->seconds += frame->dt;
}
TR_COMPONENT(Fade, .presentation = true, .on_frame = fade);

static tr_snapshot *mark;

static void between_ticks(tr_app *app, tr_world *w) {
    if (tr_app_pressed(app, "return")) tr_snapshot_restore(w, mark);
    if (tr_app_pressed(app, "undo")) tr_rewind(w, 1);
    if (tr_app_pressed(app, "go")) tr_app_send(app, 0, Turn);
}

static const tr_game game = {.ticks_on_demand = true, .between_ticks = between_ticks, .rewind_action = "back"};

static tr_app *start(const char *script, int check_rewind) {
    const tr_app_options options = {.headless = true,
                                    .steps = 1000,
                                    .game = &game,
                                    .check_rewind = check_rewind,
                                    .save_folder = test_scratch_path("saves")};
    return rig_start(SETTINGS, script, options);
}

static void tap(const char *action) {
    tr_app_set_action(rig.app, 0, action, 1);
    tr_app_set_action(rig.app, 0, action, 0);
    rig_frames(2, 0);
}

static void only_a_command_or_a_single_step_makes_a_tick(void **state) {
    (void)state;
    tr_app *app = start("20 command Turn", 0);
    tap("jump");
    assert_int_equal(rig.ticks, 0);
    tap("go");
    assert_int_equal(rig.ticks, 1);
    rig_frames(30, 0);
    assert_int_equal(rig.ticks, 2);
    tr_app_single_step(app);
    tap("jump");
    assert_int_equal(rig.ticks, 3);
    tap("go"); // which waits out the pause
    assert_int_equal(rig.ticks, 3);
    tr_app_set_paused(app, false);
    rig_frames(2, 0);
    assert_int_equal(rig.ticks, 4);
}

static void undo_two_turns(void) {
    tr_world *w = tr_app_world(rig.app);
    const uint64_t loaded = tr_hash(w);
    const float x = rig_x();
    assert_int_equal(tr_rewind_reach(w), 0);
    tap("go");
    tap("go");
    assert_true(rig_x() == x + 2);
    for (int i = 0; i < 3; i++) tap("undo");
    assert_true(rig_x() == x && tr_hash(w) == loaded && !tr_app_report_of(rig.app).failure);
}

static void the_first_turn_can_be_undone_in_a_scene_and_in_a_saved_game(void **state) {
    (void)state;
    for (int check_rewind = 0; check_rewind < 3; check_rewind++) {
        tr_app *app = start(NULL, check_rewind);
        undo_two_turns();
        undo_two_turns();
        tap("go");
        assert_true(tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "scene.json"}, NULL));
        undo_two_turns();
        assert_true(tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_SAVE, .name = "slot"}, NULL));
        assert_true(tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_RESTORE, .name = "slot"}, NULL));
        undo_two_turns();
        assert_true(tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_POP}, NULL));
        assert_true(rig_x() == 1);
        undo_two_turns();
    }
}

static void the_turn_after_a_snapshot_is_restored_can_be_undone(void **state) {
    (void)state;
    for (int check_rewind = 0; check_rewind < 2; check_rewind++) {
        tr_world *w = tr_app_world(start(NULL, check_rewind));
        tap("go");
        mark = tr_snapshot_take(w);
        tap("go");
        tr_app_set_action(rig.app, 0, "return", 1);
        tap("go"); // in the same step
        assert_true(rig_x() == 2);
        tap("undo");
        assert_true(rig_x() == 1);
        undo_two_turns();

        tr_snapshot_restore(w, mark); // from outside a step, as a reload is
        tap("go");
        assert_int_equal(tr_rewind_reach(w), 1);
        tr_snapshot_free(mark);
    }
}

static void a_held_action_repeats_and_its_replay_has_only_the_presses(void **state) {
    (void)state;
    enum { STEPS = 120 };
    const char *path = test_scratch_path("held.rec");
    tr_app *app = start("10 jump 1\n70 jump 0\n100 jump 1\n101 jump 0", 0);
    assert_non_null(tr_app_record(app, &(tr_recorder_options){.path = path}, NULL));
    bool repeated[STEPS + 1];
    int early = 0, held = 0, after = 0;
    for (int step = 1; step <= STEPS; step++) {
        rig_frames(1, 0);
        repeated[step] = tr_app_repeated(app, "jump");
        *(step < 34 ? &early : step < 70 ? &held : &after) += repeated[step];
    }
    assert_true(repeated[10] && early == 1 && held == 9 && repeated[100] && after == 1);
    assert_true(tr_app_stop_recording(app, NULL));

    tr_recording *recording = tr_recording_open(path, NULL);
    app = start(NULL, 0);
    assert_non_null(tr_app_replay(app, recording, false, NULL));
    for (int step = STEPS; step >= 1; step--) {
        assert_true(tr_app_seek(app, (uint64_t)step, NULL));
        assert_int_equal(tr_app_repeated(app, "jump"), step == 10 || step == 100);
    }
    rig_stop(NULL);
    tr_recording_close(recording);
}

static void the_rewind_action_undoes_one_turn_for_a_press_and_more_once_it_repeats(void **state) {
    (void)state;
    start("20 hold z\n30 release z\n40 hold z", 0);
    for (int i = 0; i < 5; i++) tap("go");
    rig_frames(25, 0);
    assert_true(rig_x() == 4);
    rig_frames(25, 0);
    assert_true(rig_x() == 3);
    rig_frames(30, 0);
    assert_true(rig_x() == 0 && rig.ticks == 5);
}

static void frame_hooks_keep_time_headless_once_a_screenshot_is_expected(void **state) {
    (void)state;
    tr_world *w = tr_app_world(start(NULL, 0));
    const tr_obj o = tr_spawn_with(w, "fading", (Fade));
    rig_frames(30, 0);
    assert_true(tr_get(w, o, Fade)->seconds == 0);
    tr_app_expect_screenshot(rig.app);
    rig_frames(30, 0);
    assert_float_equal(tr_get(w, o, Fade)->seconds, 0.5f, 0.001f);
}

static void a_button_takes_a_turn_unless_it_only_taps_an_action(void **state) {
    (void)state;
    tr_app *app = start("5 ui Wait\n10 ui Wait\n15 ui Undo\n20 ui Again", 0);
    test_write_text("game/menu.json",
                    "{\"objects\": [{\"name\": \"runner\", \"components\": [{\"type\": \"Runner\"}]},"
                    "{\"components\": [{\"type\": \"Canvas\"}, {\"type\": \"Stack\"}], \"children\": ["
                    "{\"name\": \"Wait\", \"components\": [{\"type\": \"Button\"}]},"
                    "{\"name\": \"Undo\", \"components\": [{\"type\": \"Button\", \"action\": \"undo\"}]},"
                    "{\"name\": \"Again\", \"components\": [{\"type\": \"Button\", \"action\": \"jump\", "
                    "\"restart\": true}]}]}]}");
    assert_true(tr_app_load(app, "menu.json", NULL));
    rig_frames(12, 0);
    assert_true(rig_x() == 2);
    rig_frames(5, 0);
    assert_true(rig_x() == 1 && rig.ticks == 2);
    rig_frames(5, 0);
    assert_true(rig_x() == 0 && rig.ticks == 3);
}

static void the_pointer_is_known_with_no_tick(void **state) {
    (void)state;
    tr_app *app = start("2 mouse 960 360\n3 command Turn", 0);
    rig_frames(2, 0);
    const tr_vec2 pointer = tr_app_pointer(app);
    assert_true(rig.ticks == 0 && tr_vec2_distance(pointer, tr_v2(10, 0)) < 0.1f);
    rig_frames(1, 0);
    assert_true(rig.seen[1].pointer.x == pointer.x && rig.seen[1].pointer.y == pointer.y);
}

static void turns_undoing_and_snapshots_replay_as_they_were_played(void **state) {
    (void)state;
    enum { STEPS = 200 };
    uint64_t hashes[STEPS + 1];
    int reaches[STEPS + 1], returns = 0;
    const char *path = test_scratch_path("turns.rec");
    tr_app *app = start(NULL, 0);
    assert_non_null(tr_app_record(app, &(tr_recorder_options){.path = path}, NULL));
    mark = tr_snapshot_take(tr_app_world(app));
    test_random random = {7};
    for (int step = 1; step <= STEPS; step++) {
        const char *action = test_random_below(&random, 9) < 4 ? "go" : "undo";
        tr_app_set_action(app, 0, action, 1);
        tr_app_set_action(app, 0, action, 0);
        tr_app_set_action(app, 0, "return", step % 11 == 0);
        if (step % 17 == 0) tr_snapshot_restore(tr_app_world(app), mark);
        if (step % 70 == 0) assert_true(tr_app_load(app, "scene.json", NULL));
        rig_frames(1, 0);
        hashes[step] = tr_hash(tr_app_world(app));
        reaches[step] = tr_rewind_reach(tr_app_world(app));
        returns += step > 1 && reaches[step] == 0 && reaches[step - 1] == 1;
    }
    tr_snapshot_free(mark);
    assert_true(returns > 5 && tr_app_stop_recording(app, NULL));

    tr_recording *recording = tr_recording_open(path, NULL);
    tr_replay *replay = tr_replay_create(recording, &(tr_replay_options){.check_keys = true}, NULL);
    for (int step = 1; step <= STEPS; step++) {
        assert_true(tr_replay_seek(replay, (uint64_t)step, NULL));
        assert_int_equal(tr_hash(tr_replay_world(replay)), hashes[step]);
        assert_int_equal(tr_rewind_reach(tr_replay_world(replay)), reaches[step]);
    }
    assert_false(tr_replay_parting(replay)->parted);
    tr_replay_destroy(replay);
    tr_recording_close(recording);
}

TEST_MAIN(RIG_TEST(only_a_command_or_a_single_step_makes_a_tick),
          RIG_TEST(the_first_turn_can_be_undone_in_a_scene_and_in_a_saved_game),
          RIG_TEST(a_button_takes_a_turn_unless_it_only_taps_an_action), RIG_TEST(the_pointer_is_known_with_no_tick),
          RIG_TEST(the_turn_after_a_snapshot_is_restored_can_be_undone),
          RIG_TEST(a_held_action_repeats_and_its_replay_has_only_the_presses),
          RIG_TEST(the_rewind_action_undoes_one_turn_for_a_press_and_more_once_it_repeats),
          RIG_TEST(frame_hooks_keep_time_headless_once_a_screenshot_is_expected),
          RIG_TEST(turns_undoing_and_snapshots_replay_as_they_were_played))
