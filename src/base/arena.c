// The arena's pages: a list that a reset starts to use again from its head.
#include "base/arena.h"

enum { FIRST_PAGE_SIZE = 4096, LARGEST_PAGE_SIZE = 1 << 20 };

typedef struct tr_arena_page {
    struct tr_arena_page *next;
    size_t size;
    _Alignas(TR_ARENA_ALIGNMENT) unsigned char bytes[];
} page;

static void free_page(page *old) {
    TR_UNPOISON(old->bytes, old->size);
    tr_free(old);
}

static page *new_page(const page *previous, size_t block_size, bool must) {
    if (block_size > PTRDIFF_MAX) return NULL;
    size_t size = FIRST_PAGE_SIZE;
    if (previous) size = previous->size < LARGEST_PAGE_SIZE / 2 ? previous->size * 2 : LARGEST_PAGE_SIZE;
    if (size <= block_size) size = (block_size + TR_ARENA_ALIGNMENT) & ~(size_t)(TR_ARENA_ALIGNMENT - 1);
    page *made = tr_try_alloc(sizeof *made + size);
    if (!made && must) {
        size = ((block_size < FIRST_PAGE_SIZE ? FIRST_PAGE_SIZE : block_size) / TR_ARENA_ALIGNMENT + 1) *
               TR_ARENA_ALIGNMENT;
        made = tr_alloc(sizeof *made + size);
    }
    if (!made) return NULL;
    made->next = NULL;
    made->size = size;
    TR_POISON(made->bytes, size);
    return made;
}

bool tr_arena_turn_page_(tr_arena *arena, size_t size, bool must) {
    page **link = arena->current ? &arena->current->next : &arena->first;
    page *spare = *link;
    if (!spare || spare->size <= size) {
        page *made = new_page(arena->current, size, must);
        if (!made) {
            if (must) tr_out_of_memory(size);
            return false;
        }
        // A spare page that is too small is replaced, so that ever larger requests do not pile pages up.
        if (spare) {
            made->next = spare->next;
            free_page(spare);
        }
        *link = made;
    }
    arena->current = *link;
    arena->next = arena->current->bytes;
    arena->left = arena->current->size;
    return true;
}

void tr_arena_reset(tr_arena *arena) {
    if (TR_ASAN && arena->current)
        for (page *used = arena->first; used != arena->current->next; used = used->next)
            TR_POISON(used->bytes, used->size);
    *arena = (tr_arena){.first = arena->first};
}

void tr_arena_free(tr_arena *arena) {
    for (page *old = arena->first, *next; old; old = next) {
        next = old->next;
        free_page(old);
    }
    *arena = (tr_arena){0};
}
