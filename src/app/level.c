// The stack of scenes: making their worlds, putting them on it and taking them off.
#include "app/app.h"

#include "app/observing.h"
#include "base/file.h"
#include "base/text.h"
#include "scene/carry.h"
#include "world/state.h"

#include <troupe/tilemap.h>

#define MODULE "app"

void tr_app_declare_actions(const tr_app *app, tr_world *w) {
    const tr_config *config = app->config;
    for (size_t i = 0; i < config->bindings->actions.count; i++)
        tr_input_declare(w, tr_name_text(config->bindings->actions.at[i].name));
    if (config->bindings->actions.count > 0) {
        tr_input_declare(w, TR_HAS_PAD);
        tr_input_declare(w, TR_CONNECTED);
    }
}

tr_world *tr_app_new_world(tr_app *app) {
    const tr_config *config = app->config;
    tr_world_options options = {
        .tick_rate = config->tick_rate,
        .threads = config->threads,
        .history = config->history,
        .seed = config->seed,
    };
    tr_world *w = tr_world_create(&options);
    tr_world_add_module(w, &(tr_module){.name = MODULE, .data = app});
    tr_world_set_assets(w, app->assets);
    tr_world_set_prefabs(w, app->prefabs);
    tr_app_declare_actions(app, w);
    if (app->check_rewind) tr_check_rewinds(w, app->check_rewind);
    return w;
}

const tr_app *tr_app_of(const tr_world *w, const tr_frame *frame) {
    TR_ASSERT(frame, "tr_app_of: pass the frame that is being drawn; a simulation must not depend on its app");
    return tr_world_module(w, MODULE);
}

// ---- Files ----

static bool has_its_folder(const char *path) {
    char *folder = tr_path_dirname(path);
    const bool there = tr_file_is_folder(folder);
    tr_free(folder);
    return there;
}

// Takes `first`, the likelier place, and gives that unless the file is only in the game's folder. A missing file is
// told of where its folder is, so that a near name can be found there.
static char *or_in_game_folder(const tr_app *app, char *first, const char *path) {
    if (tr_file_exists(first)) return first;
    char *second = tr_path_join(app->config->folder, path);
    const bool found = tr_file_exists(second) || (!has_its_folder(first) && has_its_folder(second));
    tr_free(found ? first : second);
    return found ? second : first;
}

char *tr_app_locate(const tr_app *app, const char *from, const char *path) {
    char *folder = from ? tr_path_dirname(from) : tr_path_absolute(app->config->folder);
    char *beside = tr_path_join(folder, path);
    tr_free(folder);
    return or_in_game_folder(app, beside, path);
}

bool tr_app_load_first(tr_app *app, const char *forced, tr_error *error) {
    tr_app_drop_retired(app);
    if (!forced && app->level.world) return true;
    const char *scene = forced ? forced : app->config->scene;
    char *path = scene ? or_in_game_folder(app, tr_path_absolute(scene), scene) : NULL;
    tr_error unwanted;
    const tr_scene_change first = {.kind = TR_CHANGE_SWITCH, .name = path, .clear_stack = true};
    const bool ok = tr_app_change(app, &first, error ? error : &unwanted);
    tr_free(path);
    return ok;
}

// ---- Making and freeing ----

bool tr_game_refused(const tr_error *refusal, const char *path, tr_error *error) {
    return tr_error_set(error, *refusal->file ? refusal->file : path, refusal->line, refusal->column, "%s",
                        *refusal->message ? refusal->message : "the game refused this file");
}

static bool show_to_game(tr_app *app, const tr_level *level, tr_error *error) {
    if (!app->game.on_load) return true;
    tr_error refusal = {0};
    app->loading = level;
    bool ok = app->game.on_load(app, level->world, level->map, &refusal);
    app->loading = NULL;
    return ok || tr_game_refused(&refusal, level->path, error);
}

bool tr_level_make(tr_app *app, const tr_level_file *file, const tr_world *previous, tr_level *level, tr_error *error) {
    *level = (tr_level){.world = tr_app_new_world(app), .path = tr_text_copy(file->path)};
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    tr_arrivals arrivals = {0};
    if (previous) tr_carry(previous, level->world, &arrivals);
    // An object's place in the old map would name some other object in the new one.
    for (size_t i = 0; i < arrivals.count; i++) tr_remove(level->world, arrivals.at[i], tr_tilemap_entry);
    const bool ok = (!file->path || tr_level_file_build(file, level->world, TR_NO_OBJ, &level->map, error)) &&
                    show_to_game(app, level, error);
    if (ok) tr_carry_replace_twins(level->world, &arrivals);
    tr_array_free(&arrivals);
    app->turn = caller;

    if (!ok) {
        tr_level_free(app, level);
        return false;
    }
    tr_sync(level->world);
    tr_log(TR_LOG_DEBUG, "loaded %s: %zu objects", file->path ? file->path : "an empty world",
           tr_object_count(level->world));
    return true;
}

void tr_level_free(tr_app *app, tr_level *level) {
    if (level->world == app->filmed) tr_app_stop_filming(app);
    while (level->loads.count > 0) tr_loads_cancel(&level->loads, level->loads.count - 1, &app->cancelled);
    tr_array_free(&level->loads);
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    tr_world_destroy(level->world);
    app->turn = caller;
    tr_free(level->path);
    *level = (tr_level){0};
}

void tr_app_drop_retired(tr_app *app) {
    tr_online_follow_stack(app);
    if (app->retired.count > 0) tr_app_deliver_cues(app); // a door's sound outlives its level
    for (size_t i = 0; i < app->retired.count; i++) tr_level_free(app, &app->retired.at[i]);
    app->retired.count = 0;
}

// ---- The stack ----

size_t tr_app_depth(const tr_app *app) {
    return app->beneath.count + (app->level.world != NULL);
}

tr_level *tr_app_level(tr_app *app, size_t depth) {
    return depth == 0 ? &app->level : &app->beneath.at[app->beneath.count - depth];
}

tr_world *tr_app_world_at(const tr_app *app, size_t place) {
    return place < app->beneath.count    ? app->beneath.at[place].world
           : place == app->beneath.count ? app->level.world
                                         : NULL;
}

const char *tr_app_scene(const tr_app *app) {
    const char *path = (app->loading ? app->loading : &app->level)->path;
    return path ? path : "";
}

static void set_top(tr_app *app, tr_level level) {
    app->level = level;
    app->skip_tick = app->loaded = app->input.new_world = true;
    app->moving = false;
}

void tr_app_begin_level(tr_app *app, tr_level level) {
    if (app->level.world) tr_array_push(&app->beneath, app->level);
    tr_world_set_profile(level.world, app->profile);
    set_top(app, level);
}

// To undo back to a command that waits would only take its turn again.
void tr_app_begin_histories(tr_app *app) {
    if (!app->game.ticks_on_demand || app->config->history == 0 || app->online.net) return;
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        tr_world *w = tr_app_level(app, depth)->world;
        if (!w->journal.started && w->state->commands.count == 0) tr_begin_history(w);
    }
}

void tr_app_end_levels(tr_app *app, size_t count) {
    for (; count > 0 && app->level.world; count--) {
        tr_array_push(&app->retired, app->level);
        set_top(app, app->beneath.count > 0 ? tr_array_pop(&app->beneath) : (tr_level){0});
    }
}
