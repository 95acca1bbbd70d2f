// How a side of the comparison registers its way of doing a workload.
#ifndef TROUPE_BENCH_BENCH_H
#define TROUPE_BENCH_BENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bench_side {
    BENCH_TROUPE,
    BENCH_LIMIT,
    BENCH_ENTT_VIEW,
    BENCH_ENTT_GROUP,
    BENCH_CLASSIC,
    BENCH_FLECS,
    BENCH_BASELINE, // troupe on the plain form of a workload that varies one thing, such as the number of threads
    BENCH_SIDE_COUNT
} bench_side;

/// One side's way of doing one workload. Every side takes the same number of steps, so their checksums must agree.
typedef struct bench_case {
    const char *workload; // a name from workloads.c
    bench_side side;
    void *(*create)(size_t n);         // makes the state, for n objects
    void (*prepare)(void *state);      // untimed, before each step; may be NULL
    void (*step)(void *state);         // what is timed
    uint64_t (*checksum)(void *state); // called once, after the last step
    void (*destroy)(void *state);
} bench_case;

void bench_register(bench_case added);

/// Registers a case, given as the initialisers of a bench_case.
#define BENCH_CASE(...) BENCH_CASE_AT(__LINE__, __VA_ARGS__)
#define BENCH_CASE_AT(line, ...) BENCH_CASE_NAMED(line, __VA_ARGS__)
#define BENCH_CASE_NAMED(line, ...) \
    __attribute__((constructor)) static void register_case_##line(void) { \
        bench_register((bench_case){__VA_ARGS__}); \
    } \
    _Static_assert(1, "takes a semicolon")

/// Zeroed memory on a cache line's boundary, to free with free. Ends the program if there is none.
void *bench_allocate(size_t count, size_t size);

/// The numbers below n in an order that is random, and the same in every call. The caller frees them.
uint32_t *bench_shuffled(size_t n);

/// The BENCH_QUICK_XYZ values of C0 for n objects, then those of C1 and of C2. The caller frees them.
void *bench_quick_columns(size_t n);

#ifdef __cplusplus
}
#endif
#endif
