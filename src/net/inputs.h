// A player's input on its way to the server: a frame of actions for each tick, and a stream of commands.
//
// Each packet has every frame and command that is not yet acknowledged, so a loss costs no round trip. A frame that is
// late is passed over. A command never is: it runs late.
#ifndef TROUPE_NET_INPUTS_H
#define TROUPE_NET_INPUTS_H

#include "net/delta.h"
#include "net/realm.h"

/// An action's place among a client's. The first four are the pointer and the view angles.
enum { TR_FIRST_ACTION = 4, TR_MAX_SENT_ACTIONS = 64 };

/// The words of a frame. The edges have a bit for each action.
enum {
    TR_INPUT_LAG, // in instants: how far behind this frame the puppets stood when it was given
    TR_INPUT_PRESSED,
    TR_INPUT_RELEASED = TR_INPUT_PRESSED + 2,
    TR_INPUT_VALUES = TR_INPUT_RELEASED + 2,
    TR_INPUT_WORDS = TR_INPUT_VALUES + TR_MAX_SENT_ACTIONS,
};

enum { TR_INPUT_FRAMES = 128 }; // that either side keeps

typedef struct tr_input_frame {
    uint32_t frame;
    uint32_t words[TR_INPUT_WORDS];
} tr_input_frame;

typedef struct tr_action_table {
    uint64_t names[TR_MAX_SENT_ACTIONS]; // zero for one that the server will not have
    uint32_t count;
} tr_action_table;

typedef struct tr_sent_command {
    tr_held_state *state;
    uint32_t frame;
} tr_sent_command;

/// What a server has, as each snapshot tells.
typedef struct tr_input_receipt {
    uint32_t frame; // the newest, or zero
    uint32_t actions;
    uint16_t commands; // counted with wrapping
} tr_input_receipt;

// ---- inputs.c ----

void tr_action_table_init(tr_action_table *table);

/// Takes player 0's actions, rounded as they will travel. The table learns those that are new.
void tr_input_frame_take(tr_input_frame *frame, const tr_world *w, tr_action_table *table);

/// Makes them a player's, held to their ranges.
void tr_input_frame_give(const tr_input_frame *frame, tr_world *w, const tr_action_table *table, int player);

static inline void tr_input_frame_drop_edges(tr_input_frame *frame) {
    memset(frame->words + TR_INPUT_PRESSED, 0, (TR_INPUT_VALUES - TR_INPUT_PRESSED) * sizeof *frame->words);
}

/// The lag, the pointer and the view angles change a little in every frame, and so have a code of their own.
enum { TR_GLIDING_WORDS = 1 + TR_FIRST_ACTION };

/// Codes the frames of one packet, each against the one before it there. All zero is its start.
typedef struct tr_frame_code {
    uint32_t words[TR_INPUT_WORDS]; // of the last frame
    bool begun;
    struct tr_glide {
        uint32_t change, scale; // the last change, and about how large the folded misses have been
        bool steady;            // the change before that would have been a better guess than none
    } glides[TR_GLIDING_WORDS];
} tr_frame_code;

void tr_put_input(tr_bit_writer *out, tr_frame_code *code, const uint32_t words[TR_INPUT_WORDS]);

/// Leaves the frame in the code's `words`.
void tr_get_input(tr_bit_reader *in, tr_frame_code *code);

void tr_put_receipt(tr_bit_writer *out, tr_input_receipt receipt, uint32_t frame);
tr_input_receipt tr_get_receipt(tr_bit_reader *in, uint32_t frame);

// ---- outgoing.c: the client's side ----

enum { TR_MAX_COMMAND_WORDS = 1 << 13, TR_SMALL_COMMAND_WORDS = 96, TR_COMMANDS_AT_ONCE = 64 };

typedef struct tr_outgoing {
    tr_action_table actions;
    tr_input_frame frames[TR_INPUT_FRAMES];
    uint32_t newest;
    TR_ARRAY(tr_sent_command) commands; // from the receipt's on
    bool large_sent;                    // the first of those has gone as a message
    tr_input_receipt receipt;
} tr_outgoing;

/// Holds the command too. False if too many wait.
bool tr_outgoing_add_command(tr_outgoing *out, tr_held_state *command, uint32_t frame);
void tr_outgoing_take_receipt(tr_outgoing *out, tr_state_pool *pool, tr_input_receipt receipt);
void tr_outgoing_write(const tr_outgoing *out, const tr_schema *schema, tr_bit_writer *bits);

/// A command that is too large for that goes as a reliable message when its turn comes. False if none is due.
bool tr_outgoing_write_large(tr_outgoing *out, const tr_schema *schema, tr_bit_writer *bits);

void tr_outgoing_free(tr_outgoing *out, tr_state_pool *pool);

// ---- incoming.c: the server's side ----

typedef struct tr_incoming {
    tr_action_table actions;
    tr_input_frame frames[TR_INPUT_FRAMES];
    tr_input_frame now;             // as last given to the world, or a late one that is newer
    uint32_t late[TR_INPUT_VALUES]; // the edges of frames that came too late, for the next tick
    uint32_t starved_for;
    float spent; // the words of its recent commands
    TR_ARRAY(tr_sent_command) commands;
    tr_input_receipt receipt;
} tr_incoming;

/// `frame` is the next that the server runs. Each gives false for what is damaged.
bool tr_incoming_read(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits, uint32_t frame);
bool tr_incoming_read_large(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits, uint32_t frame);
bool tr_incoming_read_unreliable(tr_incoming *in, tr_realm *realm, tr_bit_reader *bits);

/// Makes `now` the input of `frame`. False if that has not come, and what was held goes on.
bool tr_incoming_advance(tr_incoming *in, uint32_t frame, float dt);

/// Gives the world `now` and the commands that are due, whose references `codec` resolves.
void tr_incoming_give(tr_incoming *in, tr_realm *realm, const tr_codec *codec, int player, uint32_t frame);

/// Leaves it as for a new client.
void tr_incoming_clear(tr_incoming *in, tr_state_pool *pool);

#endif
