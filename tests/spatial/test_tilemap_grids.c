// Isometric, staggered and hexagonal maps in a world.
#include "spatial/level.h"

#include "assets/tiled_lattice.h"

#include <troupe/sprite.h>

static tr_assets *assets;
static tr_world *w;

// A cell is 32 x 16 pixels, and a unit is a pixel.
static tr_obj load_with_shapes(const char *grid, const char *shapes, const char *body) {
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path("."));
    w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_image_save(&(tr_image){32, 16, (uint8_t[32 * 16 * 4]){0}, .serial = 0}, test_scratch_path("a.png"), NULL);
    test_write_text("m.tmx", test_format("<map %s width='3' height='2' tilewidth='32' tileheight='16'><properties>"
                                         "<property name='pixels_per_unit' type='int' value='1'/></properties>"
                                         "<tileset firstgid='1' tilewidth='32' tileheight='16'><image source='a.png'/>"
                                         "<tile id='0'><objectgroup>%s</objectgroup></tile></tileset>%s</map>",
                                         grid, shapes, body));
    tr_error error;
    const tr_obj map = tr_tilemap_load(w, "m.tmx", &error);
    if (!tr_alive(w, map)) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return map;
}

static tr_obj load(const char *grid, const char *body) {
    return load_with_shapes(grid, "", body);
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

static bool take_box(void *box, tr_world *world, tr_tilemap_object *object) {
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

static void all_solid(void *context, tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer) {
    rule->terrain = TR_TERRAIN_SOLID;
}

static bool is_solid(float x, float y) {
    return tr_terrain_at(w, tr_v2(x, y), 1) == TR_TERRAIN_SOLID;
}

static void a_solid_tile_fills_its_cell_on_every_grid(void **state) {
    for (int i = 0; i < GRID_COUNT; i++) {
        load(grids[i].grid, FULL);
        const tr_obj layer = tr_find(w, "l");
        tr_tilemap_set_rules(w, tr_parent(w, layer), all_solid, NULL);
        tr_tile_set(w, layer, 1, 0, 0);
        for (int y = -4, column, row; y < 44; y += 2) {
            for (int x = -4; x < 116; x += 2) {
                const tr_vec2 p = tr_v2((float)x + 0.4f, (float)y + 0.55f);
                const bool filled = tr_tile_locate(w, layer, p, &column, &row) && tr_tile_get(w, layer, column, row);
                assert_true(is_solid(p.x, p.y) == filled);
            }
        }
    }
}

// One tile, in the cell whose box has its bottom left corner at the origin.
static void lay_tile(const char *grid, const char *shapes, uint32_t flips) {
    const char *layer =
        test_format("<layer name='l' width='1' height='1'><data encoding='csv'>%u</data></layer>", 1 | flips);
    const tr_obj map = load_with_shapes(grid, shapes, layer);
    tr_tilemap_set_rules(w, map, NULL, NULL);
    const tr_vec2 middle = tr_tile_center(w, tr_find(w, "l"), 0, 0);
    tr_translate(w, tr_find(w, "l"), tr_v3(16 - middle.x, 8 - middle.y, 0));
}

#define NOTCHED "<object><polygon points='0,0 32,0 8,8 32,16 0,16'/></object>"

static void collision_shapes_are_solid_as_they_were_drawn(void **state) {
    for (int i = 0; i < GRID_COUNT; i++) {
        lay_tile(grids[i].grid, NOTCHED "<object x='40' width='16' height='8'><ellipse/></object>", 0);
        assert_true(is_solid(4, 8) && is_solid(20, 14) && is_solid(20, 2) && is_solid(48, 12) && is_solid(41, 12));
        assert_false(is_solid(20, 8) || is_solid(41, 15.5f) || is_solid(48, 7));
        tr_tile_set_rule(w, tr_find(w, "l"), tr_value(tr_tile_rule, .id = 1, .terrain = TR_TERRAIN_SOLID));
        assert_true(is_solid(20, 8) && !is_solid(48, 12));
    }
}

static void a_shape_is_flipped_and_turned_with_its_picture(void **state) {
    static const struct {
        int grid;
        uint32_t flips;
        tr_vec2 dot;
    } cases[] = {
        {1, 0, {28, 12}},
        {1, TR_TILE_FLIP_X, {4, 12}},
        {2, TR_TILE_FLIP_Y, {28, 4}},
        {0, TR_TILE_FLIP_DIAGONAL, {4, 4}},
        {0, TR_TILE_FLIP_DIAGONAL | TR_TILE_FLIP_Y, {4, 28}},
        {4, TR_TILE_TURN_60, {25.5f, -0.4f}},
        {4, TR_TILE_TURN_60 | TR_TILE_TURN_120, {4, 4}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lay_tile(grids[cases[i].grid].grid, "<object x='27' y='3' width='2' height='2'/>", cases[i].flips);
        assert_true(is_solid(cases[i].dot.x, cases[i].dot.y));
        assert_true(is_solid(28, 12) == !cases[i].flips);
    }
}

static void a_body_walks_over_a_polygon_and_stands_on_a_line(void **state) {
    lay_tile(grids[0].grid,
             "<object><polygon points='0,16 8,12 16,4 20,4 32,16'/></object>"
             "<object y='16'><polyline points='32,0 60,0 60,-9'/></object>",
             0);
    const tr_obj o = level_spawn(w, 1, 1);
    level_walk(w, o, 0, 30);
    float highest = 0;
    for (int i = 0; i < 240; i++) {
        level_walk(w, o, 20, 1);
        assert_true(tr_get(w, o, tr_body)->on_ground);
        highest = tr_max(highest, tr_world_position(w, o).y);
    }
    assert_near(highest, 12);
    assert_near(tr_world_position(w, o).x, 60 - 0.35);
    assert_near(tr_world_position(w, o).y, 0);
}

static void no_body_ever_ends_inside_a_shape(void **state) {
    test_random random = {5};
    for (int i = 0; i < test_iterations(12); i++) {
        const char *shapes =
            i / GRID_COUNT % 2 ? NOTCHED : "<object x='4' width='20' height='9' rotation='20'><capsule/></object>";
        const tr_obj map = load_with_shapes(grids[i % GRID_COUNT].grid, shapes, FULL), o = level_spawn(w, -3, -3);
        tr_tilemap_set_rules(w, map, NULL, NULL);
        tr_mut(w, o, tr_body)->gravity = 0;
        tr_mut(w, o, tr_body)->max_fall = 1000;
        for (int tick = 0; tick < 150; tick++) {
            const tr_vec3 at = tr_world_position(w, o);
            tr_mut(w, o, tr_body)->velocity = tr_v2(test_random_float(&random, -200, 200) + 40 - at.x,
                                                    test_random_float(&random, -200, 200) + 3 * (16 - at.y));
            tr_tick(w);
            const tr_rect box = tr_body_bounds(w, o);
            for (int corner = 0; corner < 4; corner++)
                assert_false(is_solid(box.x + (corner & 1 ? box.width - 0.01f : 0.01f),
                                      box.y + (corner & 2 ? box.height - 0.01f : 0.01f)));
        }
    }
}

static void sorted_layers_share_the_draw_layer_of_a_games_sprites(void **state) {
    load(grids[1].grid, "<imagelayer name='sky' mode='screen'><image source='a.png'/></imagelayer>"
                        "<group><properties><property name='y_sort' type='bool' value='true'/></properties>" FULL
                        "<objectgroup><object name='tree' gid='1'/></objectgroup></group>"
                        "<layer name='roof' width='1' height='1' mode='add'><data encoding='csv'>1</data></layer>");
    const tr_sprite *sky = tr_get(w, tr_find(w, "sky"), tr_sprite), *tree = tr_get(w, tr_find(w, "tree"), tr_sprite);
    const tr_tile_layer *walls = tr_get(w, tr_find(w, "l"), tr_tile_layer),
                        *roof = tr_get(w, tr_find(w, "roof"), tr_tile_layer);
    assert_true(sky->layer < 0 && !sky->y_sort && sky->blend == TR_BLEND_SCREEN);
    assert_true(walls->draw_layer == 0 && walls->y_sort && tree->layer == 0 && tree->y_sort && tree->order == 0);
    assert_true(roof->draw_layer > 0 && !roof->y_sort && roof->blend == TR_BLEND_ADD);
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
          TEST(a_solid_tile_fills_its_cell_on_every_grid), TEST(collision_shapes_are_solid_as_they_were_drawn),
          TEST(a_shape_is_flipped_and_turned_with_its_picture), TEST(a_body_walks_over_a_polygon_and_stands_on_a_line),
          TEST(no_body_ever_ends_inside_a_shape), TEST(sorted_layers_share_the_draw_layer_of_a_games_sprites),
          TEST(a_view_visits_each_cell_that_it_meets_once_and_few_others))
