// Making, copying, moving and deleting objects: through the draft, or in a running world directly.
#include "edits.h"

#include "asset_kinds.h"
#include "document_state.h"
#include "words.h"

#include <troupe/troupe.h>
#include <troupe/unstable/sheet.h>

typedef TR_ARRAY(tr_obj) object_list;

bool edit_is_allowed(const document *doc, tr_error *error) {
    return !document_read_only(doc) || tr_error_set(error, NULL, 0, 0, "%s", document_read_only(doc));
}

static void adopt(document *doc, tr_obj obj) {
    if (doc->draft) tr_draft_adopt(doc->draft, obj);
    doc->revision++, doc->shape_revision++;
}

// The living ones that are inside no other of them, each once. The caller frees them.
static object_list outermost(const tr_world *w, const tr_obj *objects, size_t count) {
    enum { LISTED = 1, TAKEN };
    TR_ARRAY(uint8_t) marks = {0};
    for (size_t i = 0; i < count; i++) {
        if (!tr_alive(w, objects[i])) continue;
        if (objects[i].index >= marks.count) tr_array_resize(&marks, (size_t)objects[i].index + 1);
        marks.at[objects[i].index] = LISTED;
    }
    object_list found = {0};
    for (size_t i = 0; i < count; i++) {
        if (!tr_alive(w, objects[i]) || marks.at[objects[i].index] == TAKEN) continue;
        tr_obj above = tr_parent(w, objects[i]);
        while (above.index && (above.index >= marks.count || !marks.at[above.index])) above = tr_parent(w, above);
        marks.at[objects[i].index] = TAKEN;
        if (!above.index) tr_array_push(&found, objects[i]);
    }
    tr_array_free(&marks);
    return found;
}

// ---- Making ----

tr_obj edit_create(document *doc, tr_obj parent, const char *name, const tr_component *components, size_t count) {
    if (!edit_is_allowed(doc, NULL)) return TR_NO_OBJ;
    document_begin(doc, "Create");
    const tr_obj obj = tr_spawn_components(doc->world, name, components, count);
    if (parent.index) tr_set_parent(doc->world, obj, parent);
    adopt(doc, obj);
    document_end(doc);
    return obj;
}

// Whether reading the prefab leads to the document's own file.
static bool leads_back(const document *doc, tr_prefab prefab) {
    tr_prefabs *cache = tr_prefabs_create(doc->folder);
    TR_ARRAY(tr_prefab) read = {0};
    if (doc->path) tr_prefabs_load(cache, prefab, NULL);
    tr_array_resize(&read, tr_prefabs_list(cache, NULL, 0));
    tr_prefabs_list(cache, read.at, read.count);
    const stamp own = disk_stamp(doc->path);
    bool found = false;
    for (size_t i = 0; i < read.count; i++) {
        char *path = words_format("%s/%s", doc->folder, tr_name_text(read.at[i].path));
        const stamp other = disk_stamp(path);
        found |= memcmp(&own, &other, sizeof own) == 0;
        free(path);
    }
    tr_array_free(&read);
    tr_prefabs_release(cache);
    return found;
}

static tr_obj spawn_instance(document *doc, const char *asset, asset_kind kind, tr_obj parent, tr_error *error) {
    const tr_prefab prefab = tr_prefab_at(asset);
    if (!tr_prefabs_load(tr_world_prefabs(doc->world), prefab, error)) return TR_NO_OBJ;
    if (kind == ASSET_SCENE && leads_back(doc, prefab)) {
        tr_error_set(error, asset, 0, 0, "a prefab cannot hold itself");
        return TR_NO_OBJ;
    }
    const tr_obj root = tr_spawn_prefab(doc->world, prefab, &(tr_spawn_options){.parent = parent});
    if (!root.index) tr_error_set(error, asset, 0, 0, "the prefab spawns nothing in this run");
    if (doc->draft) document_watch_prefabs(doc);
    return root;
}

// The sprite gets the first frame, which in a draft no on_attach gives it.
static void animate(document *doc, tr_obj obj, tr_sheet sheet) {
    const tr_sheet_data *data = doc->assets ? tr_assets_sheet(doc->assets, sheet, NULL) : NULL;
    tr_add(doc->world, obj, tr_animator, .sheet = sheet);
    if (data) tr_restart_clip(doc->world, obj, tr_name_text(data->tags[0].name));
}

static tr_obj spawn_for(document *doc, const char *asset, tr_obj parent, tr_error *error) {
    const asset_kind kind = asset_kind_of(doc->folder, asset);
    if (kind == ASSET_SCENE || kind == ASSET_MODEL) return spawn_instance(doc, asset, kind, parent, error);
    if (kind == ASSET_OTHER || kind == ASSET_MAP || kind == ASSET_SHADER || kind == ASSET_FONT ||
        kind == ASSET_STATESCRIPT || kind == ASSET_BEHAVIOR) {
        tr_error_set(error, asset, 0, 0, "a %s makes no object by itself: drop it on a field", asset_kind_name(kind));
        return TR_NO_OBJ;
    }
    char name[64];
    words_stem(name, sizeof name, asset);
    tr_world *w = doc->world;
    const tr_obj obj = tr_spawn(w, name);
    if (parent.index) tr_set_parent(w, obj, parent);
    if (kind == ASSET_TEXTURE) tr_add(w, obj, tr_sprite, .texture = tr_texture_at(asset));
    if (kind == ASSET_SHEET) animate(doc, obj, tr_sheet_at(asset));
    if (kind == ASSET_SOUND) tr_add(w, obj, tr_audio_source, .sound = tr_sound_at(asset));
    if (kind == ASSET_MATERIAL)
        tr_add(w, obj, tr_mesh_renderer, .mesh = tr_mesh_at("box"), .material = tr_material_at(asset));
    return obj;
}

tr_obj edit_instantiate(document *doc, const char *asset, tr_obj parent, const tr_vec3 *position, tr_error *error) {
    if (!edit_is_allowed(doc, error)) return TR_NO_OBJ;
    document_begin(doc, "Add");
    const tr_obj obj = spawn_for(doc, asset, parent, error);
    if (obj.index) adopt(doc, obj);
    if (obj.index && position && tr_add(doc->world, obj, tr_transform))
        tr_set_world_position(doc->world, obj, *position);
    document_end(doc);
    return obj;
}

// ---- Moving ----

// Roots have no order in a running world.
static bool move_live(tr_world *w, tr_obj obj, tr_obj parent, tr_obj before, tr_error *error) {
    if (!tr_set_parent(w, obj, parent))
        return tr_error_set(error, NULL, 0, 0, "\"%s\" cannot go inside itself", tr_name_of(w, obj));
    if (!parent.index || !tr_same(tr_parent(w, before), parent)) return true;
    for (tr_obj next; !tr_same(before, obj); before = next) {
        next = tr_next_sibling(w, before);
        tr_set_parent(w, before, parent);
    }
    return true;
}

static bool move(document *doc, tr_obj obj, tr_obj parent, tr_obj before, tr_error *error) {
    doc->revision++, doc->shape_revision++;
    return doc->draft ? tr_draft_move(doc->draft, obj, parent, before, error)
                      : move_live(doc->world, obj, parent, before, error);
}

static bool is_same(tr_vec3 a, tr_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool move_in_place(document *doc, tr_obj obj, tr_obj parent, tr_obj before, tr_error *error) {
    tr_world *w = doc->world;
    const tr_affine was = tr_world_matrix(w, obj), from = tr_world_matrix(w, tr_parent(w, obj)),
                    to = tr_world_matrix(w, parent);
    if (!move(doc, obj, parent, before, error)) return false;
    const bool stays = is_same(from.x, to.x) && is_same(from.y, to.y) && is_same(from.z, to.z);
    tr_affine inverse;
    if ((stays && is_same(from.position, to.position)) || !tr_has(w, obj, tr_transform) ||
        !tr_affine_invert(to, &inverse))
        return true;
    document_touch(doc, obj);
    tr_transform *at = tr_mut(w, obj, tr_transform);
    if (stays) // so that rounding leaves the rotation and the scale alone
        at->position = tr_affine_point(inverse, was.position);
    else
        tr_affine_decompose(tr_affine_mul(inverse, was), &at->position, &at->rotation, &at->scale);
    return true;
}

bool edit_move(document *doc, const tr_obj *objects, size_t count, tr_obj parent, tr_obj before, tr_error *error) {
    if (!edit_is_allowed(doc, error)) return false;
    object_list tops = outermost(doc->world, objects, count);
    // What moves cannot mark the place.
    for (size_t i = 0; i < tops.count;) {
        if (!tr_same(tops.at[i++], before)) continue;
        before = document_next(doc, before);
        i = 0;
    }
    document_begin(doc, "Move in the hierarchy");
    bool ok = true;
    for (size_t i = 0; ok && i < tops.count; i++) ok = move_in_place(doc, tops.at[i], parent, before, error);
    (ok ? document_end : document_cancel)(doc);
    tr_array_free(&tops);
    return ok;
}

tr_obj document_next(const document *doc, tr_obj obj) {
    const bool is_listed = document_draft(doc) && !tr_parent(doc->world, obj).index;
    return is_listed ? tr_draft_next_root(doc->draft, obj) : tr_next_sibling(doc->world, obj);
}

// ---- Copying ----

void edit_duplicate(document *doc, const tr_obj *objects, size_t count, tr_obj *copies) {
    object_list tops = outermost(doc->world, objects, edit_is_allowed(doc, NULL) ? count : 0);
    document_begin(doc, "Duplicate");
    for (size_t i = 0; i < count; i++) {
        copies[i] = i < tops.count ? tr_clone(doc->world, tops.at[i]) : TR_NO_OBJ;
        if (!copies[i].index) continue;
        adopt(doc, copies[i]);
        move(doc, copies[i], tr_parent(doc->world, tops.at[i]), document_next(doc, tops.at[i]), NULL);
    }
    document_end(doc);
    tr_array_free(&tops);
}

tr_obj edit_paste(document *doc, const char *text, tr_obj parent, tr_error *error) {
    tr_json_document *json =
        edit_is_allowed(doc, error) ? tr_json_load_text(text, strlen(text), "the clipboard", NULL, error) : NULL;
    const tr_scene_options options = {.prefabs = tr_world_prefabs(doc->world)};
    tr_scene *scene = json ? tr_scene_read_json(tr_json_root(json), &options, error) : NULL;
    tr_obj root = TR_NO_OBJ;
    if (scene && tr_scene_root_count(scene) != 1) {
        tr_error_set(error, "the clipboard", 0, 0, "only a scene with one root can be pasted");
    } else if (scene) {
        document_begin(doc, "Paste");
        document_touch_singleton(doc, NULL);
        if (tr_scene_add(doc->world, scene, parent, &root, error)) adopt(doc, root);
        document_end(doc);
    }
    tr_scene_free(scene);
    tr_json_free(json);
    return root;
}

// ---- The rest ----

void edit_delete(document *doc, const tr_obj *objects, size_t count) {
    if (!edit_is_allowed(doc, NULL)) return;
    object_list tops = outermost(doc->world, objects, count);
    document_begin(doc, "Delete");
    if (doc->draft) tr_draft_delete(doc->draft, tops.at, tops.count);
    for (size_t i = 0; !doc->draft && i < tops.count; i++) tr_destroy(doc->world, tops.at[i]);
    doc->revision++, doc->shape_revision++;
    document_end(doc);
    tr_array_free(&tops);
}

void edit_rename(document *doc, tr_obj obj, const char *name) {
    if (!edit_is_allowed(doc, NULL)) return;
    document_begin(doc, "Rename");
    document_touch(doc, obj);
    tr_set_name(doc->world, obj, name);
    document_end(doc);
}
