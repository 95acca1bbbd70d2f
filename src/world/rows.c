// Adding rows to tables, and closing the holes that leaving ones make.
#include "world/objects.h"
#include "world/value.h"

static uint32_t add_chunk(tr_world *w, tr_table *table, uint32_t last) {
    uint32_t size_class = 0;
    if (last) {
        const tr_chunk_head *full = tr_chunk_at(w, last);
        size_class = full->size_class + (full->size_class + 1 < TR_SIZE_CLASSES);
    }
    const tr_layout *layout = tr_layout_of(table, size_class);
    const uint32_t block = tr_block_add(&w->store, layout->size);
    tr_chunk_bind(w, block, table, size_class);
    *tr_chunk_write(w, block) = (tr_chunk_head){.table = table->id,
                                                .size_class = size_class,
                                                .capacity = layout->capacity,
                                                .previous = last,
                                                .words = layout->words};
    tr_chain *chain = tr_side_write(w, &w->state->chains, tr_chain, table->id);
    if (last)
        tr_chunk_write(w, last)->next = block;
    else
        chain->first = block;
    w->fillings += !last;
    w->chunkings++;
    return chain->last = block;
}

static void guard_rows(const tr_world *w, uint32_t block, uint32_t first, uint32_t count, bool on) {
    const tr_table *table = w->tables.at[tr_chunk_at(w, block)->table];
    for (size_t i = 0; i < table->type_count; i++) {
        const size_t size = table->types[i]->type.size;
        if (on)
            TR_POISON(tr_column(w, block, table->types[i]) + first * size, count * size);
        else
            TR_UNPOISON(tr_column(w, block, table->types[i]) + first * size, count * size);
    }
}

void tr_rows_guard(const tr_world *w, bool on) {
    for (size_t id = 1; TR_ASAN && id < w->tables.count; id++) {
        tr_each_chunk(w, w->tables.at[id], block) {
            const tr_chunk_head *chunk = tr_chunk_at(w, block);
            guard_rows(w, block, chunk->count, chunk->capacity - chunk->count, on);
        }
    }
}

void tr_rows_unguard(const tr_world *w, uint32_t place, uint32_t count) {
    guard_rows(w, tr_place_block(place), tr_place_row(place), count, false);
}

tr_chunk_head *tr_table_open(tr_world *w, tr_table *table) {
    uint32_t block = tr_chain_of(w, table).last;
    if (!block || tr_chunk_at(w, block)->count == tr_chunk_at(w, block)->capacity) block = add_chunk(w, table, block);
    tr_array_push(&w->grown, block);
    w->unsettled = true;
    table->open_block = block;
    if (table->pool) table->open_values = tr_column(w, block, table->types[0]);
    return table->open = tr_chunk_write(w, block);
}

// Marks the rows that were added to a chunk, and makes them settled ones.
static void close_chunk(tr_world *w, uint32_t block) {
    tr_chunk_head *chunk = tr_chunk_write(w, block);
    tr_table *table = w->tables.at[chunk->table];
    const size_t first = chunk->settled, count = chunk->count - first;
    tr_block_write_all(&w->store, block, tr_chunk_objs(chunk) + first, count * sizeof(tr_obj));
    tr_block_write_all(&w->store, block, tr_chunk_words(chunk) + first, count * sizeof(uint32_t));
    for (size_t i = 0; i < table->type_count; i++) {
        const size_t size = table->types[i]->type.size;
        tr_block_write_all(&w->store, block, tr_column(w, block, table->types[i]) + first * size, count * size);
    }
    chunk->settled = chunk->count;
    table->open = NULL;
}

// Takes the holes off the end of a table, and returns its last row, if it still has one. The chunks that this empties
// last until all holes are closed, since those still to come may be in them.
static uint32_t trim(tr_world *w, const tr_table *table) {
    for (uint32_t block = tr_chain_of(w, table).last; block;) {
        const tr_chunk_head *chunk = tr_chunk_at(w, block);
        uint32_t count = chunk->count;
        while (count && !tr_chunk_objs(chunk)[count - 1].index) count--;
        if (count != chunk->count) {
            if (TR_ASAN && count) guard_rows(w, block, count, chunk->capacity - count, true);
            tr_chunk_head *shorter = tr_chunk_write(w, block);
            shorter->count = shorter->settled = count;
        }
        if (count) return tr_place(block, count - 1);

        if (TR_ASAN) guard_rows(w, block, 0, chunk->capacity, false);
        tr_array_push(&w->emptied, block);
        block = chunk->previous;
        tr_chain *chain = tr_side_write(w, &w->state->chains, tr_chain, table->id);
        chain->last = block;
        if (block)
            tr_chunk_write(w, block)->next = 0;
        else
            chain->first = 0;
    }
    return 0;
}

void tr_pool_relink(tr_world *w, const tr_table *pool, uint32_t owner, uint32_t from, uint32_t to) {
    uint32_t *newest = tr_newest_write(w, owner, pool), newer = *newest;
    if (newer == from) {
        *newest = to;
        return;
    }
    while (tr_row_word(w, newer) != from) newer = tr_row_word(w, newer);
    tr_row_set_older(w, newer, to);
}

static void move_row(tr_world *w, const tr_table *table, uint32_t from, uint32_t to) {
    const tr_obj o = tr_row_obj(w, from);
    for (size_t i = 0; i < table->type_count; i++) {
        const tr_record *type = table->types[i];
        tr_copy_small(tr_row_write(w, to, type), tr_row_value(w, from, type), type->type.size);
    }
    tr_row_set_obj(w, to, o);
    tr_row_set_obj(w, from, TR_NO_OBJ);
    if (table->pool) {
        tr_row_set_older(w, to, tr_row_word(w, from));
        tr_pool_relink(w, table, o.index, from, to);
    } else {
        tr_row_set_word(w, to, tr_row_word(w, from));
        tr_row_set_word(w, from, 0);
        tr_slot_write(w, o.index)->place = to;
    }
}

void tr_rows_settle(tr_world *w) {
    for (size_t i = 0; i < w->grown.count; i++) close_chunk(w, w->grown.at[i]);
    for (size_t i = 0; i < w->holes.count; i++) {
        const uint32_t hole = w->holes.at[i];
        const tr_chunk_head *chunk = tr_chunk_at(w, tr_place_block(hole));
        if (tr_place_row(hole) >= chunk->count) continue;
        const tr_table *table = w->tables.at[chunk->table];
        const uint32_t last = trim(w, table);
        if (tr_place_row(hole) >= chunk->count) continue;
        move_row(w, table, last, hole);
        trim(w, table);
    }
    for (size_t i = 0; i < w->emptied.count; i++) tr_block_drop(&w->store, w->emptied.at[i]);
    w->chunkings += w->emptied.count;
    w->grown.count = w->holes.count = w->emptied.count = 0;
}
