// Presentation components. They live outside the store, so that neither the hash nor a rewind can see them.
#include "world/parts.h"

#include <troupe/query.h>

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
    w->edits++;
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
    w->edits++;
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

void tr_shown_detach(tr_world *w, bool all) {
    // The hooks may add and remove others, so this goes on until a pass finds none.
    for (bool found = true; found;) {
        const size_t base = w->objects.count;
        for (size_t i = 0; i < w->shown.count; i++)
            if (all || !tr_is_alive(w, w->shown.at[i]->obj)) tr_array_push(&w->objects, w->shown.at[i]->obj);
        found = w->objects.count > base;
        for (size_t i = base; i < w->objects.count; i++) detach_all_of(w, w->objects.at[i].index);
        w->objects.count = base;
    }
}

void tr_shown_supply(tr_world *w) {
    for (size_t i = 0; i < w->presenting_types.count; i++) {
        const tr_type *type = &w->presenting_types.at[i]->type;
        tr_each_object (w, o, .type = type, .inactive = true) {
            for (size_t j = 0; j < type->need_count; j++)
                if (type->needs[j]->presentation && !tr_component_get(w, o, type->needs[j]))
                    tr_component_add(w, o, type->needs[j], NULL);
        }
    }
}
