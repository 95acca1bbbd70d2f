// Turns a text file, however an editor saved it, into UTF-8 with `\n` line ends.
#include "base/file.h"
#include "base/text.h"

#include <string.h>

typedef enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG, UTF32 } encoding;

enum { SNIFFED_BYTES = 4096, NOT_UTF8 = 0xff };
enum { SPARE_BYTES = 32 }; // so that a parser can pad the text where it is

static encoding detect(const unsigned char *bytes, size_t count) {
    if (count >= 4 && (memcmp(bytes, "\xff\xfe\0\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0)) return UTF32;
    if (count >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe) return UTF16_LITTLE;
    if (count >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff) return UTF16_BIG;
    // With no mark, UTF-16 shows in the zero half of its spaces, line ends and punctuation.
    size_t sniffed = count < SNIFFED_BYTES ? count : SNIFFED_BYTES, little = 0, big = 0;
    for (size_t i = 0; i + 1 < sniffed; i += 2) {
        little += bytes[i] != 0 && bytes[i + 1] == 0;
        big += bytes[i] == 0 && bytes[i + 1] != 0;
    }
    if (count % 2 != 0 || (little + big) * 16 < sniffed || little == big) return UTF8;
    return little > big ? UTF16_LITTLE : UTF16_BIG;
}

static uint32_t unit_at(const unsigned char *bytes, encoding from) {
    return from == UTF16_BIG ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

// `out` has room for three bytes a unit, and one more. Half a character becomes a byte that the check will find.
static size_t from_utf16(const unsigned char *bytes, size_t count, encoding from, char *out) {
    size_t size = 0;
    for (size_t i = 0; i + 1 < count; i += 2) {
        uint32_t c = unit_at(bytes + i, from), low = i + 3 < count ? unit_at(bytes + i + 2, from) : 0;
        if (c >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
            c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
            i += 2;
        }
        size += tr_utf8_encode(c, out + size);
    }
    if (count % 2 != 0) out[size++] = (char)NOT_UTF8;
    return size;
}

// How many bytes at the start are known to need neither tidying nor checking, as all of most files do. The inner loop
// has no exit, so that compilers vectorise it.
static size_t plain_length(const char *text, size_t size) {
    enum { BLOCK = 256 };
    size_t length = 0;
    for (; size - length >= BLOCK; length += BLOCK) {
        unsigned char odd = 0;
        for (size_t i = length; i < length + BLOCK; i++) odd |= ((signed char)text[i] <= 0) | (text[i] == '\r');
        if (odd) break;
    }
    return length;
}

// Drops byte order marks (tools that add one do not always look for one first), and makes every line end `\n`.
static size_t tidy(char *text, size_t plain, size_t size) {
    size_t from = plain, to = plain;
    while (plain == 0 && size - from >= 3 && memcmp(text + from, "\xef\xbb\xbf", 3) == 0) from += 3;
    while (from < size) {
        const char *carriage_return = memchr(text + from, '\r', size - from);
        size_t run = carriage_return ? (size_t)(carriage_return - text) - from : size - from;
        if (to != from) memmove(text + to, text + from, run);
        to += run;
        from += run;
        if (!carriage_return) break;
        text[to++] = '\n';
        from += from + 1 < size && text[from + 1] == '\n' ? 2 : 1;
    }
    text[to] = '\0';
    return to;
}

static bool check(const char *text, size_t plain, size_t size, encoding from, const char *file, tr_error *error) {
    size_t good = plain + tr_utf8_valid_length(text + plain, strlen(text + plain));
    if (good == size) return true;
    int line = 1;
    size_t line_start = 0;
    for (size_t i = 0; i < good; i++)
        if (text[i] == '\n') line++, line_start = i + 1;
    int column = 1 + (int)tr_utf8_count(text + line_start, good - line_start);
    if (text[good] == '\0') return tr_error_set(error, file, line, column, "this is not text: it has a zero byte");
    if (from != UTF8) return tr_error_set(error, file, line, column, "this UTF-16 text has half a character");
    return tr_error_set(error, file, line, column, "the byte 0x%02x is not UTF-8; if this is text, save it as UTF-8",
                        (unsigned char)text[good]);
}

// Copies in pieces that are still in the cache when they are looked at, and gives the plain length.
static size_t copy_and_measure(char *text, const char *bytes, size_t count) {
    enum { PIECE = 16384 };
    size_t plain = 0;
    for (size_t done = 0; done < count; done += PIECE) {
        const size_t size = count - done < PIECE ? count - done : PIECE;
        memcpy(text + done, bytes + done, size);
        if (plain == done) plain += plain_length(text + done, size);
    }
    return plain;
}

// Takes over `text`.
static char *finish(char *text, size_t plain, size_t count, encoding from, const char *file, size_t *size,
                    tr_error *error) {
    count = tidy(text, plain, count);
    if (!check(text, plain, count, from, file, error)) {
        tr_free(text);
        return NULL;
    }
    if (size) *size = count;
    return text;
}

char *tr_file_decode_text(const void *bytes, size_t count, const char *file, size_t *size, tr_error *error) {
    encoding from = detect(bytes, count);
    if (from == UTF32) {
        tr_error_set(error, file, 1, 1, "this is UTF-32; save it as UTF-8");
        return NULL;
    }
    char *text = tr_try_alloc((from == UTF8 ? count : count / 2 * 3) + SPARE_BYTES);
    if (!text) {
        tr_error_set(error, file, 0, 0, "out of memory while reading the file");
        return NULL;
    }
    tr_will_fill(text, count);
    if (from == UTF8) return finish(text, copy_and_measure(text, bytes, count), count, from, file, size, error);
    count = from_utf16(bytes, count, from, text);
    return finish(text, plain_length(text, count), count, from, file, size, error);
}

char *tr_file_into_text(void *bytes, size_t count, const char *file, size_t *size, tr_error *error) {
    if (detect(bytes, count) == UTF8) return finish(bytes, plain_length(bytes, count), count, UTF8, file, size, error);
    char *text = tr_file_decode_text(bytes, count, file, size, error);
    tr_free(bytes);
    return text;
}

char *tr_file_read_text(const char *path, size_t limit, size_t *size, tr_error *error) {
    size_t count;
    void *bytes = tr_file_read(path, limit, &count, error);
    return bytes ? tr_file_into_text(bytes, count, path, size, error) : NULL;
}
