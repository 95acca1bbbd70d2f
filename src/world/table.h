// Tables: the rows of all objects with one set of components, in a chain of chunks that each hold a column per type.
//
// Rows are added at the end and never move until a sync point, which fills the holes from the end. A type that is
// sparse or multiple is in no such set: it has a table of its own, its pool, with a row for each instance.
#ifndef TROUPE_WORLD_TABLE_H
#define TROUPE_WORLD_TABLE_H

#include "world/heap.h"
#include "world/shape.h"

// A row's word is its object's shape id above these flags, or zero in a hole. In a pool it is instead the place of the
// object's next older instance.
enum {
    TR_WORD_SWITCHED_OFF = 1, // the object's own flag
    TR_WORD_INACTIVE = 2,     // its own or an ancestor's
    TR_WORD_PARTIAL = 4,      // as its shape
    TR_WORD_DYING = 8,
    TR_WORD_MOVING = 16,   // the object is pending, and the word that counts is there
    TR_WORD_LINKED = 32,   // it has a parent or children
    TR_WORD_LABELLED = 64, // it has, or has had, a name, a tag or a note
    TR_WORD_BITS = 8,
    TR_WORD_FLAGS = (1 << TR_WORD_BITS) - 1,
    TR_WORD_DORMANT = TR_WORD_INACTIVE | TR_WORD_PARTIAL,
};

// The first line of a chunk. The handles follow it, then the words, then the columns.
typedef struct tr_chunk_head {
    uint32_t table, size_class;
    uint32_t count, capacity;
    uint32_t settled; // rows that were there at the last sync point
    uint32_t dormant; // rows that a system may have to skip
    uint32_t previous, next;
    uint32_t words; // their offset
} tr_chunk_head;

typedef struct tr_layout {
    size_t size;
    uint32_t capacity, words;
    uint16_t *columns; // by type id; NULL until a chunk needs it
} tr_layout;

typedef struct tr_chain {
    uint32_t first, last;
} tr_chain;

struct tr_table {
    uint64_t key; // canonical: tables run in this order, whichever was made first
    uint32_t id;
    tr_table *next; // in that order
    bool pool;
    unsigned hooks; // of all its types
    uint32_t column_limit;
    size_t row_size;
    tr_layout layouts[TR_SIZE_CLASSES]; // small chunks waste little, and large ones sweep fast
    size_t type_count;
    const tr_record *types[]; // by key
};

tr_table *tr_table_for_shape(tr_world *w, tr_shape *shape);

static inline tr_table *tr_table_of(tr_world *w, tr_shape *shape) {
    return TR_LIKELY_(shape->table) ? w->tables.at[shape->table] : tr_table_for_shape(w, shape);
}

tr_table *tr_pool_of(tr_world *w, const tr_record *type);

// NULL if the world never had an instance.
static inline const tr_table *tr_pool_find(const tr_world *w, const tr_record *type) {
    return type->id < w->pool_of.count ? w->tables.at[w->pool_of.at[type->id]] : NULL;
}

// The next table, for a snapshot. The types are sorted.
tr_table *tr_table_add(tr_world *w, const tr_record *const *types, size_t count, bool pool);

// Points the views of all chunks at their layouts, after a snapshot was restored.
void tr_tables_bind(tr_world *w);

void tr_tables_clear(tr_world *w);

static inline bool tr_table_has(const tr_table *table, const tr_record *type) {
    for (size_t i = 0; i < table->type_count; i++)
        if (table->types[i] == type) return true;
    return false;
}

// ---- Chunks and rows ----

static inline tr_chain tr_chain_of(const tr_world *w, const tr_table *table) {
    return tr_side_read(w, w->state->chains, tr_chain, table->id);
}

static inline const tr_chunk_head *tr_chunk_at(const tr_world *w, uint32_t block) {
    return (const tr_chunk_head *)(const void *)tr_block_data(&w->store, block);
}

static inline tr_chunk_head *tr_chunk_write(tr_world *w, uint32_t block) {
    return tr_block_write(&w->store, block, tr_chunk_at(w, block), sizeof(tr_chunk_head));
}

#define tr_each_chunk(w, table, block) \
    for (uint32_t block = tr_chain_of(w, table).first; block; block = tr_chunk_at(w, block)->next)

static inline const tr_obj *tr_chunk_objs(const tr_chunk_head *chunk) {
    return (const tr_obj *)(const void *)((const unsigned char *)chunk + TR_LINE);
}

static inline const uint32_t *tr_chunk_words(const tr_chunk_head *chunk) {
    return (const uint32_t *)(const void *)((const unsigned char *)chunk + chunk->words);
}

// NULL if the block is no chunk, or has no such column.
static inline unsigned char *tr_column(const tr_world *w, uint32_t block, const tr_record *type) {
    const tr_block_ *view = &w->store.directory.blocks[block];
    if (type->id >= view->column_limit || !view->columns[type->id]) return NULL;
    return view->data + (size_t)view->columns[type->id] * TR_LINE;
}

static inline uint32_t tr_place(uint32_t block, uint32_t row) {
    return block << TR_ROW_BITS_ | row;
}

static inline uint32_t tr_place_block(uint32_t place) {
    return place >> TR_ROW_BITS_;
}

static inline uint32_t tr_place_row(uint32_t place) {
    return place & TR_ROW_MASK_;
}

static inline tr_obj tr_row_obj(const tr_world *w, uint32_t place) {
    return tr_chunk_objs(tr_chunk_at(w, tr_place_block(place)))[tr_place_row(place)];
}

static inline uint32_t tr_row_word(const tr_world *w, uint32_t place) {
    return tr_chunk_words(tr_chunk_at(w, tr_place_block(place)))[tr_place_row(place)];
}

// The row must have this column.
static inline void *tr_row_value(const tr_world *w, uint32_t place, const tr_record *type) {
    const tr_block_ *view = &w->store.directory.blocks[tr_place_block(place)];
    return view->data + (size_t)view->columns[type->id] * TR_LINE + tr_place_row(place) * type->type.size;
}

static inline void *tr_row_write(tr_world *w, uint32_t place, const tr_record *type) {
    return tr_block_write(&w->store, tr_place_block(place), tr_row_value(w, place, type), type->type.size);
}

// ---- rows.c ----

// A row at the end of the table, with its columns uninitialised.
uint32_t tr_row_add(tr_world *w, tr_table *table, tr_obj o, uint32_t word);

typedef struct tr_rows {
    uint32_t place, count;
    tr_obj *objs;
} tr_rows;

// The same for new objects: as many of those wanted as fit in one chunk.
tr_rows tr_rows_spawn(tr_world *w, tr_table *table, size_t wanted, uint32_t word);

void tr_row_set_word(tr_world *w, uint32_t place, uint32_t word);
void tr_row_set_older(tr_world *w, uint32_t place, uint32_t older);

// Leaves a hole. Its values, and in a pool its word, stay readable until the next sync point.
void tr_row_vacate(tr_world *w, uint32_t place);

// Closes the holes, and ends the chunks that this empties.
void tr_rows_settle(tr_world *w);

// In a sanitizer build, makes the rows past each chunk's end an error to touch, or lifts that for copying whole blocks.
void tr_rows_guard(const tr_world *w, bool on);

// Lays out a chunk of this size class if none was yet, and points the block's view at that.
const tr_layout *tr_layout_of(tr_table *table, uint32_t size_class);
void tr_chunk_bind(tr_world *w, uint32_t block, tr_table *table, uint32_t size_class);

#endif
