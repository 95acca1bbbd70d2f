// An allocator for tests of what happens when memory runs out.
#ifndef TROUPE_TESTS_SUPPORT_ALLOCATOR_H
#define TROUPE_TESTS_SUPPORT_ALLOCATOR_H

#include <troupe/memory.h>

#include <stdlib.h>

static inline void *test_rationed_reallocate(void *context, void *block, size_t size) {
    int *left = context;
    return (*left)-- > 0 ? realloc(block, size) : NULL;
}

static inline void test_rationed_release(void *context, void *block) {
    (void)context;
    free(block);
}

/// Grants `*left` more allocations and refuses the rest, until tr_set_allocator(NULL). Each request lowers `*left`.
static inline void test_ration_memory(int *left) {
    tr_set_allocator(&(tr_allocator){test_rationed_reallocate, test_rationed_release, left});
}

#endif
