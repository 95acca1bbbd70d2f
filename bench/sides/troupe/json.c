// Scene files on troupe, to and from memory. The text is the cast's own block.
#include "cast.h"

#include <string.h>

static void drop_text(void *state) {
    cast *self = state;
    tr_bytes_free(self->own);
    self->own = NULL;
}

static void save(void *state) {
    cast *self = state;
    tr_error error;
    self->own = tr_scene_save_text(self->w, NULL, &error);
    TR_ASSERT(self->own, "%s", error.message);
}

static void destroy(void *state) {
    drop_text(state);
    cast_destroy(state);
}

static void renew_world(void *state) {
    cast *self = state;
    tr_world_destroy(self->w);
    self->w = tr_world_create(&(tr_world_options){.groups = "none"});
}

static void load(void *state) {
    cast *self = state;
    tr_error error;
    TR_ASSERT(tr_scene_load_text(self->w, self->own, strlen(self->own), NULL, &error), "%s", error.message);
}

static void *create(size_t n) {
    cast *self = cast_create(n, (tr_world_options){0});
    cast_fill(self, 3);
    save(self);
    return self;
}

static uint64_t checksum_loaded(void *state) {
    tr_world *w = ((cast *)state)->w;
    uint64_t sum = 0;
    tr_each_object (w, o, .with = TR_TYPES(C0, C1, C2)) {
        sum += bench_digest_unnamed(tr_get(w, o, C0), tr_get(w, o, C1), tr_get(w, o, C2));
    }
    return sum;
}

static uint64_t checksum_saved(void *state) {
    renew_world(state);
    load(state);
    return checksum_loaded(state);
}

BENCH_CASE("json_save", BENCH_TROUPE, create, drop_text, save, checksum_saved, destroy);
BENCH_CASE("json_load", BENCH_TROUPE, create, renew_world, load, checksum_loaded, destroy);
