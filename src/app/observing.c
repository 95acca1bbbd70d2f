// An app's part in watching a match: the second world of a highlight, and the choice of whom to watch.
#include "app/observing.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"
#include "net/observers/solo.h"

// Takes over the path.
static bool load_as_client(tr_app *app, char *path, tr_level *level, tr_error *error) {
    tr_level_file file = tr_app_file(app, path);
    const tr_app_mode mode = app->online.mode;
    const int check_rewind = app->check_rewind;
    app->online.mode = TR_APP_CLIENT;
    app->check_rewind = 0;
    const bool ok = (!file.path || tr_level_file_read(&file, error)) &&
                    (!file.saved || tr_error_set(error, file.path, 0, 0, "a match cannot be played in a saved game")) &&
                    tr_level_make(app, &file, NULL, level, error);
    if (ok) tr_app_fill_level(app, level);
    app->online.mode = mode;
    app->check_rewind = check_rewind;
    tr_level_file_free(&file);
    app->loaded = true;
    return ok;
}

bool tr_level_of_match(tr_app *app, const char *name, tr_level *level, tr_error *error) {
    if (!tr_is_plain_text(name))
        return tr_error_set(error, NULL, 0, 0, "the name of the match's scene is not plain text");
    if (!tr_stays_inside(name))
        return tr_error_set(error, NULL, 0, 0, "the match's scene \"%s\" lies outside the game's folder", name);
    char *folder = tr_path_absolute(app->config->folder), *path = *name ? tr_path_join(folder, name) : NULL;
    tr_free(folder);
    return load_as_client(app, path, level, error);
}

// ---- Highlights ----

static tr_net *screener_of(const tr_app *app) {
    return app->online.net ? app->online.net : app->solo;
}

void tr_app_follow_highlight(tr_app *app) {
    tr_net *net = screener_of(app);
    const tr_highlight_state state = net ? tr_net_highlight(net) : TR_HIGHLIGHT_NONE;
    if (state != TR_HIGHLIGHT_PLAYING && app->highlight.world) tr_level_free(app, &app->highlight);
    if (state != TR_HIGHLIGHT_READY) return;
    tr_error error;
    if (!(net == app->solo ? load_as_client(app, tr_text_copy(app->level.path), &app->highlight, &error)
                           : tr_level_of_match(app, tr_net_status_of(net).scene, &app->highlight, &error)))
        tr_log(TR_LOG_ERROR, "a highlight is not shown: %s", tr_error_text(&error));
    app->loaded = false; // the match has gone on meanwhile, and is caught up with
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    tr_net_play_highlight(net, app->highlight.world);
    app->turn = caller;
}

tr_world *tr_app_highlight(const tr_app *app) {
    return app->highlight.world;
}

void tr_app_skip_highlight(tr_app *app) {
    TR_ASSERT(app->turn != TR_TURN_WORLD, "tr_app_skip_highlight: a world is in use; call it from between_ticks");
    if (screener_of(app)) tr_net_play_highlight(screener_of(app), NULL);
    if (app->highlight.world) tr_array_push(&app->retired, app->highlight);
    app->highlight = (tr_level){0};
}

tr_level *tr_app_shown_level(tr_app *app, size_t depth) {
    return app->highlight.world && depth == app->beneath.count ? &app->highlight : tr_app_level(app, depth);
}

// ---- Alone ----

void tr_app_prepare_filming(tr_app *app) {
    const bool is_watched = app->paced || app->script.lines.count > 0;
    if (!is_watched || app->online.net || app->beneath.count > 0 || app->filmed == app->level.world) return;
    tr_app_stop_filming(app);
    app->filmed = app->level.world;
    app->solo = tr_solo_open(app->level.world);
}

void tr_app_film(tr_app *app) {
    if (!app->solo || app->filmed != app->level.world) return;
    app->turn = TR_TURN_WORLD;
    tr_solo_film(app->solo);
    app->turn = TR_TURN_HOST;
    tr_app_follow_highlight(app);
}

void tr_app_stop_filming(tr_app *app) {
    app->filmed = NULL;
    if (!app->solo) return;
    tr_net_close(app->solo);
    app->solo = NULL;
    if (app->highlight.world) tr_level_free(app, &app->highlight);
}

// ---- Whom to watch ----

int tr_next_watched(const tr_world *w) {
    const int now = tr_local_player(w);
    int steps = TR_MAX_PLAYERS;
    tr_each_object (w, o, .type = TR_TYPE(tr_controlled)) {
        const int further = (tr_get(w, o, tr_controlled)->player - now + TR_MAX_PLAYERS) % TR_MAX_PLAYERS;
        if (further > 0 && further < steps) steps = further;
    }
    return (now + steps) % TR_MAX_PLAYERS;
}

void tr_app_watch_next(tr_app *app) {
    const tr_online *online = &app->online;
    const tr_spectating wants = online->match ? tr_net_status_of(online->net).spectating : TR_SPECTATE_NO;
    if (wants) tr_net_spectate(online->net, wants, tr_next_watched(online->match));
}
