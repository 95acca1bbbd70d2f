// Drawing a world from your own loop. Nothing here changes the simulation, and none of it is a sync point. The calls
// belong to the thread that has the world.
#ifndef TROUPE_FRAME_H
#define TROUPE_FRAME_H

#include <troupe/detail/component.h>
#include <troupe/query.h>

TR_BEGIN_C_

/// One drawn frame. Its maker fills it in, and `on_frame` and `on_render` hooks get it.
struct tr_frame {
    float dt;     ///< Seconds since the frame before.
    float alpha;  ///< Where it lies between the state before the last tick or rewind, 0, and the state now, 1.
    void *target; ///< What is being drawn into: the engine's draw list, or anything of yours.
    tr_obj obj;   ///< Set by tr_frame_render: the object whose hook is running.
};

/// Starts a frame, and runs the `on_frame` hooks.
TR_API void tr_frame_update(tr_world *w, const tr_frame *frame);

/// Runs the `on_render` hooks. A frame can be rendered several times, once for each view.
TR_API void tr_frame_render(tr_world *w, tr_frame *frame);

/// The world's age in seconds at the frame's `alpha`. What is drawn by this clock pauses, slows and rewinds with the
/// game.
TR_API double tr_frame_time(const tr_world *w, const tr_frame *frame);

/// The object's world matrix at the frame's `alpha`. A world remembers where things were from its first frame on.
///
/// Within a frame each matrix of a hierarchy is computed once, however deep. So what is written through a pointer that
/// is older than the last tr_frame_update or tr_frame_render may show only after the next.
TR_API tr_affine tr_frame_matrix(const tr_world *w, const tr_frame *frame, tr_obj o);

/// Writes the tr_frame_matrix of each object of `slice` to `matrices`, at much less cost than one by one.
TR_API void tr_frame_matrices(const tr_frame *frame, const tr_slice *slice, tr_affine *matrices);

/// Calls `job` for each index below `count` on the world's threads, which are idle between ticks, and returns when all
/// are done. Jobs may read components, and take the matrices of slices that are not `linked`. They must not draw.
TR_API void tr_frame_share(const tr_world *w, size_t count, void (*job)(void *context, size_t index), void *context);

TR_END_C_

#endif
