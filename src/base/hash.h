// Hashes that are the same on every machine. They guard against accidents, not against an attacker.
#ifndef TROUPE_BASE_HASH_H
#define TROUPE_BASE_HASH_H

#include <troupe/name.h>
#include <troupe/random.h>

#include <string.h>

TR_STATIC_ASSERT_(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes and saved state assume a little-endian machine");

/// Scrambles a number. No two numbers give the same result, and zero gives zero.
static inline uint64_t tr_mix64(uint64_t x) {
    return tr_mix_(x);
}

/// XXH64, with a seed of zero.
TR_INTERNAL uint64_t tr_hash_bytes(const void *data, size_t size);

/// The name that tr_intern would give, without keeping the text.
TR_INTERNAL tr_name tr_name_hash(const char *text);

enum { TR_HASHER_BUFFER = 1024 };

/// Hashes a stream of bytes, faster than tr_hash_bytes if it is long. The result does not depend on how they were split
/// between calls.
typedef struct tr_hasher {
    uint64_t state; // of the whole blocks so far
    uint64_t blocks;
    size_t buffered;
    unsigned char buffer[TR_HASHER_BUFFER];
    uint32_t keys[TR_HASHER_BUFFER / 4]; // set with the first block
} tr_hasher;

TR_INTERNAL void tr_hasher_begin(tr_hasher *hasher);
TR_INTERNAL void tr_hasher_spill_(tr_hasher *hasher, const void *data, size_t size);

static inline void tr_hasher_add(tr_hasher *hasher, const void *data, size_t size) {
    if (size >= TR_HASHER_BUFFER || hasher->buffered + size >= TR_HASHER_BUFFER) {
        tr_hasher_spill_(hasher, data, size);
    } else if (size > 0) {
        size_t buffered = hasher->buffered;
        memcpy(hasher->buffer + buffered, data, size);
        hasher->buffered = buffered + size;
    }
}

static inline void tr_hasher_add64(tr_hasher *hasher, uint64_t value) {
    tr_hasher_add(hasher, &value, sizeof value);
}

/// The hash of all that was added so far. More may be added afterwards.
TR_INTERNAL uint64_t tr_hasher_end(const tr_hasher *hasher);

#endif
