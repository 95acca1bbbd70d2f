// Making and ending blocks, and keeping their memory for reuse.
#include "world/store.h"

#include "base/sanitize.h"

static unsigned size_class(size_t size) {
    unsigned rank = 0;
    while (rank < TR_SIZE_CLASSES && (size_t)TR_PAGE << rank < size) rank++;
    return rank;
}

// After the data come the marks, and then room for the shadow's list of pages.
static size_t footprint(size_t size) {
    return size + size / TR_LINE + size / TR_PAGE * sizeof(unsigned char *);
}

static unsigned char *take(tr_store *store, size_t size) {
    const unsigned rank = size_class(size);
    store->used_bytes += size;
    if (rank == TR_SIZE_CLASSES || store->spares[rank].count == 0) return tr_alloc_aligned(footprint(size));
    unsigned char *memory = tr_array_pop(&store->spares[rank]);
    store->spare_bytes -= size;
    TR_UNPOISON(memory, size);
    return memory;
}

static void give(tr_store *store, unsigned char *memory, size_t size) {
    const unsigned rank = size_class(size);
    store->used_bytes -= size;
    if (rank == TR_SIZE_CLASSES) {
        TR_UNPOISON(memory, size);
        tr_free_aligned(memory);
    } else {
        TR_POISON(memory, size);
        tr_array_push(&store->spares[rank], memory);
        store->spare_bytes += size;
    }
}

unsigned char *tr_page_take(tr_store *store) {
    return take(store, TR_PAGE);
}

void tr_page_give(tr_store *store, unsigned char *page) {
    give(store, page, TR_PAGE);
}

void tr_store_trim(tr_store *store, size_t keep) {
    while (store->spare_bytes > keep) {
        unsigned most = 0; // the class that holds the most bytes
        for (unsigned rank = 1; rank < TR_SIZE_CLASSES; rank++)
            if (store->spares[rank].count << rank > store->spares[most].count << most) most = rank;
        unsigned char *memory = tr_array_pop(&store->spares[most]);
        store->spare_bytes -= (size_t)TR_PAGE << most;
        TR_UNPOISON(memory, (size_t)TR_PAGE << most);
        tr_free_aligned(memory);
    }
}

static void set_count(tr_store *store, size_t count) {
    tr_array_resize(&store->views, count);
    tr_array_resize(&store->infos, count);
    store->directory.blocks = store->views.at;
}

static void fill(tr_store *store, uint32_t block, size_t size) {
    const unsigned rank = size_class(size);
    size = rank < TR_SIZE_CLASSES ? (size_t)TR_PAGE << rank : (size + TR_PAGE - 1) / TR_PAGE * TR_PAGE;
    unsigned char *memory = take(store, size);
    store->views.at[block] = (tr_block_){.data = memory};
    store->infos.at[block] = (tr_block_info){.size = size, .status = TR_BLOCK_LIVE};
}

uint32_t tr_block_add(tr_store *store, size_t size) {
    uint32_t block = (uint32_t)store->views.count;
    if (store->unused.count) {
        block = tr_array_pop(&store->unused);
    } else {
        TR_ASSERT(block < TR_MAX_BLOCKS, "a world holds at most %d blocks of memory: this one has run out",
                  TR_MAX_BLOCKS - 1);
        set_count(store, block + 1);
    }
    fill(store, block, size);
    return block;
}

void tr_block_add_as(tr_store *store, uint32_t block, size_t size) {
    for (uint32_t skipped = (uint32_t)store->views.count; skipped < block; skipped++)
        tr_array_push(&store->unused, skipped);
    set_count(store, block + 1);
    fill(store, block, size);
}

void tr_block_shadow(tr_store *store, uint32_t block) {
    tr_block_ *view = &store->views.at[block];
    tr_block_info *info = &store->infos.at[block];
    view->marks = memset(view->data + info->size, 0, info->size / TR_LINE);
    info->shadow = (unsigned char **)(void *)(view->marks + info->size / TR_LINE);
    for (size_t page = 0; page < info->size / TR_PAGE; page++)
        info->shadow[page] = memcpy(tr_page_take(store), view->data + page * TR_PAGE, TR_PAGE);
}

void tr_block_drop(tr_store *store, uint32_t block) {
    if (store->infos.at[block].shadow)
        store->infos.at[block].status = TR_BLOCK_DROPPED;
    else
        tr_block_release(store, block);
}

void tr_block_release(tr_store *store, uint32_t block) {
    const tr_block_info info = store->infos.at[block];
    for (size_t page = 0; info.shadow && page < info.size / TR_PAGE; page++) tr_page_give(store, info.shadow[page]);
    give(store, store->views.at[block].data, info.size);
    store->views.at[block] = (tr_block_){0};
    store->infos.at[block] = (tr_block_info){0};
    tr_array_push(&store->unused, block);
}

void tr_store_clear(tr_store *store) {
    for (uint32_t block = 1; block < store->infos.count; block++)
        if (store->infos.at[block].status != TR_BLOCK_UNUSED) tr_block_release(store, block);
    store->unused.count = 0;
    set_count(store, 1);
}

void tr_store_init(tr_store *store) {
    set_count(store, 1);
}

void tr_store_free(tr_store *store) {
    tr_store_clear(store);
    tr_store_trim(store, 0);
    for (unsigned rank = 0; rank < TR_SIZE_CLASSES; rank++) tr_array_free(&store->spares[rank]);
    tr_array_free(&store->views);
    tr_array_free(&store->infos);
    tr_array_free(&store->unused);
}
