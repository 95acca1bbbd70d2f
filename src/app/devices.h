// From devices to actions. An event, from the window or from a script, is offered in turn to a rebinding that waits,
// to the filter, to typing, and last to the bindings.
#ifndef TROUPE_APP_DEVICES_H
#define TROUPE_APP_DEVICES_H

#include "app/bindings.h"
#include "platform/device_event.h"

/// Who does not hear of a control until it has come back to rest.
typedef enum tr_hidden { TR_HIDDEN_FROM_NONE, TR_HIDDEN_FROM_GAME, TR_HIDDEN_FROM_ALL } tr_hidden;

/// The keyboard with the mouse, or one gamepad.
typedef struct tr_control_source {
    uint64_t pad, identity;
    tr_pad_kind pad_kind;
    int player;                                           ///< Negative for a spare pad.
    float raw[TR_CONTROL_COUNT], heard[TR_CONTROL_COUNT]; ///< As it is, and as the game is to think.
    uint8_t hidden[TR_CONTROL_COUNT];
} tr_control_source;

typedef struct tr_device_player {
    tr_bindings bindings;
    uint64_t pad_identity; ///< Of the last that it had.
    tr_pad_kind pad_kind;
    bool used_pad; ///< More lately than the keyboard.
    bool has_pad, connected;
} tr_device_player;

/// Sees every event before the game does, and gives true to consume it. The game never hears the release of a press
/// that was consumed, and always hears that of one that was not. A stick or a trigger that is consumed is at rest to
/// the game until it really is. What is held when the focus or a pad is lost is released just after that event.
typedef bool tr_device_filter(tr_app *app, const tr_device_event *event);

/// A script's `ui` line. With neither a number nor a text, it presses the widget.
typedef struct tr_script_widget {
    int player;
    const char *name;
    bool has_number;
    double number;
    const char *text; ///< Or NULL.
    const char *file;
    int line;
} tr_script_widget;

typedef struct tr_devices {
    tr_device_filter *filter; ///< The UI's, unless a test has put in its own.

    tr_control_source keyboard;
    TR_ARRAY(tr_control_source) pads;
    tr_device_player players[TR_MAX_LOCAL_PLAYERS];
    int player_count;

    tr_vec2 pointer, game_pointer; ///< In pixels: where it is, and where the game last heard that it was.
    bool pointing, captured;       ///< The mouse has the first player's pointer; it turns their view.

    bool typing;
    int typist;
    tr_text composition;

    tr_rebinding rebinding;
    tr_rebind rebind;    ///< The one that waits.
    uint64_t rebind_end; ///< The step that it gives up in.
} tr_devices;

// ---- devices.c ----

void tr_app_open_devices(tr_app *app);
void tr_app_close_devices(tr_app *app);

/// Takes the window's events.
void tr_app_poll(tr_app *app);

void tr_app_take_event(tr_app *app, const tr_device_event *event);

/// At a step's start: plays the script's lines for it, and deals the step its input.
void tr_app_take_input(tr_app *app);

/// Releases all that the game holds on any device. It stays released until it is pressed anew.
void tr_app_release_controls(tr_app *app);

/// The same for one device, which the actions show once they are worked out.
void tr_control_source_release(tr_control_source *source);

/// Brings the live input into line with the controls, the bindings and who has which pad.
void tr_app_work_out_actions(tr_app *app);

/// Gives a window that has just opened what was asked of it before.
void tr_app_ready_window(tr_app *app);

// ---- pads.c ----

/// The pad of that number, or NULL. Valid until one is added or removed.
tr_control_source *tr_devices_pad(const tr_devices *devices, uint64_t pad);

tr_control_source *tr_devices_add_pad(tr_devices *devices, const tr_device_event *added);
void tr_devices_remove_pad(tr_devices *devices, uint64_t pad);

/// Gives a spare pad to a player who has none, if there is one.
void tr_devices_seat(tr_devices *devices, tr_control_source *pad);

bool tr_devices_has_pad(const tr_devices *devices, int player);

/// Plays a cue if it is a tr_rumble.
void tr_app_rumble(tr_app *app, const tr_cue *cue);

// ---- typing.c ----

/// Text on one line, in UTF-8 and within the limit, which the caller frees.
char *tr_typed_clean(const char *text);

/// Gives whether typing took the event.
bool tr_app_type(tr_app *app, const tr_device_event *event);

// ---- rebind.c ----

/// Offers a control that has just been pushed to the rebinding that waits.
void tr_app_capture_control(tr_app *app, const tr_device_event *event, const tr_control_source *source);

#endif
