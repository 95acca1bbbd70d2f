// Reloading troupe.json. Only what differs from the file's last reading is taken, so whatever the command line or the
// app's owner has set instead stays until that very setting is edited.
#include "app/reload.h"

#include "base/file.h"
#include "base/hush.h"

void tr_reload_watch_config(tr_app *app) {
    tr_reloader *r = app->reloader;
    r->config_file.path = tr_path_join(app->config->folder, "troupe.json");
    r->config_file.taken = tr_file_change_time(r->config_file.path);
    const bool was_hushed = tr_log_hush(true); // its warnings have been given
    r->config_read = tr_config_load(r->config_file.path, NULL);
    tr_log_hush(was_hushed);
    if (!r->config_read || app->config->code[0] || !r->config_read->code[0]) return;
    tr_config_free(r->config_read); // a file is being played without its game
    r->config_read = NULL;
}

static bool have_same_code(const tr_config *a, const tr_config *b) {
    size_t i = 0;
    while (a->code[i] && b->code[i] && strcmp(a->code[i], b->code[i]) == 0) i++;
    return !a->code[i] && !b->code[i];
}

static void warn_if(bool changed, const char *setting) {
    if (changed) tr_log(TR_LOG_WARN, "troupe.json: the change to \"%s\" needs a restart", setting);
}

static void warn_of_restart(const tr_config *old, const tr_config *new) {
    warn_if(!have_same_code(old, new), "code");
    warn_if(strcmp(old->id, new->id) != 0 && strcmp(new->id, new->name) != 0, "id");
    warn_if(strcmp(old->scene ? old->scene : "", new->scene ? new->scene : "") != 0, "scene");
    warn_if(old->voices != new->voices, "voices");
    warn_if(memcmp(&old->rollback, &new->rollback, sizeof old->rollback) != 0, "rollback");
    warn_if(old->max_players != new->max_players, "max_players");
    warn_if(old->vsync != new->vsync, "vsync");
}

#define TAKE(member) (config->member = old->member != new->member ? new->member : config->member)

static void take_changes(tr_config *config, const tr_config *old, const tr_config *new) {
    TAKE(window.width);
    TAKE(window.height);
    TAKE(window.fullscreen);
    TAKE(window.resizable);
    TAKE(frame_cap);
    TAKE(tick_rate);
    TAKE(history);
    TAKE(threads);
    TAKE(seed);
    TAKE(volumes.master);
    TAKE(volumes.music);
    TAKE(volumes.effects);
    TAKE(log_level);
    if (strcmp(old->name, new->name) != 0) config->name = tr_name_text(tr_intern(new->name));
    config->settings = new->settings;
}

static void update_window(tr_app *app, const tr_config *before) {
    const tr_config *now = app->config;
    const bool resized = now->window.width != before->window.width || now->window.height != before->window.height;
    if (now->name != before->name) tr_window_set_title(app->window, now->name);
    if (now->window.resizable != before->window.resizable) tr_window_set_resizable(app->window, now->window.resizable);
    if (resized) tr_window_set_size(app->window, now->window.width, now->window.height);
}

// What the player has bound for themselves stays.
static void update_bindings(tr_app *app, const tr_bindings *before) {
    for (int player = 0; player < app->devices.player_count; player++) {
        tr_bindings *live = &app->devices.players[player].bindings;
        tr_bindings fresh = tr_bindings_copy(&app->config->bindings[player]);
        for (size_t i = 0; i < live->actions.count; i++) {
            tr_bound_action *was = &live->actions.at[i], *now = tr_bindings_find(&fresh, tr_name_text(was->name));
            if (!now) {
                tr_live_input_action(&app->input, player, was->name, 0);
                continue;
            }
            now->value = was->value;
            now->unsaved = was->unsaved;
            if (tr_binding_lists_same(&was->bindings, &before[player].actions.at[i].bindings)) continue;
            const tr_binding_list defaults = now->bindings;
            now->bindings = was->bindings;
            was->bindings = defaults;
        }
        tr_bindings_free(live);
        *live = fresh;
    }
    tr_app_work_out_actions(app);
}

static void update_worlds(tr_app *app, const tr_config *before) {
    const tr_config *now = app->config;
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        tr_world *w = tr_app_level(app, depth)->world;
        tr_app_declare_actions(app, w);
        if (now->tick_rate != before->tick_rate || now->history != before->history)
            tr_world_retime(w, now->tick_rate, now->history);
    }
}

// The players' devices stay as they are, so a change in their number is refused whole.
static bool check_players(const tr_reloader *r, const tr_config *new, tr_error *error) {
    return new->local_players == r->config_read->local_players ||
           tr_error_set(error, r->config_file.path, 0, 0,
                        "a change in the number of \"local_players\" needs a restart");
}

void tr_reload_config(tr_app *app) {
    tr_reloader *r = app->reloader;
    const char *path = r->config_file.path;
    tr_error error;
    tr_config *new = tr_config_load(path, &error);
    if (!new || !check_players(r, new, &error)) {
        tr_reload_fail(app, path, &error, NULL);
        tr_config_free(new);
        return;
    }
    const tr_reload reload = {TR_RELOAD_CONFIG, path, false};
    tr_reload_before(app, &reload);
    tr_app_cancel_rebind(app);
    const tr_config before = r->config = *app->config;
    take_changes(&r->config, r->config_read, new);
    r->config.bindings = new->bindings;
    app->config = &r->config;

    if (r->config.log_level != before.log_level) tr_set_log_level(r->config.log_level);
    update_window(app, &before);
    update_bindings(app, before.bindings);
    update_worlds(app, &before);
    tr_app_renew_settings(app);
    tr_log(TR_LOG_INFO, "reloaded troupe.json");
    warn_of_restart(r->config_read, new);
    tr_config_free(r->config_read);
    r->config_read = new;
    r->count++;
    tr_reload_mend(app, path);
    tr_reload_after(app, &reload);
}
