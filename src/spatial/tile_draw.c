// Drawing the part of a tile layer that is in view. Areas are given in the map's whole pixels, so that neighbours share
// their edges exactly and show no seam at any zoom.
#include "spatial/placement.h"
#include "spatial/tile_layer.h"

#include <troupe/draw.h>

enum { BATCH_SIZE = 256 };

// How many pixels a tile may reach beyond its cell.
static double overhang(const tr_tiled_map *map) {
    double reach = 0;
    for (size_t i = 0; i < map->tileset_count; i++) {
        const tr_tiled_tileset *set = map->tilesets[i];
        double size = tr_greater(set->tile_size.x, set->tile_size.y);
        double offset = tr_greater(fabsf(set->offset.x), fabsf(set->offset.y));
        if (set->fit_to_grid) {
            size = tr_greater(map->tile_width, map->tile_height);
            offset *= size;
        }
        reach = tr_greater(reach, size + offset - tr_lesser(map->tile_width, map->tile_height));
    }
    return reach;
}

static const tr_tiled_tile *frame_at(const tr_tiled_tile *tile, uint64_t milliseconds) {
    uint64_t length = 0;
    for (size_t i = 0; i < tile->frame_count; i++) length += (uint64_t)tile->frames[i].milliseconds;
    if (length == 0) return tile->frame_count ? tile->frames[0].tile : tile;
    const tr_tiled_frame *frame = tile->frames;
    for (uint64_t left = milliseconds % length; left >= (uint64_t)frame->milliseconds; frame++)
        left -= (uint64_t)frame->milliseconds;
    return frame->tile;
}

// False if the cell shows nothing.
static bool lay_tile(const tr_tiled_map *map, uint32_t cell, int column, int row, uint64_t milliseconds,
                     tr_batch_tile *out) {
    const tr_tiled_tile *tile = cell ? tr_tiled_tile_of(map, cell) : NULL;
    const tr_tiled_tile *shown = tile ? frame_at(tile, milliseconds) : NULL;
    if (!shown || !shown->texture.path.hash) return false;
    tr_rect picture = tr_tile_picture_in_cell(map, tile);
    bool diagonal = cell & TR_TILE_FLIP_DIAGONAL;
    *out = (tr_batch_tile){
        .texture = shown->texture,
        .source = shown->source,
        .area = {(float)column * (float)map->tile_width + picture.x,
                 (float)(row + 1) * (float)map->tile_height - picture.y - picture.height,
                 diagonal ? picture.height : picture.width, diagonal ? picture.width : picture.height},
        .flip_x = cell & TR_TILE_FLIP_X,
        .flip_y = cell & TR_TILE_FLIP_Y,
        .flip_diagonal = diagonal,
    };
    return true;
}

static void draw_cells(tr_frame *frame, const tr_tiled_map *map, const tr_grid *grid, tr_cell_range range,
                       uint64_t milliseconds, tr_tile_batch batch) {
    tr_batch_tile tiles[BATCH_SIZE];
    batch.tiles = tiles;
    for (int i = 0; i < range.end_row - range.first_row; i++) {
        int row = map->draws_upward ? range.first_row + i : range.end_row - 1 - i;
        for (int j = 0; j < range.end_column - range.first_column; j++) {
            int column = map->draws_leftward ? range.end_column - 1 - j : range.first_column + j;
            if (!lay_tile(map, tr_grid_cell(grid, column, row), column, row, milliseconds, &tiles[batch.count]))
                continue;
            if (++batch.count < BATCH_SIZE) continue;
            tr_draw_tiles(frame, &batch);
            batch.count = 0;
        }
    }
    if (batch.count > 0) tr_draw_tiles(frame, &batch);
}

void tr_tile_layer_draw(const tr_world *w, tr_obj o, const tr_tile_layer *self, tr_frame *frame) {
    tr_grid grid;
    if (!self->visible || self->tint.a <= 0 || !frame->target || !tr_grid_of(w, o, &grid)) return;
    const tr_tiled_map *map = tr_assets_tiled(tr_world_assets(w), self->file, NULL);
    if (!map) return;

    tr_affine matrix = tr_draw_matrix(w, frame, o);
    matrix.x = tr_vec3_scale(matrix.x, self->cell_size.x / (float)map->tile_width);
    matrix.y = tr_vec3_scale(matrix.y, self->cell_size.y / (float)map->tile_height);
    grid.origin = (tr_point){0, 0};
    grid.cell = (tr_point){map->tile_width, map->tile_height};
    tr_rect view = tr_visible_rect(frame, &matrix);
    if (view.width <= 0 || view.height <= 0) return;

    tr_cell_range range = tr_grid_range(&grid, tr_bounds_grow(tr_bounds_of(tr_v3(0, 0, 0), view), overhang(map)));
    uint64_t milliseconds = (uint64_t)((double)tr_tick_count(w) * tr_dt(w) * 1000 + 0.5);
    draw_cells(frame, map, &grid, range, milliseconds,
               (tr_tile_batch){.matrix = &matrix, .tint = self->tint, .layer = self->draw_layer});
}
