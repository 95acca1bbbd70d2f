// Saving scenes. Every `save` here also checks that the file loads and saves to the same bytes.
#include "scene/fixture.h"

#include "base/text.h"

#include <locale.h>

static const char CANONICAL[] =
    "{\n"
    "  'troupe': 1,\n"
    "  'objects': [\n"
    "    {\n"
    "      'id': 'g', 'name': '城门', 'tag': 'door', 'active': false,\n"
    "      'components': [\n"
    "        {'type': 'Transform', 'position': [0.1, -0, 1e-7], 'rotation': [0, 0, 0, 1], 'scale': [1, 1, 1]},\n"
    "        {'type': 'Turret', 'active': false, 'range': 8.5, 'team': 'TEAM_RED', 'target': '', 'label': 'a\\\\b', "
    "'route': [{'at': [1, 2], 'wait': 2}]},\n"
    "        {'type': 'Trap', 'active': true, 'armed': false},\n"
    "        {'type': 'Glow', 'phase': 1.5}\n"
    "      ],\n"
    "      'children': [\n"
    "        {\n"
    "          'id': ''\n"
    "        }\n"
    "      ]\n"
    "    }\n"
    "  ],\n"
    "  'singletons': [\n"
    "    {'type': 'Rules', 'multiplier': 2, 'lives': 3, 'king': null}\n"
    "  ]\n"
    "}\n";

static void a_scene_is_saved_in_one_form_however_it_was_typed(void **state) {
    tr_world *w =
        load(NULL, "// A gate.\r\n{'singletons': [{'type': 'Rules'}], 'objects': [{'children': [{'id': ''}],"
                   "'components': [{'label': 'a\\\\b', 'type': 'Cannon', 'radius': 8.50, 'team': 'TEAM_RED',"
                   "'target': '', 'active': false, 'route': [{'at': [1, 2]}]}, {'type': 'Trap', 'active': true},"
                   "{'type': 'Transform', 'position': [1e-1, -0.0, 0.0000001]}, {'type': 'Glow', 'phase': 1.5},],"
                   "'active': false, 'tag': 'door', 'name': '\\u57ce门', 'id': 'g'}]}");
    assert_string_equal(save(w), json(CANONICAL));
    assert_true(tr_scene_save(w, test_scratch_path("saved.json"), NULL));
    assert_string_equal(test_read_text(test_scratch_path("saved.json")), json(CANONICAL));
    tr_world_destroy(w);
}

// Makes a locale with nothing in it but the comma, since few machines have one installed.
static bool use_decimal_commas(void) {
    const char *charmap =
        test_write_text("charmap", "<escape_char> /\nCHARMAP\n<U002C> /x2c\n<U002E> /x2e\nEND CHARMAP\n");
    const char *source = test_write_text("locale", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\n"
                                                   "grouping 3\nEND LC_NUMERIC\n");
    test_run(
        (const char *const[]){"env", "localedef", "-c", "-f", charmap, "-i", source, test_scratch_path("comma"), NULL});
    setenv("LOCPATH", test_scratch_path("."), 1);
    bool found = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    return found || setlocale(LC_NUMERIC, "de_DE.UTF-8");
}

static void a_locale_with_decimal_commas_changes_no_byte(void **state) {
    const char *hard =
        scene_with("{'type': 'Everything', 'fine': 0.12345678901234566, 'box': [1.5e-30, 1234.5, 0, 0]}");
    tr_world *w = load(load(NULL, CANONICAL), hard);
    const char *expected = save(w);
    tr_world_destroy(w);
    if (!use_decimal_commas()) {
        print_message("no locale with decimal commas, and no localedef to make one\n");
        skip();
    }
    const char *proof = test_format("%.1f", 1.5);
    w = load(load(NULL, CANONICAL), hard);
    const char *written = save(w);
    (void)setlocale(LC_NUMERIC, "C");
    assert_string_equal(proof, "1,5");
    assert_string_equal(written, expected);
    assert_contains(written, json("'fine': 0.12345678901234566, 'box': [1.5e-30, 1234.5, 0, 0]"));
    tr_world_destroy(w);
}

static void assert_one_line_changes(tr_world *w, const char **text) {
    const char *before = *text, *after = *text = save(w);
    int changed = 0;
    for (; *before && *after; before = strchr(before, '\n') + 1, after = strchr(after, '\n') + 1)
        changed += strncmp(before, after, strcspn(before, "\n") + 1) != 0;
    assert_true(changed == 1 && !*before && !*after);
}

static void one_edited_value_changes_one_line(void **state) {
    tr_world *w = load(NULL, CANONICAL);
    tr_obj o = tr_spawn(w, NULL);
    tr_add(w, o, Turret);
    tr_list_resize(w, &tr_add(w, o, Everything)->cells, uint32_t, 100);
    const char *text = save(w);
    tr_mut(w, o, tr_transform)->position.x = 3;
    assert_one_line_changes(w, &text);
    tr_mut(w, o, Turret)->stops = 2;
    assert_one_line_changes(w, &text);
    tr_mut(w, o, Turret)->target = tr_find(w, "城门");
    assert_one_line_changes(w, &text);
    tr_enable(w, o, tr_get(w, o, Turret), false);
    assert_one_line_changes(w, &text);
    *tr_list_mut(w, &tr_mut(w, o, Everything)->cells, 99) = 5;
    assert_one_line_changes(w, &text);
    tr_set_name(w, o, "named");
    assert_one_line_changes(w, &text);
    tr_set_active(w, o, false);
    assert_one_line_changes(w, &text);
    tr_single(w, Rules)->lives = 1;
    assert_one_line_changes(w, &text);
    tr_world_destroy(w);
}

TR_STRUCT(Maze, (tr_list(tr_name), rows) (tr_list(tr_string), signs) (tr_name, exits[2]));

static void a_list_of_texts_has_a_line_for_each(void **state) {
    tr_world *w =
        load(NULL, "{'objects': [], 'singletons': [{'type': 'Maze', 'rows': ['#.#', '..#'], 'signs': ['a']}]}");
    assert_contains(
        save(w), json("'rows': [\n      '#.#',\n      '..#'\n    ], 'signs': [\n      'a'\n    ], 'exits': ['', '']}"));
    tr_world_destroy(w);
}

static void assert_in_order(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        assert_contains(text, json(*parts));
        text = strstr(text, json(*parts)) + strlen(*parts);
    }
}

#define ASSERT_IN_ORDER(text, ...) assert_in_order(text, (const char *const[]){__VA_ARGS__, NULL})

static void roots_are_saved_in_load_order_and_then_by_index(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_obj early[] = {tr_spawn(w, "s0"), TR_NO_OBJ, TR_NO_OBJ, TR_NO_OBJ};
    for (int i = 1; i < 4; i++) early[i] = tr_spawn(w, "gone");
    tr_spawn(w, "s1");
    tr_add(w, early[0], Lamp);
    for (int i = 1; i < 4; i++) tr_destroy(w, early[i == 1 ? 2 : i == 2 ? 1 : 3]);
    load(w, "{'objects': [{'name': 'a'}, {'name': 'b', 'children': [{'name': 'c'}, {'name': 'd'}]}]}");
    load(w, "{'objects': [{'name': 'e'}]}");
    tr_set_parent(w, tr_find(w, "c"), tr_find(w, "b"));
    ASSERT_IN_ORDER(save(w), "'a'", "'b'", "'d'", "'c'", "'e'", "'s0'", "'s1'");
    tr_world_destroy(w);
}

static void a_taken_id_gets_a_fresh_one_and_a_dead_reference_is_null(void **state) {
    const char *text = "{'objects': [{'id': 'me', 'name': 'it', 'components': [{'type': 'Turret', 'target': 'me'}]}]}";
    tr_world *w = load(load(NULL, text), text);
    tr_clone(w, tr_find(w, "it"));
    tr_obj doomed = tr_spawn(w, NULL);
    tr_add(w, tr_spawn(w, "last"), Turret, .target = doomed);
    tr_destroy(w, doomed);
    tr_spawn(w, "in its slot");
    const char *saved = save(w);
    ASSERT_IN_ORDER(saved, "'id': 'me'", "'target': 'me'", "'last'", "'target': null");
    tr_world *other = load(NULL, saved);
    int pointing_at_themselves = 0;
    tr_each_object (other, o, .with = TR_TYPES(Turret))
        pointing_at_themselves += tr_same(tr_get(other, o, Turret)->target, o);
    assert_int_equal(pointing_at_themselves, 3);
    assert_string_equal(save(w), saved);
    tr_world_destroy(w);
    tr_world_destroy(other);
}

static const char WITH_UNKNOWN[] =
    "{'author': {'name': 'x'}, 'objects': [{'id': 'a', 'name': 'it', 'layer': [1.50, 12345678901234567890123],"
    "'components': [{'type': 'First'}, {'type': 'Lamp'}, {'type': 'Mod', 'deep': {'a': [{'b': '\\u0000'}]}},"
    "{'type': 'Lamp', 'hue': 3}, {'type': 'Turret', 'ammo': 6, 'route': [{}, {'speed': 4}]}]}],"
    "'singletons': [{'type': 'Weather', 'rain': true}, {'type': 'Rules', 'mode': 'hard'}]}";

static void unknown_types_fields_and_keys_survive_in_their_places(void **state) {
    tr_world *w = load(NULL, WITH_UNKNOWN);
    tr_mut(w, tr_find(w, "it"), Turret)->range = 20;
    load(w, "{'objects': [], 'singletons': [{'type': 'Tide'}]}");
    ASSERT_IN_ORDER(save(w), "'author': {", "'layer': [1.50, 12345678901234567890123]", "{'type': 'First'}",
                    "{'type': 'Lamp', 'power': 1}", "{'type': 'Mod', 'deep': {'a': [{'b': '\\u0000'}]}}",
                    "{'type': 'Lamp', 'power': 1, 'hue': 3}", "'range': 20", "'wait': 2}, ", "'wait': 2, 'speed': 4}]",
                    "'ammo': 6}", "'mode': 'hard'}", "{'type': 'Weather', 'rain': true}", "{'type': 'Tide'}");
    while (tr_remove(w, tr_find(w, "it"), Lamp)) continue;
    tr_clone(w, tr_find(w, "it"));
    const char *saved = save(load(w, "{'objects': [], 'author': 2, 'singletons': [{'type': 'Weather'}]}"));
    ASSERT_IN_ORDER(saved, "'author': 2", "'Mod'", "'Mod'", "{'type': 'Weather'}");
    assert_true(!strstr(saved, "hue") && !strstr(saved, "rain"));
    tr_world_destroy(w);
}

static void ids_and_unknown_data_are_rewound_but_not_hashed(void **state) {
    tr_world *w = load(NULL, WITH_UNKNOWN);
    tr_world *plain =
        load(NULL, scene_with("{'type': 'Lamp'}, {'type': 'Lamp'}, {'type': 'Turret', 'route': [{}, {}]}"));
    assert_true(tr_hash(w) == tr_hash(plain));
    const char *before = save(w);
    tr_tick(w);
    tr_destroy(w, tr_find(w, "it"));
    load(w, "{'objects': [{'id': 'other', 'x': 1}], 'y': 2}");
    tr_tick(w);
    assert_true(tr_rewind(w, 1));
    assert_string_equal(save(w), before);
    tr_snapshot *snapshot = tr_snapshot_take(w);
    tr_snapshot_restore(plain, snapshot);
    assert_string_equal(save(plain), before);
    tr_snapshot_free(snapshot);
    tr_world_destroy(w);
    tr_world_destroy(plain);
}

static void a_singleton_is_saved_once_a_saved_field_differs(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_single(w, Rules)->cache = 5;
    assert_string_equal(save(w), json("{\n  'troupe': 1,\n  'objects': []\n}\n"));
    tr_single(w, Rules)->lives = 1;
    tr_single(w, Lamp)->power = 2;
    ASSERT_IN_ORDER(save(w), "{'type': 'Lamp', 'power': 2}",
                    "{'type': 'Rules', 'multiplier': 2, 'lives': 1, 'king': null}");
    tr_world_destroy(w);
}

static void what_is_needed_is_saved_first(void **state) {
    tr_world *w = load(NULL, scene_with("{'type': 'Moth'}"));
    tr_obj o = tr_find(w, "it");
    const Lamp *first = tr_get(w, o, Lamp);
    tr_add(w, o, Lamp, .power = 7);
    assert_true(tr_detach(w, o, first));
    ASSERT_IN_ORDER(save(w), "'power': 7", "'Moth'");
    tr_world_destroy(w);
}

static void a_save_refuses_what_its_load_would_and_keeps_the_old_file(void **state) {
    const char *expected[] = {"a/b: 'Transform.position[1]' is NaN",
                              "'Turret.route[0].wait' is infinite",
                              "'Turret.range' must be a number from 0.1 to 50, not 51",
                              "'Turret.team' is 7, which is no member of Team",
                              "'Turret.stops' must be from 0 to 3",
                              "'Turret.label' is not UTF-8",
                              "'Turret.label' fills its 8 bytes",
                              "'Everything.few[2]' must be a whole number from 0 to 1000, not 1001",
                              "'Everything.mood' is a name that did not come from tr_intern",
                              "its tag is not UTF-8",
                              "'Lamp.power' is NaN"};
    for (size_t i = 0; i < COUNT(expected); i++) {
        tr_world *w = load(NULL, "{'objects': [{'name': 'a', 'children': [{'name': 'b'}]}]}");
        tr_obj o = tr_find(w, "b");
        Turret *turret = tr_add(w, o, Turret, .stops = 1);
        if (i == 0) tr_mut(w, o, tr_transform)->position.y = NAN;
        if (i == 1) turret->route[0].wait = INFINITY;
        if (i == 2) turret->range = 51;
        if (i == 3) turret->team = (Team)7;
        if (i == 4) turret->stops = -1;
        if (i == 5) turret->label[0] = '\xe9';
        if (i == 6) memset(turret->label, 'x', sizeof turret->label);
        if (i == 7) tr_add(w, o, Everything, .few[2] = 1001);
        if (i == 8) tr_add(w, o, Everything, .mood.hash = 5);
        if (i == 9) tr_set_tag(w, o, "\xff");
        if (i == 10) tr_single(w, Lamp)->power = NAN;
        const char *path = test_write_text("old.json", "old");
        tr_error error;
        assert_false(tr_scene_save(w, path, &error));
        assert_contains(error.message, json(expected[i]));
        assert_string_equal(error.file, path);
        assert_string_equal(test_read_text(path), "old");
        tr_world_destroy(w);
    }
}

static void fill_at_random(tr_world *w, tr_obj o, tr_obj other, test_random *random) {
    Everything *e = tr_add(w, o, Everything);
    e->high = test_random_bits(random);
    e->low = (int64_t)test_random_bits(random);
    e->fine = (double)e->low * 1e-25;
    e->tint.g = test_random_float(random, 0, 1);
    e->sound.path = tr_intern("../a b.ogg");
    tr_list_resize(w, &e->cells, uint32_t, test_random_below(random, 40));
    size_t count = test_random_below(random, 3);
    Note *notes = tr_list_resize(w, &e->notes, Note, count);
    for (size_t i = 0; i < count; i++) {
        tr_string_set(w, &notes[i].text, test_format("\"%c\\门", test_random_int(random, 1, 127)));
        tr_list_push(w, &notes[i].about, tr_obj, other);
    }
}

// Objects are made in file order, so that the loaded world has the same handles.
static void a_random_world_loads_back_to_the_same_state(void **state) {
    test_random random = {8};
    for (int round = 0; round < test_iterations(20); round++) {
        tr_world *w = tr_world_create(NULL), *loaded = tr_world_create(NULL);
        tr_obj objects[30], parent = TR_NO_OBJ;
        for (size_t i = 0; i < COUNT(objects); i++) {
            while (tr_alive(w, parent) && test_random_below(&random, 2)) parent = tr_parent(w, parent);
            objects[i] = tr_spawn(w, test_random_below(&random, 2) ? "名" : NULL);
            if (tr_alive(w, parent)) tr_set_parent(w, objects[i], parent);
            tr_set_active(w, parent = objects[i], test_random_below(&random, 4) != 0);
        }
        for (size_t i = 0; i < COUNT(objects); i++) {
            tr_obj other = objects[test_random_below(&random, COUNT(objects))];
            if (test_random_below(&random, 2)) tr_add(w, objects[i], Turret, .target = other);
            if (test_random_below(&random, 2)) fill_at_random(w, objects[i], other, &random);
            while (test_random_below(&random, 2))
                tr_add(w, objects[i], Lamp, .power = test_random_float(&random, -1, 1));
        }
        const char *text = save(w);
        assert_true(tr_scene_load_text(loaded, text, strlen(text), NULL, NULL));
        assert_true(tr_hash(loaded) == tr_hash(w));
        tr_world_destroy(w);
        tr_world_destroy(loaded);
    }
}

static void a_damaged_scene_is_refused_whole_or_loads_and_saves(void **state) {
    const char *words[] = {"null",
                           "[]",
                           "{}",
                           "-1",
                           "1e99",
                           "'a'",
                           "'Lamp'",
                           "'Mod'",
                           "[[1]]",
                           "'type'",
                           "'children'",
                           "'components'",
                           "'active'",
                           "'stops'",
                           "'id'",
                           "true",
                           "[{'type': 'Everything'}]"};
    test_random random = {9};
    int loads = 0, rounds = test_iterations(600);
    for (int round = 0; round < rounds; round++) {
        // Swaps one string or number for something else.
        const char *sample = round % 2 ? CANONICAL : WITH_UNKNOWN;
        size_t start = test_random_below(&random, (uint32_t)strlen(sample));
        while (start > 0 && !strchr(" [{,", sample[start - 1])) start--;
        const char *word = words[test_random_below(&random, COUNT(words))];
        const char *rest = sample + start + strcspn(sample + start, ":,]}\n");
        const char *text = json(test_format("%.*s%s%s", (int)start, sample, word, rest));
        tr_world *w = tr_world_create(NULL);
        uint64_t empty = tr_hash(w);
        tr_error error;
        test_log_capture();
        bool ok = tr_scene_load_text(w, text, strlen(text), NULL, &error);
        test_log_release();
        if (ok)
            save(w), loads++;
        else
            assert_true(error.line > 0 && error.message[0] && tr_hash(w) == empty);
        tr_world_destroy(w);
    }
    assert_true(loads > rounds / 20 && loads < rounds);
}

TEST_MAIN(TEST(a_scene_is_saved_in_one_form_however_it_was_typed), TEST(a_locale_with_decimal_commas_changes_no_byte),
          TEST(one_edited_value_changes_one_line), TEST(a_list_of_texts_has_a_line_for_each),
          TEST(roots_are_saved_in_load_order_and_then_by_index),
          TEST(a_taken_id_gets_a_fresh_one_and_a_dead_reference_is_null),
          TEST(unknown_types_fields_and_keys_survive_in_their_places),
          TEST(ids_and_unknown_data_are_rewound_but_not_hashed), TEST(a_singleton_is_saved_once_a_saved_field_differs),
          TEST(what_is_needed_is_saved_first), TEST(a_save_refuses_what_its_load_would_and_keeps_the_old_file),
          TEST(a_random_world_loads_back_to_the_same_state), TEST(a_damaged_scene_is_refused_whole_or_loads_and_saves))
