// Recordings, as their plain sections.
#include "harness/fuzz.h"

#include "replay/recording_format.h"
#include "replay/yard.h"

#include <troupe/unstable/diff.h>
#include <troupe/unstable/recording.h>

enum { MOST_STEPS = 40 };

// Steps through the start, and then seeks back and forth.
static bool play(const tr_recording *recording, uint64_t steps, tr_error *error) {
    tr_replay *replay = tr_replay_create(recording, &(tr_replay_options){.check_keys = true}, error);
    bool ok = replay != NULL;
    for (uint64_t step = 1; ok && step <= steps && step <= MOST_STEPS; step++) ok = tr_replay_seek(replay, step, error);
    const uint64_t seeks[] = {steps / 2, 0, steps};
    for (size_t i = 0; ok && i < TR_COUNT(seeks); i++) {
        ok = tr_replay_seek(replay, seeks[i], error);
        if (ok) assert_int_equal(tr_replay_position(replay), seeks[i]);
        if (ok) assert_ptr_equal(tr_replay_view(replay).world, tr_replay_world(replay));
    }
    if (ok) tr_replay_crash(replay, NULL);
    tr_replay_destroy(replay);
    return ok;
}

static bool run(tr_reader input) {
    tr_bytes file = fuzz_pack(input, &tr_recording_format, TR_SECTION_CRASH);
    fuzz_put_file("in.rec", file.at, file.count);
    tr_array_free(&file);
    tr_error error = {0};
    tr_recording *recording = tr_recording_open("in.rec", &error);
    if (!recording) return fuzz_refused(&error);
    const tr_recording_info *info = tr_recording_info_of(recording);
    assert_int_equal(info->fault == NULL, info->ending == TR_RECORDING_WHOLE);
    const bool sound = tr_recording_check(recording, &error) || fuzz_refused(&error);
    const bool played = play(recording, info->steps, &error) || fuzz_refused(&error);
    tr_recording_close(recording);
    tr_diff *diff = tr_diff_files("in.rec", "other.rec", 8, &error);
    if (!diff) fuzz_refused(&error);
    tr_diff_free(diff);
    return sound && played;
}

static void seed_with_crash(void) {
    yard_run crashed = {0};
    tr_world *w = yard_create(2);
    tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.write = yard_write, .context = &crashed}, NULL);
    for (int i = 0; i < 3; i++) {
        assert_true(tr_recorder_step(recorder, &(tr_recorder_view){.world = w}, NULL));
        if (i == 0) assert_true(tr_recorder_flush(recorder, NULL));
        tr_input_set(w, 0, "fire", (float)(i % 2));
        tr_tick(w);
    }
    assert_true(tr_recorder_salvage(recorder));
    fuzz_seed_container(crashed.recording.at, crashed.recording.count, TR_SECTION_KEY);
    tr_recorder_finish(recorder, NULL);
    tr_world_destroy(w);
    yard_run_free(&crashed);
}

static void prepare(void) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        yard_run played =
            yard_play(seed, 3 + 2 * (int)seed, &(tr_recorder_options){.game = "yard", .key_interval = 12});
        fuzz_seed_container(played.recording.at, played.recording.count, TR_SECTION_KEY);
        if (seed == 3) fuzz_put_file("other.rec", played.recording.at, played.recording.count);
        yard_run_free(&played);
    }
    seed_with_crash();
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
