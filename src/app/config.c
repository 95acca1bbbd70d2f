// Reading troupe.json.
#include <troupe/config.h>

#include "app/bindings.h"
#include "app/settings.h"
#include "base/file.h"
#include "render/renderer.h"

#include <limits.h>

enum { FORMAT_VERSION = 1, MIN_FRAME_CAP = 5, MAX_RATE = 10000 };

// A configuration, with all that it points to.
typedef struct owned_config {
    tr_config config;
    tr_bindings bindings;
    TR_ARRAY(const char *) code;
    TR_ARRAY(char *) texts;
} owned_config;

static const char *keep(owned_config *owned, char *text) {
    tr_array_push(&owned->texts, text);
    return text;
}

static owned_config *make_defaults(const char *folder) {
    owned_config *owned = tr_alloc_zero(sizeof *owned);
    owned->config = (tr_config){
        .folder = keep(owned, tr_path_absolute(folder)),
        .name = "troupe",
        .id = "troupe",
        .window = {.width = 1280, .height = 720, .resizable = true},
        .vsync = true,
        .tick_rate = 60,
        .threads = 1,
        .volumes = {1, 1, 1},
        .log_level = TR_LOG_INFO,
        .bindings = &owned->bindings,
    };
    return owned;
}

// Comes first, since a newer file may well be wrong by these rules.
static bool read_version(tr_json root, tr_error *error) {
    int version = FORMAT_VERSION;
    tr_json value = tr_json_optional(root, "troupe");
    if (!tr_json_expect(root, TR_JSON_OBJECT, error) || !tr_json_int(value, 1, INT_MAX, &version, error)) return false;
    return version <= FORMAT_VERSION ||
           tr_json_fail(value, error, "this configuration is in format version %d, and this troupe reads up to %d",
                        version, FORMAT_VERSION);
}

static bool read_name(owned_config *owned, tr_json root, tr_error *error) {
    const char *name = tr_path_basename(owned->config.folder);
    if (!tr_json_string(tr_json_optional(root, "name"), &name, error)) return false;
    owned->config.name = keep(owned, tr_text_copy(name));

    const tr_json stated = tr_json_optional(root, "id");
    const char *id = *name ? name : owned->config.id;
    if (!tr_json_string(stated, &id, error)) return false;
    owned->config.id = keep(owned, tr_text_copy(id));
    return *id || tr_json_fail(stated, error, "\"id\" cannot be empty");
}

static bool read_path(owned_config *owned, tr_json value, const char **path, tr_error *error) {
    const char *text;
    if (!tr_json_string(value, &text, error)) return false;
    if (!*text) return tr_json_fail(value, error, "a path cannot be empty");
    *path = keep(owned, tr_path_join(owned->config.folder, text));
    return true;
}

static bool read_scene(owned_config *owned, tr_json value, tr_error *error) {
    tr_config *config = &owned->config;
    if (!tr_json_exists(value)) {
        const char *usual = keep(owned, tr_path_join(config->folder, "scene.json"));
        if (tr_file_exists(usual)) config->scene = usual;
        return true;
    }
    if (!read_path(owned, value, &config->scene, error)) return false;
    if (tr_file_is_folder(config->scene))
        return tr_json_fail(value, error, "the scene \"%s\" is a folder, not a file", tr_json_text(value));
    return tr_file_exists(config->scene) ||
           tr_json_fail(value, error, "the scene \"%s\" is not there: no such file as %s%s", tr_json_text(value),
                        config->scene, keep(owned, tr_file_missing_hint(config->scene)));
}

// One path, or a list of them. They need not exist: a program with its own main ships without its sources.
static bool read_code(owned_config *owned, tr_json value, tr_error *error) {
    if (!tr_json_exists(value)) {
        tr_array_push(&owned->code, owned->config.folder);
        return true;
    }
    bool list = tr_json_kind_of(value) == TR_JSON_ARRAY;
    tr_array_resize(&owned->code, list ? tr_json_count(value) : 1);
    for (size_t i = 0; i < owned->code.count; i++) {
        if (!read_path(owned, list ? tr_json_at(value, i) : value, &owned->code.at[i], error)) return false;
    }
    return true;
}

static bool read_window(tr_config *config, tr_json window, tr_error *error) {
    return TR_SETTINGS_KEYS(window, error, "width", "height", "fullscreen", "resizable") &&
           tr_json_int(tr_json_optional(window, "width"), 1, TR_CAPTURE_MAX_SIDE, &config->window.width, error) &&
           tr_json_int(tr_json_optional(window, "height"), 1, TR_CAPTURE_MAX_SIDE, &config->window.height, error) &&
           tr_json_bool(tr_json_optional(window, "fullscreen"), &config->window.fullscreen, error) &&
           tr_json_bool(tr_json_optional(window, "resizable"), &config->window.resizable, error);
}

static bool read_frame_rate(tr_config *config, tr_json root, tr_error *error) {
    if (!tr_json_bool(tr_json_optional(root, "vsync"), &config->vsync, error)) return false;
    if (!tr_settings_number(root, "frame_cap", 0, MAX_RATE, &config->frame_cap, error)) return false;
    return config->frame_cap == 0 || config->frame_cap >= (double)MIN_FRAME_CAP ||
           tr_json_fail(tr_json_get(root, "frame_cap"), error, "\"frame_cap\" must be at least %d, or 0 for none",
                        MIN_FRAME_CAP);
}

static bool read_world(tr_config *config, tr_json root, tr_error *error) {
    return tr_settings_number(root, "tick_rate", 1, MAX_RATE, &config->tick_rate, error) &&
           tr_json_int(tr_json_optional(root, "history"), 0, TR_CONFIG_MAX_HISTORY, &config->history, error) &&
           tr_json_int(tr_json_optional(root, "threads"), 1, TR_CONFIG_MAX_THREADS, &config->threads, error) &&
           tr_json_uint64(tr_json_optional(root, "seed"), UINT64_MAX, &config->seed, error);
}

static bool read_volume(tr_json volumes, const char *key, float *volume, tr_error *error) {
    double number = *volume;
    bool ok = tr_settings_number(volumes, key, 0, 1, &number, error);
    *volume = (float)number;
    return ok;
}

static bool read_volumes(tr_config *config, tr_json volumes, tr_error *error) {
    return TR_SETTINGS_KEYS(volumes, error, "master", "music", "effects") &&
           read_volume(volumes, "master", &config->volumes.master, error) &&
           read_volume(volumes, "music", &config->volumes.music, error) &&
           read_volume(volumes, "effects", &config->volumes.effects, error);
}

static bool read_log_level(tr_config *config, tr_json value, tr_error *error) {
    static const char *const names[] = {"debug", "info", "warn", "error"};
    int level = (int)config->log_level;
    bool ok = tr_json_choice(value, names, TR_COUNT(names), &level, error);
    config->log_level = (tr_log_level)level;
    return ok;
}

static bool read_settings(owned_config *owned, tr_json root, tr_error *error) {
    tr_config *config = &owned->config;
    return read_version(root, error) &&
           TR_SETTINGS_KEYS(root, error, "troupe", "name", "id", "scene", "code", "window", "vsync", "frame_cap",
                            "tick_rate", "history", "threads", "seed", "volumes", "log", "input") &&
           read_name(owned, root, error) && read_code(owned, tr_json_optional(root, "code"), error) &&
           read_window(config, tr_json_optional(root, "window"), error) && read_frame_rate(config, root, error) &&
           read_world(config, root, error) && read_volumes(config, tr_json_optional(root, "volumes"), error) &&
           read_log_level(config, tr_json_optional(root, "log"), error) &&
           tr_bindings_read(&owned->bindings, tr_json_optional(root, "input"), error) &&
           read_scene(owned, tr_json_optional(root, "scene"), error);
}

static owned_config *read_file(const char *path, tr_error *error) {
    tr_json_document *document = tr_json_load(path, NULL, error);
    if (!document) return NULL;
    char *folder = tr_path_dirname(path);
    owned_config *owned = make_defaults(folder);
    bool ok = read_settings(owned, tr_json_root(document), error);
    tr_free(folder);
    tr_json_free(document);
    if (!ok) tr_config_free(&owned->config);
    return ok ? owned : NULL;
}

static owned_config *read_folder(const char *folder, tr_error *error) {
    char *path = tr_path_join(folder, "troupe.json");
    owned_config *owned = NULL;
    if (tr_file_exists(path))
        owned = read_file(path, error);
    else
        tr_error_set(error, folder, 0, 0, "this folder is no game: it has no troupe.json ({\"troupe\": 1} is enough)");
    tr_free(path);
    return owned;
}

tr_config *tr_config_load(const char *game, tr_error *error) {
    owned_config *owned = !game                     ? make_defaults(".")
                          : tr_file_is_folder(game) ? read_folder(game, error)
                                                    : read_file(game, error);
    if (!owned) return NULL;
    tr_array_push(&owned->code, NULL);
    owned->config.code = owned->code.at;
    return &owned->config;
}

void tr_config_free(tr_config *config) {
    if (!config) return;
    owned_config *owned = (owned_config *)config;
    for (size_t i = 0; i < owned->texts.count; i++) tr_free(owned->texts.at[i]);
    tr_array_free(&owned->texts);
    tr_array_free(&owned->code);
    tr_bindings_free(&owned->bindings);
    tr_free(owned);
}
