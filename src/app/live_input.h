// Input as it is now, outside any world. Devices and scripts change it at any time, each step takes its share of the
// changes, and a step that ticks hands them to the world.
#ifndef TROUPE_APP_LIVE_INPUT_H
#define TROUPE_APP_LIVE_INPUT_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include <troupe/controls.h>
#include <troupe/input.h>

/// One action of one player.
typedef struct tr_live_action {
    tr_name name;
    int player;
    tr_action_state now; ///< As of this step.
    float press;         // the value that this step's press had
    float repeat_in;     // seconds
    TR_ARRAY(float) changes;
    size_t taken; // how many of the changes earlier steps took
} tr_live_action;

/// A player's pointer or view angles.
typedef struct tr_live_aim {
    bool given;
    tr_vec2 value;
} tr_live_aim;

typedef struct tr_live_command {
    int player;
    const tr_type *type;
    const void *value;
} tr_live_command;

/// All zero is the start.
typedef struct tr_live_input {
    TR_ARRAY(tr_live_action) actions;
    tr_map index; // from a player and a name to a place in `actions`
    tr_live_aim pointers[TR_MAX_PLAYERS], view_angles[TR_MAX_PLAYERS];
    int aiming_players;         // those from here on have given neither
    tr_vec2 turn, turn_of_step; // of the first player's view: what waits, and what this step has taken
    TR_ARRAY(tr_live_command) commands;
    tr_arena command_values;
    bool new_world; ///< The next tick is another world's than the last, so what is held already is no press to it.
} tr_live_input;

void tr_live_input_free(tr_live_input *input);

void tr_live_input_action(tr_live_input *input, int player, tr_name action, float value);
void tr_live_input_pointer(tr_live_input *input, int player, tr_vec2 pointer);

/// View angles are the world's, and go back in time with it. They are set by the next tick, or turned from what they
/// are by the next step, if that ticks.
void tr_live_input_view_angles(tr_live_input *input, int player, tr_vec2 angles);
void tr_live_input_turn(tr_live_input *input, tr_vec2 by);

/// Copies a command, for the next tick.
void tr_live_input_send(tr_live_input *input, int player, const tr_type *type, const void *command);

/// Starts a step of `dt` seconds. It takes at most one press and one release of each action, and leaves the rest to
/// later steps.
void tr_live_input_step(tr_live_input *input, float dt);

/// An action as of this step, or one at rest if it never changed. Valid until the next change.
const tr_live_action *tr_live_input_find(const tr_live_input *input, int player, const char *action);

/// Puts all at rest; and makes one of the first player's actions what a recording says it was in a step.
void tr_live_input_rest(tr_live_input *input);
void tr_live_input_show(tr_live_input *input, tr_name action, tr_action_state state);

/// Gives the world this step's input and the waiting commands, whatever it held before: it may be fresh, or rewound.
void tr_live_input_apply(tr_live_input *input, tr_world *w);

/// For an online match, whose other players are not this machine's: gives it the first player's alone; or lets go of
/// that player's actions, while a menu has them.
void tr_live_input_apply_first(tr_live_input *input, tr_world *w);
void tr_live_input_withhold(const tr_live_input *input, tr_world *w);

#endif
