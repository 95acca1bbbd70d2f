// Reading troupe.json.
#include <troupe/config.h>
#include <troupe/unstable/app.h>

#include "app/bindings.h"
#include "app/config_read.h"
#include "app/settings.h"
#include "base/file.h"
#include "render/renderer.h"

#include <limits.h>

enum { FORMAT_VERSION = 1, MIN_FRAME_CAP = 5, MAX_RATE = 10000, DEFAULT_VOICES = 32 };

// A configuration, with all that it points to.
typedef struct owned_config {
    tr_config config;
    tr_bindings bindings[TR_MAX_LOCAL_PLAYERS];
    tr_setting_list settings;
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
        .bindings = owned->bindings,
        .local_players = 1,
        .voices = DEFAULT_VOICES,
        .settings = &owned->settings,
    };
    owned->settings = tr_setting_list_make();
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

static bool read_name(owned_config *owned, tr_json value, tr_error *error) {
    const char *name = tr_path_basename(owned->config.folder);
    if (!tr_json_string(value, &name, error)) return false;
    owned->config.name = keep(owned, tr_text_copy(name));
    if (*name) owned->config.id = owned->config.name;
    return true;
}

static bool read_id(owned_config *owned, tr_json value, tr_error *error) {
    const char *id = owned->config.id;
    if (!tr_json_string(value, &id, error)) return false;
    if (!*id) return tr_json_fail(value, error, "\"id\" cannot be empty");
    owned->config.id = keep(owned, tr_text_copy(id));
    return true;
}

static bool read_path(owned_config *owned, tr_json value, const char **path, tr_error *error) {
    const char *text;
    if (!tr_json_string(value, &text, error)) return false;
    if (!*text) return tr_json_fail(value, error, "a path cannot be empty");
    *path = keep(owned, tr_path_join(owned->config.folder, text));
    return true;
}

static bool read_scene(owned_config *owned, tr_json value, tr_error *error) {
    const char *scene = keep(owned, tr_path_join(owned->config.folder, "scene.json"));
    if (!tr_json_exists(value) && !tr_file_exists(scene)) return true;
    if (tr_json_exists(value)) {
        if (!read_path(owned, value, &scene, error)) return false;
        if (tr_file_is_folder(scene))
            return tr_json_fail(value, error, "the scene \"%s\" is a folder, not a file", tr_json_text(value));
        if (!tr_file_exists(scene))
            return tr_json_fail(value, error, "the scene \"%s\" is not there: no such file as %s%s",
                                tr_json_text(value), scene, keep(owned, tr_file_missing_hint(scene)));
    }
    owned->config.scene = scene;
    return true;
}

// One path, or a list of them. They need not exist: a program with its own main ships without its sources.
static bool read_code(owned_config *owned, tr_json value, tr_error *error) {
    if (!tr_json_exists(value)) {
        tr_array_push(&owned->code, owned->config.folder);
        return true;
    }
    const bool list = tr_json_kind_of(value) == TR_JSON_ARRAY;
    for (size_t i = 0; i < (list ? tr_json_count(value) : 1); i++) {
        const char *path = NULL;
        if (!read_path(owned, list ? tr_json_at(value, i) : value, &path, error)) return false;
        tr_array_push(&owned->code, path);
    }
    return true;
}

static bool read_frame_cap(tr_config *config, tr_json root, tr_error *error) {
    double cap = config->frame_cap;
    if (!tr_config_number(root, "frame_cap", 0, MAX_RATE, &cap, error)) return false;
    if (cap != 0 && cap < (double)MIN_FRAME_CAP)
        return tr_json_fail(tr_json_get(root, "frame_cap"), error, "\"frame_cap\" must be at least %d, or 0 for none",
                            MIN_FRAME_CAP);
    config->frame_cap = cap;
    return true;
}

static bool read_volume(tr_json volumes, const char *key, float *volume, tr_error *error) {
    double number = *volume;
    bool ok = tr_config_number(volumes, key, 0, 1, &number, error);
    *volume = (float)number;
    return ok;
}

static bool read_log_level(tr_config *config, tr_json value, tr_error *error) {
    static const char *const names[] = {"debug", "info", "warn", "error"};
    int level = (int)config->log_level;
    bool ok = tr_json_choice(value, names, TR_COUNT(names), &level, error);
    config->log_level = (tr_log_level)level;
    return ok;
}

// ---- Sections, which go on after a wrong setting if `faults` says so ----

#define STEP(ok) tr_config_go_on(faults, ok)

static bool read_window(tr_config *config, tr_json window, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    return TR_CONFIG_KEYS(window, error, "width", "height", "fullscreen", "resizable") &&
           STEP(tr_json_int(tr_json_optional(window, "width"), 1, TR_CAPTURE_MAX_SIDE, &config->window.width, error)) &&
           STEP(tr_json_int(tr_json_optional(window, "height"), 1, TR_CAPTURE_MAX_SIDE, &config->window.height,
                            error)) &&
           STEP(tr_json_bool(tr_json_optional(window, "fullscreen"), &config->window.fullscreen, error)) &&
           STEP(tr_json_bool(tr_json_optional(window, "resizable"), &config->window.resizable, error));
}

static bool read_world(tr_config *config, tr_json root, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    return STEP(tr_config_number(root, "tick_rate", 1, MAX_RATE, &config->tick_rate, error)) &&
           STEP(tr_json_int(tr_json_optional(root, "history"), 0, TR_CONFIG_MAX_HISTORY, &config->history, error)) &&
           STEP(tr_json_int(tr_json_optional(root, "threads"), 1, TR_CONFIG_MAX_THREADS, &config->threads, error)) &&
           STEP(tr_json_uint64(tr_json_optional(root, "seed"), UINT64_MAX, &config->seed, error));
}

static bool read_rollback(tr_rollback_options *rollback, tr_json json, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    if (tr_json_kind_of(json) == TR_JSON_OBJECT) rollback->peers = 2;
    return TR_CONFIG_KEYS(json, error, "peers", "input_delay", "prediction") &&
           STEP(tr_json_int(tr_json_optional(json, "peers"), 2, TR_MAX_PEERS, &rollback->peers, error)) &&
           STEP(tr_json_int(tr_json_optional(json, "input_delay"), 0, TR_MAX_INPUT_DELAY, &rollback->input_delay,
                            error)) &&
           STEP(tr_json_int(tr_json_optional(json, "prediction"), 1, TR_MAX_PREDICTION, &rollback->prediction, error));
}

static bool read_volumes(tr_config *config, tr_json volumes, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    return TR_CONFIG_KEYS(volumes, error, "master", "music", "effects") &&
           STEP(read_volume(volumes, "master", &config->volumes.master, error)) &&
           STEP(read_volume(volumes, "music", &config->volumes.music, error)) &&
           STEP(read_volume(volumes, "effects", &config->volumes.effects, error));
}

static bool read_settings(owned_config *owned, tr_json root, tr_config_faults *faults) {
    tr_config *config = &owned->config;
    tr_error *error = &faults->error;
    return read_version(root, error) &&
           TR_CONFIG_KEYS(root, error, "troupe", "name", "id", "scene", "code", "window", "vsync", "frame_cap",
                          "tick_rate", "history", "threads", "seed", "volumes", "voices", "log", "input",
                          "local_players", "settings", "max_players", "rollback", "pack") &&
           STEP(read_name(owned, tr_json_optional(root, "name"), error)) &&
           STEP(read_id(owned, tr_json_optional(root, "id"), error)) &&
           STEP(read_code(owned, tr_json_optional(root, "code"), error)) &&
           STEP(read_window(config, tr_json_optional(root, "window"), faults)) &&
           STEP(tr_json_bool(tr_json_optional(root, "vsync"), &config->vsync, error)) &&
           STEP(read_frame_cap(config, root, error)) && read_world(config, root, faults) &&
           STEP(read_volumes(config, tr_json_optional(root, "volumes"), faults)) &&
           STEP(tr_json_int(tr_json_optional(root, "max_players"), 2, TR_MAX_PLAYERS - 1, &config->max_players,
                            error)) &&
           STEP(read_rollback(&config->rollback, tr_json_optional(root, "rollback"), faults)) &&
           STEP(read_log_level(config, tr_json_optional(root, "log"), error)) &&
           STEP(tr_json_int(tr_json_optional(root, "voices"), 1, TR_AUDIO_MAX_VOICES, &config->voices, error)) &&
           tr_bindings_read(owned->bindings, &config->local_players, root, faults) &&
           STEP(tr_setting_list_read(&owned->settings, tr_json_optional(root, "settings"), faults)) &&
           STEP(read_scene(owned, tr_json_optional(root, "scene"), error));
}

// ---- The file ----

static owned_config *read_file(const char *path, tr_config_faults *faults) {
    tr_json_document *document = tr_json_load(path, NULL, &faults->error);
    if (!document) return NULL;
    char *folder = tr_path_dirname(path);
    owned_config *owned = make_defaults(folder);
    bool ok = read_settings(owned, tr_json_root(document), faults);
    tr_free(folder);
    tr_json_free(document);
    if (!ok) tr_config_free(&owned->config);
    return ok ? owned : NULL;
}

static owned_config *read_folder(const char *folder, tr_config_faults *faults) {
    char *path = tr_path_join(folder, "troupe.json");
    owned_config *owned = NULL;
    if (tr_file_exists(path))
        owned = read_file(path, faults);
    else
        tr_error_set(&faults->error, folder, 0, 0,
                     "this folder is no game: it has no troupe.json ({\"troupe\": 1} is enough)");
    tr_free(path);
    return owned;
}

static tr_config *read_game(const char *game, tr_config_faults *faults) {
    owned_config *owned = !game                     ? make_defaults(".")
                          : tr_file_is_folder(game) ? read_folder(game, faults)
                                                    : read_file(game, faults);
    if (!owned) return NULL;
    tr_array_push(&owned->code, NULL);
    owned->config.code = owned->code.at;
    return &owned->config;
}

tr_config *tr_config_load(const char *game, tr_error *error) {
    tr_config_faults faults = {0};
    tr_config *config = read_game(game, &faults);
    if (!config && error) *error = faults.error;
    return config;
}

tr_config *tr_config_check(const char *game, tr_error_handler *handler, void *context) {
    TR_ASSERT(handler, "tr_config_check: the handler is NULL; use tr_config_load");
    tr_config_faults faults = {.handler = handler, .context = context};
    tr_config *config = read_game(game, &faults);
    if (!config) handler(context, &faults.error);
    return config;
}

void tr_config_free(tr_config *config) {
    if (!config) return;
    owned_config *owned = (owned_config *)config;
    for (size_t i = 0; i < owned->texts.count; i++) tr_free(owned->texts.at[i]);
    tr_array_free(&owned->texts);
    tr_array_free(&owned->code);
    for (size_t i = 0; i < TR_COUNT(owned->bindings); i++) tr_bindings_free(&owned->bindings[i]);
    tr_setting_list_free(&owned->settings);
    tr_free(owned);
}
