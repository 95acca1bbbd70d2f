// The reserve's blocks: a list in the order of their addresses, where a new one takes the first gap that fits. Its
// pages cost nothing until then.
#include "base/reserve.h"

#include "base/thread.h"

#include <string.h>

enum { ALIGNMENT = 16 };

typedef struct head {
    _Alignas(ALIGNMENT) struct head *next;
    size_t size;
} head;

_Alignas(ALIGNMENT) unsigned char tr_reserve_[TR_RESERVE_SIZE];

static tr_mutex lock = TR_MUTEX_INIT;
static head *first;

static size_t room_for(size_t size) {
    return sizeof(head) + (size / ALIGNMENT + 1) * ALIGNMENT;
}

static size_t offset_of(const head *block) {
    return block ? (size_t)((const unsigned char *)block - tr_reserve_) : TR_RESERVE_SIZE;
}

void *tr_reserve_take(size_t size) {
    if (size > TR_RESERVE_SIZE) return NULL;
    tr_mutex_lock(&lock);
    head **link = &first, *taken = NULL;
    size_t gap = 0;
    for (; *link && offset_of(*link) - gap < room_for(size); link = &(*link)->next)
        gap = offset_of(*link) + room_for((*link)->size);
    if (offset_of(*link) - gap >= room_for(size)) {
        taken = (head *)(void *)(tr_reserve_ + gap);
        *taken = (head){*link, size};
        *link = taken;
    }
    tr_mutex_unlock(&lock);
    return taken ? memset(taken + 1, 0, size) : NULL;
}

void tr_reserve_give_back(void *block) {
    tr_mutex_lock(&lock);
    head **link = &first;
    while (*link + 1 != block) link = &(*link)->next;
    *link = (*link)->next;
    tr_mutex_unlock(&lock);
}

size_t tr_reserve_size_of(const void *block) {
    return ((const head *)block - 1)->size;
}

size_t tr_reserve_blocks(void) {
    size_t count = 0;
    tr_mutex_lock(&lock);
    for (const head *block = first; block; block = block->next) count++;
    tr_mutex_unlock(&lock);
    return count;
}

// Memory that is asked for and given back untouched costs next to nothing.
bool tr_can_afford(size_t size) {
    void *trial = tr_try_alloc(size);
    tr_free(trial);
    return trial != NULL;
}
