// The Tiled reader, on maps written here.
#include "support/allocator.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/memory.h>
#include <troupe/tiled.h>
#include <troupe/unstable/tiled.h>

static tr_assets *assets;
static tr_error error;

// JSON reads better in C with ' for ".
static void write_json(const char *name, const char *text) {
    char *json = strdup(text);
    for (char *c = json; (c = strchr(c, '\''));) *c = '"';
    remove(test_scratch_path(name)); // some file systems flush a file that is overwritten
    test_write_text(name, json);
    free(json);
}

static const tr_tiled_map *read_file(const char *name) {
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path("."));
    return tr_assets_tiled(assets, (tr_tiled_file){tr_assets_path(assets, name)}, &error);
}

#define GRID "'orientation':'orthogonal','width':2,'height':2,'tilewidth':8,'tileheight':8"
#define ATLAS \
    "'image':'../art/a.png','imagewidth':21,'imageheight':21,'tilewidth':8,'tileheight':8,'margin':2,'spacing':1"
#define SET "{'firstgid':1," ATLAS "}"
#define TILES "'type':'tilelayer','width':2,'height':2"

// The sets are on line 2 and the layers on line 3, each from column 1.
static const tr_tiled_map *try_map(const char *sets, const char *layers) {
    write_json("maps/m.tmj", test_format("{" GRID ",'tilesets':[\n%s],'layers':[\n%s]}", sets, layers));
    return read_file("maps/m.tmj");
}

static const tr_tiled_map *read_map(const char *sets, const char *layers) {
    const tr_tiled_map *map = try_map(sets, layers);
    if (!map) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return map;
}

static const tr_tiled_object *read_objects(const char *sets, const char *objects) {
    return read_map(sets, test_format("{'type':'objectgroup','objects':[%s]}", objects))->layers[0].objects;
}

static void assert_error(const tr_tiled_map *map, const char *file, int line, const char *cause) {
    assert_null(map);
    assert_contains(error.message, cause);
    assert_contains(error.file, file);
    assert_int_equal(error.line, line);
}

static void assert_rect(tr_rect rect, float x, float y, float width, float height) {
    assert_memory_equal(&rect, (&(tr_rect){x, y, width, height}), sizeof rect);
}

// ---- What is read ----

static void every_encoding_gives_the_same_cells(void **state) {
    const char *forms[] = {
        "'data':[1,0,2147483650,3758096388]",
        "'encoding':'csv','data':[1,2147483648,2415919106,3758096388]", // with flags that mean nothing here
        "'encoding':'base64','compression':'','data':'\\n AQAAAAAAAAACAACABAAA4A== '",
        "'encoding':'base64','compression':'zlib','data':'eJxjZIAAJgaGBhYGhgcAA6ABaA=='",
        "'encoding':'base64','compression':'gzip','data':'H4sIAAAAAAACA2NkgAAmBoYGFgaGBwAEGHieEAAAAA=='",
        "'encoding':'base64','compression':'zstd','data':'KLUv/SAQgQAAAQAAAAAAAAACAACABAAA4A=='",
    };
    const uint32_t expected[] = {1, 0, 2 | TR_TILE_FLIP_X, 4 | TR_TILE_FLIP_X | TR_TILE_FLIP_Y | TR_TILE_FLIP_DIAGONAL};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        assert_memory_equal(read_map(SET, test_format("{" TILES ",%s}", forms[i]))->layers[0].cells, expected, 16);
}

static void an_atlas_is_cut_by_its_margin_and_spacing(void **state) {
    const tr_tiled_map *map = read_map("{'firstgid':5,'tileoffset':{'x':3,'y':-1},'objectalignment':'top',"
                                       "'transparentcolor':'#FF00fe'," ATLAS "}",
                                       "");
    assert_int_equal(map->tilesets[0]->tile_count, 4);
    assert_null(tr_tiled_tile_of(map, 4));
    assert_null(tr_tiled_tile_of(map, 9));
    const tr_tiled_tile *tile = tr_tiled_tile_of(map, 8 | TR_TILE_FLIP_X);
    assert_rect(tile->source, 11, 11, 8, 8);
    assert_string_equal(tr_name_text(tile->texture.path), "art/a.png?transparent=ff00fe");
    assert_true(tile->tileset->offset.x == 3 && tile->tileset->offset.y == -1);
    assert_true(tile->tileset->alignment.x == 0.5f && tile->tileset->alignment.y == 0);
}

static void a_collection_has_gaps_parts_animations_and_shapes(void **state) {
    write_json("sets/树.tsj",
               "\xef\xbb\xbf{'type':'tileset', // a comment\r\n'tiles':["
               "{'id':7,'image':'p\\\\b.png','imagewidth':30,'imageheight':20,'x':10,'y':5,'width':6,'height':7,"
               " 'animation':[{'tileid':0,'duration':40},{'tileid':7,'duration':60}],"
               " 'objectgroup':{'objects':[{'x':1,'y':2,'width':3,'height':4,'ellipse':true}]}},"
               "{'id':0,'image':'a.png','imagewidth':30,'imageheight':20},]}");
    const tr_tiled_map *map = read_map("{'firstgid':5,'source':'..\\\\sets\\\\树.tsj'}," SET, "");
    const tr_tiled_tile *whole = tr_tiled_tile_of(map, 5), *part = tr_tiled_tile_of(map, 12);
    assert_null(tr_tiled_tile_of(map, 6));
    assert_rect(tr_tiled_tile_of(map, 1)->source, 2, 2, 8, 8);
    assert_rect(whole->source, 0, 0, 30, 20);
    assert_rect(part->source, 10, 5, 6, 7);
    assert_string_equal(tr_name_text(part->texture.path), "sets/p/b.png");
    assert_true(part->frame_count == 2 && part->frames[0].tile == whole && part->frames[1].milliseconds == 60);
    assert_true(part->shape_count == 1 && part->shapes[0].kind == TR_TILED_SHAPE_ELLIPSE &&
                part->shapes[0].size.y == 4);
}

static void layers_come_depth_first_with_their_own_values(void **state) {
    const tr_tiled_map *map = read_map("", "{'type':'group','name':'g','opacity':0.5,'tintcolor':'#80ff0000','layers':["
                                           " {'type':'imagelayer','image':'sky.png','repeatx':true,'parallaxx':0.25,"
                                           "  'offsety':-0.5,'visible':false,'mode':'normal'}]},"
                                           "{'type':'objectgroup','draworder':'index','class':'things'}");
    const tr_tiled_layer *group = map->layers, *image = group + 1, *objects = group + 2;
    assert_int_equal(map->layer_count, 3);
    assert_true(group->kind == TR_TILED_GROUP && group->parent == -1 && group->opacity == 0.5f && group->visible);
    assert_true(group->tint.r == 1 && group->tint.g == 0 && group->tint.a == 128.0f / 255);
    assert_true(image->parent == 0 && image->opacity == 1 && !image->visible && image->repeat_x && !image->repeat_y);
    assert_true(image->parallax.x == 0.25f && image->parallax.y == 1 && image->offset.y == -0.5f);
    assert_string_equal(tr_name_text(image->texture.path), "maps/sky.png");
    assert_true(objects->parent == -1 && !objects->top_down);
    assert_string_equal(objects->class_name, "things");
}

static void chunks_are_joined_into_one_grid(void **state) {
    const tr_tiled_layer *layer = read_map(SET, "{'type':'tilelayer','chunks':["
                                                "{'x':1,'y':0,'width':1,'height':2,'data':[3,4]},"
                                                "{'x':-2,'y':-1,'width':2,'height':1,'data':[1,2]}]}")
                                      ->layers;
    assert_true(layer->first_column == -2 && layer->first_row == -1 && layer->columns == 4 && layer->rows == 3);
    assert_memory_equal(layer->cells, ((uint32_t[]){1, 2, 0, 0, 0, 0, 0, 3, 0, 0, 0, 4}), 48);
}

static void objects_have_every_shape(void **state) {
    const tr_tiled_object *o =
        read_objects(SET, "{'id':9,'x':1,'y':2,'width':3,'height':4,'rotation':30,'type':'door'},"
                          "{'ellipse':true,'class':'pond'},{'point':true},"
                          "{'polygon':[{'x':0,'y':0},{'x':5,'y':6},{'x':1,'y':9}]},"
                          "{'polyline':[{'x':0,'y':0},{'x':2,'y':2}]},"
                          "{'text':{'text':'你好'}},{'gid':2147483651}");
    for (int kind = TR_TILED_SHAPE_RECTANGLE; kind <= TR_TILED_SHAPE_TILE; kind++) assert_int_equal(o[kind].kind, kind);
    assert_true(o[0].id == 9 && o[0].position.y == 2 && o[0].size.x == 3 && o[0].rotation == 30);
    assert_string_equal(o[0].class_name, "door");
    assert_string_equal(o[1].class_name, "pond");
    assert_true(o[3].point_count == 3 && o[3].points[1].y == 6 && o[4].point_count == 2);
    assert_string_equal(o[5].text->text, "你好");
    assert_true(o[6].tile->id == 3 && o[6].flips == TR_TILE_FLIP_X && o[6].size.x == 8);
}

static void properties_are_typed_and_know_their_place(void **state) {
    tr_properties p =
        read_objects("", "{'properties':[\n{'name':'s','value':'hi'},{'name':'i','type':'int','value':-3},"
                         "{'name':'f','type':'float','value':2},{'name':'b','type':'bool','value':true},"
                         "{'name':'c','type':'color','value':'#ff00ff00'},"
                         "{'name':'unset','type':'color','value':''},"
                         "{'name':'file','type':'file','value':'../next.tmj'},"
                         "{'name':'o','type':'object','value':12},"
                         "{'name':'k','type':'class','propertytype':'Loot','value':{'n':2,'in':{'x':0.5}}}]}")
            ->properties;
    assert_string_equal(tr_property_text(p, "s", NULL), "hi");
    assert_true(tr_property_number(p, "i", 0) == -3 && tr_property_number(p, "o", 0) == 12);
    assert_int_equal(tr_property_find(p, "f")->kind, TR_PROPERTY_FLOAT);
    assert_true(tr_property_bool(p, "b", false) && tr_property_bool(p, "absent", true) &&
                !tr_property_bool(p, "i", false));
    assert_true(tr_property_find(p, "c")->color.g == 1 && tr_property_find(p, "unset")->color.a == 0);
    assert_string_equal(tr_property_text(p, "file", NULL), "next.tmj");
    const tr_property *loot = tr_property_find(p, "k");
    assert_string_equal(loot->custom_type, "Loot");
    assert_int_equal(tr_property_find(loot->members, "n")->kind, TR_PROPERTY_INT);
    assert_true(tr_property_number(tr_property_find(loot->members, "in")->members, "x", 0) == 0.5);
    assert_true(p.at[0].line == 4 && p.at[0].column == 21);
    assert_contains(p.at[0].file, "maps/m.tmj");
}

static void an_object_overrides_its_template_which_overrides_its_tile(void **state) {
    write_json("sets/s.tsj", "{" ATLAS ",'tiles':[{'id':1,'type':'enemy','properties':{'a':1,'b':1,'c':1}}]}");
    write_json("sets/t.tj", "{'type':'template','tileset':{'firstgid':10,'source':'s.tsj'},"
                            "'object':{'gid':11,'name':'bat','width':20,'properties':{'a':2,'b':2}}}");
    const char *objects =
        "{'template':'../sets/t.tj','x':5,'properties':{'a':3}},{'template':'../sets/t.tj','name':'owl'}";
    for (int listed = 0; listed < 2; listed++) {
        const tr_tiled_object *o =
            read_objects(listed ? SET ",{'firstgid':30,'source':'../sets/s.tsj'}" : SET, objects);
        assert_int_equal(o->tile->id, listed ? 31 : 6);
        assert_true(o->position.x == 5 && o->size.x == 20 && o->size.y == 8 && o->properties.count == 3);
        assert_string_equal(o->name, "bat");
        assert_string_equal(o->class_name, "enemy");
        for (int i = 0; i < 3; i++)
            assert_true(tr_property_number(o->properties, test_format("%c", 'a' + i), 0) == 3 - i);
        assert_string_equal(o[1].name, "owl");
        assert_true(tr_property_number(o[1].properties, "a", 0) == 2);
    }
}

// ---- What is refused ----

static void a_broken_layer_gives_its_place_and_cause(void **state) {
    static const char *const cases[][2] = {
        {"{'type':'tilelayr'}", "did you mean \"tilelayer\""},
        {"{" TILES "}", "data"},
        {"{" TILES ",'data':[1,2,3]}", "holds 3 cells, but width x height is 4"},
        {"{" TILES ",'data':[1,2,-3,4]}", "-3"},
        {"{" TILES ",'encoding':'base64','data':'AQAA*A=='}", "not base64, at its byte 5"},
        {"{" TILES ",'encoding':'base64','data':'AQAAAA=='}", "holds 1 cells"},
        {"{" TILES ",'encoding':'base64','compression':'lzma','data':''}", "lzma"},
        {"{" TILES ",'encoding':'base64','compression':'zlib','data':'eJxjZIAAJgaGBhYG'}", "compressed data is broken"},
        {"{" TILES ",'encoding':'base64','compression':'zstd','data':'AQAAAAAAAAACAACABAAA4A=='}",
         "compressed data is broken"},
        {"{" TILES ",'encoding':'base64','compression':'zlib','data':'eNrtwQENAAAAwqD3T20ON6AAAAAAAAAAAADg3wAnEAAB'}",
         "more than the 4 cells"},
        {"{" TILES ",'encoding':'base64','compression':'zstd','data':'KLUv/QBYAzUMAA=='}", "more than the 4 cells"},
        {"{'type':'tilelayer','width':65536,'height':65536,'data':[]}", "the limit of 65536 a side and 67108864"},
        {"{'type':'tilelayer','chunks':[{'x':0,'y':0,'width':1,'height':1},{'x':99999,'y':0,'width':1,'height':1}]}",
         "100000 x 1 cells goes past the limit"},
        {"{'type':'group','tintcolor':'red'}", "\"red\" is not a colour"},
        {"{'type':'group','opacity':2}", "from 0 to 1"},
        {"{'type':'group','offsetx':1e30}", "past the limit"},
        {"{'type':'group','properties':[{'name':'n','type':'int','value':'3'}]}", "value"},
        {"{'type':'objectgroup','objects':[{'gid':77}]}", "tile 77 is in none"},
        {"{'type':'objectgroup','objects':[{'template':'gone.tj'}]}", "gone.tj"},
        {"{'type':'group','mode':'overlay'}", "the blend mode \"overlay\" is not supported"},
        {"{'type':'objectgroup','objects':[{'opacity':1.5}]}", "from 0 to 1"},
        {"{'type':'group','properties':[{'name':'n','type':'list','value':3}]}", "must be an array"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_error(try_map(SET, cases[i][0]), "m.tmj", 3, cases[i][1]);

    assert_error(try_map(SET, "{" TILES ",'data':[1,2,\n3,  5]}"), "m.tmj", 4,
                 "tile 5 is in none of the map's tile sets (column 1, row 1)");
    assert_int_equal(error.column, 5);
}

static void a_broken_tile_set_is_blamed_in_its_own_file(void **state) {
    const char *source = "{'firstgid':1,'source':'s.tsj'}";
    assert_error(try_map(source, ""), "m.tmj", 2, "maps/s.tsj");
    static const char *const cases[][2] = {
        {"{\n'image' 'a.png'}", ":"},
        {"{\n'type':'map'}", "expected a Tiled tileset"},
        {"{'image':'a.png',\n'tilewidth':0}", "tilewidth"},
        {"{" ATLAS ",'tiles':[{'id':0,'animation':[\n{'tileid':4,'duration':1}]}]}", "no tile 4"},
        {"{'tiles':\n[{'id':1},{'id':1}]}", "two tiles have the id 1"},
        {"\n{" ATLAS ",'tilecount':2000000}", "the limit of 1048576 tiles"},
        {"{" ATLAS ",'tiles':{\n'first':{}}}", "\"first\" is not a tile's id"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_json("maps/s.tsj", cases[i][0]);
        assert_error(try_map(source, ""), "s.tsj", 2, cases[i][1]);
    }
}

static void sets_and_properties_from_before_tiled_1_2_are_read(void **state) {
    const tr_tiled_map *map = read_map(
        "{'firstgid':1," ATLAS ",'tiles':{'2':{'type':'lava','animation':[{'tileid':0,'duration':9}]}},"
        "'tileproperties':{'1':{'solid':true},'3':{'glow':'#ff0000'}},'tilepropertytypes':{'3':{'glow':'color'}}},"
        "{'firstgid':9,'tiles':{'4':{'image':'b.png','imagewidth':3,'imageheight':5}}}",
        "{" TILES ",'x':1,'y':0,'data':[1,2,3,13],'properties':{'next':'b.tmj'},'propertytypes':{'next':'file'}}");
    assert_true(tr_property_bool(tr_tiled_tile_of(map, 2)->properties, "solid", false));
    assert_true(tr_tiled_tile_of(map, 3)->frame_count == 1 && tr_tiled_tile_of(map, 4)->properties.at->color.r == 1);
    assert_string_equal(tr_tiled_tile_of(map, 3)->class_name, "lava");
    assert_rect(tr_tiled_tile_of(map, 13)->source, 0, 0, 3, 5);
    assert_string_equal(tr_property_text(map->layers->properties, "next", ""), "maps/b.tmj");
    assert_int_equal(map->layers->first_column, 1);
}

static void blanks_leave_a_template_alone_and_a_new_shape_replaces_its_own(void **state) {
    write_json("maps/t.tj", "{'object':{'name':'n','type':'c','width':3,'height':4,'polygon':[{'x':1,'y':1}]}}");
    const tr_tiled_object *o = read_objects(SET, "{'template':'t.tj','name':'','type':'','width':0,'height':0},"
                                                 "{'template':'t.tj','ellipse':true},{'gid':-2147483647}");
    assert_string_equal(test_format("%s %s %g", o->name, o->class_name, o->size.y), "n c 4");
    assert_true(o[0].point_count == 1 && o[1].kind == TR_TILED_SHAPE_ELLIPSE && o[1].point_count == 0);
    assert_true(o[2].tile->id == 1 && o[2].flips == TR_TILE_FLIP_X);
}

static void the_extent_is_that_of_tileds_picture(void **state) {
    const tr_tiled_map *map = read_map(SET, "{'type':'objectgroup','offsetx':50},{'type':'group','offsety':-2.5,"
                                            "'layers':[{" TILES ",'offsetx':3,'data':[0,0,0,0]}]}");
    assert_rect(tr_tiled_extent(assets, map), 0, -3, 19, 19);
    write_json("odd.tmj",
               "{'orientation':'isometric','width':3,'height':2,'tilewidth':33,'tileheight':17,'layers':[]}");
    map = read_file("odd.tmj");
    assert_rect(tr_tiled_extent(assets, map), 0, 0, 82, 42);
}

static void note_line(void *lines, const tr_error *found) {
    *(const char **)lines = test_format("%s%s:%d ", *(const char **)lines, strrchr(found->file, '.'), found->line);
}

static const char *faulty_lines(const char *name) {
    const char *lines = "";
    tr_json_document *document = tr_tiled_parse(test_scratch_path(name), NULL);
    const bool sound = tr_tiled_check(tr_json_root(document), note_line, (void *)&lines);
    assert_true(sound == !*lines);
    tr_json_free(document);
    return lines;
}

static void a_check_tells_of_every_error_once_and_not_of_what_follows_from_it(void **state) {
    write_json("maps/s.tsj", "{'type':'tileset','tiles':[\n{'id':0,'width':1,'height':1,'type':3}]}");
    write_json("maps/t.tj", "{'type':'template','object':\n\n{'x':'1'}}");
    try_map("{'firstgid':1,'source':'s.tsj'},{'firstgid':5,'image':'a.png'}",
            "{" TILES ",'opacity':3,'data':\n[1,2,3]},{" TILES ",'data':[5,6,7,8]},{'type':'objectgroup','objects':["
            "{'template':'t.tj'},{'template':'t.tj'},{'gid':6,'properties':[\n{'name':1},\n{'value':1}]}]}");
    assert_string_equal(faulty_lines("maps/m.tmj"), ".tsj:2 .tmj:2 .tmj:3 .tmj:4 .tj:3 .tmj:5 .tmj:6 ");
    assert_string_equal(faulty_lines("maps/s.tsj"), ".tsj:2 ");
    assert_string_equal(faulty_lines("maps/t.tj"), ".tj:3 ");
    read_map(SET, "");
    assert_string_equal(faulty_lines("maps/m.tmj"), "");
}

static void oblique_maps_and_deep_nests_are_refused_by_name(void **state) {
    write_json("o.tmj", "{\n'orientation':'oblique'}");
    assert_error(read_file("o.tmj"), "o.tmj", 2, "oblique maps, from Tiled 1.12");
    const char *groups = "", *classes = "1";
    for (int i = 0; i <= TR_TILED_MAX_DEPTH; i++) {
        groups = test_format("{'type':'group','layers':[%s]}", groups);
        classes = test_format("{'a':%s}", classes);
    }
    assert_error(try_map("", groups), "m.tmj", 3, "groups nest deeper than the limit of 64");
    assert_error(try_map("", test_format("{'type':'group','properties':{'a':%s}}", classes)), "m.tmj", 3,
                 "classes nest");
}

static const char *repeated(const char *item, size_t count) {
    static char text[1 << 18];
    for (size_t i = 0, at = 0; i < count; i++) at += (size_t)sprintf(text + at, "%s,", item);
    return text;
}

static void too_many_layers_sets_or_properties_are_refused_by_name(void **state) {
    assert_non_null(try_map("", repeated("{'type':'group'}", TR_TILED_MAX_LAYERS)));
    assert_error(try_map("", repeated("{'type':'group'}", TR_TILED_MAX_LAYERS + 1)), "m.tmj", 3, "4096 layers");
    assert_error(try_map(repeated("{'firstgid':1}", TR_TILED_MAX_TILESETS + 1), ""), "m.tmj", 2, "4096 tile sets");
    const char *layer = test_format("{'type':'group','properties':[%s]}", repeated("{'name':'a','value':1}", 1025));
    assert_error(try_map("", layer), "m.tmj", 3, "1024 properties");
}

static void *refuse_megabytes(void *context, void *block, size_t size) {
    return size < 1 << 20 ? realloc(block, size) : NULL;
}

static void a_map_too_large_for_memory_is_an_error(void **state) {
    tr_set_allocator(&(tr_allocator){refuse_megabytes, test_rationed_release, NULL});
    assert_error(try_map("", "{'type':'tilelayer','width':4096,'height':4096,'data':[]}"), "m.tmj", 3, "out of memory");
    assert_error(try_map("{'firstgid':1,'tilecount':999999," ATLAS "}", ""), "m.tmj", 2, "out of memory");
    tr_set_allocator(NULL);
}

static void a_failure_is_logged_once_or_tried_again(void **state) {
    assert_null(read_file("late.tmj"));
    tr_tiled_file file = {tr_assets_path(assets, "late.tmj")};
    test_log_capture();
    for (int i = 0; i < 3; i++) assert_null(tr_assets_tiled(assets, file, NULL));
    test_log_release();
    assert_int_equal(test_log_count("late.tmj"), 1);
    write_json("late.tmj", "{" GRID ",'layers':[]}");
    const tr_tiled_map *map = tr_assets_tiled(assets, file, &error);
    assert_non_null(map);
    assert_ptr_equal(tr_assets_tiled(assets, file, NULL), map);
}

// ---- Damage at random ----

static const char whole_map[] =
    "{" GRID ",'infinite':true,'backgroundcolor':'#102030',"
    "'tilesets':[" SET ",{'firstgid':5,'source':'s.tsj'}],'layers':[{" TILES ",'data':[1,0,5,4]},"
    "{" TILES ",'encoding':'base64','compression':'gzip','data':'H4sIAAAAAAACA2NkgAAmBoYGFgaGBwAEGHieEAAAAA=='},"
    "{'type':'tilelayer','encoding':'base64','compression':'zstd',"
    " 'chunks':[{'x':-2,'y':4,'width':2,'height':2,'data':'KLUv/SAQgQAAAQAAAAAAAAACAACABAAA4A=='}]},"
    "{'type':'group','layers':[{'type':'imagelayer','image':'a.png','opacity':0.5},"
    " {'type':'objectgroup','objects':[{'template':'t.tj','x':1},"
    "  {'gid':7,'properties':[{'name':'a','type':'class','value':{'b':1}}]},"
    "  {'polygon':[{'x':1,'y':2}]},{'text':{'text':'t'}}]}]}]}";
static const char whole_set[] =
    "{'type':'tileset','tileoffset':{'x':1},'tiles':[{'id':0,'image':'a.png','imagewidth':4,'imageheight':4},"
    "{'id':2,'animation':[{'tileid':0,'duration':5}],'properties':{'a':1},"
    " 'objectgroup':{'objects':[{'template':'t.tj'}]}}]}";
static const char whole_template[] = "{'type':'template','tileset':{'firstgid':1,'source':'s.tsj'},"
                                     "'object':{'gid':3,'width':4,'properties':{'c':true}}}";

static const char *mutate(test_random *random, const char *text) {
    static const char *const values[] = {"0",          "-1",   "1",    "3",    "0.5", "65536",  "268435455",
                                         "4294967295", "1e99", "null", "true", "''",  "'t.tj'", "'s.tsj'",
                                         "'m.tmj'",    "[]",   "[0]",  "{}",   "[{}]"};
    int at = test_random_int(random, 0, (int)strlen(text) - 1);
    const char *colon = strchr(text + at, ':');
    if (!colon || test_random_below(random, 8) == 0)
        return test_format("%.*s%c%s", at, text, test_random_int(random, 1, 127), text + at + 1);
    // The old value stays, under a key that means nothing.
    return test_format("%.*s:%s,'x%d'%s", (int)(colon - text), text,
                       values[test_random_below(random, sizeof values / sizeof *values)], at, colon);
}

static void assert_sound(const tr_tiled_map *map) {
    for (const tr_tiled_layer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        assert_true(layer->parent < layer - map->layers && layer->name && layer->class_name);
        for (int i = 0; i < layer->columns * layer->rows; i++)
            assert_true(!layer->cells[i] || tr_tiled_tile_of(map, layer->cells[i]));
        for (size_t i = 0; i < layer->object_count; i++)
            assert_true(layer->objects[i].name && isfinite(layer->objects[i].position.x));
    }
}

static void a_damaged_map_loads_soundly_or_says_where_it_is_wrong(void **state) {
    const char *names[] = {"fuzz/m.tmj", "fuzz/s.tsj", "fuzz/t.tj"};
    const char *texts[] = {whole_map, whole_set, whole_template};
    for (int i = 0; i < 3; i++) write_json(names[i], texts[i]);
    test_random random = {7};
    int loaded = 0, refused = 0;
    test_log_capture();
    for (int i = 0; i < test_iterations(600); i++) {
        uint32_t victim = test_random_below(&random, 2) ? 0 : test_random_below(&random, 3);
        write_json(names[victim], mutate(&random, texts[victim]));
        const tr_tiled_map *map = read_file(names[0]);
        write_json(names[victim], texts[victim]);
        if (map)
            assert_sound(map);
        else
            assert_true(error.line > 0 && error.column > 0 && error.message[0] && strstr(error.file, "fuzz/"));
        loaded += map != NULL;
        refused += map == NULL;
    }
    test_log_release();
    assert_true(loaded > refused / 10 && refused > loaded / 10);
}

TEST_MAIN(TEST(every_encoding_gives_the_same_cells), TEST(an_atlas_is_cut_by_its_margin_and_spacing),
          TEST(a_collection_has_gaps_parts_animations_and_shapes), TEST(layers_come_depth_first_with_their_own_values),
          TEST(chunks_are_joined_into_one_grid), TEST(objects_have_every_shape),
          TEST(properties_are_typed_and_know_their_place),
          TEST(an_object_overrides_its_template_which_overrides_its_tile),
          TEST(a_broken_layer_gives_its_place_and_cause), TEST(a_broken_tile_set_is_blamed_in_its_own_file),
          TEST(sets_and_properties_from_before_tiled_1_2_are_read),
          TEST(blanks_leave_a_template_alone_and_a_new_shape_replaces_its_own),
          TEST(the_extent_is_that_of_tileds_picture),
          TEST(a_check_tells_of_every_error_once_and_not_of_what_follows_from_it),
          TEST(oblique_maps_and_deep_nests_are_refused_by_name),
          TEST(too_many_layers_sets_or_properties_are_refused_by_name), TEST(a_map_too_large_for_memory_is_an_error),
          TEST(a_failure_is_logged_once_or_tried_again), TEST(a_damaged_map_loads_soundly_or_says_where_it_is_wrong))
