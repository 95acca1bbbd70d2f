// Things that move by rule, and places that notice or move what is in them: path movers, zones, movement volumes and
// projectiles. All are plain data that a game may write at any time, and they rewind, predict and replicate. Their
// systems run in the physics phase, so a system of the late phase drains their queues in the same tick. See
// docs/motion.md. The calls belong to the thread that has the world.
#ifndef TROUPE_MOTION_H
#define TROUPE_MOTION_H

#include <troupe/easing.h>
#include <troupe/physics.h>
#include <troupe/timer.h>

TR_BEGIN_C_

// ---- Path movers ----

/// A place on a path, in the space of the mover's parent.
TR_BUILTIN_STRUCT(tr_waypoint,
    (tr_vec3, position)
    (tr_quat, rotation, .init = tr_quat_identity())
    (float,   wait,     .min = 0, .max = 1e6, .doc = "Seconds that it stays here")
    (float,   seconds,  .min = 0, .max = 1e6, .doc = "From here to the next. Zero leaves that to the mover's speed")
);

/// What follows the last waypoint: nothing, a leg back to the first, or the same way backwards.
TR_ENUM(tr_path_end, TR_PATH_STOP, TR_PATH_LOOP, TR_PATH_PING_PONG);

/// "PathMover": its object's position and rotation are a function of `time`, which is a function of the tick count.
/// With colliders and a kinematic rigid body it is a platform, which carries characters and bodies.
///
/// To drive it, write `rate`: a door opens at 1 and shuts at -1, and a payload waits at 0. Online, one that nothing
/// drives need not be replicated, and one that is driven should be `predicted_by_all`.
TR_BUILTIN_STRUCT(tr_path_mover,
    (tr_list(tr_waypoint), points, .net = true, .doc = "With none, it only spins")
    (tr_path_end, end,       .net = true)
    (float,       speed,     .net = true, .init = 1, .min = 1e-3, .max = 1e6, .doc = "Units a second, at a rate of 1")
    (tr_easing,   curve,     .net = true, .doc = "Of each leg")
    (float,       face_path, .net = true, .min = 0, .max = 1e6, .doc = "If set, its -z points along the path, and takes this long a stretch to turn a corner")
    (tr_vec3,     spin,      .net = true, .doc = "Radians a second about an axis of its own, on top of the rest")
    (float,       rate,      .net = true, .init = 1, .min = -1e3, .max = 1e3, .doc = "How fast its time runs")
    (double,      time,      .doc = "Seconds along the path. Write it to jump")

    // Found in each tick.
    (float,       progress,  .unsaved = true, .doc = "From 0 at the first waypoint to 1 at the last, or once round a loop")

    // The engine's: `time` was `since_time` at the tick `since`, and has run at `since_rate` from then on.
    (uint64_t,    since,      .unsaved = true, .net = true)
    (double,      since_time, .unsaved = true, .net = true)
    (float,       since_rate, .unsaved = true, .net = true)
    (double,      last_time,  .unsaved = true)
    (bool,        has_run,    .unsaved = true)
);

/// Sent to a mover's object, and pushed on this type's queue, when it comes to a waypoint from either side.
TR_BUILTIN_STRUCT(tr_path_arrival, (tr_obj, obj) (uint32_t, waypoint));

/// The seconds from the first waypoint until the mover stops or repeats itself, at a rate of 1. `w` is the world, or in
/// a system `it`, and systems may ask side by side.
TR_API double tr_path_mover_seconds(const tr_world *w, const tr_path_mover *mover);

/// The position and rotation that it has at any `time`, in its parent's space. The same holds for `w`.
TR_API tr_transform tr_path_mover_at(const tr_world *w, const tr_path_mover *mover, double time);

#define tr_path_mover_seconds(w, ...) (tr_path_mover_seconds)(TR_WORLD_(w), __VA_ARGS__)
#define tr_path_mover_at(w, ...) (tr_path_mover_at)(TR_WORLD_(w), __VA_ARGS__)

// ---- Zones ----

/// The shapes that a zone can have.
TR_ENUM(tr_zone_shape, TR_ZONE_BOX, TR_ZONE_SPHERE, TR_ZONE_CYLINDER);

/// "Zone": an area, in its object's space and scaled with it, that knows which characters and moving rigid bodies are
/// inside. A body is inside when its origin is, and a character when the line from its feet to its head passes through.
TR_BUILTIN_STRUCT(tr_zone,
    (tr_zone_shape,   shape,  .net = true)
    (tr_vec3,         size,   .net = true, .init = tr_v3(1, 1, 1), .min = 0, .doc = "Of a box")
    (float,           radius, .net = true, .init = 0.5f, .min = 0, .doc = "Of a sphere or a cylinder")
    (float,           height, .net = true, .init = 2, .min = 0, .doc = "Of a cylinder, from end to end along y")
    (tr_vec3,         center, .net = true)
    (uint32_t,        senses, .net = true, .init = TR_ALL_LAYERS, .doc = "The layers that it notices")
    (tr_list(tr_obj), inside, .unsaved = true, .doc = "After the last step, the earliest first. Each machine finds its own")
);

/// Sent to the zone's object and to the visitor, and pushed on this type's queue. Every entry is followed by a leaving,
/// also when either of the two is destroyed or switched off: so either may be dead.
TR_BUILTIN_STRUCT(tr_zone_crossing,
    (bool,   entered, .doc = "Otherwise it has left")
    (tr_obj, zone)
    (tr_obj, visitor)
);

/// Whether a point of the world is in the object's zone, as that stands now. False if it has none.
TR_API bool tr_zone_contains(const tr_world *w, tr_obj zone, tr_vec3 point);

/// "MovementVolume": changes how characters and dynamic bodies move while they are in its object's zone. Its vectors
/// turn with the object. Where volumes overlap, all of them act.
TR_BUILTIN_STRUCT(tr_movement_volume,
    (tr_vec3, launch,        .net = true, .doc = "A jump pad: the velocity that it throws them with")
    (tr_vec3, flow,          .net = true, .doc = "A wind, a current or a belt: a velocity on top of a character's, and what drag brings a body to")
    (tr_vec3, acceleration,  .net = true, .doc = "An updraught or a fan")
    (float,   speed_scale,   .net = true, .init = 1, .min = 0, .max = 1e3, .doc = "Of how fast a character walks")
    (float,   gravity_scale, .net = true, .init = 1, .min = -1e3, .max = 1e3)
    (float,   drag,          .net = true, .min = 0, .max = 1e3, .doc = "The part of their speed lost in a second")
);

/// Sent to a volume's object and to what it throws, and pushed on this type's queue.
TR_BUILTIN_STRUCT(tr_launch, (tr_obj, volume) (tr_obj, obj));

// ---- Projectiles ----

/// "Projectile": a point or a ball that is swept along its way, so that no speed takes it through anything. It meets
/// what physics queries see, and is itself no body. Its -z is turned along its way.
TR_BUILTIN_STRUCT(tr_projectile,
    (tr_vec3,  velocity,      .net = true)
    (float,    radius,        .net = true, .min = 0, .max = 1e3)
    (float,    lifetime,      .net = TR_NET_OWNER, .init = 10, .min = 0, .doc = "The seconds that it has left")
    (tr_then,  then,          .net = true, .init = TR_THEN_DESTROY, .doc = "What becomes of its object when it has ended")

    // What it meets
    (tr_obj,   owner,         .net = true, .doc = "It passes this object and its descendants")
    (uint32_t, blocked_by,    .net = true, .init = TR_ALL_LAYERS, .doc = "The layers that it meets")
    (uint32_t, passes,        .net = true, .doc = "But it passes what is on any of these, such as its own team's")

    // Modifiers
    (float,    gravity_scale, .net = true, .min = -1e3, .max = 1e3)
    (float,    drag,          .net = true, .min = 0, .max = 1e3, .doc = "The part of its speed lost in a second")
    (tr_obj,   target,        .net = true, .doc = "It homes on this object, or on the middle of a character")
    (float,    turn_rate,     .net = true, .init = 3, .min = 0, .max = 1e4, .doc = "Radians a second, when it homes")
    (int32_t,  pierces,       .net = true, .min = -1, .doc = "How many more bodies it goes through. -1 is all")
    (uint32_t, pierce_layers, .net = true, .init = TR_ALL_LAYERS)
    (int32_t,  bounces,       .net = true, .min = -1, .doc = "How many more times it bounces. -1 is for ever")
    (uint32_t, bounce_layers, .net = true, .init = TR_ALL_LAYERS)
    (float,    bounciness,    .net = true, .init = 0.6f, .min = 0, .max = 1, .doc = "The part of its speed that a bounce leaves")

    // Found as it flies.
    (bool,            ended,   .unsaved = true, .net = true, .doc = "It has stopped or expired, and moves no more")
    (tr_list(tr_obj), pierced, .unsaved = true, .net = TR_NET_OWNER, .doc = "It meets each of these only once")
);

/// The first and the last are the projectile's end.
TR_ENUM(tr_hit_outcome, TR_HIT_STOPPED, TR_HIT_PIERCED, TR_HIT_BOUNCED, TR_HIT_EXPIRED);

/// Pushed on this type's queue, and sent to the projectile and to what it hit, in the order of its flight. The
/// projectile lasts until the tick ends, so its other components can be read.
TR_BUILTIN_STRUCT(tr_projectile_hit,
    (tr_hit_outcome, outcome)
    (tr_obj,         projectile)
    (tr_obj,         owner)
    (tr_obj,         obj,      .doc = "The body that it hit. None if it expired")
    (tr_obj,         collider, .doc = "The same, or a descendant")
    (tr_vec3,        point)
    (tr_vec3,        normal)
    (tr_vec3,        velocity, .doc = "Just before")
);

TR_END_C_

#endif
