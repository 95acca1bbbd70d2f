// Opening, saving and leaving scenes, so that no work is lost on the way.
#include "files.h"

#include <string.h>

files *files_create(void) {
    return editor_alloc(sizeof(files));
}

bool files_join(char path[PATH_MAX], const char *folder, const char *name) {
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
    if (path && !files_join(f->to_open, document_folder(ed->shell->scene), path)) return;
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

void files_cancel(files *f) {
    f->wanted = NO_DIALOG;
    f->intent = INTENT_NONE;
}

void files_save_to(editor *ed, bool overwrite) {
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
        if (f->wanted != SAVE_AS) files_cancel(f);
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
        files_save_to(ed, false);
    else
        files_save_as(ed);
}

// ---- Each frame ----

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
    files_show_dialog(ed);
}
