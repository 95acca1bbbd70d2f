// Drawing the part of a tile layer that is in view. Areas are given in the map's whole pixels, so that neighbours share
// their edges exactly and show no seam at any zoom.
#include "spatial/placement.h"
#include "spatial/tile_layer.h"

#include <troupe/draw.h>

enum { BATCH_SIZE = 256 };

typedef struct drawing {
    tr_frame *frame;
    const tr_tiled_map *map;
    tr_grid grid;
    tr_lattice lattice; // in pixels
    double height;      // of the whole lattice
    uint64_t milliseconds;
    tr_tile_batch batch;
    tr_batch_tile *tiles; // the batch's
} drawing;

// How many pixels a tile may reach beyond its cell.
static double overhang(const tr_tiled_map *map) {
    const bool turns = map->orientation == TR_ORIENTATION_HEXAGONAL;
    double reach = 0;
    for (size_t i = 0; i < map->tileset_count; i++) {
        const tr_tiled_tileset *set = map->tilesets[i];
        double size = tr_greater(set->tile_size.x, set->tile_size.y);
        double offset = tr_greater(fabsf(set->offset.x), fabsf(set->offset.y));
        if (set->fit_to_grid) {
            size = tr_greater(map->tile_width, map->tile_height);
            offset *= size;
        }
        reach = tr_greater(reach, size * (turns ? 1.5 : 1) + offset - tr_lesser(map->tile_width, map->tile_height));
    }
    return reach + (map->orientation != TR_ORIENTATION_ORTHOGONAL); // a staggered cell may have lost a pixel
}

static void flush(drawing *d) {
    if (d->batch.count > 0) tr_draw_tiles(d->frame, &d->batch);
    d->batch.count = 0;
}

static void draw_turned(drawing *d, const tr_batch_tile *tile, int sixths) {
    flush(d);
    const tr_quad quad = {
        .texture = tile->texture,
        .source = tile->source,
        .position = {tile->area.x + tile->area.width / 2, tile->area.y + tile->area.height / 2},
        .size = {tile->area.width, tile->area.height},
        .pivot = {0.5f, 0.5f},
        .angle = (float)-sixths * (TR_PI / 3),
        .matrix = d->batch.matrix,
        .tint = d->batch.tint,
        .layer = d->batch.layer,
        .flip_x = tile->flip_x,
        .flip_y = tile->flip_y,
    };
    tr_draw_quad(d->frame, &quad);
}

static void draw_cell(void *context, int column, int row) {
    drawing *d = context;
    const uint32_t cell = tr_grid_cell(&d->grid, column, d->grid.rows - 1 - row);
    const tr_tiled_tile *tile = cell ? tr_tiled_tile_of(d->map, cell) : NULL;
    const tr_tiled_tile *shown = tile ? tr_tile_shown(tile, d->milliseconds) : NULL;
    if (!shown || !shown->texture.path.hash) return;

    const tr_lattice_box box = tr_lattice_cell(&d->lattice, column, row);
    const tr_rect picture = tr_tile_picture_in_cell(d->map, tile);
    const bool hexagonal = d->lattice.orientation == TR_ORIENTATION_HEXAGONAL;
    const bool diagonal = !hexagonal && (cell & TR_TILE_FLIP_DIAGONAL);
    const double foot = d->height - box.y - box.height;
    const tr_batch_tile laid = {
        .texture = shown->texture,
        .source = shown->source,
        .area = {(float)box.x + picture.x, (float)(foot + d->map->tile_height) - picture.y - picture.height,
                 diagonal ? picture.height : picture.width, diagonal ? picture.width : picture.height},
        .flip_x = cell & TR_TILE_FLIP_X,
        .flip_y = cell & TR_TILE_FLIP_Y,
        .flip_diagonal = diagonal,
    };
    const int sixths = hexagonal ? (cell & TR_TILE_TURN_60 ? 1 : 0) + (cell & TR_TILE_TURN_120 ? 2 : 0) : 0;
    if (sixths > 0)
        draw_turned(d, &laid, sixths);
    else
        d->tiles[d->batch.count++] = laid;
    if (d->batch.count == BATCH_SIZE) flush(d);
}

void tr_tile_layer_draw(const tr_world *w, tr_obj o, const tr_tile_layer *self, tr_frame *frame) {
    drawing d = {.frame = frame, .milliseconds = tr_tile_clock(w, tr_tick_count(w))};
    if (!self->visible || self->tint.a <= 0 || !frame->target || !tr_grid_of(w, o, &d.grid)) return;
    if (!(d.map = tr_assets_tiled(tr_world_assets(w), self->file, NULL))) return;
    d.lattice = tr_lattice_of_map(d.map);
    d.lattice.columns = self->columns;
    d.lattice.rows = self->rows;
    d.lattice.stagger_even = self->stagger_even;
    d.height = tr_lattice_whole(&d.lattice).height;

    tr_affine matrix = tr_draw_matrix(w, frame, o);
    matrix.x = tr_vec3_scale(matrix.x, self->cell_size.x / (float)d.lattice.width);
    matrix.y = tr_vec3_scale(matrix.y, self->cell_size.y / (float)d.lattice.height);
    const tr_rect view = tr_visible_rect(frame, &matrix);
    if (view.width <= 0 || view.height <= 0) return;

    const tr_bounds seen = tr_bounds_grow(tr_bounds_of(tr_v3(0, 0, 0), view), overhang(d.map));
    const tr_lattice_box area = {seen.left, d.height - seen.top, seen.right - seen.left, seen.top - seen.bottom};
    tr_batch_tile tiles[BATCH_SIZE];
    d.tiles = tiles;
    d.batch = (tr_tile_batch){.tiles = tiles, .matrix = &matrix, .tint = self->tint, .layer = self->draw_layer};
    tr_lattice_visit(&d.lattice, area, draw_cell, &d);
    flush(&d);
}
