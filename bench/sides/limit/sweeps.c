// The sweeps on plain arrays. The loops are functions of their own because, inlined, they would lose their `restrict`.
#include "rules.h"

#include <stdlib.h>

/// The objects that have one set of components, with an array for each of those.
typedef struct table {
    size_t count;
    uint32_t *objects;
    tr_vec3 *columns[FRAGMENTED_COMPONENTS];
} table;

typedef struct tables {
    size_t count;
    table at[];
} tables;

/// Says which table an object is in, if there are several.
typedef size_t table_of_object(size_t object);

static tables *create_tables(size_t n, size_t count, table_of_object *table_of) {
    tables *self = bench_allocate(1, sizeof *self + count * sizeof(table));
    self->count = count;
    for (size_t i = 0; i < n; i++) self->at[table_of ? table_of(i) : 0].count++;
    for (table *t = self->at; t < self->at + count; t++) {
        t->objects = bench_allocate(t->count, sizeof *t->objects);
        t->count = 0;
    }
    for (size_t i = 0; i < n; i++) {
        table *t = &self->at[table_of ? table_of(i) : 0];
        t->objects[t->count++] = (uint32_t)i;
    }
    return self;
}

static void add_column(table *t, unsigned c) {
    t->columns[c] = bench_allocate(t->count, sizeof(tr_vec3));
    for (size_t row = 0; row < t->count; row++) t->columns[c][row] = (tr_vec3){BENCH_XYZ(t->objects[row], c)};
}

static uint64_t checksum(void *state) {
    const tables *self = state;
    uint64_t sum = 0;
    for (const table *t = self->at; t < self->at + self->count; t++) {
        for (unsigned c = 0; c < FRAGMENTED_COMPONENTS; c++) {
            for (size_t row = 0; t->columns[c] && row < t->count; row++) {
                sum += bench_digest(t->objects[row], &t->columns[c][row], sizeof(tr_vec3));
            }
        }
    }
    return sum;
}

static void destroy(void *state) {
    tables *self = state;
    for (table *t = self->at; t < self->at + self->count; t++) {
        for (unsigned c = 0; c < FRAGMENTED_COMPONENTS; c++) free(t->columns[c]);
        free(t->objects);
    }
    free(self);
}

__attribute__((noinline)) static void sweep(tr_vec3 *restrict to, const tr_vec3 *restrict from, size_t n, float dt) {
    for (size_t i = 0; i < n; i++) SWEEP_RULE(&to[i], &from[i], dt);
}

// ---- iterate2, fragmented ----

static void *create_iterate2(size_t n) {
    tables *self = create_tables(n, 1, NULL);
    for (unsigned c = 0; c < ITERATE2_COMPONENTS; c++) add_column(self->at, c);
    return self;
}

// Nothing beats one pair of arrays for C0 and C1, whatever else the objects have. Each other component has a table.
static void *create_fragmented(size_t n) {
    tables *self = bench_allocate(1, sizeof *self + FRAGMENTED_COMPONENTS * sizeof(table));
    self->count = FRAGMENTED_COMPONENTS - 1;
    for (unsigned c = 1; c < FRAGMENTED_COMPONENTS; c++) {
        table *t = &self->at[c - 1];
        t->objects = bench_allocate(n, sizeof *t->objects);
        for (size_t i = 0; i < n; i++) {
            if (sweep_has(i, c)) t->objects[t->count++] = (uint32_t)i;
        }
        if (c == 1) add_column(t, 0);
        add_column(t, c);
    }
    return self;
}

static void move(void *state) {
    table *t = ((tables *)state)->at;
    sweep(t->columns[0], t->columns[1], t->count, BENCH_DT);
}

BENCH_CASE("iterate2", BENCH_LIMIT, create_iterate2, NULL, move, checksum, destroy);
BENCH_CASE("fragmented", BENCH_LIMIT, create_fragmented, NULL, move, checksum, destroy);

// ---- mixed7: a table for each set of components ----

static size_t table_by_set(size_t object) {
    size_t set = 0;
    for (unsigned c = 2; c < MIXED7_COMPONENTS; c++) set = set << 1 | sweep_has(object, c);
    return set;
}

static void *create_mixed7(size_t n) {
    tables *self = create_tables(n, 1 << (MIXED7_COMPONENTS - 2), table_by_set);
    for (table *t = self->at; t < self->at + self->count; t++) {
        for (unsigned c = 0; t->count > 0 && c < MIXED7_COMPONENTS; c++) {
            if (sweep_has(t->objects[0], c)) add_column(t, c);
        }
    }
    return self;
}

static void mix(void *state) {
    tables *self = state;
    for (unsigned system = 0; system < MIXED7_COMPONENTS; system++) {
        for (table *t = self->at; t < self->at + self->count; t++) {
            tr_vec3 *to = t->columns[system], *from = t->columns[(system + 1) % MIXED7_COMPONENTS];
            if (to && from) sweep(to, from, t->count, BENCH_DT);
        }
    }
}

BENCH_CASE("mixed7", BENCH_LIMIT, create_mixed7, NULL, mix, checksum, destroy);

// ---- hooks: a table for each kind of behaviour, and no call per object ----

typedef struct behaviour {
    float t, speed;
} behaviour;

typedef struct behaviours {
    tables *positions;
    behaviour *of_kind[HOOKS_KINDS];
} behaviours;

static size_t table_by_kind(size_t object) {
    return (size_t)hooks_kind_of(object) - 1;
}

static void *create_hooks(size_t n) {
    behaviours *self = bench_allocate(1, sizeof *self);
    self->positions = create_tables(n, HOOKS_KINDS, table_by_kind);
    for (int k = 0; k < HOOKS_KINDS; k++) {
        table *t = &self->positions->at[k];
        add_column(t, 0);
        self->of_kind[k] = bench_allocate(t->count, sizeof(behaviour));
        for (size_t row = 0; row < t->count; row++) self->of_kind[k][row].speed = hooks_speed_of(t->objects[row]);
    }
    return self;
}

__attribute__((noinline)) static void behave(int kind, behaviour *restrict own, tr_vec3 *restrict positions, size_t n) {
    for (size_t i = 0; i < n; i++) hooks_rule(kind, &own[i].t, own[i].speed, &positions[i].x, BENCH_DT);
}

static void run_hooks(void *state) {
    behaviours *self = state;
    for (int k = 0; k < HOOKS_KINDS; k++) {
        behave(k + 1, self->of_kind[k], self->positions->at[k].columns[0], self->positions->at[k].count);
    }
}

static uint64_t checksum_hooks(void *state) {
    return checksum(((behaviours *)state)->positions);
}

static void destroy_hooks(void *state) {
    behaviours *self = state;
    for (int k = 0; k < HOOKS_KINDS; k++) free(self->of_kind[k]);
    destroy(self->positions);
    free(self);
}

BENCH_CASE("hooks", BENCH_LIMIT, create_hooks, NULL, run_hooks, checksum_hooks, destroy_hooks);
