// Input: the only way into a simulation. For each player, a tick has named actions, a pointer, view angles and
// commands. The calls belong to the thread that has the world.
#ifndef TROUPE_INPUT_H
#define TROUPE_INPUT_H

#include <troupe/detail/component.h>

/// Gives the object's `on_input` hooks another player's input than the first's.
TR_STRUCT(tr_controlled, (uint8_t, player));

TR_BEGIN_C_

/// Players are numbered from 0, and below this.
enum { TR_MAX_PLAYERS = 256 };

// ---- Reading, from hooks and systems. A tr_input is one player's, and lives as long as its world. ----

/// A player's input; and through one player's, such as a system's input term, another's.
TR_API const tr_input *tr_input_of(const tr_world *w, int player);
TR_API const tr_input *tr_input_for(const tr_input *input, int player);

/// An action's value: 0 or 1 for a button, between -1 and 1 for an axis. One that was never set is 0.
TR_API float tr_axis(const tr_input *input, const char *action);

/// Whether its value is not zero; whether it left zero since the last tick; and whether it came back to it. After a
/// quick tap, both of the last two are true.
TR_API bool tr_held(const tr_input *input, const char *action);
TR_API bool tr_pressed(const tr_input *input, const char *action);
TR_API bool tr_released(const tr_input *input, const char *action);

/// The pointer in world space, and the view angles (yaw and pitch, in radians).
TR_API tr_vec2 tr_pointer(const tr_input *input);
TR_API tr_vec2 tr_view_angles(const tr_input *input);

/// Loops over this tick's commands of type T from this player, in the order sent, as `it`.
#define tr_each_command(input, T, it) TR_EACH_COMMAND_(TR_UNIQUE_, input, T, it)

// ---- Writing. Input is part of the state, so a rewind brings back what was held then. ----
// What is written is for the next tick: between ticks, or for a bot, from a hook or a system that has the world.

/// Says that the game has this action. Once any was declared, asking for another logs a warning, once, with the nearest
/// spelling. It is no part of the state.
TR_API void tr_input_declare(tr_world *w, const char *action);

/// Sets an action's value, which holds until it is set again. One that is not finite counts as 0.
TR_API void tr_input_set(tr_world *w, int player, const char *action, float value);
TR_API void tr_input_set_pointer(tr_world *w, int player, tr_vec2 pointer);
TR_API void tr_input_set_view_angles(tr_world *w, int player, tr_vec2 angles);

/// As tr_input_set, but it is never a press: for a key that went down before this world began to listen.
TR_API void tr_input_hold(tr_world *w, int player, const char *action, float value);

/// `tr_input_send(w, player, T, .field = value, ...)` adds a command, which can be any TR_STRUCT, to the next tick.
#define tr_input_send(w, player, ...) \
    (TR_CALL2_(tr_input_send_value, tr_world *, w, int, player, TR_TYPE, __VA_ARGS__, ))
TR_API void tr_input_send_value(tr_world *w, int player, const tr_type *type, const void *command);

typedef struct tr_command_cursor_ {
    const tr_input *input;
    size_t next;
} tr_command_cursor_;
TR_API const void *tr_next_command_(tr_command_cursor_ *cursor, const tr_type *type);

TR_END_C_

#define TR_EACH_COMMAND_(v, from, T, it) \
    for (tr_command_cursor_ v = {from, 0}; v.input; v.input = NULL) \
        for (const T *it; (it = (const T *)tr_next_command_(&v, TR_TYPE(T))) != NULL;)

#endif
