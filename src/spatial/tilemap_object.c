// Handing a map's objects to the game, with their shapes in units.
#include "spatial/tilemap_object.h"

#include "spatial/placement.h"
#include "spatial/tilemap_shape.h"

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

// ---- Visiting objects ----

typedef struct visit {
    const tr_tiled_map *map;
    float pixels_per_unit;
    tr_outline points; // those of the shapes, in order, and then the corners of a tile object's picture
    TR_ARRAY(tr_tilemap_shape) shapes;
} visit;

static void outline_object(visit *v, const tr_tiled_object *data) {
    v->points.count = v->shapes.count = 0;
    if (!data->tile) {
        size_t count = tr_outline_add_shape(&v->points, data, false);
        if (v->map->orientation == TR_ORIENTATION_ISOMETRIC)
            tr_outline_slant(&v->points, count, data, tr_v2((float)v->map->tile_width, (float)v->map->tile_height));
        tr_array_push(&v->shapes, (tr_tilemap_shape){.kind = data->kind, .point_count = count, .data = data});
        return;
    }
    for (size_t i = 0; i < data->tile->shape_count; i++) {
        const tr_tiled_object *shape = &data->tile->shapes[i];
        size_t count = tr_outline_add_tile_shape(&v->points, shape, data->tile, picture_of(data), data->flips, false);
        tr_array_push(&v->shapes, (tr_tilemap_shape){.kind = shape->kind, .point_count = count, .data = shape});
    }
    tr_outline_add_corners(&v->points, picture_of(data));
}

static void measure(visit *v, tr_tilemap_object *object, tr_vec2 origin) {
    outline_object(v, object->data);
    for (size_t i = 0; i < v->points.count; i++) {
        tr_vec2 p = tr_turn(v->points.at[i], object->data->rotation);
        v->points.at[i] = tr_v2(p.x / v->pixels_per_unit - origin.x, 0 - p.y / v->pixels_per_unit - origin.y);
    }
    size_t used = 0;
    for (size_t i = 0; i < v->shapes.count; used += v->shapes.at[i++].point_count) {
        v->shapes.at[i].points = v->points.at + used;
        v->shapes.at[i].box = tr_box_around(v->points.at + used, v->shapes.at[i].point_count);
    }
    object->shapes = v->shapes.at;
    object->shape_count = v->shapes.count;
    object->box = tr_box_around(v->points.at, used ? used : v->points.count);
    object->bounds = object->data->tile ? tr_box_around(v->points.at + used, 4) : object->box;
}

tr_rect tr_object_box(const tr_tiled_map *map, const tr_tiled_object *object, float pixels_per_unit) {
    visit v = {.map = map, .pixels_per_unit = pixels_per_unit};
    tr_tilemap_object measured = {.data = object};
    measure(&v, &measured, tr_v2(0, 0));
    tr_array_free(&v.points);
    tr_array_free(&v.shapes);
    return measured.box;
}

const tr_tiled_layer *tr_tilemap_layer_of(const tr_tiled_map *data, const tr_tilemap_entry *entry) {
    return entry && (size_t)entry->layer < data->layer_count ? &data->layers[entry->layer] : NULL;
}

static const tr_tiled_object *object_of(const tr_tiled_map *data, const tr_tilemap_entry *entry) {
    const tr_tiled_layer *layer = tr_tilemap_layer_of(data, entry);
    return layer && (size_t)entry->index < layer->object_count ? &layer->objects[entry->index] : NULL;
}

tr_obj tr_tilemap_next(const tr_world *w, tr_obj o, tr_obj map) {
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
    for (tr_obj o = map; tr_alive(w, o); o = tr_tilemap_next(w, o, map)) tr_array_push(&objects, o);

    visit v = {.map = data, .pixels_per_unit = tr_get(w, map, tr_tilemap)->pixels_per_unit};
    bool going = true;
    for (size_t i = 0; going && i < objects.count; i++) {
        const tr_tilemap_entry *entry = tr_get(w, objects.at[i], tr_tilemap_entry);
        tr_tilemap_object object = {.obj = objects.at[i], .data = object_of(data, entry)};
        if (!object.data) continue;
        object.layer = tr_tilemap_layer_of(data, entry);
        object.name = object.data->name;
        object.class_name = object.data->class_name;
        object.properties = object.data->properties;
        measure(&v, &object, entry->origin);
        going = visitor(context, w, &object);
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
    const tr_vec2 by = tr_turn(origin, object->data->rotation);
    if (sprite) shift_pivot(sprite, by);
    tr_transform *words = object->data->text ? tr_mut(w, tr_first_child(w, object->obj), tr_transform) : NULL;
    if (words) words->position = tr_vec3_sub(words->position, tr_v3(by.x, by.y, 0));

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
    for (tr_obj o = map; data && id != 0 && tr_alive(w, o); o = tr_tilemap_next(w, o, map)) {
        const tr_tiled_object *object = object_of(data, tr_get(w, o, tr_tilemap_entry));
        if (object && object->id == id) return o;
    }
    return TR_NO_OBJ;
}
