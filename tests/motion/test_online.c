// Movers, volumes, zones and projectiles on a server and the clients that predict them.
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/netsim.h>

// ---- A game with a jump pad, mud and two lifts ----

TR_STRUCT(Runner, (int32_t, shots, .net = TR_NET_OWNER));

static void control(tr_world *w, tr_obj o, Runner *self, const tr_input *input) {
    tr_mut(w, o, tr_character_mover)->velocity.x = 4 * tr_axis(input, "move");
    if (!tr_pressed(input, "fire")) return;
    self->shots++;
    tr_spawn_with(w, "shot", (tr_transform, .position = tr_vec3_add(tr_world_position(w, o), tr_v3(0, 1, 0)))
        (tr_projectile, .velocity = tr_v3(9, -3, 0), .radius = 0.1f, .gravity_scale = 1, .bounces = 2, .owner = o)
        (tr_replicated, .predicted = true, .owner = tr_player_of(w, o)));
}
TR_COMPONENT(Runner, .needs = TR_TYPES(tr_character_mover), .on_input = control);

TR_STRUCT(Tally, (int32_t, launches) (int32_t, hits));

TR_SYSTEM(count_launches, (drain, tr_launch, launch) (write_single, Tally, tally), .phase = TR_PHASE_LATE) {
    tally->launches += launch->obj.index != 0;
}

TR_SYSTEM(count_hits, (drain, tr_projectile_hit, hit) (write_single, Tally, tally), .phase = TR_PHASE_LATE) {
    tally->hits += hit->obj.index != 0;
}

static tr_vec3 start;

TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
    tr_each_joining (w, player)
        tr_spawn_with(w, "runner", (tr_transform, .position = start) (Runner) (tr_controlled, .player = player)
                                   (tr_replicated, .predicted = true));
}

static tr_obj add_lift(tr_world *w, const char *name, float z) {
    const tr_obj o = tr_spawn_with(w, name, (tr_path_mover, .end = TR_PATH_PING_PONG, .spin = tr_v3(0, 0.3f, 0))
        (tr_rigid_body, .motion = TR_MOTION_KINEMATIC) (tr_rigid_collider, .size = tr_v3(12, 1, 12)));
    tr_path_mover *mover = tr_mut(w, o, tr_path_mover);
    tr_list_push(w, &mover->points, tr_waypoint, tr_value(tr_waypoint, .position = tr_v3(0, 2, z)));
    tr_list_push(w, &mover->points, tr_waypoint, tr_value(tr_waypoint, .position = tr_v3(2, 3, z)));
    mover->time = 0.5;
    return o;
}

static tr_world *load(void *context, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_input_declare(w, "move");
    tr_input_declare(w, "fire");
    tr_spawn_with(w, "floor", (tr_transform, .position = tr_v3(0, -0.5f, 0)) (tr_rigid_collider, .size = tr_v3(400, 1, 4)));
    tr_spawn_with(w, "pad", (tr_zone, .size = tr_v3(2, 0.2f, 2)) (tr_movement_volume, .launch = tr_v3(1, 4, 0)));
    tr_spawn_with(w, "mud", (tr_zone, .size = tr_v3(400, 9, 4)) (tr_movement_volume, .speed_scale = 0.6f, .gravity_scale = 0.8f));
    add_lift(w, "free", 20);
    tr_add(w, add_lift(w, "driven", 40), tr_replicated, .predicted_by_all = true);
    return w;
}

// ---- The session ----

static tr_netsim *sim;

static void rest(tr_world *w, tr_rng *rng) {}

static tr_world *world(int machine) {
    return tr_netsim_world(sim, machine);
}

static tr_path_mover *driven(void) {
    return tr_mut(world(0), tr_find(world(0), "driven"), tr_path_mover);
}

static void begin(tr_vec3 at, tr_bot *bot) {
    start = at;
    tr_set_log_level(TR_LOG_WARN);
    sim = tr_netsim_create(&(tr_netsim_options){load, .clients = 1, .profile = "good", .seed = 1, .bot = bot}, NULL);
    assert_non_null(sim);
    tr_netsim_run(sim, 2.5);
    tr_netsim_reset_report(sim);
}

static int end(void **state) {
    tr_error error;
    const bool converged = tr_netsim_converge(sim, &error);
    if (!converged) print_error("%s\n", error.message);
    tr_netsim_destroy(sim);
    return !converged;
}

static void assert_rides(const char *lift) {
    for (int machine = 0; machine < 2; machine++) {
        const tr_world *w = world(machine);
        assert_true(tr_same(tr_get(w, tr_find(w, "runner"), tr_character_mover)->ground, tr_find(w, lift)));
    }
}

// ---- Tests ----

static void pads_and_bouncing_shots_are_predicted_without_a_correction(void **state) {
    begin(tr_v3(0, 0, 0), NULL);
    tr_netsim_run(sim, 6);
    assert_true(tr_get_single(world(0), Tally)->launches > 0 && tr_get_single(world(0), Tally)->hits > 5);
    assert_int_equal(tr_netsim_report_of(sim).corrections, 0);
    assert_int_equal(tr_get(world(1), tr_find(world(1), "mud"), tr_zone)->inside.count, 1);
}

static void a_lift_that_is_not_replicated_is_ridden_without_a_correction(void **state) {
    begin(tr_v3(2, 4, 20), rest);
    tr_netsim_run(sim, 3);
    assert_rides("free");
    assert_int_equal(tr_netsim_report_of(sim).rollbacks, 0);
}

static void a_driven_lift_costs_one_correction_for_each_change(void **state) {
    begin(tr_v3(2, 4, 40), rest);
    for (int change = 1; change <= 3; change++) {
        driven()->rate = 1.5f - (float)change;
        tr_netsim_run(sim, 1);
        assert_rides("driven");
        assert_int_equal(tr_netsim_report_of(sim).rollbacks, change);
    }
}

static void a_lift_in_motion_sends_no_more_than_one_at_rest(void **state) {
    begin(tr_v3(9, 0, 0), rest);
    tr_netsim_run(sim, 2);
    const double moving = tr_netsim_report_of(sim).down_bytes_per_s;
    driven()->rate = 0;
    tr_netsim_run(sim, 0.5);
    tr_netsim_reset_report(sim);
    tr_netsim_run(sim, 2);
    assert_double_equal(moving, tr_netsim_report_of(sim).down_bytes_per_s, 100);
    const tr_vec3 there = tr_world_position(world(0), tr_find(world(0), "driven"));
    const tr_vec3 here = tr_world_position(world(1), tr_find(world(1), "driven"));
    assert_memory_equal(&here, &there, sizeof here);
}

#define ONLINE_TEST(function) cmocka_unit_test_teardown(function, end)

TEST_MAIN(ONLINE_TEST(pads_and_bouncing_shots_are_predicted_without_a_correction),
          ONLINE_TEST(a_lift_that_is_not_replicated_is_ridden_without_a_correction),
          ONLINE_TEST(a_driven_lift_costs_one_correction_for_each_change),
          ONLINE_TEST(a_lift_in_motion_sends_no_more_than_one_at_rest))
