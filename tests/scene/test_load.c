// Loading scenes.
#include "scene/fixture.h"

#include "base/text.h"
#include "support/allocator.h"

static void a_scene_gives_objects_components_and_singletons(void **state) {
    tr_world *w =
        load(NULL, "{'troupe': 1, 'objects': [{'id': 'g', 'name': '城门', 'tag': 'door', 'active': false,"
                   "  'components': [{'type': 'Turret', 'active': false, 'team': 'TEAM_RED', 'target': 'b'},"
                   "                 {'type': 'TransformComponent', 'position': [0, 1, 0]}, {'type': 'Trap'}],"
                   "  'children': [{'id': 'b', 'name': 'Barrel'}, {'name': 'Base'}]}],"
                   " 'singletons': [{'type': 'Rules', 'multiplier': 3, 'king': 'g'}]}");
    tr_obj gate = tr_find(w, "城门"), barrel = tr_first_child(w, gate);
    const Turret *turret = tr_get(w, gate, Turret);
    assert_string_equal(test_log_text(), "");
    assert_true(tr_object_count(w) == 3 && tr_same(tr_find_tagged(w, "door"), gate));
    assert_string_equal(tr_name_of(w, tr_next_sibling(w, barrel)), "Base");
    assert_true(!tr_is_active(w, barrel) && tr_is_active_self(w, barrel));
    assert_true(turret->team == TEAM_RED && turret->range == 8 && tr_same(turret->target, barrel));
    assert_true(!tr_enabled(w, gate, turret) && !tr_enabled(w, gate, tr_get(w, gate, Trap)));
    assert_true(tr_enabled(w, gate, tr_get(w, gate, tr_transform)) && tr_world_position(w, barrel).y == 1);
    assert_true(tr_get_single(w, Rules)->multiplier == 3 && tr_same(tr_get_single(w, Rules)->king, gate));
    tr_world_destroy(w);
}

static void every_kind_of_field_loads(void **state) {
    tr_world *w =
        load(NULL, scene_with("{'type': 'Everything', 'flag': true, 'tiny': -128, 'few': [1, 1e3],"
                              "'low': -9223372036854775808, 'high': 18446744073709551615, 'fine': 0.1,"
                              "'box': [1, 2, 3, 4], 'tint': '#ff0033', 'mood': 'calm', 'home': {'at': [5, 6]},"
                              "'sound': '.\\\\sfx\\\\hit.ogg', 'cells': [7, 8],"
                              "'notes': [{}, {'text': 'hello', 'about': [null]}]}"));
    const Everything *e = tr_get(w, tr_find(w, "it"), Everything);
    assert_true(e->flag && e->tiny == -128 && e->few[1] == 1000 && e->few[2] == 0);
    assert_true(e->low == INT64_MIN && e->high == UINT64_MAX && e->fine == 0.1 && e->box.height == 4);
    assert_true(e->tint.r == 1 && e->tint.g == 0 && e->tint.b == 0.2f && e->tint.a == 1);
    assert_true(e->home.at.y == 6 && e->home.wait == 2 && isinf(e->reach));
    assert_string_equal(tr_name_text(e->mood), "calm");
    assert_string_equal(tr_name_text(e->sound.path), "sfx/hit.ogg");
    assert_true(e->cells.count == 2 && *tr_list_get(w, &e->cells, 1) == 8);
    const Note *note = tr_list_get(w, &e->notes, 1);
    assert_string_equal(tr_string_get(w, &note->text), "hello");
    assert_int_equal(note->about.count, 1);
    tr_world_destroy(w);
}

static void former_names_counts_and_the_ends_of_ranges_load(void **state) {
    tr_world *w = load(NULL, scene_with("{'type': 'CannonComponent', 'radius': 0.1, 'label': 'seven77', 'heat': 9,"
                                        "'route': [{'wait': 0}, {}]}"));
    const Turret *turret = tr_get(w, tr_find(w, "it"), Turret);
    assert_true(turret->range == 0.1f && turret->stops == 2 && turret->route[0].wait == 0 && turret->heat == 0);
    assert_string_equal(turret->label, "seven77");
    assert_contains(test_log_text(), "\"Turret.heat\" is no part of scenes");
    load(w, scene_with("{'type': 'Turret', 'stops': 1, 'route': [{}]}"));
    tr_world_destroy(w);
}

// TEAM_GREEN stands for a member that came after the file was written, when TEAM_BLUE was 1.
static void an_enum_keeps_its_meaning_when_it_gains_a_member(void **state) {
    tr_world *w = load(NULL, scene_with("{'type': 'Turret', 'team': 'TEAM_BLUE'}"));
    assert_int_equal(tr_get(w, tr_find(w, "it"), Turret)->team, 2);
    assert_contains(save(w), json("'team': 'TEAM_BLUE'"));
    tr_world_destroy(w);
}

static void references_point_into_the_set_that_was_loaded(void **state) {
    const char *text =
        "{'objects': [{'tag': 'a', 'components': [{'type': 'Turret', 'target': 'k'}]}, {'id': 'k', 'tag': 'k'}]}";
    tr_world *w = tr_world_create(NULL);
    tr_spawn(w, "k");
    load(load(w, text), text);
    tr_obj a = tr_find_tagged(w, "a"), k = tr_find_tagged(w, "k");
    assert_true(tr_object_count(w) == 5 && tr_same(tr_get(w, a, Turret)->target, k));
    assert_true(tr_same(tr_get(w, tr_next_tagged(w, a), Turret)->target, tr_next_tagged(w, k)));
    tr_world_destroy(w);
}

static void on_attach_runs_once_parents_first_when_the_whole_file_is_in(void **state) {
    tr_world *w = load(NULL, "{'objects': [{'name': 'a', 'active': false,"
                             "   'children': [{'name': 'b', 'components': [{'type': 'Spy', 'watched': 'c'}]}],"
                             "   'components': [{'type': 'Spy', 'watched': 'c'}]},"
                             " {'id': 'c', 'name': 'c', 'components': [{'type': 'Spy'}, {'type': 'Lamp'}]}],"
                             " 'singletons': [{'type': 'Rules', 'multiplier': 5}]}");
    assert_string_equal(test_log_text(), "info: a sees c lit x5\ninfo: b sees c lit x5\ninfo: c sees  x5\n");
    tr_world_destroy(w);
}

// Plain objects go straight into their rows and the others wait for a sync point, which must not show.
static void objects_with_and_without_hooks_keep_their_order_flags_and_references(void **state) {
    tr_world *w =
        load(NULL, "{'objects': [{'id': 'a', 'name': 'a', 'active': false, 'components': ["
                   "  {'type': 'Transform', 'position': [1, 0, 0]}, {'type': 'Glow', 'active': false},"
                   "  {'type': 'Turret', 'target': 'c'}],"
                   " 'children': [{'components': [{'type': 'Spy', 'watched': 'a'}], 'children': ["
                   "  {'id': 'c', 'name': 'c', 'components': [{'type': 'Transform', 'position': [2, 0, 0]}]}]}]}]}");
    const tr_obj a = tr_find(w, "a"), c = tr_find(w, "c");
    for (int synced = 0; synced < 2; synced++, tr_sync(w)) {
        tr_component found[3];
        assert_int_equal(tr_components_of(w, a, found, 3), 3);
        assert_true(found[1].type == TR_TYPE(Glow) && !tr_enabled(w, a, found[1].data));
        assert_true(tr_same(tr_get(w, a, Turret)->target, c) && tr_same(tr_get(w, tr_parent(w, c), Spy)->watched, a));
        assert_true(!tr_is_active(w, c) && tr_world_position(w, c).x == 3);
    }
    tr_world_destroy(w);
}

static void a_load_replaces_only_the_singletons_that_it_lists(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_single(w, Rules)->lives = 9;
    tr_single(w, Lamp)->power = 4;
    load(w, "{'objects': [], 'singletons': [{'type': 'Rules', 'multiplier': 5}]}");
    assert_true(tr_get_single(w, Rules)->lives == 3 && tr_get_single(w, Lamp)->power == 4);
    tr_world_destroy(w);
}

static void assert_refused(const char *text, const char *expected) {
    tr_world *w = load(NULL, scene_with("{'type': 'Lamp'}")), *twin = load(NULL, scene_with("{'type': 'Lamp'}"));
    tr_error error;
    test_log_capture();
    bool ok = tr_scene_load_text(w, json(text), strlen(text), "bad.json", &error);
    test_log_release();
    if (ok) fail_msg("this loaded: %.200s", text);
    assert_contains(test_format("%s:%d:%d: %s", error.file, error.line, error.column, error.message), json(expected));
    assert_true(test_log_count("sees") == 0 && tr_hash(w) == tr_hash(twin));
    assert_true(tr_same(tr_spawn(w, NULL), tr_spawn(twin, NULL)));
    tr_world_destroy(w);
    tr_world_destroy(twin);
}

static void a_bad_value_is_refused_by_name_and_changes_nothing(void **state) {
    const char *cases[][2] = {
        {"'Turret', 'range': 99", "it: 'Turret.range' must be a number from 0.1 to 50, not 99"},
        {"'Turret', 'range': '9'", "'Turret.range' must be a number, not '9'"},
        {"'Turret', 'range': null", "must be a number, not null"},
        {"'Turret', 'route': [{}, {'wait': -1}]", "'Turret.route[1].wait' must be a number of 0 or more, not -1"},
        {"'Turret', 'route': [{}, {}, {}, {}]", "'Turret.route' must be an array of at most 3 items"},
        {"'Turret', 'route': [{}], 'stops': 2", "'Turret.stops' must be left out, or 1"},
        {"'Turret', 'stops': 4", "'Turret.stops' must be from 0 to 3"},
        {"'Turret', 'stops': -1", "'Turret.stops' must be from 0 to 3"},
        {"'Turret', 'route': [3]", "'Turret.route[0]' must be an object"},
        {"'Turret', 'team': 'TEAM_BLEU'", "did you mean 'TEAM_BLUE'?"},
        {"'Turret', 'team': 1", "'Turret.team' must be 'TEAM_RED', 'TEAM_GREEN' or 'TEAM_BLUE', not 1"},
        {"'Turret', 'label': '城门口'", "text of at most 7 bytes"},
        {"'Turret', 'target': 'nobody'", "'Turret.target': no object in this file has the id 'nobody'"},
        {"'Turret', 'target': 'it'", "a reference needs its 'id'"},
        {"'Turret', 'target': 3", "must be an object"},
        {"'Turret', 'radius': 1, 'range': 2", "'radius' is the former name of 'Turret.range'"},
        {"'Turret', 'active': 1", "'active' must be true or false"},
        {"'Turret'}, {'type': 'Cannon'", "Turret is listed twice"},
        {"'Transform', 'scale': [1, 1]", "'Transform.scale' must be an array of 3 numbers"},
        {"'Transform', 'scale': [1, 1, 1e39]", "an item of 'Transform.scale'"},
        {"'Transform', 'rotation': 45", "must be an array of 4 numbers, a quaternion"},
        {"'Transform', 'rotation': 90", "for so many degrees, write [0, 0, 0.7071, 0.7071]"},
        {"'Transform', 'rotation': [0, 60, 0]", "for so many degrees, write [0, 0.5, 0, 0.866]"},
        {"'Transform', 'rotation': [0, 60]", "[x, y, z, w], not an array of 2"},
        {"'Lamp', 'power\\u0000': 1", "cannot hold"},
        {"'Lamp', 'power': [1]", "'Lamp.power' must be a number, not an array"},
        {"'Everything', 'tiny': 128", "a whole number from -128 to 127"},
        {"'Everything', 'few': [1001]", "'Everything.few[0]' must be a whole number from 0 to 1000"},
        {"'Everything', 'high': -1", "from 0 to 18446744073709551615"},
        {"'Everything', 'cells': [1, 2.5]", "'Everything.cells[1]'"},
        {"'Everything', 'tint': '#ff00'", "must be a colour"},
        {"'Everything', 'notes': [{'text': 'a', 'about': ['x']}]", "'Everything.notes[0].about[0]'"},
        {"'Everything', 'mood': 'a\\u0000b'", "cannot hold"},
        {"7", "'type' must be a string"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(scene_with(test_format("{'type': 'Spy'}, {'type': %s}", cases[i][0])), cases[i][1]);
}

static void a_bad_file_is_refused_at_its_place_and_changes_nothing(void **state) {
    const char *cases[][2] = {
        {"[]", "bad.json:1:1: this is not a scene"},
        {"{'objcts': []}", "'objects' is missing; is 'objcts' meant"},
        {"{'objects': {}}", "'objects' must be an array"},
        {"{'troupe': 2, 'things': 1}", "1:12: this scene needs a newer troupe: its format is version 2"},
        {"{'troupe': '1', 'objects': []}", "'troupe' must be the format"},
        {"{'objects': [{'id': 'a'},\n{'id': 'a'}]}", "2:8: [1]: the id 'a' is already taken, by the object on line 1"},
        {"{'objects': [{'name': 'Gate', 'children': [{}, {'children': [\n  {'name': 'Bolt', 'tag': 5}]}]}]}",
         "2:27: Gate/[1]/Bolt: 'tag' must be a string, not 5"},
        {"{'objects': [5]}", "an item of 'objects' must be an object"},
        {"{'objects': [{'children': {'a': {}}}]}", "'children' must be an array"},
        {"{'objects': [{'components': [{'typ': 'Lamp'}]}]}", "'type' is missing; is 'typ'"},
        {"{'objects': [{'components': ['Lamp']}]}", "an item of 'components' must be an object"},
        {"{'objects': [{'id': 'gate'}], 'singletons': [{'type': 'Rules', 'king': 'gaet'}]}", "did you mean 'gate'?"},
        {"{'objects': [], 'singletons': [{'type': 'Rules'}, {'type': 'Rules'}]}", "listed twice"},
        {"{'objects': [], 'singletons': [{'type': 'Glow'}]}", "cannot be a singleton"},
        {"{'objects': [{}]", "the file ends before"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) assert_refused(cases[i][0], cases[i][1]);
}

static void what_is_unknown_gets_one_warning_with_the_nearest_spelling(void **state) {
    tr_world *w = load(NULL, "{'objects': [{'name': 'it', 'childern': [], 'components': [\n{'type': 'Turet'},"
                             "{'type': 'Lamp', 'powr': 1}, {'type': 'Lamp', 'powr': 2}, {'type': 'Rules'}]}]}");
    assert_contains(test_log_text(), json("in.json:2:10: it: unknown component type 'Turet' is kept as it is; "
                                          "did you mean 'Turret'?"));
    assert_int_equal(test_log_count(json("did you mean 'power'")), 1);
    assert_int_equal(test_log_count(json("did you mean 'children'")), 1);
    assert_int_equal(test_log_count(json("unknown component type 'Rules'")), 1);
    assert_contains(test_log_text(), "it is a TR_STRUCT, but no file has TR_COMPONENT(Rules)");
    load(w, "{'objects': [{'position': [1, 2, 3]}]}");
    assert_contains(test_log_text(), "it is a field of Transform");
    tr_world_destroy(w);
}

static void a_check_reports_every_error(void **state) {
    const char *path = test_write_text("many.json", json("{'objects': [{'name': 1},\n 7, {'components': [\n"
                                                         "{'type': 'Turret', 'range': 99,\n'team': 'x'},\n{}]}]}"));
    assert_string_equal(lines_of_errors(path), "1 2 3 4 5 ");
    assert_string_equal(lines_of_errors(test_write_text("fine.json", json(scene_with("{'type': 'Lamp'}")))), "");
    assert_string_equal(lines_of_errors(test_scratch_path("absent.json")), "0 ");
}

static const char *repeated(const char *before, const char *open, const char *close, int count, const char *after) {
    tr_text text = {0};
    tr_text_add(&text, before);
    for (int i = 0; i < count; i++) tr_text_add(&text, open);
    for (int i = 0; i < count; i++) tr_text_add(&text, close);
    const char *kept = test_format("%s%s", text.at, after);
    tr_text_free(&text);
    return kept;
}

static void the_deepest_hierarchy_loads_and_saves_in_a_size_that_follows_its_depth(void **state) {
    tr_world *w = load(NULL, repeated("{'objects': [", "{'children': [", "]}", TR_SCENE_MAX_DEPTH, "]}"));
    assert_int_equal(tr_object_count(w), TR_SCENE_MAX_DEPTH);
    assert_true(strlen(save(w)) < 400 * (size_t)TR_SCENE_MAX_DEPTH);
    tr_obj top = TR_NO_OBJ;
    tr_each_object (w, o)
        if (tr_same(tr_parent(w, o), TR_NO_OBJ)) top = o;
    tr_set_parent(w, top, tr_spawn(w, "one more"));
    tr_error error;
    assert_false(tr_scene_save(w, test_scratch_path("deep.json"), &error));
    assert_contains(error.message, "deeper than the limit of 100000");
    tr_world_destroy(w);
}

static void past_a_limit_the_refusal_names_it(void **state) {
    assert_refused(repeated("{'objects': [", "{'children': [", "]}", TR_SCENE_MAX_DEPTH + 1, "]}"),
                   ".../[0]/[0]/[0]/[0]/[0]: the hierarchy is deeper than the limit of 100000");
    assert_refused(scene_with(repeated("", "{'type': 'Lamp'},", "", TR_SCENE_MAX_COMPONENTS + 1, "")), "limit of 2048");
    tr_world *w = load(NULL, scene_with(repeated("", "{'type': 'Lamp'},", "", TR_SCENE_MAX_COMPONENTS, "")));
    assert_int_equal(tr_components_of(w, tr_find(w, "it"), NULL, 0), TR_SCENE_MAX_COMPONENTS);
    tr_world_destroy(w);
}

// Loading again reads what the first load kept, which is wrapped in more levels than the file had.
static void unknown_data_may_be_nested_to_the_limit_but_is_not_saved_past_it(void **state) {
    const char *text = repeated("{'objects': [], 'deep': ", "[", "]", TR_JSON_MAX_DEPTH - 1, "}");
    tr_world_destroy(load(load(NULL, text), text));
    tr_world *w = load(NULL, repeated("{'objects': [{'name': 'it', 'deep': ", "[", "]", TR_JSON_MAX_DEPTH - 3, "}]}"));
    tr_error error;
    assert_true(print_to(w, test_scratch_path("deep.json"), &error));
    tr_set_parent(w, tr_find(w, "it"), tr_spawn(w, NULL));
    assert_false(print_to(w, test_scratch_path("deep.json"), &error));
    assert_contains(error.message, "nested deeper than the limit of 250000");
    tr_world_destroy(w);
}

static void a_scene_loads_from_a_value_inside_a_document(void **state) {
    const char *text = json("{'level': {'objects': [{'name': 'it', 'components': [{'type': 'Lamp', 'power': 3}]}]}}");
    tr_json_document *document = tr_json_load_text(text, strlen(text), NULL, NULL, NULL);
    tr_world *w = tr_world_create(NULL);
    assert_null(tr_scene_read_json(tr_json_get(tr_json_root(document), "absent"), NULL, NULL));
    tr_scene *scene = tr_scene_read_json(tr_json_get(tr_json_root(document), "level"), NULL, NULL);
    assert_true(scene && tr_scene_add(w, scene, TR_NO_OBJ, NULL, NULL));
    tr_scene_free(scene);
    tr_json_free(document);
    assert_true(tr_object_count(w) == 1 && tr_get(w, tr_find(w, "it"), Lamp)->power == 3);
    tr_world_destroy(w);
}

static void running_out_of_memory_while_checking_is_an_error(void **state) {
    const char *text = json("{'objects': [{'id': 'a', 'components': [{'type': 'Everything', 'sound': 'a/b.ogg',"
                            "'cells': [1]}, {'type': 'Turret', 'range': 99}]}]}");
    tr_world *w = tr_world_create(NULL);
    tr_sync(w);
    tr_error error = {0};
    for (int granted = 0; !strstr(error.message, "Turret.range"); granted++) {
        int left = granted;
        test_ration_memory(&left);
        bool ok = tr_scene_load_text(w, text, strlen(text), NULL, &error);
        tr_set_allocator(NULL);
        assert_true(!ok && (strstr(error.message, "out of memory") || (granted > 5 && strstr(error.message, "range"))));
    }
    tr_world_destroy(w);
}

static bool from_json(const tr_type *type, const char *text, void *value, tr_error *error) {
    tr_json_document *document = tr_json_load_text(json(text), strlen(text), NULL, NULL, error);
    bool ok = document && tr_value_from_json(type, tr_json_root(document), value, error);
    tr_json_free(document);
    return ok;
}

static void one_value_is_set_from_json_wholly_or_not_at_all(void **state) {
    Turret turret = tr_value(Turret, .team = TEAM_RED);
    tr_error error;
    assert_true(from_json(TR_TYPE(Turret), "{'type': 'Turret', 'range': 3, 'route': [{}]}", &turret, &error));
    assert_true(turret.range == 3 && turret.stops == 1 && turret.team == TEAM_RED);
    assert_false(from_json(TR_TYPE(Turret), "{'range': 4, 'taem': 1}", &turret, &error));
    assert_contains(error.message, json("Turret has no field 'taem'; did you mean 'team'?"));
    assert_false(from_json(TR_TYPE(Turret), "{'range': 4, 'target': 'a'}", &turret, &error));
    assert_contains(error.message, json("'Turret.target' cannot be set from here"));
    assert_true(turret.range == 3);
    tr_color color = {0};
    assert_true(from_json(TR_TYPE(tr_color), "[0, 0.5, 1]", &color, NULL) && color.g == 0.5f && color.a == 1);
}

TEST_MAIN(TEST(a_scene_gives_objects_components_and_singletons), TEST(every_kind_of_field_loads),
          TEST(former_names_counts_and_the_ends_of_ranges_load), TEST(an_enum_keeps_its_meaning_when_it_gains_a_member),
          TEST(references_point_into_the_set_that_was_loaded),
          TEST(on_attach_runs_once_parents_first_when_the_whole_file_is_in),
          TEST(a_load_replaces_only_the_singletons_that_it_lists),
          TEST(a_bad_value_is_refused_by_name_and_changes_nothing),
          TEST(a_bad_file_is_refused_at_its_place_and_changes_nothing),
          TEST(what_is_unknown_gets_one_warning_with_the_nearest_spelling), TEST(a_check_reports_every_error),
          TEST(the_deepest_hierarchy_loads_and_saves_in_a_size_that_follows_its_depth),
          TEST(objects_with_and_without_hooks_keep_their_order_flags_and_references),
          TEST(past_a_limit_the_refusal_names_it),
          TEST(unknown_data_may_be_nested_to_the_limit_but_is_not_saved_past_it),
          TEST(a_scene_loads_from_a_value_inside_a_document), TEST(running_out_of_memory_while_checking_is_an_error),
          TEST(one_value_is_set_from_json_wholly_or_not_at_all))
