// The world that the troupe sides share.
#include "troupe_world.h"

#include <stdlib.h>

TR_COMPONENT(C0);
TR_COMPONENT(C1);
TR_COMPONENT(C2);

bench_world *bench_world_create(size_t n, tr_world_options options) {
    bench_world *self = bench_allocate(1, sizeof *self);
    *self = (bench_world){.w = tr_world_create(&options), .n = n, .objects = bench_allocate(n, sizeof(tr_obj))};
    return self;
}

void bench_world_fill(bench_world *self) {
    for (size_t i = 0; i < self->n; i++) {
        tr_obj o = self->objects[i] = tr_spawn(self->w, NULL);
        tr_add(self->w, o, C0, BENCH_XYZ(i, 0));
        tr_add(self->w, o, C1, BENCH_XYZ(i, 1));
        tr_add(self->w, o, C2, BENCH_XYZ(i, 2));
    }
    tr_sync(self->w);
}

uint64_t bench_world_checksum_of(const bench_world *self, const tr_type *type) {
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        sum += bench_digest(i, tr_component_get(self->w, self->objects[i], type), sizeof(C0));
    }
    return sum;
}

void bench_world_tick(void *state) {
    tr_tick(((bench_world *)state)->w);
}

uint64_t bench_world_checksum_c0(void *state) {
    return bench_world_checksum_of(state, TR_TYPE(C0));
}

void bench_world_destroy(void *state) {
    bench_world *self = state;
    tr_world_destroy(self->w);
    free(self->objects);
    free(self);
}
