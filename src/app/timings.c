// A histogram whose buckets widen with the duration, as floating-point numbers do.
#include "app/timings.h"

#include "base/memory.h"

enum { SPLIT = 1 << TR_TIMING_BITS };
#define MILLISECOND 1e6

static size_t bucket_of(uint64_t nanoseconds) {
    if (nanoseconds < SPLIT) return nanoseconds;
    size_t shift = (size_t)(63 - __builtin_clzll(nanoseconds) - TR_TIMING_BITS);
    return shift * SPLIT + (nanoseconds >> shift);
}

static uint64_t middle_of(size_t bucket) {
    if (bucket < SPLIT) return bucket;
    size_t shift = bucket / SPLIT - 1;
    return ((uint64_t)(SPLIT + bucket % SPLIT) << shift) + (UINT64_C(1) << shift) / 2;
}

void tr_timings_add(tr_timings *timings, uint64_t nanoseconds) {
    size_t bucket = bucket_of(nanoseconds), last = TR_COUNT(timings->buckets) - 1;
    timings->buckets[bucket < last ? bucket : last]++;
    timings->count++;
    timings->total += nanoseconds;
}

double tr_timings_mean(const tr_timings *timings) {
    return timings->count ? (double)timings->total / (double)timings->count / MILLISECOND : 0;
}

double tr_timings_percentile(const tr_timings *timings, unsigned percent) {
    uint64_t rank = (timings->count * percent + 99) / 100;
    size_t bucket = 0;
    for (uint64_t seen = timings->buckets[0]; seen < rank;) seen += timings->buckets[++bucket];
    return (double)middle_of(bucket) / MILLISECOND;
}
