// Recordings that are cut short, damaged, made up or old, and disks that fill.
#include "yard.h"

#include "base/container.h"
#include "replay/recording_format.h"

#include <troupe/unstable/recording.h>

static const tr_recorder_options OPTIONS = {.game = "yard", .key_interval = 40};

// Plays every step, and compares it with the run's unless that is NULL. False if a key frame does not load.
static bool play_through(const tr_recording *recording, const yard_run *run) {
    tr_replay *replay = tr_replay_create(recording, &(tr_replay_options){.check_keys = true}, NULL);
    bool ok = replay != NULL;
    for (uint64_t step = 0; ok && step <= tr_recording_info_of(recording)->steps; step++) {
        ok = tr_replay_seek(replay, step, NULL);
        if (ok && run) yard_assert_shown(run, replay);
    }
    tr_replay_destroy(replay);
    return ok;
}

static void a_recording_cut_at_any_length_plays_up_to_its_last_whole_block_and_says_so(void **state) {
    yard_run run = yard_play(1, 130, &OPTIONS);
    int64_t most = -1;
    int growths = 0;
    for (size_t size = 0; size < run.recording.count; size++) {
        tr_error error;
        tr_recording *recording = tr_recording_open_bytes(run.recording.at, size, "cut.rec", &error);
        const tr_recording_info *info = recording ? tr_recording_info_of(recording) : NULL;
        assert_contains(info ? info->fault->message : error.message, size ? "cut short" : "empty");
        assert_true(info ? info->ending == TR_RECORDING_CUT && (int64_t)info->steps >= most : most < 0);
        if (info && (int64_t)info->steps > most) {
            most = (int64_t)info->steps;
            assert_int_equal(most, growths < 3 ? growths * 60 : 130);
            growths++;
            assert_true(tr_recording_check(recording, NULL) && play_through(recording, &run));
        }
        tr_recording_close(recording);
    }
    assert_int_equal(most, 130);
    yard_run_free(&run);
}

static void assert_refused(const tr_bytes *bytes) {
    tr_error error;
    tr_recording *recording = tr_recording_open_bytes(bytes->at, bytes->count, "bad.rec", &error);
    assert_false(recording && tr_recording_check(recording, &error));
    assert_string_equal(error.file, "bad.rec");
    if (recording) assert_contains(error.message, "is damaged in the block at byte");
    tr_recording_close(recording);
}

static void a_flipped_bit_in_any_byte_is_refused(void **state) {
    yard_run run = yard_play(2, 70, &OPTIONS);
    test_random random = {2};
    for (size_t at = 0; at < run.recording.count; at++) {
        const unsigned char bit = (unsigned char)(1 << test_random_below(&random, 8));
        run.recording.at[at] ^= bit;
        assert_refused(&run.recording);
        run.recording.at[at] ^= bit;
    }
    yard_run_free(&run);
}

static void a_block_that_is_missing_or_doubled_and_bytes_after_the_end_are_refused(void **state) {
    yard_run run = yard_play(3, 130, &OPTIONS);
    for (size_t i = 1; i + 1 < run.write_ends.count; i++) {
        const size_t start = run.write_ends.at[i - 1], end = run.write_ends.at[i];
        for (int copies = 0; copies <= 2; copies += 2) {
            tr_bytes bytes = {0};
            tr_bytes_add(&bytes, run.recording.at, copies ? end : start);
            tr_bytes_add(&bytes, run.recording.at + (copies ? start : end),
                         run.recording.count - (copies ? start : end));
            assert_refused(&bytes);
            tr_array_free(&bytes);
        }
    }
    tr_bytes_add(&run.recording, "\n", 1);
    assert_refused(&run.recording);
    yard_run_free(&run);
}

static void what_comes_before_the_damage_still_plays(void **state) {
    yard_run run = yard_play(4, 200, &OPTIONS);
    run.recording.at[run.recording.count * 3 / 4] ^= 0xff;
    tr_recording *recording = tr_recording_open_bytes(run.recording.at, run.recording.count, NULL, NULL);
    assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_DAMAGED);
    assert_true(tr_recording_info_of(recording)->steps >= 60);
    assert_true(play_through(recording, &run));
    tr_recording_close(recording);
    yard_run_free(&run);
}

// The same recording with a few bytes of one block's steps changed, under good checksums.
static tr_bytes forge(const tr_bytes *original, test_random *random) {
    tr_bytes forged = {0}, plain = {0}, last = {0};
    tr_bytes_add(&forged, original->at, TR_CONTAINER_HEAD);
    tr_reader in = {.at = original->at + TR_CONTAINER_HEAD, .left = original->count - TR_CONTAINER_HEAD};
    int chosen = test_random_int(random, 0, 2);
    for (tr_section section; tr_section_next(&in, &section) == TR_SECTION_SOUND;) {
        if (section.kind != TR_SECTION_STEPS) {
            tr_bytes_add(&forged, section.stored - TR_SECTION_HEAD, section.stored_size + TR_SECTION_HEAD);
            continue;
        }
        assert_true(tr_section_unpack(&section, &last, &plain, NULL, NULL));
        last.count = 0;
        tr_bytes_add(&last, plain.at, plain.count);
        for (int i = chosen-- == 0 ? test_random_int(random, 1, 3) : 0; i > 0; i--) {
            const uint32_t at = test_random_below(random, (uint32_t)plain.count);
            plain.at[at] = (unsigned char)test_random_below(random, i % 2 ? 16 : 256);
        }
        tr_section_add(&forged, section.kind, plain.at, plain.count, NULL);
    }
    tr_array_free(&plain);
    tr_array_free(&last);
    return forged;
}

static void made_up_steps_are_refused_or_play_but_never_crash(void **state) {
    yard_run run = yard_play(5, 90, &OPTIONS);
    test_random random = {5};
    int refused = 0, played = 0;
    for (int i = 0; i < test_iterations(150); i++) {
        tr_bytes forged = forge(&run.recording, &random);
        tr_recording *recording = tr_recording_open_bytes(forged.at, forged.count, NULL, NULL);
        const bool plays = recording && play_through(recording, NULL);
        *(plays && !tr_recording_info_of(recording)->fault ? &played : &refused) += 1;
        tr_recording_close(recording);
        tr_array_free(&forged);
    }
    assert_true(refused > 20 && played > 20);
    yard_run_free(&run);
}

static void another_kind_of_file_and_a_newer_version_are_named(void **state) {
    tr_error error;
    assert_null(tr_recording_open(test_write_text("scene.json", "{\"objects\": []}"), &error));
    assert_string_equal(error.message, "this is no recording");
    yard_run run = yard_play(6, 1, &OPTIONS);
    assert_true(tr_is_recording(run.recording.at, 8));
    run.recording.at[8] = TR_RECORDING_VERSION + 1;
    assert_null(tr_recording_open_bytes(run.recording.at, run.recording.count, NULL, &error));
    assert_contains(error.message, "needs a newer troupe");
    yard_run_free(&run);
}

static void a_games_name_cannot_bring_escapes_to_a_terminal(void **state) {
    yard_run run = yard_play(6, 1, &(tr_recorder_options){.game = "院子\033[2J\xff\n"});
    tr_recording *recording = tr_recording_open_bytes(run.recording.at, run.recording.count, NULL, NULL);
    assert_string_equal(tr_recording_info_of(recording)->game, "院子?[2J\?\?");
    tr_recording_close(recording);
    yard_run_free(&run);
}

static bool write_to_small_disk(void *context, const void *bytes, size_t size) {
    const size_t room = 2000 - ((yard_run *)context)->recording.count;
    return yard_write(context, bytes, size < room ? size : room) && size <= room;
}

static void when_the_disk_fills_the_world_goes_on_and_what_was_written_plays(void **state) {
    yard_run run = {0};
    tr_world *w = yard_create(10), *twin = yard_create(10);
    tr_recorder *recorder =
        tr_recorder_create(&(tr_recorder_options){.write = write_to_small_disk, .context = &run}, NULL);
    bool recording_on = true;
    for (int step = 0; step < 1000; step++) {
        const bool recorded = tr_recorder_step(recorder, &(tr_recorder_view){.world = w}, NULL);
        assert_true(recording_on || !recorded);
        recording_on = recorded;
        tr_tick(w);
        tr_tick(twin);
    }
    assert_int_equal(tr_hash(w), tr_hash(twin));
    tr_error error;
    assert_false(recording_on || tr_recorder_finish(recorder, &error));
    assert_contains(error.message, "took no more");

    tr_recording *recording = tr_recording_open_bytes(run.recording.at, run.recording.count, NULL, NULL);
    assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_CUT);
    assert_true(tr_recording_info_of(recording)->steps >= 60 && play_through(recording, NULL));
    tr_recording_close(recording);
    tr_world_destroy(w);
    tr_world_destroy(twin);
    yard_run_free(&run);
}

static void a_file_that_cannot_be_made_is_an_error_at_once(void **state) {
    tr_error error;
    const char *path = test_format("%s/no folder/run.rec", test_scratch_path("."));
    assert_null(tr_recorder_create(&(tr_recorder_options){.path = path}, &error));
    assert_string_equal(error.file, path);
    assert_contains(error.message, "cannot make the recording: No such file");
}

// It is yard_play(11, 400, &OPTIONS) as first written. A new version of the format gets a file of its own.
static void the_recording_of_format_1_plays_for_ever(void **state) {
    tr_recording *recording = tr_recording_open(test_source_path("tests/replay/data/yard-1.rec"), NULL);
    assert_non_null(recording);
    const tr_recording_info *info = tr_recording_info_of(recording);
    assert_true(info->version == 1 && info->steps == 400 && info->rewinds > 0 && !info->fault);
    yard_run run = yard_play(11, 400, NULL);
    assert_true(tr_recording_check(recording, NULL) && play_through(recording, &run));
    tr_recording_close(recording);
    yard_run_free(&run);
}

TEST_MAIN(TEST(the_recording_of_format_1_plays_for_ever),
          TEST(a_recording_cut_at_any_length_plays_up_to_its_last_whole_block_and_says_so),
          TEST(a_flipped_bit_in_any_byte_is_refused),
          TEST(a_block_that_is_missing_or_doubled_and_bytes_after_the_end_are_refused),
          TEST(what_comes_before_the_damage_still_plays), TEST(made_up_steps_are_refused_or_play_but_never_crash),
          TEST(another_kind_of_file_and_a_newer_version_are_named),
          TEST(a_games_name_cannot_bring_escapes_to_a_terminal),
          TEST(when_the_disk_fills_the_world_goes_on_and_what_was_written_plays),
          TEST(a_file_that_cannot_be_made_is_an_error_at_once))
