// The delta code. docs/netcode.md has the layout.
#include "net/delta.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"

enum { MAX_NAME = 1024, NAME_OVERHEAD = 64 };

// ---- Words ----

typedef struct reference {
    const uint32_t *words;
    size_t count;
} reference;

// A run that has grown or shrunk is matched with its reference from both ends: its last `tail` words are, from the end.
static uint32_t word_to_match(reference from, size_t count, size_t tail, size_t i) {
    return i + tail >= count ? from.words[from.count - (count - i)] : i < from.count ? from.words[i] : 0;
}

// The tail that leaves the fewest words changed, so that an item put in a list does not cost all those after it.
static size_t best_tail(reference from, const uint32_t *words, size_t count) {
    size_t best = 0;
    ptrdiff_t saved = 0, most_saved = 0;
    for (size_t tail = 1; tail <= count && tail <= from.count; tail++) {
        const size_t i = count - tail;
        saved += (words[i] != word_to_match(from, count, 0, i)) - (words[i] != from.words[from.count - tail]);
        if (saved > most_saved) most_saved = saved, best = tail;
    }
    return best;
}

static inline void put_changes(tr_bit_writer *out, reference from, size_t tail, const uint32_t *words, size_t count) {
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t change = words[i] - word_to_match(from, count, tail, i);
        if (change == 0) continue;
        tr_put_change(out, i - next, change);
        next = i + 1;
    }
    tr_put_flag(out, false);
}

void tr_put_changes(tr_bit_writer *out, const uint32_t *base, size_t base_count, const uint32_t *words, size_t count) {
    put_changes(out, (reference){base, base_count}, 0, words, count);
}

void tr_get_changes(tr_bit_reader *in, uint32_t *words, size_t count) {
    unsigned width;
    for (size_t i = 0; tr_get_change(in, words, count, &i, &width);) i++;
}

// ---- States ----

// What a part differs from: the base's next of the same type and extent after `*cursor`, or the defaults.
static reference reference_for(const tr_schema *schema, const tr_held_state *base, size_t *cursor, uint32_t label) {
    for (size_t at = *cursor; base && at < base->count; at += 1 + tr_label_length(base->words[at])) {
        if ((base->words[at] ^ label) >> (TR_LABEL_LENGTH_BITS + 1)) continue;
        *cursor = at + 1 + tr_label_length(base->words[at]);
        return (reference){base->words + at + 1, tr_label_length(base->words[at])};
    }
    enum { ONE = 0x3f800000 };
    static const uint32_t head[TR_HEAD_END - 1], transform[TR_TRANSFORM_WORDS] = {[7] = ONE, ONE, ONE};
    if (tr_label_type(label) == TR_HEAD_TYPE) return (reference){head, TR_COUNT(head)};
    if (tr_label_type(label) == TR_TRANSFORM_TYPE) return (reference){transform, TR_COUNT(transform)};
    const tr_words *defaults = &tr_label_plan(schema, label)->defaults;
    return (reference){defaults->at, defaults->count};
}

static bool is_shaped_like(const tr_held_state *state, const tr_held_state *base) {
    if (!base || base->count != state->count) return false;
    tr_each_part(state->words, state->count, at) if (state->words[at] != base->words[at]) return false;
    return true;
}

void tr_put_state(tr_bit_writer *out, const tr_schema *schema, const tr_held_state *base, const tr_held_state *state,
                  uint64_t *tally) {
    const bool alike = tr_put_flag(out, is_shaped_like(state, base));
    size_t cursor = 0;
    tr_each_part(state->words, state->count, at) {
        const uint32_t label = state->words[at], length = tr_label_length(label), *words = state->words + at + 1;
        const size_t start = out->count;
        const reference from =
            alike ? (reference){base->words + at + 1, length} : reference_for(schema, base, &cursor, label);
        const size_t tail = length != from.count ? best_tail(from, words, length) : 0;
        if (!alike) {
            tr_put_small(out, tr_label_type(label) + 1);
            tr_put_bits(out, (uint32_t)tr_label_extent(label) << 1 | tr_label_enabled(label), 3);
            if (tr_put_flag(out, length != from.count)) {
                tr_put_small(out, length);
                tr_put_small(out, (uint32_t)tail);
            }
        }
        if (alike && memcmp(from.words, words, length * sizeof *words) == 0)
            tr_put_flag(out, false);
        else if (tail)
            put_changes(out, from, tail, words, length);
        else
            tr_put_changes(out, from.words, from.count, words, length);
        if (tally) tally[tr_label_type(label)] += out->count - start;
    }
    if (!alike) tr_put_small(out, 0);
}

// Appends the next part as its reference has it. False at the end.
static bool begin_part(tr_bit_reader *in, const tr_schema *schema, const tr_held_state *base, size_t *cursor,
                       size_t most, tr_words *words) {
    const uint32_t type = tr_get_small(in, (uint32_t)schema->types.count);
    if (type == 0) return false;
    const bool enabled = tr_get_flag(in);
    const tr_extent extent = (tr_extent)tr_get_bits(in, 2);
    if (extent >= TR_EXTENTS) return tr_bits_fail(in);
    const reference from = reference_for(schema, base, cursor, tr_label_for(type - 1, extent, enabled, 0));
    const bool resized = tr_get_flag(in);
    const size_t length = resized ? tr_get_small(in, TR_MAX_STATE_WORDS) : from.count;
    const size_t shared = length < from.count ? length : from.count;
    const size_t tail = resized ? tr_get_small(in, (uint32_t)shared) : 0;
    if (in->failed || words->count + 1 + length > most) return tr_bits_fail(in);

    tr_array_push(words, tr_label_for(type - 1, extent, enabled, length));
    uint32_t *part = memset(tr_array_add(words, length), 0, length * sizeof *part);
    if (shared) memcpy(part, from.words, shared * sizeof *part);
    if (tail) memcpy(part + length - tail, from.words + from.count - tail, tail * sizeof *part);
    return true;
}

void tr_get_state(tr_bit_reader *in, const tr_schema *schema, const tr_held_state *base, size_t most, tr_words *words,
                  uint64_t *tally) {
    words->count = 0;
    const bool alike = tr_get_flag(in);
    if (alike && (!base || base->count > most)) {
        tr_bits_fail(in);
        return;
    }
    if (alike) memcpy(tr_array_add(words, base->count), base->words, base->count * sizeof *words->at);
    for (size_t at = 0, cursor = 0;; at += 1 + tr_label_length(words->at[at])) {
        const size_t start = in->count;
        if (alike ? at == words->count : !begin_part(in, schema, base, &cursor, most, words)) break;
        tr_get_changes(in, words->at + at + 1, tr_label_length(words->at[at]));
        if (tally) tally[tr_label_type(words->at[at])] += in->count - start;
    }
}

// ---- Names ----

static bool is_told(const tr_name_list *told, tr_name name) {
    for (size_t i = 0; i < told->count; i++)
        if (tr_name_same(told->at[i], name)) return true;
    return false;
}

void tr_put_names(tr_bit_writer *out, const tr_held_state *state, const tr_map *known, tr_name_list *told) {
    for (size_t i = 0; i < state->name_count; i++) {
        const tr_name name = tr_name_of_words(state->words + state->count + 2 * i);
        if ((known && tr_map_get(known, name.hash, NULL)) || is_told(told, name)) continue;
        tr_array_push(told, name);
        const char *text = tr_name_text(name);
        if (strlen(text) >= MAX_NAME) continue;
        tr_put_flag(out, true);
        tr_put_text(out, text);
    }
    tr_put_flag(out, false);
}

// A name may be an asset's path, and a server has no say over files outside the game's folder.
static bool is_harmless(const char *text) {
    const size_t length = strlen(text);
    return tr_utf8_valid_length(text, length) == length && !tr_path_is_absolute(text) && !strstr(text, "../") &&
           !strstr(text, "..\\");
}

void tr_get_names(tr_bit_reader *in, size_t *allowance) {
    while (tr_get_flag(in)) {
        char text[MAX_NAME];
        tr_get_text(in, text, sizeof text);
        const size_t cost = strlen(text) + NAME_OVERHEAD;
        if (in->failed || cost > *allowance || *tr_name_text(tr_name_hash(text)) || !is_harmless(text)) continue;
        *allowance -= cost;
        tr_try_intern(text, &(tr_name){0}, NULL);
    }
}
