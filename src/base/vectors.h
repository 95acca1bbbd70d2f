// Vectors of the compiler's, for the few loops that it does not vectorise well by itself. They are plain IEEE
// arithmetic, lane by lane, so every processor gives the same bits.
#ifndef TROUPE_BASE_VECTORS_H
#define TROUPE_BASE_VECTORS_H

#include <troupe/detail/compiler.h>

#include <string.h>

typedef float tr_four __attribute__((vector_size(16)));
typedef int32_t tr_four_flags
    __attribute__((vector_size(16))); ///< What comparing gives: all bits or none in each lane.
typedef double tr_four_doubles __attribute__((vector_size(32)));

/// For the body of a loop that is compiled twice, and all that it calls.
#define TR_ALWAYS_INLINE __attribute__((always_inline)) static inline

/// Marks the second copy of such a loop, which may run only if TR_HAS_AVX2.
#if defined(__x86_64__) && !defined(_WIN32) // MinGW cannot align the stack for AVX
#define TR_MAY_HAVE_AVX2 1
#define TR_AVX2 __attribute__((target("avx2")))
#define TR_HAS_AVX2 tr_avx2_chosen_()
#else
#define TR_MAY_HAVE_AVX2 0
#define TR_AVX2
#define TR_HAS_AVX2 false
#endif

/// Four floats at any address.
TR_ALWAYS_INLINE tr_four tr_four_at(const void *floats) {
    tr_four result;
    memcpy(&result, floats, sizeof result);
    return result;
}

TR_ALWAYS_INLINE void tr_four_transpose(tr_four v[4]) {
    const tr_four a = __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5);
    const tr_four b = __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5);
    const tr_four c = __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7);
    const tr_four d = __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7);
    v[0] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
    v[1] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    v[2] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
    v[3] = __builtin_shufflevector(c, d, 2, 3, 6, 7);
}

TR_INTERNAL bool tr_avx2_chosen_(void);

/// Keeps the whole process to the baseline instructions, or lets it use the best that it has. Until this is called, the
/// environment decides: TROUPE_VECTORS=baseline. Any thread may call it at any time, since the results are the same.
TR_INTERNAL void tr_vectors_force_baseline(bool force);

#endif
