// How a Tiled object looks in a world.
#ifndef TROUPE_SPATIAL_TILEMAP_OBJECT_H
#define TROUPE_SPATIAL_TILEMAP_OBJECT_H

#include <troupe/sprite.h>
#include <troupe/tilemap.h>

/// Its rotation in radians, anticlockwise.
float tr_object_angle(const tr_tiled_object *object);

/// The sprite that shows a tile object as Tiled does, from its position.
tr_sprite tr_object_sprite(const tr_tiled_object *object, float pixels_per_unit);

/// The box that a visitor would be given.
tr_rect tr_object_box(const tr_tiled_map *map, const tr_tiled_object *object, float pixels_per_unit);

#endif
