// The heap, as glibc reports it.
#include "heap.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>

// The small blocks in a thread's cache count as handed out. A full cache always counts the same.
static void fill_thread_cache(void) {
    enum { SMALLEST = 24, LARGEST = 1032, SPACING = 16, BLOCKS = 32 };
    for (size_t size = SMALLEST; size <= LARGEST; size += SPACING) {
        void *volatile blocks[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) blocks[i] = malloc(size);
        for (int i = 0; i < BLOCKS; i++) free(blocks[i]);
    }
}

uint32_t bench_heap_bytes(void) {
    fill_thread_cache();
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (uint32_t)heap.uordblks + (uint32_t)heap.hblkhd;
}

void bench_heap_tidy(void) {
    malloc_trim(0);
}

#else

uint32_t bench_heap_bytes(void) {
    return 0;
}

void bench_heap_tidy(void) {}

#endif
