// Keeping track of which world matrices are out of date.
#include "world/matrices.h"

enum { TREES_AT_ONCE = 16 };

// A walk queues each object as it turns it from fresh to stale, so there is room for all.
typedef struct walk {
    tr_forest forest;
    uint32_t *queued, *listed; // the ends of the queue and of the stale list
    tr_matrix_work *drafting;  // NULL unless there are drafts
} walk;

// Whether it was fresh.
TR_ALWAYS_INLINE bool spoil(walk *self, uint32_t index) {
    const unsigned flags = self->forest.flags[index];
    if (TR_UNLIKELY_(!(flags & TR_MATRIX_FRESH))) return false;
    tr_forest_set_flags(&self->forest, index, (flags - TR_MATRIX_FRESH) | TR_MATRIX_LISTED);
    if (TR_LIKELY_(!(flags & TR_MATRIX_LISTED))) *self->listed++ = index;
    return true;
}

TR_ALWAYS_INLINE void reach(walk *self, uint32_t index) {
    if (spoil(self, index))
        *self->queued++ = index;
    else if (TR_UNLIKELY_(self->drafting))
        tr_draft_forget(self->drafting, index);
}

// Reaches the fresh children of all stale objects, by going through the flags.
TR_ALWAYS_INLINE void reach_from_below(walk *self, uint32_t count) {
    const tr_forest *f = &self->forest;
    for (uint32_t first = 0; first < count; first += 8) {
        uint64_t eight; // no cell ends within them
        memcpy(&eight, f->flags + first, sizeof eight);
        if (!(eight & UINT64_C(0x0101010101010101) * TR_MATRIX_FRESH)) continue;
        for (uint32_t index = first ? first : 1; index < first + 8 && index < count; index++)
            if ((f->flags[index] & TR_MATRIX_FRESH) && !(f->flags[tr_forest_links(f, index)->parent] & TR_MATRIX_FRESH))
                reach(self, index);
    }
}

// Reaches all that is under the queued objects from `next` on, level by level, so parents are listed before their
// children. Whatever is under a stale object is stale already.
TR_ALWAYS_INLINE void reach_from_above(walk *self, const uint32_t *next) {
    const tr_forest *f = &self->forest;
    for (; next < self->queued; next++)
        for (uint32_t child = tr_forest_links(f, *next)->first_child; child; child = tr_forest_links(f, child)->next)
            reach(self, child);
}

// A few trees at a time: enough to wait for their memory together, and not so many that it is gone by the next level.
TR_ALWAYS_INLINE void reach_some(walk *self, const uint32_t *indices, size_t count) {
    uint32_t *const queue = self->queued;
    for (size_t first = 0; first < count; first += TREES_AT_ONCE) {
        for (size_t i = first; i < first + TREES_AT_ONCE && i < count; i++) {
            const size_t later = i + TREES_AT_ONCE;
            if (later < count && (self->forest.flags[indices[later]] & TR_MATRIX_FRESH)) {
                const tr_links *links = tr_forest_links(&self->forest, indices[later]);
                __builtin_prefetch(links);
                tr_prefetch(links, TR_LINE); // where its children often are
            }
            reach(self, indices[i]);
        }
        reach_from_above(self, queue);
        self->queued = queue;
    }
}

// Where most have moved, it is quicker to ask the others for their parents.
TR_ALWAYS_INLINE void reach_most(walk *self, const uint32_t *indices, size_t count, uint32_t flag_count) {
    const uint32_t *queue = self->queued;
    bool any = false;
    for (size_t i = 0; i < count; i++) any |= spoil(self, indices[i]);
    if (!any) return;
    reach_from_below(self, flag_count);
    reach_from_above(self, queue);
}

void tr_matrices_moved(tr_world *w, const uint32_t *indices, size_t count) {
    tr_state *state = w->state;
    tr_matrix_work *work = &w->matrix_work;
    tr_array_reserve(&work->queue, (size_t)state->linked_count + 1);
    uint32_t *const listed = (uint32_t *)tr_cell_data(w, state->stale.cell) + state->stale.count;
    walk self = {tr_forest_of(w), work->queue.at, listed, work->drafts.count ? work : NULL};
    if (count > state->linked_count / 2 && count > state->matrix_flags.count / 64 && !self.drafting)
        reach_most(&self, indices, count, state->matrix_flags.count);
    else
        reach_some(&self, indices, count);
    const uint32_t added = (uint32_t)(self.listed - listed);
    tr_span_write(w, state->stale, state->stale.count, added, sizeof *listed);
    state->stale.count += added;
}

void tr_matrices_stale(tr_world *w, uint32_t top) {
    if (tr_matrix_flags(w, top) & TR_MATRIX_LINKED) tr_matrices_moved(w, &top, 1);
}

// ---- Transforms that are handed out ----

void tr_spoil_opened(tr_world *w) {
    tr_matrix_work *work = &w->matrix_work;
    if (work->spoiled == work->open.count) return;
    tr_matrices_moved(w, work->open.at + work->spoiled, work->open.count - work->spoiled);
    work->spoiled = work->open.count;
}

void tr_transforms_close(tr_world *w) {
    tr_matrix_work *work = &w->matrix_work;
    if (work->open.count == 0) return;
    tr_drafts_keep(work, 0);
    tr_spoil_opened(w);
    const tr_forest f = tr_forest_of(w);
    for (const uint32_t *open = work->open.at, *end = open + work->open.count; open < end; open++)
        tr_forest_set_flags(&f, *open, f.flags[*open] & ~(unsigned)TR_MATRIX_OPEN);
    work->open.count = work->spoiled = 0;
}

// ---- Coming and going ----

// Makes room for `count` items in all.
static void reserve(tr_world *w, tr_span_ *span, size_t count, size_t size) {
    if (count * size <= tr_cell_capacity(w, span->cell)) return;
    const uint32_t used = span->count;
    tr_span_insert(w, span, used, count - used, size);
    span->count = used;
}

void tr_matrices_join(tr_world *w, uint32_t index) {
    tr_state *state = w->state;
    tr_side_write(w, &state->matrices, tr_columns, index);
    reserve(w, &state->stale, (size_t)state->stale.count + ++state->linked_count, sizeof index);
    const uint32_t known = state->matrix_flags.count;
    if (index >= known) {
        unsigned char *added = tr_span_insert(w, &state->matrix_flags, known, index + 1 - known, 1);
        memset(added, 0, index + 1 - known);
        if (known == 0) *added = TR_MATRIX_FRESH;
    }
    // Nobody has followed its transform, which may be in somebody's hands now. So it starts as any fresh object that
    // was just handed out, and its matrix is never read.
    *(unsigned char *)tr_span_write(w, state->matrix_flags, index, 1, 1) |= TR_MATRIX_LINKED | TR_MATRIX_FRESH;
    tr_matrices_open(w, index);
}

void tr_matrices_leave(tr_world *w, uint32_t index) {
    *(unsigned char *)tr_span_write(w, w->state->matrix_flags, index, 1, 1) &= TR_MATRIX_LISTED;
    w->state->linked_count--;
}

// Moves a span to a cell that is just large enough for `room` items.
static void refit(tr_world *w, tr_span_ *span, size_t room, size_t size) {
    tr_span_ old = *span;
    *span = (tr_span_){0};
    reserve(w, span, room, size);
    if (old.count) memcpy(tr_span_insert(w, span, 0, old.count, size), tr_span_items(w, old), old.count * size);
    tr_span_drop(w, &old);
}

void tr_matrices_shrink(tr_world *w) {
    tr_state *state = w->state;
    unsigned char *flags = tr_span_write(w, state->matrix_flags, 0, state->matrix_flags.count, 1);
    uint32_t *listed = tr_span_write(w, state->stale, 0, state->stale.count, sizeof *listed), kept = 0;
    for (uint32_t i = 0; i < state->stale.count; i++) {
        if (flags[listed[i]] & TR_MATRIX_LINKED)
            listed[kept++] = listed[i];
        else
            flags[listed[i]] = 0;
    }
    state->stale.count = kept;

    enum { PER_PAGE = TR_SIDE_PAGE / sizeof(tr_columns) };
    uint32_t end = 0; // of the indices in use
    for (uint32_t page = 0; page < state->matrices.pages.count; page++) {
        for (uint32_t index = page * PER_PAGE; index < (page + 1) * PER_PAGE; index++)
            if (tr_matrix_flags(w, index) & TR_MATRIX_LINKED) end = index + 1;
        if (end <= page * PER_PAGE) tr_side_drop_page(w, state->matrices, page);
    }
    state->matrix_flags.count = end;
    refit(w, &state->matrix_flags, end, 1);
    refit(w, &state->stale, state->linked_count, sizeof *listed);
}
