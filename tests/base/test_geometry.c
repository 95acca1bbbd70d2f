// The helpers for numbers, vectors, rotations and projections, and the draws that are more than a number.
#include "base/memory.h"

#include "support/test.h"

#include <troupe/random.h>

static const tr_vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1}, ZERO = {0, 0, 0};

static bool about(float a, float b) {
    return fabsf(a - b) < 1e-4f;
}
static bool near2(tr_vec2 a, float x, float y) {
    return about(a.x, x) && about(a.y, y);
}
static bool near(tr_vec3 a, tr_vec3 b) {
    return tr_vec3_distance(a, b) < 1e-4f;
}
static bool same_turn(tr_quat a, tr_quat b) {
    return near(tr_quat_rotate(a, X), tr_quat_rotate(b, X)) && near(tr_quat_rotate(a, Y), tr_quat_rotate(b, Y));
}

static void a_float_beyond_the_integers_gives_the_nearest(void **state) {
    assert_true(tr_to_int(-2.9f) == -2 && tr_to_int(2147483520.0f) == 2147483520 && tr_to_int(NAN) == 0);
    assert_true(tr_to_int(0x1p31f) == INT32_MAX && tr_to_int(INFINITY) == INT32_MAX);
    assert_true(tr_to_int(-0x1p31f) == INT32_MIN && tr_to_int(-1e30f) == INT32_MIN);
    assert_true(tr_sign(-3) == -1 && tr_sign(-0.0f) == 0 && tr_sign(1e-40f) == 1 && tr_sign(NAN) == 0);
    assert_true(!signbit(tr_min(0, -0.0f)) && signbit(tr_max(-0.0f, 0)));
}

static void a_wrapped_number_is_always_in_its_range(void **state) {
    assert_true(tr_wrap(370, 0, 360) == 10 && tr_wrap(-1, 0, 360) == 359 && tr_wrap(5, -5, 5) == -5);
    assert_true(tr_wrap(-1e-20f, 0, 1) == 0 && !signbit(tr_wrap(-360, 0, 360)) && tr_wrap(1e30f, 0, 2) == 0);
    assert_true(tr_wrap(NAN, 1, 2) == 1 && tr_wrap(INFINITY, 1, 2) == 1 && tr_wrap(7, 3, 3) == 3);
    assert_true(tr_radians(180) == TR_PI && tr_degrees(TR_PI) == 180);
    assert_true(about(tr_angle_difference(tr_radians(350), tr_radians(730)), tr_radians(20)));
    assert_true(about(tr_angle_difference(-3, 3), 6 - 2 * TR_PI) && isnan(tr_angle_difference(0, INFINITY)));
}

static void smoothing_goes_as_far_in_many_steps_as_in_one(void **state) {
    float x = 0;
    for (int i = 0; i < 60; i++) x = tr_lerp(x, 8, tr_smoothing(0.5f, 1.0f / 60));
    assert_true(about(x, 6) && tr_smoothing(0.5f, 1) == 0.75f && tr_smoothing(0, 0) == 1);
    assert_true(tr_inverse_lerp(10, 2, 4) == 0.75f && tr_inverse_lerp(1, 1, 5) == 0);
    assert_true(tr_smoothstep(2, 6, 3) == 0.15625f && tr_smoothstep(2, 6, 9) == 1 && tr_smoothstep(6, 2, 9) == 0);
    assert_true(tr_smoothstep(1, 1, 0) == 0 && tr_smoothstep(1, 1, 1) == 1);
}

static void vectors_turn_bounce_and_arrive(void **state) {
    const tr_vec2 v = {3, 4}, up = {0, 1};
    assert_true(near2(tr_vec2_rotate(v, TR_PI / 2), -4, 3) && near2(tr_vec2_perpendicular(v), -4, 3));
    assert_true(about(tr_vec2_angle(tr_vec2_from_angle(-2)), -2));
    assert_true(near2(tr_vec2_limit(v, 1), 0.6f, 0.8f) && near2(tr_vec2_limit(v, 6), 3, 4));
    assert_true(near2(tr_vec2_slide(v, up), 3, 0) && near2(tr_vec2_reflect(v, up), 3, -4));
    assert_true(near2(tr_vec2_approach(v, up, sqrtf(2)), 2, 3) && tr_vec2_approach(v, up, 5).y == 1);

    const tr_vec3 u = {1, 2, 2};
    assert_true(near(tr_vec3_limit(u, 1.5f), tr_v3(0.5f, 1, 1)) && near(tr_vec3_limit(ZERO, 0), ZERO));
    assert_true(near(tr_vec3_slide(u, Z), tr_v3(1, 2, 0)) && near(tr_vec3_reflect(u, X), tr_v3(-1, 2, 2)));
    assert_true(near(tr_vec3_approach(ZERO, u, 1.5f), tr_v3(0.5f, 1, 1)) && tr_vec3_approach(X, u, 9).z == 2);
    assert_true(about(tr_vec3_angle_between(tr_v3(1e30f, 1e30f, 0), X), TR_PI / 4));
    assert_true(tr_vec3_angle_between(X, tr_v3(1, 1e-6f, 0)) > 9e-7f && tr_vec3_angle_between(X, ZERO) == 0);
    assert_true(tr_vec4_dot(tr_vec4_sub(tr_v4(5, 5, 5, 5), tr_v4(4, 3, 2, 1)), tr_v4(1000, 100, 10, 1)) == 1234);
}

static void neighbouring_rectangles_share_no_point(void **state) {
    const tr_rect left = {0, 0, 2, 1}, right = {2, 0, 2, 1}, across = {1, -1, 2, 3}, empty = {1, 0.5f, 0, 0};
    assert_true(!tr_rect_contains(left, tr_v2(2, 0)) && tr_rect_contains(right, tr_v2(2, 0)));
    assert_true(!tr_rect_overlaps(left, right) && tr_rect_overlaps(left, across) && !tr_rect_overlaps(left, empty));
    const tr_color blend = tr_color_lerp(tr_rgba(0, 1, 0, 0), tr_rgb(1, 0, 0.5f), 0.25f);
    assert_true(blend.r == 0.25f && blend.g == 0.75f && blend.b == 0.125f && blend.a == 0.25f);
    const tr_color faded = tr_color_fade(blend, 0.5f);
    assert_true(faded.r == 0.25f && faded.g == 0.75f && faded.b == 0.125f && faded.a == 0.125f);
    assert_true(tr_color_fade(blend, 9).a == 0.25f && tr_color_fade(blend, -9).a == 0);
    const tr_vec3 flattened = tr_vec3_from_xy(tr_vec3_xy(tr_v3(1, 2, 3)));
    assert_true(flattened.x == 1 && flattened.y == 2 && flattened.z == 0);
}

static void a_slerp_keeps_an_even_speed_the_shorter_way(void **state) {
    tr_rng rng = {1};
    for (int i = 0; i < test_iterations(2000); i++) {
        const tr_quat a = tr_rng_rotation(&rng), b = i % 50 ? tr_rng_rotation(&rng) : a;
        const float t = tr_rng_float(&rng), whole = tr_quat_angle_between(a, b);
        const tr_quat between = tr_quat_slerp(a, b, t);
        assert_true(whole <= TR_PI && about(tr_quat_angle_between(a, between), t * whole));
        assert_true(about(tr_quat_angle_between(between, b), (1 - t) * whole));
        assert_true(same_turn(tr_quat_approach(a, b, t * whole), between) && tr_quat_approach(a, b, 4).x == b.x);
    }
    assert_true(about(tr_quat_angle_between(tr_quat_from_angle(3), tr_quat_from_angle(-3)), 2 * TR_PI - 6));
}

static void the_turn_between_directions_is_found_even_for_opposites(void **state) {
    tr_rng rng = {2};
    for (int i = 0; i < test_iterations(2000); i++) {
        const tr_vec3 from = i < 3 ? (tr_vec3[]){X, Y, Z}[i] : tr_rng_direction3(&rng);
        const tr_vec3 off = tr_rng_in_sphere(&rng, i < 9 ? 0 : tr_pow(10, (float)(1 - i % 11)));
        const tr_vec3 to = tr_vec3_normalize(tr_vec3_add(tr_vec3_scale(from, i < 3 || i % 2 ? -1.0f : 1.0f), off));
        const tr_quat turn = tr_quat_between(from, to);
        assert_true(near(tr_quat_rotate(turn, from), to));
        assert_true(about(tr_quat_angle_between(turn, tr_quat_identity()), tr_vec3_angle_between(from, to)));
    }
    assert_true(same_turn(tr_quat_between(X, tr_v3(-2, 0, 0)), tr_quat_from_angle(TR_PI)));
    assert_true(tr_quat_between(ZERO, X).w == 1);
}

static void euler_angles_come_back_even_at_the_poles(void **state) {
    const tr_quat left_and_up = tr_quat_from_euler(tr_v3(TR_PI / 4, TR_PI / 2, 1));
    assert_true(near(tr_quat_rotate(left_and_up, tr_v3(0, 0, -1)), tr_vec3_normalize(tr_v3(-1, 1, 0))));
    tr_rng rng = {3};
    for (int i = 0; i < test_iterations(2000); i++) {
        tr_vec3 angles = tr_rng_vec3(&rng, tr_v3(-1.5f, -3.1f, -3.1f), tr_v3(1.5f, 3.1f, 3.1f));
        assert_true(near(tr_quat_euler(tr_quat_from_euler(angles)), angles));
        angles.x = tr_sign(angles.x) * (TR_PI / 2 - (i % 2 ? 0 : tr_pow(10, -(float)(i % 9))));
        const tr_vec3 found = tr_quat_euler(tr_quat_from_euler(angles));
        assert_true(same_turn(tr_quat_from_euler(found), tr_quat_from_euler(angles)) && (i % 2 == 0 || found.z == 0));
    }
}

static void projections_take_the_view_to_the_unit_box_and_back(void **state) {
    const tr_mat4 lens = tr_mat4_perspective(TR_PI / 2, 2, 1, 9),
                  flat = tr_mat4_orthographic((tr_rect){1, 2, 4, 8}, 1, 9);
    assert_true(near(tr_mat4_point(lens, tr_v3(2, -1, -1)), tr_v3(1, -1, 0)));
    assert_true(near(tr_mat4_point(lens, tr_v3(0, 9, -9)), tr_v3(0, 1, 1)));
    assert_true(near(tr_mat4_point(tr_mat4_perspective(1, 1, 2, INFINITY), tr_v3(0, 0, -8)), tr_v3(0, 0, 0.75f)));
    assert_true(near(tr_mat4_point(flat, tr_v3(1, 10, -1)), tr_v3(-1, 1, 0)));
    assert_true(near(tr_mat4_point(flat, tr_v3(5, 2, -9)), tr_v3(1, -1, 1)));

    tr_rng rng = {4};
    tr_mat4 inverse;
    for (int i = 0; i < test_iterations(500); i++) {
        const tr_quat facing = tr_rng_rotation(&rng);
        const tr_affine camera = tr_affine_compose(tr_rng_in_sphere(&rng, 3), facing, tr_v3(1, 1, 1));
        const tr_vec3 seen = tr_rng_vec3(&rng, tr_v3(-1, -1, -3), tr_v3(1, 1, -1)),
                      point = tr_affine_point(camera, seen);
        assert_true(tr_mat4_invert(tr_mat4_from_affine(camera), &inverse));
        const tr_mat4 both = tr_mat4_mul(lens, inverse);
        assert_true(near(tr_mat4_point(both, point), tr_mat4_point(lens, seen)) && tr_mat4_invert(both, &inverse));
        assert_true(near(tr_mat4_point(inverse, tr_mat4_point(both, point)), point));
    }
    const tr_mat4 singular = {{1, 2, 3, 4}, {0.1f, 0.7f, 0.3f, 0.9f}, {2, 4, 6, 8}, {0.3f, 0, 1, 1}}, before = inverse;
    assert_true(!tr_mat4_invert(singular, &inverse) && inverse.x.x == before.x.x);
}

static void every_order_and_every_weight_gets_its_share(void **state) {
    tr_rng rng = {5};
    const float weights[] = {0, 1, -2, NAN, 3, INFINITY};
    int orders[9] = {0}, picks[TR_COUNT(weights)] = {0};
    for (int i = 0; i < 12000; i++) {
        int16_t cards[] = {0x100, 0x201, 0x302};
        tr_rng_shuffle(&rng, cards, 3, sizeof *cards);
        assert_true(cards[0] + cards[1] + cards[2] == 0x603 && cards[0] >> 8 == (cards[0] & 3) + 1);
        orders[(cards[0] & 3) * 3 + (cards[1] & 3)]++;
        picks[tr_rng_weighted(&rng, weights, TR_COUNT(weights))]++;
    }
    for (int i = 0; i < 9; i++) assert_true(i % 4 ? abs(orders[i] - 2000) < 150 : orders[i] == 0);
    assert_true(abs(picks[1] - 3000) < 170 && picks[1] + picks[4] == 12000);
    assert_true(tr_rng_weighted(&rng, weights, 1) == -1 && tr_rng_weighted(&rng, NULL, 0) == -1);
    tr_rng_shuffle(&rng, NULL, 0, 4);
}

static void bell_curves_discs_balls_and_rotations_are_spread_as_stated(void **state) {
    tr_rng parent = {6}, twin = parent, rng = tr_rng_split(&parent);
    (void)tr_rng_next(&twin);
    assert_true(parent.state == twin.state && tr_rng_split(&twin).state != rng.state);
    int within_one = 0, beyond_two = 0, inner_disc = 0, inner_ball = 0, in_cap = 0, slight = 0;
    for (int i = 0; i < 20000; i++) {
        const float bell = tr_rng_normal(&rng, 10, 2), disc = tr_vec2_length(tr_rng_in_circle(&rng, 4));
        const float ball = tr_vec3_length(tr_rng_in_sphere(&rng, 4));
        const tr_quat turn = tr_rng_rotation(&rng);
        assert_true(disc <= 4 && ball <= 4 && about(tr_vec3_length(tr_quat_rotate(turn, X)), 1));
        within_one += fabsf(bell - 10) < 2, beyond_two += bell > 14, inner_disc += disc < 2, inner_ball += ball < 2;
        in_cap += tr_quat_rotate(turn, Z).y > 0.5f;
        slight += tr_quat_angle_between(turn, tr_quat_identity()) < TR_PI / 2; // (pi / 2 - 1) / pi of them
    }
    assert_true(abs(within_one - 13654) < 250 && abs(beyond_two - 455) < 80 && abs(inner_disc - 5000) < 250);
    assert_true(abs(inner_ball - 2500) < 180 && abs(in_cap - 5000) < 250 && abs(slight - 3634) < 200);
}

TEST_MAIN(TEST(a_float_beyond_the_integers_gives_the_nearest), TEST(a_wrapped_number_is_always_in_its_range),
          TEST(smoothing_goes_as_far_in_many_steps_as_in_one), TEST(vectors_turn_bounce_and_arrive),
          TEST(neighbouring_rectangles_share_no_point), TEST(a_slerp_keeps_an_even_speed_the_shorter_way),
          TEST(the_turn_between_directions_is_found_even_for_opposites), TEST(euler_angles_come_back_even_at_the_poles),
          TEST(projections_take_the_view_to_the_unit_box_and_back), TEST(every_order_and_every_weight_gets_its_share),
          TEST(bell_curves_discs_balls_and_rotations_are_spread_as_stated))
