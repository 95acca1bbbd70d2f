// The camera, components that make it follow an object and shake, and the view that it gives in a window. A call that
// takes a world or a frame belongs to the thread that has it, and any thread may make the rest.
#ifndef TROUPE_CAMERA_H
#define TROUPE_CAMERA_H

#include <troupe/draw.h>
#include <troupe/effect.h>

/// A layer's bit in a mask. Those below -32 share its bit, and those above 31 share that one's.
#define TR_LAYER(layer) (UINT64_C(1) << (((layer) < -32 ? -32 : (layer) > 31 ? 31 : (layer)) & 63))

/// The most cameras that draw a world in one frame, and the longest side of a render target in pixels.
enum { TR_MAX_CAMERAS = 16, TR_TARGET_MAX_SIDE = 8192 };

/// In 2D, a camera is centred on its object and z plays no part. The other two look along their object's -z.
TR_ENUM(tr_lens, TR_LENS_2D, TR_LENS_PERSPECTIVE, TR_LENS_ORTHOGRAPHIC);

/// "Camera": a view from its object, which turns with it. Every active camera draws, unless opaque
/// ones hide it: first those with a `target`, then the window's, each from the lowest priority up. A world that has
/// none for the window is seen through these defaults, from the origin.
///
/// The simulation never knows the window's shape, so `bounds` is applied as a frame is drawn: the view is moved inside,
/// and enlarged if it would not fit. `pixel_art` makes each virtual pixel a whole number of the window's, with no
/// blending, and so shows somewhat more or less than `height` unless there is a `width`.
TR_BUILTIN_STRUCT(tr_camera,
    (float,      height,          .init = 22.5f, .min = 0.001, .doc = "Units in view, from bottom to top, at zoom 1")
    (float,      width,           .min = 0, .doc = "Units in view across, between black bars. Zero follows the window")
    (float,      zoom,            .init = 1, .min = 0.001, .doc = "2 shows the world twice as large; not the HUD")
    (float,      pixels_per_unit, .init = TR_PIXELS_PER_UNIT, .min = 0.001, .doc = "Virtual pixels to a unit")
    (tr_color,   background,      .init = tr_rgb(0.1f, 0.11f, 0.15f))
    (tr_rect,    bounds,          .doc = "What the view stays within. A zero width or height frees that axis")
    (tr_rect,    viewport,        .init = ((tr_rect){0, 0, 1, 1}), .doc = "Its part of the window, from the top left")
    (uint64_t,   layers,          .doc = "The only layers that it shows, as TR_LAYER bits. Zero means all")
    (uint64_t,   hidden_layers,   .doc = "The layers that it leaves out, as TR_LAYER bits")
    (tr_texture, target,          .doc = "A name that ends in .target: it draws that texture, and not the window")
    (tr_effect,  effect,          .doc = "A shader for all that it draws")
    (int32_t,    priority,        .doc = "A higher one draws later")
    (bool,       pixel_art,       .doc = "Scale by whole numbers only, and never blend pixels")
    (bool,       pixelated,       .doc = "Draw at the virtual resolution, and enlarge the result")
    (bool,       own_screen,      .doc = "Draw screen space inside this view, under its effect")
    (tr_lens,    lens)
    (float,      field_of_view,   .init = TR_PI / 3, .min = 0.001, .max = 3.14, .doc = "Radians, from bottom to top")
    (float,      near_plane,      .init = 0.1f, .min = 0, .doc = "In 3D, what is nearer than this is not seen")
    (float,      far_plane,       .init = 1000, .min = 0, .doc = "Nor is what is further")
    (float,      shadow_distance, .init = 50, .min = 0, .doc = "How far off a directional light's shadows show")
    (float,      exposure,        .init = 1, .min = 0, .doc = "Multiplies the light that meshes give off")
);

/// "Shake": makes the view of its object's camera tremble, by the square of `trauma`. No transform moves.
TR_BUILTIN_STRUCT(tr_shake,
    (float,   trauma,    .min = 0, .max = 1)
    (float,   decay,     .init = 1.5f, .min = 0, .doc = "Trauma lost in a second")
    (tr_vec2, distance,  .init = tr_v2(0.75f, 0.75f), .min = 0, .doc = "How far the view strays at most, in units")
    (float,   angle,     .min = 0, .doc = "How far it turns at most, in radians")
    (float,   frequency, .init = 25, .min = 0, .doc = "Turns of direction in a second")
);

/// "Follow": moves its object after a target in x and y, in on_late_update, so the motion is interpolated and rewound
/// like any other. It jumps to its first target on the next tick, and stays put while it has none.
TR_BUILTIN_STRUCT(tr_follow,
    (tr_obj,  target)
    (tr_vec2, offset,     .doc = "From the target to where the object comes to rest")
    (tr_vec2, dead_zone,  .doc = "The size of a box in which the target moves without being followed")
    (tr_vec2, look_ahead, .doc = "Leads the target by this many seconds of its velocity")
    (tr_vec2, smoothing,  .init = tr_v2(0.15f, 0.15f), .doc = "Seconds to close 63% of the gap. Zero is rigid")
    // The engine's.
    (tr_vec2, anchor,     .unsaved = true, .doc = "The centre of the dead zone")
    (tr_vec2, lead,       .unsaved = true, .doc = "The look-ahead, smoothed")
    (tr_obj,  tracked,    .unsaved = true, .doc = "The target as of the last tick")
);

/// The engine's: what tr_orbit and tr_fly remember of the last tick's input.
TR_BUILTIN_STRUCT(tr_look_input, (tr_vec2, pointer) (tr_vec2, angles) (bool, known));

/// "Orbit": keeps its object at a distance from a pivot, and looking at it. The player turns it with a captured mouse,
/// by dragging while the action "look" is held, or with the axes "turn" and "tilt", and presses "zoom_in" and
/// "zoom_out". A game need not have all of those.
TR_BUILTIN_STRUCT(tr_orbit,
    (tr_obj,        target)
    (tr_vec3,       pivot,        .doc = "From the target, or with none from the origin, along the world's axes")
    (float,         distance,     .init = 10, .min = 0)
    (float,         min_distance, .init = 1, .min = 0)
    (float,         max_distance, .init = 100, .min = 0)
    (float,         yaw,          .doc = "Radians about y. At zero it looks along -z")
    (float,         pitch,        .init = -0.4f, .doc = "Below zero it looks down")
    (float,         min_pitch,    .init = -1.55f)
    (float,         max_pitch,    .init = 1.55f, .doc = "Zero keeps it from going under its pivot")
    (float,         turn_speed,   .init = 2.5f, .doc = "Radians a second, by the axes")
    // The engine's.
    (tr_look_input, last,         .unsaved = true)
);

/// "Fly": the player turns its object as a tr_orbit's, and moves it with the axes "forward", "strafe" and "rise".
TR_BUILTIN_STRUCT(tr_fly,
    (float,         speed,      .init = 5, .min = 0, .doc = "Units a second")
    (float,         turn_speed, .init = 2.5f, .doc = "Radians a second, by the axes")
    // The engine's.
    (tr_look_input, last,       .unsaved = true)
);

TR_BEGIN_C_

/// Teleports an object that has a tr_follow to its resting place: when a level starts, or the target was teleported.
/// Does nothing if either is missing.
TR_API void tr_snap_follower(tr_world *w, tr_obj follower);

/// Adds to the trauma of an object's tr_shake, up to 1, and first gives it one if it has none. 0.3 is a knock.
TR_API void tr_add_shake(tr_world *w, tr_obj camera, float trauma);

/// What a camera shows in a window or picture of a given size. A 3D lens brings the world onto a plane, whose origin is
/// straight ahead and which in perspective lies one unit before the eye. That plane is then what the view calls the
/// world.
typedef struct tr_view {
    int x, y;           ///< Its top left corner in the window, in real pixels.
    int width, height;  ///< In real pixels.
    tr_vec2 center;     ///< In world space.
    tr_vec2 right;      ///< The direction in world space, of length 1, that points to the right.
    float scale;        ///< Real pixels to a unit of the world.
    float screen_scale; ///< Real pixels to a virtual pixel.
    tr_color background;
    tr_obj camera;          ///< The object whose view it is, if any.
    uint64_t hidden_layers; ///< Of world space, as TR_LAYER bits.
    bool hides_screen;      ///< It shows no screen space.
    bool pixel_art;
    tr_lens lens;  ///< In 2D, the rest plays no part.
    tr_affine eye; ///< The camera in space, with no scale.
    float near_plane, far_plane;

    // The engine's.
    float dimming; ///< How many times the strength of every light is halved.
} tr_view;

/// The view of the world's main camera at `frame`'s moment between two ticks, in a window of `width` by `height` real
/// pixels. That is the window's camera with the largest viewport; of equals, the one of lowest priority that shows.
TR_API tr_view tr_camera_view(const tr_world *w, const tr_frame *frame, int width, int height);

/// The same for a given camera. One that draws nothing gives a view of no size.
TR_API tr_view tr_view_of(const tr_world *w, const tr_frame *frame, tr_obj camera, int width, int height);

/// The same for the view in which screen space is drawn. It maps the world as the main camera does.
TR_API tr_view tr_screen_view(const tr_world *w, const tr_frame *frame, int width, int height);

/// From the window's real pixels, counted from its top left, to world space, as for the pointer; and back.
TR_API tr_vec2 tr_view_to_world(const tr_view *view, tr_vec2 pixel);
TR_API tr_vec2 tr_view_to_pixel(const tr_view *view, tr_vec2 point);

/// From the window's real pixels to screen space.
TR_API tr_vec2 tr_view_to_screen(const tr_view *view, tr_vec2 pixel);

/// A half line in space.
typedef struct tr_ray {
    tr_vec3 origin, direction;
} tr_ray;

/// The point that lies `distance` along a ray, in lengths of its direction.
static inline tr_vec3 tr_ray_point(tr_ray ray, float distance) {
    return tr_vec3_add(ray.origin, tr_vec3_scale(ray.direction, distance));
}

/// The ray of what is seen at one of the window's real pixels. It starts at the near plane, and its direction has
/// length 1.
TR_API tr_ray tr_view_ray(const tr_view *view, tr_vec2 pixel);

/// The same for a simulation, which knows no window: `tr_camera_ray(w, camera, tr_pointer(input))`.
TR_API tr_ray tr_camera_ray(const tr_world *w, tr_obj camera, tr_vec2 pointer);

/// Finds the real pixel of a point in space, which may lie outside the view. False if it is behind the near plane.
TR_API bool tr_view_project(const tr_view *view, tr_vec3 point, tr_vec2 *pixel);

/// The view that `frame` is drawn with, valid during the hook; NULL if it has no target.
TR_API const tr_view *tr_frame_view(const tr_frame *frame);

/// From a push until its pop, what is drawn in screen space shows only inside `rect`, and inside all earlier ones.
TR_API void tr_push_scissor(tr_frame *frame, tr_rect rect);
TR_API void tr_pop_scissor(tr_frame *frame);

TR_END_C_

#endif
