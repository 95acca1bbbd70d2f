// The editor's own camera, which is no part of any world, and the geometry of views. It has no GUI.
#ifndef TROUPE_EDITOR_VIEW_CAMERA_H
#define TROUPE_EDITOR_VIEW_CAMERA_H

#include <troupe/camera.h>
#include <troupe/mesh.h>
#include <troupe/unstable/app.h>

/// It looks at `pivot`, where the view is `height` units high, whatever its lens.
typedef struct view_camera {
    tr_lens lens;
    tr_vec3 pivot;
    float height;
    float yaw, pitch; ///< For 3D, as a tr_orbit has them.
} view_camera;

view_camera view_camera_default(tr_lens lens);

/// What it shows in an area of real pixels.
tr_view view_camera_view(const view_camera *camera, tr_rect area);

/// A camera that shows what `view` does, but upright. In 3D its pivot lies at `depth` before the eye.
view_camera view_camera_like(const tr_view *view, float depth);

/// These keep what lies under the pointer, at the pivot's depth, under it. A factor above 1 enlarges.
void view_camera_pan(view_camera *camera, tr_rect area, tr_vec2 pixels);
void view_camera_zoom(view_camera *camera, tr_rect area, tr_vec2 pointer, float factor);

/// By radians to the right and down: about the pivot, or about the eye.
void view_camera_orbit(view_camera *camera, tr_vec2 turn);
void view_camera_look(view_camera *camera, tr_vec2 turn);

/// Along its own x and z and the world's y, in heights of the view.
void view_camera_fly(view_camera *camera, tr_vec3 way);

/// Shows all of the box. For a mere point it keeps its zoom.
void view_camera_frame(view_camera *camera, tr_rect area, tr_bounds3 box);

// ---- Any view ----

/// The direction of length 1 from a point toward the viewer.
tr_vec3 view_toward_eye(const tr_view *view, tr_vec3 point);

/// How many units of the world a real pixel spans at a point.
float view_pixel_size(const tr_view *view, tr_vec3 point);

/// Where a pixel's ray meets a plane. False if it runs along it, or in perspective meets it behind the eye.
bool view_plane_point(const tr_view *view, tr_vec2 pixel, tr_vec3 origin, tr_vec3 normal, tr_vec3 *point);

/// The pixels of the part of a line that lies in the view. False if none does.
bool view_project_line(const tr_view *view, tr_vec3 from, tr_vec3 to, tr_vec2 ends[2]);

/// How far a point is from a line between two others.
float view_distance_to_line(tr_vec2 point, tr_vec2 from, tr_vec2 to);

/// `from`, moved by `amount` times `way`.
static inline tr_vec3 view_along(tr_vec3 from, tr_vec3 way, float amount) {
    return tr_vec3_add(from, tr_vec3_scale(way, amount));
}

#endif
