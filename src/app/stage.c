// Making the changes that a game asks for: from its callbacks at once, from its world after the tick, and from the
// background when the file has been read.
#include "app/app.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"

#include <errno.h>

// ---- Failures ----

void tr_app_report_failure(tr_app *app, const tr_scene_change *change, const tr_error *error) {
    tr_log(TR_LOG_ERROR, "%s", tr_error_text(error));
    app->change_error = *error;
    app->change_failed = true;
    tr_input_send(app->level.world, 0, tr_change_failed, .kind = change->kind, .name = tr_intern(change->name));
}

// ---- Changes that read a file ----

// Who asked for a change. An earlier change of the same tick may have ended that scene.
typedef struct origin {
    const char *file;
    uint64_t tick; // zero unless a rewind of the running world can take the request back
} origin;

// An empty world has no path.
static bool path_for(const tr_app *app, const tr_scene_change *change, origin from, char **path, tr_error *error) {
    if (change->kind != TR_CHANGE_RESTORE) {
        const char *name = change->name;
        *path = !name ? tr_text_copy(app->level.path) : *name ? tr_app_locate(app, from.file, name) : NULL;
        return true;
    }
    *path = tr_app_slot_path(app, change->name, error);
    if (!*path || tr_file_exists(*path) || errno != ENOENT) return *path != NULL; // reading will say what else is wrong
    tr_error_set(error, *path, 0, 0, "no game is saved as \"%s\"", change->name);
    tr_free(*path);
    return false;
}

static bool put_on_stack(tr_app *app, const tr_scene_change *change, const tr_level_file *file, tr_error *error) {
    const bool pushes = change->kind == TR_CHANGE_PUSH;
    if (file->saved && !pushes) return tr_saved_stage_restore(app, file->saved, error);
    if (change->kind == TR_CHANGE_RESTORE) return tr_error_set(error, file->path, 0, 0, "this is no saved game");
    if (pushes && tr_app_depth(app) >= TR_MAX_STACK)
        return tr_error_set(error, file->path, 0, 0, "the stack has the limit of %d scenes already", TR_MAX_STACK);

    tr_level level;
    if (!tr_level_make(app, file, pushes ? NULL : app->level.world, &level, error)) return false;
    if (!pushes) tr_app_end_levels(app, change->clear_stack ? tr_app_depth(app) : 1);
    tr_app_begin_level(app, level);
    return true;
}

// A scene that merely starts again will want all that it had.
static bool enter(tr_app *app, const tr_scene_change *change, const tr_level_file *file, tr_error *error) {
    const bool restarts = !change->clear_stack && file->path && strcmp(file->path, tr_app_scene(app)) == 0;
    const bool leaves = app->level.world && change->kind != TR_CHANGE_PUSH && !restarts;
    const uint64_t age = tr_upkeep_before_switch(file);
    if (!put_on_stack(app, change, file, error)) return false;
    if (leaves) tr_upkeep_after_switch(app, age);
    return true;
}

static bool load(tr_app *app, const tr_scene_change *change, origin from, tr_error *error) {
    if (change->background && tr_loads_have(&app->level.loads, change->kind, change->name)) return true;
    char *path;
    if (!path_for(app, change, from, &path, error)) return false;
    if (!tr_online_allows(app, change, path, error)) {
        tr_free(path);
        return false;
    }
    tr_level_file file = tr_app_file(app, path);
    if (change->background && path && app->level.world) {
        tr_loads_add(&app->level.loads, *change, from.tick, file);
        return true;
    }
    const bool ok = (!path || tr_level_file_read(&file, error)) && enter(app, change, &file, error);
    tr_level_file_free(&file);
    return ok;
}

// ---- Any change ----

static bool pop(tr_app *app, tr_error *error) {
    if (app->beneath.count == 0)
        return tr_error_set(error, app->level.path, 0, 0, "cannot pop this scene, since none lies beneath it");
    tr_app_end_levels(app, 1);
    return true;
}

static void cancel_loading(tr_app *app) {
    tr_loads *queue = &app->level.loads;
    for (size_t i = queue->count; i-- > 0;)
        if (queue->at[i]->change.kind != TR_CHANGE_ADD) tr_loads_cancel(queue, i, &app->cancelled);
}

static bool dispatch(tr_app *app, const tr_scene_change *change, origin from, tr_error *error) {
    const tr_change_kind kind = change->kind;
    if (!app->level.world && (kind == TR_CHANGE_ADD || kind == TR_CHANGE_REMOVE || kind == TR_CHANGE_SAVE))
        return tr_error_set(error, NULL, 0, 0, "no scene is running yet: switch to one first");
    switch (kind) {
    case TR_CHANGE_SWITCH:
    case TR_CHANGE_PUSH:
    case TR_CHANGE_RESTORE: return load(app, change, from, error);
    case TR_CHANGE_POP: return pop(app, error);
    case TR_CHANGE_ADD: return tr_app_add_scene(app, change, error);
    case TR_CHANGE_REMOVE: tr_app_remove_scene(app, change->name); return true;
    case TR_CHANGE_CANCEL: cancel_loading(app); return true;
    case TR_CHANGE_SAVE: return tr_app_save_slot(app, change->name, error);
    case TR_CHANGE_DELETE: return tr_app_delete_slot(app, change->name, error);
    case TR_CHANGE_QUIT: tr_app_quit(app); return true;
    default: return tr_error_set(error, NULL, 0, 0, "there is no kind of change with the number %d", (int)kind);
    }
}

static void follow_up(tr_app *app) {
    app->change_failed = false;
    if (app->turn == TR_TURN_HOST) tr_app_drop_retired(app);
    if (app->level.world) tr_app_fill_scenes(app);
    tr_app_begin_histories(app);
}

bool tr_app_change(tr_app *app, const tr_scene_change *change, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD,
              "tr_app_change: a world is in use; ask through it, as troupe/stage.h does, or load from between_ticks");
    tr_error cause;
    if (dispatch(app, change, (origin){.file = app->level.path}, &cause)) {
        follow_up(app);
        return true;
    }
    if (error)
        *error = cause;
    else
        tr_log(TR_LOG_ERROR, "%s", tr_error_text(&cause));
    return false;
}

bool tr_app_load(tr_app *app, const char *path, tr_error *error) {
    return tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_SWITCH, .name = path}, error);
}

void tr_app_grant(tr_app *app, uint64_t ticks) {
    tr_scene_change changes[TR_MAX_CHANGES];
    const size_t count = tr_changes_asked(app->level.world, ticks, changes, TR_MAX_CHANGES);
    const tr_world *asker = app->level.world;
    char *file = count > 0 ? tr_text_copy(app->level.path) : NULL;
    origin from = {file, tr_tick_count(asker)};
    tr_app_fill_scenes(app);
    for (size_t i = 0; i < count; i++) {
        tr_error error;
        if (!dispatch(app, &changes[i], from, &error)) {
            tr_app_report_failure(app, &changes[i], &error);
            break;
        }
        if (app->level.world != asker) from.tick = 0;
        follow_up(app);
    }
    tr_free(file);
}

// ---- The background ----

// A rewind to before the tick that asked takes the request back.
static bool is_still_wanted(const tr_world *w, const tr_load *load) {
    if (load->change.kind == TR_CHANGE_ADD) return tr_alive(w, tr_wanted_scene(w, load->change.name));
    return tr_tick_count(w) >= load->asked;
}

static tr_load *next_finished(tr_app *app) {
    tr_loads *queue = &app->level.loads;
    for (size_t i = queue->count; i-- > 0;)
        if (!is_still_wanted(app->level.world, queue->at[i])) tr_loads_cancel(queue, i, &app->cancelled);
    // With no clock to keep to, waiting costs nothing, and makes every run alike.
    return tr_loads_take(queue, !app->paced);
}

static bool take_effect(tr_app *app, tr_load *load) {
    if (load->change.kind != TR_CHANGE_ADD) return load->ok && enter(app, &load->change, &load->file, &load->error);
    const tr_obj holder = tr_wanted_scene(app->level.world, load->change.name);
    return tr_app_fill_scene(app, holder, load->ok ? &load->file : NULL, &load->error);
}

void tr_app_finish_loads(tr_app *app) {
    for (tr_load *load; (load = next_finished(app)); tr_load_free(load)) {
        if (take_effect(app, load))
            follow_up(app);
        else
            tr_app_report_failure(app, &load->change, &load->error);
    }
    tr_loads_reap(&app->cancelled, false);
}

tr_loading tr_app_loading(const tr_app *app) {
    tr_loading loading = {.count = app->level.loads.count, .name = ""};
    if (app->change_failed) loading.failure = &app->change_error;
    if (loading.count == 0) return loading;
    loading.name = app->level.loads.at[0]->change.name;
    loading.progress = app->level.loads.at[0]->reading.done;
    return loading;
}
