// Computing all stale world matrices in one pass.
//
// They go in batches, through a few short loops: one finds the transforms, one composes four at a time, and one
// multiplies, while it asks for the next batch's memory. The operations and their order are those of tr_affine_compose
// and tr_affine_mul, and so the bits are too.
#include "world/matrices.h"

enum {
    BATCH = 64,
    LOOK_AHEAD = 32,          // in the stale list
    CACHED_OBJECTS = 1 << 15, // whose links and slots need no looking ahead
};

// Parents come before their children.
typedef struct batch {
    size_t count;
    uint32_t indices[BATCH];
    tr_columns *results[BATCH];
    const tr_columns *aboves[BATCH]; // NULL for a root
    const tr_transform *locals[BATCH];
} batch;

// The axes of a batch's local matrices, number by number.
typedef struct axes {
    _Alignas(tr_four) float x[3][BATCH], y[3][BATCH], z[3][BATCH];
} axes;

// Stands in for a missing transform.
static const tr_transform nowhere = {.rotation.w = 1, .scale = {.x = 1, .y = 1, .z = 1}};

TR_ALWAYS_INLINE void load_across(const tr_transform *const locals[4], size_t offset, tr_four result[4]) {
    for (int i = 0; i < 4; i++) result[i] = tr_four_at((const char *)locals[i] + offset);
    tr_four_transpose(result);
}

TR_ALWAYS_INLINE void store_axis(float axis[3][BATCH], size_t first, tr_four x, tr_four y, tr_four z, tr_four scale) {
    const tr_four scaled[] = {x * scale, y * scale, z * scale};
    for (int i = 0; i < 3; i++) memcpy(&axis[i][first], &scaled[i], sizeof(tr_four));
}

TR_ALWAYS_INLINE void compose_four(axes *own, const tr_transform *const *locals, size_t first) {
    tr_four q[4], scale[4]; // which starts with the rotation's last float
    load_across(locals + first, offsetof(tr_transform, rotation), q);
    load_across(locals + first, sizeof(tr_transform) - sizeof(tr_four), scale);
    const tr_four x = q[0], y = q[1], z = q[2], w = q[3], x2 = x + x, y2 = y + y, z2 = z + z;
    store_axis(own->x, first, 1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2, scale[1]);
    store_axis(own->y, first, x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2, scale[2]);
    store_axis(own->z, first, x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2), scale[3]);
}

TR_ALWAYS_INLINE tr_vec3 axis_at(float axis[3][BATCH], size_t i) {
    return tr_v3(axis[0][i], axis[1][i], axis[2][i]);
}

TR_ALWAYS_INLINE tr_four direction(const tr_columns *m, tr_vec3 v) {
    return m->x * v.x + m->y * v.y + m->z * v.z;
}

TR_ALWAYS_INLINE void compute(tr_world *w, const batch *objects, const batch *next) {
    const size_t count = objects->count, coming = next->count;
    axes own;
    for (size_t i = 0; i < count; i += 4) compose_four(&own, objects->locals, i);

    size_t multiplications = count;
    for (size_t i = 0; i < count; i++) {
        if (TR_LIKELY_(i < coming)) {
            __builtin_prefetch(next->results[i], 1);
            __builtin_prefetch(next->aboves[i]);
            __builtin_prefetch(&next->locals[i]->position);
            __builtin_prefetch(&next->locals[i]->scale.z);
        }
        const tr_columns *above = objects->aboves[i];
        const tr_transform *local = objects->locals[i];
        if (TR_LIKELY_(above && local != &nowhere)) {
            *objects->results[i] =
                (tr_columns){direction(above, axis_at(own.x, i)), direction(above, axis_at(own.y, i)),
                             direction(above, axis_at(own.z, i)), direction(above, local->position) + above->position};
            continue;
        }
        multiplications--;
        *objects->results[i] =
            above
                ? *above
                : tr_columns_of((tr_affine){axis_at(own.x, i), axis_at(own.y, i), axis_at(own.z, i), local->position});
    }
    w->multiplications += multiplications;
}

TR_AVX2 static void compute_with_avx2(tr_world *w, const batch *objects, const batch *next) {
    compute(w, objects, next);
}

static void find_locals(const tr_world *w, batch *objects) {
    const size_t count = objects->count;
    for (size_t i = 0; i < count; i++) {
        const tr_transform *local = tr_get(w, tr_handle(w, objects->indices[i]), tr_transform);
        objects->locals[i] = local ? local : &nowhere;
    }
    for (size_t i = count; i % 4; i++) objects->locals[i] = &nowhere;
}

// Of two batches, computes the one that was waiting, and lets `filled` wait. Returns the one to fill next.
static batch *hand_in(tr_world *w, batch pair[2], batch *filled, size_t count) {
    batch *waiting = filled == pair ? pair + 1 : pair;
    filled->count = count;
    find_locals(w, filled);
    if (TR_HAS_AVX2)
        compute_with_avx2(w, waiting, filled);
    else
        compute(w, waiting, filled);
    return waiting;
}

// ---- Finding an order ----

// Objects count as fresh once they are in a batch.
typedef struct pass {
    tr_world *w;
    tr_forest forest;
    batch *pair, *filling;
    size_t count; // in that one
} pass;

TR_ALWAYS_INLINE pass begin(tr_world *w, batch pair[2]) {
    pair[1].count = 0;
    return (pass){w, tr_forest_of(w), pair, pair, 0};
}

TR_ALWAYS_INLINE void finish(const pass *self) {
    hand_in(self->w, self->pair, hand_in(self->w, self->pair, self->filling, self->count), 0);
}

// Takes a stale object into a batch, unless it has to wait.
TR_ALWAYS_INLINE bool take(pass *self, uint32_t index, unsigned flags_after) {
    const tr_forest *f = &self->forest;
    const uint32_t parent = tr_forest_links(f, index)->parent;
    if (TR_UNLIKELY_((f->flags[index] & TR_MATRIX_OPEN) || !(f->flags[parent] & TR_MATRIX_FRESH))) return false;
    tr_forest_set_flags(f, index, flags_after);
    self->filling->indices[self->count] = index;
    self->filling->results[self->count] = tr_forest_matrix(f, index, true);
    self->filling->aboves[self->count] = parent ? tr_forest_matrix(f, parent, false) : NULL;
    if (TR_UNLIKELY_(++self->count == BATCH)) {
        self->filling = hand_in(self->w, self->pair, self->filling, BATCH);
        self->count = 0;
    }
    return true;
}

// Goes through the stale list once, and leaves in it those that have to wait.
static void take_in_order(tr_world *w) {
    batch pair[2];
    pass self = begin(w, pair);
    const tr_forest *f = &self.forest;
    const uint32_t count = w->state->stale.count;
    uint32_t *listed = tr_cell_data(w, w->state->stale.cell), kept = 0;
    const bool scattered = count < w->state->matrix_flags.count / 4 && w->state->linked_count > CACHED_OBJECTS;
    for (uint32_t i = 0; i < count; i++) {
        if (TR_UNLIKELY_(scattered) && i + LOOK_AHEAD < count) {
            __builtin_prefetch(&w->store.directory.slots[listed[i + LOOK_AHEAD]]);
            if (f->flags[listed[i + LOOK_AHEAD]] & TR_MATRIX_LINKED)
                __builtin_prefetch(tr_forest_links(f, listed[i + LOOK_AHEAD]));
        }
        const uint32_t index = listed[i];
        const unsigned flags = f->flags[index];
        if (TR_UNLIKELY_((flags & (TR_MATRIX_LINKED | TR_MATRIX_FRESH)) != TR_MATRIX_LINKED))
            tr_forest_set_flags(f, index, flags - TR_MATRIX_LISTED);
        else if (!take(&self, index, TR_MATRIX_LINKED | TR_MATRIX_FRESH))
            listed[kept++] = index;
    }
    finish(&self);
    tr_span_write(w, w->state->stale, 0, kept, sizeof *listed);
    w->state->stale.count = kept;
}

// For children that were listed before their parents: takes each subtree whose top is ready, and leaves it listed.
static void take_by_subtree(tr_world *w) {
    batch pair[2];
    pass self = begin(w, pair);
    const uint32_t *listed = tr_span_items(w, w->state->stale);
    for (uint32_t i = 0; i < w->state->stale.count; i++) {
        if (self.forest.flags[listed[i]] & TR_MATRIX_FRESH) continue;
        for (uint32_t index = listed[i]; index;)
            index = tr_walk(w, index, listed[i], take(&self, index, self.forest.flags[index] | TR_MATRIX_FRESH));
    }
    finish(&self);
}

void tr_update_transforms(const tr_world *world) {
    tr_world *w = tr_for_caching(world);
    if (w->shared) return;
    tr_spoil_opened(w);
    if (w->state->stale.count) take_in_order(w);
    if (w->state->stale.count == 0) return;
    take_by_subtree(w);
    take_in_order(w); // which leaves only what is at or under an open transform
}
