// 4x4 matrices.
#include <troupe/math.h>

#include <float.h>
#include <string.h>

static tr_vec4 extended(tr_vec3 v, float w) {
    return tr_v4(v.x, v.y, v.z, w);
}

tr_mat4 tr_mat4_from_affine(tr_affine m) {
    return (tr_mat4){extended(m.x, 0), extended(m.y, 0), extended(m.z, 0), extended(m.position, 1)};
}

tr_mat4 tr_mat4_perspective(float field_of_view, float aspect, float z_near, float z_far) {
    const float zoom = 1 / tr_tan(field_of_view / 2), depth = z_far == INFINITY ? -1 : z_far / (z_near - z_far);
    return (tr_mat4){{zoom / aspect, 0, 0, 0}, {0, zoom, 0, 0}, {0, 0, depth, -1}, {0, 0, depth * z_near, 0}};
}

tr_mat4 tr_mat4_orthographic(tr_rect view, float z_near, float z_far) {
    const float x = 2 / view.width, y = 2 / view.height, z = 1 / (z_near - z_far);
    return (tr_mat4){{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {-1 - view.x * x, -1 - view.y * y, z_near * z, 1}};
}

tr_vec4 tr_mat4_apply(tr_mat4 m, tr_vec4 v) {
    const tr_vec4 flat = tr_vec4_add(tr_vec4_scale(m.x, v.x), tr_vec4_scale(m.y, v.y));
    return tr_vec4_add(tr_vec4_add(flat, tr_vec4_scale(m.z, v.z)), tr_vec4_scale(m.w, v.w));
}

tr_vec3 tr_mat4_point(tr_mat4 m, tr_vec3 point) {
    const tr_vec4 v = tr_mat4_apply(m, extended(point, 1));
    return v.w != 0 ? tr_v3(v.x / v.w, v.y / v.w, v.z / v.w) : tr_v3(v.x, v.y, v.z);
}

tr_mat4 tr_mat4_mul(tr_mat4 a, tr_mat4 b) {
    return (tr_mat4){tr_mat4_apply(a, b.x), tr_mat4_apply(a, b.y), tr_mat4_apply(a, b.z), tr_mat4_apply(a, b.w)};
}

// A sum of products, and the sum of their sizes, beside which a total may be mere rounding.
typedef struct sum {
    double total, size;
} sum;

// The signed determinant of what is left without one column and one row.
static sum cofactor(const float *parts, int column, int row) {
    sum minor = {0};
    for (int i = 0; i < 6; i++) {
        const int step = i < 3 ? 1 : 2; // the diagonals that run one way, then those that run the other
        double product = (step + column + row) % 2 ? 1 : -1;
        for (int j = 0; j < 3; j++) {
            const int k = (i + j * step) % 3;
            product *= parts[4 * (j + (j >= column)) + k + (k >= row)];
        }
        minor = (sum){minor.total + product, minor.size + fabs(product)};
    }
    return minor;
}

bool tr_mat4_invert(tr_mat4 m, tr_mat4 *inverse) {
    float parts[16], out[16];
    memcpy(parts, &m, sizeof parts);
    sum volume = {0};
    for (int row = 0; row < 4; row++) {
        const sum minor = cofactor(parts, 0, row);
        volume = (sum){volume.total + parts[row] * minor.total, volume.size + fabsf(parts[row]) * minor.size};
    }
    if (!(fabs(volume.total) > 1e-14 * volume.size)) return false;
    for (int i = 0; i < 16; i++) {
        const double part = cofactor(parts, i % 4, i / 4).total / volume.total;
        if (!(fabs(part) <= FLT_MAX)) return false;
        out[i] = (float)part;
    }
    memcpy(inverse, out, sizeof out);
    return true;
}
