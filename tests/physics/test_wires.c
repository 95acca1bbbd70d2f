// The lines of all that collides.
#include "yard.h"

#include <troupe/unstable/wire.h>

static struct {
    tr_wire at[4096];
    size_t count;
} seen;

static bool keep(void *context, const tr_wire *wire) {
    seen.at[seen.count++] = *wire;
    return seen.count < *(size_t *)context;
}

static size_t visit(tr_wire_options options) {
    seen.count = 0;
    assert_true(tr_wires_visit(w, &options, keep, &(size_t){4096}));
    return seen.count;
}

static float length_of(tr_wire_kind kind) {
    float sum = 0;
    for (size_t i = 0; i < seen.count; i++)
        if (seen.at[i].kind == kind) sum += tr_vec3_distance(seen.at[i].from, seen.at[i].to);
    return sum;
}

static void tiles_are_outlined_without_the_edges_between_them(void **state) {
    lay_tiles(4, "--  "
                 "    "
                 "### "
                 "### ");
    visit((tr_wire_options){0});
    assert_about(length_of(TR_WIRE_SOLID), 10, 1e-5);
    assert_about(length_of(TR_WIRE_PLATFORM), 6, 1e-5);
    assert_int_equal(visit((tr_wire_options){.area = {50, 0, 5, 5}}), 0);
}

static void flat_boxes_ignore_rotation_and_scale_as_bodies_do(void **state) {
    const tr_obj o = tr_spawn_with(w, "o", (tr_transform, .position = tr_v3(5, 0, 0), .scale = tr_v3(3, 3, 3)) (tr_body));
    tr_set_angle(w, o, 1);
    tr_add(w, o, tr_trigger, .box = tr_rect_of(0, 0, 2, 3));
    tr_add(w, o, tr_collider, .box = tr_rect_of(0, 0, 4, 3), .terrain = TR_TERRAIN_SLOPE, .right = 1);
    visit((tr_wire_options){0});
    assert_about(length_of(TR_WIRE_BODY), 4, 1e-5);
    assert_about(length_of(TR_WIRE_TRIGGER), 10, 1e-5);
    assert_about(length_of(TR_WIRE_SOLID), 3 + 4 + 5, 1e-5);
    assert_about(seen.at[0].from.x, 4.5, 0);
    tr_set_active(w, o, false);
    assert_int_equal(visit((tr_wire_options){0}) + visit((tr_wire_options){.root = o}), 0);
}

static tr_vec3 random_vec3(test_random *random, float min, float max) {
    const float x = test_random_float(random, min, max), y = test_random_float(random, min, max);
    return tr_v3(x, y, test_random_float(random, min, max));
}

static void the_lines_of_each_rigid_shape_lie_on_what_a_ray_hits(void **state) {
    test_random random = {3};
    for (int round = 0; round < 30; round++) {
        const tr_obj parent = tr_spawn_with(w, "body", (tr_transform) (tr_rigid_body, .motion = TR_MOTION_KINEMATIC));
        const tr_obj child =
            tr_spawn_with(w, "part", (tr_transform) (tr_rigid_collider, .height = 2, .mesh = tr_mesh_at("sphere")));
        tr_set_parent(w, child, parent);
        collider(child)->shape = (tr_collider_shape)(round % 6);
        for (tr_obj o = child; o.index; o = tr_parent(w, o)) {
            tr_transform *local = tr_mut(w, o, tr_transform);
            local->position = random_vec3(&random, -3, 3);
            local->rotation = tr_quat_from_euler(random_vec3(&random, -3, 3));
            local->scale = random_vec3(&random, 0.7f, 2);
        }
        if (round % 6 == TR_COLLIDER_MESH) collider(child)->mesh = tr_mesh_at("box");
        tr_physics_sync(w);
        assert_true(visit((tr_wire_options){.root = child}) >= 12);
        for (size_t i = 0; i < seen.count; i += 5) {
            const tr_vec3 point = seen.at[i].from, outside = tr_vec3_lerp(at(child), point, 2);
            tr_physics_hit hit;
            assert_true(tr_physics_raycast(w, outside, at(child), NULL, &hit));
            assert_about(tr_vec3_distance(hit.point, point), 0, 0.06);
            assert_true(tr_same(seen.at[i].obj, child) && seen.at[i].kind == TR_WIRE_BODY);
        }
        tr_destroy(w, parent);
    }
}

static void a_hull_shows_its_edges_and_nothing_inside_or_across_a_face(void **state) {
    const tr_obj o = tr_spawn_with(w, "hull", (tr_transform) (tr_rigid_collider, .shape = TR_COLLIDER_HULL));
    tr_list_push(w, &collider(o)->points, tr_vec3, tr_v3(0.3f, 0.4f, 0.5f));
    for (int i = 0; i < 16; i++)
        tr_list_push(w, &collider(o)->points, tr_vec3, tr_v3((float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2 & 1)));
    assert_int_equal(visit((tr_wire_options){0}), 12);
    assert_about(length_of(TR_WIRE_SOLID), 12, 1e-5);
}

static void a_character_stands_on_its_origin_and_a_joint_reaches_both_anchors(void **state) {
    const tr_obj walker = tr_spawn_with(w, "walker", (tr_transform, .position = tr_v3(0, 2, 0)) (tr_character_mover));
    const tr_obj bob = crate(0, -7);
    tr_add(w, bob, tr_rigid_joint, .kind = TR_JOINT_DISTANCE);
    visit((tr_wire_options){.root = walker});
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < seen.count; i++) low = tr_min(low, seen.at[i].to.y), high = tr_max(high, seen.at[i].to.y);
    assert_about(low, 2, 1e-5);
    assert_about(high, 3.8, 1e-5);
    visit((tr_wire_options){.root = bob});
    assert_about(length_of(TR_WIRE_JOINT), 7 + 6 * 0.25, 1e-5);
}

static void a_visitor_can_stop_the_visit(void **state) {
    crate(0, 0), crate(2, 0);
    seen.count = 0;
    assert_false(tr_wires_visit(w, NULL, keep, &(size_t){5}));
    assert_int_equal(seen.count, 5);
}

TEST_MAIN(WORLD_TEST(tiles_are_outlined_without_the_edges_between_them),
          WORLD_TEST(flat_boxes_ignore_rotation_and_scale_as_bodies_do),
          WORLD_TEST(the_lines_of_each_rigid_shape_lie_on_what_a_ray_hits),
          WORLD_TEST(a_hull_shows_its_edges_and_nothing_inside_or_across_a_face),
          WORLD_TEST(a_character_stands_on_its_origin_and_a_joint_reaches_both_anchors),
          WORLD_TEST(a_visitor_can_stop_the_visit))
