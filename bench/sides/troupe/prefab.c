// Spawning a prefab, against cloning the same objects: a named tree of ten, each with three components.
#include "cast.h"

#include <stdlib.h>
#include <unistd.h>

enum { TREE = 10 };

typedef struct nursery {
    tr_prefab prefab;
    tr_obj original;
} nursery;

static tr_obj plant(tr_world *w) {
    tr_obj tree[TREE];
    for (unsigned i = 0; i < TREE; i++) {
        const C0 values[] = {{BENCH_XYZ(i, 0)}, {BENCH_XYZ(i, 1)}, {BENCH_XYZ(i, 2)}};
        const tr_component components[] = {
            {TR_TYPE(C0), &values[0]}, {TR_TYPE(C1), &values[1]}, {TR_TYPE(C2), &values[2]}};
        tree[i] = tr_spawn_components(w, i ? "branch" : "trunk", components, 3);
        if (i > 0) tr_set_parent(w, tree[i], tree[(i - 1) / 3]);
    }
    return tree[0];
}

// A new world with the tree, and with the prefab that is made of it in its cache.
static void renew(void *state) {
    cast *self = state;
    nursery *own = self->own;
    tr_prefabs *prefabs = tr_world_prefabs(self->w);
    tr_world *w = tr_world_create(&(tr_world_options){.groups = "none"});
    tr_world_set_prefabs(w, prefabs);
    tr_world_destroy(self->w);
    self->w = w;
    own->original = plant(w);
    tr_sync(w);
}

static void *create(size_t n) {
    cast *self = cast_create(n, (tr_world_options){0});
    nursery *own = self->own = bench_allocate(1, sizeof *own);
    char path[] = "/tmp/troupe-bench-XXXXXX";
    const int file = mkstemp(path);
    TR_ASSERT(file >= 0 && close(file) == 0, "cannot make a file for the prefab in /tmp");
    tr_error error;
    own->prefab = tr_prefab_at(path);
    own->original = plant(self->w);
    const bool ok =
        tr_scene_save(self->w, path, &error) && tr_prefabs_load(tr_world_prefabs(self->w), own->prefab, &error);
    unlink(path);
    TR_ASSERT(ok, "%s", error.message);
    return self;
}

static void spawn_trees(void *state) {
    const cast *self = state;
    for (size_t i = 0; i < self->n; i += TREE) tr_spawn_prefab(self->w, ((nursery *)self->own)->prefab, NULL);
    tr_sync(self->w);
}

static void clone_trees(void *state) {
    const cast *self = state;
    for (size_t i = 0; i < self->n; i += TREE) tr_clone(self->w, ((nursery *)self->own)->original);
    tr_sync(self->w);
}

static uint64_t checksum(void *state) {
    tr_world *w = ((cast *)state)->w;
    uint64_t sum = 0;
    tr_each_object (w, o, .with = TR_TYPES(C0, C1, C2)) {
        const tr_obj parent = tr_alive(w, tr_parent(w, o)) ? tr_parent(w, o) : o;
        sum += bench_digest_unnamed(tr_get(w, o, C0), tr_get(w, o, C1), tr_get(w, parent, C2));
    }
    return sum;
}

BENCH_CASE("prefab_spawn", BENCH_TROUPE, create, renew, spawn_trees, checksum, cast_destroy);
BENCH_CASE("prefab_spawn", BENCH_BASELINE, create, renew, clone_trees, checksum, cast_destroy);
