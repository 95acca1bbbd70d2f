// The sweeps on troupe: ordinary systems and hooks, run by whole ticks.
#include "cast.h"

#define TICKS .step = cast_tick, .checksum = cast_checksum, .destroy = cast_destroy

// ---- iterate2, fragmented ----

TR_SYSTEM(move, (write, C0, to) (read, C1, from), .group = "move") {
    SWEEP_RULE(to, from, it.dt);
}

static void *create_iterate2(size_t n) {
    cast *self = cast_create(n, (tr_world_options){.groups = "move"});
    cast_fill(self, ITERATE2_COMPONENTS);
    return self;
}
BENCH_CASE("iterate2", BENCH_TROUPE, create_iterate2, TICKS);

static void *create_fragmented(size_t n) {
    cast *self = cast_create(n, (tr_world_options){.groups = "move"});
    cast_fill_some(self, FRAGMENTED_COMPONENTS);
    return self;
}
BENCH_CASE("fragmented", BENCH_TROUPE, create_fragmented, TICKS);

// ---- mixed7, whose systems run in the order of their names ----

#define DEFINE_MIXER(a, b) \
    TR_SYSTEM(mix##a, (write, C##a, to) (read, C##b, from), .group = "mixed7") { \
        SWEEP_RULE(to, from, it.dt); \
    }
MIXED7_EACH_SYSTEM(DEFINE_MIXER)

static void *create_mixed7(size_t n) {
    cast *self = cast_create(n, (tr_world_options){.groups = "mixed7"});
    cast_fill_some(self, MIXED7_COMPONENTS);
    return self;
}
BENCH_CASE("mixed7", BENCH_TROUPE, create_mixed7, TICKS);

// ---- threads ----

TR_SYSTEM(toil, (write, C0, to) (read, C1, from), .group = "threads") {
    THREADS_RULE(to, from)
}

static void *create_on_threads(size_t n, int threads) {
    cast *self = cast_create(n, (tr_world_options){.threads = threads, .groups = "threads"});
    cast_fill(self, ITERATE2_COMPONENTS);
    return self;
}

static void *create_on_two_threads(size_t n) {
    return create_on_threads(n, 2);
}
BENCH_CASE("threads", BENCH_TROUPE, create_on_two_threads, TICKS);

static void *create_on_one_thread(size_t n) {
    return create_on_threads(n, 1);
}
BENCH_CASE("threads", BENCH_BASELINE, create_on_one_thread, TICKS);

// ---- hooks, which ask for the position as a game's would ----

#define DEFINE_BEHAVIOUR(kind) \
    TR_STRUCT(Behaviour##kind, (float, t) (float, speed)); \
    static void update_##kind(tr_world *w, tr_obj o, Behaviour##kind *self, float dt) { \
        hooks_rule(kind, &self->t, self->speed, &tr_mut(w, o, C0)->x, dt); \
    } \
    TR_COMPONENT(Behaviour##kind, .on_update = update_##kind);
HOOKS_EACH_KIND(DEFINE_BEHAVIOUR)

static void *create_hooks(size_t n) {
    cast *self = cast_create(n, (tr_world_options){0});
    for (size_t i = 0; i < n; i++) {
        tr_obj o = self->objects[i] = tr_spawn(self->w, NULL);
        tr_add(self->w, o, C0, BENCH_XYZ(i, 0));
#define ADD_BEHAVIOUR(kind) \
    if (hooks_kind_of(i) == kind) tr_add(self->w, o, Behaviour##kind, .speed = hooks_speed_of(i));
        HOOKS_EACH_KIND(ADD_BEHAVIOUR)
    }
    tr_sync(self->w);
    return self;
}
BENCH_CASE("hooks", BENCH_TROUPE, create_hooks, TICKS);
