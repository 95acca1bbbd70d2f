// Loading scenes and maps into fresh worlds.
#include "app/app.h"

#include "assets/tiled_parsed.h"
#include "base/file.h"

#include <troupe/tilemap.h>

static bool read_map(tr_level *level, tr_error *error) {
    level->map = tr_tilemap_load(level->world, level->path, error);
    return tr_alive(level->world, level->map);
}

static bool read_json(tr_level *level, tr_tiled_file file, tr_json root, size_t size, tr_error *error) {
    const char *type = tr_json_text(tr_json_get(root, "type"));
    bool has_objects = tr_json_exists(tr_json_get(root, "objects"));
    if (type ? strcmp(type, "map") == 0 : !has_objects && tr_json_exists(tr_json_get(root, "layers")))
        return tr_assets_tiled_parsed(tr_world_assets(level->world), file, root, size, error) && read_map(level, error);
    if (type && (strcmp(type, "tileset") == 0 || strcmp(type, "template") == 0))
        return tr_json_fail(tr_json_get(root, "type"), error, "this is a Tiled %s: play a map that uses it", type);
    return tr_scene_load_json(level->world, root, error);
}

static bool refuse_other_kind(const tr_level *level, tr_error *error) {
    return tr_error_set(error, level->path, 1, 1, "this is neither a scene nor a Tiled map, which are JSON objects");
}

static bool read_text(tr_level *level, tr_tiled_file file, const char *text, size_t size, tr_error *error) {
    char first = text[strspn(text, " \t\n")];
    if (first == '<') return read_map(level, error); // which knows what to say about Tiled's XML
    if (!strchr("{[/", first)) return refuse_other_kind(level, error);
    tr_json_document *document = tr_json_parse(text, size, level->path, NULL, error);
    bool ok = document && read_json(level, file, tr_json_root(document), size, error);
    tr_json_free(document);
    return ok;
}

static bool read_file(tr_level *level, tr_error *error) {
    tr_assets *assets = tr_world_assets(level->world);
    tr_tiled_file file = {tr_assets_path(assets, level->path)};
    if (tr_assets_has_tiled(assets, file)) return read_map(level, error);

    size_t size;
    tr_error failure;
    char *text = tr_file_read_text(level->path, TR_JSON_MAX_SIZE, &size, &failure);
    if (!text && failure.line == 1 && failure.column == 1) return refuse_other_kind(level, error);
    if (!text && error) *error = failure;
    bool ok = text && read_text(level, file, text, size, error);
    tr_free(text);
    return ok;
}

static bool show_to_game(tr_app *app, const tr_level *level, tr_error *error) {
    if (!app->game.on_load) return true;
    tr_error refusal;
    tr_error_set(&refusal, NULL, 0, 0, "the game refused this file");
    app->loading = level;
    bool ok = app->game.on_load(app, level->world, level->map, &refusal);
    app->loading = NULL;
    return ok || tr_error_set(error, *refusal.file ? refusal.file : level->path, refusal.line, refusal.column, "%s",
                              refusal.message);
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
    tr_world_set_assets(w, app->assets);
    for (size_t i = 0; i < config->bindings->actions.count; i++)
        tr_input_declare(w, tr_name_text(config->bindings->actions.at[i].name));
    return w;
}

// Takes `path`, which is absolute or NULL.
static bool load(tr_app *app, char *path, tr_error *error) {
    tr_level level = {.world = tr_app_new_world(app), .path = path};
    tr_app_turn caller = app->turn;
    app->turn = TR_TURN_WORLD;
    bool ok = (!path || read_file(&level, error)) && show_to_game(app, &level, error);
    app->turn = caller;
    if (!ok) {
        tr_level_free(app, &level);
        return false;
    }

    tr_sync(level.world);
    tr_world_set_profile(level.world, app->profile);
    tr_log(TR_LOG_DEBUG, "loaded %s: %zu objects", path ? path : "an empty world", tr_object_count(level.world));
    tr_array_push(&app->retired, app->level);
    app->level = level;
    app->skip_tick = app->loaded = app->input.new_world = true;
    app->moving = false;
    if (caller == TR_TURN_HOST) tr_app_drop_retired(app);
    return true;
}

// Takes `first`, the likelier place, and gives that unless the file is only in the game's folder.
static char *or_in_game_folder(const tr_app *app, char *first, const char *path) {
    if (tr_file_exists(first)) return first;
    char *second = tr_path_join(app->config->folder, path);
    bool found = tr_file_exists(second);
    tr_free(found ? first : second);
    return found ? second : first;
}

bool tr_app_load_first(tr_app *app, const char *forced, tr_error *error) {
    tr_app_drop_retired(app);
    if (forced) return load(app, or_in_game_folder(app, tr_path_absolute(forced), forced), error);
    return app->level.world || load(app, app->config->scene ? tr_path_absolute(app->config->scene) : NULL, error);
}

static char *locate(const tr_app *app, const char *path) {
    if (!*path) return NULL;
    char *folder = app->level.path ? tr_path_dirname(app->level.path) : tr_path_absolute(app->config->folder);
    char *beside = tr_path_join(folder, path);
    tr_free(folder);
    return or_in_game_folder(app, beside, path);
}

bool tr_app_load(tr_app *app, const char *path, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD, "tr_app_load: a world is in use; note the wish, and load from between_ticks");
    TR_ASSERT(path, "tr_app_load: the path is NULL; \"\" gives an empty world");
    tr_error cause;
    if (load(app, locate(app, path), error ? error : &cause)) return true;
    if (error) return false;
    if (cause.line > 0)
        tr_log(TR_LOG_ERROR, "%s:%d:%d: %s", cause.file, cause.line, cause.column, cause.message);
    else
        tr_log(TR_LOG_ERROR, "%s: %s", *cause.file ? cause.file : path, cause.message);
    return false;
}

const char *tr_app_scene(const tr_app *app) {
    const char *path = (app->loading ? app->loading : &app->level)->path;
    return path ? path : "";
}

void tr_level_free(tr_app *app, tr_level *level) {
    tr_app_turn caller = app->turn;
    app->turn = TR_TURN_WORLD;
    tr_world_destroy(level->world);
    app->turn = caller;
    tr_free(level->path);
    *level = (tr_level){0};
}

void tr_app_drop_retired(tr_app *app) {
    for (size_t i = 0; i < app->retired.count; i++) tr_level_free(app, &app->retired.at[i]);
    app->retired.count = 0;
}
