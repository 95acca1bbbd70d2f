// Queues: one list of items for each type, inside the state.
#include "sim/sim.h"
#include "world/value.h"

#include <troupe/event.h>

static bool is_listed(const tr_world *w, const tr_record *type) {
    const uint32_t *ids = tr_span_items(w, w->state->queued);
    for (size_t i = 0; i < w->state->queued.count; i++)
        if (ids[i] == type->id) return true;
    return false;
}

void tr_queue_push(tr_world *w, const tr_type *type, const void *item) {
    tr_check_unlocked(w, "tr_defer");
    const tr_record *record = tr_admit(w, type);
    tr_check_plain(record, "tr_defer");
    tr_span_ *queue = &tr_type_state_write(w, record)->queue;
    if (queue->count == 0 && !is_listed(w, record)) tr_span_push(w, &w->state->queued, uint32_t, record->id);
    tr_value_copy(w, record, tr_span_insert(w, queue, queue->count, 1, type->size), item);
}

// The queue keeps its cell, for the next tick's items.
void tr_queue_drop_first(tr_world *w, const tr_record *type, size_t count) {
    tr_span_ *queue = &tr_type_state_write(w, type)->queue;
    for (size_t i = 0; type->has_lists && i < count; i++)
        tr_value_release(w, &type->type, (unsigned char *)tr_cell_data(w, queue->cell) + i * type->type.size);
    tr_span_erase(w, queue, 0, count, type->type.size);
}

void tr_queues_end_tick(tr_world *w) {
    tr_span_ *queued = &w->state->queued;
    for (size_t i = queued->count; i-- > 0;) {
        const tr_record *type = w->types.at[((const uint32_t *)tr_span_items(w, *queued))[i]];
        const size_t count = tr_type_state_of(w, type).queue.count;
        if (count && tr_map_get(&w->sim->drained, type->id, NULL)) continue;
        tr_queue_drop_first(w, type, count);
        tr_span_erase(w, queued, i, 1, sizeof(uint32_t));
    }
}
