// Folding values into one number.
#include "scenario.h"

#include <string.h>

uint64_t stir(uint64_t digest, uint64_t value) {
    return tr_rng_seeded(digest + value + 1).state;
}

// As in tr_hash, all NaNs are one.
uint64_t stir_floats(uint64_t digest, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        digest = stir(digest, (bits & INT32_MAX) > 0x7f800000 ? 0x7fc00000 : bits);
    }
    return digest;
}
