// Meshes: built in, from a model's file, or made by code. See docs/models.md. Any thread may call these.
#ifndef TROUPE_MESH_H
#define TROUPE_MESH_H

#include <troupe/material.h>

/// A mesh. Zero is none. The built-in ones are centred on the origin, with their axes along y:
///
///     "box"            1 on each side
///     "sphere"         1 across
///     "capsule"        1 across and 2 high
///     "cylinder"       1 across and 1 high
///     "plane"          1 by 1, facing up
///     "rock.glb"       all of a model, as one rigid mesh
///     "kit.glb#door"   one mesh of a model, by its name or its number from 0
TR_ASSET(tr_mesh);

/// "Skeleton": the objects that bend this object's mesh, in the order of the mesh's joints. They alone place it: the
/// object's own transform does not. A joint that is missing or dead leaves its vertices with the object, as modelled.
TR_BUILTIN_STRUCT(tr_skeleton, (tr_list(tr_obj), joints));

/// "Morph": how much of each of its morph targets this object's mesh takes on. Those past the list's end count as zero.
TR_BUILTIN_STRUCT(tr_morph, (tr_list(float), weights));

TR_BEGIN_C_

/// The mesh of such a name. It reads no file, and any thread may call it.
TR_API tr_mesh tr_mesh_at(const char *path);

/// What each three, each two or each one of the vertices make.
typedef enum tr_topology { TR_TRIANGLES, TR_LINES, TR_POINTS } tr_topology;

/// What a mesh is made from. Only `positions` and `vertex_count` are needed.
typedef struct tr_mesh_options {
    size_t vertex_count;
    const tr_vec3 *positions;
    const tr_vec3 *normals; ///< NULL: the mean of the triangles that share each vertex.
    const tr_vec2 *uvs;     ///< From a texture's top left.
    const tr_color *colors;
    const uint32_t *indices; ///< NULL: the vertices in order. A triangle's run anticlockwise, seen from its front.
    size_t index_count;
    tr_topology topology;
    tr_material material; ///< For a renderer that names none.
} tr_mesh_options;

/// Copies a mesh into the cache, in place of any called `name`, to stay as long as the cache does. It is not state: a
/// saved game holds only the name. Gives none, and an error, for a bad index or count or a number that is not finite.
TR_API tr_mesh tr_assets_add_mesh(tr_assets *assets, const char *name, const tr_mesh_options *options, tr_error *error);

/// A box along the axes.
typedef struct tr_bounds3 {
    tr_vec3 min, max;
} tr_bounds3;

/// The box around a mesh as modelled, which is loaded if need be. All zero if it cannot be.
TR_API tr_bounds3 tr_mesh_bounds(tr_assets *assets, tr_mesh mesh);

TR_END_C_

#endif
