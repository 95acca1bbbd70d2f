// Saving and restoring on troupe: a tick of a world with a history saves, and tr_rewind restores.
#include "cast.h"

static void change_all(void *state) {
    cast *self = state;
    for (size_t i = 0; i < self->n; i++) {
        C0 *c0 = tr_mut(self->w, self->objects[i], C0);
        C1 *c1 = tr_mut(self->w, self->objects[i], C1);
        C2 *c2 = tr_mut(self->w, self->objects[i], C2);
        HISTORY_RULE(c0), HISTORY_RULE(c1), HISTORY_RULE(c2);
    }
}

static void change_some(void *state) {
    cast *self = state;
    for (size_t left = bench_one_percent(self->n); left > 0; left--) {
        tr_obj o = self->objects[bench_draw(&self->draws, self->n)];
        C0 *c0 = tr_mut(self->w, o, C0);
        HISTORY_RULE(c0);
    }
}

static void play(cast *self, void (*change)(void *), int ticks) {
    for (int i = 0; i < ticks; i++) {
        change(self);
        tr_tick(self->w);
    }
}

static void *create(size_t n, void (*change)(void *)) {
    cast *self = cast_create(n, (tr_world_options){.history = HISTORY_TICKS});
    cast_fill(self, 3);
    play(self, change, HISTORY_SLOTS);
    return self;
}

static void *create_all(size_t n) {
    return create(n, change_all);
}

static void *create_some(size_t n) {
    return create(n, change_some);
}

static void play_all(void *state) {
    play(state, change_all, HISTORY_TICKS_PER_RESTORE);
}

static void play_some(void *state) {
    play(state, change_some, HISTORY_TICKS_PER_RESTORE);
}

static void restore(void *state) {
    tr_rewind(((cast *)state)->w, 1);
}

static uint64_t checksum(void *state) {
    uint64_t present = cast_checksum(state);
    restore(state);
    return present + cast_checksum(state);
}

BENCH_CASE("save_all", BENCH_TROUPE, create_all, change_all, cast_tick, checksum, cast_destroy);
BENCH_CASE("save_1pct", BENCH_TROUPE, create_some, change_some, cast_tick, checksum, cast_destroy);
BENCH_CASE("restore_all", BENCH_TROUPE, create_all, play_all, restore, checksum, cast_destroy);
BENCH_CASE("restore_1pct", BENCH_TROUPE, create_some, play_some, restore, checksum, cast_destroy);
