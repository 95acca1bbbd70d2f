// Scene management from inside a world: going to another level, menus, added scenes and saved games.
//
//     static void enter(tr_world *w, tr_obj door, Door *self, tr_event *event) {
//         if (tr_event_as(event, tr_overlap)) tr_switch_scene(w, tr_name_text(self->to));
//     }
//
// Asking only writes plain data into the world, and the app makes the change when the tick has ended. So a tick that is
// run again asks nothing twice, and in a world that no app runs nothing follows. The calls belong to the thread that
// has the world.
#ifndef TROUPE_STAGE_H
#define TROUPE_STAGE_H

#include <troupe/system.h>

TR_BEGIN_C_

// ---- Asking ----
// `asker` is the world, or in a system a command term. A path names a scene or a map, and is looked for beside the
// running file and then in the game's folder. The options that may follow it are the last two members of
// tr_scene_change.

/// Replaces the running scene, and takes its tr_persistent objects along. A NULL path starts the same file again.
#define tr_switch_scene(asker, ...) TR_ASK_(asker, TR_CHANGE_SWITCH, __VA_ARGS__, )

/// Runs a scene in a world of its own, over this one, which is still drawn but neither ticks nor hears input; and ends
/// the running scene, so that the one beneath goes on.
#define tr_push_scene(asker, ...) TR_ASK_(asker, TR_CHANGE_PUSH, __VA_ARGS__, )
#define tr_pop_scene(asker) TR_ASK_(asker, TR_CHANGE_POP, NULL, )

/// Loads a file into this world, under an object with a tr_added_scene, unless that path has one already; and destroys
/// that object with all that is under it, or calls off its load.
#define tr_add_scene(asker, ...) TR_ASK_(asker, TR_CHANGE_ADD, __VA_ARGS__, )
#define tr_remove_scene(asker, path) TR_ASK_(asker, TR_CHANGE_REMOVE, path, )

/// Calls off the switches, pushes and restores that this scene has asked for in the background.
#define tr_cancel_loading(asker) TR_ASK_(asker, TR_CHANGE_CANCEL, NULL, )

/// Writes the whole stack of scenes to a named slot among the user's data; goes on from what a slot holds; deletes one.
#define tr_save_game(asker, slot) TR_ASK_(asker, TR_CHANGE_SAVE, slot, )
#define tr_restore_game(asker, ...) TR_ASK_(asker, TR_CHANGE_RESTORE, __VA_ARGS__, )
#define tr_delete_game(asker, slot) TR_ASK_(asker, TR_CHANGE_DELETE, slot, )

/// Ends the game.
#define tr_quit_game(asker) TR_ASK_(asker, TR_CHANGE_QUIT, NULL, )

// ---- The same as data ----

/// The limits of asking.
enum {
    TR_MAX_CHANGES = 64,   ///< In one tick, adding and removing aside. Further ones are logged and dropped.
    TR_MAX_STACK = 64,     ///< Scenes on top of each other.
    TR_MAX_SLOT_NAME = 64, ///< Bytes of UTF-8.
};

/// One for each of the macros above.
TR_ENUM(tr_change_kind, TR_CHANGE_SWITCH, TR_CHANGE_PUSH, TR_CHANGE_POP, TR_CHANGE_ADD, TR_CHANGE_REMOVE,
        TR_CHANGE_CANCEL, TR_CHANGE_SAVE, TR_CHANGE_RESTORE, TR_CHANGE_DELETE, TR_CHANGE_QUIT);

/// Zero means the default.
typedef struct tr_scene_change {
    tr_change_kind kind;
    const char *name; ///< The path or the slot.
    bool background;  ///< Reads the file on a thread while the game runs on, and takes effect when that is done.
    bool clear_stack; ///< For a switch: ends the scenes beneath too.
} tr_scene_change;

/// What the macros call. A tick's changes are made in the order asked, each of several equal ones once, until one
/// fails. What is asked between ticks counts as asked in the next.
TR_API void tr_ask(tr_world *w, const tr_scene_change *change);
TR_API void tr_command_ask(tr_commands *commands, const tr_scene_change *change);

/// For a loop of your own: writes up to `capacity` of the changes that the latest of the last `ticks` ticks to ask
/// anything asked for, and gives how many there are, which is at most TR_MAX_CHANGES. Adding and removing are not
/// listed: see tr_added_scene. The names live as long as the process.
TR_API size_t tr_changes_asked(const tr_world *w, uint64_t ticks, tr_scene_change *changes, size_t capacity);

/// An input command that the first player has in the tick after a change failed. The cause is in the log.
TR_STRUCT(tr_change_failed, (tr_change_kind, kind) (tr_name, name));

// ---- Components ----

/// "Persistent": the object and its descendants go along to the next scene at every switch, as a clone would: they get
/// new handles, and `on_attach` runs there. References to objects that stay behind become null. Where the new scene has
/// a persistent object of the same name, the one that arrives takes its place.
TR_STRUCT(tr_persistent);

/// How far the app has come with an added scene.
TR_ENUM(tr_scene_status, TR_SCENE_WANTED, TR_SCENE_LOADED, TR_SCENE_FAILED, TR_SCENE_LEAVING);

/// "AddedScene": the object's children are what a file holds. The app loads every one that is wanted, so a scene can
/// include another by having such an object.
TR_STRUCT(tr_added_scene,
    (tr_name,         file)
    (bool,            background)
    (tr_scene_status, status)
);

/// The object that tr_add_scene made for `path`, loaded or not. No object if there is none.
TR_API tr_obj tr_find_scene(const tr_world *w, const char *path);

TR_END_C_

// clang-format off
#ifdef __cplusplus
static inline void tr_ask(tr_commands *commands, const tr_scene_change *change) { tr_command_ask(commands, change); }
#define TR_ASK_OF_(asker) tr_ask
#else
#define TR_ASK_OF_(asker) _Generic((asker), tr_commands *: tr_command_ask, default: tr_ask)
#endif

#define TR_ASK_(...) TR_ASK_AS_(TR_UNIQUE_, __VA_ARGS__)
#define TR_ASK_AS_(v, asker, what, text, ...) (__extension__({ \
    tr_scene_change v = {what, text, false, false}; \
    TR_ASSIGN_(v, __VA_ARGS__) \
    TR_ASK_OF_(asker)(asker, &v); }))
// clang-format on

#endif
