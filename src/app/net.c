// Running the match through a session: its input, its ticks, and the scene that all must share.
#include "app/net.h"

#include "app/observing.h"
#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"
#include "net/session.h"
#include "world/witness.h"

#include <troupe/unstable/code.h>

#include <inttypes.h>

enum { MAX_SCENE_NAME = 1000 }; // bytes, within what a session can carry

tr_app_mode tr_app_mode_of(const tr_app *app) {
    return app->online.mode;
}

tr_net *tr_app_net(const tr_app *app) {
    return app->online.net;
}

static tr_level *bottom_of(tr_app *app) {
    return app->beneath.count > 0 ? &app->beneath.at[0] : &app->level;
}

// ---- Starting and ending ----

static bool open_session(tr_app *app, const tr_net_options *given, bool serves, tr_error *error) {
    tr_online *online = &app->online;
    if (online->net) return tr_error_set(error, NULL, 0, 0, "the game is online already; call tr_app_leave first");
    if (app->hosted && app->started)
        return tr_error_set(error, NULL, 0, 0, "one match of many has only the session that its server gave it");
    tr_net_options options = given ? *given : (tr_net_options){0};
    if (!options.clock) options.clock = &app->clock;
    char build[128];
    tr_text_print_into(build, sizeof build, "%.64s %016" PRIx64 ", on troupe " TR_VERSION_TEXT, app->config->id,
                       tr_code_fingerprint());
    if (!options.build) options.build = build;
    if (!options.rollback.peers) options.rollback = app->config->rollback;
    if (!options.max_clients && app->config->max_players) options.max_clients = app->config->max_players - options.host;
    if (!options.client_id && !options.token) options.client_id = online->client_id;
    options.scene = NULL;

    // A server's socket comes before its scene, so that a port which is taken costs nothing.
    tr_world *stand_in = serves ? tr_app_new_world(app) : NULL;
    tr_net *net = NULL;
    if (!serves)
        net = tr_net_join(NULL, &options, error);
    else if (tr_net_check_server_options(stand_in, &options, error))
        net = tr_net_serve_on(stand_in, &options, (tr_endpoint_desc){.socket = app->hosted}, error);
    if (!net) {
        tr_world_destroy(stand_in);
        return false;
    }
    tr_app_stop_filming(app);
    const tr_app_mode mode = !serves ? TR_APP_CLIENT : options.host ? TR_APP_HOST : TR_APP_SERVER;
    *online = (tr_online){.mode = mode, .net = net, .stand_in = stand_in, .overlay = online->overlay};
    online->client_id = net->client_id;
    tr_net_overlay_add(app);
    return true;
}

bool tr_online_start(tr_app *app, const tr_app_options *options, tr_error *error) {
    TR_ASSERT(!options->serve || !options->join, "tr_app_create: give .serve or .join, and not both");
    app->online.mode = options->loads_for;
    if (options->serve) return open_session(app, options->serve, true, error);
    return !options->join || open_session(app, options->join, false, error);
}

static void check_turn(const tr_app *app, const char *call) {
    TR_ASSERT(app->turn != TR_TURN_WORLD, "%s: a world is in use; call it from between_ticks", call);
}

bool tr_app_serve(tr_app *app, const tr_net_options *options, tr_error *error) {
    check_turn(app, "tr_app_serve");
    const char *scene = options && options->scene ? options->scene
                        : app->level.world        ? bottom_of(app)->path
                                                  : app->config->scene;
    if (!open_session(app, options, true, error)) return false;
    const tr_scene_change start = {.kind = TR_CHANGE_SWITCH, .name = scene ? scene : "", .clear_stack = true};
    if (tr_app_change(app, &start, error)) return true;
    tr_app_leave(app);
    return false;
}

bool tr_app_join(tr_app *app, const tr_net_options *options, tr_error *error) {
    check_turn(app, "tr_app_join");
    return open_session(app, options, false, error);
}

void tr_app_leave(tr_app *app) {
    if (!app->online.net) return;
    check_turn(app, "tr_app_leave");
    if (*app->online.ending) tr_log(TR_LOG_WARN, "%s", app->online.ending); // which is now no failure of the app's
    tr_net_close(app->online.net);
    tr_world_destroy(app->online.stand_in);
    app->online = (tr_online){.client_id = app->online.client_id, .overlay = app->online.overlay};
    if (app->highlight.world) tr_array_push(&app->retired, app->highlight);
    app->highlight = (tr_level){0};
}

static void end_for_client(tr_app *app, const char *reason) {
    tr_text_print_into(app->online.ending, sizeof app->online.ending, "%s", reason);
    if (!app->failed) tr_error_set(&app->failure, NULL, 0, 0, "%s", reason);
    if (app->online.net->state != TR_NET_ENDED) // the server need not learn this machine's paths
        tr_net_give_up(app->online.net, TR_GOODBYE_CLOSED, "the server's scene cannot be loaded");
}

// ---- The scene ----

// Machines know a scene by its path from the game's folder. The caller frees it.
static char *shared_name(const tr_app *app, const char *path) {
    char *folder = tr_path_absolute(app->config->folder);
    char *name = path ? tr_path_relative(folder, path) : tr_text_copy("");
    tr_free(folder);
    return name;
}

bool tr_stays_inside(const char *name) {
    char *plain = tr_path_normalize(name);
    const bool inside = !tr_path_is_absolute(plain) && !tr_text_same(plain, "..") && !tr_text_starts_with(plain, "../");
    tr_free(plain);
    return inside;
}

bool tr_online_allows(tr_app *app, const tr_scene_change *change, const char *path, tr_error *error) {
    const tr_online *online = &app->online;
    if (!online->net || online->following) return true;
    if (change->kind == TR_CHANGE_PUSH)
        return online->mode != TR_APP_SERVER ||
               tr_error_set(error, path, 0, 0, "a dedicated server pushes no scene, since nobody would see it");
    if (change->kind == TR_CHANGE_SWITCH && !change->clear_stack && tr_app_depth(app) > 1) return true;

    const bool quits_from_menu = online->match && change->kind == TR_CHANGE_SWITCH && tr_app_depth(app) > 1;
    if (online->mode == TR_APP_CLIENT && (*online->ending || quits_from_menu)) {
        tr_app_leave(app);
        return true;
    }
    if (change->kind == TR_CHANGE_RESTORE)
        return tr_error_set(error, path, 0, 0, "a saved game cannot be restored while the game is online");
    if (online->mode == TR_APP_CLIENT)
        return !online->match || tr_error_set(error, path, 0, 0, "the server chooses the scene, and not a client");
    char *name = shared_name(app, path);
    const bool inside = tr_stays_inside(name), plain = tr_is_plain_text(name), fits = strlen(name) <= MAX_SCENE_NAME;
    tr_free(name);
    if (!plain) return tr_error_set(error, path, 0, 0, "online, a scene's path must be plain text in UTF-8");
    if (!fits) return tr_error_set(error, path, 0, 0, "online, a scene's path has at most %d bytes", MAX_SCENE_NAME);
    return inside || tr_error_set(error, path, 0, 0, "clients can load only a scene that lies in the game's folder");
}

static void hand_over(tr_app *app, const char *name) {
    tr_online *online = &app->online;
    online->match = bottom_of(app)->world;
    tr_net_set_world(online->net, online->match, name);
    tr_world_destroy(online->stand_in);
    online->stand_in = NULL;
}

void tr_online_follow_stack(tr_app *app) {
    tr_online *online = &app->online;
    const tr_level *bottom = bottom_of(app);
    if (!online->net || bottom->world == online->match) return;
    if (online->mode != TR_APP_CLIENT && bottom->world) {
        char *name = shared_name(app, bottom->path);
        hand_over(app, name);
        tr_free(name);
    } else if (online->following) {
        char *name = tr_text_copy(tr_net_status_of(online->net).scene);
        hand_over(app, name);
        tr_free(name);
    } else if (online->match) {
        tr_app_leave(app);
    }
}

// What the server carries along, it sends again.
static void leave_replicated_behind(tr_world *w) {
    tr_each_object (w, o, .type = TR_TYPE(tr_persistent), .inactive = true)
        if (tr_has(w, o, tr_replicated)) tr_remove(w, o, tr_persistent);
}

static void follow_server(tr_app *app, const char *name) {
    if (!tr_is_plain_text(name)) {
        end_for_client(app, "the name of the server's scene is not plain text");
        return;
    }
    if (!tr_stays_inside(name)) {
        end_for_client(app, "the server names a scene outside the game's folder");
        return;
    }
    char *folder = tr_path_absolute(app->config->folder), *path = *name ? tr_path_join(folder, name) : NULL;
    const tr_scene_change change = {.kind = TR_CHANGE_SWITCH, .name = path ? path : "", .clear_stack = true};
    tr_error error;
    leave_replicated_behind(app->level.world);
    app->online.following = true;
    if (!tr_app_change(app, &change, &error)) {
        tr_error_set(&error, NULL, 0, 0, "cannot load the server's scene: %s", tr_error_text(&error));
        end_for_client(app, error.message);
    }
    app->online.following = false;
    tr_free(folder);
    tr_free(path);
}

// ---- A step ----

// The session counts its frames back through the history, so for the game the match has none.
void tr_online_between_ticks(tr_app *app, tr_world *w) {
    tr_witness no_history = {.feigns_reach = true, .reach = -1};
    if (w == app->online.match && !w->witness) w->witness = &no_history;
    app->game.between_ticks(app, w);
    if (w->witness == &no_history) w->witness = NULL;
}

static void give_input(tr_app *app, bool hears) {
    if (app->online.mode == TR_APP_SERVER) return;
    if (hears)
        tr_live_input_apply_first(&app->input, app->online.match);
    else
        tr_live_input_withhold(&app->input, app->online.match);
}

// A client's world only guesses at what the server will do, so all that it may ask for is what stays on this machine.
static void grant(tr_app *app) {
    tr_scene_change asked[TR_MAX_CHANGES];
    const size_t count = tr_changes_asked(app->online.match, 1, asked, TR_MAX_CHANGES);
    const bool covered = app->level.world != app->online.match;
    for (size_t i = 0; app->online.mode == TR_APP_CLIENT && i < count; i++)
        if (covered || (asked[i].kind != TR_CHANGE_PUSH && asked[i].kind != TR_CHANGE_QUIT)) return;
    if (covered && count == 0) return;
    tr_app_end_levels(app, tr_app_depth(app) - 1);
    tr_app_grant(app, 1);
}

static bool tick_session(tr_app *app) {
    const uint64_t start = app->clock.now(app->clock.context);
    app->turn = TR_TURN_WORLD;
    const bool ticked = tr_net_tick(app->online.net);
    app->turn = TR_TURN_HOST;
    if (ticked) tr_timings_add(&app->tick_times, app->clock.now(app->clock.context) - start);
    return ticked;
}

void tr_online_step(tr_app *app, bool hears, bool halted) {
    tr_online *online = &app->online;
    tr_online_follow_stack(app);
    if (*online->ending && !app->window) app->failed = app->quit = true; // the game has had its step to leave in
    if (!online->net || *online->ending) return;
    if (online->mode != TR_APP_CLIENT && halted != online->paused)
        tr_net_set_paused(online->net, online->paused = halted);

    const tr_net_status before = tr_net_status_of(online->net);
    if (hears) tr_app_fill_scenes(app);
    if (online->match && before.state == TR_NET_PLAYING && !before.paused) give_input(app, hears);
    if (tick_session(app)) {
        app->moving |= hears;
        app->tick_once = false;
        tr_app_deliver_cues(app);
        grant(app);
    }
    tr_app_follow_highlight(app);
    if (app->highlight.world) {
        app->moving |= hears;
        tr_app_deliver_cues(app);
    }
    if (online->mode != TR_APP_CLIENT) return;
    const tr_net_status after = tr_net_status_of(online->net);
    if (after.state == TR_NET_LOADING) follow_server(app, after.scene);
    if (after.state == TR_NET_ENDED) end_for_client(app, after.reason);
}

double tr_online_rate(const tr_app *app) {
    return app->config->tick_rate * tr_net_pace(app->online.net);
}

// Steps that are late are made up for, unless they are very late.
void tr_online_await_step(tr_app *app) {
    tr_online *online = &app->online;
    if (!online->net || app->hosted) return;
    const uint64_t now = app->clock.now(app->clock.context);
    if (!online->next_step || now > online->next_step + (uint64_t)(TR_PACER_MAX_SECONDS * (double)TR_SECOND))
        online->next_step = now;
    if (now < online->next_step) app->clock.sleep(app->clock.context, online->next_step - now);
    online->next_step += (uint64_t)((double)TR_SECOND / tr_online_rate(app));
}
