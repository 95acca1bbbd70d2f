// The byte hash: XXH64 with a seed of zero, so that tools in any language can work out a name or a world's hash.
#include "base/hash.h"

static const uint64_t PRIME_1 = 0x9e3779b185ebca87, PRIME_2 = 0xc2b2ae3d27d4eb4f, PRIME_3 = 0x165667b19e3779f9,
                      PRIME_4 = 0x85ebca77c2b2ae63, PRIME_5 = 0x27d4eb2f165667c5;

enum { STRIPE = TR_HASHER_LANES * 8 };

static inline uint64_t rotate(uint64_t x, int bits) {
    return x << bits | x >> (64 - bits);
}

static inline uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t step(uint64_t lane, uint64_t word) {
    return rotate(lane + word * PRIME_2, 31) * PRIME_1;
}

static void start(uint64_t lanes[TR_HASHER_LANES]) {
    lanes[0] = PRIME_1 + PRIME_2;
    lanes[1] = PRIME_2;
    lanes[2] = 0;
    lanes[3] = 0 - PRIME_1;
}

// Takes in the whole stripes of `size` bytes, and gives how many bytes that was.
static size_t absorb(uint64_t lanes[TR_HASHER_LANES], const unsigned char *bytes, size_t size) {
    uint64_t a = lanes[0], b = lanes[1], c = lanes[2], d = lanes[3];
    size_t whole = size - size % STRIPE;
    for (size_t i = 0; i < whole; i += STRIPE) {
        a = step(a, word_at(bytes + i));
        b = step(b, word_at(bytes + i + 8));
        c = step(c, word_at(bytes + i + 16));
        d = step(d, word_at(bytes + i + 24));
        // Keeps the lanes in ordinary registers: most vector units have no 64-bit multiply, and emulating it is slower.
        __asm__("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    }
    lanes[0] = a, lanes[1] = b, lanes[2] = c, lanes[3] = d;
    return whole;
}

static uint64_t merge(const uint64_t lanes[TR_HASHER_LANES]) {
    uint64_t hash = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (int i = 0; i < TR_HASHER_LANES; i++) hash = (hash ^ step(0, lanes[i])) * PRIME_1 + PRIME_4;
    return hash;
}

// The hash of `total` bytes, of which the last `size` are not yet in the lanes.
static uint64_t finish(uint64_t lanes[TR_HASHER_LANES], uint64_t total, const unsigned char *bytes, size_t size) {
    size_t i = absorb(lanes, bytes, size);
    uint64_t hash = (total >= STRIPE ? merge(lanes) : PRIME_5) + total;
    for (; i + 8 <= size; i += 8) hash = rotate(hash ^ step(0, word_at(bytes + i)), 27) * PRIME_1 + PRIME_4;
    if (i + 4 <= size) {
        uint32_t half;
        memcpy(&half, bytes + i, sizeof half);
        hash = rotate(hash ^ half * PRIME_1, 23) * PRIME_2 + PRIME_3;
        i += 4;
    }
    for (; i < size; i++) hash = rotate(hash ^ bytes[i] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}

uint64_t tr_hash_bytes(const void *data, size_t size) {
    uint64_t lanes[TR_HASHER_LANES];
    start(lanes);
    return finish(lanes, size, data, size);
}

tr_name tr_name_hash(const char *text) {
    if (!text || !*text) return (tr_name){0};
    uint64_t hash = tr_hash_bytes(text, strlen(text));
    return (tr_name){hash ? hash : 1};
}

void tr_hasher_begin(tr_hasher *hasher) {
    start(hasher->lanes);
    hasher->absorbed = 0;
    hasher->buffered = 0;
}

void tr_hasher_spill_(tr_hasher *hasher, const void *data, size_t size) {
    const unsigned char *bytes = data;
    size_t used = TR_HASHER_BUFFER - hasher->buffered;
    memcpy(hasher->buffer + hasher->buffered, bytes, used);
    hasher->absorbed += absorb(hasher->lanes, hasher->buffer, TR_HASHER_BUFFER);
    size_t direct = absorb(hasher->lanes, bytes + used, size - used);
    hasher->absorbed += direct;
    hasher->buffered = size - used - direct;
    memcpy(hasher->buffer, bytes + used + direct, hasher->buffered);
}

uint64_t tr_hasher_end(const tr_hasher *hasher) {
    uint64_t lanes[TR_HASHER_LANES];
    memcpy(lanes, hasher->lanes, sizeof lanes);
    return finish(lanes, hasher->absorbed + hasher->buffered, hasher->buffer, hasher->buffered);
}
