// Creating, reading, saving and restoring on plain arrays: C0 of every object, then C1, then C2.
#include "rules.h"

#include <stdlib.h>

enum { COMPONENTS = 3 };

typedef struct arrays {
    size_t n, bytes;
    tr_vec3 *columns;
    tr_vec3 *copies[HISTORY_SLOTS];
    size_t tick;
    uint64_t draws;
    uint32_t *shuffled;
    float sum;
} arrays;

static void *create(size_t n) {
    arrays *self = bench_allocate(1, sizeof *self);
    *self = (arrays){n, COMPONENTS * n * sizeof(tr_vec3), .columns = bench_allocate(COMPONENTS * n, sizeof(tr_vec3))};
    for (unsigned c = 0; c < COMPONENTS; c++) {
        for (size_t i = 0; i < n; i++) self->columns[c * n + i] = (tr_vec3){BENCH_XYZ(i, c)};
    }
    return self;
}

static uint64_t checksum(const arrays *self) {
    uint64_t sum = 0;
    for (size_t i = 0; i < COMPONENTS * self->n; i++) {
        sum += bench_digest(i % self->n, &self->columns[i], sizeof(tr_vec3));
    }
    return sum;
}

static void destroy(void *state) {
    arrays *self = state;
    for (int slot = 0; slot < HISTORY_SLOTS; slot++) free(self->copies[slot]);
    free(self->shuffled);
    free(self->columns);
    free(self);
}

// ---- create, bulk_create, memory ----

static void write_each(void *state) {
    const size_t n = ((arrays *)state)->n;
    tr_vec3 *c0 = ((arrays *)state)->columns, *c1 = c0 + n, *c2 = c1 + n;
    for (size_t i = 0; i < n; i++) {
        c0[i] = (tr_vec3){BENCH_QUICK_XYZ(i, 0)};
        c1[i] = (tr_vec3){BENCH_QUICK_XYZ(i, 1)};
        c2[i] = (tr_vec3){BENCH_QUICK_XYZ(i, 2)};
    }
}

static void *create_with_values(size_t n) {
    arrays *self = create(n);
    self->copies[0] = bench_quick_columns(n);
    return self;
}

static void copy_values(void *state) {
    arrays *self = state;
    memcpy(self->columns, self->copies[0], self->bytes);
}

static void free_columns(void *state) {
    arrays *self = state;
    free(self->columns);
    self->columns = NULL;
}

static void allocate_and_write(void *state) {
    arrays *self = state;
    self->columns = malloc(self->bytes);
    if (!self->columns) abort();
    write_each(self);
}

static uint64_t checksum_created(void *state) {
    return checksum(state) + ((arrays *)state)->n;
}

BENCH_CASE("create", BENCH_LIMIT, create, NULL, write_each, checksum_created, destroy);
BENCH_CASE("create_stepwise", BENCH_LIMIT, create, NULL, write_each, checksum_created, destroy);
BENCH_CASE("bulk_create", BENCH_LIMIT, create_with_values, NULL, copy_values, checksum_created, destroy);
BENCH_CASE("memory", BENCH_LIMIT, create, free_columns, allocate_and_write, checksum_created, destroy);

// ---- random_get ----

static void *create_shuffled(size_t n) {
    arrays *self = create(n);
    self->shuffled = bench_shuffled(n);
    return self;
}

static void sum_shuffled(void *state) {
    arrays *self = state;
    float sum = 0;
    for (size_t i = 0; i < self->n; i++) sum += self->columns[self->shuffled[i]].x;
    self->sum = sum;
}

static uint64_t checksum_of_sum(void *state) {
    return bench_digest(0, &((arrays *)state)->sum, sizeof(float));
}

BENCH_CASE("random_get", BENCH_LIMIT, create_shuffled, NULL, sum_shuffled, checksum_of_sum, destroy);

// ---- save_*, restore_*: memcpy of the whole payload ----

static void change_all(void *state) {
    arrays *self = state;
    for (size_t i = 0; i < COMPONENTS * self->n; i++) HISTORY_RULE(&self->columns[i]);
}

static void change_some(void *state) {
    arrays *self = state;
    for (size_t left = bench_one_percent(self->n); left > 0; left--) {
        tr_vec3 *c0 = &self->columns[bench_draw(&self->draws, self->n)];
        HISTORY_RULE(c0);
    }
}

static void save(void *state) {
    arrays *self = state;
    memcpy(self->copies[++self->tick % HISTORY_SLOTS], self->columns, self->bytes);
}

static void restore(void *state) {
    arrays *self = state;
    memcpy(self->columns, self->copies[--self->tick % HISTORY_SLOTS], self->bytes);
}

static void play(arrays *self, void (*change)(void *), int ticks) {
    for (int i = 0; i < ticks; i++) {
        change(self);
        save(self);
    }
}

static void *create_with_history(size_t n, void (*change)(void *)) {
    arrays *self = create(n);
    for (int slot = 0; slot < HISTORY_SLOTS; slot++) self->copies[slot] = bench_allocate(1, self->bytes);
    play(self, change, HISTORY_SLOTS);
    return self;
}

static void *create_all(size_t n) {
    return create_with_history(n, change_all);
}

static void *create_some(size_t n) {
    return create_with_history(n, change_some);
}

static void play_all(void *state) {
    play(state, change_all, HISTORY_TICKS_PER_RESTORE);
}

static void play_some(void *state) {
    play(state, change_some, HISTORY_TICKS_PER_RESTORE);
}

static uint64_t checksum_with_past(void *state) {
    uint64_t present = checksum(state);
    restore(state);
    return present + checksum(state);
}

BENCH_CASE("save_all", BENCH_LIMIT, create_all, change_all, save, checksum_with_past, destroy);
BENCH_CASE("save_1pct", BENCH_LIMIT, create_some, change_some, save, checksum_with_past, destroy);
BENCH_CASE("restore_all", BENCH_LIMIT, create_all, play_all, restore, checksum_with_past, destroy);
BENCH_CASE("restore_1pct", BENCH_LIMIT, create_some, play_some, restore, checksum_with_past, destroy);
