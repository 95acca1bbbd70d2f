// The sides take turns, round by round, so that a busy spell of the machine falls on all of them. Noise only ever adds
// time, so each side's fastest round counts.
#include "measure.h"

#include "heap.h"

#include <math.h>
#include <time.h>

enum { FEWEST_ROUNDS = 2, FEW_ROUNDS = 3, MAX_ROUNDS = 15, MAX_STEPS = 50 };

/// The same for every side, whose checksums could not agree otherwise.
typedef struct plan {
    int rounds, steps;
    bool warm; // a round starts with an untimed step, which takes the caches back from the other sides
} plan;

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static double time_steps(const bench_case *timed, void *state, int steps) {
    int64_t untimed = 0, start = now_ns();
    for (int i = 0; i < steps; i++) {
        if (timed->prepare) {
            int64_t pause = now_ns();
            timed->prepare(state);
            untimed += now_ns() - pause;
        }
        timed->step(state);
    }
    return (double)(now_ns() - start - untimed) / steps;
}

static double weigh_step(const bench_case *weighed, void *state) {
    if (weighed->prepare) weighed->prepare(state);
    uint32_t before = bench_heap_bytes();
    weighed->step(state);
    return (int32_t)(bench_heap_bytes() - before);
}

// `passes` is how many times every side can take a step in the time given. Steps so long that only a few fit have
// outgrown the caches anyway.
static plan plan_for(double passes) {
    if (passes < (double)FEWEST_ROUNDS) return (plan){.rounds = FEWEST_ROUNDS, .steps = 1};
    double rounds = floor(fmin(fmax(passes / 3, FEW_ROUNDS), MAX_ROUNDS));
    return (plan){(int)rounds, (int)fmin(fmax(passes / rounds - 1, 1), MAX_STEPS), passes >= 2 * FEW_ROUNDS};
}

bench_result bench_measure(const bench_workload *workload, size_t n, double seconds) {
    const bench_case *cases = workload->cases;
    bench_result result = {.workload = workload, .n = n};
    void *states[BENCH_SIDE_COUNT] = {0};
    bench_heap_tidy();
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (bench_applies(workload, side)) states[side] = cases[side].create(n);
        result.ns[side] = INFINITY;
    }

    int64_t start = now_ns();
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!states[side]) continue;
        if (workload->weighed) {
            result.bytes[side] = weigh_step(&cases[side], states[side]) / (double)n;
        } else {
            time_steps(&cases[side], states[side], 1);
        }
    }
    plan chosen = plan_for(seconds * 1e9 / (double)(now_ns() - start + 1));

    for (int round = 0; round < chosen.rounds; round++) {
        for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
            if (!states[side]) continue;
            if (chosen.warm) time_steps(&cases[side], states[side], 1);
            result.ns[side] = fmin(result.ns[side], time_steps(&cases[side], states[side], chosen.steps) / (double)n);
        }
    }
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!states[side]) continue;
        result.checksums[side] = cases[side].checksum(states[side]);
        cases[side].destroy(states[side]);
    }
    return result;
}
