// Pieces, seeds and containers.
#include "fuzz.h"

#include <troupe/log.h>

#include <glob.h>

enum { BREAK_SIZE = sizeof FUZZ_BREAK - 1, LARGEST_SEED = 6000 };

fuzz_list fuzz_seeds;

// ---- Pieces ----

bool fuzz_next_piece(tr_reader *input, tr_reader *piece) {
    *piece = *input;
    if (!input->left) return false;
    const unsigned char *end = input->at + input->left, *at = input->at;
    while (end - at >= BREAK_SIZE && (at[1] != '\f' || memcmp(at, FUZZ_BREAK, BREAK_SIZE) != 0)) at++;
    const bool last = end - at < BREAK_SIZE;
    if (!last) piece->left = (size_t)(at - input->at);
    tr_read_span(input, piece->left + (last ? 0 : BREAK_SIZE));
    return true;
}

void fuzz_add_piece(tr_bytes *input, const void *bytes, size_t size) {
    if (input->count) tr_bytes_add(input, FUZZ_BREAK, BREAK_SIZE);
    tr_bytes_add(input, bytes, size);
}

uint8_t fuzz_byte(tr_reader *input) {
    return input->left ? *tr_read_span(input, 1) : 0;
}

// ---- Seeds ----

void fuzz_seed_bytes(tr_bytes *input) {
    tr_array_push(&fuzz_seeds, *input);
    *input = (tr_bytes){0};
}

void fuzz_seed(const void *bytes, size_t size) {
    tr_bytes seed = {0};
    tr_bytes_add(&seed, bytes, size);
    fuzz_seed_bytes(&seed);
}

void fuzz_seed_text(const char *text) {
    fuzz_seed(text, strlen(text));
}

char **fuzz_find(const char *patterns) {
    static glob_t found;
    if (found.gl_pathv) globfree(&found);
    for (int flags = 0; *patterns; flags = GLOB_APPEND) {
        const size_t length = strcspn(patterns, " ");
        const char *pattern = test_source_path(test_format("%.*s", (int)length, patterns));
        if (glob(pattern, flags, NULL, &found) != 0) fail_msg("nothing matches %s", pattern);
        patterns += length + (patterns[length] == ' ');
    }
    return found.gl_pathv;
}

void fuzz_seed_files(const char *prefix, const char *patterns) {
    for (char **path = fuzz_find(patterns); *path; path++) {
        size_t size;
        const void *bytes = test_read_bytes(*path, &size);
        if (size > LARGEST_SEED) continue;
        tr_bytes seed = {0};
        tr_bytes_add(&seed, prefix, strlen(prefix));
        tr_bytes_add(&seed, bytes, size);
        fuzz_seed_bytes(&seed);
    }
}

// ---- Running ----

static void check_message(void *context, tr_log_level level, const char *message) {
    const size_t size = strlen(message);
    assert_int_equal(tr_utf8_valid_length(message, size), size);
    assert_null(strpbrk(message, "\n\r\x1b"));
}

void fuzz_prepare(void) {
    tr_set_log_sink(check_message, NULL);
    fuzz_this.prepare();
    fuzz_keep_files();
}

bool fuzz_run(const void *bytes, size_t size) {
    const bool taken = fuzz_this.run((tr_reader){bytes, size, false});
    fuzz_forget_files();
    return taken;
}

// ---- Containers ----

// A section knows what it builds on by a fingerprint. Gives how far back that is.
static size_t unpack(const tr_section *section, const fuzz_list *earlier, tr_bytes *plain) {
    for (size_t back = 0; back <= earlier->count; back++)
        if (tr_section_unpack(section, back ? &earlier->at[earlier->count - back] : NULL, plain, NULL, NULL))
            return back;
    tr_bytes_add(plain, section->stored, section->stored_size); // it was never compressed
    return 0;
}

void fuzz_seed_container(const void *file, size_t size, int chained) {
    tr_reader in = {file, size, false};
    tr_read_span(&in, TR_CONTAINER_HEAD);
    fuzz_list earlier = {0};
    tr_bytes seed = {0};
    for (tr_section section; tr_section_next(&in, &section) == TR_SECTION_SOUND;) {
        tr_bytes plain = {0};
        const size_t back = unpack(&section, &earlier, &plain);
        fuzz_add_piece(&seed, (uint8_t[]){section.kind, section.kind == chained ? (uint8_t)back : 0}, 2);
        tr_bytes_add(&seed, plain.at, plain.count);
        tr_array_push(&earlier, plain);
    }
    for (size_t i = 0; i < earlier.count; i++) tr_array_free(&earlier.at[i]);
    tr_array_free(&earlier);
    fuzz_seed_bytes(&seed);
}

tr_bytes fuzz_pack(tr_reader input, const tr_container_format *format, int plain) {
    tr_bytes file = {0};
    fuzz_list earlier = {0}; // which point into the input
    tr_container_begin(&file, format);
    for (tr_reader piece; fuzz_next_piece(&input, &piece);) {
        const uint8_t kind = fuzz_byte(&piece), back = fuzz_byte(&piece);
        if (kind == plain) {
            const size_t start = file.count;
            tr_bytes_extend(&file, TR_SECTION_HEAD);
            tr_bytes_add(&file, piece.at, piece.left);
            tr_section_wrap(file.at + start, kind, piece.left);
        } else {
            const tr_bytes *base = back && back <= earlier.count ? &earlier.at[earlier.count - back] : NULL;
            tr_section_add(&file, kind, piece.at, piece.left, base);
        }
        tr_array_push(&earlier, (tr_bytes){.at = (unsigned char *)piece.at, .count = piece.left});
    }
    tr_array_free(&earlier);
    return file;
}
