// The draw list: one frame as quads in real pixels, in the order in which they cover each other. It needs no device.
//
//     tr_view view = tr_camera_view(w, &frame, width, height);
//     tr_draw_begin(&list, w, &frame, &view); // paints the sprites, and runs the render hooks
//     ... more drawing calls on &frame ...
//     tr_draw_end(&list, w, &frame);          // adds the meshes and the debug shapes, and sorts
#ifndef TROUPE_DRAW_LIST_H
#define TROUPE_DRAW_LIST_H

#include "base/array.h"
#include "draw/lens.h"
#include "draw/mesh_list.h"

#include <troupe/assets.h>
#include <troupe/camera.h>
#include <troupe/effect.h>

/// The most quads in a frame: they fit in the 128 MiB that every Vulkan device can bind as one buffer.
enum { TR_LIST_MAX_QUADS = 1 << 20 };

/// What the GPU reads for each quad; shaders/quad.vert has the same layout.
typedef struct tr_list_quad {
    tr_vec2 corners[4]; ///< Where the source's top left, top right, bottom left and bottom right go, in real pixels.
    tr_rect source;     ///< In the image's pixels.
    tr_vec2 least, greatest; ///< Where sampling stops, so that it never reaches the next tile of an atlas.
    tr_color color;          ///< Premultiplied.
} tr_list_quad;

/// Where the corners of a quad in a 3D scene go in clip space. Its own `corners` then only tell its size on screen.
typedef struct tr_deep_quad {
    tr_vec4 corners[4];
} tr_deep_quad;

/// A plane in a 3D scene, with pixels of its own. See facet.h.
typedef struct tr_facet {
    tr_vec4 origin, x, y; ///< In clip space.
    tr_rect clip;         ///< In its pixels: what lies outside is not in view.
} tr_facet;

/// Whether the quad is a rectangle along the view's axes, flipped or not.
static inline bool tr_is_upright(const tr_list_quad *quad) {
    const tr_vec2 *c = quad->corners;
    return (c[0].y == c[1].y && c[2].y == c[3].y && c[0].x == c[2].x && c[1].x == c[3].x) ||
           (c[0].x == c[1].x && c[2].x == c[3].x && c[0].y == c[2].y && c[1].y == c[3].y);
}

/// Quads in a row that one draw call can take.
typedef struct tr_list_run {
    const tr_image *image; ///< NULL for plain colour.
    uint32_t first, count;
    bool smooth;
    uint8_t blend;  ///< A tr_blend_mode.
    bool deep;      ///< It lies in a 3D scene.
    bool triangles; ///< Each quad's bytes stand for a triangle. See triangles.c.
    uint32_t style; ///< From tr_list_style_of. Zero is plain.
} tr_list_run;

/// Whether the quads of both can be in one run.
static inline bool tr_runs_alike(const tr_list_run *a, const tr_list_run *b) {
    return a->image == b->image && a->smooth == b->smooth && a->blend == b->blend && a->deep == b->deep &&
           a->triangles == b->triangles && a->style == b->style;
}

/// What few runs have.
typedef struct tr_list_style {
    tr_effect effect;
    const struct tr_shader_code *code; ///< Of the effect's shader. NULL if that is broken.
    const tr_image *second;            ///< Of the effect's texture.
    tr_rect clip;                      ///< In real pixels. Those whose centres lie outside are left alone.
} tr_list_style;

/// A texture that a camera draws in this frame. Its image has a size and no pixels.
typedef struct tr_list_target {
    tr_texture texture;
    tr_image image;
    const struct tr_list_target *next;
} tr_list_target;

typedef enum tr_plane { TR_PLANE_WORLD, TR_PLANE_SCREEN, TR_PLANE_DEBUG } tr_plane;

/// A place in the order of drawing. The first member in which two differ decides. If none does, sprites go by their
/// objects' indices, which stay as they are when rows move, and other things by the order of the calls.
typedef struct tr_depth {
    tr_plane plane;
    int32_t layer;
    float order;
    uint32_t group; ///< If not zero, all this counts only within that sort group.
    uint64_t batch; ///< Sprites of one depth must be alike as runs, and this parts them. TR_NO_BATCH for other things.
} tr_depth;

#define TR_NO_BATCH UINT64_MAX

static inline bool tr_same_depth(const tr_depth *a, const tr_depth *b) {
    return a->batch == b->batch && a->order == b->order && a->layer == b->layer && a->plane == b->plane &&
           a->group == b->group;
}

/// Some quads at a depth. An entry with none stands for the sort group whose number is `run.first`.
typedef struct tr_list_entry {
    tr_depth depth;
    tr_list_run run; ///< Of `quads`.
} tr_list_entry;

/// The effect of the tr_parallax and tr_sort_group components on an object and above it.
typedef struct tr_lineage {
    uint64_t frame; ///< The one in which this was found.
    tr_vec2 factor, origin;
    uint32_t group;
    bool displaced;
} tr_lineage;

/// Blended meshes and the quads in a 3D scene take turns. A turn draws the mesh list's blended picks that remain before
/// `picks_end`, and then the places in `order` that remain before `quads_end`.
typedef struct tr_list_turn {
    uint32_t picks_end, quads_end;
} tr_list_turn;

/// All zero is empty. It keeps its memory from frame to frame.
typedef struct tr_draw_list {
    tr_view view;
    TR_ARRAY(tr_list_quad) quads; ///< As they came. Sorting moves only their numbers.
    TR_ARRAY(uint32_t) order;     ///< After tr_draw_end: the numbers of the quads that show, back to front.
    TR_ARRAY(tr_list_run) runs;   ///< After tr_draw_end: they cover `order`, in order.

    tr_mesh_list meshes;          ///< They lie under all the quads that are not deep.
    TR_ARRAY(tr_deep_quad) deep;  ///< By quad, for those of the deep runs.
    uint32_t deep_runs;           ///< How many of the first runs lie in a 3D scene, where opaque meshes hide them.
    TR_ARRAY(tr_list_turn) turns; ///< After tr_draw_end: they cover the blended meshes and the deep runs.

    TR_ARRAY(tr_list_style) styles; ///< A run's `style` counts them from 1.
    const tr_list_target *targets;  ///< Set by the list's owner, and kept by tr_draw_reset.
    float time;                     ///< Likewise. For shaders.
    bool hides_debug;               ///< Likewise.

    tr_rect clip;   // in real pixels: what lies outside is dropped
    bool measuring; // for tr_draw_extent
    bool picking;   // `owners` has hooks' quads too, text is a plain box, and there are no meshes
    bool overflowed;
    const tr_affine *reference; // if not NULL, it is applied after every matrix of world space
    tr_assets *assets;
    TR_ARRAY(tr_world *) worlds; // the one that is drawn, and then those of tr_draw_world
    struct {
        tr_texture texture;
        const tr_image *image;
    } recent[16];              // spares most sprites the lock of `assets`
    TR_ARRAY(uint32_t) owners; // by quad: the index of a sprite's object
    TR_ARRAY(tr_list_entry) entries;
    TR_ARRAY(struct tr_sort_key) keys;
    TR_ARRAY(struct tr_sort_span) spans;
    TR_ARRAY(uint64_t) owner_keys;
    TR_ARRAY(tr_rect) clips; // pushed ones, in real pixels

    tr_optics optics;         // these are for a 3D view alone
    tr_vec3 scene_corners[8]; // of what it sees, in the world
    TR_ARRAY(tr_facet) facets;

    struct tr_typesetter *typesetter; // the text layer's layouts and glyphs, made on first use
    void (*free_typesetter)(struct tr_typesetter *);

    uint64_t frame;                // counts them
    TR_ARRAY(tr_lineage) lineages; // by object
    TR_ARRAY(tr_obj) path;
    uint32_t groups;               // how many are numbered so far
    const tr_world *grouped_world; // NULL if it has no sort group
    const tr_frame *grouped_frame; // which says whose drawing this is

    TR_ARRAY(tr_slice) slices; // of sprites that wait to be shared out
    TR_ARRAY(struct tr_draw_share) shares;
} tr_draw_list;

/// Some of a frame's sprites, for one thread to paint.
typedef struct tr_draw_share {
    tr_draw_list list;               ///< Holds one slice at a time, until its quads move to the frame's list.
    TR_ARRAY(tr_list_entry) entries; ///< Of the quads that have moved.
} tr_draw_share;

/// In a finished list, the quad at a place from back to front.
static inline const tr_list_quad *tr_list_quad_at(const tr_draw_list *list, size_t place) {
    return &list->quads.at[list->order.at[place]];
}

/// NULL for a plain run.
static inline const tr_list_style *tr_list_style_at(const tr_draw_list *list, const tr_list_run *run) {
    return run->style ? &list->styles.at[run->style - 1] : NULL;
}

const tr_image *tr_list_find_image(const tr_draw_list *list, tr_texture texture);

/// As tr_assets_image, but quick, and it knows the render targets, whose images have no pixels.
static inline const tr_image *tr_list_image(tr_draw_list *list, tr_texture texture) {
    size_t slot = texture.path.hash % TR_COUNT(list->recent);
    if (list->recent[slot].texture.path.hash != texture.path.hash) {
        list->recent[slot].texture = texture;
        list->recent[slot].image = tr_list_find_image(list, texture);
    }
    return list->recent[slot].image;
}

uint32_t tr_list_add_style(tr_draw_list *list, bool screen, const tr_effect *effect);

/// The `style` of a run that is drawn now with `effect`, which is copied and may be NULL. It holds in this list only.
static inline uint32_t tr_list_style_of(tr_draw_list *list, bool screen, const tr_effect *effect) {
    const bool styled = (effect && effect->shader.path.hash) || (screen && list->clips.count);
    return styled ? tr_list_add_style(list, screen, effect) : 0;
}

/// Whether the view shows what lies there. tr_draw_sort drops the rest, so asking only saves work.
static inline bool tr_list_shows(const tr_draw_list *list, tr_plane plane, int32_t layer) {
    if (plane == TR_PLANE_SCREEN) return !list->view.hides_screen;
    return plane != TR_PLANE_WORLD || !(list->view.hidden_layers & TR_LAYER(layer));
}

/// Empties `list`, makes it the target of `frame`, paints the world's sprites and runs its render hooks.
void tr_draw_begin(tr_draw_list *list, tr_world *w, tr_frame *frame, const tr_view *view);

/// Paints the worlds that were added, finds the meshes of all, puts the world's debug shapes on top, makes `order` and
/// `runs`, and leaves `frame` with no target.
void tr_draw_end(tr_draw_list *list, tr_world *w, tr_frame *frame);

/// The part of tr_draw_begin that empties a list.
void tr_draw_reset(tr_draw_list *list, const tr_view *view, tr_rect clip, tr_assets *assets);

/// The part of tr_draw_end that makes `order` and `runs`. It allocates nothing in a steady frame.
void tr_draw_sort(tr_draw_list *list);

/// The part of tr_draw_end that then makes `deep_runs` and `turns`.
void tr_draw_take_turns(tr_draw_list *list);

/// How many of a finished list's quads lie in its 3D scene.
size_t tr_deep_count(const tr_draw_list *list);

void tr_draw_list_free(tr_draw_list *list);

/// The least rectangle around all that sprites and hooks draw in world space, without parallax and repeats. Empty if
/// they draw nothing. It draws the whole world to find out, so it is not for every frame.
tr_rect tr_draw_extent(tr_world *w);

/// `color` as the GPU blends it. The opacity is held between 0 and 1; the rest may be brighter than white.
static inline tr_color tr_premultiply(tr_color color) {
    float opacity = tr_clamp(color.a, 0, 1);
    return tr_rgba(color.r * opacity, color.g * opacity, color.b * opacity, opacity);
}

#endif
