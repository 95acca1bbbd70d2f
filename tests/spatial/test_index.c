// The spatial index: its searches against brute force, and its life in a world.
#include "support/allocator.h"
#include "support/world.h"

#include <float.h>
#include <troupe/body.h>
#include <troupe/index.h>

enum { MOST = 6000 };
static tr_search_hit hits[MOST];

static tr_obj place(float x, float y, float radius, uint32_t layers) {
    return tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, y, 0))
                                  (tr_indexed, .radius = radius, .layers = layers));
}

static tr_search everything(void) {
    return tr_search_in(w, tr_get_single(w, tr_spatial_index), TR_ALL_LAYERS, TR_NO_OBJ);
}

static size_t indexed_count(void) {
    return tr_search_circle(everything(), tr_v2(0, 0), INFINITY, hits, MOST);
}

static void each_search_finds_what_it_says(void **state) {
    const tr_obj small = place(3, 0, 0.5f, 1), large = place(10, 0, 4, 2), point = place(0, 4, 0, 1);
    tr_tick(w);
    assert_int_equal(tr_search_circle(everything(), tr_v2(0, 0), 2.5f, hits, 8), 1);
    assert_true(tr_same(hits[0].obj, small) && hits[0].distance == 3 && hits[0].position.x == 3 && hits[0].layers == 1);
    assert_int_equal(tr_search_box(everything(), tr_rect_of(4, -1, 2, 2), hits, 8), 1);
    assert_true(tr_same(hits[0].obj, large) && hits[0].distance == 5);
    assert_int_equal(tr_search_box(everything(), tr_rect_of(5, 3, 2, 2), hits, 8), 0); // a corner, short of the circle
    assert_int_equal(tr_search_nearest(everything(), tr_v2(0, 0), 9, hits, 8), 2);
    assert_true(tr_same(hits[0].obj, small) && tr_same(hits[1].obj, point) && hits[1].distance == 4);
    assert_int_equal(tr_search_ray(everything(), tr_v2(12, 0), tr_v2(0, 0), hits, 8), 2);
    assert_true(tr_same(hits[0].obj, large) && hits[0].distance == 0 && hits[1].distance == 8.5f);
    assert_int_equal(tr_search_ray(everything(), tr_v2(0, 0), tr_v2(2.4f, 0), hits, 8), 0);
    assert_int_equal(tr_search_ray(everything(), tr_v2(9, 1), tr_v2(9, 1), hits, 8), 1);

    const tr_search others = tr_search_in(w, tr_get_single(w, tr_spatial_index), 1, small);
    assert_int_equal(tr_search_nearest(others, tr_v2(9, 0), INFINITY, hits, 8), 1);
    assert_same(hits[0].obj, point);
    assert_int_equal(tr_search_nearest(others, tr_v2(9, 0), INFINITY, NULL, 0), 0);
}

static void it_holds_the_active_objects_at_their_world_positions(void **state) {
    const tr_obj parent = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(100, 0, 0)));
    const tr_obj child = place(1, 2, 0, 1), off = place(0, 0, 0, 1);
    tr_set_parent(w, child, parent);
    tr_set_active(w, place(0, 0, 0, 1), false);
    tr_enable(w, off, tr_get(w, off, tr_indexed), false);
    assert_int_equal(indexed_count(), 0);
    tr_index_sync(w);
    assert_int_equal(indexed_count(), 1);
    assert_true(tr_same(hits[0].obj, child) && hits[0].position.x == 101 && hits[0].position.y == 2);
    tr_destroy(w, parent);
    tr_tick(w);
    assert_int_equal(indexed_count(), 0);
}

static void what_is_not_a_number_is_left_out_and_finds_nothing(void **state) {
    place(NAN, 0, 1, 1);
    place(0, -INFINITY, 1, 1);
    place(0, 0, NAN, 1);
    place(1, 0, -5, 1);
    place(FLT_MAX, 0, INFINITY, 2);
    tr_tick(w);
    assert_int_equal(indexed_count(), 3);
    assert_int_equal(tr_search_circle(everything(), tr_v2(1, 0), 0, hits, 8), 2);
    for (int i = 0; i < 2; i++) {
        const tr_vec2 nowhere = i ? tr_v2(NAN, 0) : tr_v2(0, INFINITY), origin = {0, 0};
        const float no_size = i ? NAN : -1;
        assert_int_equal(tr_search_circle(everything(), nowhere, 9, hits, 8), 0);
        assert_int_equal(tr_search_circle(everything(), origin, no_size, hits, 8), 0);
        assert_int_equal(tr_search_nearest(everything(), nowhere, INFINITY, hits, 8), 0);
        assert_int_equal(tr_search_nearest(everything(), origin, no_size, hits, 8), 0);
        assert_int_equal(tr_search_box(everything(), tr_rect_of(nowhere.x, nowhere.y, 1, 1), hits, 8), 0);
        assert_int_equal(tr_search_box(everything(), tr_rect_of(0, 0, 1, no_size), hits, 8), 0);
        assert_int_equal(tr_search_ray(everything(), origin, nowhere, hits, 8), 0);
        assert_int_equal(tr_search_ray(everything(), nowhere, origin, hits, 8), 0);
    }
}

// ---- Against brute force ----

typedef enum layout { EVEN, LATTICE, ONE_SPOT, WITH_OUTLIERS, ALL_SCALES, LAYOUTS } layout;
typedef enum kind { CIRCLE, BOX, NEAREST, RAY, KINDS } kind;

static float coordinate(test_random *random, layout how) {
    const float even = test_random_float(random, -20, 20);
    if (how == LATTICE) return floorf(even / 4);
    if (how == ONE_SPOT) return 0.1f;
    if (how == WITH_OUTLIERS && test_random_below(random, 100) == 0) return even < 0 ? -FLT_MAX : 1e30f;
    return how == ALL_SCALES ? ldexpf(even, test_random_int(random, -150, 120)) : even;
}

// The distance that a hit on the object would have, or NaN for a miss.
static float expected_distance(kind what, tr_vec2 at, tr_vec2 other, tr_obj o) {
    const tr_vec3 c = tr_get(w, o, tr_transform)->position;
    const double r = tr_get(w, o, tr_indexed)->radius, x = (double)c.x - at.x, y = (double)c.y - at.y;
    const float apart = (float)sqrt(x * x + y * y);
    if (what == CIRCLE) return x * x + y * y <= (other.x + r) * (other.x + r) ? apart : NAN;
    if (what == NEAREST) return apart <= other.x ? apart : NAN;
    if (what == BOX) {
        const double right = (double)at.x + other.x, top = (double)at.y + other.y;
        const double dx = c.x - fmin(fmax(c.x, at.x), right), dy = c.y - fmin(fmax(c.y, at.y), top);
        const double mx = c.x - (at.x + right) / 2, my = c.y - (at.y + top) / 2;
        return dx * dx + dy * dy <= r * r ? (float)sqrt(mx * mx + my * my) : NAN;
    }
    const double dx = (double)other.x - at.x, dy = (double)other.y - at.y, length = sqrt(dx * dx + dy * dy);
    const double ux = length > 0 ? dx / length : 1, uy = length > 0 ? dy / length : 0;
    const double along = x * ux + y * uy, aside = x * uy - y * ux, half = sqrt(r * r - aside * aside);
    const float entry = (float)fmax(along - half, 0);
    return along + half >= 0 && entry <= (float)length ? entry : NAN;
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static size_t check_one_search(test_random *random, layout how, kind what, tr_obj except) {
    tr_vec2 at, other;
    at.x = coordinate(random, test_random_below(random, 4) ? how : EVEN);
    at.y = coordinate(random, how);
    other.x = what == RAY ? coordinate(random, how) : fabsf(coordinate(random, how));
    other.y = what == RAY ? coordinate(random, how) : fabsf(coordinate(random, how));
    const uint32_t layers = 1 + test_random_below(random, 7);
    const size_t capacity = test_random_below(random, 2) ? MOST : 1 + test_random_below(random, 9);
    const tr_search search = tr_search_in(w, tr_get_single(w, tr_spatial_index), layers, except);
    const size_t found = what == CIRCLE ? tr_search_circle(search, at, other.x, hits, capacity)
                         : what == BOX ? tr_search_box(search, tr_rect_of(at.x, at.y, other.x, other.y), hits, capacity)
                         : what == NEAREST ? tr_search_nearest(search, at, other.x, hits, capacity)
                                           : tr_search_ray(search, at, other, hits, capacity);

    static float distances[MOST];
    bool wanted[MOST] = {false};
    size_t count = 0;
    tr_each_object (w, o) {
        distances[count] = expected_distance(what, at, other, o);
        wanted[o.index] =
            !isnan(distances[count]) && (tr_get(w, o, tr_indexed)->layers & layers) && !tr_same(o, except);
        count += wanted[o.index];
    }
    qsort(distances, count, sizeof *distances, by_value);
    assert_int_equal(found, count < capacity ? count : capacity);
    for (size_t i = 0; i < found; i++) {
        assert_true(wanted[hits[i].obj.index]);
        wanted[hits[i].obj.index] = false;
        assert_true(hits[i].distance == expected_distance(what, at, other, hits[i].obj));
        if (what == NEAREST || what == RAY) assert_true(hits[i].distance == distances[i]);
    }
    return found;
}

static void searches_agree_with_brute_force(void **state) {
    test_random random = {3};
    static const int counts[] = {0, 1, 7, 8, 9, 64, 65, 513, 1500};
    size_t found[KINDS] = {0};
    for (int round = 0; round < test_iterations(45); round++) {
        restart((tr_world_options){.groups = ""});
        const layout how = (layout)(round % LAYOUTS);
        tr_obj last = TR_NO_OBJ;
        for (int i = 0; i < counts[round % 9]; i++) {
            const float x = coordinate(&random, how), y = coordinate(&random, how);
            const float radius = test_random_below(&random, 3) ? fabsf(coordinate(&random, how)) / 8 : 0;
            last = place(x, y, radius, test_random_below(&random, 8));
        }
        tr_tick(w);
        for (int i = 0; i < 80; i++) found[i % KINDS] += check_one_search(&random, how, (kind)(i % KINDS), last);
    }
    for (int what = 0; what < KINDS; what++) assert_true(found[what] > 1000);
}

// What keeps a search short: the boxes at the bottom of the tree are small, also beside an object that is far away.
static void neighbours_lie_together_in_the_tree(void **state) {
    test_random random = {4};
    for (int i = 0; i < 4096; i++) {
        const float x = test_random_float(&random, 0, 64);
        place(x, test_random_float(&random, 0, 64), 0, 1);
    }
    place(FLT_MAX, 1e20f, 0, 1);
    tr_tick(w);
    const tr_index_node *leaves = tr_list_items(w, &tr_get_single(w, tr_spatial_index)->nodes);
    int large = 0;
    for (int i = 0; i < 512; i++) large += tr_vec2_distance(leaves[i].low, leaves[i].high) > 10;
    assert_int_in_range(large, 0, 5);
}

// ---- In a running world ----

TR_STRUCT(Drifter, (tr_vec2, velocity) (uint32_t, seen));
TR_COMPONENT(Drifter);

// What it leaves depends on the order of the hits.
static void note(Drifter *drifter, const tr_search_hit *found, size_t count) {
    for (size_t i = 0; i < count; i++) drifter->seen = drifter->seen * 31 + found[i].obj.index;
}

TR_SYSTEM(drift, (write, Drifter, drifter) (write, tr_transform, at) (read_single, tr_spatial_index, index),
          .group = "drift") {
    tr_search_hit near[3];
    const tr_search search = tr_search_in(it, index, 1, it.obj);
    note(drifter, near, tr_search_circle(search, tr_v2(at->position.x, at->position.y), 1, near, 3));
    at->position.x += (float)(drifter->seen % 5) * 0.1f - 0.2f;
}

// A hook runs before the tick's update, and so reads what the tick before left.
TR_STRUCT(Lookout);
static void look_out(tr_world *world, tr_obj obj, Lookout *self, float dt) {
    tr_search_hit near[4];
    const tr_search search = tr_search_in(world, tr_get_single(world, tr_spatial_index), 1, obj);
    note(tr_mut(world, obj, Drifter), near, tr_search_nearest(search, tr_v2(9, 9), INFINITY, near, 4));
}
TR_COMPONENT(Lookout, .on_update = look_out);

static void start_drifting(int threads) {
    restart((tr_world_options){.threads = threads, .history = 4, .groups = "drift"});
    for (int i = 0; i < 5000; i++) tr_add(w, place((float)(i % 71), (float)(i % 67), 0.2f, 1), Drifter);
    tr_spawn_with(w, NULL, (Drifter) (Lookout));
}

static uint64_t hash_after(int ticks) {
    for (int i = 0; i < ticks; i++) tr_tick(w);
    return tr_hash(w);
}

static void it_is_the_same_on_any_threads_after_a_rewind_and_in_a_restored_world(void **state) {
    start_drifting(1);
    const uint64_t expected = hash_after(5);
    start_drifting(3);
    hash_after(2);
    tr_snapshot *snapshot = tr_snapshot_take(w);
    assert_int_equal(hash_after(3), expected);
    assert_true(tr_rewind(w, 3));
    assert_int_equal(hash_after(3), expected);

    restart((tr_world_options){.groups = "drift"});
    tr_snapshot_restore(w, snapshot);
    tr_snapshot_free(snapshot);
    assert_int_equal(hash_after(3), expected);
}

static void a_steady_tick_allocates_nothing(void **state) {
    start_drifting(2);
    hash_after(12);
    int left = 1000;
    test_ration_memory(&left);
    for (int i = 0; i < 4; i++) tr_tick(w);
    tr_set_allocator(NULL);
    assert_int_equal(left, 1000);
}

static void a_world_that_does_not_use_it_has_none(void **state) {
    tr_spawn_with(w, NULL, (tr_transform));
    tr_tick(w);
    assert_null(tr_world_module(w, "tr_index"));
    assert_ptr_equal(tr_get_single(w, tr_spatial_index), TR_TYPE(tr_spatial_index)->defaults);
    assert_int_equal(indexed_count(), 0);
}

static void a_scene_holds_the_components_and_not_the_index(void **state) {
    place(1, 2, 3, 4);
    tr_tick(w);
    const char *path = test_scratch_path("indexed.json");
    assert_true(tr_scene_save(w, path, NULL));
    assert_contains(test_read_text(path), "\"Indexed\"");
    assert_null(strstr(test_read_text(path), "singletons"));
    restart((tr_world_options){.groups = ""});
    assert_true(tr_scene_load(w, path, NULL));
    tr_tick(w);
    assert_int_equal(indexed_count(), 1);
}

TEST_MAIN(WORLD_TEST(each_search_finds_what_it_says), WORLD_TEST(it_holds_the_active_objects_at_their_world_positions),
          WORLD_TEST(what_is_not_a_number_is_left_out_and_finds_nothing), WORLD_TEST(searches_agree_with_brute_force),
          WORLD_TEST(neighbours_lie_together_in_the_tree),
          WORLD_TEST(it_is_the_same_on_any_threads_after_a_rewind_and_in_a_restored_world),
          WORLD_TEST(a_steady_tick_allocates_nothing), WORLD_TEST(a_world_that_does_not_use_it_has_none),
          WORLD_TEST(a_scene_holds_the_components_and_not_the_index))
