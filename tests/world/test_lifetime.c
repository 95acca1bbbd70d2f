// The order of attach and detach hooks, and what they can do.
#include "support/world.h"

// What each hook does besides tracing is up to the test.
static void (*when_attached)(tr_obj o), (*when_detached)(tr_obj o);

#define TRACED(T, ...) \
    TR_STRUCT(T, (int32_t, n)); \
    static void attach_##T(tr_world *world, tr_obj o, T *self) { \
        trace("+%s.%s", tr_name_of(world, o), #T); \
        if (when_attached) when_attached(o); \
    } \
    static void detach_##T(tr_world *world, tr_obj o, T *self) { \
        trace("-%s.%s", tr_name_of(world, o), #T); \
        if (when_detached) when_detached(o); \
    } \
    TR_COMPONENT(T, .on_attach = attach_##T, .on_detach = detach_##T, __VA_ARGS__)

TRACED(A, );
TRACED(B, );
TRACED(Sparse, .sparse = true);
TRACED(Shown, .presentation = true);
TRACED(Needy, .needs = TR_TYPES(A));
TR_STRUCT(Rules, (int32_t, limit));

static int set_up(void **state) {
    when_attached = when_detached = NULL;
    return set_up_world(state);
}

static int tear_down(void **state) {
    when_attached = when_detached = NULL;
    return tear_down_world(state);
}

static tr_obj with_a(tr_obj parent, const char *name) {
    const tr_obj o = spawn_under(parent, name);
    tr_add(w, o, A);
    traced[0] = '\0';
    return o;
}

static void children_go_first_whatever_their_components(void **state) {
    const tr_obj parent = with_a(TR_NO_OBJ, "p"), first = spawn_under(parent, "c1"), second = with_a(parent, "c2");
    tr_add(w, parent, Shown);
    tr_add(w, parent, B);
    tr_add(w, first, Sparse);
    tr_add(w, first, B);
    with_a(second, "g");
    tr_sync(w);
    tr_destroy(w, parent);
    assert_traced("-c1.B -c1.Sparse -g.A -c2.A -p.B -p.Shown -p.A");
    assert_int_equal(tr_object_count(w), 0);
}

static void destroy_others(tr_obj o) {
    if (strcmp(tr_name_of(w, o), "c1") != 0) return;
    tr_destroy(w, tr_find(w, "unrelated"));
    tr_destroy(w, tr_find(w, "c3"));
}

static void a_cascade_finishes_when_a_hook_destroys_a_sibling_and_a_stranger(void **state) {
    const tr_obj parent = with_a(TR_NO_OBJ, "p");
    for (int i = 1; i <= 3; i++) with_a(parent, test_format("c%d", i));
    with_a(TR_NO_OBJ, "unrelated");
    when_detached = destroy_others;
    tr_destroy(w, parent);
    assert_traced("-c1.A -unrelated.A -c2.A -c3.A -p.A");
    assert_int_equal(tr_object_count(w), 0);
}

static void destroy_the_root(tr_obj o) {
    tr_destroy(w, tr_find(w, "root"));
    trace("%s", tr_alive(w, tr_find(w, "root")) ? "waits" : "gone");
}

static void destroying_an_ancestor_waits_for_the_running_destruction(void **state) {
    const tr_obj root = with_a(TR_NO_OBJ, "root");
    with_a(root, "older");
    const tr_obj middle = with_a(root, "middle");
    with_a(middle, "leaf");
    when_detached = destroy_the_root;
    tr_destroy(w, middle);
    assert_traced("-leaf.A waits -middle.A waits -older.A waits -root.A waits");
    assert_int_equal(tr_object_count(w), 0);
}

static void look_and_meddle(tr_obj o) {
    trace("%d,%d", tr_get(w, o, A)->n, tr_get(w, o, Sparse)->n);
    const tr_obj other = tr_spawn(w, NULL);
    assert_true(tr_alive(w, o) && !tr_add(w, o, B) && !tr_remove(w, o, A));
    assert_false(tr_set_parent(w, other, o) || tr_set_parent(w, o, other));
    tr_destroy(w, o);
}

static void a_dying_object_is_whole_but_takes_and_loses_nothing(void **state) {
    const tr_obj o = tr_spawn_with(w, "o", (A, .n = 1) (Sparse, .n = 2));
    tr_sync(w);
    tr_mut(w, o, Sparse)->n = 3;
    when_detached = look_and_meddle;
    tr_destroy(w, o);
    assert_traced("+o.A +o.Sparse -o.Sparse 1,3 -o.A 1,3");
}

static void read_the_rules(tr_obj o) {
    trace("%d,%d", tr_single(w, Rules)->limit, tr_alive(w, tr_spawn(w, NULL)));
}

static void singletons_outlast_the_objects_of_a_dying_world(void **state) {
    tr_single(w, Rules)->limit = 9;
    const tr_obj child = with_a(TR_NO_OBJ, "child");
    tr_set_parent(w, child, with_a(TR_NO_OBJ, "parent"));
    when_detached = read_the_rules;
    tr_world_destroy(w);
    w = NULL;
    assert_traced("-child.A 9,0 -parent.A 9,0");
}

static void destroy_it(tr_obj o) {
    tr_destroy(w, o);
}

static void a_component_destroyed_before_its_attach_began_gets_neither_hook(void **state) {
    when_attached = destroy_it;
    assert_false(tr_alive(w, tr_spawn_with(w, "o", (A) (B))));
    assert_traced("+o.A -o.A");
    assert_null(tr_add(w, tr_spawn(w, "n"), Needy));
    assert_traced("+n.A -n.A");
}

static void remove_a(tr_obj o) {
    trace("%d", tr_remove(w, o, A));
}

static void adding_gives_null_if_attach_removed_it_or_what_it_needs(void **state) {
    const tr_obj o = tr_spawn(w, "o");
    when_attached = when_detached = remove_a;
    assert_null(tr_add(w, o, A));
    assert_traced("+o.A -o.A 0 1");
    assert_null(tr_add(w, o, Needy));
    assert_int_equal(tr_components_of(w, o, NULL, 0), 0);
}

static void a_removal_whose_hook_destroys_the_object_detaches_once(void **state) {
    const tr_obj o = tr_spawn_with(w, "o", (A) (B));
    when_detached = destroy_it;
    assert_true(tr_remove(w, o, A));
    assert_traced("+o.A +o.B -o.A -o.B");
}

static void activate_it(tr_obj o) {
    tr_set_active(w, o, true);
    tr_enable(w, o, tr_get(w, o, B), true);
}

static void a_hook_that_activates_its_object_during_a_load_attaches_once(void **state) {
    const char *path = test_write_text("scene.json", "{\"objects\": [{\"name\": \"o\", \"active\": false, "
                                                     "\"components\": [{\"type\": \"A\"}, {\"type\": \"B\"}]}]}");
    when_attached = activate_it;
    assert_true(tr_scene_load(w, path, NULL));
    assert_traced("+o.A +o.B");
    assert_true(tr_is_active(w, tr_find(w, "o")));
}

static void destroy_another_later(tr_obj o) {
    tr_destroy_later(w, tr_find(w, "second"));
}

static void destroying_later_happens_when_the_tick_ends(void **state) {
    const tr_obj first = with_a(TR_NO_OBJ, "first");
    with_a(TR_NO_OBJ, "second");
    when_detached = destroy_another_later;
    tr_destroy_later(w, first);
    tr_destroy_later(w, first);
    tr_sync(w);
    assert_true(tr_alive(w, first));
    tr_tick(w);
    assert_traced("-first.A -second.A");
}

#define LIFETIME_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(LIFETIME_TEST(children_go_first_whatever_their_components),
          LIFETIME_TEST(a_cascade_finishes_when_a_hook_destroys_a_sibling_and_a_stranger),
          LIFETIME_TEST(destroying_an_ancestor_waits_for_the_running_destruction),
          LIFETIME_TEST(a_dying_object_is_whole_but_takes_and_loses_nothing),
          LIFETIME_TEST(singletons_outlast_the_objects_of_a_dying_world),
          LIFETIME_TEST(a_component_destroyed_before_its_attach_began_gets_neither_hook),
          LIFETIME_TEST(adding_gives_null_if_attach_removed_it_or_what_it_needs),
          LIFETIME_TEST(a_removal_whose_hook_destroys_the_object_detaches_once),
          LIFETIME_TEST(a_hook_that_activates_its_object_during_a_load_attaches_once),
          LIFETIME_TEST(destroying_later_happens_when_the_tick_ends))
