// Whose turn it is, when not all can be served in one tick.
#include "ai/ai.h"

#include <stdlib.h>

static int by_turn(const void *left, const void *right) {
    const tr_ai_turn *a = left, *b = right;
    if (a->due != b->due) return a->due < b->due ? -1 : 1;
    return (a->obj.index > b->obj.index) - (a->obj.index < b->obj.index);
}

void tr_ai_sort_turns(tr_ai_turns *turns) {
    if (turns->count > 1) qsort(turns->at, turns->count, sizeof *turns->at, by_turn);
}

uint64_t tr_ai_ticks(const tr_world *w, float seconds) {
    const int32_t ticks = tr_to_int(seconds / tr_dt(w) + 0.5f);
    return ticks > 1 ? (uint64_t)ticks : 1;
}

uint64_t tr_ai_next_turn(const tr_world *w, tr_obj o, float interval) {
    const uint64_t now = tr_tick_count(w), period = tr_ai_ticks(w, interval);
    return now + period - (now + o.index) % period;
}
