// Timing the sides of a workload against each other.
#ifndef TROUPE_BENCH_MEASURE_H
#define TROUPE_BENCH_MEASURE_H

#include "bench.h"

#include <stdbool.h>

/// A workload, with the case of each side. A side that does not apply has no `create`.
typedef struct bench_workload {
    const char *name;
    bench_case cases[BENCH_SIDE_COUNT];
} bench_workload;

typedef struct bench_result {
    const bench_workload *workload;
    size_t n;
    double ns[BENCH_SIDE_COUNT]; // per object, in the side's fastest round
    uint64_t checksums[BENCH_SIDE_COUNT];
} bench_result;

enum { BENCH_MAX_WORKLOADS = 64 };

/// The registered workloads, sorted by name.
const bench_workload *bench_workloads(size_t *count);

const char *bench_side_name(bench_side side);

static inline bool bench_applies(const bench_workload *workload, bench_side side) {
    return workload->cases[side].create != NULL;
}

bench_result bench_measure(const bench_workload *workload, size_t n);

#endif
