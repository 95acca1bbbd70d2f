// hooks on plain arrays, one pair for each kind of behaviour, with no call per object.
#include "hooks.h"

#include <stdlib.h>

typedef struct position {
    float x, y, z;
} position;

typedef struct behaviour {
    float t, speed;
} behaviour;

typedef struct kind_arrays {
    size_t count;
    size_t *objects;
    position *positions;
    behaviour *behaviours;
} kind_arrays;

static void *create(size_t n) {
    size_t counts[HOOKS_KINDS] = {0};
    for (size_t i = 0; i < n; i++) counts[hooks_kind_of(i) - 1]++;

    kind_arrays *kinds = bench_allocate(HOOKS_KINDS, sizeof *kinds);
    for (int k = 0; k < HOOKS_KINDS; k++) {
        kinds[k].objects = bench_allocate(counts[k], sizeof(size_t));
        kinds[k].positions = bench_allocate(counts[k], sizeof(position));
        kinds[k].behaviours = bench_allocate(counts[k], sizeof(behaviour));
    }
    for (size_t i = 0; i < n; i++) {
        kind_arrays *kind = &kinds[hooks_kind_of(i) - 1];
        size_t row = kind->count++;
        kind->objects[row] = i;
        kind->positions[row] = (position){BENCH_XYZ(i, 0)};
        kind->behaviours[row] = (behaviour){.speed = hooks_speed_of(i)};
    }
    return kinds;
}

// Inlined, it would lose its `restrict`.
__attribute__((noinline)) static void sweep(int kind, behaviour *restrict behaviours, position *restrict positions,
                                            size_t count) {
    for (size_t i = 0; i < count; i++)
        hooks_rule(kind, &behaviours[i].t, behaviours[i].speed, &positions[i].x, BENCH_DT);
}

static void step(void *state) {
    kind_arrays *kinds = state;
    for (int k = 0; k < HOOKS_KINDS; k++) sweep(k + 1, kinds[k].behaviours, kinds[k].positions, kinds[k].count);
}

static uint64_t checksum(void *state) {
    const kind_arrays *kinds = state;
    uint64_t sum = 0;
    for (const kind_arrays *kind = kinds; kind < kinds + HOOKS_KINDS; kind++) {
        for (size_t i = 0; i < kind->count; i++)
            sum += bench_digest(kind->objects[i], &kind->positions[i], sizeof(position));
    }
    return sum;
}

static void destroy(void *state) {
    kind_arrays *kinds = state;
    for (int k = 0; k < HOOKS_KINDS; k++) {
        free(kinds[k].objects);
        free(kinds[k].positions);
        free(kinds[k].behaviours);
    }
    free(kinds);
}

BENCH_CASE("hooks", BENCH_LIMIT, .create = create, .step = step, .checksum = checksum, .destroy = destroy)
