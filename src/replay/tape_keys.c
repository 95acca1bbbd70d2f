// Writing key frames. Most are compressed against an earlier one that stands alone, so a seek unpacks at most two. A
// few such bases are kept, since a game comes back to its levels.
#include "replay/tape.h"
#include "saved/saved.h"

#include <troupe/history.h>

enum { MOST_BASES = 8, MOST_TRIES = 3, BYTES_OF_BASES = 8 << 20, LARGE = 1 << 20 };

static size_t distance(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

// Of the first `count` bases, the nearest in size is the likeliest to be of the same level.
static size_t nearest_base(const tr_tape *tape, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (distance(tape->bases.at[i].plain.count, tape->plain.count) <=
            distance(tape->bases.at[best].plain.count, tape->plain.count))
            best = i;
    return best;
}

static void drop_base(tr_tape *tape, size_t index) {
    tr_array_free(&tape->bases.at[index].plain);
    tr_array_remove(&tape->bases, index);
}

static void keep_as_base(tr_tape *tape) {
    tr_array_push(&tape->bases, (tr_base_key){tape->plain, tape->section.count, tape->keys});
    tape->plain = (tr_bytes){0};
    size_t bytes = 0;
    for (size_t i = 0; i < tape->bases.count; i++) bytes += tape->bases.at[i].plain.count;
    while (tape->bases.count > MOST_BASES || (tape->bases.count > 1 && bytes > BYTES_OF_BASES)) {
        bytes -= tape->bases.at[0].plain.count;
        drop_base(tape, 0);
    }
}

// Makes the section, and gives the number of its base, or zero.
static uint32_t compress(tr_tape *tape) {
    for (size_t tried = 0; tried < MOST_TRIES && tried < tape->bases.count; tried++) {
        // The last used goes first. Each that is tried moves to the end.
        const size_t index = tried ? nearest_base(tape, tape->bases.count - tried) : tape->bases.count - 1;
        const tr_base_key base = tape->bases.at[index];
        tr_array_remove(&tape->bases, index);
        tr_array_push(&tape->bases, base);
        tr_section_add(&tape->section, TR_SECTION_KEY, tape->plain.at, tape->plain.count, &base.plain);
        if (tape->section.count <= base.stored_size / 2) return base.number;
        if (tape->plain.count > LARGE) { // which is not worth compressing twice, so the next one stands alone
            while (tape->bases.count) drop_base(tape, 0);
            return base.number;
        }
        tape->section.count = 0;
    }
    tr_section_add(&tape->section, TR_SECTION_KEY, tape->plain.at, tape->plain.count, NULL);
    keep_as_base(tape);
    return 0;
}

void tr_tape_key(tr_tape *tape, tr_world *w) {
    if (tape->outlet.failed) return;
    // A rollback runs the same ticks many times.
    const uint64_t hash = tr_hash(w);
    if (tape->keys && hash == tape->last_hash) {
        tr_tape_number(tape, tape->keys);
        return;
    }
    tr_error error;
    if (!tr_saved_encode(w, &tape->plain, &error)) {
        tr_outlet_fail(&tape->outlet, "cannot make a key frame: %s", error.message);
        return;
    }
    tape->last_hash = hash;
    tape->last_size = tape->plain.count;
    tr_tape_number(tape, ++tape->keys);
    tr_tape_number(tape, compress(tape));
    tr_bytes_add(&tape->block, &hash, sizeof hash);
    tr_tape_write_section(tape);
}
