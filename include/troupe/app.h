// Running a game from a main of your own. `troupe run` is written with these calls; a game needs none of them.
//
//     int main(void) { return tr_run("my-game", NULL); }
//
// An app belongs to the thread that made it, which for one with a window must be the main thread.
#ifndef TROUPE_APP_H
#define TROUPE_APP_H

#include <troupe/config.h>
#include <troupe/game.h>
#include <troupe/online.h>
#include <troupe/profile.h>
#include <troupe/recording.h>

TR_BEGIN_C_

/// Zero means the default. Relative paths start at the working folder.
typedef struct tr_app_options {
    const char *scene; ///< The scene or map to start with, in place of the configuration's.
    const char *input; ///< An input script to play.
    uint64_t steps;    ///< Ends the game after this many steps. Otherwise a headless game ends with its script.
    bool headless;     ///< No window, no devices, and no waiting.
    bool fit_view;     ///< Shows all of a world that has no camera, where a game would see what is at the origin.

    /// In place of the system's clock. A headless app that is given one keeps to its time and runs the frame and render
    /// hooks as one with a window would, though nothing is shown.
    const tr_clock *clock;

    /// In place of the callbacks that TR_GAME registered.
    const tr_game *game;

    /// Every world that the app makes adds its times to this, which must outlive the app.
    tr_profile *profile;

    /// Where saved games go, in place of the game's own folder among the user's data.
    const char *save_folder;

    /// Every world repeats so many ticks after each, as tr_check_rewinds does, and a desync is a failure.
    int check_rewind;

    /// The file of the player's settings, or "" for none. By default it is among the user's data, unless the app is
    /// headless or has a script or a clock: such a run has none.
    const char *settings;

    /// One of these starts the app online, as troupe/online.h describes. A server's match is the first scene. A
    /// headless app then keeps to the clock.
    const tr_net_options *serve, *join;

    /// Values of settings for this run alone, over the player's own: "volume.music=0,mode=escort".
    const char *set;

    // The engine's, for the `troupe` command and the editor.
    bool idle; ///< Starts as tr_app_end_game leaves it, for a tool to begin the game.
    /// Puts the window in one part of the desktop, counted from zero, of so many: for several players at one machine.
    int tile, tiles;
    /// What tr_app_mode_of gives in an app that takes no step, and only loads a world for a session of the caller's.
    tr_app_mode loads_for;
} tr_app_options;

/// Plays the game in the folder `game` to its end, with the code that is linked into this program. `game` is as for
/// tr_config_load, and `options` may be NULL. Gives an exit status: 0, or 1 after printing an error.
TR_API int tr_run(const char *game, const tr_app_options *options);

/// Opens the window, starts the game and loads its first scene. `config` must outlive the app; `options` is copied and
/// may be NULL. Gives NULL and an error if a file is bad or there is no display.
TR_API tr_app *tr_app_create(const tr_config *config, const tr_app_options *options, tr_error *error);

/// Destroys the world, calls the game's `on_quit` and closes the window. NULL is fine.
TR_API void tr_app_destroy(tr_app *app);

/// One turn of the main loop: takes the devices' events, runs the steps that are due, draws, and waits for the next
/// frame. With no window and no clock it runs one step. Gives false once the game has ended.
TR_API bool tr_app_update(tr_app *app);

/// Input of your own, such as a bot's or a touch screen's, which the next step takes as it would a key's or a script's.
TR_API void tr_app_set_action(tr_app *app, int player, const char *action, float value);
TR_API void tr_app_set_pointer(tr_app *app, int player, tr_vec2 pointer);

/// Draws the world as of its last tick into a PNG file: at the window's size, or headless at the configured one, with
/// no need for a display. Gives false and an error if there is no GPU driver or the file cannot be written.
TR_API bool tr_app_screenshot(tr_app *app, const char *path, tr_error *error);

/// The configuration that the app runs with.
TR_API const tr_config *tr_app_config(const tr_app *app);

/// What an app has done so far.
typedef struct tr_app_report {
    uint64_t last_step; ///< The step that it will end with, or zero if only the game or the player can end it.
    bool endless;       ///< Nothing can end it: it has no last step, no window and no `between_ticks`.
    uint64_t frames;    ///< The frames drawn.
    double tick_mean_ms, tick_p99_ms; ///< The time in tr_tick. The percentile is within 1%.
    uint64_t failed_lines;            ///< Of the script: each was logged, and the app went on.
    const tr_error *failure;          ///< Why the game had to stop (a lost GPU or server), or NULL. The app owns it.
} tr_app_report;
TR_API tr_app_report tr_app_report_of(const tr_app *app);

// ---- Recordings ----

/// Records the app's steps from here on; a game may call it from `between_ticks` too. `game` defaults to
/// the configuration's id. Gives the recorder, which the app owns, or NULL and an error. If recording fails later, as
/// on a full disk, that is logged and the game goes on.
TR_API tr_recorder *tr_app_record(tr_app *app, const tr_recorder_options *options, tr_error *error);

/// Finishes the recording, if there is one, as tr_app_destroy would. Gives false and an error unless all was written.
TR_API bool tr_app_stop_recording(tr_app *app, tr_error *error);

/// From now on the app plays `recording`, which must outlive it, in place of the game. Of the game's callbacks only
/// `on_draw` runs. A window has keys and a timeline to move about with; with none, the app ends at the last step. Gives
/// the replay, which the app owns and alone may move, or NULL and an error. `check_keys` is as in tr_replay_options.
TR_API const tr_replay *tr_app_replay(tr_app *app, const tr_recording *recording, bool check_keys, tr_error *error);

/// Takes a replaying app to a step, as tr_replay_seek does.
TR_API bool tr_app_seek(tr_app *app, uint64_t step, tr_error *error);

TR_END_C_

#endif
