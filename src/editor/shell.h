// The frame around the panels: its parts, and what its files ask of each other.
#ifndef TROUPE_EDITOR_SHELL_H
#define TROUPE_EDITOR_SHELL_H

#include "alloc.h"
#include "document.h"
#include "editor.h"
#include "gui_host.h"

#include <troupe/unstable/app.h>
#include <troupe/unstable/schedule.h>

#include <limits.h>

typedef enum bottom_tab { TAB_ASSETS, TAB_LOG, TAB_PROFILER, TAB_SCHEDULE, TAB_COUNT } bottom_tab;

/// What the user wants done once unsaved work is seen to.
typedef enum intent { INTENT_NONE, INTENT_NEW, INTENT_OPEN, INTENT_REVERT, INTENT_QUIT } intent;

typedef struct shell {
    document *scene; ///< The one that is edited, also while it plays. NULL in EDITOR_LIVE.
    document_options options;
    char recovery[PATH_MAX];
    uint64_t world_serial;

    tr_tool_frame *frame; ///< The one that is being made.
    bool hidden;          ///< F1 has given the game the whole window.
    bool shows_game;      ///< And not the viewport.
    bool game_focused, game_hovered, game_quit, ctrl_down;
    const struct command *put_off; ///< Until the field that was being typed in has taken its text.
    bottom_tab tab;
    float left, right, bottom; ///< The sizes of the side panels, in lines of text. Zero follows the window.

    char title[PATH_MAX], said[2048];
    bool said_error;
    double said_at;

    struct selection *selection;
    struct files *files;
    struct preferences *preferences;
    struct timeline *timeline;
    struct play_history *played;
    struct log_panel *log;
    struct profiler *profiler;
    tr_schedule *schedule;
    uint64_t schedule_epoch;
} shell;

// ---- editor.c ----

/// Each makes an editor that the app owns. The first takes an idle app, and gives NULL and an error if `scene`, which
/// may be NULL for a new one, does not open. The `troupe` command finds them by name.
TR_API editor *troupe_editor_open(tr_app *app, const char *scene, tr_error *error);
TR_API editor *troupe_editor_overlay(tr_app *app);

/// Brings `document`, `world` and `epoch` up to date.
void editor_follow_world(editor *ed);

/// Closes the document over the running world, if there is one. The next editor_follow_world makes another.
void editor_leave_world(editor *ed);

/// Whether the keys go to the game.
bool editor_game_listens(const editor *ed);

// ---- selection.c ----

struct selection *selection_create(void);
void selection_free(struct selection *selection);
void selection_refresh(editor *ed);

/// As play starts, puts the selection aside, and chooses the objects of the same names and places; and takes it back.
void selection_lend(editor *ed);
void selection_take_back(editor *ed);

// ---- files.c ----

struct files *files_create(void);
void files_request(editor *ed, intent what, const char *path);
void files_ask_which(editor *ed);
void files_save(editor *ed);
void files_save_as(editor *ed);
void files_offer_recovery(editor *ed);

/// Once a frame: looks after the document, does what was requested, and shows the dialog that is due.
void files_update(editor *ed);

/// What is left of an absolute path without the game's folder.
const char *files_from_game(const editor *ed, const char *path);

/// The scene's path from the game's folder, or "Untitled".
const char *files_name(const editor *ed);

// ---- preferences.c ----

/// Gives the panels their sizes and the viewport its settings, from a file that need not exist. `path` may be NULL.
struct preferences *preferences_load(editor *ed, const char *path);
void preferences_free(struct preferences *preferences);

/// Writes the file, if anything has changed.
void preferences_save(struct preferences *preferences);

// ---- play.c ----

void play_start(editor *ed);
void play_stop(editor *ed);
void play_toggle(editor *ed);
void play_toggle_pause(editor *ed);
void play_step(editor *ed);
void play_bar(editor *ed);

// ---- timeline.c ----

struct timeline *timeline_create(void);
void timeline_free(struct timeline *timeline);
void timeline_clear(struct timeline *timeline);

/// Keeps the present, as the first moment or after a step, in place of any that lay ahead.
void timeline_note(editor *ed);
void timeline_bar(editor *ed);
uint64_t timeline_step(const struct timeline *timeline);
bool timeline_has_given_up(const struct timeline *timeline); ///< On a game that is too large.

/// Takes the game to a moment that the caller has kept, and holds it. That is then the last one.
void timeline_jump(editor *ed, const tr_moment *moment, uint64_t step);

// ---- play_history.c ----

struct play_history *play_history_create(void);
void play_history_free(struct play_history *history);
void play_history_clear(struct play_history *history);

/// Forgets what could be redone, and the edits of this step and later ones.
void play_history_drop_from(struct play_history *history, uint64_t step);

/// For document_options, with the editor as their context.
void play_history_begin(void *context);
void play_history_end(void *context, const char *label, uint64_t gesture);

/// As a document's.
const char *play_undo_label(const editor *ed);
const char *play_redo_label(const editor *ed);
void play_undo(editor *ed);
void play_redo(editor *ed);

// ---- layout.c, menus.c ----

void layout_reset(shell *s);
void layout_frame(editor *ed);
void menus_bar(editor *ed);
void menus_shortcuts(editor *ed);

// ---- The frame's own panels ----

struct log_panel *log_panel_create(void);
void log_panel_free(struct log_panel *log);
size_t log_panel_update(struct log_panel *log); ///< Takes new lines in, and gives how many problems are unseen.
void log_panel(editor *ed);

void profiler_panel(editor *ed);
void profiler_free(editor *ed);
void schedule_panel(editor *ed);

#endif
