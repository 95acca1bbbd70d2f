// Saved games on troupe, to and from memory. Every object has a name of its own, a transform that is hard to compress
// and two more components; families of eight share a parent, and some objects have a tag.
#include "cast.h"

#include <troupe/save.h>

#include <stdio.h>
#include <stdlib.h>

enum { FAMILY = 8, TAGGED_EVERY = 16 };

typedef struct game_file {
    void *bytes;
    size_t size;
} game_file;

static game_file *file_of(void *state) {
    return ((cast *)state)->own;
}

static void drop_bytes(void *state) {
    tr_bytes_free(file_of(state)->bytes);
    file_of(state)->bytes = NULL;
}

static void save(void *state) {
    game_file *file = file_of(state);
    tr_error error;
    file->bytes = tr_world_save_bytes(((cast *)state)->w, &file->size, &error);
    TR_ASSERT(file->bytes, "%s", error.message);
}

static void renew_world(void *state) {
    cast *self = state;
    tr_world_destroy(self->w);
    self->w = tr_world_create(&(tr_world_options){.groups = "none"});
}

static void load(void *state) {
    const game_file *file = file_of(state);
    tr_error error;
    TR_ASSERT(tr_world_load_bytes(((cast *)state)->w, file->bytes, file->size, NULL, &error), "%s", error.message);
}

static void furnish(cast *self, size_t i, tr_rng *rng) {
    const tr_obj o = self->objects[i];
    char name[32];
    snprintf(name, sizeof name, "creature %zu", i);
    tr_set_name(self->w, o, name);
    if (i % TAGGED_EVERY == 0) tr_set_tag(self->w, o, "leader");
    tr_transform *at = tr_add(self->w, o, tr_transform);
    at->position.x = tr_rng_float(rng) * 1000;
    at->position.y = tr_rng_float(rng) * 10;
    at->position.z = tr_rng_float(rng) * 1000;
    at->rotation = tr_quat_axis_angle(tr_v3(0, 1, 0), tr_rng_float(rng) * 6);
    if (i % FAMILY) tr_set_parent(self->w, o, self->objects[i - i % FAMILY]);
}

static void *create(size_t n) {
    cast *self = cast_create(n, (tr_world_options){0});
    cast_fill(self, 2);
    tr_rng rng = tr_rng_seeded(1);
    for (size_t i = 0; i < n; i++) furnish(self, i, &rng);
    self->own = bench_allocate(1, sizeof(game_file));
    save(self);
    return self;
}

static void destroy(void *state) {
    drop_bytes(state);
    cast_destroy(state);
}

static uint64_t checksum_loaded(void *state) {
    return tr_hash(((cast *)state)->w);
}

static uint64_t checksum_saved(void *state) {
    const uint64_t saved = checksum_loaded(state);
    renew_world(state);
    load(state);
    TR_ASSERT(checksum_loaded(state) == saved, "the world that was loaded is not the one that was saved");
    return saved;
}

BENCH_CASE("game_save", BENCH_TROUPE, create, drop_bytes, save, checksum_saved, destroy);
BENCH_CASE("game_load", BENCH_TROUPE, create, renew_world, load, checksum_loaded, destroy);
