// What the files that trace colliders share.
#ifndef TROUPE_PHYSICS_WIRES_H
#define TROUPE_PHYSICS_WIRES_H

#include "physics/physics.h"

#include <troupe/unstable/wire.h>

typedef struct tr_tracer {
    const tr_world *w;
    tr_wire_options options;
    tr_wire_visitor *visitor;
    void *context;
    bool stopped;

    tr_obj obj; ///< These three are for the lines at hand.
    tr_wire_kind kind;
    tr_affine matrix; ///< Takes them into the world.
} tr_tracer;

static inline void tr_trace_line(tr_tracer *t, tr_vec3 from, tr_vec3 to) {
    const tr_wire wire = {tr_affine_point(t->matrix, from), tr_affine_point(t->matrix, to), t->obj, t->kind};
    if (!t->stopped && isfinite(tr_vec3_distance(wire.from, wire.to))) t->stopped = !t->visitor(t->context, &wire);
}

/// Part of the circle through `center` + `x` and `center` + `y`, which starts at the first.
void tr_trace_arc(tr_tracer *t, tr_vec3 center, tr_vec3 x, tr_vec3 y, float start, float sweep);

/// A part about its own origin. `points` are those of its description.
void tr_trace_part(tr_tracer *t, const tr_rigid_part *part, const tr_vec3 *points);

#endif
