// The system's device, and a machine that has none. OpenAL reads its settings once, so each case is a process.
#include "audio/booth.h"
#include "audio/speakers.h"

#include <time.h>

static const char *program;

// ThreadSanitizer sees OpenAL's copies but not the atomics that order them. Our callback is still watched.
// NOLINTBEGIN
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libopenal.so\n"
           "mutex:tr_speakers_close\n"; // alcCloseDevice unlocks in a tail call, which looks like ours
}
// NOLINTEND

static void doze(void) {
    nanosleep(&(struct timespec){.tv_nsec = 4000000}, NULL);
}

// Prints the world's hash, and then whether anything had a voice.
static int play(const char *output) {
    tr_world *w = booth_open((tr_audio_options){.output = *output == 'd' ? TR_AUDIO_DEVICE : TR_AUDIO_NONE});
    hum("scale.wav", ORIGIN, .loop = false, .pitch = 4);
    int voices = 0;
    for (int i = 0; i < 40; i++) {
        tr_play_sound(w, TR_NO_OBJ, "a.wav", .pitch = 8);
        tr_play_music(w, i % 10 < 5 ? "b.wav" : "left.wav", .fade = 0.01f);
        tr_tick(w);
        booth_update();
        voices += tr_audio_voices(booth.audio);
        if (voices) doze();
    }
    printf("%016llx %s", (unsigned long long)tr_hash(w), voices ? "heard" : "silent");
    return booth_stop(NULL);
}

// Plays music until the device has been lost twice, for which it must have been opened again.
static int lose_twice(void) {
    tr_play_music(booth_open((tr_audio_options){0}), "a.wav");
    booth.frame.dt = 1;
    test_log_capture();
    for (int i = 0; i < 5000 && test_log_count("device is gone") < 2; i++) {
        booth_update();
        doze();
    }
    test_log_release();
    printf("lost %d times", test_log_count("device is gone"));
    return booth_stop(NULL);
}

static test_process run_with(const char *drivers, const char *output) {
    setenv("ALSOFT_DRIVERS", drivers, 1);
    const test_process process = test_run((const char *const[]){program, "--play", output, NULL});
    if (process.status != 0) fail_msg("%s", process.err);
    return process;
}

static void with_no_sound_card_there_is_one_line_and_the_same_hash(void **state) {
    // ALSA is told of no device and no sound server, and complains as it does on a machine without a card.
    setenv("ALSA_CONFIG_PATH", test_write_text("alsa.conf", "\n"), 1);
    const test_process unheard = run_with("null", "none"), cardless = run_with("alsa", "device");
    assert_string_equal(unheard.err, "");
    assert_contains(cardless.out, "silent");
    assert_string_equal(cardless.out, unheard.out);
    assert_contains(cardless.err, "there is no sound device");
    if (strcmp(strchr(cardless.err, '\n'), "\n") != 0) fail_msg("%s", cardless.err);
}

static void a_device_mixes_on_its_own_thread_and_leaves_the_hash_alone(void **state) {
    const test_process unheard = run_with("null", "none"), heard = run_with("null", "device");
    assert_string_equal(heard.err, "");
    assert_contains(heard.out, "heard");
    assert_memory_equal(heard.out, unheard.out, 16);
}

// OpenAL takes a file that it cannot write to for a device that was unplugged.
static void a_device_that_is_lost_is_opened_again(void **state) {
    assert_string_equal(run_with("wave", "lost").out, "lost 2 times");
}

static void a_program_that_uses_openal_itself_keeps_its_context(void **state) {
    tr_speakers own;
    assert_true(tr_speakers_open(&own, true, 1));
    tr_speakers_leave();
    alcSetThreadContext(own.context);
    tr_play_music(booth_open((tr_audio_options){.output = TR_AUDIO_LOOPBACK}), "a.wav");
    booth_update();
    assert_int_equal(tr_audio_voices(booth.audio), 1);
    assert_ptr_equal(alcGetThreadContext(), own.context);
    booth_stop(NULL);
    assert_ptr_equal(alcGetThreadContext(), own.context);
    alcSetThreadContext(NULL);
    tr_speakers_close(&own);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--play") == 0) return strcmp(argv[2], "lost") == 0 ? lose_twice() : play(argv[2]);
    program = argv[0];
    // The null device would ask the system's services for a real-time thread.
    setenv("ALSOFT_CONF", test_write_text("alsoft.conf", "rt-prio = 0\n[wave]\nfile = /dev/full\n"), 1);
    const struct CMUnitTest tests[] = {TEST(with_no_sound_card_there_is_one_line_and_the_same_hash),
                                       TEST(a_device_mixes_on_its_own_thread_and_leaves_the_hash_alone),
                                       TEST(a_device_that_is_lost_is_opened_again),
                                       TEST(a_program_that_uses_openal_itself_keeps_its_context)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
