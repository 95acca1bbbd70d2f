// The camera component, and the view that it gives in a window of some size.
#include "draw/view.h"

#include "draw/brush.h"

TR_COMPONENT(tr_camera, .needs = TR_TYPES(tr_transform));

tr_obj tr_main_camera(const tr_world *w) {
    tr_obj best = TR_NO_OBJ;
    int32_t highest = 0;
    tr_each_object (w, obj, .type = TR_TYPE(tr_camera)) {
        // A tie goes by index, which stays as it is when rows move.
        int32_t priority = tr_get(w, obj, tr_camera)->priority;
        if (tr_same(best, TR_NO_OBJ) || priority > highest || (priority == highest && obj.index < best.index)) {
            best = obj;
            highest = priority;
        }
    }
    return best;
}

// Code, unlike a file, can put anything into a field.
static float positive_or(float value, float otherwise) {
    return value > 0 && isfinite(value) ? value : otherwise;
}

static float keep_within(float center, float extent, float start, float length) {
    if (!(length > 0)) return center;
    return extent < length ? tr_clamp(center, start + extent / 2, start + length - extent / 2) : start + length / 2;
}

static void apply_bounds(tr_view *view, tr_rect bounds, float pixels_per_unit) {
    // The pixels that the view spans along the world's axes, which is more than its size if it is turned.
    float c = fabsf(view->right.x), s = fabsf(view->right.y), width = (float)view->width, height = (float)view->height;
    tr_vec2 span = tr_v2(c * width + s * height, s * width + c * height);

    float least = tr_max(bounds.width > 0 ? span.x / bounds.width : 0, bounds.height > 0 ? span.y / bounds.height : 0);
    if (view->pixel_art) least = ceilf(least / pixels_per_unit - 1e-4f) * pixels_per_unit;
    view->scale = tr_max(view->scale, least);
    view->center.x = keep_within(view->center.x, span.x / view->scale, bounds.x, bounds.width);
    view->center.y = keep_within(view->center.y, span.y / view->scale, bounds.y, bounds.height);
}

static tr_view view_through(const tr_camera *camera, tr_affine matrix, int width, int height) {
    const tr_camera defaults = tr_value(tr_camera);
    float pixels_per_unit = positive_or(camera->pixels_per_unit, defaults.pixels_per_unit);
    float virtual_height = positive_or(camera->height, defaults.height) * pixels_per_unit;
    float fit = tr_max((float)height, 1) / virtual_height, zoomed = fit * positive_or(camera->zoom, defaults.zoom);
    if (camera->pixel_art) {
        fit = tr_max(roundf(fit), 1);
        zoomed = tr_max(roundf(zoomed), 1);
    }

    // Taken from the y axis, so that a camera under a character who faces left by a negative scale stays upright.
    tr_vec2 right = tr_vec2_normalize(tr_v2(matrix.y.y, -matrix.y.x));
    tr_view view = {
        .width = width,
        .height = height,
        .center = tr_v2(matrix.position.x, matrix.position.y),
        .right = right.x != 0 || right.y != 0 ? right : tr_v2(1, 0),
        .scale = zoomed * pixels_per_unit,
        .screen_scale = fit,
        .background = camera->background,
        .pixel_art = camera->pixel_art,
    };
    apply_bounds(&view, camera->bounds, pixels_per_unit);
    return view;
}

tr_view tr_camera_view(const tr_world *w, const tr_frame *frame, int width, int height) {
    tr_obj obj = tr_main_camera(w);
    const tr_camera *camera = tr_get(w, obj, tr_camera);
    if (!camera) return tr_view_around((tr_rect){0}, width, height);
    return view_through(camera, tr_frame_matrix(w, frame, obj), width, height);
}

tr_view tr_view_around(tr_rect area, int width, int height) {
    const tr_camera camera = tr_value(tr_camera);
    tr_view view = view_through(&camera, tr_affine_identity(), width, height);
    if (area.width > 0 && area.height > 0) {
        view.center = tr_v2(area.x + area.width / 2, area.y + area.height / 2);
        view.scale = positive_or(tr_min((float)width / area.width, (float)height / area.height), view.scale);
    }
    return view;
}

tr_vec2 tr_view_to_world(const tr_view *view, tr_vec2 pixel) {
    tr_projection projection = tr_projection_of(view, false, NULL);
    tr_rect point = tr_unproject(&projection, (tr_rect){pixel.x, pixel.y, 0, 0});
    return tr_v2(point.x, point.y);
}

tr_vec2 tr_view_to_pixel(const tr_view *view, tr_vec2 point) {
    tr_projection projection = tr_projection_of(view, false, NULL);
    return tr_project(&projection, point);
}
