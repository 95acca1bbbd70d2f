// Opening, saving and leaving scenes, and the dialogs that keep work from being lost on the way.
#include "shell.h"

#include <troupe/unstable/file.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef enum dialog { NO_DIALOG, UNSAVED, OPEN, SAVE_AS, OVERWRITE, OUTDATED, RECOVER } dialog;

typedef struct files {
    dialog wanted, shown;
    intent intent; // it waits while a dialog is wanted
    bool settled;  // the user has given up what is unsaved
    bool outdated; // and has yet to be told
    char to_open[PATH_MAX], to_save[PATH_MAX];

    char folder[PATH_MAX], name[NAME_MAX + 1]; // in the chooser
    tr_error trouble;                          // in the dialog
} files;

files *files_create(void) {
    return editor_alloc(sizeof(files));
}

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    const bool stands_alone = *name == '/';
    return snprintf(path, PATH_MAX, "%s%s%s", stands_alone ? "" : folder, stands_alone ? "" : "/", name) < PATH_MAX;
}

const char *files_from_game(const editor *ed, const char *path) {
    const char *folder = ed->shell->options.folder;
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

const char *files_name(const editor *ed) {
    const char *path = document_path(ed->shell->scene);
    return path ? files_from_game(ed, path) : "Untitled";
}

// ---- Leaving a scene ----

void files_request(editor *ed, intent what, const char *path) {
    files *f = ed->shell->files;
    if (!ed->shell->scene) {
        if (what == INTENT_QUIT) tr_app_quit(ed->app);
        if (what == INTENT_OPEN) editor_say(ed, "Scenes are opened in \"troupe edit\", not over a running game");
        return;
    }
    if (path && !join(f->to_open, document_folder(ed->shell->scene), path)) return;
    f->intent = what;
    f->settled = false;
    f->wanted = NO_DIALOG;
}

void files_offer_recovery(editor *ed) {
    files *f = ed->shell->files;
    *f->trouble.message = '\0';
    if (document_can_recover(ed->shell->scene)) f->wanted = RECOVER;
}

// Work that could be recovered, and about which the user has not decided, stays.
static void replace_scene(editor *ed, document *next) {
    shell *s = ed->shell;
    editor_select(ed, TR_NO_OBJ);
    editor_leave_world(ed);
    (document_can_recover(s->scene) ? document_abandon : document_close)(s->scene);
    s->scene = next;
    s->files->outdated = false;
    *s->said = '\0';
    editor_follow_world(ed);
}

static bool revert(editor *ed, tr_error *error) {
    if (!document_revert(ed->shell->scene, error)) return false;
    editor_say(ed, "Read %s again", files_name(ed));
    return true;
}

static bool open_scene(editor *ed, const char *path, tr_error *error) {
    const char *present = document_path(ed->shell->scene);
    if (path && present && strcmp(path, present) == 0) return revert(ed, error);
    document *next = document_open(path, &ed->shell->options, error);
    if (!next) return false;
    replace_scene(ed, next);
    files_offer_recovery(ed);
    return true;
}

// An empty scene stands in for the last frame.
static bool quit(editor *ed, tr_error *error) {
    document_options options = ed->shell->options;
    options.recovery = NULL;
    document *empty = document_open(NULL, &options, error);
    if (empty) replace_scene(ed, empty);
    tr_app_quit(ed->app);
    return empty != NULL;
}

static void pursue_intent(editor *ed) {
    files *f = ed->shell->files;
    if (document_is_dirty(ed->shell->scene) && !f->settled) {
        f->wanted = UNSAVED;
        return;
    }
    const intent what = f->intent;
    f->intent = INTENT_NONE;
    play_stop(ed);
    tr_error error;
    const bool done = what == INTENT_QUIT     ? quit(ed, &error)
                      : what == INTENT_REVERT ? revert(ed, &error)
                                              : open_scene(ed, what == INTENT_OPEN ? f->to_open : NULL, &error);
    if (!done) editor_report(ed, &error);
}

// ---- Saving ----

static void cancel(files *f) {
    f->wanted = NO_DIALOG;
    f->intent = INTENT_NONE;
}

static void save_to(editor *ed, bool overwrite) {
    files *f = ed->shell->files;
    const document_saved saved =
        document_save(ed->shell->scene, *f->to_save ? f->to_save : NULL, overwrite, &f->trouble);
    if (saved == DOCUMENT_SAVED) {
        editor_say(ed, ed->mode == EDITOR_PLAYING ? "Saved %s, as it was before play" : "Saved %s", files_name(ed));
        f->wanted = NO_DIALOG;
        f->outdated = false;
    } else if (saved == DOCUMENT_CONFLICT) {
        f->wanted = OVERWRITE;
    } else {
        editor_report(ed, &f->trouble);
        if (f->wanted != SAVE_AS) cancel(f);
    }
}

static void start_chooser(editor *ed, dialog which) {
    files *f = ed->shell->files;
    const char *path = document_path(ed->shell->scene), *slash = path ? strrchr(path, '/') : NULL;
    if (slash)
        snprintf(f->folder, sizeof f->folder, "%.*s", (int)(slash - path), path);
    else
        snprintf(f->folder, sizeof f->folder, "%s", document_folder(ed->shell->scene));
    snprintf(f->name, sizeof f->name, "%s", slash && which == SAVE_AS ? slash + 1 : "");
    *f->trouble.message = '\0';
    f->wanted = which;
}

void files_ask_which(editor *ed) {
    start_chooser(ed, OPEN);
}

void files_save_as(editor *ed) {
    start_chooser(ed, SAVE_AS);
}

void files_save(editor *ed) {
    *ed->shell->files->to_save = '\0';
    if (document_path(ed->shell->scene))
        save_to(ed, false);
    else
        files_save_as(ed);
}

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
    if ((*name == '.' && strcmp(name, "..") != 0) || !join(path, folder, name) || tr_file_is_folder(path) != folders)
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
    if (button("Cancel")) cancel(f);

    char path[PATH_MAX];
    if (!chosen || !*f->name || !join(path, f->folder, f->name)) return;
    if (enter_folder(f, path))
        *f->name = '\0';
    else if (f->wanted == OPEN)
        files_request(ed, INTENT_OPEN, path);
    else if (snprintf(f->to_save, PATH_MAX, "%s%s", path, strchr(strrchr(path, '/'), '.') ? "" : ".json") < PATH_MAX)
        save_to(ed, false);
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
    if (button("Cancel")) cancel(f);
}

static void ask_overwrite(editor *ed) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_TEXT, "%s: %s", files_from_game(ed, f->trouble.file), f->trouble.message);
    gap();
    if (button("Overwrite")) save_to(ed, true);
    if (button("Save as\u2026")) files_save_as(ed);
    if (button("Cancel")) cancel(f);
}

static void ask_outdated(editor *ed) {
    files *f = ed->shell->files;
    gui_paragraph(GUI_TEXT, "Another program has changed %s, and you have changes to it that are not saved.",
                  files_name(ed));
    gap();
    if (button("Keep mine")) cancel(f);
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
    if (!document_can_recover(scene)) cancel(f);
}

static const struct {
    const char *title;
    void (*ask)(editor *ed);
} dialogs[] = {
    [UNSAVED] = {"Unsaved changes", ask_unsaved},   [OPEN] = {"Open a scene", ask_open},
    [SAVE_AS] = {"Save the scene as", ask_save_as}, [OVERWRITE] = {"Overwrite the file?", ask_overwrite},
    [OUTDATED] = {"Changed on disk", ask_outdated}, [RECOVER] = {"Recover unsaved work?", ask_recover},
};

static void show_dialog(editor *ed) {
    files *f = ed->shell->files;
    if (!f->shown && f->wanted) gui_open_popup(dialogs[f->shown = f->wanted].title);
    if (!f->shown) return;
    ed->shell->game_focused = false;
    if (!gui_begin_dialog(dialogs[f->shown].title)) {
        f->shown = NO_DIALOG;
        return;
    }
    if (f->wanted == f->shown) dialogs[f->shown].ask(ed);
    if (f->wanted != RECOVER && gui_keys_pressed("Escape")) cancel(f);
    if (f->wanted != f->shown) {
        gui_close_popup();
        f->shown = NO_DIALOG;
    }
    gui_end_popup();
}

void files_update(editor *ed) {
    files *f = ed->shell->files;
    if (!ed->shell->scene) return;
    tr_error error;
    const document_news news = document_upkeep(ed->shell->scene, gui_time(), &error);
    if (news == DOCUMENT_RELOADED) editor_say(ed, "Read %s again, after a change on disk", files_name(ed));
    if (news == DOCUMENT_TROUBLE) editor_report(ed, &error);
    f->outdated |= news == DOCUMENT_OUTDATED;
    editor_follow_world(ed);

    if (!f->wanted && f->intent) pursue_intent(ed);
    if (!f->wanted && f->outdated) {
        f->wanted = OUTDATED;
        f->outdated = false;
    }
    show_dialog(ed);
}
