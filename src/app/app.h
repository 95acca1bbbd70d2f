// An app's parts, and what its files ask of each other.
#ifndef TROUPE_APP_APP_H
#define TROUPE_APP_APP_H

#include "app/pacer.h"
#include "app/script.h"
#include "app/timings.h"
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
    bool measured; ///< Whether `extent` was worked out.
    tr_rect extent;
} tr_level;

struct tr_app {
    const tr_config *config;
    tr_game game;
    void *state;
    bool started; // `on_start` has had its turn
    tr_app_turn turn;

    tr_assets *assets;
    tr_level level;             // the top of the stack, which alone ticks
    TR_ARRAY(tr_level) beneath; // the rest, bottom first. Those that show are drawn
    const tr_level *loading;    // during `on_load`
    TR_ARRAY(tr_level) retired; // replaced during the running callback, which may still point into them

    tr_live_input input;
    tr_script script;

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

    tr_window *window;
    tr_renderer *renderer;
    tr_draw_list list; // of the last frame
    bool fit_view;
    uint64_t frames;
    bool failed;
    tr_error failure;

    struct tr_taping *taping;
    struct tr_viewer *viewer;
    struct tr_rewind_check *rewind_check;
};

// ---- loop.c ----

/// Ends what the loop has going, while the worlds are still there.
void tr_app_end_loop(tr_app *app);

// ---- stage.c ----

/// At a step's start: lets the background loads that are ready take effect.
void tr_app_finish_loads(tr_app *app);

/// Just before a tick: loads the added scenes that the running world lacks, as it may after a rewind.
void tr_app_fill_scenes(tr_app *app);

/// Makes the changes that the running world has asked for in its last `ticks` ticks.
void tr_app_grant(tr_app *app, uint64_t ticks);

// ---- game.c ----

/// The callbacks that TR_GAME registered, if any. Two sets are an error.
bool tr_registered_game(tr_game *game, tr_error *error);

// ---- level.c ----

/// An empty world with the game's settings, assets and actions.
tr_world *tr_app_new_world(tr_app *app);

/// Loads `forced`; or if that is NULL and the game has chosen no level, the configured scene or an empty world.
bool tr_app_load_first(tr_app *app, const char *forced, tr_error *error);

/// Destroys the levels that loads have replaced.
void tr_app_drop_retired(tr_app *app);

/// Leaves `level` all zero.
void tr_level_free(tr_app *app, tr_level *level);

// ---- display.c ----

/// Opens the window and its renderer.
bool tr_app_open_window(tr_app *app, tr_error *error);

/// Takes the devices' events into the live input.
void tr_app_poll(tr_app *app);

/// Draws and shows a frame. Gives false if nobody can see it.
bool tr_app_draw(tr_app *app, float dt, float alpha);

#endif
