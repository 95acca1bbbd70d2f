// Faults that the random tests or a review once found, each with its right value.
#include "support/test.h"

#include <troupe/core.h>

TR_STRUCT(Cargo, (int32_t, weight));
TR_STRUCT(Fuel, (int32_t, litres));
TR_STRUCT(Trail, (int32_t, length));
TR_STRUCT(Hull, (int32_t, plates));
TR_STRUCT(Meddler);

static int trails;

static void lay_trail(tr_world *w, tr_obj o, Trail *self) {
    trails++;
}

static void wipe_trail(tr_world *w, tr_obj o, Trail *self) {
    trails--;
}

static void meddle(tr_world *w, tr_obj o, Meddler *self) {
    tr_single(w, Fuel)->litres++;
}

TR_COMPONENT(Cargo);
TR_COMPONENT(Fuel);
TR_COMPONENT(Trail, .presentation = true, .on_attach = lay_trail, .on_detach = wipe_trail);
TR_COMPONENT(Hull, .sparse = true, .needs = TR_TYPES(Trail));
TR_COMPONENT(Meddler, .presentation = true, .on_attach = meddle);

static void an_only_child_that_is_given_its_parent_again_still_follows_it(void **state) {
    tr_world *w = tr_world_create(NULL);
    const tr_obj parent = tr_spawn_with(w, NULL, (tr_transform));
    const tr_obj child = tr_spawn(w, NULL), grandchild = tr_spawn(w, NULL);
    tr_set_parent(w, child, parent);
    tr_set_parent(w, grandchild, child);
    tr_sync(w);
    assert_true(tr_world_position(w, grandchild).x == 0);

    assert_true(tr_set_parent(w, child, parent));
    tr_translate(w, parent, tr_v3(5, 0, 0));
    assert_true(tr_world_position(w, grandchild).x == 5);
    tr_world_destroy(w);
}

static void listing_a_presentation_component_in_a_spawn_keeps_the_order_of_rows(void **state) {
    tr_world *server = tr_world_create(NULL), *client = tr_world_create(NULL);
    tr_spawn_with(server, NULL, (Cargo) (Fuel));
    const tr_obj shown = tr_spawn_with(client, NULL, (Cargo) (Trail, .length = 3) (Fuel));
    tr_spawn_with(server, NULL, (Cargo) (Fuel));
    tr_spawn_with(client, NULL, (Cargo) (Fuel));
    assert_int_equal(tr_hash(client), tr_hash(server));

    tr_component components[3];
    assert_int_equal(tr_components_of(client, shown, components, 3), 3);
    assert_ptr_equal(components[1].type, TR_TYPE(Trail));
    assert_int_equal(tr_get(client, shown, Trail)->length, 3);
    assert_int_equal(trails, 1);
    tr_world_destroy(server);
    tr_world_destroy(client);
}

static void a_component_that_comes_and_goes_between_sync_points_leaves_the_others_alone(void **state) {
    tr_world *w = tr_world_create(NULL);
    const tr_obj o = tr_spawn_with(w, NULL, (Fuel, .litres = -1));
    tr_sync(w);
    Cargo *cargo = tr_add(w, o, Cargo);
    for (int i = 0; i < 100; i++) {
        const Fuel *old = tr_get(w, o, Fuel);
        assert_true(tr_remove(w, o, Fuel));
        tr_add(w, o, Fuel, .litres = i);
        assert_int_equal(old->litres, i - 1);
        assert_ptr_equal(tr_get(w, o, Cargo), cargo);
    }
    tr_sync(w);
    assert_int_equal(tr_get(w, o, Fuel)->litres, 99);
    tr_world_destroy(w);
}

// A rewind looks only at the objects whose presentation changed lately, so this goes to the very end of its reach.
static void the_longest_rewind_detaches_and_supplies_presentation_whenever_it_comes(void **state) {
    enum { HISTORY = 3 };
    tr_world *w = tr_world_create(&(tr_world_options){.history = HISTORY});
    const tr_obj old = tr_spawn_with(w, NULL, (Hull));
    for (int round = 0; round < 2 * HISTORY; round++) {
        tr_tick(w);
        assert_true(tr_remove(w, old, Hull) && tr_remove(w, old, Trail));
        tr_spawn_with(w, NULL, (Hull));
        tr_spawn_with(w, NULL, (Trail));
        for (int i = 0; i < HISTORY; i++) tr_tick(w);
        assert_true(tr_rewind(w, 1) && tr_rewind(w, HISTORY - 1));
        assert_true(tr_has(w, old, Trail));
        assert_int_equal(trails, 1);
    }
    tr_world_destroy(w);
}

static void a_presentation_hook_cannot_write_a_singleton(void **state) {
    tr_world *w = tr_world_create(NULL);
    assert_aborts("tr_single: called from a hook of a presentation", tr_spawn_with(w, NULL, (Meddler)));
    tr_world_destroy(w);
}

TEST_MAIN(TEST(an_only_child_that_is_given_its_parent_again_still_follows_it),
          TEST(listing_a_presentation_component_in_a_spawn_keeps_the_order_of_rows),
          TEST(a_component_that_comes_and_goes_between_sync_points_leaves_the_others_alone),
          TEST(the_longest_rewind_detaches_and_supplies_presentation_whenever_it_comes),
          TEST(a_presentation_hook_cannot_write_a_singleton))
