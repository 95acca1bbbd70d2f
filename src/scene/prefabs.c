// The cache of prefabs. No file is read under its lock, so a load in the background never holds up a tick.
#include "scene/prefabs.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"
#include "base/thread.h"
#include "scene/importer.h"
#include "world/modules.h"

#include <troupe/log.h>
#include <troupe/unstable/draft.h>

#include <stdatomic.h>

#define MODULE "scene"

struct tr_prefabs {
    atomic_size_t holds;
    char *folder;
    void *library;
    bool stands_in;
    tr_mutex lock;
    tr_map scenes;    // from a path's hash to its prefab
    tr_map spawnable; // from that of a path as it was asked for to what spawns get, which may be nothing
};

static tr_scene *scene_at(uint64_t address) {
    return (tr_scene *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

tr_prefab tr_prefab_at(const char *path) {
    return (tr_prefab){tr_path_intern(path)};
}

// ---- The cache ----

tr_prefabs *tr_prefabs_create(const char *folder) {
    tr_prefabs *prefabs = tr_alloc_zero(sizeof *prefabs);
    atomic_init(&prefabs->holds, 1);
    prefabs->folder = tr_path_absolute(folder ? folder : ".");
    tr_mutex_init(&prefabs->lock);
    return prefabs;
}

static bool is_a_game(const char *folder) {
    char *config = tr_path_join(folder, "troupe.json");
    const bool found = tr_file_exists(config);
    tr_free(config);
    return found;
}

tr_prefabs *tr_prefabs_around(const char *file) {
    if (!file || !*file) return tr_prefabs_create(NULL);
    char *absolute = tr_path_absolute(file), *own = tr_path_dirname(absolute), *folder = tr_text_copy(own);
    while (!is_a_game(folder) && *tr_path_basename(folder)) {
        char *above = tr_path_dirname(folder);
        tr_free(folder);
        folder = above;
        if (strcmp(tr_path_basename(folder), "..") == 0) break; // the working folder is gone
    }
    tr_prefabs *prefabs = tr_prefabs_create(is_a_game(folder) ? folder : own);
    tr_free(folder);
    tr_free(own);
    tr_free(absolute);
    return prefabs;
}

tr_prefabs *tr_prefabs_hold(tr_prefabs *prefabs) {
    if (prefabs) atomic_fetch_add(&prefabs->holds, 1);
    return prefabs;
}

void tr_prefabs_release(tr_prefabs *prefabs) {
    if (!prefabs || atomic_fetch_sub(&prefabs->holds, 1) > 1) return;
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&prefabs->scenes, &cursor, &entry);) tr_scene_free(scene_at(entry.value));
    tr_map_free(&prefabs->scenes);
    tr_map_free(&prefabs->spawnable);
    tr_mutex_destroy(&prefabs->lock);
    tr_free(prefabs->folder);
    tr_free(prefabs);
}

const char *tr_prefabs_folder(const tr_prefabs *prefabs) {
    return prefabs->folder;
}

void tr_prefabs_set_library(tr_prefabs *prefabs, void *library) {
    if (prefabs) prefabs->library = library;
}

void *tr_prefabs_library(const tr_prefabs *prefabs) {
    return prefabs->library;
}

void tr_prefabs_allow_stand_ins(tr_prefabs *prefabs) {
    if (prefabs) prefabs->stands_in = true;
}

bool tr_prefabs_allows_stand_ins(const tr_prefabs *prefabs) {
    return prefabs->stands_in;
}

static bool look_up(tr_prefabs *prefabs, const tr_map *map, tr_prefab prefab, const tr_scene **scene) {
    uint64_t address = 0;
    tr_mutex_lock(&prefabs->lock);
    const bool found = tr_map_get(map, prefab.path.hash, &address);
    tr_mutex_unlock(&prefabs->lock);
    *scene = scene_at(address);
    return found;
}

// Gives whether this was the first. If not, `scene` becomes the one that was.
static bool enter(tr_prefabs *prefabs, tr_map *map, tr_prefab prefab, const tr_scene **scene) {
    uint64_t address = (uintptr_t)*scene;
    tr_mutex_lock(&prefabs->lock);
    const bool is_first = !tr_map_get(map, prefab.path.hash, &address);
    if (is_first) tr_map_set(map, prefab.path.hash, address);
    tr_mutex_unlock(&prefabs->lock);
    *scene = scene_at(address);
    return is_first;
}

const tr_scene *tr_prefabs_find(tr_prefabs *prefabs, tr_prefab prefab) {
    const tr_scene *scene;
    look_up(prefabs, &prefabs->scenes, prefab, &scene);
    return scene;
}

const tr_scene *tr_prefabs_add(tr_prefabs *prefabs, tr_scene *scene) {
    const tr_scene *kept = scene;
    if (!enter(prefabs, &prefabs->scenes, scene->path, &kept)) tr_scene_free(scene);
    return kept;
}

bool tr_prefabs_load(tr_prefabs *prefabs, tr_prefab prefab, tr_error *error) {
    TR_ASSERT(prefabs, "tr_prefabs_load: the cache is NULL; a world's is tr_world_prefabs");
    return tr_prefabs_read(prefabs, prefab, error) != NULL;
}

size_t tr_prefabs_list(tr_prefabs *prefabs, tr_prefab *list, size_t capacity) {
    size_t count = 0;
    tr_map_entry entry;
    tr_mutex_lock(&prefabs->lock);
    for (size_t cursor = 0; tr_map_next(&prefabs->scenes, &cursor, &entry); count++)
        if (count < capacity) list[count] = scene_at(entry.value)->path;
    tr_mutex_unlock(&prefabs->lock);
    return count;
}

TR_COLD_ static const tr_scene *first_spawn(tr_prefabs *prefabs, tr_prefab prefab) {
    tr_error error;
    const tr_scene *scene = tr_prefabs_read(prefabs, prefab, &error);
    if (!enter(prefabs, &prefabs->spawnable, prefab, &scene) || scene) return scene;
    tr_log(TR_LOG_ERROR, "%s (%s spawns nothing)", tr_error_text(&error), tr_name_text(prefab.path));
    return NULL;
}

const tr_scene *tr_prefabs_for_spawning(tr_prefabs *prefabs, tr_prefab prefab) {
    const tr_scene *scene;
    return look_up(prefabs, &prefabs->spawnable, prefab, &scene) ? scene : first_spawn(prefabs, prefab);
}

// ---- Reloading ----

void tr_prefabs_visit(const tr_prefabs *prefabs, void (*visit)(void *context, tr_prefab prefab), void *context) {
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&prefabs->scenes, &cursor, &entry);) visit(context, (tr_prefab){{entry.key}});
    for (size_t cursor = 0; tr_map_next(&prefabs->spawnable, &cursor, &entry);)
        if (!entry.value) visit(context, tr_prefab_at(tr_name_text((tr_name){entry.key})));
}

static bool is_or_holds(const tr_scene *scene, tr_prefab prefab) {
    bool found = tr_name_same(scene->path.path, prefab.path);
    for (size_t i = 0; !found && i < scene->instances.count; i++)
        found = is_or_holds(scene->instances.at[i].prefab, prefab);
    return found;
}

void tr_prefabs_withdraw(tr_prefabs *prefabs, tr_prefab prefab, tr_scenes *withdrawn) {
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&prefabs->scenes, &cursor, &entry);) {
        tr_scene *scene = scene_at(entry.value);
        if (prefab.path.hash && !is_or_holds(scene, prefab)) continue;
        size_t at = withdrawn->count;
        while (at > 0 && withdrawn->at[at - 1]->nesting > scene->nesting) at--;
        tr_array_insert(withdrawn, at, scene);
    }
    for (size_t i = 0; i < withdrawn->count; i++) tr_map_remove(&prefabs->scenes, withdrawn->at[i]->path.path.hash);
    tr_map_clear(&prefabs->spawnable);
}

// ---- Beside a world ----

static void destroy_side(void *data) {
    tr_scene_side *side = data;
    tr_prefabs_release(side->prefabs);
    tr_array_free(&side->fresh_ids);
    tr_array_free(&side->components);
    tr_array_free(&side->activations);
    tr_arena_free(&side->values);
    tr_free(side);
}

tr_scene_side *tr_scene_side_of(tr_world *w) {
    return tr_world_scratch(w, MODULE, sizeof(tr_scene_side), destroy_side);
}

tr_prefabs *tr_prefabs_if_any(const tr_world *w) {
    const tr_scene_side *side = tr_world_module(w, MODULE);
    return side ? side->prefabs : NULL;
}

void tr_world_set_prefabs(tr_world *w, tr_prefabs *prefabs) {
    TR_ASSERT(prefabs, "tr_world_set_prefabs: the cache is NULL; make one with tr_prefabs_create");
    tr_scene_side *side = tr_scene_side_of(w);
    tr_prefabs *old = side->prefabs;
    side->prefabs = tr_prefabs_hold(prefabs);
    tr_prefabs_release(old);
}

tr_prefabs *tr_world_prefabs(tr_world *w) {
    tr_scene_side *side = tr_scene_side_of(w);
    if (!side->prefabs) side->prefabs = tr_prefabs_create(NULL);
    return side->prefabs;
}
