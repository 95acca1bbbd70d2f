// Making and ending objects and worlds on troupe.
#include "cast.h"

// ---- create, create_stepwise, bulk_create ----

static void spawn_each(void *state) {
    const cast self = *(cast *)state;
    for (size_t i = 0; i < self.n; i++) {
        self.objects[i] =
            tr_spawn_with(
            self.w, NULL, (C0, BENCH_QUICK_XYZ(i, 0)) (C1, BENCH_QUICK_XYZ(i, 1)) (C2, BENCH_QUICK_XYZ(i, 2)));
    }
    tr_sync(self.w);
}

static void spawn_stepwise(void *state) {
    const cast self = *(cast *)state;
    for (size_t i = 0; i < self.n; i++) {
        tr_obj o = self.objects[i] = tr_spawn(self.w, NULL);
        tr_add(self.w, o, C0, BENCH_QUICK_XYZ(i, 0));
        tr_add(self.w, o, C1, BENCH_QUICK_XYZ(i, 1));
        tr_add(self.w, o, C2, BENCH_QUICK_XYZ(i, 2));
    }
    tr_sync(self.w);
}

static void spawn_in_bulk(void *state) {
    cast *self = state;
    const C0 *c0 = self->own;
    const C1 *c1 = (const C1 *)(c0 + self->n);
    const C2 *c2 = (const C2 *)(c1 + self->n);
    tr_spawn_many(self->w, self->n, self->objects, (C0, c0) (C1, c1) (C2, c2));
    tr_sync(self->w);
}

static void destroy_objects(tr_world *w, const tr_obj *objects, size_t n) {
    for (size_t i = 0; i < n; i++) tr_destroy(w, objects[i]);
    tr_sync(w);
}

static void empty(void *state) {
    cast *self = state;
    destroy_objects(self->w, self->objects, self->n);
}

static void *create_filled(size_t n) {
    cast *self = cast_create(n, (tr_world_options){0});
    spawn_each(self);
    return self;
}

static void *create_with_values(size_t n) {
    cast *self = create_filled(n);
    self->own = bench_quick_columns(n);
    return self;
}

static uint64_t checksum(void *state) {
    return cast_checksum(state) + tr_object_count(((cast *)state)->w);
}

BENCH_CASE("create", BENCH_TROUPE, create_filled, empty, spawn_each, checksum, cast_destroy);
BENCH_CASE("create_stepwise", BENCH_TROUPE, create_filled, empty, spawn_stepwise, checksum, cast_destroy);
BENCH_CASE("bulk_create", BENCH_TROUPE, create_with_values, empty, spawn_in_bulk, checksum, cast_destroy);

// ---- destroy ----

static void *create_empty(size_t n) {
    return cast_create(n, (tr_world_options){0});
}

static void refill(void *state) {
    spawn_each(state);
    cast_shuffle(state);
}

static void destroy_shuffled(void *state) {
    cast *self = state;
    destroy_objects(self->w, self->shuffled, self->n);
}

// Whatever outlived a step would still be counted.
static uint64_t checksum_refilled(void *state) {
    spawn_each(state);
    return checksum(state);
}

BENCH_CASE("destroy", BENCH_TROUPE, create_empty, refill, destroy_shuffled, checksum_refilled, cast_destroy);

// ---- memory, empty_world ----

static void end_world(void *state) {
    cast *self = state;
    tr_world_destroy(self->w);
    self->w = NULL;
}

static void start_world(void *state) {
    ((cast *)state)->w = tr_world_create(&(tr_world_options){.groups = "none"});
}

static void start_full_world(void *state) {
    start_world(state);
    spawn_each(state);
}

BENCH_CASE("memory", BENCH_TROUPE, create_empty, end_world, start_full_world, checksum, cast_destroy);
BENCH_CASE("empty_world", BENCH_TROUPE, create_empty, end_world, start_world, checksum_refilled, cast_destroy);
