// restore_1pct: objects have C0 to C2, and the last eight ticks are kept. A tick changes C0 of a random 1% of them.
// Two ticks run untimed, and the step goes back one, so the state moves on and every slot of the history gets used.
#ifndef TROUPE_BENCH_RESTORE_1PCT_H
#define TROUPE_BENCH_RESTORE_1PCT_H

#include "bench.h"

enum {
    RESTORE_HISTORY = 8,
    RESTORE_SLOTS = RESTORE_HISTORY + 1, // for a side that keeps whole copies: the present too
    RESTORE_TICKS_PER_STEP = 2,
};

static inline size_t restore_changes_per_tick(size_t n) {
    return (n + 99) / 100;
}

/// The object whose C0.x gains 1 in the next change. `changes` counts them, and is not restored.
static inline size_t restore_next_object(uint64_t *changes, size_t n) {
    return (size_t)(bench_hash((*changes)++) % n);
}

#endif
