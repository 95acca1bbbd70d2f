// The mean and percentiles of any number of durations, in fixed memory. All zero is empty.
#ifndef TROUPE_APP_TIMINGS_H
#define TROUPE_APP_TIMINGS_H

#include <stdint.h>

/// Each power of two up to 2^40 nanoseconds is split into 64 buckets.
enum { TR_TIMING_BITS = 6, TR_TIMING_OCTAVES = 40 };

typedef struct tr_timings {
    uint64_t count, total;
    uint64_t buckets[(TR_TIMING_OCTAVES - TR_TIMING_BITS + 1) << TR_TIMING_BITS];
} tr_timings;

void tr_timings_add(tr_timings *timings, uint64_t nanoseconds);

/// In milliseconds; zero if there are none. A percentile is within 1%.
double tr_timings_mean(const tr_timings *timings);
double tr_timings_percentile(const tr_timings *timings, unsigned percent);

#endif
