// A world's input, taken out of it and put back exactly: for recordings, and for running a tick again.
#ifndef TROUPE_SIM_KEPT_INPUT_H
#define TROUPE_SIM_KEPT_INPUT_H

#include "base/bytes.h"
#include "world/state.h"

#include <troupe/input.h>

typedef TR_ARRAY(tr_action) tr_actions;

// All zero is empty.
typedef struct tr_kept_input {
    tr_actions actions;
    tr_bytes commands;
} tr_kept_input;

// Copies the input that waits for the next tick, in place of what `kept` held.
void tr_input_keep(const tr_world *w, tr_kept_input *kept);

// Makes that the input of any world, in place of what it had.
void tr_input_put(tr_world *w, const tr_kept_input *kept);

void tr_kept_input_free(tr_kept_input *kept);

// ---- The parts ----

// Actions with smaller numbers than this are the pointer and the view angles, which have no text.
enum { TR_FIRST_NAMED_ACTION = 5 };

static inline bool tr_action_at_rest(tr_action action) {
    return action.value == 0 && !action.pressed && !action.released;
}

// The order of a world's list.
static inline bool tr_action_comes_before(tr_action a, tr_action b) {
    return a.player != b.player ? a.player < b.player : a.name < b.name;
}

// Fails an assertion that names `call` unless there can be such a player.
static inline uint16_t tr_checked_player(int player, const char *call) {
    TR_ASSERT(player >= 0 && player < TR_MAX_PLAYERS, "%s: there is no player %d: they run from 0 to %d", call, player,
              TR_MAX_PLAYERS - 1);
    return (uint16_t)player;
}

// An action that the game need not have, as one that a built-in component listens to: asking logs no warning.
TR_INTERNAL tr_action tr_input_optional(const tr_input *input, const char *action);

// Sets one action with its edges. One at rest leaves the list.
TR_INTERNAL void tr_input_put_action(tr_world *w, tr_action action);

// Appends the waiting commands, in a form that is the same on every machine. No commands give no bytes.
TR_INTERNAL void tr_input_pack_commands(const tr_world *w, tr_bytes *out);

// Sends what tr_input_pack_commands wrote. A command that does not fit this game's types is left out, and the first
// such gives false and an error with no place.
TR_INTERNAL bool tr_input_send_packed(tr_world *w, tr_reader in, tr_error *error);

TR_INTERNAL void tr_input_drop_commands(tr_world *w);

// What tr_hash would give if there were no input.
uint64_t tr_hash_without_input(tr_world *w);

#endif
