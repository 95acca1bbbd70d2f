// World matrices, computed when they are read and kept until something above them moves.
//
// Only objects in a hierarchy have a cached matrix: a lone one's is its transform. The cache is in the store, though
// not in the hash, so it goes back in time with what it was computed from.
#include "base/vectors.h"
#include "world/hierarchy.h"
#include "world/transforms.h"

enum {
    FRESH = 1,   // the matrix holds, and so do those of all its ancestors
    OPEN = 2,    // in w->matrix_work.open; never fresh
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

// A side, with the page that was last used at hand: relatives mostly have neighbouring indices, and a walk would
// otherwise wait for three loads at every step.
typedef struct pages {
    const uint32_t *blocks;
    uint32_t first; // index on that page
    tr_block_ *block;
    unsigned char *data;
} pages;

// The links and matrices of objects in a hierarchy, whose pages exist. It holds until a block is next added.
typedef struct forest {
    tr_block_ *blocks;
    pages links, matrices;
} forest;

static inline forest forest_of(const tr_world *w) {
    return (forest){w->store.directory.blocks,
                    {.blocks = tr_span_items(w, w->state->links.pages), .first = TR_MAX_OBJECTS + 1},
                    {.blocks = tr_span_items(w, w->state->matrices.pages), .first = TR_MAX_OBJECTS + 1}};
}

static inline void *entry_at(const forest *f, pages *side, uint32_t index, uint32_t size, bool write) {
    const uint32_t per_page = TR_SIDE_PAGE / size;
    if (TR_UNLIKELY_(index - side->first >= per_page)) {
        side->first = index - index % per_page;
        side->block = &f->blocks[side->blocks[index / per_page]];
        side->data = side->block->data;
    }
    const size_t offset = (size_t)(index - side->first) * size;
    if (write) tr_mark_(side->block, offset, size);
    return side->data + offset;
}

static inline tr_links *links_at(forest *f, uint32_t index, bool write) {
    return entry_at(f, &f->links, index, sizeof(tr_links), write);
}

static inline tr_affine *matrix_at(forest *f, uint32_t index, bool write) {
    return entry_at(f, &f->matrices, index, sizeof(tr_affine), write);
}

// As tr_walk, from an object whose links are at hand.
static inline uint32_t step(forest *f, uint32_t index, const tr_links *links, uint32_t top, bool descend) {
    if (descend && links->first_child) return links->first_child;
    while (index != top && !links->next) links = links_at(f, index = links->parent, false);
    return index == top ? 0 : links->next;
}

static inline void list(tr_world *w, forest *f, uint32_t index) {
    if (links_at(f, index, false)->matrix_flags & LISTED) return;
    links_at(f, index, true)->matrix_flags |= LISTED;
    tr_span_push(w, &w->state->stale, uint32_t, index);
    if (f->blocks != w->store.directory.blocks) *f = forest_of(w);
}

static inline void spoil_subtree(forest *f, uint32_t top) {
    for (uint32_t index = top; index;) {
        const tr_links *links = links_at(f, index, false);
        const bool fresh = links->matrix_flags & FRESH;
        if (fresh) links_at(f, index, true)->matrix_flags &= ~(uint32_t)FRESH;
        index = step(f, index, links, top, fresh);
    }
}

void tr_matrices_stale(tr_world *w, uint32_t top) {
    if (!(tr_word_of(w, top) & TR_WORD_LINKED)) return;
    forest f = forest_of(w);
    spoil_subtree(&f, top);
    list(w, &f, top);
}

// Whatever is stale is listed or under something that is, so only the fresh need anything done.
void tr_matrices_moved(tr_world *w, const uint32_t *indices, size_t count) {
    forest f = forest_of(w);
    for (size_t i = 0; i < count; i++) {
        if (!(links_at(&f, indices[i], false)->matrix_flags & FRESH)) continue;
        spoil_subtree(&f, indices[i]);
        list(w, &f, indices[i]);
    }
}

void tr_matrices_open(tr_world *w, uint32_t index) {
    if (!(tr_word_of(w, index) & TR_WORD_LINKED)) return;
    forest f = forest_of(w);
    if (links_at(&f, index, false)->matrix_flags & OPEN) return;
    links_at(&f, index, true)->matrix_flags |= OPEN;
    spoil_subtree(&f, index);
    list(w, &f, index);
    tr_array_push(&w->matrix_work.open, index);
    w->unsettled = true;
}

void tr_matrices_join(tr_world *w, uint32_t index) {
    tr_side_write(w, &w->state->matrices, tr_affine, index);
    tr_links_write(w, index)->matrix_flags &= ~(uint32_t)FRESH;
    forest f = forest_of(w);
    list(w, &f, index);
    tr_matrices_open(w, index);
}

void tr_transforms_close(tr_world *w) {
    for (size_t i = 0; i < w->matrix_work.open.count; i++)
        tr_links_write(w, w->matrix_work.open.at[i])->matrix_flags &= ~(uint32_t)OPEN;
    w->matrix_work.open.count = 0;
}

// A column of a matrix, and in the last lane the float after it.
static inline tr_four column_at(const tr_affine *matrix, size_t column) {
    tr_four result;
    memcpy(&result, (const float *)matrix + 3 * column, sizeof result);
    return result;
}

// tr_affine_mul with a column to a vector: the same operations in the same order, and so the same bits.
static inline void multiply(tr_affine *out, const tr_affine *a, const tr_affine *b) {
    const tr_four x = column_at(a, 0), y = column_at(a, 1), z = column_at(a, 2);
    const tr_four position = {a->position.x, a->position.y, a->position.z, 0};
    const tr_four columns[] = {x * b->x.x + y * b->x.y + z * b->x.z, x * b->y.x + y * b->y.y + z * b->y.z,
                               x * b->z.x + y * b->z.y + z * b->z.z,
                               x * b->position.x + y * b->position.y + z * b->position.z + position};
    for (size_t i = 0; i < 3; i++) memcpy((float *)out + 3 * i, &columns[i], sizeof(tr_four));
    memcpy(&out->position, &columns[3], sizeof out->position);
}

// `above` is NULL for a root, and `local` for an object with no transform.
static inline void product(tr_affine *out, const tr_affine *above, const tr_transform *local) {
    if (TR_UNLIKELY_(!local)) {
        *out = above ? *above : tr_affine_identity();
        return;
    }
    const tr_affine own = tr_affine_compose(local->position, local->rotation, local->scale);
    if (above)
        multiply(out, above, &own);
    else
        *out = own;
}

static tr_affine combine(const tr_world *w, const tr_affine *above, const tr_transform *local) {
    if (above && local && !w->shared) for_caching(w)->multiplications++;
    tr_affine result;
    product(&result, above, local);
    return result;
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
static inline void refresh_subtree(tr_world *w, forest *f, uint32_t top) {
    uint64_t multiplications = 0;
    for (uint32_t index = top; index;) {
        const tr_links *links = links_at(f, index, false);
        const uint32_t flags = links->matrix_flags;
        const bool skipped = (flags & OPEN) || (index != top && (flags & LISTED) && (flags & FRESH));
        if (!skipped && !(flags & FRESH)) {
            const tr_transform *local = tr_get(w, tr_handle(w, index), tr_transform);
            product(matrix_at(f, index, true), links->parent ? matrix_at(f, links->parent, false) : NULL, local);
            multiplications += local && links->parent;
            links_at(f, index, true)->matrix_flags = flags | FRESH | (flags & LISTED ? COVERED : 0);
        }
        index = step(f, index, links, top, !skipped);
    }
    w->multiplications += multiplications;
}

// An object that has died has no links.
static bool is_linked(const tr_links *links) {
    return links->parent || links->first_child;
}

void tr_update_transforms(const tr_world *world) {
    tr_world *w = for_caching(world);
    if (w->shared) return;
    const tr_span_ stale = w->state->stale;
    uint32_t *listed = tr_span_write(w, stale, 0, stale.count, sizeof *listed), kept = 0;
    forest f = forest_of(w);
    for (uint32_t i = 0; i < stale.count; i++) {
        // One under a stale parent is under another that is listed.
        const tr_links *links = links_at(&f, listed[i], false);
        const bool ready = !links->parent || (links_at(&f, links->parent, false)->matrix_flags & FRESH);
        if (ready && is_linked(links) && !(links->matrix_flags & COVERED)) refresh_subtree(w, &f, listed[i]);
    }
    // Those at or under an open transform have to wait.
    for (uint32_t i = 0; i < stale.count; i++) {
        tr_links *links = links_at(&f, listed[i], true);
        if (is_linked(links) && !(links->matrix_flags & FRESH))
            listed[kept++] = listed[i];
        else
            links->matrix_flags &= ~(uint32_t)(LISTED | COVERED);
    }
    w->state->stale.count = kept;
}

void tr_matrices_shrink(tr_world *w) {
    const tr_span_ stale = w->state->stale;
    uint32_t *listed = tr_span_write(w, stale, 0, stale.count, sizeof *listed), kept = 0;
    for (uint32_t i = 0; i < stale.count; i++) {
        const tr_links links = tr_links_of(w, listed[i]);
        if (is_linked(&links)) listed[kept++] = listed[i];
    }
    w->state->stale.count = kept;
    if (kept == 0) tr_span_drop(w, &w->state->stale);

    enum { PER_PAGE = TR_SIDE_PAGE / sizeof(tr_affine) };
    for (uint32_t page = 0; page < w->state->matrices.pages.count; page++) {
        bool used = false;
        for (uint32_t index = page * PER_PAGE; index < (page + 1) * PER_PAGE; index++) {
            const tr_links links = tr_links_of(w, index);
            used |= is_linked(&links);
            if (!is_linked(&links) && links.matrix_flags) tr_links_write(w, index)->matrix_flags = 0;
        }
        if (!used) tr_side_drop_page(w, w->state->matrices, page);
    }
}
