// Drawing the part of a tile layer that is in view. Areas are given in the map's whole pixels, so that neighbours share
// their edges exactly and show no seam at any zoom.
#include "spatial/placement.h"
#include "spatial/tile_layer.h"

#include <troupe/draw.h>
#include <troupe/unstable/tiled.h>

enum { BATCH_SIZE = 256 };

typedef struct drawing {
    tr_frame *frame;
    const tr_tiled_map *map;
    tr_grid grid;
    tr_lattice lattice; // in pixels
    double height;      // of the whole lattice
    uint64_t milliseconds;
    bool y_sort;
    tr_tile_batch batch;
    tr_batch_tile *tiles; // the batch's
} drawing;

// Grows a view, in pixels, by as much as a tile may reach into it from a cell outside. A large tile rises up and to the
// right from its cell, unless it is turned.
static tr_bounds cells_around(const tr_tiled_map *map, tr_bounds view) {
    const double cell = tr_lesser(map->tile_width, map->tile_height);
    double rise = 0, all_round = 0;
    for (size_t i = 0; i < map->tileset_count; i++) {
        const tr_tiled_tileset *set = map->tilesets[i];
        const double size = set->fit_to_grid ? tr_greater(map->tile_width, map->tile_height)
                                             : tr_greater(set->tile_size.x, set->tile_size.y);
        const double offset = tr_greater(fabsf(set->offset.x), fabsf(set->offset.y)) * (set->fit_to_grid ? size : 1);
        rise = tr_greater(rise, size - cell);
        all_round = tr_greater(all_round, offset + (map->orientation == TR_ORIENTATION_HEXAGONAL ? size / 2 : 0));
    }
    view.left -= rise;
    view.bottom -= rise;
    return tr_bounds_grow(view, all_round + (map->orientation != TR_ORIENTATION_ORTHOGONAL)); // for rounding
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
        .blend = d->batch.blend,
        .layer = d->batch.layer,
        .order = d->batch.order,
        .flip_x = tile->flip_x,
        .flip_y = tile->flip_y,
    };
    tr_draw_quad(d->frame, &quad);
}

// A square stands on its bottom edge, and a diamond or a hexagon lies around its middle.
static void sort_at(drawing *d, tr_lattice_box box) {
    const double foot =
        d->height - box.y - box.height * (d->lattice.orientation == TR_ORIENTATION_ORTHOGONAL ? 1 : 0.5);
    const float order = -tr_affine_point(*d->batch.matrix, tr_v3(0, (float)foot, 0)).y;
    if (order != d->batch.order) flush(d);
    d->batch.order = order;
}

// The bottom left corner of a cell. Half of an odd diamond is no whole pixel, and this is how Tiled rounds it.
static tr_vec2 corner_of(const drawing *d, tr_lattice_box box) {
    if (d->lattice.orientation == TR_ORIENTATION_ISOMETRIC) {
        box.x = d->lattice.rows % 2 ? floor(box.x) : ceil(box.x);
        box.y = floor(box.y) + d->map->tile_height % 2;
    }
    return tr_v2((float)box.x, (float)(d->height - box.y - box.height));
}

// The frames of an animation are made to fit the size of its tile.
static tr_rect area_of(const drawing *d, tr_vec2 corner, const tr_tiled_tile *tile, const tr_tiled_tile *shown,
                       bool diagonal) {
    const tr_vec2 size = tr_tile_size_in_cell(d->map, tile);
    const tr_rect picture = tr_tile_picture(shown, size);
    tr_rect area = {corner.x + picture.x, corner.y + size.y - picture.y - picture.height, picture.width,
                    picture.height};
    if (!diagonal) return area;
    const float shift = (size.y - size.x - (area.height - area.width)) / 2; // zero if the picture fills its size
    return (tr_rect){area.x + shift, area.y - shift, area.height, area.width};
}

static void draw_cell(void *context, int column, int row) {
    drawing *d = context;
    const uint32_t cell = tr_grid_cell(&d->grid, column, d->grid.rows - 1 - row);
    const tr_tiled_tile *tile = cell ? tr_tiled_tile_of(d->map, cell) : NULL;
    const tr_tiled_tile *shown = tile ? tr_tile_shown(tile, d->milliseconds) : NULL;
    if (!shown || !shown->texture.path.hash) return;

    const tr_lattice_box box = tr_lattice_cell(&d->lattice, column, row);
    if (d->y_sort) sort_at(d, box);
    const bool hexagonal = d->lattice.orientation == TR_ORIENTATION_HEXAGONAL;
    const bool diagonal = !hexagonal && (cell & TR_TILE_FLIP_DIAGONAL);
    const tr_batch_tile laid = {
        .texture = shown->texture,
        .source = shown->source,
        .area = area_of(d, corner_of(d, box), tile, shown, diagonal),
        .flip_x = cell & TR_TILE_FLIP_X,
        .flip_y = cell & TR_TILE_FLIP_Y,
        .flip_diagonal = diagonal,
    };
    const int sixths = hexagonal ? tr_tile_sixths(cell) : 0;
    if (sixths > 0)
        draw_turned(d, &laid, sixths);
    else
        d->tiles[d->batch.count++] = laid;
    if (d->batch.count == BATCH_SIZE) flush(d);
}

void tr_tile_layer_draw(const tr_world *w, tr_obj o, const tr_tile_layer *self, tr_frame *frame) {
    drawing d = {.frame = frame, .milliseconds = tr_tile_clock(w, tr_tick_count(w)), .y_sort = self->y_sort};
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

    const tr_bounds seen = cells_around(d.map, tr_bounds_of(tr_v3(0, 0, 0), view));
    const tr_lattice_box area = {seen.left, d.height - seen.top, seen.right - seen.left, seen.top - seen.bottom};
    tr_batch_tile tiles[BATCH_SIZE];
    d.tiles = tiles;
    d.batch = (tr_tile_batch){
        .tiles = tiles, .matrix = &matrix, .tint = self->tint, .blend = self->blend, .layer = self->draw_layer};
    tr_lattice_visit(&d.lattice, area, draw_cell, &d);
    flush(&d);
}
