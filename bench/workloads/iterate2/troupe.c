// iterate2 on troupe: an ordinary system, run by a whole tick.
#include "troupe_world.h"

TR_SYSTEM(iterate2, (write, C0, c0) (read, C1, c1), .group = "iterate2") {
    c0->x += c1->x * it.dt;
    c0->y += c1->y * it.dt;
    c0->z += c1->z * it.dt;
}

static void *create(size_t n) {
    bench_world *self = bench_world_create(n, (tr_world_options){.groups = "iterate2"});
    bench_world_fill(self);
    return self;
}

BENCH_CASE("iterate2", BENCH_TROUPE, .create = create, .step = bench_world_tick, .checksum = bench_world_checksum_c0,
           .destroy = bench_world_destroy)
