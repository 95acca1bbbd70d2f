// Kinematic 2D bodies: upright boxes that fall, walk, climb and notice what they touch. A game sets `velocity` in its
// hooks; the system "tr_move_bodies" moves every body in the physics phase, and never through anything.
//
// Boxes are in world units from their object's world position, whatever its rotation and scale. Bodies are stopped by
// tile layers (tilemap.h) and colliders, and not by each other. The calls belong to the thread that has the world.
#ifndef TROUPE_BODY_H
#define TROUPE_BODY_H

#include <troupe/core.h>

TR_BEGIN_C_

/// A mask of all 32 layers. What each bit means is up to the game.
#define TR_ALL_LAYERS 0xffffffffu

/// The most units that a body travels along each axis in one tick.
enum { TR_BODY_MAX_TRAVEL = 256 };

/// What a tile or a collider is to bodies. A one-way platform stops only what comes from above, and so does the top of
/// a ladder. A slope is solid under a straight line.
TR_ENUM(tr_terrain, TR_TERRAIN_EMPTY, TR_TERRAIN_SOLID, TR_TERRAIN_ONE_WAY, TR_TERRAIN_SLOPE, TR_TERRAIN_LADDER);

/// "Body": a box that the game gives a velocity, and that terrain stops.
TR_BUILTIN_STRUCT(tr_body,
    (tr_rect,  box,          .init = tr_rect_of(-0.5f, 0, 1, 1))
    (tr_vec2,  velocity,     .doc = "Units a second. What stops the body zeroes that part of it")
    (float,    gravity,      .init = 30, .min = 0, .max = 1e6, .doc = "Units a second squared, downward")
    (float,    max_fall,     .init = 30, .min = 0, .max = 1e6, .doc = "The terminal speed")
    (float,    max_slope,    .init = 1.5f, .min = 0, .max = 8, .doc = "The steepest rise per unit that it can stand on")
    (float,    step_height,  .init = 0.1f, .min = 0, .max = 1e3, .doc = "It walks up and down steps this high")
    (uint32_t, layers,       .init = 1, .doc = "The layers that it is on")
    (uint32_t, blocked_by,   .init = TR_ALL_LAYERS, .doc = "The layers of the terrain that it meets")
    (uint32_t, senses,       .init = TR_ALL_LAYERS, .doc = "The layers that it gets tr_overlap events for")

    // Asked for by the game.
    (bool,     climbing,     .doc = "On a ladder, with no gravity. Cleared off the ladder, and at its top and foot")
    (bool,     drop_through, .doc = "Falls through the one-way platform that it stands on. Cleared by the next move")

    // Found by the last move.
    (bool,     on_ground,    .unsaved = true)
    (bool,     hit_ceiling,  .unsaved = true)
    (bool,     hit_left,     .unsaved = true, .doc = "A wall on its left stopped it")
    (bool,     hit_right,    .unsaved = true)
    (bool,     on_ladder,    .unsaved = true, .doc = "There is a ladder behind its middle: it can climb up")
    (bool,     over_ladder,  .unsaved = true, .doc = "There is a ladder just under its feet: it can climb down")
    (bool,     on_one_way,   .unsaved = true, .doc = "Only one-way platforms hold it up")
    (tr_obj,   ground,       .unsaved = true, .doc = "The tile layer or collider that it stands on, and moves with")
    // The engine's.
    (tr_vec2,  ground_at,    .unsaved = true, .doc = "Where that object was, from the body's parent")
    (tr_obj,   ground_from,  .unsaved = true, .doc = "That parent")
    (float,    ground_gap,   .unsaved = true, .doc = "On a slope, how far the ground lies under the middle of its feet")
);

/// Terrain on an object: a crate, a platform, a rope. An object can have several.
TR_BUILTIN_STRUCT(tr_collider,
    (tr_rect,    box,     .init = tr_rect_of(-0.5f, 0, 1, 1))
    (tr_terrain, terrain, .init = TR_TERRAIN_SOLID)
    (float,      left,    .min = 0, .max = 1, .doc = "A slope's height at each side, as a part of the box's")
    (float,      right,   .min = 0, .max = 1)
    (uint32_t,   layers,  .init = 1)
);

/// An area that notices bodies, and that they notice. An object can have several.
TR_BUILTIN_STRUCT(tr_trigger,
    (tr_rect,  box,    .init = tr_rect_of(-0.5f, 0, 1, 1))
    (uint32_t, layers, .init = 1)
    (uint32_t, senses, .init = TR_ALL_LAYERS)
);

/// How far an overlap has come.
TR_ENUM(tr_overlap_phase, TR_OVERLAP_ENTER, TR_OVERLAP_STAY, TR_OVERLAP_LEAVE);

/// The event that the object of a body or a trigger gets, after all bodies have moved, for each thing on a layer that
/// it senses: ENTER on the first tick that they overlap, however briefly, STAY on each further one, then LEAVE.
TR_BUILTIN_STRUCT(tr_overlap,
    (tr_overlap_phase, phase)
    (tr_obj,           other,  .doc = "The object of the body, trigger or tile layer. It may be dead on LEAVE")
    (uint32_t,         layers, .doc = "The layers of that body or trigger, or the tile's trigger bits")
);

// ---- Queries ----
// They see the world as it is now, and take time in step with the number of tile layers and colliders.

/// The box of the object's body, in the world. Zero if it has none.
TR_API tr_rect tr_body_bounds(const tr_world *w, tr_obj o);

/// The terrain on any of `layers` at a point of the world. What is solid wins over what is not.
TR_API tr_terrain tr_terrain_at(const tr_world *w, tr_vec2 point, uint32_t layers);

/// Whether the ground under the object's body goes on for `distance` beyond its right side, or if that is negative, its
/// left. Slopes, steps and walls count as going on. False if it is in the air.
TR_API bool tr_ground_ahead(const tr_world *w, tr_obj o, float distance);

TR_END_C_

#endif
