// The kinds of damage.
#include "faults/damage.h"

#include <ctype.h>
#include <zlib.h>

enum { HEAD = 128, LONGEST_SPAN = 64 };

// Formats keep their counts and sizes at the start, so that gets more than its share.
static size_t some_place(const file_bytes *file, test_random *random) {
    const size_t reach = file->count > HEAD && test_random_below(random, 3) == 0 ? HEAD : file->count;
    return test_random_below(random, (uint32_t)reach);
}

static void splice(file_bytes *file, size_t at, size_t gone, const void *bytes, size_t size) {
    const size_t rest = file->count - at - gone;
    tr_array_reserve(file, file->count + size);
    memmove(file->at + at + size, file->at + at + gone, rest);
    memcpy(file->at + at, bytes, size);
    file->count = at + size + rest;
}

static void replace_number(file_bytes *file, size_t at, test_random *random) {
    static const char *const numbers[] = {"0",     "1",         "-1",         "3",          "255",   "65536",
                                          "16384", "100000000", "2147483647", "4294967295", "1e308", "0.5"};
    while (at < file->count && !isdigit(file->at[at])) at++;
    size_t end = at;
    while (end < file->count && isdigit(file->at[end])) end++;
    const char *number = numbers[test_random_below(random, TR_COUNT(numbers))];
    splice(file, at, end - at, number, strlen(number));
}

static void change_once(file_bytes *file, test_random *random) {
    static const uint32_t words[] = {0,      1,          0xffffffff, 0x7fffffff, 0x80000000,
                                     0xffff, 0xffff0000, 0x7fc00000, 0xffffff7f};
    const size_t at = some_place(file, random), left = file->count - at;
    const size_t span = 1 + test_random_below(random, left < LONGEST_SPAN ? (uint32_t)left : LONGEST_SPAN);
    unsigned char copy[LONGEST_SPAN];
    memcpy(copy, file->at + at, span);
    switch (test_random_below(random, 12)) {
    case 0: file->count = at; break;
    case 1: splice(file, at, span, "", 0); break;
    case 2: splice(file, some_place(file, random), 0, copy, span); break;
    case 3: memset(file->at + at, 0, span); break;
    case 4:
    case 5: memcpy(file->at + at, &words[test_random_below(random, TR_COUNT(words))], left < 4 ? left : 4); break;
    case 6: file->at[at] ^= (unsigned char)(1 << test_random_below(random, 8)); break;
    case 7:
    case 8: file->at[at] = file->at[at + span - 1]; break; // which keeps base64 what it is
    default: replace_number(file, at, random);
    }
}

// ---- Checksums ----

static void mend_png(file_bytes *file) {
    for (size_t at = 8, size; at + 12 <= file->count; at += size + 12) {
        unsigned char *chunk = file->at + at;
        size = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (size > file->count - at - 12) return;
        const uLong sum = crc32(0, chunk + 4, (uInt)size + 4);
        for (size_t i = 0; i < 4; i++) chunk[8 + size + i] = (unsigned char)(sum >> (24 - 8 * i));
    }
}

static void mend_ogg(file_bytes *file) {
    enum { SUM = 22, SEGMENTS = 26, TABLE = 27 };
    for (size_t at = 0, size; at + TABLE <= file->count; at += size) {
        unsigned char *page = file->at + at;
        size = (size_t)TABLE + page[SEGMENTS];
        for (size_t i = 0; i < page[SEGMENTS] && at + TABLE + i < file->count; i++) size += page[TABLE + i];
        if (size > file->count - at) return;
        uint32_t sum = 0;
        memset(page + SUM, 0, sizeof sum);
        for (size_t i = 0; i < size; i++) {
            sum ^= (uint32_t)page[i] << 24;
            for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
        }
        memcpy(page + SUM, &sum, sizeof sum);
    }
}

void damage(file_bytes *file, test_random *random) {
    for (int changes = test_random_int(random, 1, 3); changes > 0 && file->count > 0; changes--)
        change_once(file, random);
    if (file->count < 4 || test_random_below(random, 4) == 0) return;
    if (memcmp(file->at, "\x89PNG", 4) == 0) mend_png(file);
    if (memcmp(file->at, "OggS", 4) == 0) mend_ogg(file);
}
