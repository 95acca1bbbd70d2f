// Lists of references. That of a scene or a prefab is itself an asset, so preloading the file loads what it names.
#include "assets/references.h"

#include "assets/cache.h"
#include "base/file.h"
#include "scene/importer.h"

#include <troupe/prefab.h>
#include <troupe/unstable/authoring.h>

bool tr_references_add(tr_references *references, const tr_type *type, tr_name path) {
    const uint64_t key = path.hash ^ (uintptr_t)type;
    if (!path.hash || tr_map_get(&references->known, key, NULL)) return false;
    tr_map_set(&references->known, key, 0);
    tr_array_push(&references->all, (tr_reference){type, path});
    return true;
}

void tr_references_free(tr_references *references) {
    tr_array_free(&references->all);
    tr_map_free(&references->known);
}

// ---- The asset ----

static void note(void *references, const tr_asset_use *use) {
    tr_references_add(references, use->type, use->path);
}

static void release(void *references) {
    tr_references_free(references);
    tr_free(references);
}

// The file is not watched, since the objects that were made from it would not follow.
static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    char *file = tr_path_join(tr_assets_root(assets), path);
    tr_references *references = tr_alloc_zero(sizeof *references);
    tr_prefabs *prefabs = tr_prefabs_create(tr_assets_root(assets));
    tr_prefabs_set_library(prefabs, assets);
    tr_scene *scene =
        tr_scene_read(file, &(tr_scene_options){.prefabs = prefabs, .on_asset = note, .context = references}, error);
    tr_prefabs_release(prefabs);
    tr_free(file);
    if (!scene) {
        release(references);
        return NULL;
    }
    tr_scene_free(scene);
    return references;
}

// Tiled's files have "objects" too, but only inside a layer or a tile.
static bool claims(const char *path, const char *head, size_t size) {
    (void)size;
    const char *key = strstr(head, "\"objects\"");
    if (!key || strcmp(tr_path_extension(path), ".json") != 0) return false;
    int depth = 0;
    for (const char *c = head; c < key; c++) depth += (*c == '{') - (*c == '}');
    return depth == 1;
}

static void refers_to(const void *asset, tr_asset_visitor *visit, void *context) {
    const tr_references *references = asset;
    for (size_t i = 0; i < references->all.count; i++)
        visit(context, references->all.at[i].type, references->all.at[i].path);
}

TR_ASSET_KIND(scene_kind, tr_prefab, .load = load, .release = release, .fallback = "its assets are not preloaded",
              .claims = claims, .refers_to = refers_to);
