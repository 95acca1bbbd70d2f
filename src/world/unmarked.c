// Finding unmarked writes, and showing a world without them.
#include "world/unmarked.h"

#include "world/parts.h"

static void find_in_block(const tr_store *store, uint32_t block, tr_unmarked *lines) {
    const tr_block_info *info = &store->infos.at[block];
    for (size_t at = 0; at < info->size; at += TR_LINE) {
        const unsigned char *kept = info->shadow[at / TR_PAGE] + at % TR_PAGE;
        if (memcmp(kept, tr_block_data(store, block) + at, TR_LINE) == 0) continue;
        tr_old_line line = {.block = block, .line = (uint32_t)(at / TR_LINE)};
        memcpy(line.bytes, kept, TR_LINE);
        tr_array_push(lines, line);
    }
}

tr_unmarked tr_unmarked_find(tr_world *w) {
    tr_unmarked lines = {0};
    tr_rows_guard(w, false);
    for (uint32_t block = 1; block < w->store.infos.count; block++)
        if (w->store.infos.at[block].status == TR_BLOCK_LIVE) find_in_block(&w->store, block, &lines);
    tr_rows_guard(w, true);
    return lines;
}

void tr_unmarked_swap(tr_world *w, tr_unmarked *lines) {
    tr_rows_guard(w, false);
    for (size_t i = 0; i < lines->count; i++) {
        const tr_old_line other = lines->at[i];
        unsigned char *now = tr_block_data(&w->store, other.block) + (size_t)other.line * TR_LINE;
        memcpy(lines->at[i].bytes, now, TR_LINE);
        memcpy(now, other.bytes, TR_LINE);
    }
    tr_rows_guard(w, true);
}
