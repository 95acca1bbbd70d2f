// One client's input at the server. However much it sends, it gets one frame and a few commands in each tick, and what
// waits for it is bounded.
#include "net/inputs.h"

#include "base/hash.h"
#include "sim/kept_input.h"

enum {
    MOST_FRAMES = 64,   // in a packet
    MOST_COMMANDS = 64, // that wait. More are not acknowledged, and so come again
    COMMANDS_PER_TICK = 16,
    MOST_LATE = 8, // frames, for a press still to count
};

// In words: what a client's commands may take in a second, and at once. A list of zeros takes next to nothing to send.
static const float COMMAND_RATE = 4096, COMMAND_BURST = 2 * TR_MAX_COMMAND_WORDS;

// After so many seconds of silence a player lets go of everything.
static const float PATIENCE = 1;

// ---- Reading ----

static bool is_allowed(const tr_world *w, uint64_t name) {
    return name >= TR_FIRST_NAMED_ACTION && name != tr_name_hash(TR_NET_CONNECTED).hash &&
           (w->declared_actions.count == 0 || tr_map_get(&w->declared_actions, name, NULL));
}

static void read_names(tr_incoming *in, const tr_world *w, tr_bit_reader *bits) {
    const uint32_t count = tr_get_small(bits, TR_MAX_SENT_ACTIONS),
                   first = count ? tr_get_small(bits, TR_MAX_SENT_ACTIONS - count) : 0;
    for (uint32_t i = first; i < first + count; i++) {
        uint64_t name = tr_get_word(bits);
        name |= (uint64_t)tr_get_word(bits) << 32;
        if (i == in->actions.count && !bits->failed)
            in->actions.names[in->actions.count++] = is_allowed(w, name) ? name : 0;
    }
    in->receipt.actions = in->actions.count;
}

// A late frame is still the latest word on what is held, and its presses did happen.
static void take_frame(tr_incoming *in, const tr_input_frame *input, uint32_t next) {
    if (input->frame >= next) {
        in->frames[input->frame % TR_INPUT_FRAMES] = *input;
        return;
    }
    for (int i = TR_INPUT_PRESSED; i < TR_INPUT_VALUES && next - input->frame <= MOST_LATE; i++)
        in->late[i] |= input->words[i];
    if (input->frame > in->now.frame) {
        in->now = *input;
        in->starved_for = 0;
    }
}

static void read_frames(tr_incoming *in, tr_bit_reader *bits, uint32_t newest, uint32_t next) {
    const uint32_t had = in->receipt.frame;
    const bool in_reach = newest < next + TR_INPUT_FRAMES && newest >= TR_FIRST_FRAME;
    tr_input_frame input = {newest, {0}};
    for (tr_frame_code code = {0}; tr_get_flag(bits); input.frame--) {
        tr_get_input(bits, &code);
        if (newest - input.frame >= MOST_FRAMES) tr_bits_fail(bits);
        if (bits->failed || !in_reach || input.frame <= had) continue;
        memcpy(input.words, code.words, sizeof input.words);
        take_frame(in, &input, next);
        in->receipt.frame = newest;
    }
}

static bool read_command(tr_realm *realm, tr_bit_reader *bits, size_t most) {
    tr_get_state(bits, realm->schema, NULL, most, &realm->words, NULL);
    return !bits->failed && tr_is_message_state(realm->schema, realm->words.at, realm->words.count);
}

static void keep_command(tr_incoming *in, tr_realm *realm, uint32_t frame, uint32_t next) {
    tr_array_push(&in->commands, (tr_sent_command){tr_state_make(realm->pool, &realm->words, NULL),
                                                   frame < next + TR_INPUT_FRAMES ? frame : next});
}

bool tr_incoming_read(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits, uint32_t frame) {
    read_names(in, realm->w, bits);
    const uint32_t newest = tr_get_word(bits);
    read_frames(in, bits, newest, frame);
    if (!tr_get_flag(bits)) return !bits->failed;
    for (uint16_t number = (uint16_t)tr_get_bits(bits, 16), read = 0; tr_get_flag(bits); number++) {
        if (++read > TR_COMMANDS_AT_ONCE) return false;
        const uint32_t due = newest - tr_get_small(bits, newest);
        if (!read_command(realm, bits, TR_SMALL_COMMAND_WORDS)) return false;
        if (number != in->receipt.commands || in->commands.count >= MOST_COMMANDS) continue;
        keep_command(in, realm, due, frame);
        in->receipt.commands++;
    }
    return !bits->failed;
}

// It will not come again, and an honest client sends one at a time, so there is room to spare for it.
bool tr_incoming_read_large(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits, uint32_t frame) {
    if (tr_get_bits(bits, 16) != in->receipt.commands) return false;
    in->receipt.commands++;
    const uint32_t due = tr_get_word(bits);
    if (in->commands.count >= 2 * MOST_COMMANDS || !read_command(realm, bits, TR_MAX_COMMAND_WORDS)) return false;
    keep_command(in, realm, due, frame);
    return true;
}

bool tr_incoming_read_unreliable(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits) {
    if (in->commands.count >= MOST_COMMANDS || !read_command(realm, bits, TR_MAX_COMMAND_WORDS)) return false;
    keep_command(in, realm, 0, 0);
    return true;
}

// ---- Playing ----

static void let_go(tr_incoming *in) {
    for (uint32_t i = TR_FIRST_ACTION; i < TR_MAX_SENT_ACTIONS; i++) {
        if (in->now.words[TR_INPUT_VALUES + i]) in->now.words[TR_INPUT_RELEASED + i / 32] |= 1U << i % 32;
        in->now.words[TR_INPUT_VALUES + i] = 0;
    }
}

bool tr_incoming_advance(tr_incoming *in, uint32_t frame, float dt) {
    const tr_input_frame *input = &in->frames[frame % TR_INPUT_FRAMES];
    if (input->frame == frame) {
        in->now = *input;
        in->starved_for = 0;
    } else {
        tr_input_frame_drop_edges(&in->now);
        if ((float)++in->starved_for * dt > PATIENCE) let_go(in);
    }
    for (int i = TR_INPUT_PRESSED; i < TR_INPUT_VALUES; i++) in->now.words[i] |= in->late[i];
    memset(in->late, 0, sizeof in->late);
    return input->frame == frame;
}

void tr_incoming_give(tr_incoming *in, tr_realm *realm, const tr_codec *codec, int player, uint32_t frame) {
    tr_input_frame_give(&in->now, realm->w, &in->actions, player);
    in->spent = tr_approach(in->spent, 0, COMMAND_RATE * tr_dt(realm->w));
    for (int i = 0; i < COMMANDS_PER_TICK && in->spent < COMMAND_BURST; i++) {
        if (!in->commands.count || in->commands.at[0].frame > frame) break;
        in->spent += (float)in->commands.at[0].state->count;
        tr_conform_command(realm, codec, player, in->commands.at[0].state);
        tr_state_drop(realm->pool, in->commands.at[0].state);
        tr_array_remove(&in->commands, 0);
    }
}

void tr_incoming_clear(tr_incoming *in, tr_state_pool *pool) {
    while (in->commands.count) tr_state_drop(pool, tr_array_pop(&in->commands).state);
    tr_array_free(&in->commands);
    memset(in, 0, sizeof *in);
    tr_action_table_init(&in->actions);
}
