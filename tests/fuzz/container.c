// The compressor both ways, and the container around it. The first byte chooses.
#include "harness/fuzz.h"

#include "base/compress.h"

enum { ROUND_TRIP, DECOMPRESS, SECTIONS, MODES };

static const tr_container_format format = {"FUZZING", 1, "sample"};
static tr_bytes sample; // for data to build on

static bool round_trip(tr_reader input) {
    tr_reader piece;
    tr_bytes earlier = {0}, packed = {0}, plain = {0};
    while (fuzz_next_piece(&input, &piece)) {
        packed.count = plain.count = 0;
        tr_compress(&packed, piece.at, piece.left, &earlier);
        tr_reader in = {packed.at, packed.count, false};
        assert_true(tr_decompress(&in, &plain, piece.left, &earlier));
        assert_true(in.left == 0 && plain.count == piece.left);
        assert_true(piece.left == 0 || memcmp(plain.at, piece.at, piece.left) == 0);
        earlier = (tr_bytes){.at = (unsigned char *)piece.at, .count = piece.left};
    }
    tr_array_free(&packed);
    tr_array_free(&plain);
    return true;
}

static bool decompress(tr_reader input) {
    const size_t size = (size_t)tr_read_number(&input, 1 << 16);
    tr_bytes plain = {0};
    const bool ok = tr_decompress(&input, &plain, size, &sample);
    assert_true(!ok || plain.count == size);
    tr_array_free(&plain);
    return ok;
}

// Every section that is all there gets right checksums.
static void seal(tr_bytes *file) {
    for (size_t at = TR_CONTAINER_HEAD; at + TR_SECTION_HEAD <= file->count;) {
        uint32_t stored;
        memcpy(&stored, file->at + at + 4, sizeof stored);
        if (stored > file->count - at - TR_SECTION_HEAD) return;
        tr_section_seal(file->at + at);
        at += TR_SECTION_HEAD + stored;
    }
}

static bool read_sections(tr_reader input) {
    tr_bytes file = {0}, plain = {0};
    tr_bytes_add(&file, input.at, input.left);
    seal(&file);
    tr_reader in = {file.at, file.count, false};
    tr_error error = {0};
    bool ok = tr_container_open(&in, &format, "in", &error);
    for (tr_section section; ok && tr_section_next(&in, &section) == TR_SECTION_SOUND;) {
        ok = tr_section_unpack(&section, &sample, &plain, "in", &error);
        assert_int_equal(plain.count, ok ? section.size : 0);
    }
    tr_array_free(&file);
    tr_array_free(&plain);
    return ok ? in.left == 0 : fuzz_refused(&error);
}

static bool run(tr_reader input) {
    const int mode = fuzz_byte(&input) % MODES;
    return mode == ROUND_TRIP ? round_trip(input) : mode == DECOMPRESS ? decompress(input) : read_sections(input);
}

static void prepare(void) {
    const char *text = test_read_text(test_source_path("LICENSE"));
    tr_bytes_add(&sample, text, 200);
    for (size_t size = 0; size <= 900; size += 1 + 3 * size) {
        tr_bytes seed = {0};
        tr_bytes_add_number(&seed, ROUND_TRIP);
        tr_bytes_add(&seed, text, size);
        fuzz_add_piece(&seed, text + size / 2, size / 2);
        fuzz_seed_bytes(&seed);

        tr_bytes_add_number(&seed, DECOMPRESS);
        tr_bytes_add_number(&seed, size);
        tr_compress(&seed, text, size, &sample);
        fuzz_seed_bytes(&seed);

        tr_bytes_add_number(&seed, SECTIONS);
        tr_container_begin(&seed, &format);
        tr_section_add(&seed, 1, text, size, NULL);
        tr_section_add(&seed, 2, text, size, &sample);
        fuzz_seed_bytes(&seed);
    }
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
