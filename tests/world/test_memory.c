// What a world costs, and that it gives memory back.
#include "support/world.h"

TR_STRUCT(Payload, (float, values[9]));
TR_STRUCT(Burning);
TR_COMPONENT(Payload);
TR_COMPONENT(Burning, .sparse = true);

// Each block starts with its size.
enum { HEADER = 16 };
static size_t allocated;

static void release(void *context, void *block) {
    size_t *start = (size_t *)((char *)block - HEADER);
    allocated -= *start;
    free(start);
}

static void *reallocate(void *context, void *block, size_t size) {
    size_t *start = block ? (size_t *)((char *)block - HEADER) : NULL;
    allocated += size - (start ? *start : 0);
    size_t *moved = realloc(start, size + HEADER);
    if (!moved) abort();
    *moved = size;
    return (char *)moved + HEADER;
}

__attribute__((constructor)) static void count_allocations(void) {
    tr_set_allocator(&(tr_allocator){reallocate, release, NULL});
}

static void an_empty_world_is_small_and_leaves_nothing_behind(void **state) {
    const size_t before = allocated;
    tr_world *empty = tr_world_create(NULL);
    assert_true(allocated - before <= 64 << 10);
    tr_world_destroy(empty);
    assert_int_equal(allocated, before);
}

static void a_plain_object_costs_at_most_24_bytes_beyond_its_components(void **state) {
    enum { COUNT = 250000 };
    restart((tr_world_options){0});
    const size_t before = allocated;
    tr_spawn_many(w, COUNT, NULL, (Payload, NULL));
    tr_tick(w);
    assert_true(allocated - before <= COUNT * (sizeof(Payload) + 24));
}

static void a_world_that_shrinks_gives_its_memory_back_and_still_rewinds(void **state) {
    enum { COUNT = 100000 };
    const tr_obj keeper = tr_spawn_with(w, "keeper", (tr_transform, .position.x = 1)), kept = spawn_under(keeper, "kept");
    const size_t before = allocated;
    const tr_obj crowd = tr_spawn(w, NULL);
    for (int i = 0; i < COUNT; i++) {
        const tr_obj o = tr_spawn_with(w, "extra", (Payload) (Burning) (tr_transform));
        tr_set_parent(w, o, crowd);
    }
    tr_tick(w);
    const size_t peak = allocated - before;

    tr_destroy(w, crowd);
    for (int tick = 0; tick < 60; tick++) {
        tr_tick(w);
        const uint64_t hash = tr_hash(w);
        tr_tick(w);
        assert_true(tr_rewind(w, 1) && tr_hash(w) == hash);
    }
    assert_true(allocated - before < peak / 6);
    assert_at(tr_world_position(w, spawn_under(tr_find(w, "kept"), "new")), 1, 0, 0);
    assert_same(tr_parent(w, tr_find(w, "new")), kept);
}

TEST_MAIN(WORLD_TEST(an_empty_world_is_small_and_leaves_nothing_behind),
          WORLD_TEST(a_plain_object_costs_at_most_24_bytes_beyond_its_components),
          WORLD_TEST(a_world_that_shrinks_gives_its_memory_back_and_still_rewinds))
