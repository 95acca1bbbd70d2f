// Making a tr_mesh_data: allocate it, fill it, check it, add what is missing, and seal it. Errors have no file.
#ifndef TROUPE_ASSETS_MESH_BUILD_H
#define TROUPE_ASSETS_MESH_BUILD_H

#include "assets/bounds3.h"
#include "assets/mesh_data.h"

typedef struct tr_mesh_size {
    size_t vertices, indices, parts, joints, targets;
} tr_mesh_size;

/// Makes a mesh of zeros, with white vertices. The caller frees it, after a failure too.
bool tr_mesh_allocate(tr_mesh_data *mesh, tr_mesh_size size, tr_error *error);
void tr_mesh_free(tr_mesh_data *mesh);

/// Whether every number is finite and every index and joint is in range. What follows needs that.
bool tr_mesh_check(const tr_mesh_data *mesh, tr_error *error);

/// Gives each vertex, whose normal is zero, the mean of its triangles'.
void tr_mesh_add_normals(tr_mesh_data *mesh);

/// Gives each triangle vertices of its own, with its normal, in each morph target too.
bool tr_mesh_flatten(tr_mesh_data *mesh, tr_error *error);

/// Makes the tangents follow a set of texture coordinates.
void tr_mesh_add_tangents(tr_mesh_data *mesh, int uv_set);

/// Brings normals, tangents and weights to length 1, and finds the bounds. It takes no serial.
void tr_mesh_seal(tr_mesh_data *mesh);

typedef struct tr_mesh_piece {
    const tr_mesh_data *mesh;
    const tr_affine *matrix; ///< With one, the piece is moved by it, and loses its joints and morph targets.
} tr_mesh_piece;

/// Makes one checked and sealed mesh of several, whose joints are the same. The caller frees it, after a failure too.
bool tr_mesh_join(tr_mesh_data *mesh, const tr_mesh_piece *pieces, size_t count, tr_error *error);

/// Sets a vertex's colour from linear light.
void tr_vertex_set_color(tr_mesh_vertex *vertex, tr_vec4 linear);

/// Keeps a joint if it is among the four that weigh most.
void tr_vertex_add_joint(tr_vertex_joints *vertex, uint16_t joint, float weight);

/// The indices of one triangle, line or point.
static inline uint32_t tr_corners_of(tr_topology topology) {
    return 3 - (uint32_t)topology;
}

/// Whether the floats that fill `size` bytes are all finite.
bool tr_all_finite(const void *floats, size_t size);

/// A built-in mesh, or NULL; and the name of each in turn, and then NULL.
const tr_mesh_data *tr_built_in_mesh(tr_name name);
const char *tr_built_in_mesh_name(size_t index);

#endif
