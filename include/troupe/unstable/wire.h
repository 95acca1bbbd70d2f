// The shapes that collide, as lines to draw: 2D bodies, colliders, triggers and tiles, and rigid colliders, characters
// and joints. See docs/picking.md. The calls belong to the thread that has the world.
#ifndef TROUPE_UNSTABLE_WIRE_H
#define TROUPE_UNSTABLE_WIRE_H

#include <troupe/frame.h>

TR_BEGIN_C_

/// A tile layer is left out if more of its cells than this lie in the area asked for. A hull with more points than this
/// is shown by some of its outermost ones.
enum { TR_WIRE_MAX_CELLS = 1 << 16, TR_WIRE_MAX_HULL = 48 };

/// What a line is the outline of.
typedef enum tr_wire_kind {
    TR_WIRE_SOLID,    ///< Terrain, and static colliders.
    TR_WIRE_PLATFORM, ///< One-way platforms and ladders.
    TR_WIRE_BODY,     ///< What can move: bodies of both kinds, and characters.
    TR_WIRE_TRIGGER,
    TR_WIRE_JOINT,
} tr_wire_kind;

/// A straight line in the world.
typedef struct tr_wire {
    tr_vec3 from, to;
    tr_obj obj; ///< The one that has the component.
    tr_wire_kind kind;
} tr_wire;

/// Gives false to end the visit. It must not change the world.
typedef bool tr_wire_visitor(void *context, const tr_wire *wire);

/// Zero means the default.
typedef struct tr_wire_options {
    const tr_frame *frame; ///< Puts them where their objects are drawn in this frame. Default: as the state has them.
    tr_rect area;          ///< What lies wholly outside it in x and y may be left out. Default: everywhere.
    tr_obj root;           ///< Only this object, its descendants, and a rigid body that it is part of. Default: all.
} tr_wire_options;

/// Calls `visitor` for each line of all that is active, made from the components as they are now: it needs no tick and
/// no physics library. A joint that is not broken counts as active with its body.
/// `options` may be NULL. Gives false if the visitor did. Call it on the world's thread.
TR_API bool tr_wires_visit(const tr_world *w, const tr_wire_options *options, tr_wire_visitor *visitor, void *context);

TR_END_C_

#endif
