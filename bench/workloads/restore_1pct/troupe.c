// restore_1pct on troupe: a world with a history, and tr_rewind.
#include "restore_1pct.h"
#include "troupe_world.h"

static void *create(size_t n) {
    bench_world *self = bench_world_create(n, (tr_world_options){.history = RESTORE_HISTORY, .groups = "restore_1pct"});
    bench_world_fill(self);
    tr_tick(self->w);
    return self;
}

static void prepare(void *state) {
    bench_world *self = state;
    for (int tick = 0; tick < RESTORE_TICKS_PER_STEP; tick++) {
        for (size_t i = restore_changes_per_tick(self->n); i > 0; i--) {
            tr_mut(self->w, self->objects[restore_next_object(&self->draws, self->n)], C0)->x += 1;
        }
        tr_tick(self->w);
    }
}

static void step(void *state) {
    tr_rewind(((bench_world *)state)->w, 1);
}

static uint64_t checksum(void *state) {
    return bench_world_checksum_of(state, TR_TYPE(C0)) + bench_world_checksum_of(state, TR_TYPE(C1)) +
           bench_world_checksum_of(state, TR_TYPE(C2));
}

BENCH_CASE("restore_1pct", BENCH_TROUPE, .create = create, .prepare = prepare, .step = step, .checksum = checksum,
           .destroy = bench_world_destroy)
