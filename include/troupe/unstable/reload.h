// Hot reload: an app follows its game's files as they are saved. `troupe run` and `troupe edit` are written with these
// calls; a game needs none of them. All belong to the app's thread.
#ifndef TROUPE_UNSTABLE_RELOAD_H
#define TROUPE_UNSTABLE_RELOAD_H

#include <troupe/game.h>
#include <troupe/unstable/code.h>

TR_BEGIN_C_

/// From now on the app reloads the scenes, prefabs, assets and troupe.json that change, between its steps. With
/// `build`, which is copied and should be what tr_code_load was given, it rebuilds and swaps the game's code too: no
/// other thread may then use a world, a snapshot or a type during tr_app_update, and no other app may exist.
TR_API void tr_app_watch(tr_app *app, const tr_build_options *build);

/// How reloading stands. The pointers are valid until the next tr_app_update.
typedef struct tr_reload_status {
    bool building;         ///< The compiler is running.
    uint64_t count;        ///< Of the reloads so far, of any kind.
    const tr_error *error; ///< Why a file that was saved has not taken effect. NULL again once it is mended.
    const char *details;   ///< More lines about the error, such as all that the compiler said, or "".
} tr_reload_status;
TR_API tr_reload_status tr_app_reload_status(const tr_app *app);

/// What was reloaded.
typedef enum tr_reload_kind { TR_RELOAD_CODE, TR_RELOAD_SCENE, TR_RELOAD_PREFAB, TR_RELOAD_CONFIG } tr_reload_kind;

/// One reload. Worlds, snapshots and handles outlast every kind, and so do pointers to a tr_type. Those to a
/// tr_field or a tr_member do not outlast new code.
typedef struct tr_reload {
    tr_reload_kind kind;
    const char *path; ///< The file's absolute path. For code it is the new module's, or "" if there is none.

    /// The new code declares its types otherwise. Worlds and snapshots are converted, and histories emptied. Copies of
    /// values and each tr_scene are void. A type that is gone stays as a TR_KIND_OPAQUE with no fields, which
    /// tr_type_find does not give.
    bool types_changed;
} tr_reload;

/// For a tool that keeps things of its own. Either function may be NULL.
typedef struct tr_reload_listener {
    /// While the old is in force, once the new is known to be sound. For a scene or a prefab, give false to keep the
    /// change out of the app's worlds, and see to them yourself. For other kinds the result does not count.
    bool (*before)(void *context, const tr_reload *reload);

    /// After each `before`, with the new in force; or the old, if a world could not be converted after all.
    void (*after)(void *context, const tr_reload *reload);
    void *context;
} tr_reload_listener;

/// Copies `listener`. Listeners are called in the order that they came, until their `context` is forgotten.
TR_API void tr_app_add_reload_listener(tr_app *app, const tr_reload_listener *listener);
TR_API void tr_app_remove_reload_listener(tr_app *app, const void *context);

/// Whether the app draws the error over its picture, as it does at first. For a tool that shows it itself.
TR_API void tr_app_show_reload_errors(tr_app *app, bool shown);

TR_END_C_

#endif
