// Choosing a view, for the engine's own use.
#ifndef TROUPE_DRAW_VIEW_H
#define TROUPE_DRAW_VIEW_H

#include <troupe/camera.h>

/// The object whose camera draws, or none.
tr_obj tr_main_camera(const tr_world *w);

/// The default camera's view, moved and scaled to show all of `area` unless that is empty.
tr_view tr_view_around(tr_rect area, int width, int height);

#endif
