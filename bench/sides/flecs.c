// Every workload on flecs, which has no snapshots. Sweeps go through cached queries, which cost less than its systems.
#ifdef BENCH_HAS_FLECS // the linter reads this file either way

#include "rules.h"

#include <flecs.h>

#include <stdlib.h>

enum { COMPONENTS = FRAGMENTED_COMPONENTS, MAX_QUERIES = HOOKS_KINDS };

/// A world, and its entities in the order of the workload's objects.
typedef struct flock {
    ecs_world_t *world;
    size_t n;
    ecs_entity_t *entities, *shuffled;
    ecs_entity_t c[COMPONENTS], local, matrix;
    ecs_query_t *queries[MAX_QUERIES]; // the world owns them
    int query_count;
    uint64_t draws;
    float sum;
    void *own; // a block of the case's own
} flock;

// A low id gets flecs's fastest lookups.
static ecs_entity_t add_component(ecs_world_t *world, const char *name, size_t size) {
    ecs_entity_t entity = ecs_entity(world, {.name = name, .use_low_id = true});
    return ecs_component(world, {.entity = entity, .type = {.size = (ecs_size_t)size, .alignment = _Alignof(float)}});
}

static void add_components(flock *self) {
    for (int c = 0; c < COMPONENTS; c++) {
        self->c[c] = add_component(self->world, (char[]){'C', (char)('0' + c), 0}, sizeof(tr_vec3));
    }
}

static void add_query(flock *self, ecs_entity_t first, ecs_entity_t second) {
    self->queries[self->query_count++] =
        ecs_query(self->world, {.entity = ecs_new(self->world), .terms = {{.id = first}, {.id = second}}});
}

static void *create_empty(size_t n) {
    flock *self = bench_allocate(1, sizeof *self);
    *self = (flock){ecs_init(), n, .entities = bench_allocate(n, sizeof(ecs_entity_t))};
    add_components(self);
    return self;
}

// The first `components` of C0, C1 and so on: all of them, or those that sweep_has allows.
static flock *create_filled(size_t n, unsigned components, bool all) {
    flock *self = create_empty(n);
    for (size_t i = 0; i < n; i++) {
        ecs_entity_t entity = self->entities[i] = ecs_new(self->world);
        for (unsigned c = 0; c < components; c++) {
            if (!all && !sweep_has(i, c)) continue;
            ecs_set_id(self->world, entity, self->c[c], sizeof(tr_vec3), &(tr_vec3){BENCH_XYZ(i, c)});
        }
    }
    return self;
}

static void shuffle(flock *self) {
    if (!self->shuffled) self->shuffled = bench_allocate(self->n, sizeof(ecs_entity_t));
    uint32_t *order = bench_shuffled(self->n);
    for (size_t i = 0; i < self->n; i++) self->shuffled[i] = self->entities[order[i]];
    free(order);
}

static uint64_t checksum_of(const flock *self, ecs_entity_t component, size_t size) {
    uint64_t sum = 0;
    for (size_t i = 0; i < self->n; i++) {
        const void *value = ecs_get_id(self->world, self->entities[i], component);
        if (value) sum += bench_digest(i, value, size);
    }
    return sum;
}

static uint64_t checksum(void *state) {
    const flock *self = state;
    uint64_t sum = 0;
    for (int c = 0; c < COMPONENTS; c++) sum += checksum_of(self, self->c[c], sizeof(tr_vec3));
    return sum;
}

static void destroy(void *state) {
    flock *self = state;
    ecs_fini(self->world);
    free(self->entities);
    free(self->shuffled);
    free(self->own);
    free(self);
}

// ---- Sweeps. The loops are functions of their own because, inlined, they would lose their `restrict`. ----

__attribute__((noinline)) static void sweep(tr_vec3 *restrict to, const tr_vec3 *restrict from, int32_t n, float dt) {
    for (int32_t i = 0; i < n; i++) SWEEP_RULE(&to[i], &from[i], dt);
}

static void run_sweeps(void *state) {
    flock *self = state;
    for (int q = 0; q < self->query_count; q++) {
        for (ecs_iter_t it = ecs_query_iter(self->world, self->queries[q]); ecs_query_next(&it);) {
            sweep(ecs_field(&it, tr_vec3, 0), ecs_field(&it, tr_vec3, 1), it.count, BENCH_DT);
        }
    }
}

static void *create_iterate2(size_t n) {
    flock *self = create_filled(n, ITERATE2_COMPONENTS, true);
    add_query(self, self->c[0], self->c[1]);
    return self;
}

static void *create_fragmented(size_t n) {
    flock *self = create_filled(n, FRAGMENTED_COMPONENTS, false);
    add_query(self, self->c[0], self->c[1]);
    return self;
}

static void *create_mixed7(size_t n) {
    flock *self = create_filled(n, MIXED7_COMPONENTS, false);
#define ADD_QUERY(to, from) add_query(self, self->c[to], self->c[from]);
    MIXED7_EACH_SYSTEM(ADD_QUERY)
    return self;
}

BENCH_CASE("iterate2", BENCH_FLECS, create_iterate2, NULL, run_sweeps, checksum, destroy);
BENCH_CASE("fragmented", BENCH_FLECS, create_fragmented, NULL, run_sweeps, checksum, destroy);
BENCH_CASE("mixed7", BENCH_FLECS, create_mixed7, NULL, run_sweeps, checksum, destroy);

// ---- Hooks: a query for each kind of behaviour ----

typedef struct behaviour {
    float t, speed;
} behaviour;

static void *create_hooks(size_t n) {
    flock *self = create_filled(n, 1, true);
    ecs_entity_t kinds[HOOKS_KINDS];
    for (int k = 0; k < HOOKS_KINDS; k++) {
        kinds[k] = add_component(self->world, NULL, sizeof(behaviour));
        add_query(self, kinds[k], self->c[0]);
    }
    for (size_t i = 0; i < n; i++) {
        behaviour first = {.speed = hooks_speed_of(i)};
        ecs_set_id(self->world, self->entities[i], kinds[hooks_kind_of(i) - 1], sizeof first, &first);
    }
    return self;
}

__attribute__((noinline)) static void behave(int kind, behaviour *restrict own, tr_vec3 *restrict positions,
                                             int32_t n) {
    for (int32_t i = 0; i < n; i++) hooks_rule(kind, &own[i].t, own[i].speed, &positions[i].x, BENCH_DT);
}

static void run_hooks(void *state) {
    flock *self = state;
    for (int k = 0; k < HOOKS_KINDS; k++) {
        for (ecs_iter_t it = ecs_query_iter(self->world, self->queries[k]); ecs_query_next(&it);) {
            behave(k + 1, ecs_field(&it, behaviour, 0), ecs_field(&it, tr_vec3, 1), it.count);
        }
    }
}

BENCH_CASE("hooks", BENCH_FLECS, create_hooks, NULL, run_hooks, checksum, destroy);

// ---- Lifetime ----

// Made in its final table, an entity never moves.
static void spawn_each(void *state) {
    const flock self = *(flock *)state;
    ecs_table_t *table = ecs_table_find(self.world, self.c, 3);
    for (size_t i = 0; i < self.n; i++) {
        ecs_entity_t entity = self.entities[i] = ecs_new_w_table(self.world, table);
        for (unsigned c = 0; c < 3; c++) {
            *(tr_vec3 *)ecs_get_mut_id(self.world, entity, self.c[c]) = (tr_vec3){BENCH_QUICK_XYZ(i, c)};
        }
    }
}

static void spawn_stepwise(void *state) {
    const flock self = *(flock *)state;
    for (size_t i = 0; i < self.n; i++) {
        ecs_entity_t entity = self.entities[i] = ecs_new(self.world);
        for (unsigned c = 0; c < 3; c++) {
            ecs_set_id(self.world, entity, self.c[c], sizeof(tr_vec3), &(tr_vec3){BENCH_QUICK_XYZ(i, c)});
        }
    }
}

static void spawn_in_bulk(void *state) {
    flock *self = state;
    tr_vec3 *values = self->own;
    ecs_bulk_desc_t bulk = {.count = (int32_t)self->n,
                            .ids = {self->c[0], self->c[1], self->c[2]},
                            .data = (void *[]){values, values + self->n, values + 2 * self->n}};
    memcpy(self->entities, ecs_bulk_init(self->world, &bulk), self->n * sizeof(ecs_entity_t));
}

static void delete_entities(ecs_world_t *world, const ecs_entity_t *entities, size_t n) {
    for (size_t i = 0; i < n; i++) ecs_delete(world, entities[i]);
}

static void empty(void *state) {
    flock *self = state;
    delete_entities(self->world, self->entities, self->n);
}

static void *create_spawned(size_t n) {
    flock *self = create_empty(n);
    spawn_each(self);
    return self;
}

static void *create_with_values(size_t n) {
    flock *self = create_spawned(n);
    self->own = bench_quick_columns(n);
    return self;
}

static void refill(void *state) {
    spawn_each(state);
    shuffle(state);
}

static void delete_shuffled(void *state) {
    flock *self = state;
    delete_entities(self->world, self->shuffled, self->n);
}

static void end_world(void *state) {
    ecs_fini(((flock *)state)->world);
}

static void start_world(void *state) {
    ((flock *)state)->world = ecs_init();
}

static void start_full_world(void *state) {
    start_world(state);
    add_components(state);
    spawn_each(state);
}

static uint64_t checksum_with_count(void *state) {
    const flock *self = state;
    return checksum(state) + (uint64_t)ecs_count_id(self->world, self->c[0]);
}

static uint64_t checksum_refilled(void *state) {
    spawn_each(state);
    return checksum_with_count(state);
}

static uint64_t checksum_first_filled(void *state) {
    add_components(state);
    return checksum_refilled(state);
}

BENCH_CASE("create", BENCH_FLECS, create_spawned, empty, spawn_each, checksum_with_count, destroy);
BENCH_CASE("create_stepwise", BENCH_FLECS, create_spawned, empty, spawn_stepwise, checksum_with_count, destroy);
BENCH_CASE("bulk_create", BENCH_FLECS, create_with_values, empty, spawn_in_bulk, checksum_with_count, destroy);
BENCH_CASE("destroy", BENCH_FLECS, create_empty, refill, delete_shuffled, checksum_refilled, destroy);
BENCH_CASE("memory", BENCH_FLECS, create_empty, end_world, start_full_world, checksum_with_count, destroy);
BENCH_CASE("empty_world", BENCH_FLECS, create_empty, end_world, start_world, checksum_first_filled, destroy);

// ---- Access through shuffled handles ----

static void *create_with_three(size_t n) {
    flock *self = create_filled(n, 3, true);
    shuffle(self);
    return self;
}

static void *create_with_four(size_t n) {
    flock *self = create_filled(n, 4, true);
    shuffle(self);
    return self;
}

static void *create_with_sparse_fifth(size_t n) {
    flock *self = create_with_four(n);
    ecs_add_id(self->world, self->c[4], EcsDontFragment);
    return self;
}

static void add_fifth(const flock *self) {
    for (size_t i = 0; i < self->n; i++) {
        ecs_set_id(self->world, self->shuffled[i], self->c[4], sizeof(tr_vec3), &(tr_vec3){BENCH_QUICK_XYZ(i, 4)});
    }
}

static void add_remove(void *state) {
    const flock self = *(flock *)state;
    add_fifth(&self);
    for (size_t i = 0; i < self.n; i++) ecs_remove_id(self.world, self.shuffled[i], self.c[4]);
}

static uint64_t checksum_added(void *state) {
    const flock *self = state;
    uint64_t before = checksum(state);
    add_fifth(self);
    return before + checksum_of(self, self->c[4], sizeof(tr_vec3));
}

static void sum_shuffled(void *state) {
    const flock self = *(flock *)state;
    float sum = 0;
    for (size_t i = 0; i < self.n; i++) sum += ((tr_vec3 *)ecs_get_mut_id(self.world, self.shuffled[i], self.c[0]))->x;
    ((flock *)state)->sum = sum;
}

static uint64_t checksum_of_sum(void *state) {
    return bench_digest(0, &((flock *)state)->sum, sizeof(float));
}

BENCH_CASE("add_remove", BENCH_FLECS, create_with_four, NULL, add_remove, checksum_added, destroy);
BENCH_CASE("add_remove_sparse", BENCH_FLECS, create_with_sparse_fifth, NULL, add_remove, checksum_added, destroy);
BENCH_CASE("random_get", BENCH_FLECS, create_with_three, NULL, sum_shuffled, checksum_of_sum, destroy);

// ---- Hierarchy: the Parent storage, which flecs has for many small trees, swept depth by depth ----

static tr_affine *matrix_of(const flock *self, ecs_entity_t entity) {
    return ecs_get_mut_id(self->world, entity, self->matrix);
}

__attribute__((flatten)) static void update_all(const flock *self) {
    for (ecs_iter_t it = ecs_query_iter(self->world, self->queries[0]); ecs_query_next(&it);) {
        const tree_local *locals = ecs_field(&it, tree_local, 0);
        tr_affine *matrices = ecs_field(&it, tr_affine, 1);
        const EcsParent *parents = ecs_field(&it, EcsParent, 2);
        for (int32_t i = 0; i < it.count; i++) {
            matrices[i] = tree_rule(parents ? matrix_of(self, parents[i].value) : NULL, &locals[i]);
        }
    }
}

static void *create_trees(size_t n) {
    flock *self = create_empty(n);
    ecs_world_t *world = self->world;
    self->local = add_component(world, "Local", sizeof(tree_local));
    self->matrix = add_component(world, "Matrix", sizeof(tr_affine));
    for (size_t i = 0; i < n; i++) {
        tree_local local = tree_first_local(i);
        self->entities[i] =
            tree_is_root(i) ? ecs_new(world) : ecs_new_w_parent(world, self->entities[tree_parent_of(i)], NULL);
        ecs_set_id(world, self->entities[i], self->local, sizeof local, &local);
        ecs_add_id(world, self->entities[i], self->matrix);
    }
    ecs_query_desc_t by_depth = {
        .entity = ecs_new(world),
        .terms = {{.id = self->local}, {.id = self->matrix}, {.id = ecs_id(EcsParent), .oper = EcsOptional}},
        .group_by = EcsParentDepth,
        .flags = EcsQueryGroupByOrdered,
    };
    self->queries[self->query_count++] = ecs_query_init(world, &by_depth);
    self->own = bench_allocate(bench_one_percent(n), sizeof(ecs_entity_t));
    update_all(self);
    return self;
}

static void move_all(void *state) {
    const flock *self = state;
    for (ecs_iter_t it = ecs_query_iter(self->world, self->queries[0]); ecs_query_next(&it);) {
        tree_local *locals = ecs_field(&it, tree_local, 0);
        for (int32_t i = 0; i < it.count; i++) locals[i].position.x += TREE_NUDGE;
    }
    update_all(self);
}

__attribute__((flatten)) static void update_subtree(const flock *self, ecs_entity_t entity, const tr_affine *above) {
    tr_affine *matrix = matrix_of(self, entity);
    *matrix = tree_rule(above, ecs_get_mut_id(self->world, entity, self->local));
    if (!flecs_components_get(self->world, ecs_childof(entity))) return; // a leaf
    ecs_entities_t children = ecs_get_ordered_children(self->world, entity);
    for (int32_t i = 0; i < children.count; i++) update_subtree(self, children.ids[i], matrix);
}

static void move_some(void *state) {
    flock *self = state;
    ecs_entity_t *dirty = self->own;
    const size_t count = bench_one_percent(self->n);
    for (size_t i = 0; i < count; i++) {
        dirty[i] = self->entities[bench_draw(&self->draws, self->n)];
        ((tree_local *)ecs_get_mut_id(self->world, dirty[i], self->local))->position.x += TREE_NUDGE;
    }
    for (size_t i = 0; i < count; i++) {
        ecs_entity_t parent = ecs_get_parent(self->world, dirty[i]);
        update_subtree(self, dirty[i], parent ? matrix_of(self, parent) : NULL);
    }
}

static uint64_t checksum_of_matrices(void *state) {
    return checksum_of(state, ((flock *)state)->matrix, sizeof(tr_affine));
}

BENCH_CASE("hierarchy_all", BENCH_FLECS, create_trees, NULL, move_all, checksum_of_matrices, destroy);
BENCH_CASE("hierarchy_1pct", BENCH_FLECS, create_trees, NULL, move_some, checksum_of_matrices, destroy);

// ---- JSON. The text is the flock's own block, and flecs allocates it with malloc. ----

static void describe_components(flock *self) {
    const ecs_entity_t f32 = ecs_id(ecs_f32_t);
    for (int c = 0; c < 3; c++) {
        ecs_struct(self->world,
                   {.entity = self->c[c],
                    .members = {{.name = "x", .type = f32}, {.name = "y", .type = f32}, {.name = "z", .type = f32}}});
    }
}

static void drop_text(void *state) {
    flock *self = state;
    free(self->own);
    self->own = NULL;
}

static void save(void *state) {
    flock *self = state;
    self->own = ecs_world_to_json(self->world, NULL);
}

static void renew_world(void *state) {
    end_world(state);
    start_world(state);
    add_components(state);
    describe_components(state);
}

static void load(void *state) {
    flock *self = state;
    if (!ecs_world_from_json(self->world, self->own, NULL)) abort(); // flecs has logged why
}

static void *create_saved(size_t n) {
    flock *self = create_filled(n, 3, true);
    describe_components(self);
    save(self);
    return self;
}

static uint64_t checksum_loaded(void *state) {
    const flock *self = state;
    uint64_t sum = 0;
    for (ecs_iter_t it = ecs_each_id(self->world, self->c[0]); ecs_each_next(&it);) {
        for (int32_t i = 0; i < it.count; i++) {
            const void *c[3];
            for (int k = 0; k < 3; k++) c[k] = ecs_get_id(self->world, it.entities[i], self->c[k]);
            sum += bench_digest_unnamed(c[0], c[1], c[2]);
        }
    }
    return sum;
}

static uint64_t checksum_saved(void *state) {
    renew_world(state);
    load(state);
    return checksum_loaded(state);
}

BENCH_CASE("json_save", BENCH_FLECS, create_saved, drop_text, save, checksum_saved, destroy);
BENCH_CASE("json_load", BENCH_FLECS, create_saved, renew_world, load, checksum_loaded, destroy);

#endif
