// The players' devices, from outside the world: gamepads, the captured mouse, typing, and changing the controls while
// the game runs. Call what changes them from `on_start`, `between_ticks` or your own loop. All work with no window,
// where an input script can stand for the devices. They belong to the app's thread.
#ifndef TROUPE_CONTROLS_H
#define TROUPE_CONTROLS_H

#include <troupe/game.h>

/// A cue that shakes a player's gamepad: `tr_emit(w, o, tr_rumble, .player = 1)`.
TR_BUILTIN_STRUCT(tr_rumble,
    (uint8_t, player)
    (float,   low,     .init = 0.5f, .min = 0, .max = 1, .doc = "The heavy motor")
    (float,   high,    .init = 0.5f, .min = 0, .max = 1, .doc = "The light motor")
    (float,   seconds, .init = 0.2f, .min = 0, .max = 60)
);

/// A command with what a player has typed. Long text comes as several, each of whole characters.
TR_ENUM(tr_typed_kind, TR_TYPED_TEXT, TR_TYPED_BACKSPACE, TR_TYPED_ENTER, TR_TYPED_ESCAPE);
TR_BUILTIN_STRUCT(tr_typed, (tr_typed_kind, kind) (char, text[32]));

/// Actions that the engine drives: `tr_released(input, TR_HAS_PAD)` says that a player's gamepad was pulled out. In a
/// game of several players, one is connected who has a gamepad or any key.
#define TR_HAS_PAD "@pad"
#define TR_CONNECTED "@connected"

TR_BEGIN_C_

/// The most players that one machine's devices can drive, and the most bytes that one paste brings.
enum { TR_MAX_LOCAL_PLAYERS = 16, TR_PASTE_MAX_SIZE = 16384 };

// ---- Players, gamepads and the mouse ----

/// Any player's action in this step, whether or not it ticks: what tr_app_axis, tr_app_pressed, tr_app_released and
/// tr_app_repeated tell of the first player's. A replay has only the first player's.
typedef struct tr_action_state {
    float value;
    bool pressed, released, repeated;
} tr_action_state;
TR_API tr_action_state tr_app_action(const tr_app *app, int player, const char *action);

/// Lets two players trade gamepads, though either may have none.
TR_API void tr_app_swap_pads(tr_app *app, int player, int other);

/// While the pointer is captured it is hidden and held in the window, and the mouse turns the first player's view
/// angles: yaw to the left, from -pi to pi, and pitch upwards, to just short of straight up and down.
TR_API void tr_app_capture_pointer(tr_app *app, bool captured);

/// Sets the view angles that the mouse turns from.
TR_API void tr_app_set_view_angles(tr_app *app, int player, tr_vec2 angles);

/// `tr_app_send(app, player, T, .field = value, ...)` adds a command to the next tick, whichever step and world has it.
/// The value is copied, so T can have no list or tr_string.
#define tr_app_send(app, player, ...) (TR_CALL2_(tr_app_send_value, tr_app *, app, int, player, TR_TYPE, __VA_ARGS__, ))
TR_API void tr_app_send_value(tr_app *app, int player, const tr_type *type, const void *command);

// ---- Typing ----

/// From now on the keyboard drives no action, and what is typed or pasted reaches the ticks as that player's tr_typed
/// commands. Enter and Escape are sent too, and stop the typing.
TR_API void tr_app_start_typing(tr_app *app, int player);
TR_API void tr_app_stop_typing(tr_app *app);
TR_API bool tr_app_typing(const tr_app *app);

/// What an input method has under way, such as "ni hao", to draw after the text; or "". Valid until the next step.
TR_API const char *tr_app_composition(const tr_app *app);

/// Where the caret is, in the window's real pixels, for an input method to show its choices beside.
TR_API void tr_app_set_typing_area(tr_app *app, tr_rect pixels);

/// For hooks: adds the command's text to a string, as far as whole characters fit, or erases its last character.
TR_API void tr_typed_edit(const tr_typed *typed, char *text, size_t capacity);

// ---- Bindings ----
// An `action` here is one direction of an action: "jump", or "move-" and "move+". Changes go to the player's settings.

/// A kind of device that controls are on.
typedef enum tr_input_device {
    TR_ANY_DEVICE,
    TR_KEYBOARD, ///< With the mouse.
    TR_GAMEPAD,
} tr_input_device;

/// Its texts last as long as the process.
typedef struct tr_control_info {
    const char *name;  ///< As in troupe.json: "w", "pad.south", "pad.left_x-". NULL for none.
    const char *label; ///< For the player, by the keyboard's layout and the pad's kind: "Z", "Cross". "" for none.
    tr_input_device device;
} tr_control_info;

/// One of a player's controls for an action, from 0 until there is none. With TR_ANY_DEVICE, those of the device that
/// the player used last come first, so the first suits a prompt.
TR_API tr_control_info tr_app_control(const tr_app *app, int player, const char *action, tr_input_device device,
                                      int index);

/// What to tell the first player to press: the label of its first control for an action, on the device that it used
/// last. "" if it has none. The text lasts as long as the process.
TR_API const char *tr_app_prompt(const tr_app *app, const char *action);

/// A change to an action's controls. The new one takes the place of all that the action has on that device. Another
/// action that had it loses it, and if that was its last on the device, gets the first that was replaced. Two actions
/// that share a control in troupe.json may share any.
typedef struct tr_rebind {
    const char *action;
    int player;
    tr_input_device device; ///< Where to listen.
    bool add;               ///< Keeps the action's other controls.
    bool share;             ///< Leaves the control to other actions too.
} tr_rebind;

/// Waits for the next key, button, turn of the wheel or push of a stick, and binds it. Meanwhile the devices drive
/// nothing. Escape, a button of the other device, losing the focus and ten idle seconds all cancel. Other players'
/// gamepads are ignored if this one has their own. Gives false, after a warning, if there is no such action or player.
TR_API bool tr_app_rebind(tr_app *app, const tr_rebind *rebind);
TR_API void tr_app_cancel_rebind(tr_app *app);

/// Binds a control by its name, at once. NULL takes away the action's controls on `device`.
TR_API bool tr_app_bind(tr_app *app, const tr_rebind *rebind, const char *control);

/// How the latest rebinding stands. Its texts last as long as the process, and are never NULL.
typedef struct tr_rebinding {
    bool waiting, cancelled;
    const char *action;
    int player;
    tr_input_device device;
    const char *taken_from; ///< The action that lost the control, or "".
    int taken_from_player;
} tr_rebinding;
TR_API tr_rebinding tr_app_rebinding(const tr_app *app);

/// Goes back to troupe.json's controls: for a direction, for both of an action, or with NULL for all of the player's.
TR_API void tr_app_reset_controls(tr_app *app, int player, const char *action);

TR_END_C_

#endif
