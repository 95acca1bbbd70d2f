// Which rows a system runs on, in what order, and what it can put off. Each test's systems are a group of their own.
#include "support/world.h"

TR_STRUCT(Body, (int32_t, n));
TR_STRUCT(Wing, (int32_t, n));
TR_STRUCT(Frozen);
TR_STRUCT(Gun, (int32_t, n));
TR_STRUCT(Link, (tr_obj, to));
TR_STRUCT(Note, (int32_t, n) (tr_string, text));
TR_STRUCT(Score, (int32_t, total));
TR_COMPONENT(Body);
TR_COMPONENT(Wing);
TR_COMPONENT(Frozen, .sparse = true);
TR_COMPONENT(Gun, .multiple = true);
TR_COMPONENT(Link);

static void choose(const char *groups) {
    restart((tr_world_options){.groups = groups, .history = 4});
}

// clang-format off
TR_SYSTEM(order_a, (read_single, Score, score), .group = "order", .after = "order_c", .after = "order_d") { trace("a"); }
TR_SYSTEM(order_b, (read_single, Score, score), .group = "order", .phase = TR_PHASE_LATE) { trace("b"); }
TR_SYSTEM(order_c, (write_single, Score, score), .group = "order") { trace("c"); }
TR_SYSTEM(order_d, (write_single, Score, score), .group = "order") { trace("d"); }
TR_SYSTEM(order_e, (read_single, Score, score), .group = "order, other", .before = "order_c, order_d") { trace("e"); }
TR_SYSTEM(order_f, (read_single, Score, score), .group = "order", .phase = TR_PHASE_EARLY) { trace("f"); }
TR_SYSTEM(order_g, (read_single, Score, score), .group = "order", .phase = TR_PHASE_PHYSICS) { trace("g"); }
// clang-format on

static void systems_run_by_phase_then_constraints_then_name_in_chosen_groups(void **state) {
    choose("order");
    tr_tick(w);
    assert_traced("f e c d a g b");
    choose("nothing, other");
    tr_tick(w);
    assert_traced("e");
}

TR_SYSTEM(fly, (write, Body, body) (read_optional, Wing, wing), .without = TR_TYPES(Frozen), .group = "rows") {
    body->n += wing ? 10 : 1;
}

static void a_system_skips_the_inactive_and_the_unwanted(void **state) {
    choose("rows");
    tr_obj o[7];
    for (int i = 0; i < 7; i++) o[i] = i ? tr_spawn_with(w, NULL, (Body) (Wing)) : tr_spawn_with(w, NULL, (Body));
    tr_enable(w, o[2], tr_get(w, o[2], Wing), false);
    tr_enable(w, o[3], tr_get(w, o[3], Body), false);
    tr_enable(w, o[4], tr_add(w, o[4], Frozen), false);
    tr_set_active(w, o[5], false);
    tr_tick(w);
    for (int i = 0; i < 7; i++) trace("%d", tr_get(w, o[i], Body)->n);
    assert_traced("1 10 1 0 0 0 10");
}

TR_SYSTEM(fire, (read, Gun, gun) (write, Body, body), .group = "instances") {
    body->n += gun->n;
}

TR_SYSTEM(load, (write, Wing, wing) (read, Gun, gun), .group = "instances") {
    wing->n = gun->n;
}

static void a_primary_runs_for_each_active_instance_and_a_sibling_is_the_newest(void **state) {
    choose("instances");
    const tr_obj o = tr_spawn_with(w, NULL, (Body) (Wing) (Gun, .n = 1) (Gun, .n = 20) (Gun, .n = 300));
    tr_enable(w, o, tr_get(w, o, Gun), false);
    tr_tick(w);
    assert_true(tr_get(w, o, Body)->n == 21 && tr_get(w, o, Wing)->n == 20);
}

TR_SYSTEM(notice, (changed, Body, body), .group = "changed") {
    trace("%d", body->n);
}

TR_SYSTEM(push_winged, (read, Wing, wing) (write, Body, body), .group = "changed", .after = "notice") {
    body->n++;
}

static void a_changed_term_sees_each_write_once_and_rewinds(void **state) {
    choose("changed");
    const tr_obj a = tr_spawn_with(w, NULL, (Body, .n = 1)), b = tr_spawn_with(w, NULL, (Body, .n = 2));
    tr_tick(w);
    tr_tick(w);
    assert_traced("1 2");
    tr_mut(w, b, Body)->n = 3;
    tr_add(w, tr_spawn(w, NULL), Body, .n = 4);
    tr_tick(w);
    assert_traced("3 4");

    tr_add(w, a, Wing);
    tr_tick(w);
    assert_traced("");
    tr_tick(w);
    assert_true(tr_rewind(w, 1));
    tr_tick(w);
    assert_traced("2 2");
}

TR_SYSTEM(queue_1_send, (read, Body, body) (push, Note, out), .group = "queues") {
    tr_push(out, Note, .n = body->n);
}

TR_SYSTEM(queue_2_peek, (peek, Note, note), .group = "queues, undrained") {
    trace("peek%d", note->n);
}

TR_SYSTEM(queue_3_drain, (drain, Note, note) (push, Note, out), .group = "queues") {
    trace("drain%d%s", note->n, tr_string_get(it, &note->text));
    if (note->text.length) tr_push(out, Note, .n = 9);
}

static void a_queue_is_drained_in_push_order_and_later_pushes_wait(void **state) {
    choose("queues");
    const tr_obj o = tr_spawn_with(w, NULL, (Body, .n = 2));
    Note *own = tr_single(w, Note);
    tr_string_set(w, &own->text, "!");
    tr_defer(w, Note, .n = 1, .text = own->text);
    tr_string_set(w, &own->text, "?");
    tr_tick(w);
    assert_traced("peek1 peek2 drain1! drain2");
    tr_destroy(w, o);
    tr_tick(w);
    tr_tick(w);
    assert_traced("peek9 drain9");
}

static void a_queue_that_nobody_drains_is_emptied_when_the_tick_ends(void **state) {
    choose("undrained");
    tr_defer(w, Note, .n = 1);
    tr_tick(w);
    tr_tick(w);
    assert_traced("peek1");
}

TR_SYSTEM(breed, (read, Body, body) (command, tr_commands, later), .group = "commands") {
    const tr_obj child = tr_command_spawn(later, "child"), twin = tr_command_clone(later, child);
    tr_command_add(later, child, Link, .to = twin);
    tr_command_set_parent(later, child, it.obj);
    tr_command_set_active(later, twin, false);
    tr_command_remove(later, it.obj, Body);
}

TR_SYSTEM(census, (read_any, Body, bodies) (read_any, Link, links), .group = "commands") {
    tr_each_any (bodies, o, Body) trace("body");
    tr_each_any (links, o, Link) trace("link");
}

static void commands_wait_for_the_end_of_the_phase_and_can_use_what_they_spawn(void **state) {
    choose("commands");
    const tr_obj parents[] = {tr_spawn_with(w, NULL, (Body)), tr_spawn_with(w, NULL, (Body) (Wing))};
    tr_tick(w);
    assert_traced("body body");
    for (int i = 0; i < 2; i++) {
        const tr_obj twin = tr_get(w, tr_first_child(w, parents[i]), Link)->to;
        assert_true(tr_alive(w, twin) && !tr_is_active(w, twin) && !tr_has(w, parents[i], Body));
    }
    assert_int_equal(tr_object_count(w), 6);
}

// clang-format off
TR_SYSTEM(race_1, (read, Body, body) (command, tr_commands, later), .group = "race") {
    if (body->n) tr_command_destroy(later, it.obj); else tr_command_add(later, it.obj, Gun);
}
TR_SYSTEM(race_2, (read, Body, body) (command, tr_commands, later), .group = "race") {
    if (body->n) tr_command_add(later, it.obj, Gun); else tr_command_destroy(later, it.obj);
}
TR_SYSTEM(adopt, (read, Link, link) (command, tr_commands, later), .group = "race") {
    tr_command_set_parent(later, it.obj, link->to);
}
// clang-format on

static void a_queued_add_and_a_queued_destroy_leave_it_dead_in_either_order(void **state) {
    choose("race");
    tr_spawn_with(w, NULL, (Body, .n = 0));
    tr_spawn_with(w, NULL, (Body, .n = 1));
    tr_tick(w);
    assert_int_equal(tr_object_count(w), 0);
    tr_each_object (w, o, .with = TR_TYPES(Gun), .inactive = true) fail();
}

static void the_second_of_two_queued_reparentings_that_make_a_cycle_is_refused(void **state) {
    choose("race");
    const tr_obj a = tr_spawn_with(w, NULL, (Link)), b = tr_spawn_with(w, NULL, (Link, .to = a));
    tr_mut(w, a, Link)->to = b;
    tr_tick(w);
    assert_true(tr_same(tr_parent(w, a), b) && !tr_alive(w, tr_parent(w, b)));
}

TR_SYSTEM(god, (drain, Note, note) (world, tr_world, world), .group = "world") {
    tr_add(world, tr_spawn(world, NULL), Body, .n = note->n);
    for (int i = 0; note->n == 1 && i < 500; i++) tr_defer(world, Note, .n = 0); // which moves the queue
}

TR_CHUNK_SYSTEM(tally, (read, Body, bodies) (write_single, Score, score) (input, tr_input, input), .group = "world") {
    for (size_t i = 0; i < it.count; i++) score->total += bodies[i].n * (int32_t)tr_axis(input, "factor");
}

static void a_system_with_the_whole_world_changes_it_at_once(void **state) {
    choose("world");
    tr_input_set(w, 0, "factor", 10);
    tr_defer(w, Note, .n = 1);
    tr_defer(w, Note, .n = 2);
    tr_tick(w);
    assert_true(tr_get_single(w, Score)->total == 30 && tr_object_count(w) == 2);
    tr_tick(w);
    assert_int_equal(tr_object_count(w), 502);
}

TR_SYSTEM(cheat, (write_any, Body, bodies), .group = "cheat") {
    if (!tr_get_any(bodies, TR_NO_OBJ, Body)) tr_spawn(bodies.may_write_Body, NULL);
}

static void a_system_that_goes_round_its_declaration_fails_an_assertion(void **state) {
    choose("cheat");
    assert_aborts("tr_spawn: called from a system, which reaches only what it declares", tr_tick(w));
}

TEST_MAIN(WORLD_TEST(systems_run_by_phase_then_constraints_then_name_in_chosen_groups),
          WORLD_TEST(a_system_skips_the_inactive_and_the_unwanted),
          WORLD_TEST(a_primary_runs_for_each_active_instance_and_a_sibling_is_the_newest),
          WORLD_TEST(a_changed_term_sees_each_write_once_and_rewinds),
          WORLD_TEST(a_queue_is_drained_in_push_order_and_later_pushes_wait),
          WORLD_TEST(a_queue_that_nobody_drains_is_emptied_when_the_tick_ends),
          WORLD_TEST(commands_wait_for_the_end_of_the_phase_and_can_use_what_they_spawn),
          WORLD_TEST(a_queued_add_and_a_queued_destroy_leave_it_dead_in_either_order),
          WORLD_TEST(the_second_of_two_queued_reparentings_that_make_a_cycle_is_refused),
          WORLD_TEST(a_system_with_the_whole_world_changes_it_at_once),
          WORLD_TEST(a_system_that_goes_round_its_declaration_fails_an_assertion))
