// The way from a handle to its object: its slot, and from there its row or its pending record.
#ifndef TROUPE_WORLD_OBJECTS_H
#define TROUPE_WORLD_OBJECTS_H

#include "world/table.h"

// A slot's place is a row, or the number of a pending record above the first of these, or the second.
#define TR_PLACE_PENDING UINT32_C(0x80000000)
#define TR_PLACE_FREE UINT32_MAX

static inline tr_slot_ tr_slot_at(const tr_world *w, uint32_t index) {
    return w->store.directory.slots[index];
}

static inline tr_slot_ *tr_slot_write(tr_world *w, uint32_t index) {
    return tr_block_write(&w->store, w->state->slot_block, &w->store.directory.slots[index], sizeof(tr_slot_));
}

static inline bool tr_is_alive(const tr_world *w, tr_obj o) {
    if (o.index >= w->store.directory.slot_limit || o.generation == 0) return false;
    const tr_slot_ slot = tr_slot_at(w, o.index);
    return slot.generation == o.generation && slot.place < TR_PLACE_FREE;
}

// The handle of a living object, or of none for index 0.
static inline tr_obj tr_handle(const tr_world *w, uint32_t index) {
    return (tr_obj){index, tr_slot_at(w, index).generation};
}

// The functions that take an index take that of a living object.

static inline tr_pending *tr_pending_of(const tr_world *w, uint32_t index) {
    const uint32_t place = tr_slot_at(w, index).place;
    return place < TR_PLACE_PENDING ? NULL : &w->pending.at[place - TR_PLACE_PENDING];
}

static inline uint32_t tr_word_of(const tr_world *w, uint32_t index) {
    const tr_pending *pending = tr_pending_of(w, index);
    return pending ? pending->word : tr_row_word(w, tr_slot_at(w, index).place);
}

// Zero for a dead object.
static inline uint32_t tr_word_if_alive(const tr_world *w, tr_obj o) {
    return tr_is_alive(w, o) ? tr_word_of(w, o.index) : 0;
}

// Whether it is alive and not being destroyed.
static inline bool tr_is_sound(const tr_world *w, tr_obj o) {
    return tr_is_alive(w, o) && !(tr_word_of(w, o.index) & TR_WORD_DYING);
}

static inline tr_shape *tr_word_shape(const tr_world *w, uint32_t word) {
    return w->shapes.at[word >> TR_WORD_BITS];
}

static inline tr_shape *tr_shape_of(const tr_world *w, uint32_t index) {
    return tr_word_shape(w, tr_word_of(w, index));
}

static inline uint32_t tr_word_for(const tr_shape *shape) {
    return shape->id << TR_WORD_BITS | (shape->partial ? TR_WORD_PARTIAL : 0);
}

static inline uint32_t tr_newest_place(const tr_world *w, uint32_t index, const tr_record *type) {
    return tr_side_read(w, tr_type_state_of(w, type).newest, uint32_t, index);
}

static inline void tr_set_newest_place(tr_world *w, uint32_t index, const tr_record *type, uint32_t place) {
    *tr_side_write(w, &tr_type_state_write(w, type)->newest, uint32_t, index) = place;
}

// ---- objects.c ----

void tr_slots_init(tr_world *w);

// Makes handles for new objects in the rows from `first_place` on.
void tr_slots_take(tr_world *w, tr_obj *objs, size_t count, uint32_t first_place);

// Ends an object that nothing else in the world holds any more.
void tr_slot_end(tr_world *w, uint32_t index);

// The object's pending record, made if need be. It moves when another is made.
tr_pending *tr_make_pending(tr_world *w, uint32_t index);

void tr_set_flags(tr_world *w, uint32_t index, uint32_t flags, bool on);
void tr_set_shape(tr_world *w, uint32_t index, const tr_shape *shape);

// ---- labels.c ----

typedef struct tr_bearer {
    tr_name label;
    uint32_t next;     // the next to take it; zero for the last
    uint32_t previous; // for the first, the last
} tr_bearer;

static inline tr_bearer tr_bearer_at(const tr_world *w, tr_label_kind kind, size_t index) {
    return tr_side_read(w, w->state->labels[kind].bearers, tr_bearer, index);
}

void tr_set_label(tr_world *w, uint32_t index, tr_label_kind kind, tr_name label);

void tr_labels_shrink(tr_world *w, tr_label_kind kind);

// ---- notes.c ----

void tr_notes_clear(tr_world *w, uint32_t index);

#endif
