// Maps in a world: what is spawned, what a game is told, and what is drawn.
#include "spatial/level.h"

#include "draw/list.h"
#include "spatial/tile_layer.h"
#include "support/log.h"

#include <troupe/sprite.h>
#include <troupe/text.h>

static tr_assets *assets;
static tr_world *w;

static void begin(const char *root) {
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    assets = tr_assets_create(root);
    w = tr_world_create(&(tr_world_options){.history = 4});
    tr_world_set_assets(w, assets);
}

// Tile 1 is solid, 2 a slope, 3 animated and 4 a hazard with a shape. Tile 5 is 16 x 32, with a shape and properties.
#define SETS \
    "'tilesets':[{'firstgid':1,'image':'a.png','imagewidth':32,'imageheight':8,'tilewidth':8,'tileheight':8,'tiles':[" \
    "{'id':0,'properties':{'solid':true}},{'id':1,'properties':{'slope':'0_1'}}," \
    "{'id':2,'animation':[{'tileid':0,'duration':100},{'tileid':1,'duration':50}]}," \
    "{'id':3,'properties':{'hazard':true},'objectgroup':{'objects':[{'x':2,'y':6,'width':4,'height':2}]}}]}," \
    "{'firstgid':5,'tiles':[{'id':0,'image':'a.png','width':16,'height':32,'properties':{'health':3}," \
    "'objectgroup':{'objects':[{'name':'feet','x':2,'y':24,'width':4,'height':8}]}}]}]"

// A map of 4 x 3 cells of 8 pixels.
static const char *write_map(const char *name, const char *extras, const char *layers) {
    return level_write_json(name, test_format("{'orientation':'orthogonal','width':4,'height':3,'tilewidth':8,"
                                              "'tileheight':8," SETS ",%s'layers':[%s]}",
                                              extras, layers));
}

static tr_obj load(const char *extras, const char *layers) {
    static uint8_t pixels[32 * 32 * 4];
    tr_image_save(&(tr_image){.width = 32, .height = 32, .pixels = memset(pixels, 255, sizeof pixels)},
                  test_scratch_path("a.png"), NULL);
    begin(test_scratch_path("."));
    tr_error error;
    tr_obj map = tr_tilemap_load(w, write_map("m.tmj", extras, layers), &error);
    if (!tr_alive(w, map)) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return map;
}

#define TILES(name, data) "{'type':'tilelayer','name':'" name "','width':4,'height':3,'data':[" data "]}"

static void assert_box(tr_rect box, float x, float y, float width, float height) {
    if (fabsf(box.x - x) + fabsf(box.y - y) + fabsf(box.width - width) + fabsf(box.height - height) > 1e-4f)
        fail_msg("(%g, %g, %g, %g) is not (%g, %g, %g, %g)", box.x, box.y, box.width, box.height, x, y, width, height);
}

static void assert_at(const char *name, float x, float y) {
    tr_vec3 at = tr_world_position(w, tr_find(w, name));
    assert_box(tr_rect_of(at.x, at.y, 0, 0), x, y, 0, 0);
}

// ---- Loading ----

static void layers_and_objects_become_a_tree_in_units_with_y_up(void **state) {
    tr_obj map =
        load("'backgroundcolor':'#ff0000','parallaxoriginx':8,'properties':{'pixels_per_unit':4},",
             "{'type':'imagelayer','name':'sky','image':'a.png','offsety':4,'parallaxx':0.5,'repeatx':true},"
             "{'type':'group','name':'group','offsetx':4,'offsety':4,'opacity':0.5,'layers':[" TILES(
                 "ground", "0,0,0,0,0,0,0,0,1,2,0,0") ","
                                                      "{'type':'objectgroup','name':'things','opacity':0.5,'objects':["
                                                      "{'name':'low','gid':5,'x':8,'y':20},{'name':'high','gid':5,'y':"
                                                      "4,'visible':false}]}]}");
    const tr_tilemap *root = tr_get(w, map, tr_tilemap);
    assert_box(root->bounds, 0, 0, 8, 6);
    assert_true(root->background.r == 1 && root->background.a == 1);
    assert_true(tr_same(tr_parent(w, tr_parent(w, tr_find(w, "ground"))), map));
    assert_at("sky", 0, 5);
    assert_at("ground", 1, -1);
    assert_at("low", 3, 0);
    assert_int_equal(tr_tile_get(w, tr_find(w, "ground"), 1, 0), 2);

    const tr_parallax *parallax = tr_get(w, tr_find(w, "sky"), tr_parallax);
    assert_box(tr_rect_of(parallax->factor.x, parallax->factor.y, parallax->origin.x, parallax->origin.y), 0.5f, 1, 2,
               6);
    const tr_sprite *sky = tr_get(w, tr_find(w, "sky"), tr_sprite), *low = tr_get(w, tr_find(w, "low"), tr_sprite);
    const tr_sprite *high = tr_get(w, tr_find(w, "high"), tr_sprite);
    const tr_tile_layer *ground = tr_get(w, tr_find(w, "ground"), tr_tile_layer);
    assert_true(sky->repeat_x && sky->layer < ground->draw_layer && ground->draw_layer < low->layer &&
                low->layer == -1);
    assert_true(ground->cell_size.x == 2 && ground->tint.a == 0.5f && low->tint.a == 0.25f && low->order > high->order);
    assert_true(tr_is_active(w, tr_find(w, "high")) && !tr_enabled(w, tr_find(w, "high"), high));
}

static void an_infinite_map_is_bounded_by_its_tiles(void **state) {
    tr_obj map = load("'infinite':true,", "{'type':'tilelayer','name':'far','chunks':["
                                          "{'x':-4,'y':4,'width':2,'height':2,'data':[0,1,0,0]}]}");
    assert_box(tr_get(w, map, tr_tilemap)->bounds, -3, -2, 1, 1);
    int column, row;
    assert_true(tr_tile_locate(w, tr_find(w, "far"), tr_v2(-2.5f, -1.5f), &column, &row) && column == 1 && row == 1);
    assert_false(tr_tile_locate(w, tr_find(w, "far"), tr_v2(-4.1f, -1.5f), &column, &row));
    assert_false(tr_tile_locate(w, tr_find(w, "far"), tr_v2(-2, -1.5f), &column, &row));
}

static void a_failed_load_changes_nothing(void **state) {
    load("", TILES("ground", "0,0,0,0,0,0,0,0,1,1,1,1"));
    uint64_t hash = tr_hash(w);
    tr_error error;
    write_map("late.tmj", "", TILES("fine", "0,0,0,0,0,0,0,0,1,1,1,1") ",\n" TILES("short", "1"));
    assert_false(tr_alive(w, tr_tilemap_load(w, "late.tmj", &error)));
    assert_int_equal(error.line, 2);
    write_map("scale.tmj", "\n\n'properties':{'pixels_per_unit':0},", "");
    assert_false(tr_alive(w, tr_tilemap_load(w, "scale.tmj", &error)));
    assert_true(error.line == 3 && strstr(error.message, "pixels_per_unit") && strstr(error.file, "scale.tmj"));
    assert_false(tr_alive(w, tr_tilemap_load(w, "absent.tmj", NULL)));
    assert_int_equal(tr_hash(w), hash);
    assert_aborts("tr_world_set_assets", tr_tilemap_load(tr_world_create(NULL), "m.tmj", NULL));
}

static void the_hash_does_not_depend_on_where_the_game_lies(void **state) {
    const char *layers = "{'type':'objectgroup','objects':[{'gid':5}]}," TILES("ground", "0,0,0,0,0,0,0,0,1,1,1,1");
    begin(test_scratch_path("here"));
    assert_true(tr_alive(w, tr_tilemap_load(w, write_map("here/maps/m.tmj", "", layers), NULL)));
    uint64_t hash = tr_hash(w);
    write_map("some/where/else/maps/m.tmj", "", layers);
    begin(test_scratch_path("some/where/else"));
    assert_true(tr_alive(w, tr_tilemap_load(w, ".\\maps\\m.tmj", NULL)));
    assert_int_equal(tr_hash(w), hash);
}

// ---- What a game is told ----

static bool check_shapes(void *visits, tr_world *world, tr_tilemap_object *o) {
    switch (o->data->id) {
    case 1:
        assert_true(tr_property_number(o->properties, "health", 0) == 3 && o->shape_count == 1);
        assert_string_equal(o->shapes[0].data->name, "feet");
        assert_box(o->bounds, 0, 0, 2, 4);
        assert_box(o->box, 0.25f, 0, 0.5f, 1);
        break;
    case 2: assert_box(o->box, 2.5f, 1.5f, 1, 0.5f); break; // stretched, and flipped both ways
    case 3: assert_box(o->box, 0, -0.75f, 1, 0.5f); break;  // turned clockwise
    case 4: assert_box(o->shapes[0].box, 0, -1, 2, 1); break;
    case 5:
        assert_true(o->shapes[0].kind == TR_TILED_SHAPE_POLYGON && o->shapes[0].point_count == 3);
        assert_true(o->shapes[0].points[1].x == 1 && o->shapes[0].points[1].y == 2);
        break;
    case 6:
        assert_int_equal(o->shape_count, 0);
        assert_box(o->box, 0, 0, 1, 1);
        break;
    }
    assert_int_equal(o->data->id, ++*(int *)visits);
    tr_destroy(world, o->obj);
    return o->data->id < 6;
}

static void a_visitor_gets_shapes_in_units_from_the_origin(void **state) {
    tr_obj map =
        load("", "{'type':'objectgroup','objects':[{'id':1,'gid':5,'x':40,'y':9},"
                 "{'id':2,'gid':3221225477,'width':32,'height':16},{'id':3,'gid':5,'rotation':90},"
                 "{'id':4,'width':16,'height':8},{'id':5,'polygon':[{'x':0,'y':0},{'x':8,'y':-16},{'x':4,'y':4}]},"
                 "{'id':6,'gid':1},{'id':7,'name':'last'}]}");
    int visits = 0;
    assert_false(tr_tilemap_visit(w, map, check_shapes, &visits));
    assert_int_equal(visits, 6);
    assert_true(tr_same(tr_tilemap_find(w, map, 7), tr_find(w, "last")));
    assert_false(tr_alive(w, tr_tilemap_find(w, map, 1)));
}

static bool stand_on_feet(void *context, tr_world *world, tr_tilemap_object *o) {
    float width = o->box.width;
    tr_tilemap_set_origin(world, o, tr_v2(o->box.x + width / 2, o->box.y));
    assert_box(o->shapes[0].box, -width / 2, 0, width, o->box.height);
    return true;
}

static void a_new_origin_leaves_the_picture_where_it_was(void **state) {
    for (int turned = 0; turned < 2; turned++) {
        tr_obj map =
            load("", test_format("{'type':'objectgroup','objects':[{'name':'hero','gid':5,'y':24,'rotation':%d}]}",
                                 90 * turned));
        tr_rect before = tr_draw_extent(w);
        for (int again = 0; again < 2; again++) {
            assert_true(tr_tilemap_visit(w, map, stand_on_feet, NULL));
            assert_at("hero", 0.5f, turned ? -0.75f : 0);
            assert_box(tr_draw_extent(w), before.x, before.y, before.width, before.height);
        }
    }
}

static void rules_follow_all_eight_flips(void **state) {
    tr_obj map = load("", TILES("ground", "0,0,0,0,0,0,0,0,0,0,0,0")), layer = tr_find(w, "ground");
    tr_tilemap_set_rules(w, map, level_read_tile, NULL);
    const tr_tile_layer *tiles = tr_get(w, layer, tr_tile_layer);
    assert_int_equal(tiles->rules.count, 3);
    assert_box(tr_list_get(w, &tiles->rules, 2)->box, 0.25f, 0, 0.5f, 0.25f);

    // Of this slope only the point (0.9, 0.3), among its eight mirror images, is inside.
    tr_tile_set_rule(w, layer,
                     tr_value(tr_tile_rule, .id = 2, .terrain = TR_TERRAIN_SLOPE, .right = 1,
                              .box = tr_rect_of(0.5f, 0.2f, 0.5f, 0.25f)));
    const tr_vec2 images[] = {{0.9f, 0.3f}, {0.7f, 0.1f}, {0.9f, 0.7f}, {0.7f, 0.9f},
                              {0.1f, 0.3f}, {0.3f, 0.1f}, {0.1f, 0.7f}, {0.3f, 0.9f}};
    for (uint32_t flips = 0; flips < 8; flips++) {
        tr_tile_set(w, layer, 0, 0, 2 | flips << 29);
        for (uint32_t i = 0; i < 8; i++)
            assert_int_equal(tr_terrain_at(w, images[i], 1), i == flips ? TR_TERRAIN_SLOPE : TR_TERRAIN_EMPTY);
    }
}

static void a_changed_tile_acts_at_once_and_rewinds(void **state) {
    tr_obj map = load("", TILES("ground", "0,0,0,0,0,0,0,0,1,1,1,1")), layer = tr_find(w, "ground");
    tr_tilemap_set_rules(w, map, level_read_tile, NULL);
    tr_obj body = level_spawn(w, 1.5f, 1);
    tr_tick(w);
    uint64_t hash = tr_hash(w);
    assert_true(tr_get(w, body, tr_body)->on_ground && tr_tile_set(w, layer, 1, 0, 0) &&
                !tr_tile_set(w, layer, 4, 0, 1));
    tr_tick(w);
    assert_false(tr_get(w, body, tr_body)->on_ground);
    assert_true(tr_rewind(w, 1) && tr_tile_get(w, layer, 1, 0) == 1 && tr_hash(w) == hash);
}

static void a_map_survives_being_saved_as_a_scene(void **state) {
    tr_obj map = load("", TILES("ground", "0,0,0,0,0,0,0,0,1,2147483650,1,1"));
    tr_tilemap_set_rules(w, map, level_read_tile, NULL);
    level_walk(w, level_spawn(w, 1.8f, 2), 0, 30);
    float height = tr_world_position(w, tr_find(w, "body")).y;
    const char *path = test_scratch_path("saved.json");
    assert_true(tr_scene_save(w, path, NULL));
    begin(test_scratch_path("."));
    assert_true(tr_scene_load(w, path, NULL));
    level_walk(w, tr_find(w, "body"), 0, 30);
    assert_at("body", 1.8f, height);
    assert_non_null(tr_tilemap_data(w, tr_find(w, "map")));
    assert_box(tr_draw_extent(w), 0, 0, 4, 1);
}

static void a_scene_with_rules_out_of_order_is_told_so(void **state) {
    begin(NULL);
    test_log_capture();
    const char *scene = "{'objects':[{'components':[{'type':'TileLayer','rules':[{'id':2},{'id':1}]}]}]}";
    assert_true(tr_scene_load(w, level_write_json("rules.json", scene), NULL));
    test_log_release();
    assert_int_equal(test_log_count("by rising id"), 1);
}

// ---- Drawing ----

// Draws one cell's worth of the world, and gives where in the image each quad starts.
static const char *sources_seen_at(float x, float y) {
    tr_view view = {.width = 6, .height = 6, .center = {x, y}, .right = {1, 0}, .scale = 8, .screen_scale = 1};
    tr_frame frame = {.alpha = 1};
    tr_draw_list list = {0};
    tr_draw_begin(&list, w, &frame, &view);
    tr_draw_end(&list, w, &frame);
    const char *text = "";
    for (size_t i = 0; i < list.quads.count; i++)
        text = test_format("%s%g;", text, tr_list_quad_at(&list, i)->source.x);
    tr_draw_list_free(&list);
    return text;
}

static bool move_origin(void *context, tr_world *world, tr_tilemap_object *o) {
    tr_tilemap_set_origin(world, o, tr_v2(3, -1));
    return true;
}

// The box is from (16, 0) to (272, 32).
static void text_is_drawn_in_its_corner_of_its_box_whatever_its_origin(void **state) {
    const tr_obj map = load("'properties':{'pixels_per_unit':0.5},",
                            "{'type':'objectgroup','opacity':0.5,'objects':[{'name':'sign','x':8,'y':8,'width':128,"
                            "'height':16,'text':{'text':'Exit','pixelsize':8,'color':'#ff0000','wrap':true,"
                            "'halign':'right','valign':'bottom'}},{'visible':false,'text':{'text':'Hidden'}}]}");
    const tr_text_renderer *label = tr_get(w, tr_first_child(w, tr_find(w, "sign")), tr_text_renderer);
    assert_string_equal(tr_string_get(w, &label->text), "Exit");
    assert_true(label->size == 16 && label->width == 256 && label->layer == -1);
    assert_true(label->color.r == 1 && label->color.g == 0 && label->color.a == 0.5f);
    const tr_rect seen = tr_draw_extent(w);
    assert_true(seen.x > 230 && seen.x + seen.width < 275 && seen.y > -2 && seen.y + seen.height < 22);
    tr_tilemap_visit(w, map, move_origin, NULL);
    assert_at("sign", 19, 31);
    assert_box(tr_draw_extent(w), seen.x, seen.y, seen.width, seen.height);
}

static void animation_follows_the_tick_count(void **state) {
    load("", TILES("ground", "0,0,0,0,0,0,0,0,3,4,4,4"));
    for (int tick = 0; tick < 20; tick++, tr_tick(w))
        assert_string_equal(sources_seen_at(0.5f, 0.5f), tick % 9 < 6 ? "0;" : "8;");
}

static void a_frame_of_no_duration_ends_the_animation(void **state) {
    const tr_tiled_tile first = {0}, last = {0};
    const tr_tiled_tile once = {.frames = (tr_tiled_frame[]){{&first, 100}, {&last, 0}}, .frame_count = 2};
    assert_true(tr_tile_shown(&once, 99) == &first && tr_tile_shown(&once, 100) == &last &&
                tr_tile_shown(&once, 1050) == &last);
}

static void a_large_tile_stands_on_its_cell_and_is_seen_when_that_is_not(void **state) {
    load("", TILES("ground", "0,0,0,0,0,0,0,0,0,5,0,0"));
    assert_box(tr_draw_extent(w), 1, 0, 2, 4);
    assert_string_equal(sources_seen_at(2.5f, 3.5f), "0;");
    tr_tile_set(w, tr_find(w, "ground"), 1, 0, 5 | TR_TILE_FLIP_DIAGONAL);
    assert_box(tr_draw_extent(w), 1, 0, 4, 2);
    tr_mut(w, tr_find(w, "ground"), tr_tile_layer)->visible = false;
    assert_string_equal(sources_seen_at(1.5f, 0.5f), "");
}

// ---- Somebody else's levels ----

static void load_sunny_land(const char *name) {
    begin(test_data_path("tiled/sunnyland"));
    tr_tilemap_set_rules(w, tr_tilemap_load(w, name, NULL), level_read_tile, NULL);
}

static void walk_on_ground(tr_obj body, float speed, float goal) {
    while ((goal - tr_world_position(w, body).x) * speed > 0) {
        float before = tr_world_position(w, body).x;
        level_walk(w, body, speed, 1);
        assert_near(tr_world_position(w, body).x - before, speed / 60);
        assert_true(tr_get(w, body, tr_body)->on_ground);
    }
}

static void a_body_walks_the_hills_and_climbs_the_shaft_of_sunny_land(void **state) {
    load_sunny_land("maps/level1.tmj");
    tr_obj body = level_spawn(w, 14, 19);
    walk_on_ground(body, 7.5f, 90.5f);
    assert_near(tr_world_position(w, body).y, 19);
    walk_on_ground(body, -3, 32.9f);
    assert_near(tr_world_position(w, body).y, 17);
    level_climb(w, body, -6, 120);
    level_walk(w, body, 0, 30);
    assert_near(tr_world_position(w, body).y, 5);
    tr_mut(w, body, tr_body)->velocity.y = 12;
    level_climb(w, body, 6, 180);
    assert_near(tr_world_position(w, body).y, 17);
}

static void a_layer_offset_by_half_a_pixel_is_met_there(void **state) {
    load_sunny_land("maps/level2.tmj");
    tr_obj body = level_spawn(w, 39, 15);
    walk_on_ground(body, 6, 54.5f);
    level_walk(w, body, 6, 20);
    assert_near(tr_world_position(w, body).x, 55 - 0.5 / 16 - 0.35);
}

TEST_MAIN(TEST(layers_and_objects_become_a_tree_in_units_with_y_up), TEST(an_infinite_map_is_bounded_by_its_tiles),
          TEST(a_failed_load_changes_nothing), TEST(the_hash_does_not_depend_on_where_the_game_lies),
          TEST(a_visitor_gets_shapes_in_units_from_the_origin), TEST(a_new_origin_leaves_the_picture_where_it_was),
          TEST(rules_follow_all_eight_flips), TEST(a_changed_tile_acts_at_once_and_rewinds),
          TEST(a_map_survives_being_saved_as_a_scene), TEST(a_scene_with_rules_out_of_order_is_told_so),
          TEST(text_is_drawn_in_its_corner_of_its_box_whatever_its_origin), TEST(animation_follows_the_tick_count),
          TEST(a_frame_of_no_duration_ends_the_animation),
          TEST(a_large_tile_stands_on_its_cell_and_is_seen_when_that_is_not),
          TEST(a_body_walks_the_hills_and_climbs_the_shaft_of_sunny_land),
          TEST(a_layer_offset_by_half_a_pixel_is_met_there))
