// Recording worlds from a loop of one's own, and playing that back.
#include "yard.h"

#include <troupe/cue.h>
#include <troupe/unstable/recording.h>

static tr_recording *open_run(const yard_run *run) {
    tr_error error;
    tr_recording *recording = tr_recording_open_bytes(run->recording.at, run->recording.count, "run.rec", &error);
    if (!recording) fail_msg("%s", error.message);
    return recording;
}

static void seek(tr_replay *replay, uint64_t step) {
    tr_error error;
    if (!tr_replay_seek(replay, step, &error)) fail_msg("%s", error.message);
}

// ---- Random play ----

static void any_step_of_random_play_is_as_it_was_however_it_is_reached(void **state) {
    enum { STEPS = 300 };
    for (int seed = 0; seed < test_iterations(12); seed++) {
        const tr_recorder_options options = {.key_interval = 5 + seed % 4 * 15, .hash_interval = seed % 2 ? 1 : 9};
        yard_run run = yard_play((uint64_t)seed, STEPS, &options);
        tr_recording *recording = open_run(&run);
        assert_true(tr_recording_check(recording, NULL));
        assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_WHOLE);
        assert_int_equal(tr_recording_info_of(recording)->steps, STEPS);

        tr_world *lent = seed % 3 ? NULL : yard_create(seed % 2 * 4);
        tr_replay *replay = tr_replay_create(recording, &(tr_replay_options){.world = lent, .check_keys = true}, NULL);
        for (uint64_t step = 0; step <= STEPS; step++) {
            seek(replay, step);
            yard_assert_shown(&run, replay);
        }
        test_random random = {(uint64_t)seed};
        for (int jump = 0; jump < 25; jump++) {
            const int start = test_random_int(&random, 5, STEPS - 5), way = jump % 2 ? 1 : -1;
            for (int step = start; step != start + 5 * way; step += way) {
                seek(replay, (uint64_t)step);
                yard_assert_shown(&run, replay);
            }
        }
        tr_replay_destroy(replay);
        tr_world_destroy(lent);
        tr_recording_close(recording);
        yard_run_free(&run);
    }
}

static void recording_does_not_alter_a_run(void **state) {
    for (int seed = 0; seed < test_iterations(6); seed++) {
        yard_run plain = yard_play((uint64_t)seed, 300, NULL);
        yard_run recorded = yard_play((uint64_t)seed, 300, &(tr_recorder_options){.hash_interval = seed % 2 * 9});
        for (size_t i = 0; i < plain.steps.count; i++)
            assert_memory_equal(plain.steps.at[i].hashes, recorded.steps.at[i].hashes, sizeof(uint64_t[YARD_DEPTH]));
        yard_run_free(&plain);
        yard_run_free(&recorded);
    }
}

// ---- One world, step by step ----

static struct {
    yard_run run;
    tr_world *w;
    tr_recorder *recorder;
    tr_recording *recording;
    tr_replay *replay;
} t;

static void end_step(void) {
    assert_true(tr_recorder_step(t.recorder, &(tr_recorder_view){.world = t.w}, NULL));
}

static void start(int history, tr_recorder_options options) {
    options.write = yard_write;
    options.context = &t.run;
    t.w = yard_create(history);
    t.recorder = tr_recorder_create(&options, NULL);
    end_step();
}

static void tick(int count) {
    for (int i = 0; i < count; i++) {
        tr_input_set(t.w, 0, "fire", (float)(tr_tick_count(t.w) % 3 == 0));
        tr_tick(t.w);
        end_step();
    }
}

static const tr_recording_info *finish(void) {
    tr_recorder_finish(t.recorder, NULL);
    t.recorder = NULL;
    t.recording = open_run(&t.run);
    t.replay = tr_replay_create(t.recording, NULL, NULL);
    return tr_recording_info_of(t.recording);
}

static int clean_up(void **state) {
    tr_recorder_finish(t.recorder, NULL);
    tr_replay_destroy(t.replay);
    tr_recording_close(t.recording);
    tr_world_destroy(t.w);
    yard_run_free(&t.run);
    memset(&t, 0, sizeof t);
    yard_bonus_from = 0;
    yard_on_update = NULL;
    return 0;
}

static int updates;
static void count_update(tr_world *w) {
    updates++;
}

static void a_seek_runs_no_more_than_the_key_interval_though_rewinds_lead_far_past_key_frames(void **state) {
    start(600, (tr_recorder_options){.key_interval = 50});
    tick(620);
    for (int i = 0; i < 590; i++) {
        tr_rewind(t.w, 1);
        end_step();
    }
    const uint64_t last = finish()->steps;
    yard_on_update = count_update;
    for (uint64_t step = 7; step <= last; step += 97) {
        updates = 0;
        seek(t.replay, step);
        assert_true(updates < 2 * 50); // there are two keepers
    }
    seek(t.replay, 615);
    updates = 0;
    for (uint64_t step = 616; step <= last; step++) seek(t.replay, step);
    assert_true(updates < 2 * 650);
    assert_int_equal(tr_hash(tr_replay_world(t.replay)), tr_hash(t.w));
    assert_int_equal(tr_rewind_reach(tr_replay_world(t.replay)), 10);
}

static void input_and_writes_that_change_nothing_take_no_key_frames(void **state) {
    for (int history = 0; history <= 5; history += 5) {
        start(history, (tr_recorder_options){.hash_interval = 1000});
        for (int i = 0; i < 100; i++) {
            tr_input_set(t.w, i, "move", 1);
            tr_input_send(t.w, 0, Order, .amount = i);
            tick(1);
        }
        assert_int_equal(finish()->key_frames, 2); // the start and the end
        assert_false(tr_recording_step(t.recording, 50).hashed);
        clean_up(NULL);

        start(history, (tr_recorder_options){.hash_interval = 1000});
        for (int i = 0; i < 100; i++) {
            tick(1);
            (void)tr_mut(t.w, tr_find(t.w, "Ada"), Keeper);
        }
        assert_int_equal(finish()->key_frames, 3); // and the first such write, which has no hash to be compared with
        clean_up(NULL);
    }
}

static void drawing_a_world_takes_no_key_frame_and_no_hash(void **state) {
    start(0, (tr_recorder_options){.hash_interval = 1000});
    tr_set_parent(t.w, tr_find(t.w, "Bo"), tr_find(t.w, "Ada"));
    tick(605); // after which the edit has been forgotten
    for (int i = 0; i < 9; i++) {
        tr_input_set(t.w, 0, "move", 1);
        tick(1);
        tr_frame frame = {.alpha = 0.5f};
        tr_frame_update(t.w, &frame);
        tr_frame_render(t.w, &frame);
        tr_frame_matrix(t.w, &frame, tr_find(t.w, "Bo"));
        tr_world_matrix(t.w, tr_find(t.w, "Bo"));
    }
    assert_int_equal(finish()->key_frames, 5); // the start, the edit, two on the way and the end
    assert_false(tr_recording_step(t.recording, 613).hashed);
}

static void a_rollback_in_every_step_takes_no_more_key_frames(void **state) {
    start(20, (tr_recorder_options){.key_interval = 50});
    for (int i = 0; i < 120; i++) {
        for (int again = i >= 10 && tr_rewind(t.w, 8) ? 8 : 0; again >= 0; again--) tr_tick(t.w);
        end_step();
    }
    assert_int_equal(finish()->key_frames, 4);
}

static void a_saved_game_that_is_loaded_is_recorded_though_its_file_is_gone(void **state) {
    start(5, (tr_recorder_options){.hash_interval = 1000});
    tick(7);
    const char *path = test_scratch_path("quick.save");
    assert_true(tr_world_save(t.w, path, NULL));
    tick(7);
    assert_true(tr_world_load(t.w, path, NULL) && remove(path) == 0);
    tick(7);
    assert_int_equal(finish()->key_frames, 3);
    seek(t.replay, 20);
    seek(t.replay, 21);
    assert_int_equal(tr_tick_count(tr_replay_world(t.replay)), 14);
    assert_int_equal(tr_hash(tr_replay_world(t.replay)), tr_hash(t.w));
    assert_string_equal(tr_replay_parting(t.replay)->text, "");
}

static size_t save_counter(void *counter, void *bytes, size_t capacity) {
    if (capacity >= sizeof(int32_t)) memcpy(bytes, counter, sizeof(int32_t));
    return sizeof(int32_t);
}

static void restore_counter(void *counter, const void *bytes, size_t size) {
    if (size) memcpy(counter, bytes, sizeof(int32_t));
}

static void a_change_to_a_module_between_ticks_is_recorded(void **state) {
    static int32_t live, replayed;
    start(0, (tr_recorder_options){.hash_interval = 1000});
    tr_world_add_module(t.w, &(tr_module){"counter", &live, save_counter, restore_counter, NULL});
    tick(5);
    live = 42;
    tick(5);
    finish();
    tr_world *lent = yard_create(0);
    tr_world_add_module(lent, &(tr_module){"counter", &replayed, save_counter, restore_counter, NULL});
    tr_replay *replay = tr_replay_create(t.recording, &(tr_replay_options){.world = lent}, NULL);
    for (uint64_t step = 1; step <= 10; step++) {
        seek(replay, step);
        assert_int_equal(replayed, step > 5 ? 42 : 0);
    }
    tr_replay_destroy(replay);
    tr_world_destroy(lent);
}

static void ring(tr_world *w) {
    tr_emit(w, TR_NO_OBJ, Weather, .wind = 1);
}

static void a_step_gives_its_cues_and_a_seek_gives_none(void **state) {
    start(0, (tr_recorder_options){0});
    tick(30);
    finish();
    yard_on_update = ring;
    size_t count;
    seek(t.replay, 20);
    tr_cues_take(tr_replay_world(t.replay), &count);
    assert_int_equal(count, 0);
    seek(t.replay, 21);
    tr_cues_take(tr_replay_world(t.replay), &count);
    assert_int_equal(count, 2);
}

// ---- A changed game ----

static void a_changed_game_is_told_the_tick_and_the_field_and_still_shows_key_frames(void **state) {
    start(0, (tr_recorder_options){.key_interval = 40});
    tick(80);
    const uint64_t at_80 = tr_hash(t.w);
    tick(20);
    finish();
    yard_bonus_from = 23;
    const tr_parting *parting = tr_replay_parting(t.replay);
    for (uint64_t step = 1; step <= 80; step++) {
        seek(t.replay, step);
        assert_int_equal(parting->parted, step >= 23);
    }
    assert_int_equal(tr_hash(tr_replay_world(t.replay)), at_80);
    assert_contains(parting->text, "the runs part at tick 23");
    assert_int_equal(parting->key_step, 40);
    assert_contains(parting->field, "Ada");
    assert_contains(parting->field, "Keeper.score");
}

static void a_seek_into_a_changed_game_finds_the_tick_too(void **state) {
    start(0, (tr_recorder_options){0});
    tick(60);
    finish();
    yard_bonus_from = 23;
    seek(t.replay, 50);
    assert_string_equal(tr_replay_parting(t.replay)->text, "the runs part at tick 23");
}

static void with_fewer_hashes_the_parting_is_a_range(void **state) {
    start(0, (tr_recorder_options){.hash_interval = 10});
    tick(60);
    finish();
    yard_bonus_from = 23;
    for (uint64_t step = 1; step <= 35; step++) seek(t.replay, step);
    assert_string_equal(tr_replay_parting(t.replay)->text, "the runs part between ticks 21 and 30");
}

// ---- A crash ----

static int32_t move_at_crash;
static void crash_at_tick_75(tr_world *w) {
    if (tr_tick_count(w) != 74) return;
    move_at_crash = (int32_t)tr_axis(tr_input_of(w, 0), "move");
    if (t.recorder) tr_recorder_salvage(t.recorder);
}

static void a_salvage_keeps_every_step_and_the_input_of_the_tick_that_crashed(void **state) {
    start(0, (tr_recorder_options){0});
    yard_on_update = crash_at_tick_75;
    tick(74);
    const uint64_t before = tr_hash(t.w);
    tr_input_set(t.w, 0, "move", -1);
    tr_tick(t.w);
    assert_false(tr_recorder_step(t.recorder, &(tr_recorder_view){.world = t.w}, NULL));

    const tr_recording_info *info = finish();
    assert_int_equal(info->ending, TR_RECORDING_CRASHED);
    assert_string_equal(info->fault->message, "the recording was cut short by a crash, and plays up to tick 74");
    seek(t.replay, UINT64_MAX);
    assert_int_equal(tr_hash(tr_replay_world(t.replay)), before);
    move_at_crash = 0;
    assert_true(tr_replay_crash(t.replay, NULL));
    assert_int_equal(move_at_crash, -1);
}

static void a_crash_between_ticks_has_no_tick_to_run(void **state) {
    start(0, (tr_recorder_options){0});
    tick(5);
    assert_true(tr_recorder_salvage(t.recorder));
    assert_false(tr_recorder_salvage(t.recorder));
    assert_int_equal(finish()->steps, 5);
    tr_error error;
    assert_false(tr_replay_crash(t.replay, &error));
    assert_contains(error.message, "does not end with a crash within a tick");
}

static void a_world_has_one_recorder(void **state) {
    start(0, (tr_recorder_options){0});
    assert_aborts(
        "has another recorder",
        tr_recorder_step(tr_recorder_create(&(tr_recorder_options){.write = yard_write, .context = &t.run}, NULL),
                         &(tr_recorder_view){.world = t.w}, NULL));
}

#define STEPPED(function) cmocka_unit_test_teardown(function, clean_up)

TEST_MAIN(TEST(any_step_of_random_play_is_as_it_was_however_it_is_reached), TEST(recording_does_not_alter_a_run),
          STEPPED(a_seek_runs_no_more_than_the_key_interval_though_rewinds_lead_far_past_key_frames),
          STEPPED(input_and_writes_that_change_nothing_take_no_key_frames),
          STEPPED(drawing_a_world_takes_no_key_frame_and_no_hash),
          STEPPED(a_saved_game_that_is_loaded_is_recorded_though_its_file_is_gone),
          STEPPED(a_rollback_in_every_step_takes_no_more_key_frames),
          STEPPED(a_change_to_a_module_between_ticks_is_recorded), STEPPED(a_step_gives_its_cues_and_a_seek_gives_none),
          STEPPED(a_changed_game_is_told_the_tick_and_the_field_and_still_shows_key_frames),
          STEPPED(a_seek_into_a_changed_game_finds_the_tick_too), STEPPED(with_fewer_hashes_the_parting_is_a_range),
          STEPPED(a_salvage_keeps_every_step_and_the_input_of_the_tick_that_crashed),
          STEPPED(a_crash_between_ticks_has_no_tick_to_run), STEPPED(a_world_has_one_recorder))
