// What troupe's cases share: their components, and a world with its objects in the workload's order.
#ifndef TROUPE_BENCH_CAST_H
#define TROUPE_BENCH_CAST_H

#include "rules.h"

#include <troupe/core.h>

#define CAST_EACH_COMPONENT(apply) \
    apply(0) apply(1) apply(2) apply(3) apply(4) apply(5) apply(6) apply(7) apply(8) apply(9)
#define CAST_DECLARE(number) TR_STRUCT(C##number, (float, x) (float, y) (float, z));
CAST_EACH_COMPONENT(CAST_DECLARE)

typedef struct cast {
    tr_world *w;
    size_t n;
    tr_obj *objects;
    tr_obj *shuffled; // the same handles, after cast_shuffle
    uint64_t draws;   // for bench_draw
    void *own;        // a block of the case's own, which cast_destroy frees
} cast;

/// An empty world with room for n handles. It runs the systems of `options.groups`, or none.
cast *cast_create(size_t n, tr_world_options options);

/// Spawns the n objects with the first `components` of C0, C1 and so on, at their first values.
void cast_fill(cast *self, unsigned components);

/// The same with only the components that sweep_has allows.
void cast_fill_some(cast *self, unsigned components);

void cast_shuffle(cast *self);

/// The checksum of the objects' values of one type.
uint64_t cast_checksum_of(const cast *self, const tr_type *type);

// These fit bench_case as they are. The checksum is of C0 to C9.
void cast_tick(void *state);
uint64_t cast_checksum(void *state);
void cast_destroy(void *state);

#endif
