// troupe check: reports everything that is wrong with some files, or with a whole game.
#include "cli/check.h"

#include "cli/check_links.h"
#include "cli/check_text.h"
#include "cli/command.h"
#include "cli/findings.h"
#include "cli/model_facts.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/sheet_facts.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/recording.h>
#include <troupe/save.h>
#include <troupe/unstable/app.h>
#include <troupe/unstable/assets.h>
#include <troupe/unstable/recording.h>
#include <troupe/unstable/save.h>

#include <stdlib.h>
#include <string.h>

enum { GAME, STRICT, JSON, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [GAME] = {"--game", "GAME", .help = "Check with this game's types, assets and prefabs"},
    [STRICT] = {"--strict", .help = "Fail for warnings too, such as an unknown type or field"},
    [JSON] = {"--json", .help = "Print {errors: [{file, line, column, message}], warnings, files} alone"},
};

typedef struct checker {
    findings findings;
    project project;
    const char *folder;  // of the assets of the file at hand
    tr_prefabs *prefabs; // of the scene at hand
    tr_assets *assets;   // of the file at hand, once it needs one
} checker;

static void take_error(void *context, const tr_error *error) {
    findings_add(&((checker *)context)->findings, error);
}

static void check_shader(checker *c, const char *folder, const char *path) {
    char whole[PATH_MAX];
    tr_error error;
    if (join_path(whole, folder, path) && findings_is_news(&c->findings, whole, " has been compiled") &&
        !tr_shader_check(whole, &error))
        take_error(c, &error);
}

// A game that ships may hold only the compiled twin of a shader.
static void take_shader(checker *c, const tr_asset_use *use, const char *path) {
    char twin[PATH_MAX + sizeof ".spv"];
    snprintf(twin, sizeof twin, "%s.spv", path);
    if (tr_asset_exists(c->folder, twin, NULL) ||
        findings_expect_file(&c->findings, use->place, use->object, c->folder, path))
        check_shader(c, c->folder, path);
}

static bool is_render_target(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".target") == 0;
}

static tr_assets *assets_of(checker *c) {
    if (!c->assets) c->assets = tr_assets_create(c->folder);
    return c->assets;
}

// What a material or a script names leads from the game's folder.
static void check_cached_file(checker *c, const tr_type *type, const char *path) {
    char whole[PATH_MAX];
    const char *file = realpath(path, whole) ? whole : path;
    check_3d_asset(&c->findings, assets_of(c), type, tr_assets_path(assets_of(c), file), NULL);
}

// A game's code may make a mesh or a material of any name that is no file's.
static bool take_3d_asset(checker *c, const tr_asset_use *use) {
    const char *path = tr_name_text(use->path);
    if (use->type != TR_TYPE(tr_mesh) && use->type != TR_TYPE(tr_material) && use->type != TR_TYPE(tr_model) &&
        !(use->type == TR_TYPE(tr_texture) && strchr(path, '#')))
        return false;
    if (!c->project.config || strchr(path, '.')) check_3d_asset(&c->findings, assets_of(c), use->type, use->path, use);
    return true;
}

static void take_asset(void *context, const tr_asset_use *use) {
    checker *c = context;
    if (take_3d_asset(c, use)) return;
    if (use->type == TR_TYPE(tr_font)) {
        check_font_use(&c->findings, c->folder, use);
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", tr_name_text(use->path));
    char *colour_key = use->type == TR_TYPE(tr_texture) ? strstr(path, "?transparent=") : NULL;
    if (colour_key) *colour_key = '\0';
    if (use->type == TR_TYPE(tr_texture) && is_render_target(path)) return;
    if (use->type == TR_TYPE(tr_shader)) {
        take_shader(c, use, path);
        return;
    }
    if (!findings_expect_file(&c->findings, use->place, use->object, c->folder, path)) return;
    if (use->type == TR_TYPE(tr_texture)) findings_expect_image(&c->findings, c->folder, path);
    if (use->type == TR_TYPE(tr_sound)) findings_expect_sound(&c->findings, c->folder, path);
    if (use->type == TR_TYPE(tr_sheet)) check_sheet(&c->findings, c->folder, path);
    if (use->type == TR_TYPE(tr_statescript_file) || use->type == TR_TYPE(tr_behavior_file))
        check_3d_asset(&c->findings, assets_of(c), use->type, use->path, NULL);
    tr_error error;
    if (use->type == TR_TYPE(tr_prefab) && !tr_prefabs_load(c->prefabs, (tr_prefab){use->path}, &error))
        take_error(c, &error);
}

static void check_scene(checker *c, const subject *scene) {
    c->prefabs = tr_prefabs_create(c->folder);
    const tr_scene_options reading = {
        .prefabs = c->prefabs, .on_error = take_error, .on_asset = take_asset, .context = c};
    tr_scene_free(tr_scene_read_json(tr_json_root(scene->document), &reading, NULL));
    tr_prefabs_release(c->prefabs);
    check_links(tr_json_root(scene->document), c->folder);
}

static bool check_map(checker *c, const subject *map, tr_error *error) {
    if (map->document && !check_tiled_files(&c->findings, tr_json_root(map->document))) return true;
    return subject_load_map(map, c->folder, NULL, NULL, error);
}

static bool check_save(const checker *c, const char *path, tr_error *error) {
    if (!c->project.config) return tr_save_inspect(path, NULL, error);
    tr_world *w = tr_world_create(NULL);
    const bool ok = tr_world_load(w, path, error);
    tr_world_destroy(w);
    return ok;
}

static bool check_recording(const char *path, tr_error *error) {
    tr_recording *recording = tr_recording_open(path, error);
    if (!recording) return false;
    const tr_recording_info *info = tr_recording_info_of(recording);
    const bool ok = tr_recording_check(recording, error);
    if (ok && info->fault) tr_log(TR_LOG_WARN, "%s: %s", path, info->fault->message);
    tr_recording_close(recording);
    return ok;
}

static bool check_match(const char *path, tr_error *error) {
    tr_match_recording *match = tr_match_recording_open(path, error);
    if (!match) return false;
    const tr_error *fault = tr_match_recording_info_of(match)->recording.fault;
    const bool ok = tr_match_recording_check(match, error);
    if (ok && fault) tr_log(TR_LOG_WARN, "%s: %s", path, fault->message);
    tr_match_recording_close(match);
    return ok;
}

// Gives false for an error that is not among the findings yet.
static bool check_by_kind(checker *c, const subject *subject, tr_error *error) {
    switch (subject->kind) {
    case SUBJECT_MAP: return check_map(c, subject, error);
    case SUBJECT_SAVE: return check_save(c, subject->path, error);
    case SUBJECT_RECORDING: return check_recording(subject->path, error);
    case SUBJECT_MATCH: return check_match(subject->path, error);
    case SUBJECT_SOUND: findings_expect_sound(&c->findings, "", subject->path); break;
    case SUBJECT_SHADER: check_shader(c, "", subject->path); break;
    case SUBJECT_IMAGE: findings_expect_image(&c->findings, "", subject->path); break;
    case SUBJECT_SHEET: check_sheet(&c->findings, "", subject->path); break;
    case SUBJECT_FONT: check_font(&c->findings, "", subject->path); break;
    case SUBJECT_STRINGS: check_string_table(&c->findings, subject->path); break;
    case SUBJECT_MODEL: check_cached_file(c, TR_TYPE(tr_model), subject->path); break;
    case SUBJECT_MATERIAL: check_cached_file(c, TR_TYPE(tr_material), subject->path); break;
    case SUBJECT_STATESCRIPT: check_cached_file(c, TR_TYPE(tr_statescript_file), subject->path); break;
    case SUBJECT_BEHAVIOR: check_cached_file(c, TR_TYPE(tr_behavior_file), subject->path); break;
    case SUBJECT_TILESET:
    case SUBJECT_TEMPLATE: check_tiled_files(&c->findings, tr_json_root(subject->document)); break;
    case SUBJECT_CONFIG: tr_config_free(tr_config_check(subject->path, take_error, c)); break;
    case SUBJECT_SCENE:
    case SUBJECT_OTHER: check_scene(c, subject); break;
    }
    return true;
}

static void check_subject(void *context, const subject *subject, const tr_error *failure) {
    checker *c = context;
    tr_error error;
    c->findings.files++;
    if (!subject) {
        take_error(c, failure);
        return;
    }
    if (progress_due()) progress_show("checking file %zu", c->findings.files);
    c->folder = project_folder_for(&c->project, subject->path);
    if (!check_by_kind(c, subject, &error)) take_error(c, &error);
    tr_assets_destroy(c->assets);
    c->assets = NULL;
}

bool check_game_files(const project *game, char *const *files, size_t count) {
    checker c = {.project = *game};
    findings_begin(&c.findings);
    for (size_t i = 0; i < count; i++) visit_found_file(files[i], check_subject, &c);
    findings_end(&c.findings);
    return c.findings.errors == 0;
}

// Gives false if there is no point in going on, since each of the game's types would be unknown.
static bool open_game(checker *c, const char *game) {
    tr_error error;
    if (!game) return true;
    c->project.config = tr_config_check(game, take_error, c);
    if (!c->project.config) return false;
    if (project_load_code(&c->project, &error) != TR_CODE_FAILED) return true;
    take_error(c, &error);
    return false;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(FILE *to, const findings *found) {
    if (found->json)
        fprintf(to, "%s], \"warnings\": %zu, \"files\": %zu}\n", found->errors ? "\n" : "", found->warnings,
                found->files);
    else
        fprintf(to, "%zu file%s, %zu error%s, %zu warning%s\n", found->files, plural(found->files), found->errors,
                plural(found->errors), found->warnings, plural(found->warnings));
}

static int run(const call *call) {
    const char *game;
    if (choose_game(&check_command, call, call->options[GAME].text, &game) != STATUS_FINE) return STATUS_WRONG_CALL;
    FILE *to = reserve_standard_output();
    checker c = {.findings.json = call->options[JSON].text ? to : NULL};
    if (call->options[JSON].text) fputs("{\"errors\": [", to);
    findings_begin(&c.findings);
    if (open_game(&c, game))
        for (size_t i = 0; i < call->operand_count; i++) visit_subjects(call->operands[i], check_subject, &c);
    findings_end(&c.findings);
    project_close(&c.project);
    print_summary(to, &c.findings);

    tr_error error;
    const bool printed = finish_output(to, &error);
    if (!printed) tr_error_print(&error);
    const bool sound = c.findings.errors == 0 && (c.findings.warnings == 0 || !call->options[STRICT].text);
    return printed && sound ? STATUS_FINE : STATUS_BAD_DATA;
}

const command check_command = {
    .name = "check",
    .operand = "FILE...",
    .summary = "Report every error in some files, or in a game",
    .details =
        "Reads each FILE and reports every error, and every asset that is missing. A FILE is a scene, a prefab, a\n"
        "Tiled map or tile set, a troupe.json, a saved game, a recording, an Aseprite sheet, a shader, a font, a\n"
        "string table, a model, a material, a Statescript, a sound or an image. A folder stands for all such files\n"
        "in it, and a game's folder brings its own --game.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
