// The sync point: each pending object moves to its table, once, and then the holes close.
#include "world/parts.h"
#include "world/transforms.h"
#include "world/value.h"

static const tr_staged *staged_as(const tr_pending *pending, const tr_record *type) {
    const tr_staged *staged = pending->staged;
    while (staged && staged->type != type) staged = staged->older;
    return staged;
}

static void place(tr_world *w, const tr_pending *pending) {
    tr_table *table = tr_table_of(w, tr_word_shape(w, pending->word));
    const uint32_t home = pending->home;
    const bool stays = home && tr_chunk_at(w, tr_place_block(home))->table == table->id;
    const uint32_t row = stays ? home : tr_row_add(w, table, pending->obj, pending->word);
    for (size_t i = 0; i < table->type_count; i++) {
        const tr_record *type = table->types[i];
        const tr_staged *staged = staged_as(pending, type);
        if (staged || !stays)
            tr_copy_small(tr_row_write(w, row, type), staged ? staged->data : tr_row_value(w, home, type),
                          type->type.size);
    }
    if (stays)
        tr_row_set_word(w, home, pending->word);
    else if (home)
        tr_row_vacate(w, home);
    tr_slot_write(w, pending->obj.index)->place = row;
}

void tr_apply_pending(tr_world *w) {
    if (!w->unsettled) return;
    if (w->recent_changes < w->pending.count + w->holes.count) w->recent_changes = w->pending.count + w->holes.count;
    for (size_t i = 0; i < w->discards.count; i++)
        tr_value_release(w, &w->discards.at[i].type->type, w->discards.at[i].data);
    for (size_t i = 0; i < w->pending.count; i++)
        if (w->pending.at[i].word) place(w, &w->pending.at[i]);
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
