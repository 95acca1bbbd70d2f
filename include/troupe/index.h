// The spatial index: which objects are near a point, in a circle or a box, or along a ray, in the xy plane.
//
//     TR_SYSTEM(aim, (write, Turret, turret) (read, tr_transform, at) (read_single, tr_spatial_index, index)) {
//         tr_search_hit hit;
//         tr_search enemies = tr_search_in(it, index, ENEMIES, it.obj);
//         if (tr_search_nearest(enemies, tr_v2(at->position.x, at->position.y), 8, &hit, 1)) turret->target = hit.obj;
//     }
//
// The index is part of the world's state, so a search gives the same hits in the same order on any number of threads,
// after a rewind and in a restored world. It shows the world as it was when the system "tr_update_index" last ran, in
// the early phase. So a hit's object may have moved or died since.
#ifndef TROUPE_INDEX_H
#define TROUPE_INDEX_H

#include <troupe/core.h>

/// "Indexed": puts an active object into the index, as a circle around its world position, unless that is not finite.
TR_BUILTIN_STRUCT(tr_indexed,
    (float,    radius, .min = 0, .doc = "In world units, whatever the object's scale")
    (uint32_t, layers, .init = 1, .doc = "The layers that it is on. What each bit means is up to the game")
);

/// The engine's: the index's objects, and a tree of boxes around their centres.
TR_BUILTIN_STRUCT(tr_index_entry, (tr_obj, obj) (tr_vec2, position) (float, radius) (uint32_t, layers));
TR_BUILTIN_STRUCT(tr_index_node, (tr_vec2, low) (tr_vec2, high) (float, radius) (uint32_t, layers));

/// The singleton that a system reads in order to search.
TR_BUILTIN_STRUCT(tr_spatial_index,
    // The engine's.
    (tr_list(tr_index_entry), entries, .unsaved = true)
    (tr_list(tr_index_node),  nodes,   .unsaved = true)
    (bool,                    in_use,  .unsaved = true)
);

TR_BEGIN_C_

/// Brings the index up to date now, from a hook or between ticks. Every tick does this by itself.
TR_API void tr_index_sync(tr_world *w);

/// What to look through. Good until the index is next updated, or the next sync point.
typedef struct tr_search {
    const tr_index_entry *entries_;
    const tr_index_node *nodes_;
    uint32_t count_;
    uint32_t layers; ///< Only objects on any of these are found.
    tr_obj ignore;   ///< This one is not found.
} tr_search;

/// `w` is the world, or in a system `it`. `index` is a read_single term, or tr_get_single(w, tr_spatial_index).
#define tr_search_in(w, index, layers, ignore) tr_search_of(TR_WORLD_(w), index, layers, ignore)
TR_API tr_search tr_search_of(const tr_world *w, const tr_spatial_index *index, uint32_t layers, tr_obj ignore);

/// An object that a search found.
typedef struct tr_search_hit {
    tr_obj obj;
    tr_vec2 position; ///< Its centre, as indexed.
    float distance;   ///< Along a ray, to where it enters the circle. Otherwise from the middle of the search to there.
    uint32_t layers;
} tr_search_hit;

// ---- Searches ----
// Each writes at most `capacity` hits and returns how many. Touching counts. None allocates, and any thread may call
// them. A point that is not finite, or a size that is negative or NaN, finds nothing. A radius may be INFINITY.

/// The objects whose circles overlap a circle, or a box, in no useful order. The search stops once `hits` is full.
TR_API size_t tr_search_circle(tr_search search, tr_vec2 center, float radius, tr_search_hit *hits, size_t capacity);
TR_API size_t tr_search_box(tr_search search, tr_rect box, tr_search_hit *hits, size_t capacity);

/// The objects whose centres are nearest to `center` and within `radius` of it, nearest first.
TR_API size_t tr_search_nearest(tr_search search, tr_vec2 center, float radius, tr_search_hit *hits, size_t capacity);

/// The first circles that a line meets on its way, nearest first. One that holds `from` is met at distance zero.
TR_API size_t tr_search_ray(tr_search search, tr_vec2 from, tr_vec2 to, tr_search_hit *hits, size_t capacity);

TR_END_C_

#endif
