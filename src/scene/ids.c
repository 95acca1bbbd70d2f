// The ids of a file's objects, and the references that lead to them.
#include "scene/loader.h"

#include "base/hash.h"

// Past this, finding hints would take longer than the load.
enum { MOST_HINTS = 20 };

// ---- Ids ----

bool tr_loader_add_id(tr_loader *l, tr_json json) {
    tr_scene *scene = l->scene;
    const char *id = "";
    uint64_t key;
    uint32_t other;
    if (!tr_json_string(json, &id, l->error)) return false;
    scene->outline.at[l->current].id = id;
    l->has_slashed_id |= strchr(id, '/') != NULL;
    if (tr_scene_find(scene, id, strlen(id), &key, &other))
        return tr_json_fail(json, l->error, "the id \"%s\" is already taken, by the object on line %d", id,
                            tr_json_place_of(tr_scene_json_of(scene, other)).line);
    return tr_map_try_set(&scene->ids, key, l->current) || tr_loader_out_of_memory(l, json);
}

static uint64_t seed_of(const tr_scene *scene, uint32_t object) {
    const uint32_t parent = scene->outline.at[object].parent;
    const tr_name name = scene->sources.at[object].name;
    if (parent == TR_NO_PARENT) return tr_id_seed(NULL, 0, name);
    if (!tr_scene_is_part(scene, parent)) return tr_id_seed(scene->outline.at[parent].id, 0, name);
    const tr_placed instance = scene->instances.at[scene->sources.at[parent].instance];
    return tr_id_seed(scene->outline.at[instance.root].id, instance.prefab->keys[parent - instance.root], name);
}

// A save writes these down, so an override for such an object still applies after its prefab was saved.
bool tr_loader_derive_ids(tr_loader *l) {
    tr_scene *scene = l->scene;
    tr_map drawn = {0};
    bool ok = true;
    for (uint32_t i = 0, other; ok && i < scene->outline.count; i++) {
        tr_outline_node *node = &scene->outline.at[i];
        if (node->id || tr_scene_is_part(scene, i)) continue;
        const uint64_t seed = seed_of(scene, i);
        uint64_t count = 0, key = 0;
        tr_map_get(&drawn, seed, &count);
        char *id = tr_arena_try_alloc(&scene->arena, TR_FRESH_ID_DIGITS + 1);
        for (bool is_taken = id; is_taken; is_taken = tr_scene_find(scene, id, TR_FRESH_ID_DIGITS, &key, &other))
            tr_derive_id(id, seed, ++count);
        node->id = id;
        ok = id && tr_map_try_set(&drawn, seed, count) && tr_map_try_set(&scene->ids, key, i);
    }
    tr_map_free(&drawn);
    return ok || tr_loader_out_of_memory(l, scene->root);
}

// ---- References ----

// Finds the instance whose id and a slash start `id`. If that has no such part, it gives false and sets `lacking`.
static bool find_part(const tr_scene *scene, const char *id, uint32_t *index, const tr_placed **lacking,
                      const char **part_id) {
    const size_t size = strlen(id);
    uint64_t key;
    uint32_t root, part = 0;
    for (size_t cut = tr_first_cut(size); cut < size; cut++) {
        if (id[cut] != '/' || !tr_scene_find(scene, id, cut, &key, &root)) continue;
        if (scene->sources.at[root].instance == TR_NO_INSTANCE) continue;
        const tr_placed *instance = &scene->instances.at[scene->sources.at[root].instance];
        // A broken prefab has had its error.
        if (!instance->prefab || tr_scene_find(instance->prefab, id + cut + 1, size - cut - 1, &key, &part)) {
            *index = instance->prefab ? root + part : root;
            return true;
        }
        *lacking = instance;
        *part_id = id + cut + 1;
    }
    return false;
}

// An object's own id comes before a part's.
static bool find_target(const tr_scene *scene, const char *id, uint32_t *index, const tr_placed **lacking,
                        const char **part_id) {
    uint64_t key;
    return tr_scene_find(scene, id, strlen(id), &key, index) || find_part(scene, id, index, lacking, part_id);
}

// The instance that has a part with this id, or NULL.
static const tr_placed *holder_of(const tr_scene *scene, const char *id) {
    uint64_t key;
    uint32_t part;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const tr_placed *instance = &scene->instances.at[i];
        if (instance->prefab && tr_scene_find(instance->prefab, id, strlen(id), &key, &part) && part > 0)
            return instance;
    }
    return NULL;
}

// What was perhaps meant by an id that `within` lacks.
static const char *hint_for(const tr_scene *within, tr_spelling *spelling) {
    bool is_a_name = false;
    for (size_t i = 0; i < within->outline.count; i++) {
        const tr_outline_node *node = &within->outline.at[i];
        tr_spelling_consider(spelling, node->id);
        is_a_name |= node->name && strcmp(node->name, spelling->word) == 0;
    }
    return is_a_name && !spelling->nearest ? "; one has that name, but a reference needs its \"id\""
                                           : tr_spelling_hint(spelling);
}

TR_COLD_ static bool refuse_reference(const tr_loader *l, tr_json json, const char *id, tr_error *error) {
    const bool wants_hint = error && l->reading->error_count < MOST_HINTS;
    const tr_placed *holder = wants_hint ? holder_of(l->scene, id) : NULL;
    if (holder)
        return tr_json_fail(json, error,
                            "no object in this file has the id \"%s\"; a part goes by its instance, as in \"%s/%s\"",
                            id, l->scene->outline.at[holder->root].id, id);
    tr_spelling spelling = {.word = id};
    return tr_json_fail(json, error, "no object in this file has the id \"%s\"%s", id,
                        wants_hint ? hint_for(l->scene, &spelling) : "");
}

// The fault may lie in an edit to the prefab, which must not keep every level that holds it from opening.
TR_COLD_ static void keep_reference(tr_loader *l, tr_json json, const tr_scene *prefab, const char *part_id) {
    if (!l->reading_into) return;
    l->reading_into->has_unknown = true;
    if (!tr_loader_deserves_warning(l, "<reference>", json)) return;
    tr_spelling spelling = {.word = part_id};
    tr_loader_warn(l, json, "the reference to \"%s\" is kept, but is null: no object in %s has the id \"%s\"%s",
                   tr_json_text(json), tr_name_text(prefab->path.path), part_id, hint_for(prefab, &spelling));
}

bool tr_loader_resolve(void *context, tr_json id, tr_obj *obj, tr_error *error) {
    tr_loader *l = context;
    const tr_placed *lacking = NULL;
    const char *text = "", *part_id = "";
    uint32_t index;
    if (!tr_json_string(id, &text, error)) return false;
    if (find_target(l->scene, text, &index, &lacking, &part_id)) {
        *obj = tr_mention(index);
        return true;
    }
    if (!lacking) return refuse_reference(l, id, text, error);
    keep_reference(l, id, lacking->prefab, part_id);
    *obj = TR_NO_OBJ;
    return true;
}

// ---- Parts that no reference could reach ----

// Whether the reference to some part of the instance would lead elsewhere. That reference is then in `text`.
static bool has_hidden_part(const tr_scene *scene, tr_placed instance, tr_text *text) {
    const tr_outline *parts = &instance.prefab->outline;
    for (size_t i = 1; i < parts->count; i++) {
        if (!parts->at[i].id) continue;
        tr_text_truncate(text, 0);
        tr_text_printf(text, "%s/%s", scene->outline.at[instance.root].id, parts->at[i].id);
        uint32_t target;
        if (text->failed) return false;
        if (find_target(scene, text->at, &target, &(const tr_placed *){0}, &(const char *){0}) &&
            target != instance.root + i)
            return true;
    }
    return false;
}

// Gives the current object an id that is drawn from the one that it has.
static bool replace_id(tr_loader *l) {
    tr_scene *scene = l->scene;
    tr_outline_node *node = &scene->outline.at[l->current];
    char *id = tr_arena_try_alloc(&scene->arena, TR_FRESH_ID_DIGITS + 1);
    if (!id) return false;
    uint64_t key, count = 0;
    uint32_t other;
    do tr_derive_id(id, tr_name_hash(node->id).hash, ++count);
    while (tr_scene_find(scene, id, TR_FRESH_ID_DIGITS, &key, &other));
    node->id = id;
    return tr_map_try_set(&scene->ids, key, l->current);
}

bool tr_loader_uncover_parts(tr_loader *l) {
    const tr_scene *scene = l->scene;
    tr_text reference = {.may_fail = true};
    bool ok = true;
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        l->current = scene->instances.at[i].root;
        if (!has_hidden_part(scene, scene->instances.at[i], &reference)) continue;
        const tr_json json = tr_scene_json_of(scene, l->current);
        if (tr_loader_deserves_warning(l, reference.at, tr_json_get(json, "prefab")))
            tr_loader_warn(l, json, "the instance gets another id, since \"%s\" means another object than its part",
                           reference.at);
        do ok = replace_id(l);
        while (ok && has_hidden_part(scene, scene->instances.at[i], &reference));
    }
    ok &= !reference.failed;
    tr_text_free(&reference);
    l->current = TR_NO_PARENT;
    return ok || tr_loader_out_of_memory(l, scene->root);
}
