// A document's world and its file.
#include "document_state.h"

#include "words.h"

#include <troupe/tilemap.h>
#include <troupe/unstable/file.h>
#include <troupe/unstable/model.h>

#include <limits.h>
#include <unistd.h>

static const char EMPTY[] = "{\n  \"troupe\": 1,\n  \"objects\": []\n}\n";

// The caller frees it.
static char *absolute(const char *path) {
    char here[PATH_MAX];
    return path[0] == '/' || !getcwd(here, sizeof here) ? words_format("%s", path) : words_format("%s/%s", here, path);
}

// ---- The world ----

tr_draft *document_draft(const document *doc) {
    return doc->draft && tr_draft_world(doc->draft) ? doc->draft : NULL;
}

tr_world *document_new_world(const document *doc) {
    tr_world *w = tr_world_create(NULL);
    tr_prefabs *prefabs = tr_prefabs_create(doc->folder);
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    if (doc->assets) tr_world_set_assets(w, doc->assets);
    return w;
}

// The world, if it is neither the draft's nor the game's.
static tr_world *own_world(const document *doc) {
    return doc->kind == KIND_LIVE || document_draft(doc) ? NULL : doc->world;
}

static void show(document *doc, tr_world *w, tr_world *old) {
    tr_world_destroy(old);
    doc->world = w;
    doc->serial++, doc->revision++, doc->shape_revision++;
    doc->prefabs.count = doc->covered.count = doc->covered_bytes.count = 0;
    document_watch_prefabs(doc);
}

bool document_load(document *doc, const char *text, size_t size, tr_error *error) {
    tr_world *old = own_world(doc), *w = document_new_world(doc);
    if (!tr_draft_load(doc->draft, w, text, size, doc->path, error)) return false;
    show(doc, w, old);
    return true;
}

static bool show_other_kind(document *doc, tr_error *error) {
    tr_world *w = document_new_world(doc);
    const bool ok =
        doc->kind == KIND_MAP ? tr_tilemap_load(w, doc->path, error).index != 0 : tr_scene_load(w, doc->path, error);
    if (ok)
        show(doc, w, own_world(doc));
    else
        tr_world_destroy(w);
    return ok;
}

bool document_refresh(document *doc, tr_error *error) {
    if (doc->kind != KIND_SCENE) return show_other_kind(doc, error);
    document_end_preview(doc);
    tr_world *old = own_world(doc), *w = document_new_world(doc);
    if (!tr_draft_reload(doc->draft, w, error)) return false;
    show(doc, w, old);
    return true;
}

void document_sleep(document *doc) {
    if (doc->kind == KIND_LIVE) return;
    document_end_preview(doc);
    document_cancel(doc);
    tr_world_destroy(own_world(doc));
    tr_error error;
    if (doc->draft && !tr_draft_unload(doc->draft, &error)) tr_log(TR_LOG_ERROR, "%s", error.message);
    doc->world = doc->draft ? tr_draft_world(doc->draft) : NULL;
}

bool document_wake(document *doc, tr_error *error) {
    doc->has_old_names = doc->draft && doc->path && disk_has_old_names(doc->path);
    if (doc->kind == KIND_LIVE || document_refresh(doc, error)) return true;
    if (!doc->world) show(doc, document_new_world(doc), NULL);
    return false;
}

// ---- Opening and closing ----

static document *create(document_kind kind, const document_options *options) {
    document *doc = editor_alloc(sizeof *doc);
    doc->kind = kind;
    doc->assets = options->assets;
    doc->folder = absolute(options->folder);
    if (kind == KIND_SCENE) doc->draft = tr_draft_create();
    if (kind == KIND_SCENE && options->recovery) doc->recovery_folder = absolute(options->recovery);
    return doc;
}

// Tiled's older maps end in .json, and say what they are near their start or their end.
static bool is_map(const char *path) {
    if (words_has_extension(path, "tmx tmj")) return true;
    char *text = tr_file_load(path, TR_JSON_MAX_SIZE, NULL, NULL);
    tr_json_document *json = text && strstr(text, "\"tilesets\"") ? tr_json_load(path, NULL, NULL) : NULL;
    const bool found = tr_json_exists(tr_json_get(tr_json_root(json), "layers"));
    tr_json_free(json);
    tr_bytes_free(text);
    return found;
}

document *document_open(const char *path, const document_options *options, tr_error *error) {
    const document_kind kind = !path                    ? KIND_SCENE
                               : is_map(path)           ? KIND_MAP
                               : tr_is_model_file(path) ? KIND_MODEL
                                                        : KIND_SCENE;
    document *doc = create(kind, options);
    if (path) doc->path = absolute(path);
    const stamp own = disk_stamp(path), first = disk_stamp(options->first_scene);
    doc->is_first_scene = memcmp(&own, &first, sizeof own) == 0;
    if (!document_revert(doc, error)) {
        document_close(doc);
        return NULL;
    }
    document_look_for_work(doc);
    return doc;
}

document *document_over(tr_world *world, const document_options *options) {
    document *doc = create(KIND_LIVE, options);
    doc->world = world;
    doc->live = *options;
    return doc;
}

void document_close(document *doc) {
    if (!doc) return;
    document_drop_kept_work(doc);
    document_forget_history(doc);
    tr_world_destroy(own_world(doc));
    tr_draft_destroy(doc->draft);
    tr_array_free(&doc->steps);
    tr_array_free(&doc->prefabs);
    tr_array_free(&doc->covered);
    tr_array_free(&doc->covered_bytes);
    free(doc->recovery_folder);
    free(doc->folder);
    free(doc->path);
    free(doc);
}

void document_abandon(document *doc) {
    if (doc && document_is_dirty(doc)) {
        document_keep_work(doc);
        doc->has_kept_work = false;
    }
    document_close(doc);
}

// ---- The file ----

static bool has_one_root(const document *doc) {
    const tr_obj root = doc->draft ? tr_draft_next_root(doc->draft, TR_NO_OBJ) : TR_NO_OBJ;
    return root.index && !tr_draft_next_root(doc->draft, root).index;
}

bool document_revert(document *doc, tr_error *error) {
    if (doc->kind == KIND_LIVE) return true;
    const stamp seen = disk_stamp(doc->path);
    size_t size = strlen(EMPTY);
    char *text = doc->path ? tr_file_load(doc->path, TR_JSON_MAX_SIZE, &size, error) : NULL;
    if (doc->path && !text) return false;
    const bool ok = doc->draft ? document_load(doc, text ? text : EMPTY, size, error) : show_other_kind(doc, error);
    if (ok) {
        document_forget_history(doc);
        doc->seen = seen;
        doc->is_prefab = !doc->is_first_scene && has_one_root(doc);
        doc->has_old_names = doc->draft && text && tr_scene_has_guessed_names(text, size);
        doc->hash = text ? disk_hash(text, size) : 0;
        document_drop_kept_work(doc);
    }
    tr_bytes_free(text);
    return ok;
}

char *document_text(document *doc, size_t *size, tr_error *error) {
    document_end_preview(doc);
    return doc->draft ? tr_draft_text(doc->draft, NULL, 0, size, error) : tr_scene_save_text(doc->world, size, error);
}

static document_saved save_to(document *doc, const char *path, bool overwrite, tr_error *error) {
    const bool is_own = doc->path && strcmp(path, doc->path) == 0;
    size_t old_size = 0, size = 0;
    char *old = doc->path ? tr_file_load(doc->path, TR_JSON_MAX_SIZE, &old_size, NULL) : NULL;
    const bool is_known = is_own && old && disk_hash(old, old_size) == doc->hash;
    if (!overwrite && !is_known && access(path, F_OK) == 0) {
        tr_bytes_free(old);
        tr_error_set(error, path, 0, 0,
                     is_own ? "the file has changed since it was read" : "there is such a file already");
        return DOCUMENT_CONFLICT;
    }
    document_end_preview(doc);
    char *text = tr_draft_text(doc->draft, old, old_size, &size, error);
    if (text) disk_make_way(path);
    const bool ok = text && tr_file_save(path, text, size, error);
    if (ok) doc->hash = disk_hash(text, size);
    tr_bytes_free(text);
    tr_bytes_free(old);
    return ok ? DOCUMENT_SAVED : DOCUMENT_FAILED;
}

document_saved document_save(document *doc, const char *path, bool overwrite, tr_error *error) {
    const char *obstacle = doc->kind == KIND_LIVE ? "a running game is not saved as a scene"
                           : doc->depth > 0       ? "an edit is under way"
                           : !path && !doc->path  ? "the scene has no file yet"
                                                  : document_read_only(doc);
    if (obstacle) {
        tr_error_set(error, doc->path, 0, 0, "%s", obstacle);
        return DOCUMENT_FAILED;
    }
    char *target = absolute(path ? path : doc->path);
    const document_saved result = save_to(doc, target, overwrite, error);
    if (result != DOCUMENT_SAVED) {
        free(target);
        return result;
    }
    document_drop_kept_work(doc);
    free(doc->path);
    doc->path = target;
    doc->seen = (stamp){0}; // the next look goes by its bytes
    doc->saved = doc->done;
    doc->has_old_names = false;
    doc->is_prefab &= has_one_root(doc);
    doc->gesture = 0;
    return result;
}

// ---- Plain answers ----

tr_world *document_world(const document *doc) {
    return doc->world;
}

uint64_t document_world_serial(const document *doc) {
    return doc->serial;
}

const char *document_path(const document *doc) {
    return doc->path;
}

const char *document_folder(const document *doc) {
    return doc->folder;
}

bool document_is_dirty(const document *doc) {
    return doc->done != doc->saved || doc->has_old_names;
}

bool document_is_prefab(const document *doc) {
    return doc->is_prefab;
}

bool document_is_live(const document *doc) {
    return doc->kind == KIND_LIVE;
}

const char *document_read_only(const document *doc) {
    if (doc->kind == KIND_MAP) return "This is a map: change it in Tiled.";
    if (doc->kind == KIND_MODEL) return "This is a model: put an instance of it in a scene to change that.";
    return doc->kind == KIND_SCENE && !document_draft(doc) ? "The scene does not fit the game's present code." : NULL;
}

uint64_t document_revision(const document *doc) {
    return doc->revision;
}

uint64_t document_shape_revision(const document *doc) {
    return doc->shape_revision;
}

document_key document_key_of(document *doc, tr_obj obj) {
    if (doc->draft) return document_draft(doc) ? tr_draft_key(doc->draft, obj) : 0;
    return (uint64_t)obj.generation << 32 | obj.index;
}

tr_obj document_object(const document *doc, document_key key) {
    if (doc->draft) return document_draft(doc) ? tr_draft_object(doc->draft, key) : TR_NO_OBJ;
    const tr_obj obj = {(uint32_t)key, (uint32_t)(key >> 32)};
    return doc->world && tr_alive(doc->world, obj) ? obj : TR_NO_OBJ;
}

void document_each_root(const document *doc, void (*visit)(void *context, tr_obj root), void *context) {
    const tr_draft *draft = document_draft(doc);
    if (draft) {
        for (tr_obj root = TR_NO_OBJ; (root = tr_draft_next_root(draft, root)).index;) visit(context, root);
        return;
    }
    // By index, since a query's order changes with the objects' components.
    TR_ARRAY(uint32_t) generations = {0};
    tr_each_object (doc->world, obj, .inactive = true) {
        if (tr_parent(doc->world, obj).index) continue;
        if (obj.index >= generations.count) tr_array_resize(&generations, (size_t)obj.index + 1);
        generations.at[obj.index] = obj.generation;
    }
    for (uint32_t index = 1; index < generations.count; index++)
        if (generations.at[index]) visit(context, (tr_obj){index, generations.at[index]});
    tr_array_free(&generations);
}
