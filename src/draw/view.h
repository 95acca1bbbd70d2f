// Making views, for the engine's own use.
#ifndef TROUPE_DRAW_VIEW_H
#define TROUPE_DRAW_VIEW_H

#include <troupe/camera.h>

/// Whole real pixels, from the top left.
typedef struct tr_area {
    int x, y, width, height;
} tr_area;

static inline tr_area tr_area_of(const tr_view *view) {
    return (tr_area){view->x, view->y, view->width, view->height};
}

static inline bool tr_area_same(tr_area a, tr_area b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/// The seconds that the world has run at the frame's moment, which stop and rewind with it.
static inline double tr_frame_seconds(const tr_world *w, const tr_frame *frame) {
    const uint64_t ticks = tr_tick_count(w);
    return ticks ? ((double)(ticks - 1) + frame->alpha) * tr_dt(w) : 0;
}

/// The object whose camera is the main one, or none.
tr_obj tr_main_camera(const tr_world *w);

/// Where an orbit puts its object, in world space.
tr_transform tr_orbit_place(const tr_world *w, const tr_orbit *orbit);

/// A camera's size in virtual pixels. The width is zero if it follows the window.
tr_vec2 tr_virtual_size(const tr_camera *camera);

/// The view of the object's camera, or else of the default one, in all of `area` that is not left for bars.
tr_view tr_view_in(const tr_world *w, const tr_frame *frame, tr_obj obj, tr_area area);

/// Gives a view, whose size is set, the lens of a camera whose world matrix is `matrix`.
void tr_view_set_lens(tr_view *view, const tr_camera *camera, tr_affine matrix);

/// A view of `area` that shows each point of the world at the same pixel of the window as `view` does.
tr_view tr_view_over(const tr_view *view, tr_area area);

/// What `view` shows, at one real pixel to a virtual one, from its top left. The last row and column may reach past it.
tr_view tr_view_pixelated(const tr_view *view);

/// `view`, moved and scaled to show all of `rect` unless that is empty.
tr_view tr_view_fitted(const tr_view *view, tr_rect rect);

#endif
