// The draw list: one frame as quads in real pixels, in the order in which they cover each other. It needs no device.
//
//     tr_view view = tr_camera_view(w, &frame, width, height);
//     tr_draw_begin(&list, w, &frame, &view); // runs the render hooks
//     ... more drawing calls on &frame ...
//     tr_draw_end(&list, w, &frame);          // adds the debug shapes, and sorts
#ifndef TROUPE_DRAW_LIST_H
#define TROUPE_DRAW_LIST_H

#include "base/array.h"

#include <troupe/camera.h>

struct tr_image;

/// What the GPU reads for each quad; shaders/quad.vert has the same layout.
typedef struct tr_list_quad {
    tr_vec2 corners[4]; ///< Where the source's top left, top right, bottom left and bottom right go, in real pixels.
    tr_rect source;     ///< In the image's pixels.
    tr_color color;     ///< Premultiplied.
} tr_list_quad;

/// Quads in a row that one draw call can take.
typedef struct tr_list_run {
    const struct tr_image *image; ///< NULL for plain colour.
    uint32_t first, count;
    bool smooth;
} tr_list_run;

/// A run as it was drawn, and its place in the order. The keys compare as numbers, the first before the second.
typedef struct tr_list_entry {
    uint64_t keys[2];
    tr_list_run run;
} tr_list_entry;

/// All zero is empty. It keeps its memory from frame to frame.
typedef struct tr_draw_list {
    tr_view view;
    TR_ARRAY(tr_list_quad) quads; ///< After tr_draw_end: back to front.
    TR_ARRAY(tr_list_run) runs;   ///< After tr_draw_end: they cover `quads`, in order.

    tr_rect clip;   // in real pixels: what lies outside is dropped
    bool measuring; // for tr_draw_extent
    TR_ARRAY(tr_list_quad) drawn;
    TR_ARRAY(tr_list_entry) entries, scratch;
} tr_draw_list;

/// Empties `list`, makes it the target of `frame`, and runs the world's render hooks.
void tr_draw_begin(tr_draw_list *list, tr_world *w, tr_frame *frame, const tr_view *view);

/// Puts the world's debug shapes on top, makes `quads` and `runs`, and leaves `frame` with no target.
void tr_draw_end(tr_draw_list *list, tr_world *w, tr_frame *frame);

void tr_draw_list_free(tr_draw_list *list);

/// The least rectangle around all that the render hooks draw in world space, without parallax and repeats. Empty if
/// they draw nothing. It draws the whole world to find out, so it is not for every frame.
tr_rect tr_draw_extent(tr_world *w);

#endif
