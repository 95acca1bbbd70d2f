// Writes that nobody marked, as through a stale pointer. Just after a commit they are where a block and its shadow
// differ.
#ifndef TROUPE_WORLD_UNMARKED_H
#define TROUPE_WORLD_UNMARKED_H

#include "world/state.h"

typedef TR_ARRAY(tr_old_line) tr_unmarked;

// The lines that were written so, with the bytes that the history has for them. The caller frees the array.
tr_unmarked tr_unmarked_find(tr_world *w);

// Exchanges their bytes with the world's: once takes the writes out, and twice puts them back.
void tr_unmarked_swap(tr_world *w, tr_unmarked *lines);

#endif
