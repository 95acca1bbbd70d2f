// Playing a copy of the scene: starting, pausing, stepping and stopping, and the buttons for those.
#include "shell.h"

static bool begin_game(editor *ed, tr_error *error) {
    document *scene = ed->shell->scene;
    const char *path = document_path(scene);
    if (path && document_read_only(scene)) return tr_app_begin_game(ed->app, path, NULL, error);

    char untitled[PATH_MAX];
    snprintf(untitled, sizeof untitled, "%s/untitled.json", document_folder(scene));
    char *text = document_text(scene, NULL, error);
    const bool begun = text && tr_app_begin_game(ed->app, path ? path : untitled, text, error);
    tr_bytes_free(text);
    return begun;
}

void play_start(editor *ed) {
    shell *s = ed->shell;
    if (ed->mode != EDITOR_EDITING || document_is_editing(s->scene)) return;
    document_keep_work(s->scene);
    tr_error error;
    if (!begin_game(ed, &error)) {
        editor_report(ed, &error);
        return;
    }
    ed->mode = EDITOR_PLAYING;
    s->shows_game = s->game_focused = true;
    *s->said = '\0';
    gui_drop_focus();
    selection_lend(ed);
    timeline_note(ed);
}

void play_stop(editor *ed) {
    shell *s = ed->shell;
    if (ed->mode != EDITOR_PLAYING) return;
    editor_leave_world(ed);
    timeline_clear(s->timeline);
    play_history_clear(s->played);
    tr_app_end_game(ed->app);
    ed->mode = EDITOR_EDITING;
    s->shows_game = s->game_focused = s->game_quit = s->hidden = false;
    gui_drop_focus(); // or a drag that is under way would go on in the scene
    selection_take_back(ed);
}

void play_toggle(editor *ed) {
    (ed->mode == EDITOR_EDITING ? play_start : play_stop)(ed);
}

void play_toggle_pause(editor *ed) {
    if (ed->mode == EDITOR_EDITING) return;
    const bool resumes = tr_app_frozen(ed->app);
    tr_app_set_frozen(ed->app, !resumes);
    ed->shell->game_focused = resumes;
}

void play_step(editor *ed) {
    play_start(ed);
    if (ed->mode == EDITOR_EDITING) return;
    tr_app_set_frozen(ed->app, true);
    tr_app_run_step(ed->app);
}

void play_bar(editor *ed) {
    if (ed->mode != EDITOR_LIVE) {
        const bool plays = ed->mode == EDITOR_PLAYING;
        if (gui_icon_button(plays ? "Stop" : "Play", plays ? GUI_ICON_STOP : GUI_ICON_PLAY, plays)) play_toggle(ed);
        gui_tooltip(plays ? "Stop, and go back to the scene as it was (Ctrl+P)" : "Play (Ctrl+P)");
        gui_same_line();
    }
    gui_begin_disabled(ed->mode == EDITOR_EDITING);
    if (gui_icon_button("Pause", GUI_ICON_PAUSE, ed->mode != EDITOR_EDITING && tr_app_frozen(ed->app)))
        play_toggle_pause(ed);
    gui_tooltip("Pause, or go on (Ctrl+Shift+P)");
    gui_end_disabled();
    gui_same_line();
    if (gui_icon_button("Step", GUI_ICON_STEP, false)) play_step(ed);
    gui_tooltip("Run one step (Ctrl+Alt+P)");
    gui_same_line();
    timeline_bar(ed);
}
