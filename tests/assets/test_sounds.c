// Sound files: public ones whose values other decoders gave, every format, the limits, and damage.
#include "assets/sound_data.h"
#include "support/log.h"
#include "support/sounds.h"

#include <troupe/assets.h>
#include <troupe/json.h>
#include <troupe/unstable/assets.h>

#include <pthread.h>

static const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_24,
                              SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_OGG | SF_FORMAT_OPUS,
                              SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III};
enum { FORMATS = sizeof formats / sizeof *formats };

static double number(tr_json object, const char *key) {
    double result = 0;
    assert_true(tr_json_double(tr_json_get(object, key), &result, NULL));
    return result;
}

static tr_sound_levels measured(const char *path) {
    tr_sound_levels levels;
    tr_error error;
    if (!tr_sound_measure(path, &levels, &error)) fail_msg("%s: %s", error.file, error.message);
    return levels;
}

static void assert_refused(const char *path, const char *cause) {
    tr_sound_levels levels;
    tr_error error;
    assert_false(tr_sound_measure(path, &levels, &error));
    assert_string_equal(error.file, path);
    assert_contains(error.message, cause);
    assert_false(tr_sound_measure(path, &levels, NULL));
}

static void public_sounds_have_the_expected_values(void **state) {
    tr_json_document *document = tr_json_load(test_data_path("audio/expected.json"), NULL, NULL);
    tr_assets *assets = tr_assets_create(test_data_path("audio"));
    const tr_json files = tr_json_get(tr_json_root(document), "files");
    assert_true(tr_json_count(files) >= 10);
    for (size_t i = 0; i < tr_json_count(files); i++) {
        const tr_json expected = tr_json_at(files, i);
        const char *path = tr_json_text(tr_json_get(expected, "path"));
        const tr_sound_levels levels = measured(test_data_path(test_format("audio/%s", path)));
        assert_about(levels.info.rate, number(expected, "rate"), 0);
        assert_about(levels.info.channels, number(expected, "channels"), 0);
        assert_about(levels.info.frames, number(expected, "frames"), 0);
        assert_about(levels.peak, number(expected, "peak"), 1e-4);
        assert_about(levels.rms, number(expected, "rms"), 1e-4);
        assert_int_equal(tr_assets_sound(assets, tr_sound_at(path))->frames, levels.info.frames);
    }
    tr_assets_destroy(assets);
    tr_json_free(document);
}

static void every_format_is_known_by_its_content(void **state) {
    for (int i = 0; i < FORMATS; i++) {
        const test_tone tone = {.hertz = {440}, .seconds = 0.25, .channels = 2, .format = formats[i]};
        const tr_sound_levels levels = measured(test_write_tone("wrongly named.png", tone));
        assert_int_equal(levels.info.frames, 12000);
        assert_int_equal(levels.info.channels, 2);
        assert_about(levels.info.seconds, 0.25, 1e-9);
        assert_about(levels.rms, TEST_TONE_PEAK / sqrt(2), 0.02);
    }
    assert_false(tr_is_sound_file("\xff\xfe{", 4));
    assert_false(tr_is_sound_file("RIFF....WEBP", 12));
    assert_false(tr_is_sound_file("", 0));
}

static void a_stream_gives_the_same_samples_after_a_seek(void **state) {
    enum { FRAMES = 48000 * 7, STRETCH = 500 };
    static float whole[FRAMES];
    test_random random = {7};
    for (int i = 0; i < FORMATS; i++) {
        const test_tone tone = {.hertz = {441, 313, 1009, 97}, .part = 0.1, .seconds = 7, .format = formats[i]};
        tr_sound_data data = {0};
        data.file = (uint8_t *)test_read_bytes(test_write_tone("stream", tone), &data.file_size);
        tr_sound_reader *reader = tr_sound_reader_open(&data, NULL);
        assert_int_equal(tr_sound_reader_read(reader, whole, FRAMES), FRAMES);
        for (int round = 0; round < 10; round++) {
            const int from =
                round < 2 ? round * (FRAMES - STRETCH) : test_random_int(&random, 0, FRAMES * 2 / (round + 1));
            float part[STRETCH];
            tr_sound_reader_seek(reader, from);
            if (tr_sound_reader_read(reader, part, STRETCH) < STRETCH) fail_msg("format %d ends at %d", i, from);
            for (int j = 0; j < STRETCH; j++)
                if (fabsf(part[j] - whole[from + j]) > 0.05f) fail_msg("format %d, frame %d + %d", i, from, j);
        }
        tr_sound_reader_close(reader);
    }
}

static void a_long_sound_is_kept_as_its_file_and_a_short_one_decoded(void **state) {
    test_write_tone("long.wav", (test_tone){.hertz = {100}, .seconds = 11, .channels = 2, .format = formats[0]});
    test_write_tone("short.wav", (test_tone){.hertz = {100}, .seconds = 0.1});
    tr_assets *assets = tr_assets_create(test_scratch_path(""));
    const tr_sound_data *streamed = tr_assets_sound_data(assets, tr_sound_at("long.wav"));
    const tr_sound_data *decoded = tr_assets_sound_data(assets, tr_sound_at("short.wav"));
    assert_true(streamed->file && !streamed->samples && streamed->info.frames == 528000);
    assert_true(!decoded->file && decoded->samples);
    assert_ptr_equal(tr_assets_sound(assets, tr_sound_at(".\\x\\..\\short.wav")), &decoded->info);
    assert_null(tr_assets_sound(assets, tr_sound_at("")));
    tr_assets_destroy(assets);
}

// Gives each channel's side: Left, Right, Centre, lowered left and right, behind in the middle, or none.
static const char *sides_heard(int format, int channels) {
    const char *sides = "";
    for (int i = 0; i < channels; i++) {
        const test_tone tone = {{100}, .seconds = 0.1, .channels = channels, .format = format, .muted = ~(1u << i)};
        test_write_tone("surround", tone);
        tr_assets *assets = tr_assets_create(test_scratch_path(""));
        const tr_sound_data *data = tr_assets_sound_data(assets, tr_sound_at("surround"));
        assert_int_equal(data->info.channels, channels);
        const test_heard heard = test_hear(data->samples, (size_t)data->info.frames);
        const int left = (int)lround(heard.left * 4), right = (int)lround(heard.right * 4);
        sides = test_format("%s%c", sides, left == right ? "-?bC?"[left] : right == 0 ? "???lL"[left] : "???rR"[right]);
        tr_assets_destroy(assets);
    }
    return sides;
}

static void surround_sound_is_folded_by_the_order_of_its_format(void **state) {
    assert_string_equal(sides_heard(formats[0], 3), "LRC");
    assert_string_equal(sides_heard(formats[0], 6), "LRC-lr");
    assert_string_equal(sides_heard(formats[1], 7), "LRC-blr");
    assert_string_equal(sides_heard(formats[2], 6), "LCRlr-");
    assert_string_equal(sides_heard(SF_FORMAT_WAVEX | SF_FORMAT_PCM_16, 4), "LRlr");
    assert_string_equal(sides_heard(SF_FORMAT_WAVEX | SF_FORMAT_PCM_16, 8), "LRC-lrLR"); // it names 7.1 wide
}

// A FLAC file has its length in the low 36 bits of the eight bytes at 18.
static const char *flac_that_claims(uint64_t frames) {
    size_t size;
    const test_tone tone = {.hertz = {440}, .seconds = 0.25, .format = formats[1]};
    uint8_t *bytes = (uint8_t *)test_read_bytes(test_write_tone("claims.flac", tone), &size);
    bytes[21] = (uint8_t)((bytes[21] & 0xf0u) | frames >> 32);
    for (int i = 0; i < 4; i++) bytes[25 - i] = (uint8_t)(frames >> 8 * i);
    return test_write_bytes("claims.flac", bytes, size);
}

static void a_sound_that_does_not_state_its_length_is_counted(void **state) {
    tr_assets *assets = tr_assets_create(NULL);
    assert_int_equal(measured(flac_that_claims(0)).info.frames, 12000);
    assert_int_equal(tr_assets_sound(assets, tr_sound_at(flac_that_claims(0)))->frames, 12000);
    tr_assets_destroy(assets);
}

static void what_is_no_sound_or_past_a_limit_is_refused_with_the_cause(void **state) {
    assert_refused(test_write_text("text.wav", "hello"), "not a WAV, Ogg, MP3 or FLAC");
    assert_refused(test_write_text("nothing.wav", ""), "not a WAV");
    assert_refused(test_write_text("stub.ogg", "OggS and no more than that"), "cannot be decoded");
    assert_refused(test_scratch_path("txet.wav"), "did you mean \"text.wav\"");
    assert_refused(test_write_tone("empty.wav", (test_tone){0}), "empty");
    assert_refused(test_write_tone("nine.wav", (test_tone){.seconds = 0.01, .channels = 9}), "9 channels");
    assert_refused(test_write_tone("fast.wav", (test_tone){.seconds = 0.01, .rate = 400000}), "limit is 384000");
    assert_refused(flac_that_claims(UINT64_C(1) << 35), "limit of 7200 seconds");
}

static void *ask(void *assets) {
    tr_assets_sound(assets, tr_sound_at("broken.ogg"));
    return (void *)tr_assets_sound(assets, tr_sound_at("fine.wav"));
}

static void a_bad_sound_is_logged_once_whoever_asks(void **state) {
    test_write_text("broken.ogg", "OggS and no more than that");
    test_write_tone("fine.wav", (test_tone){.seconds = 0.1});
    tr_assets *assets = tr_assets_create(test_scratch_path(""));
    test_log_capture();
    pthread_t thread;
    void *theirs;
    assert_int_equal(pthread_create(&thread, NULL, ask, assets), 0);
    const void *ours = ask(assets);
    pthread_join(thread, &theirs);
    test_log_release();
    assert_true(ours && ours == theirs);
    assert_null(tr_assets_sound(assets, tr_sound_at("broken.ogg")));
    assert_int_equal(test_log_count("broken.ogg"), 1);
    tr_assets_destroy(assets);
}

static void a_damaged_file_is_refused_or_gives_finite_samples(void **state) {
    test_random random = {3};
    // The MP3 decoder prints what it thinks of damage, so that format is left out.
    for (int i = 0; i < FORMATS - 1; i++) {
        const test_tone tone = {.hertz = {440}, .seconds = 0.05, .format = i ? formats[i] : 0};
        const char *whole = test_write_tone("whole", tone);
        for (int round = 0; round < test_iterations(25); round++) {
            size_t size;
            uint8_t *bytes = (uint8_t *)test_read_bytes(whole, &size);
            for (int hits = 0; hits < 4; hits++)
                bytes[test_random_below(&random, hits ? (uint32_t)size : 64)] = (uint8_t)test_random_bits(&random);
            if (round % 2) size = test_random_below(&random, (uint32_t)size);
            tr_sound_levels levels;
            tr_error error = {0};
            if (tr_sound_measure(test_write_bytes("damaged", bytes, size), &levels, &error))
                assert_true(levels.info.frames > 0 && isfinite(levels.rms));
            else
                assert_true(*error.message && *error.file);
        }
    }
}

static void a_file_that_is_cut_short_does_not_replace_a_whole_sound(void **state) {
    tr_assets *assets = tr_assets_create(test_scratch_path("."));
    for (int i = 0; i <= FORMATS; i++) {
        const bool streamed = i == FORMATS;
        test_tone tone = {.hertz = {440}, .seconds = streamed ? 23 : 0.5, .format = formats[streamed ? 1 : i]};
        const char *name = test_format("edited%d", i), *path = test_write_tone(name, tone);
        const int64_t frames = tr_assets_sound(assets, tr_sound_at(name))->frames;
        size_t size;
        const void *bytes = test_read_bytes(path, &size);
        test_write_bytes(name, bytes, size - size / 8);
        test_log_capture();
        assert_int_equal(tr_assets_reload_changed(assets), 0);
        assert_true(tr_assets_sound(assets, tr_sound_at(name))->frames == frames && test_log_count(name) == 1);
        tone.seconds = 0.25;
        test_write_tone(name, tone);
        assert_int_equal(tr_assets_reload_changed(assets), 1);
        test_log_release();
    }
    tr_assets_destroy(assets);
}

TEST_MAIN(TEST(a_file_that_is_cut_short_does_not_replace_a_whole_sound), TEST(public_sounds_have_the_expected_values),
          TEST(every_format_is_known_by_its_content), TEST(a_stream_gives_the_same_samples_after_a_seek),
          TEST(a_long_sound_is_kept_as_its_file_and_a_short_one_decoded),
          TEST(surround_sound_is_folded_by_the_order_of_its_format),
          TEST(a_sound_that_does_not_state_its_length_is_counted),
          TEST(what_is_no_sound_or_past_a_limit_is_refused_with_the_cause),
          TEST(a_bad_sound_is_logged_once_whoever_asks), TEST(a_damaged_file_is_refused_or_gives_finite_samples))
