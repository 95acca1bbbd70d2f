// Numbers, rotations and affine transforms: what is too long to be inline.
#include <troupe/math.h>

#include <float.h>

// ---- Numbers ----

static const double TURN = 0x1.921fb54442d18p+2;

// fmod is exact, so every C library gives the same.
float tr_wrap(float value, float low, float high) {
    if (value >= low && value < high) return value;
    const double length = (double)high - low;
    if (!(length > 0 && length <= DBL_MAX && fabsf(value) <= FLT_MAX)) return low;
    const double past = fmod((double)value - low, length);
    const float wrapped = (float)(low + (past < 0 ? past + length : past + 0.0));
    return wrapped < high ? wrapped : low;
}

float tr_angle_difference(float from, float to) {
    const double whole = (double)to - from;
    if (!(fabs(whole) <= DBL_MAX)) return NAN;
    const double turn = fmod(whole, TURN);
    return (float)(turn > TURN / 2 ? turn - TURN : turn < -TURN / 2 ? turn + TURN : turn);
}

float tr_smoothing(float half_life, float dt) {
    return half_life > 0 ? 1 - tr_exp2(-dt / half_life) : 1;
}

// ---- Directions and rotations ----

// In double, where the square of any float is finite and not zero.
static double length_of(tr_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

// Gives false, and leaves `v` alone, unless it is longer than `least` and finite.
static bool make_unit(tr_vec3 *v, double least) {
    double length = length_of(*v);
    if (!(length > least && length <= DBL_MAX)) return false;
    *v = tr_v3((float)(v->x / length), (float)(v->y / length), (float)(v->z / length));
    return true;
}

// Makes `v` the unit vector nearest to it that is at right angles to `unit`. Gives false if it is nearly parallel.
static bool make_perpendicular(tr_vec3 *v, tr_vec3 unit) {
    tr_vec3 direction = *v;
    if (!make_unit(&direction, 0)) return false;
    tr_vec3 side = tr_vec3_cross(unit, direction);
    if (!make_unit(&side, 1e-5)) return false;
    *v = tr_vec3_normalize(tr_vec3_cross(side, unit));
    return true;
}

float tr_vec3_angle_between(tr_vec3 a, tr_vec3 b) {
    if (!make_unit(&a, 0) || !make_unit(&b, 0)) return 0;
    return tr_atan2((float)length_of(tr_vec3_cross(a, b)), tr_vec3_dot(a, b));
}

static tr_quat quat(float x, float y, float z, float w) {
    return (tr_quat){x, y, z, w};
}

tr_quat tr_quat_axis_angle(tr_vec3 axis, float radians) {
    if (!make_unit(&axis, 0)) return tr_quat_identity();
    float sine = tr_sin(radians / 2);
    // Adding zero turns -0 into 0, which would otherwise show in saved files.
    return quat(axis.x * sine + 0.0f, axis.y * sine + 0.0f, axis.z * sine + 0.0f, tr_cos(radians / 2));
}

tr_quat tr_quat_from_angle(float radians) {
    return quat(0, 0, tr_sin(radians / 2) + 0.0f, tr_cos(radians / 2));
}

float tr_quat_angle(tr_quat q) {
    return tr_atan2(2 * (q.x * q.y + q.w * q.z), (q.w * q.w + q.x * q.x) - (q.y * q.y + q.z * q.z));
}

tr_quat tr_quat_normalize(tr_quat q) {
    double length = sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w);
    if (!(length > 0 && length <= DBL_MAX)) return tr_quat_identity();
    return quat((float)(q.x / length), (float)(q.y / length), (float)(q.z / length), (float)(q.w / length));
}

tr_quat tr_quat_nlerp(tr_quat a, tr_quat b, float t) {
    float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1.0f : 1.0f;
    return tr_quat_normalize(quat(tr_lerp(a.x, sign * b.x, t), tr_lerp(a.y, sign * b.y, t), tr_lerp(a.z, sign * b.z, t),
                                  tr_lerp(a.w, sign * b.w, t)));
}

// The least turn that takes `a` to `b`, about the axes of `a`.
static tr_quat turn_between(tr_quat a, tr_quat b) {
    const tr_quat turn = tr_quat_mul(tr_quat_inverse(a), b);
    return turn.w < 0 ? quat(-turn.x, -turn.y, -turn.z, -turn.w) : turn;
}

// The arc cosine of w alone would lose small angles.
static float angle_of_turn(tr_quat turn) {
    return 2 * tr_atan2((float)length_of(tr_v3(turn.x, turn.y, turn.z)), turn.w);
}

float tr_quat_angle_between(tr_quat a, tr_quat b) {
    return angle_of_turn(turn_between(a, b));
}

tr_quat tr_quat_slerp(tr_quat a, tr_quat b, float t) {
    if (t == 0 || t == 1) return t == 0 ? a : b;
    const tr_quat turn = turn_between(a, b);
    const tr_quat part = tr_quat_axis_angle(tr_v3(turn.x, turn.y, turn.z), angle_of_turn(turn) * t);
    return tr_quat_normalize(tr_quat_mul(a, part));
}

tr_quat tr_quat_approach(tr_quat q, tr_quat target, float radians) {
    const float angle = tr_quat_angle_between(q, target);
    return angle > tr_max(radians, 0) ? tr_quat_slerp(q, target, radians / angle) : target;
}

tr_quat tr_quat_between(tr_vec3 from, tr_vec3 to) {
    if (!make_unit(&from, 0) || !make_unit(&to, 0)) return tr_quat_identity();
    // Opposites leave the axis open. Choosing z where it will do keeps a 2D game in its plane.
    tr_vec3 choices[] = {tr_vec3_cross(from, tr_vec3_add(from, to)), tr_v3(0, 0, 1), tr_v3(0, 1, 0)}, *axis = choices;
    while (!make_perpendicular(axis, from) && axis < choices + 2) axis++;
    return tr_quat_axis_angle(*axis, tr_vec3_angle_between(from, to));
}

tr_quat tr_quat_from_euler(tr_vec3 radians) {
    const tr_quat yaw = tr_quat_axis_angle(tr_v3(0, 1, 0), radians.y);
    const tr_quat pitch = tr_quat_axis_angle(tr_v3(1, 0, 0), radians.x);
    return tr_quat_mul(tr_quat_mul(yaw, pitch), tr_quat_from_angle(radians.z));
}

// The sums and differences of the parts are two vectors in the plane, at the angles (yaw - roll) / 2 and
// (yaw + roll) / 2, whose lengths give the pitch. Unlike an arc sine, this stays accurate near the poles.
tr_vec3 tr_quat_euler(tr_quat q) {
    const tr_vec2 apart = tr_v2(q.w + q.x, q.y - q.z), together = tr_v2(q.w - q.x, q.y + q.z);
    const float rising = tr_vec2_length(apart), falling = tr_vec2_length(together);
    const float difference = tr_vec2_angle(rising > 1e-6f ? apart : together);
    const float sum = tr_vec2_angle(falling > 1e-6f ? together : apart);
    return tr_v3(2 * tr_atan2(rising, falling) - TR_PI / 2, tr_angle_difference(-difference, sum),
                 tr_angle_difference(difference, sum));
}

// The rotation that takes the axes to these. Each case is the quaternion times four times one of its parts: the one
// that is surely large.
static tr_quat from_axes(tr_vec3 x, tr_vec3 y, tr_vec3 z) {
    tr_quat q;
    if (x.x + y.y + z.z > 0)
        q = quat(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z);
    else if (x.x >= y.y && x.x >= z.z)
        q = quat(1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y);
    else if (y.y >= z.z)
        q = quat(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
    else
        q = quat(x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x);
    float sign = q.w < 0 ? -1.0f : 1.0f;
    return tr_quat_normalize(quat(sign * q.x + 0.0f, sign * q.y + 0.0f, sign * q.z + 0.0f, sign * q.w + 0.0f));
}

tr_quat tr_quat_look(tr_vec3 forward, tr_vec3 up) {
    tr_vec3 back = tr_vec3_scale(forward, -1);
    if (!make_unit(&back, 0)) return tr_quat_identity();
    // The last choice is where the top of the head points after pitching straight up or down.
    tr_vec3 choices[] = {up, tr_v3(0, 1, 0), tr_v3(0, 0, back.y > 0 ? -1.0f : 1.0f)}, *y = choices;
    while (!make_perpendicular(y, back) && y < choices + 2) y++;
    return from_axes(tr_vec3_cross(*y, back), *y, back);
}

// ---- Affine transforms ----

typedef struct wide_vec3 {
    double x, y, z;
} wide_vec3;

static wide_vec3 wide_cross(tr_vec3 a, tr_vec3 b) {
    return (wide_vec3){(double)a.y * b.z - (double)a.z * b.y, (double)a.z * b.x - (double)a.x * b.z,
                       (double)a.x * b.y - (double)a.y * b.x};
}

static double wide_dot(wide_vec3 a, tr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double determinant(tr_affine m) {
    return wide_dot(wide_cross(m.y, m.z), m.x);
}

static bool narrow(double x, double y, double z, double divisor, tr_vec3 *out) {
    x /= divisor, y /= divisor, z /= divisor;
    if (!(fabs(x) <= FLT_MAX && fabs(y) <= FLT_MAX && fabs(z) <= FLT_MAX)) return false;
    *out = tr_v3((float)x, (float)y, (float)z);
    return true;
}

bool tr_affine_invert(tr_affine m, tr_affine *inverse) {
    double volume = determinant(m);
    if (!(fabs(volume) > 1e-12 * length_of(m.x) * length_of(m.y) * length_of(m.z))) return false;
    wide_vec3 a = wide_cross(m.y, m.z), b = wide_cross(m.z, m.x), c = wide_cross(m.x, m.y); // the rows, times `volume`
    tr_affine out;
    if (!narrow(a.x, b.x, c.x, volume, &out.x) || !narrow(a.y, b.y, c.y, volume, &out.y) ||
        !narrow(a.z, b.z, c.z, volume, &out.z) ||
        !narrow(wide_dot(a, m.position), wide_dot(b, m.position), wide_dot(c, m.position), -volume, &out.position))
        return false;
    *inverse = out;
    return true;
}

// Turns any three vectors into right-handed unit axes, following the first two that give a direction.
static void make_axes(tr_vec3 axes[3]) {
    const tr_vec3 standard[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    int first = 0;
    while (first < 3 && !make_unit(&axes[first], 0)) first++;
    if (first == 3) first = 0, axes[0] = standard[0];
    int second = (first + 1) % 3, third = (first + 2) % 3;
    if (!make_perpendicular(&axes[second], axes[first])) {
        if (!make_perpendicular(&axes[third], axes[first])) {
            axes[third] = standard[third];
            if (!make_perpendicular(&axes[third], axes[first])) axes[third] = standard[first];
        }
        axes[second] = tr_vec3_cross(axes[third], axes[first]);
    }
    axes[third] = tr_vec3_cross(axes[first], axes[second]);
}

void tr_affine_decompose(tr_affine m, tr_vec3 *position, tr_quat *rotation, tr_vec3 *scale) {
    tr_vec3 axes[3] = {m.x, m.y, m.z};
    float sizes[3] = {(float)length_of(m.x), (float)length_of(m.y), (float)length_of(m.z)};
    if (determinant(m) < 0) {
        // The axis to flip is the one that points furthest from where it started.
        float kept[3] = {m.x.x / sizes[0], m.y.y / sizes[1], m.z.z / sizes[2]};
        int flipped = kept[1] < kept[0] ? 1 : 0;
        if (kept[2] < kept[flipped]) flipped = 2;
        sizes[flipped] = -sizes[flipped];
        axes[flipped] = tr_vec3_scale(axes[flipped], -1);
    }
    if (position) *position = m.position;
    if (scale) *scale = tr_v3(sizes[0], sizes[1], sizes[2]);
    if (!rotation) return;
    make_axes(axes);
    *rotation = from_axes(axes[0], axes[1], axes[2]);
}
