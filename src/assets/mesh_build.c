// The steps from raw vertices to a valid mesh.
#include "assets/mesh_build.h"

#include "assets/cache.h"
#include "base/memory.h"
#include "base/vec3.h"

#include <string.h>

enum { MAX_MORPHED_VERTICES = 1 << 25 }; // in all targets together

// ---- Memory ----

static bool refuse(tr_error *error, const char *cause) {
    tr_error_set(error, NULL, 0, 0, "%s", cause);
    return false;
}

static bool fits(size_t count, size_t limit, const char *what, tr_error *error) {
    return count <= limit || tr_error_set(error, NULL, 0, 0, "it has %zu %s; the limit is %zu", count, what, limit);
}

static void *zeros(size_t count, size_t size, bool *ok) {
    void *block = count ? tr_try_alloc_zero(tr_size_of(count, size)) : NULL;
    *ok &= block || !count;
    return block;
}

bool tr_mesh_allocate(tr_mesh_data *mesh, tr_mesh_size size, tr_error *error) {
    *mesh = (tr_mesh_data){0};
    if (!size.vertices || !size.indices) return refuse(error, "it has nothing to draw");
    bool ok = fits(size.vertices, TR_MESH_MAX_VERTICES, "vertices", error) &&
              fits(size.indices, TR_MESH_MAX_INDICES, "indices", error) &&
              fits(size.joints, TR_MESH_MAX_JOINTS, "joints", error) &&
              fits(size.targets, TR_MESH_MAX_TARGETS, "morph targets", error) &&
              fits(size.targets * size.vertices, MAX_MORPHED_VERTICES, "vertices in its morph targets", error);
    if (!ok) return false;
    mesh->vertex_count = (uint32_t)size.vertices;
    mesh->index_count = (uint32_t)size.indices;
    mesh->part_count = (uint32_t)size.parts;
    mesh->joint_count = (uint32_t)size.joints;
    mesh->target_count = (uint32_t)size.targets;
    mesh->vertices = zeros(size.vertices, sizeof *mesh->vertices, &ok);
    mesh->indices = zeros(size.indices, sizeof *mesh->indices, &ok);
    mesh->parts = zeros(size.parts, sizeof *mesh->parts, &ok);
    mesh->joints = zeros(size.joints, sizeof *mesh->joints, &ok);
    mesh->skin = zeros(size.joints ? size.vertices : 0, sizeof *mesh->skin, &ok);
    mesh->targets = zeros(size.targets * size.vertices, sizeof *mesh->targets, &ok);
    if (!ok) return refuse(error, "there is not enough memory for it");
    for (size_t i = 0; i < size.vertices; i++) memset(mesh->vertices[i].color, 0xff, sizeof mesh->vertices[i].color);
    return true;
}

void tr_mesh_free(tr_mesh_data *mesh) {
    tr_serial_retire(mesh->serial);
    tr_free(mesh->vertices);
    tr_free(mesh->indices);
    tr_free(mesh->parts);
    tr_free(mesh->joints);
    tr_free(mesh->skin);
    tr_free(mesh->targets);
    *mesh = (tr_mesh_data){0};
}

// ---- Filling and checking ----

void tr_vertex_set_color(tr_mesh_vertex *vertex, tr_vec4 linear) {
    const float channels[] = {linear.x, linear.y, linear.z, linear.w};
    for (size_t i = 0; i < 4; i++) vertex->color[i] = (uint16_t)tr_to_int(tr_clamp(channels[i], 0, 1) * 65535 + 0.5f);
}

void tr_vertex_add_joint(tr_vertex_joints *vertex, uint16_t joint, float weight) {
    size_t least = 0;
    for (size_t i = 1; i < 4; i++)
        if (vertex->weights[i] < vertex->weights[least]) least = i;
    if (weight <= vertex->weights[least]) return;
    vertex->joints[least] = joint;
    vertex->weights[least] = weight;
}

bool tr_all_finite(const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        if (!isfinite(value)) return false;
    }
    return true;
}

static bool is_finite_vertex(const tr_mesh_data *mesh, size_t v) {
    bool ok = tr_all_finite(&mesh->vertices[v], offsetof(tr_mesh_vertex, color)) &&
              (!mesh->skin || tr_all_finite(mesh->skin[v].weights, sizeof mesh->skin[v].weights));
    for (size_t t = 0; ok && t < mesh->target_count; t++)
        ok = tr_all_finite(&mesh->targets[t * mesh->vertex_count + v], sizeof(tr_vertex_morph));
    return ok;
}

bool tr_mesh_check(const tr_mesh_data *mesh, tr_error *error) {
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return tr_error_set(error, NULL, 0, 0, "index %u is %u, but there are only %u vertices", i,
                                mesh->indices[i], mesh->vertex_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!is_finite_vertex(mesh, v))
            return tr_error_set(error, NULL, 0, 0, "vertex %u has a number that is not finite", v);
        for (size_t i = 0; mesh->skin && i < 4; i++)
            if (mesh->skin[v].joints[i] >= mesh->joint_count)
                return tr_error_set(error, NULL, 0, 0, "vertex %u uses joint %u, but there are only %u", v,
                                    mesh->skin[v].joints[i], mesh->joint_count);
    }
    for (uint32_t j = 0; j < mesh->joint_count; j++)
        if (!tr_all_finite(&mesh->joints[j].inverse_bind, sizeof(tr_affine)))
            return tr_error_set(error, NULL, 0, 0, "joint %u has a number that is not finite", j);
    return true;
}

// ---- Normals and tangents ----

// Zero for a vector that is zero or has overflowed. It is scaled first, since a tiny triangle's square underflows.
static tr_vec3 direction_of(tr_vec3 v) {
    const float longest = tr_max(fabsf(v.x), tr_max(fabsf(v.y), fabsf(v.z)));
    if (longest == 0 || !tr_all_finite(&v, sizeof v)) return tr_v3(0, 0, 0);
    return tr_vec3_normalize(tr_v3(v.x / longest, v.y / longest, v.z / longest));
}

static tr_vec3 face_normal(tr_vec3 a, tr_vec3 b, tr_vec3 c) {
    return tr_vec3_cross(tr_vec3_sub(b, a), tr_vec3_sub(c, a));
}

typedef void triangle_visitor(tr_mesh_vertex *const corners[3], int uv_set);

static void visit_triangles(tr_mesh_data *mesh, triangle_visitor *visit, int uv_set) {
    for (const tr_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        for (size_t i = 0; part->topology == TR_TRIANGLES && i + 2 < part->index_count; i += 3) {
            const uint32_t *at = mesh->indices + part->first_index + i;
            tr_mesh_vertex *const corners[] = {mesh->vertices + at[0], mesh->vertices + at[1], mesh->vertices + at[2]};
            visit(corners, uv_set);
        }
}

static void add_normal(tr_mesh_vertex *const corners[3], int uv_set) {
    (void)uv_set;
    const tr_vec3 normal = face_normal(corners[0]->position, corners[1]->position, corners[2]->position);
    for (size_t i = 0; i < 3; i++) corners[i]->normal = tr_vec3_add(corners[i]->normal, normal);
}

void tr_mesh_add_normals(tr_mesh_data *mesh) {
    visit_triangles(mesh, add_normal, 0);
    for (size_t v = 0; v < mesh->vertex_count; v++) mesh->vertices[v].normal = direction_of(mesh->vertices[v].normal);
}

static void flatten_target(tr_mesh_data *flat, tr_vertex_morph *target) {
    for (size_t v = 0; v + 2 < flat->vertex_count; v += 3) {
        tr_vec3 moved[3];
        for (size_t i = 0; i < 3; i++) moved[i] = tr_vec3_add(flat->vertices[v + i].position, target[v + i].position);
        const tr_vec3 normal = direction_of(face_normal(moved[0], moved[1], moved[2]));
        for (size_t i = 0; i < 3; i++) target[v + i].normal = tr_vec3_sub(normal, flat->vertices[v].normal);
    }
}

bool tr_mesh_flatten(tr_mesh_data *mesh, tr_error *error) {
    const size_t count = mesh->index_count;
    tr_mesh_data flat;
    if (!tr_mesh_allocate(&flat, (tr_mesh_size){count, count, mesh->part_count, mesh->joint_count, mesh->target_count},
                          error)) {
        tr_mesh_free(&flat);
        return false;
    }
    for (size_t i = 0; i < mesh->part_count; i++) flat.parts[i] = mesh->parts[i];
    for (size_t i = 0; i < mesh->joint_count; i++) flat.joints[i] = mesh->joints[i];
    for (uint32_t i = 0; i < count; i++) {
        const size_t from = mesh->indices[i];
        flat.indices[i] = i;
        flat.vertices[i] = mesh->vertices[from];
        if (flat.skin) flat.skin[i] = mesh->skin[from];
        for (size_t t = 0; t < flat.target_count; t++)
            flat.targets[t * count + i].position = mesh->targets[t * mesh->vertex_count + from].position;
    }
    tr_mesh_add_normals(&flat);
    for (size_t t = 0; t < flat.target_count; t++) flatten_target(&flat, flat.targets + t * count);
    tr_mesh_free(mesh);
    *mesh = flat;
    return true;
}

static void add_tangent(tr_mesh_vertex *const corners[3], int uv_set) {
    const tr_vec3 b = tr_vec3_sub(corners[1]->position, corners[0]->position);
    const tr_vec3 c = tr_vec3_sub(corners[2]->position, corners[0]->position);
    const tr_vec2 s = tr_vec2_sub(corners[1]->uv[uv_set], corners[0]->uv[uv_set]);
    const tr_vec2 t = tr_vec2_sub(corners[2]->uv[uv_set], corners[0]->uv[uv_set]);
    const float side = tr_sign(tr_vec2_cross(s, t)); // negative unless the texture is mirrored, since v runs down
    const tr_vec3 along = direction_of(tr_vec3_sub(tr_vec3_scale(b, t.y * side), tr_vec3_scale(c, s.y * side)));
    for (size_t i = 0; i < 3; i++)
        corners[i]->tangent = tr_vec4_add(corners[i]->tangent, tr_v4(along.x, along.y, along.z, -side));
}

void tr_mesh_add_tangents(tr_mesh_data *mesh, int uv_set) {
    visit_triangles(mesh, add_tangent, uv_set);
}

// ---- Sealing ----

static void mend_normals(tr_mesh_vertex *const corners[3], int uv_set) {
    (void)uv_set;
    for (size_t i = 0; i < 3; i++) {
        if (!tr_vec3_is_zero(corners[i]->normal)) continue;
        const tr_vec3 face =
            direction_of(face_normal(corners[0]->position, corners[1]->position, corners[2]->position));
        corners[i]->normal = tr_vec3_is_zero(face) ? tr_v3(0, 1, 0) : face;
    }
}

static void seal_vertex(tr_mesh_vertex *vertex) {
    const tr_vec3 normal = vertex->normal = direction_of(vertex->normal);
    tr_vec3 along = tr_vec3_slide(direction_of(tr_v3(vertex->tangent.x, vertex->tangent.y, vertex->tangent.z)), normal);
    if (tr_vec3_length(along) < 1e-3f)
        along = tr_vec3_slide(fabsf(normal.x) < 0.9f ? tr_v3(1, 0, 0) : tr_v3(0, 0, 1), normal);
    along = tr_vec3_normalize(along);
    vertex->tangent = tr_v4(along.x, along.y, along.z, vertex->tangent.w < 0 ? -1 : 1);
}

static void seal_weights(float weights[4]) {
    const float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (size_t i = 0; i < 4; i++) weights[i] = sum > 0 && isfinite(sum) ? weights[i] / sum : (float)(i == 0);
}

static tr_bounds3 reach_of(const tr_mesh_data *mesh, size_t v) {
    tr_bounds3 reach = {mesh->vertices[v].position, mesh->vertices[v].position};
    for (size_t t = 0; t < mesh->target_count; t++) {
        tr_bounds3 move = {0};
        tr_bounds3_add(&move, mesh->targets[t * mesh->vertex_count + v].position);
        reach = (tr_bounds3){tr_vec3_add(reach.min, move.min), tr_vec3_add(reach.max, move.max)};
    }
    return reach;
}

static void enclose(tr_bounds3 *bounds, tr_bounds3 more) {
    tr_bounds3_add(bounds, more.min);
    tr_bounds3_add(bounds, more.max);
}

void tr_mesh_seal(tr_mesh_data *mesh) {
    visit_triangles(mesh, mend_normals, 0);
    mesh->bounds = mesh->reach = tr_bounds3_empty();
    for (size_t j = 0; j < mesh->joint_count; j++) mesh->joints[j].bounds = tr_bounds3_empty();
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const tr_bounds3 reach = reach_of(mesh, v);
        seal_vertex(&mesh->vertices[v]);
        tr_bounds3_add(&mesh->bounds, mesh->vertices[v].position);
        enclose(&mesh->reach, reach);
        if (!mesh->skin) continue;
        seal_weights(mesh->skin[v].weights);
        for (size_t i = 0; i < 4; i++)
            if (mesh->skin[v].weights[i] > 0) enclose(&mesh->joints[mesh->skin[v].joints[i]].bounds, reach);
    }
}

// ---- Joining ----

static bool mirrors(const tr_affine *m) {
    return m && tr_vec3_dot(tr_vec3_cross(m->x, m->y), m->z) < 0;
}

static void move_vertices(tr_mesh_vertex *vertices, size_t count, const tr_affine *m) {
    const float side = mirrors(m) ? -1 : 1;
    const tr_affine cofactors = {
        .x = tr_vec3_cross(m->y, m->z), .y = tr_vec3_cross(m->z, m->x), .z = tr_vec3_cross(m->x, m->y)};
    for (tr_mesh_vertex *v = vertices; v < vertices + count; v++) {
        const tr_vec3 along = tr_affine_direction(*m, tr_v3(v->tangent.x, v->tangent.y, v->tangent.z));
        v->position = tr_affine_point(*m, v->position);
        v->normal = tr_vec3_scale(tr_affine_direction(cofactors, v->normal), side);
        v->tangent = tr_v4(along.x, along.y, along.z, v->tangent.w * side);
    }
}

static void append_parts(tr_mesh_data *mesh, const tr_mesh_piece *piece, tr_mesh_size at) {
    for (size_t p = 0; p < piece->mesh->part_count; p++) {
        tr_mesh_part *part = &mesh->parts[at.parts + p];
        *part = piece->mesh->parts[p];
        const uint32_t *from = piece->mesh->indices + part->first_index;
        const bool turns = part->topology == TR_TRIANGLES && mirrors(piece->matrix);
        part->first_index += (uint32_t)at.indices;
        for (size_t i = 0; i < part->index_count; i++)
            mesh->indices[part->first_index + i] = from[turns ? i + 2 - 2 * (i % 3) : i] + (uint32_t)at.vertices;
    }
}

static void append(tr_mesh_data *mesh, const tr_mesh_piece *piece, tr_mesh_size at) {
    const tr_mesh_data *from = piece->mesh;
    const size_t count = from->vertex_count;
    memcpy(mesh->vertices + at.vertices, from->vertices, count * sizeof *from->vertices);
    append_parts(mesh, piece, at);
    if (piece->matrix) {
        move_vertices(mesh->vertices + at.vertices, count, piece->matrix);
        return;
    }
    for (size_t j = 0; j < from->joint_count; j++) mesh->joints[j] = from->joints[j];
    if (from->skin) memcpy(mesh->skin + at.vertices, from->skin, count * sizeof *from->skin);
    for (size_t t = 0; t < from->target_count; t++)
        memcpy(mesh->targets + t * mesh->vertex_count + at.vertices, from->targets + t * count,
               count * sizeof *from->targets);
}

static void grow(tr_mesh_size *size, const tr_mesh_piece *piece) {
    size->vertices += piece->mesh->vertex_count;
    size->indices += piece->mesh->index_count;
    size->parts += piece->mesh->part_count;
    if (!piece->matrix && piece->mesh->joint_count > size->joints) size->joints = piece->mesh->joint_count;
    if (!piece->matrix && piece->mesh->target_count > size->targets) size->targets = piece->mesh->target_count;
}

bool tr_mesh_join(tr_mesh_data *mesh, const tr_mesh_piece *pieces, size_t count, tr_error *error) {
    tr_mesh_size size = {0}, at = {0};
    for (size_t i = 0; i < count; i++) grow(&size, &pieces[i]);
    if (!tr_mesh_allocate(mesh, size, error)) return false;
    for (size_t i = 0; i < count; i++) {
        append(mesh, &pieces[i], at);
        grow(&at, &pieces[i]);
    }
    if (!tr_mesh_check(mesh, error)) return false;
    tr_mesh_seal(mesh);
    return true;
}
