// Triggers, and the events that overlaps send.
#include "spatial/level.h"

#include "spatial/box_tree.h"

// Writes E, S or L for each event.
TR_STRUCT(Witness, (char, heard[64]) (tr_obj, other) (uint32_t, layers) (int32_t, count) (bool, destroys));

static void hear(tr_world *w, tr_obj o, Witness *self, tr_event *event) {
    const tr_overlap *overlap = tr_event_as(event, tr_overlap);
    if (self->count < 63) self->heard[self->count] = "ESL"[overlap->phase];
    self->count++;
    self->other = overlap->other;
    self->layers = overlap->layers;
    if (self->destroys) tr_destroy(w, overlap->other);
}
TR_COMPONENT(Witness, .on_event = hear);

static tr_world *w;

static void begin(void) {
    tr_world_destroy(w);
    w = tr_world_create(&(tr_world_options){.history = 8});
}

#define HEARD(o) tr_get(w, o, Witness)->heard

static tr_obj add_flyer(float x, float y, float speed) {
    tr_obj o = level_spawn(w, x, y);
    tr_body *body = tr_mut(w, o, tr_body);
    body->gravity = 0;
    body->velocity.x = speed;
    tr_add(w, o, Witness);
    return o;
}

static tr_obj add_trigger(tr_rect box, uint32_t layers) {
    tr_obj o = tr_spawn(w, "trigger");
    tr_add(w, o, tr_trigger, .box = box, .layers = layers);
    tr_add(w, o, Witness);
    return o;
}

static void run(int ticks) {
    while (ticks-- > 0) tr_tick(w);
}

static void both_sides_hear_enter_stay_and_leave(void **state) {
    begin();
    tr_obj body = add_flyer(0, 0, 60), trigger = add_trigger(tr_rect_of(2, 0, 2, 1), 8);
    run(4);
    assert_string_equal(HEARD(body), "ESS");
    run(1);
    assert_string_equal(HEARD(body), "ESSL");
    run(3);
    assert_string_equal(HEARD(trigger), "ESSL");
    assert_true(tr_same(tr_get(w, body, Witness)->other, trigger) && tr_get(w, body, Witness)->layers == 8);
    assert_true(tr_same(tr_get(w, trigger, Witness)->other, body) && tr_get(w, trigger, Witness)->layers == 1);
}

static void only_sensed_layers_are_heard_and_touching_is_no_overlap(void **state) {
    begin();
    tr_obj body = add_flyer(0, 0, 0), unsensed = add_trigger(tr_rect_of(0, 0, 1, 1), 2);
    tr_obj beside = add_trigger(tr_rect_of(0.35f, 0, 1, 1), 1);
    tr_mut(w, body, tr_body)->senses = 1;
    tr_add(w, body, tr_trigger); // its own
    run(2);
    assert_string_equal(HEARD(body), "");
    assert_string_equal(HEARD(unsensed), "ES");
    assert_string_equal(HEARD(beside), "");
}

static void a_thin_trigger_a_tile_and_a_body_are_noticed_at_any_speed(void **state) {
    begin();
    LEVEL(w, "      ^   ");
    tr_obj over_tile = add_flyer(0, 0, 9000), above_tile = add_flyer(-5, 0.6f, 9000);
    tr_mut(w, over_tile, tr_body)->senses = tr_mut(w, above_tile, tr_body)->senses = HAZARD;
    tr_obj through_wire = add_flyer(0, 10, 9000);
    add_trigger(tr_rect_of(77, 9, 0, 5), 2);
    tr_obj rightward = add_flyer(0, 20, 5000), leftward = add_flyer(100, 20, -5000);
    tr_obj leader = add_flyer(3, 30, 5000), follower = add_flyer(0, 30, 5000);
    run(3);
    assert_string_equal(HEARD(over_tile), "EL");
    assert_string_equal(HEARD(above_tile), "");
    assert_string_equal(HEARD(through_wire), "EL");
    assert_string_equal(HEARD(rightward), "EL");
    assert_string_equal(HEARD(leftward), "EL");
    assert_string_equal(HEARD(leader), ""); // their paths overlap, but never at one time
    assert_string_equal(HEARD(follower), "");
}

static void a_trigger_behind_a_wall_or_under_a_hill_is_not_reached(void **state) {
    begin();
    LEVEL(w, "   /\\    #  ", "  /##\\   #  ", "############");
    add_trigger(tr_rect_of(3, 1, 2, 0.9f), 1);
    add_trigger(tr_rect_of(10, 1, 1, 1), 1);
    tr_obj o = add_flyer(0.5f, 1, 3000);
    tr_mut(w, o, tr_body)->gravity = 30;
    run(2);
    assert_near(tr_world_position(w, o).x, 8.65);
    assert_string_equal(HEARD(o), "");
}

static void a_row_of_trigger_tiles_is_one_overlap_and_a_solid_one_is_felt_by_touch(void **state) {
    begin();
    tr_obj layer = LEVEL(w, "  ^^^    ", "#######X#"), o = add_flyer(0.5f, 1, 60);
    tr_tile_set_rule(w, layer, tr_value(tr_tile_rule, .id = 'X', .terrain = TR_TERRAIN_SOLID, .trigger = 16));
    run(5);
    assert_string_equal(HEARD(o), "ESSL");
    assert_true(tr_same(tr_get(w, o, Witness)->other, layer) && tr_get(w, o, Witness)->layers == HAZARD);
    run(3);
    assert_string_equal(HEARD(o), "ESSLEL");
    assert_int_equal(tr_get(w, o, Witness)->layers, 16);
}

static void what_is_destroyed_or_switched_off_is_left(void **state) {
    begin();
    tr_obj collector = add_flyer(0, 0, 0), coin = add_trigger(tr_rect_of(0, 0, 1, 1), 2);
    tr_obj visitor = add_flyer(10, 0, 0), room = add_trigger(tr_rect_of(10, 0, 1, 1), 2);
    tr_mut(w, collector, Witness)->destroys = true;
    run(1);
    tr_set_active(w, room, false);
    run(2);
    assert_false(tr_alive(w, coin));
    assert_string_equal(HEARD(collector), "EL");
    assert_string_equal(HEARD(visitor), "EL");
}

static void overlaps_rewind(void **state) {
    begin();
    tr_obj body = add_flyer(0, 0, 60);
    add_trigger(tr_rect_of(2, 0, 2, 1), 8);
    run(6);
    uint64_t hash = tr_hash(w);
    for (int ticks = 1; ticks <= 5; ticks++) {
        assert_true(tr_rewind(w, ticks));
        run(ticks);
        assert_string_equal(HEARD(body), "ESSL");
        assert_int_equal(tr_hash(w), hash);
    }
}

static void a_crowd_hears_exactly_the_pairs_that_overlap(void **state) {
    enum { COUNT = 2000 };
    begin();
    test_random random = {3};
    static tr_obj bodies[COUNT];
    static int x[COUNT], y[COUNT]; // in halves of a unit
    for (int i = 0; i < COUNT; i++) {
        x[i] = test_random_int(&random, 0, 99);
        y[i] = test_random_int(&random, 0, 199);
        bodies[i] = add_flyer((float)x[i] / 2, (float)y[i] / 2, 0);
    }
    run(1);
    for (int i = 0; i < COUNT; i++) {
        int neighbours = 0;
        for (int j = 0; j < COUNT; j++) neighbours += j != i && abs(x[i] - x[j]) <= 1 && abs(y[i] - y[j]) <= 2;
        assert_int_equal(tr_get(w, bodies[i], Witness)->count, neighbours);
    }
}

// A search goes into each node that meets its area, so this counts its work.
static void a_search_among_many_boxes_looks_at_few_in_any_layout(void **state) {
    enum { COUNT = 1 << 14 };
    for (int layout = 0; layout < 3; layout++) {
        int columns = (int[]){1, 128, COUNT}[layout];
        tr_box_tree tree = {0};
        for (int i = 0; i < COUNT; i++) {
            int place = i * 7919 % COUNT, column = place % columns, row = place / columns;
            tr_array_push(&tree.entries, (tr_box_entry){{column, row, column + 0.5, row + 0.5}, 1, (uint32_t)place});
        }
        tr_box_tree_build(&tree);
        for (int i = 0; i < COUNT; i += 997) {
            tr_box_entry wanted = tree.entries.at[i];
            int visited = 0;
            for (size_t n = 1; n < tree.nodes.count; n++) visited += tr_bounds_meet(tree.nodes.at[n].box, wanted.box);
            assert_true(visited < 40);
            tr_box_tree_find(&tree, wanted.box, 1);
            assert_true(tree.found.count == 1 && tree.found.at[0] == wanted.index);
        }
        tr_box_tree_free(&tree);
    }
}

TEST_MAIN(TEST(both_sides_hear_enter_stay_and_leave), TEST(only_sensed_layers_are_heard_and_touching_is_no_overlap),
          TEST(a_thin_trigger_a_tile_and_a_body_are_noticed_at_any_speed),
          TEST(a_trigger_behind_a_wall_or_under_a_hill_is_not_reached),
          TEST(a_row_of_trigger_tiles_is_one_overlap_and_a_solid_one_is_felt_by_touch),
          TEST(what_is_destroyed_or_switched_off_is_left), TEST(overlaps_rewind),
          TEST(a_crowd_hears_exactly_the_pairs_that_overlap),
          TEST(a_search_among_many_boxes_looks_at_few_in_any_layout))
