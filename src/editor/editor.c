// The editor as a tool of an app: its life, its frames, and who gets the keys and the mouse.
#include "panels.h"
#include "shell.h"
#include "words.h"

#include <troupe/unstable/reload.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// ---- What panels ask ----

void editor_say(editor *ed, const char *format, ...) {
    shell *s = ed->shell;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->said, sizeof s->said, format, arguments);
    va_end(arguments);
    s->said_error = false;
    s->said_at = gui_time();
}

void editor_report(editor *ed, const tr_error *error) {
    const char *file = files_from_game(ed, error->file); // or the status line has no room for the cause
    if (error->line > 0)
        editor_say(ed, "%s:%d:%d: %s", file, error->line, error->column, error->message);
    else
        editor_say(ed, "%s%s%s", file, *file ? ": " : "", error->message);
    ed->shell->said_error = true;
    tr_log(TR_LOG_ERROR, "%s", ed->shell->said);
}

void editor_open(editor *ed, const char *path) {
    files_request(ed, INTENT_OPEN, path);
}

void editor_show_view(editor *ed, const tr_view *view, editor_painter *paint, void *context) {
    tr_tool_frame *frame = ed->shell->frame;
    frame->view = *view;
    frame->paint = paint;
    frame->paint_context = context;
}

float editor_alpha(const editor *ed) {
    return ed->shell->frame && !tr_app_frozen(ed->app) ? ed->shell->frame->alpha : 1;
}

// ---- The world that is shown ----

void editor_leave_world(editor *ed) {
    if (ed->document != ed->shell->scene) document_close(ed->document);
    ed->document = NULL;
    ed->world = NULL;
}

void editor_follow_world(editor *ed) {
    shell *s = ed->shell;
    if (ed->mode == EDITOR_EDITING) {
        ed->document = s->scene;
    } else if (ed->world != tr_app_world(ed->app)) {
        editor_select(ed, TR_NO_OBJ);
        editor_leave_world(ed);
        ed->document = document_over(tr_app_world(ed->app), &s->options);
    }
    if (ed->world == document_world(ed->document) && s->world_serial == document_world_serial(ed->document)) return;
    ed->world = document_world(ed->document);
    s->world_serial = document_world_serial(ed->document);
    ed->epoch++;
    selection_refresh(ed);
}

static bool before_reload(void *context, const tr_reload *reload) {
    editor *ed = context;
    if (reload->kind != TR_RELOAD_CODE) return true;
    timeline_clear(ed->shell->timeline);
    play_history_clear(ed->shell->played);
    profiler_free(ed);
    if (ed->shell->scene && reload->types_changed) document_sleep(ed->shell->scene);
    if (ed->shell->scene) document_keep_work(ed->shell->scene);
    return true;
}

static void warn_of_old_names(editor *ed) {
    size_t count;
    const asset_file *files = assets_files(ed, &count);
    for (size_t i = 0; i < count; i++) {
        char *path = words_format("%s/%s", document_folder(ed->document), files[i].path);
        if (files[i].kind == ASSET_SCENE && disk_has_old_names(path))
            tr_log(TR_LOG_WARN, "%s has a name that the code has lost: open and save it before you quit, or add a .was",
                   files[i].path);
        free(path);
    }
}

static void after_reload(void *context, const tr_reload *reload) {
    editor *ed = context;
    ed->epoch++;
    if (reload->kind != TR_RELOAD_CODE) return;
    editor_say(ed, "Reloaded the code");
    tr_error error;
    if (ed->shell->scene && reload->types_changed && !document_wake(ed->shell->scene, &error))
        editor_report(ed, &error);
    editor_follow_world(ed);
    if (ed->shell->scene && reload->types_changed) warn_of_old_names(ed);
}

// ---- Events ----

bool editor_game_listens(const editor *ed) {
    const shell *s = ed->shell;
    return s->shows_game && s->game_focused && !tr_app_frozen(ed->app);
}

static bool game_has_mouse(const editor *ed) {
    return editor_game_listens(ed) && tr_app_pointer_captured(ed->app);
}

static void take_f1(editor *ed) {
    shell *s = ed->shell;
    if (ed->mode != EDITOR_EDITING && (s->hidden || !game_has_mouse(ed))) s->hidden = !s->hidden;
    if (s->hidden) tr_app_set_frozen(ed->app, false); // nothing would show that it is held
    s->game_focused = s->ctrl_down = false;
    gui_take(&(tr_tool_event){.kind = TR_TOOL_FOCUS_LOST});
}

// The click that gives the game the focus is not yet for the game.
static bool take_click(editor *ed, const tr_tool_event *event) {
    shell *s = ed->shell;
    if (game_has_mouse(ed)) return false;
    const bool for_game = s->game_hovered && editor_game_listens(ed);
    if (!strstr(event->control, "wheel")) s->game_focused = s->game_hovered;
    gui_take(event);
    return !for_game;
}

// The keys that stop and pause the game work while it has the rest.
static bool take_key(editor *ed, const tr_tool_event *event) {
    const bool is_modifier = strncmp(event->control, "left_", 5) == 0 || strncmp(event->control, "right_", 6) == 0;
    const bool is_ours = !editor_game_listens(ed) || (ed->shell->ctrl_down && strcmp(event->text, "P") == 0);
    if (is_ours || is_modifier) gui_take(event);
    return is_ours;
}

static bool take_control(editor *ed, const tr_tool_event *event) {
    if (strstr(event->control, "_ctrl")) ed->shell->ctrl_down = event->down;
    if (event->down) return strncmp(event->control, "mouse.", 6) == 0 ? take_click(ed, event) : take_key(ed, event);
    gui_take(event);
    return false;
}

static bool take_event(void *context, const tr_tool_event *event) {
    editor *ed = context;
    shell *s = ed->shell;
    if (event->kind == TR_TOOL_CLOSE || event->kind == TR_TOOL_GAME_QUIT) {
        if (ed->mode == EDITOR_LIVE) return false;
        if (event->kind == TR_TOOL_CLOSE) files_request(ed, INTENT_QUIT, NULL);
        s->game_quit = event->kind == TR_TOOL_GAME_QUIT;
        s->hidden = s->game_focused = false;
        tr_app_set_frozen(ed->app, true);
        return true;
    }
    if (event->kind == TR_TOOL_CONTROL && strcmp(event->control, "f1") == 0) {
        if (event->down) take_f1(ed);
        return true;
    }
    if (s->hidden) return false;
    if (event->kind == TR_TOOL_CONTROL) return take_control(ed, event);
    if (event->kind == TR_TOOL_FOCUS_LOST) s->ctrl_down = false;
    if (event->kind == TR_TOOL_POINTER || event->kind == TR_TOOL_FOCUS_LOST || !editor_game_listens(ed))
        gui_take(event);
    return !editor_game_listens(ed);
}

// ---- Steps and frames ----

static void note_step(void *context) {
    editor_follow_world(context);
    timeline_note(context);
}

static void make_frame(void *context, tr_tool_frame *frame) {
    editor *ed = context;
    shell *s = ed->shell;
    if (s->scene) document_end_preview(s->scene);
    if (s->game_quit) play_stop(ed);
    tr_app_show_reload_errors(ed->app, s->hidden);
    if (s->hidden) return;
    s->frame = frame;
    gui_begin_frame(frame);
    editor_follow_world(ed);
    if (ed->mode != EDITOR_EDITING) selection_refresh(ed);
    menus_shortcuts(ed);
    layout_frame(ed);
    files_update(ed);
    if (!gui_mouse_down(GUI_LEFT)) preferences_save(s->preferences);
    editor_follow_world(ed);
    gui_end_frame(frame);

    if (frame->view.width > 0 && frame->view.height > 0) frame->world = ed->world;
    if (frame->world) document_preview(ed->document, true);
    frame->frees_pointer = !editor_game_listens(ed);
    if (s->scene) {
        snprintf(s->title, sizeof s->title, "%s%s - %s - troupe", files_name(ed),
                 document_is_dirty(s->scene) ? "*" : "", tr_app_config(ed->app)->name);
        frame->title = s->title;
    }
    s->frame = NULL;
}

static void draw_frame(void *context, tr_frame *frame) {
    const editor *ed = context;
    if (!ed->shell->hidden) gui_paint(frame);
}

// ---- Life ----

// Whatever is still unsaved was not given up by the user, who would have been asked.
static void end(void *context) {
    editor *ed = context;
    shell *s = ed->shell;
    tr_app_remove_reload_listener(ed->app, ed);
    preferences_free(s->preferences);
    hierarchy_free(ed->hierarchy);
    inspector_free(ed->inspector);
    assets_free(ed->assets);
    viewport_free(ed->viewport);
    profiler_free(ed);
    editor_leave_world(ed);
    if (s->scene) document_abandon(s->scene);
    tr_schedule_free(s->schedule);
    timeline_free(s->timeline);
    play_history_free(s->played);
    selection_free(s->selection);
    log_panel_free(s->log);
    free(s->files);
    gui_stop();
    free(s);
    free(ed);
}

// Among the user's data, so that nothing strays into the game's folder. False if the user has no such place.
static bool find_place(char path[PATH_MAX], const char *name) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    const bool has_data = data && *data == '/';
    if (!has_data && !(home && *home)) return false;
    return snprintf(path, PATH_MAX, "%s%s/troupe/%s", has_data ? data : home, has_data ? "" : "/.local/share", name) <
           PATH_MAX;
}

static editor *create(tr_app *app, editor_mode mode) {
    shell *s = editor_alloc(sizeof *s);
    editor *ed = editor_alloc(sizeof *ed);
    *ed = (editor){.app = app, .mode = mode, .shell = s};
    s->options = (document_options){.folder = tr_app_config(app)->folder,
                                    .assets = tr_app_assets(app),
                                    .first_scene = tr_app_config(app)->scene,
                                    .before_live_edit = play_history_begin,
                                    .after_live_edit = play_history_end,
                                    .context = ed};
    s->selection = selection_create();
    s->files = files_create();
    s->timeline = timeline_create();
    s->played = play_history_create();
    s->log = log_panel_create();
    gui_start(app);
    char path[PATH_MAX];
    s->preferences = preferences_load(ed, find_place(path, "editor.json") ? path : NULL);
    return ed;
}

static editor *attach(editor *ed) {
    editor_follow_world(ed);
    tr_app_add_tool(ed->app, &(tr_tool){take_event, note_step, make_frame, draw_frame, end, ed});
    tr_app_add_reload_listener(ed->app, &(tr_reload_listener){before_reload, after_reload, ed});
    return ed;
}

editor *troupe_editor_open(tr_app *app, const char *scene, tr_error *error) {
    editor *ed = create(app, EDITOR_EDITING);
    shell *s = ed->shell;
    if (find_place(s->recovery, "recovery")) s->options.recovery = s->recovery;
    if (!(s->scene = document_open(scene, &s->options, error))) {
        end(ed);
        return NULL;
    }
    files_offer_recovery(ed);
    return attach(ed);
}

editor *troupe_editor_overlay(tr_app *app) {
    editor *ed = attach(create(app, EDITOR_LIVE));
    ed->shell->shows_game = true;
    timeline_note(ed);
    return ed;
}
