// Handles, names, tags, active flags, the hierarchy and clones.
#include "support/world.h"
#include "world/objects.h"

TR_STRUCT(Aim, (tr_obj, at) (tr_list(tr_obj), also));
TR_STRUCT(Bell, (int32_t, pitch));
TR_STRUCT(Halo, (tr_opaque, texture) (float, size));

static void bell_attach(tr_world *world, tr_obj o, Bell *self) {
    trace("%s:%d:%d", tr_name_of(world, o), self->pitch, tr_alive(world, tr_first_child(world, o)));
}

TR_COMPONENT(Aim);
TR_COMPONENT(Bell, .multiple = true, .on_attach = bell_attach);
TR_COMPONENT(Halo, .presentation = true);

static void dead_zero_and_forged_handles_are_safe_everywhere(void **state) {
    const tr_obj dead = tr_spawn_with(w, "gone", (Aim) (tr_transform)), living = tr_spawn_with(w, "here", (Aim));
    tr_destroy(w, dead);
    const uint64_t before = tr_hash(w);
    const tr_obj handles[] = {dead, TR_NO_OBJ, {dead.index, dead.generation + 1}, {0, 1}, {50, 0}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        const tr_obj o = handles[i];
        assert_false(tr_alive(w, o) || tr_is_active(w, o) || tr_has(w, o, Aim) || tr_remove(w, o, Aim));
        assert_true(!tr_mut(w, o, Aim) && !tr_add(w, o, Aim) && !tr_add(w, o, Halo) && !tr_get(w, o, Bell));
        assert_false(tr_set_parent(w, o, living) || tr_send(w, o, Bell) || tr_bubble(w, o, Bell));
        assert_false(tr_alive(w, tr_clone(w, o)) || tr_alive(w, tr_parent(w, o)) || tr_alive(w, tr_next_tagged(w, o)));
        assert_string_equal(tr_name_of(w, o), "");
        assert_at(tr_world_position(w, o), 0, 0, 0);
        tr_set_name(w, o, "x");
        tr_set_tag(w, o, "x");
        tr_set_active(w, o, false);
        tr_teleport(w, o, tr_v3(1, 1, 1));
        tr_destroy_later(w, o);
        tr_destroy(w, o);
    }
    assert_false(tr_set_parent(w, living, dead));
    assert_int_equal(tr_hash(w), before);
}

static void a_slot_whose_generation_wraps_never_revives_a_handle(void **state) {
    const tr_obj first = tr_spawn(w, NULL);
    tr_destroy(w, first);
    tr_slot_write(w, first.index)->generation = UINT32_MAX - 2; // as after four billion more lives
    tr_obj old[8] = {first};
    for (int i = 1; i < 8; i++) {
        old[i] = tr_spawn(w, NULL);
        assert_int_equal(old[i].index == first.index, i <= 3);
        for (int j = 0; j < i; j++) assert_false(tr_alive(w, old[j]));
        assert_true(tr_alive(w, old[i]));
        tr_destroy(w, old[i]);
    }
    assert_false(tr_alive(w, (tr_obj){first.index, 0}));
}

static void a_name_finds_the_object_that_has_held_it_longest(void **state) {
    const tr_obj a = tr_spawn(w, "other"), b = tr_spawn(w, "守卫"), c = tr_spawn(w, "守卫");
    tr_set_name(w, a, "守卫");
    tr_set_name(w, b, "守卫"); // no change
    assert_same(tr_find(w, "守卫"), b);
    assert_false(tr_alive(w, tr_find(w, "other")));
    tr_destroy(w, b);
    assert_same(tr_find(w, "守卫"), c);
    tr_set_name(w, c, NULL);
    assert_same(tr_find(w, "守卫"), a);
    assert_string_equal(tr_name_of(w, c), "");
    assert_false(tr_alive(w, tr_find(w, "")) || tr_alive(w, tr_find(w, NULL)));
}

static void thousands_of_names_come_and_go(void **state) {
    enum { COUNT = 3000 };
    static tr_obj objects[COUNT];
    for (int i = 0; i < COUNT; i++) objects[i] = tr_spawn(w, test_format("object %d", i));
    for (int i = 0; i < COUNT; i += 3) tr_destroy(w, objects[i]);
    for (int i = 0; i < COUNT; i++)
        assert_same(tr_find(w, test_format("object %d", i)), i % 3 ? objects[i] : TR_NO_OBJ);
}

static void a_tag_leads_through_all_its_bearers(void **state) {
    for (int i = 0; i < 4; i++) tr_set_tag(w, tr_spawn(w, test_format("%d", i)), "enemy");
    tr_set_tag(w, tr_find(w, "1"), "friend");
    for (tr_obj o = tr_find_tagged(w, "enemy"); tr_alive(w, o); o = tr_next_tagged(w, o)) trace("%s", tr_name_of(w, o));
    assert_traced("0 2 3");
    assert_string_equal(tr_tag_of(w, tr_find_tagged(w, "friend")), "friend");
}

static void trace_subtree(tr_obj root) {
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root)) trace("%s", tr_name_of(w, o));
}

static void children_keep_their_order_and_cycles_are_refused(void **state) {
    const tr_obj root = tr_spawn(w, "root"), a = spawn_under(root, "a"), b = spawn_under(root, "b");
    const tr_obj under_a = spawn_under(a, "a1");
    spawn_under(root, "c");
    assert_false(tr_set_parent(w, root, under_a) || tr_set_parent(w, a, a));
    assert_true(tr_set_parent(w, a, root)); // to the end
    trace_subtree(root);
    assert_traced("root b c a a1");
    assert_true(tr_set_parent(w, b, TR_NO_OBJ));
    assert_false(tr_alive(w, tr_next_sibling(w, b)) || tr_alive(w, tr_parent(w, b)));
    trace_subtree(a);
    assert_traced("a a1");
}

static void an_object_is_active_if_it_and_its_ancestors_are(void **state) {
    const tr_obj root = tr_spawn(w, NULL), middle = spawn_under(root, NULL), leaf = spawn_under(middle, NULL);
    tr_set_active(w, middle, false);
    tr_set_active(w, root, false);
    tr_set_active(w, root, true);
    assert_true(!tr_is_active(w, leaf) && tr_is_active_self(w, leaf) && !tr_is_active_self(w, middle));
    tr_set_parent(w, leaf, root);
    assert_true(tr_is_active(w, leaf));
    tr_set_parent(w, leaf, middle);
    assert_false(tr_is_active(w, leaf));
}

static void a_clone_points_into_its_own_subtree_and_keeps_the_flags(void **state) {
    const tr_obj outside = tr_spawn(w, "outside"), top = spawn_under(outside, "top"), child = spawn_under(top, "child");
    tr_set_tag(w, child, "part");
    tr_add(w, top, Bell, .pitch = 1);
    tr_enable(w, child, tr_add(w, child, Bell, .pitch = 2), false);
    tr_add(w, child, Bell, .pitch = 3);
    Aim *aim = tr_add(w, top, Aim, .at = child);
    tr_list_push(w, &aim->also, tr_obj, outside);
    tr_list_push(w, &aim->also, tr_obj, top);
    tr_add(w, top, Halo, .texture.pointer = aim, .size = 2);
    tr_set_active(w, child, false);
    traced[0] = '\0';

    const tr_obj copy = tr_clone(w, top), copied_child = tr_first_child(w, copy);
    assert_traced("top:1:1 child:2:0 child:3:0");
    assert_same(tr_next_sibling(w, top), copy);
    const Aim *copied = tr_get(w, copy, Aim);
    assert_same(copied->at, copied_child);
    assert_same(*tr_list_get(w, &copied->also, 0), outside);
    assert_same(*tr_list_get(w, &copied->also, 1), copy);
    assert_same(*tr_list_get(w, &aim->also, 1), top);
    assert_true(!tr_get(w, copy, Halo)->texture.pointer && tr_get(w, copy, Halo)->size == 2);
    assert_true(!tr_is_active_self(w, copied_child) && tr_same(tr_next_tagged(w, child), copied_child));
    tr_each (w, copied_child, Bell, bell) assert_int_equal(tr_enabled(w, copied_child, bell), bell->pitch == 3);
}

static void no_walk_of_a_deep_chain_recurses(void **state) {
    enum { DEPTH = 50000 };
    const tr_obj root = tr_spawn(w, NULL);
    tr_obj leaf = root;
    for (int i = 0; i < DEPTH; i++) tr_add(w, leaf = spawn_under(leaf, NULL), tr_transform, .position.x = 1);
    assert_at(tr_world_position(w, leaf), DEPTH, 0, 0);
    tr_set_active(w, root, false);
    assert_false(tr_is_active(w, leaf) || tr_set_parent(w, root, leaf));
    tr_destroy(w, tr_clone(w, root));
    tr_update_transforms(w);
    tr_destroy(w, root);
    assert_int_equal(tr_object_count(w), 0);
}

TEST_MAIN(WORLD_TEST(dead_zero_and_forged_handles_are_safe_everywhere),
          WORLD_TEST(a_slot_whose_generation_wraps_never_revives_a_handle),
          WORLD_TEST(a_name_finds_the_object_that_has_held_it_longest), WORLD_TEST(thousands_of_names_come_and_go),
          WORLD_TEST(a_tag_leads_through_all_its_bearers), WORLD_TEST(children_keep_their_order_and_cycles_are_refused),
          WORLD_TEST(an_object_is_active_if_it_and_its_ancestors_are),
          WORLD_TEST(a_clone_points_into_its_own_subtree_and_keeps_the_flags),
          WORLD_TEST(no_walk_of_a_deep_chain_recurses))
