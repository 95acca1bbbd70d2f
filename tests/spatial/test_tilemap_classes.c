// Classes and properties as components and prefabs, and what of a map rewinds and is saved.
#include "spatial/level.h"
#include "support/log.h"

#include <troupe/prefab.h>
#include <troupe/save.h>
#include <troupe/sprite.h>

TR_ENUM(Mood, MOOD_CALM, MOOD_CROSS);
TR_STRUCT(Loot, (int32_t, coins, .init = 1) (tr_obj, owner));
TR_STRUCT(Guard,
    (float,            speed, .init = 2, .max = 10)
    (Mood,             mood)
    (tr_obj,           post)
    (tr_vec2,          reach)
    (tr_color,         cloak)
    (tr_texture,       face)
    (tr_string,        greeting)
    (tr_list(tr_obj),  route)
    (tr_list(Mood),    moods)
    (Loot,             loot)
    (float,            gravity_seen, .unsaved = true)
);
static void look_around(tr_world *w, tr_obj o, Guard *self) {
    self->gravity_seen = tr_get(w, o, tr_body)->gravity;
}
TR_COMPONENT(Guard, .needs = TR_TYPES(tr_body), .on_attach = look_around);
TR_STRUCT(Health, (int32_t, points, .init = 3) (int32_t, armour));
TR_COMPONENT(Health);

static tr_assets *assets;
static tr_world *w;
static tr_error error;

static tr_world *new_world(void) {
    tr_world *world = tr_world_create(&(tr_world_options){.history = 64, .tick_rate = 100});
    tr_prefabs *prefabs = tr_prefabs_create(tr_assets_root(assets));
    tr_world_set_assets(world, assets);
    tr_world_set_prefabs(world, prefabs);
    tr_prefabs_release(prefabs);
    return world;
}

static tr_obj open_map(const char *folder, const char *path) {
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path(folder));
    w = new_world();
    return tr_tilemap_load(w, path, &error);
}

// The objects are on line 2. Tile 1 has a class, and tile 2 is animated.
static tr_obj try_in(const char *folder, const char *objects) {
    test_write_text(test_format("%s/maps/m.tmx", folder),
                    test_format("<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'>"
                                "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='a.png' width='32' "
                                "height='8'/><tile id='0' type='Health'><properties><property name='points' type='int' "
                                "value='7'/></properties></tile><tile id='1'><animation><frame tileid='2' "
                                "duration='50'/><frame tileid='3' duration='100'/></animation></tile></tileset>"
                                "<layer name='ground' width='2' height='2'><data encoding='csv'>0,0,1,1</data></layer>"
                                "<objectgroup>\n%s</objectgroup></map>",
                                objects));
    return open_map(folder, "maps/m.tmx");
}

static tr_obj sound(tr_obj map) {
    if (!tr_alive(w, map)) fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
    return map;
}

#define load(objects) sound(try_in("game", objects))
#define PROPERTY(name, type, value) "<property name='" name "' type='" type "' value='" value "'/>"
#define OBJECT(attributes, properties) "<object " attributes "><properties>" properties "</properties></object>"

// clang-format off
static const char guard_and_post[] =
    OBJECT("id='1' name='guard' type='Guard' width='8' height='16'",
           PROPERTY("speed", "int", "4") PROPERTY("mood", "string", "MOOD_CROSS") PROPERTY("post", "object", "2")
           PROPERTY("reach", "string", "1.5, 2") PROPERTY("cloak", "color", "#80ff0000")
           PROPERTY("face", "file", "../art/face.png") PROPERTY("greeting", "string", "[halt]")
           PROPERTY("Body.gravity", "float", "0") PROPERTY("Health", "bool", "true") PROPERTY("lore", "string", "old")
           "<property name='route' type='list'><item type='object' value='2'/><item type='object' value='0'/></property>"
           "<property name='loot' type='class'><properties>" PROPERTY("owner", "object", "1") "</properties></property>")
    "<object id='2' name='post' gid='2'/>";
// clang-format on

static void a_class_is_a_component_and_properties_are_its_fields(void **state) {
    load(guard_and_post);
    const tr_obj o = tr_find(w, "guard"), post = tr_find(w, "post");
    const Guard *guard = tr_get(w, o, Guard);
    assert_true(guard->speed == 4 && guard->mood == MOOD_CROSS && guard->reach.x == 1.5f && guard->reach.y == 2);
    assert_true(guard->cloak.r == 1 && guard->cloak.g == 0 && guard->cloak.a == 128.0f / 255);
    assert_string_equal(tr_name_text(guard->face.path), "art/face.png");
    assert_string_equal(tr_string_get(w, &guard->greeting), "[halt]");
    assert_true(tr_same(guard->post, post) && tr_same(guard->loot.owner, o) && guard->loot.coins == 1);
    assert_true(guard->route.count == 2 && tr_same(*tr_list_get(w, &guard->route, 0), post));
    assert_true(guard->gravity_seen == 0);
    assert_int_equal(tr_get(w, o, Health)->points, 3);
    const tr_rect box = tr_get(w, o, tr_body)->box;
    assert_true(box.x == 0 && box.y == -2 && box.width == 1 && box.height == 2);
}

static void the_untyped_members_of_a_class_in_json_follow_their_fields(void **state) {
    level_write_json("game/maps/m.tmj",
                     "{'orientation':'orthogonal','width':1,'height':1,'tilewidth':8,'tileheight':8,'class':'Health',"
                     "'layers':[{'type':'objectgroup','objects':[{'id':4,'name':'guard','properties':[{'name':'ai',"
                     "'type':'class','propertytype':'Guard','value':{'post':4,'mood':1,'cloak':'#ff0000ff',"
                     "'face':'face.png','reach':{'y':3}}}]}]}]}");
    const tr_obj map = sound(open_map("game", "maps/m.tmj")), o = tr_find(w, "guard");
    const Guard *guard = tr_get(w, o, Guard);
    assert_true(tr_has(w, map, Health));
    assert_true(tr_same(guard->post, o) && guard->mood == MOOD_CROSS && guard->reach.y == 3);
    assert_true(guard->cloak.r == 0 && guard->cloak.b == 1 && guard->cloak.a == 1);
    assert_string_equal(tr_name_text(guard->face.path), "maps/face.png");
}

static void an_enum_with_several_values_fills_a_list(void **state) {
    static const struct {
        const char *property;
        uint32_t count;
    } cases[] = {
        {PROPERTY("moods", "string", "MOOD_CALM,MOOD_CROSS"), 2},
        {PROPERTY("moods", "string", "MOOD_CROSS"), 1},
        {PROPERTY("moods", "string", "[\"MOOD_CROSS\"]"), 1},
        {PROPERTY("moods", "string", ""), 0},
        {PROPERTY("moods", "int", "3"), 2},
        {PROPERTY("moods", "int", "2"), 1},
        {PROPERTY("moods", "int", "0"), 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        load(test_format(OBJECT("name='guard' type='Guard'", "%s"), cases[i].property));
        const Guard *guard = tr_get(w, tr_find(w, "guard"), Guard);
        assert_int_equal(guard->moods.count, cases[i].count);
        if (cases[i].count > 0) assert_int_equal(*tr_list_get(w, &guard->moods, cases[i].count - 1), MOOD_CROSS);
    }
}

static void an_object_inherits_from_its_tile_and_changes_what_it_has(void **state) {
    load("<object name='a' gid='1' opacity='0.5'/>" OBJECT(
        "name='b' gid='1'", PROPERTY("Health.points", "int", "9") PROPERTY("Sprite.layer", "int", "5")));
    assert_int_equal(tr_get(w, tr_find(w, "a"), Health)->points, 7);
    assert_true(tr_get(w, tr_find(w, "a"), tr_sprite)->tint.a == 0.5f);
    assert_int_equal(tr_get(w, tr_find(w, "b"), Health)->points, 9);
    const tr_sprite *sprite = tr_get(w, tr_find(w, "b"), tr_sprite);
    assert_true(sprite->layer == 5 && sprite->source.width == 8);
}

static void write_orc(void) {
    level_write_json(
        "game/prefabs/orc.json",
        "{'troupe':1,'objects':[{'id':'o','name':'orc','components':["
        "{'type':'Health','points':20,'armour':2}],'children':[{'name':'axe','components':[{'type':'Sprite'}]}]}]}");
}

static void a_prefab_stands_in_the_objects_place_with_its_overrides(void **state) {
    write_orc();
    const tr_obj map = load(OBJECT(
        "id='1' name='chief' gid='3' x='8' y='8'",
        PROPERTY("prefab", "file", "../prefabs/orc.json") PROPERTY(
            "Health.points", "int",
            "50")) "<object id='2' type='prefabs/orc.json'/>" OBJECT("id='3'", PROPERTY("prefab", "string", "Orc")));
    const tr_obj chief = tr_tilemap_find(w, map, 1), plain = tr_tilemap_find(w, map, 2);
    assert_string_equal(tr_name_text(tr_prefab_of(w, chief).path), "prefabs/orc.json");
    assert_string_equal(tr_name_of(w, chief), "chief");
    assert_string_equal(tr_name_of(w, tr_first_child(w, chief)), "axe");
    assert_true(tr_get(w, chief, Health)->points == 50 && tr_get(w, chief, Health)->armour == 2);
    assert_true(tr_world_position(w, chief).x == 1 && tr_world_position(w, chief).y == 1 &&
                !tr_has(w, chief, tr_sprite));
    assert_string_equal(tr_name_of(w, plain), "orc");
    assert_int_equal(tr_get(w, plain, Health)->points, 20);
    assert_false(tr_prefab_of(w, tr_tilemap_find(w, map, 3)).path.hash);
}

static void a_hidden_instance_is_not_drawn_and_a_missing_one_is_placed(void **state) {
    write_orc();
    const tr_obj map =
        load("<object id='1' type='prefabs/orc.json'/><object id='2' type='prefabs/orc.json' visible='0'/>");
    for (int id = 1; id <= 2; id++) {
        const tr_obj axe = tr_first_child(w, tr_tilemap_find(w, map, id));
        assert_true(tr_is_active(w, axe) && tr_enabled(w, axe, tr_get(w, axe, tr_sprite)) == (id == 1));
    }
    assert_false(tr_alive(w, try_in("game", "  <object type='gone.json'/>")));
    assert_true(error.line == 2 && error.column == 3);
}

static void a_bad_property_is_refused_at_its_place_and_nothing_is_made(void **state) {
    static const char *const cases[][2] = {
        {PROPERTY("speed", "int", "11"), "Guard.speed"},
        {PROPERTY("speed", "string", "fast"), "must be a number"},
        {PROPERTY("mood", "string", "MOOD_CROS"), "did you mean \"MOOD_CROSS\""},
        {PROPERTY("moods", "string", "MOOD_CALM,MOOD_CROS"), "did you mean \"MOOD_CROSS\""},
        {PROPERTY("moods", "int", "4"), "Guard.moods"},
        {PROPERTY("post", "object", "99"), "no object with the id 99"},
        {PROPERTY("reach", "string", "1"), "an array of 2 numbers"},
        {PROPERTY("cloak", "string", "red"), "a colour"},
        {PROPERTY("Health.pionts", "int", "1"), "did you mean \"points\""},
        {PROPERTY("prefab", "file", "gone.json"), "the prefab maps/gone.json of object 5"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        try_in("game", test_format(OBJECT("id='5' type='Guard'", "%s"), cases[i][0]));
        assert_int_equal(tr_object_count(w), 0);
        assert_contains(error.message, cases[i][1]);
        assert_contains(error.file, "m.tmx");
        assert_true(error.line == 2 && error.column > 40);
    }
}

static void a_property_that_nearly_names_a_field_is_warned_of(void **state) {
    test_log_capture();
    load(OBJECT("type='Guard'", PROPERTY("sped", "int", "1") PROPERTY("biography", "string", "")));
    test_log_release();
    assert_int_equal(test_log_count("did you mean \"speed\""), 1);
    assert_int_equal(test_log_count("biography"), 0);
}

static void tick(tr_world *world, int count) {
    while (count-- > 0) tr_tick(world);
}

static void a_tile_object_is_animated_by_the_tick_count_and_rewinds(void **state) {
    load("<object name='torch' gid='2'/>");
    for (int ticks = 0; ticks < 40; ticks++, tr_tick(w))
        assert_true(tr_get(w, tr_find(w, "torch"), tr_sprite)->source.x == (ticks % 15 < 5 ? 16 : 24));
    assert_true(tr_rewind(w, 8));
    assert_true(tr_get(w, tr_find(w, "torch"), tr_sprite)->source.x == 16);
}

static void changed_tiles_rewind_and_survive_a_saved_game_in_another_folder(void **state) {
    sound(try_in("first", guard_and_post));
    tick(w, 3);
    const uint64_t before = tr_hash(w);
    assert_true(tr_tile_set(w, tr_find(w, "ground"), 1, 1, 3 | TR_TILE_FLIP_Y));
    tick(w, 4);
    const uint64_t after = tr_hash(w);
    assert_true(tr_world_save(w, test_scratch_path("game.save"), &error));
    assert_true(tr_rewind(w, 4));
    assert_true(tr_hash(w) == before && tr_tile_get(w, tr_find(w, "ground"), 1, 1) == 0);

    sound(try_in("else/where", guard_and_post));
    tick(w, 3);
    assert_true(tr_hash(w) == before);
    tr_world *loaded = new_world();
    assert_true(tr_world_load(loaded, test_scratch_path("game.save"), &error));
    assert_true(tr_hash(loaded) == after);
    assert_int_equal(tr_tile_get(loaded, tr_find(loaded, "ground"), 1, 1), 3 | TR_TILE_FLIP_Y);
    tr_world_destroy(loaded);
}

static void a_misspelt_class_and_a_property_of_the_wrong_type_are_warned_of(void **state) {
    test_log_capture();
    load("<object type='Gaurd'/><object type='Gaurd'/><object type='guard'/><object type='Tween2'/>"
         "<object type='Garden'/><properties>" PROPERTY("y_sort", "string", "true") "</properties>");
    test_log_release();
    assert_int_equal(test_log_count("names no component"), 1);
    assert_int_equal(test_log_count("m.tmx: the class \"Gaurd\" names no component; did you mean \"Guard\"?"), 1);
    assert_int_equal(test_log_count("the property \"y_sort\" is ignored: its type must be bool"), 1);
}

TEST_MAIN(TEST(a_misspelt_class_and_a_property_of_the_wrong_type_are_warned_of),
          TEST(a_class_is_a_component_and_properties_are_its_fields),
          TEST(the_untyped_members_of_a_class_in_json_follow_their_fields),
          TEST(an_enum_with_several_values_fills_a_list),
          TEST(an_object_inherits_from_its_tile_and_changes_what_it_has),
          TEST(a_prefab_stands_in_the_objects_place_with_its_overrides),
          TEST(a_hidden_instance_is_not_drawn_and_a_missing_one_is_placed),
          TEST(a_bad_property_is_refused_at_its_place_and_nothing_is_made),
          TEST(a_property_that_nearly_names_a_field_is_warned_of),
          TEST(a_tile_object_is_animated_by_the_tick_count_and_rewinds),
          TEST(changed_tiles_rewind_and_survive_a_saved_game_in_another_folder))
