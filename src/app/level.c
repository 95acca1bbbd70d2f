// Loading scenes and maps into fresh worlds.
#include "app/app.h"

#include "base/file.h"

#include <troupe/tilemap.h>

// Tiled's XML goes to the map loader too, which knows what to say about it.
static bool is_xml(const char *path) {
    char *text = tr_file_read_text(path, TR_JSON_MAX_SIZE, NULL, NULL);
    bool xml = text && text[strspn(text, " \t\n")] == '<';
    tr_free(text);
    return xml;
}

static bool tell_map_from_scene(const char *path, bool *is_map, tr_error *error) {
    tr_json_document *document = tr_json_load(path, NULL, error);
    if (!document) return *is_map = is_xml(path);
    tr_json root = tr_json_root(document);
    const char *type = tr_json_text(tr_json_get(root, "type"));
    *is_map = (type && strcmp(type, "map") == 0) ||
              (tr_json_exists(tr_json_get(root, "layers")) && !tr_json_exists(tr_json_get(root, "objects")));
    tr_json_free(document);
    return true;
}

static bool read_file(tr_level *level, tr_error *error) {
    bool is_map;
    if (!tell_map_from_scene(level->path, &is_map, error)) return false;
    if (!is_map) return tr_scene_load(level->world, level->path, error);
    level->map = tr_tilemap_load(level->world, level->path, error);
    return tr_alive(level->world, level->map);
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

// Takes `path`, which is absolute or NULL.
static bool load(tr_app *app, char *path, tr_error *error) {
    const tr_config *config = app->config;
    tr_world_options options = {
        .tick_rate = config->tick_rate,
        .threads = config->threads,
        .history = config->history,
        .seed = config->seed,
    };
    tr_level level = {.world = tr_world_create(&options), .path = path};
    tr_world_set_assets(level.world, app->assets);

    tr_app_turn caller = app->turn;
    app->turn = TR_TURN_WORLD;
    bool ok = (!path || read_file(&level, error)) && show_to_game(app, &level, error);
    app->turn = caller;
    if (!ok) {
        tr_level_free(app, &level);
        return false;
    }

    tr_sync(level.world);
    tr_log(TR_LOG_DEBUG, "loaded %s: %zu objects", path ? path : "an empty world", tr_object_count(level.world));
    tr_array_push(&app->retired, app->level);
    app->level = level;
    app->skip_tick = app->loaded = true;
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
