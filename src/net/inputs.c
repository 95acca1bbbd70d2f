// Frames of input, from a world and into one. Both sides play the rounded values, so they agree to the bit.
#include "net/inputs.h"

#include "base/hash.h"
#include "sim/kept_input.h"

#include <troupe/log.h>

typedef struct scale {
    float per_unit;
    int32_t most;
} scale;

// The pointer to a 256th of a unit, angles to 13 seconds of arc, and an axis as finely as a stick can tell.
static scale scale_of(uint32_t action) {
    if (action >= TR_FIRST_ACTION) return (scale){256, 256};
    return (scale){action < 2 ? 256 : 16384, 1 << 28};
}

static int32_t held(int32_t steps, int32_t most) {
    return steps < -most ? -most : steps > most ? most : steps;
}

void tr_action_table_init(tr_action_table *table) {
    *table = (tr_action_table){.count = TR_FIRST_ACTION};
    for (uint32_t i = 0; i < TR_FIRST_ACTION; i++) table->names[i] = i + 1; // as the input numbers them
}

static bool place_of(tr_action_table *table, uint64_t name, uint32_t *place) {
    for (*place = 0; *place < table->count; ++*place)
        if (table->names[*place] == name) return true;
    if (table->count < TR_MAX_SENT_ACTIONS) {
        table->names[table->count++] = name;
        return true;
    }
    tr_log_once(TR_LOG_ERROR, "a client can send %d actions, and \"%s\" is one more",
                TR_MAX_SENT_ACTIONS - TR_FIRST_ACTION, tr_name_text((tr_name){name}));
    return false;
}

void tr_input_frame_take(tr_input_frame *frame, const tr_world *w, tr_action_table *table) {
    memset(frame->words, 0, sizeof frame->words);
    const uint64_t connected = tr_name_hash(TR_NET_CONNECTED).hash;
    const tr_action *actions = tr_span_items(w, w->state->actions);
    for (size_t i = 0; i < w->state->actions.count && actions[i].player == 0; i++) {
        uint32_t place;
        if (actions[i].name == connected || !place_of(table, actions[i].name, &place)) continue;
        const scale by = scale_of(place);
        int32_t steps = held((int32_t)tr_word_of_steps((double)actions[i].value * by.per_unit), by.most);
        if (place >= TR_FIRST_ACTION) {
            if (steps == 0 && actions[i].value != 0) steps = actions[i].value < 0 ? -1 : 1; // it is still held
            frame->words[TR_INPUT_PRESSED + place / 32] |= (uint32_t)actions[i].pressed << place % 32;
            frame->words[TR_INPUT_RELEASED + place / 32] |= (uint32_t)actions[i].released << place % 32;
        }
        frame->words[TR_INPUT_VALUES + place] = (uint32_t)steps;
    }
}

void tr_input_frame_give(const tr_input_frame *frame, tr_world *w, const tr_action_table *table, int player) {
    for (uint32_t i = 0; i < table->count; i++) {
        if (!table->names[i]) continue;
        const scale by = scale_of(i);
        const float value = (float)held((int32_t)frame->words[TR_INPUT_VALUES + i], by.most) / by.per_unit;
        tr_input_put_action(w, (tr_action){table->names[i], value, (uint16_t)player,
                                           frame->words[TR_INPUT_PRESSED + i / 32] >> i % 32 & 1,
                                           frame->words[TR_INPUT_RELEASED + i / 32] >> i % 32 & 1});
    }
}

// ---- On the wire ----

static size_t gliding_word(size_t i) {
    return i ? TR_INPUT_VALUES + i - 1 : TR_INPUT_LAG;
}

// A miss goes in a Golomb code: this many low bits as they are, and the rest as a small number.
static unsigned low_bits_of(const struct tr_glide *glide) {
    return tr_top_bit(glide->scale | 1);
}

static uint32_t guess_of(const struct tr_glide *glide) {
    return glide->steady ? glide->change : 0;
}

static void learn(struct tr_glide *glide, uint32_t change) {
    const uint32_t plain = tr_fold_sign(change), against_last = tr_fold_sign(change - glide->change);
    const uint32_t miss = against_last < plain ? against_last : plain;
    *glide = (struct tr_glide){change, glide->scale ? glide->scale / 2 + miss / 2 : miss, against_last < plain};
}

// Frames go newest first. Before a press an action was at rest, before a release it was most likely full on, and an
// edge lasts for one frame.
static void guess_earlier(uint32_t *words) {
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t pressed = words[TR_INPUT_PRESSED + half];
        for (uint32_t edges = pressed ^ words[TR_INPUT_RELEASED + half]; edges; edges &= edges - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctz(edges), action = 32 * half + bit;
            if (action >= TR_FIRST_ACTION)
                words[TR_INPUT_VALUES + action] = pressed >> bit & 1 ? 0 : (uint32_t)scale_of(action).most;
        }
        words[TR_INPUT_PRESSED + half] = words[TR_INPUT_RELEASED + half] = 0;
    }
}

void tr_put_input(tr_bit_writer *out, tr_frame_code *code, const uint32_t words[TR_INPUT_WORDS]) {
    bool glides = false;
    for (size_t i = 0; i < TR_GLIDING_WORDS; i++) glides |= words[gliding_word(i)] != code->words[gliding_word(i)];
    if (code->begun && tr_put_flag(out, glides)) {
        for (size_t i = 0; i < TR_GLIDING_WORDS; i++) {
            const uint32_t change = words[gliding_word(i)] - code->words[gliding_word(i)];
            const uint32_t miss = tr_fold_sign(change - guess_of(&code->glides[i]));
            const unsigned low = low_bits_of(&code->glides[i]);
            tr_put_small(out, miss >> low);
            tr_put_bits(out, miss & ((1U << low) - 1), low);
            learn(&code->glides[i], change);
            code->words[gliding_word(i)] += change;
        }
    }
    guess_earlier(code->words);
    tr_put_changes(out, code->words, TR_INPUT_WORDS, words, TR_INPUT_WORDS);
    memcpy(code->words, words, sizeof code->words);
    code->begun = true;
}

void tr_get_input(tr_bit_reader *in, tr_frame_code *code) {
    if (code->begun && tr_get_flag(in)) {
        for (size_t i = 0; i < TR_GLIDING_WORDS; i++) {
            const unsigned low = low_bits_of(&code->glides[i]);
            uint32_t miss = tr_get_small(in, UINT32_MAX >> low) << low;
            miss |= (uint32_t)tr_get_bits(in, low);
            const uint32_t change = tr_unfold_sign(miss) + guess_of(&code->glides[i]);
            learn(&code->glides[i], change);
            code->words[gliding_word(i)] += change;
        }
    }
    guess_earlier(code->words);
    tr_get_changes(in, code->words, TR_INPUT_WORDS);
    code->begun = true;
}

void tr_put_receipt(tr_bit_writer *out, tr_input_receipt receipt, uint32_t frame) {
    if (tr_put_flag(out, receipt.frame)) tr_put_small(out, tr_fold_sign(receipt.frame - frame));
    tr_put_bits(out, receipt.actions, 7);
    tr_put_bits(out, receipt.commands, 16);
}

tr_input_receipt tr_get_receipt(tr_bit_reader *in, uint32_t frame) {
    tr_input_receipt receipt = {0};
    if (tr_get_flag(in)) receipt.frame = frame + tr_unfold_sign(tr_get_small(in, UINT32_MAX));
    receipt.actions = (uint32_t)tr_get_bits(in, 7);
    receipt.commands = (uint16_t)tr_get_bits(in, 16);
    return receipt;
}
