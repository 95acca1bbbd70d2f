// The workloads: their sizes, their targets, and the cases that registered for them.
#ifndef TROUPE_BENCH_WORKLOADS_H
#define TROUPE_BENCH_WORKLOADS_H

#include "bench.h"

#include <stdbool.h>

enum { BENCH_MAX_SIZES = 3, BENCH_MAX_TARGETS = 2 };

typedef enum bench_relation {
    BENCH_NO_TARGET,
    BENCH_FASTER,  // at least `goal` times as fast as the rival
    BENCH_WITHIN,  // at most `goal` times the rival's figure
    BENCH_AT_MOST, // at most `goal`
} bench_relation;

typedef struct bench_target {
    bench_relation relation;
    double goal;
    bench_side rival;  // BENCH_ENTT_VIEW stands for the faster of EnTT's two sides
    double large_goal; // if the goal is another at the workload's last size
    bool bytes;        // it is about memory, not time
} bench_target;

typedef struct bench_workload {
    const char *name;
    bench_target targets[BENCH_MAX_TARGETS];
    size_t sizes[BENCH_MAX_SIZES];      // zero ends them
    bool single;                        // it has no objects, so --n does not apply
    bool weighed;                       // the memory that a step takes and keeps is reported too
    bool may_trail_flecs;               // otherwise being no slower than flecs is one more target
    bool scale;                         // it runs only when asked for
    const char *like;                   // the workload whose case for troupe it runs, at other sizes
    bench_case cases[BENCH_SIDE_COUNT]; // a side that does not apply has no `create`
} bench_workload;

/// In the order of the report.
const bench_workload *bench_workloads(size_t *count);

/// NULL if there is none of that name.
const bench_workload *bench_find_workload(const char *name);

/// As JSON spells it.
const char *bench_side_name(bench_side side);

static inline bool bench_applies(const bench_workload *workload, bench_side side) {
    return workload->cases[side].create != NULL;
}

#endif
