// Drawing from render hooks: pictures, tiles and shapes, in the world or on the screen. text.h adds text.
//
// World space is in units, with y up. Screen space, for a HUD, is in the camera's virtual pixels from the top left,
// with y down, and covers the world. Within each, a higher `layer` covers a lower one, then a higher `order`, then a
// later call. The calls only fill a list, which needs no device. What is out of view is dropped, and in a frame that
// has no target they do nothing. Call them on the thread that runs the hook.
#ifndef TROUPE_DRAW_H
#define TROUPE_DRAW_H

#include <troupe/core.h>
#include <troupe/effect.h>
#include <troupe/texture.h>

TR_BEGIN_C_

/// How many pixels of a picture make one unit of the world, wherever nothing else is said.
#define TR_PIXELS_PER_UNIT 16.0f

// ---- Pictures ----

/// A picture's pixels along each of its sides.
TR_BUILTIN_STRUCT(tr_border, (uint16_t, left) (uint16_t, top) (uint16_t, right) (uint16_t, bottom));

/// A picture, or part of one, in a rectangle. Zero means the default everywhere.
typedef struct tr_quad {
    tr_texture texture;      ///< None draws plain `tint`.
    tr_rect source;          ///< In pixels from the picture's top left. Default: all of it.
    tr_vec2 position;        ///< Where the pivot goes.
    tr_vec2 size;            ///< Default: the source's size, in the world over TR_PIXELS_PER_UNIT.
    tr_vec2 pivot;           ///< As a fraction of the size, from the corner of least x and y.
    float angle;             ///< Radians about the pivot, from the x axis toward the y axis.
    const tr_affine *matrix; ///< Applied after all of the above. See tr_draw_matrix.
    tr_color tint;           ///< Multiplies the picture. All zero means white.
    int32_t layer;
    float order;
    bool screen;             ///< In screen space.
    bool flip_x, flip_y;     ///< Mirror the picture within its rectangle.
    bool flip_diagonal;      ///< Swaps the picture's x and y, before the other flips, as Tiled does.
    bool repeat_x, repeat_y; ///< Repeat it side by side across the whole view.
    bool smooth;             ///< Blend neighbouring pixels when enlarged, for art that is not pixel art.
    tr_blend_mode blend;
    const tr_effect *effect; ///< A shader to draw it with. Copied by the call.
    tr_border border;   ///< Makes a nine-slice: the corners keep their size, and the rest stretches to fill `size`.
    float border_scale; ///< Enlarges the border, and the tiles. Default: 1.
    bool tiled;         ///< What would stretch repeats instead. With no border, that is the whole source.
    tr_border trim;     ///< What a packer cut from around `source`. All else acts on the frame as it was.
    bool rotated;       ///< A packer turned the frame a quarter clockwise, and `source` is where it lies now.
} tr_quad;

/// Draws one quad: tr_draw_quad(frame, &(tr_quad){.texture = heart, .position = {4, 4}, .screen = true}).
TR_API void tr_draw_quad(tr_frame *frame, const tr_quad *quad);

/// One tile of a batch. The fields mean what they do in a tr_quad, but have no defaults.
typedef struct tr_batch_tile {
    tr_texture texture;
    tr_rect source;
    tr_rect area; ///< Where it goes, before the batch's matrix.
    bool flip_x, flip_y, flip_diagonal;
} tr_batch_tile;

/// Tiles in world space that share everything else. Two that give an edge the very same coordinates never show a seam,
/// so give areas in whole numbers, such as a map's pixels, and put the scale into the matrix.
typedef struct tr_tile_batch {
    const tr_batch_tile *tiles; ///< Drawn in this order. Copied by the call.
    size_t count;
    const tr_affine *matrix;
    tr_color tint; ///< All zero means white.
    int32_t layer;
    float order;
    tr_blend_mode blend;
    const tr_effect *effect;
} tr_tile_batch;

/// Draws many tiles at less cost than as quads. A long run may be split over several calls.
TR_API void tr_draw_tiles(tr_frame *frame, const tr_tile_batch *batch);

// ---- Shapes ----

/// How a shape is drawn. NULL stands for a white one.
typedef struct tr_pen {
    tr_color color; ///< It has no default: all zero is where a fade from black starts, and draws nothing.
    float width;    ///< Of a line or an outline. Zero fills a shape, and else means one virtual pixel.
    int32_t layer;
    float order;
    bool screen;             ///< In screen space.
    bool round;              ///< Rounds the ends and corners of lines and of a polygon's outline.
    float softness;          ///< The width over which the edge fades, half inside and half outside: a shadow or a glow.
    const tr_affine *matrix; ///< Moves, turns and scales the shape. See tr_draw_matrix.
    tr_blend_mode blend;
} tr_pen;

/// Draws a shape: tr_draw_circle(frame, at, 2, &(tr_pen){.color = {1, 0, 0, 1}}). An outline lies inside its shape.
TR_API void tr_draw_rect(tr_frame *frame, tr_rect rect, const tr_pen *pen);
TR_API void tr_draw_rounded_rect(tr_frame *frame, tr_rect rect, float radius, const tr_pen *pen);
TR_API void tr_draw_circle(tr_frame *frame, tr_vec2 center, float radius, const tr_pen *pen);
TR_API void tr_draw_ellipse(tr_frame *frame, tr_vec2 center, tr_vec2 radii, const tr_pen *pen);

/// A slice of a circle, or with a width part of a ring. Angles are radians, from the x axis toward the y axis.
TR_API void tr_draw_arc(tr_frame *frame, tr_vec2 center, float radius, float start, float sweep, const tr_pen *pen);

/// Draws a line, or one through many points. It lies evenly on both sides of them.
TR_API void tr_draw_line(tr_frame *frame, tr_vec2 from, tr_vec2 to, const tr_pen *pen);
TR_API void tr_draw_polyline(tr_frame *frame, const tr_vec2 *points, size_t count, const tr_pen *pen);

/// The most points in a filled polygon. One with more is left out, with a warning.
enum { TR_POLYGON_MAX_POINTS = 1024 };

/// Fills a polygon, which may be concave and wind either way, but should not cross itself. With a width, it draws a
/// closed line through the points instead.
TR_API void tr_draw_polygon(tr_frame *frame, const tr_vec2 *points, size_t count, const tr_pen *pen);

// ---- Other worlds ----

/// Adds all that `other` shows to this view, as if its objects were in the world that is being drawn: its sprites,
/// meshes and lights, and what its render hooks draw. Its cameras play no part, and its sky only if there is no other.
///
/// It is drawn at the frame's `alpha`, once however often it is added, when the view's own drawing is done: so it must
/// outlive the frame. Give it the same asset cache. Ticking it, and tr_frame_update, are left to the caller.
TR_API void tr_draw_world(tr_frame *frame, tr_world *other);

// ---- The view ----

/// Where to draw an object in this frame: tr_frame_matrix, displaced by the tr_parallax of it and of its ancestors.
TR_API tr_affine tr_draw_matrix(const tr_world *w, const tr_frame *frame, tr_obj obj);

/// The least rectangle that holds all that is in view, for culling: in world space, or before `matrix` if that is not
/// NULL. Empty if the frame has no target, or if the matrix flattens the plane.
TR_API tr_rect tr_visible_rect(const tr_frame *frame, const tr_affine *matrix);

/// The size of screen space. Its height is the camera's in virtual pixels; its width follows the window's shape. Zero
/// if the frame has no target.
TR_API tr_vec2 tr_screen_size(const tr_frame *frame);

TR_END_C_

#endif
