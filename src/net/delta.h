// States on the wire: as their differences from one that the other side has, or else from their types' defaults.
#ifndef TROUPE_NET_DELTA_H
#define TROUPE_NET_DELTA_H

#include "base/map.h"
#include "net/state.h"

// ---- One word. Match recordings hold this code, so another needs another TR_MATCH_RECORDING_VERSION. ----

enum { TR_CHANGE_WIDTH_BITS = 5 };

/// Writes a change that is not zero, `gap` words after the last. Gives about how many bits it has.
static inline unsigned tr_put_change(tr_bit_writer *out, size_t gap, uint32_t change) {
    const uint32_t folded = tr_fold_sign(change);
    const unsigned top = tr_top_bit(folded);
    tr_put_flag(out, true);
    tr_put_small(out, (uint32_t)gap);
    tr_put_bits(out, top | (uint64_t)(folded - (1U << top)) << TR_CHANGE_WIDTH_BITS, TR_CHANGE_WIDTH_BITS + top);
    return top;
}

/// Applies the next change, to the word `*at` or a later one, which `*at` then names. False at the end, or on failure.
static inline bool tr_get_change(tr_bit_reader *in, uint32_t *words, size_t count, size_t *at, unsigned *width) {
    if (!tr_get_flag(in)) return false;
    *at += tr_get_small(in, TR_MAX_STATE_WORDS);
    *width = (unsigned)tr_get_bits(in, TR_CHANGE_WIDTH_BITS);
    const uint32_t folded = 1U << *width | (uint32_t)tr_get_bits(in, *width);
    if (in->failed || *at >= count) return tr_bits_fail(in);
    words[*at] += tr_unfold_sign(folded);
    return true;
}

// ---- States ----

/// The words that differ from `base`, which is zero past its end. No change takes one bit.
void tr_put_changes(tr_bit_writer *out, const uint32_t *base, size_t base_count, const uint32_t *words, size_t count);

/// Changes `words`, which hold the base.
void tr_get_changes(tr_bit_reader *in, uint32_t *words, size_t count);

/// `base` may be NULL. `tally`, unless NULL, has a count of bits for each type of the schema.
void tr_put_state(tr_bit_writer *out, const tr_schema *schema, const tr_held_state *base, const tr_held_state *state,
                  uint64_t *tally);

/// Replaces `words`, which have yet to be checked against their plans. More than `most` of them is a failure.
void tr_get_state(tr_bit_reader *in, const tr_schema *schema, const tr_held_state *base, size_t most, tr_words *words,
                  uint64_t *tally);

// ---- Names ----
// Words hold only a name's hash. A server sends the text ahead of a state, until the client is known to have it. A
// client never sends text, so that it cannot fill the server's memory.

/// Writes the texts of the state's names that are neither `known`, which may be NULL, nor in `told`, and adds those.
void tr_put_names(tr_bit_writer *out, const tr_held_state *state, const tr_map *known, tr_name_list *told);

/// Interns them, for as long as the `allowance` of bytes lasts.
void tr_get_names(tr_bit_reader *in, size_t *allowance);

#endif
