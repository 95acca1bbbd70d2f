// Presentation components. They live outside the store, so that neither the hash nor a rewind can see them.
#include "world/obj_key.h"
#include "world/parts.h"

#include <troupe/query.h>

static void note_change(tr_world *w, tr_obj o) {
    w->edits++;
    if (!w->journal.started) return;
    tr_reshown *newer = &w->reshown[0];
    tr_map_set(&newer->ticks, tr_obj_key(o), w->state->tick);
    if (newer->last < w->state->tick) newer->last = w->state->tick;
}

tr_shown *tr_shown_add(tr_world *w, tr_obj o, const tr_record *type, const void *value, uint32_t flags) {
    tr_shown *shown = tr_alloc(sizeof *shown + type->type.size);
    *shown = (tr_shown){.older = tr_shown_of(w, o.index),
                        .type = type,
                        .obj = o,
                        .flags = flags,
                        .after = tr_shape_of(w, o.index)->count,
                        .at = w->shown.count};
    memcpy(shown->data, value ? value : type->defaults, type->type.size);
    tr_array_push(&w->shown, shown);
    tr_map_set(&w->shown_of, o.index, shown->at);
    note_change(w, o);
    return shown;
}

void tr_shown_remove(tr_world *w, tr_shown *shown) {
    tr_shown *newer = tr_shown_of(w, shown->obj.index);
    if (newer != shown) {
        while (newer->older != shown) newer = newer->older;
        newer->older = shown->older;
    } else if (shown->older) {
        tr_map_set(&w->shown_of, shown->obj.index, shown->older->at);
    } else {
        tr_map_remove(&w->shown_of, shown->obj.index);
    }

    tr_shown *last = w->shown.at[w->shown.count - 1];
    if (last != shown && tr_shown_of(w, last->obj.index) == last) tr_map_set(&w->shown_of, last->obj.index, shown->at);
    w->shown.at[last->at = shown->at] = last;
    w->shown.count--;
    shown->at = SIZE_MAX;
    tr_array_push(&w->hidden, shown);
    w->unsettled = true;
    note_change(w, shown->obj);
}

void tr_shown_settle(tr_world *w) {
    while (w->hidden.count) tr_free(tr_array_pop(&w->hidden));
}

static void detach_all_of(tr_world *w, uint32_t index) {
    for (tr_shown *shown; (shown = tr_shown_of(w, index)) != NULL;) {
        const bool announced = !(shown->flags & (TR_PART_NEW | TR_PART_LEAVING));
        shown->flags |= TR_PART_LEAVING;
        if (announced && (shown->type->hooks & TR_HOOK_BIT(TR_DETACH_)))
            tr_call_hook(w, shown->obj, &(tr_instance){.type = shown->type, .data = shown->data, .shown = shown},
                         TR_DETACH_);
        if (shown->at != SIZE_MAX) tr_shown_remove(w, shown);
    }
}

void tr_shown_detach_all(tr_world *w) {
    // The hooks may add and remove others.
    while (w->shown.count) detach_all_of(w, w->shown.at[w->shown.count - 1]->obj.index);
    for (size_t i = 0; i < TR_COUNT(w->reshown); i++) tr_shown_forget(w, UINT64_MAX);
}

static void supply(tr_world *w, tr_obj o, const tr_type *type) {
    for (size_t i = 0; i < type->need_count; i++)
        if (type->needs[i]->presentation && !tr_component_get(w, o, type->needs[i]))
            tr_component_add(w, o, type->needs[i], NULL);
}

void tr_shown_supply_all(tr_world *w) {
    for (size_t i = 0; i < w->presenting_types.count; i++) {
        const tr_type *type = &w->presenting_types.at[i]->type;
        tr_each_object (w, o, .type = type, .inactive = true) supply(w, o, type);
    }
}

// An owner that vanished got its presentation in the ticks that were undone, and one that lacks some lost it then. So
// this costs what those ticks changed, and not what the world holds.
void tr_shown_follow_rewind(tr_world *w) {
    const size_t base = w->objects.count;
    tr_map_entry entry;
    for (const tr_reshown *some = w->reshown; some < w->reshown + TR_COUNT(w->reshown); some++)
        for (size_t cursor = 0; some->last >= w->state->tick && tr_map_next(&some->ticks, &cursor, &entry);)
            if (entry.value >= w->state->tick)
                tr_array_push(&w->objects, (tr_obj){(uint32_t)entry.key, (uint32_t)(entry.key >> 32)});
    const size_t end = w->objects.count;
    for (size_t i = base; i < end; i++) {
        const tr_shown *shown = tr_shown_of(w, w->objects.at[i].index);
        if (shown && !tr_is_alive(w, shown->obj)) detach_all_of(w, shown->obj.index);
    }
    for (size_t i = base; i < end; i++) {
        const tr_obj o = w->objects.at[i];
        const tr_shape *shape = tr_is_alive(w, o) ? tr_shape_of(w, o.index) : NULL;
        for (uint32_t j = 0; shape && j < shape->count; j++) supply(w, o, &tr_part_type(w, shape->parts[j])->type);
    }
    w->objects.count = base;
}

void tr_shown_forget(tr_world *w, uint64_t tick) {
    if (w->reshown[1].last >= tick) return;
    tr_map_free(&w->reshown[1].ticks);
    w->reshown[1] = w->reshown[0];
    w->reshown[0] = (tr_reshown){0};
}
