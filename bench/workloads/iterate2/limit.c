// iterate2 on plain arrays. Objects have C0 to C2, and each step does C0 += C1 * dt.
#include "bench.h"

#include <stdlib.h>

typedef struct vector {
    float x, y, z;
} vector;

typedef struct arrays {
    size_t n;
    vector *c0, *c1;
} arrays;

static void *create(size_t n) {
    arrays *self = bench_allocate(1, sizeof *self);
    *self = (arrays){n, bench_allocate(n, sizeof(vector)), bench_allocate(n, sizeof(vector))};
    for (size_t i = 0; i < n; i++) {
        self->c0[i] = (vector){BENCH_XYZ(i, 0)};
        self->c1[i] = (vector){BENCH_XYZ(i, 1)};
    }
    return self;
}

// Inlined, it would lose its `restrict`.
__attribute__((noinline)) static void sweep(vector *restrict c0, const vector *restrict c1, size_t n, float dt) {
    for (size_t i = 0; i < n; i++) {
        c0[i].x += c1[i].x * dt;
        c0[i].y += c1[i].y * dt;
        c0[i].z += c1[i].z * dt;
    }
}

static void step(void *state) {
    arrays *self = state;
    sweep(self->c0, self->c1, self->n, BENCH_DT);
}

static uint64_t checksum(void *state) {
    const arrays *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) sum += bench_digest(i, &self->c0[i], sizeof(vector));
    return sum;
}

static void destroy(void *state) {
    arrays *self = state;
    free(self->c0);
    free(self->c1);
    free(self);
}

BENCH_CASE("iterate2", BENCH_LIMIT, .create = create, .step = step, .checksum = checksum, .destroy = destroy)
