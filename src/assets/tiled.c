// Tiled maps as assets, and looking things up in them.
#include "assets/cache.h"
#include "assets/tiled_build.h"
#include "assets/tiled_parsed.h"

#include "base/file.h"

#include <troupe/log.h>
#include <troupe/unstable/tiled.h>

// ---- Properties and tiles ----

const tr_property *tr_property_find(tr_properties properties, const char *name) {
    for (size_t i = 0; i < properties.count; i++)
        if (strcmp(properties.at[i].name, name) == 0) return &properties.at[i];
    return NULL;
}

// Tiled makes each new property a string, so a wrong type is an everyday slip.
static bool suits(const tr_property *p, bool is_right, const char *wanted) {
    if (!is_right)
        tr_log_once(TR_LOG_WARN, "%s:%d:%d: the property \"%s\" is ignored: its type must be %s", p->file, p->line,
                    p->column, p->name, wanted);
    return is_right;
}

bool tr_property_bool(tr_properties properties, const char *name, bool otherwise) {
    const tr_property *p = tr_property_find(properties, name);
    return p && suits(p, p->kind == TR_PROPERTY_BOOL, "bool") ? p->number != 0 : otherwise;
}

double tr_property_number(tr_properties properties, const char *name, double otherwise) {
    const tr_property *p = tr_property_find(properties, name);
    bool number = p && (p->kind == TR_PROPERTY_INT || p->kind == TR_PROPERTY_FLOAT || p->kind == TR_PROPERTY_OBJECT);
    return p && suits(p, number, "int, float or object") ? p->number : otherwise;
}

const char *tr_property_text(tr_properties properties, const char *name, const char *otherwise) {
    const tr_property *p = tr_property_find(properties, name);
    bool text = p && (p->kind == TR_PROPERTY_STRING || p->kind == TR_PROPERTY_FILE);
    return p && suits(p, text, "string or file") ? p->text : otherwise;
}

const tr_tiled_tile *tr_tiled_tile_of(const tr_tiled_map *map, uint32_t cell) {
    uint32_t id = cell & TR_TILE_ID_MASK;
    size_t low = 0, high = map->tileset_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->tilesets[middle]->first_id <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? tr_tiled_tile_in(map->tilesets[low - 1], id) : NULL;
}

// ---- The asset ----

static void release(void *asset) {
    tr_tiled_store_free(asset);
}

static void *load(tr_assets *assets, const char *path, const void *root, tr_error *error) {
    tr_tiled_builder b = {.assets = assets, .error = error, .store = tr_alloc_zero(sizeof *b.store)};
    bool ok = tr_tiled_read_json(&b, path, root);
    tr_map_free(&b.tileset_files);
    tr_map_free(&b.template_files);
    if (ok) return b.store;
    release(b.store);
    return NULL;
}

// A JSON map has its type after its layers, but starts with keys that nothing else has.
static bool claims(const char *path, const char *head, size_t size) {
    (void)size;
    const char *extension = tr_path_extension(path);
    if (strcmp(extension, ".tmx") == 0 || strcmp(extension, ".tmj") == 0) return true;
    if (strcmp(extension, ".xml") == 0) return strstr(head, "<map ");
    return strcmp(extension, ".json") == 0 && (strstr(head, "\"infinite\"") || strstr(head, "\"orientation\"")) &&
           strstr(head, "\"layers\"");
}

static void refers_to(const void *asset, tr_asset_visitor *visit, void *context) {
    const tr_tiled_map *map = asset;
    const tr_type *texture = TR_TYPE(tr_texture);
    for (size_t i = 0; i < map->layer_count; i++) visit(context, texture, map->layers[i].texture.path);
    for (size_t i = 0; i < map->tileset_count; i++) {
        const tr_tiled_tile *tiles = map->tilesets[i]->tiles;
        for (size_t j = 0; j < map->tilesets[i]->tile_count; j++)
            if (j == 0 || !tr_name_same(tiles[j].texture.path, tiles[j - 1].texture.path))
                visit(context, texture, tiles[j].texture.path);
    }
}

TR_ASSET_KIND(map_kind, tr_tiled_file, .load = load, .release = release, .fallback = "its tiles are not drawn",
              .claims = claims, .refers_to = refers_to, .simulated = true);

bool tr_assets_has_tiled(tr_assets *assets, tr_tiled_file file) {
    return tr_assets_has(assets, &map_kind, file.path);
}

const tr_tiled_map *tr_assets_tiled_parsed(tr_assets *assets, tr_tiled_file file, tr_json root, size_t size,
                                           tr_error *error) {
    // A file past the limit is left for the reader to refuse.
    return tr_assets_get(assets, &map_kind, file.path, size <= TR_TILED_MAX_FILE_SIZE ? &root : NULL, error);
}

const tr_tiled_map *tr_assets_tiled(tr_assets *assets, tr_tiled_file file, tr_error *error) {
    if (assets && file.path.hash) return tr_assets_get(assets, &map_kind, file.path, NULL, error);
    tr_error_set(error, tr_name_text(file.path), 0, 0, "%s",
                 assets ? "the map's path is empty" : "a map needs an asset cache; see tr_world_set_assets");
    return NULL;
}
