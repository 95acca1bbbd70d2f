// Memory and orders for the sides.
#include "rules.h"

#include <stdio.h>
#include <stdlib.h>

enum { CACHE_LINE = 64 };

void *bench_allocate(size_t count, size_t size) {
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    if (!memory) {
        fputs("troupe-bench: out of memory\n", stderr);
        exit(1);
    }
    return memset(memory, 0, bytes);
}

uint32_t *bench_shuffled(size_t n) {
    uint32_t *order = bench_allocate(n, sizeof *order);
    uint64_t draws = 0;
    for (size_t i = 0; i < n; i++) {
        size_t other = bench_draw(&draws, i + 1);
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
    return order;
}

void *bench_quick_columns(size_t n) {
    tr_vec3 *columns = bench_allocate(3 * n, sizeof *columns);
    for (unsigned c = 0; c < 3; c++) {
        for (size_t i = 0; i < n; i++) columns[c * n + i] = (tr_vec3){BENCH_QUICK_XYZ(i, c)};
    }
    return columns;
}
