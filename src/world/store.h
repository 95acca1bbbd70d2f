// The store: the numbered blocks of memory that hold all of a world's state.
//
// Blocks refer to each other by number, never by address, and a block never moves. Whoever writes to one marks the
// lines written. That is all that the journal and snapshots need to know: they never look at what a block holds.
#ifndef TROUPE_WORLD_STORE_H
#define TROUPE_WORLD_STORE_H

#include "base/array.h"

#include <troupe/detail/access.h>

enum {
    TR_LINE = 1 << TR_LINE_BITS_,
    TR_PAGE = TR_LINE * 64,
    TR_SIZE_CLASSES = 7, // of blocks up to 256 KB, which are powers of two and are kept for reuse
    TR_MAX_BLOCKS = 1 << (31 - TR_ROW_BITS_),
};

typedef enum tr_block_status {
    TR_BLOCK_UNUSED,
    TR_BLOCK_LIVE,
    TR_BLOCK_DROPPED, // since the last tick; a rewind can bring it back
    TR_BLOCK_BURIED,  // dropped in a tick that the journal still holds
} tr_block_status;

typedef struct tr_block_info {
    size_t size; // whole pages
    tr_block_status status;
    unsigned char **shadow; // the journal's copy of each page as of the last tick, or NULL
} tr_block_info;

typedef struct tr_store {
    tr_directory_ directory;   // `blocks` is `views.at`
    TR_ARRAY(tr_block_) views; // by number; block 0 is none
    TR_ARRAY(tr_block_info) infos;
    TR_ARRAY(uint32_t) unused;
    TR_ARRAY(unsigned char *) spares[TR_SIZE_CLASSES]; // memory that waits for reuse
    size_t used_bytes, spare_bytes;
} tr_store;

void tr_store_init(tr_store *store);
void tr_store_free(tr_store *store);

// A block of at least `size` bytes, uninitialised. It needs no marks until the next tick ends. Adding a block moves the
// views, so hold none across this.
uint32_t tr_block_add(tr_store *store, size_t size);

// Gives a new block its shadow, and from now on marks.
void tr_block_shadow(tr_store *store, uint32_t block);

// Gives up a block, which lasts for as long as a rewind could need it.
void tr_block_drop(tr_store *store, uint32_t block);

// Ends a block now.
void tr_block_release(tr_store *store, uint32_t block);

// Ends all blocks, and then makes those that the caller wants under their old numbers, in rising order.
void tr_store_clear(tr_store *store);
void tr_block_add_as(tr_store *store, uint32_t block, size_t size);

// Single pages, for the journal.
unsigned char *tr_page_take(tr_store *store);
void tr_page_give(tr_store *store, unsigned char *page);

// Frees spare memory until no more than `keep` bytes of it are left.
void tr_store_trim(tr_store *store, size_t keep);

static inline unsigned char *tr_block_data(const tr_store *store, uint32_t block) {
    return store->directory.blocks[block].data;
}

// Marks `size` bytes at `at`, which lies in `block`, and returns them writable.
static inline void *tr_block_write(tr_store *store, uint32_t block, const void *at, size_t size) {
    tr_block_ *view = &store->directory.blocks[block];
    const size_t offset = (size_t)((const unsigned char *)at - view->data);
    if (size) tr_mark_(view, offset, size);
    return view->data + offset;
}

// The same, faster for many lines. Another thread may mark the first and the last meanwhile, but none between.
static inline void tr_block_write_all(tr_store *store, uint32_t block, const void *at, size_t size) {
    tr_block_ *view = &store->directory.blocks[block];
    if (!size || !view->marks) return;
    const size_t offset = (size_t)((const unsigned char *)at - view->data);
    const size_t first = offset >> TR_LINE_BITS_, last = (offset + size - 1) >> TR_LINE_BITS_;
    tr_mark_(view, offset, 1);
    tr_mark_(view, offset + size - 1, 1);
    if (last > first + 1) memset(view->marks + first + 1, 1, last - first - 1);
}

#endif
