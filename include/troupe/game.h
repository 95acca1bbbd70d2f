// What a game does outside its world: between ticks it may rewind, snapshot, save, load, pause and quit, and it keeps
// state that a rewind spares. All of it is optional.
//
//     static void between_ticks(tr_app *app, tr_world *w) {
//         if (tr_app_pressed(app, "pause")) tr_app_set_paused(app, !tr_app_paused(app));
//         if (tr_app_pressed(app, "undo") && tr_rewind(w, 60)) tr_app_skip_tick(app);
//     }
//     TR_GAME(.between_ticks = between_ticks);
//
// The main loop runs in steps, one for each tick's worth of time. A step reads input, calls `between_ticks`, and then
// ticks the world, unless the game is paused or skipped the tick. Everything here belongs to the loop's thread.
#ifndef TROUPE_GAME_H
#define TROUPE_GAME_H

#include <troupe/audio.h>
#include <troupe/core.h>
#include <troupe/cue.h>
#include <troupe/detail/each.h>
#include <troupe/stage.h>

TR_BEGIN_C_

/// A running game: its world, its input, its clock and its window.
typedef struct tr_app tr_app;

/// A game's callbacks. Any may be NULL.
typedef struct tr_game {
    /// The size of the block that tr_app_state gives.
    size_t state_size;

    /// Once, before the first world is made.
    void (*on_start)(tr_app *app);

    /// After a scene or a map was loaded into the fresh world `w`, and before that world replaces or covers the running
    /// one. `map` is the map's object, or zero for a scene. To refuse the file, fill `error` and give false. A saved
    /// game's worlds do not come here.
    bool (*on_load)(tr_app *app, tr_world *w, tr_obj map, tr_error *error);

    /// Once a step, before its tick, and while paused too. What it changes in `w` is in no tick's history until the
    /// next tick ends.
    void (*between_ticks)(tr_app *app, tr_world *w);

    /// Once a drawn frame for each scene that shows, bottom first, after its render hooks: the place for a HUD.
    void (*on_draw)(tr_app *app, const tr_world *w, tr_frame *frame);

    /// Once, if `on_start` had its turn, after the last world is gone: the place to free what the state owns.
    void (*on_quit)(tr_app *app);

    /// The state holds no pointers or handles to outside things, so recordings keep it, up to 512 KiB, and `on_draw`
    /// sees in a replay what it saw in play. Otherwise it sees the state as the game's start left it.
    bool plain_state;

    /// The type of the state's first member, if saved games are to hold it: a TR_STRUCT with no list or tr_string. It
    /// starts with its defaults.
    const tr_type *saved_state;

    /// As `on_load`, after a file was added to the running world under the object `scene`. A refusal destroys its
    /// objects again.
    bool (*on_add)(tr_app *app, tr_world *w, tr_obj scene, tr_obj map, tr_error *error);

    /// For each cue that starts or is cancelled, after `between_ticks` and after each tick: the place to start
    /// effects. The app plays a tr_sound_cue itself.
    void (*on_cue)(tr_app *app, const tr_world *w, const tr_cue *cue);

    /// In the new code, after a hot reload, which has reset the game's static variables. It may do what
    /// `between_ticks` may.
    void (*on_reload)(tr_app *app);

    /// A step ticks only if a command waits: from tr_app_send, a script or a widget. So a tick is a turn, and tr_rewind
    /// undoes turns, back to the scene as it was loaded. An online match ticks as ever.
    bool ticks_on_demand;

    /// While the first player holds this action, time runs backwards: after `between_ticks`, each step rewinds a tick
    /// in place of running one, and rests where the "history" of troupe.json ends. It does nothing in a step whose tick
    /// is skipped, or to a match that is online. With `ticks_on_demand` it undoes a turn for each tr_app_repeated.
    const char *rewind_action;
} tr_game;

/// In one source file of a game: TR_GAME(.on_load = read_level, .state_size = sizeof(Progress));
#define TR_GAME(...) \
    static void tr_define_game_(void) { \
        tr_game game = TR_ZERO_; \
        TR_ASSIGN_(game, __VA_ARGS__) \
        tr_register_game(&game, __FILE__); \
    } \
    TR_ENLIST_(tr_define_game_) \
    TR_STATIC_ASSERT_(1, "takes the semicolon")

/// What TR_GAME calls. Copies `game`. Where two were registered, tr_app_create fails and names each one's `source`.
TR_API void tr_register_game(const tr_game *game, const char *source);

// ---- State ----

/// The game's own `state_size` bytes, zero at first, which no rewind or change of scene touches. NULL if the size is
/// zero.
TR_API void *tr_app_state(const tr_app *app);

/// The running world, which the app owns and a load replaces. NULL until the first load is done.
TR_API tr_world *tr_app_world(const tr_app *app);

/// For `on_frame` and `on_render` hooks, which have a frame to show: the app that runs the world, or NULL.
TR_API const tr_app *tr_app_of(const tr_world *w, const tr_frame *frame);

/// What plays the game's sound, which the app owns: the place to set volumes. Never NULL, even with no device.
TR_API tr_audio *tr_app_audio(const tr_app *app);

/// The number of the running step, from 1, and so of the steps that have begun. An input script's ticks count these.
TR_API uint64_t tr_app_steps(const tr_app *app);

// ---- The first player's actions in this step, whether or not it ticks ----

/// An action's value: 0 at rest, 1 for a key, from -1 to 1 for an axis. Asking any of these for an action that is not
/// among those in troupe.json logs one warning.
TR_API float tr_app_axis(const tr_app *app, const char *action);

/// Whether the value is not zero.
TR_API bool tr_app_held(const tr_app *app, const char *action);

/// Whether the action left zero, or came back to it, since the last step. Each press is seen by exactly one step.
TR_API bool tr_app_pressed(const tr_app *app, const char *action);
TR_API bool tr_app_released(const tr_app *app, const char *action);

/// As tr_app_pressed, and then true again and again while the action is held, at the pace of a key in a menu. A replay
/// has only the presses.
TR_API bool tr_app_repeated(const tr_app *app, const char *action);

/// The pointer in world space, as tr_pointer would give it to this step's tick. A replay leaves it at zero.
TR_API tr_vec2 tr_app_pointer(const tr_app *app);

// ---- Time ----

/// From `between_ticks`: this step runs no tick. Call it after rewinding or ticking the world yourself, and the
/// picture moves as smoothly as across any tick. To wait for a player's turn, see `ticks_on_demand`.
TR_API void tr_app_skip_tick(tr_app *app);

/// While paused, steps and frames go on, but no step ticks.
TR_API void tr_app_set_paused(tr_app *app, bool paused);
TR_API bool tr_app_paused(const tr_app *app);

/// Pauses, and lets one more tick through.
TR_API void tr_app_single_step(tr_app *app);

/// Sets how fast steps come: 1 is real time and 0.25 slow motion. A tick keeps its length, so the results do not
/// change. The scale is held between 1/64 and 64: to stop time, pause.
TR_API void tr_app_set_time_scale(tr_app *app, double scale);
TR_API double tr_app_time_scale(const tr_app *app);

// ---- Scenes, saved games and quitting ----

/// Makes a change at once, where a hook would ask for it through stage.h. One that puts another world on top takes the
/// place of this step's tick, and a world that it ends lasts until the calling callback returns. On failure the game
/// runs on, and this gives false and fills `error`, or logs the cause if `error` is NULL. From `on_start` it chooses
/// the first scene. Not from `on_load`, `on_add`, `on_draw` or a hook.
TR_API bool tr_app_change(tr_app *app, const tr_scene_change *change, tr_error *error);

/// Short for the change that switches to a scene, a map or a saved game's file. "" gives an empty world.
TR_API bool tr_app_load(tr_app *app, const char *path, tr_error *error);

/// Writes what tr_save_game puts in a slot to a file of your choice. The old file stays whole on failure. From
/// `between_ticks` or your own loop.
TR_API bool tr_app_save(tr_app *app, const char *path, tr_error *error);

/// How many scenes the stack has.
TR_API size_t tr_app_depth(const tr_app *app);

/// The world of the scene at that place in the stack, where the bottom is 0, or NULL: for a menu that shows or steers
/// the game beneath it. The app owns it.
TR_API tr_world *tr_app_world_at(const tr_app *app, size_t place);

/// The absolute path of the running scene or map, or during `on_load` of the one being loaded; "" if there is none.
/// Valid until the next load. Passing it to tr_app_load starts the level again.
TR_API const char *tr_app_scene(const tr_app *app);

/// How the running scene's background loads are doing. The pointers are valid until the next step or change.
typedef struct tr_loading {
    size_t count;     ///< Of those that have yet to take effect.
    const char *name; ///< The path or the slot of the first, or "".
    float progress;   ///< Of the first, from 0 to 1.

    /// Why a change failed that a world asked for or that ran in the background. NULL again once another succeeds.
    const tr_error *failure;
} tr_loading;
TR_API tr_loading tr_app_loading(const tr_app *app);

/// A slot that holds a saved game.
typedef struct tr_saved_game {
    char slot[TR_MAX_SLOT_NAME + 1];
    uint64_t time; ///< When it was written, in nanoseconds since 1970.
} tr_saved_game;

/// Writes up to `capacity` of the game's saved games, newest first, and gives how many there are. It reads the folder,
/// so it is not for every frame.
TR_API size_t tr_app_saved_games(const tr_app *app, tr_saved_game *games, size_t capacity);

/// Ends the game: no further tick runs.
TR_API void tr_app_quit(tr_app *app);

TR_END_C_

#endif
