// The sides take turns, round by round, so that a busy spell of the machine falls on all of them. Noise only ever adds
// time, so each side's fastest round counts.
#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 9,
    OBJECTS_PER_ROUND = 4000000, // enough for a round to outlast the clock's grain, within the limits below
    MIN_STEPS = 2,
    MAX_STEPS = 50,
    CACHE_LINE = 64,
};

void *bench_allocate(size_t count, size_t size) {
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    if (!memory) {
        fputs("troupe-bench: out of memory\n", stderr);
        exit(1);
    }
    return memset(memory, 0, bytes);
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t time_steps(const bench_case *timed, void *state, size_t steps) {
    int64_t untimed = 0, start = now_ns();
    for (size_t i = 0; i < steps; i++) {
        if (timed->prepare) {
            int64_t pause = now_ns();
            timed->prepare(state);
            untimed += now_ns() - pause;
        }
        timed->step(state);
    }
    return now_ns() - start - untimed;
}

bench_result bench_measure(const bench_workload *workload, size_t n) {
    size_t steps = OBJECTS_PER_ROUND / n;
    steps = steps < MIN_STEPS ? MIN_STEPS : steps > MAX_STEPS ? MAX_STEPS : steps;

    bench_result result = {.workload = workload, .n = n};
    void *states[BENCH_SIDE_COUNT] = {0};
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (bench_applies(workload, side)) states[side] = workload->cases[side].create(n);
        result.ns[side] = INFINITY;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
            if (!states[side]) continue;
            time_steps(&workload->cases[side], states[side], 1); // takes the caches back from the other sides
            double ns = (double)time_steps(&workload->cases[side], states[side], steps) / (double)(steps * n);
            result.ns[side] = fmin(result.ns[side], ns);
        }
    }
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!states[side]) continue;
        result.checksums[side] = workload->cases[side].checksum(states[side]);
        workload->cases[side].destroy(states[side]);
    }
    return result;
}
