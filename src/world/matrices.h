// The cache of world matrices, which stale.c spoils, and matrices.c and refresh.c fill.
//
// Only objects in a hierarchy have a cached matrix: a lone one's is its transform. The cache is in the store, though
// not in the hash, so it goes back in time with what it was computed from. It has three parts:
//
// - the matrices, in a side;
// - a byte of flags for each index up to the last in a hierarchy, in one array, which stays in the processor's caches;
// - the stale list, which has every object whose matrix is out of date, and room for all others, so that reading never
//   grows the store.
#ifndef TROUPE_WORLD_MATRICES_H
#define TROUPE_WORLD_MATRICES_H

#include "base/vectors.h"
#include "world/hierarchy.h"
#include "world/transforms.h"

// A matrix as four vectors, whose last lanes are of no use. It fills a line.
typedef struct tr_columns {
    tr_four x, y, z, position;
} tr_columns;

TR_ALWAYS_INLINE tr_four tr_column_of(tr_vec3 v) {
    return (tr_four){v.x, v.y, v.z, 0};
}

TR_ALWAYS_INLINE tr_columns tr_columns_of(tr_affine m) {
    return (tr_columns){tr_column_of(m.x), tr_column_of(m.y), tr_column_of(m.z), tr_column_of(m.position)};
}

static inline tr_affine tr_affine_of(const tr_columns *m) {
    return (tr_affine){tr_v3(m->x[0], m->x[1], m->x[2]), tr_v3(m->y[0], m->y[1], m->y[2]),
                       tr_v3(m->z[0], m->z[1], m->z[2]), tr_v3(m->position[0], m->position[1], m->position[2])};
}

// The cache and the links at hand, in a world that has a hierarchy, until a block is next added. Its functions take
// objects in a hierarchy, whose pages exist.
typedef struct tr_forest {
    tr_block_ *blocks, *flags_block;
    const uint32_t *link_pages, *matrix_pages;
    unsigned char *flags;
    bool marking; // a rewind could need to know what is written
} tr_forest;

TR_ALWAYS_INLINE tr_forest tr_forest_of(const tr_world *w) {
    tr_block_ *blocks = w->store.directory.blocks;
    const uint32_t flags = w->state->matrix_flags.cell;
    return (tr_forest){.blocks = blocks,
                       .flags_block = &blocks[flags >> TR_ROW_BITS_],
                       .link_pages = tr_span_items(w, w->state->links.pages),
                       .matrix_pages = tr_span_items(w, w->state->matrices.pages),
                       .flags = tr_cell_data(w, flags),
                       .marking = w->journal.started};
}

TR_ALWAYS_INLINE const tr_links *tr_forest_links(const tr_forest *f, uint32_t index) {
    enum { PER_PAGE = TR_SIDE_PAGE / sizeof(tr_links) };
    return (const tr_links *)(const void *)f->blocks[f->link_pages[index / PER_PAGE]].data + index % PER_PAGE;
}

TR_ALWAYS_INLINE tr_columns *tr_forest_matrix(const tr_forest *f, uint32_t index, bool write) {
    enum { PER_PAGE = TR_SIDE_PAGE / sizeof(tr_columns) };
    tr_block_ *page = &f->blocks[f->matrix_pages[index / PER_PAGE]];
    if (write && f->marking) tr_mark_(page, index % PER_PAGE * sizeof(tr_columns), sizeof(tr_columns));
    return (tr_columns *)(void *)page->data + index % PER_PAGE;
}

TR_ALWAYS_INLINE void tr_forest_set_flags(const tr_forest *f, uint32_t index, unsigned flags) {
    f->flags[index] = (unsigned char)flags;
    if (f->marking) tr_mark_(f->flags_block, (size_t)(f->flags + index - f->flags_block->data), 1);
}

// Reading fills the cache. Nobody can tell, because a world is on one thread unless it is `shared`.
static inline tr_world *tr_for_caching(const tr_world *w) {
    return (tr_world *)w;
}

// ---- stale.c ----

// Handing a transform out only notes that. This marks what is under those stale, which must happen before
// TR_MATRIX_FRESH is believed.
void tr_spoil_opened(tr_world *w);

// ---- matrices.c ----

// Forgets all drafts but the first `count`.
void tr_drafts_keep(tr_matrix_work *work, size_t count);

// Forgets the object's draft, if it has one, and all that may have been computed from it.
void tr_draft_forget(tr_matrix_work *work, uint32_t index);

#endif
