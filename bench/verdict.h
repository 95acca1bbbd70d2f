// Holding a result against its workload's targets.
#ifndef TROUPE_BENCH_VERDICT_H
#define TROUPE_BENCH_VERDICT_H

#include "measure.h"

enum { BENCH_MAX_VERDICTS = BENCH_MAX_TARGETS + 1 };

typedef struct bench_verdict {
    char goal[48];    // such as "2x EnTT"
    char reached[24]; // such as "2.31x"; empty if what it needs was not measured
    bool holds;
    bool bytes; // it is about memory, not time
} bench_verdict;

/// Writes a verdict on each target, and returns how many there are.
size_t bench_judge(const bench_result *result, bench_verdict verdicts[BENCH_MAX_VERDICTS]);

#endif
