// troupe edit, and F1 over troupe run: loading the editor.
#define _GNU_SOURCE // for dladdr
#include "cli/edit.h"

#include "cli/command.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <troupe/unstable/reload.h>

#include <dlfcn.h>
#include <string.h>
#include <time.h>

// As src/editor/shell.h declares them.
typedef struct editor *open_function(tr_app *app, const char *scene, tr_error *error);
typedef struct editor *overlay_function(tr_app *app);

// The module lies beside the library.
static void *find_in_editor(const char *name, tr_error *error) {
    Dl_info library;
    const char *slash = dladdr(__extension__(void *) tr_app_create, &library) ? strrchr(library.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*stroupe-editor.so", slash ? (int)(slash + 1 - library.dli_fname) : 0,
             slash ? library.dli_fname : "");
    void *module = dlopen(path, RTLD_NOW), *function = module ? dlsym(module, name) : NULL;
    if (!function)
        tr_error_set(error, NULL, 0, 0, "the editor does not load, and needs Dear ImGui 1.92: %s", dlerror());
    return function;
}

// ---- F1 ----

// Once it is there, the editor has the key first.
static bool wait_for_f1(void *app, const tr_tool_event *event) {
    if (event->kind != TR_TOOL_CONTROL || !event->down || strcmp(event->control, "f1") != 0) return false;
    tr_error error;
    overlay_function *overlay = __extension__(overlay_function *) find_in_editor("troupe_editor_overlay", &error);
    if (!overlay) tr_log_once(TR_LOG_ERROR, "%s", error.message);
    return overlay && overlay(app);
}

void offer_editor(tr_app *app) {
    tr_app_add_tool(app, &(tr_tool){.on_event = wait_for_f1, .context = app});
}

// ---- The command ----

enum { SCENE, SCREENSHOT, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [SCENE] = {"--scene", "FILE", .help = "Open this scene or prefab, and not the game's first"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Open no window, but write a picture of the editor"},
};

enum { WINDOW_WIDTH = 1440, WINDOW_HEIGHT = 860 };

// Some panels need a frame or two to find their sizes.
enum { SETTLING_FRAMES = 3 };

enum { COMPILER_NAP_NS = 20000000 };

static uint64_t stand_still(void *context) {
    (void)context;
    return 0;
}

static void stay_awake(void *context, uint64_t nanoseconds) {
    (void)context, (void)nanoseconds;
}

// As for `troupe run`, a scene is looked for from the working folder, and then from the game's.
static const char *find_scene(const tr_config *config, const char *given, char path[PATH_MAX]) {
    if (!given) return config->scene;
    const bool is_in_game = *given != '/' && !folder_holds(".", given) && folder_holds(config->folder, given);
    return is_in_game && snprintf(path, PATH_MAX, "%s/%s", config->folder, given) < PATH_MAX ? path : given;
}

static tr_app *start(const project *project, bool headless, tr_error *error) {
    tr_config *config = project->config;
    tr_set_log_level(config->log_level);
    config->window.width = WINDOW_WIDTH;
    config->window.height = WINDOW_HEIGHT;
    config->window.resizable = true;
    config->window.fullscreen = false;
    const tr_clock clock = {.now = stand_still, .sleep = stay_awake};
    const tr_app_options app = {.headless = headless, .clock = headless ? &clock : NULL, .settings = "", .idle = true};
    return tr_app_create(config, &app, error);
}

static bool work(tr_app *app, const char *screenshot, tr_error *error) {
    while (screenshot && tr_app_reload_status(app).building && tr_app_update(app))
        nanosleep(&(struct timespec){.tv_nsec = COMPILER_NAP_NS}, NULL);
    for (int frame = 0; screenshot && frame < SETTLING_FRAMES; frame++) tr_app_update(app);
    if (screenshot) return tr_app_screenshot(app, screenshot, error);
    catch_interrupts();
    while (!interrupted() && tr_app_update(app)) continue;
    const tr_error *failure = tr_app_report_of(app).failure;
    if (failure) *error = *failure;
    return !failure;
}

static int edit(const call *call) {
    const char *screenshot = call->options[SCREENSHOT].text;
    tr_error error;
    project project;
    open_function *open_editor = NULL;
    // Code that does not build is tried again by the watcher, whose error the editor shows.
    const bool has_code = project_open_game(&project, call->operand, &error);
    if (project.config) open_editor = __extension__(open_function *) find_in_editor("troupe_editor_open", &error);
    tr_app *app = open_editor ? start(&project, screenshot != NULL, &error) : NULL;
    if (app && (!screenshot || !has_code)) project_watch(&project, app);

    char path[PATH_MAX];
    const bool ok = app && open_editor(app, find_scene(project.config, call->options[SCENE].text, path), &error) &&
                    work(app, screenshot, &error);
    if (!ok) tr_error_print(&error);
    tr_app_destroy(app);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command edit_command = {
    .name = "edit",
    .operand = "GAME",
    .summary = "Open a game's scenes in the editor",
    .details = "Builds the C files of a GAME, which is a folder with a troupe.json, and opens its first scene in the\n"
               "editor. The code is built again whenever it is saved. F1 opens the same panels over \"troupe run\".",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = edit,
};
