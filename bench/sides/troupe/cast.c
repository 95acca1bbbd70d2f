// The world that troupe's cases share.
#include "cast.h"

#include <stdlib.h>

#define DEFINE(number) TR_COMPONENT(C##number);
CAST_EACH_COMPONENT(DEFINE)

cast *cast_create(size_t n, tr_world_options options) {
    if (!options.groups) options.groups = "none";
    cast *self = bench_allocate(1, sizeof *self);
    *self = (cast){.w = tr_world_create(&options), .n = n, .objects = bench_allocate(n, sizeof(tr_obj))};
    return self;
}

static void fill(cast *self, unsigned count, bool all) {
#define TYPE(number) TR_TYPE(C##number),
    const tr_type *const types[] = {CAST_EACH_COMPONENT(TYPE)};
    for (size_t i = 0; i < self->n; i++) {
        C0 values[sizeof types / sizeof *types];
        tr_component components[sizeof types / sizeof *types];
        size_t used = 0;
        for (unsigned c = 0; c < count; c++) {
            if (!all && !sweep_has(i, c)) continue;
            values[c] = (C0){BENCH_XYZ(i, c)};
            components[used++] = (tr_component){types[c], &values[c]};
        }
        self->objects[i] = tr_spawn_components(self->w, NULL, components, used);
    }
    tr_sync(self->w);
}

void cast_fill(cast *self, unsigned components) {
    fill(self, components, true);
}

void cast_fill_some(cast *self, unsigned components) {
    fill(self, components, false);
}

void cast_shuffle(cast *self) {
    if (!self->shuffled) self->shuffled = bench_allocate(self->n, sizeof(tr_obj));
    uint32_t *order = bench_shuffled(self->n);
    for (size_t i = 0; i < self->n; i++) self->shuffled[i] = self->objects[order[i]];
    free(order);
}

uint64_t cast_checksum_of(const cast *self, const tr_type *type) {
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        const void *value = tr_component_get(self->w, self->objects[i], type);
        if (value) sum += bench_digest(i, value, type->size);
    }
    return sum;
}

void cast_tick(void *state) {
    tr_tick(((cast *)state)->w);
}

uint64_t cast_checksum(void *state) {
    uint64_t sum = 0;
#define ADD(number) sum += cast_checksum_of(state, TR_TYPE(C##number));
    CAST_EACH_COMPONENT(ADD)
    return sum;
}

void cast_destroy(void *state) {
    cast *self = state;
    tr_world_destroy(self->w);
    free(self->objects);
    free(self->shuffled);
    free(self->own);
    free(self);
}
