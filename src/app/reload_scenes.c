// Reloading scenes and prefabs. Each running scene's text is kept as the worlds got it, so that an edit can be told
// from what play has changed; for a prefab, the cache has the old reading.
#include "app/reload.h"

#include "base/file.h"
#include "base/hush.h"
#include "scene/patch.h"
#include "scene/prefabs.h"

#include <troupe/unstable/model.h>

// A scene's file, as the worlds have it and as they are to.
typedef struct edit {
    const char *path;
    tr_json_document *old_text, *new_text; // the second may be NULL, for the same
    tr_scene *old, *new;
} edit;

typedef TR_ARRAY(edit) edits;

// ---- Which files ----

// Takes over `path`. A file that has changed since the last look may have done so after it was read.
static tr_watched *want(tr_reloader *r, char *path) {
    size_t i = 0;
    while (i < r->files.count && strcmp(r->files.at[i].path, path) != 0) i++;
    if (i == r->files.count) {
        const uint64_t time = tr_file_change_time(path);
        tr_array_push(&r->files, (tr_watched){.path = tr_text_copy(path), .taken = time < r->last_look ? time : 0});
    }
    tr_free(path);
    r->files.at[i].is_wanted = true;
    return &r->files.at[i];
}

static void want_prefab(void *context, tr_prefab prefab) {
    tr_app *app = context;
    if (tr_map_get(&app->reloader->prefabs, prefab.path.hash, NULL)) return;
    tr_map_set(&app->reloader->prefabs, prefab.path.hash, 0);
    want(app->reloader, tr_path_join(app->config->folder, tr_name_text(prefab.path)))->prefab = prefab;
}

static void want_scene(tr_app *app, char *path) {
    tr_watched *file = want(app->reloader, path);
    if (file->is_scene || tr_is_model_file(file->path)) return;
    file->is_scene = true;
    const char *draft = tr_app_draft_of(app, file->path);
    if (draft) file->size = strlen(draft);
    file->text = draft ? tr_text_copy(draft) : tr_file_read(file->path, TR_JSON_MAX_SIZE, &file->size, NULL);
}

// The caller frees it. NULL unless the scene is loaded.
static char *path_of_added(const tr_app *app, const tr_level *level, tr_obj holder) {
    const tr_added_scene *scene = tr_get(level->world, holder, tr_added_scene);
    return scene && scene->status == TR_SCENE_LOADED ? tr_app_locate(app, level->path, tr_name_text(scene->file))
                                                     : NULL;
}

void tr_reload_list_files(tr_app *app) {
    tr_reloader *r = app->reloader;
    if (!r || !r->watching) return;
    const uint64_t now = tr_file_time_now();
    for (size_t i = 0; i < r->files.count; i++) r->files.at[i].is_wanted = r->files.at[i].prefab.path.hash != 0;
    tr_prefabs_visit(app->prefabs, want_prefab, app);
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        const tr_level *level = tr_app_level(app, depth);
        if (level->path && !level->map.index) want_scene(app, tr_text_copy(level->path));
        tr_each_object (level->world, holder, .type = TR_TYPE(tr_added_scene), .inactive = true) {
            char *path = path_of_added(app, level, holder);
            if (path) want_scene(app, path);
        }
    }
    for (size_t i = r->files.count; i-- > 0;) {
        if (r->files.at[i].is_wanted) continue;
        tr_reload_mend(app, r->files.at[i].path);
        tr_free(r->files.at[i].path);
        tr_free(r->files.at[i].text);
        tr_array_remove(&r->files, i);
    }
    r->last_look = now;
}

// ---- Reading ----

// NULL for what else can be a level: a map, a sheet or a saved game.
static tr_json_document *parse_kept(const tr_watched *file) {
    tr_json_document *document = file->text ? tr_json_load_text(file->text, file->size, file->path, NULL, NULL) : NULL;
    const tr_json root = tr_json_root(document);
    const bool is_other = tr_json_exists(tr_json_get(root, "layers")) || tr_json_exists(tr_json_get(root, "frames"));
    if (is_other) tr_json_free(document);
    return is_other ? NULL : document;
}

static tr_scene *read_scene(const tr_app *app, const tr_json_document *document, tr_error *error) {
    return tr_scene_read_json(tr_json_root(document), &(tr_scene_options){.prefabs = app->prefabs}, error);
}

// What was wrong with it has been said before.
static tr_scene *read_again(const tr_app *app, const tr_json_document *document, tr_error *error) {
    const bool was_hushed = tr_log_hush(true);
    tr_scene *scene = read_scene(app, document, error);
    tr_log_hush(was_hushed);
    return scene;
}

// Adds the old reading of `only`, or for NULL of each running scene.
static void begin_edits(const tr_app *app, const tr_watched *only, edits *list) {
    for (size_t i = 0; i < app->reloader->files.count; i++) {
        const tr_watched *file = &app->reloader->files.at[i];
        tr_json_document *text = !only || file == only ? parse_kept(file) : NULL;
        if (text) tr_array_push(list, (edit){.path = file->path, .old_text = text, .old = read_again(app, text, NULL)});
    }
}

static void free_edits(edits *list) {
    for (size_t i = 0; i < list->count; i++) {
        tr_scene_free(list->at[i].old);
        tr_scene_free(list->at[i].new);
        tr_json_free(list->at[i].old_text);
        tr_json_free(list->at[i].new_text);
    }
    tr_array_free(list);
}

// ---- Patching ----

static void patch_scene(const tr_app *app, const tr_level *level, const char *path, const tr_patch *patch,
                        tr_map *patched) {
    if (level->path && strcmp(level->path, path) == 0) tr_patch_scene(level->world, patch, TR_NO_OBJ, patched);
    TR_ARRAY(tr_obj) holders = {0};
    tr_each_object (level->world, holder, .type = TR_TYPE(tr_added_scene), .inactive = true) {
        char *own = path_of_added(app, level, holder);
        if (own && strcmp(own, path) == 0) tr_array_push(&holders, holder);
        tr_free(own);
    }
    for (size_t i = 0; i < holders.count; i++) tr_patch_scene(level->world, patch, holders.at[i], patched);
    tr_array_free(&holders);
}

// Scenes come first, since they know their instances' overrides. `prefabs` are old readings of what the cache has.
static void patch_worlds(tr_app *app, const edits *scenes, const tr_scenes *prefabs, tr_patch patch) {
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        const tr_level *level = tr_app_level(app, depth);
        tr_map patched = {0};
        for (size_t i = 0; i < scenes->count; i++) {
            patch.old = scenes->at[i].old;
            patch.new = scenes->at[i].new ? scenes->at[i].new : patch.old;
            if (patch.old) patch_scene(app, level, scenes->at[i].path, &patch, &patched);
        }
        for (size_t i = 0; i < prefabs->count; i++) {
            patch.old = prefabs->at[i];
            patch.new = tr_prefabs_find(app->prefabs, patch.old->path);
            if (patch.new) tr_patch_instances(level->world, &patch, &patched);
        }
        tr_map_free(&patched);
    }
    app->turn = caller;
}

static void report(tr_app *app, const char *path) {
    char *name = tr_path_relative(app->config->folder, path);
    tr_log(TR_LOG_INFO, "reloaded %s", name);
    tr_free(name);
    app->reloader->count++;
}

// ---- A scene ----

// Where rewinding is undo, it would take the edit back with the next move that is undone.
static void start_turns_again(tr_app *app, const char *path) {
    for (size_t depth = 0; app->game.ticks_on_demand && depth < tr_app_depth(app); depth++) {
        tr_level *level = tr_app_level(app, depth);
        level->outdated |= level->path && tr_text_same(level->path, path);
    }
}

static bool reload_scene(tr_app *app, tr_watched *file, tr_error *error) {
    size_t size = 0;
    char *text = tr_file_read(file->path, TR_JSON_MAX_SIZE, &size, error);
    const bool is_same = text && file->text && size == file->size && memcmp(text, file->text, size) == 0;
    edits list = {0};
    if (text && (!is_same || tr_reload_has_failed(app, file->path))) begin_edits(app, file, &list);
    edit *e = list.count > 0 ? list.at : NULL;
    const bool ok = text && (!e || ((e->new_text = tr_json_load_text(text, size, file->path, NULL, error)) &&
                                    (e->new = read_scene(app, e->new_text, error))));
    if (ok && e && !is_same) {
        const tr_reload reload = {TR_RELOAD_SCENE, file->path, false};
        if (tr_reload_before(app, &reload)) patch_worlds(app, &list, &(tr_scenes){0}, (tr_patch){0});
        tr_reload_after(app, &reload);
        report(app, file->path);
        start_turns_again(app, file->path);
        if (!e->old) tr_log(TR_LOG_WARN, "the old scene no longer fits the code, so this edit shows at its next start");
    }
    free_edits(&list);
    tr_free(ok ? file->text : text);
    if (ok) file->text = text, file->size = size;
    if (ok && tr_app_draft_of(app, file->path)) tr_app_drop_draft(app);
    return ok;
}

// ---- A prefab ----

// Puts `given` in the cache in place of the prefab and all that hold it, which `given` then becomes.
static void exchange(tr_prefabs *cache, tr_prefab prefab, tr_scenes *given) {
    tr_scenes taken = {0};
    tr_prefabs_withdraw(cache, prefab, &taken);
    for (size_t i = 0; i < given->count; i++) tr_prefabs_add(cache, given->at[i]);
    tr_array_free(given);
    *given = taken;
}

static bool read_anew(tr_app *app, tr_prefab prefab, const tr_scenes *old, edits *scenes, tr_error *error) {
    bool ok = tr_prefabs_load(app->prefabs, prefab, error);
    for (size_t i = 0; ok && i < old->count; i++) ok = tr_prefabs_load(app->prefabs, old->at[i]->path, error);
    for (edit *e = scenes->at; ok && scenes->count && e < scenes->at + scenes->count; e++)
        ok = !e->old || (e->new = read_again(app, e->old_text, error));
    return ok;
}

static bool reload_prefab(tr_app *app, const tr_watched *file, tr_error *error) {
    edits scenes = {0};
    tr_scenes other = {0}; // the readings that are not in the cache
    begin_edits(app, NULL, &scenes);
    exchange(app->prefabs, file->prefab, &other);
    const bool ok = read_anew(app, file->prefab, &other, &scenes, error);
    exchange(app->prefabs, file->prefab, &other);
    if (ok) {
        const tr_reload reload = {TR_RELOAD_PREFAB, file->path, false};
        const bool is_ours = tr_reload_before(app, &reload);
        exchange(app->prefabs, file->prefab, &other);
        if (is_ours) patch_worlds(app, &scenes, &other, (tr_patch){0});
        tr_reload_after(app, &reload);
        report(app, file->path);
    }
    free_edits(&scenes);
    for (size_t i = 0; i < other.count; i++) tr_scene_free(other.at[i]);
    tr_array_free(&other);
    return ok;
}

// ---- All ----

// One file's error may have been another's fault, or the code's.
static void retry_failed(tr_app *app) {
    for (size_t i = 0; i < app->reloader->files.count; i++)
        if (tr_reload_has_failed(app, app->reloader->files.at[i].path)) app->reloader->files.at[i].taken = 0;
}

void tr_reload_files(tr_app *app) {
    for (size_t i = 0; i < app->reloader->files.count; i++) {
        tr_watched *file = &app->reloader->files.at[i];
        if (!tr_watched_is_due(file)) continue;
        tr_error error;
        if ((file->prefab.path.hash && !reload_prefab(app, file, &error)) ||
            (file->is_scene && !reload_scene(app, file, &error))) {
            tr_reload_fail(app, file->path, &error, NULL);
        } else {
            tr_reload_mend(app, file->path);
            retry_failed(app);
        }
    }
}

static bool was_unknown(const void *revision, const tr_type *type, const tr_field *field) {
    return tr_revision_added(revision, type, field);
}

void tr_reload_retyped(tr_app *app, const tr_revision *revision) {
    retry_failed(app);
    edits scenes = {0};
    tr_scenes prefabs = {0};
    begin_edits(app, NULL, &scenes);
    for (size_t i = 0; i < app->reloader->files.count; i++) {
        const tr_watched *file = &app->reloader->files.at[i];
        if (!file->prefab.path.hash) continue;
        const tr_scene *prefab = tr_prefabs_find(app->prefabs, file->prefab);
        if (prefab)
            tr_array_push(&prefabs, (tr_scene *)prefab);
        else
            app->reloader->files.at[i].taken = 0;
    }
    patch_worlds(app, &scenes, &prefabs, (tr_patch){.was_unknown = was_unknown, .context = revision});
    for (size_t i = 0; i < scenes.count; i++) {
        const edit *e = &scenes.at[i];
        tr_error error;
        if (!e->old && !read_again(app, e->old_text, &error)) tr_reload_fail(app, e->path, &error, NULL);
    }
    tr_array_free(&prefabs);
    free_edits(&scenes);
}
