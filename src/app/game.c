// The registered game, and the small calls that its callbacks make.
#include "app/app.h"

#include "reflect/record.h"

#include <math.h>

#define MAX_TIME_SCALE 64.0

// Written by the registry's entries, under its lock.
static tr_registration registered;

tr_registration *tr_game_registration(void) {
    return &registered;
}

bool tr_game_is_sound(const tr_game *game) {
    const tr_record *saved = tr_record_of(game->saved_state);
    return !saved || (saved->type.kind == TR_KIND_STRUCT && !saved->has_lists && !saved->has_opaque &&
                      saved->type.size <= game->state_size);
}

void tr_register_game(const tr_game *game, const char *source) {
    if (registered.source) {
        registered.second_source = source;
    } else {
        registered.game = *game;
        registered.source = source;
    }
}

bool tr_registered_game(tr_game *game, tr_error *error) {
    (void)tr_type_count(); // which runs the entries that wait
    *game = registered.game;
    return !registered.second_source ||
           tr_error_set(error, registered.second_source, 0, 0, "a game has one TR_GAME, and there is another in %s",
                        registered.source);
}

static void deliver_cues_of(tr_app *app, tr_world *w) {
    size_t count;
    const tr_cue *cues = tr_cues_take(w, &count);
    for (size_t i = 0; i < count; i++) {
        if (cues[i].cancelled || !app->highlight.world || w != tr_app_world_at(app, 0))
            tr_audio_cue(app->audio, w, &cues[i]);
        tr_app_rumble(app, &cues[i]);
        if (app->game.on_cue) app->game.on_cue(app, w, &cues[i]);
    }
}

void tr_app_deliver_cues(tr_app *app) {
    if (!app->game.on_cue && !app->audible) return;
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    for (size_t i = 0; i < app->retired.count; i++) deliver_cues_of(app, app->retired.at[i].world);
    for (size_t i = tr_app_depth(app); i-- > 0;) deliver_cues_of(app, tr_app_level(app, i)->world);
    if (app->highlight.world) deliver_cues_of(app, app->highlight.world);
    app->turn = caller;
}

void *tr_app_state(const tr_app *app) {
    return app->state;
}

tr_world *tr_app_world(const tr_app *app) {
    return app->level.world;
}

uint64_t tr_app_steps(const tr_app *app) {
    return app->steps;
}

// A misspelt action would otherwise just never happen.
tr_action_state tr_app_action(const tr_app *app, int player, const char *action) {
    const tr_bindings *bindings = app->config->bindings;
    if (bindings->actions.count > 0 && !tr_bindings_have(bindings, action))
        tr_log_once(TR_LOG_WARN, "the game asks for the action \"%s\", which troupe.json does not have%s", action,
                    tr_bindings_hint(bindings, &(tr_spelling){.word = action}));
    return tr_live_input_find(&app->input, player, action)->now;
}

float tr_app_axis(const tr_app *app, const char *action) {
    return tr_app_action(app, 0, action).value;
}

bool tr_app_held(const tr_app *app, const char *action) {
    return tr_app_axis(app, action) != 0;
}

bool tr_app_pressed(const tr_app *app, const char *action) {
    return tr_app_action(app, 0, action).pressed;
}

bool tr_app_released(const tr_app *app, const char *action) {
    return tr_app_action(app, 0, action).released;
}

bool tr_app_repeated(const tr_app *app, const char *action) {
    return tr_app_action(app, 0, action).repeated;
}

tr_vec2 tr_app_pointer(const tr_app *app) {
    return app->input.pointers[0].value;
}

void tr_app_skip_tick(tr_app *app) {
    TR_ASSERT(app->turn == TR_TURN_GAME, "tr_app_skip_tick: call it from between_ticks; elsewhere, pause");
    app->skip_tick = true;
}

void tr_app_set_paused(tr_app *app, bool paused) {
    app->paused = paused;
    if (!paused) app->tick_once = false;
}

bool tr_app_paused(const tr_app *app) {
    return app->paused;
}

void tr_app_single_step(tr_app *app) {
    app->paused = app->tick_once = true;
}

void tr_app_set_time_scale(tr_app *app, double scale) {
    app->time_scale = fmin(fmax(scale, 1 / MAX_TIME_SCALE), MAX_TIME_SCALE);
}

double tr_app_time_scale(const tr_app *app) {
    return app->time_scale;
}

void tr_app_quit(tr_app *app) {
    app->quit = true;
}
