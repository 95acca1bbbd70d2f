// The dialogs that opening, saving and leaving a scene ask for.
#include "files.h"

#include <troupe/unstable/file.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// ---- Choosing a file ----

static bool may_be_scene(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(name, "troupe.json") != 0 &&
           (!strcmp(dot, ".json") || !strcmp(dot, ".prefab") || !strcmp(dot, ".tmj") || !strcmp(dot, ".tmx"));
}

static bool enter_folder(files *f, const char *path) {
    char real[PATH_MAX];
    if (!tr_file_is_folder(path) || !realpath(path, real)) return false;
    memcpy(f->folder, real, sizeof real);
    return true;
}

// Gives whether a file was chosen for good.
static bool show_entry(files *f, const char *folder, const char *name, bool folders) {
    char path[PATH_MAX], label[NAME_MAX + 2];
    if ((*name == '.' && strcmp(name, "..") != 0) || !files_join(path, folder, name) ||
        tr_file_is_folder(path) != folders)
        return false;
    if (!folders && !may_be_scene(name)) return false;
    snprintf(label, sizeof label, "%s%s", name, folders ? "/" : "");
    if (gui_selectable(label, strcmp(name, f->name) == 0) && !enter_folder(f, path))
        snprintf(f->name, sizeof f->name, "%s", name);
    return !folders && gui_item_hovered() && gui_mouse_double_clicked(GUI_LEFT) && strcmp(name, f->name) == 0;
}

static bool show_folder(files *f) {
    if (!gui_begin_child("Entries", tr_v2(30 * gui_em(), 12 * gui_em()))) return false;
    char folder[PATH_MAX];
    memcpy(folder, f->folder, sizeof folder);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool chosen = false;
    for (int i = 0; i < 2 * count; i++) chosen |= show_entry(f, folder, entries[i % count]->d_name, i < count);
    for (int i = 0; i < count; i++) free(entries[i]);
    free((void *)entries);
    gui_end_child();
    return chosen;
}

// ---- Dialogs ----

static bool button(const char *label) {
    const bool pressed = gui_button_sized(label, tr_v2(tr_max(gui_text_size(label).x + gui_em(), 5 * gui_em()), 0));
    gui_same_line();
    return pressed;
}

static void gap(void) {
    gui_space(tr_v2(0, gui_em() / 2));
}

static void choose(editor *ed, const char *verb) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_DIM, "%s", f->folder);
    bool chosen = show_folder(f);
    if (gui_appearing()) gui_focus_next();
    gui_next_width(-1);
    chosen |=
        gui_input("##Name", "A name or a path", f->name, sizeof f->name, GUI_INPUT_ON_ENTER | GUI_INPUT_SELECT_ALL);
    if (*f->trouble.message) gui_paragraph(GUI_ERROR, "%s", f->trouble.message);
    gap();
    chosen |= button(verb);
    if (button("Cancel")) files_cancel(f);

    char path[PATH_MAX];
    if (!chosen || !*f->name || !files_join(path, f->folder, f->name)) return;
    if (enter_folder(f, path))
        *f->name = '\0';
    else if (f->wanted == OPEN)
        files_request(ed, INTENT_OPEN, path);
    else if (snprintf(f->to_save, PATH_MAX, "%s%s", path, strchr(strrchr(path, '/'), '.') ? "" : ".json") < PATH_MAX)
        files_save_to(ed, false);
}

static void ask_open(editor *ed) {
    choose(ed, "Open");
}

static void ask_save_as(editor *ed) {
    choose(ed, "Save");
}

static void ask_unsaved(editor *ed) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_TEXT, "%s has changes that are not saved.", files_name(ed));
    gap();
    if (f->intent != INTENT_REVERT && button("Save")) files_save(ed);
    if (button("Discard")) {
        f->settled = true;
        f->wanted = NO_DIALOG;
    }
    if (button("Cancel")) files_cancel(f);
}

static void ask_overwrite(editor *ed) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_TEXT, "%s: %s", files_from_game(ed, f->trouble.file), f->trouble.message);
    gap();
    if (button("Overwrite")) files_save_to(ed, true);
    if (button("Save as\u2026")) files_save_as(ed);
    if (button("Cancel")) files_cancel(f);
}

static void ask_outdated(editor *ed) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_TEXT, "Another program has changed %s, and you have changes to it that are not saved.",
                  files_name(ed));
    gap();
    if (button("Keep mine")) files_cancel(f);
    if (button("Save mine as\u2026")) files_save_as(ed);
    if (!button("Load theirs")) return;
    files_request(ed, INTENT_REVERT, NULL);
    f->settled = true;
}

// After a failure it stays, so that the user can mend the cause and try again.
static void ask_recover(editor *ed) {
    files *f = ed->shell->files;
    document *scene = ed->shell->scene;
    gui_paragraph(GUI_TEXT, "The editor ended before the changes to %s were saved.", files_name(ed));
    if (*f->trouble.message)
        gui_paragraph(GUI_ERROR, "%s:%d: %s", files_from_game(ed, f->trouble.file), f->trouble.line,
                      f->trouble.message);
    gap();
    if (button("Recover") && !document_recover(scene, &f->trouble)) editor_report(ed, &f->trouble);
    if (button("Discard")) document_discard_recovery(scene);
    if (!document_can_recover(scene)) files_cancel(f);
}

static const struct {
    const char *title;
    void (*ask)(editor *ed);
} dialogs[] = {
    [UNSAVED] = {"Unsaved changes", ask_unsaved},   [OPEN] = {"Open a scene", ask_open},
    [SAVE_AS] = {"Save the scene as", ask_save_as}, [OVERWRITE] = {"Overwrite the file?", ask_overwrite},
    [OUTDATED] = {"Changed on disk", ask_outdated}, [RECOVER] = {"Recover unsaved work?", ask_recover},
};

void files_show_dialog(editor *ed) {
    files *f = ed->shell->files;
    if (!f->shown && f->wanted) gui_open_popup(dialogs[f->shown = f->wanted].title);
    if (!f->shown) return;
    ed->shell->game_focused = false;
    if (!gui_begin_dialog(dialogs[f->shown].title)) {
        f->shown = NO_DIALOG;
        return;
    }
    if (f->wanted == f->shown) dialogs[f->shown].ask(ed);
    if (f->wanted != RECOVER && gui_keys_pressed("Escape")) files_cancel(f);
    if (f->wanted != f->shown) {
        gui_close_popup();
        f->shown = NO_DIALOG;
    }
    gui_end_popup();
}
