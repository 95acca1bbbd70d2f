// Old files, read by code whose types have changed.
#include "support/log.h"
#include "support/test.h"

#include "scene/value.h"

#include <troupe/core.h>
#include <troupe/migration.h>

// clang-format off
TR_ENUM(Side, SIDE_WEST, SIDE_NEUTRAL, SIDE_EAST);
TR_ENUM_MEMBER(Side, SIDE_EAST, .was = "RIGHT, SIDE_RIGHT", .doc = "Where the sun rises");
TR_MIGRATION(Side, .was = "Hand");

TR_STRUCT(Stop, (float, seconds, .was = "wait") (Side, side));
TR_STRUCT(Extent, (float, width, .init = 1) (float, height, .init = 1));
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): the enum is no tag of the list
TR_STRUCT(Tower,
    (float,         heading, .min = -7, .max = 7, .was = "aim,  bearing")
    (Extent,        extent)
    (int64_t,       gold)
    (double,        range, .init = 8)
    (Side,          side)
    (bool,          asleep)
    (tr_vec3,       offset)
    (Stop,          home)
    (tr_list(Stop), stops)
    (tr_obj,        target)
);
TR_STRUCT(Laws, (int32_t, lives, .init = 3));
TR_STRUCT(Dial, (float, radians, .was = "degrees"));
// clang-format on

static void migrate_stop(tr_migration *m, int from) {
    double ticks;
    if (from < 2 && tr_migration_number(m, "wait", &ticks)) tr_migration_set_number(m, "wait", ticks / 60);
}

// Version 2 went from quarter turns to radians. Version 3 split "size", and reshaped the rest.
static void migrate_tower(tr_migration *m, int from) {
    double number, offset[3] = {0};
    bool awake;
    const char *side;
    if (from < 2 && tr_migration_number(m, "aim", &number)) tr_migration_set_number(m, "aim", number * 1.5);
    if (from >= 3) return;
    if (tr_migration_number(m, "size", &number)) {
        if (number < 0) tr_migration_fail(m, "size", "a size of %g meant nothing", number);
        tr_migration_set_number(m, "extent.width", number);
        tr_migration_set_number(m, "extent.height", 2 * number);
        tr_migration_remove(m, "size");
    }
    if (tr_migration_bool(m, "awake", &awake)) tr_migration_set_bool(m, "asleep", !awake);
    tr_migration_remove(m, "awake");
    if (tr_migration_numbers(m, "offset", offset, 2)) tr_migration_set_numbers(m, "offset", offset, 3);
    if (tr_migration_text(m, "side", &side) && strcmp(side, "NONE") == 0)
        tr_migration_set_text(m, "side", "SIDE_NEUTRAL");
    tr_migration_set(m, "target", tr_migration_get(m, "home.enemy"));
    tr_migration_remove(m, "home.enemy");
}

static void migrate_dial(tr_migration *m, int from) {
    double degrees;
    if (tr_migration_number(m, "degrees", &degrees)) tr_migration_set_number(m, "radians", degrees / 60);
    tr_migration_remove(m, "degrees");
}

TR_COMPONENT(Tower, .was = "Keep");
TR_MIGRATION(Tower, .was = "Fort, Castle", .version = 3, .migrate = migrate_tower);
TR_MIGRATION(Stop, .was = "Halt", .version = 2, .migrate = migrate_stop);
TR_MIGRATION(Laws, .was = "Rules");
TR_MIGRATION(Dial, .version = 2, .migrate = migrate_dial);

static const char *quoted(const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    return copy;
}

static const char *scene_with(const char *entry) {
    return quoted(test_format("{'objects': [{'id': 'it', 'name': 'it', 'components': [\n%s]}]}", entry));
}

static tr_world *load(const char *text) {
    tr_world *w = tr_world_create(NULL);
    tr_error error;
    test_log_capture();
    const bool ok = tr_scene_load_text(w, text, strlen(text), "old.json", &error);
    test_log_release();
    if (!ok) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return w;
}

static const char *saved(tr_world *w) {
    assert_true(tr_scene_save(w, test_scratch_path("new.json"), NULL));
    tr_world_destroy(w);
    return test_read_text(test_scratch_path("new.json"));
}

// Also checks that the saved file is not migrated a second time.
static const char *upgraded(const char *entry) {
    const char *text = saved(load(scene_with(entry))), *log = test_log_text();
    assert_string_equal(saved(load(text)), text);
    return test_format("%s%s", text, log);
}

static const char *refusal_of(const char *entry) {
    tr_world *w = tr_world_create(NULL);
    tr_error error;
    const char *text = scene_with(entry);
    assert_false(tr_scene_load_text(w, text, strlen(text), "old.json", &error));
    assert_int_equal(tr_object_count(w), 0);
    tr_world_destroy(w);
    return test_format("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
}

static tr_json_document *parse(const char *text) {
    return tr_json_load_text(quoted(text), strlen(text), "part.json", NULL, NULL);
}

static void every_former_name_of_a_type_a_field_or_a_member_is_read(void **state) {
    const char *const types[] = {"Tower", "Keep", "Fort", "CastleComponent"};
    const char *const fields[] = {"heading", "aim", "bearing"}, *const sides[] = {"SIDE_EAST", "RIGHT", "SIDE_RIGHT"};
    for (size_t i = 0; i < 12; i++) {
        const char *text = upgraded(test_format("{'type': '%s', '$version': 3, '%s': 2, 'side': '%s'}", types[i % 4],
                                                fields[i % 3], sides[i / 4]));
        assert_contains(text, quoted("{'type': 'Tower', '$version': 3, 'heading': 2, "));
        assert_contains(text, quoted("'side': 'SIDE_EAST', 'asleep'"));
        assert_null(strstr(text, "warn"));
    }
    assert_contains(saved(load(quoted("{'objects': [], 'singletons': [{'type': 'Rules', 'lives': 9}]}"))),
                    quoted("{'type': 'Laws', 'lives': 9}"));
    assert_ptr_equal(tr_type_find("Halt"), TR_TYPE(Stop));
    assert_null(tr_type_find("Fort, Castle"));
    assert_true(tr_type_is_called(TR_TYPE(Side), "Hand"));
}

static void a_value_goes_through_each_change_since_its_version(void **state) {
    assert_contains(upgraded("{'type': 'Tower', 'aim': 2, 'size': 3}"),
                    quoted("'heading': 3, 'extent': {'width': 3, 'height': 6}"));
    assert_contains(upgraded("{'type': 'Tower', '$version': 2, 'aim': 2, 'size': 3}"),
                    quoted("'heading': 2, 'extent': {'width': 3, 'height': 6}"));
    assert_contains(upgraded("{'type': 'Tower', 'bearing': 2}"), quoted("'heading': 3, 'extent': {'width': 1, "));
    const char *text = upgraded("{'type': 'Tower', 'gold': 9007199254740993, 'range': 5, 'awake': false,"
                                "'offset': [1, 2], 'side': 'NONE', 'home': {'enemy': 'it'}}");
    assert_contains(text, quoted("'gold': 9007199254740993, 'range': 5, 'side': 'SIDE_NEUTRAL', 'asleep': true, "
                                 "'offset': [1, 2, 0]"));
    assert_contains(text, quoted("'target': 'it'}"));
    assert_null(strstr(text, "warn"));
}

static void structs_inside_have_versions_of_their_own(void **state) {
    const char *text = upgraded("{'type': 'Tower', '$version': 3, 'home': {'wait': 30},"
                                "'stops': [{'wait': 120}, {'$version': 2, 'wait': 120}]}");
    assert_contains(text, quoted("'home': {'$version': 2, 'seconds': 0.5, "));
    assert_contains(text, quoted("{'$version': 2, 'seconds': 2, 'side': 'SIDE_WEST'},\n"));
    assert_contains(text, quoted("{'$version': 2, 'seconds': 120, 'side': 'SIDE_WEST'}\n"));
}

static void unknown_fields_are_kept_but_not_those_that_were_used_up(void **state) {
    const char *text = upgraded("{'type': 'Tower', 'size': 3, 'flag': 'red', 'home': {'enemy': null, 'door': 2}}");
    assert_contains(text, quoted("'side': 'SIDE_WEST', 'door': 2}"));
    assert_contains(text, quoted("'target': null, 'flag': 'red'}"));
    assert_contains(text, "old.json:2:30: it: unknown field \"flag\"");
    assert_true(!strstr(text, "size") && !strstr(text, "enemy"));
    assert_contains(upgraded("{'type': 'Plugin', '$version': 7}"), quoted("{'type': 'Plugin', '$version': 7}"));
}

static void an_error_has_its_place_in_the_old_file(void **state) {
    static const char *const cases[][2] = {
        {"{'type': 'Tower', '$version': 4}",
         "2:31: it: this Tower needs newer code: it is version 4, and the game reads up to 3"},
        {"{'type': 'Tower', 'extent': {'$version': 2}}", "2:42: it: this Extent needs newer code"},
        {"{'type': 'Tower', '$version': 0}", "2:31: it: \"$version\" must be the version of Tower, such as 3, not 0"},
        {"{'type': 'Tower', 'side': 'ＳＩＤＥ＿ＷＥＳＴ'}",
         "2:27: it: \"Tower.side\" must be \"SIDE_WEST\", \"SIDE_NEUTRAL\" or \"SIDE_EAST\", not "
         "\"ＳＩＤＥ＿ＷＥＳＴ\"; did you mean \"SIDE_WEST\"?"},
        {"{'type': 'Tower', 'aim': 'up'}", "2:26: it: migrating Tower from version 1: \"aim\" must be a number"},
        {"{'type': 'Tower', 'aim': 6}", "2:26: it: \"Tower.heading\" must be a number from -7 to 7, not 9"},
        {"{'type': 'Tower', 'size': -1}", "2:27: it: migrating Tower from version 1: a size of -1 meant nothing"},
        {"{'type': 'Tower', 'size': 1e300}", "2:27: it: \"Tower.extent.width\" must be"},
        {"{'type': 'Tower', 'size': 1, 'aim': 1,\n'stops': [{}, {'wait': 1, 'side': 'RIHGT'}]}",
         "3:35: it: \"Tower.stops[1].side\""},
        {"{'type': 'Tower', 'aim': 1, 'bearing': 1}", "2:29: it: \"aim\" and \"bearing\" are both former names"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++)
        assert_contains(refusal_of(cases[i][0]), test_format("old.json:%s", cases[i][1]));
}

static void a_part_of_a_value_is_migrated_without_touching_the_rest(void **state) {
    Tower tower = tr_value(Tower, .heading = 1);
    tr_json_document *part = parse("{'size': 2}");
    assert_true(tr_value_from_json(TR_TYPE(Tower), tr_json_root(part), &tower, NULL));
    assert_true(tower.heading == 1 && tower.extent.height == 4);
    tr_json_free(part);
}

static void removing_a_former_name_spares_what_was_just_set(void **state) {
    Dial dial = {0};
    tr_json_document *part = parse("{'degrees': 90}");
    assert_true(tr_value_from_json(TR_TYPE(Dial), tr_json_root(part), &dial, NULL));
    assert_true(dial.radians == 1.5f);
    tr_json_free(part);
}

static void running_state_is_migrated_whatever_its_range(void **state) {
    Tower tower = tr_value(Tower);
    tr_json_document *part = parse("{'aim': 100, 'size': 'inf', 'range': 'nan', 'home': {'side': 77}}");
    const tr_value_reader reader = {.is_state = true};
    assert_true(tr_value_read(&reader, TR_TYPE(Tower), TR_ROLE_FIELD, tr_json_root(part), &tower));
    assert_true(tower.heading == 150 && isinf(tower.extent.height) && isnan(tower.range) && tower.home.side == 77);
    tr_json_free(part);
}

static void changes_are_what_differs_and_what_the_source_had(void **state) {
    tr_world *w = tr_world_create(NULL);
    const Tower base = tr_value(Tower), tower = tr_value(Tower, .extent.height = 5, .gold = 2);
    tr_json_document *source = parse("{'aim': 0, 'awake': true, 'x': 1}");
    tr_json_writer out = {0};
    size_t written;
    tr_json_begin_object(&out, TR_JSON_INLINE);
    assert_true(tr_value_write_changes(&(tr_value_writer){.world = w, .json = &out}, TR_TYPE(Tower), &tower, &base,
                                       tr_json_root(source), &written));
    assert_string_equal(
        out.text.at,
        quoted("{'$version': 3, 'heading': 0, 'extent': {'height': 5}, 'gold': 2, 'asleep': false, 'x': 1"));
    assert_int_equal(written, 5);
    tr_json_writer_free(&out);
    tr_json_free(source);
    tr_world_destroy(w);
}

static void a_declaration_that_cannot_work_says_why(void **state) {
    assert_aborts("were \"Fort\" in files",
                  tr_define_migration_(TR_TYPE(Laws), &(tr_migration_options_){.was = "Fort"}), tr_check_components());
    assert_aborts("a .version needs a .migrate",
                  tr_define_migration_(TR_TYPE(Laws), &(tr_migration_options_){.version = 2}));
    assert_aborts("give .version = 2",
                  tr_define_migration_(TR_TYPE(Laws), &(tr_migration_options_){.migrate = migrate_stop}));
    assert_aborts("only a struct has a version",
                  tr_define_migration_(TR_TYPE(Side), &(tr_migration_options_){.version = 2}));
    assert_aborts("\"RIGHT\" could mean both SIDE_WEST and SIDE_EAST",
                  tr_define_member_(TR_TYPE(Side), "SIDE_WEST", &(tr_member_options_){.was = "RIGHT"}));
}

TEST_MAIN(TEST(every_former_name_of_a_type_a_field_or_a_member_is_read),
          TEST(a_value_goes_through_each_change_since_its_version), TEST(structs_inside_have_versions_of_their_own),
          TEST(unknown_fields_are_kept_but_not_those_that_were_used_up), TEST(an_error_has_its_place_in_the_old_file),
          TEST(a_part_of_a_value_is_migrated_without_touching_the_rest),
          TEST(removing_a_former_name_spares_what_was_just_set), TEST(running_state_is_migrated_whatever_its_range),
          TEST(changes_are_what_differs_and_what_the_source_had), TEST(a_declaration_that_cannot_work_says_why))
