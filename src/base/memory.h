// Allocation, through the replaceable allocator. The plain calls abort when memory runs out; loaders, for which that
// is an error, use the tr_try_ ones, which give NULL. A size of zero is fine and gives a block.
#ifndef TROUPE_BASE_MEMORY_H
#define TROUPE_BASE_MEMORY_H

#include <troupe/error.h>
#include <troupe/memory.h>

#define TR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { TR_CACHE_LINE = 64 };

TR_INTERNAL void *tr_alloc(size_t size) __attribute__((returns_nonnull));
TR_INTERNAL void *tr_alloc_zero(size_t size) __attribute__((returns_nonnull));
TR_INTERNAL void *tr_realloc(void *block, size_t size) __attribute__((returns_nonnull));
TR_INTERNAL void tr_free(void *block);

TR_INTERNAL void *tr_try_alloc(size_t size);
TR_INTERNAL void *tr_try_alloc_zero(size_t size);
TR_INTERNAL void *tr_try_realloc(void *block, size_t size);

/// Says that a block from the calls above is about to be filled. For a large one, the system may then
/// map it in large pages, where small ones would cost more than the filling.
TR_INTERNAL void tr_will_fill(void *block, size_t size);

/// Aligned to a cache line. Only tr_free_aligned frees it.
TR_INTERNAL void *tr_alloc_aligned(size_t size) __attribute__((returns_nonnull));
TR_INTERNAL void tr_free_aligned(void *block);

/// The abort for a failed request of `size` bytes.
TR_INTERNAL TR_NORETURN_ TR_COLD_ void tr_out_of_memory(size_t size);

/// Asks the cache for what lies `distance` bytes past `at`, which need not exist. A processor does not look past the
/// end of a page by itself.
static inline void tr_prefetch(const void *at, size_t distance) {
    __builtin_prefetch((const void *)((uintptr_t)at + distance), 0, 2); // NOLINT(performance-no-int-to-ptr)
}

/// count * size, or SIZE_MAX, which no allocation can have, if that overflows.
static inline size_t tr_size_of(size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

#endif
