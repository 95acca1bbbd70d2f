// troupe info and troupe check, on sounds.
#include "support/sounds.h"

static void info_knows_a_sound_by_its_content(void **state) {
    const test_tone tone = {
        .hertz = {450}, .seconds = 0.2, .rate = 44100, .channels = 2, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_24};
    const test_process info = test_run_troupe("info", test_write_tone("noise.json", tone), "--json");
    assert_int_equal(info.status, 0);
    assert_contains(info.out,
                    "{\"kind\": \"sound\", \"rate\": 44100, \"channels\": 2, \"frames\": 8820, \"seconds\": 0.2,");
    assert_contains(info.out, "\"rms\": 0.35355");
}

static void info_gives_the_values_of_a_public_mp3(void **state) {
    const test_process info = test_run_troupe("info", test_data_path("audio/kenney/laser1.mp3"), "--json");
    assert_contains(info.out, "\"frames\": 70895");
    assert_contains(info.out, "\"rms\": 0.0313");
}

static void check_finds_a_sound_that_does_not_decode(void **state) {
    test_write_tone("game/fine.wav", (test_tone){.seconds = 0.01});
    test_write_text("game/text.wav", "hello");
    const char *stub = test_write_text("game/stub.ogg", "OggS and no more than that");
    test_write_text("game/scene.json",
                    "{\"objects\": [], \"singletons\": [{\"type\": \"Music\", \"sound\": \"text.wav\"}]}");
    const test_process check = test_run_troupe("check", test_scratch_path("game"));
    assert_int_equal(check.status, 1);
    assert_contains(check.err, "text.wav: not a WAV");
    assert_contains(check.err, "stub.ogg: the sound cannot be decoded");
    assert_null(strstr(check.err, "fine.wav"));
    assert_int_equal(test_run_troupe("info", stub).status, 1);
}

TEST_MAIN(TEST(info_knows_a_sound_by_its_content), TEST(info_gives_the_values_of_a_public_mp3),
          TEST(check_finds_a_sound_that_does_not_decode))
