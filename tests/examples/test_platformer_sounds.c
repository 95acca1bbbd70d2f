// What the platformer sounds like, through the loopback device.
#include "app/app.h"
#include "examples/play.h"
#include "support/log.h"
#include "support/sounds.h"

static void start(const char *script) {
    play_start(play_map("yard", "            \n @  *   ^   \n############\n"), script);
    tr_app_open_audio(play_app(), TR_AUDIO_LOOPBACK);
}

// The level of the loudest of the steps up to this one.
static double loudest_until(int last_step) {
    enum { FRAME_SIZE = TR_AUDIO_LOOPBACK_RATE / 60 };
    double loudest = 0;
    for (int step = 0; step < last_step;) {
        float samples[2 * FRAME_SIZE];
        step = play_step();
        tr_app_sound(play_app(), 1.0f / 60, 1280, 720);
        tr_audio_render(tr_app_audio(play_app()), samples, FRAME_SIZE);
        loudest = fmax(loudest, test_hear(samples, FRAME_SIZE).level);
    }
    return loudest;
}

static void the_music_plays_on_under_the_menu(void **state) {
    start("60 pause 1\n");
    loudest_until(70);
    assert_int_equal(tr_app_depth(play_app()), 2);
    assert_true(loudest_until(100) > 0.1);
}

static void a_jump_a_gem_and_a_hit_are_heard_with_no_warning(void **state) {
    test_log_capture();
    start("40 jump 1\n41 jump 0\n110 move_right 1\n");
    tr_audio_set_volume(tr_app_audio(play_app()), "music", 0);
    loudest_until(30);
    assert_true(loudest_until(38) < 0.001);
    assert_true(loudest_until(45) > 0.2);
    loudest_until(100);
    assert_true(loudest_until(115) < 0.001);
    assert_true(loudest_until(145) > 0.2);
    loudest_until(155);
    assert_true(loudest_until(200) > 0.2);
    test_log_release();
    assert_int_equal(test_log_count(""), 0);
}

TEST_MAIN(TEST(the_music_plays_on_under_the_menu), TEST(a_jump_a_gem_and_a_hit_are_heard_with_no_warning))
