// Memory that is set aside for the allocations that cannot fail, once the allocator refuses them.
//
// A loader asks for all that grows with its file through the tr_try_ calls, or first asks tr_can_afford. Its paths,
// names and table entries are small, and come from here if need be. So it always gets as far as its error, and the code
// that it shares with the rest of the engine needs no second way out.
#ifndef TROUPE_BASE_RESERVE_H
#define TROUPE_BASE_RESERVE_H

#include "base/memory.h"

enum { TR_RESERVE_SIZE = 2 << 20 };

extern unsigned char tr_reserve_[TR_RESERVE_SIZE];

static inline bool tr_reserve_holds(const void *block) {
    return (uintptr_t)block - (uintptr_t)tr_reserve_ < TR_RESERVE_SIZE;
}

/// A block of zeros, aligned to 16 bytes, or NULL if there is no room. Any thread may call these.
void *tr_reserve_take(size_t size);
void tr_reserve_give_back(void *block);

/// The size that a block was asked for with.
size_t tr_reserve_size_of(const void *block);

/// How many blocks are out.
size_t tr_reserve_blocks(void);

/// Whether the allocator has `size` bytes to give just now: for a step that cannot stop halfway, and needs about that.
bool tr_can_afford(size_t size);

#endif
