// Choosing between the two copies of a vector loop.
#include "base/vectors.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { UNDECIDED, BASELINE, AVX2 };

static atomic_int choice;

void tr_vectors_force_baseline(bool force) {
    int best = BASELINE;
#if TR_MAY_HAVE_AVX2
    __builtin_cpu_init(); // a constructor may get here before the compiler's own has run
    if (__builtin_cpu_supports("avx2")) best = AVX2;
#endif
    atomic_store_explicit(&choice, force ? BASELINE : best, memory_order_relaxed);
}

bool tr_avx2_chosen_(void) {
    if (TR_UNLIKELY_(atomic_load_explicit(&choice, memory_order_relaxed) == UNDECIDED)) {
        const char *wanted = getenv("TROUPE_VECTORS");
        tr_vectors_force_baseline(wanted && strcmp(wanted, "baseline") == 0);
    }
    return atomic_load_explicit(&choice, memory_order_relaxed) == AVX2;
}
