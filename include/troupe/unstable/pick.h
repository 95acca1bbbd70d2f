// Asking what is drawn where: the objects at a pixel or inside a rectangle, and the box around one object's drawing.
// See docs/picking.md.
//
// The answers depend on the view, so they are for tools and for presentation, and never for a tick. Each call runs
// render hooks: make it on the world's thread, and not from a hook.
#ifndef TROUPE_UNSTABLE_PICK_H
#define TROUPE_UNSTABLE_PICK_H

#include <troupe/mesh_renderer.h>

TR_BEGIN_C_

/// Keeps memory and the last answer from one question to the next. It serves any world, on one thread at a time.
typedef struct tr_picker tr_picker;

/// The caller destroys it. Destroying NULL does nothing.
TR_API tr_picker *tr_picker_create(void);
TR_API void tr_picker_destroy(tr_picker *picker);

/// An object that is drawn at a pixel.
typedef struct tr_pick {
    tr_obj obj;
    tr_vec3 point; ///< Where the pixel's ray meets its drawing. In a 2D view, flat drawing has a z of zero.
} tr_pick;

/// The objects whose sprites, render hooks or meshes draw at one of the window's real pixels, each once and the front
/// one first. Clear parts of pictures do not count, and text counts as its whole box. The picker owns the answer, which
/// lasts until its next question.
TR_API const tr_pick *tr_pick_at(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view,
                                 tr_vec2 pixel, size_t *count);

/// The objects that show in the view, and only inside a rectangle of real pixels, even if they are covered. Each comes
/// once, and the answer is the picker's as above.
TR_API const tr_obj *tr_pick_within(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view,
                                    tr_rect pixels, size_t *count);

/// A box that turns with an object: `bounds`, taken into the world by `matrix`.
typedef struct tr_drawn_box {
    tr_affine matrix; ///< As tr_draw_matrix gives it in the view.
    tr_bounds3 bounds;
} tr_drawn_box;

/// Finds the box around what one object draws in world space, in view or not, without its children and without a
/// picture's repeats. It costs as much as drawing all of that object. False if it draws nothing.
TR_API bool tr_drawn_box_of(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view, tr_obj obj,
                            tr_drawn_box *box);

TR_END_C_

#endif
