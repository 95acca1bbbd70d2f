// Bringing a Tiled map into a world. All that can fail is done before the first object is spawned.
#include "spatial/tilemap_object.h"

#include "base/array.h"

#include <stdlib.h>

TR_COMPONENT(tr_tilemap, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(tr_tilemap_entry);

// A layer's object, with what the groups around it add to its look.
typedef struct branch {
    tr_obj obj;
    tr_color tint;
    bool visible;
    int32_t draw_layer;
} branch;

typedef struct loading {
    tr_world *w;
    const tr_tiled_map *map;
    tr_tilemap root;
} loading;

// From pixels below the top left corner to units above the bottom left one.
static tr_vec3 to_units(const loading *l, double x, double y) {
    double height = (double)l->map->rows * l->map->tile_height;
    return tr_v3((float)(x / l->root.pixels_per_unit), (float)((height - y) / l->root.pixels_per_unit), 0);
}

static tr_obj spawn_under(tr_world *w, tr_obj parent, const char *name, tr_vec3 position) {
    tr_obj o = tr_spawn(w, name);
    tr_set_parent(w, o, parent);
    tr_add(w, o, tr_transform, .position = position);
    return o;
}

static void add_sprite(const loading *l, tr_obj o, const branch *layer, tr_sprite sprite, bool visible) {
    sprite.pixels_per_unit = l->root.pixels_per_unit;
    sprite.tint = layer->tint;
    sprite.layer = layer->draw_layer;
    const tr_sprite *added = tr_add_value(l->w, o, tr_sprite, &sprite);
    if (!visible || !layer->visible) tr_enable(l->w, o, added, false);
}

// ---- Objects ----

typedef struct ranked {
    float y;
    uint32_t index;
} ranked;

static int by_y(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->index > b->index) - (a->index < b->index);
}

// Each object's place in the drawing order. The caller frees it.
static uint32_t *rank_objects(const tr_tiled_layer *layer) {
    ranked *sorted = tr_alloc(layer->object_count * sizeof *sorted);
    uint32_t *ranks = tr_alloc(layer->object_count * sizeof *ranks);
    for (uint32_t i = 0; i < layer->object_count; i++)
        sorted[i] = (ranked){layer->top_down ? layer->objects[i].position.y : 0, i};
    qsort(sorted, layer->object_count, sizeof *sorted, by_y);
    for (uint32_t i = 0; i < layer->object_count; i++) ranks[sorted[i].index] = i;
    tr_free(sorted);
    return ranks;
}

static void spawn_objects(const loading *l, int32_t layer_index, const branch *self) {
    const tr_tiled_layer *layer = &l->map->layers[layer_index];
    uint32_t *ranks = rank_objects(layer);
    for (size_t i = 0; i < layer->object_count; i++) {
        const tr_tiled_object *object = &layer->objects[i];
        tr_obj o = spawn_under(l->w, self->obj, object->name, to_units(l, object->position.x, object->position.y));
        if (object->rotation != 0) tr_set_angle(l->w, o, tr_object_angle(object));
        tr_add(l->w, o, tr_tilemap_entry, .layer = layer_index, .index = (int32_t)i);
        if (!object->tile || !object->tile->texture.path.hash) continue;
        tr_sprite sprite = tr_object_sprite(object, l->root.pixels_per_unit);
        sprite.order = (float)ranks[i];
        add_sprite(l, o, self, sprite, object->visible);
    }
    tr_free(ranks);
}

// ---- Layers ----

static void add_tiles(const loading *l, const tr_tiled_layer *layer, const branch *self) {
    tr_vec2 cell = tr_v2((float)l->map->tile_width / l->root.pixels_per_unit,
                         (float)l->map->tile_height / l->root.pixels_per_unit);
    tr_tile_layer *tiles =
        tr_add(l->w, self->obj, tr_tile_layer, .file = l->root.file, .columns = layer->columns, .rows = layer->rows,
               .cell_size = cell, .visible = self->visible, .tint = self->tint, .draw_layer = self->draw_layer);
    size_t columns = (size_t)layer->columns, rows = (size_t)layer->rows;
    uint32_t *cells = tr_list_resize(l->w, &tiles->cells, uint32_t, columns *rows);
    for (size_t row = 0; columns > 0 && row < rows; row++)
        memcpy(cells + row * columns, layer->cells + (rows - 1 - row) * columns, columns * sizeof *cells);
}

// A tile layer's origin is its bottom left corner, an image's its top left one, and any other's that of the map.
static tr_vec3 origin_of(const loading *l, const tr_tiled_layer *layer) {
    double x = layer->offset.x, y = layer->offset.y, width = l->map->tile_width, height = l->map->tile_height;
    if (layer->kind == TR_TILED_TILES)
        return to_units(l, x + layer->first_column * width, y + (layer->first_row + layer->rows) * height);
    return to_units(l, x, layer->kind == TR_TILED_IMAGE ? y : y + l->map->rows * height);
}

static branch spawn_layer(const loading *l, int32_t index, const branch *group) {
    const tr_tiled_layer *layer = &l->map->layers[index];
    tr_color a = group->tint, b = layer->tint;
    branch self = {
        .obj = spawn_under(l->w, group->obj, layer->name, origin_of(l, layer)),
        .tint = tr_rgba(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a * layer->opacity),
        .visible = group->visible && layer->visible,
        .draw_layer = index - (int32_t)l->map->layer_count,
    };
    tr_add(l->w, self.obj, tr_tilemap_entry, .layer = index);
    if (layer->parallax.x != 1 || layer->parallax.y != 1) {
        tr_vec3 origin = to_units(l, l->map->parallax_origin.x, l->map->parallax_origin.y);
        tr_add(l->w, self.obj, tr_parallax, .factor = layer->parallax, .origin = tr_v2(origin.x, origin.y));
    }
    if (layer->kind == TR_TILED_TILES) add_tiles(l, layer, &self);
    if (layer->kind == TR_TILED_OBJECTS) spawn_objects(l, index, &self);
    if (layer->texture.path.hash) {
        tr_sprite image = tr_value(tr_sprite, .texture = layer->texture, .pivot = tr_v2(0, 1),
                                   .repeat_x = layer->repeat_x, .repeat_y = layer->repeat_y);
        add_sprite(l, self.obj, &self, image, true);
    }
    return self;
}

// ---- The map ----

// An infinite map's size means nothing, so its bounds are those of its tiles.
static tr_rect bounds_of(const loading *l) {
    const tr_tiled_map *map = l->map;
    int left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (size_t i = 0; map->infinite && i < map->layer_count; i++) {
        const tr_tiled_layer *layer = &map->layers[i];
        for (int cell = 0; cell < layer->columns * layer->rows; cell++) {
            if (!layer->cells[cell]) continue;
            int column = layer->first_column + cell % layer->columns, row = layer->first_row + cell / layer->columns;
            if (column < left) left = column;
            if (column >= right) right = column + 1;
            if (row < top) top = row;
            if (row >= bottom) bottom = row + 1;
        }
    }
    if (left > right) left = top = 0, right = map->columns, bottom = map->rows;
    tr_vec3 low = to_units(l, (double)left * map->tile_width, (double)bottom * map->tile_height);
    tr_vec3 high = to_units(l, (double)right * map->tile_width, (double)top * map->tile_height);
    return tr_box(low.x, low.y, high.x - low.x, high.y - low.y);
}

static bool read_scale(const tr_tiled_map *map, float *pixels_per_unit, tr_error *error) {
    const tr_property *p = tr_property_find(map->properties, "pixels_per_unit");
    *pixels_per_unit = (float)map->tile_height;
    if (!p) return true;
    if ((p->kind != TR_PROPERTY_INT && p->kind != TR_PROPERTY_FLOAT) || p->number < 0.001 || p->number > 1e6) {
        return tr_error_set(error, p->file, p->line, p->column,
                            "\"pixels_per_unit\" must be an int or a float from 0.001 to 1000000");
    }
    *pixels_per_unit = (float)p->number;
    return true;
}

static bool intern_names(const tr_tiled_map *map, tr_error *error) {
    tr_name name;
    for (size_t i = 0; i < map->layer_count; i++) {
        if (!tr_try_intern(map->layers[i].name, &name, error)) return false;
        for (size_t j = 0; j < map->layers[i].object_count; j++)
            if (!tr_try_intern(map->layers[i].objects[j].name, &name, error)) return false;
    }
    return true;
}

tr_obj tr_tilemap_load(tr_world *w, const char *path, tr_error *error) {
    tr_assets *assets = tr_world_assets(w);
    TR_ASSERT(assets, "tr_tilemap_load: the world has no asset cache; call tr_world_set_assets first");
    tr_error unwanted;
    loading l = {.w = w, .root.file = {tr_assets_path(assets, path)}};
    l.map = tr_assets_tiled(assets, l.root.file, error ? error : &unwanted);
    if (!l.map || !read_scale(l.map, &l.root.pixels_per_unit, error) || !intern_names(l.map, error)) return TR_NO_OBJ;
    l.root.bounds = bounds_of(&l);
    l.root.background = l.map->background;

    branch root = {.obj = tr_spawn(w, "map"), .tint = tr_rgb(1, 1, 1), .visible = true};
    if (!tr_add_value(w, root.obj, tr_tilemap, &l.root)) {
        tr_error_set(error, path, 0, 0, "the world is being destroyed");
        return TR_NO_OBJ;
    }
    branch *layers = tr_alloc(l.map->layer_count * sizeof *layers);
    for (size_t i = 0; i < l.map->layer_count; i++) {
        int parent = l.map->layers[i].parent;
        layers[i] = spawn_layer(&l, (int32_t)i, parent < 0 ? &root : &layers[parent]);
    }
    tr_free(layers);
    return root.obj;
}

const tr_tiled_map *tr_tilemap_data(const tr_world *w, tr_obj map) {
    const tr_tilemap *root = tr_get(w, map, tr_tilemap);
    return root ? tr_assets_tiled(tr_world_assets(w), root->file, NULL) : NULL;
}
