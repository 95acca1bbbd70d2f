// Asking a game what its tiles are to bodies, and keeping the answers in the layers along with the collision shapes.
#include "assets/tiled_lattice.h"
#include "spatial/placement.h"
#include "spatial/tilemap_object.h"
#include "spatial/tilemap_shape.h"

typedef struct ruling {
    tr_world *w;
    const tr_tiled_map *map;
    tr_vec2 cell; // in pixels
    tr_tile_reader *reader;
    void *context;
    tr_obj layer;
    tr_outline points;
} ruling;

// Makes `points` those of one shape, in pixels from the cell's bottom left corner and with y up.
static void trace(ruling *r, const tr_tiled_tile *tile, const tr_tiled_object *shape) {
    r->points.count = 0;
    tr_outline_add_tile_shape(&r->points, shape, tile, tr_tile_picture_in_cell(r->map, tile), 0, true);
    for (size_t i = 0; i < r->points.count; i++) r->points.at[i].y = (float)r->map->tile_height - r->points.at[i].y;
}

// The part of a cell that is around the tile's collision shapes.
static tr_rect box_in_cell(ruling *r, const tr_tiled_tile *tile) {
    tr_vec2 low = tr_v2(1, 1), high = tr_v2(0, 0);
    for (size_t i = 0; i < tile->shape_count; i++) {
        trace(r, tile, &tile->shapes[i]);
        for (size_t j = 0; j < r->points.count; j++) {
            const float x = tr_clamp(r->points.at[j].x / r->cell.x, 0, 1),
                        y = tr_clamp(r->points.at[j].y / r->cell.y, 0, 1);
            low = tr_v2(tr_min(low.x, x), tr_min(low.y, y));
            high = tr_v2(tr_max(high.x, x), tr_max(high.y, y));
        }
    }
    return tile->shape_count ? tr_rect_of(low.x, low.y, high.x - low.x, high.y - low.y) : tr_rect_of(0, 0, 1, 1);
}

// The commonest shape of all needs no outline.
static bool is_its_box(const ruling *r, const tr_tiled_tile *tile) {
    const tr_tiled_object *shape = tile->shapes;
    const tr_rect picture = tr_tile_picture_in_cell(r->map, tile);
    return r->map->orientation == TR_ORIENTATION_ORTHOGONAL && tile->shape_count == 1 &&
           shape->kind == TR_TILED_SHAPE_RECTANGLE && shape->rotation == 0 && tile->tileset->diamond.x == 0 &&
           picture.x == 0 && picture.y == 0 && picture.width == r->cell.x && picture.height == r->cell.y &&
           r->cell.x == r->cell.y;
}

// How far beyond its cell a point of a picture can come, whatever the flips and turns.
static float reach_of(const ruling *r, tr_vec2 point, tr_rect frame) {
    const tr_vec2 middle = tr_v2(frame.x + frame.width / 2, frame.y + frame.height / 2),
                  arm = tr_vec2_sub(point, middle);
    const bool turns = r->map->orientation == TR_ORIENTATION_HEXAGONAL;
    const float length =
        turns ? tr_vec2_length(arm) : tr_max(fabsf(arm.x), fabsf(arm.y)) + fabsf(frame.width - frame.height) / 2;
    return length + tr_max(tr_max(-middle.x, middle.x - r->cell.x), tr_max(-middle.y, middle.y - r->cell.y));
}

static void keep_outline(ruling *r, const tr_tiled_tile *tile, const tr_tiled_object *shape) {
    trace(r, tile, shape);
    const bool too_fine = r->points.count > TR_TILE_MAX_CORNERS;
    if (too_fine) {
        const tr_rect box = tr_box_around(r->points.at, r->points.count);
        r->points.count = 0;
        tr_outline_add_corners(&r->points, box);
    }
    tr_tile_layer *layer = tr_mut(r->w, r->layer, tr_tile_layer);
    const tr_vec2 unit = tr_v2(layer->cell_size.x / r->cell.x, layer->cell_size.y / r->cell.y);
    tr_rect frame = tr_tile_frame_in_cell(r->map, tile);
    frame.y = (float)r->map->tile_height - frame.y - frame.height;
    const tr_tile_outline outline = {
        .id = tile->id,
        .first = layer->corners.count,
        .count = (uint32_t)r->points.count,
        .open = shape->kind == TR_TILED_SHAPE_POLYLINE && !too_fine,
        .frame = {frame.x * unit.x, frame.y * unit.y, frame.width * unit.x, frame.height * unit.y},
    };
    tr_list_push(r->w, &layer->outlines, tr_tile_outline, outline);
    for (size_t i = 0; i < r->points.count; i++) {
        const tr_vec2 p = r->points.at[i];
        tr_list_push(r->w, &layer->corners, tr_vec2, tr_v2(p.x * unit.x, p.y * unit.y));
        layer->reach = tr_max(layer->reach, reach_of(r, p, frame) * tr_max(unit.x, unit.y));
    }
}

static void rule_tile(ruling *r, const tr_tiled_tile *tile, const tr_tiled_layer *layer) {
    const tr_rect box = box_in_cell(r, tile);
    tr_tile_rule rule = {.id = tile->id, .box = box};
    if (r->reader)
        r->reader(r->context, &rule, tile, layer);
    else if (tile->shape_count > 0)
        rule.terrain = TR_TERRAIN_SOLID;
    if (rule.terrain == TR_TERRAIN_EMPTY && !rule.trigger) return;
    tr_tile_set_rule(r->w, r->layer, rule);

    const bool left_alone = rule.id == tile->id && rule.box.x == box.x && rule.box.y == box.y &&
                            rule.box.width == box.width && rule.box.height == box.height;
    if (!left_alone || (rule.terrain != TR_TERRAIN_SOLID && rule.terrain != TR_TERRAIN_EMPTY) || is_its_box(r, tile))
        return;
    for (size_t i = 0; i < tile->shape_count; i++) keep_outline(r, tile, &tile->shapes[i]);
}

static void rule_layer(ruling *r, const tr_tiled_layer *layer) {
    tr_tile_layer *tiles = tr_mut(r->w, r->layer, tr_tile_layer);
    if (!layer || !tiles) return;
    tr_list_resize(r->w, &tiles->rules, tr_tile_rule, 0);
    tr_list_resize(r->w, &tiles->outlines, tr_tile_outline, 0);
    tr_list_resize(r->w, &tiles->corners, tr_vec2, 0);
    tiles->reach = 0;
    for (size_t i = 0; i < r->map->tileset_count; i++) {
        const tr_tiled_tileset *set = r->map->tilesets[i];
        for (size_t j = 0; j < set->tile_count; j++) // less those whose ids a later set has taken
            if (tr_tiled_tile_of(r->map, set->tiles[j].id) == &set->tiles[j]) rule_tile(r, &set->tiles[j], layer);
    }
}

void tr_tilemap_set_rules(tr_world *w, tr_obj map, tr_tile_reader *reader, void *context) {
    ruling r = {w, tr_tilemap_data(w, map), .reader = reader, .context = context};
    if (!r.map) return;
    const tr_lattice lattice = tr_lattice_of_map(r.map);
    r.cell = tr_v2((float)lattice.width, (float)lattice.height);
    for (r.layer = map; tr_alive(w, r.layer); r.layer = tr_tilemap_next(w, r.layer, map))
        rule_layer(&r, tr_tilemap_layer_of(r.map, tr_get(w, r.layer, tr_tilemap_entry)));
    tr_array_free(&r.points);
}
