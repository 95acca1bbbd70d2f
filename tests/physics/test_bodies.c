// Rigid bodies against what mechanics predicts: shapes, forces, joints, contacts, queries, and bad numbers.
#include "physics/yard.h"

#include <troupe/mesh_renderer.h>

#include <troupe/assets.h>

#include <unistd.h>

// ---- Bodies ----

// This must come first.
static void a_world_without_bodies_never_loads_jolt(void **state) {
    lay_tiles(2, "##");
    run(3);
    assert_false(tr_physics_raycast(w, tr_v3(1, 5, 0), tr_v3(1, -5, 0), NULL, NULL));
    assert_null(tr_world_module(w, "physics"));
    assert_null(
        strstr(test_run((const char *const[]){"cat", test_format("/proc/%d/maps", getpid()), NULL}).out, "Jolt"));
    assert_contains(tr_physics_build(NULL), "Jolt 5.");
}

static void a_body_falls_freely_with_or_without_a_collider(void **state) {
    const tr_obj bare = tr_spawn_with(w, NULL, (tr_rigid_body, .drag = 0));
    const tr_obj light = crate(5, 0);
    *body(light) = tr_value(tr_rigid_body, .drag = 0, .gravity_scale = 0.5f, .mass = 30);
    run(60);
    assert_about(body(bare)->velocity.y, -9.81, 1e-3);
    assert_about(at(bare).y, -9.81 / 2 * 61 / 60, 1e-3);
    assert_about(at(light).y, at(bare).y / 2, 1e-3);
}

static void every_shape_comes_to_rest_on_the_floor_and_sleeps(void **state) {
    lay_floor();
    static const float heights[] = {1, 1, 2, 1, 1}; // as the built-in meshes
    tr_obj objs[5];
    for (int shape = TR_COLLIDER_BOX; shape <= TR_COLLIDER_HULL; shape++) {
        objs[shape] = drop(NULL, (tr_collider_shape)shape, 5 * (float)shape, 3);
        collider(objs[shape])->mesh = tr_mesh_at("box");
        tr_mut(w, objs[shape], tr_transform)->scale = tr_v3(-2, 2, 2);
        body(objs[shape])->fixed_rotation = true;
    }
    run(120);
    for (int i = 0; i < 5; i++) {
        assert_about(at(objs[i]).y, heights[i], 0.01);
        assert_true(body(objs[i])->asleep);
    }
    tr_destroy(w, tr_find(w, "block"));
    run(30);
    for (int i = 0; i < 5; i++) assert_true(at(objs[i]).y < heights[i] - 1);
}

static void a_mesh_holds_a_hull_of_points(void **state) {
    tr_spawn_with(w, NULL, (tr_transform, .scale = tr_v3(20, 1, 20))
                           (tr_rigid_collider, .shape = TR_COLLIDER_MESH, .mesh = tr_mesh_at("plane")));
    const tr_obj tent = drop(NULL, TR_COLLIDER_HULL, 9, 3), beside = crate(11, 3);
    const tr_vec3 points[] = {{-1, -0.25f, -1}, {1, -0.25f, -1}, {0, -0.25f, 1}, {0, 1, 0}};
    for (int i = 0; i < 4; i++) tr_list_push(w, &collider(tent)->points, tr_vec3, points[i]);
    run(90);
    assert_about(at(tent).y, 0.25, 0.01);
    assert_true(at(beside).y < -3);
}

static void a_collider_follows_a_mesh_that_is_made_anew(void **state) {
    tr_assets *assets = tr_assets_create(test_scratch_path("."));
    tr_world_set_assets(w, assets);
    tr_spawn_with(w, NULL, (tr_rigid_collider, .shape = TR_COLLIDER_MESH, .mesh = tr_mesh_at("land")));
    for (int height = 1; height <= 2; height++) {
        const float y = (float)height;
        const tr_vec3 corners[] = {{-1, y, -1}, {0, y, 1}, {1, y, -1}};
        tr_assets_add_mesh(assets, "land", &(tr_mesh_options){.vertex_count = 3, .positions = corners}, NULL);
        run(1);
        tr_physics_hit hit;
        assert_true(tr_physics_raycast(w, tr_v3(0, 5, 0), tr_v3(0, 0, 0), NULL, &hit));
        assert_near(hit.point.y, y);
    }
    restart((tr_world_options){0});
    tr_assets_destroy(assets);
}

static void colliders_of_children_belong_to_the_body_above(void **state) {
    lay_floor();
    const tr_obj table = crate(0, 4), leg = spawn_under(table, "leg"), rider = crate(5, 0);
    tr_add(w, leg, tr_transform, .position = tr_v3(0, -1, 0), .rotation = tr_quat_from_angle(TR_PI / 2));
    tr_add(w, leg, tr_rigid_collider, .size = tr_v3(2, 1, 1));
    tr_set_parent(w, rider, table);
    run(120);
    assert_about(at(table).y, 2, 0.01);
    assert_about(at(rider).y, 0.5, 0.01);
    tr_physics_hit hit;
    assert_true(tr_physics_raycast(w, tr_v3(-3, 0.5f, 0), tr_v3(0, 0.5f, 0), NULL, &hit));
    assert_same(hit.obj, table);
    assert_same(hit.collider, leg);
    tr_set_active(w, leg, false);
    run(90);
    assert_about(at(table).y, 0.5, 0.01);
    assert_about(at(rider).y, 0.5, 0.01);
}

static void friction_and_bounce_are_those_of_the_part_that_is_touched(void **state) {
    const tr_obj floor = block(tr_v3(0, -0.5f, 0), tr_v3(20, 1, 20));
    tr_add(w, floor, tr_rigid_collider, .center = tr_v3(20, 0, 0), .size = tr_v3(20, 1, 20), .friction = 0,
           .bounce = 0.5f);
    const tr_obj rough = crate(-5, 0.5f), slick = crate(15, 0.5f), ball = drop(NULL, TR_COLLIDER_SPHERE, 12, 5.5f);
    body(rough)->velocity.x = body(slick)->velocity.x = 4;
    body(rough)->drag = body(slick)->drag = body(ball)->drag = 0;
    run(90);
    assert_about(at(rough).x, -5 + 16 / (2 * 0.5 * 9.81), 0.1);
    assert_about(body(slick)->velocity.x, 4, 0.01);
    assert_about(at(ball).y, 0.5 + 5 * 0.25, 0.15);
}

static void forces_and_impulses_follow_newton(void **state) {
    tr_single(w, tr_physics_settings)->gravity.y = 0;
    const tr_obj pushed = crate(0, 0), struck = crate(0, 5), turned = crate(0, 10);
    *body(pushed) = *body(struck) = *body(turned) = tr_value(tr_rigid_body, .mass = 6, .drag = 0, .angular_drag = 0);
    collider(struck)->center = tr_v3(0, 1, 0);
    tr_add_impulse_at(w, struck, tr_v3(6, 0, 0), tr_v3(0, 6.5f, 0));
    tr_add_impulse(w, pushed, tr_v3(0, 0, 3));
    for (int i = 0; i < 30; i++) {
        tr_add_force(w, pushed, tr_v3(12, 0, 0));
        tr_add_torque(w, turned, tr_v3(0, 2, 0));
        tr_add_force_at(w, turned, tr_v3(0, 6, 0), at(turned));
        run(1);
    }
    run(5);
    assert_at(body(pushed)->velocity, 1, 0, 0.5f);
    assert_at(body(struck)->velocity, 1, 0, 0);
    assert_about(body(struck)->angular_velocity.z, -3, 1e-3); // a cube's inertia is a sixth of its mass
    assert_about(body(turned)->angular_velocity.y, 1, 1e-3);
    assert_about(body(turned)->velocity.y, 0.5, 1e-3);
}

static void a_planar_body_keeps_to_its_plane(void **state) {
    lay_floor();
    const tr_obj o = crate(0, 2);
    body(o)->planar = true;
    body(o)->angular_velocity = tr_v3(1, 2, 3);
    tr_add_impulse_at(w, o, tr_v3(1, 1, 5), tr_v3(0.3f, 2.2f, 0.4f));
    run(60);
    const tr_quat q = tr_world_rotation(w, o);
    assert_true(at(o).z == 0 && q.x == 0 && q.y == 0 && q.z != 0);
}

static void only_a_continuous_body_is_stopped_by_a_thin_wall(void **state) {
    block(tr_v3(10, 0, 0), tr_v3(0.02f, 20, 20));
    const tr_obj plain = drop(NULL, TR_COLLIDER_SPHERE, 0, 0), swept = drop(NULL, TR_COLLIDER_SPHERE, 0, 3);
    body(plain)->velocity.x = body(swept)->velocity.x = 400;
    body(swept)->continuous = true;
    run(5);
    assert_true(at(plain).x > 11 && at(swept).x < 10);
}

static void a_kinematic_body_carries_whether_moved_by_velocity_or_by_hand(void **state) {
    const tr_obj lift = crate(0, 0), cart = crate(10, 0), lifted = crate(0, 1), carted = crate(10, 1);
    body(lift)->motion = body(cart)->motion = TR_MOTION_KINEMATIC;
    run(60);
    body(lift)->velocity.y = 1;
    for (int i = 0; i < 60; i++) {
        tr_translate(w, cart, tr_v3(0.01f, 0, 0));
        run(1);
    }
    assert_at(at(lift), 0, 1, 0);
    assert_about(at(lifted).y, 2, 0.02);
    assert_about(at(carted).x, 10.6, 0.06);
}

static void writes_wake_a_sleeper_and_a_scene_can_start_one_asleep(void **state) {
    static const char scene[] =
        "{\"objects\": [{\"name\": \"a\", \"components\": [{\"type\": \"RigidBody\", \"asleep\": true},"
        "{\"type\": \"RigidCollider\", \"shape\": \"TR_COLLIDER_SPHERE\"}]}]}";
    assert_true(tr_scene_load_text(w, scene, sizeof scene - 1, NULL, NULL));
    const tr_obj o = tr_find(w, "a");
    run(5);
    assert_at(at(o), 0, 0, 0);
    tr_translate(w, o, tr_v3(3, 0, 0));
    run(5);
    assert_true(at(o).x == 3 && at(o).y < 0 && !body(o)->asleep);
    body(o)->asleep = true;
    const float y = at(o).y;
    run(5);
    assert_true(at(o).y == y);
    tr_add_impulse(w, o, tr_v3(0, 5, 0));
    run(5);
    assert_true(at(o).y > y);

    size_t size;
    char *saved = tr_scene_save_text(w, &size, NULL);
    assert_null(strstr(saved, "Memory"));
    tr_bytes_free(saved);
}

static void layers_decide_what_collides(void **state) {
    collider(lay_floor())->layers = 2;
    const tr_obj solid = crate(0, 1), ghost = crate(3, 1), half = crate(6, 3);
    collider(ghost)->blocked_by = 1;
    tr_add(w, half, tr_rigid_collider, .center = tr_v3(0, -1, 0), .blocked_by = 1);
    run(90);
    assert_about(at(solid).y, 0.5, 0.01);
    assert_about(at(half).y, 0.5, 0.01);
    assert_true(at(ghost).y < -5);
}

static void tiles_hold_bodies_and_follow_edits(void **state) {
    const tr_obj tiles = lay_tiles(8, "-      /"
                                      "      /#"
                                      "########");
    const tr_obj rests = crate(2.5f, 2), jumps = crate(0.5f, 1.5f), rolls = drop(NULL, TR_COLLIDER_SPHERE, 7, 3.5f);
    tr_mut(w, rests, tr_transform)->scale = tr_v3(0.5f, 0.5f, 0.5f);
    body(jumps)->velocity.y = 7;
    run(70);
    assert_about(at(rests).y, 1.25, 0.01);
    assert_true(at(rolls).x < 6 && body(rolls)->velocity.x < -1);
    tr_destroy(w, rolls);
    run(90);
    assert_about(at(jumps).y, 3.5, 0.01);
    tr_tile_set(w, tiles, 2, 0, 0);
    run(60);
    assert_true(at(rests).y < -1);
}

// ---- Joints ----

static tr_rigid_joint *joint(tr_obj o) {
    return tr_mut(w, o, tr_rigid_joint);
}

static void joints_hold_what_they_should_in_space_and_in_the_plane(void **state) {
    for (int planar = 0; planar < 2; planar++) {
        restart((tr_world_options){0});
        const tr_obj door = crate(2, 0), welded = crate(2.5f, 0), drawer = crate(10, 0), bob = crate(23, 0);
        tr_add(w, door, tr_rigid_joint, .kind = TR_JOINT_HINGE, .anchor = tr_v3(-2, 0, 0), .lower = -0.5f);
        tr_add(w, welded, tr_rigid_joint, .other = door);
        tr_add(w, drawer, tr_rigid_joint, .kind = TR_JOINT_SLIDER, .axis = tr_v3(3, 4, 0), .lower = -1, .upper = 1);
        tr_add(w, bob, tr_rigid_joint, .kind = TR_JOINT_DISTANCE, .other_anchor = tr_v3(20, 0, 0));
        tr_each_object (w, o, .type = TR_TYPE(tr_rigid_body)) body(o)->planar = planar;
        run(80);
        assert_about(tr_angle(w, door), -0.5, 0.02);
        assert_about(tr_angle(w, welded), -0.5, 0.02);
        assert_about(tr_vec3_length(at(welded)), 2.5, 0.02);
        assert_about(at(drawer).x, 9.4, 0.02);
        assert_about(at(drawer).y, -0.8, 0.02);
        assert_about(tr_vec3_distance(at(bob), tr_v3(20, 0, 0)), 3, 0.02);
        assert_true(at(bob).x < 20);
        assert_about(joint(door)->travel, -0.5, 0.02);
        assert_about(joint(drawer)->travel, -1, 0.02);
        assert_about(joint(bob)->travel, 3, 0.02);

        tr_destroy(w, door);
        run(60);
        assert_true(at(welded).y < -5);
    }
}

static void a_motor_drives_a_spring_gives_and_a_weak_joint_breaks(void **state) {
    const tr_obj wheel = crate(0, 0), sprung = crate(5, 0), weak = crate(10, 0), strong = crate(15, 0);
    tr_add(w, wheel, tr_rigid_joint, .kind = TR_JOINT_HINGE, .motor_speed = 2, .motor_force = 100);
    tr_add(w, sprung, tr_rigid_joint, .kind = TR_JOINT_DISTANCE, .other_anchor = tr_v3(5, 1, 0), .spring = 1,
           .damping = 1);
    tr_add(w, weak, tr_rigid_joint, .break_force = 9);
    tr_add(w, strong, tr_rigid_joint, .break_force = 11);
    run(120);
    assert_about(body(wheel)->angular_velocity.z, 2, 0.01);
    assert_about(at(sprung).y, -9.81 / (4 * TR_PI * TR_PI), 0.02);
    assert_true(joint(weak)->broken && at(weak).y < -5 && !joint(strong)->broken);
    joint(wheel)->motor_speed = -1;
    run(5);
    assert_about(body(wheel)->angular_velocity.z, -1, 0.01);
}

static void a_ball_joint_swings_any_way_as_far_as_its_cone_and_can_break(void **state) {
    const tr_obj loose = crate(2, 0), coned = crate(12, 0), weak = crate(20, 0);
    tr_add(w, loose, tr_rigid_joint, .kind = TR_JOINT_BALL, .anchor = tr_v3(-2, 0, 0));
    tr_add(w, coned, tr_rigid_joint, .kind = TR_JOINT_BALL, .anchor = tr_v3(-2, 0, 0), .axis = tr_v3(1, 0, 0),
           .upper = 0.5f);
    tr_add(w, weak, tr_rigid_joint, .kind = TR_JOINT_BALL, .break_force = 9);
    body(loose)->velocity.z = 3;
    run(40);
    assert_about(tr_vec3_length(at(loose)), 2, 0.02);
    assert_true(at(loose).y < -1 && at(loose).z > 0.5f);
    run(40);
    assert_about(at(coned).y, -2 * sin(0.5), 0.02);
    assert_about(joint(coned)->travel, 0.5, 0.02);
    assert_true(joint(weak)->broken && !joint(loose)->broken);
}

static void a_kinematic_hand_drags_a_sleeper_of_any_mass_by_a_sprung_ball_joint(void **state) {
    for (int heavy = 0; heavy < 2; heavy++) {
        restart((tr_world_options){0});
        const tr_obj o = crate(0, 0);
        body(o)->mass = heavy ? 500 : 0.1f;
        body(o)->asleep = true;
        run(1);
        const tr_obj hand =
            tr_spawn_with(w, "hand", (tr_transform, .position = tr_v3(0, 0.5f, 0))
            (tr_rigid_body, .motion = TR_MOTION_KINEMATIC)
            (tr_rigid_joint, .kind = TR_JOINT_BALL, .other = o, .spring = 2, .damping = 1));
        run(1);
        tr_set_world_position(w, hand, tr_v3(0, 3.5f, 0));
        run(2);
        assert_true(at(o).y > 0.05f && at(o).y < 2.9f);
        run(60);
        assert_about(at(o).y, 3 - 9.81 / (16 * TR_PI * TR_PI), 0.01);
        tr_destroy(w, hand);
        run(30);
        assert_true(at(o).y < 2);
    }
}

static void a_motor_on_a_weld_and_limits_in_degrees_get_a_warning(void **state) {
    tr_add(w, drop("fan", TR_COLLIDER_BOX, 0, 0), tr_rigid_joint, .motor_speed = 2, .motor_force = 100);
    tr_add(w, drop("door", TR_COLLIDER_BOX, 5, 0), tr_rigid_joint, .kind = TR_JOINT_HINGE, .lower = -45, .upper = 45);
    tr_add(w, crate(10, 0), tr_rigid_joint, .kind = TR_JOINT_SLIDER, .upper = 45, .motor_force = 100);
    test_log_capture();
    run(3);
    test_log_release();
    assert_int_equal(test_log_count("(\"fan\"): a RigidJoint has a motor_force, but only"), 1);
    assert_int_equal(test_log_count("(\"door\"): a RigidJoint has a limit of over a whole turn"), 1);
    assert_int_equal(test_log_count("RigidJoint"), 2);
}

// ---- Contacts ----

static tr_rigid_contact last;

TR_STRUCT(Ear);
static void hear(tr_world *world, tr_obj o, Ear *self, tr_event *event) {
    last = *tr_event_as(event, tr_rigid_contact);
    trace("%s%c%s", tr_name_of(w, o), last.began ? '+' : '-', tr_name_of(w, last.other));
}
TR_COMPONENT(Ear, .on_event = hear);

TR_STRUCT(Tally, (int32_t, contacts) (float, drop));
TR_SYSTEM(tally, (drain, tr_rigid_contact, contact) (write_single, Tally, tally), .phase = TR_PHASE_LATE, .group = "tally") {
    tr_physics_hit hit;
    tally->contacts++;
    if (tr_physics_raycast(it, tr_v3(9, 7, 0), tr_v3(9, -1, 0), NULL, &hit)) tally->drop = hit.distance;
}

static void a_contact_begins_once_lasts_through_sleep_and_ends(void **state) {
    restart((tr_world_options){.groups = "tally"});
    const tr_obj floor = lay_floor(), o = crate(0, 2.5f);
    tr_add(w, o, Ear);
    run(180);
    assert_true(body(o)->asleep);
    assert_traced("crate+block");
    assert_about(last.speed, sqrt(2 * 9.81 * 2), 0.3);
    assert_about(last.normal.y, 1, 1e-4);
    assert_about(last.point.y, 0, 0.1);
    assert_int_equal(tr_get_single(w, Tally)->contacts, 2);
    assert_near(tr_get_single(w, Tally)->drop, 7);

    tr_add_impulse(w, o, tr_v3(0, 3, 0));
    run(90);
    assert_traced("crate-block crate+block");
    tr_destroy(w, floor);
    run(1);
    assert_traced("crate-");
}

static void a_trigger_notices_what_it_senses_and_stops_nothing(void **state) {
    lay_floor();
    const tr_obj zone = tr_spawn_with(w, "zone", (Ear) (tr_rigid_collider, .size = tr_v3(9, 2, 2), .trigger = true, .senses = 2));
    const tr_obj o = crate(0, 3);
    collider(o)->layers = 3;
    crate(2, 3);
    run(150);
    assert_traced("zone+crate");
    assert_true(last.trigger && last.layers == 3 && body(o)->asleep);
    assert_about(at(o).y, 0.5, 0.01);
    tr_translate(w, zone, tr_v3(0, 5, 0));
    run(1);
    assert_traced("zone-crate");
}

static tr_obj shoot(const char *name, tr_vec3 from, tr_motion motion, bool trigger) {
    return tr_spawn_with(w, name, (tr_transform, .position = from)
                         (tr_rigid_body, .motion = motion, .gravity_scale = 0, .velocity = tr_v3(300, 0, 0))
                         (tr_rigid_collider, .shape = TR_COLLIDER_SPHERE, .radius = 0.1f, .trigger = trigger));
}

static void a_trigger_notices_what_crosses_it_within_a_tick_but_not_a_teleport(void **state) {
    tr_spawn_with(w, "gate", (Ear) (tr_rigid_collider, .size = tr_v3(0.01f, 2, 2), .trigger = true));
    for (tr_motion motion = TR_MOTION_DYNAMIC; motion <= TR_MOTION_KINEMATIC; motion++) {
        shoot("shot", tr_v3(-7, 0.5f, 0), motion, false);
        shoot("miss", tr_v3(-7, 1.2f, 0), motion, false);
        run(2);
        assert_traced("gate+shot");
        run(1);
        assert_traced("gate-shot");
    }
    const tr_obj o = crate(-3, 0),
                 runner = tr_spawn_with(w, "runner", (tr_transform, .position = tr_v3(-3, -2, 0.9f))
        (tr_character_mover, .velocity = tr_v3(300, 0, 0)));
    run(2);
    assert_traced("gate+runner gate-runner");
    tr_destroy(w, runner);
    tr_teleport(w, o, tr_v3(3, 0, 0));
    run(1);
    assert_traced("");

    tr_teleport(w, o, tr_v3(0, 0, 0));
    run(1);
    body(o)->velocity.x = 300;
    assert_traced("gate+crate");
    run(1);
    assert_traced("gate-crate");
}

static void a_fast_trigger_notices_what_it_goes_through(void **state) {
    body(crate(0, 0))->gravity_scale = 0;
    tr_add(w, shoot("ray", tr_v3(-7, 0, 0), TR_MOTION_KINEMATIC, true), Ear);
    run(3);
    assert_traced("ray+crate ray-crate");
}

static void trigger_tiles_are_told_apart_by_their_bits_and_a_solid_one_is_felt(void **state) {
    lay_tiles(4, " ~~ "
                 " ~~ "
                 "    "
                 "    "
                 " ^^ ");
    const tr_obj o = crate(2, 7);
    tr_add(w, o, Ear);
    collider(o)->senses = 4 | 8;
    run(45);
    assert_traced("crate+tiles");
    assert_true(last.trigger && last.layers == 4);
    run(120);
    assert_traced("crate-tiles crate+tiles");
    assert_true(last.layers == 8 && body(o)->asleep);

    tr_add(w, shoot("shot", tr_v3(-1.5f, 4, 0), TR_MOTION_DYNAMIC, false), Ear);
    run(2);
    assert_traced("shot+tiles shot-tiles");
}

static void a_hull_with_no_mesh_takes_the_one_that_is_shown(void **state) {
    lay_floor();
    const tr_obj o = drop("log", TR_COLLIDER_HULL, 0, 1.2f);
    tr_add(w, o, tr_mesh_renderer, .mesh = tr_mesh_at("cylinder"));
    run(60);
    assert_about(at(o).y, 0.5, 0.01);
}

// ---- Queries ----

static void queries_find_the_nearest_that_passes_the_filter(void **state) {
    const tr_obj near = block(tr_v3(3, 0, 0), tr_v3(1, 1, 1)), far = crate(6, 0);
    collider(far)->layers = 2;
    const tr_vec3 from = tr_v3(0, 0, 0), to = tr_v3(10, 0, 0);
    tr_physics_hit hit;
    assert_false(tr_physics_raycast(w, from, to, NULL, &hit));
    tr_physics_sync(w);
    assert_true(tr_physics_raycast(w, from, to, NULL, &hit));
    assert_same(hit.obj, near);
    assert_at(hit.point, 2.5f, 0, 0);
    assert_at(hit.normal, -1, 0, 0);
    assert_true(tr_physics_raycast(w, from, to, &(tr_physics_filter){.layers = 2}, &hit) && tr_same(hit.obj, far));
    assert_false(tr_physics_raycast(w, from, tr_v3(2, 0, 0), NULL, NULL));

    const tr_rigid_collider ball = tr_value(tr_rigid_collider, .shape = TR_COLLIDER_SPHERE, .radius = 1.5f);
    assert_true(tr_physics_sweep(w, &ball, from, to, &(tr_physics_filter){.ignore = near}, &hit));
    assert_about(hit.distance, 4, 1e-3);
    tr_obj found[1];
    assert_int_equal(tr_physics_overlap(w, &ball, tr_v3(4.5f, 0, 0), NULL, found, 1), 2);
    assert_same(found[0], near);
    assert_int_equal(tr_physics_overlap(w, &ball, from, NULL, NULL, 0), 0);
}

// ---- Bad numbers ----

#define assert_logs(text, ...) \
    do { \
        restart((tr_world_options){.history = 2}); \
        const tr_obj o = crate(0, 1), sound = crate(5, 0.5f); \
        lay_floor(); \
        run(1); \
        test_log_capture(); \
        (void)(__VA_ARGS__); \
        run(3); \
        test_log_release(); \
        assert_contains(test_log_text(), text); \
        assert_int_equal(test_log_count("error"), 1); \
        assert_about(at(sound).y, 0.5, 0.01); \
        assert_true(isfinite(body(o)->velocity.y)); \
    } while (0)

static void bad_numbers_are_named_once_and_harm_nothing_else(void **state) {
    const tr_vec3 nan = tr_v3(0, NAN, 0);
    assert_logs("object 1 (\"crate\"): the scale or size of a collider is zero",
                tr_mut(w, o, tr_transform)->scale.z = 0);
    assert_logs("tr_add_force: the force is not a number", tr_add_force(w, o, nan));
    assert_logs("tr_add_impulse_at", tr_add_impulse_at(w, o, tr_v3(1, 0, 0), nan));
    assert_logs("RigidBody.force", body(o)->force.x = INFINITY);
    assert_logs("RigidBody.velocity", body(o)->velocity = nan);
    assert_logs("RigidBody.mass", body(o)->mass = 0);
    assert_logs("its position", tr_translate(w, o, nan));
    assert_logs("its rotation", tr_mut(w, o, tr_transform)->rotation = (tr_quat){0});
    assert_logs("scale or size", collider(o)->size = nan);
    assert_logs("names no mesh", collider(o)->shape = TR_COLLIDER_HULL);
    assert_logs("one plane", collider(o)->shape = TR_COLLIDER_HULL, collider(o)->mesh = tr_mesh_at("plane"));
    assert_logs("use TR_COLLIDER_HULL", collider(o)->shape = TR_COLLIDER_MESH, collider(o)->mesh = tr_mesh_at("box"));
    assert_logs("axis is zero", tr_add(w, o, tr_rigid_joint, .kind = TR_JOINT_HINGE, .axis = tr_v3(0, 0, 0)));
    assert_logs("has no RigidBody", tr_add(w, o, tr_rigid_joint, .other = tr_spawn(w, NULL)));
    assert_logs("gravity", tr_single(w, tr_physics_settings)->gravity = nan);
    assert_logs("the trigger notices nothing", tr_add(w, o, tr_rigid_collider, .trigger = true, .size = nan));
    assert_logs("tr_physics_raycast", tr_physics_raycast(w, nan, at(o), NULL, NULL));
    assert_logs("CharacterMover.velocity", tr_add(w, o, tr_character_mover, .velocity = nan));
}

static void a_body_comes_back_once_it_is_mended(void **state) {
    const tr_obj o = crate(0, 0);
    tr_mut(w, o, tr_transform)->scale.x = 0;
    test_log_capture();
    run(5);
    test_log_release();
    assert_true(at(o).y == 0);
    tr_mut(w, o, tr_transform)->scale.x = 1;
    run(5);
    assert_true(at(o).y < 0);
}

TEST_MAIN(WORLD_TEST(a_world_without_bodies_never_loads_jolt),
          WORLD_TEST(a_body_falls_freely_with_or_without_a_collider),
          WORLD_TEST(every_shape_comes_to_rest_on_the_floor_and_sleeps), WORLD_TEST(a_mesh_holds_a_hull_of_points),
          WORLD_TEST(a_collider_follows_a_mesh_that_is_made_anew),
          WORLD_TEST(colliders_of_children_belong_to_the_body_above),
          WORLD_TEST(friction_and_bounce_are_those_of_the_part_that_is_touched),
          WORLD_TEST(forces_and_impulses_follow_newton), WORLD_TEST(a_planar_body_keeps_to_its_plane),
          WORLD_TEST(only_a_continuous_body_is_stopped_by_a_thin_wall),
          WORLD_TEST(a_kinematic_body_carries_whether_moved_by_velocity_or_by_hand),
          WORLD_TEST(writes_wake_a_sleeper_and_a_scene_can_start_one_asleep), WORLD_TEST(layers_decide_what_collides),
          WORLD_TEST(tiles_hold_bodies_and_follow_edits),
          WORLD_TEST(joints_hold_what_they_should_in_space_and_in_the_plane),
          WORLD_TEST(a_motor_drives_a_spring_gives_and_a_weak_joint_breaks),
          WORLD_TEST(a_ball_joint_swings_any_way_as_far_as_its_cone_and_can_break),
          WORLD_TEST(a_kinematic_hand_drags_a_sleeper_of_any_mass_by_a_sprung_ball_joint),
          WORLD_TEST(a_motor_on_a_weld_and_limits_in_degrees_get_a_warning),
          WORLD_TEST(a_contact_begins_once_lasts_through_sleep_and_ends),
          WORLD_TEST(a_trigger_notices_what_it_senses_and_stops_nothing),
          WORLD_TEST(a_trigger_notices_what_crosses_it_within_a_tick_but_not_a_teleport),
          WORLD_TEST(a_fast_trigger_notices_what_it_goes_through),
          WORLD_TEST(trigger_tiles_are_told_apart_by_their_bits_and_a_solid_one_is_felt),
          WORLD_TEST(a_hull_with_no_mesh_takes_the_one_that_is_shown),
          WORLD_TEST(queries_find_the_nearest_that_passes_the_filter),
          WORLD_TEST(bad_numbers_are_named_once_and_harm_nothing_else), WORLD_TEST(a_body_comes_back_once_it_is_mended))
