// The hierarchy on troupe. A system writes all transforms, and tr_mut a few; troupe finds out for itself what moved.
#include "cast.h"

TR_SYSTEM(nudge, (write, tr_transform, at), .group = "hierarchy") {
    at->position.x += TREE_NUDGE;
}

static void *create(size_t n) {
    cast *self = cast_create(n, (tr_world_options){.groups = "hierarchy"});
    for (size_t i = 0; i < n; i++) {
        tree_local local = tree_first_local(i);
        self->objects[i] = tr_spawn_with(
            self->w, NULL, (tr_transform, .position = local.position, .rotation = local.rotation, .scale = local.scale));
        if (!tree_is_root(i)) tr_set_parent(self->w, self->objects[i], self->objects[tree_parent_of(i)]);
    }
    tr_sync(self->w);
    tr_update_transforms(self->w);
    return self;
}

static void move_all(void *state) {
    cast *self = state;
    tr_tick(self->w);
    tr_update_transforms(self->w);
}

static void move_some(void *state) {
    cast *self = state;
    for (size_t left = bench_one_percent(self->n); left > 0; left--) {
        tr_obj o = self->objects[bench_draw(&self->draws, self->n)];
        tr_mut(self->w, o, tr_transform)->position.x += TREE_NUDGE;
    }
    tr_sync(self->w);
    tr_update_transforms(self->w);
}

static uint64_t checksum(void *state) {
    const cast *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        tr_affine matrix = tr_world_matrix(self->w, self->objects[i]);
        sum += bench_digest(i, &matrix, sizeof matrix);
    }
    return sum;
}

BENCH_CASE("hierarchy_all", BENCH_TROUPE, create, NULL, move_all, checksum, cast_destroy);
BENCH_CASE("hierarchy_1pct", BENCH_TROUPE, create, NULL, move_some, checksum, cast_destroy);
