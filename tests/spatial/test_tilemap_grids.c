// Isometric, staggered and hexagonal maps in a world.
#include "spatial/level.h"

#include "assets/tiled_lattice.h"

static tr_assets *assets;
static tr_world *w;

// A cell is 32 x 16 pixels, and a unit is a pixel.
static tr_obj load(const char *grid, const char *body) {
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path("."));
    w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_image_save(test_scratch_path("a.png"), &(tr_image){32, 16, (uint8_t[32 * 16 * 4]){0}, .serial = 0}, NULL);
    test_write_text("m.tmx", test_format("<map %s width='3' height='2' tilewidth='32' tileheight='16'><properties>"
                                         "<property name='pixels_per_unit' type='int' value='1'/></properties>"
                                         "<tileset firstgid='1' tilewidth='32' tileheight='16'><image source='a.png'/>"
                                         "</tileset>%s</map>",
                                         grid, body));
    tr_error error;
    const tr_obj map = tr_tilemap_load(w, "m.tmx", &error);
    if (!tr_alive(w, map)) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return map;
}

#define FULL "<layer name='l' width='3' height='2'><data encoding='csv'>1,1,1,1,1,1</data></layer>"

// The size of the map, and the middle of Tiled's cell (1, 1) from its top left.
static const struct {
    const char *grid;
    tr_vec2 size, middle;
} grids[] = {
    {"orientation='orthogonal'", {96, 32}, {48, 24}},
    {"orientation='isometric'", {80, 40}, {32, 24}},
    {"orientation='staggered' staggeraxis='y' staggerindex='odd'", {112, 24}, {64, 16}},
    {"orientation='staggered' staggeraxis='x' staggerindex='even'", {64, 40}, {32, 24}},
    {"orientation='hexagonal' staggeraxis='y' staggerindex='even' hexsidelength='8'", {112, 28}, {48, 20}},
    {"orientation='hexagonal' staggeraxis='x' staggerindex='odd' hexsidelength='16'", {80, 40}, {40, 32}},
};
enum { GRID_COUNT = sizeof grids / sizeof *grids };

static void a_cell_is_where_tiled_has_it_in_a_whole_layer_or_a_chunk(void **state) {
    for (int i = 0; i < GRID_COUNT * 2; i++) {
        const bool chunk = i % 2;
        const tr_obj map = load(grids[i / 2].grid, chunk ? "<layer name='l'><data encoding='csv'><chunk x='1' y='1' "
                                                           "width='1' height='1'>1</chunk></data></layer>"
                                                         : FULL);
        const tr_rect bounds = tr_get(w, map, tr_tilemap)->bounds;
        const tr_vec2 center = tr_tile_center(w, tr_find(w, "l"), chunk ? 0 : 1, 0);
        assert_near(bounds.width, grids[i / 2].size.x);
        assert_near(bounds.height, grids[i / 2].size.y);
        assert_near(center.x, grids[i / 2].middle.x);
        assert_near(center.y, bounds.height - grids[i / 2].middle.y);
    }
}

static void cells_cover_their_own_area_and_hold_their_middles(void **state) {
    static const int areas[GRID_COUNT] = {512, 256, 256, 256, 384, 384};
    for (int i = 0; i < GRID_COUNT; i++) {
        load(grids[i].grid, FULL);
        const tr_obj layer = tr_find(w, "l");
        int hits[3][2] = {0}, column, row;
        for (int y = -4; y < 44; y++)
            for (int x = -4; x < 116; x++)
                if (tr_tile_locate(w, layer, tr_v2((float)x + 0.4f, (float)y + 0.55f), &column, &row))
                    hits[column][row]++;
        for (int cell = 0; cell < 6; cell++) {
            assert_int_equal(hits[cell % 3][cell / 3], areas[i]);
            assert_true(tr_tile_locate(w, layer, tr_tile_center(w, layer, cell % 3, cell / 3), &column, &row));
            assert_int_equal(row * 3 + column, cell);
        }
    }
}

static bool take_box(tr_world *world, tr_tilemap_object *object, void *box) {
    *(tr_rect *)box = object->bounds;
    return true;
}

static void an_isometric_shape_lies_along_the_grid_and_a_tile_object_stands_on_its_middle(void **state) {
    tr_rect box;
    tr_obj map =
        load(grids[1].grid, "<objectgroup><object name='o' x='16' y='0' width='32' height='16'/></objectgroup>");
    tr_tilemap_visit(w, map, take_box, &box);
    assert_near(tr_world_position(w, tr_find(w, "o")).x, 48);
    assert_near(tr_world_position(w, tr_find(w, "o")).y, 32);
    assert_memory_equal(&box, (&(tr_rect){-16, -24, 48, 24}), sizeof box);

    map = load(grids[1].grid, "<objectgroup><object gid='1'/></objectgroup>");
    tr_tilemap_visit(w, map, take_box, &box);
    assert_true(box.x == -16 && box.y == 0 && box.width == 32 && box.height == 16);
}

static void all_solid(tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer, void *context) {
    rule->terrain = TR_TERRAIN_SOLID;
}

static void bodies_meet_only_orthogonal_layers(void **state) {
    for (int i = 0; i < GRID_COUNT; i++) {
        const tr_obj map = load(grids[i].grid, FULL);
        tr_tilemap_set_rules(w, map, all_solid, NULL);
        assert_int_equal(tr_terrain_at(w, tr_v2(40, 12), 1), i == 0 ? TR_TERRAIN_SOLID : TR_TERRAIN_EMPTY);
    }
}

typedef struct tally {
    uint8_t seen[40][40];
    int count;
} tally;

static void count_cell(void *context, int column, int row) {
    tally *t = context;
    t->count++;
    if (column < 40 && row < 40) t->seen[column][row]++;
}

static void a_view_visits_each_cell_that_it_meets_once_and_few_others(void **state) {
    test_random random = {3};
    for (int i = 0; i < test_iterations(200); i++) {
        tr_lattice l = {(tr_orientation)(i % 4),
                        test_random_int(&random, 1, 40),
                        test_random_int(&random, 1, 40),
                        32,
                        16,
                        .side = i % 4 == 3 ? 8 : 0,
                        .stagger_x = i & 4,
                        .stagger_even = i & 8};
        const tr_lattice_box view = {test_random_int(&random, -99, 700), test_random_int(&random, -99, 300), 150, 90};
        tally t = {0};
        tr_lattice_visit(&l, view, count_cell, &t);
        for (int cell = 0; cell < 40 * 40; cell++) {
            const int column = cell % 40, row = cell / 40;
            const tr_lattice_box box = tr_lattice_cell(&l, column, row);
            const bool there = column < l.columns && row < l.rows;
            const bool meets = box.x < view.x + view.width && view.x < box.x + box.width &&
                               box.y < view.y + view.height && view.y < box.y + box.height;
            assert_true(t.seen[column][row] >= (there && meets) && t.seen[column][row] <= there);
        }
        l.columns = l.rows = 4096;
        t.count = 0;
        tr_lattice_visit(&l, (tr_lattice_box){60000, 30000, 150, 90}, count_cell, &t);
        assert_true(t.count >= 26 && t.count <= 120);
    }
}

TEST_MAIN(TEST(a_cell_is_where_tiled_has_it_in_a_whole_layer_or_a_chunk),
          TEST(cells_cover_their_own_area_and_hold_their_middles),
          TEST(an_isometric_shape_lies_along_the_grid_and_a_tile_object_stands_on_its_middle),
          TEST(bodies_meet_only_orthogonal_layers), TEST(a_view_visits_each_cell_that_it_meets_once_and_few_others))
