// Bringing a Tiled map into a world. All that can fail is done before the first object is spawned.
#include "spatial/tilemap_object.h"

#include "base/array.h"
#include "spatial/tile_layer.h"
#include "spatial/tilemap_class.h"

#include <troupe/text.h>
#include <troupe/unstable/tiled.h>

#include <stdlib.h>

TR_COMPONENT(tr_tilemap, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(tr_tilemap_entry);

enum { MOST_FRAMES = 1 << 22 }; // each animated object has its own

// A layer's object, with what the groups around it add to its look.
typedef struct branch {
    tr_obj obj;
    tr_color tint;
    bool visible, y_sort;
    tr_blend_mode blend;
    int32_t draw_layer;
} branch;

typedef struct loading {
    tr_world *w;
    const tr_tiled_map *map;
    tr_tilemap root;
    tr_class_reader classes;
    TR_ARRAY(tr_classed) things; // the map, and then each layer followed by its objects
    int32_t middle;              // the index of the layer that is on draw layer 0, or else one past the last
    size_t spawned;              // how many of them have their objects
} loading;

// From pixels below the top left corner to units above the bottom left one.
static tr_vec3 to_units(const loading *l, double x, double y) {
    return tr_v3((float)(x / l->root.pixels_per_unit), (float)((l->map->size.y - y) / l->root.pixels_per_unit), 0);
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
    sprite.blend = layer->blend;
    sprite.y_sort = layer->y_sort;
    const tr_sprite *added = tr_add_value(l->w, o, tr_sprite, &sprite);
    if (!visible || !layer->visible) tr_enable(l->w, o, added, false);
}

// ---- Objects ----

// In the pixels of the map's picture.
static tr_vec2 position_of(const tr_tiled_map *map, const tr_tiled_object *object) {
    if (map->orientation != TR_ORIENTATION_ISOMETRIC) return object->position;
    const tr_vec2 cell = tr_v2((float)map->tile_width, (float)map->tile_height);
    return tr_vec2_add(tr_v2(floorf((float)map->rows * cell.x / 2), 0), tr_isometric_step(object->position, cell));
}

typedef struct ranked {
    float y;
    uint32_t index;
} ranked;

static int by_y(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->index > b->index) - (a->index < b->index);
}

// Each object's place in the drawing order. The caller frees it.
static uint32_t *rank_objects(const tr_tiled_map *map, const tr_tiled_layer *layer) {
    ranked *sorted = tr_alloc(layer->object_count * sizeof *sorted);
    uint32_t *ranks = tr_alloc(layer->object_count * sizeof *ranks);
    for (uint32_t i = 0; i < layer->object_count; i++)
        sorted[i] = (ranked){layer->top_down ? position_of(map, &layer->objects[i]).y : 0, i};
    qsort(sorted, layer->object_count, sizeof *sorted, by_y);
    for (uint32_t i = 0; i < layer->object_count; i++) ranks[sorted[i].index] = i;
    tr_free(sorted);
    return ranks;
}

static void add_picture(const loading *l, tr_obj o, const tr_tiled_object *object, branch layer, uint32_t rank) {
    const tr_tiled_tile *tile = object->tile;
    if (!tile || !tile->texture.path.hash) return;
    tr_sprite sprite = tr_object_sprite(object, l->root.pixels_per_unit);
    sprite.order = layer.y_sort ? 0 : (float)rank;
    layer.tint.a *= object->opacity;
    if (tile->frame_count > 0 && sprite.size.x == 0) // every frame fills the object
        sprite.size =
            tr_v2(tile->source.width / l->root.pixels_per_unit, tile->source.height / l->root.pixels_per_unit);
    add_sprite(l, o, &layer, sprite, object->visible);
    if (tile->frame_count == 0) return;

    tr_tile_animation *animation = tr_add(l->w, o, tr_tile_animation);
    tr_tile_frame *frames = tr_list_resize(l->w, &animation->frames, tr_tile_frame, tile->frame_count);
    for (size_t i = 0; i < tile->frame_count; i++) {
        frames[i].texture = tile->frames[i].tile->texture;
        frames[i].source = tile->frames[i].tile->source;
        frames[i].milliseconds = tile->frames[i].milliseconds;
    }
    tr_tile_animation_show(l->w, o, animation, tr_tick_count(l->w));
}

static void hide(tr_world *w, tr_obj root) {
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root)) {
        if (tr_has(w, o, tr_sprite)) tr_enable(w, o, tr_get(w, o, tr_sprite), false);
        if (tr_has(w, o, tr_text_renderer)) tr_enable(w, o, tr_get(w, o, tr_text_renderer), false);
    }
}

// A layer's tint is for its pictures: text takes only the opacity.
static void add_text(const loading *l, tr_obj o, const tr_tiled_object *object, const branch *layer, uint32_t rank) {
    tr_text_renderer *label =
        tr_mut(l->w, tr_object_spawn_text(l->w, o, object, l->root.pixels_per_unit), tr_text_renderer);
    label->color.a *= layer->tint.a * object->opacity;
    label->layer = layer->draw_layer;
    label->order = layer->y_sort ? -tr_world_position(l->w, o).y : (float)rank;
    if (!object->visible || !layer->visible) hide(l->w, o);
}

// The tile of an instance only stands for it in the editor.
static tr_obj spawn_object(const loading *l, const tr_classed *thing, const branch *layer, uint32_t rank) {
    const tr_tiled_object *object = thing->data;
    const tr_vec2 pixel = position_of(l->map, object);
    const tr_vec3 position = to_units(l, pixel.x, pixel.y);
    const tr_quat rotation = tr_quat_from_angle(tr_object_angle(object));
    tr_prefab prefab;
    if (tr_class_prefab(&l->classes, thing, &prefab) && prefab.path.hash) {
        const tr_spawn_options place = {layer->obj, &position, object->rotation != 0 ? &rotation : NULL};
        const tr_obj instance = tr_spawn_prefab(l->w, prefab, &place);
        if (*object->name) tr_set_name(l->w, instance, object->name);
        if (!object->visible || !layer->visible) hide(l->w, instance);
        return instance;
    }
    const tr_obj o = spawn_under(l->w, layer->obj, object->name, position);
    if (object->rotation != 0) tr_set_angle(l->w, o, tr_object_angle(object));
    add_picture(l, o, object, *layer, rank);
    if (object->text) add_text(l, o, object, layer, rank);
    return o;
}

static void spawn_objects(loading *l, int32_t layer_index, const branch *self) {
    const tr_tiled_layer *layer = &l->map->layers[layer_index];
    uint32_t *ranks = rank_objects(l->map, layer);
    for (size_t i = 0; i < layer->object_count; i++) {
        tr_classed *thing = &l->things.at[l->spawned++];
        thing->obj = spawn_object(l, thing, self, ranks[i]);
        tr_add(l->w, thing->obj, tr_tilemap_entry, .layer = layer_index, .index = (int32_t)i);
    }
    tr_free(ranks);
}

// ---- Layers ----

static void add_tiles(const loading *l, const tr_tiled_layer *layer, const branch *self) {
    const tr_lattice lattice = tr_lattice_of_layer(l->map, layer);
    const float scale = l->root.pixels_per_unit;
    const tr_vec2 cell = tr_v2((float)lattice.width / scale, (float)lattice.height / scale);
    tr_tile_layer *tiles = tr_add(l->w, self->obj, tr_tile_layer, .file = l->root.file, .columns = layer->columns,
                                  .rows = layer->rows, .cell_size = cell, .visible = self->visible, .tint = self->tint,
                                  .draw_layer = self->draw_layer, .y_sort = self->y_sort, .blend = self->blend,
                                  .orientation = lattice.orientation, .stagger_x = lattice.stagger_x,
                                  .stagger_even = lattice.stagger_even, .hex_side = (float)lattice.side / scale);
    size_t columns = (size_t)layer->columns, rows = (size_t)layer->rows;
    uint32_t *cells = tr_list_resize(l->w, &tiles->cells, uint32_t, columns *rows);
    for (size_t row = 0; columns > 0 && row < rows; row++)
        memcpy(cells + row * columns, layer->cells + (rows - 1 - row) * columns, columns * sizeof *cells);
}

// A tile layer's origin is its bottom left corner, an image's its top left one, and any other's that of the map.
static tr_vec3 origin_of(const loading *l, const tr_tiled_layer *layer) {
    const double x = layer->offset.x, y = layer->offset.y;
    if (layer->kind != TR_TILED_TILES) return to_units(l, x, layer->kind == TR_TILED_IMAGE ? y : y + l->map->size.y);
    const tr_lattice_box box = tr_lattice_layer_box(l->map, layer);
    return to_units(l, x + box.x, y + box.y + box.height);
}

static branch spawn_layer(loading *l, int32_t index, const branch *group) {
    static const tr_blend_mode blends[] = {TR_BLEND_ALPHA, TR_BLEND_ADD, TR_BLEND_MULTIPLY, TR_BLEND_SCREEN,
                                           TR_BLEND_EXCLUSION};
    const tr_tiled_layer *layer = &l->map->layers[index];
    const bool y_sort = tr_property_bool(layer->properties, "y_sort", group->y_sort);
    tr_color a = group->tint, b = layer->tint;
    branch self = {
        .obj = spawn_under(l->w, group->obj, layer->name, origin_of(l, layer)),
        .tint = tr_rgba(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a * layer->opacity),
        .visible = group->visible && layer->visible,
        .y_sort = y_sort,
        .blend = blends[layer->blend],
        .draw_layer = y_sort ? 0 : index - l->middle,
    };
    l->things.at[l->spawned++].obj = self.obj;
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

static tr_rect bounds_of(const loading *l) {
    const tr_lattice_box box = tr_lattice_bounds(l->map);
    const tr_vec3 low = to_units(l, box.x, box.y + box.height), high = to_units(l, box.x + box.width, box.y);
    return tr_rect_of(low.x, low.y, high.x - low.x, high.y - low.y);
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

static bool list_things(loading *l, tr_error *error) {
    tr_name name;
    size_t frames = 0;
    tr_array_push(&l->things, (tr_classed){l->map->class_name, l->map->properties, .data = NULL});
    for (const tr_tiled_layer *layer = l->map->layers; layer && layer < l->map->layers + l->map->layer_count; layer++) {
        if (!tr_try_intern(layer->name, &name, error)) return false;
        tr_array_push(&l->things, (tr_classed){layer->class_name, layer->properties, .data = NULL});
        for (size_t i = 0; i < layer->object_count; i++) {
            const tr_tiled_object *object = &layer->objects[i];
            if (!tr_try_intern(object->name, &name, error)) return false;
            if (object->tile && (frames += object->tile->frame_count) > MOST_FRAMES)
                return tr_error_set(error, object->file, object->line, object->column,
                                    "the objects have more than the limit of %d animation frames", MOST_FRAMES);
            if (object->id && !tr_map_get(&l->classes.ids, (uint64_t)object->id, NULL))
                tr_map_set(&l->classes.ids, (uint64_t)object->id, l->things.count);
            tr_array_push(&l->things, (tr_classed){object->class_name, object->properties, .data = object});
        }
    }
    return true;
}

static bool check_map(loading *l, tr_error *error) {
    l->classes = (tr_class_reader){.w = l->w, .map = l->map, .error = error};
    if (!read_scale(l->map, &l->root.pixels_per_unit, error) || !list_things(l, error)) return false;
    l->classes.pixels_per_unit = l->root.pixels_per_unit;
    l->classes.things = l->things.at;
    for (const tr_classed *thing = l->things.at; thing < l->things.at + l->things.count; thing++) {
        tr_prefab prefab;
        if (thing->data && !tr_class_prefab(&l->classes, thing, &prefab)) return false;
        if (!tr_class_check(&l->classes, thing)) return false;
    }
    return true;
}

// Components come last, so that a reference finds its object, and an on_attach the whole map.
static tr_obj spawn_map(loading *l, tr_error *error) {
    l->root.bounds = bounds_of(l);
    l->root.background = l->map->background;
    branch root = {.obj = tr_spawn(l->w, "map"), .tint = tr_rgb(1, 1, 1), .visible = true};
    if (!tr_add_value(l->w, root.obj, tr_tilemap, &l->root)) {
        tr_error_set(error, NULL, 0, 0, "the world is being destroyed");
        return TR_NO_OBJ;
    }
    l->things.at[l->spawned++].obj = root.obj;
    while ((size_t)l->middle < l->map->layer_count &&
           !tr_property_bool(l->map->layers[l->middle].properties, "y_sort", false))
        l->middle++;
    branch *layers = tr_alloc(l->map->layer_count * sizeof *layers);
    for (size_t i = 0; i < l->map->layer_count; i++) {
        int parent = l->map->layers[i].parent;
        layers[i] = spawn_layer(l, (int32_t)i, parent < 0 ? &root : &layers[parent]);
    }
    tr_free(layers);
    for (size_t i = 0; i < l->things.count; i++) tr_class_apply(&l->classes, &l->things.at[i]);
    return root.obj;
}

tr_obj tr_tilemap_load(tr_world *w, const char *path, tr_error *error) {
    tr_assets *assets = tr_world_assets(w);
    TR_ASSERT(assets, "tr_tilemap_load: the world has no asset cache; call tr_world_set_assets first");
    tr_error failure;
    loading l = {.w = w, .root.file = {tr_assets_path(assets, path)}};
    l.map = tr_assets_tiled(assets, l.root.file, &failure);
    const tr_obj map = l.map && check_map(&l, &failure) ? spawn_map(&l, &failure) : TR_NO_OBJ;
    tr_array_free(&l.things);
    tr_map_free(&l.classes.ids);
    if (tr_same(map, TR_NO_OBJ))
        tr_error_set(error, *failure.file ? failure.file : path, failure.line, failure.column, "%s", failure.message);
    return map;
}

const tr_tiled_map *tr_tilemap_data(const tr_world *w, tr_obj map) {
    const tr_tilemap *root = tr_get(w, map, tr_tilemap);
    return root ? tr_assets_tiled(tr_world_assets(w), root->file, NULL) : NULL;
}
