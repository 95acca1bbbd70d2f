// Copying many whole pages between blocks and their shadows.
#ifndef TROUPE_WORLD_PAGES_H
#define TROUPE_WORLD_PAGES_H

#include "base/workers.h"
#include "world/store.h"

typedef struct tr_page_copy {
    unsigned char *to;
    const unsigned char *from;
} tr_page_copy;

// No page is in two of the copies. Writing past the caches is quicker for pages that are not there and will not be
// needed soon. `workers`, which may be NULL, share them if there are enough.
void tr_pages_copy(const tr_page_copy *copies, size_t count, bool past_caches, tr_workers *workers);

#endif
