// The UI as its host sees it: the host passes on device events, steps and frames, and does what lies outside the world.
// Of a world, the UI writes nothing but commands in its input.
#ifndef TROUPE_UI_UI_H
#define TROUPE_UI_UI_H

#include "base/text.h"

#include <troupe/ui.h>

typedef struct tr_ui tr_ui;

/// A control's value: a number, where a flag is 0 or 1; or text.
typedef struct tr_ui_value {
    float number;
    const char *text; ///< NULL for a number.
} tr_ui_value;

/// All but `context` must be given. Text that a call gives lasts until the next change of what it tells of.
typedef struct tr_ui_host {
    void *context;

    /// Gives false if there is no such setting.
    bool (*get_setting)(void *context, const char *name, tr_ui_value *value);
    void (*set_setting)(void *context, const char *name, tr_ui_value value);

    /// What tr_spelling_hint gives for a setting that there is not.
    const char *(*setting_hint)(void *context, tr_spelling *spelling);

    /// One of the texts that a setting can hold, and what to show for it. NULL past the last.
    const char *(*option)(void *context, const char *setting, size_t index, const char **label);

    /// What to show for a button's control: "" if it has none, and NULL while another is awaited.
    const char *(*binding)(void *context, int player, const tr_rebind_button *button);
    void (*rebind)(void *context, int player, const tr_rebind_button *button);
    void (*reset_controls)(void *context, int player);

    /// The pixels of a render target that a camera of any scene draws. Zero for any other texture.
    tr_vec2 (*target_size)(void *context, tr_texture texture);

    bool (*has_saved)(void *context, tr_name slot);
    void (*tap)(void *context, int player, tr_name action);
    void (*play)(void *context, tr_sound sound);

    /// Asks for typed text, with the caret's place in real pixels; or with NULL, for no more.
    void (*set_typing)(void *context, const tr_rect *caret);
    void (*copy)(void *context, const char *text);

    /// Lets go of all that the game holds, as a modal panel has come up.
    void (*take_over)(void *context);
} tr_ui_host;

/// A scene in its window.
typedef struct tr_ui_scene {
    tr_world *world;
    tr_rect area;  ///< What its canvases fill, in real pixels.
    bool paused;   ///< No tick is coming, so only what acts outside the world can be used.
    bool by_turns; ///< A command costs a tick, so a button that acts only outside the world sends none.
    bool covered;  ///< It is only drawn.
} tr_ui_scene;

/// Whether a world has an active canvas. The `area` of one that has none is not looked at.
bool tr_ui_shows(const tr_world *w);

/// Copies `host`. The caller destroys the result; NULL does nothing there.
tr_ui *tr_ui_create(const tr_ui_host *host);
void tr_ui_destroy(tr_ui *ui);

// ---- Input. What gives true was taken, and is not for the game. ----

typedef enum tr_ui_key {
    TR_UI_KEY_OTHER, ///< Any other key, button or axis.
    TR_UI_KEY_LEFT,
    TR_UI_KEY_RIGHT,
    TR_UI_KEY_UP,
    TR_UI_KEY_DOWN,
    TR_UI_KEY_TAB,
    TR_UI_KEY_PAGE_UP,
    TR_UI_KEY_PAGE_DOWN,
    TR_UI_KEY_BACKSPACE,
    TR_UI_KEY_DELETE, ///< The last that repeats.
    TR_UI_KEY_HOME,
    TR_UI_KEY_END,
    TR_UI_KEY_SELECT_ALL,
    TR_UI_KEY_COPY,
    TR_UI_KEY_CUT,
    TR_UI_KEY_ACCEPT,
    TR_UI_KEY_SPACE,
    TR_UI_KEY_BACK,
    TR_UI_KEY_START, ///< What opens a pause menu on a gamepad is expected to close it.
} tr_ui_key;

typedef struct tr_ui_stroke {
    tr_ui_key key;
    bool shift, gamepad;
    bool repeat; ///< The UI repeats keys by itself, so a host leaves this false.
} tr_ui_stroke;

bool tr_ui_key_down(tr_ui *ui, const tr_ui_scene *scene, tr_ui_stroke stroke);
void tr_ui_key_up(tr_ui *ui, tr_ui_key key);

/// One axis of the stick that moves the focus: 0 for x or 1 for y, with right and down positive.
bool tr_ui_stick(tr_ui *ui, const tr_ui_scene *scene, int axis, float value);

/// The pointer's place in real pixels; its buttons, of which only the primary one works widgets; and its wheel, in
/// notches to the right and down.
void tr_ui_point(tr_ui *ui, tr_vec2 pointer);
bool tr_ui_pointer_down(tr_ui *ui, const tr_ui_scene *scene, bool primary);
void tr_ui_pointer_up(tr_ui *ui, const tr_ui_scene *scene);
bool tr_ui_wheel(tr_ui *ui, const tr_ui_scene *scene, tr_vec2 notches);

/// Text that was typed or pasted; and what an input method is composing, with its cursor in bytes.
bool tr_ui_type(tr_ui *ui, const tr_ui_scene *scene, const char *text);
bool tr_ui_compose(tr_ui *ui, const char *text, size_t cursor);

/// Forgets what is held, without acting on it: for when the window loses the focus.
void tr_ui_let_go(tr_ui *ui);

/// Uses the widget of that name as a player would: presses it, or gives it `value` unless that is NULL. Gives false and
/// an error with no place if no such widget can be used now.
bool tr_ui_use(tr_ui *ui, const tr_ui_scene *scene, const char *name, const tr_ui_value *value, tr_error *error);

// ---- Time ----

/// Once a step, after its events and before its tick. `dt` is in real seconds.
void tr_ui_step(tr_ui *ui, const tr_ui_scene *scene, float dt);

/// Draws the scene's canvases in screen space. A frame with no `dt` shows where each transition ends.
void tr_ui_draw(tr_ui *ui, const tr_ui_scene *scene, tr_frame *frame);

#endif
