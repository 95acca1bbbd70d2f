// The sync point: each pending object moves to its table, once, and then the holes close.
#include "world/parts.h"
#include "world/transforms.h"
#include "world/value.h"

// How many objects ahead to fetch the rows of, which may lie anywhere.
enum { LOOK_AHEAD = 8 };

static void fetch_home(const tr_world *w, const tr_pending *pending) {
    __builtin_prefetch(&w->store.directory.slots[pending->obj.index], 1);
    if (!pending->home) return;
    const tr_block_ *view = &w->store.directory.blocks[tr_place_block(pending->home)];
    const tr_chunk_head *chunk = tr_chunk_at(w, tr_place_block(pending->home));
    const tr_table *table = w->tables.at[chunk->table];
    const uint32_t row = tr_place_row(pending->home);
    __builtin_prefetch(tr_chunk_objs(chunk) + row, 1);
    __builtin_prefetch(tr_chunk_words(chunk) + row, 1);
    for (size_t i = 0; i < table->type_count; i++) __builtin_prefetch(tr_value_in(view, table->types[i], row));
}

static void move(tr_world *w, const tr_pending *pending, tr_table *table) {
    const uint32_t home = pending->home, place = tr_row_add(w, table, pending->obj, pending->word);
    const tr_block_ from = w->store.directory.blocks[tr_place_block(home)];
    const tr_block_ to = w->store.directory.blocks[tr_place_block(place)];
    for (size_t i = 0; home && i < table->type_count; i++) {
        const tr_record *type = table->types[i];
        if (type->id < from.column_limit && from.columns[type->id])
            tr_copy_small(tr_value_in(&to, type, tr_place_row(place)), tr_value_in(&from, type, tr_place_row(home)),
                          type->type.size);
    }
    for (const tr_staged *staged = pending->staged; staged; staged = staged->older)
        tr_copy_small(tr_value_in(&to, staged->type, tr_place_row(place)), staged->data, staged->type->type.size);
    if (home) tr_row_vacate(w, home);
    tr_slot_write(w, pending->obj.index)->place = place;
}

// It has lost components and gained the same again.
static void stay(tr_world *w, const tr_pending *pending) {
    for (const tr_staged *staged = pending->staged; staged; staged = staged->older)
        memcpy(tr_row_write(w, pending->home, staged->type), staged->data, staged->type->type.size);
    tr_row_set_word(w, pending->home, pending->word);
    tr_slot_write(w, pending->obj.index)->place = pending->home;
}

static void place_all(tr_world *w) {
    const bool far_apart = w->state->object_count > 1 << 16;
    for (size_t i = 0; i < w->pending.count; i++) {
        if (far_apart && i + LOOK_AHEAD < w->pending.count) fetch_home(w, &w->pending.at[i + LOOK_AHEAD]);
        const tr_pending pending = w->pending.at[i];
        if (!pending.word) continue;
        tr_table *table = tr_table_of(w, tr_word_shape(w, pending.word));
        if (pending.home && tr_chunk_at(w, tr_place_block(pending.home))->table == table->id)
            stay(w, &pending);
        else
            move(w, &pending, table);
    }
}

void tr_apply_pending(tr_world *w) {
    if (!w->unsettled) return;
    if (w->recent_changes < w->pending.count + w->holes.count) w->recent_changes = w->pending.count + w->holes.count;
    for (size_t i = 0; i < w->discards.count; i++)
        tr_value_release(w, &w->discards.at[i].type->type, w->discards.at[i].data);
    place_all(w);
    w->discards.count = w->pending.count = 0;
    tr_rows_settle(w);
    tr_transforms_close(w);
    tr_shown_settle(w);
    for (size_t i = 0; i < w->dead_cells.count; i++) tr_cell_free(w, w->dead_cells.at[i]);
    w->dead_cells.count = 0;
    tr_arena_reset(&w->staging);
    w->unsettled = false;
}

void tr_settle(tr_world *w, const char *call) {
    TR_ASSERT(w->hook_depth == 0,
              "%s: called from a hook or a system, whose pointers it would end: call it between ticks", call);
    tr_apply_pending(w);
}

void tr_sync(tr_world *w) {
    tr_settle(w, "tr_sync");
}
