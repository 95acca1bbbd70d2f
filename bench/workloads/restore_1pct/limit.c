// restore_1pct with memcpy of the whole payload.
#include "restore_1pct.h"

#include <stdlib.h>

enum { COMPONENTS = 3 };

typedef struct vector {
    float x, y, z;
} vector;

typedef struct arrays {
    size_t n, bytes, tick;
    uint64_t changes;
    vector *columns; // C0 of every object, then C1, then C2
    vector *slots[RESTORE_SLOTS];
} arrays;

static void *create(size_t n) {
    arrays *self = bench_allocate(1, sizeof *self);
    self->n = n;
    self->bytes = COMPONENTS * n * sizeof(vector);
    self->columns = bench_allocate(1, self->bytes);
    for (int slot = 0; slot < RESTORE_SLOTS; slot++) self->slots[slot] = bench_allocate(1, self->bytes);
    for (unsigned c = 0; c < COMPONENTS; c++) {
        for (size_t i = 0; i < n; i++) self->columns[c * n + i] = (vector){BENCH_XYZ(i, c)};
    }
    return self;
}

static void prepare(void *state) {
    arrays *self = state;
    for (int tick = 0; tick < RESTORE_TICKS_PER_STEP; tick++) {
        for (size_t i = restore_changes_per_tick(self->n); i > 0; i--) {
            self->columns[restore_next_object(&self->changes, self->n)].x += 1;
        }
        memcpy(self->slots[++self->tick % RESTORE_SLOTS], self->columns, self->bytes);
    }
}

static void step(void *state) {
    arrays *self = state;
    memcpy(self->columns, self->slots[--self->tick % RESTORE_SLOTS], self->bytes);
}

static uint64_t checksum(void *state) {
    const arrays *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < COMPONENTS * self->n; i++)
        sum += bench_digest(i % self->n, &self->columns[i], sizeof(vector));
    return sum;
}

static void destroy(void *state) {
    arrays *self = state;
    for (int slot = 0; slot < RESTORE_SLOTS; slot++) free(self->slots[slot]);
    free(self->columns);
    free(self);
}

BENCH_CASE("restore_1pct", BENCH_LIMIT, .create = create, .prepare = prepare, .step = step, .checksum = checksum,
           .destroy = destroy)
