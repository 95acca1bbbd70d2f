// The catalogue of tables, in canonical order, and the layout of their chunks.
#include "world/table.h"

#include "base/hash.h"

enum { MAX_ROWS = 1 << TR_ROW_BITS_, MAX_COLUMN_LINE = UINT16_MAX };

static size_t whole_lines(size_t size) {
    return (size + TR_LINE - 1) / TR_LINE * TR_LINE;
}

const tr_layout *tr_layout_of(tr_table *table, uint32_t size_class) {
    tr_layout *layout = &table->layouts[size_class];
    if (layout->columns) return layout;

    // Each array starts on a line of its own, so that threads never share a mark.
    const size_t size = (size_t)TR_PAGE << size_class, padding = (table->type_count + 3) * TR_LINE;
    size_t capacity = size > padding + table->row_size ? (size - padding) / table->row_size : 1;
    if (capacity > MAX_ROWS) capacity = MAX_ROWS;
    layout->capacity = (uint32_t)capacity;
    layout->words = (uint32_t)(TR_LINE + whole_lines(capacity * sizeof(tr_obj)));
    layout->size = layout->words + whole_lines(capacity * sizeof(uint32_t));
    layout->columns = tr_alloc_zero(table->column_limit * sizeof *layout->columns);
    for (size_t i = 0; i < table->type_count; i++) {
        layout->columns[table->types[i]->id] = (uint16_t)(layout->size / TR_LINE);
        layout->size += whole_lines(capacity * table->types[i]->type.size);
        TR_ASSERT(layout->size / TR_LINE <= MAX_COLUMN_LINE,
                  "the components of one object come to over 4 MB: make the large ones .sparse, or use lists");
    }
    return layout;
}

void tr_chunk_bind(tr_world *w, uint32_t block, tr_table *table, uint32_t size_class) {
    tr_block_ *view = &w->store.directory.blocks[block];
    view->columns = tr_layout_of(table, size_class)->columns;
    view->column_limit = table->column_limit;
}

static uint64_t key_of(const tr_record *const *types, size_t count) {
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++) key = tr_mix64(key + types[i]->key);
    return key;
}

// Where a key goes among sorted tables.
static size_t rank_among(tr_table *const *tables, size_t count, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tables[middle]->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void bind_page(const tr_world *w, tr_table *pool, tr_side newest, size_t page) {
    const uint32_t block = tr_side_page(w, newest, page);
    pool->newest.at[page] = (tr_newest_page){(uint32_t *)(void *)tr_block_data(&w->store, block), block};
}

static void bind_pool(const tr_world *w, tr_table *pool) {
    const tr_side newest = tr_type_state_of(w, pool->types[0]).newest;
    tr_array_resize(&pool->newest, newest.pages.count);
    for (size_t page = 0; page < newest.pages.count; page++) bind_page(w, pool, newest, page);
}

const tr_newest_page *tr_newest_page_add(tr_world *w, const tr_record *type, uint32_t index) {
    tr_table *pool = w->pools.at[type->id];
    tr_side *newest = &tr_type_state_write(w, type)->newest;
    const size_t page = index / TR_NEWEST_PER_PAGE;
    tr_side_add_page(w, newest, page);
    tr_array_resize(&pool->newest, newest->pages.count);
    bind_page(w, pool, *newest, page);
    return &pool->newest.at[page];
}

void tr_pools_bind(tr_world *w) {
    for (size_t i = 0; i < w->sorted_pools.count; i++) bind_pool(w, w->sorted_pools.at[i]);
}

tr_table *tr_table_add(tr_world *w, const tr_record *const *types, size_t count, bool pool) {
    tr_table *table = tr_alloc_zero(sizeof *table + count * sizeof(const tr_record *));
    table->key = key_of(types, count);
    table->id = (uint32_t)w->tables.count;
    table->pool = pool;
    table->row_size = sizeof(tr_obj) + sizeof(uint32_t);
    table->type_count = count;
    for (size_t i = 0; i < count; i++) {
        table->types[i] = types[i];
        table->hooks |= types[i]->hooks;
        table->row_size += types[i]->type.size;
        if (types[i]->id >= table->column_limit) table->column_limit = types[i]->id + 1;
    }
    tr_array_push(&w->tables, table);

    __auto_type sorted = pool ? &w->sorted_pools : &w->sorted_tables;
    const size_t rank = rank_among(sorted->at, sorted->count, table->key);
    table->next = rank < sorted->count ? sorted->at[rank] : NULL;
    if (rank > 0) sorted->at[rank - 1]->next = table;
    tr_array_insert(sorted, rank, table);
    if (pool) {
        w->pools.at[types[0]->id] = table;
        bind_pool(w, table);
    } else {
        tr_map_set(&w->tables_by_key, table->key, table->id);
    }
    return table;
}

tr_table *tr_table_for_shape(tr_world *w, tr_shape *shape) {
    const tr_record **types = (const tr_record **)tr_alloc(shape->count * sizeof *types);
    size_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        if (!tr_part_type(w, shape->parts[i])->pooled) types[count++] = tr_part_type(w, shape->parts[i]);
    tr_sort_records(types, count);

    uint64_t id;
    if (!tr_map_get(&w->tables_by_key, key_of(types, count), &id)) id = tr_table_add(w, types, count, false)->id;
    tr_free((void *)types);
    shape->table = (uint32_t)id;
    return w->tables.at[id];
}

void tr_tables_bind(tr_world *w) {
    for (size_t id = 1; id < w->tables.count; id++)
        tr_each_chunk(w, w->tables.at[id], block)
            tr_chunk_bind(w, block, w->tables.at[id], tr_chunk_at(w, block)->size_class);
}

void tr_tables_clear(tr_world *w) {
    for (size_t id = 1; id < w->tables.count; id++) {
        for (size_t i = 0; i < TR_SIZE_CLASSES; i++) tr_free(w->tables.at[id]->layouts[i].columns);
        tr_array_free(&w->tables.at[id]->newest);
        tr_free(w->tables.at[id]);
    }
    tr_array_resize(&w->tables, 1); // table 0 is none
    w->sorted_tables.count = w->sorted_pools.count = 0;
    for (size_t id = 0; id < w->pools.count; id++) w->pools.at[id] = NULL;
    tr_map_free(&w->tables_by_key);
    w->catalogue++;
    w->chunkings++;
}
