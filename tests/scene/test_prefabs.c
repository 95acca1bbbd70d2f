// Instances in scene files: overrides, nesting, variants, and what happens when a prefab changes under them.
#include "prefabs.h"

#include "base/text.h"
#include "scene/order.h"

#include <troupe/migration.h>

static void centimetres_to_metres(tr_migration *m, int from);

TR_STRUCT(Rope, (float, length, .init = 1, .was = "reach") (int32_t, knots));
TR_COMPONENT(Rope, .was = "Cord");
TR_MIGRATION(Rope, .version = 2, .migrate = centimetres_to_metres);

static void centimetres_to_metres(tr_migration *m, int from) {
    double length;
    if (tr_migration_number(m, "length", &length)) tr_migration_set_number(m, "length", length / 100);
}

TR_STRUCT(Picky);

static const char *picky_enable(const tr_world *w, tr_obj o, const Picky *self) {
    return "its file is missing";
}
TR_COMPONENT(Picky, .on_enable = picky_enable);

static const char *saved_once(const char *objects) {
    tr_world *w = load(NULL, scene_of(objects));
    const char *text = save(w);
    tr_world_destroy(w);
    return text;
}

static const char *refusal(const char *objects) {
    tr_world *w = load(NULL, scene_of("{'name': 'there before'}"));
    const uint64_t hash = tr_hash(w);
    const char *before = save(w);
    tr_error error;
    assert_false(tr_scene_load(w, test_write_text("bad.json", json(scene_of(objects))), &error));
    assert_true(tr_hash(w) == hash);
    assert_string_equal(save(w), before);
    tr_world_destroy(w);
    return test_format("%s:%d: %s", strrchr(error.file, '/') + 1, error.line, error.message);
}

static const char *const CANONICAL = "{\n"
                                     "  'troupe': 1,\n"
                                     "  'objects': [\n"
                                     "    {\n"
                                     "      'id': 'a', 'prefab': 'tower.json', 'name': 'North', 'tag': '',\n"
                                     "      'changes': [\n"
                                     "        {'type': 'Lamp#2', 'active': false, 'power': 6},\n"
                                     "        {'type': 'Everything', 'home': {'at': [1, 2]}, 'cells': []}\n"
                                     "      ],\n"
                                     "      'without': ['Trap'],\n"
                                     "      'components': [\n"
                                     "        {'type': 'Spy', 'watched': 'b/sight'}\n"
                                     "      ],\n"
                                     "      'overrides': [\n"
                                     "        {\n"
                                     "          'id': 'door', 'removed': true\n"
                                     "        },\n"
                                     "        {\n"
                                     "          'id': 'top',\n"
                                     "          'changes': [\n"
                                     "            {'type': 'Turret', 'target': 'b'}\n"
                                     "          ]\n"
                                     "        },\n"
                                     "        {\n"
                                     "          'id': 'top/sight', 'active': false,\n"
                                     "          'children': [\n"
                                     "            {\n"
                                     "              'id': 'b', 'prefab': 'gun.json', 'name': 'Spare'\n"
                                     "            }\n"
                                     "          ]\n"
                                     "        }\n"
                                     "      ],\n"
                                     "      'children': [\n"
                                     "        {\n"
                                     "          'id': 'c', 'name': 'Moat'\n"
                                     "        }\n"
                                     "      ]\n"
                                     "    }\n"
                                     "  ]\n"
                                     "}\n";

static void an_instance_takes_every_kind_of_override_and_saves_just_those(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, CANONICAL);
    const tr_obj north = tr_find(w, "North"), gun = within(w, north, "Gun"), spare = tr_find(w, "Spare");
    assert_int_equal(tr_object_count(w), 6);
    assert_string_equal(tr_name_text(tr_prefab_of(w, north).path), "tower.json");
    assert_string_equal(tr_tag_of(w, north), "");
    assert_true(tr_get(w, north, Lamp)->power == 6 && !tr_enabled(w, north, tr_get(w, north, Lamp)));
    const Everything *all = tr_get(w, north, Everything);
    assert_true(all->home.at.y == 2 && all->home.wait == 7 && all->cells.count == 0 && !tr_has(w, north, Trap));
    const Note *note = tr_list_get(w, &all->notes, 0);
    assert_true(tr_list_get(w, &note->about, 0)->index == 0);
    assert_true(tr_same(*tr_list_get(w, &note->about, 1), tr_parent(w, spare)) && !tr_is_active(w, spare));
    const Turret *turret = tr_get(w, gun, Turret);
    assert_true(turret->range == 5 && turret->team == TEAM_RED && tr_same(turret->target, spare));
    assert_true(tr_same(tr_get(w, north, Spy)->watched, tr_first_child(w, spare)));
    assert_true(tr_same(tr_get(w, spare, Turret)->target, tr_first_child(w, spare)));
    assert_string_equal(tr_name_of(w, tr_next_sibling(w, gun)), "Moat");
    assert_string_equal(save(w), json(CANONICAL));
    tr_world_destroy(w);
}

static void a_variant_is_its_base_with_overrides_and_keeps_its_ids(void **state) {
    write_prefabs();
    tr_world *w =
        load(NULL, scene_of("{'id': 'k', 'prefab': 'keep.json', 'overrides': [{'id': 'top/sight', 'name': 'Eye'}]}"));
    const tr_obj keep = tr_find(w, "Keep");
    const Turret *turret = tr_get(w, tr_find(w, "Gun"), Turret);
    assert_true(turret->range == 9 && turret->team == TEAM_RED && tr_same(turret->target, tr_find(w, "Flag")));
    assert_true(!tr_has(w, keep, Trap) && !tr_alive(w, tr_find(w, "Bolt")) && tr_has(w, tr_find(w, "Eye"), Lamp));
    assert_string_equal(tr_tag_of(w, keep), "fort");
    assert_null(strstr(save(w), "changes"));
    tr_world_destroy(w);
}

static void a_variants_own_id_wins_over_one_that_its_base_gains(void **state) {
    write_prefabs();
    write_prefab("twin.json", "{'id': 'twin', 'prefab': 'gun.json', 'children': [{'id': 'sight', 'name': 'Own'}]}");
    tr_world *w = load(NULL, scene_of("{'id': 't', 'prefab': 'twin.json', 'overrides': [{'id': 'sight', 'tag': 'mine'},"
                                      "{'id': 'twin/sight', 'tag': 'inherited'}]}"));
    assert_string_equal(tr_tag_of(w, tr_find(w, "Own")), "mine");
    assert_string_equal(tr_tag_of(w, tr_find(w, "Sight")), "inherited");
    assert_contains(save(w), json("'id': 'twin/sight', 'tag': 'inherited'"));
    tr_world_destroy(w);
}

static void overrides_still_apply_when_an_object_in_the_prefab_is_renamed_and_moved(void **state) {
    write_prefabs();
    write_prefab("gun.json", "{'id': 'gun', 'children': [{'id': 'mount', 'children': [{'id': 'sight', 'name': 'Scope',"
                             "'components': [{'type': 'Lamp'}]}]}]}");
    tr_world *w = load(
        NULL,
        scene_of("{'prefab': 'gun.json', 'overrides': [{'id': 'sight', 'changes': [{'type': 'Lamp', 'power': 8}]}]}"));
    assert_true(tr_get(w, tr_find(w, "Scope"), Lamp)->power == 8);
    assert_string_equal(test_log_text(), "");
    tr_world_destroy(w);
}

static void an_override_that_equals_the_prefab_stays_when_that_changes(void **state) {
    write_prefabs();
    const char *text = saved_once("{'name': 'Gun', 'prefab': 'gun.json', 'active': true,"
                                  "'changes': [{'type': 'Turret', 'active': true, 'range': 5}]}");
    write_prefab("gun.json", "{'name': 'Cannon', 'active': false, 'components': [{'type': 'Turret', 'active': false,"
                             "'range': 20, 'label': 'new'}]}");
    tr_world *w = load(NULL, text);
    const tr_obj gun = tr_find(w, "Gun");
    const Turret *turret = tr_get(w, gun, Turret);
    assert_true(turret->range == 5 && tr_enabled(w, gun, turret) && tr_is_active(w, gun));
    assert_string_equal(turret->label, "new");
    assert_string_equal(save(w), text);
    tr_world_destroy(w);
}

static void an_override_whose_target_is_gone_is_kept_until_that_is_back(void **state) {
    write_prefabs();
    const char *text =
        saved_once("{'prefab': 'tower.json', 'changes': [{'type': 'Lamp#2', 'power': 6}], 'without': ['Trap'],"
                   "'overrides': [{'id': 'bolt', 'removed': true}, {'id': 'top', 'name': 'Big',"
                   "'changes': [{'type': 'Turret', 'range': 7}], 'components': [{'type': 'Moth'}]}]}");
    write_prefab("tower.json", "{'name': 'Tower', 'components': [{'type': 'Lamp'}], 'children': [{'id': 'tip'}]}");
    tr_world *w = load(NULL, text);
    assert_contains(test_log_text(), json("Tower: the override of 'top' is kept, but does nothing: tower.json has no "
                                          "object with that id; did you mean 'tip'?"));
    assert_contains(test_log_text(), json("the change to 'Lamp#2' is kept"));
    assert_contains(test_log_text(), json("the removal of 'Trap' is kept"));
    assert_int_equal(tr_components_of(w, tr_find(w, "Tower"), NULL, 0), 1);
    assert_string_equal(save(w), text);
    tr_world_destroy(w);
}

static void an_override_under_a_removed_part_is_kept_until_that_is_back(void **state) {
    write_prefabs();
    const char *text = saved_once("{'prefab': 'tower.json', 'overrides': [{'id': 'door', 'removed': true},"
                                  "{'id': 'bolt', 'name': 'Bar', 'components': [{'type': 'Lamp', 'power': 7}]}]}");
    assert_contains(test_log_text(), json("'bolt' is kept, but does nothing: it lies under a part that is removed"));
    write_prefab("tower.json", "{'children': [{'id': 'door'}, {'id': 'bolt'}]}");
    tr_world *w = load(NULL, text);
    assert_true(tr_alive(w, tr_find(w, "Bar")) && tr_get(w, tr_find(w, "Bar"), Lamp)->power == 7);
    tr_world_destroy(w);
}

static void a_reference_to_a_part_that_is_gone_is_null_and_kept_until_that_is_back(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, "{'objects': [{'id': 'g', 'prefab': 'gun.json', 'name': 'Old',"
                             "'changes': [{'type': 'Turret', 'target': 'g/sight'}]},"
                             "{'name': 'Fan', 'components': [{'type': 'Spy', 'watched': 'g/sight'},"
                             "{'type': 'Everything', 'notes': [{'about': ['g', 'g/sight', null]}]}]}],"
                             "'singletons': [{'type': 'Rules', 'king': 'g/sight'}]}");
    const char *text = save(w);
    tr_world_destroy(w);

    write_prefab("gun.json", "{'id': 'gun', 'components': [{'type': 'Turret'}], 'children': [{'id': 'light'}]}");
    w = load(NULL, text);
    assert_contains(test_log_text(), json("Old: the reference to 'g/sight' is kept, but is null: no object in gun.json "
                                          "has the id 'sight'; did you mean 'light'?"));
    const tr_obj fan = tr_find(w, "Fan");
    assert_true(tr_same(tr_get(w, fan, Spy)->watched, TR_NO_OBJ) && tr_same(tr_get_single(w, Rules)->king, TR_NO_OBJ));
    assert_string_equal(save(w), text);

    tr_mut(w, fan, Spy)->watched = fan;
    assert_null(strstr(save(w), json("'watched': 'g/sight'")));
    tr_destroy(w, tr_find(w, "Old"));
    assert_null(strstr(save(w), "g/sight"));
    tr_world_destroy(w);
}

static void a_reference_that_was_cleared_is_saved_as_null_beside_unknown_data(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, scene_of("{'id': 'g', 'prefab': 'gun.json'}, {'id': 'g/flag'}, {'name': 'Fan', "
                                      "'components': [{'type': 'Spy', 'watched': 'g/sight', 'mood': 1}, "
                                      "{'type': 'Turret', 'target': 'g/flag', 'mood': 1}]}"));
    tr_mut(w, tr_find(w, "Fan"), Spy)->watched = TR_NO_OBJ;
    tr_mut(w, tr_find(w, "Fan"), Turret)->target = TR_NO_OBJ;
    assert_contains(save(w), json("'watched': null"));
    assert_contains(save(w), json("'target': null"));
    tr_world_destroy(w);
}

static void a_save_without_a_plug_in_overrides_nothing_that_it_would_bring(void **state) {
    write_prefab("mine.json", "{'name': 'Mine', 'components': [{'type': 'Absent'}]}");
    const char *text = saved_once("{'prefab': 'mine.json', 'changes': [{'type': 'Transform', 'position': [4, 0, 0]}],"
                                  "'components': [{'type': 'Turret'}]}");
    write_prefab("mine.json", "{'name': 'Mine', 'components': [{'type': 'Transform', 'scale': [2, 2, 2]}]}");
    tr_world *w = load(NULL, text);
    const tr_transform *at = tr_get(w, tr_find(w, "Mine"), tr_transform);
    assert_true(at->position.x == 4 && at->scale.x == 2);
    tr_world_destroy(w);
}

static void a_misspelled_change_or_removal_is_told_the_nearest_component(void **state) {
    write_prefabs();
    saved_once("{'prefab': 'tower.json', 'changes': [{'type': 'transform'}], 'without': ['Trp']}");
    assert_contains(test_log_text(), json("its type is unknown; did you mean 'Transform'?"));
    assert_contains(test_log_text(), json("its type is unknown; did you mean 'Trap'?"));
}

static void children_that_were_added_to_a_part_outlive_it(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, scene_of("{'prefab': 'gun.json', 'components': [{'type': 'Spy', 'watched': 'mine'}],"
                                      "'overrides': [{'id': 'gone', 'children': [{'id': 'mine', 'name': 'Mine'}]}]}"));
    assert_contains(test_log_text(), json("'gone' is gone, so the children that were added to it go to the instance"));
    assert_true(tr_same(tr_parent(w, tr_find(w, "Mine")), tr_find(w, "Gun")));
    assert_contains(save(w), json("'id': 'mine', 'name': 'Mine'"));
    tr_world_destroy(w);
}

static void adding_what_the_prefab_has_changes_it_and_what_is_needed_stays(void **state) {
    write_prefabs();
    tr_world *w =
        load(NULL, scene_of("{'prefab': 'gun.json', 'without': ['Transform'], 'components': ["
                            "{'type': 'Turret', 'label': 'x'}, {'type': 'Transform', 'position': [1, 2, 3]}]}"));
    assert_contains(test_log_text(), "another component needs it");
    assert_true(tr_get(w, tr_find(w, "Gun"), Turret)->range == 5);
    assert_contains(save(w),
                    json("'changes': [\n        {'type': 'Transform', 'position': [1, 2, 3]},\n"
                         "        {'type': 'Turret', 'label': 'x'}\n      ],\n      'without': ['Transform']\n"));
    tr_world_destroy(w);
}

static void unknown_data_in_overrides_survives_a_save(void **state) {
    write_prefab("odd.json",
                 "{'components': [{'type': 'Alien', 'eyes': 3}, {'type': 'Lamp'}], 'children': [{'id': 'x'}]}");
    const char *text = saved_once(
        "{'prefab': 'odd.json', 'memo': 1, 'changes': [{'type': 'Lamp', 'hue': 2}, {'type': 'Alien', 'eyes': 4}],"
        "'overrides': [{'id': 'x', 'memo': 2, 'components': [{'type': 'Ghost'}]}]}");
    const char *parts[] = {"'memo': 1", "{'type': 'Lamp', 'hue': 2}", "{'type': 'Alien', 'eyes': 4}", "'memo': 2",
                           "{'type': 'Ghost'}"};
    for (size_t i = 0; i < COUNT(parts); i++) assert_contains(text, json(parts[i]));
    assert_null(strstr(text, json("'eyes': 3")));
}

static void overrides_and_prefabs_are_each_migrated_from_their_own_version(void **state) {
    write_prefab("old.json", "{'name': 'Old', 'components': [{'type': 'Cord', 'reach': 300, 'knots': 2}]}");
    tr_world *w =
        load(NULL, scene_of("{'prefab': 'old.json', 'name': 'A', 'changes': [{'type': 'Cord', 'reach': 300}]},"
                            "{'prefab': 'old.json', 'name': 'B', 'changes': [{'type': 'Cord', 'knots': 5}]}"));
    assert_true(tr_get(w, tr_find(w, "A"), Rope)->length == 3 && tr_get(w, tr_find(w, "B"), Rope)->length == 3);
    assert_contains(save(w), json("{'type': 'Rope', '$version': 2, 'length': 3}"));
    assert_contains(save(w), json("{'type': 'Rope', '$version': 2, 'knots': 5}"));
    tr_world_destroy(w);
}

static void an_object_with_no_id_keeps_its_overrides_when_its_prefab_is_saved(void **state) {
    const char *typed = "{'name': 'Cart', 'children': [{'name': 'Wheel'}, {'name': 'Wheel'}]}";
    write_prefab("cart.json", typed);
    tr_world *w = load(NULL, scene_of("{'prefab': 'cart.json'}"));
    tr_set_tag(w, tr_next_sibling(w, tr_find(w, "Wheel")), "rear");
    const char *text = save(w);
    tr_world_destroy(w);
    test_write_text("cart.json", saved_once(typed));
    w = load(NULL, text);
    assert_string_equal(tr_tag_of(w, tr_next_sibling(w, tr_find(w, "Wheel"))), "rear");
    tr_world_destroy(w);
}

static void removing_one_of_several_components_names_that_one(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, scene_of("{'prefab': 'tower.json'}"));
    const tr_obj tower = tr_find(w, "Tower");
    tr_component attached[8];
    tr_components_of(w, tower, attached, COUNT(attached));
    for (size_t i = 0; i < 5; i++)
        if (attached[i].type == TR_TYPE(Lamp) && ((const Lamp *)attached[i].data)->power == 3)
            tr_detach(w, tower, attached[i].data);
    tr_destroy(w, tr_find(w, "Door"));
    assert_contains(save(w), json("'tower.json',\n      'without': ['Lamp'],\n      'overrides'"));
    tr_world_destroy(w);
}

static void an_id_with_a_slash_never_takes_a_reference_to_a_part(void **state) {
    write_prefabs();
    tr_world *w = load(NULL, scene_of("{'id': 'g', 'prefab': 'gun.json'}, {'id': 'g/sight', 'name': 'Decoy'}"));
    tr_add(w, tr_spawn(w, "Watcher"), Spy, .watched = tr_find(w, "Sight"));
    tr_world *again = load(NULL, save(w));
    assert_string_equal(tr_name_of(again, tr_get(again, tr_find(again, "Watcher"), Spy)->watched), "Sight");
    tr_world_destroy(again);
    tr_world_destroy(w);
}

static void an_instance_whose_part_is_hidden_by_an_id_gets_another_that_is_the_same_for_everyone(void **state) {
    write_prefabs();
    const char *objects = "{'id': 'g', 'prefab': 'gun.json', 'name': 'Gun'}, {'id': 'g/sight', 'name': 'Decoy'},"
                          "{'id': 'h', 'prefab': 'gun.json'}, {'id': 'h/flag'},"
                          "{'name': 'A', 'components': [{'type': 'Spy', 'watched': 'g'}]},"
                          "{'name': 'B', 'components': [{'type': 'Spy', 'watched': 'g/sight'}]}";
    tr_world *w = load(NULL, scene_of(objects)), *other = load(NULL, scene_of(test_format("{}, %s", objects)));
    assert_int_equal(test_log_count("gets another id, since \"g/sight\" means another object"), 1);
    assert_int_equal(test_log_count("gets another id"), 1);
    assert_string_equal(tr_name_of(w, tr_get(w, tr_find(w, "A"), Spy)->watched), "Gun");
    assert_string_equal(tr_name_of(w, tr_get(w, tr_find(w, "B"), Spy)->watched), "Decoy");
    const char *id = tr_identity_of(w, tr_find(w, "Gun")).id;
    assert_string_not_equal(id, "g");
    assert_string_equal(id, tr_identity_of(other, tr_find(other, "Gun")).id);
    assert_contains(save(w), json(test_format("'id': '%s', 'prefab'", id)));
    tr_world_destroy(other);
    tr_world_destroy(w);
}

static void paths_start_at_the_games_folder_in_any_script_and_with_any_slash(void **state) {
    test_write_text("game/troupe.json", "{}");
    write_prefab("game/预制/守卫.json", "{'name': '守卫'}");
    tr_world *w = tr_world_create(NULL);
    assert_true(tr_scene_load(w, write_prefab("game/levels/一.json", "{'prefab': '.\\\\预制\\\\守卫.json'}"), NULL));
    assert_true(tr_name_same(tr_prefab_of(w, tr_find(w, "守卫")).path, tr_prefab_at("预制\\守卫.json").path));
    assert_true(print_to(w, test_scratch_path("out.json"), NULL));
    assert_contains(test_read_text(test_scratch_path("out.json")), json("'prefab': '预制/守卫.json'\n"));
    tr_world_destroy(w);
}

static void a_cycle_is_refused_with_its_chain(void **state) {
    write_prefab("a.json", "{'name': 'A', 'children': [{'prefab': 'b.json'}]}");
    write_prefab("b.json", "{'name': 'B', 'children': [\n{'prefab': 'a.json'}]}");
    assert_contains(refusal("{'prefab': 'a.json'}"),
                    "b.json:2: B/[0]: a prefab cannot hold itself: a.json -> b.json -> a.json");
    assert_contains(refusal("{'prefab': 'bad.json'}"), "itself: bad.json -> bad.json");
    tr_error error;
    assert_null(tr_scene_read(test_scratch_path("b.json"), NULL, &error));
    assert_contains(error.message, "itself: b.json -> a.json -> b.json");
}

static void a_bad_instance_is_refused_with_the_way_to_it_and_changes_nothing(void **state) {
    write_prefabs();
    write_prefab("worn.json", "{'name': 'Worn', 'components': [\n\n{'type': 'Turret', 'range': 99}]}");
    write_prefab("ruin.json", "{'name': 'Ruin', 'children': [\n{'name': 'Top', 'prefab': 'worn.json'}]}");
    write_prefab("pair.json", "{}, {}");
    test_write_text("torn.json", "{\n\"objects\": [");
    const char *cases[][2] = {
        {"{'name': 'West', 'prefab': 'ruin.json'}",
         "worn.json:3: Worn: 'Turret.range' must be a number from 0.1 to 50, not 99; in the instance Ruin/Top at "
         "ruin.json:2, in the instance West at bad.json:1"},
        {"{'prefab': 'towr.json'}", "bad.json:1: [0]: the prefab 'towr.json': "},
        {"{'prefab': 'towr.json'}", "did you mean 'tower.json'?"},
        {"{'prefab': 'torn.json'}", "torn.json:2: the file ends"},
        {"{'prefab': 'pair.json'}", "a prefab has one root, and this file has 2"},
        {"{'prefab': 7}", "'prefab' must be a string"},
        {"{'prefab': ''}", "'prefab' must be the path of a prefab"},
        {"{'prefab': 'gun.json', 'changes': [{'type': 'Turret', 'range': 0}]}", "Gun: 'Turret.range' must be"},
        {"{'prefab': 'gun.json', 'changes': [{'type': 'Turret'},\n{'type': 'Cannon'}]}",
         "2: Gun: Turret is already changed, on line 1"},
        {"{'prefab': 'gun.json', 'changes': {}}", "'changes' must be an array"},
        {"{'prefab': 'gun.json', 'without': [1]}", "an item of 'without' must be a string"},
        {"{'prefab': 'gun.json', 'overrides': [{}]}", "'id' is missing"},
        {"{'prefab': 'gun.json', 'overrides': [{'id': 'sight', 'removed': 1}]}", "Gun/Sight: 'removed' must be"},
        {"{'prefab': 'gun.json', 'overrides': [{'id': 'sight'},\n{'id': 'sight'}]}",
         "already has an override, on line 1"},
        {"{'id': 'g', 'prefab': 'gun.json', 'components': [{'type': 'Spy', 'watched': 'sight'}]}",
         "no object in this file has the id 'sight'; a part goes by its instance, as in 'g/sight'"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) assert_contains(refusal(cases[i][0]), json(cases[i][1]));
}

// Each of the files "STEM1.json" and up holds `width` instances of the one before.
static void write_pyramid(const char *stem, int height, int width) {
    write_prefab(test_format("%s0.json", stem), "{}");
    for (int i = 1; i <= height; i++) {
        const char *children = "";
        for (int j = 0; j < width; j++) children = test_format("%s{'prefab': '%s%d.json'},", children, stem, i - 1);
        write_prefab(test_format("%s%d.json", stem, i), test_format("{'children': [%s]}", children));
    }
}

static void nesting_past_a_limit_is_refused_by_name(void **state) {
    write_pyramid("wide", 20, 20);
    assert_contains(refusal("{'prefab': 'wide20.json'}"), "more objects than the limit of 100000");
    assert_string_equal(lines_of_errors(test_scratch_path("wide20.json")), "1 ");
    write_pyramid("deep", TR_PREFAB_MAX_NESTING, 1);
    const char *deepest = test_format("{'prefab': 'deep%d.json'}", TR_PREFAB_MAX_NESTING - 1),
               *past = test_format("{'prefab': 'deep%d.json'}", TR_PREFAB_MAX_NESTING);
    saved_once(deepest);
    assert_contains(refusal(past), "nested deeper than the limit of 32");
    assert_contains(refusal(test_format("%s, %s", deepest, past)), "nested deeper than the limit of 32");
    write_prefab("long.json", test_format("{'id': '%0*d'}", TR_PREFAB_MAX_ID + 1, 0));
    assert_contains(refusal("{'prefab': 'long.json'}"), "longer than the limit of 1024 bytes");
}

static void a_component_that_refused_is_saved_as_its_file_wants_it(void **state) {
    write_prefab("picky.json", "{'name': 'Part', 'components': [{'type': 'Picky'}]}");
    tr_world *w = load(NULL, scene_of("{'name': 'it', 'components': [{'type': 'Picky'}]}, {'prefab': 'picky.json'}"));
    const tr_obj it = tr_find(w, "it");
    assert_false(tr_enabled(w, it, tr_get(w, it, Picky)));
    test_log_capture();
    tr_clone(w, it);
    test_log_release();
    assert_null(strstr(save(w), "active"));
    tr_enable(w, it, tr_get(w, it, Picky), false);
    assert_contains(save(w), json("{'type': 'Picky', 'active': false}"));
    tr_world_destroy(w);
}

static void damaged_notes_never_make_a_file_that_cannot_be_parsed(void **state) {
    write_prefabs();
    test_random random = {7};
    for (int round = 0; round < test_iterations(300); round++) {
        tr_world *w = load(NULL, CANONICAL);
        const tr_obj north = tr_find(w, "North");
        size_t size;
        const void *note = tr_note_get(w, north, TR_NOTE_PREFAB, &size);
        char *bytes = (char *)test_format("%*s", (int)size, "");
        memcpy(bytes, note, size);
        bytes[test_random_below(&random, (uint32_t)size)] = "[]{}\"x0\0"[test_random_below(&random, 8)];
        tr_note_set(w, north, TR_NOTE_PREFAB, bytes, round % 8 ? size : test_random_below(&random, (uint32_t)size));
        tr_json_document *document = NULL;
        if (print_to(w, test_scratch_path("out.json"), NULL))
            assert_non_null(document = tr_json_load(test_scratch_path("out.json"), NULL, NULL));
        tr_json_free(document);
        tr_world_destroy(w);
    }
}

// These files never change. A new version of the format gets a folder of its own.
static void a_scene_of_the_first_version_opens_for_ever(void **state) {
    tr_world *w = tr_world_create(NULL);
    test_log_capture();
    assert_true(tr_scene_load(w, test_source_path("tests/scene/fixtures/scene-1/level.json"), NULL));
    test_log_release();
    assert_int_equal(test_log_count("is kept"), 2);
    const tr_obj keep = tr_find(w, "城堡"), gun = tr_find(w, "Gun"), store = tr_find(w, "Store");
    assert_int_equal(tr_object_count(w), 6);
    assert_true(tr_get(w, keep, Lamp)->power == 6 && !tr_has(w, keep, Trap) && !tr_alive(w, tr_find(w, "Door")));
    const Turret *turret = tr_get(w, gun, Turret);
    assert_true(turret->team == TEAM_GREEN && turret->route[0].wait == 3 && tr_same(turret->target, store));
    assert_string_equal(tr_tag_of(w, tr_find(w, "Strap")), "leather");
    assert_true(tr_get(w, store, Rope)->length == 2.5f && !tr_is_active(w, store));
    const Everything *all = tr_get(w, store, Everything);
    assert_true(all->flag && all->tiny == -8 && all->few[2] == 3 && all->high == UINT64_MAX && all->fine == 0.1);
    assert_true(all->tint.r == 1 && all->tint.a == 0.5f && all->home.at.y == 2 && *tr_list_get(w, &all->cells, 1) == 8);
    assert_string_equal(tr_name_text(all->sound.path), "sounds/bell.ogg");
    assert_true(tr_same(*tr_list_get(w, &tr_list_get(w, &all->notes, 0)->about, 0), tr_find(w, "Sight")));
    assert_true(tr_get_single(w, Rules)->multiplier == 3 && tr_same(tr_get_single(w, Rules)->king, keep));
    assert_string_equal(tr_name_of(w, tr_parent(w, tr_find(w, "Flag"))), "Sight");
    tr_world_destroy(w);
}

// ---- Any edits ----

static tr_obj any_object(tr_world *w, test_random *random) {
    tr_obj chosen = TR_NO_OBJ;
    uint32_t met = 0;
    tr_each_object (w, o, .inactive = true)
        if (test_random_below(random, ++met) == 0) chosen = o;
    return chosen;
}

static void edit_components(tr_world *w, tr_obj o, test_random *random) {
    const tr_type *types[] = {TR_TYPE(Lamp),   TR_TYPE(Moth), TR_TYPE(Trap),
                              TR_TYPE(Turret), TR_TYPE(Glow), TR_TYPE(tr_transform)};
    tr_component attached[32];
    const size_t count = tr_components_of(w, o, attached, COUNT(attached));
    const void *one =
        count > 0 && count <= COUNT(attached) ? attached[test_random_below(random, (uint32_t)count)].data : NULL;
    switch (test_random_below(random, 8)) {
    case 0: tr_component_add(w, o, types[test_random_below(random, COUNT(types))], NULL); break;
    case 1: tr_detach(w, o, one); break;
    case 2: tr_enable(w, o, one, test_random_below(random, 2)); break;
    case 3: tr_add(w, o, Lamp)->power = (float)test_random_below(random, 5); break;
    case 4: tr_add(w, o, Turret)->target = any_object(w, random); break;
    case 5: tr_add(w, o, Turret)->stops = test_random_int(random, 0, 3); break;
    case 6: tr_list_resize(w, &tr_add(w, o, Everything)->notes, Note, test_random_below(random, 3)); break;
    default: tr_add(w, o, Everything)->home.wait = (float)test_random_int(random, 6, 8); break;
    }
}

static void edit(tr_world *w, test_random *random) {
    const char *prefabs[] = {"gun.json", "tower.json", "keep.json"}, *names[] = {"", "Gun", "Other"};
    const tr_obj o = any_object(w, random), other = any_object(w, random);
    switch (o.index ? test_random_below(random, 14) : 0) {
    case 0:
        tr_spawn_prefab(w, tr_prefab_at(prefabs[test_random_below(random, 3)]), &(tr_spawn_options){.parent = o});
        break;
    case 1: tr_destroy(w, o); break;
    case 2: tr_clone(w, o); break;
    case 3: tr_set_parent(w, o, test_random_below(random, 2) ? other : tr_parent(w, o)); break;
    case 4: tr_set_parent(w, tr_spawn(w, "New"), o); break;
    case 5: tr_set_name(w, o, names[test_random_below(random, 3)]); break;
    case 6: tr_set_active(w, o, !tr_is_active_self(w, o)); break;
    default: edit_components(w, o, random); break;
    }
}

// The world as a scene with no instances, in which each object's id is its place.
static const char *flattened(tr_world *w) {
    tr_save_order order;
    tr_error error;
    tr_sync(w);
    assert_true(tr_save_order_make(&order, w, &error));
    for (size_t i = 0; i < order.outline.count; i++) {
        tr_note_set(w, order.outline.at[i].obj, TR_NOTE_PREFAB, NULL, 0);
        tr_identity_set(w, order.outline.at[i].obj, (tr_identity){i + 1, test_format("%zu", i)});
    }
    tr_save_order_free(&order);
    return save(w);
}

static void whatever_is_done_to_instances_a_save_and_a_load_give_the_same_objects(void **state) {
    write_prefabs();
    for (int seed = 0; seed < test_iterations(60); seed++) {
        test_random random = {(uint64_t)seed};
        tr_world *w = load(NULL, scene_of("{'prefab': 'tower.json'}, {'prefab': 'keep.json'}"));
        for (int session = 0; session < 3; session++) {
            for (int i = 0; i < 12; i++) edit(w, &random);
            const char *text = save(w);
            tr_world *again = load(NULL, text);
            assert_string_equal(test_log_text(), "");
            assert_string_equal(flattened(again), flattened(w));
            tr_world_destroy(again);
            tr_world_destroy(w);
            w = load(NULL, text);
        }
        tr_world_destroy(w);
    }
}

TEST_MAIN(TEST(an_instance_takes_every_kind_of_override_and_saves_just_those),
          TEST(a_variant_is_its_base_with_overrides_and_keeps_its_ids),
          TEST(a_variants_own_id_wins_over_one_that_its_base_gains),
          TEST(overrides_still_apply_when_an_object_in_the_prefab_is_renamed_and_moved),
          TEST(an_override_that_equals_the_prefab_stays_when_that_changes),
          TEST(an_override_whose_target_is_gone_is_kept_until_that_is_back),
          TEST(an_override_under_a_removed_part_is_kept_until_that_is_back),
          TEST(a_reference_to_a_part_that_is_gone_is_null_and_kept_until_that_is_back),
          TEST(a_reference_that_was_cleared_is_saved_as_null_beside_unknown_data),
          TEST(a_save_without_a_plug_in_overrides_nothing_that_it_would_bring),
          TEST(a_misspelled_change_or_removal_is_told_the_nearest_component),
          TEST(children_that_were_added_to_a_part_outlive_it),
          TEST(adding_what_the_prefab_has_changes_it_and_what_is_needed_stays),
          TEST(unknown_data_in_overrides_survives_a_save),
          TEST(overrides_and_prefabs_are_each_migrated_from_their_own_version),
          TEST(an_object_with_no_id_keeps_its_overrides_when_its_prefab_is_saved),
          TEST(removing_one_of_several_components_names_that_one),
          TEST(an_id_with_a_slash_never_takes_a_reference_to_a_part),
          TEST(an_instance_whose_part_is_hidden_by_an_id_gets_another_that_is_the_same_for_everyone),
          TEST(paths_start_at_the_games_folder_in_any_script_and_with_any_slash),
          TEST(a_cycle_is_refused_with_its_chain),
          TEST(a_bad_instance_is_refused_with_the_way_to_it_and_changes_nothing),
          TEST(nesting_past_a_limit_is_refused_by_name), TEST(a_component_that_refused_is_saved_as_its_file_wants_it),
          TEST(damaged_notes_never_make_a_file_that_cannot_be_parsed),
          TEST(a_scene_of_the_first_version_opens_for_ever),
          TEST(whatever_is_done_to_instances_a_save_and_a_load_give_the_same_objects))
