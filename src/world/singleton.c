// Singletons. One takes a cell when it is first written; until then it reads as its type's defaults.
#include "world/value.h"

const void *tr_single_get(const tr_world *w, const tr_type *type) {
    const uint32_t cell = tr_type_state_of(w, tr_record_of(type)).singleton;
    return cell ? tr_cell_data(w, cell) : type->defaults;
}

void *tr_single_mut(tr_world *w, const tr_type *type) {
    tr_check_unlocked(w, "tr_single");
    const tr_record *record = tr_admit(w, type);
    uint32_t cell = tr_type_state_of(w, record).singleton;
    if (!cell) {
        tr_check_plain(record, "tr_single");
        cell = tr_cell_add(w, type->size);
        tr_value_copy(w, record, tr_cell_data(w, cell), NULL);
        tr_type_state_write(w, record)->singleton = cell;
    }
    return tr_cell_write(w, cell, 0, type->size);
}

void tr_single_set(tr_world *w, const tr_type *type, const void *value) {
    void *single = tr_single_mut(w, type);
    if (single == value) return;
    tr_value_release(w, type, single);
    tr_value_copy(w, tr_record_of(type), single, value);
}
