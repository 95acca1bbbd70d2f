// Editing scenes, prefabs, assets and troupe.json under a running game.
#include "app/theatre.h"

#include "app/app.h"
#include "platform/folder.h"

#include <troupe/unstable/reload.h>

#include <unistd.h>

TR_STRUCT(Orc, (int32_t, hp, .init = 10) (int32_t, gold) (tr_obj, foe) (tr_list(int32_t), route));
TR_COMPONENT(Orc);

TR_STRUCT(Banner, (int32_t, greeted));
static void greet(tr_world *w, tr_obj o, Banner *self) {
    self->greeted++;
}
TR_COMPONENT(Banner, .on_attach = greet);

TR_STRUCT(Weather, (int32_t, wind) (int32_t, rain));

// With ' for ". A file's time can be coarse, so this waits until that has moved.
static void save(const char *name, const char *text) {
    char *json = (char *)test_format("%s", text);
    for (char *c = json; (c = strchr(c, '\''));) *c = '"';
    const char *path = test_scratch_path(test_format("game/%s", name));
    for (const uint64_t old = tr_file_change_time(path); tr_file_change_time(path) == old; usleep(200))
        test_write_text(test_format("game/%s", name), json);
}

static void save_objects(const char *name, const char *objects) {
    save(name, test_format("{'objects': [%s]}", objects));
}

static void look(void) {
    test_log_capture();
    rig_frames(3, SECOND / 10);
    test_log_release();
}

static void edit(const char *name, const char *objects) {
    save_objects(name, objects);
    look();
}

static void start(const char *objects) {
    save_objects("camp.json", objects);
    rig_start("\"scene\": \"camp.json\", \"input\": {\"jump\": \"space\"}, \"settings\": {\"blood\": true}", NULL,
              (tr_app_options){.headless = true, .clock = &rig_clock});
    tr_app_watch(rig.app, NULL);
}

static tr_obj named(const char *name) {
    return tr_find(top(), name);
}

static Orc *orc(const char *name) {
    return tr_mut(top(), named(name), Orc);
}

static const tr_error *error(void) {
    return tr_app_reload_status(rig.app).error;
}

// ---- Scenes ----

static void an_edit_starts_a_turn_based_level_again_so_that_no_undo_takes_it_back(void **state) {
    save_objects("camp.json", "{'name': 'a', 'components': [{'type': 'Orc', 'hp': 5}]}");
    rig_start("\"scene\": \"camp.json\", \"history\": 9", NULL,
              (tr_app_options){.headless = true, .clock = &rig_clock, .game = &(tr_game){.ticks_on_demand = true}});
    tr_app_watch(rig.app, NULL);
    tr_app_send(rig.app, 0, Weather);
    look();
    assert_int_equal(tr_tick_count(top()), 1);
    edit("camp.json", "{'name': 'a', 'components': [{'type': 'Orc', 'hp': 6}]}");
    assert_true(tr_tick_count(top()) == 0 && tr_rewind(top(), tr_rewind_reach(top())));
    assert_int_equal(orc("a")->hp, 6);
}

static void an_edit_to_a_scene_sets_what_it_changes_and_keeps_what_play_did(void **state) {
    start("{'id': 'a', 'name': 'a', 'components': [{'type': 'Orc', 'hp': 5, 'route': [1]}, {'type': 'Banner'}]},"
          "{'id': 'b', 'name': 'b'}, {'id': 'slain', 'name': 'slain'}");
    const tr_obj a = named("a");
    orc("a")->gold = 99;
    tr_destroy(top(), named("slain"));
    tr_spawn(top(), "arrow");
    edit("camp.json", "{'id': 'c', 'name': 'c', 'components': [{'type': 'Banner'}], 'children': [{'id': 'a', 'name': "
                      "'chief', 'components': [{'type': 'Orc', 'hp': 6, 'foe': 'c', 'route': [2, 3]}]}]},"
                      "{'id': 'slain', 'name': 'slain', 'tag': 'ghost'}");
    assert_true(tr_same(named("chief"), a) && tr_same(tr_parent(top(), a), named("c")));
    assert_true(orc("chief")->hp == 6 && orc("chief")->gold == 99 && tr_same(orc("chief")->foe, named("c")));
    assert_true(orc("chief")->route.count == 2 && tr_list_items(top(), &orc("chief")->route)[1] == 3);
    assert_true(!tr_has(top(), a, Banner) && tr_get(top(), named("c"), Banner)->greeted == 1);
    assert_true(!has("b") && !has("slain") && has("arrow"));
}

static void a_singleton_takes_only_the_fields_that_were_edited(void **state) {
    start("");
    tr_single(top(), Weather)->rain = 4;
    save("camp.json", "{'objects': [], 'singletons': [{'type': 'Weather', 'wind': 7}]}");
    look();
    assert_true(tr_single(top(), Weather)->wind == 7 && tr_single(top(), Weather)->rain == 4);
    edit("camp.json", "");
    assert_true(tr_single(top(), Weather)->wind == 0 && tr_single(top(), Weather)->rain == 4);
}

static void a_broken_scene_shows_its_error_and_changes_nothing_until_it_is_mended(void **state) {
    start("{'name': 'a', 'components': [{'type': 'Orc', 'hp': 5}]}");
    edit("camp.json", "{'name': 'b'},\n{'name': 'a', 'components': [{'type': 'Orc', 'hp': 'many'}]}");
    assert_true(error() && error()->line == 2 && test_log_count("camp.json:2:") == 1);
    assert_true(!has("b") && orc("a")->hp == 5);
    edit("camp.json", "{'name': 'b'},\n{'name': 'a', 'components': [{'type': 'Orc', 'hp': 8}]}");
    assert_true(!error() && has("b") && orc("a")->hp == 8);
}

static void added_scenes_and_those_beneath_are_patched_each_by_its_own_file(void **state) {
    start("{'id': 'x', 'name': 'guard'}");
    save_objects("wing.json", "{'id': 'x', 'name': 'cook'}");
    save_objects("menu.json", "");
    change(TR_CHANGE_ADD, "wing.json");
    change(TR_CHANGE_PUSH, "menu.json");
    look();
    edit("wing.json", "{'id': 'x', 'name': 'chef'}, {'name': 'pot'}");
    change(TR_CHANGE_POP, NULL);
    assert_true(has("guard") && has("chef") &&
                tr_same(tr_parent(top(), named("pot")), tr_parent(top(), named("chef"))));
}

// A forest of some of the ids that are left.
static const char *random_objects(test_random *random, int *ids, int *left, int depth) {
    const char *text = "";
    for (int count = test_random_int(random, depth == 0, 3); count > 0 && *left > 0; count--) {
        const int pick = (int)test_random_below(random, (uint32_t)*left), id = ids[pick];
        ids[pick] = ids[--*left];
        const int hp = test_random_int(random, 0, 3), kind = test_random_int(random, 0, 3);
        const char *parts = hp ? test_format("{'type': 'Orc', 'hp': %d, 'route': [%d]}", hp, kind) : "";
        text = test_format("%s{'id': 'o%d', 'name': 'n%d', 'active': %s, %s'components': [%s], 'children': [%s]},",
                           text, id, id + 10 * (kind == 1), kind == 2 ? "false" : "true",
                           kind == 3 ? "'prefab': 'tent.json', " : "", parts,
                           random_objects(random, ids, left, depth + 1));
    }
    return text;
}

static void a_scene_that_nobody_plays_is_always_what_its_file_says(void **state) {
    save_objects("tent.json", "{'id': 'tent', 'children': [{'id': 'pole', 'name': 'pole'}]}");
    start("{'id': 'root'}");
    test_random random = {8};
    for (int round = 0; round < test_iterations(40); round++) {
        int ids[] = {0, 1, 2, 3, 4, 5, 6, 7}, left = 8;
        edit("camp.json", test_format("{'id': 'root', 'children': [%s]}", random_objects(&random, ids, &left, 0)));
        tr_world *fresh = tr_world_create(NULL);
        assert_true(!error() && tr_scene_load(fresh, test_scratch_path("game/camp.json"), NULL));
        char *expected = tr_scene_save_text(fresh, NULL, NULL), *patched = tr_scene_save_text(top(), NULL, NULL);
        assert_string_equal(patched, expected);
        tr_bytes_free(expected);
        tr_bytes_free(patched);
        tr_world_destroy(fresh);
    }
}

// ---- Prefabs ----

static void save_orc(int hp, int x, const char *children) {
    save_objects("orc.json", test_format("{'id': 'orc', 'components': [{'type': 'Transform', 'position': [%d, 0, 0]}, "
                                         "{'type': 'Orc', 'hp': %d}], 'children': [%s]}",
                                         x, hp, children));
}

static void an_edited_prefab_reaches_every_instance_but_for_its_overrides(void **state) {
    save_orc(5, 0, "{'id': 'axe', 'name': 'axe'}");
    save_objects("band.json", "{'id': 'band', 'children': [{'id': 'one', 'name': 'nested', 'prefab': 'orc.json'}]}");
    start("{'name': 'plain', 'prefab': 'orc.json'},"
          "{'name': 'boss', 'prefab': 'orc.json', 'changes': [{'type': 'Orc', 'hp': 50}]}");
    const tr_vec3 place = {9, 0, 0};
    tr_set_name(top(), tr_spawn_prefab(top(), tr_prefab_at("orc.json"), &(tr_spawn_options){.position = &place}),
                "born");
    tr_spawn_prefab(top(), tr_prefab_at("band.json"), NULL);
    orc("born")->gold = 3;
    look();
    save_orc(6, 1, "{'id': 'bow', 'name': 'bow'}");
    look();
    assert_true(orc("plain")->hp == 6 && orc("boss")->hp == 50 && orc("nested")->hp == 6);
    assert_true(orc("born")->hp == 6 && orc("born")->gold == 3 && tr_world_position(top(), named("born")).x == 9);
    assert_true(tr_world_position(top(), named("plain")).x == 1 && !has("axe") && tr_object_count(top()) == 9);
    assert_string_equal(tr_name_of(top(), tr_first_child(top(), named("nested"))), "bow");
    assert_int_equal(tr_get(top(), tr_spawn_prefab(top(), tr_prefab_at("orc.json"), NULL), Orc)->hp, 6);
}

static void a_broken_prefab_goes_on_spawning_as_it_was_and_a_missing_one_can_appear(void **state) {
    save_orc(5, 0, "");
    start("{'name': 'plain', 'prefab': 'orc.json'}");
    test_log_capture();
    assert_false(tr_alive(top(), tr_spawn_prefab(top(), tr_prefab_at("elf.json"), NULL)));
    edit("orc.json", "{'id': 'orc', 'prefab': 'orc.json'}");
    assert_contains(error()->message, "cannot hold itself");
    assert_int_equal(tr_get(top(), tr_spawn_prefab(top(), tr_prefab_at("orc.json"), NULL), Orc)->hp, 5);
    save_orc(7, 0, "");
    edit("elf.json", "{'name': 'elf'}");
    assert_true(!error() && orc("plain")->hp == 7);
    assert_true(tr_alive(top(), tr_spawn_prefab(top(), tr_prefab_at("elf.json"), NULL)));
}

// ---- The rest ----

static bool decline(void *heard, const tr_reload *reload) {
    *(tr_reload_kind *)heard = reload->kind;
    return false;
}

static void a_listener_can_keep_an_edit_out_of_the_worlds(void **state) {
    start("");
    tr_reload_kind heard = TR_RELOAD_CODE;
    tr_app_add_reload_listener(rig.app, &(tr_reload_listener){.before = decline, .context = &heard});
    edit("camp.json", "{'name': 'a'}");
    assert_true(heard == TR_RELOAD_SCENE && !has("a"));
    tr_app_remove_reload_listener(rig.app, &heard);
    edit("camp.json", "{'name': 'a'}, {'name': 'b'}");
    assert_true(has("b") && !has("a"));
}

static void a_reload_ends_the_recording_whole(void **state) {
    start("");
    const char *path = test_scratch_path("camp.recording");
    assert_non_null(tr_app_record(rig.app, &(tr_recorder_options){.path = path}, NULL));
    edit("camp.json", "{'name': 'a'}");
    assert_true(has("a") && !rig.app->taping && test_log_count("the recording ends here") == 1);
    tr_recording *recording = tr_recording_open(path, NULL);
    assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_WHOLE);
    tr_recording_close(recording);
}

static void press(const char *key, float value) {
    tr_binding binding;
    assert_true(tr_binding_parse(key, &binding, NULL));
    tr_app_take_event(rig.app,
                      &(tr_device_event){.kind = TR_DEVICE_CONTROL, .control = binding.control, .value = value});
    steps(3);
}

static void the_configuration_takes_effect_or_says_that_it_needs_a_restart(void **state) {
    start("");
    rig.config->seed = 77; // as from the command line
    tr_setting_set_bool(rig.app, "blood", false);
    press("space", 1);
    save("troupe.json", "{'scene': 'camp.json', 'input': {'jump': 'j'}, 'tick_rate': 30, 'history': 5, 'voices': 3,"
                        "'volumes': {'music': 0.5}, 'settings': {'blood': true, 'gore': 2}}");
    look();
    assert_contains(test_log_text(), "the change to \"voices\" needs a restart");
    steps(20);
    assert_true(tr_dt(top()) == 1 / 30.0f && tr_rewind_reach(top()) == 5 && tr_app_config(rig.app)->seed == 77);
    assert_true(tr_setting_number(rig.app, "volume.music") == 0.5 && tr_setting_number(rig.app, "gore") == 2);
    assert_true(!tr_setting_bool(rig.app, "blood") && !tr_app_held(rig.app, "jump"));
    press("j", 1);
    assert_true(tr_app_held(rig.app, "jump"));

    save("troupe.json", "{\n'tick_rate': -1}");
    look();
    assert_true(error() && error()->line == 2 && tr_app_config(rig.app)->tick_rate == 30);
}

static void a_broken_asset_shows_its_error_until_it_is_mended(void **state) {
    start("");
    static uint8_t pixels[4];
    const tr_image image = {.width = 1, .height = 1, .pixels = pixels};
    assert_true(tr_image_save(&image, test_scratch_path("game/dot.png"), NULL));
    assert_non_null(tr_assets_image(rig.app->assets, tr_texture_at("dot.png")));
    save("dot.png", "no picture");
    look();
    assert_contains(error()->file, "dot.png");
    assert_true(tr_image_save(&image, test_scratch_path("game/dot.png"), NULL));
    look();
    assert_null(error());
}

TEST_MAIN(RIG_TEST(an_edit_to_a_scene_sets_what_it_changes_and_keeps_what_play_did),
          RIG_TEST(an_edit_starts_a_turn_based_level_again_so_that_no_undo_takes_it_back),
          RIG_TEST(a_singleton_takes_only_the_fields_that_were_edited),
          RIG_TEST(a_broken_scene_shows_its_error_and_changes_nothing_until_it_is_mended),
          RIG_TEST(added_scenes_and_those_beneath_are_patched_each_by_its_own_file),
          RIG_TEST(a_scene_that_nobody_plays_is_always_what_its_file_says),
          RIG_TEST(an_edited_prefab_reaches_every_instance_but_for_its_overrides),
          RIG_TEST(a_broken_prefab_goes_on_spawning_as_it_was_and_a_missing_one_can_appear),
          RIG_TEST(a_listener_can_keep_an_edit_out_of_the_worlds), RIG_TEST(a_reload_ends_the_recording_whole),
          RIG_TEST(the_configuration_takes_effect_or_says_that_it_needs_a_restart),
          RIG_TEST(a_broken_asset_shows_its_error_until_it_is_mended))
