// Path movers, zones, movement volumes and projectiles, each in a world by itself.
#include "physics/yard.h"

#include <troupe/motion.h>

// ---- Things ----

// Traces the events that its object gets.
TR_STRUCT(Ear, (bool, quits));

static void hear(tr_world *world, tr_obj o, Ear *self, tr_event *event) {
    static const char *const outcomes[] = {"stopped", "pierced", "bounced", "expired"};
    const tr_path_arrival *arrival = tr_event_as(event, tr_path_arrival);
    const tr_zone_crossing *crossing = tr_event_as(event, tr_zone_crossing);
    const tr_projectile_hit *hit = tr_event_as(event, tr_projectile_hit);
    if (arrival) trace("%u", arrival->waypoint);
    if (crossing) trace("%c%s", crossing->entered ? '+' : '-', tr_name_of(world, crossing->visitor));
    if (hit) trace("%s:%s", outcomes[hit->outcome], tr_name_of(world, hit->obj));
    if (tr_event_as(event, tr_launch)) trace("launch");
    if (self->quits && crossing && crossing->entered) tr_destroy(world, o);
}
TR_COMPONENT(Ear, .on_event = hear);

TR_STRUCT(Ledger, (tr_projectile_hit, last) (int32_t, hits) (int32_t, unreadable) (int32_t, inside));

TR_SYSTEM(note_hits, (drain, tr_projectile_hit, hit) (read_any, tr_projectile, shots) (write_single, Ledger, ledger),
          .phase = TR_PHASE_LATE) {
    ledger->last = *hit;
    ledger->hits++;
    ledger->unreadable += !tr_get_any(shots, hit->projectile, tr_projectile);
}

TR_SYSTEM(note_crossings, (drain, tr_zone_crossing, crossing) (write_single, Ledger, ledger), .phase = TR_PHASE_LATE) {
    ledger->inside += crossing->entered ? 1 : -1;
}

static const Ledger *ledger(void) {
    return tr_get_single(w, Ledger);
}

static tr_path_mover *mover(tr_obj o) {
    return tr_mut(w, o, tr_path_mover);
}

static tr_character_mover *legs(tr_obj o) {
    return tr_mut(w, o, tr_character_mover);
}

static tr_waypoint *go_to(tr_obj o, float x, float y, float z) {
    return tr_list_push(w, &mover(o)->points, tr_waypoint, tr_value(tr_waypoint, .position = tr_v3(x, y, z)));
}

// Two units along x and then one along -z, at a unit a second.
static tr_obj cart(tr_path_end end) {
    const tr_obj o = tr_spawn_with(w, "cart", (tr_path_mover, .end = end) (Ear));
    go_to(o, 0, 0, 0), go_to(o, 2, 0, 0), go_to(o, 2, 0, -1);
    return o;
}

static tr_obj person(const char *name, float x, float y) {
    return tr_spawn_with(w, name, (tr_transform, .position = tr_v3(x, y, 0)) (tr_character_mover));
}

static tr_obj wall(const char *name, float x, uint32_t layers) {
    return tr_spawn_with(w, name, (tr_transform, .position = tr_v3(x, 0, 0))
                                  (tr_rigid_collider, .size = tr_v3(0.01f, 20, 20), .layers = layers));
}

#define SHOOT(...) tr_spawn_with(w, "shot", (tr_projectile, __VA_ARGS__) (Ear))
#define VOLUME(...) tr_spawn_with(w, "volume", (tr_zone, .size = tr_v3(90, 90, 90)) (tr_movement_volume, __VA_ARGS__))

static tr_vec3 somewhere(test_random *random, float reach) {
    const float x = test_random_float(random, -reach, reach), y = test_random_float(random, -reach, reach);
    return tr_v3(x, y, test_random_float(random, -reach, reach));
}

// ---- Path movers ----

static void a_mover_follows_its_path_at_its_speed_and_stops_at_the_end(void **state) {
    const tr_obj o = cart(TR_PATH_STOP);
    assert_near(tr_path_mover_seconds(w, mover(o)), 3);
    run(90);
    assert_at(at(o), 1.5f, 0, 0);
    assert_near(mover(o)->progress, 0.5f);
    run(200);
    assert_at(at(o), 2, 0, -1);
    assert_true(mover(o)->progress == 1 && mover(o)->time == 3);
    assert_traced("1 2");
}

static void a_mover_loops_or_comes_back_and_waits_on_the_way(void **state) {
    const tr_obj o = cart(TR_PATH_PING_PONG);
    tr_list_mut(w, &mover(o)->points, 1)->wait = 1;
    assert_near(tr_path_mover_seconds(w, mover(o)), 8);
    run(170);
    assert_at(at(o), 2, 0, 0);
    run(250);
    assert_at(at(o), 1, 0, 0);
    run(190);
    assert_traced("1 2 1 0 1");

    mover(o)->end = TR_PATH_LOOP;
    tr_list_mut(w, &mover(o)->points, 2)->seconds = 4;
    assert_at(tr_path_mover_at(w, mover(o), 6).position, 1, 0, -0.5f);
    assert_at(tr_path_mover_at(w, mover(o), -2).position, 1, 0, -0.5f);
}

static void rate_drives_a_mover_from_where_it_is_and_time_makes_it_jump(void **state) {
    const tr_obj door = cart(TR_PATH_STOP);
    run(600); // time spent at the end is not owed on the way back
    mover(door)->rate = -2;
    run(45);
    assert_at(at(door), 1.5f, 0, 0);
    mover(door)->rate = 0;
    run(30);
    assert_at(at(door), 1.5f, 0, 0);
    mover(door)->time = 0.5;
    run(1);
    assert_at(at(door), 0.5f, 0, 0);
    mover(door)->rate = -1;
    run(60);
    assert_at(at(door), 0, 0, 0);
    assert_traced("1 2 1 0");
}

static void a_mover_eases_turns_faces_its_path_and_spins(void **state) {
    const tr_obj o = cart(TR_PATH_STOP);
    const tr_vec3 forward = tr_v3(0, 0, -1), up = tr_v3(0, 1, 0);
    mover(o)->curve = TR_EASE_IN_QUAD;
    tr_list_mut(w, &mover(o)->points, 1)->rotation = tr_quat_axis_angle(up, 2);
    const tr_transform eased = tr_path_mover_at(w, mover(o), 1);
    assert_at(eased.position, 0.5f, 0, 0);
    assert_about(tr_quat_angle_between(eased.rotation, tr_quat_identity()), 0.5, 1e-3);

    const tr_obj payload = cart(TR_PATH_STOP);
    mover(payload)->face_path = 1;
    assert_at(tr_quat_rotate(tr_path_mover_at(w, mover(payload), 0).rotation, forward), 1, 0, 0);
    assert_at(tr_quat_rotate(tr_path_mover_at(w, mover(payload), 2).rotation, forward), 0.70711f, 0, -0.70711f);
    assert_at(tr_quat_rotate(tr_path_mover_at(w, mover(payload), 3).rotation, forward), 0, 0, -1);

    const tr_obj fan = tr_spawn_with(w, "fan", (tr_transform, .position = up) (tr_path_mover, .spin = tr_v3(0, TR_PI, 0)));
    run(30);
    assert_at(at(fan), 0, 1, 0);
    assert_at(tr_quat_rotate(tr_world_rotation(w, fan), forward), -1, 0, 0);
}

// At any rate either way, a loop's waypoints come in turn, and it never leaps.
static void random_loops_miss_no_waypoint(void **state) {
    for (int seed = 0; seed < test_iterations(30); seed++) {
        test_random random = {(uint64_t)seed};
        restart((tr_world_options){0});
        const int count = test_random_int(&random, 2, 6), step = seed % 2 ? 1 : -1;
        const float rate = test_random_float(&random, 1, 8);
        const tr_obj o = tr_spawn_with(w, "cart", (tr_path_mover, .end = TR_PATH_LOOP, .rate = rate * (float)step) (Ear));
        for (int i = 0; i < count; i++) {
            const tr_vec3 spot = somewhere(&random, 1);
            go_to(o, spot.x, spot.y, spot.z)->wait = (float)test_random_below(&random, 2) / 4;
        }
        run(1);
        const int rounds = 2, ticks = (int)(rounds * tr_path_mover_seconds(w, mover(o)) / rate * 60) + 1;
        for (int i = 0; i < ticks; i++) {
            const tr_vec3 before = at(o);
            run(1);
            assert_true(tr_vec3_distance(before, at(o)) < rate / 60 + 1e-4f);
        }
        assert_true(strlen(traced) >= (size_t)(2 * rounds * count - 1));
        for (size_t i = 0; i < strlen(traced); i += 2)
            assert_int_equal(traced[i] - '0', (step * (int)(i / 2 + 1) + 100 * count) % count);
    }
}

static void a_platform_carries_a_character_and_a_crate(void **state) {
    const tr_obj lift = tr_spawn_with(w, "lift", (tr_path_mover, .curve = TR_EASE_IN_OUT_SINE, .speed = 2)
        (tr_rigid_body, .motion = TR_MOTION_KINEMATIC) (tr_rigid_collider, .size = tr_v3(6, 1, 6), .friction = 1));
    go_to(lift, 0, -0.5f, 0)->wait = 0.5f;
    go_to(lift, 4, 2.5f, 0), go_to(lift, 4, -3.5f, 0);
    const tr_obj rider = person("rider", -1, 0.05f), load = crate(1, 0.5f);
    run(30);
    for (int i = 0; i < 340; i++) {
        run(1);
        assert_same(legs(rider)->ground, lift);
    }
    assert_true(tr_vec3_distance(at(rider), tr_v3(3, -3, 0)) < 0.01f);
    assert_true(tr_vec3_distance(at(load), tr_v3(5, -2.5f, 0)) < 0.1f);
}

// ---- Zones ----

static void a_zone_lists_who_is_inside_in_the_order_that_they_came(void **state) {
    lay_floor();
    const tr_obj zone = tr_spawn_with(w, "point", (tr_zone, .shape = TR_ZONE_CYLINDER, .radius = 2, .senses = 1) (Ear));
    const tr_obj late = person("late", -4, 0), early = person("early", 1, 0), ghost = person("ghost", 0, 0);
    legs(ghost)->layers = 2;
    legs(ghost)->blocked_by = 0, legs(ghost)->gravity_scale = 0;
    legs(late)->velocity.x = 3;
    run(60);
    assert_traced("+early +late");
    const tr_zone *area = tr_get(w, zone, tr_zone);
    assert_int_equal(area->inside.count, 2);
    assert_same(*tr_list_get(w, &area->inside, 0), early);
    legs(late)->velocity.x = -3;
    crate(0, 3);
    run(60);
    assert_traced("-late +crate");
    assert_int_equal(ledger()->inside, 2);
}

static void every_entry_is_followed_by_a_leaving_whatever_ends(void **state) {
    for (int way = 0; way < 7; way++) {
        restart((tr_world_options){0});
        const tr_obj zone = tr_spawn_with(w, "zone", (Ear, .quits = way == 6) (tr_zone, .size = tr_v3(9, 9, 9)));
        const tr_obj o = person("", 0, 0);
        run(1);
        if (way == 0) tr_destroy(w, o);
        if (way == 1) tr_set_active(w, o, false);
        if (way == 2) tr_destroy(w, zone);
        if (way == 3) tr_set_active(w, zone, false);
        if (way == 4) tr_remove(w, zone, tr_zone);
        if (way == 5) tr_enable(w, zone, tr_get(w, zone, tr_zone), false);
        tr_add(w, o, Ear);
        run(2);
        assert_int_equal(ledger()->inside, 0);
        assert_memory_equal(traced, "+", 1);
    }
}

// Against points all up the character, in zones that are turned and stretched.
static void a_character_is_in_a_zone_when_some_point_of_its_height_is(void **state) {
    int inside = 0;
    const tr_obj zone = tr_spawn_with(w, "zone", (tr_zone, .size = tr_v3(1, 2, 3), .radius = 1)), o = person("", 0, 0);
    legs(o)->gravity_scale = 0;
    test_random random = {7};
    for (int i = 0; i < test_iterations(300); i++) {
        tr_mut(w, zone, tr_zone)->shape = (tr_zone_shape)(i % 3);
        tr_mut(w, zone, tr_zone)->center = somewhere(&random, 0.5f);
        tr_mut(w, zone, tr_transform)->rotation = tr_quat_from_euler(somewhere(&random, 3));
        tr_mut(w, zone, tr_transform)->scale = tr_vec3_add(tr_v3(1, 1, 1), somewhere(&random, 0.5f));
        tr_teleport(w, o, somewhere(&random, 1.5f));
        run(1);
        bool touches = false;
        for (int k = 0; k <= 200; k++)
            touches |= tr_zone_contains(w, zone, tr_vec3_add(at(o), tr_v3(0, 0.009f * (float)k, 0)));
        inside += touches;
        if (touches) assert_int_equal(ledger()->inside, 1);
        inside -= 10 * (!touches && ledger()->inside); // a graze between two points is rare
    }
    assert_true(inside > test_iterations(300) / 5);
    *tr_mut(w, zone, tr_transform) = tr_value(tr_transform, .scale = tr_v3(2, 1, 1));
    *tr_mut(w, zone, tr_zone) = tr_value(tr_zone, .shape = TR_ZONE_SPHERE, .inside = tr_get(w, zone, tr_zone)->inside);
    assert_true(tr_zone_contains(w, zone, tr_v3(0.9f, 0, 0)) && !tr_zone_contains(w, zone, tr_v3(0, 0.6f, 0)));
}

// ---- Volumes ----

static void a_jump_pad_throws_once_along_an_arc_though_the_game_sets_the_velocity(void **state) {
    lay_floor();
    tr_spawn_with(w, "pad", (tr_transform, .rotation = tr_quat_axis_angle(tr_v3(0, 1, 0), TR_PI / 2))
        (tr_zone, .size = tr_v3(2, 0.2f, 2)) (tr_movement_volume, .launch = tr_v3(0, 9.81f, 5)) (Ear));
    const tr_obj o = person("jumper", 0, 0);
    float highest = 0;
    for (int i = 0; i < 150; i++) {
        legs(o)->velocity.x = legs(o)->velocity.z = 0;
        run(1);
        highest = tr_max(highest, at(o).y);
    }
    assert_about(highest, 4.9, 0.1);
    assert_about(at(o).x, 10, 0.15);
    assert_true(legs(o)->on_ground && legs(o)->momentum.x == 0);
    assert_ptr_equal(strstr(traced, "launch"), traced);
    assert_null(strstr(traced + 1, "launch"));
}

static void volumes_slow_and_carry_a_character_only_while_it_is_in_them(void **state) {
    lay_floor();
    const tr_obj o = person("walker", 0, 0), mud = VOLUME(.speed_scale = 0.5f);
    const tr_obj wind = VOLUME(.speed_scale = 0.5f, .flow = tr_v3(0, 0, 2));
    legs(o)->velocity.x = 4;
    run(60);
    assert_about(at(o).x, 1, 1e-3);
    assert_about(at(o).z, 2, 1e-3);
    tr_destroy(w, mud), tr_set_active(w, wind, false);
    run(60);
    assert_about(at(o).x, 5, 1e-3);
    assert_about(at(o).z, 2, 1e-3);
}

static void volumes_change_how_characters_and_bodies_fall(void **state) {
    const tr_obj moon = VOLUME(.gravity_scale = 0.25f), o = person("faller", 0, 0), box = crate(5, 0);
    body(box)->drag = 0;
    run(60);
    assert_about(legs(o)->velocity.y, -9.81 / 4, 1e-3);
    assert_about(body(box)->velocity.y, -9.81 / 4, 1e-3);
    tr_destroy(w, moon);
    VOLUME(.acceleration = tr_v3(0, 9.81f, 0), .drag = 10, .flow = tr_v3(3, 0, 0));
    run(120);
    assert_about(legs(o)->velocity.y, 0, 0.2);
    assert_about(body(box)->velocity.x, 3, 1e-3);
}

static void momentum_is_lost_into_a_wall(void **state) {
    wall("wall", 1, 1);
    const tr_obj o = person("thrown", 0, 0);
    legs(o)->momentum = tr_v3(6, 0, 3);
    run(30);
    assert_at(legs(o)->momentum, 0, 0, 3);
}

// ---- Projectiles ----

static void a_projectile_stops_at_a_wall_and_lasts_until_the_tick_ends(void **state) {
    const tr_obj target = wall("wall", 5, 1), shot = SHOOT(.velocity = tr_v3(40, 0, 0), .radius = 0.25f);
    tr_add(w, target, Ear);
    run(3);
    assert_at(at(shot), 2, 0, 0);
    assert_at(tr_quat_rotate(tr_world_rotation(w, shot), tr_v3(0, 0, -1)), 1, 0, 0);
    run(5);
    assert_traced("stopped:wall stopped:wall");
    assert_false(tr_alive(w, shot));
    assert_true(ledger()->hits == 1 && ledger()->unreadable == 0);
    assert_true(tr_vec3_distance(ledger()->last.point, tr_v3(4.995f, 0, 0)) < 1e-3f);
    assert_true(ledger()->last.normal.x < -0.999f);
}

static void a_projectile_falls_along_a_parabola_slows_and_expires(void **state) {
    const tr_obj lob =
        SHOOT(.velocity = tr_v3(3, 9.81f, 0), .gravity_scale = 1, .lifetime = 2, .then = TR_THEN_NOTHING);
    const tr_obj dart = SHOOT(.velocity = tr_v3(10, 0, 0), .drag = 1, .lifetime = 1, .then = TR_THEN_DEACTIVATE);
    run(59);
    assert_traced("");
    run(1);
    assert_traced("expired:");
    assert_about(at(lob).y, 9.81 / 2, 1e-3);
    assert_about(tr_get(w, dart, tr_projectile)->velocity.x, 10 / 2.718, 0.05);
    assert_false(tr_is_active(w, dart));
    run(90);
    assert_traced("expired:");
    assert_true(tr_vec3_distance(at(lob), tr_v3(6, 0, 0)) < 1e-3f);
}

static void a_projectile_passes_its_owner_and_its_team_and_pierces_each_body_once(void **state) {
    const tr_obj owner = person("owner", 0, -1);
    tr_set_parent_keep_world(w, wall("shield", 1, 1), owner);
    wall("friend", 2, 2 | 4), wall("glass", 3, 16), wall("last", 40, 2);
    block(tr_v3(6, 0, 0), tr_v3(4, 4, 4)), wall("foe", 9, 2);
    SHOOT(.velocity = tr_v3(100, 0, 0), .owner = owner, .passes = 4, .blocked_by = 7, .pierces = 2);
    run(30);
    assert_traced("pierced:block pierced:foe stopped:last");
}

static void a_projectile_bounces_as_often_as_it_may_even_within_a_tick(void **state) {
    wall("left", -1, 1), wall("right", 1, 1);
    SHOOT(.velocity = tr_v3(6000, 0, 0), .bounces = 3, .bounciness = 0.5f);
    run(1);
    assert_traced("bounced:right bounced:left bounced:right stopped:left");
    assert_near(ledger()->last.velocity.x, -750);
}

static void a_bounce_in_its_last_tick_takes_a_projectile_no_further_than_its_lifetime(void **state) {
    wall("wall", 1.005f, 1);
    SHOOT(.velocity = tr_v3(300, 0, 0), .bounces = 1, .bounciness = 1, .lifetime = 0.005f);
    run(1);
    assert_traced("bounced:wall expired:");
    assert_about(ledger()->last.point.x, 0.5, 0.01);
}

static void a_grenade_comes_to_rest_on_the_floor_and_then_makes_no_more_hits(void **state) {
    lay_floor();
    const tr_obj grenade = SHOOT(.velocity = tr_v3(2, 0, 0), .radius = 0.1f, .gravity_scale = 1, .bounces = -1);
    tr_teleport(w, grenade, tr_v3(0, 2, 0));
    run(240);
    const int32_t hits = ledger()->hits;
    run(60);
    assert_true(hits > 3 && hits < 10 && ledger()->hits == hits);
    assert_about(at(grenade).y, 0.1, 0.01);
}

static void a_projectile_homes_no_faster_than_it_can_turn(void **state) {
    const tr_obj prey = person("prey", -10, 0),
                 shot = SHOOT(.velocity = tr_v3(0, 0, 8), .target = prey, .turn_rate = 2);
    legs(prey)->gravity_scale = 0, legs(prey)->velocity.z = -2;
    run(30);
    const tr_vec3 velocity = tr_get(w, shot, tr_projectile)->velocity;
    assert_about(tr_vec3_angle_between(velocity, tr_v3(0, 0, 1)), 1, 0.01);
    assert_about(tr_vec3_length(velocity), 8, 1e-3);
    run(150);
    assert_traced("stopped:prey");
}

static void no_speed_takes_a_projectile_out_of_a_thin_box(void **state) {
    for (int side = 0; side < 6; side++) {
        float center[3] = {0}, size[3] = {4.1f, 4.1f, 4.1f};
        center[side / 2] = side % 2 ? 2 : -2, size[side / 2] = 0.01f;
        block(tr_v3(center[0], center[1], center[2]), tr_v3(size[0], size[1], size[2]));
    }
    test_random random = {3};
    for (int i = 0; i < test_iterations(60); i++) {
        const tr_vec3 velocity = somewhere(&random, tr_pow(10, (float)(1 + i % 4)));
        tr_spawn_with(w, NULL, (tr_projectile, .velocity = velocity, .radius = i % 3 ? 0.05f * (float)(i % 5) : 0,
                                .bounces = -1, .bounciness = 0.95f, .gravity_scale = (float)(i % 7)));
    }
    for (int tick = 0; tick < 40; tick++) {
        run(1);
        tr_each_object (w, o, .type = TR_TYPE(tr_projectile))
            assert_true(tr_max(fabsf(at(o).x), tr_max(fabsf(at(o).y), fabsf(at(o).z))) < 2);
    }
    assert_true(ledger()->hits > 1000);
}

static void no_speed_takes_a_wall_through_a_projectile(void **state) {
    test_random random = {5};
    for (int i = 0; i < test_iterations(12); i++) {
        const tr_obj door = wall("door", 10, 1);
        tr_add(w, door, tr_rigid_body, .motion = TR_MOTION_KINEMATIC);
        run(1);
        body(door)->velocity.x = -test_random_float(&random, 30, 400);
        SHOOT(.velocity = tr_v3(test_random_float(&random, -5, 5), 0, 0), .radius = 0.1f * (float)(i % 2));
        run(30);
        assert_traced("stopped:door");
        assert_about(ledger()->last.point.x, 0, 2.2);
        tr_destroy(w, door);
    }
}

// ---- All of them ----

static void bad_numbers_are_logged_with_their_object_and_harm_nothing_else(void **state) {
    lay_floor();
    const tr_obj stuck = cart(TR_PATH_LOOP), o = person("walker", 0, 0);
    tr_list_mut(w, &mover(stuck)->points, 1)->position.x = NAN;
    VOLUME(.drag = NAN);
    tr_spawn_with(w, "fog", (tr_zone, .radius = INFINITY));
    const tr_obj shot = SHOOT(.velocity = tr_v3(NAN, 0, 0));
    legs(o)->drift.x = NAN;
    test_log_capture();
    run(5);
    test_log_release();
    assert_contains(test_log_text(), "(\"cart\"): a waypoint of its PathMover");
    assert_contains(test_log_text(), "(\"volume\"): a field of its MovementVolume");
    assert_contains(test_log_text(), "(\"fog\"): a size or the center of its Zone");
    assert_contains(test_log_text(), "(\"shot\"): its position or a field of its Projectile");
    assert_contains(test_log_text(), "(\"walker\"): its CharacterMover.momentum, drift or pace");
    assert_true(!tr_alive(w, shot) && at(stuck).x == 0 && at(o).x == 0 && legs(o)->on_ground);
}

TR_STRUCT(Showman, (tr_obj, lift) (tr_obj, walker));

static void entertain(tr_world *world, tr_obj o, Showman *self, float dt) {
    const tr_vec2 way = tr_rng_vec2(tr_world_rng(world), tr_v2(-9, -9), tr_v2(9, 9));
    const uint32_t bits = tr_random(world);
    if (bits % 16 == 0) tr_mut(world, self->lift, tr_path_mover)->rate = way.x / 4;
    if (bits % 8 == 1) tr_mut(world, self->walker, tr_character_mover)->velocity.x = way.x / 2;
    if (bits % 3 == 0)
        tr_spawn_with(world, NULL, (tr_transform, .position = tr_v3(0, 4, 0))
            (tr_projectile, .velocity = tr_v3(way.x, -9, way.y), .radius = 0.1f, .bounces = 2, .pierces = bits % 2,
             .lifetime = 0.7f, .target = self->walker, .gravity_scale = 1));
}
TR_COMPONENT(Showman, .on_update = entertain);

static void a_rewound_world_goes_on_to_the_bit(void **state) {
    restart((tr_world_options){.history = 8, .seed = 9});
    lay_floor();
    const tr_obj lift = cart(TR_PATH_PING_PONG);
    tr_remove(w, lift, Ear);
    tr_add(w, lift, tr_rigid_body, .motion = TR_MOTION_KINEMATIC);
    tr_add(w, lift, tr_rigid_collider, .size = tr_v3(3, 0.4f, 3));
    tr_add(w, lift, tr_zone, .size = tr_v3(2, 1, 2));
    tr_add(w, lift, tr_movement_volume, .launch = tr_v3(0, 3, 0), .flow = tr_v3(0, 0, 0.2f));
    crate(0.8f, 2);
    tr_spawn_with(w, NULL, (Showman, .lift = lift, .walker = person("walker", -0.5f, 1)));
    for (int round = 0; round < 25; round++) {
        run(8);
        const uint64_t hash = tr_hash(w);
        const int back = 1 + round % 7;
        assert_true(tr_rewind(w, back));
        run(back);
        assert_int_equal(tr_hash(w), hash);
    }
    assert_true(ledger()->hits > 50);
}

TEST_MAIN(WORLD_TEST(a_mover_follows_its_path_at_its_speed_and_stops_at_the_end),
          WORLD_TEST(a_mover_loops_or_comes_back_and_waits_on_the_way),
          WORLD_TEST(rate_drives_a_mover_from_where_it_is_and_time_makes_it_jump),
          WORLD_TEST(a_mover_eases_turns_faces_its_path_and_spins), WORLD_TEST(random_loops_miss_no_waypoint),
          WORLD_TEST(a_platform_carries_a_character_and_a_crate),
          WORLD_TEST(a_zone_lists_who_is_inside_in_the_order_that_they_came),
          WORLD_TEST(every_entry_is_followed_by_a_leaving_whatever_ends),
          WORLD_TEST(a_character_is_in_a_zone_when_some_point_of_its_height_is),
          WORLD_TEST(a_jump_pad_throws_once_along_an_arc_though_the_game_sets_the_velocity),
          WORLD_TEST(volumes_slow_and_carry_a_character_only_while_it_is_in_them),
          WORLD_TEST(volumes_change_how_characters_and_bodies_fall), WORLD_TEST(momentum_is_lost_into_a_wall),
          WORLD_TEST(a_projectile_stops_at_a_wall_and_lasts_until_the_tick_ends),
          WORLD_TEST(a_projectile_falls_along_a_parabola_slows_and_expires),
          WORLD_TEST(a_projectile_passes_its_owner_and_its_team_and_pierces_each_body_once),
          WORLD_TEST(a_projectile_bounces_as_often_as_it_may_even_within_a_tick),
          WORLD_TEST(a_bounce_in_its_last_tick_takes_a_projectile_no_further_than_its_lifetime),
          WORLD_TEST(a_grenade_comes_to_rest_on_the_floor_and_then_makes_no_more_hits),
          WORLD_TEST(a_projectile_homes_no_faster_than_it_can_turn),
          WORLD_TEST(no_speed_takes_a_projectile_out_of_a_thin_box),
          WORLD_TEST(no_speed_takes_a_wall_through_a_projectile),
          WORLD_TEST(bad_numbers_are_logged_with_their_object_and_harm_nothing_else),
          WORLD_TEST(a_rewound_world_goes_on_to_the_bit))
