// The camera component, and the view that one camera gives in a given part of a window.
#include "draw/view.h"

#include "draw/brush.h"
#include "draw/shake.h"
#include "world/parts.h"

#include <troupe/log.h>

TR_COMPONENT(tr_camera, .needs = TR_TYPES(tr_transform));

// Code, unlike a file, can put anything into a field.
static float positive_or(float value, float otherwise) {
    return value > 0 && isfinite(value) ? value : otherwise;
}

static float density_of(const tr_camera *camera) {
    return positive_or(camera->pixels_per_unit, TR_PIXELS_PER_UNIT);
}

tr_vec2 tr_virtual_size(const tr_camera *camera) {
    const tr_vec2 units = {positive_or(camera->width, 0), positive_or(camera->height, tr_value(tr_camera).height)};
    return tr_vec2_scale(units, density_of(camera));
}

// ---- Size ----

// Centres `length` in an axis of the view, if it is less.
static void narrow(int *start, int *size, float length) {
    const int kept = (int)tr_clamp(roundf(length), tr_min((float)*size, 1), (float)*size);
    *start += (*size - kept) / 2;
    *size = kept;
}

// Sets the scales, and leaves room for bars.
static void fit(tr_view *view, const tr_camera *camera) {
    const tr_vec2 size = tr_virtual_size(camera);
    float scale = tr_max((float)view->height, 1) / size.y;
    if (size.x > 0) scale = tr_min(scale, tr_max((float)view->width, 1) / size.x);

    // Between bars all must show, so there pixels shrink where the window has too few.
    const bool whole = camera->pixel_art && (size.x == 0 || scale >= 1);
    view->screen_scale = !whole ? scale : size.x > 0 ? floorf(scale + 1e-4f) : tr_max(roundf(scale), 1);
    float zoomed = (size.x > 0 || camera->pixelated ? view->screen_scale : scale) * positive_or(camera->zoom, 1);
    if (whole && !camera->pixelated) zoomed = tr_max(roundf(zoomed), 1);
    view->scale = zoomed * density_of(camera);

    if (size.x == 0) return;
    narrow(&view->x, &view->width, size.x * view->screen_scale);
    narrow(&view->y, &view->height, size.y * view->screen_scale);
}

// ---- Place ----

static float keep_within(float center, float extent, float start, float length) {
    if (!(length > 0)) return center;
    return extent < length ? tr_clamp(center, start + extent / 2, start + length - extent / 2) : start + length / 2;
}

// The pixels that a view spans along the world's axes, which is more than its size if it is turned.
static tr_vec2 span_of(const tr_view *view) {
    float c = fabsf(view->right.x), s = fabsf(view->right.y), width = (float)view->width, height = (float)view->height;
    return tr_v2(c * width + s * height, s * width + c * height);
}

static void enlarge_to_bounds(tr_view *view, const tr_camera *camera) {
    const tr_rect bounds = camera->bounds;
    const tr_vec2 span = span_of(view);
    float least = tr_max(bounds.width > 0 ? span.x / bounds.width : 0, bounds.height > 0 ? span.y / bounds.height : 0);
    if (view->pixel_art && view->screen_scale >= 1)
        least = ceilf(least / density_of(camera) - 1e-4f) * density_of(camera);
    view->scale = tr_max(view->scale, least);
}

// A view that shakes first backs away from its bounds: clamping afterwards would swallow the shake at a level's edge.
static void place(tr_view *view, tr_rect bounds, const tr_tremor *tremor) {
    if (tremor->angle != 0) view->right = tr_vec2_rotate(view->right, tremor->angle);
    const tr_vec2 span = span_of(view);
    const tr_vec2 extent = {span.x / view->scale + 2 * tremor->reach.x, span.y / view->scale + 2 * tremor->reach.y};
    view->center.x = keep_within(view->center.x, extent.x, bounds.x, bounds.width) + tremor->offset.x;
    view->center.y = keep_within(view->center.y, extent.y, bounds.y, bounds.height) + tremor->offset.y;
}

// ---- In 3D ----

void tr_view_set_lens(tr_view *view, const tr_camera *camera, tr_affine matrix) {
    view->lens =
        camera->lens == TR_LENS_PERSPECTIVE || camera->lens == TR_LENS_ORTHOGRAPHIC ? camera->lens : TR_LENS_2D;
    if (view->lens == TR_LENS_2D) return;
    const tr_camera defaults = tr_value(tr_camera);
    const bool perspective = view->lens == TR_LENS_PERSPECTIVE;
    view->eye = tr_eye_of(matrix);
    view->center = tr_v2(0, 0);
    view->right = tr_v2(1, 0);
    view->near_plane = positive_or(camera->near_plane, perspective ? defaults.near_plane : 0);
    view->far_plane = tr_max(positive_or(camera->far_plane, defaults.far_plane), view->near_plane * 1.001f);
    if (!perspective) return;
    const float angle = tr_min(positive_or(camera->field_of_view, defaults.field_of_view), 3.14f);
    view->scale = tr_max((float)view->height, 1) / (2 * tr_tan(angle / 2)) * positive_or(camera->zoom, 1);
}

static void check_eye(const tr_world *w, tr_obj obj, tr_affine m) {
    const float sum = tr_vec3_length(m.y) + tr_vec3_length(m.z) + tr_vec3_length(m.position);
    if (!isfinite(sum) || tr_vec3_length(m.z) == 0)
        tr_log_once(TR_LOG_ERROR, "the camera \"%s\" looks nowhere: %s", tr_name_of(w, obj),
                    isfinite(sum) ? "its scale is zero" : "its transform is not a finite number");
}

static void shake_eye(tr_view *view, const tr_tremor *tremor) {
    view->eye.position = tr_affine_point(view->eye, tr_v3(tremor->offset.x, tremor->offset.y, 0));
    if (tremor->angle != 0) view->right = tr_vec2_from_angle(tremor->angle);
}

// ---- A camera's view ----

// In a world that is only edited, an orbit waits to start, and has not moved its object.
static tr_affine matrix_of(const tr_world *w, const tr_frame *frame, tr_obj obj) {
    const tr_orbit *orbit = tr_get(w, obj, tr_orbit);
    tr_instance instance;
    if (!orbit || !tr_instance_find(w, obj, orbit, &instance) || !(instance.flags & TR_PART_WANTED))
        return tr_frame_matrix(w, frame, obj);
    const tr_transform place = tr_orbit_place(w, orbit);
    return tr_affine_compose(place.position, place.rotation, place.scale);
}

tr_view tr_view_in(const tr_world *w, const tr_frame *frame, tr_obj obj, tr_area area) {
    const tr_camera defaults = tr_value(tr_camera), *own = tr_get(w, obj, tr_camera), *camera = own ? own : &defaults;
    const tr_affine matrix = own ? matrix_of(w, frame, obj) : tr_affine_identity();
    // Taken from the y axis, so that a camera under a character who faces left by a negative scale stays upright.
    const tr_vec2 right = tr_vec2_normalize(tr_v2(matrix.y.y, -matrix.y.x));
    tr_view view = {
        .x = area.x,
        .y = area.y,
        .width = area.width,
        .height = area.height,
        .center = tr_v2(matrix.position.x, matrix.position.y),
        .right = right.x != 0 || right.y != 0 ? right : tr_v2(1, 0),
        .background = camera->background,
        .camera = obj,
        .hidden_layers = camera->hidden_layers | (camera->layers ? ~camera->layers : 0),
        .pixel_art = camera->pixel_art,
    };
    fit(&view, camera);
    tr_view_set_lens(&view, camera, matrix);
    const tr_tremor tremor = tr_tremor_of(w, frame, obj);
    if (view.lens == TR_LENS_2D) {
        enlarge_to_bounds(&view, camera);
        place(&view, camera->bounds, &tremor);
    } else {
        check_eye(w, obj, matrix);
        shake_eye(&view, &tremor);
    }
    return view;
}

// ---- Views from views ----

tr_view tr_view_over(const tr_view *view, tr_area area) {
    tr_view moved = *view;
    if (tr_area_same(tr_area_of(view), area)) return moved;
    moved.center =
        tr_view_to_world(view, tr_v2((float)area.x + (float)area.width / 2, (float)area.y + (float)area.height / 2));
    moved.x = area.x;
    moved.y = area.y;
    moved.width = area.width;
    moved.height = area.height;
    return moved;
}

tr_view tr_view_pixelated(const tr_view *view) {
    const float dot = tr_max(view->screen_scale, 1);
    tr_view coarse = *view;
    coarse.x = coarse.y = 0;
    // Between bars the size is a whole number of dots, but for rounding.
    coarse.width = (int)ceilf(tr_max((float)view->width - 0.5f, 0.5f) / dot);
    coarse.height = (int)ceilf(tr_max((float)view->height - 0.5f, 0.5f) / dot);
    coarse.scale /= dot;
    coarse.screen_scale /= dot;
    coarse.pixel_art = true;
    coarse.center = tr_view_to_world(
        view, tr_v2((float)view->x + (float)coarse.width * dot / 2, (float)view->y + (float)coarse.height * dot / 2));

    // It moves by whole dots, or else things that stand still would each step at another moment.
    const tr_vec2 origin = tr_view_to_pixel(&coarse, tr_v2(0, 0));
    const tr_vec2 excess = {origin.x - roundf(origin.x), origin.y - roundf(origin.y)};
    coarse.center =
        tr_view_to_world(&coarse, tr_v2((float)coarse.width / 2 + excess.x, (float)coarse.height / 2 + excess.y));
    return coarse;
}

tr_view tr_view_fitted(const tr_view *view, tr_rect rect) {
    tr_view fitted = *view;
    if (!(rect.width > 0 && rect.height > 0)) return fitted;
    fitted.center = tr_v2(rect.x + rect.width / 2, rect.y + rect.height / 2);
    fitted.scale = positive_or(tr_min((float)view->width / rect.width, (float)view->height / rect.height), view->scale);
    return fitted;
}

// ---- Points ----

tr_vec2 tr_view_to_world(const tr_view *view, tr_vec2 pixel) {
    tr_projection projection = tr_projection_of(view, false, NULL);
    tr_rect point = tr_unproject(&projection, (tr_rect){pixel.x - (float)view->x, pixel.y - (float)view->y, 0, 0});
    return tr_v2(point.x, point.y);
}

tr_vec2 tr_view_to_pixel(const tr_view *view, tr_vec2 point) {
    tr_projection projection = tr_projection_of(view, false, NULL);
    return tr_vec2_add(tr_project(&projection, point), tr_v2((float)view->x, (float)view->y));
}

tr_vec2 tr_view_to_screen(const tr_view *view, tr_vec2 pixel) {
    return tr_v2((pixel.x - (float)view->x) / view->screen_scale, (pixel.y - (float)view->y) / view->screen_scale);
}
