// The input that a client has given and its server has yet to acknowledge.
#include "net/inputs.h"

enum { MOST_COMMANDS = 1024, MOST_FRAMES = 48, NAMES_AT_ONCE = 16, ENDING_BITS = 32 };

bool tr_outgoing_add_command(tr_outgoing *out, tr_held_state *command, uint32_t frame) {
    if (out->commands.count >= MOST_COMMANDS) return false;
    tr_array_push(&out->commands, (tr_sent_command){tr_state_hold(command), frame});
    return true;
}

void tr_outgoing_take_receipt(tr_outgoing *out, tr_state_pool *pool, tr_input_receipt receipt) {
    if (receipt.frame <= out->newest) out->receipt.frame = receipt.frame;
    if (receipt.actions <= out->actions.count) out->receipt.actions = receipt.actions;
    const uint16_t taken = (uint16_t)(receipt.commands - out->receipt.commands);
    if (taken == 0 || taken > out->commands.count) return;
    for (size_t i = 0; i < taken; i++) tr_state_drop(pool, out->commands.at[i].state);
    memmove(out->commands.at, out->commands.at + taken, (out->commands.count -= taken) * sizeof *out->commands.at);
    out->receipt.commands = receipt.commands;
    out->large_sent = false;
}

static void put_names(const tr_outgoing *out, tr_bit_writer *bits) {
    const uint32_t first = out->receipt.actions < TR_FIRST_ACTION ? TR_FIRST_ACTION : out->receipt.actions;
    const uint32_t unknown = out->actions.count - first, count = unknown < NAMES_AT_ONCE ? unknown : NAMES_AT_ONCE;
    tr_put_small(bits, count);
    if (count) tr_put_small(bits, first);
    for (uint32_t i = first; i < first + count; i++) {
        tr_put_bits(bits, (uint32_t)out->actions.names[i], 32);
        tr_put_bits(bits, out->actions.names[i] >> 32, 32);
    }
}

// Newest first, each against the one after it, so that what does not fit is the oldest.
static void put_frames(const tr_outgoing *out, tr_bit_writer *bits) {
    tr_frame_code code = {0};
    for (uint32_t frame = out->newest; frame > out->receipt.frame && out->newest - frame < MOST_FRAMES; frame--) {
        const tr_input_frame *input = &out->frames[frame % TR_INPUT_FRAMES];
        if (input->frame != frame) break;
        const size_t start = bits->count;
        tr_put_flag(bits, true);
        tr_put_input(bits, &code, input->words);
        if (bits->count > bits->capacity / 2) {
            bits->count = start;
            break;
        }
    }
    tr_put_flag(bits, false);
}

static void put_commands(const tr_outgoing *out, const tr_schema *schema, tr_bit_writer *bits) {
    if (!tr_put_flag(bits, out->commands.count)) return;
    tr_put_bits(bits, out->receipt.commands, 16);
    for (size_t i = 0; i < out->commands.count && i < TR_COMMANDS_AT_ONCE; i++) {
        if (out->commands.at[i].state->count > TR_SMALL_COMMAND_WORDS) break;
        const size_t start = bits->count;
        tr_put_flag(bits, true);
        tr_put_small(bits, out->newest - out->commands.at[i].frame);
        tr_put_state(bits, schema, NULL, out->commands.at[i].state, NULL);
        if (bits->count + ENDING_BITS > bits->capacity) {
            bits->count = start;
            break;
        }
    }
    tr_put_flag(bits, false);
}

void tr_outgoing_write(const tr_outgoing *out, const tr_schema *schema, tr_bit_writer *bits) {
    put_names(out, bits);
    tr_put_bits(bits, out->newest, 32);
    put_frames(out, bits);
    put_commands(out, schema, bits);
}

bool tr_outgoing_write_large(tr_outgoing *out, const tr_schema *schema, tr_bit_writer *bits) {
    if (out->large_sent || !out->commands.count || out->commands.at[0].state->count <= TR_SMALL_COMMAND_WORDS)
        return false;
    tr_put_bits(bits, out->receipt.commands, 16);
    tr_put_bits(bits, out->commands.at[0].frame, 32);
    tr_put_state(bits, schema, NULL, out->commands.at[0].state, NULL);
    return out->large_sent = true;
}

void tr_outgoing_free(tr_outgoing *out, tr_state_pool *pool) {
    while (out->commands.count) tr_state_drop(pool, tr_array_pop(&out->commands).state);
    tr_array_free(&out->commands);
}
