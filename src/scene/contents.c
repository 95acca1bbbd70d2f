// Looking into a scene that has been read, and freeing it.
#include "scene/contents.h"

#include "world/value.h"

bool tr_scene_find(const tr_scene *scene, const char *id, size_t size, uint64_t *key, uint32_t *index) {
    uint64_t found;
    for (*key = tr_hash_bytes(id, size); tr_map_get(&scene->ids, *key, &found); ++*key) {
        const char *other = scene->outline.at[found].id;
        *index = (uint32_t)found;
        if (strncmp(other, id, size) == 0 && other[size] == '\0') return true;
    }
    return false;
}

static tr_obj meant_by(void *context, tr_obj mention) {
    const tr_obj *const *objects = (const tr_obj *const *)context;
    return mention.generation ? (*objects)[mention.index] : mention;
}

void tr_listed_copy(const tr_listed *listed, const tr_obj *objects, tr_world *w, void *to) {
    const tr_record *type = tr_record_of(listed->type);
    memcpy(to, listed->value, type->type.size);
    if (type->has_lists && listed->origin) tr_value_adopt(w, listed->origin->lists, type, to);
    objects += listed->scope;
    tr_value_remap(w, type, to, meant_by, (void *)&objects);
}

tr_world *tr_lists_create(void) {
    tr_world *lists = tr_alloc_zero(sizeof *lists);
    tr_world_init(lists, &(tr_world_options){0});
    return lists;
}

void tr_lists_destroy(tr_world *lists) {
    if (lists) tr_world_free(lists);
    tr_free(lists);
}

size_t tr_scene_root_count(const tr_scene *scene) {
    return scene->root_count;
}

void tr_scene_free(tr_scene *scene) {
    if (!scene) return;
    tr_array_free(&scene->outline);
    tr_array_free(&scene->sources);
    tr_array_free(&scene->instances);
    tr_array_free(&scene->notes);
    tr_array_free(&scene->assets);
    tr_map_free(&scene->ids);
    tr_arena_free(&scene->arena);
    tr_lists_destroy(scene->lists);
    tr_json_free(scene->document);
    tr_prefabs_release(scene->prefabs);
    tr_free(scene);
}
