// What files.c and its dialogs share. The rest of the editor has the calls in shell.h.
#ifndef TROUPE_EDITOR_FILES_H
#define TROUPE_EDITOR_FILES_H

#include "shell.h"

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

// ---- files.c ----

/// `name` as seen from `folder`. False if that is too long.
bool files_join(char path[PATH_MAX], const char *folder, const char *name);

/// Saves to `to_save`, or if that is empty to the scene's own file.
void files_save_to(editor *ed, bool overwrite);

/// Closes the dialog, and gives up what waited for it.
void files_cancel(files *f);

// ---- file_dialogs.c ----

/// Opens, runs or closes the dialog that is wanted.
void files_show_dialog(editor *ed);

#endif
