// Questions about one object's mesh.
#ifndef TROUPE_DRAW_PICK_H
#define TROUPE_DRAW_PICK_H

#include "draw/posed.h"

#include <troupe/mesh_renderer.h>

/// Poses the mesh of an object that has a renderer. `frame` may be NULL. False if there is nothing to see.
bool tr_pose_renderer(const tr_world *w, const tr_frame *frame, tr_obj obj, tr_posed *posed);

/// Whether a ray, whose direction has length 1, meets the mesh before `hit->distance`. If so, sets that and the normal.
bool tr_posed_meets_nearer(tr_ray ray, const tr_posed *posed, tr_mesh_hit *hit);

// Finds a box around the meshes of all active renderers. False if there are none.
bool tr_mesh_extent(const tr_world *w, tr_bounds3 *box);

#endif
