// World matrices, computed when they are read and kept until something above them moves.
//
// Only objects in a hierarchy have a cached matrix: a lone one's is its transform. The cache is in the store, though
// not in the hash, so it goes back in time with what it was computed from.
#include "world/hierarchy.h"
#include "world/transforms.h"

enum {
    FRESH = 1,   // the matrix holds, and so do those of all its ancestors
    OPEN = 2,    // in w->open_transforms; never fresh
    LISTED = 4,  // in the state's stale list
    COVERED = 8, // listed, and refreshed by the pass that is running
};

// Reading fills the cache. Nobody can tell, because a world is on one thread unless it is `shared`.
static tr_world *for_caching(const tr_world *w) {
    return (tr_world *)w;
}

static uint32_t flags_of(const tr_world *w, uint32_t index) {
    return tr_links_of(w, index).matrix_flags;
}

void tr_matrices_stale(tr_world *w, uint32_t top) {
    if (!(tr_word_of(w, top) & TR_WORD_LINKED)) return;
    for (uint32_t index = top; index;) {
        const bool fresh = flags_of(w, index) & FRESH;
        if (fresh) tr_links_write(w, index)->matrix_flags &= ~(uint32_t)FRESH;
        index = tr_walk(w, index, top, fresh);
    }
    if (flags_of(w, top) & LISTED) return;
    tr_links_write(w, top)->matrix_flags |= LISTED;
    tr_span_push(w, &w->state->stale, uint32_t, top);
}

void tr_matrices_open(tr_world *w, uint32_t index) {
    if (!(tr_word_of(w, index) & TR_WORD_LINKED)) return;
    tr_matrices_stale(w, index);
    if (flags_of(w, index) & OPEN) return;
    tr_links_write(w, index)->matrix_flags |= OPEN;
    tr_array_push(&w->open_transforms, index);
    w->unsettled = true;
}

void tr_transforms_close(tr_world *w) {
    for (size_t i = 0; i < w->open_transforms.count; i++)
        tr_links_write(w, w->open_transforms.at[i])->matrix_flags &= ~(uint32_t)OPEN;
    w->open_transforms.count = 0;
}

// `above` is NULL for a root.
static tr_affine combine(const tr_world *w, const tr_affine *above, const tr_transform *local) {
    if (!local) return above ? *above : tr_affine_identity();
    const tr_affine own = tr_affine_compose(local->position, local->rotation, local->scale);
    if (!above) return own;
    if (!w->shared) for_caching(w)->multiplications++;
    return tr_affine_mul(*above, own);
}

static tr_affine cached(const tr_world *w, uint32_t index) {
    return tr_side_read(w, w->state->matrices, tr_affine, index);
}

static void cache(tr_world *w, uint32_t index, const tr_affine *matrix) {
    *tr_side_write(w, &w->state->matrices, tr_affine, index) = *matrix;
    tr_links_write(w, index)->matrix_flags |= FRESH;
}

// An object and its ancestors, from the bottom up.
typedef struct lineage {
    uint32_t near[32];
    TR_ARRAY(uint32_t) far;
    size_t count;
} lineage;

// Returns the ancestor that it stopped at, for having one of the flags `until`, or zero.
static uint32_t climb(const tr_world *w, uint32_t index, uint32_t until, lineage *path) {
    path->count = path->far.count = path->far.capacity = 0;
    path->far.at = NULL;
    for (; index && !(flags_of(w, index) & until); index = tr_links_of(w, index).parent, path->count++) {
        if (path->count < TR_COUNT(path->near))
            path->near[path->count] = index;
        else
            tr_array_push(&path->far, index);
    }
    return index;
}

// The next one down, or zero at the end, by which time the path is freed.
static uint32_t descend(lineage *path) {
    if (path->count == 0) return 0;
    if (--path->count < TR_COUNT(path->near)) return path->near[path->count];
    const uint32_t index = tr_array_pop(&path->far);
    if (path->far.count == 0) tr_array_free(&path->far);
    return index;
}

tr_affine tr_matrix_with(const tr_world *w, uint32_t index, tr_local *local, void *context) {
    lineage path;
    climb(w, index, 0, &path);
    tr_affine matrix = tr_affine_identity();
    for (bool root = true; (index = descend(&path)) != 0; root = false)
        matrix = combine(w, root ? NULL : &matrix, local(w, tr_handle(w, index), context));
    return matrix;
}

tr_affine tr_world_matrix(const tr_world *w, tr_obj o) {
    if (!(tr_word_if_alive(w, o) & TR_WORD_LINKED)) return combine(w, NULL, tr_get(w, o, tr_transform));
    lineage path;
    const uint32_t fresh = climb(w, o.index, FRESH, &path);
    tr_affine matrix = cached(w, fresh);
    bool root = !fresh, keep = !w->shared;
    for (uint32_t index; (index = descend(&path)) != 0; root = false) {
        matrix = combine(w, root ? NULL : &matrix, tr_get(w, tr_handle(w, index), tr_transform));
        keep = keep && !(flags_of(w, index) & OPEN);
        if (keep) cache(for_caching(w), index, &matrix);
    }
    return matrix;
}

// Refreshes what is stale in a subtree whose parent is fresh. A listed object that is fresh already has a turn of its
// own, and one that this refreshes needs none, so the whole pass visits each object once.
static void refresh_subtree(tr_world *w, uint32_t top) {
    for (uint32_t index = top; index;) {
        const tr_links links = tr_links_of(w, index);
        const uint32_t flags = links.matrix_flags;
        const bool skipped = (flags & OPEN) || (index != top && (flags & LISTED) && (flags & FRESH));
        if (!skipped && !(flags & FRESH)) {
            const tr_affine above = cached(w, links.parent);
            const tr_transform *local = tr_get(w, tr_handle(w, index), tr_transform);
            const tr_affine matrix = combine(w, links.parent ? &above : NULL, local);
            cache(w, index, &matrix);
            if (flags & LISTED) tr_links_write(w, index)->matrix_flags |= COVERED;
        }
        index = tr_walk(w, index, top, !skipped);
    }
}

static bool is_linked(const tr_world *w, uint32_t index) {
    return tr_word_if_alive(w, tr_handle(w, index)) & TR_WORD_LINKED;
}

void tr_update_transforms(const tr_world *world) {
    tr_world *w = for_caching(world);
    if (w->shared) return;
    const tr_span_ stale = w->state->stale;
    uint32_t *listed = tr_span_write(w, stale, 0, stale.count, sizeof *listed), kept = 0;
    for (uint32_t i = 0; i < stale.count; i++) {
        // One under a stale parent is under another that is listed.
        const tr_links links = tr_links_of(w, listed[i]);
        const bool ready = !links.parent || (flags_of(w, links.parent) & FRESH);
        if (ready && !(links.matrix_flags & COVERED) && is_linked(w, listed[i])) refresh_subtree(w, listed[i]);
    }
    // Those at or under an open transform have to wait.
    for (uint32_t i = 0; i < stale.count; i++) {
        if (is_linked(w, listed[i]) && !(flags_of(w, listed[i]) & FRESH))
            listed[kept++] = listed[i];
        else
            tr_links_write(w, listed[i])->matrix_flags &= ~(uint32_t)(LISTED | COVERED);
    }
    w->state->stale.count = kept;
}
