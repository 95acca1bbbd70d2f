// The menus and their shortcuts, from one table.
#include "panels.h"
#include "shell.h"

#include <string.h>

// ---- Commands, and when they can be given ----

// clang-format off
static bool has_scene(const editor *ed) { return ed->shell->scene != NULL; }
static bool has_file(const editor *ed) { return has_scene(ed) && document_path(ed->shell->scene); }
static bool can_save(const editor *ed) { return has_scene(ed) && !document_read_only(ed->shell->scene); }
static bool can_change(const editor *ed) { return editor_selection_count(ed) > 0 && !document_read_only(ed->document); }
static bool runs(const editor *ed) { return ed->mode != EDITOR_EDITING; }
static const char *undo_label(const editor *ed) { return runs(ed) ? play_undo_label(ed) : document_undo_label(ed->document); }
static const char *redo_label(const editor *ed) { return runs(ed) ? play_redo_label(ed) : document_redo_label(ed->document); }
static bool can_undo(const editor *ed) { return undo_label(ed) != NULL; }
static bool can_redo(const editor *ed) { return redo_label(ed) != NULL; }
static bool always(const editor *ed) { return ed != NULL; }

static void new_scene(editor *ed) { files_request(ed, INTENT_NEW, NULL); }
static void revert(editor *ed) { files_request(ed, INTENT_REVERT, NULL); }
static void quit(editor *ed) { files_request(ed, INTENT_QUIT, NULL); }
static void delete_selection(editor *ed) { edit_delete(ed->document, editor_selection(ed), editor_selection_count(ed)); }
static void select_nothing(editor *ed) { editor_select(ed, TR_NO_OBJ); }
static void reset_layout(editor *ed) { layout_reset(ed->shell); }
static void switch_view(editor *ed) { ed->shell->shows_game = !ed->shell->shows_game; }
// clang-format on

static void undo(editor *ed) {
    tr_error error;
    editor_say(ed, "Undone: %s", undo_label(ed));
    if (runs(ed))
        play_undo(ed);
    else if (!document_undo(ed->document, &error))
        editor_report(ed, &error);
}

static void redo(editor *ed) {
    tr_error error;
    editor_say(ed, "Redone: %s", redo_label(ed));
    if (runs(ed))
        play_redo(ed);
    else if (!document_redo(ed->document, &error))
        editor_report(ed, &error);
}

typedef struct command {
    const char *menu; ///< With none, it is only a shortcut.
    const char *label, *keys;
    void (*run)(editor *ed);
    bool (*enabled)(const editor *ed);
    bool parted; ///< From the one before.
    bool panels; ///< The panels listen for the keys.
} command;

static const command commands[] = {
    {"File", "New scene", "Ctrl+N", new_scene, .enabled = has_scene},
    {"File", "Open\u2026", "Ctrl+O", files_ask_which, .enabled = has_scene},
    {"File", "Save", "Ctrl+S", files_save, can_save, .parted = true},
    {"File", "Save as\u2026", "Ctrl+Shift+S", files_save_as, .enabled = can_save},
    {"File", "Revert", NULL, revert, .enabled = has_file},
    {"File", "Quit", "Ctrl+Q", quit, always, .parted = true},
    {"Edit", "Undo", "Ctrl+Z", undo, .enabled = can_undo},
    {"Edit", "Redo", "Ctrl+Shift+Z", redo, .enabled = can_redo},
    {NULL, "Redo", "Ctrl+Y", redo, .enabled = can_redo},
    {"Edit", "Duplicate", "Ctrl+D", hierarchy_duplicate, can_change, .parted = true, .panels = true},
    {"Edit", "Delete", "Delete", delete_selection, can_change, .panels = true},
    {"Edit", "Select nothing", "Ctrl+Shift+A", select_nothing, always, .parted = true},
    {"Game", "Play or stop", "Ctrl+P", play_toggle, .enabled = has_scene},
    {"Game", "Pause or go on", "Ctrl+Shift+P", play_toggle_pause, .enabled = runs},
    {"Game", "Step", "Ctrl+Alt+P", play_step, .enabled = always},
    {"View", "Scene or game", "Ctrl+G", switch_view, .enabled = always},
    {"View", "Reset the layout", NULL, reset_layout, .enabled = always},
};
static const command *const commands_end = commands + sizeof commands / sizeof *commands;

// ---- Giving them ----

static void run(editor *ed, const command *c) {
    c->run(ed);
    editor_follow_world(ed);
}

void menus_shortcuts(editor *ed) {
    if (gui_mouse_down(GUI_LEFT) && document_is_editing(ed->document)) return; // a drag has yet to end its edit
    const command *due = ed->shell->put_off;
    ed->shell->put_off = NULL;
    if (due && due->enabled(ed)) run(ed, due);
    for (const command *c = commands; c < commands_end; c++) {
        if (!c->keys || c->panels) continue;
        if (gui_shortcut(c->keys) && c->enabled(ed)) run(ed, c);
        const bool is_for_all = c->menu && (strcmp(c->menu, "File") == 0 || strcmp(c->menu, "Game") == 0);
        const bool ends_typing = is_for_all && gui_typing() && !gui_popup_shows();
        if (!ends_typing || !gui_keys_pressed(c->keys)) continue;
        gui_drop_focus();
        ed->shell->put_off = c;
    }
}

static void show_menu(editor *ed, const char *menu) {
    if (!gui_begin_menu(menu, true)) return;
    for (const command *c = commands; c < commands_end; c++) {
        if (!c->menu || strcmp(c->menu, menu) != 0) continue;
        if (c->parted) gui_separator();
        if (gui_menu_item(c->label, c->keys, false, c->enabled(ed))) run(ed, c);
        if (c->run == undo && can_undo(ed)) gui_tooltip("%s", undo_label(ed));
        if (c->run == redo && can_redo(ed)) gui_tooltip("%s", redo_label(ed));
    }
    gui_end_menu();
}

void menus_bar(editor *ed) {
    show_menu(ed, "File");
    show_menu(ed, "Edit");
    show_menu(ed, "Game");
    show_menu(ed, "View");
    gui_space(tr_v2(gui_em(), 0));
    if (has_scene(ed))
        gui_text_in(GUI_DIM, "%s%s", files_name(ed), document_is_dirty(ed->shell->scene) ? " \u2022 unsaved" : "");
    if (runs(ed))
        gui_text_in(tr_app_frozen(ed->app) ? GUI_WARNING : GUI_GOOD, tr_app_frozen(ed->app) ? "Paused" : "Playing");
}
