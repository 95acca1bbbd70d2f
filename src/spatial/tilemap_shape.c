// The points of Tiled's shapes.
#include "spatial/tilemap_shape.h"

#include "assets/tiled_lattice.h"

tr_vec2 tr_turn(tr_vec2 point, float degrees) {
    float c = tr_cos(degrees * (TR_PI / 180)), s = tr_sin(degrees * (TR_PI / 180));
    if (floorf(degrees / 90) * 90 == degrees) c = floorf(c + 0.5f), s = floorf(s + 0.5f);
    return tr_v2(point.x * c - point.y * s, point.x * s + point.y * c);
}

void tr_outline_add_corners(tr_outline *points, tr_rect box) {
    tr_array_push(points, tr_v2(box.x, box.y));
    tr_array_push(points, tr_v2(box.x + box.width, box.y));
    tr_array_push(points, tr_v2(box.x + box.width, box.y + box.height));
    tr_array_push(points, tr_v2(box.x, box.y + box.height));
}

// An ellipse, or with `radii` less than half of `size`, a rectangle with rounded corners.
static void add_rounded(tr_outline *points, tr_vec2 size, tr_vec2 radii) {
    static const float sines[] = {0, 0.5f, 0.8660254f, 1};
    for (int quarter = 0; quarter < 4; quarter++) {
        const float right = quarter < 2 ? 1 : -1, down = quarter == 1 || quarter == 2 ? 1 : -1;
        for (int i = 0; i < 4; i++) {
            const int step = quarter % 2 ? 3 - i : i;
            const tr_vec2 inset = tr_v2(radii.x * (1 - sines[step]), radii.y * (1 - sines[3 - step]));
            tr_array_push(points, tr_v2(right > 0 ? size.x - inset.x : inset.x, down > 0 ? size.y - inset.y : inset.y));
        }
    }
}

size_t tr_outline_add_shape(tr_outline *points, const tr_tiled_object *shape, bool round) {
    size_t first = points->count;
    const float radius = tr_min(shape->size.x, shape->size.y) / 2;
    if (round && shape->kind == TR_TILED_SHAPE_ELLIPSE)
        add_rounded(points, shape->size, tr_vec2_scale(shape->size, 0.5f));
    if (round && shape->kind == TR_TILED_SHAPE_CAPSULE) add_rounded(points, shape->size, tr_v2(radius, radius));
    for (size_t i = 0; i < shape->point_count; i++) tr_array_push(points, shape->points[i]);
    if (shape->kind == TR_TILED_SHAPE_POINT) tr_array_push(points, tr_v2(0, 0));
    if (points->count == first) tr_outline_add_corners(points, tr_rect_of(0, 0, shape->size.x, shape->size.y));
    return points->count - first;
}

void tr_outline_slant(tr_outline *points, size_t count, const tr_tiled_object *shape, tr_vec2 cell) {
    for (size_t i = points->count - count; shape->kind != TR_TILED_SHAPE_TEXT && i < points->count; i++)
        points->at[i] = tr_isometric_step(points->at[i], cell);
}

// Where a collision shape is in its tile's picture. An isometric grid's one cell lies where the tile would stand on it.
static tr_vec2 position_in(const tr_tiled_tile *tile, const tr_tiled_object *shape) {
    const tr_vec2 cell = tile->tileset->diamond;
    if (cell.x == 0) return shape->position;
    const tr_vec2 top = tr_vec2_sub(tr_v2(cell.x / 2, tile->source.height - cell.y), tile->tileset->offset);
    return tr_vec2_add(top, tr_isometric_step(shape->position, cell));
}

size_t tr_outline_add_tile_shape(tr_outline *points, const tr_tiled_object *shape, const tr_tiled_tile *tile,
                                 tr_rect picture, uint32_t flips, bool round) {
    size_t count = tr_outline_add_shape(points, shape, round);
    if (tile->tileset->diamond.x != 0) tr_outline_slant(points, count, shape, tile->tileset->diamond);
    tr_vec2 size = tr_v2(tr_max(tile->source.width, 1), tr_max(tile->source.height, 1));
    if (flips & TR_TILE_FLIP_DIAGONAL) size = tr_v2(size.y, size.x);
    for (size_t i = points->count - count; i < points->count; i++) {
        tr_vec2 p = tr_vec2_add(position_in(tile, shape), tr_turn(points->at[i], shape->rotation));
        if (flips & TR_TILE_FLIP_DIAGONAL) p = tr_v2(p.y, p.x);
        if (flips & TR_TILE_FLIP_X) p.x = size.x - p.x;
        if (flips & TR_TILE_FLIP_Y) p.y = size.y - p.y;
        points->at[i] = tr_v2(picture.x + p.x * (picture.width / size.x), picture.y + p.y * (picture.height / size.y));
    }
    return count;
}

tr_rect tr_box_around(const tr_vec2 *points, size_t count) {
    tr_vec2 low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        low = tr_v2(tr_min(low.x, points[i].x), tr_min(low.y, points[i].y));
        high = tr_v2(tr_max(high.x, points[i].x), tr_max(high.y, points[i].y));
    }
    return tr_rect_of(low.x, low.y, high.x - low.x, high.y - low.y);
}
