// Cells in power-of-two sizes, cut from blocks and kept on free lists that are themselves part of the state.
#include "world/heap.h"

enum { CELLS_PER_BLOCK = 32 }; // at least

static size_t size_of_class(uint32_t rank) {
    return (size_t)TR_SMALLEST_CELL << rank;
}

void tr_cell_free(tr_world *w, uint32_t cell) {
    const uint32_t rank = cell & TR_CELL_CLASS_MASK;
    if (rank == TR_CELL_CLASSES) {
        tr_block_drop(&w->store, cell >> TR_ROW_BITS_);
        return;
    }
    *(uint32_t *)tr_cell_write(w, cell, 0, sizeof cell) = w->state->free_cells[rank];
    w->state->free_cells[rank] = cell;
}

static void check_alone(const tr_world *w) {
    TR_ASSERT(!w->shared, "a list or string changed length in a system that does not write or push a type that holds "
                          "one: declare that access, so that the system runs alone");
}

void tr_cell_drop(tr_world *w, uint32_t cell) {
    if (!cell) return;
    check_alone(w);
    tr_array_push(&w->dead_cells, cell);
    w->unsettled = true;
}

uint32_t tr_cell_add(tr_world *w, size_t size) {
    check_alone(w);
    uint32_t rank = 0;
    while (rank < TR_CELL_CLASSES && size_of_class(rank) < size) rank++;
    if (rank == TR_CELL_CLASSES) return tr_block_add(&w->store, size) << TR_ROW_BITS_ | rank;

    if (!w->state->free_cells[rank]) {
        const uint32_t block = tr_block_add(&w->store, CELLS_PER_BLOCK * size_of_class(rank));
        for (size_t index = w->store.infos.at[block].size / size_of_class(rank); index-- > 0;)
            tr_cell_free(w, block << TR_ROW_BITS_ | (uint32_t)index << TR_CELL_CLASS_BITS | rank);
    }
    const uint32_t cell = w->state->free_cells[rank];
    w->state->free_cells[rank] = *(const uint32_t *)tr_cell_write(w, cell, 0, size ? size : 1);
    return cell;
}

void *tr_span_insert(tr_world *w, tr_span_ *span, size_t index, size_t count, size_t size) {
    TR_ASSERT(count <= UINT32_MAX - span->count, "a list holds at most %u items", UINT32_MAX);
    const size_t needed = tr_size_of(span->count + count, size), capacity = tr_cell_capacity(w, span->cell);
    if (needed > capacity) {
        const uint32_t cell = tr_cell_add(w, needed > 2 * capacity ? needed : 2 * capacity);
        if (span->count) memcpy(tr_cell_data(w, cell), tr_cell_data(w, span->cell), span->count * size);
        tr_cell_drop(w, span->cell);
        span->cell = cell;
    }
    const size_t later = span->count - index;
    span->count += (uint32_t)count;
    unsigned char *gap = tr_span_write(w, *span, index, count + later, size);
    if (later) memmove(gap + count * size, gap, later * size);
    return gap;
}

void tr_span_erase(tr_world *w, tr_span_ *span, size_t index, size_t count, size_t size) {
    const size_t later = span->count - index - count;
    if (later && count) {
        unsigned char *gap = tr_span_write(w, *span, index, later, size);
        memmove(gap, gap + count * size, later * size);
    }
    span->count -= (uint32_t)count;
}

void tr_span_drop(tr_world *w, tr_span_ *span) {
    tr_cell_drop(w, span->cell);
    *span = (tr_span_){0};
}

void tr_span_assign(tr_world *w, tr_span_ *span, const void *bytes, size_t size) {
    if (size == 0) {
        tr_span_drop(w, span);
        return;
    }
    span->count = 0;
    memmove(tr_span_insert(w, span, 0, size, 1), bytes, size);
}

uint32_t tr_side_add_page(tr_world *w, tr_side *side, size_t page) {
    if (page >= side->pages.count) {
        const size_t more = page + 1 - side->pages.count;
        memset(tr_span_insert(w, &side->pages, side->pages.count, more, sizeof(uint32_t)), 0, more * sizeof(uint32_t));
    }
    check_alone(w);
    const uint32_t block = tr_block_add(&w->store, TR_SIDE_PAGE);
    memset(tr_block_data(&w->store, block), 0, TR_SIDE_PAGE);
    *(uint32_t *)tr_span_write(w, side->pages, page, 1, sizeof block) = block;
    return block;
}

void tr_side_drop_page(tr_world *w, tr_side side, size_t page) {
    uint32_t *block = tr_span_write(w, side.pages, page, 1, sizeof *block);
    if (*block) tr_block_drop(&w->store, *block);
    *block = 0;
}
