// The main loop: steps of a fixed length, with frames drawn between them.
#include "app/app.h"

#include "app/observing.h"
#include "app/taping.h"
#include "app/viewer.h"
#include "assets/upkeep.h"
#include "base/error_text.h"
#include "world/state.h"

#include <inttypes.h>

// Once a frame's steps have taken this long, the rest are given up. Ticks that cannot keep up then slow the game down,
// where catching up would put each frame further behind.
#define STEP_BUDGET (TR_SECOND / 20)

// How often the loop turns while nobody can see the window.
#define UNSEEN_RATE 20.0

static uint64_t now(const tr_app *app) {
    return app->clock.now(app->clock.context);
}

static bool running(const tr_app *app) {
    return !app->quit && !(app->has_last_step && app->steps >= app->last_step);
}

// A tool that holds the app takes its steps itself, with tr_app_run_step.
static bool steps_by_itself(const tr_app *app) {
    return running(app) && !app->tools.frozen;
}

static void stop_at_desync(tr_app *app, const tr_world *w) {
    const tr_desync *desync = tr_desync_of(w);
    if (!desync || app->failed) return;
    for (const char *line = desync->text; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        tr_log(TR_LOG_ERROR, "%.*s", (int)length, line);
        line += length;
    }
    tr_error_set(&app->failure, NULL, 0, 0, "the rewind check failed in step %" PRIu64 " of the run: %s", app->steps,
                 desync->summary);
    app->failed = app->quit = true;
}

static void rewind_if_asked(tr_app *app, tr_world *w) {
    const char *action = app->game.rewind_action;
    if (!action || app->skip_tick || w == app->online.match) return;
    if (!(app->game.ticks_on_demand ? tr_app_repeated(app, action) : tr_app_held(app, action))) return;
    if (app->config->history == 0) {
        tr_log_once(TR_LOG_WARN, "the action \"%s\" rewinds nothing; add \"history\": 600 to troupe.json", action);
        return;
    }
    tr_rewind(w, 1);
    app->skip_tick = true;
}

static void let_game_act(tr_app *app) {
    tr_world *w = app->level.world;
    uint64_t tick = tr_tick_count(w);
    uint32_t moves = w->epoch;
    app->turn = TR_TURN_GAME;
    if (app->game.between_ticks) tr_online_between_ticks(app, w);
    tr_app_begin_histories(app);
    rewind_if_asked(app, w);
    app->turn = TR_TURN_HOST;
    stop_at_desync(app, w);
    tr_app_deliver_cues(app);
    app->moving = w == app->level.world && tr_tick_count(w) != tick;
    // A snapshot can bring a later tick too, but what that asked for has been done.
    bool ticked = app->moving && tr_tick_count(w) > tick && tr_tick_count(w) - tick <= w->epoch - moves;
    if (ticked) tr_app_grant(app, tr_tick_count(w) - tick);
    tr_app_drop_retired(app);
}

static void tick(tr_app *app) {
    tr_app_prepare_filming(app);
    tr_app_fill_scenes(app);
    tr_live_input_apply(&app->input, app->level.world);
    app->tick_once = false;
    app->turn = TR_TURN_WORLD;
    uint64_t start = now(app);
    tr_tick(app->level.world);
    tr_timings_add(&app->tick_times, now(app) - start);
    app->turn = TR_TURN_HOST;
    app->moving = true;
    stop_at_desync(app, app->level.world);
    tr_app_film(app);
    tr_app_deliver_cues(app);
    if (!app->failed) tr_app_grant(app, 1); // a world that has failed its check stays, to be asked why
}

// The UI and a failed change give their commands straight to the world.
static bool wants_tick(const tr_app *app) {
    return !app->game.ticks_on_demand || app->tick_once || app->input.commands.count > 0 ||
           app->level.world->state->commands.count > 0;
}

// The session ticks the match, even under a menu. Any other world on top is ticked here. `top` is the world that was on
// top as the step began.
static void advance(tr_app *app, const tr_world *top) {
    const bool waits = app->paused && !app->tick_once, halted = waits || app->skip_tick;
    if (app->level.world == app->online.match) {
        const bool hears = app->level.world == top;
        tr_online_step(app, hears, hears ? halted : waits);
        return;
    }
    if (!halted && wants_tick(app)) tick(app);
    if (!app->quit) tr_online_step(app, false, waits);
}

static void play_step(tr_app *app) {
    tr_app_finish_loads(app);
    tr_app_begin_histories(app);
    app->steps++;
    tr_app_take_input(app);
    app->skip_tick = app->moving = false;
    const tr_world *top = app->level.world;
    if (app->game.between_ticks || app->game.rewind_action) let_game_act(app);
    if (!app->quit) advance(app, top);
    // Recorded or not, so that recording alters nothing.
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) tr_sync(tr_app_level(app, depth)->world);
    tr_taping_step(app);
}

static void step(tr_app *app) {
    if (app->viewer)
        tr_viewer_step(app);
    else
        play_step(app);
    tr_tools_step(app);
}

void tr_app_run_step(tr_app *app) {
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_app_run_step: the game is running this code; call it from a tool");
    if (!running(app) || !app->started) return;
    tr_assets_enter(app->assets);
    step(app);
    tr_assets_leave(app->assets);
    if (app->tools.frozen) app->moving = false;
}

// Steps a second. A paused game hears its keys at the full rate, however slow its time is.
static double step_rate(const tr_app *app) {
    const tr_viewer *viewer = app->viewer;
    if (viewer && viewer->match) return viewer->speed / viewer->dt;
    if (app->online.net) return tr_online_rate(app);
    return app->config->tick_rate * (app->paused ? 1 : app->time_scale) * (viewer ? viewer->speed : 1);
}

static void run_due_steps(tr_app *app) {
    uint64_t start = now(app);
    uint64_t due = tr_pacer_advance(&app->pacer, start - app->frame_start, step_rate(app));
    app->loaded = false;
    for (; due > 0 && steps_by_itself(app) && now(app) - start < STEP_BUDGET; due--) step(app);
    // A new level does not start by catching up on the time that it took to load.
    app->frame_start = app->loaded ? now(app) : start;
}

// Zero for none.
static double frame_cap(const tr_app *app, bool seen) {
    if (!seen) return UNSEEN_RATE;
    if (app->config->frame_cap > 0) return app->config->frame_cap;
    // Some drivers accept vsync and then never wait. This is too high to be felt on those that do.
    return app->window && tr_setting_bool(app, "vsync") ? 2 * tr_window_state_of(app->window).refresh_rate : 0;
}

static void run_frame(tr_app *app) {
    // Events are taken after the wait and just before the steps, so that a press reaches the very next tick.
    if (app->window) (app->viewer ? tr_viewer_poll : tr_app_poll)(app);
    run_due_steps(app);
    bool seen = tr_app_draw(app, (float)app->pacer.frame_time, app->moving ? (float)app->pacer.alpha : 1);

    double cap = frame_cap(app, seen);
    uint64_t wait = cap > 0 ? tr_pacer_wait(&app->pacer, now(app), cap) : 0;
    if (wait > 0 && running(app)) app->clock.sleep(app->clock.context, wait);
}

bool tr_app_update(tr_app *app) {
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_app_update: the app is running this code; call it from your own loop");
    if (!running(app)) return false;
    if (!app->paced) tr_online_await_step(app);
    tr_assets_enter(app->assets);
    if (app->paced) {
        run_frame(app);
    } else if (steps_by_itself(app)) {
        step(app);
        tr_app_pass_frame(app);
    }
    if (running(app)) tr_upkeep_run(app);
    tr_assets_leave(app->assets);
    return running(app);
}

void tr_app_end_loop(tr_app *app) {
    *app->online.ending = 0; // the app's report has told of it
    tr_app_leave(app);
    tr_viewer_end(app);
    tr_error error;
    if (!tr_app_stop_recording(app, &error)) tr_log(TR_LOG_ERROR, "%s", tr_error_text(&error));
}
