// What the troupe sides share: their components, and a world with its objects in the workload's order.
#ifndef TROUPE_BENCH_TROUPE_WORLD_H
#define TROUPE_BENCH_TROUPE_WORLD_H

#include "bench.h"

#include <troupe/core.h>

TR_STRUCT(C0, (float, x) (float, y) (float, z));
TR_STRUCT(C1, (float, x) (float, y) (float, z));
TR_STRUCT(C2, (float, x) (float, y) (float, z));

typedef struct bench_world {
    tr_world *w;
    size_t n;
    tr_obj *objects;
    uint64_t draws; // for a workload's random choices
} bench_world;

/// An empty world with room for n handles. A workload's systems are in the group of its name, which `options` chooses.
bench_world *bench_world_create(size_t n, tr_world_options options);

/// Spawns the n objects with C0 to C2, at their first values.
void bench_world_fill(bench_world *self);

/// The checksum of one of C0 to C2, which every object must have.
uint64_t bench_world_checksum_of(const bench_world *self, const tr_type *type);

// These fit bench_case as they are.
void bench_world_tick(void *state);
uint64_t bench_world_checksum_c0(void *state);
void bench_world_destroy(void *state);

#endif
