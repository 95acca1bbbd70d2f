// Allocation, through the replaceable allocator.
#include "base/memory.h"

#include "base/reserve.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

static void *libc_reallocate(void *context, void *block, size_t size) {
    (void)context;
    return block ? realloc(block, size) : malloc(size);
}

static void libc_release(void *context, void *block) {
    (void)context;
    free(block);
}

static tr_allocator current = {libc_reallocate, libc_release, NULL};

void tr_set_allocator(const tr_allocator *allocator) {
    TR_ASSERT(!allocator || (allocator->reallocate && allocator->release),
              "tr_set_allocator: set both .reallocate and .release");
    current = allocator ? *allocator : (tr_allocator){libc_reallocate, libc_release, NULL};
}

void tr_out_of_memory(size_t size) {
    tr_fail("out of memory: could not get %zu bytes", size);
}

static void *or_reserve(void *block, size_t size) {
    if (!block && !(block = tr_reserve_take(size))) tr_out_of_memory(size);
    return block;
}

TR_COLD_ static void *move_out_of_reserve(void *block, size_t size) {
    void *moved = current.reallocate(current.context, NULL, size ? size : 1);
    if (!moved) return size <= tr_reserve_size_of(block) ? block : NULL;
    memcpy(moved, block, size < tr_reserve_size_of(block) ? size : tr_reserve_size_of(block));
    tr_reserve_give_back(block);
    return moved;
}

void *tr_try_realloc(void *block, size_t size) {
    if (size > PTRDIFF_MAX) return NULL;
    if (TR_UNLIKELY_(block && tr_reserve_holds(block))) return move_out_of_reserve(block, size);
    return current.reallocate(current.context, block, size ? size : 1);
}

void *tr_try_alloc(size_t size) {
    return tr_try_realloc(NULL, size);
}

void *tr_try_alloc_zero(size_t size) {
    if (size > PTRDIFF_MAX) return NULL;
    // calloc leaves fresh pages untouched, so a large block costs nothing until it is used.
    if (current.reallocate == libc_reallocate) return calloc(size ? size : 1, 1);
    void *block = tr_try_alloc(size);
    return block ? memset(block, 0, size) : NULL;
}

void *tr_alloc(size_t size) {
    return or_reserve(tr_try_alloc(size), size);
}
void *tr_alloc_zero(size_t size) {
    return or_reserve(tr_try_alloc_zero(size), size);
}
void *tr_realloc(void *block, size_t size) {
    void *moved = tr_try_realloc(block, size);
    if (!moved) tr_out_of_memory(size);
    return moved;
}

void tr_free(void *block) {
    if (TR_UNLIKELY_(tr_reserve_holds(block)))
        tr_reserve_give_back(block);
    else if (block)
        current.release(current.context, block);
}

void tr_will_fill(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { LARGE = 4 << 20 };
    if (size < LARGE || !block || current.reallocate != libc_reallocate) return;
    // From the start of its page: advice on part of a mapping splits it, and realloc can then only copy it.
    const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)block - before, before + size, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

// The byte before an aligned block says how far back the allocator's block starts.
void *tr_alloc_aligned(size_t size) {
    unsigned char *block = tr_alloc(size <= PTRDIFF_MAX ? size + TR_CACHE_LINE : size);
    size_t shift = TR_CACHE_LINE - (uintptr_t)block % TR_CACHE_LINE;
    block[shift - 1] = (unsigned char)shift;
    return block + shift;
}

void tr_free_aligned(void *block) {
    unsigned char *aligned = block;
    if (aligned) tr_free(aligned - aligned[-1]);
}

void tr_bytes_free(void *bytes) {
    tr_free(bytes);
}
