// Tiled's XML, on maps written here. What it shares with JSON is in test_tiled.c.
#include "support/log.h"
#include "support/test.h"

#include <troupe/tiled.h>
#include <troupe/unstable/tiled.h>

static tr_assets *assets;
static tr_error error;

static void put(const char *name, const char *text) {
    remove(test_scratch_path(name)); // some file systems flush a file that is overwritten
    test_write_text(name, text);
}

static const tr_tiled_map *open_map(void) {
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path("."));
    return tr_assets_tiled(assets, (tr_tiled_file){tr_assets_path(assets, "m.tmx")}, &error);
}

#define MAP "<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'"
#define ATLAS "tilewidth='8' tileheight='8'><image source='a.png' width='16' height='16'/>"
#define SET "<tileset firstgid='1' " ATLAS "</tileset>"
#define LAYER "<layer width='2' height='2'>"

// The body is on line 2.
static const tr_tiled_map *try_body(const char *body) {
    put("m.tmx", test_format(MAP ">" SET "\n%s</map>", body));
    return open_map();
}

static const tr_tiled_map *sound(const tr_tiled_map *map) {
    if (!map) fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
    return map;
}

static void every_encoding_gives_the_same_cells(void **state) {
    static const char *const forms[] = {
        "<data encoding='csv'>\r\n1,0,\r\n2147483650, 4\r\n</data>",
        "<data><tile gid='1'/><tile/>\n<tile gid='2147483650'></tile><tile gid='4'/></data>",
        "<data encoding='base64'>\n  AQAAAAAAAAAC\n  AACABAAAAA==\n</data>",
        "<data encoding='base64' compression='zlib'>eJxjZIAAJgaGBhYgDQACwACI</data>",
        "<data encoding='csv'><![CDATA[1,0,2415919106,4]]><!-- the bit for hexagons is dropped --></data>",
        "<!-- <data> --><data encoding='csv' note='>'>1,0,&#50;147483650,<!-- and -->4</data>",
        ("<data encoding='csv'><chunk x='0' y='0' width='2' height='1'>1,0</chunk>"
         "<chunk x='0' y='1' width='2' height='1'>2147483650,4</chunk></data>"),
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        const tr_tiled_layer *layer = sound(try_body(test_format(LAYER "%s</layer>", forms[i])))->layers;
        assert_memory_equal(layer->cells, ((uint32_t[]){1, 0, 2 | TR_TILE_FLIP_X, 4}), 16);
    }
}

static void an_empty_layer_of_an_infinite_map_has_no_cells(void **state) {
    put("m.tmx", MAP " infinite='1'>" LAYER "<data encoding='csv'/></layer></map>");
    assert_int_equal(sound(open_map())->layers[0].columns, 0);
}

static void a_layer_with_no_data_is_empty(void **state) {
    const tr_tiled_layer *layer = sound(try_body(LAYER "</layer>"))->layers;
    assert_true(layer->columns == 2 && layer->rows == 2);
    assert_memory_equal(layer->cells, ((uint32_t[4]){0}), 16);
    put("m.tmx", MAP " infinite='1'>" LAYER "</layer></map>");
    assert_int_equal(sound(open_map())->layers[0].columns, 0);
    put("m.tmx", "{\"orientation\":\"orthogonal\",\"width\":2,\"height\":2,\"tilewidth\":8,\"tileheight\":8,"
                 "\"infinite\":true,\"layers\":[{\"type\":\"tilelayer\",\"width\":2,\"height\":2}]}");
    assert_int_equal(sound(open_map())->layers[0].columns, 0);
}

static void what_is_left_out_has_the_default_of_the_format(void **state) {
    put("sets/t.tx", "<template><object id='7'><properties><property name='here' type='file'/>"
                     "<property name='unset' type='file' value=''/></properties></object></template>");
    const tr_tiled_map *map = sound(
        try_body("<objectgroup><object><text/></object><object template='sets/t.tx'/></objectgroup><properties>"
                 "<property name='s'/><property name='i' type='int'/><property name='f' type='float'/>"
                 "<property name='b' type='bool'/><property name='c' type='color'/><property name='o' type='object'/>"
                 "<property name='k' type='class'/><property name='l' type='list'/></properties>"));
    assert_true(!map->infinite && !map->draws_leftward && !map->draws_upward && map->background.a == 0);
    assert_int_equal(map->properties.count, 8);
    for (const tr_property *p = map->properties.at; p < map->properties.at + 8; p++)
        assert_true(!*p->text && p->number == 0 && p->color.a == 0 && p->members.count == 0);

    const tr_tiled_tileset *set = map->tilesets[0];
    assert_true(set->alignment.x == 0 && set->alignment.y == 1 && !set->fit_to_grid && !set->keep_aspect);
    const tr_tiled_layer *layer = map->layers;
    assert_true(layer->id == 0 && layer->visible && layer->opacity == 1 && layer->top_down);
    assert_true(layer->parallax.x == 1 && layer->parallax.y == 1 && layer->blend == TR_TILED_NORMAL);

    const tr_tiled_text *text = layer->objects[0].text;
    assert_string_equal(text->family, "sans-serif");
    assert_true(text->size == 16 && text->color.r == 0 && text->color.a == 1 && !text->wrap && !text->bold);
    const tr_tiled_object *instance = &layer->objects[1];
    assert_true(instance->id == 0 && instance->visible && instance->opacity == 1);
    assert_string_equal(tr_property_text(instance->properties, "here", "?"), "sets");
    assert_string_equal(tr_property_text(instance->properties, "unset", "?"), "");
}

static void text_stays_text_whatever_it_looks_like(void **state) {
    const tr_tiled_map *map = sound(
        try_body("<objectgroup name='007' unknown='1'><future/><object name='1e3' type='&lt;\"地图\"&gt;'><text "
                 "wrap='1'>a\nb</text>"
                 "<properties><property name='1' value='true'/><property name='long'>x\n\\y</property></properties>"
                 "</object></objectgroup>"));
    const tr_tiled_object *object = map->layers[0].objects;
    assert_string_equal(map->layers[0].name, "007");
    assert_string_equal(object->name, "1e3");
    assert_string_equal(object->class_name, "<\"地图\">");
    assert_string_equal(object->text->text, "a\nb");
    assert_string_equal(tr_property_text(object->properties, "1", ""), "true");
    assert_string_equal(tr_property_text(object->properties, "long", ""), "x\n\\y");
}

static void every_shape_is_read_with_those_of_tiled_1_12(void **state) {
    const tr_tiled_object *o =
        sound(try_body("<objectgroup><object x='1.5' y='-2' width='3' height='4' rotation='90' visible='0'/>"
                       "<object><ellipse/></object><object><point/></object>"
                       "<object><polygon points='0,0  8,-4.5 1e1,2'/></object><object><polyline points='0,0 1,1'/>"
                       "</object><object><text/></object><object gid='2' opacity='0.25'/><object><capsule/></object>"
                       "</objectgroup>"))
            ->layers[0]
            .objects;
    for (int kind = TR_TILED_SHAPE_RECTANGLE; kind <= TR_TILED_SHAPE_CAPSULE; kind++)
        assert_int_equal(o[kind].kind, kind);
    assert_true(o[0].position.x == 1.5f && o[0].size.y == 4 && o[0].rotation == 90 && !o[0].visible);
    assert_true(o[3].point_count == 3 && o[3].points[1].y == -4.5f && o[3].points[2].x == 10);
    assert_true(o[0].opacity == 1 && o[6].opacity == 0.25f && o[6].tile->id == 2);
}

static void check_nested_properties(tr_properties all) {
    const tr_property *stats = tr_property_find(all, "stats"), *list = tr_property_find(all, "list");
    assert_string_equal(stats->custom_type, "Stats");
    assert_true(tr_property_number(stats->members, "speed", 0) == 2.5);
    assert_int_equal(list->kind, TR_PROPERTY_LIST);
    assert_int_equal(list->members.count, 3);
    assert_true(list->members.at[0].kind == TR_PROPERTY_OBJECT && list->members.at[0].number == 10);
    assert_string_equal(list->members.at[1].text, "text");
    assert_true(list->members.at[2].members.at[0].kind == TR_PROPERTY_BOOL);
}

static void classes_and_lists_nest_alike_in_both_formats(void **state) {
    check_nested_properties(
        sound(try_body("<properties><property name='stats' type='class' propertytype='Stats'><properties>"
                       "<property name='speed' type='float' value='2.5'/></properties></property>"
                       "<property name='list' type='list'><item type='object' value='10'/><item value='text'/>"
                       "<item type='list'><item type='bool' value='true'/></item></property></properties>"))
            ->properties);
    char *json = (char *)test_format(
        "{'orientation':'orthogonal','width':1,'height':1,'tilewidth':8,'tileheight':8,'layers':[],'properties':["
        "{'name':'stats','type':'class','propertytype':'Stats','value':{'speed':2.5}},{'name':'list','type':'list',"
        "'value':[{'type':'object','value':10},{'type':'string','value':'text'},"
        "{'type':'list','value':[{'type':'bool','value':true}]}]}]}");
    for (char *c = json; (c = strchr(c, '\''));) *c = '"';
    put("m.tmx", json);
    check_nested_properties(sound(open_map())->properties);
}

static void formats_mix_within_one_map(void **state) {
    put("sets/s.tsx", "<tileset " ATLAS "<tile id='1' type='Coin'/></tileset>");
    put("sets/t.tj", "{\"tileset\":{\"firstgid\":7,\"source\":\"s.tsx\"},\"object\":{\"gid\":8,\"name\":\"gold\"}}");
    const tr_tiled_object *o =
        sound(try_body("<objectgroup><object template='sets/t.tj'/></objectgroup>"))->layers->objects;
    assert_string_equal(o->name, "gold");
    assert_string_equal(o->class_name, "Coin");
    assert_string_equal(tr_name_text(o->tile->texture.path), "sets/a.png");
}

static void a_collision_shape_without_its_template_is_warned_of_once(void **state) {
    test_log_capture();
    const tr_tiled_map *map =
        try_body("<tileset firstgid='9' " ATLAS "<tile id='0'><objectgroup><object template='gone.tx' x='3'/>"
                 "<object template='gone.tx'/></objectgroup></tile></tileset>");
    test_log_release();
    assert_true(tr_tiled_tile_of(sound(map), 9)->shapes[0].position.x == 3);
    assert_int_equal(test_log_count("gone.tx is missing"), 1);
}

static void an_image_that_has_changed_is_cut_by_its_present_size(void **state) {
    static uint8_t pixels[24 * 8 * 4];
    assert_true(
        tr_image_save(&(tr_image){.width = 24, .height = 8, .pixels = pixels}, test_scratch_path("b.png"), NULL));
    const tr_tiled_map *map = sound(try_body(
        "<tileset firstgid='11' tilewidth='8' tileheight='8' columns='2' tilecount='4'><image source='b.png' "
        "width='16' height='16' trans='ff00ff'/></tileset><tileset firstgid='21'><tile id='0'><image source='b.png' "
        "width='5' height='5'/></tile></tileset>"));
    assert_true(tr_tiled_tile_of(map, 13)->source.x == 16 && tr_tiled_tile_of(map, 13)->source.y == 0);
    assert_false(tr_tiled_tile_of(map, 14)->texture.path.hash);
    assert_true(tr_tiled_tile_of(map, 21)->source.width == 24);
}

static void old_maps_load_with_their_doctype_and_image_positions(void **state) {
    put("m.tmx", "\xef\xbb\xbf\n<?xml version='1.0'?>\n<!DOCTYPE map SYSTEM 'map.dtd'>\n" MAP
                 "><imagelayer x='5' y='6'><image source='a.png' trans='000000'/></imagelayer></map>");
    const tr_tiled_layer *layer = sound(open_map())->layers;
    assert_true(layer->offset.x == 5 && layer->offset.y == 6);
    assert_string_equal(tr_name_text(layer->texture.path), "a.png?transparent=000000");
}

static void a_fault_is_placed_at_its_attribute_or_element(void **state) {
    static const struct {
        const char *body, *cause;
        int column;
    } cases[] = {
        {"<group name='é>\"' opacity='much'/>", "\"opacity\" must be a number, not \"much\"", 19},
        {"<group visible='2'/>", "true or false", 8},
        {"<group mode='darken'/>", "blend mode \"darken\" is not supported", 8},
        {"<group><layer height='2'/></group>", "\"width\" is missing", 8},
        {"<layer width='99999999' height='2'/>", "from 0 to 65536", 8},
        {"<layer width='65536' height='65536'/>", "past the limit", 1},
        {LAYER "<data encoding='hex'/></layer>", "\"csv\" or \"base64\"", 35},
        {LAYER "<data encoding='csv'>1,2,3</data></layer>", "holds 3 cells", 29},
        {LAYER "<data encoding='csv'>1,2,3,4,1</data></layer>", "more than the 4 cells", 29},
        {LAYER "<data encoding='csv'>1,2 3,4</data></layer>", "cell 2 of the data", 29},
        {LAYER "<data encoding='csv'>1,4294967296,3,4</data></layer>", "cell 2 of the data", 29},
        {LAYER "<data encoding='csv'>1,2,3,5</data></layer>", "tile 5 is in none of the map's tile sets (column 1", 29},
        {LAYER "<data><tile gid='1,2'/></data></layer>", "\"gid\" must be a whole number", 35},
        {"<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>", "\"y\" must be a number", 31},
        {"<properties><property name='n' type='int' value='x'/></properties>", "whole number", 43},
        {"<imagelayer><image format='png'><data/></image></imagelayer>", "embedded images", 13},
        {"<tileset firstgid='9' source='gone.tsx'/>", "gone.tsx", 23},
        {"<group>", "<group>, from line 2, is not closed", 10},
        {"<group name='&nbsp;'/>", "undefined entity", 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(try_body(cases[i].body));
        assert_contains(error.message, cases[i].cause);
        assert_contains(error.file, "m.tmx");
        assert_string_equal(test_format("%s at %d:%d", cases[i].cause, error.line, error.column),
                            test_format("%s at 2:%d", cases[i].cause, cases[i].column));
    }
}

static void a_fault_far_into_a_file_keeps_its_place(void **state) {
    assert_null(try_body(test_format("<group name='%200000s'/>\n<group class='%70000s' visible='2'/>", "", "")));
    assert_true(error.line == 3 && error.column == 70017);
}

static void entities_deep_nests_and_other_xml_are_refused(void **state) {
    const char *entities = "<!ENTITY e0 'ha'>", *groups = "";
    for (int i = 1; i < 40; i++) entities = test_format("%s<!ENTITY e%d '&e%d;&e%d;'>", entities, i, i - 1, i - 1);
    put("m.tmx", test_format("<!DOCTYPE map [%s]>" MAP " class='&e39;'/>", entities));
    assert_null(open_map());
    assert_contains(error.message, "declares entities");
    for (int i = 0; i < 300; i++) groups = test_format("%s<group>", groups);
    assert_null(try_body(groups));
    assert_contains(error.message, "limit of 256");
    put("m.tmx", "<svg/>");
    assert_null(open_map());
    assert_contains(error.message, "not Tiled's");
    put("m.tmx", "<tileset/>");
    assert_null(open_map());
    assert_contains(error.message, "expected a Tiled map");
}

static void a_damaged_map_loads_or_has_a_placed_error(void **state) {
    const char *whole = MAP ">" SET LAYER "<data encoding='csv'>1,2,3,4</data></layer><objectgroup><object gid='1'>"
                            "<properties><property name='a' type='list'><item type='int' value='1'/></property>"
                            "</properties><polygon points='0,0 1,2'/></object></objectgroup></map>";
    static const char signs[] = "<>/'\"=,& 09-xe\n";
    test_random random = {6};
    for (int i = 0; i < test_iterations(300); i++) {
        char *text = (char *)test_format("%s", whole);
        for (int j = 0; j <= i % 2; j++)
            text[test_random_below(&random, (uint32_t)strlen(whole))] =
                signs[test_random_below(&random, sizeof signs - 1)];
        put("m.tmx", text);
        assert_true(open_map() || (error.line > 0 && error.column > 0 && *error.message));
    }
}

TEST_MAIN(TEST(every_encoding_gives_the_same_cells), TEST(an_empty_layer_of_an_infinite_map_has_no_cells),
          TEST(a_layer_with_no_data_is_empty), TEST(what_is_left_out_has_the_default_of_the_format),
          TEST(text_stays_text_whatever_it_looks_like), TEST(every_shape_is_read_with_those_of_tiled_1_12),
          TEST(classes_and_lists_nest_alike_in_both_formats), TEST(formats_mix_within_one_map),
          TEST(a_collision_shape_without_its_template_is_warned_of_once),
          TEST(an_image_that_has_changed_is_cut_by_its_present_size),
          TEST(old_maps_load_with_their_doctype_and_image_positions),
          TEST(a_fault_is_placed_at_its_attribute_or_element), TEST(a_fault_far_into_a_file_keeps_its_place),
          TEST(entities_deep_nests_and_other_xml_are_refused), TEST(a_damaged_map_loads_or_has_a_placed_error))
