// Writing and reading binary data. Both remember a failure, so a run of calls needs one check, at its end.
#ifndef TROUPE_BASE_BYTES_H
#define TROUPE_BASE_BYTES_H

#include "base/array.h"

// ---- Writing ----

/// All zero is empty. When memory runs out it sets `failed`, and nothing more is added.
typedef struct tr_bytes {
    unsigned char *at;
    size_t count, capacity;
    bool failed;
} tr_bytes;

/// Appends `size` uninitialised bytes and gives the first, or NULL.
static inline unsigned char *tr_bytes_extend(tr_bytes *bytes, size_t size) {
    unsigned char *added = bytes->failed ? NULL : tr_array_try_add(bytes, size);
    bytes->failed = !added;
    return added;
}

static inline void tr_bytes_add(tr_bytes *bytes, const void *data, size_t size) {
    unsigned char *to = tr_bytes_extend(bytes, size);
    if (to && size) memcpy(to, data, size);
}

/// Seven bits to a byte, the lowest first.
TR_INTERNAL void tr_bytes_add_number(tr_bytes *bytes, uint64_t number);

/// The text and its zero.
static inline void tr_bytes_add_text(tr_bytes *bytes, const char *text) {
    tr_bytes_add(bytes, text, strlen(text) + 1);
}

/// What is added between these two, which is less than 4 GiB, is preceded by its size.
static inline size_t tr_bytes_begin_part(tr_bytes *bytes) {
    tr_bytes_extend(bytes, sizeof(uint32_t));
    return bytes->count;
}

static inline void tr_bytes_end_part(tr_bytes *bytes, size_t start) {
    const uint32_t size = (uint32_t)(bytes->count - start);
    if (!bytes->failed) memcpy(bytes->at + start - sizeof size, &size, sizeof size);
}

// ---- Reading ----

/// A read past the end sets `failed`, and gives zero or nothing, as do all later ones.
typedef struct tr_reader {
    const unsigned char *at;
    size_t left;
    bool failed;
} tr_reader;

static inline bool tr_reader_fail(tr_reader *reader) {
    reader->left = 0;
    reader->failed = true;
    return false;
}

/// Passes `size` bytes and gives the first, or NULL.
static inline const unsigned char *tr_read_span(tr_reader *reader, size_t size) {
    if (size > reader->left) tr_reader_fail(reader);
    if (reader->failed) return NULL;
    const unsigned char *span = reader->at;
    if (size) reader->at += size;
    reader->left -= size;
    return span;
}

static inline void tr_read_bytes(tr_reader *reader, void *data, size_t size) {
    const unsigned char *from = tr_read_span(reader, size);
    if (from)
        memcpy(data, from, size);
    else
        memset(data, 0, size);
}

/// Passes a part, and gives a reader of its own for it.
static inline tr_reader tr_read_part(tr_reader *reader) {
    uint32_t size;
    tr_read_bytes(reader, &size, sizeof size);
    const unsigned char *part = tr_read_span(reader, size);
    return (tr_reader){part, part ? size : 0, !part};
}

/// A number above `most` is a failure too.
TR_INTERNAL uint64_t tr_read_number(tr_reader *reader, uint64_t most);

/// A count of things that each take at least `size` of the bytes that are left, and so is safe to allocate for.
TR_INTERNAL uint32_t tr_read_count(tr_reader *reader, size_t size);

/// Points into the bytes. Never NULL.
TR_INTERNAL const char *tr_read_text(tr_reader *reader);

// ---- Planes ----
// A column of numbers is stored as each one's difference from the last, with all the lowest bytes first, then all the
// next, and so on. What is alike then lies together, where a compressor finds it.

/// A column that is being written, a run at a time.
typedef struct tr_planes {
    unsigned char *next; // in the first plane
    size_t count, width; // of the numbers; a width is 1, 2, 4 or 8
    uint64_t last;
} tr_planes;

/// Writes the next `count` numbers, which lie `stride` bytes apart.
TR_INTERNAL void tr_planes_split(tr_planes *planes, const void *numbers, size_t count, size_t stride);

/// The reverse, for a whole column.
TR_INTERNAL void tr_planes_join(const unsigned char *planes, size_t width, void *numbers, size_t count, size_t stride);

/// A whole column, without its count.
TR_INTERNAL void tr_bytes_add_column(tr_bytes *bytes, const uint32_t *numbers, size_t count);
TR_INTERNAL void tr_read_column(tr_reader *reader, uint32_t *numbers, size_t count);

#endif
