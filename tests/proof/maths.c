// A system that calls every function of math.h, random.h and easing.h, on everyday numbers and on any bits at all.
#include "scenario.h"

#include <string.h>

static float any_number(tr_rng *rng) {
    static const float special[] = {0, -0.0f, 1, -1, 0.5f, 0x1p-149f, FLT_MAX, INFINITY, -INFINITY, NAN};
    const uint32_t bits = tr_rng_next(rng);
    if (bits % 16 == 0) return special[bits / 16 % (sizeof special / sizeof *special)];
    if (bits % 16 > 3) return tr_rng_range(rng, -2, 2) * (bits % 2 ? 1.0f : 40.0f);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t functions(uint64_t d, float x, float y) {
    STIR(d, tr_v4(tr_sin(x), tr_cos(x), tr_tan(x), tr_atan2(y, x)));
    STIR(d, tr_v4(tr_asin(x), tr_acos(x), tr_atan(x), tr_pow(x, y)));
    STIR(d, tr_v4(tr_exp(x), tr_exp2(x), tr_pow(fabsf(x), y), tr_pow(x, truncf(y))));
    STIR(d, tr_v3(tr_ln(x), tr_log2(x), tr_log10(x)));
    return d;
}

// Those of the C library that the manual allows.
static uint64_t exact_functions(uint64_t d, float x, float y) {
    STIR(d, tr_v4(sqrtf(x), floorf(x), ceilf(x), roundf(x)));
    STIR(d, tr_v4(truncf(x), rintf(x), fmodf(x, y), ldexpf(x, tr_to_int(y) % 200)));
    STIR(d, tr_v2(fabsf(x), copysignf(x, isnan(y) ? 1 : y)));
    return d;
}

static uint64_t numbers(uint64_t d, float x, float y, float z) {
    STIR(d, tr_v4(tr_min(x, y), tr_max(x, y), tr_clamp(x, y, z), tr_sign(x)));
    STIR(d, tr_v4(tr_lerp(x, y, z), tr_inverse_lerp(x, y, z), tr_smoothstep(x, y, z), tr_approach(x, y, z)));
    STIR(d, tr_v4(tr_wrap(x, y, z), tr_angle_difference(x, y), tr_radians(x), tr_degrees(x)));
    STIR(d, tr_v2(tr_smoothing(x, y), tr_ease_bezier(tr_v2(x, y), tr_v2(z, x), tr_wrap(y, 0, 1))));
    STIR(d, tr_color_lerp(tr_rgb(x, y, z), tr_rgba(z, x, y, x), z));
    for (int curve = TR_EASE_LINEAR; curve <= TR_EASE_IN_OUT_BOUNCE; curve++)
        STIR(d, tr_ease((tr_easing)curve, tr_wrap(x, -0.05f, 1.05f)));
    return stir(d, (uint32_t)tr_to_int(x));
}

static uint64_t plane(uint64_t d, tr_vec2 a, tr_vec2 b, float t) {
    const tr_vec2 unit = tr_vec2_normalize(b);
    STIR(d, tr_v4(tr_vec2_dot(a, b), tr_vec2_cross(a, b), tr_vec2_distance(a, b), tr_vec2_angle(a)));
    STIR(d, tr_vec2_add(tr_vec2_mul(a, b), tr_vec2_lerp(a, b, t)));
    STIR(d, tr_vec2_add(tr_vec2_limit(a, t), tr_vec2_approach(a, b, t)));
    STIR(d, tr_vec2_add(tr_vec2_slide(a, unit), tr_vec2_reflect(a, unit)));
    STIR(d, tr_vec2_add(tr_vec2_rotate(a, t), tr_vec2_perpendicular(tr_vec2_from_angle(t))));
    const tr_rect box = {a.x, a.y, fabsf(b.x), fabsf(b.y)};
    return stir(d, 2u * tr_rect_contains(box, unit) + tr_rect_overlaps(box, (tr_rect){b.x, b.y, t, t}));
}

static uint64_t space(uint64_t d, tr_vec3 a, tr_vec3 b, float t) {
    const tr_vec3 unit = tr_vec3_normalize(b);
    STIR(d, tr_v3(tr_vec3_dot(a, b), tr_vec3_distance(a, b), tr_vec3_angle_between(a, b)));
    STIR(d, tr_vec3_add(tr_vec3_mul(a, tr_vec3_cross(a, b)), tr_vec3_lerp(a, b, t)));
    STIR(d, tr_vec3_add(tr_vec3_limit(a, t), tr_vec3_approach(a, b, t)));
    STIR(d, tr_vec3_add(tr_vec3_slide(a, unit), tr_vec3_reflect(a, unit)));
    const tr_vec4 wide = tr_v4(a.x, a.y, a.z, t);
    STIR(d, tr_vec4_dot(tr_vec4_sub(wide, tr_vec4_scale(wide, b.x)), wide));
    return d;
}

static uint64_t rotations(uint64_t d, tr_vec3 a, tr_vec3 b, float t) {
    const tr_quat p = tr_quat_axis_angle(a, t), q = tr_quat_from_euler(b);
    STIR(d, tr_quat_mul(tr_quat_look(a, b), tr_quat_inverse(tr_quat_from_angle(t))));
    STIR(d, tr_quat_between(a, b));
    STIR(d, tr_quat_mul(tr_quat_nlerp(p, q, t), tr_quat_slerp(p, q, t)));
    STIR(d, tr_quat_normalize(tr_quat_approach(p, q, t)));
    STIR(d, tr_quat_rotate(p, tr_quat_euler(q)));
    STIR(d, tr_v2(tr_quat_angle(p), tr_quat_angle_between(p, q)));
    return d;
}

static uint64_t matrices(uint64_t d, tr_vec3 a, tr_vec3 b, float t) {
    const tr_affine m = tr_affine_compose(a, tr_quat_axis_angle(b, t), b);
    tr_affine inverse = tr_affine_identity();
    d = stir(d, tr_affine_invert(m, &inverse));
    tr_transform parts;
    tr_affine_decompose(tr_affine_mul(m, m), &parts.position, &parts.rotation, &parts.scale);
    STIR(d, parts);
    STIR(d, tr_vec3_add(tr_affine_point(inverse, b), tr_affine_direction(inverse, a)));
    tr_mat4 lens = tr_mat4_mul(tr_mat4_perspective(t, 1.5f, 0.1f, a.z), tr_mat4_from_affine(m));
    d = stir(d, tr_mat4_invert(lens, &lens));
    STIR(d, tr_mat4_apply(lens, tr_v4(b.x, b.y, b.z, 1)));
    STIR(d, tr_mat4_point(tr_mat4_orthographic((tr_rect){a.x, a.y, b.x, b.y}, t, 100), a));
    return d;
}

static uint64_t draws(uint64_t d, tr_rng *parent, const float *weights, size_t count) {
    tr_rng rng = tr_rng_split(parent);
    STIR(d, tr_rng_float(&rng));
    STIR(d, tr_rng_normal(&rng, 3, 2));
    STIR(d, tr_rng_vec2(&rng, tr_v2(-1, 0), tr_v2(5, 1e6f)));
    STIR(d, tr_rng_direction2(&rng));
    STIR(d, tr_rng_direction3(&rng));
    d = stir(d, (uint32_t)tr_rng_int(&rng, INT32_MIN, 1 << 30));
    return stir(d, (uint32_t)tr_rng_weighted(&rng, weights, count));
}

TR_SYSTEM(calculate, (write_single, Tally, tally) (random, tr_rng, rng)) {
    float n[7];
    for (int i = 0; i < 7; i++) n[i] = any_number(rng);
    const tr_vec3 a = {n[0], n[1], n[2]}, b = {n[3], n[4], n[5]};
    uint64_t d = exact_functions(functions(tally->digest, n[0], n[1]), n[2], n[3]);
    switch (it.tick % 6) {
    case 0: d = numbers(d, n[0], n[1], n[2]); break;
    case 1: d = plane(d, tr_v2(a.x, a.y), tr_v2(b.x, b.y), n[6]); break;
    case 2: d = space(d, a, b, n[6]); break;
    case 3: d = rotations(d, a, b, n[6]); break;
    case 4: d = matrices(d, a, b, n[6]); break;
    default: d = draws(d, rng, n, 7);
    }
    tally->digest = d;
    tally->uses[MATHS]++;
}
