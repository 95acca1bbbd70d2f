// Hot reload in an app: what it keeps, and what its files ask of each other.
#ifndef TROUPE_APP_RELOAD_H
#define TROUPE_APP_RELOAD_H

#include "app/app.h"
#include "app/code_builder.h"
#include "saved/revision.h"

#include <troupe/unstable/reload.h>

/// A file that is looked at now and then.
typedef struct tr_watched {
    char *path;           ///< Absolute.
    uint64_t taken, seen; ///< The times of its change that was last acted on, and of that at the last look.
    tr_prefab prefab;     ///< If it is one.
    char *text;           ///< If it is a running scene: as the worlds have it.
    size_t size;
    bool is_scene, is_wanted;
} tr_watched;

/// Why something that was saved has not taken effect.
typedef struct tr_fault {
    tr_name subject;
    bool is_asset;
    tr_error error;
    char *details;
    char *quote; ///< The line of the file that it is on, or "".
} tr_fault;

typedef struct tr_reloader {
    bool watching, hides_errors;
    uint64_t count;
    TR_ARRAY(tr_reload_listener) listeners;
    TR_ARRAY(tr_fault) faults; ///< The newest last.

    tr_builder *builder;
    uint64_t last_look; ///< By tr_file_time_now.
    TR_ARRAY(tr_watched) files;
    tr_map prefabs; ///< Those among the files, which stay there.

    tr_watched config_file;
    tr_config *config_read; ///< As its file last was.
    tr_config config;       ///< What the app runs with, once that file has changed.
} tr_reloader;

// ---- reload.c ----

/// Between turns of the loop. `look` says that it is time to look at the files again.
void tr_reload_run(tr_app *app, bool look);

/// Call it once nothing needs the configuration.
void tr_reload_free(tr_app *app);

/// Logs and shows an error until its subject, which is any text, is mended. `details` may be NULL.
void tr_reload_fail(tr_app *app, const char *subject, const tr_error *error, const char *details);
void tr_reload_mend(tr_app *app, const char *subject);

bool tr_reload_has_failed(const tr_app *app, const char *subject);

/// Shows an asset's error, which the cache has logged; and drops all those, since what is unloaded is never mended.
void tr_reload_fail_asset(tr_app *app, tr_name path, const tr_error *error);
void tr_reload_forget_assets(tr_app *app);

/// Tell the listeners. The first ends a recording, and gives false if one of them sees to the worlds itself.
bool tr_reload_before(tr_app *app, const tr_reload *reload);
void tr_reload_after(tr_app *app, const tr_reload *reload);

/// Whether a file has changed, and then stayed the same for a look. That change then counts as taken.
bool tr_watched_is_due(tr_watched *file);

// ---- reload_code.c ----

void tr_reload_code(tr_app *app, const tr_build_outcome *outcome);

// ---- reload_scenes.c ----

/// Brings the list of files into line with the running scenes and the prefab cache.
void tr_reload_list_files(tr_app *app);

/// Reloads those that are due.
void tr_reload_files(tr_app *app);

/// After the types have changed: gives the worlds what the files always said of the new ones.
void tr_reload_retyped(tr_app *app, const tr_revision *revision);

// ---- reload_config.c ----

void tr_reload_watch_config(tr_app *app);
void tr_reload_config(tr_app *app);

// ---- reload_notice.c ----

/// The text of an error's line, cut to a length that can be shown. The caller frees it.
char *tr_quote_line(const tr_error *error);

/// Adds a pass with the newest error, if there is one to show.
void tr_reload_add_notice(tr_app *app);

#endif
