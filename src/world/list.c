// The lists and strings that games keep in their structs.
#include "world/value.h"

#include <troupe/list.h>

const void *tr_list_get_(const tr_world *w, const tr_span_ *list, size_t index, size_t size) {
    return index < list->count ? (const unsigned char *)tr_cell_data(w, list->cell) + index * size : NULL;
}

void *tr_list_mut_(tr_world *w, tr_span_ *list, size_t index, size_t size) {
    return index < list->count ? tr_span_write(w, *list, index, 1, size) : NULL;
}

void *tr_list_insert_(tr_world *w, tr_span_ *list, const tr_type *type, size_t index, const void *item) {
    void *added = tr_span_insert(w, list, index < list->count ? index : list->count, 1, type->size);
    tr_value_copy(w, tr_record_of(type), added, item);
    return added;
}

static void erase(tr_world *w, tr_span_ *list, const tr_type *type, size_t index, size_t count) {
    for (size_t i = index; tr_record_of(type)->has_lists && i < index + count; i++)
        tr_value_release(w, type, (unsigned char *)tr_cell_data(w, list->cell) + i * type->size);
    tr_span_erase(w, list, index, count, type->size);
    if (list->count == 0) tr_span_drop(w, list);
}

bool tr_list_remove_(tr_world *w, tr_span_ *list, const tr_type *type, size_t index) {
    if (index >= list->count) return false;
    erase(w, list, type, index, 1);
    return true;
}

void *tr_list_resize_(tr_world *w, tr_span_ *list, const tr_type *type, size_t count) {
    if (count < list->count) erase(w, list, type, count, list->count - count);
    if (count > list->count) {
        const size_t more = count - list->count;
        unsigned char *added = tr_span_insert(w, list, list->count, more, type->size);
        for (size_t i = 0; i < more; i++) tr_copy_small(added + i * type->size, type->defaults, type->size);
    }
    return tr_span_write(w, *list, 0, count, type->size);
}

const char *tr_string_get_(const tr_world *w, const tr_string *string) {
    return string->span_.count ? tr_cell_data(w, string->span_.cell) : "";
}

void tr_string_set_(tr_world *w, tr_string *string, const char *text) {
    const size_t length = text ? strlen(text) : 0;
    tr_span_assign(w, &string->span_, text, length ? length + 1 : 0);
    string->span_.count = (uint32_t)length; // the zero is kept but not counted
}
