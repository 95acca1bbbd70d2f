// The hooks of a tick and a frame, events, and input.
#include "support/log.h"
#include "support/world.h"

TR_STRUCT(Ping, (int32_t, n));
TR_STRUCT(UseItem, (int32_t, slot) (tr_string, note));
TR_STRUCT(Script, (int32_t, runs));
TR_STRUCT(Trail, (float, age));

// What a Script does in its update is up to the test.
static void (*script)(tr_obj o, Script *self);

static void script_update(tr_world *world, tr_obj o, Script *self, float dt) {
    self->runs++;
    script(o, self);
}

#define TRACED(T, ...) \
    TR_STRUCT(T, (bool, handles)); \
    static void update_##T(tr_world *world, tr_obj o, T *self, float dt) { \
        trace("%s.%s", tr_name_of(world, o), #T); \
    } \
    static void event_##T(tr_world *world, tr_obj o, T *self, tr_event *event) { \
        trace("%s.%s:%d", tr_name_of(world, o), #T, tr_event_as(event, Ping)->n); \
        event->handled = self->handles; \
    } \
    static void render_##T(const tr_world *world, tr_obj o, const T *self, tr_frame *frame) { \
        trace("draw:%s", #T); \
    } \
    TR_COMPONENT(T, .on_update = update_##T, .on_event = event_##T, .on_render = render_##T, __VA_ARGS__)

TRACED(A, );
TRACED(B, );
TRACED(Many, .multiple = true);

static void trail_frame(const tr_world *world, tr_obj o, Trail *self, const tr_frame *frame) {
    self->age += frame->dt;
}

static void trail_render(const tr_world *world, tr_obj o, const Trail *self, tr_frame *frame) {
    trace("draw:Trail");
    tr_debug_text(world, tr_v3(0, 0, 0), tr_rgb(1, 1, 1), "age %g", (double)self->age);
}

TR_STRUCT(Phases);
TR_STRUCT(Pad);

static void phases_input(tr_world *world, tr_obj o, Phases *self, const tr_input *input) {
    trace("input");
    tr_add(world, o, B);
}

static void phases_late(tr_world *world, tr_obj o, Phases *self, float dt) {
    trace("late:%g", (double)(1 / dt));
}

static void pad_input(tr_world *world, tr_obj o, Pad *self, const tr_input *input) {
    trace("%s:%g%s%s", tr_name_of(world, o), (double)tr_axis(input, "jump"), tr_pressed(input, "jump") ? "v" : "",
          tr_released(input, "jump") ? "^" : "");
    tr_each_command (input, UseItem, use) trace("use:%d", use->slot);
}

TR_COMPONENT(Script, .on_update = script_update);
TR_COMPONENT(Trail, .presentation = true, .on_frame = trail_frame, .on_render = trail_render);
TR_COMPONENT(Phases, .on_input = phases_input, .on_late_update = phases_late);
TR_COMPONENT(Pad, .on_input = pad_input);

TR_SYSTEM(between, (read, Phases, phases)) {
    trace("system");
    tr_debug_line(it, tr_v3(0, 0, 0), tr_v3(1, 0, 0), tr_rgb(1, 0, 0));
}

static void a_tick_runs_input_update_systems_and_late_update(void **state) {
    restart((tr_world_options){.tick_rate = 32});
    tr_spawn_with(w, "o", (Phases) (A));
    tr_tick(w);
    assert_traced("input o.A o.B system late:32");
}

static void objects_activated_late_still_run_in_attach_order(void **state) {
    const tr_obj objects[] = {tr_spawn_with(w, "o", (A) (B)), tr_spawn_with(w, "o", (A) (B))};
    for (int i = 0; i < 2; i++) {
        tr_set_active(w, objects[i], false);
        tr_enable(w, objects[i], tr_get(w, objects[i], A), false);
    }
    tr_tick(w);
    assert_traced("");
    for (int i = 0; i < 2; i++) {
        tr_set_active(w, objects[i], true);
        tr_enable(w, objects[i], tr_get(w, objects[i], A), true);
    }
    tr_tick(w);
    assert_traced("o.A o.B o.A o.B");
}

static void pooled_components_run_in_attach_order_and_once(void **state) {
    const tr_obj mixed = tr_spawn_with(w, "o", (Many) (B) (Many) (A));
    tr_tick(w);
    assert_traced("o.Many o.B o.Many o.A");
    tr_remove(w, mixed, A);
    tr_remove(w, mixed, B);
    tr_tick(w);
    assert_traced("o.Many o.Many");
}

static int count;

static void remove_self(tr_obj o, Script *self) {
    count += tr_remove(w, o, Script);
}

static void each_of_100_objects_can_remove_its_component_in_its_own_update(void **state) {
    for (int i = 0; i < 100; i++) tr_spawn_with(w, NULL, (Script));
    script = remove_self, count = 0;
    tr_tick(w);
    tr_tick(w);
    assert_int_equal(count, 100);
}

static void destroy_partner(tr_obj o, Script *self) {
    tr_destroy(w, (tr_obj){((o.index - 1) ^ 1) + 1, 1});
}

static void objects_destroyed_before_their_turn_do_not_run_and_nobody_is_skipped(void **state) {
    for (int i = 0; i < 1000; i++) tr_spawn_with(w, NULL, (Script));
    script = destroy_partner;
    tr_tick(w);
    assert_int_equal(tr_object_count(w), 500);
    tr_each_object (w, o) assert_int_equal(tr_get(w, o, Script)->runs, 1);
}

static void multiply(tr_obj o, Script *self) {
    for (int i = 0; i < 50000; i++) {
        tr_spawn_with(w, NULL, (Script));
        tr_add(w, tr_spawn(w, NULL), Script);
    }
    self->runs += 10;
}

static void a_hook_can_spawn_100000_like_itself_and_then_write_self(void **state) {
    const tr_obj first = tr_spawn_with(w, NULL, (Script));
    script = multiply;
    tr_tick(w);
    assert_int_equal(tr_object_count(w), 100001);
    tr_each_object (w, o) assert_int_equal(tr_get(w, o, Script)->runs, tr_same(o, first) ? 11 : 0);
}

static void replace_later_ones(tr_obj o, Script *self) {
    tr_remove(w, o, A);
    tr_remove(w, o, Many);
    tr_add(w, o, A);
    tr_add(w, o, Many);
    tr_remove(w, o, Script);
}

static void what_is_attached_during_a_phase_first_runs_in_the_next(void **state) {
    tr_spawn_with(w, "o", (Script) (A) (Many) (B));
    script = replace_later_ones;
    tr_tick(w);
    assert_traced("o.B");
    tr_tick(w);
    assert_traced("o.B o.A o.Many");
}

static void take_a_hash(tr_obj o, Script *self) {
    tr_hash(w);
}

static void a_sync_point_in_a_hook_is_a_programmer_error(void **state) {
    tr_spawn_with(w, NULL, (Script));
    script = take_a_hash;
    assert_aborts("tr_hash: called from a hook or a system", tr_tick(w));
}

static void an_event_stops_when_handled_and_skips_the_inactive(void **state) {
    const tr_obj o = tr_spawn_with(w, "o", (Many) (A, .handles = true) (B));
    assert_true(tr_send(w, o, Ping, .n = 1));
    tr_enable(w, o, tr_get(w, o, A), false);
    assert_false(tr_send(w, o, Ping, .n = 2));
    tr_set_active(w, o, false);
    assert_false(tr_send(w, o, Ping, .n = 3));
    assert_traced("o.Many:1 o.A:1 o.Many:2 o.B:2");
}

static void an_event_bubbles_until_an_ancestor_handles_it(void **state) {
    const tr_obj top = tr_spawn_with(w, "top", (A)), boss = spawn_under(top, "boss");
    const tr_obj hand = spawn_under(spawn_under(boss, "arm"), "hand");
    tr_add(w, boss, B, .handles = true);
    tr_add(w, hand, A);
    assert_true(tr_bubble(w, hand, Ping, .n = 1));
    assert_traced("hand.A:1 boss.B:1");
}

static void a_broadcast_reaches_settled_and_new_objects_once_each(void **state) {
    const tr_obj settled = tr_spawn_with(w, "a", (A));
    tr_sync(w);
    tr_add(w, settled, B);
    tr_spawn_with(w, "b", (A));
    tr_add(w, tr_spawn_with(w, "c", (Many)), A);
    assert_false(tr_broadcast(w, Ping));
    const char *expected[] = {"a.A:0 a.B:0", "b.A:0", "c.Many:0 c.A:0"};
    for (int i = 0; i < 3; i++) assert_contains(traced, expected[i]);
    assert_int_equal(strlen(traced), strlen("a.A:0 a.B:0 b.A:0 c.Many:0 c.A:0"));

    traced[0] = '\0';
    tr_each_object (w, o) tr_mut(w, o, A)->handles = true;
    assert_true(tr_broadcast(w, Ping));
    assert_true(strstr(traced, ".A") && !strstr(strstr(traced, ".A") + 1, ".A"));
}

static void a_frame_draws_in_attach_order_without_a_sync_point(void **state) {
    const tr_obj o = tr_spawn(w, NULL);
    const A *staged = tr_add(w, o, A);
    tr_add(w, o, Trail);
    tr_add(w, o, B);
    tr_frame frame = {.dt = 0.5f};
    tr_frame_update(w, &frame);
    tr_frame_render(w, &frame);
    assert_traced("draw:A draw:Trail draw:B");
    assert_true(tr_get(w, o, A) == staged && tr_get(w, o, Trail)->age == 0.5f);
}

static void debug_shapes_last_for_their_tick_or_their_frame(void **state) {
    tr_spawn_with(w, NULL, (Phases) (Trail));
    tr_frame frame = {.dt = 1};
    size_t shapes;
    for (int i = 0; i < 4; i++) {
        if (i < 2) tr_tick(w);
        tr_frame_update(w, &frame);
        tr_frame_render(w, &frame);
    }
    const tr_debug_shape *shape = tr_debug_shapes(w, &shapes);
    assert_true(shapes == 2 && shape[0].kind == TR_DEBUG_LINE);
    assert_string_equal(shape[1].text, "age 4");
}

static void one_tick_sees_each_press_and_both_ends_of_a_tap(void **state) {
    tr_spawn_with(w, "p", (Pad));
    const float before_each_tick[][2] = {{0, 1}, {1, 1}, {1, 0}, {1, 0}, {0, 0}};
    for (int i = 0; i < 5; i++) {
        tr_input_set(w, 0, "jump", before_each_tick[i][0]);
        tr_input_set(w, 0, "jump", before_each_tick[i][1]);
        tr_tick(w);
    }
    assert_traced("p:1v p:1 p:0^ p:0v^ p:0");

    assert_true(tr_rewind(w, 3)); // to where it was held
    tr_input_set(w, 0, "jump", 1);
    tr_tick(w);
    assert_traced("p:1");
}

static void each_player_has_actions_a_pointer_and_commands(void **state) {
    tr_spawn_with(w, "second", (Pad) (tr_controlled, .player = 1));
    tr_input_set(w, 0, "jump", 1);
    tr_input_set(w, 1, "jump", -0.5f);
    tr_input_set_pointer(w, 1, tr_v2(3, 4));
    tr_input_set_view_angles(w, 1, tr_v2(1, 0));
    tr_input_send(w, 1, UseItem, .slot = 3);
    tr_input_send(w, 0, UseItem, .slot = 9);
    tr_input_send(w, 1, UseItem, .slot = 4);
    tr_tick(w);
    tr_tick(w);
    assert_traced("second:-0.5v use:3 use:4 second:-0.5");
    const tr_input *second = tr_input_for(tr_input_of(w, 0), 1);
    assert_true(tr_pointer(second).y == 4 && tr_view_angles(second).x == 1 && tr_pointer(tr_input_of(w, 0)).y == 0);
}

static void a_misspelt_action_is_warned_of_once(void **state) {
    test_log_capture();
    tr_held(tr_input_of(w, 0), "anything");
    tr_input_declare(w, "jump");
    for (int i = 0; i < 2; i++)
        assert_false(tr_pressed(tr_input_of(w, 0), "jmup") || tr_held(tr_input_of(w, 0), "jump"));
    test_log_release();
    assert_string_equal(test_log_text(), "warn: the game has no action \"jmup\"; did you mean \"jump\"?\n");
}

TEST_MAIN(WORLD_TEST(a_misspelt_action_is_warned_of_once), WORLD_TEST(a_tick_runs_input_update_systems_and_late_update),
          WORLD_TEST(objects_activated_late_still_run_in_attach_order),
          WORLD_TEST(pooled_components_run_in_attach_order_and_once),
          WORLD_TEST(each_of_100_objects_can_remove_its_component_in_its_own_update),
          WORLD_TEST(objects_destroyed_before_their_turn_do_not_run_and_nobody_is_skipped),
          WORLD_TEST(a_hook_can_spawn_100000_like_itself_and_then_write_self),
          WORLD_TEST(what_is_attached_during_a_phase_first_runs_in_the_next),
          WORLD_TEST(a_sync_point_in_a_hook_is_a_programmer_error),
          WORLD_TEST(an_event_stops_when_handled_and_skips_the_inactive),
          WORLD_TEST(an_event_bubbles_until_an_ancestor_handles_it),
          WORLD_TEST(a_broadcast_reaches_settled_and_new_objects_once_each),
          WORLD_TEST(a_frame_draws_in_attach_order_without_a_sync_point),
          WORLD_TEST(debug_shapes_last_for_their_tick_or_their_frame),
          WORLD_TEST(one_tick_sees_each_press_and_both_ends_of_a_tap),
          WORLD_TEST(each_player_has_actions_a_pointer_and_commands))
