// The geometry of orthogonal, isometric, staggered and hexagonal grids.
#include "assets/tiled_lattice.h"

#include "base/doubles.h"

#include <troupe/unstable/tiled.h>

static bool is_staggered(const tr_lattice *l) {
    return l->orientation == TR_ORIENTATION_STAGGERED || l->orientation == TR_ORIENTATION_HEXAGONAL;
}

// Whether this column or row is the one in two that is moved by half a cell.
static bool is_shifted(const tr_lattice *l, int index) {
    return (index % 2 != 0) != l->stagger_even;
}

// From one column to the next, and one row to the next, where the grid is not isometric.
static double column_step(const tr_lattice *l) {
    return is_staggered(l) && l->stagger_x ? (l->width + l->side) / 2 : l->width;
}

static double row_step(const tr_lattice *l) {
    return is_staggered(l) && !l->stagger_x ? (l->height + l->side) / 2 : l->height;
}

// ---- Of maps ----

tr_lattice tr_lattice_of_map(const tr_tiled_map *map) {
    tr_lattice l = {
        .orientation = map->orientation,
        .columns = map->columns,
        .rows = map->rows,
        .width = map->tile_width,
        .height = map->tile_height,
        .side = map->hex_side,
        .stagger_x = map->stagger_x,
        .stagger_even = map->stagger_even,
        .leftward = map->draws_leftward,
        .upward = map->draws_upward,
    };
    if (!is_staggered(&l)) return l;
    // Tiled drops a pixel where that makes every step whole.
    const int side_x = l.stagger_x ? map->hex_side : 0, side_y = map->hex_side - side_x;
    if (map->tile_width > 1) l.width -= (map->tile_width - side_x) % 2;
    if (map->tile_height > 1) l.height -= (map->tile_height - side_y) % 2;
    return l;
}

tr_lattice tr_lattice_of_layer(const tr_tiled_map *map, const tr_tiled_layer *layer) {
    tr_lattice l = tr_lattice_of_map(map);
    l.columns = layer->columns;
    l.rows = layer->rows;
    if (is_staggered(&l)) l.stagger_even = is_shifted(&l, l.stagger_x ? layer->first_column : layer->first_row);
    return l;
}

tr_lattice_box tr_lattice_layer_box(const tr_tiled_map *map, const tr_tiled_layer *layer) {
    const tr_lattice all = tr_lattice_of_map(map), own = tr_lattice_of_layer(map, layer);
    const tr_lattice_box in_map = tr_lattice_cell(&all, layer->first_column, layer->first_row);
    const tr_lattice_box in_layer = tr_lattice_cell(&own, 0, 0), whole = tr_lattice_whole(&own);
    return (tr_lattice_box){in_map.x - in_layer.x, in_map.y - in_layer.y, whole.width, whole.height};
}

// ---- Boxes ----

tr_lattice_box tr_lattice_whole(const tr_lattice *l) {
    const double span = ((double)l->columns + l->rows) / 2;
    if (l->orientation == TR_ORIENTATION_ISOMETRIC) return (tr_lattice_box){0, 0, span * l->width, span * l->height};
    tr_lattice_box box = {0, 0, (l->columns - 1) * column_step(l) + l->width, (l->rows - 1) * row_step(l) + l->height};
    if (is_staggered(l) && l->stagger_x && l->columns > 1) box.height += l->height / 2;
    if (is_staggered(l) && !l->stagger_x && l->rows > 1) box.width += l->width / 2;
    return box;
}

tr_lattice_box tr_lattice_cell(const tr_lattice *l, int column, int row) {
    tr_lattice_box box = {column * column_step(l), row * row_step(l), l->width, l->height};
    if (l->orientation == TR_ORIENTATION_ISOMETRIC) {
        box.x = ((double)column - row + l->rows - 1) * l->width / 2;
        box.y = ((double)column + row) * l->height / 2;
    } else if (is_staggered(l) && is_shifted(l, l->stagger_x ? column : row)) {
        *(l->stagger_x ? &box.y : &box.x) += (l->stagger_x ? l->height : l->width) / 2;
    }
    return box;
}

tr_lattice_box tr_lattice_join(tr_lattice_box a, tr_lattice_box b) {
    if (a.width < 0 || b.width < 0) return a.width < 0 ? b : a;
    const double x = tr_lesser(a.x, b.x), y = tr_lesser(a.y, b.y);
    return (tr_lattice_box){x, y, tr_greater(a.x + a.width, b.x + b.width) - x,
                            tr_greater(a.y + a.height, b.y + b.height) - y};
}

// ---- Visiting ----

typedef struct range {
    int first, end;
} range;

static int held(double value, int count) {
    return (int)tr_within(value, 0, count);
}

// Of `count` things that lie `step` apart and are `size` long, those that meet a stretch.
static range meeting(double from, double length, double step, double size, int count) {
    return (range){held((from - size) / step + 1, count), held((from + length) / step + 1, count)};
}

// A line of cells across the screen has one sum of column and row, and one down the screen has one difference.
static void visit_diamonds(const tr_lattice *l, tr_lattice_box area, tr_lattice_visitor *visit, void *context) {
    const int lines = l->columns + l->rows - 1;
    const range across = meeting(area.x, area.width, l->width / 2, l->width, lines);
    const range down = meeting(area.y, area.height, l->height / 2, l->height, lines);
    for (int sum = down.first; sum < down.end; sum++) {
        int column = held((across.first + sum - l->rows + 2) / 2.0, l->columns);
        if (column <= sum - l->rows) column = sum - l->rows + 1;
        for (; column < l->columns && column <= sum && 2 * column - sum + l->rows - 1 < across.end; column++)
            visit(context, column, sum - column);
    }
}

void tr_lattice_visit(const tr_lattice *l, tr_lattice_box area, tr_lattice_visitor *visit, void *context) {
    if (l->columns <= 0 || l->rows <= 0) return;
    if (l->orientation == TR_ORIENTATION_ISOMETRIC) {
        visit_diamonds(l, area, visit, context);
        return;
    }
    const bool staggered = is_staggered(l), zigzags = staggered && l->stagger_x;
    const double width = l->width * (staggered && !zigzags ? 1.5 : 1), height = l->height * (zigzags ? 1.5 : 1);
    const range columns = meeting(area.x, area.width, column_step(l), width, l->columns);
    const range rows = meeting(area.y, area.height, row_step(l), height, l->rows);
    for (int i = 0; i < rows.end - rows.first; i++) {
        const int row = l->upward && !staggered ? rows.end - 1 - i : rows.first + i;
        for (int lower = 0; lower <= zigzags; lower++) {
            for (int j = 0; j < columns.end - columns.first; j++) {
                const int column = l->leftward && !staggered ? columns.end - 1 - j : columns.first + j;
                if (!zigzags || is_shifted(l, column) == lower) visit(context, column, row);
            }
        }
    }
}

// ---- Finding ----

typedef struct search {
    const tr_lattice *lattice;
    double x, y;
    double nearest; // 1 is the edge of a cell
    int column, row;
} search;

static void consider(void *context, int column, int row) {
    search *s = context;
    const tr_lattice *l = s->lattice;
    const tr_lattice_box box = tr_lattice_cell(l, column, row);
    const double x = fabs((s->x - box.x) * 2 / box.width - 1), y = fabs((s->y - box.y) * 2 / box.height - 1);
    double distance = tr_greater(x, y);
    if (l->orientation != TR_ORIENTATION_ORTHOGONAL) {
        const double slanted = l->stagger_x ? x + y * (1 - l->side / l->width) : y + x * (1 - l->side / l->height);
        distance = tr_greater(distance, slanted);
    }
    if (distance < s->nearest) *s = (search){l, s->x, s->y, distance, column, row};
}

bool tr_lattice_locate(const tr_lattice *lattice, double x, double y, int *column, int *row) {
    search s = {lattice, x, y, .nearest = 1 + 1e-9, .column = -1};
    tr_lattice_visit(lattice, (tr_lattice_box){x, y, 0, 0}, consider, &s);
    if (s.column < 0) return false;
    *column = s.column;
    *row = s.row;
    return true;
}

// ---- A map's bounds ----

static tr_lattice_box around_tiles(const tr_lattice *lattice, const tr_tiled_layer *layer) {
    tr_lattice_box all = {.width = -1};
    for (int row = 0; row < layer->rows; row++) {
        const uint32_t *cells = layer->cells + (size_t)row * (size_t)layer->columns;
        for (int i = 0; i < layer->columns; i++) {
            const bool between = i >= 2 && i + 2 < layer->columns && cells[i - 2] && cells[i + 2];
            if (!cells[i] || between) continue;
            all = tr_lattice_join(all, tr_lattice_cell(lattice, layer->first_column + i, layer->first_row + row));
        }
    }
    return all;
}

tr_lattice_box tr_lattice_bounds(const tr_tiled_map *map) {
    const tr_lattice lattice = tr_lattice_of_map(map);
    tr_lattice_box box = {.width = -1};
    for (size_t i = 0; map->infinite && i < map->layer_count; i++)
        box = tr_lattice_join(box, around_tiles(&lattice, &map->layers[i]));
    return box.width < 0 ? tr_lattice_whole(&lattice) : box;
}

// ---- A map's picture ----

// Tiled keeps cells in blocks of this side, and pictures an infinite map to their edges.
enum { BLOCK = 16 };

static int block_start(int index) {
    return index - (index % BLOCK + BLOCK) % BLOCK;
}

static tr_lattice_box used_blocks(const tr_tiled_map *map) {
    tr_lattice_box used = {.width = -1};
    for (const tr_tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        for (int i = 0; i < layer->columns * layer->rows; i++) {
            if (!layer->cells[i]) continue;
            const int column = layer->first_column + i % layer->columns, row = layer->first_row + i / layer->columns;
            used = tr_lattice_join(used, (tr_lattice_box){block_start(column), block_start(row), BLOCK, BLOCK});
        }
    }
    return used;
}

static tr_lattice_box grid_box(const tr_tiled_map *map) {
    if (!map->infinite) return (tr_lattice_box){0, 0, map->size.x, map->size.y};
    tr_lattice_box used = map->layer_count ? used_blocks(map) : (tr_lattice_box){.width = -1};
    if (used.width < 0) used = (tr_lattice_box){0, 0, 1, 1};
    const tr_tiled_layer all = {
        .first_column = (int)used.x, .first_row = (int)used.y, .columns = (int)used.width, .rows = (int)used.height};
    return tr_lattice_layer_box(map, &all);
}

// The offset of a layer, with those of its groups.
static tr_lattice_box offset_of(const tr_tiled_map *map, int layer) {
    tr_lattice_box offset = {0};
    for (; layer >= 0; layer = map->layers[layer].parent) {
        offset.x += map->layers[layer].offset.x;
        offset.y += map->layers[layer].offset.y;
    }
    return offset;
}

static tr_lattice_box whole_pixels(tr_lattice_box box) {
    const double x = floor(box.x), y = floor(box.y);
    return (tr_lattice_box){x, y, ceil(box.x + box.width) - x, ceil(box.y + box.height) - y};
}

// Tiled joins the grid and the images, and then adds margins as wide as the tile layers' offsets.
tr_rect tr_tiled_extent(tr_assets *assets, const tr_tiled_map *map) {
    const tr_lattice_box exact = grid_box(map);
    const tr_lattice_box grid = {floor(exact.x), floor(exact.y), floor(exact.width), floor(exact.height)};
    tr_lattice_box all = grid, margins = {0};
    for (size_t i = 0; i < map->layer_count; i++) {
        const tr_tiled_layer *layer = &map->layers[i];
        tr_lattice_box box = offset_of(map, (int)i);
        if (layer->kind == TR_TILED_TILES) margins = tr_lattice_join(margins, whole_pixels(box));
        const tr_image *image = tr_assets_image(assets, layer->texture);
        if (!image) continue;
        box = whole_pixels((tr_lattice_box){box.x, box.y, image->width, image->height});
        if (layer->repeat_x) box.x = grid.x, box.width = grid.width;
        if (layer->repeat_y) box.y = grid.y, box.height = grid.height;
        all = tr_lattice_join(all, box);
    }
    return (tr_rect){(float)(all.x + margins.x), (float)(all.y + margins.y), (float)(all.width + margins.width),
                     (float)(all.height + margins.height)};
}
