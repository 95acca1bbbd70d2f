// The cache of world matrices gives the bits of the plain product, whatever is done and on every vector path.
#include "base/vectors.h"
#include "support/world.h"
#include "world/state.h"

TR_STRUCT(Restless);
TR_COMPONENT(Restless);

TR_SYSTEM(fidget, (read, Restless, restless) (write, tr_transform, at)) {
    at->position.y += 0.25f;
}

enum { COUNT = 150 };

typedef struct grove {
    tr_rng rng;
    tr_obj objects[COUNT];
    tr_transform *held[4]; // until the next sync point
} grove;

static int below(grove *g, int limit) {
    return (int)(tr_rng_next(&g->rng) % (uint32_t)limit);
}

static tr_transform any_transform(grove *g) {
    const tr_vec3 position = tr_rng_vec3(&g->rng, tr_v3(-9, -9, -9), tr_v3(9, 9, 9)), axis = tr_rng_direction3(&g->rng);
    const tr_vec3 scale = tr_rng_vec3(&g->rng, tr_v3(-1.1f, 0.9f, 0.9f), tr_v3(-0.9f, 1.1f, 1.1f));
    return (tr_transform){position, tr_quat_axis_angle(axis, tr_rng_range(&g->rng, 0, 6)), scale};
}

static void assert_plain_product(tr_obj o) {
    tr_obj lineage[COUNT];
    size_t depth = 0;
    for (tr_obj at = o; tr_alive(w, at); at = tr_parent(w, at)) lineage[depth++] = at;
    tr_affine expected = tr_affine_identity();
    for (size_t i = depth; i-- > 0;) {
        const tr_transform *local = tr_get(w, lineage[i], tr_transform);
        if (!local) continue;
        const tr_affine own = tr_affine_compose(local->position, local->rotation, local->scale);
        expected = i + 1 < depth ? tr_affine_mul(expected, own) : own;
    }
    const tr_affine actual = tr_world_matrix(w, o);
    assert_memory_equal(&actual, &expected, sizeof actual);
}

// Mostly under its neighbour on one side, which makes deep chains whose rows run with them or against them.
static void plant(grove *g, int i, int side) {
    const tr_transform local = any_transform(g);
    if (!tr_alive(w, g->objects[i])) g->objects[i] = tr_spawn(w, NULL);
    if (below(g, 10)) tr_add_value(w, g->objects[i], tr_transform, &local);
    if (below(g, 10)) tr_add(w, g->objects[i], Restless);
    const int parent = below(g, 30) ? (i + side + COUNT) % COUNT : below(g, COUNT);
    tr_set_parent(w, g->objects[i], g->objects[parent]);
}

static void pass_time(grove *g) {
    memset((void *)g->held, 0, sizeof g->held);
    tr_sync(w);
    if (below(g, 2)) tr_tick(w);
    if (below(g, 4) == 0) tr_rewind(w, below(g, 3));
}

static void meddle(grove *g, int side) {
    const int i = below(g, COUNT);
    const tr_obj o = g->objects[i];
    tr_transform **held = &g->held[below(g, TR_COUNT(g->held))];
    switch (below(g, 12)) {
    case 0: *held = tr_mut(w, o, tr_transform); break;
    case 1:
    case 2:
        if (*held) **held = any_transform(g);
        break;
    case 3: plant(g, i, side); break;
    case 4: tr_remove(w, o, tr_transform); break;
    case 5:
        if (!tr_alive(w, tr_first_child(w, tr_first_child(w, o)))) tr_destroy(w, o);
        break;
    case 6: tr_update_transforms(w); break;
    case 7:
        if (below(g, 3) == 0) pass_time(g);
        break;
    default: assert_plain_product(o);
    }
}

static void any_edits_leave_the_bits_of_the_plain_product_on_every_path(void **state) {
    for (int round = 0; round < test_iterations(16); round++) {
        restart((tr_world_options){.history = round & 4 ? 4 : 0});
        tr_vectors_force_baseline(round & 1);
        const int side = round & 2 ? 1 : -1;
        grove g = {.rng = tr_rng_seeded((uint64_t)round)};
        for (int i = 0; i < COUNT; i++) g.objects[i] = tr_spawn(w, NULL);
        for (int i = 0; i < COUNT; i++) plant(&g, i, side);
        tr_tick(w);
        for (int step = 0; step < 1000; step++) meddle(&g, side);
        for (int i = 0; i < COUNT; i++) assert_plain_product(g.objects[i]);
    }
}

enum { DEPTH = 2000 };

static void make_chain(tr_obj chain[DEPTH]) {
    for (int i = 0; i < DEPTH; i++) chain[i] = tr_spawn_with(w, NULL, (tr_transform, .position.x = 1));
    for (int i = 1; i < DEPTH; i++) tr_set_parent(w, chain[i], chain[i - 1]);
    tr_sync(w);
}

static void a_deep_chain_under_a_writable_transform_is_multiplied_about_once(void **state) {
    static tr_obj chain[DEPTH];
    make_chain(chain);
    const tr_obj bystander = spawn_under(tr_spawn(w, NULL), NULL);
    tr_transform *root = tr_mut(w, chain[0], tr_transform);
    for (int stride = 1; stride < DEPTH; stride += 666) {
        const uint64_t before = w->multiplications;
        root->position.y = (float)stride;
        for (int step = 0; step < DEPTH; step++) {
            const int i = step * stride % DEPTH;
            tr_add(w, bystander, tr_transform);
            assert_at(tr_world_position(w, chain[i]), (float)(i + 1), (float)stride, 0);
            tr_remove(w, bystander, tr_transform);
        }
        assert_true(w->multiplications - before < DEPTH + 200);
    }
}

static void a_chain_that_moves_from_the_bottom_up_is_multiplied_once(void **state) {
    static tr_obj chain[DEPTH];
    make_chain(chain);
    tr_update_transforms(w);
    const uint64_t before = w->multiplications;
    for (int i = DEPTH; i-- > 0;) tr_translate(w, chain[i], tr_v3(1, 0, 0));
    tr_sync(w);
    tr_update_transforms(w);
    assert_int_equal(w->state->stale.count, 0);
    assert_at(tr_world_position(w, chain[DEPTH - 1]), 2 * DEPTH, 0, 0);
    assert_int_equal(w->multiplications - before, DEPTH - 1);
}

TEST_MAIN(WORLD_TEST(any_edits_leave_the_bits_of_the_plain_product_on_every_path),
          WORLD_TEST(a_deep_chain_under_a_writable_transform_is_multiplied_about_once),
          WORLD_TEST(a_chain_that_moves_from_the_bottom_up_is_multiplied_once))
