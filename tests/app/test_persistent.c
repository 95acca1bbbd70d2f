// Objects that go along from scene to scene.
#include "app/theatre.h"

TR_STRUCT(Pocket, (tr_string, label) (tr_list(tr_obj), holds));
TR_STRUCT(Pack, (int32_t, coins) (tr_obj, friend) (tr_obj, home) (tr_list(Pocket), pockets));
TR_STRUCT(Charm, (int32_t, power));
TR_STRUCT(Glow, (tr_opaque, light));
TR_STRUCT(Quest, (tr_obj, hero));

static const char *hooks;

static void on_attach(tr_world *w, tr_obj obj, Pack *self) {
    hooks = test_format("%s+%s(%d) ", hooks, tr_name_of(w, obj), self->coins);
}
static void on_detach(tr_world *w, tr_obj obj, Pack *self) {
    hooks = test_format("%s-%s(%d) ", hooks, tr_name_of(w, obj), self->coins);
}
TR_COMPONENT(Pack, .on_attach = on_attach, .on_detach = on_detach);
TR_COMPONENT(Charm, .multiple = true, .sparse = true);

static void light_up(tr_world *w, tr_obj obj, Glow *self) {
    assert_null(self->light.pointer);
    self->light.pointer = malloc(1);
}
static void go_out(tr_world *w, tr_obj obj, Glow *self) {
    free(self->light.pointer);
}
TR_COMPONENT(Glow, .presentation = true, .on_attach = light_up, .on_detach = go_out);

static const char *const party =
    "{\"id\": \"inn\", \"name\": \"inn\", \"components\": [{\"type\": \"Transform\", \"position\": [10, 0, 0]}],\n"
    " \"children\": [{\"id\": \"hero\", \"name\": \"hero\", \"tag\": \"player\", \"components\": [\n"
    "   {\"type\": \"Transform\", \"position\": [1, 2, 0]}, {\"type\": \"Persistent\"}, {\"type\": \"Glow\"},\n"
    "   {\"type\": \"Charm\", \"power\": 1}, {\"type\": \"Charm\", \"power\": 2, \"active\": false},\n"
    "   {\"type\": \"Pack\", \"coins\": 5, \"friend\": \"dog\", \"home\": \"inn\",\n"
    "    \"pockets\": [{\"label\": \"\\u5de6\", \"holds\": [\"sword\", \"inn\"]}, {}]}],\n"
    "  \"children\": [{\"id\": \"sword\", \"name\": \"sword\", \"active\": false},\n"
    "                 {\"name\": \"shield\", \"components\": [{\"type\": \"Persistent\"}]}]}]},\n"
    "{\"id\": \"dog\", \"name\": \"dog\", \"active\": false, \"components\": [{\"type\": \"Persistent\"}]}";

static void start(void) {
    hooks = "";
    write_hall("village", party);
    write_hall("cave", "{\"name\": \"chest\", \"components\": [{\"type\": \"Pack\", \"coins\": 9}]}");
    open_theatre("village", NULL, (tr_app_options){0});
    tr_mut(top(), tr_find(top(), "hero"), Pack)->coins = 7;
    hooks = "";
}

static bool is(tr_obj obj, const char *name) {
    return obj.index && tr_same(obj, tr_find(top(), name));
}

static void a_persistent_object_arrives_whole_and_references_that_leave_it_are_null(void **state) {
    start();
    act(TR_CHANGE_SWITCH, "cave.json");
    const tr_world *w = top();
    const tr_obj hero = tr_find_tagged(w, "player");
    assert_true(is(hero, "hero") && !has("inn") && !tr_parent(w, hero).index && tr_object_count(w) == 6);
    assert_true(tr_world_position(w, hero).x == 11 && tr_world_position(w, hero).y == 2);
    assert_true(is(tr_first_child(w, hero), "sword") && is(tr_next_sibling(w, tr_find(w, "sword")), "shield"));
    assert_false(tr_is_active(w, tr_find(w, "sword")) || tr_is_active(w, tr_find(w, "dog")));

    const Pack *pack = tr_get(w, hero, Pack);
    assert_true(pack->coins == 7 && is(pack->friend, "dog") && tr_same(pack->home, TR_NO_OBJ));
    assert_int_equal(pack->pockets.count, 2);
    const Pocket *pocket = tr_list_get(w, &pack->pockets, 0);
    assert_string_equal(tr_string_get(w, &pocket->label), "左");
    assert_true(is(*tr_list_get(w, &pocket->holds, 0), "sword") && !tr_list_get(w, &pocket->holds, 1)->index);

    int power = 2;
    tr_each (w, hero, Charm, charm) assert_true(tr_enabled(w, hero, charm) == (power == 1) && charm->power == power--);
    assert_int_equal(power, 0);
    assert_non_null(tr_get(w, hero, Glow)->light.pointer);
}

static void it_attaches_before_the_new_scene_and_detaches_with_the_old(void **state) {
    start();
    act(TR_CHANGE_SWITCH, "cave.json");
    assert_string_equal(hooks, "+hero(7) +chest(9) -hero(7) ");
}

static void it_stays_put_through_a_push_and_a_failed_switch(void **state) {
    start();
    const uint64_t hash = tr_hash(top());
    change(TR_CHANGE_PUSH, "cave.json");
    assert_false(has("hero"));
    change(TR_CHANGE_POP, NULL);
    assert_false(tr_app_load(rig.app, "absent.json", &(tr_error){0}));
    assert_int_equal(tr_hash(top()), hash);
    assert_string_equal(hooks, "+chest(9) -chest(9) ");
}

static void it_takes_the_place_of_its_namesake_so_that_coming_back_makes_no_second(void **state) {
    start();
    test_write_text(
        "game/arena.json",
        "{\"objects\": [{\"name\": \"gate\", \"children\": [{\"id\": \"h\", \"name\": \"hero\", "
        "\"components\": [{\"type\": \"Transform\", \"position\": [-3, 0, 0]}, {\"type\": \"Persistent\"}]}]},"
        "{\"name\": \"fan\", \"components\": [{\"type\": \"Pack\", \"friend\": \"h\"}]}, {\"name\": \"dog\"}],"
        "\"singletons\": [{\"type\": \"Quest\", \"hero\": \"h\"}]}");
    assert_non_null(TR_TYPE(Quest));
    change(TR_CHANGE_SWITCH, "arena.json");
    const tr_obj hero = tr_find(top(), "hero");
    assert_int_equal(tr_get(top(), hero, Pack)->coins, 7);
    assert_true(is(tr_parent(top(), hero), "gate") && tr_world_position(top(), hero).x == -3);
    assert_true(is(tr_get(top(), tr_find(top(), "fan"), Pack)->friend, "hero"));
    assert_true(is(tr_get_single(top(), Quest)->hero, "hero"));
    assert_int_equal(tr_object_count(top()), 7); // a namesake that is not persistent stays

    for (int i = 0; i < 3; i++) {
        change(TR_CHANGE_SWITCH, "village.json");
        assert_int_equal(tr_object_count(top()), 6);
        assert_int_equal(tr_get(top(), tr_find(top(), "hero"), Pack)->coins, 7);
        assert_true(is(tr_parent(top(), tr_find(top(), "hero")), "inn"));
    }
}

static void it_and_its_descendants_take_the_ids_of_their_namesakes_and_the_references_to_them(void **state) {
    start();
    const tr_obj sword = tr_find(top(), "sword");
    tr_set_parent(top(), tr_spawn(top(), "gem"), sword);
    tr_set_parent(top(), tr_spawn(top(), "gem"), sword);
    write_hall("arena",
               "{\"id\": \"h\", \"name\": \"hero\", \"components\": [{\"type\": \"Persistent\"}], \"children\": ["
               "{\"id\": \"loose\", \"name\": \"gem\"}, {\"id\": \"blade\", \"name\": \"sword\", \"children\": ["
               "{\"name\": \"gem\"}, {\"id\": \"second\", \"name\": \"gem\"}]}]},"
               "{\"name\": \"fan\", \"components\": [{\"type\": \"Pack\", \"friend\": \"second\", "
               "\"home\": \"loose\"}]}");
    change(TR_CHANGE_SWITCH, "arena.json");
    const Pack *pack = tr_get(top(), tr_find(top(), "fan"), Pack);
    assert_true(tr_alive(top(), pack->friend));
    assert_true(tr_same(pack->friend, tr_next_sibling(top(), tr_first_child(top(), tr_find(top(), "sword")))));
    assert_false(tr_alive(top(), pack->home));

    char *text = tr_scene_save_text(top(), NULL, NULL);
    assert_contains(text, "\"id\": \"h\", \"name\": \"hero\", \"tag\": \"player\"");
    assert_contains(text, "\"id\": \"blade\", \"name\": \"sword\", \"active\": false");
    tr_bytes_free(text);
}

static void an_instance_of_a_prefab_from_the_games_folder_stays_one(void **state) {
    test_write_text(
        "game/prefabs/pet.json",
        "{\"objects\": [{\"id\": \"p\", \"name\": \"pet\", \"components\": [{\"type\": \"Persistent\"}]}]}");
    write_hall("levels/farm", "{\"prefab\": \"prefabs/pet.json\"}");
    start();
    act(TR_CHANGE_SWITCH, "levels/farm.json", .background = true);
    steps(1);
    act(TR_CHANGE_SWITCH, "cave.json");
    assert_string_equal(tr_name_text(tr_prefab_of(top(), tr_find(top(), "pet")).path), "prefabs/pet.json");
}

TR_STRUCT(Gate, (tr_name, to));
static void pass_through(tr_world *w, tr_obj gate, Gate *self, tr_event *event) {
    if (tr_event_as(event, tr_overlap)) tr_switch_scene(w, tr_name_text(self->to));
}
TR_COMPONENT(Gate, .needs = TR_TYPES(tr_trigger), .on_event = pass_through);

static void write_lane(const char *name, const char *next, int speed) {
    write_hall(name, test_format("{\"name\": \"hero\", \"components\": [{\"type\": \"Persistent\"}, {\"type\": "
                                 "\"TilemapEntry\"}, {\"type\": \"Body\", \"gravity\": 0, \"velocity\": [%d, 0]}]},"
                                 "{\"components\": [{\"type\": \"Transform\", \"position\": [2.05, 0, 0]},"
                                 "{\"type\": \"Gate\", \"to\": \"%s.json\"}]}",
                                 speed, next));
}

static void a_body_walks_through_doors_and_starts_at_each_entrance(void **state) {
    write_lane("west", "east", 6);
    write_lane("east", "west", 0);
    open_theatre("west", NULL, (tr_app_options){0});
    for (int lap = 0; lap < 4; lap++) {
        steps(10);
        assert_true(has(lap % 2 ? "east" : "west"));
        steps(1);
        assert_true(has(lap % 2 ? "west" : "east") && tr_object_count(top()) == 3);
        assert_false(tr_has(top(), tr_find(top(), "hero"), tr_tilemap_entry));
    }
}

TEST_MAIN(RIG_TEST(a_body_walks_through_doors_and_starts_at_each_entrance),
          RIG_TEST(an_instance_of_a_prefab_from_the_games_folder_stays_one),
          RIG_TEST(a_persistent_object_arrives_whole_and_references_that_leave_it_are_null),
          RIG_TEST(it_attaches_before_the_new_scene_and_detaches_with_the_old),
          RIG_TEST(it_and_its_descendants_take_the_ids_of_their_namesakes_and_the_references_to_them),
          RIG_TEST(it_stays_put_through_a_push_and_a_failed_switch),
          RIG_TEST(it_takes_the_place_of_its_namesake_so_that_coming_back_makes_no_second))
