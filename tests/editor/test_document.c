// The editor's document, with no GUI: its history, its file, and its prefabs.
#include "support/log.h"
#include "support/test.h"

#include "editor/document_state.h"
#include "editor/edits.h"

#include <troupe/troupe.h>

#include <dirent.h>
#include <unistd.h>

TR_STRUCT(Stop, (tr_vec2, at) (tr_obj, gate) (tr_string, word));
TR_STRUCT(Gun, (float, range, .init = 8, .min = 0, .max = 50) (tr_obj, target) (tr_list(Stop), route));
TR_STRUCT(Lamp, (int32_t, watts, .init = 40));
TR_STRUCT(Nest, (int32_t, eggs));
TR_STRUCT(Halo, (tr_obj, around));
TR_STRUCT(Rules, (int32_t, lives, .init = 3) (tr_obj, hero));

static int hooks_run;

static void hatch(tr_world *w, tr_obj o, Nest *self) {
    hooks_run++, self->eggs++;
    tr_set_parent(w, tr_spawn(w, "Chick"), o);
}

static void mourn(tr_world *w, tr_obj o, Nest *self) {
    hooks_run++;
}

static const char *check_watts(const tr_world *w, tr_obj o, const Lamp *self) {
    return self->watts > 1000 ? "it would melt" : NULL;
}

TR_COMPONENT(Gun, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Lamp, .multiple = true, .on_enable = check_watts);
TR_COMPONENT(Nest, .on_attach = hatch, .on_detach = mourn);
TR_COMPONENT(Halo, .presentation = true);

static const char TOWER[] = "{\"objects\": [{\n"
                            "  // The tower.\n"
                            "  \"id\": \"tower\", \"name\": \"Tower\",\n"
                            "  \"components\": [{\"type\": \"Transform\"}, {\"type\": \"Lamp\"}],\n"
                            "  \"children\": [\n"
                            "    {\"id\": \"door\", \"name\": \"Door\"},\n"
                            "    {\"name\": \"Gun\", \"components\": [{\"type\": \"Gun\", \"target\": \"door\"}]}\n"
                            "  ]\n"
                            "}]}\n";

static const char SCENE[] =
    "// The keep.\n"
    "{\n"
    "  \"objects\": [\n"
    "    {\"id\": \"hero\", \"name\": \"Hero\", \"mood\": 7, \"components\": [\n"
    "      {\"type\": \"Gun\", \"range\": 12.50, \"target\": \"north/door\", \"bore\": 3}, // short\n"
    "      {\"type\": \"Wings\", \"span\": 2}\n"
    "    ], \"children\": [{\"name\": \"Hat\"}, {\"name\": \"Nest\", \"components\": [{\"type\": \"Nest\"}]}]},\n"
    "    /* Two of a kind. */\n"
    "    {\"id\": \"north\", \"prefab\": \"tower.json\", \"name\": \"North\", \"changes\": [{\"type\": \"Lamp\", "
    "\"watts\": 40}]},\n"
    "    {\"id\": \"south\", \"prefab\": \"tower.json\", \"name\": \"South\"},\n"
    "    {\"name\": \"Rock\", \"components\": [{\"type\": \"Halo\", \"around\": \"hero\"}]},\n"
    "  ],\n"
    "  \"singletons\": [{\"type\": \"Weather\", \"rain\": true}, {\"type\": \"Rules\", \"hero\": \"hero\"}]\n"
    "}\n";

static tr_error error;
static const char *game; // a folder in the scratch one
static double now;

static const char *in_game(const char *name) {
    return test_scratch_path(test_format("%s/%s", game, name));
}

static void write_in_game(const char *name, const char *text) {
    test_write_text(test_format("%s/%s", game, name), text);
}

static document *reopen(void) {
    const document_options options = {.folder = in_game("."), .recovery = in_game("recovery")};
    document *doc = document_open(in_game("scene.json"), &options, &error);
    if (!doc) fail_msg("%s", error.message);
    return doc;
}

static document *open_with(const char *scene) {
    static int games;
    game = test_format("game %d", games++);
    write_in_game("tower.json", TOWER);
    write_in_game("scene.json", scene);
    test_log_capture();
    return reopen();
}

static const char *text_of(document *doc) {
    char *text = document_text(doc, NULL, &error);
    if (!text) fail_msg("%s", error.message);
    const char *kept = test_format("%s", text);
    tr_bytes_free(text);
    return kept;
}

static const char *saved(document *doc) {
    if (document_save(doc, NULL, false, &error) != DOCUMENT_SAVED) fail_msg("%s", error.message);
    return test_read_text(in_game("scene.json"));
}

static const char *replaced(const char *text, const char *old, const char *fresh) {
    assert_contains(text, old);
    const char *at = strstr(text, old);
    return test_format("%.*s%s%s", (int)(at - text), text, fresh, at + strlen(old));
}

static tr_obj named(document *doc, const char *name) {
    return tr_find(document_world(doc), name);
}

static tr_obj gun_of(document *doc, const char *tower) {
    return tr_next_sibling(document_world(doc), tr_first_child(document_world(doc), named(doc, tower)));
}

static void set_range(document *doc, tr_obj obj, float range, uint64_t gesture) {
    document_begin(doc, "Aim");
    document_touch(doc, obj);
    tr_mut(document_world(doc), obj, Gun)->range = range;
    document_end_merging(doc, gesture);
}

static float range_of(document *doc, tr_obj obj) {
    return tr_get(document_world(doc), obj, Gun)->range;
}

static document_news later(document *doc) {
    return document_upkeep(doc, now += 100, &error);
}

// ---- Random edits ----

static tr_obj any_object(document *doc, test_random *random) {
    tr_world *w = document_world(doc);
    uint32_t left = test_random_below(random, (uint32_t)tr_object_count(w) + 1);
    for (tr_obj root = TR_NO_OBJ; (root = document_next(doc, root)).index;)
        for (tr_obj o = root; o.index; o = tr_next_within(w, o, root))
            if (left-- == 0) return o;
    return TR_NO_OBJ;
}

static void change_components(document *doc, test_random *random, tr_obj o, tr_obj other) {
    const tr_type *types[] = {TR_TYPE(Gun), TR_TYPE(Lamp), TR_TYPE(Nest), TR_TYPE(Halo), TR_TYPE(tr_transform)};
    tr_world *w = document_world(doc);
    void *some = tr_component_at(w, o, test_random_below(random, 3));
    document_begin(doc, "Change");
    document_touch(doc, o);
    switch (test_random_below(random, 8)) {
    case 0: tr_component_add(w, o, types[test_random_below(random, 5)], NULL); break;
    case 1: tr_detach(w, o, some); break;
    case 2: tr_enable(w, o, some, !tr_wants_enabling(w, o, some, NULL)); break;
    case 3: tr_add(w, o, Gun)->target = other; break;
    case 4:
        tr_string_set(w, &tr_list_push(w, &tr_add(w, o, Gun)->route, Stop, ((Stop){.gate = other}))->word, "h\"alt");
        break;
    case 5: tr_add(w, o, Lamp, .watts = test_random_int(random, 0, 2000)); break;
    case 6: tr_add(w, o, tr_transform)->position.x = test_random_float(random, -9, 9); break;
    default: tr_set_active(w, o, !tr_is_active_self(w, o));
    }
    document_end(doc);
}

static void change_prefabs(document *doc, test_random *random, tr_obj o) {
    static int made;
    const tr_obj root = tr_instance_root(document_world(doc), o);
    tr_override overrides[8];
    const size_t count = root.index ? edit_overrides(doc, root, overrides, 8) : 0;
    const uint32_t pick = test_random_below(random, (uint32_t)(count < 8 ? count : 8) + 1);
    const tr_override *only = pick < count && pick < 8 ? &overrides[pick] : NULL;
    if (!root.index || test_random_below(random, 6) == 0)
        edit_make_prefab(doc, o, test_format("made%d.json", made++), &error);
    else if (test_random_below(random, 2))
        edit_revert(doc, root, only, &error);
    else
        edit_apply(doc, root, only, &error);
}

static void edit_at_random(document *doc, test_random *random) {
    const tr_obj o = any_object(doc, random), other = any_object(doc, random);
    tr_obj both[] = {o, other};
    switch (o.index ? test_random_below(random, 14) : 0) {
    case 0: edit_create(doc, other, "New", NULL, 0); break;
    case 1: edit_instantiate(doc, "tower.json", other, &(tr_vec3){1, 2, 3}, &error); break;
    case 2: edit_duplicate(doc, both, 2, both); break;
    case 3: edit_delete(doc, both, 1 + test_random_below(random, 2)); break;
    case 4: edit_move(doc, &o, 1, other, TR_NO_OBJ, &error); break;
    case 5: edit_move(doc, &o, 1, tr_parent(document_world(doc), other), other, &error); break;
    case 6: edit_rename(doc, o, test_random_below(random, 2) ? "Rock" : ""); break;
    case 7:
        document_begin(doc, "Rule");
        document_touch_singleton(doc, TR_TYPE(Rules));
        *tr_single(document_world(doc), Rules) = (Rules){test_random_int(random, 1, 9), other};
        document_end(doc);
        break;
    case 8:
    case 9: change_prefabs(doc, random, o); break;
    default: change_components(doc, random, o, other);
    }
}

static void perhaps_reload(document *doc, test_random *random) {
    if (test_random_below(random, 12) > 0) return;
    document_sleep(doc);
    if (!document_wake(doc, &error)) fail_msg("%s", error.message);
}

static void undoing_and_redoing_random_edits_gives_the_same_bytes_at_each_step(void **state) {
    enum { STEPS = 24 };
    for (int seed = 1; seed <= test_iterations(12); seed++) {
        test_random random = {(uint64_t)seed};
        document *doc = open_with(SCENE);
        const char *texts[STEPS + 1] = {text_of(doc)};
        for (size_t done = 0; done < STEPS; perhaps_reload(doc, &random)) {
            // A step that follows an undo has no redo, which tells whether the edit made one.
            edit_create(doc, TR_NO_OBJ, NULL, NULL, 0);
            assert_true(document_undo(doc, &error));
            edit_at_random(doc, &random);
            if (!document_redo_label(doc)) texts[++done] = text_of(doc);
        }
        for (size_t i = STEPS; i-- > 0; perhaps_reload(doc, &random)) {
            const char *label = document_undo_label(doc);
            assert_true(document_undo(doc, &error));
            if (strcmp(text_of(doc), texts[i]) != 0) print_message("seed %d, undoing %zu: %s\n", seed, i, label);
            assert_string_equal(text_of(doc), texts[i]);
        }
        assert_false(document_is_dirty(doc));
        assert_string_equal(test_read_text(in_game("tower.json")), TOWER);
        for (size_t i = 1; i <= STEPS; i++, perhaps_reload(doc, &random)) {
            assert_true(document_redo(doc, &error));
            assert_string_equal(text_of(doc), texts[i]);
        }
        assert_contains(saved(doc), "// The keep.\n");
        document_close(doc);
        doc = reopen();
        assert_string_equal(text_of(doc), texts[STEPS]);
        document_close(doc);
    }
    assert_int_equal(hooks_run, 0);
}

// ---- The history ----

static void undoing_a_deletion_brings_back_the_references_and_the_key(void **state) {
    document *doc = open_with(SCENE);
    tr_world *w = document_world(doc);
    tr_obj hero = named(doc, "Hero");
    const document_key key = document_key_of(doc, hero);
    edit_delete(doc, &hero, 1);
    assert_int_equal(document_object(doc, key).index, 0);
    assert_int_equal(tr_get_single(w, Rules)->hero.index, 0);
    assert_true(document_undo(doc, &error));
    hero = document_object(doc, key);
    assert_string_equal(tr_name_of(w, hero), "Hero");
    assert_true(tr_same(tr_get_single(w, Rules)->hero, hero));
    assert_true(tr_same(tr_get(w, named(doc, "Rock"), Halo)->around, hero));
    assert_string_equal(saved(doc), SCENE);
    document_close(doc);
}

static void an_instance_whose_part_shares_its_id_comes_back_from_a_deletion_under_the_same_id(void **state) {
    document *doc = open_with("{\"objects\": [{\"id\": \"a\", \"prefab\": \"tower.json\"}, {\"id\": \"a/door\"}]}");
    const char *before = text_of(doc);
    tr_obj tower = named(doc, "Tower");
    edit_delete(doc, &tower, 1);
    assert_true(document_undo(doc, &error));
    assert_string_equal(text_of(doc), before);
    document_close(doc);
}

static void a_gesture_is_one_step_and_a_cancelled_or_impossible_edit_is_none(void **state) {
    document *doc = open_with(SCENE);
    const tr_obj hero = named(doc, "Hero");
    for (int i = 1; i <= 5; i++) set_range(doc, hero, (float)i, 7);
    document_begin(doc, "Drag");
    edit_delete(doc, &(tr_obj){0}, 1);
    edit_rename(doc, hero, "Villain");
    document_cancel(doc);
    assert_string_equal(tr_name_of(document_world(doc), hero), "Hero");
    set_range(doc, hero, NAN, 0);
    assert_contains(test_log_text(), "\"Aim\" was taken back: \"Gun.range\" is NaN");
    assert_true(range_of(doc, hero) == 5);
    assert_true(document_undo(doc, &error));
    assert_true(range_of(doc, hero) == 12.5f);
    assert_null(document_undo_label(doc));
    document_close(doc);
}

static void an_object_keeps_its_place_in_the_world_and_cannot_go_inside_itself(void **state) {
    document *doc = open_with(SCENE);
    const tr_obj far = edit_instantiate(doc, "tower.json", TR_NO_OBJ, &(tr_vec3){5, 0, 0}, &error),
                 hero = named(doc, "Hero");
    assert_true(edit_move(doc, &hero, 1, far, TR_NO_OBJ, &error));
    assert_true(tr_get(document_world(doc), hero, tr_transform)->position.x == -5);
    assert_false(edit_move(doc, &far, 1, hero, TR_NO_OBJ, &error));
    assert_contains(error.message, "cannot go inside itself");
    const tr_obj door = named(doc, "Door");
    assert_false(edit_move(doc, &door, 1, TR_NO_OBJ, TR_NO_OBJ, &error));
    assert_contains(error.message, "has its place from tower.json");
    document_close(doc);
}

// ---- The file ----

static void a_save_changes_only_what_was_edited(void **state) {
    document *doc = open_with(SCENE);
    set_range(doc, named(doc, "Hero"), 20, 0);
    const char *expected = replaced(SCENE, "12.50", "20");
    assert_string_equal(saved(doc), expected);

    const tr_obj rock = named(doc, "Rock"), south = named(doc, "South");
    edit_delete(doc, &rock, 1);
    expected = replaced(
        expected, "    {\"name\": \"Rock\", \"components\": [{\"type\": \"Halo\", \"around\": \"hero\"}]},\n", "");
    assert_string_equal(saved(doc), expected);

    assert_true(edit_move(doc, &south, 1, TR_NO_OBJ, named(doc, "Hero"), &error));
    const char *line = "    {\"id\": \"south\", \"prefab\": \"tower.json\", \"name\": \"South\"},\n";
    assert_string_equal(saved(doc), replaced(replaced(expected, line, ""), "    {\"id\": \"hero\"",
                                             test_format("%s    {\"id\": \"hero\"", line)));
    document_close(doc);
}

static void a_save_writes_an_id_only_where_the_object_would_get_another(void **state) {
    const char *text = "{\"objects\": [{\"name\": \"A\"}, {\"name\": \"A\", \"tag\": \"twin\"}, {\"name\": \"B\"}]}";
    document *doc = open_with(text);
    const tr_obj first = named(doc, "A");
    edit_delete(doc, &first, 1);
    const char *id = test_format("%.16s", strstr(text_of(doc), "\"id\""));
    assert_string_equal(saved(doc), replaced(text, "\"name\": \"A\"}, {", test_format("%s, ", id)));
    document_close(doc);
}

static void a_save_keeps_the_mark_and_the_line_ends_of_windows(void **state) {
    const char *text =
        "\xef\xbb\xbf{\r\n\t\"objects\": [\r\n\t\t{\"id\": \"a\", \"name\": \"A\"} // one\r\n\t]\r\n}\r\n";
    document *doc = open_with(text);
    edit_rename(doc, named(doc, "A"), "\u5854");
    assert_string_equal(saved(doc), replaced(text, "\"A\"", "\"\u5854\""));
    document_close(doc);
}

static void a_changed_file_is_read_again_unless_there_is_unsaved_work(void **state) {
    document *doc = open_with(SCENE);
    const document_key hero = document_key_of(doc, named(doc, "Hero"));
    assert_int_equal(later(doc), DOCUMENT_QUIET);
    write_in_game("scene.json", replaced(SCENE, "12.50", "3"));
    assert_int_equal(later(doc), DOCUMENT_RELOADED);
    assert_true(range_of(doc, document_object(doc, hero)) == 3);

    write_in_game("scene.json", "{\"objects\": [");
    assert_int_equal(later(doc), DOCUMENT_TROUBLE);
    set_range(doc, document_object(doc, hero), 4, 0);
    write_in_game("scene.json", SCENE);
    assert_int_equal(later(doc), DOCUMENT_OUTDATED);
    assert_int_equal(later(doc), DOCUMENT_QUIET);
    assert_int_equal(document_save(doc, NULL, false, &error), DOCUMENT_CONFLICT);
    assert_int_equal(document_save(doc, in_game("tower.json"), false, &error), DOCUMENT_CONFLICT);
    assert_string_equal(test_read_text(in_game("scene.json")), SCENE);
    assert_int_equal(document_save(doc, NULL, true, &error), DOCUMENT_SAVED);
    assert_string_equal(test_read_text(in_game("scene.json")), replaced(SCENE, "12.50", "4"));
    document_close(doc);
}

static const char *recovery_file(void) {
    DIR *folder = opendir(in_game("recovery"));
    const char *path = NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder)) != NULL;)
        if (entry->d_name[0] != '.') path = test_format("recovery/%s", entry->d_name);
    if (folder) closedir(folder);
    return path;
}

static void unsaved_work_is_recovered_after_a_crash(void **state) {
    document *crashed = open_with(SCENE);
    set_range(crashed, named(crashed, "Hero"), 20, 0);
    assert_int_equal(later(crashed), DOCUMENT_QUIET);
    document *doc = reopen();
    assert_true(document_can_recover(doc));
    assert_true(document_recover(doc, &error));
    assert_true(document_is_dirty(doc));
    assert_string_equal(saved(doc), replaced(SCENE, "12.50", "20"));
    assert_null(recovery_file());
    document_close(doc);
    document_close(crashed);
}

static void recovered_work_of_version_1_does_not_overwrite_a_newer_file(void **state) {
    document *doc = open_with(SCENE);
    edit_rename(doc, named(doc, "Hero"), "Lost");
    document_abandon(doc);
    const char *file = recovery_file();
    write_in_game(file, test_read_text(test_source_path("tests/editor/fixtures/recovery-1.json")));
    doc = reopen();
    assert_true(document_recover(doc, &error));
    assert_int_not_equal(named(doc, "Survivor").index, 0);
    assert_int_equal(document_save(doc, NULL, false, &error), DOCUMENT_CONFLICT);
    document_close(doc);

    write_in_game(file, "// troupe recovery 2 0\n{}");
    doc = reopen();
    assert_false(document_recover(doc, &error));
    assert_contains(error.message, "version 1");
    assert_true(document_can_recover(doc));
    assert_string_equal(recovery_file(), file);
    document_close(doc);
}

static void unsaved_work_is_recovered_and_saved_though_its_prefab_has_gone(void **state) {
    document *doc = open_with(SCENE);
    set_range(doc, named(doc, "Hero"), 20, 0);
    const char *whole = text_of(doc);
    assert_int_equal(remove(in_game("tower.json")), 0);
    assert_int_equal(later(doc), DOCUMENT_TROUBLE);
    assert_string_equal(text_of(doc), whole);
    document_abandon(doc);

    doc = reopen();
    assert_true(document_recover(doc, &error));
    assert_string_equal(saved(doc), replaced(SCENE, "12.50", "20"));
    document_close(doc);
}

static void the_instances_of_a_missing_prefab_keep_their_overrides_until_it_is_back(void **state) {
    const char *scene =
        replaced(SCENE, "\"name\": \"South\"",
                 "\"without\": [\"Lamp\"], \"changes\": [{\"type\": \"Transform\", \"position\": [1, 2, "
                 "3]}], \"overrides\": [{\"id\": \"door\", \"children\": [{\"name\": \"Bell\"}]}]");
    document_close(open_with(scene));
    assert_int_equal(remove(in_game("tower.json")), 0);
    document *doc = reopen();
    assert_contains(test_log_text(), "the prefab \"tower.json\" is missing");
    assert_true(tr_get(document_world(doc), named(doc, "Missing prefab"), tr_transform)->position.z == 3);
    set_range(doc, named(doc, "Hero"), 20, 0);
    assert_string_equal(saved(doc), replaced(scene, "12.50", "20"));

    write_in_game("tower.json", TOWER);
    assert_int_equal(later(doc), DOCUMENT_RELOADED);
    const tr_world *w = document_world(doc);
    assert_string_equal(tr_name_of(w, tr_parent(w, named(doc, "Bell"))), "Door");
    assert_int_not_equal(tr_get(w, named(doc, "Hero"), Gun)->target.index, 0);
    document_close(doc);
}

// ---- Prefabs ----

static void an_override_is_listed_and_reverted_even_where_it_equals_the_prefab(void **state) {
    document *doc = open_with(SCENE);
    tr_override overrides[4];
    assert_int_equal(edit_overrides(doc, named(doc, "North"), overrides, 4), 2);
    assert_int_equal(overrides[0].kind, TR_OVERRIDE_NAME);
    assert_string_equal(overrides[1].field->name, "watts");
    assert_int_not_equal(edit_revert(doc, named(doc, "North"), &overrides[1], &error).index, 0);
    assert_string_equal(saved(doc), replaced(SCENE, ", \"changes\": [{\"type\": \"Lamp\", \"watts\": 40}]", ""));
    document_close(doc);
}

static void an_applied_override_reaches_the_file_and_the_other_instances(void **state) {
    document *doc = open_with(SCENE);
    set_range(doc, gun_of(doc, "South"), 30, 0);
    tr_override overrides[4];
    assert_int_equal(edit_overrides(doc, named(doc, "South"), overrides, 4), 2);
    assert_true(edit_apply(doc, named(doc, "South"), &overrides[1], &error));
    assert_string_equal(test_read_text(in_game("tower.json")),
                        replaced(TOWER, "\"target\"", "\"range\": 30, \"target\""));
    assert_true(range_of(doc, gun_of(doc, "North")) == 30);
    assert_string_equal(saved(doc), SCENE);

    write_in_game("tower.json", replaced(TOWER, "\"target\"", "\"range\": 2, \"target\""));
    assert_int_equal(later(doc), DOCUMENT_RELOADED);
    assert_true(range_of(doc, gun_of(doc, "North")) == 2);
    assert_false(document_undo(doc, &error));
    assert_contains(error.message, "changed by something else");
    document_close(doc);
}

static void applying_all_moves_added_and_removed_objects_into_the_prefab(void **state) {
    document *doc = open_with(SCENE);
    const tr_obj gun = gun_of(doc, "South");
    edit_delete(doc, &gun, 1);
    edit_create(doc, named(doc, "South"), "Flag", NULL, 0);
    assert_true(edit_apply(doc, named(doc, "South"), NULL, &error));
    assert_string_equal(tr_name_of(document_world(doc), gun_of(doc, "North")), "Flag");
    assert_contains(test_read_text(in_game("tower.json")), "// The tower.");
    assert_string_equal(saved(doc), SCENE);
    document_close(doc);
}

static tr_override override_of(document *doc, const char *instance, enum tr_override_kind kind) {
    tr_override overrides[8];
    const size_t count = edit_overrides(doc, named(doc, instance), overrides, 8);
    size_t i = 0;
    while (i < count && overrides[i].kind != kind) i++;
    assert_true(i < count);
    return overrides[i];
}

static document *open_with_south_rebuilt(void) {
    return open_with(replaced(SCENE, "\"name\": \"South\"",
                              "\"name\": \"South\", \"without\": [\"Lamp\"], \"children\": [{\"name\": \"Flag\"}], "
                              "\"overrides\": [{\"id\": \"door\", \"removed\": true}]"));
}

static void added_and_removed_objects_and_removed_components_are_reverted_one_by_one(void **state) {
    document *doc = open_with_south_rebuilt();
    const char *before = text_of(doc);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(edit_overrides(doc, named(doc, "South"), NULL, 0), 4 - i);
        const tr_override only = override_of(doc, "South", (enum tr_override_kind)(TR_OVERRIDE_REMOVED_OBJECT - i));
        assert_int_not_equal(edit_revert(doc, named(doc, "South"), &only, &error).index, 0);
    }
    const tr_world *w = document_world(doc);
    assert_true(tr_same(tr_get(w, gun_of(doc, "South"), Gun)->target, tr_first_child(w, named(doc, "South"))));
    assert_string_equal(saved(doc), SCENE);
    for (int i = 0; i < 3; i++) assert_true(document_undo(doc, &error));
    assert_string_equal(text_of(doc), before);
    document_close(doc);
}

static void added_and_removed_objects_and_removed_components_are_applied_one_by_one(void **state) {
    document *doc = open_with_south_rebuilt();
    document_begin(doc, "Aim");
    document_touch(doc, named(doc, "Hero"));
    tr_mut(document_world(doc), named(doc, "Hero"), Gun)->target = named(doc, "Flag");
    document_end(doc);
    for (size_t i = 0; i < 3; i++) {
        const tr_override only = override_of(doc, "South", (enum tr_override_kind)(TR_OVERRIDE_REMOVED_OBJECT - i));
        if (!edit_apply(doc, named(doc, "South"), &only, &error)) fail_msg("%s", error.message);
        assert_int_equal(edit_overrides(doc, named(doc, "South"), NULL, 0), 3 - i);
    }
    const tr_world *w = document_world(doc);
    assert_string_equal(tr_name_of(w, gun_of(doc, "North")), "Flag");
    assert_null(tr_get(w, named(doc, "North"), Lamp));
    assert_true(tr_same(tr_get(w, named(doc, "Hero"), Gun)->target, gun_of(doc, "South")));
    assert_contains(saved(doc), "{\"id\": \"south\", \"prefab\": \"tower.json\", \"name\": \"South\"},");
    for (int i = 0; i < 3; i++) assert_true(document_undo(doc, &error));
    assert_string_equal(test_read_text(in_game("tower.json")), TOWER);
    document_close(doc);
}

static void a_new_prefab_leaves_references_to_the_outside_with_its_instance(void **state) {
    document *doc = open_with(SCENE);
    assert_false(edit_make_prefab(doc, named(doc, "Hero"), "tower.json", &error));
    assert_true(edit_make_prefab(doc, named(doc, "Hero"), "prefabs/hero.json", &error));
    assert_contains(test_read_text(in_game("prefabs/hero.json")), "{\"type\": \"Wings\", \"span\": 2}");
    assert_contains(text_of(doc), "{\"type\": \"Gun\", \"target\": \"north/door\"}");
    assert_contains(text_of(doc), "\"prefab\": \"prefabs/hero.json\"");
    document_close(doc);

    doc = document_open(in_game("tower.json"), &(document_options){.folder = in_game(".")}, &error);
    assert_int_equal(edit_instantiate(doc, "tower.json", named(doc, "Door"), NULL, &error).index, 0);
    assert_contains(error.message, "cannot hold itself");
    document_close(doc);
}

// ---- First frames ----

static void animators_show_their_first_frames_and_leave_the_scene_as_it_is(void **state) {
    static const char RUNNER[] = "{\"objects\": [{\"prefab\": \"figure.glb\", "
                                 "\"changes\": [{\"type\": \"ModelAnimator\", \"playing\": \"run\"}]}]}";
    static const char *const EXAMPLES[] = {"animation", "models"};
    for (size_t i = 0; i < 2; i++) {
        const char *folder = test_source_path(test_format("examples/%s", EXAMPLES[i]));
        const char *path = i ? test_write_text("runner.json", RUNNER) : test_format("%s/scene.json", folder);
        test_log_capture();
        tr_assets *assets = tr_assets_create(folder);
        document *doc = document_open(path, &(document_options){.folder = folder, .assets = assets}, &error);
        tr_world *w = document_world(doc), *started = document_new_world(doc);
        assert_true(tr_scene_load(started, path, &error));
        const char *before = text_of(doc);
        const uint64_t hash = tr_hash(w);
        document_preview(doc, true);
        assert_true(tr_hash(w) != hash);
        tr_each_object (w, o, .type = i ? TR_TYPE(tr_transform) : TR_TYPE(tr_animator)) {
            if (i)
                assert_memory_equal(tr_get(w, o, tr_transform), tr_get(started, o, tr_transform), sizeof(tr_transform));
            else
                assert_memory_equal(&tr_get(w, o, tr_sprite)->source, &tr_get(started, o, tr_sprite)->source,
                                    sizeof(tr_rect));
        }
        assert_string_equal(text_of(doc), before);
        tr_world_destroy(started);
        document_close(doc);
        tr_assets_destroy(assets);
    }
}

TEST_MAIN(TEST(undoing_and_redoing_random_edits_gives_the_same_bytes_at_each_step),
          TEST(undoing_a_deletion_brings_back_the_references_and_the_key),
          TEST(an_instance_whose_part_shares_its_id_comes_back_from_a_deletion_under_the_same_id),
          TEST(a_gesture_is_one_step_and_a_cancelled_or_impossible_edit_is_none),
          TEST(an_object_keeps_its_place_in_the_world_and_cannot_go_inside_itself),
          TEST(a_save_changes_only_what_was_edited), TEST(a_save_writes_an_id_only_where_the_object_would_get_another),
          TEST(a_save_keeps_the_mark_and_the_line_ends_of_windows),
          TEST(a_changed_file_is_read_again_unless_there_is_unsaved_work),
          TEST(unsaved_work_is_recovered_after_a_crash),
          TEST(recovered_work_of_version_1_does_not_overwrite_a_newer_file),
          TEST(unsaved_work_is_recovered_and_saved_though_its_prefab_has_gone),
          TEST(the_instances_of_a_missing_prefab_keep_their_overrides_until_it_is_back),
          TEST(an_override_is_listed_and_reverted_even_where_it_equals_the_prefab),
          TEST(an_applied_override_reaches_the_file_and_the_other_instances),
          TEST(applying_all_moves_added_and_removed_objects_into_the_prefab),
          TEST(added_and_removed_objects_and_removed_components_are_reverted_one_by_one),
          TEST(added_and_removed_objects_and_removed_components_are_applied_one_by_one),
          TEST(animators_show_their_first_frames_and_leave_the_scene_as_it_is),
          TEST(a_new_prefab_leaves_references_to_the_outside_with_its_instance))
