// Text: building it, UTF-8, numbers in any locale, and spelling suggestions.
#ifndef TROUPE_BASE_TEXT_H
#define TROUPE_BASE_TEXT_H

#include "base/memory.h"

#include <stdarg.h>

// ---- Copies, which the caller frees with tr_free ----

/// NULL gives NULL.
TR_INTERNAL char *tr_text_copy(const char *text);
TR_INTERNAL char *tr_text_copy_bytes(const char *text, size_t size);
TR_INTERNAL char *tr_text_format(const char *format, ...) TR_PRINTF_(1, 2);

/// For loaders: gives NULL when memory runs out.
TR_INTERNAL char *tr_text_try_copy(const char *text);

// ---- Building ----

/// A growing string. All zero is empty. Once anything was added, a zero byte follows the `count` bytes at `at`.
/// Running out of memory aborts, unless `may_fail` is set: then it sets `failed`, and nothing more is added.
typedef struct tr_text {
    char *at;
    size_t count, capacity;
    bool may_fail, failed;
} tr_text;

TR_INTERNAL void tr_text_add(tr_text *text, const char *more);
TR_INTERNAL void tr_text_add_bytes(tr_text *text, const void *bytes, size_t size);
TR_INTERNAL void tr_text_add_char(tr_text *text, char c);
TR_INTERNAL void tr_text_printf(tr_text *text, const char *format, ...) TR_PRINTF_(2, 3);
TR_INTERNAL void tr_text_vprintf(tr_text *text, const char *format, va_list arguments) TR_PRINTF_(2, 0);

/// For writing in place: tr_text_room gives where up to `size` more bytes go, or NULL if the text has failed, and
/// tr_text_end_at then takes in those before `end`.
TR_INTERNAL char *tr_text_grow_(tr_text *text, size_t size);
static inline char *tr_text_room(tr_text *text, size_t size) {
    const bool has_room = size < text->capacity - text->count && !text->failed;
    return TR_LIKELY_(has_room) ? text->at + text->count : tr_text_grow_(text, size);
}
static inline void tr_text_end_at(tr_text *text, char *end) {
    text->count = (size_t)(end - text->at);
    *end = '\0';
}

/// Keeps the first `count` bytes.
TR_INTERNAL void tr_text_truncate(tr_text *text, size_t count);

/// The text so far; never NULL.
static inline const char *tr_text_string(const tr_text *text) {
    return text->at ? text->at : "";
}

/// Gives the string, never NULL, to a caller who frees it with tr_free, and leaves `text` empty.
TR_INTERNAL char *tr_text_take(tr_text *text);
TR_INTERNAL void tr_text_free(tr_text *text);

/// As snprintf, but a cut falls between characters. Gives the length that was stored.
TR_INTERNAL size_t tr_text_print_into(char *buffer, size_t capacity, const char *format, ...) TR_PRINTF_(3, 4);
TR_INTERNAL size_t tr_text_vprint_into(char *buffer, size_t capacity, const char *format, va_list arguments)
    TR_PRINTF_(3, 0);

/// As strcmp's test for equality, but with no call, which is most of the cost for keys and names.
static inline bool tr_text_same(const char *a, const char *b) {
    for (; *a == *b; a++, b++)
        if (*a == '\0') return true;
    return false;
}

TR_INTERNAL bool tr_text_starts_with(const char *text, const char *prefix);
TR_INTERNAL bool tr_text_ends_with(const char *text, const char *suffix);

// ---- UTF-8 ----

/// Whether `byte` is a later byte of a character, not its first.
static inline bool tr_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/// Reads the character at the start of `size` bytes, and gives its length, or 0 if they do not start with one.
TR_INTERNAL size_t tr_utf8_decode(const char *text, size_t size, uint32_t *character);

/// Writes a character, up to U+10FFFF, and gives its length.
TR_INTERNAL size_t tr_utf8_encode(uint32_t character, char out[4]);

/// The length of the longest start of `text` that is UTF-8: `size` if all of it is.
TR_INTERNAL size_t tr_utf8_valid_length(const char *text, size_t size);

/// The number of characters in `size` bytes: a column is one more than this for the line so far.
TR_INTERNAL size_t tr_utf8_count(const char *text, size_t size);

/// `size`, less the bytes of a last character that is cut short.
TR_INTERNAL size_t tr_utf8_trim(const char *text, size_t size);

// ---- Numbers, with a decimal point in any locale ----

/// Each reads all `size` bytes as one decimal number: an optional sign, digits with an optional point, and an optional
/// exponent. Each gives false, and stores nothing, for other text and for a number that the type cannot hold.
/// Floats are rounded correctly; integers are exact, and may be written as `2.0` or `1e3`.
TR_INTERNAL bool tr_parse_double(const char *text, size_t size, double *out);
TR_INTERNAL bool tr_parse_float(const char *text, size_t size, float *out);
TR_INTERNAL bool tr_parse_int64(const char *text, size_t size, int64_t *out);
TR_INTERNAL bool tr_parse_uint64(const char *text, size_t size, uint64_t *out);

enum { TR_NUMBER_SIZE = 48 };

/// Each writes the shortest number that reads back to the same bits, or `nan`, `inf` or `-inf`, and gives its length.
TR_INTERNAL size_t tr_print_double(char out[TR_NUMBER_SIZE], double value);
TR_INTERNAL size_t tr_print_float(char out[TR_NUMBER_SIZE], float value);

// ---- Spelling ----

/// Finds the valid word that a wrong one was most likely meant to be:
///
///     tr_spelling spelling = {.word = typed};
///     for (...) tr_spelling_consider(&spelling, valid[i]);
///     tr_error_set(..., "unknown action \"%s\"%s", typed, tr_spelling_hint(&spelling));
typedef struct tr_spelling {
    const char *word;
    const char *nearest; // NULL while nothing is near enough
    size_t distance;
    char hint[128];
} tr_spelling;

/// `candidate` must outlast `spelling`. Of candidates that are equally near, the first in the alphabet wins.
TR_INTERNAL void tr_spelling_consider(tr_spelling *spelling, const char *candidate);

/// `; did you mean "jump"?`, or "" if nothing was near. It points into `spelling`.
TR_INTERNAL const char *tr_spelling_hint(tr_spelling *spelling);

/// As isdigit, whatever the locale and the sign of `c`.
static inline bool tr_is_digit(char c) {
    return c >= '0' && c <= '9';
}

#endif
