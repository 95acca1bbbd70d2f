// Pictures of a world, drawn with no window: thumbnails, maps of a level, and tests. It is for the main thread.
#ifndef TROUPE_PICTURE_H
#define TROUPE_PICTURE_H

#include <troupe/assets.h>
#include <troupe/camera.h>

TR_BEGIN_C_

/// Draws the world as of its last tick through `view` into a new image, which the caller frees with tr_image_free. Its
/// render targets are drawn too, and the effect of the view's camera. It runs the frame and render hooks, and starts a
/// GPU device, so it is not for every frame. Call it on the main thread, and not from a hook. Gives false and an error
/// if there is no driver, or the view is larger than an image may be or holds more than a frame can.
TR_API bool tr_picture_take(tr_world *w, const tr_view *view, tr_image *image, tr_error *error);

TR_END_C_

#endif
