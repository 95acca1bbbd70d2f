// An app's parts, and what its files ask of each other.
#ifndef TROUPE_APP_APP_H
#define TROUPE_APP_APP_H

#include "app/background.h"
#include "app/net.h"
#include "app/pacer.h"
#include "app/script.h"
#include "app/settings.h"
#include "app/timings.h"
#include "app/tool.h"
#include "app/turntable.h"
#include "app/ui.h"
#include "app/upkeep.h"
#include "platform/window.h"
#include "render/renderer.h"

#include <troupe/app.h>

/// Whose code is running, which decides what it may call.
typedef enum tr_app_turn {
    TR_TURN_HOST,  ///< The owner of the app.
    TR_TURN_GAME,  ///< `on_start` or `between_ticks`.
    TR_TURN_WORLD, ///< Any other callback, or a hook.
} tr_app_turn;

/// A world, and where it came from.
typedef struct tr_level {
    tr_world *world;
    char *path; ///< NULL for an empty world.
    tr_obj map;
    tr_loads loads; ///< What it has asked for in the background.
    bool measured;  ///< Whether `extent` was worked out.
    tr_rect extent;
    bool has_meshes; ///< If so, it is fitted by `turntable` instead.
    tr_turntable turntable;
    bool outdated; ///< A map of its, or a turn-based scene, has changed, so it starts again once it is on top.
} tr_level;

struct tr_app {
    const tr_config *config;
    tr_game game;
    bool game_is_registered; // by TR_GAME, and so is reloaded with the code
    void *state;
    uint32_t state_edition; // counts the reloads that have changed its layout
    bool started;           // `on_start` has had its turn
    tr_app_turn turn;

    tr_assets *assets;
    tr_upkeep upkeep;
    tr_prefabs *prefabs;
    char *save_folder;          // NULL if there is no place
    uint64_t slot_edits;        // how many saves and deletions there were
    tr_level level;             // the top of the stack, which alone ticks
    TR_ARRAY(tr_level) beneath; // the rest, bottom first. Those that show are drawn
    const tr_level *loading;    // during `on_load`
    TR_ARRAY(tr_level) retired; // replaced during the running callback, which may still point into them
    tr_loads cancelled;         // whose threads may not have stopped yet
    bool change_failed;
    tr_error change_error;

    tr_settings settings;
    tr_devices devices;
    tr_live_input input;
    tr_script script;
    struct tr_app_ui *ui;

    tr_clock clock;
    bool paced; // it keeps to the clock and draws frames
    tr_pacer pacer;
    uint64_t frame_start;
    double time_scale;
    uint64_t steps, last_step;
    bool has_last_step, quit;
    bool paused, tick_once, skip_tick;
    bool moving; // the last step ticked or rewound, so frames interpolate
    bool loaded; // a level was loaded during this frame
    tr_timings tick_times;
    tr_profile *profile;

    tr_audio *audio;
    bool audible; // the audio has an output

    tr_window *window;
    tr_renderer *renderer;
    tr_passes passes; // of the last frame
    tr_shots shots;   // of the top scene in that frame
    bool fit_view, expects_screenshot;
    uint64_t frames;
    uint64_t failed_lines; // of the script
    bool failed;
    tr_error failure;

    tr_tools tools;
    struct tr_reloader *reloader;
    tr_online online;
    tr_level highlight;       // that is shown in place of the match
    tr_net *solo;             // which films the match of a game that runs alone
    const tr_world *filmed;   // the last that was offered to one
    struct tr_socket *hosted; // of a match among many, whose owner keeps its time
    struct tr_taping *taping;
    struct tr_viewer *viewer;
    int check_rewind;
};

/// Gives whose turn it was.
static inline tr_app_turn tr_app_pass_turn(tr_app *app, tr_app_turn turn) {
    const tr_app_turn caller = app->turn;
    app->turn = turn;
    return caller;
}

/// The file at `path`, which it takes over, ready to be read.
static inline tr_level_file tr_app_file(const tr_app *app, char *path) {
    return (tr_level_file){
        .path = path, .assets = app->assets, .prefabs = app->prefabs, .draft = tr_app_draft_of(app, path)};
}

// ---- app.c ----

/// As tr_app_create, for a server on a socket that outlasts it. Each tr_app_update then takes a step at once.
tr_app *tr_app_create_hosted(const tr_config *config, const tr_app_options *options, struct tr_socket *socket,
                             tr_error *error);

// ---- loop.c ----

/// Ends what the loop has going, while the worlds are still there.
void tr_app_end_loop(tr_app *app);

// ---- stage.c ----

/// At a step's start: lets the background loads that are ready take effect.
void tr_app_finish_loads(tr_app *app);

/// Makes the changes that the running world has asked for in its last `ticks` ticks.
void tr_app_grant(tr_app *app, uint64_t ticks);

/// For a change whose asker is not there to be given the error: tells the log, the running world and tr_app_loading.
void tr_app_report_failure(tr_app *app, const tr_scene_change *change, const tr_error *error);

// ---- added.c ----

/// Loads, or starts to load, the added scenes that the running world lacks, as it may after a rewind too.
void tr_app_fill_scenes(tr_app *app);

/// Loads them all at once, for a new level that is on no stack.
void tr_app_fill_level(tr_app *app, tr_level *level);

/// An object that waits for the scene `file`, if there is one.
tr_obj tr_wanted_scene(const tr_world *w, const char *file);

/// Puts a file under such an object. NULL stands for one that could not be read, and leaves `error` alone.
bool tr_app_fill_scene(tr_app *app, tr_obj holder, const tr_level_file *file, tr_error *error);

bool tr_app_add_scene(tr_app *app, const tr_scene_change *change, tr_error *error);
void tr_app_remove_scene(tr_app *app, const char *path);

// ---- slots.c ----

/// The caller frees both. The first is NULL if the user has no home, and the second on failure.
char *tr_default_save_folder(const tr_config *config);
char *tr_app_slot_path(const tr_app *app, const char *slot, tr_error *error);

bool tr_app_save_slot(tr_app *app, const char *slot, tr_error *error);
bool tr_app_delete_slot(tr_app *app, const char *slot, tr_error *error);

// ---- game.c ----

/// What TR_GAME has registered, which a reload sets aside.
typedef struct tr_registration {
    tr_game game;
    const char *source, *second_source;
} tr_registration;
tr_registration *tr_game_registration(void);

#define TR_SAVED_STATE_RULE \
    "TR_GAME: .saved_state must be a TR_STRUCT within .state_size, with no list, tr_string or tr_opaque"

/// Whether the game keeps that rule.
bool tr_game_is_sound(const tr_game *game);

/// The callbacks that TR_GAME registered, if any. Two sets are an error.
bool tr_registered_game(tr_game *game, tr_error *error);

/// Passes the cues of every world to the audio and to the game.
void tr_app_deliver_cues(tr_app *app);

// ---- level.c ----

/// An empty world with the game's settings, assets and actions.
tr_world *tr_app_new_world(tr_app *app);

/// Tells a world of the configuration's actions.
void tr_app_declare_actions(const tr_app *app, tr_world *w);

/// Loads `forced`; or if that is NULL and the game has chosen no level, the configured scene or an empty world.
bool tr_app_load_first(tr_app *app, const char *forced, tr_error *error);

/// The absolute path, which the caller frees, of a file beside `from`, which may be NULL, or in the game's folder.
char *tr_app_locate(const tr_app *app, const char *from, const char *path);

/// A fresh world with the persistent objects of `previous`, which may be NULL, and then a file that has been read.
bool tr_level_make(tr_app *app, const tr_level_file *file, const tr_world *previous, tr_level *level, tr_error *error);

/// Completes the error that a callback gave for the file at `path`, and gives false.
bool tr_game_refused(const tr_error *refusal, const char *path, tr_error *error);

/// The level that lies so deep in the stack, where the top is zero.
tr_level *tr_app_level(tr_app *app, size_t depth);

/// Puts a level on top of the stack; and retires some from there.
void tr_app_begin_level(tr_app *app, tr_level level);
void tr_app_end_levels(tr_app *app, size_t count);

/// Where ticks are turns, starts each history that is empty, as after a load, a reload or the restoring of a snapshot,
/// so that the next turn can be undone too.
void tr_app_begin_histories(tr_app *app);

/// Destroys the levels that loads have replaced.
void tr_app_drop_retired(tr_app *app);

/// Leaves `level` all zero.
void tr_level_free(tr_app *app, tr_level *level);

// ---- hearing.c ----

/// Gives the app its audio, with the player's volumes, in place of any that it had.
void tr_app_open_audio(tr_app *app, tr_audio_output output);

/// Once a frame, whether or not anybody can see it, in a window of that size.
void tr_app_sound(tr_app *app, float dt, int width, int height);

// ---- display.c ----

/// Opens the window and its renderer.
bool tr_app_open_window(tr_app *app, const tr_app_options *options, tr_error *error);

/// The view in which the player sees a pixel of the window, and that of screen space, as they were last shown.
tr_view tr_app_view_at(tr_app *app, tr_vec2 pixel);
tr_view tr_app_screen_view(tr_app *app);

/// The pixels of a render target, by the uppermost scene that draws it. Zero if none does.
tr_vec2 tr_app_target_size(tr_app *app, tr_texture texture);

/// In place of a frame, after a headless step: brings what is only seen up to date, if anybody is going to see it.
void tr_app_pass_frame(tr_app *app);

/// Draws and shows a frame. Gives false if nobody can see it.
bool tr_app_draw(tr_app *app, float dt, float alpha);

#endif
