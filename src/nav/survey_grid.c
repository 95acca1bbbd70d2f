// What a grid is built from: its own cells, and the tile layers on and under its object.
#include "base/hash.h"
#include "nav/nav.h"
#include "spatial/tile_layer.h"

// The next layer that counts, from `o` on, or none.
static tr_obj layer_from(const tr_world *w, tr_obj o, tr_obj map, const tr_nav_grid *grid, tr_grid *tiles) {
    for (; o.index && !grid->level; o = tr_next_within(w, o, map))
        if (tr_get_enabled(w, o, tr_tile_layer) && tr_is_active(w, o) && tr_grid_of(w, o, tiles) &&
            tiles->layers & grid->layers)
            return o;
    return TR_NO_OBJ;
}

#define EACH_LAYER(w, o, map, grid, tiles) \
    for (tr_obj o = layer_from(w, map, map, grid, tiles); (o).index; \
         (o) = layer_from(w, tr_next_within(w, o, map), map, grid, tiles))

// Gives NULL, or what is wrong.
static const char *take_shape(const tr_world *w, tr_obj map, const tr_nav_grid *grid, tr_nav_terms *terms) {
    tr_grid tiles;
    const tr_obj layer = layer_from(w, map, map, grid, &tiles);
    if (!layer.index) return "its NavGrid has no columns, and there is no tile layer on or under it";
    if (tiles.lattice.orientation >= TR_ORIENTATION_STAGGERED)
        return "its NavGrid cannot take the cells of a staggered or hexagonal tile layer";
    const tr_vec2 cell = tr_v2((float)tiles.cell.x, (float)tiles.cell.y), first = tr_tile_center(w, layer, 0, 0);
    const bool upright = tiles.lattice.orientation == TR_ORIENTATION_ORTHOGONAL;
    terms->columns = tiles.columns;
    terms->rows = tiles.rows;
    terms->across = upright ? tr_v2(cell.x, 0) : tr_v2(cell.x / 2, -cell.y / 2);
    terms->along = upright ? tr_v2(0, cell.y) : tr_v2(cell.x / 2, cell.y / 2);
    const tr_vec2 corner = tr_vec2_sub(first, tr_nav_from_cells(terms, tr_v2(0.5f, 0.5f)));
    terms->origin = tr_v3(corner.x, corner.y, terms->origin.z);
    return NULL;
}

static tr_nav_terms terms_of(const tr_world *w, tr_obj map, const tr_nav_grid *grid) {
    tr_nav_terms terms = {.level = grid->level,
                          .diagonals = grid->diagonals,
                          .smooth = grid->smooth,
                          .radius = grid->radius,
                          .columns = grid->columns,
                          .rows = grid->rows,
                          .across = {grid->cell_size, 0},
                          .along = {0, grid->cell_size}};
    terms.origin = tr_nav_flip(&terms, tr_world_position(w, map));
    const char *fault = grid->columns == 0 ? take_shape(w, map, grid, &terms) : NULL;
    if (fault) tr_physics_complain(w, map, fault, "nothing can be walked on");
    return terms;
}

static void hash_layer(tr_hasher *hasher, const tr_grid *tiles) {
    const double shape[] = {tiles->origin.x, tiles->origin.y,           tiles->cell.x, tiles->cell.y, tiles->columns,
                            tiles->rows,     tiles->lattice.orientation};
    tr_hasher_add(hasher, shape, sizeof shape);
    tr_hasher_add(hasher, tiles->cells, tiles->cell_count * sizeof *tiles->cells);
    tr_hasher_add(hasher, tiles->rules, tiles->rule_count * sizeof *tiles->rules);
}

// A layer may lie anywhere, so each wall closes the cell that its middle is in.
static void add_walls(const tr_world *w, const tr_grid *tiles, const tr_nav_terms *terms, uint8_t *costs) {
    for (size_t i = 0; i < tiles->cell_count && i / (size_t)tiles->columns < (size_t)tiles->rows; i++) {
        const tr_tile_rule *rule = tr_grid_rule(tiles, tiles->cells[i]);
        if (!rule || (rule->terrain != TR_TERRAIN_SOLID && rule->terrain != TR_TERRAIN_SLOPE)) continue;
        const size_t columns = (size_t)tiles->columns;
        const tr_vec2 middle = tr_tile_center(w, tiles->owner, (int)(i % columns), (int)(i / columns));
        const tr_vec2 at = tr_nav_spot(terms, tr_v3(middle.x, middle.y, 0));
        if (at.x >= 0 && at.y >= 0 && at.x < (float)terms->columns && at.y < (float)terms->rows)
            costs[(int)at.y * terms->columns + (int)at.x] = 0;
    }
}

bool tr_nav_survey_grid(tr_world *w, tr_nav_record *record, const tr_nav_grid *grid) {
    const tr_nav_terms terms = terms_of(w, record->map, grid);
    const uint8_t *given = tr_list_items(w, &grid->costs);
    tr_grid tiles;
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    tr_hasher_add(&hasher, &terms, sizeof terms);
    tr_hasher_add(&hasher, given, grid->costs.count);
    EACH_LAYER(w, layer, record->map, grid, &tiles) hash_layer(&hasher, &tiles);
    const uint64_t stamp = tr_hasher_end(&hasher);
    if (stamp == record->stamp) return false;

    record->stamp = stamp;
    record->terms = terms;
    const size_t count = tr_nav_size_fault(terms.columns, terms.rows) ? 0 : (size_t)terms.columns * (size_t)terms.rows;
    uint8_t *costs = tr_list_resize(w, &record->costs, uint8_t, count);
    if (!costs) return true;
    for (size_t i = 0; i < count; i++) costs[i] = i < grid->costs.count ? given[i] : 1;
    EACH_LAYER(w, layer, record->map, grid, &tiles) add_walls(w, &tiles, &terms, costs);
    return true;
}
