// What the `troupe` command and the editor ask of an app beyond troupe/app.h and troupe/tool.h. The calls that take an
// app belong to its thread.
#ifndef TROUPE_UNSTABLE_APP_H
#define TROUPE_UNSTABLE_APP_H

#include <troupe/app.h>
#include <troupe/camera.h>
#include <troupe/unstable/match_recording.h>

TR_BEGIN_C_

/// As tr_config_load, but passes every error to `handler` and goes on: a wrong setting keeps its default. NULL only if
/// the file cannot be read as a configuration at all.
TR_API tr_config *tr_config_check(const char *game, tr_error_handler *handler, void *context);

/// From now on a headless app, which draws no frames, runs the `on_frame` hooks after each step, so that a screenshot
/// shows what they move or fade as a window would.
TR_API void tr_app_expect_screenshot(tr_app *app);

// ---- Replays ----

/// Runs the tick that the recorded game crashed in, as tr_replay_crash does.
TR_API bool tr_app_replay_crash(tr_app *app, tr_error *error);

/// As tr_app_replay, for a match recording, whose scenes the app loads from the game's folder. `player` is as for
/// tr_match_replay_watch. tr_app_seek moves it.
TR_API const tr_match_replay *tr_app_replay_match(tr_app *app, const tr_match_recording *match, int player,
                                                  tr_error *error);

// ---- Running the game from a tool. Not from the game's own callbacks ----

/// Changes the `profile` of the app's options, for the worlds that it has too, and gives the one before.
TR_API tr_profile *tr_app_set_profile(tr_app *app, tr_profile *profile);

/// Ends the game but not the app: destroys its worlds, calls `on_quit`, and leaves the app frozen, with an empty world.
TR_API void tr_app_end_game(tr_app *app);

/// Ends the game, and starts it anew from `on_start` with the scene at `path`. Unless `text` is NULL, a copy of it
/// stands for that file until the game ends or the file is reloaded. On failure it gives false and an error, and the
/// game is ended.
TR_API bool tr_app_begin_game(tr_app *app, const char *path, const char *text, tr_error *error);

/// The game between two steps: a snapshot of each scene on its stack, and as much of its state as `plain_state` or
/// `saved_state` declares. It is for its own app alone, and not across a swap of the code.
typedef struct tr_moment tr_moment;

/// The caller frees it. NULL is fine to free.
TR_API tr_moment *tr_moment_take(tr_app *app);
TR_API void tr_moment_free(tr_moment *moment);
TR_API size_t tr_moment_size(const tr_moment *moment); ///< About how many bytes it holds.

/// Takes the game there, back or forth, as tr_snapshot_restore does a world. Background loads are called off.
TR_API void tr_moment_restore(tr_app *app, const tr_moment *moment);

// ---- Views ----

/// The pixels that a view covers. Any thread may call it.
static inline tr_rect tr_view_area(const tr_view *view) {
    return tr_rect_of((float)view->x, (float)view->y, (float)view->width, (float)view->height);
}

TR_END_C_

#endif
