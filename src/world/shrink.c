// Giving memory back when a world shrinks, without taking it from one whose size only goes up and down.
//
// What stays is 12 bytes for each slot, whose generation must never be forgotten, and the blocks of small lists.
#include "world/hierarchy.h"
#include "world/transforms.h"

// Less than this is not worth an allocation later.
enum { FEW_BYTES = 4 << 20, FEW_OBJECTS = 16384 };

// A peak that falls by an eighth each tick.
static size_t fade(size_t peak) {
    return peak - peak / 8;
}

static void drop_blank_pages(tr_world *w, tr_side side) {
    static const unsigned char blank[TR_SIDE_PAGE];
    for (size_t page = 0; page < side.pages.count; page++) {
        const uint32_t block = tr_side_page(w, side, page);
        if (block && memcmp(tr_block_data(&w->store, block), blank, sizeof blank) == 0)
            tr_side_drop_page(w, side, page);
    }
}

static void sweep_sides(tr_world *w) {
    tr_state *state = w->state;
    tr_matrices_shrink(w);
    drop_blank_pages(w, state->links);
    drop_blank_pages(w, state->notes);
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) {
        drop_blank_pages(w, state->labels[kind].bearers);
        tr_labels_shrink(w, kind);
    }
    for (size_t i = 0; i < w->sorted_pools.count; i++)
        drop_blank_pages(w, tr_type_state_of(w, w->sorted_pools.at[i]->types[0]).newest);
    tr_pools_bind(w);
    tr_apply_pending(w); // for the cells that this dropped
}

void tr_shrink(tr_world *w) {
    const size_t objects = w->state->object_count;
    if (w->most_objects < objects + w->recent_changes) w->most_objects = objects + w->recent_changes;
    if (w->most_objects > 4 * (objects + w->recent_changes) + FEW_OBJECTS) {
        sweep_sides(w);
        w->most_objects = objects;
    }

    if (w->most_changes < w->recent_changes) w->most_changes = w->recent_changes;
    if (w->most_changes > 4 * w->recent_changes + FEW_OBJECTS) {
        tr_free_scratch(w);
        w->most_changes = w->recent_changes;
    }
    w->recent_changes = fade(w->recent_changes);

    const size_t used = w->store.used_bytes;
    if (w->recent_bytes < used) w->recent_bytes = used;
    tr_store_trim(&w->store, w->recent_bytes - used + used / 8 + FEW_BYTES);
    w->recent_bytes = fade(w->recent_bytes);
}
