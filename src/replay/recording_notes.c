// Notes, which are kept as their changes from step to step. A byte's change is a difference, so that a counter's
// changes repeat and compress.
#include "replay/recorded.h"
#include "replay/recording_format.h"

// A gap shorter than this costs less within a run than between two.
enum { SHORTEST_GAP = 3 };

void tr_note_changes(tr_bytes *out, const unsigned char *from, const unsigned char *to, size_t size) {
    for (size_t done = 0, start = 0; start < size; start++) {
        if (from[start] == to[start]) continue;
        size_t end = start + 1;
        for (size_t i = end; i < size && i < end + SHORTEST_GAP; i++)
            if (from[i] != to[i]) end = i + 1;
        tr_bytes_add_number(out, start - done);
        tr_bytes_add_number(out, end - start);
        unsigned char *run = tr_bytes_extend(out, end - start);
        for (size_t i = start; run && i < end; i++) run[i - start] = (unsigned char)(to[i] - from[i]);
        done = end;
        start = end - 1;
    }
}

bool tr_note_change(tr_bytes *note, tr_reader changes) {
    for (size_t at = 0; changes.left > 0;) {
        at += (size_t)tr_read_number(&changes, note->count - at);
        const size_t size = (size_t)tr_read_number(&changes, note->count - at);
        const unsigned char *run = tr_read_span(&changes, size);
        for (size_t i = 0; run && i < size; i++) note->at[at++] += run[i];
    }
    return !changes.failed;
}

void tr_recorded_note_get(const tr_recording *recording, uint32_t note, tr_bytes *out) {
    out->count = 0;
    if (!note) return;
    const tr_recorded_note *last = &recording->notes.at[note - 1], *at = last;
    while (!at->whole) at--;
    tr_array_resize(out, at->size);
    if (at->size) memcpy(out->at, recording->note_bytes.at + at->offset, at->size);
    while (at++ < last)
        tr_note_change(out, (tr_reader){.at = recording->note_bytes.at + at->offset, .left = at->stored_size});
}
