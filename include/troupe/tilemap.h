// Tiled maps in a world: layers and objects become game objects, and their classes components or prefabs. A
// game that wants more says what they mean:
//
//     tr_obj map = tr_tilemap_load(w, "levels/cave.tmj", &error);
//     tr_tilemap_set_rules(w, map, read_tile, NULL);
//     tr_tilemap_visit(w, map, read_object, NULL);
//
// Here y is up and lengths are units, with the map's bottom left corner at its root object. A unit is as many pixels as
// the map's property `pixels_per_unit` says, or else the height of a tile. The calls belong to the thread that has the
// world.
#ifndef TROUPE_TILEMAP_H
#define TROUPE_TILEMAP_H

#include <troupe/body.h>
#include <troupe/effect.h>
#include <troupe/tiled.h>

TR_BEGIN_C_

// ---- Maps ----

/// On a map's root object.
TR_BUILTIN_STRUCT(tr_tilemap,
    (tr_tiled_file, file)
    (float,         pixels_per_unit, .init = 16)
    (tr_rect,       bounds,          .doc = "Its grid, from the root object: what a camera should keep to")
    (tr_color,      background,      .doc = "Zero if it has none")
);

/// Loads a map through the world's asset cache; `path` is absolute or relative to its root. Gives a root object whose
/// children are the layers, and theirs the objects, each with its name and a transform; a tile object also has a
/// sprite. What Tiled hides is not drawn, but is active. On failure it gives zero and an error, and changes nothing.
///
/// A class that names a component adds it, with the fields that properties name, and a `prefab` property makes the
/// object an instance of one from the world's prefab cache. docs/tiled.md has the rules.
///
/// Each layer has a draw layer of its own, the front one -1: what a game adds is in front unless it says otherwise.
/// But layers with the property `y_sort` share the draw layer 0, and those in front of them count up from there.
TR_API tr_obj tr_tilemap_load(tr_world *w, const char *path, tr_error *error);

/// What the map's file says, its own properties included. NULL if `map` is no map's root.
TR_API const tr_tiled_map *tr_tilemap_data(const tr_world *w, tr_obj map);

// ---- Objects ----

/// On each of a map's layers and objects: where it is in the map's data.
TR_BUILTIN_STRUCT(tr_tilemap_entry,
    (int32_t, layer)
    (int32_t, index,  .init = -1, .doc = "Among the layer's objects. The layer itself has -1")
    (tr_vec2, origin, .doc = "How far tr_tilemap_set_origin has moved its origin")
);

/// One picture of a tile's animation.
TR_BUILTIN_STRUCT(tr_tile_frame, (tr_texture, texture) (tr_rect, source) (int32_t, milliseconds, .min = 0));

/// On an object whose tile is animated: it sets the picture of the sprite by the world's tick count, in step with the
/// same tile in a layer. Remove it to animate the sprite some other way.
TR_BUILTIN_STRUCT(tr_tile_animation, (tr_list(tr_tile_frame), frames));

/// A collision shape as bodies see it: from the object's origin, with its size, flips and rotation worked in.
typedef struct tr_tilemap_shape {
    tr_tiled_shape kind;
    tr_rect box;     ///< The upright box around it.
    tr_vec2 *points; ///< A rectangle's, an ellipse's or a capsule's are the four corners.
    size_t point_count;
    const tr_tiled_object *data; ///< Its name, class and properties.
} tr_tilemap_shape;

/// An object of a map, as a game meets it. It lasts for one call of the visitor.
typedef struct tr_tilemap_object {
    tr_obj obj; ///< Its origin is the point that Tiled shows as its position.
    const char *name, *class_name;
    tr_properties properties;
    tr_rect bounds; ///< The upright box around all of it, from its origin.
    tr_rect box;    ///< The one around its shapes; or `bounds`, if it has none.
    tr_tilemap_shape
        *shapes; ///< A tile object has its tile's collision shapes, and any other object is its own one shape.
    size_t shape_count;
    const tr_tiled_object *data;
    const tr_tiled_layer *layer;
} tr_tilemap_object;

/// Gives false to end the visit. It may change the world in any way that a hook may.
typedef bool tr_tilemap_visitor(void *context, tr_world *w, tr_tilemap_object *object);

/// Calls `visitor` for each of the map's living objects, in file order. Gives false if it did.
TR_API bool tr_tilemap_visit(tr_world *w, tr_obj map, tr_tilemap_visitor *visitor, void *context);

/// From a visitor: moves the object's origin to `origin`, a point from the old one, such as the middle of its feet. Its
/// picture and its shapes stay where they are in the world, and `object` is brought up to date.
TR_API void tr_tilemap_set_origin(tr_world *w, tr_tilemap_object *object, tr_vec2 origin);

/// The map's object with this id in Tiled, which is what an object property holds. Zero if there is none.
TR_API tr_obj tr_tilemap_find(const tr_world *w, tr_obj map, int id);

// ---- Tile layers ----

/// What a tile is to bodies, before the flips of its cell. A slope that is flipped upside down is a sloping ceiling.
TR_BUILTIN_STRUCT(tr_tile_rule,
    (uint32_t,   id,      .doc = "The tile's id in the map")
    (tr_terrain, terrain)
    (float,      left,    .min = 0, .max = 1, .doc = "A slope's height at each side, as a part of the box's")
    (float,      right,   .min = 0, .max = 1)
    (uint32_t,   trigger, .doc = "The layers of its tr_overlap events, or zero for none")
    (tr_rect,    box,     .init = tr_rect_of(0, 0, 1, 1), .doc = "The part of the cell that it fills, from 0 to 1")
);

/// The most corners that a collision shape of a tile has to bodies, and how many cells it may reach beyond its own.
enum { TR_TILE_MAX_CORNERS = 64, TR_TILE_MAX_REACH = 16 };

/// The engine's: a collision shape that stands in for the box of a tile's rule. It is in units, from the bottom left
/// corner of the box around the cell.
TR_BUILTIN_STRUCT(tr_tile_outline,
    (uint32_t, id)
    (uint32_t, first, .doc = "Among the layer's corners")
    (uint32_t, count, .max = TR_TILE_MAX_CORNERS)
    (bool,     open,  .doc = "It is a line, with no inside")
    (tr_rect,  frame, .doc = "The tile's picture, within which a cell's flips mirror it")
);

/// A grid of tiles, with the bottom left corner of the box around it at its object. Bodies take no notice of its
/// rotation and scale.
TR_BUILTIN_STRUCT(tr_tile_layer,
    (tr_tiled_file,         file,       .doc = "The map whose tiles it shows")
    (int32_t,               columns,    .min = 0, .max = TR_TILED_MAX_SIDE)
    (int32_t,               rows,       .min = 0, .max = TR_TILED_MAX_SIDE)
    (tr_vec2,               cell_size,  .init = tr_v2(1, 1))
    (tr_list(uint32_t),     cells,      .doc = "Row by row, from the bottom")
    (tr_list(tr_tile_rule), rules,      .doc = "By rising id. A tile with none is nothing to bodies")
    (tr_list(tr_tile_outline), outlines, .doc = "By rising id")
    (tr_list(tr_vec2),      corners)
    (float,                 reach,      .min = 0, .doc = "The most units that an outline lies beyond its cell")
    (uint32_t,              layers,     .init = 1, .doc = "The layers that its terrain is on")
    (bool,                  visible,    .init = true)
    (tr_color,              tint,       .init = tr_rgb(1, 1, 1))
    (int32_t,               draw_layer, .doc = "As a sprite's layer")
    (bool,                  y_sort,     .doc = "Each row is sorted among the sprites that have y_sort")
    (tr_blend_mode,         blend)
    (tr_orientation,        orientation)
    (bool,                  stagger_x,  .doc = "Every other column is shifted, not every other row")
    (bool,                  stagger_even, .doc = "The first from the left or the top is shifted")
    (float,                 hex_side,   .min = 0, .doc = "The length of a hexagon's upright or level sides")
);

/// Says what `tile` is in `layer`. `rule` comes empty, with the box around the tile's collision shapes if it has any.
/// A solid tile or a mere trigger whose box is left alone has those shapes as they were drawn.
typedef void tr_tile_reader(void *context, tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer);

/// Asks `reader` about every tile of the map's sets for each tile layer, and keeps the answers in the layers. With
/// no `reader`, the tiles that have collision shapes are solid.
TR_API void tr_tilemap_set_rules(tr_world *w, tr_obj map, tr_tile_reader *reader, void *context);

/// Adds a rule to one layer, or replaces the one with its id, along with that tile's outlines.
TR_API void tr_tile_set_rule(tr_world *w, tr_obj layer, tr_tile_rule rule);

/// A cell: a tile's id and its flips. Row 0 is Tiled's last. Outside the layer, reading gives zero and writing false.
TR_API uint32_t tr_tile_get(const tr_world *w, tr_obj layer, int column, int row);
TR_API bool tr_tile_set(tr_world *w, tr_obj layer, int column, int row, uint32_t cell);

/// Finds the cell at a point of the world. False, with nothing stored, outside the layer.
TR_API bool tr_tile_locate(const tr_world *w, tr_obj layer, tr_vec2 point, int *column, int *row);

/// The middle of a cell in the world, for any column and row. Zero if `layer` has no tiles.
TR_API tr_vec2 tr_tile_center(const tr_world *w, tr_obj layer, int column, int row);

TR_END_C_

#endif
