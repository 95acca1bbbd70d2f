// World matrices are always current and computed only for what moved; the helpers; interpolation.
#include "support/world.h"
#include "world/state.h"

TR_STRUCT(Drift, (float, step, .init = 1));
TR_STRUCT(Seen, (tr_obj, target) (tr_vec3, at));
TR_COMPONENT(Drift, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Seen);

TR_SYSTEM(drift, (read, Drift, drift) (write, tr_transform, at)) {
    at->position.x += drift->step;
}

TR_SYSTEM(see, (write, Seen, seen) (read_any, tr_transform, transforms)) {
    seen->at = tr_world_position_any(transforms, seen->target);
}

static tr_obj placed(tr_obj parent, float x, float y) {
    const tr_obj o = spawn_under(parent, NULL);
    tr_add(w, o, tr_transform, .position = tr_v3(x, y, 0));
    return o;
}

static void a_mirrored_and_rotated_parent_gives_the_plain_product(void **state) {
    const tr_transform above = {tr_v3(1, 2, 3), tr_quat_from_angle(0.7f), tr_v3(-1, 2, 1)};
    const tr_transform below = {tr_v3(4, 0, 1), tr_quat_axis_angle(tr_v3(1, 1, 0), 1.1f), tr_v3(1, 1, 3)};
    const tr_obj parent = tr_spawn(w, NULL), child = spawn_under(spawn_under(parent, "no transform"), NULL);
    tr_add_value(w, parent, tr_transform, &above);
    tr_add_value(w, child, tr_transform, &below);

    const tr_affine world = tr_world_matrix(w, child);
    tr_vec3 point = tr_v3(0.5f, -2, 1);
    const tr_vec3 moved = tr_affine_point(world, point);
    point = tr_vec3_add(below.position, tr_quat_rotate(below.rotation, tr_vec3_mul(below.scale, point)));
    point = tr_vec3_add(above.position, tr_quat_rotate(above.rotation, tr_vec3_mul(above.scale, point)));
    assert_at(moved, point.x, point.y, point.z);
    assert_true(tr_vec3_dot(tr_vec3_cross(world.x, world.y), world.z) < 0);
}

static void the_vector_code_gives_the_bits_of_the_plain_product(void **state) {
    tr_rng rng = tr_rng_seeded(1);
    tr_obj parent = TR_NO_OBJ;
    tr_affine expected = tr_affine_identity();
    for (int i = 0; i < test_iterations(200); i++) {
        const tr_vec3 position = tr_rng_vec3(&rng, tr_v3(-9, -9, -9), tr_v3(9, 9, 9)), axis = tr_rng_direction3(&rng);
        const tr_vec3 scale = tr_rng_vec3(&rng, tr_v3(-2, -2, -2), tr_v3(2, 2, 2));
        const tr_quat rotation = tr_quat_axis_angle(axis, tr_rng_range(&rng, 0, 6));
        const tr_affine own = tr_affine_compose(position, rotation, scale);
        expected = i % 8 ? tr_affine_mul(expected, own) : own;
        parent = spawn_under(i % 8 ? parent : TR_NO_OBJ, NULL);
        tr_add(w, parent, tr_transform, .position = position, .rotation = rotation, .scale = scale);
        tr_sync(w);
        if (i % 2) tr_update_transforms(w);
        const tr_affine actual = tr_world_matrix(w, parent);
        assert_memory_equal(&actual, &expected, sizeof actual);
    }
}

static void a_read_follows_a_second_write_through_the_same_pointer(void **state) {
    const tr_obj root = placed(TR_NO_OBJ, 0, 0), lone = placed(TR_NO_OBJ, 0, 0), child = placed(root, 0, 1);
    tr_sync(w);
    tr_transform *above = tr_mut(w, root, tr_transform), *joining = tr_mut(w, lone, tr_transform);
    tr_set_parent(w, lone, child);
    for (int step = 1; step <= 2; step++) {
        const float x = (float)step;
        above->position.x = joining->position.x = x;
        tr_update_transforms(w);
        assert_at(tr_world_position(w, lone), 2 * x, 1, 0);
    }
}

static void a_read_follows_systems_parents_removals_and_rewinds(void **state) {
    const tr_obj root = placed(TR_NO_OBJ, 0, 0), child = placed(root, 0, 1), other = placed(TR_NO_OBJ, 0, 10);
    const tr_obj watcher = tr_spawn_with(w, NULL, (Seen, .target = child));
    tr_add(w, root, Drift);
    for (int tick = 1; tick <= 2; tick++) {
        tr_tick(w);
        assert_at(tr_get(w, watcher, Seen)->at, (float)tick, 1, 0);
        assert_at(tr_world_position(w, child), (float)tick, 1, 0);
    }
    tr_set_parent(w, child, other);
    tr_sync(w);
    assert_at(tr_world_position(w, child), 0, 11, 0);
    tr_remove(w, other, tr_transform);
    assert_at(tr_world_position(w, child), 0, 1, 0);
    tr_rewind(w, 1);
    assert_at(tr_world_position(w, child), 1, 1, 0);
}

static void only_what_moved_and_is_read_costs_a_multiplication(void **state) {
    const tr_obj still = placed(TR_NO_OBJ, 0, 0), moving = placed(TR_NO_OBJ, 0, 0);
    for (int i = 0; i < 100; i++) placed(i < 90 ? still : moving, 1, 1);
    tr_tick(w);
    assert_int_equal(w->multiplications, 0);
    tr_update_transforms(w);
    assert_int_equal(w->multiplications, 100);

    tr_translate(w, moving, tr_v3(1, 0, 0));
    for (int i = 0; i < 3; i++) {
        tr_tick(w);
        tr_each_object (w, o) tr_world_matrix(w, o);
        tr_update_transforms(w);
    }
    assert_int_equal(w->multiplications, 110);
}

static void the_helpers_work_under_a_turned_and_scaled_parent(void **state) {
    const tr_obj parent = placed(TR_NO_OBJ, 10, 0), o = placed(parent, 1, 0);
    tr_set_angle(w, parent, TR_PI / 2);
    tr_mut(w, parent, tr_transform)->scale = tr_v3(2, 2, 2);
    assert_at(tr_world_position(w, o), 10, 2, 0);
    tr_translate(w, o, tr_v3(1, 0, 0));
    assert_at(tr_world_position(w, o), 10, 4, 0);
    tr_set_world_position(w, o, tr_v3(3, 3, 0));
    assert_at(tr_world_position(w, o), 3, 3, 0);

    tr_look_at_2d(w, o, tr_v2(0, 3));
    assert_at(tr_world_matrix(w, o).x, -2, 0, 0);
    assert_near(tr_angle(w, o), TR_PI / 2);
    tr_rotate(w, o, tr_v3(0, 0, 1), -TR_PI / 4);
    assert_near(tr_quat_angle(tr_world_rotation(w, o)), 3 * TR_PI / 4);
    tr_look_at(w, o, tr_v3(9, 3, 0), tr_v3(0, 1, 0));
    assert_at(tr_world_matrix(w, o).z, -2, 0, 0);
    assert_at(tr_world_matrix(w, o).y, 0, 2, 0);
}

static void a_new_parent_can_keep_the_world_transform(void **state) {
    const tr_obj parent = placed(TR_NO_OBJ, 10, 0), o = placed(TR_NO_OBJ, 1, 2), flat = placed(TR_NO_OBJ, 0, 0);
    tr_set_angle(w, parent, 1);
    tr_mut(w, parent, tr_transform)->scale = tr_v3(-2, 2, 2);
    tr_mut(w, flat, tr_transform)->scale.y = 0;
    assert_true(tr_set_parent_keep_world(w, o, parent));
    assert_at(tr_world_position(w, o), 1, 2, 0);
    assert_at(tr_world_matrix(w, o).x, 1, 0, 0);
    assert_false(tr_set_parent_keep_world(w, o, flat) || tr_set_parent_keep_world(w, parent, o));
    assert_same(tr_parent(w, o), parent);
}

static tr_vec3 drawn_at(tr_obj o, float alpha) {
    const tr_frame frame = {.alpha = alpha};
    tr_frame_update(w, &frame);
    return tr_frame_matrix(w, &frame, o).position;
}

static void frames_lie_between_ticks_and_a_teleport_does_not(void **state) {
    const tr_obj mover = tr_spawn_with(w, NULL, (Drift, .step = 4)), rider = placed(mover, 0, 1);
    assert_at(drawn_at(mover, 0), 0, 0, 0);
    tr_tick(w);
    tr_tick(w);
    assert_at(drawn_at(mover, 0.25f), 5, 0, 0);
    assert_at(drawn_at(rider, 0.5f), 6, 1, 0);
    assert_at(drawn_at(placed(TR_NO_OBJ, 7, 7), 0.5f), 7, 7, 0);
    tr_teleport(w, mover, tr_v3(100, 0, 0));
    assert_at(drawn_at(rider, 0.5f), 100, 1, 0);

    tr_remove(w, mover, Drift);
    tr_tick(w);
    assert_at(drawn_at(mover, 0.5f), 100, 0, 0);
}

static void a_rewind_is_drawn_as_smoothly_as_a_tick(void **state) {
    const tr_obj mover = tr_spawn_with(w, NULL, (Drift, .step = 4));
    drawn_at(mover, 0);
    for (int i = 0; i < 3; i++) tr_tick(w);
    tr_rewind(w, 1);
    assert_at(drawn_at(mover, 0.25f), 11, 0, 0);
}

TEST_MAIN(WORLD_TEST(the_vector_code_gives_the_bits_of_the_plain_product),
          WORLD_TEST(a_mirrored_and_rotated_parent_gives_the_plain_product),
          WORLD_TEST(a_read_follows_a_second_write_through_the_same_pointer),
          WORLD_TEST(a_read_follows_systems_parents_removals_and_rewinds),
          WORLD_TEST(only_what_moved_and_is_read_costs_a_multiplication),
          WORLD_TEST(the_helpers_work_under_a_turned_and_scaled_parent),
          WORLD_TEST(a_new_parent_can_keep_the_world_transform),
          WORLD_TEST(frames_lie_between_ticks_and_a_teleport_does_not),
          WORLD_TEST(a_rewind_is_drawn_as_smoothly_as_a_tick))
