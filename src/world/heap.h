// Small allocations inside the store: cells, and the growable arrays and sides that are built from them.
#ifndef TROUPE_WORLD_HEAP_H
#define TROUPE_WORLD_HEAP_H

#include "world/state.h"

// A cell's number is its block, its index there, and its size class. The last class has a block to itself.
enum { TR_SMALLEST_CELL = 16, TR_CELL_CLASS_BITS = 3, TR_CELL_CLASS_MASK = (1 << TR_CELL_CLASS_BITS) - 1 };

// Uninitialised, and marked up to `size`.
uint32_t tr_cell_add(tr_world *w, size_t size);

// Frees it at the next sync point, so that pointers into it last as long as pointers to components.
void tr_cell_drop(tr_world *w, uint32_t cell);
void tr_cell_free(tr_world *w, uint32_t cell);

static inline void *tr_cell_data(const tr_world *w, uint32_t cell) {
    const size_t index = (cell & TR_ROW_MASK_) >> TR_CELL_CLASS_BITS;
    return tr_block_data(&w->store, cell >> TR_ROW_BITS_) + (index * TR_SMALLEST_CELL << (cell & TR_CELL_CLASS_MASK));
}

static inline size_t tr_cell_capacity(const tr_world *w, uint32_t cell) {
    const uint32_t rank = cell & TR_CELL_CLASS_MASK;
    if (rank == TR_CELL_CLASSES) return w->store.infos.at[cell >> TR_ROW_BITS_].size;
    return cell ? (size_t)TR_SMALLEST_CELL << rank : 0;
}

static inline void *tr_cell_write(tr_world *w, uint32_t cell, size_t offset, size_t size) {
    return tr_block_write(&w->store, cell >> TR_ROW_BITS_, (unsigned char *)tr_cell_data(w, cell) + offset, size);
}

// ---- Spans: arrays of plain items of `size` bytes. Whoever changes one has marked the span itself. ----

static inline const void *tr_span_items(const tr_world *w, tr_span_ span) {
    return span.count ? tr_cell_data(w, span.cell) : NULL;
}

static inline void *tr_span_write(tr_world *w, tr_span_ span, size_t index, size_t count, size_t size) {
    return count ? tr_cell_write(w, span.cell, index * size, count * size) : NULL;
}

// Opens a gap of `count` items at `index`, and returns it writable.
void *tr_span_insert(tr_world *w, tr_span_ *span, size_t index, size_t count, size_t size);
void tr_span_erase(tr_world *w, tr_span_ *span, size_t index, size_t count, size_t size);
void tr_span_drop(tr_world *w, tr_span_ *span);

// Makes a span of bytes hold these.
void tr_span_assign(tr_world *w, tr_span_ *span, const void *bytes, size_t size);

// Adds one item at the end, and returns it writable.
static inline void *tr_span_add(tr_world *w, tr_span_ *span, size_t size) {
    const size_t used = span->count * size;
    if (TR_UNLIKELY_(used + size > tr_cell_capacity(w, span->cell)))
        return tr_span_insert(w, span, span->count, 1, size);
    span->count++;
    return tr_cell_write(w, span->cell, used, size);
}

#define tr_span_push(w, span, T, ...) (void)(*(T *)tr_span_add(w, span, sizeof(T)) = (__VA_ARGS__))

// ---- Sides ----

enum { TR_SIDE_PAGE = 4 * TR_PAGE };

// The block of a page, or zero.
static inline uint32_t tr_side_page(const tr_world *w, tr_side side, size_t page) {
    return page < side.pages.count ? ((const uint32_t *)tr_cell_data(w, side.pages.cell))[page] : 0;
}

uint32_t tr_side_add_page(tr_world *w, tr_side *side, size_t page);

// Ends a page, which then reads as zero.
void tr_side_drop_page(tr_world *w, tr_side side, size_t page);

static inline const void *tr_side_find_(const tr_world *w, tr_side side, uint32_t index, uint32_t size) {
    const uint32_t block = tr_side_page(w, side, index / (TR_SIDE_PAGE / size));
    return block ? tr_block_data(&w->store, block) + (size_t)(index % (TR_SIDE_PAGE / size) * size) : NULL;
}

static inline void *tr_side_write_(tr_world *w, tr_side *side, uint32_t index, uint32_t size) {
    uint32_t block = tr_side_page(w, *side, index / (TR_SIDE_PAGE / size));
    if (TR_UNLIKELY_(!block)) block = tr_side_add_page(w, side, index / (TR_SIDE_PAGE / size));
    const unsigned char *at = tr_block_data(&w->store, block) + (size_t)(index % (TR_SIDE_PAGE / size) * size);
    return tr_block_write(&w->store, block, at, size);
}

// A copy of the T at `index`, which is zero if it was never written.
#define tr_side_read(w, side, T, index) \
    __extension__({ \
        const T *found_ = tr_side_find_(w, side, (uint32_t)(index), sizeof(T)); \
        found_ ? *found_ : (T){0}; \
    })

// The T at `index`, writable. It never moves.
#define tr_side_write(w, side, T, index) ((T *)tr_side_write_(w, side, (uint32_t)(index), sizeof(T)))

// One past the last index that may have been written.
#define tr_side_limit(side, T) ((size_t)(side).pages.count * (TR_SIDE_PAGE / sizeof(T)))

static inline tr_type_state tr_type_state_of(const tr_world *w, const tr_record *type) {
    return tr_side_read(w, w->state->types, tr_type_state, type->id);
}

static inline tr_type_state *tr_type_state_write(tr_world *w, const tr_record *type) {
    return tr_side_write(w, &w->state->types, tr_type_state, type->id);
}

#endif
