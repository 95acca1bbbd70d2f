// Vectors, rotations, affine transforms and random numbers.
#include "base/memory.h"

#include "support/test.h"

#include <troupe/random.h>

static const tr_vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1}, ZERO = {0, 0, 0};

static bool near(tr_vec3 a, tr_vec3 b) {
    return tr_vec3_distance(a, b) < 1e-3f;
}

static bool same_matrix(tr_affine a, tr_affine b) {
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z) && near(a.position, b.position);
}

static tr_vec3 any_point(tr_rng *rng) {
    return tr_rng_vec3(rng, tr_v3(-5, -5, -5), tr_v3(5, 5, 5));
}

static tr_quat any_rotation(tr_rng *rng) {
    tr_vec3 axis = tr_rng_direction3(rng);
    return tr_quat_axis_angle(axis, tr_rng_range(rng, -7, 7));
}

static tr_vec3 any_scale(tr_rng *rng, bool with_zeros) {
    const float sizes[] = {1, -1, 0.5f, -2, 3, 0, 0};
    float parts[3];
    for (int i = 0; i < 3; i++) parts[i] = sizes[tr_rng_int(rng, 0, with_zeros ? 6 : 4)];
    return tr_v3(parts[0], parts[1], parts[2]);
}

static void blends_reach_their_ends_exactly(void **state) {
    (void)state;
    assert_true(tr_lerp(1e8f, 0.1f, 1) == 0.1f && tr_lerp(0.1f, 1e8f, 0) == 0.1f && tr_lerp(0.3f, 0.3f, 0.7f) == 0.3f);
    assert_true(tr_approach(0, 1, 0.25f) == 0.25f && tr_approach(0, -1, 3) == -1 && tr_clamp(5, 0, 2) == 2);
    assert_true(tr_vec2_length(tr_vec2_normalize(tr_v2(0, 0))) == 0 && tr_vec2_distance(tr_v2(1, 1), tr_v2(4, 5)) == 5);
}

static void rotations_are_right_handed(void **state) {
    (void)state;
    tr_quat about_z = tr_quat_from_angle(TR_PI / 2), about_x = tr_quat_axis_angle(tr_v3(1e-30f, 0, 0), TR_PI / 2);
    assert_true(near(tr_vec3_cross(X, Y), Z) && tr_vec2_cross(tr_v2(1, 0), tr_v2(0, 1)) == 1);
    assert_true(near(tr_quat_rotate(about_z, X), Y) && near(tr_quat_rotate(about_x, Y), Z));
    assert_true(near(tr_quat_rotate(tr_quat_mul(about_x, about_z), X), Z));
    assert_true(near(tr_quat_rotate(tr_quat_inverse(about_z), Y), X));
    assert_true(tr_quat_axis_angle(ZERO, 1).w == 1 && tr_quat_normalize((tr_quat){0}).w == 1);
    for (int i = -31; i <= 31; i++)
        assert_float_equal(tr_quat_angle(tr_quat_from_angle((float)i / 10)), (float)i / 10, 1e-5f);
}

static void a_blend_of_rotations_takes_the_shorter_way(void **state) {
    (void)state;
    tr_quat halfway = tr_quat_nlerp(tr_quat_from_angle(3), tr_quat_from_angle(-3), 0.5f);
    assert_true(near(tr_quat_rotate(halfway, X), tr_v3(-1, 0, 0)));
}

static void looking_turns_minus_z_forward_whatever_is_up(void **state) {
    (void)state;
    tr_rng rng = {0};
    for (int i = 0; i < test_iterations(2000); i++) {
        tr_vec3 forward = i % 50 ? any_point(&rng) : tr_v3(0, i % 100 ? 2 : -2, 0);
        tr_vec3 up = i % 3 == 0 ? Y : i % 3 == 1 ? forward : ZERO;
        tr_quat q = tr_quat_look(forward, up);
        assert_true(near(tr_quat_rotate(q, tr_v3(0, 0, -1)), tr_vec3_normalize(forward)));
        assert_true(fabsf(tr_quat_rotate(q, X).y) < 1e-3f && tr_quat_rotate(q, Y).y > -1e-3f);
    }
    assert_true(near(tr_quat_rotate(tr_quat_look(X, Z), Y), Z) && tr_quat_look(ZERO, Y).w == 1);
}

static void a_matrix_scales_then_turns_then_moves_and_its_inverse_undoes_that(void **state) {
    (void)state;
    tr_rng rng = {1};
    for (int i = 0; i < test_iterations(2000); i++) {
        tr_vec3 position = any_point(&rng), scale = any_scale(&rng, false), point = any_point(&rng);
        tr_quat rotation = any_rotation(&rng);
        tr_affine m = tr_affine_compose(position, rotation, scale), inverse = m;
        tr_vec3 expected = tr_vec3_add(position, tr_quat_rotate(rotation, tr_vec3_mul(scale, point)));
        assert_true(near(tr_affine_point(m, point), expected) && tr_affine_invert(m, &inverse));
        assert_true(same_matrix(tr_affine_mul(inverse, m), tr_affine_identity()));
    }
    tr_affine out;
    assert_false(tr_affine_invert(tr_affine_compose(X, any_rotation(&rng), tr_v3(1, 0, 1)), &out));
    assert_true(tr_affine_invert(tr_affine_compose(X, any_rotation(&rng), tr_v3(1e-20f, 1e-20f, 1e-20f)), &out));
}

static void a_matrix_comes_apart_and_back_with_mirrors_and_zero_scales(void **state) {
    (void)state;
    tr_rng rng = {2};
    tr_vec3 position, scale;
    tr_quat rotation;
    for (int i = 0; i < test_iterations(5000); i++) {
        position = any_point(&rng), scale = any_scale(&rng, true);
        rotation = i % 4 ? any_rotation(&rng) : tr_quat_from_angle((float)(i % 16) * TR_PI / 8);
        tr_affine m = tr_affine_compose(position, rotation, scale);
        tr_affine_decompose(m, &position, &rotation, &scale);
        assert_true(same_matrix(tr_affine_compose(position, rotation, scale), m));
    }
    tr_affine_decompose(tr_affine_compose(ZERO, tr_quat_from_angle(0.3f), tr_v3(2, -3, 1)), NULL, &rotation, &scale);
    assert_true(near(scale, tr_v3(2, -3, 1)) && fabsf(tr_quat_angle(rotation) - 0.3f) < 1e-5f);
}

// The high halves of SplitMix64's published first outputs from a state of zero.
static void the_random_sequence_never_changes(void **state) {
    (void)state;
    tr_rng rng = tr_rng_seeded(0);
    assert_uint_equal(tr_rng_next(&rng), 0xe220a839);
    assert_uint_equal(tr_rng_next(&rng), 0x6e789e6a);
}

static void whole_numbers_are_even_over_any_range_and_over_consecutive_seeds(void **state) {
    (void)state;
    int pairs[36] = {0}, thirds = 0, last = 0;
    for (uint64_t seed = 0; seed < 36000; seed++) {
        tr_rng rng = tr_rng_seeded(seed);
        int roll = tr_rng_int(&rng, -2, 3) + 2;
        assert_true(roll >= 0 && roll < 6);
        pairs[last * 6 + roll]++;
        last = roll;
        // Without rejection, every third value of this range would come twice as often as the others.
        thirds += ((int64_t)tr_rng_int(&rng, INT32_MIN, (1 << 30) - 1) - INT32_MIN) % 3 == 0;
    }
    for (size_t i = 0; i < TR_COUNT(pairs); i++) assert_true(abs(pairs[i] - 1000) < 130);
    assert_true(abs(thirds - 12000) < 400);
    tr_rng rng = {0};
    assert_int_equal(tr_rng_int(&rng, INT32_MIN, INT32_MAX), INT32_MIN + INT64_C(0xe220a839));
    assert_aborts("tr_rng_int", tr_rng_int(&rng, 2, 1));
}

static void directions_are_even_and_chances_keep_their_ends(void **state) {
    (void)state;
    tr_rng rng = {3};
    int in_cap = 0, in_quarter = 0;
    for (int i = 0; i < 20000; i++) {
        tr_vec3 v = tr_rng_direction3(&rng);
        tr_vec2 flat = tr_rng_direction2(&rng);
        assert_true(fabsf(tr_vec3_length(v) - 1) < 1e-5f && fabsf(tr_vec2_length(flat) - 1) < 1e-5f);
        in_cap += v.x > 0.5f;
        in_quarter += flat.y < -fabsf(flat.x);
        assert_true(tr_rng_chance(&rng, 1) && !tr_rng_chance(&rng, 0));
    }
    assert_true(abs(in_cap - 5000) < 250 && abs(in_quarter - 5000) < 250);
}

TEST_MAIN(TEST(blends_reach_their_ends_exactly), TEST(rotations_are_right_handed),
          TEST(a_blend_of_rotations_takes_the_shorter_way), TEST(looking_turns_minus_z_forward_whatever_is_up),
          TEST(a_matrix_scales_then_turns_then_moves_and_its_inverse_undoes_that),
          TEST(a_matrix_comes_apart_and_back_with_mirrors_and_zero_scales), TEST(the_random_sequence_never_changes),
          TEST(whole_numbers_are_even_over_any_range_and_over_consecutive_seeds),
          TEST(directions_are_even_and_chances_keep_their_ends))
