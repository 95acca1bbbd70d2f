// Rigid bodies, in 3D or held to the xy plane: they tumble, stack, bounce and hang from joints. The system
// "tr_step_physics" moves them in the physics phase. See docs/physics.md.
//
// These are not the upright 2D boxes of body.h. The two kinds share tile layers, and take no notice of each other.
// Units are metres, kilograms, seconds and radians, and vectors are in world space unless a field says otherwise. The
// calls belong to the thread that has the world, or to a system where they say so.
#ifndef TROUPE_PHYSICS_H
#define TROUPE_PHYSICS_H

#include <troupe/body.h>
#include <troupe/mesh.h>

TR_BEGIN_C_

/// "PhysicsSettings", a singleton.
TR_BUILTIN_STRUCT(tr_physics_settings,
    (tr_vec3, gravity,    .init = tr_v3(0, -9.81f, 0), .min = -1e6, .max = 1e6)
    (int32_t, substeps,   .init = 1, .min = 1, .max = 16, .doc = "More make stacks and joints stiffer")
    (float,   tile_depth, .init = 16, .min = 0.01, .max = 1e5, .doc = "How thick tile layers are, along z")
);

// ---- Bodies ----

/// Forces and contacts move a dynamic body. The game moves a kinematic one, by its transform or its velocities, and it
/// shoves and carries dynamic ones. A static one is not expected to move.
TR_ENUM(tr_motion, TR_MOTION_DYNAMIC, TR_MOTION_KINEMATIC, TR_MOTION_STATIC);

/// "RigidBody". Its shape is the colliders on its object, and on the descendants that belong to no nearer body. A game
/// may write any field, and the transform, at any time.
TR_BUILTIN_STRUCT(tr_rigid_body,
    (tr_motion, motion)
    (float,     mass,             .init = 1, .min = 1e-4, .max = 1e9)
    (float,     gravity_scale,    .init = 1, .min = -1e3, .max = 1e3)
    (float,     drag,             .init = 0.05f, .min = 0, .max = 1e3, .doc = "The part of its speed lost in a second")
    (float,     angular_drag,     .init = 0.05f, .min = 0, .max = 1e3)
    (bool,      planar,           .doc = "It moves only along x and y, and turns only about z")
    (bool,      fixed_rotation,   .doc = "Nothing but the game turns it")
    (bool,      continuous,       .doc = "It is swept along its way, so that no speed takes it through a thin wall")
    (bool,      can_sleep,        .init = true)
    (bool,      asleep,           .doc = "It has come to rest, and is not simulated until something disturbs it")
    (tr_vec3,   velocity,         .doc = "Of its centre of mass")
    (tr_vec3,   angular_velocity)
    (tr_vec3,   force,            .unsaved = true, .doc = "For the next step, which clears it")
    (tr_vec3,   torque,           .unsaved = true)
);

/// A hull is the convex wrapping of `points`, or if there are none, of `mesh`. A mesh is the triangles of `mesh`, which
/// are solid only from the front, and is not for dynamic bodies. With no `mesh`, both take that of the object's
/// renderer.
TR_ENUM(tr_collider_shape, TR_COLLIDER_BOX, TR_COLLIDER_SPHERE, TR_COLLIDER_CAPSULE, TR_COLLIDER_CYLINDER,
        TR_COLLIDER_HULL, TR_COLLIDER_MESH);

/// "RigidCollider": a solid, in its object's space and scaled with it. An object can have several. With no rigid body
/// on or above its object, it is static. Two collide if each one's `layers` share a bit with the other's `blocked_by`.
TR_BUILTIN_STRUCT(tr_rigid_collider,
    (tr_collider_shape, shape)
    (tr_vec3,           size,       .init = tr_v3(1, 1, 1), .min = 0, .doc = "Of a box")
    (float,             radius,     .init = 0.5f, .min = 0, .doc = "Of a sphere, a capsule or a cylinder")
    (float,             height,     .min = 0, .doc = "End to end along y. Zero is 2 for a capsule, 1 for a cylinder")
    (tr_mesh,           mesh)
    (tr_list(tr_vec3),  points)
    (tr_vec3,           center)
    (tr_quat,           rotation,   .init = tr_quat_identity())
    (float,             friction,   .init = 0.5f, .min = 0, .max = 1e3, .doc = "A contact takes the geometric mean")
    (float,             bounce,     .min = 0, .max = 1, .doc = "A contact takes the greater")
    (bool,              trigger,    .doc = "It stops nothing and weighs nothing, but notices what can move")
    (uint32_t,          layers,     .init = 1, .doc = "The layers that it is on")
    (uint32_t,          blocked_by, .init = TR_ALL_LAYERS)
    (uint32_t,          senses,     .init = TR_ALL_LAYERS, .doc = "The layers that it gets tr_rigid_contact for")
);

/// Push a dynamic body, and wake it: a force or a torque during the next step, an impulse at once. Those with a `point`
/// also turn it, and act at the next step. What is not finite is logged as an error, and left out. A system adds to the
/// body's `force`, `torque` or `velocity` instead.
TR_API void tr_add_force(tr_world *w, tr_obj body, tr_vec3 force);
TR_API void tr_add_torque(tr_world *w, tr_obj body, tr_vec3 torque);
TR_API void tr_add_impulse(tr_world *w, tr_obj body, tr_vec3 impulse);
TR_API void tr_add_force_at(tr_world *w, tr_obj body, tr_vec3 force, tr_vec3 point);
TR_API void tr_add_impulse_at(tr_world *w, tr_obj body, tr_vec3 impulse, tr_vec3 point);

// ---- Contacts ----

/// Sent to an object after the step in which it began or ceased to touch something that it senses, and also pushed on
/// this type's queue. The objects are those of the bodies, or of the trigger or the tile layer.
TR_BUILTIN_STRUCT(tr_rigid_contact,
    (bool,     began,   .doc = "Otherwise it has ended, and the point, normal and speed are zero")
    (bool,     trigger, .doc = "One of the two is a trigger. The point, normal and speed are zero")
    (tr_obj,   obj)
    (tr_obj,   other,   .doc = "It may be dead")
    (uint32_t, layers,  .doc = "Those of the other, or a tile's trigger bits")
    (tr_vec3,  point)
    (tr_vec3,  normal,  .doc = "Out of the other")
    (float,    speed,   .doc = "How fast they were closing along the normal")
);

// ---- Joints ----

/// What a joint leaves free: nothing, turning about its axis, sliding along it, all but the distance, or turning any
/// way about its anchor.
TR_ENUM(tr_joint_kind, TR_JOINT_FIXED, TR_JOINT_HINGE, TR_JOINT_SLIDER, TR_JOINT_DISTANCE, TR_JOINT_BALL);

/// "RigidJoint": ties its object's body to another, as the two stand at its first step. An object can have several.
///
/// `lower` and `upper` limit a hinge's angle or a slider's travel from there, or the distance between the anchors. If
/// both are zero, a hinge or a slider is free and a distance stays what it was. A ball's `upper`, unless it is zero, is
/// the angle by which its axis may swing away.
TR_BUILTIN_STRUCT(tr_rigid_joint,
    (tr_joint_kind, kind)
    (tr_obj,        other,        .doc = "A body, or none for the world. While it is dead or inactive, nothing holds")
    (tr_vec3,       anchor,       .doc = "In this object's space")
    (tr_vec3,       axis,         .init = tr_v3(0, 0, 1), .doc = "In this object's space")
    (tr_vec3,       other_anchor, .doc = "Of a distance joint, in the other's space")
    (float,         lower)
    (float,         upper)
    (float,         spring,       .min = 0, .max = 1e3, .doc = "Softens limits, or a ball's anchor: swings a second")
    (float,         damping,      .init = 0.5f, .min = 0, .max = 1e3, .doc = "Of the spring. 1 just stops it swinging")
    (float,         motor_speed,  .doc = "What a hinge or a slider is driven toward")
    (float,         motor_force,  .min = 0, .max = 1e12, .doc = "Its most force or torque. With none it is off")
    (float,         break_force,  .min = 0, .doc = "A greater pull on the anchor breaks it. Zero means none does")
    (bool,          broken)
    (bool,          collide,      .doc = "The two bodies still collide with each other")

    // Found by the last step.
    (float,         travel,        .unsaved = true, .doc = "The angle or the length that `lower` and `upper` limit")
    // Set by its first step. Clear `bound` to tie the bodies anew, as they then stand.
    (bool,          bound,         .unsaved = true)
    // The engine's.
    (tr_obj,        bound_to,      .unsaved = true)
    (tr_vec3,       rest_position, .unsaved = true, .doc = "Where this body was, from the other")
    (tr_quat,       rest_rotation, .unsaved = true, .init = tr_quat_identity())
);

// ---- Characters ----

/// "CharacterMover": an upright capsule that stands on its object's origin, whatever its rotation and scale. A game
/// sets `velocity`; after the bodies' step it walks, climbs steps, rides on what it stands on and pushes what is light.
/// To bodies, triggers and queries it is a kinematic body. Its object needs no rigid body or collider.
TR_BUILTIN_STRUCT(tr_character_mover,
    (tr_vec3,  velocity,      .doc = "From its ground. Gravity changes y, and floors and ceilings zero that")
    (float,    radius,        .init = 0.3f, .min = 0.01, .max = 1e3)
    (float,    height,        .init = 1.8f, .min = 0.02, .max = 1e3)
    (float,    gravity_scale, .init = 1, .min = -1e3, .max = 1e3, .doc = "Of the y of the world's gravity")
    (float,    max_slope,     .init = 1.2f, .min = 0, .max = 8, .doc = "The steepest rise per unit that it can stand on")
    (float,    step_height,   .init = 0.3f, .min = 0, .max = 1e3, .doc = "It walks up and down steps this high")
    (float,    mass,          .init = 70, .min = 0, .max = 1e9, .doc = "What weighs on a dynamic body under it")
    (float,    strength,      .init = 400, .min = 0, .max = 1e9, .doc = "The most force that it pushes bodies with")
    (bool,     planar,        .doc = "It moves only along x and y")
    (uint32_t, layers,        .init = 1)
    (uint32_t, blocked_by,    .init = TR_ALL_LAYERS)
    (uint32_t, senses,        .init = TR_ALL_LAYERS)

    // What acts on it from outside, so that a game can go on setting `velocity`.
    (tr_vec3,  momentum, .unsaved = true, .doc = "Of a throw or a blast: a velocity across, until it lands or meets a wall")
    (tr_vec3,  drift,    .unsaved = true, .doc = "A velocity on top of its own for the next move, which clears it")
    (float,    pace,     .unsaved = true, .init = 1, .doc = "Scales its walk in the next move, which sets it back to 1")

    // Found by the last move.
    (bool,     on_ground,       .unsaved = true)
    (bool,     hit_wall,        .unsaved = true)
    (bool,     hit_ceiling,     .unsaved = true)
    (tr_obj,   ground,          .unsaved = true, .doc = "The body that it stands on, and moves with")
    (tr_vec3,  ground_normal,   .unsaved = true)
    // The engine's.
    (tr_vec3,  ground_position, .unsaved = true, .doc = "Where that body was")
    (tr_quat,  ground_rotation, .unsaved = true, .init = tr_quat_identity())
);

// ---- Queries ----
// They see bodies, characters and tiles, but no triggers, as the last step or tr_physics_sync left them. `w` is the
// world, or in a system `it`. Systems may ask side by side.

/// What a query may find. NULL and all zero mean anything.
typedef struct tr_physics_filter {
    uint32_t layers; ///< Only colliders on one of these.
    tr_obj ignore;   ///< Not this body.
} tr_physics_filter;

/// Where a ray or a moving shape meets a collider.
typedef struct tr_physics_hit {
    tr_obj obj;      ///< That of the body.
    tr_obj collider; ///< That of the collider, which is the same or a descendant.
    tr_vec3 point, normal;
    float distance; ///< From the start. Zero if the query starts inside it.
} tr_physics_hit;

/// Whether anything lies on the line between two points. If so, stores the nearest, unless `hit` is NULL.
TR_API bool tr_physics_raycast(const tr_world *w, tr_vec3 from, tr_vec3 to, const tr_physics_filter *filter,
                               tr_physics_hit *hit);

/// The same for a shape that moves. Only the collider's geometry counts, and a mesh stands for its hull.
TR_API bool tr_physics_sweep(const tr_world *w, const tr_rigid_collider *shape, tr_vec3 from, tr_vec3 to,
                             const tr_physics_filter *filter, tr_physics_hit *hit);

/// Writes up to `capacity` of the bodies that such a shape overlaps, in a deterministic order, and gives how many there
/// are.
TR_API size_t tr_physics_overlap(const tr_world *w, const tr_rigid_collider *shape, tr_vec3 at,
                                 const tr_physics_filter *filter, tr_obj *found, size_t capacity);

#define tr_physics_raycast(w, ...) (tr_physics_raycast)(TR_WORLD_(w), __VA_ARGS__)
#define tr_physics_sweep(w, ...) (tr_physics_sweep)(TR_WORLD_(w), __VA_ARGS__)
#define tr_physics_overlap(w, ...) (tr_physics_overlap)(TR_WORLD_(w), __VA_ARGS__)

/// Lets queries see what was spawned, moved or changed since the last step. It looks at every body, and changes the
/// world's state. A kinematic body that has moved jumps, and shoves nothing.
TR_API void tr_physics_sync(tr_world *w);

/// Loads the physics library if need be, and names its build: rigid bodies replay exactly where this is the same. NULL,
/// and an error, if it cannot run here. Any thread may call it.
TR_API const char *tr_physics_build(tr_error *error);

TR_END_C_

#endif
