// An object's mesh as its skeleton and morph weights leave it.
#ifndef TROUPE_DRAW_POSED_H
#define TROUPE_DRAW_POSED_H

#include "assets/bounds3.h"
#include "assets/mesh_data.h"

#include <troupe/frame.h>

/// Good until the world changes.
typedef struct tr_posed {
    const tr_world *w;
    const tr_frame *frame; ///< NULL for the simulation's own state.
    const tr_mesh_data *mesh;
    tr_affine matrix; ///< The object's.
    const tr_obj *joints;
    const float *weights;
    size_t joint_count, weight_count;
    bool skinned, morphed;
} tr_posed;

tr_posed tr_posed_of(const tr_world *w, const tr_frame *frame, tr_obj obj, const tr_mesh_data *mesh, tr_affine matrix);

/// From the mesh into the world, for one of the mesh's joints.
tr_affine tr_posed_joint(const tr_posed *posed, uint32_t joint);

/// Of one of the mesh's morph targets. It is finite.
float tr_posed_weight(const tr_posed *posed, uint32_t target);

/// Where each vertex lies in the world. The caller frees them.
tr_vec3 *tr_posed_vertices(const tr_posed *posed);

// ---- Boxes ----

/// A box as its middle, and half of its size.
typedef struct tr_extent {
    tr_vec3 middle, half;
} tr_extent;

static inline tr_extent tr_extent_of(tr_bounds3 box) {
    return (tr_extent){tr_vec3_lerp(box.min, box.max, 0.5f), tr_vec3_scale(tr_vec3_sub(box.max, box.min), 0.5f)};
}

/// The box around where `m` takes one that is not empty.
tr_bounds3 tr_bounds_under(tr_affine m, tr_bounds3 box);

#endif
