// Opening games and files, and choosing how to build a game's code.
#include "cli/project.h"

#include "cli/crash.h"
#include "cli/pack.h"
#include "cli/terminal.h"

#include <troupe/unstable/file.h>
#include <troupe/unstable/reload.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A mistake in a macro's arguments is shown at the game's line, not down a chain of the engine's headers. Dropping a
// const is an error, since a write through that pointer would escape the history.
#ifdef __clang__
#define DIAGNOSTIC_FLAGS "-fmacro-backtrace-limit=1 -Werror=incompatible-pointer-types"
#else
// Once it loses track of macros, gcc takes the checks on a field's options for slips.
#define DIAGNOSTIC_FLAGS \
    "-ftrack-macro-expansion=0 -Wno-address -Werror=discarded-qualifiers -Werror=incompatible-pointer-types"
#endif

// What a crash report needs: line tables, and every caller on the stack.
#define REPORT_FLAGS "-g1 -fno-optimize-sibling-calls"

enum { MAX_FLAGS_SIZE = 8192 };

// Cuts an absolute path to its folder. Gives false at the root.
static bool go_up(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash || !path[1]) return false;
    slash[slash == path] = 0;
    return true;
}

bool folder_holds(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

// Gives false if there is no such file.
static bool find_folder(const char *file, char folder[PATH_MAX]) {
    if (!realpath(file, folder)) return false;
    go_up(folder);
    char above[PATH_MAX];
    memcpy(above, folder, sizeof above);
    while (!folder_holds(above, "troupe.json") && go_up(above)) continue;
    if (folder_holds(above, "troupe.json")) memcpy(folder, above, sizeof above);
    return true;
}

const char *project_folder_for(project *project, const char *file) {
    if (project->config) return project->config->folder;
    return find_folder(file, project->folder) ? project->folder : ".";
}

static bool open_file(project *project, const char *file, tr_error *error) {
    if (!find_folder(file, project->folder))
        return tr_error_set(error, file, 0, 0, "cannot open it: %s", strerror(errno));
    if (folder_holds(project->folder, "troupe.json"))
        tr_log(TR_LOG_INFO, "a file runs without its game's code and settings; for those, run the folder %s",
               project->folder);

    project->file = file;
    project->config = tr_config_load(NULL, error);
    project->config->folder = project->folder;
    project->config->name = tr_path_basename(file);
    return true;
}

static bool is_lone_file(const char *operand) {
    struct stat found;
    return stat(operand, &found) == 0 && !S_ISDIR(found.st_mode) &&
           strcmp(tr_path_basename(operand), "troupe.json") != 0;
}

bool project_open(project *project, const char *operand, tr_error *error) {
    memset(project, 0, sizeof *project);
    if (is_lone_file(operand)) return open_file(project, operand, error);
    return (project->config = tr_config_load(operand, error)) != NULL;
}

bool project_open_folder(project *project, const char *operand, tr_error *error) {
    memset(project, 0, sizeof *project);
    if (is_lone_file(operand))
        return tr_error_set(error, operand, 0, 0, "this is no game: name a folder with a troupe.json");
    return project_open(project, operand, error);
}

bool project_open_served(project *project, const char *operand, tr_error *error) {
    if (folder_holds(operand, "troupe.json") || !folder_holds(operand, PACK_MANIFEST))
        return project_open_folder(project, operand, error);
    *project = (struct project){.is_pack = true};
    return (project->config = load_packed_game(operand, &project->packed, error)) != NULL;
}

bool project_open_game(project *project, const char *game, tr_error *error) {
    memset(project, 0, sizeof *project);
    if (!game) return true;
    project->config = tr_config_load(game, error);
    return project->config && project_load_code(project, error) != TR_CODE_FAILED;
}

void project_close(project *project) {
    tr_config_free(project->config);
}

const char *find_compiler(void) {
    const char *chosen = getenv("TROUPE_CC");
    if (chosen && *chosen) return chosen;
    return access(TR_GAME_CC, X_OK) == 0 ? TR_GAME_CC : "cc";
}

// An installed troupe has its headers in ../include, wherever it has been moved to.
const char *find_headers(char installed[PATH_MAX]) {
    char prefix[PATH_MAX];
    bool found = realpath("/proc/self/exe", prefix) && go_up(prefix) && go_up(prefix) &&
                 snprintf(installed, PATH_MAX, "%s/include", prefix) < PATH_MAX &&
                 folder_holds(installed, "troupe/troupe.h");
    return found ? installed : TR_SOURCE_DIR "/include";
}

// Whole lines, since the compiler may print between them.
static void announce(void *context, const char *source, size_t number, size_t count) {
    (void)context;
    tr_log(on_terminal() ? TR_LOG_INFO : TR_LOG_DEBUG, "compiling %s (%zu of %zu)", tr_path_basename(source), number,
           count);
}

// The options, with the text that they point to.
typedef struct recipe {
    tr_build_options options;
    char headers[PATH_MAX], flags[MAX_FLAGS_SIZE];
} recipe;

static bool write_recipe(const project *project, recipe *r, tr_error *error) {
    const char *compiler = find_compiler(), *chosen = getenv("TROUPE_CFLAGS");
    r->options = (tr_build_options){
        .compiler = compiler,
        .flags = r->flags,
        .include_folder = find_headers(r->headers),
        .on_compile = announce,
    };
    return snprintf(r->flags, sizeof r->flags, REPORT_FLAGS "%s %s %s %s", project->optimised ? " -O2" : "",
                    TR_GAME_CFLAGS, strcmp(compiler, TR_GAME_CC) == 0 ? DIAGNOSTIC_FLAGS : "",
                    chosen ? chosen : "") < MAX_FLAGS_SIZE ||
           tr_error_set(error, NULL, 0, 0, "with TROUPE_CFLAGS, the flags pass the limit of %d bytes", MAX_FLAGS_SIZE);
}

tr_code_result project_load_code(const project *project, tr_error *error) {
    recipe recipe;
    if (!write_recipe(project, &recipe, error)) return TR_CODE_FAILED;
    size_t module = loaded_module_count();
    tr_code_result result =
        tr_code_load(project->config, project->is_pack ? &project->packed.options : &recipe.options, error);
    if (result == TR_CODE_LOADED) report_crashes(module, recipe.options.compiler);
    return result;
}

// A reload ends the recording.
static bool let_go_of_recording(void *context, const tr_reload *reload) {
    (void)context, (void)reload;
    salvage_on_crash(NULL, NULL);
    return true;
}

static void follow_module(void *context, const tr_reload *reload) {
    (void)context;
    for (size_t module = loaded_module_count(); reload->kind == TR_RELOAD_CODE && *reload->path && module-- > 0;) {
        const char *path = loaded_module_path(module);
        if (path && strcmp(path, reload->path) == 0) report_crashes(module, find_compiler());
    }
}

void project_watch(const project *project, tr_app *app) {
    recipe recipe;
    tr_app_watch(app, !project->file && write_recipe(project, &recipe, NULL) ? &recipe.options : NULL);
    tr_app_add_reload_listener(app, &(tr_reload_listener){.before = let_go_of_recording, .after = follow_module});
}
