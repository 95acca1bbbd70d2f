// Seeded numbers for property tests (SplitMix64), apart from the engine's generator so that they can test it.
#include "support/test.h"

#include <limits.h>

uint64_t test_random_bits(test_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

uint32_t test_random_below(test_random *random, uint32_t bound) {
    return (uint32_t)(((test_random_bits(random) >> 32) * bound) >> 32);
}

int test_random_int(test_random *random, int min, int max) {
    uint64_t count = (uint64_t)((int64_t)max - min + 1);
    return (int)(min + (int64_t)(test_random_bits(random) % count));
}

float test_random_float(test_random *random, float min, float max) {
    double fraction = (double)(test_random_bits(random) >> 11) * 0x1p-53;
    return (float)(min + ((double)max - min) * fraction);
}

int test_iterations(int count) {
    const char *text = getenv("TROUPE_TEST_SCALE");
    if (!text || !*text) return count;
    char *end;
    long scale = strtol(text, &end, 10);
    if (*end || scale < 1 || (count > 0 && scale > INT_MAX / count)) fail_msg("TROUPE_TEST_SCALE=%s is unusable", text);
    return count * (int)scale;
}
