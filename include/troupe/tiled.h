// Maps from the Tiled editor, as plain data. tilemap.h brings one into a world.
//
// Everything here is as Tiled has it: in pixels, y down. It belongs to the cache and never changes, so any thread may
// read it. No text is NULL: what a file leaves out is "".
#ifndef TROUPE_TILED_H
#define TROUPE_TILED_H

#include <troupe/assets.h>

TR_BEGIN_C_

// ---- Properties ----

typedef struct tr_property tr_property;

/// Custom properties. Inherited ones, from an object's template and tile, are in the list too.
typedef struct tr_properties {
    const tr_property *at;
    size_t count;
} tr_properties;

/// The types that Tiled has for a property.
typedef enum tr_property_kind {
    TR_PROPERTY_STRING,
    TR_PROPERTY_INT,
    TR_PROPERTY_FLOAT,
    TR_PROPERTY_BOOL,
    TR_PROPERTY_COLOR,
    TR_PROPERTY_FILE,
    TR_PROPERTY_OBJECT,
    TR_PROPERTY_CLASS,
    TR_PROPERTY_LIST,
} tr_property_kind;

/// A custom property. Its kind says which member has the value.
struct tr_property {
    const char *name;
    tr_property_kind kind;
    const char *custom_type; ///< The name of its enum or class.
    const char *text;        ///< A string, or a file's path relative to the cache's root.
    double number;           ///< An int, a float, a bool, or an object's id.
    tr_color color;
    tr_properties members; ///< Those of a class, or the items of a list, which have no names.
    const char *file;      ///< Where its value is written, for a game's own errors.
    int line, column;
};

/// The property called `name`, or NULL.
TR_API const tr_property *tr_property_find(tr_properties properties, const char *name);

/// Its value, or `otherwise` if it is absent or, with a warning, of another kind. A number is an int, a float or an
/// object's id; text is a string or a file.
TR_API bool tr_property_bool(tr_properties properties, const char *name, bool otherwise);
TR_API double tr_property_number(tr_properties properties, const char *name, double otherwise);
TR_API const char *tr_property_text(tr_properties properties, const char *name, const char *otherwise);

// ---- Tiles and objects ----

/// A cell holds a tile's id in the map, zero for none, and these flags. The diagonal flip, which swaps x and y, comes
/// before the other two. On a hexagonal map it means a turn of 60 degrees clockwise instead, and turns come last.
#define TR_TILE_FLIP_X 0x80000000u
#define TR_TILE_FLIP_Y 0x40000000u
#define TR_TILE_FLIP_DIAGONAL 0x20000000u
#define TR_TILE_TURN_60 TR_TILE_FLIP_DIAGONAL
#define TR_TILE_TURN_120 0x10000000u
#define TR_TILE_ID_MASK 0x0fffffffu

typedef struct tr_tiled_tile tr_tiled_tile;
typedef struct tr_tiled_tileset tr_tiled_tileset;

/// What an object is.
typedef enum tr_tiled_shape {
    TR_TILED_SHAPE_RECTANGLE,
    TR_TILED_SHAPE_ELLIPSE,
    TR_TILED_SHAPE_POINT,
    TR_TILED_SHAPE_POLYGON,
    TR_TILED_SHAPE_POLYLINE,
    TR_TILED_SHAPE_TEXT,
    TR_TILED_SHAPE_TILE,
    TR_TILED_SHAPE_CAPSULE,
} tr_tiled_shape;

/// What a text object says, and how.
typedef struct tr_tiled_text {
    const char *text, *family;
    float size;
    tr_color color;
    tr_vec2 alignment; ///< In the object's rectangle: (0, 0) is top left, (1, 1) bottom right.
    bool wrap, justify, bold, italic;
} tr_tiled_text;

/// An object of a layer, or a collision shape of a tile.
typedef struct tr_tiled_object {
    int id;
    const char *name, *class_name; ///< A tile object with no class has its tile's.
    tr_tiled_shape kind;
    tr_vec2 position, size; ///< On an isometric map, along the axes of the grid: a cell is `tile_height` each way.
    float rotation;         ///< Degrees, clockwise about `position`.
    float opacity;
    bool visible;
    const tr_tiled_tile *tile; ///< NULL unless it is a tile object.
    uint32_t flips;
    const tr_vec2 *points; ///< Those of a polygon or a polyline, from `position`.
    size_t point_count;
    const tr_tiled_text *text; ///< NULL unless it is a text object.
    tr_properties properties;
    const char *file; ///< Where it is written, for a game's own errors.
    int line, column;
} tr_tiled_object;

/// One step of a tile's animation. One of no milliseconds lasts for ever.
typedef struct tr_tiled_frame {
    const tr_tiled_tile *tile;
    int milliseconds;
} tr_tiled_frame;

/// One tile of a set.
struct tr_tiled_tile {
    uint32_t id; ///< In the map: its set's `first_id` plus its id there.
    const tr_tiled_tileset *tileset;
    const char *class_name;
    tr_texture texture;
    tr_rect source; ///< Its part of the texture.
    tr_properties properties;
    const tr_tiled_object *shapes; ///< Its collision shapes, from its top left corner.
    size_t shape_count;
    const tr_tiled_frame *frames;
    size_t frame_count;
};

/// A set of tiles, as one map uses it.
struct tr_tiled_tileset {
    const char *name, *class_name;
    uint32_t first_id;
    const tr_tiled_tile *tiles; ///< By rising id, which may skip.
    size_t tile_count;
    tr_vec2 tile_size; ///< The greatest width and height among them.
    tr_vec2 offset;    ///< Added to where its tiles are drawn.
    tr_vec2 alignment; ///< Where a tile object's position lies in it: (0, 0) is top left, (1, 1) bottom right.
    tr_vec2 diamond;   ///< If its collision shapes are drawn on an isometric grid, the size of a cell. Else zero.
    bool fit_to_grid;  ///< In a layer its tiles are drawn at the size of a cell.
    bool keep_aspect;  ///< A tile that is drawn at another size keeps its proportions.
    tr_properties properties;
};

// ---- Layers and maps ----

/// What a layer holds.
typedef enum tr_tiled_layer_kind {
    TR_TILED_TILES,
    TR_TILED_OBJECTS,
    TR_TILED_IMAGE,
    TR_TILED_GROUP,
} tr_tiled_layer_kind;

/// The blend modes of a layer that can be drawn.
typedef enum tr_tiled_blend {
    TR_TILED_NORMAL,
    TR_TILED_ADD,
    TR_TILED_MULTIPLY,
    TR_TILED_SCREEN,
    TR_TILED_EXCLUSION,
} tr_tiled_blend;

/// A layer with its own values: those of the groups around it are not worked in.
typedef struct tr_tiled_layer {
    int id;
    const char *name, *class_name;
    tr_tiled_layer_kind kind;
    int parent; ///< The index of its group, or -1.
    bool visible;
    float opacity;
    tr_color tint;
    tr_tiled_blend blend;
    tr_vec2 offset, parallax;
    tr_properties properties;

    int first_column, first_row, columns, rows; ///< Of a tile layer. An infinite map's may start anywhere.
    const uint32_t *cells;                      ///< Row by row, from the top.

    const tr_tiled_object *objects; ///< Of an object layer, in file order.
    size_t object_count;
    bool top_down; ///< They are drawn by rising y, not in file order.

    tr_texture texture; ///< Of an image layer.
    bool repeat_x, repeat_y;
} tr_tiled_layer;

/// The shape of a grid. Both an isometric and a staggered one have diamonds for cells: the first is one large diamond,
/// and the second a rectangle in which every other row or column is shifted, as with hexagons.
TR_ENUM(tr_orientation, TR_ORIENTATION_ORTHOGONAL, TR_ORIENTATION_ISOMETRIC, TR_ORIENTATION_STAGGERED,
        TR_ORIENTATION_HEXAGONAL);

/// All that a map's file says.
typedef struct tr_tiled_map {
    const char *class_name;
    tr_orientation orientation;
    int columns, rows, tile_width, tile_height;
    tr_vec2 size;                 ///< Of the upright box around its grid, whose top left corner is (0, 0).
    int hex_side;                 ///< The length of a hexagon's upright or level sides.
    bool stagger_x, stagger_even; ///< Columns are shifted, not rows; and the even ones, not the odd.
    bool infinite;
    bool draws_leftward, draws_upward; ///< The order in which cells are drawn.
    tr_color background;               ///< Zero if it has none.
    tr_vec2 parallax_origin;
    const tr_tiled_layer *layers; ///< From the back, each group before its members.
    size_t layer_count;
    const tr_tiled_tileset *const *tilesets;
    size_t tileset_count;
    tr_properties properties;
} tr_tiled_map;

/// The most cells on a layer's side and in all of a map's layers; the most tiles in all its sets; the most sets and
/// layers; and the deepest that groups, or class properties, may nest.
enum {
    TR_TILED_MAX_SIDE = 1 << 16,
    TR_TILED_MAX_CELLS = 1 << 26,
    TR_TILED_MAX_TILES = 1 << 20,
    TR_TILED_MAX_TILESETS = 1 << 12,
    TR_TILED_MAX_LAYERS = 1 << 12,
    TR_TILED_MAX_DEPTH = 64,
};

/// A reference to a map file.
TR_ASSET(tr_tiled_file);

/// The tile that a cell shows, whatever its flips. NULL for an empty cell, or an id that no set has.
TR_API const tr_tiled_tile *tr_tiled_tile_of(const tr_tiled_map *map, uint32_t cell);

TR_END_C_

#endif
