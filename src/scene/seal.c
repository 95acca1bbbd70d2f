// Makes a prefab of a scene: gives its nested objects their ids, and lists each object's components as they will be
// attached, so that an override can reach one that is only there because another needs it.
#include "scene/loader.h"

// ---- Ids ----

// The two with a slash between, or NULL.
static const char *join_ids(tr_scene *scene, const char *outer, const char *inner) {
    const size_t size = strlen(outer) + strlen(inner) + 2;
    char *id = tr_arena_try_alloc(&scene->arena, size);
    if (id) tr_text_print_into(id, size, "%s/%s", outer, inner);
    return id;
}

// A variant's parts keep the ids that they have in its base, so that an instance can go from one to the other.
static bool name_part(tr_loader *l, tr_json json) {
    tr_scene *scene = l->scene;
    const tr_placed instance = scene->instances.at[scene->sources.at[l->current].instance];
    const char *id = instance.prefab->outline.at[l->current - instance.root].id;
    uint64_t key;
    uint32_t other;
    if (instance.root != 0 || tr_scene_find(scene, id, strlen(id), &key, &other)) {
        if (!(id = join_ids(scene, scene->outline.at[instance.root].id, id))) return tr_loader_out_of_memory(l, json);
        if (tr_scene_find(scene, id, strlen(id), &key, &other))
            return tr_json_fail(json, l->error, "the id \"%s\" is already taken, by the object on line %d", id,
                                tr_json_place_of(tr_scene_json_of(scene, other)).line);
    }
    scene->outline.at[l->current].id = id;
    return tr_map_try_set(&scene->ids, key, l->current) || tr_loader_out_of_memory(l, json);
}

static bool give_key(tr_loader *l, tr_json json, uint64_t *key) {
    if (tr_scene_is_part(l->scene, l->current) && !name_part(l, json)) return false;
    const char *id = l->scene->outline.at[l->current].id;
    uint32_t same;
    if (strlen(id) > TR_PREFAB_MAX_ID)
        return tr_json_fail(json, l->error, "an id in a prefab is longer than the limit of %d bytes", TR_PREFAB_MAX_ID);
    return tr_scene_find(l->scene, id, strlen(id), key, &same);
}

// ---- Components ----

typedef struct ordering {
    const tr_source *source;
    tr_arena *arena;
    TR_ARRAY(bool) is_taken; // for each that the source lists
    TR_ARRAY(tr_listed) ordered;
} ordering;

static bool is_ordered(const ordering *o, const tr_type *type) {
    for (size_t i = 0; i < o->ordered.count; i++)
        if (o->ordered.at[i].type == type) return true;
    return false;
}

// As tr_attach_quietly does. `index` is past the end for a type that is not listed.
static bool take(ordering *o, const tr_type *type, size_t index) {
    const tr_source *source = o->source;
    if (index < source->count) o->is_taken.at[index] = true;
    for (size_t i = 0; i < type->need_count; i++) {
        if (is_ordered(o, type->needs[i])) continue;
        size_t later = 0;
        while (later < source->count && source->listed[later].type != type->needs[i]) later++;
        if (!take(o, type->needs[i], later)) return false;
    }
    if (index < source->count) return tr_array_try_push(&o->ordered, source->listed[index]);
    // The prefab outlasts a reload of the code, and the type's own defaults do not.
    void *value = tr_arena_try_alloc(o->arena, type->size);
    return value && tr_array_try_push(&o->ordered,
                                      (tr_listed){.type = type, .value = memcpy(value, type->defaults, type->size)});
}

static bool order_components(tr_loader *l, tr_json json, ordering *o) {
    tr_source *source = &l->scene->sources.at[l->current];
    o->source = source;
    o->arena = &l->scene->arena;
    o->is_taken.count = o->ordered.count = 0;
    bool ok = tr_array_try_resize(&o->is_taken, source->count);
    for (size_t i = 0; ok && i < source->count; i++)
        if (source->listed[i].type && !o->is_taken.at[i]) ok = take(o, source->listed[i].type, i);
    if (!ok) return tr_loader_out_of_memory(l, json);
    tr_listed *list = tr_loader_new_list(l, json, o->ordered.count, TR_ROLE_COMPONENT);
    if (!list) return false;
    for (size_t i = 0; i < o->ordered.count; i++) list[i] = o->ordered.at[i];
    source->listed = list;
    source->count = (uint16_t)o->ordered.count;
    return true;
}

// ---- The whole ----

static bool check_shape(tr_loader *l) {
    const tr_scene *scene = l->scene;
    const tr_json roots = tr_json_get(scene->root, "objects"), singletons = tr_json_get(scene->root, "singletons");
    if (scene->root_count != 1)
        return tr_json_fail(roots, l->error, "a prefab has one root, and this file has %zu%s", scene->root_count,
                            scene->root_count ? "; make them the children of one object" : "");
    if (scene->outline.count > TR_PREFAB_MAX_OBJECTS)
        return tr_json_fail(roots, l->error, "the prefab has more objects than the limit of %d", TR_PREFAB_MAX_OBJECTS);
    if (scene->singleton_count > 0) tr_loader_warn(l, singletons, "a prefab's singletons are ignored");
    return true;
}

static bool seal_objects(tr_loader *l, uint64_t *keys) {
    tr_scene *scene = l->scene;
    ordering o = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->outline.count; i++) {
        const tr_json json = tr_scene_json_of(scene, l->current = i);
        keys[i] = 0;
        if (scene->sources.at[i].is_removed) continue;
        ok = give_key(l, json, &keys[i]) && (!scene->sources.at[i].is_written || order_components(l, json, &o));
    }
    tr_array_free(&o.is_taken);
    tr_array_free(&o.ordered);
    return ok;
}

bool tr_loader_seal(tr_loader *l) {
    tr_scene *scene = l->scene;
    if (!check_shape(l)) return false;
    uint64_t *keys = tr_arena_try_alloc(&scene->arena, scene->outline.count * sizeof *keys);
    if (!keys) return tr_loader_out_of_memory(l, scene->root);
    scene->keys = keys;
    if (!seal_objects(l, keys)) return false;
    scene->nesting = 1;
    for (size_t i = 0; i < scene->instances.count; i++)
        if (scene->instances.at[i].prefab->nesting >= scene->nesting)
            scene->nesting = scene->instances.at[i].prefab->nesting + 1;
    l->current = 0;
    tr_text note = tr_instance_note(scene->path, (tr_json){0});
    return tr_loader_keep_note(l, TR_NOTE_PREFAB, &note);
}
