// Drawing a world into memory, through a view of the caller's.
#include "render/renderer.h"

#include <troupe/picture.h>

static bool capture(const tr_draw_list *list, tr_image *image, tr_error *error) {
    if (list->overflowed)
        return tr_error_set(error, NULL, 0, 0, "the picture holds more than the limit of %d tiles and sprites",
                            TR_LIST_MAX_QUADS);
    *image = (tr_image){.width = list->view.width, .height = list->view.height};
    image->pixels = tr_try_alloc((size_t)image->width * (size_t)image->height * 4);
    if (!image->pixels) return tr_error_set(error, NULL, 0, 0, "out of memory for the picture");
    tr_renderer *renderer = tr_renderer_create(&(tr_renderer_options){0}, error);
    const bool ok = renderer && tr_renderer_capture(renderer, list, image->pixels, error);
    tr_renderer_destroy(renderer);
    if (!ok) tr_image_free(image);
    return ok;
}

bool tr_picture_take(tr_world *w, const tr_view *view, tr_image *image, tr_error *error) {
    *image = (tr_image){0};
    if (view->width < 1 || view->height < 1 || view->width > TR_IMAGE_MAX_SIDE || view->height > TR_IMAGE_MAX_SIDE ||
        view->width * view->height > TR_IMAGE_MAX_PIXELS) {
        return tr_error_set(error, NULL, 0, 0,
                            "a picture of %d x %d pixels is outside the limit of 1 to %d a side and %d in all",
                            view->width, view->height, TR_IMAGE_MAX_SIDE, TR_IMAGE_MAX_PIXELS);
    }
    tr_frame frame = {.alpha = 1};
    tr_draw_list list = {0};
    tr_frame_update(w, &frame);
    tr_draw_begin(&list, w, &frame, view);
    tr_draw_end(&list, w, &frame);
    const bool ok = capture(&list, image, error);
    tr_draw_list_free(&list);
    return ok;
}
