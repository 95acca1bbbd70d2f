// Tools that lie over a running game: the editor is written with these calls, and so can a console or a debug panel be.
// A tool hears the keys and the mouse first, draws last, and may hold the game still.
//
// Everything here belongs to the app's thread. Positions are the window's real pixels, from its top left.
#ifndef TROUPE_TOOL_H
#define TROUPE_TOOL_H

#include <troupe/app.h>
#include <troupe/camera.h>

TR_BEGIN_C_

// ---- Events ----

/// What has happened.
typedef enum tr_tool_event_kind {
    TR_TOOL_CONTROL,     ///< A key or a mouse button went down or up. Each notch of the wheel does both.
    TR_TOOL_POINTER,     ///< The mouse has moved.
    TR_TOOL_TEXT,        ///< Text was typed or pasted.
    TR_TOOL_COMPOSITION, ///< An input method has text under way, or "" once it is done.
    TR_TOOL_FOCUS_LOST,  ///< No release will come of what is held.
    TR_TOOL_CLOSE,       ///< The user wants to close the window, which ends the app unless a tool takes this.
    TR_TOOL_GAME_QUIT,   ///< Likewise, the game has quit in a step.
} tr_tool_event_kind;

/// The texts last for the call.
typedef struct tr_tool_event {
    tr_tool_event_kind kind;
    const char *control; ///< Named as in troupe.json: "f1", "mouse.left".
    bool down;
    tr_vec2 pointer;
    const char *text; ///< What was typed. For a key: what it shows in the user's layout, such as "Z".
} tr_tool_event;

/// Passes an event of your own to the tools and then to the game, as if the window had reported it. Not from a
/// callback.
TR_API void tr_app_inject(tr_app *app, const tr_tool_event *event);

// ---- Tools ----

/// How the mouse pointer looks.
typedef enum tr_pointer_shape {
    TR_POINTER_ARROW,
    TR_POINTER_TEXT,
    TR_POINTER_ACROSS,
    TR_POINTER_UP_DOWN
} tr_pointer_shape;

/// A frame that is about to be drawn. The app fills in the first part. The tools fill in the rest anew in each frame,
/// and zero leaves things as they are without them.
typedef struct tr_tool_frame {
    int width, height; ///< Of the window.
    float scale;       ///< Real pixels to a point of the desktop.
    float dt, alpha;   ///< As in a tr_frame.

    tr_rect game_area; ///< The part of the window that the game takes for all of it.

    /// Shown through `view` in place of the game, with `paint` after its render hooks unless that is NULL. It may be
    /// the game's own, and must last until the next frame.
    tr_world *world;
    tr_view view;
    void (*paint)(void *context, const tr_world *w, tr_frame *frame);
    void *paint_context;

    bool frees_pointer;  ///< From a game that has captured it.
    tr_rect typing_area; ///< Text is reported while this is not empty, and an input method's choices go beside it.
    tr_pointer_shape cursor;
    const char *title; ///< Of the window. It must last until the next frame.
} tr_tool_frame;

/// Any function may be NULL. All but `on_draw` may do what the owner of the app may, short of updating or destroying
/// it.
typedef struct tr_tool {
    /// Gives true to keep the event from older tools and from the game, which still hears all releases.
    bool (*on_event)(void *context, const tr_tool_event *event);
    void (*on_step)(void *context);                        ///< After each step.
    void (*on_frame)(void *context, tr_tool_frame *frame); ///< After a frame's steps, in an app that draws frames.
    void (*on_draw)(void *context, tr_frame *frame);       ///< Over all of the window: screen space counts real pixels.
    void (*on_end)(void *context);                         ///< First thing in tr_app_destroy.
    void *context;
} tr_tool;

/// Copies `tool`, which stays for the life of the app and lies over those that came before.
TR_API void tr_app_add_tool(tr_app *app, const tr_tool *tool);

/// The cache of the app's worlds, which the app owns.
TR_API tr_assets *tr_app_assets(const tr_app *app);

/// Whether the game has captured the mouse.
TR_API bool tr_app_pointer_captured(const tr_app *app);

/// The system's clipboard, or with no window the app's own. The text is never NULL, and lasts until either is called.
TR_API const char *tr_app_clipboard(tr_app *app);
TR_API void tr_app_set_clipboard(tr_app *app, const char *text);

// ---- Running the game. Not from its own callbacks ----

/// While an app is frozen no step comes, where a pause still calls `between_ticks`, and its sound waits.
TR_API void tr_app_set_frozen(tr_app *app, bool frozen);
TR_API bool tr_app_frozen(const tr_app *app);

/// Runs one step now, frozen or not.
TR_API void tr_app_run_step(tr_app *app);

TR_END_C_

#endif
