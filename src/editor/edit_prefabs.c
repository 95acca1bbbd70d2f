// Making prefabs, and reverting and applying the overrides of their instances.
#include "edits.h"

#include "document_state.h"
#include "words.h"

#include <troupe/unstable/file.h>

#include <unistd.h>

static bool can_use_prefabs(const document *doc, tr_error *error) {
    return edit_is_allowed(doc, error) &&
           (doc->draft || tr_error_set(error, NULL, 0, 0, "prefabs are not changed during play"));
}

static bool finish(document *doc, bool ok) {
    (ok ? document_end : document_cancel)(doc);
    return ok;
}

// A prefab stands at the origin, and its instance where the object did.
static char *text_at_origin(document *doc, tr_obj root, tr_error *error) {
    const tr_transform *at = tr_get(doc->world, root, tr_transform);
    if (!at) return tr_scene_save_subtree(doc->world, root, NULL, error);
    const tr_vec3 position = at->position;
    tr_mut(doc->world, root, tr_transform)->position = tr_v3(0, 0, 0);
    char *text = tr_scene_save_subtree(doc->world, root, NULL, error);
    tr_mut(doc->world, root, tr_transform)->position = position;
    return text;
}

static bool is_watched(const document *doc, tr_prefab prefab) {
    for (size_t i = 0; i < doc->prefabs.count; i++)
        if (tr_name_same(doc->prefabs.at[i].prefab.path, prefab.path)) return true;
    return false;
}

bool edit_make_prefab(document *doc, tr_obj root, const char *asset, tr_error *error) {
    if (!can_use_prefabs(doc, error)) return false;
    const tr_obj instance = tr_instance_root(doc->world, root);
    if (!tr_alive(doc->world, root) || (instance.index && !tr_same(instance, root)))
        return tr_error_set(error, NULL, 0, 0, "a part of an instance cannot become a prefab: duplicate it first");
    const tr_prefab prefab = tr_prefab_at(asset);
    char *path = words_format("%s/%s", doc->folder, asset);
    const bool is_free = access(path, F_OK) != 0 && !is_watched(doc, prefab);
    if (!is_free) tr_error_set(error, asset, 0, 0, "that name is taken");
    char *text = is_free ? text_at_origin(doc, root, error) : NULL;
    if (text) disk_make_way(path);
    bool ok = text && tr_file_save(path, text, strlen(text), error);
    if (ok) {
        document_begin(doc, "Make a prefab");
        ok = finish(doc, tr_draft_link(doc->draft, root, prefab, error));
        if (!ok) unlink(path);
        document_watch_prefabs(doc);
    }
    tr_bytes_free(text);
    free(path);
    return ok;
}

size_t edit_overrides(document *doc, tr_obj root, tr_override *overrides, size_t capacity) {
    return document_draft(doc) ? tr_draft_overrides(doc->draft, root, overrides, capacity) : 0;
}

tr_obj edit_revert(document *doc, tr_obj root, const tr_override *only, tr_error *error) {
    if (!can_use_prefabs(doc, error)) return TR_NO_OBJ;
    document_begin(doc, only ? "Revert an override" : "Revert all overrides");
    root = tr_draft_revert(doc->draft, root, only, error);
    finish(doc, root.index != 0);
    return root;
}

// The prefab's text with the overrides in it, which the caller frees; or NULL.
static char *applied_to(document *doc, const char *path, const char *text, tr_obj root, const tr_override *only,
                        tr_error *error) {
    tr_draft *prefab = tr_draft_create();
    const bool ok = tr_draft_load(prefab, document_new_world(doc), text, strlen(text), path, error) &&
                    tr_draft_apply(doc->draft, root, only, prefab, error);
    char *applied = ok ? tr_draft_text(prefab, text, strlen(text), NULL, error) : NULL;
    tr_draft_destroy(prefab);
    return applied;
}

bool edit_apply(document *doc, tr_obj root, const tr_override *only, tr_error *error) {
    if (!can_use_prefabs(doc, error)) return false;
    const tr_prefab prefab = tr_prefab_of(doc->world, root);
    const char *asset = tr_name_text(prefab.path);
    if (!words_has_extension(asset, "json prefab"))
        return tr_error_set(error, asset, 0, 0, "only a prefab in JSON takes overrides: make one of this instance");
    const bool adds = only && only->kind == TR_OVERRIDE_ADDED_OBJECT;
    const document_key key = document_key_of(doc, adds ? only->obj : root);
    size_t size = 0;
    char *path = words_format("%s/%s", asset[0] == '/' ? "" : doc->folder, asset);
    char *before = tr_file_load(path, TR_JSON_MAX_SIZE, &size, error);
    const bool is_utf8 =
        before && (strlen(before) == size || tr_error_set(error, path, 0, 0, "save this prefab as UTF-8 first"));
    document_begin(doc, only ? "Apply an override" : "Apply all overrides");
    char *after = is_utf8 ? applied_to(doc, path, before, root, only, error) : NULL;
    const bool ok = after && document_rewrite_prefab(doc, path, before, after, error) &&
                    (only || tr_draft_link(doc->draft, document_object(doc, key), prefab, error)) &&
                    (!adds || tr_draft_give_way(doc->draft, document_object(doc, key), error));
    tr_bytes_free(after);
    tr_bytes_free(before);
    free(path);
    return finish(doc, ok);
}
