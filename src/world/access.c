// Reading and writing components where the inline path gives up, and looping over them.
#include "world/parts.h"

static bool find_newest(const tr_world *w, tr_obj o, const tr_record *type, tr_instance *instance) {
    if (!tr_is_alive(w, o)) return false;
    if (type->type.presentation || (!type->pooled && tr_pending_of(w, o.index)))
        return tr_instance_newest(w, o, type, instance);
    const uint32_t place = type->pooled ? tr_newest_place(w, o.index, type) : tr_slot_at(w, o.index).place;
    if (!tr_column(w, tr_place_block(place), type)) return false;
    *instance = (tr_instance){.type = type, .data = tr_row_value(w, place, type), .place = place};
    return true;
}

const void *tr_component_get(const tr_world *w, tr_obj o, const tr_type *type) {
    tr_instance instance;
    return find_newest(w, o, tr_record_of(type), &instance) ? instance.data : NULL;
}

void *tr_component_mut(tr_world *w, tr_obj o, const tr_type *type) {
    tr_instance instance;
    return find_newest(w, o, tr_record_of(type), &instance) ? tr_instance_write(w, o, &instance) : NULL;
}

const void *tr_get_elsewhere_(const tr_world *w, tr_obj o, tr_declaration_ *declaration) {
    return tr_component_get(w, o, tr_type_of_(declaration));
}

void *tr_mut_elsewhere_(tr_world *w, tr_obj o, tr_declaration_ *declaration) {
    return tr_component_mut(w, o, tr_type_of_(declaration));
}

// A removed instance keeps its link to the next older one until the sync point, so a loop can go on from it.
static bool find_older(const tr_instances_ *loop, tr_instance *instance) {
    const tr_world *w = loop->w;
    const tr_record *type = tr_record_of(loop->type);
    if (!type->type.multiple) return false;
    if (type->type.presentation) {
        tr_shown *shown = ((const tr_shown *)loop->shown)->older;
        while (shown && (shown->type != type || shown->at == SIZE_MAX)) shown = shown->older;
        *instance = (tr_instance){.type = type, .data = shown ? shown->data : NULL, .shown = shown};
        return shown != NULL;
    }
    uint32_t place = tr_row_word(w, loop->place);
    while (place && !tr_row_obj(w, place).index) place = tr_row_word(w, place);
    *instance = (tr_instance){.type = type, .data = place ? tr_row_value(w, place, type) : NULL, .place = place};
    return place != 0;
}

void *tr_next_instance_(tr_instances_ *loop) {
    tr_instance instance;
    const bool first = !loop->started;
    loop->started = true;
    if (!(first ? find_newest(loop->w, loop->obj, tr_record_of(loop->type), &instance) : find_older(loop, &instance)))
        return NULL;
    loop->place = instance.place;
    loop->shown = instance.shown;
    return loop->writable ? tr_instance_write(loop->writable, loop->obj, &instance) : instance.data;
}

size_t tr_components_of(const tr_world *w, tr_obj o, tr_component *components, size_t capacity) {
    if (!tr_is_alive(w, o)) return 0;
    tr_cursor cursor = tr_cursor_of(w, o.index);
    size_t count = cursor.remaining;
    for (const tr_shown *shown = cursor.shown; shown; shown = shown->older) count++;
    tr_instance instance;
    for (size_t i = count; capacity && tr_cursor_next(&cursor, &instance);)
        if (--i < capacity) components[i] = (tr_component){&instance.type->type, instance.data};
    return count;
}
