// The byte hash is XXH64 with a seed of zero, so that tools in any language can work out a name. The streaming hash
// first shrinks each whole block of a long stream with NH, the sum of products from UMAC, which compilers vectorise.
#include "base/hash.h"

#include "base/vectors.h"

static const uint64_t PRIME_1 = 0x9e3779b185ebca87, PRIME_2 = 0xc2b2ae3d27d4eb4f, PRIME_3 = 0x165667b19e3779f9,
                      PRIME_4 = 0x85ebca77c2b2ae63, PRIME_5 = 0x27d4eb2f165667c5;

// ---- XXH64 ----

enum { LANES = 4, STRIPE = LANES * 8 };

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

// The hash of `size` bytes, which are whole stripes.
static uint64_t hash_stripes(const unsigned char *bytes, size_t size) {
    uint64_t a = PRIME_1 + PRIME_2, b = PRIME_2, c = 0, d = 0 - PRIME_1;
    for (size_t i = 0; i < size; i += STRIPE) {
        a = step(a, word_at(bytes + i));
        b = step(b, word_at(bytes + i + 8));
        c = step(c, word_at(bytes + i + 16));
        d = step(d, word_at(bytes + i + 24));
        // Keeps the lanes in ordinary registers: most vector units have no 64-bit multiply, and emulating it is slower.
        __asm__("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    }
    const uint64_t lanes[LANES] = {a, b, c, d};
    uint64_t hash = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    for (int i = 0; i < LANES; i++) hash = (hash ^ step(0, lanes[i])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t tr_hash_bytes(const void *data, size_t size) {
    const unsigned char *bytes = data;
    size_t i = size - size % STRIPE;
    uint64_t hash = (i > 0 ? hash_stripes(bytes, i) : PRIME_5) + size;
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

tr_name tr_name_hash(const char *text) {
    if (!text || !*text) return (tr_name){0};
    uint64_t hash = tr_hash_bytes(text, strlen(text));
    return (tr_name){hash ? hash : 1};
}

// ---- Streams ----

enum { BLOCK = TR_HASHER_BUFFER, PAIRS = BLOCK / 8 };

// Two blocks that differ have the same products for at most one choice of keys in 2^32. The plain sum shows a change
// in one word even when its partner's factor is zero. Only whole numbers are added, so their order cannot matter.
TR_ALWAYS_INLINE uint64_t fold(uint64_t state, const uint32_t *keys, const unsigned char *block) {
    uint64_t products = 0;
    uint32_t sum = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        uint32_t x, y;
        memcpy(&x, block + 4 * i, sizeof x);
        memcpy(&y, block + 4 * (PAIRS + i), sizeof y);
        products += (uint64_t)(x + keys[i]) * (y + keys[PAIRS + i]);
        sum += x + y;
    }
    return step(step(state, products), sum);
}

TR_AVX2 static uint64_t fold_with_avx2(uint64_t state, const uint32_t *keys, const unsigned char *block) {
    return fold(state, keys, block);
}

static void absorb(tr_hasher *hasher, const unsigned char *block) {
    if (hasher->blocks++ == 0)
        for (size_t i = 0; i < 2 * (size_t)PAIRS; i++) hasher->keys[i] = (uint32_t)tr_mix64(PRIME_1 * (i + 1));
    hasher->state =
        TR_HAS_AVX2 ? fold_with_avx2(hasher->state, hasher->keys, block) : fold(hasher->state, hasher->keys, block);
}

void tr_hasher_begin(tr_hasher *hasher) {
    hasher->state = hasher->blocks = hasher->buffered = 0;
}

void tr_hasher_spill_(tr_hasher *hasher, const void *data, size_t size) {
    const unsigned char *bytes = data;
    size_t used = BLOCK - hasher->buffered;
    memcpy(hasher->buffer + hasher->buffered, bytes, used);
    absorb(hasher, hasher->buffer);
    for (; size - used >= BLOCK; used += BLOCK) absorb(hasher, bytes + used);
    hasher->buffered = size - used;
    memcpy(hasher->buffer, bytes + used, hasher->buffered);
}

uint64_t tr_hasher_end(const tr_hasher *hasher) {
    return tr_hash_bytes(hasher->buffer, hasher->buffered) ^ tr_mix64(step(hasher->state, hasher->blocks));
}
