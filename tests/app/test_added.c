// Scenes and maps that are added to the running world, and removed again.
#include "app/theatre.h"

static const char *const cave = "{\"type\": \"map\", \"orientation\": \"orthogonal\", \"width\": 2, \"height\": 2,"
                                "\"tilewidth\": 8, \"tileheight\": 8, \"tilesets\": [], \"layers\": []}";

static void start(const tr_game *game) {
    write_hall("hall", NULL);
    write_wing("east");
    test_write_text("game/cave.tmj", cave);
    open_theatre("hall", NULL, (tr_app_options){.game = game});
}

static tr_scene_status status_of(const char *path) {
    const tr_added_scene *scene = tr_get(top(), tr_find_scene(top(), path), tr_added_scene);
    assert_non_null(scene);
    return scene->status;
}

static void a_scene_is_added_once_and_removed_with_all_that_is_under_it(void **state) {
    start(NULL);
    act(TR_CHANGE_ADD, "east.json");
    act(TR_CHANGE_ADD, ".\\east.json", .by_hook = true);
    const tr_obj holder = tr_find_scene(top(), "east.json");
    assert_true(tr_object_count(top()) == 3 && status_of("east.json") == TR_SCENE_LOADED);
    assert_true(tr_same(tr_parent(top(), tr_find(top(), "east")), holder));

    tr_set_parent(top(), tr_spawn(top(), "guest"), holder);
    act(TR_CHANGE_REMOVE, "east.json");
    act(TR_CHANGE_REMOVE, "east.json");
    assert_true(tr_object_count(top()) == 1 && usher()->ticks == 4 && usher()->failures == 0);
}

static void removing_and_adding_in_one_tick_loads_it_afresh(void **state) {
    start(NULL);
    act(TR_CHANGE_ADD, "east.json");
    tr_set_name(top(), tr_find(top(), "east"), "worn");
    order(TR_CHANGE_REMOVE, "east.json");
    act(TR_CHANGE_ADD, "east.json");
    assert_true(has("east") && !has("worn") && tr_object_count(top()) == 3);
}

static void a_rewind_to_any_tick_and_on_again_gives_the_same_world(void **state) {
    for (int back = 0; back <= 5; back++) {
        start(NULL);
        uint64_t hashes[2];
        for (int pass = 0; pass < 2; pass++) {
            for (uint64_t tick; (tick = tr_tick_count(top())) < 6; steps(1)) {
                if (tick == 1) order(TR_CHANGE_ADD, "east.json");
                if (tick == 2) order(TR_CHANGE_ADD, "cave.tmj");
                if (tick == 3) order(TR_CHANGE_REMOVE, "east.json");
            }
            hashes[pass] = tr_hash(top());
            assert_true(has("map") && !has("east") && tr_rewind(top(), back));
            assert_int_equal(has("east"), back == 3);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
}

static void a_bad_file_fails_once_and_from_outside_leaves_the_world_as_it_was(void **state) {
    start(NULL);
    test_write_text("game/bad.json", "{\"objects\": [{\"name\": \"half\"},\n{\"name\": 5}]}");
    const uint64_t hash = tr_hash(top());
    tr_error error;
    assert_false(tr_app_change(rig.app, &(tr_scene_change){.kind = TR_CHANGE_ADD, .name = "bad.json"}, &error));
    assert_true(error.line == 2 && tr_hash(top()) == hash);

    test_log_capture();
    for (int i = 0; i < 3; i++) act(TR_CHANGE_ADD, "bad.json");
    test_log_release();
    assert_int_equal(test_log_count("bad.json:2:"), 1);
    assert_true(status_of("bad.json") == TR_SCENE_FAILED && !has("half") && usher()->failures == 1);

    write_wing("bad");
    change(TR_CHANGE_ADD, "bad.json");
    assert_true(status_of("bad.json") == TR_SCENE_LOADED && tr_object_count(top()) == 3);
    change(TR_CHANGE_REMOVE, "bad.json");
    assert_int_equal(tr_object_count(top()), 1);
}

static void a_scene_can_include_another_but_not_itself(void **state) {
    static const char *const including = "{\"components\": [{\"type\": \"AddedScene\", \"file\": \"%s.json\"}]}";
    start(NULL);
    write_hall("outer", test_format(including, "east"));
    write_hall("ring", test_format(including, "ring"));
    change(TR_CHANGE_SWITCH, "outer.json");
    assert_true(has("east"));
    test_log_capture();
    change(TR_CHANGE_SWITCH, "ring.json");
    test_log_release();
    assert_int_equal(test_log_count("ring.json: this scene includes itself"), 1);
}

static int maps_shown;
static bool on_add(tr_app *app, tr_world *w, tr_obj scene, tr_obj map, tr_error *error) {
    maps_shown += tr_has(w, map, tr_tilemap) && tr_same(tr_parent(w, map), scene);
    return tr_alive(w, map) || tr_error_set(error, NULL, 0, 0, "only maps");
}

static void the_game_is_shown_an_added_map_and_may_refuse_a_file(void **state) {
    start(&(tr_game){.on_add = on_add});
    act(TR_CHANGE_ADD, "cave.tmj");
    assert_int_equal(maps_shown, 1);
    test_log_capture();
    act(TR_CHANGE_ADD, "east.json");
    test_log_release();
    assert_int_equal(test_log_count("east.json: only maps"), 1);
    assert_true(!has("east") && status_of("east.json") == TR_SCENE_FAILED);
}

TEST_MAIN(RIG_TEST(a_scene_is_added_once_and_removed_with_all_that_is_under_it),
          RIG_TEST(removing_and_adding_in_one_tick_loads_it_afresh),
          RIG_TEST(a_rewind_to_any_tick_and_on_again_gives_the_same_world),
          RIG_TEST(a_bad_file_fails_once_and_from_outside_leaves_the_world_as_it_was),
          RIG_TEST(a_scene_can_include_another_but_not_itself),
          RIG_TEST(the_game_is_shown_an_added_map_and_may_refuse_a_file))
