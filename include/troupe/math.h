// Numbers, vectors, rotations and matrices. Right-handed, y up, angles in radians.
//
// Everything here is plain IEEE arithmetic, so it gives the same bits on every machine and is fit for the simulation,
// as long as the calling code is compiled with -ffp-contract=off. Any thread may call these.
#ifndef TROUPE_MATH_H
#define TROUPE_MATH_H

#include <troupe/detail/compiler.h>

#include <math.h>

TR_BEGIN_C_

// ---- Types ----

/// A point or direction in the plane.
typedef struct tr_vec2 {
    float x, y;
} tr_vec2;

/// A point or direction in space.
typedef struct tr_vec3 {
    float x, y, z;
} tr_vec3;

/// Four numbers.
typedef struct tr_vec4 {
    float x, y, z, w;
} tr_vec4;

/// A rotation, of length 1.
typedef struct tr_quat {
    float x, y, z, w;
} tr_quat;

/// Red, green, blue and opacity, each from 0 to 1.
typedef struct tr_color {
    float r, g, b, a;
} tr_color;

/// A rectangle: its corner of least x and y, and its size.
typedef struct tr_rect {
    float x, y, width, height;
} tr_rect;

/// A 3x4 matrix as columns: where the three axes and the origin go.
typedef struct tr_affine {
    tr_vec3 x, y, z, position;
} tr_affine;

/// A 4x4 matrix as columns, for projections. It is laid out as GLSL's mat4.
typedef struct tr_mat4 {
    tr_vec4 x, y, z, w;
} tr_mat4;

/// Makes a value from its parts, in C and C++ alike.
static inline tr_vec2 tr_v2(float x, float y) {
    tr_vec2 v = {x, y};
    return v;
}
static inline tr_vec3 tr_v3(float x, float y, float z) {
    tr_vec3 v = {x, y, z};
    return v;
}
static inline tr_vec4 tr_v4(float x, float y, float z, float w) {
    tr_vec4 v = {x, y, z, w};
    return v;
}
static inline tr_rect tr_rect_of(float x, float y, float width, float height) {
    tr_rect rect = {x, y, width, height};
    return rect;
}
static inline tr_color tr_rgba(float r, float g, float b, float a) {
    tr_color color = {r, g, b, a};
    return color;
}
static inline tr_color tr_rgb(float r, float g, float b) {
    return tr_rgba(r, g, b, 1);
}

// ---- Numbers ----

/// Half a turn.
#define TR_PI 3.14159265358979323846f

/// From one measure of angles to the other.
static inline float tr_radians(float degrees) {
    return (float)((double)degrees * (3.14159265358979323846 / 180));
}
static inline float tr_degrees(float radians) {
    return (float)((double)radians * (180 / 3.14159265358979323846));
}

/// -1, 0 or 1. NaN gives 0.
static inline float tr_sign(float value) {
    return (float)((value > 0) - (value < 0));
}

/// `value` without its fraction, or the nearest that an int32_t can hold. NaN gives 0. What a cast makes of those
/// depends on the processor.
static inline int32_t tr_to_int(float value) {
    return fabsf(value) < 2147483648.0f ? (int32_t)value : value > 0 ? INT32_MAX : value < 0 ? INT32_MIN : 0;
}

/// The lesser, the greater, and `value` held between `low` and `high`. Where neither is, as with 0 and -0 or a NaN,
/// they give the first, while fminf and fmaxf may give either zero.
static inline float tr_min(float a, float b) {
    return b < a ? b : a;
}
static inline float tr_max(float a, float b) {
    return b > a ? b : a;
}
static inline float tr_clamp(float value, float low, float high) {
    return tr_min(tr_max(value, low), high);
}

/// `a` at t = 0, `b` at t = 1, and the straight line through them elsewhere. Exact at both ends, and where a equals b.
static inline float tr_lerp(float a, float b, float t) {
    return t < 0.5f ? a + (b - a) * t : b - (b - a) * (1 - t);
}

/// The t at which tr_lerp gives `value`, or 0 where a equals b.
static inline float tr_inverse_lerp(float a, float b, float value) {
    return a != b ? (value - a) / (b - a) : 0;
}

/// 0 until `value` reaches `a`, 1 once it reaches `b`, and a curve with level ends between.
static inline float tr_smoothstep(float a, float b, float value) {
    float t = a != b ? tr_clamp((value - a) / (b - a), 0, 1) : (float)(value >= a);
    return t * t * (3 - 2 * t);
}

/// `value` brought, by whole lengths of the range, to `low` or more and below `high`. An empty range, or anything that
/// is not finite, gives `low`.
TR_API float tr_wrap(float value, float low, float high);

/// The shortest turn from one angle to another, from -pi to pi.
TR_API float tr_angle_difference(float from, float to);

/// `value` moved toward `target` by `step` at most.
static inline float tr_approach(float value, float target, float step) {
    return value < target ? tr_min(value + step, target) : tr_max(value - step, target);
}

/// The t for a lerp toward a target that halves the distance every `half_life` seconds, whatever the length `dt` of a
/// step: `x = tr_lerp(x, target, tr_smoothing(0.1f, dt))`. A half-life of zero gives 1.
TR_API float tr_smoothing(float half_life, float dt);

/// These, unlike the C library's, give the same bits everywhere. Each is within 0.501 units in the last place of the
/// true value, for any argument however large, and treats zeros, infinities and NaN as C does. None sets errno.
TR_API float tr_sin(float radians);
TR_API float tr_cos(float radians);
TR_API float tr_tan(float radians);
TR_API float tr_asin(float x);
TR_API float tr_acos(float x);
TR_API float tr_atan(float x);
TR_API float tr_atan2(float y, float x);
TR_API float tr_exp(float x);
TR_API float tr_exp2(float x);
TR_API float tr_ln(float x); ///< The natural logarithm: tr_log writes to the log.
TR_API float tr_log2(float x);
TR_API float tr_log10(float x);
TR_API float tr_pow(float base, float exponent);

// ---- Vectors ----

/// Arithmetic, part by part.
static inline tr_vec2 tr_vec2_add(tr_vec2 a, tr_vec2 b) {
    return tr_v2(a.x + b.x, a.y + b.y);
}
static inline tr_vec2 tr_vec2_sub(tr_vec2 a, tr_vec2 b) {
    return tr_v2(a.x - b.x, a.y - b.y);
}
static inline tr_vec2 tr_vec2_mul(tr_vec2 a, tr_vec2 b) {
    return tr_v2(a.x * b.x, a.y * b.y);
}
static inline tr_vec2 tr_vec2_scale(tr_vec2 v, float factor) {
    return tr_v2(v.x * factor, v.y * factor);
}
static inline tr_vec2 tr_vec2_lerp(tr_vec2 a, tr_vec2 b, float t) {
    return tr_v2(tr_lerp(a.x, b.x, t), tr_lerp(a.y, b.y, t));
}

/// The dot product, and the z of the cross product, which is positive where `b` lies anticlockwise from `a`.
static inline float tr_vec2_dot(tr_vec2 a, tr_vec2 b) {
    return a.x * b.x + a.y * b.y;
}
static inline float tr_vec2_cross(tr_vec2 a, tr_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// Euclidean length and distance.
static inline float tr_vec2_length(tr_vec2 v) {
    return sqrtf(tr_vec2_dot(v, v));
}
static inline float tr_vec2_distance(tr_vec2 a, tr_vec2 b) {
    return tr_vec2_length(tr_vec2_sub(a, b));
}

/// `v` at length 1, or zero if it has no length.
static inline tr_vec2 tr_vec2_normalize(tr_vec2 v) {
    float length = tr_vec2_length(v);
    return length > 0 ? tr_v2(v.x / length, v.y / length) : tr_v2(0, 0);
}

/// `v`, shortened to `length` if it is longer.
static inline tr_vec2 tr_vec2_limit(tr_vec2 v, float length) {
    return tr_vec2_length(v) > length ? tr_vec2_scale(tr_vec2_normalize(v), length) : v;
}

/// `v` moved straight toward `target` by `step` at most. It arrives exactly.
static inline tr_vec2 tr_vec2_approach(tr_vec2 v, tr_vec2 target, float step) {
    tr_vec2 way = tr_vec2_sub(target, v);
    return tr_vec2_length(way) > step ? tr_vec2_add(v, tr_vec2_scale(tr_vec2_normalize(way), step)) : target;
}

/// `v` after it slides along, or bounces off, a surface whose `normal` has length 1.
static inline tr_vec2 tr_vec2_slide(tr_vec2 v, tr_vec2 normal) {
    return tr_vec2_sub(v, tr_vec2_scale(normal, tr_vec2_dot(v, normal)));
}
static inline tr_vec2 tr_vec2_reflect(tr_vec2 v, tr_vec2 normal) {
    return tr_vec2_sub(v, tr_vec2_scale(normal, 2 * tr_vec2_dot(v, normal)));
}

/// The vector of length 1 at an angle, anticlockwise from the x axis; and a vector's angle, from -pi to pi.
static inline tr_vec2 tr_vec2_from_angle(float radians) {
    return tr_v2(tr_cos(radians), tr_sin(radians));
}
static inline float tr_vec2_angle(tr_vec2 v) {
    return tr_atan2(v.y, v.x);
}

/// `v` turned anticlockwise: by a right angle, and by any.
static inline tr_vec2 tr_vec2_perpendicular(tr_vec2 v) {
    return tr_v2(-v.y, v.x);
}
static inline tr_vec2 tr_vec2_rotate(tr_vec2 v, float radians) {
    tr_vec2 turn = tr_vec2_from_angle(radians);
    return tr_v2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

/// Arithmetic, part by part.
static inline tr_vec3 tr_vec3_add(tr_vec3 a, tr_vec3 b) {
    return tr_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline tr_vec3 tr_vec3_sub(tr_vec3 a, tr_vec3 b) {
    return tr_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline tr_vec3 tr_vec3_mul(tr_vec3 a, tr_vec3 b) {
    return tr_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline tr_vec3 tr_vec3_scale(tr_vec3 v, float factor) {
    return tr_v3(v.x * factor, v.y * factor, v.z * factor);
}
static inline tr_vec3 tr_vec3_lerp(tr_vec3 a, tr_vec3 b, float t) {
    return tr_v3(tr_lerp(a.x, b.x, t), tr_lerp(a.y, b.y, t), tr_lerp(a.z, b.z, t));
}

/// The dot and cross products.
static inline float tr_vec3_dot(tr_vec3 a, tr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline tr_vec3 tr_vec3_cross(tr_vec3 a, tr_vec3 b) {
    return tr_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// Euclidean length and distance.
static inline float tr_vec3_length(tr_vec3 v) {
    return sqrtf(tr_vec3_dot(v, v));
}
static inline float tr_vec3_distance(tr_vec3 a, tr_vec3 b) {
    return tr_vec3_length(tr_vec3_sub(a, b));
}

/// `v` at length 1, or zero if it has no length.
static inline tr_vec3 tr_vec3_normalize(tr_vec3 v) {
    float length = tr_vec3_length(v);
    return length > 0 ? tr_v3(v.x / length, v.y / length, v.z / length) : tr_v3(0, 0, 0);
}

/// `v`, shortened to `length` if it is longer.
static inline tr_vec3 tr_vec3_limit(tr_vec3 v, float length) {
    return tr_vec3_length(v) > length ? tr_vec3_scale(tr_vec3_normalize(v), length) : v;
}

/// `v` moved straight toward `target` by `step` at most. It arrives exactly.
static inline tr_vec3 tr_vec3_approach(tr_vec3 v, tr_vec3 target, float step) {
    tr_vec3 way = tr_vec3_sub(target, v);
    return tr_vec3_length(way) > step ? tr_vec3_add(v, tr_vec3_scale(tr_vec3_normalize(way), step)) : target;
}

/// `v` after it slides along, or bounces off, a surface whose `normal` has length 1.
static inline tr_vec3 tr_vec3_slide(tr_vec3 v, tr_vec3 normal) {
    return tr_vec3_sub(v, tr_vec3_scale(normal, tr_vec3_dot(v, normal)));
}
static inline tr_vec3 tr_vec3_reflect(tr_vec3 v, tr_vec3 normal) {
    return tr_vec3_sub(v, tr_vec3_scale(normal, 2 * tr_vec3_dot(v, normal)));
}

/// Between space and the plane that 2D lives in: `v` without its z, and `v` with a z of 0.
static inline tr_vec2 tr_vec3_xy(tr_vec3 v) {
    return tr_v2(v.x, v.y);
}
static inline tr_vec3 tr_vec3_from_xy(tr_vec2 v) {
    return tr_v3(v.x, v.y, 0);
}

/// The angle between two directions of any length, from 0 to pi. It is 0 if either is zero.
TR_API float tr_vec3_angle_between(tr_vec3 a, tr_vec3 b);

/// Arithmetic, part by part, and the dot product.
static inline tr_vec4 tr_vec4_add(tr_vec4 a, tr_vec4 b) {
    return tr_v4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
static inline tr_vec4 tr_vec4_sub(tr_vec4 a, tr_vec4 b) {
    return tr_v4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}
static inline tr_vec4 tr_vec4_scale(tr_vec4 v, float factor) {
    return tr_v4(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}
static inline float tr_vec4_dot(tr_vec4 a, tr_vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// ---- Colours and rectangles ----

/// tr_lerp of each channel.
static inline tr_color tr_color_lerp(tr_color a, tr_color b, float t) {
    return tr_rgba(tr_lerp(a.r, b.r, t), tr_lerp(a.g, b.g, t), tr_lerp(a.b, b.b, t), tr_lerp(a.a, b.a, t));
}

/// `color` with its opacity multiplied by `opacity`, which is held between 0 and 1.
static inline tr_color tr_color_fade(tr_color color, float opacity) {
    return tr_rgba(color.r, color.g, color.b, color.a * tr_clamp(opacity, 0, 1));
}

/// A rectangle has its edges of least x and y, and not the other two, so neighbours share no point.
static inline bool tr_rect_contains(tr_rect r, tr_vec2 point) {
    return point.x >= r.x && point.x < r.x + r.width && point.y >= r.y && point.y < r.y + r.height;
}
static inline bool tr_rect_overlaps(tr_rect a, tr_rect b) {
    return tr_max(a.x, b.x) < tr_min(a.x + a.width, b.x + b.width) &&
           tr_max(a.y, b.y) < tr_min(a.y + a.height, b.y + b.height);
}

// ---- Rotations ----

/// No rotation.
static inline tr_quat tr_quat_identity(void) {
    tr_quat q = {0, 0, 0, 1};
    return q;
}

/// A turn about `axis`, anticlockwise as seen from its tip. The axis may have any length; zero gives the identity.
TR_API tr_quat tr_quat_axis_angle(tr_vec3 axis, float radians);

/// A turn in the 2D plane: anticlockwise about z.
TR_API tr_quat tr_quat_from_angle(float radians);

/// The angle in the 2D plane, from -pi to pi, to which `q` turns the x axis.
TR_API float tr_quat_angle(tr_quat q);

/// The rotation that turns -z to `forward`, and y as near to `up` as it can. A zero `forward` gives the identity; where
/// `up` is zero or parallel to it, another is chosen.
TR_API tr_quat tr_quat_look(tr_vec3 forward, tr_vec3 up);

/// The least turn that takes one direction to another. They may have any length; zero gives the identity.
TR_API tr_quat tr_quat_between(tr_vec3 from, tr_vec3 to);

/// From and to angles about the three axes, as a camera has them: roll about z, then pitch about x, then yaw about y.
/// The pitch that comes back is within pi / 2 of level, and looking straight up or down the roll is 0.
TR_API tr_quat tr_quat_from_euler(tr_vec3 radians);
TR_API tr_vec3 tr_quat_euler(tr_quat q);

/// `b`, then `a`.
static inline tr_quat tr_quat_mul(tr_quat a, tr_quat b) {
    tr_quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                 a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

/// The rotation that undoes `q`.
static inline tr_quat tr_quat_inverse(tr_quat q) {
    tr_quat inverse = {-q.x, -q.y, -q.z, q.w};
    return inverse;
}

/// `q` at length 1, or the identity if it has no length.
TR_API tr_quat tr_quat_normalize(tr_quat q);

/// `v` turned by `q`.
static inline tr_vec3 tr_quat_rotate(tr_quat q, tr_vec3 v) {
    tr_vec3 axis = tr_v3(q.x, q.y, q.z);
    tr_vec3 across = tr_vec3_scale(tr_vec3_cross(axis, v), 2);
    return tr_vec3_add(tr_vec3_add(v, tr_vec3_scale(across, q.w)), tr_vec3_cross(axis, across));
}

/// From `a` at t = 0 to `b` at t = 1, the shorter way round. The first is quicker, and the second keeps an even speed.
TR_API tr_quat tr_quat_nlerp(tr_quat a, tr_quat b, float t);
TR_API tr_quat tr_quat_slerp(tr_quat a, tr_quat b, float t);

/// The angle of the least turn from one rotation to another, from 0 to pi.
TR_API float tr_quat_angle_between(tr_quat a, tr_quat b);

/// `q` turned toward `target` by `radians` at most. It arrives exactly.
TR_API tr_quat tr_quat_approach(tr_quat q, tr_quat target, float radians);

// ---- Affine transforms ----

/// The transform that changes nothing.
static inline tr_affine tr_affine_identity(void) {
    tr_affine m = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    return m;
}

/// Translation x rotation x scale.
static inline tr_affine tr_affine_compose(tr_vec3 position, tr_quat rotation, tr_vec3 scale) {
    float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    float x2 = x + x, y2 = y + y, z2 = z + z;
    tr_affine m = {tr_vec3_scale(tr_v3(1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2), scale.x),
                   tr_vec3_scale(tr_v3(x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2), scale.y),
                   tr_vec3_scale(tr_v3(x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)), scale.z), position};
    return m;
}

/// Where `m` takes a direction, which is not translated, and a point, which is.
static inline tr_vec3 tr_affine_direction(tr_affine m, tr_vec3 v) {
    return tr_vec3_add(tr_vec3_add(tr_vec3_scale(m.x, v.x), tr_vec3_scale(m.y, v.y)), tr_vec3_scale(m.z, v.z));
}
static inline tr_vec3 tr_affine_point(tr_affine m, tr_vec3 point) {
    return tr_vec3_add(tr_affine_direction(m, point), m.position);
}

/// `b`, then `a`: a parent's matrix times its child's.
static inline tr_affine tr_affine_mul(tr_affine a, tr_affine b) {
    tr_affine m = {tr_affine_direction(a, b.x), tr_affine_direction(a, b.y), tr_affine_direction(a, b.z),
                   tr_affine_point(a, b.position)};
    return m;
}

/// Gives false, and leaves `inverse` alone, if `m` flattens space or its inverse is too large for floats.
TR_API bool tr_affine_invert(tr_affine m, tr_affine *inverse);

/// Takes `m` apart so that tr_affine_compose gives it back, less any shear. A mirror becomes one negative scale, on the
/// axis that leaves the least rotation; an axis of no length gets a zero scale. Any of the results may be NULL.
TR_API void tr_affine_decompose(tr_affine m, tr_vec3 *position, tr_quat *rotation, tr_vec3 *scale);

// ---- Projections ----

/// `m` with a last row of 0, 0, 0, 1.
TR_API tr_mat4 tr_mat4_from_affine(tr_affine m);

/// What a camera at the origin sees along -z goes to x and y from -1 to 1, and z from 0 at `z_near` to 1 at `z_far`.
/// The field of view is vertical, `aspect` is width over height, and in perspective `z_far` may be INFINITY.
TR_API tr_mat4 tr_mat4_perspective(float field_of_view, float aspect, float z_near, float z_far);
TR_API tr_mat4 tr_mat4_orthographic(tr_rect view, float z_near, float z_far);

/// `b`, then `a`.
TR_API tr_mat4 tr_mat4_mul(tr_mat4 a, tr_mat4 b);

/// Where `m` takes four numbers; and a point, which is divided by its w unless that is zero.
TR_API tr_vec4 tr_mat4_apply(tr_mat4 m, tr_vec4 v);
TR_API tr_vec3 tr_mat4_point(tr_mat4 m, tr_vec3 point);

/// As tr_affine_invert.
TR_API bool tr_mat4_invert(tr_mat4 m, tr_mat4 *inverse);

TR_END_C_

#endif
