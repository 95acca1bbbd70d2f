// Two recordings are compared by what they hold: where they part, whether their input did, and their next key frames.
#include "support/log.h"
#include "support/world.h"

#include <troupe/recording.h>
#include <troupe/unstable/diff.h>

TR_STRUCT(Odometer, (float, distance) (int32_t, glitches));
TR_STRUCT(Honk, (int32_t, loudness));

// What stands for another build.
static uint64_t glitch_from, glitch_until;

TR_SYSTEM(drive, (write_single, Odometer, odometer) (input, tr_input, input), .group = "drive") {
    odometer->distance += tr_axis(input, "go");
    odometer->glitches = it.tick + 1 >= glitch_from && it.tick + 1 < glitch_until;
}

typedef void driver(int step);

static const char *record(const char *name, driver *drive, int hash_interval) {
    const char *path = test_scratch_path(name);
    restart((tr_world_options){.history = 10, .groups = "drive"});
    tr_input_set(w, 0, "go", 0.5f); // held from before the recording
    tr_tick(w);
    tr_recorder *recorder = tr_recorder_create(
        &(tr_recorder_options){.path = path, .key_interval = 20, .hash_interval = hash_interval}, NULL);
    for (int step = 0; step <= 150; step++) {
        if (step && drive) drive(step);
        if (step) tr_tick(w);
        assert_true(tr_recorder_step(recorder, &(tr_recorder_view){.world = w}, NULL));
    }
    assert_true(tr_recorder_finish(recorder, NULL));
    glitch_from = glitch_until = 0;
    return path;
}

static tr_diff *diff;

static const tr_diff_steps *compare(const char *a, const char *b) {
    tr_diff_free(diff);
    diff = tr_diff_files(a, b, 9, NULL);
    assert_non_null(diff);
    return diff->steps;
}

static int tear_down(void **state) {
    tr_diff_free(diff);
    diff = NULL;
    return tear_down_world(state);
}
#define RECORDING_TEST(function) cmocka_unit_test_teardown(function, tear_down)

static void a_build_that_goes_wrong_is_found_without_running_it(void **state) {
    const char *sound = record("sound", NULL, 1);
    assert_false(compare(sound, record("again", NULL, 1))->parted);
    assert_true(diff->same);

    glitch_from = 28, glitch_until = 999;
    const tr_diff_steps *steps = compare(sound, record("faulty", NULL, 1));
    assert_true(!diff->same && steps->parted && steps->first == 27 && steps->last == 27 && !steps->input);
    assert_true(steps->has_key && steps->key_step == 40);
    assert_string_equal(diff->at[0].text, "singleton Odometer.glitches: 0 != 1");
}

static void sparse_hashes_give_a_range(void **state) {
    glitch_from = 28, glitch_until = 999;
    const char *faulty = record("faulty", NULL, 5);
    const tr_diff_steps *steps = compare(record("sound", NULL, 1), faulty);
    assert_true(steps->parted && steps->first == 26 && steps->last == 30);
}

static void a_difference_that_heals_before_a_key_frame_is_still_told(void **state) {
    glitch_from = 28, glitch_until = 30;
    const char *faulty = record("faulty", NULL, 1);
    const tr_diff_steps *steps = compare(record("sound", NULL, 1), faulty);
    assert_true(!diff->same && steps->parted && steps->last == 27 && !steps->has_key && diff->total == 0);
}

static void speed_up(int step) {
    if (step == 33) tr_input_set(w, 0, "go", 1);
}

static void honk(int step) {
    if (step == 7) tr_input_send(w, 0, Honk, .loudness = 2);
}

static void go_back_2(int step) {
    if (step == 50) tr_rewind(w, 2);
}

static void go_back_3(int step) {
    if (step == 50) tr_rewind(w, 3);
}

static void the_first_difference_in_input_is_named(void **state) {
    const char *plain = record("plain", NULL, 1);
    const tr_diff_steps *steps = compare(plain, record("faster", speed_up, 1));
    assert_true(steps->input_step == 33 && steps->last == 33);
    assert_string_equal(steps->input->text, "input player 0 \"go\": 0.5 != 1");

    steps = compare(record("louder", honk, 1), plain);
    assert_true(!diff->same && !steps->parted && steps->input_step == 7);
    assert_contains(steps->input->text, "input commands: ");
    assert_string_equal(steps->input->b, "none");

    steps = compare(record("two", go_back_2, 1), record("three", go_back_3, 1));
    assert_true(steps->input_step == 50 && steps->last == 50);
    assert_string_equal(steps->input->text,
                        "world step: a rewind to step 47 and 1 tick != a rewind to step 46 and 1 tick");
}

static void a_recording_that_is_cut_short_is_compared_as_far_as_it_goes(void **state) {
    size_t size;
    const char *whole = record("whole", NULL, 1);
    const void *bytes = test_read_bytes(whole, &size);
    test_log_capture();
    const tr_diff_steps *steps = compare(whole, test_write_bytes("cut", bytes, size - 40));
    test_log_release();
    assert_int_equal(test_log_count("cut: "), 1);
    assert_true(!diff->same && !steps->parted && steps->a_count == 150 && steps->b_count < 150);
}

TEST_MAIN(RECORDING_TEST(a_build_that_goes_wrong_is_found_without_running_it),
          RECORDING_TEST(sparse_hashes_give_a_range),
          RECORDING_TEST(a_difference_that_heals_before_a_key_frame_is_still_told),
          RECORDING_TEST(the_first_difference_in_input_is_named),
          RECORDING_TEST(a_recording_that_is_cut_short_is_compared_as_far_as_it_goes))
