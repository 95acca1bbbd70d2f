// Notes: bytes that loaders keep with an object, or under index 0 with the world.
#include "world/objects.h"

typedef struct notes {
    tr_span_ bytes[TR_NOTE_KINDS];
} notes;

static void set(tr_world *w, uint32_t index, tr_note_kind kind, const void *bytes, size_t size) {
    if (size == 0 && tr_side_read(w, w->state->notes, notes, index).bytes[kind].count == 0) return;
    tr_span_ *span = &tr_side_write(w, &w->state->notes, notes, index)->bytes[kind];
    tr_span_drop(w, span); // what tr_note_get returned stays as it was
    tr_span_assign(w, span, bytes, size);
}

void tr_note_set(tr_world *w, tr_obj o, tr_note_kind kind, const void *bytes, size_t size) {
    if (!tr_is_alive(w, o) && !tr_same(o, TR_NO_OBJ)) return;
    if (o.index && size) tr_set_flags(w, o.index, TR_WORD_LABELLED, true);
    set(w, o.index, kind, bytes, size);
}

const void *tr_note_get(const tr_world *w, tr_obj o, tr_note_kind kind, size_t *size) {
    tr_span_ span = {0};
    if (tr_is_alive(w, o) || tr_same(o, TR_NO_OBJ)) span = tr_side_read(w, w->state->notes, notes, o.index).bytes[kind];
    if (size) *size = span.count;
    return tr_span_items(w, span);
}

void tr_note_copy(tr_world *to, tr_obj copy, const tr_world *from, tr_obj original, tr_note_kind kind) {
    size_t size;
    const void *note = tr_note_get(from, original, kind, &size);
    tr_note_set(to, copy, kind, note, size);
}

void tr_notes_clear(tr_world *w, uint32_t index) {
    for (tr_note_kind kind = 0; kind < TR_NOTE_KINDS; kind++) set(w, index, kind, NULL, 0);
}
