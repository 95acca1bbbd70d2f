// Playing a recording in an app: the replay's worlds stand where the game's levels would.
#include "app/viewer.h"

#include "app/observing.h"
#include "app/taping.h"

#include <troupe/unstable/app.h>
#include <troupe/unstable/recording.h>

static tr_world *make_world(void *app) {
    return tr_app_new_world(app);
}

static void set_depth(tr_app *app, size_t beneath) {
    while (app->beneath.count > beneath) tr_free(tr_array_pop(&app->beneath).path);
    tr_array_resize(&app->beneath, beneath);
}

static void show(tr_app *app) {
    tr_viewer *viewer = app->viewer;
    const tr_recorder_view view = tr_replay_view(viewer->replay);
    set_depth(app, view.beneath_count);
    for (size_t i = 0; i < view.beneath_count; i++) app->beneath.at[i].world = view.beneath[i];
    app->level.world = view.world;
    const uint64_t step = viewer->step = tr_replay_position(viewer->replay);
    viewer->dt = (double)tr_dt(view.world);
    if (tr_recording_step(viewer->recording, step).replaced) app->level.measured = false;
    tr_step_note_show(app, step, view.note, view.note_size);

    // With no window, whoever runs the app asks at the end.
    const char *parting = viewer->parting = tr_replay_parting(viewer->replay)->text;
    if (!app->window || strcmp(parting, viewer->told) == 0) return;
    memcpy(viewer->told, parting, sizeof viewer->told);
    tr_log(TR_LOG_WARN, "%s", parting);
}

// Sets the game's levels aside.
static tr_viewer *begin(tr_app *app, const tr_recording_info *info) {
    tr_viewer *viewer = app->viewer = tr_alloc(sizeof *viewer);
    *viewer = (tr_viewer){
        .info = info, .parting = "", .last_step = info->steps, .own_level = app->level, .speed = 1, .bar_top = 1};
    for (size_t i = 0; i < app->beneath.count; i++) tr_array_push(&viewer->own_beneath, app->beneath.at[i]);
    if (app->state) viewer->own_state = memcpy(tr_alloc(app->game.state_size), app->state, app->game.state_size);
    app->level = (tr_level){0};
    app->beneath.count = 0;
    app->quit = false;
    return viewer;
}

const tr_replay *tr_app_replay(tr_app *app, const tr_recording *recording, bool check_keys, tr_error *error) {
    TR_ASSERT(app->turn == TR_TURN_HOST && !app->viewer, "tr_app_replay: call it once, from your own loop");
    tr_app_stop_recording(app, NULL);
    const tr_replay_options options = {app->level.world, make_world, app, check_keys};
    app->turn = TR_TURN_WORLD;
    tr_replay *replay = tr_replay_create(recording, &options, error);
    app->turn = TR_TURN_HOST;
    if (!replay) return NULL;

    tr_viewer *viewer = begin(app, tr_recording_info_of(recording));
    viewer->recording = recording;
    viewer->replay = replay;
    if (app->window) tr_timeline_survey(viewer);
    show(app);
    return replay;
}

// The world is the replay's, which goes on to destroy the one before.
static tr_world *load_for_match(void *context, const char *scene, tr_error *error) {
    tr_app *app = context;
    tr_level level;
    if (!tr_level_of_match(app, scene, &level, error)) return NULL;
    tr_free(app->level.path);
    app->level = level;
    return level.world;
}

const tr_match_replay *tr_app_replay_match(tr_app *app, const tr_match_recording *match, int player, tr_error *error) {
    TR_ASSERT(app->turn == TR_TURN_HOST && !app->viewer, "tr_app_replay_match: call it once, from your own loop");
    tr_app_stop_recording(app, NULL);
    tr_app_leave(app);
    tr_viewer *viewer = begin(app, &tr_match_recording_info_of(match)->recording);
    viewer->dt = (double)tr_match_recording_info_of(match)->dt;
    if (app->window) tr_timeline_survey_match(viewer, match);
    app->turn = TR_TURN_WORLD;
    viewer->match = tr_match_replay_create(match, &(tr_match_replay_options){load_for_match, .context = app}, error);
    app->turn = TR_TURN_HOST;
    if (viewer->match) tr_match_replay_watch(viewer->match, player);
    if (viewer->match && tr_app_seek(app, 0, error)) return viewer->match;
    tr_viewer_end(app);
    return NULL;
}

void tr_viewer_end(tr_app *app) {
    tr_viewer *viewer = app->viewer;
    if (!viewer) return;
    set_depth(app, 0);
    tr_free(app->level.path);
    app->level = viewer->own_level;
    for (size_t i = 0; i < viewer->own_beneath.count; i++) tr_array_push(&app->beneath, viewer->own_beneath.at[i]);
    app->turn = TR_TURN_WORLD;
    tr_replay_destroy(viewer->replay);
    tr_match_replay_destroy(viewer->match);
    app->turn = TR_TURN_HOST;
    // What `on_quit` keeps, such as a best score, must not come from the recording.
    if (viewer->own_state && app->game.plain_state) memcpy(app->state, viewer->own_state, app->game.state_size);
    tr_free(viewer->own_state);
    app->viewer = NULL;
    tr_array_free(&viewer->own_beneath);
    tr_free(viewer);
}

bool tr_app_seek(tr_app *app, uint64_t step, tr_error *error) {
    TR_ASSERT(app->turn == TR_TURN_HOST && app->viewer, "tr_app_seek: call it from your own loop, after tr_app_replay");
    tr_viewer *viewer = app->viewer;
    app->turn = TR_TURN_WORLD;
    const bool ok =
        viewer->match ? tr_match_replay_seek(viewer->match, step, error) : tr_replay_seek(viewer->replay, step, error);
    app->turn = TR_TURN_HOST;
    app->moving = false;
    if (viewer->match)
        app->steps = viewer->step = tr_match_replay_place(viewer->match).step;
    else
        show(app);
    return ok;
}

bool tr_app_replay_crash(tr_app *app, tr_error *error) {
    if (!tr_app_seek(app, UINT64_MAX, error)) return false;
    if (app->viewer->match) return tr_error_set(error, NULL, 0, 0, "a match recording holds no tick that crashed");
    app->turn = TR_TURN_WORLD;
    const bool ran = tr_replay_crash(app->viewer->replay, error);
    app->turn = TR_TURN_HOST;
    return ran;
}

void tr_viewer_go(tr_app *app, uint64_t step) {
    if (!tr_app_seek(app, step, &app->failure)) app->failed = app->quit = true;
}

void tr_viewer_step(tr_app *app) {
    tr_viewer *viewer = app->viewer;
    const uint64_t step = viewer->step, end = viewer->backwards ? 0 : viewer->last_step;
    app->moving = false;
    if (!viewer->paused && step != end) {
        const uint64_t tick = tr_tick_count(app->level.world), start = app->clock.now(app->clock.context);
        tr_viewer_go(app, viewer->backwards ? step - 1 : step + 1);
        tr_timings_add(&app->tick_times, app->clock.now(app->clock.context) - start);
        tr_app_deliver_cues(app);
        app->moving = tr_tick_count(app->level.world) != tick;
    }
    if (viewer->paused || viewer->step != end) return;
    viewer->paused = true;
    app->quit |= !app->window;
    tr_log(TR_LOG_DEBUG, "replay: paused at tick %llu", (unsigned long long)end);
}
