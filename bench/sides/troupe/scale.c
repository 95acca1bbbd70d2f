// Worlds that are large in one way each. The baseline does the same work on as many objects, in a world that is not.
#include "cast.h"
#include "scale/multitude.h"

#include <dlfcn.h>

enum { SETS = 10000, KINDS_PER_SET = 4, CHAIN_DEPTH = 10000 };

static const tr_type *kinds[MULTITUDE_TYPES];

static void load_kinds(void) {
    if (kinds[0]) return;
    TR_ASSERT(dlopen(BENCH_MULTITUDE_MODULE, RTLD_NOW), "%s: build the target troupe_bench_scale", dlerror());
    for (int k = 0; k < MULTITUDE_TYPES; k++) {
        char name[16];
        snprintf(name, sizeof name, "Kind%03d", k);
        kinds[k] = tr_type_find(name);
    }
}

// `variety` is the number of types, sets or systems, or the size of a family.
static cast *create(size_t n, const char *groups, size_t variety) {
    cast *self = cast_create(n, (tr_world_options){.groups = groups});
    self->own = bench_allocate(1, sizeof variety);
    *(size_t *)self->own = variety;
    return self;
}

static size_t variety_of(const cast *self) {
    return *(const size_t *)self->own;
}

static void destroy_objects(cast *self) {
    for (size_t i = 0; i < self->n; i++) tr_destroy(self->w, self->objects[i]);
    tr_sync(self->w);
}

// Registers a workload's two sides. `make` takes the number of objects and the variety.
#define SCALE_CASES(name, make, large, plain, ...) \
    static void *create_##name(size_t n) { \
        return make(n, large); \
    } \
    static void *create_plain_##name(size_t n) { \
        return make(n, plain); \
    } \
    __attribute__((constructor)) static void register_##name(void) { \
        bench_register((bench_case){#name, BENCH_TROUPE, create_##name, __VA_ARGS__, cast_destroy}); \
        bench_register((bench_case){#name, BENCH_BASELINE, create_plain_##name, __VA_ARGS__, cast_destroy}); \
    } \
    _Static_assert(1, "takes a semicolon")

// ---- scale_types, scale_sets: the objects of the last step are destroyed, and new ones are spawned, moved and read
// ----

// An object has C0 and C1, and `count` kinds, one for each digit of `set` in the given base.
static void live(cast *self, unsigned count, size_t base) {
    destroy_objects(self);
    const size_t variety = variety_of(self);
    for (size_t i = 0; i < self->n; i++) {
        tr_component components[2 + KINDS_PER_SET] = {{TR_TYPE(C0), &(C0){BENCH_QUICK_XYZ(i, 0)}},
                                                      {TR_TYPE(C1), &(C1){BENCH_QUICK_XYZ(i, 1)}}};
        size_t set = bench_hash(i) % variety;
        for (unsigned k = 0; k < count; k++, set /= base) components[2 + k].type = kinds[k * base + set % base];
        self->objects[i] = tr_spawn_components(self->w, NULL, components, 2 + count);
    }
    tr_tick(self->w);
    for (size_t i = 0; i < self->n; i++) tr_mut(self->w, self->objects[i], C0)->y += 1;
    tr_sync(self->w);
}

static void live_with_types(void *state) {
    live(state, 1, MULTITUDE_TYPES);
}

static void live_with_sets(void *state) {
    live(state, KINDS_PER_SET, 10);
}

static cast *create_moving(size_t n, size_t variety) {
    load_kinds();
    return create(n, "move", variety);
}

SCALE_CASES(scale_types, create_moving, MULTITUDE_TYPES, 1, NULL, live_with_types, cast_checksum);
SCALE_CASES(scale_sets, create_moving, SETS, 1, NULL, live_with_sets, cast_checksum);

// ---- scale_systems: a tick, in which each object is visited by one system ----

static const tr_type *kind_of(const cast *self, size_t object) {
    return kinds[object % variety_of(self)];
}

static cast *create_aging(size_t n, size_t systems) {
    load_kinds();
    cast *self = create(n, systems > 1 ? "multitude" : "alone", systems);
    for (size_t i = 0; i < n; i++) {
        self->objects[i] = tr_spawn_components(self->w, NULL, &(tr_component){kind_of(self, i), NULL}, 1);
    }
    tr_sync(self->w);
    return self;
}

static uint64_t checksum_of_ages(void *state) {
    const cast *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        sum += bench_digest(i, tr_component_get(self->w, self->objects[i], kind_of(self, i)), sizeof(float));
    }
    return sum;
}

SCALE_CASES(scale_systems, create_aging, MULTITUDE_SYSTEMS, 1, NULL, cast_tick, checksum_of_ages);

// ---- scale_children, scale_depth: the families of the last step are destroyed, and new ones are built and moved ----

// Only a family's root is away from its parent's origin, so all objects are at one place whatever the families are.
static void raise_families(cast *self, bool chains) {
    destroy_objects(self);
    const size_t size = variety_of(self);
    for (size_t i = 0; i < self->n; i++) {
        tr_obj o = self->objects[i] = tr_spawn_with(self->w, NULL, (tr_transform));
        if (i % size) tr_set_parent(self->w, o, self->objects[chains ? i - 1 : i - i % size]);
    }
    tr_sync(self->w);
    tr_update_transforms(self->w);
    for (size_t i = 0; i < self->n; i += size) tr_mut(self->w, self->objects[i], tr_transform)->position.x += 1;
    tr_sync(self->w);
    tr_update_transforms(self->w);
}

static void raise_children(void *state) {
    raise_families(state, false);
}

static void raise_chains(void *state) {
    raise_families(state, true);
}

static cast *create_families(size_t n, size_t size) {
    return create(n, NULL, size);
}

static uint64_t checksum_of_places(void *state) {
    const cast *self = state;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        tr_vec3 place = tr_world_position(self->w, self->objects[i]);
        sum += bench_digest(i, &place, sizeof place);
    }
    return sum;
}

SCALE_CASES(scale_children, create_families, n, TREE_SIZE, NULL, raise_children, checksum_of_places);
SCALE_CASES(scale_depth, create_families, CHAIN_DEPTH, TREE_SIZE, NULL, raise_chains, checksum_of_places);
