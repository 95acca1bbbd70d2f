// Watching the C library's heap, which every side takes its memory from.
#ifndef TROUPE_BENCH_HEAP_H
#define TROUPE_BENCH_HEAP_H

#include <stdint.h>

/// What malloc has handed out, with its own overhead, or zero if it does not say. Older C libraries count in 32 bits,
/// so only a difference means anything.
uint32_t bench_heap_bytes(void);

/// Merges the free blocks, so that what one workload freed does not scatter the objects of the next.
void bench_heap_tidy(void);

#endif
