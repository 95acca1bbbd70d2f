// Timing the sides of a workload against each other.
#ifndef TROUPE_BENCH_MEASURE_H
#define TROUPE_BENCH_MEASURE_H

#include "workloads.h"

typedef struct bench_result {
    const bench_workload *workload;
    size_t n;
    double ns[BENCH_SIDE_COUNT];    // per object, in the side's fastest round
    double bytes[BENCH_SIDE_COUNT]; // per object, if the workload is weighed
    uint64_t checksums[BENCH_SIDE_COUNT];
} bench_result;

/// Takes about `seconds`, or less if that is enough, or more if the fewest rounds need it.
bench_result bench_measure(const bench_workload *workload, size_t n, double seconds);

#endif
