// Turning tile layers and colliders into pieces.
#include "spatial/survey.h"

#include "spatial/tile_layer.h"

// ---- Taking ----

static void note_colliders(tr_survey *survey, const tr_world *w, tr_obj o, const tr_bounds *area) {
    tr_vec3 origin = tr_world_position(w, o);
    tr_each (w, o, tr_collider, collider) {
        tr_bounds box = tr_bounds_of(origin, collider->box);
        if (!tr_bounds_sound(box) || (area && !tr_bounds_meet(box, *area)) || !tr_enabled(w, o, collider)) continue;
        tr_tile_rule rule = {
            .terrain = collider->terrain, .left = collider->left, .right = collider->right, .box = {0, 0, 1, 1}};
        tr_piece piece;
        if (!tr_piece_make(&rule, 0, box, &piece)) continue;
        piece.owner = o;
        tr_array_push(&survey->tree.entries, (tr_box_entry){box, collider->layers, (uint32_t)survey->colliders.count});
        tr_array_push(&survey->colliders, piece);
    }
}

void tr_survey_take(tr_survey *survey, const tr_world *w, const tr_bounds *area) {
    survey->grids.count = survey->colliders.count = survey->tree.entries.count = 0;
    tr_each_object (w, o, .type = TR_TYPE(tr_tile_layer)) {
        tr_grid grid;
        if (tr_grid_of(w, o, &grid) && grid.rule_count > 0) tr_array_push(&survey->grids, grid);
    }
    tr_each_object (w, o, .type = TR_TYPE(tr_collider)) note_colliders(survey, w, o, area);
    tr_box_tree_build(&survey->tree);
}

void tr_survey_free(tr_survey *survey) {
    tr_array_free(&survey->grids);
    tr_array_free(&survey->colliders);
    tr_array_free(&survey->found);
    tr_box_tree_free(&survey->tree);
}

// ---- Finding ----

static tr_bounds bounds_of_cell(const tr_grid *grid, int column, int row) {
    return tr_bounds_at((tr_point){grid->origin.x + column * grid->cell.x, grid->origin.y + row * grid->cell.y},
                        grid->cell);
}

static bool is_ladder(const tr_grid *grid, int column, int row) {
    const tr_tile_rule *rule = tr_grid_rule(grid, tr_grid_cell(grid, column, row));
    return rule && rule->terrain == TR_TERRAIN_LADDER;
}

// With no `triggers`, it finds terrain.
static void find_tiles(tr_survey *survey, const tr_grid *grid, tr_bounds area, uint32_t triggers) {
    tr_cell_range range = tr_grid_range(grid, area);
    for (int row = range.first_row; row < range.end_row; row++) {
        for (int column = range.first_column; column < range.end_column; column++) {
            uint32_t cell = tr_grid_cell(grid, column, row);
            const tr_tile_rule *rule = tr_grid_rule(grid, cell);
            if (!rule || (triggers ? !(rule->trigger & triggers) : rule->terrain == TR_TERRAIN_EMPTY)) continue;
            tr_piece piece;
            if (!tr_piece_make(rule, cell, bounds_of_cell(grid, column, row), &piece)) continue;
            if (piece.ladder && is_ladder(grid, column, row + 1)) piece.platform = false;
            piece.layers = rule->trigger;
            piece.owner = grid->owner;
            tr_array_push(&survey->found, piece);
        }
    }
}

void tr_survey_find_terrain(tr_survey *survey, tr_bounds area, uint32_t layers, tr_obj self) {
    survey->found.count = 0;
    for (size_t i = 0; i < survey->grids.count; i++)
        if (survey->grids.at[i].layers & layers) find_tiles(survey, &survey->grids.at[i], area, 0);
    tr_box_tree_find(&survey->tree, area, layers);
    for (size_t i = 0; i < survey->tree.found.count; i++) {
        const tr_piece *piece = &survey->colliders.at[survey->tree.found.at[i]];
        if (!tr_same(piece->owner, self)) tr_array_push(&survey->found, *piece);
    }
}

void tr_survey_find_triggers(tr_survey *survey, tr_bounds area, uint32_t layers) {
    survey->found.count = 0;
    for (size_t i = 0; layers && i < survey->grids.count; i++) find_tiles(survey, &survey->grids.at[i], area, layers);
}
