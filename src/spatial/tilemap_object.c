// Handing a map's objects and tiles to the game, with their shapes in units.
#include "spatial/tilemap_object.h"

#include "assets/tiled_lattice.h"
#include "base/array.h"
#include "spatial/placement.h"

// ---- Pictures ----

float tr_object_angle(const tr_tiled_object *object) {
    return -object->rotation * (TR_PI / 180);
}

// A tile object's picture, in pixels from its position, y down and unturned.
static tr_rect picture_of(const tr_tiled_object *object) {
    tr_rect picture = tr_tile_picture(object->tile, object->size);
    picture.x -= object->tile->tileset->alignment.x * object->size.x;
    picture.y -= object->tile->tileset->alignment.y * object->size.y;
    return picture;
}

tr_sprite tr_object_sprite(const tr_tiled_object *object, float pixels_per_unit) {
    tr_rect picture = picture_of(object), source = object->tile->source;
    tr_sprite sprite = tr_value(tr_sprite, .texture = object->tile->texture, .source = source);
    sprite.flip_x = object->flips & TR_TILE_FLIP_X;
    sprite.flip_y = object->flips & TR_TILE_FLIP_Y;
    sprite.flip_diagonal = object->flips & TR_TILE_FLIP_DIAGONAL;
    if (picture.width != source.width || picture.height != source.height || sprite.flip_diagonal)
        sprite.size = tr_v2(picture.width / pixels_per_unit, picture.height / pixels_per_unit);
    if (picture.width != 0 && picture.height != 0)
        sprite.pivot = tr_v2(0 - picture.x / picture.width, 1 + picture.y / picture.height);
    return sprite;
}

// ---- Shapes ----

typedef TR_ARRAY(tr_vec2) point_list;

// Clockwise where y is down. Quarter turns are exact, so that a turned box lines up with the grid.
static tr_vec2 turn(tr_vec2 point, float degrees) {
    float c = tr_cos(degrees * (TR_PI / 180)), s = tr_sin(degrees * (TR_PI / 180));
    if (floorf(degrees / 90) * 90 == degrees) c = floorf(c + 0.5f), s = floorf(s + 0.5f);
    return tr_v2(point.x * c - point.y * s, point.x * s + point.y * c);
}

static void add_corners(point_list *points, tr_rect box) {
    tr_array_push(points, tr_v2(box.x, box.y));
    tr_array_push(points, tr_v2(box.x + box.width, box.y));
    tr_array_push(points, tr_v2(box.x + box.width, box.y + box.height));
    tr_array_push(points, tr_v2(box.x, box.y + box.height));
}

// Appends the points of `shape`, from its position and unturned, and gives how many.
static size_t add_outline(point_list *points, const tr_tiled_object *shape) {
    size_t first = points->count;
    for (size_t i = 0; i < shape->point_count; i++) tr_array_push(points, shape->points[i]);
    if (shape->kind == TR_SHAPE_POINT) tr_array_push(points, tr_v2(0, 0));
    if (points->count == first) add_corners(points, tr_box(0, 0, shape->size.x, shape->size.y));
    return points->count - first;
}

// Lays the last `count` points, which are those of `shape`, on an isometric grid. Text stays upright.
static void slant(point_list *points, size_t count, const tr_tiled_object *shape, tr_vec2 cell) {
    for (size_t i = points->count - count; shape->kind != TR_SHAPE_TEXT && i < points->count; i++)
        points->at[i] = tr_isometric_step(points->at[i], cell);
}

// Where a collision shape is in its tile's picture. An isometric grid's one cell lies where the tile would stand on it.
static tr_vec2 position_in(const tr_tiled_tile *tile, const tr_tiled_object *shape) {
    const tr_vec2 cell = tile->tileset->diamond;
    if (cell.x == 0) return shape->position;
    const tr_vec2 top = tr_vec2_sub(tr_v2(cell.x / 2, tile->source.height - cell.y), tile->tileset->offset);
    return tr_vec2_add(top, tr_isometric_step(shape->position, cell));
}

// As add_outline, for a collision shape of `tile`, where that is drawn in `picture` with `flips`.
static size_t add_tile_outline(point_list *points, const tr_tiled_object *shape, const tr_tiled_tile *tile,
                               tr_rect picture, uint32_t flips) {
    size_t count = add_outline(points, shape);
    if (tile->tileset->diamond.x != 0) slant(points, count, shape, tile->tileset->diamond);
    tr_vec2 size = tr_v2(tr_max(tile->source.width, 1), tr_max(tile->source.height, 1));
    if (flips & TR_TILE_FLIP_DIAGONAL) size = tr_v2(size.y, size.x);
    for (size_t i = points->count - count; i < points->count; i++) {
        tr_vec2 p = tr_vec2_add(position_in(tile, shape), turn(points->at[i], shape->rotation));
        if (flips & TR_TILE_FLIP_DIAGONAL) p = tr_v2(p.y, p.x);
        if (flips & TR_TILE_FLIP_X) p.x = size.x - p.x;
        if (flips & TR_TILE_FLIP_Y) p.y = size.y - p.y;
        points->at[i] = tr_v2(picture.x + p.x * (picture.width / size.x), picture.y + p.y * (picture.height / size.y));
    }
    return count;
}

static tr_rect box_around(const tr_vec2 *points, size_t count) {
    tr_vec2 low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        low = tr_v2(tr_min(low.x, points[i].x), tr_min(low.y, points[i].y));
        high = tr_v2(tr_max(high.x, points[i].x), tr_max(high.y, points[i].y));
    }
    return tr_box(low.x, low.y, high.x - low.x, high.y - low.y);
}

// ---- Visiting objects ----

typedef struct visit {
    const tr_tiled_map *map;
    float pixels_per_unit;
    point_list points; // those of the shapes, in order, and then the corners of a tile object's picture
    TR_ARRAY(tr_tilemap_shape) shapes;
} visit;

static void outline_object(visit *v, const tr_tiled_object *data) {
    v->points.count = v->shapes.count = 0;
    if (!data->tile) {
        size_t count = add_outline(&v->points, data);
        if (v->map->orientation == TR_ORIENTATION_ISOMETRIC)
            slant(&v->points, count, data, tr_v2((float)v->map->tile_width, (float)v->map->tile_height));
        tr_array_push(&v->shapes, (tr_tilemap_shape){.kind = data->kind, .point_count = count, .data = data});
        return;
    }
    for (size_t i = 0; i < data->tile->shape_count; i++) {
        const tr_tiled_object *shape = &data->tile->shapes[i];
        size_t count = add_tile_outline(&v->points, shape, data->tile, picture_of(data), data->flips);
        tr_array_push(&v->shapes, (tr_tilemap_shape){.kind = shape->kind, .point_count = count, .data = shape});
    }
    add_corners(&v->points, picture_of(data));
}

static void measure(visit *v, tr_tilemap_object *object, tr_vec2 origin) {
    outline_object(v, object->data);
    for (size_t i = 0; i < v->points.count; i++) {
        tr_vec2 p = turn(v->points.at[i], object->data->rotation);
        v->points.at[i] = tr_v2(p.x / v->pixels_per_unit - origin.x, 0 - p.y / v->pixels_per_unit - origin.y);
    }
    size_t used = 0;
    for (size_t i = 0; i < v->shapes.count; used += v->shapes.at[i++].point_count) {
        v->shapes.at[i].points = v->points.at + used;
        v->shapes.at[i].box = box_around(v->points.at + used, v->shapes.at[i].point_count);
    }
    object->shapes = v->shapes.at;
    object->shape_count = v->shapes.count;
    object->box = box_around(v->points.at, used ? used : v->points.count);
    object->bounds = object->data->tile ? box_around(v->points.at + used, 4) : object->box;
}

tr_rect tr_object_box(const tr_tiled_map *map, const tr_tiled_object *object, float pixels_per_unit) {
    visit v = {.map = map, .pixels_per_unit = pixels_per_unit};
    tr_tilemap_object measured = {.data = object};
    measure(&v, &measured, tr_v2(0, 0));
    tr_array_free(&v.points);
    tr_array_free(&v.shapes);
    return measured.box;
}

// What an object of the map came from, or NULL. An entry may be out of date if it was saved in a scene.
static const tr_tiled_layer *layer_of(const tr_tiled_map *data, const tr_tilemap_entry *entry) {
    return entry && (size_t)entry->layer < data->layer_count ? &data->layers[entry->layer] : NULL;
}

static const tr_tiled_object *object_of(const tr_tiled_map *data, const tr_tilemap_entry *entry) {
    const tr_tiled_layer *layer = layer_of(data, entry);
    return layer && (size_t)entry->index < layer->object_count ? &layer->objects[entry->index] : NULL;
}

// The next object of the map's subtree, less any other map that was put under it.
static tr_obj next_in_map(const tr_world *w, tr_obj o, tr_obj map) {
    o = tr_next_within(w, o, map);
    while (tr_has(w, o, tr_tilemap)) {
        while (!tr_same(o, map) && !tr_alive(w, tr_next_sibling(w, o))) o = tr_parent(w, o);
        o = tr_same(o, map) ? TR_NO_OBJ : tr_next_sibling(w, o);
    }
    return o;
}

bool tr_tilemap_visit(tr_world *w, tr_obj map, tr_tilemap_visitor *visitor, void *context) {
    const tr_tiled_map *data = tr_tilemap_data(w, map);
    if (!data) return true;
    TR_ARRAY(tr_obj) objects = {0}; // listed first, since the visitor may rearrange them
    for (tr_obj o = map; tr_alive(w, o); o = next_in_map(w, o, map)) tr_array_push(&objects, o);

    visit v = {.map = data, .pixels_per_unit = tr_get(w, map, tr_tilemap)->pixels_per_unit};
    bool going = true;
    for (size_t i = 0; going && i < objects.count; i++) {
        const tr_tilemap_entry *entry = tr_get(w, objects.at[i], tr_tilemap_entry);
        tr_tilemap_object object = {.obj = objects.at[i], .data = object_of(data, entry)};
        if (!object.data) continue;
        object.layer = layer_of(data, entry);
        object.name = object.data->name;
        object.class_name = object.data->class_name;
        object.properties = object.data->properties;
        measure(&v, &object, entry->origin);
        going = visitor(w, &object, context);
    }
    tr_array_free(&objects);
    tr_array_free(&v.points);
    tr_array_free(&v.shapes);
    return going;
}

static void shift(tr_rect *box, tr_vec2 origin) {
    box->x -= origin.x;
    box->y -= origin.y;
}

static void shift_pivot(tr_sprite *sprite, tr_vec2 by) {
    float width = sprite->size.x != 0 ? sprite->size.x : sprite->source.width / sprite->pixels_per_unit;
    float height = sprite->size.y != 0 ? sprite->size.y : sprite->source.height / sprite->pixels_per_unit;
    if (width != 0 && height != 0) sprite->pivot = tr_vec2_add(sprite->pivot, tr_v2(by.x / width, by.y / height));
}

void tr_tilemap_set_origin(tr_world *w, tr_tilemap_object *object, tr_vec2 origin) {
    tr_tilemap_entry *entry = tr_mut(w, object->obj, tr_tilemap_entry);
    if (!entry) return;
    entry->origin = tr_vec2_add(entry->origin, origin);
    tr_translate(w, object->obj, tr_v3(origin.x, origin.y, 0));
    tr_sprite *sprite = tr_mut(w, object->obj, tr_sprite);
    if (sprite) shift_pivot(sprite, turn(origin, object->data->rotation));

    shift(&object->bounds, origin);
    shift(&object->box, origin);
    for (size_t i = 0; i < object->shape_count; i++) {
        tr_tilemap_shape *shape = &object->shapes[i];
        shift(&shape->box, origin);
        for (size_t j = 0; j < shape->point_count; j++) shape->points[j] = tr_vec2_sub(shape->points[j], origin);
    }
}

tr_obj tr_tilemap_find(const tr_world *w, tr_obj map, int id) {
    const tr_tiled_map *data = tr_tilemap_data(w, map);
    for (tr_obj o = map; data && id != 0 && tr_alive(w, o); o = next_in_map(w, o, map)) {
        const tr_tiled_object *object = object_of(data, tr_get(w, o, tr_tilemap_entry));
        if (object && object->id == id) return o;
    }
    return TR_NO_OBJ;
}

// ---- Asking about tiles ----

// The part of a cell that is around the tile's collision shapes.
static tr_rect box_in_cell(point_list *points, const tr_tiled_map *data, const tr_tiled_tile *tile) {
    points->count = 0;
    for (size_t i = 0; i < tile->shape_count; i++)
        add_tile_outline(points, &tile->shapes[i], tile, tr_tile_picture_in_cell(data, tile), 0);
    if (points->count == 0) return tr_box(0, 0, 1, 1);
    for (size_t i = 0; i < points->count; i++) {
        tr_vec2 p = points->at[i];
        points->at[i] =
            tr_v2(tr_clamp(p.x / (float)data->tile_width, 0, 1), tr_clamp(1 - p.y / (float)data->tile_height, 0, 1));
    }
    return box_around(points->at, points->count);
}

void tr_tilemap_set_rules(tr_world *w, tr_obj map, tr_tile_reader *reader, void *context) {
    const tr_tiled_map *data = tr_tilemap_data(w, map);
    point_list points = {0};
    for (tr_obj o = map; data && tr_alive(w, o); o = next_in_map(w, o, map)) {
        const tr_tiled_layer *layer = layer_of(data, tr_get(w, o, tr_tilemap_entry));
        tr_tile_layer *tiles = tr_mut(w, o, tr_tile_layer);
        if (!layer || !tiles) continue;
        tr_list_resize(w, &tiles->rules, tr_tile_rule, 0);
        for (size_t i = 0; i < data->tileset_count; i++) {
            for (size_t j = 0; j < data->tilesets[i]->tile_count; j++) {
                const tr_tiled_tile *tile = &data->tilesets[i]->tiles[j];
                if (tr_tiled_tile_of(data, tile->id) != tile) continue; // a later set has taken its id
                tr_tile_rule rule = {.id = tile->id, .box = box_in_cell(&points, data, tile)};
                reader(&rule, tile, layer, context);
                if (rule.terrain != TR_TERRAIN_EMPTY || rule.trigger) tr_tile_set_rule(w, o, rule);
            }
        }
    }
    tr_array_free(&points);
}
