// Transforms: right-handed, y up, in metres. 2D lives in the xy plane.
//
// World matrix = parent's world matrix * translation * rotation * scale, and an object with no transform counts as
// identity. Write the component through tr_mut, a hook's `self` or a system's term; a read is always current, and only
// what moved is ever multiplied again. The calls belong to the thread that has the world.
#ifndef TROUPE_TRANSFORM_H
#define TROUPE_TRANSFORM_H

#include <troupe/declare.h>

/// Relative to the parent. Built-in components drop their prefix in files: this one is "Transform".
TR_STRUCT(tr_transform,
    (tr_vec3, position)
    (tr_quat, rotation, .init = tr_quat_identity())
    (tr_vec3, scale,    .init = tr_v3(1, 1, 1))
);

TR_BEGIN_C_

// ---- Reading. A dead object is at the origin. ----

/// The object's transform in world space, and its position there.
TR_API tr_affine tr_world_matrix(const tr_world *w, tr_obj o);
TR_API tr_vec3 tr_world_position(const tr_world *w, tr_obj o);

/// The product of the rotations from the root down, without regard to scale.
TR_API tr_quat tr_world_rotation(const tr_world *w, tr_obj o);

/// The local rotation about z, in radians, counter-clockwise.
TR_API float tr_angle(const tr_world *w, tr_obj o);

/// In a system, through a read_any or write_any term of tr_transform.
#define tr_world_matrix_any(transforms, o) tr_world_matrix((transforms).may_read_tr_transform, o)
#define tr_world_position_any(transforms, o) tr_world_position((transforms).may_read_tr_transform, o)

// ---- Writing. An object with no transform is left alone. ----

/// Moves along the parent's axes.
TR_API void tr_translate(tr_world *w, tr_obj o, tr_vec3 offset);

/// Turns about an axis of the parent's.
TR_API void tr_rotate(tr_world *w, tr_obj o, tr_vec3 axis, float radians);

/// Makes the local rotation one about z alone.
TR_API void tr_set_angle(tr_world *w, tr_obj o, float radians);

/// Turns the object's -z toward `target`, with its y near `up`. Both are in world space.
TR_API void tr_look_at(tr_world *w, tr_obj o, tr_vec3 target, tr_vec3 up);

/// Turns the object about z, so that its x points toward `target`, which is in world space.
TR_API void tr_look_at_2d(tr_world *w, tr_obj o, tr_vec2 target);

/// Does nothing under a parent that is scaled to zero.
TR_API void tr_set_world_position(tr_world *w, tr_obj o, tr_vec3 position);

/// Sets the world position, and has the object drawn there at once instead of gliding there during the next tick.
TR_API void tr_teleport(tr_world *w, tr_obj o, tr_vec3 position);

/// As tr_set_parent, but keeps the world transform, as nearly as one without shear can. A child with no transform is
/// given one. Also false if the parent is scaled to zero.
TR_API bool tr_set_parent_keep_world(tr_world *w, tr_obj child, tr_obj parent);

/// Computes every world matrix that is out of date, in one pass. Never needed, but quicker than leaving it to many
/// reads.
TR_API void tr_update_transforms(const tr_world *w);

TR_END_C_

#endif
