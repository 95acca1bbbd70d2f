// Turning frame times into steps, and the statistics of ticks.
#include "app/pacer.h"
#include "app/timings.h"
#include "support/test.h"

#include <math.h>

// Plays a display of `rate` whose frames are measured up to `noise` seconds early or late, and gives by how much of a
// frame's proper motion the worst frame was off, once the first two seconds are over.
static double worst_jerk(double rate, double noise, uint64_t seed) {
    test_random random = {seed};
    tr_pacer pacer = {0};
    uint64_t before = 0, steps = 0;
    double shown = 0, worst = 0;
    for (int frame = 0; frame < 40 * rate; frame++) {
        uint64_t now = (uint64_t)((1 + frame / rate + noise * test_random_float(&random, -1, 1)) * 1e9);
        steps += tr_pacer_advance(&pacer, now - before, 60);
        before = now;
        double position = (double)steps + pacer.alpha;
        if (frame > 2 * rate) worst = fmax(worst, fabs((position - shown) * rate / 60 - 1));
        shown = position;
    }
    assert_double_equal((double)steps, 40 * 60, 3);
    return worst;
}

static void motion_is_even_when_the_display_is_nearly_at_the_tick_rate(void **state) {
    (void)state;
    static const double rates[] = {59.94, 59.997, 60, 60.05, 119.88, 30, 144};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        assert_true(worst_jerk(rates[i], 0, i) < 1e-4);
        // Taken as measured, frames with this noise would be off by up to 20%.
        assert_true(worst_jerk(rates[i], 0.1 / rates[i], i) < 0.02);
    }
}

static void a_noisy_display_at_the_tick_rate_runs_one_step_every_frame(void **state) {
    (void)state;
    test_random random = {7};
    tr_pacer pacer = {0};
    uint64_t before = 0;
    for (int frame = 0; frame < 5000; frame++) {
        uint64_t now = (uint64_t)((1 + frame / 60.0 + 0.002 * test_random_float(&random, -1, 1)) * 1e9);
        assert_int_equal(tr_pacer_advance(&pacer, now - before, 60), 1);
        before = now;
    }
}

static void the_beat_survives_a_missed_frame_and_follows_a_new_display(void **state) {
    (void)state;
    tr_pacer pacer = {0};
    for (int frame = 0; frame < 200; frame++) tr_pacer_advance(&pacer, TR_SECOND / 60, 60);
    assert_int_equal(tr_pacer_advance(&pacer, TR_SECOND / 30, 60), 2);
    tr_pacer_advance(&pacer, TR_SECOND / 55, 60);
    assert_double_equal(pacer.frame_time, 1 / 60.0, 1e-4);

    static const uint64_t rates[] = {75, 60, 144, 30};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        for (int frame = 0; frame < 20; frame++) tr_pacer_advance(&pacer, TR_SECOND / rates[i], 60);
        assert_double_equal(pacer.frame_time * (double)rates[i], 1, 1e-3);
    }
}

static void no_time_is_lost_or_made_up_whatever_the_frames(void **state) {
    (void)state;
    test_random random = {11};
    for (int round = 0; round < test_iterations(50); round++) {
        tr_pacer pacer = {0};
        uint64_t steps = tr_pacer_advance(&pacer, 0, 60), total = 0, usual = 0;
        for (int frame = 0; frame < 2000; frame++) {
            if (frame % 200 == 0) usual = 500000 + test_random_below(&random, 30000000);
            uint64_t elapsed = test_random_below(&random, 20) ? usual : test_random_below(&random, 200000000);
            total += elapsed;
            steps += tr_pacer_advance(&pacer, elapsed, 60);
            assert_true(pacer.alpha >= 0 && pacer.alpha < 1 && pacer.frame_time >= 0);
            assert_double_equal((double)steps + pacer.alpha - 1.5 + pacer.owed * 60, (double)total * 60e-9, 1e-6);
            assert_true(fabs(pacer.owed) < 0.12);
        }
    }
}

static void a_late_wake_shortens_the_next_sleep_but_a_stall_gives_no_burst(void **state) {
    (void)state;
    tr_pacer pacer = {0};
    const uint64_t ms = 1000000, start = 5 * TR_SECOND;
    assert_int_equal(tr_pacer_wait(&pacer, start, 100), 0);
    assert_int_equal(tr_pacer_wait(&pacer, start + 2 * ms, 100), 8 * ms);
    assert_int_equal(tr_pacer_wait(&pacer, start + 13 * ms, 100), 7 * ms);
    assert_int_equal(tr_pacer_wait(&pacer, start + 900 * ms, 100), 0);
    assert_int_equal(tr_pacer_wait(&pacer, start + 901 * ms, 100), 9 * ms);
}

static void a_percentile_is_within_one_percent_at_every_scale(void **state) {
    (void)state;
    static tr_timings timings;
    assert_true(tr_timings_mean(&timings) == 0 && tr_timings_percentile(&timings, 99) == 0);
    for (uint64_t unit = 1; unit < TR_SECOND; unit *= 7) {
        memset(&timings, 0, sizeof timings);
        for (uint64_t i = 1; i <= 1000; i++) tr_timings_add(&timings, i * unit);
        assert_double_equal(tr_timings_mean(&timings) * 1e6 / (double)unit, 500.5, 1e-6);
        assert_double_equal(tr_timings_percentile(&timings, 99) * 1e6 / (double)unit, 990, 9.9);
    }
    tr_timings_add(&timings, UINT64_MAX / 2);
    assert_true(tr_timings_percentile(&timings, 100) > 1e6);
}

TEST_MAIN(TEST(motion_is_even_when_the_display_is_nearly_at_the_tick_rate),
          TEST(a_noisy_display_at_the_tick_rate_runs_one_step_every_frame),
          TEST(the_beat_survives_a_missed_frame_and_follows_a_new_display),
          TEST(no_time_is_lost_or_made_up_whatever_the_frames),
          TEST(a_late_wake_shortens_the_next_sleep_but_a_stall_gives_no_burst),
          TEST(a_percentile_is_within_one_percent_at_every_scale))
