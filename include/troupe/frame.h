// Drawing a world from your own loop. Nothing here changes the simulation, and none of it is a sync point.
#ifndef TROUPE_FRAME_H
#define TROUPE_FRAME_H

#include <troupe/detail/component.h>

TR_BEGIN_C_

/// One drawn frame. Its maker fills it in, and `on_frame` and `on_render` hooks get it.
struct tr_frame {
    float dt;     ///< Seconds since the frame before.
    float alpha;  ///< Where it lies between the state before the last tick or rewind, 0, and the state now, 1.
    void *target; ///< What is being drawn into: the engine's draw list, or anything of yours.
};

/// Starts a frame, and runs the `on_frame` hooks.
TR_API void tr_frame_update(tr_world *w, const tr_frame *frame);

/// Runs the `on_render` hooks. A frame can be rendered several times, once for each view.
TR_API void tr_frame_render(tr_world *w, tr_frame *frame);

/// The object's world matrix at the frame's `alpha`. A world remembers where things were from its first frame on.
TR_API tr_affine tr_frame_matrix(const tr_world *w, const tr_frame *frame, tr_obj o);

TR_END_C_

#endif
