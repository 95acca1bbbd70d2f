// A bump allocator: many blocks that never move and are all given up at once. All zero is empty.
#ifndef TROUPE_BASE_ARENA_H
#define TROUPE_BASE_ARENA_H

#include "base/memory.h"
#include "base/sanitize.h"

enum { TR_ARENA_ALIGNMENT = 16 };

typedef struct tr_arena {
    unsigned char *next;
    size_t left; // bytes after `next` in the current page: a multiple of the alignment
    struct tr_arena_page *first, *current;
} tr_arena;

/// Moves to a page with room for `size` bytes. Without the memory it aborts if `must`, and else gives false.
TR_INTERNAL bool tr_arena_turn_page_(tr_arena *arena, size_t size, bool must);

static inline void *tr_arena_take_(tr_arena *arena, size_t size) {
    size_t step = (size + TR_ARENA_ALIGNMENT - 1) & ~(size_t)(TR_ARENA_ALIGNMENT - 1);
    void *block = arena->next;
    arena->next += step;
    arena->left -= step;
    TR_UNPOISON(block, size);
    return block;
}

/// Uninitialised memory, aligned to 16 bytes, that lasts until the arena is reset or freed.
static inline void *tr_arena_alloc(tr_arena *arena, size_t size) {
    if (TR_UNLIKELY_(size >= arena->left)) tr_arena_turn_page_(arena, size, true);
    return tr_arena_take_(arena, size);
}

/// For loaders: gives NULL when memory runs out.
static inline void *tr_arena_try_alloc(tr_arena *arena, size_t size) {
    if (TR_UNLIKELY_(size >= arena->left) && !tr_arena_turn_page_(arena, size, false)) return NULL;
    return tr_arena_take_(arena, size);
}

/// Gives up every block, and keeps the pages for the next ones.
TR_INTERNAL void tr_arena_reset(tr_arena *arena);

/// Frees the pages and leaves the arena empty.
TR_INTERNAL void tr_arena_free(tr_arena *arena);

#endif
