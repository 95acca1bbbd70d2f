// What a workload's files need: a way to register a side of the comparison, and inputs that all sides share.
#ifndef TROUPE_BENCH_BENCH_H
#define TROUPE_BENCH_BENCH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Registering ----

typedef enum bench_side {
    BENCH_TROUPE,
    BENCH_LIMIT,
    BENCH_ENTT_VIEW,
    BENCH_ENTT_GROUP,
    BENCH_CLASSIC,
    BENCH_SIDE_COUNT
} bench_side;

/// One side's way of doing one workload. Every side takes the same number of steps, so their checksums must agree.
typedef struct bench_case {
    const char *workload;
    bench_side side;
    void *(*create)(size_t n);         // makes the state, with n objects
    void (*prepare)(void *state);      // untimed, before each step; may be NULL
    void (*step)(void *state);         // what is timed
    uint64_t (*checksum)(void *state); // the sum of bench_digest over all objects
    void (*destroy)(void *state);
} bench_case;

void bench_register(bench_case added);

/// Registers the one case of a C file, given as designated initialisers.
#define BENCH_CASE(...) \
    __attribute__((constructor)) static void register_case(void) { \
        bench_register((bench_case){__VA_ARGS__}); \
    }

/// Zeroed memory on a cache line's boundary, to free with free. Ends the program if there is none.
void *bench_allocate(size_t count, size_t size);

// ---- Shared inputs ----

#define BENCH_DT (1.0f / 60)

/// Mixes the bits of a number (SplitMix64's finaliser).
static inline uint64_t bench_hash(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/// The first value of a field of one of an object's components, from 1 to 2.
static inline float bench_initial(size_t object, unsigned component, unsigned field) {
    return 1 + (float)(bench_hash((uint64_t)object << 8 | component << 2 | field) >> 41) * 0x1p-23f;
}

/// The initialisers of a component of three floats, for use in braces.
#define BENCH_XYZ(object, component) \
    .x = bench_initial(object, component, 0), .y = bench_initial(object, component, 1), \
    .z = bench_initial(object, component, 2)

/// An object's share of a checksum. It depends on every bit of a component of floats, and on whose it is.
static inline uint64_t bench_digest(size_t object, const void *component, size_t size) {
    uint64_t digest = object;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)component + at, sizeof bits);
        digest = bench_hash(digest) ^ bits;
    }
    return bench_hash(digest);
}

#ifdef __cplusplus
}
#endif
#endif
