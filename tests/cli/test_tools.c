// `troupe check`, `fmt`, `info` and `schema`, as a user calls them.
#include "support/test.h"

#include <troupe/troupe.h>

#include <unistd.h>

// Each test has a fresh copy of the game, as "keep".
static int set_up(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    if (chdir(test_scratch_path(".")) != 0) return 1;
    if (access("keep", F_OK) == 0)
        test_run((const char *const[]){"find", "keep", "!", "-name", "game.c", "!", "-type", "d", "-delete", NULL});
    return test_run((const char *const[]){"cp", "-ru", test_source_path("tests/cli/keep"), ".", NULL}).status;
}
#define TOOL_TEST(function) cmocka_unit_test_setup(function, set_up)

static const char *quoted(const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    return copy;
}

static void put(const char *name, const char *text) {
    test_write_text(name, quoted(text));
}

static const char *output_of(test_process run) {
    if (run.status != 0) fail_msg("status %d: %s", run.status, run.err);
    return run.out;
}

// Also checks that it is one value of strict JSON.
static const char *json_of(const char *text) {
    tr_error error;
    tr_json_document *document =
        tr_json_load_text(text, strlen(text), NULL, &(tr_json_options){.strict = true}, &error);
    if (!document) fail_msg("%d:%d: %s\n%s", error.line, error.column, error.message, text);
    tr_json_free(document);
    return text;
}

static void assert_refused(test_process run, int status, const char *message) {
    assert_contains(run.err, quoted(message));
    assert_int_equal(run.status, status);
}

static void a_sound_game_passes_and_other_files_in_it_are_left_alone(void **state) {
    put("keep/dialogue.json", "{'objects': 3}");
    put("keep/.hidden.json", "{");
    put("keep/build/CMakeCache.txt", "");
    put("keep/build/broken.json", "{");
    put("keep/level", "// With no ending\n{'objects': []}");
    const test_process run = test_run_troupe("check", "--strict", "keep");
    assert_string_equal(output_of(run), "5 files, 0 errors, 0 warnings\n");
    assert_string_equal(run.err, "");
}

static void check_lists_every_error_with_its_place_and_a_near_spelling(void **state) {
    put("keep/关卡.json",
        "{'objects': [{'id': 'a', 'name': 'Gate', 'components': [\n"
        "{'type': 'Turret', 'range': 99, 'team': 'TEAM_BLEU', 'target': 'A',\n"
        " 'route': [{'wait': 10}, {'wait': -1}]},\n"
        "{'type': 'Turet'}], 'children': [{'id': 'a', 'name': 'Gem', 'components': [\n"
        "{'type': 'Sprite', 'texture': 'art/Gem.png'}, {'type': 'Turret', 'shot': 'prefabs/cat.json'}]},\n"
        "{'components': [{'type': 'Sprite', 'texture': 'Art/gem.png'}]}]}]}");
    put("keep/torn.json", "{'objects': [");
    put("keep/troupe.json", "{'tick_rate': 0,\n'log': 'eror'}");
    const test_process run = test_run_troupe("check", "keep");
    static const char *const errors[] = {
        "troupe.json:1:15: 'tick_rate' must be from 1",
        "troupe.json:2:8: 'log' must be",
        "torn.json:1:14: the file ends before",
        "关卡.json:2:29: Gate: 'Turret.range' must be a number from 0.1 to 50, not 99",
        "关卡.json:2:41: Gate: 'Turret.team' must be 'TEAM_RED' or 'TEAM_BLUE', not 'TEAM_BLEU'; did you mean",
        "关卡.json:2:64: Gate: 'Turret.target': no object in this file has the id 'A'; did you mean 'a'?",
        "关卡.json:3:21: Gate: 'Turret.route[0].wait' must be",
        "关卡.json:3:35: Gate: 'Turret.route[1].wait' must be",
        "关卡.json:4:41: Gate/Gem: the id 'a' is already taken",
        "关卡.json:5:31: Gate/Gem: the file 'art/Gem.png' is missing; did you mean 'gem.png'?",
        "关卡.json:5:74: Gate/Gem: ",
        "关卡.json:6:47: Gate/[1]: the file 'Art/gem.png' is missing; there is no folder 'Art'; did you mean 'art'?",
    };
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        assert_refused(run, 1, test_format("keep/%s", errors[i]));
    assert_refused(run, 1, "did you mean 'cart.json'?");
    assert_refused(run, 1, "unknown component type 'Turet' is kept as it is; did you mean 'Turret'?");
    assert_string_equal(run.out, "6 files, 12 errors, 1 warning\n");
    assert_contains(json_of(test_run_troupe("check", "--json", "keep/torn.json", "missing.json").out),
                    quoted("{'file': 'keep/torn.json', 'line': 1, 'column': 14, 'message': "));
}

static void a_component_of_unitys_leads_to_the_one_that_does_its_job(void **state) {
    static const char *const cases[][2] = {
        {"BoxCollider", "RigidCollider"}, {"CircleCollider2D", "Collider"}, {"HingeJoint", "RigidJoint"},
        {"Rigidbody", "RigidBody"},       {"Rigidbody2D", "Body"},          {"CharacterController", "CharacterMover"},
        {"NavMeshAgent", "NavAgent"},     {"SpriteRenderer", "Sprite"},     {"ParticleSystem", "Particles"},
        {"CCollider", "Collider"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put("unity.json", test_format("{'objects': [{'components': [{'type': '%s'}]}]}", cases[i][0]));
        assert_refused(test_run_troupe("check", "--strict", "unity.json"), 1,
                       test_format("did you mean '%s'?", cases[i][1]));
    }
}

static void a_fault_in_a_prefab_or_an_image_is_told_once(void **state) {
    put("keep/prefabs/cart.json", "{'objects': [{'id': 'axle', 'components': [{'type': 'Turret', 'range': 0}]}]}");
    put("keep/art/gem.png", "GIF89a");
    put("keep/more.json",
        "{'objects': [{'prefab': 'prefabs/cart.json'}, {'components': ["
        "{'type': 'Turret', 'shot': 'prefabs/cart.json'}, {'type': 'Sprite', 'texture': 'art/gem.png'}]}]}");
    const test_process run = test_run_troupe("check", "keep");
    assert_refused(run, 1, "keep/prefabs/cart.json:1:72: ");
    assert_refused(run, 1, "\nkeep/art/gem.png: ");
    assert_string_equal(run.out, "4 files, 2 errors, 0 warnings\n");
}

static void fmt_reads_a_pipe(void **state) {
    const char *const call[] = {"sh", "-c", "echo '{\"objects\": []}' | \"$0\" fmt /dev/stdin", test_troupe_path(),
                                NULL};
    assert_string_equal(output_of(test_run(call)), quoted("{\n  'troupe': 1,\n  'objects': []\n}\n"));
}

static void without_the_game_its_types_only_warn(void **state) {
    assert_contains(output_of(test_run_troupe("check", "keep/scene.json")), "1 file, 0 errors, ");
    assert_refused(test_run_troupe("check", "--strict", "keep/scene.json"), 1, "unknown component type 'Cannon'");
    assert_string_equal(test_run_troupe("check", "keep/scene.json", "--game", "keep").err, "");
}

static void check_finds_all_that_a_map_lacks(void **state) {
    put("keep/sets/a.tsj",
        "{'type': 'tileset', 'name': 'Cave', 'tilewidth': 8, 'tileheight': 8,\n'image': '../art/gems.png'}");
    put("keep/map.txt",
        "{'type': 'map', 'width': 1, 'height': 1, 'tilewidth': 8, 'tileheight': 8, 'orientation': 'orthogonal',\n"
        "'tilesets': [{'firstgid': 1, 'source': 'sets/a.tsj'}, {'firstgid': 9, 'source': 'sets/A.tsj'}],\n"
        "'layers': [{'type': 'imagelayer', 'name': 'Sky', 'image': 'sky.png'}]}");
    const test_process run = test_run_troupe("check", "keep/map.txt");
    assert_refused(run, 1,
                   "keep/sets/a.tsj:2:10: Cave: the file '../art/gems.png' is missing; did you mean 'gem.png'?");
    assert_refused(run, 1, "keep/map.txt:2:81: the file 'sets/A.tsj' is missing; did you mean 'a.tsj'?");
    assert_refused(run, 1, "keep/map.txt:3:59: Sky: the file 'sky.png' is missing");
    assert_string_equal(run.out, "1 file, 3 errors, 0 warnings\n");
    put("keep/map.txt",
        "{'type': 'map', 'width': -1, 'height': 1, 'tilewidth': 8, 'tileheight': 8, 'orientation': 'orthogonal'}");
    assert_refused(test_run_troupe("check", "keep/map.txt"), 1, "keep/map.txt:1:26: 'width' must be");
}

static void saved_games_and_recordings_are_described_and_their_damage_found(void **state) {
    output_of(
        test_run_troupe("run", "keep", "--headless", "--ticks", "7", "--save", "keep/slot", "--record", "keep/film"));
    assert_string_equal(output_of(test_run_troupe("check", "keep")), "6 files, 0 errors, 0 warnings\n");
    const char *facts = json_of(output_of(test_run_troupe("info", "keep/slot", "--json")));
    assert_contains(facts, quoted("{'kind': 'save', 'version': 1, 'tick': 7, "));
    assert_contains(facts, quoted("'objects': 4, "));
    assert_contains(json_of(output_of(test_run_troupe("info", "keep/slot", "--all"))), quoted("'turns': 0.5"));
    assert_contains(output_of(test_run_troupe("info", "keep/film")), "\nticks: 7\n");
    const char *const names[] = {"keep/slot", "keep/film"};
    for (size_t i = 0; i < 2; i++) {
        size_t size;
        char *bytes = (char *)test_read_bytes(names[i], &size);
        bytes[size / 2] ^= 1;
        test_write_bytes(names[i], bytes, size);
        assert_refused(test_run_troupe("check", names[i]), 1, names[i]);
    }
}

static void fmt_upgrades_a_game_and_keeps_its_meaning(void **state) {
    output_of(test_run_troupe("run", "keep", "--headless", "--ticks", "0", "--save", "before.json"));
    const char *printed = output_of(test_run_troupe("fmt", "keep/scene.json", "--game", "keep"));
    assert_contains(printed, quoted("{'type': 'Turret', 'range': 5, 'team': 'TEAM_RED', 'target': 'cart/axle', "));
    assert_contains(printed, "]} // Tuned by ear\n");
    assert_contains(printed, quoted("{'type': 'Wheel#2', '$version': 2, 'turns': 0.5}"));
    assert_refused(test_run_troupe("fmt", "--check", "keep"), 1, "keep/scene.json: it is not in canonical form");
    assert_string_equal(output_of(test_run_troupe("fmt", "-w", "keep")), "keep/prefabs/cart.json\nkeep/scene.json\n");
    assert_string_equal(test_read_text("keep/scene.json"), printed);
    assert_string_equal(output_of(test_run_troupe("fmt", "--check", "keep")), "");
    output_of(test_run_troupe("run", "keep", "--headless", "--ticks", "0", "--save", "after.json"));
    assert_string_equal(test_read_text("after.json"), test_read_text("before.json"));
}

static void fmt_without_the_game_loses_nothing(void **state) {
    const char *expected = output_of(test_run_troupe("fmt", "keep/scene.json", "--game", "keep"));
    output_of(test_run_troupe("fmt", "-w", "keep/scene.json", "keep/prefabs/cart.json"));
    assert_contains(test_read_text("keep/scene.json"), quoted("{'type': 'Cannon', 'radius': 5, "));
    assert_string_equal(output_of(test_run_troupe("fmt", "keep/scene.json", "--game", "keep")), expected);
}

static void info_calls_a_component_inactive_only_if_the_file_does(void **state) {
    test_write_text("rig.json",
                    quoted("{'objects': [{'components': [{'type': 'Orbit'}, {'type': 'Fly', 'active': false}]}]}"));
    assert_contains(output_of(test_run_troupe("info", "rig.json")), "Transform, Orbit, Fly (inactive)\n");
}

static void info_lists_objects_depth_first_where_they_are(void **state) {
    assert_string_equal(output_of(test_run_troupe("info", "keep/scene.json", "--game", "keep")),
                        quoted("kind: scene\nobjects: 4\n"
                               "  'Gate \\'A\\'' (inactive) at [1, 2, 0]: Transform, Turret\n"
                               "    'Gem' (inactive) at [1.5, 2, 0]: Transform, Sprite\n"
                               "  'Cart' from 'prefabs/cart.json' at [0, 0, 0]: Transform\n"
                               "    'Axle' at [0, 0, 0]: Wheel, Wheel\n"));
    assert_contains(json_of(output_of(test_run_troupe("info", "keep/scene.json", "--json"))),
                    quoted("{'name': 'Gem', 'tag': '', 'depth': 1, 'active': false, 'active_self': true, "
                           "'world_position': [1.5, 2, 0], 'components': ['Transform', 'Sprite']}"));
    assert_contains(json_of(output_of(test_run_troupe("info", "keep", "--json"))),
                    quoted("{'kind': 'game', 'name': 'Keep'"));
}

static void info_counts_the_cells_and_objects_of_a_map(void **state) {
    put("map", "{'type': 'map', 'width': 3, 'height': 1, 'tilewidth': 8, 'tileheight': 8, 'orientation': 'orthogonal', "
               "'tilesets': ["
               "{'firstgid': 1, 'tilewidth': 8, 'tileheight': 8, 'image': 'keep/art/gem.png'}], 'layers': ["
               "{'type': 'tilelayer', 'name': 'a', 'width': 3, 'height': 1, 'data': [1, 0, 2147483649]},"
               "{'type': 'group', 'layers': [{'type': 'objectgroup', 'objects': [{'id': 1, 'x': 0, 'y': 0}]}]}]}");
    const char *facts = json_of(output_of(test_run_troupe("info", "map", "--json")));
    assert_contains(facts, quoted("{'kind': 'tilemap', 'orientation': 'orthogonal', 'columns': 3, "));
    assert_contains(facts, quoted("'nonempty_cells': 2, 'objects': 1, 'layers'"));
}

static void the_schema_has_the_games_ranges_enums_descriptions_and_defaults(void **state) {
    const char *schema = json_of(output_of(test_run_troupe("schema", "keep")));
    assert_contains(schema, quoted("'range': {'type': 'number', 'minimum': 0.1, 'maximum': 50, "
                                   "'description': 'In \\'metres\\'', 'default': 8}"));
    assert_contains(schema, quoted("'wait': {'type': 'integer', 'minimum': 0, 'maximum': 9, 'default': 0}"));
    assert_contains(schema, quoted("{'enum': ['TEAM_RED', 'TEAM_BLUE'], 'enumDescriptions': ['Attacks first', '']}"));
    assert_contains(
        schema, quoted("'^(Turret|Cannon)(Component)?(#[1-9][0-9]*)?$'}}}, 'then': {'$ref': '#/definitions/Turret'}"));
    assert_contains(schema, quoted("'$version': {'const': 2, "));
    assert_null(strstr(schema, "heat"));
    for (const char *at = schema; (at = strstr(at, "#/definitions/"));) {
        at += strlen("#/definitions/");
        assert_contains(schema, test_format("\n    \"%.*s\": {", (int)strcspn(at, "\""), at));
    }
}

static void a_wrong_call_or_the_wrong_file_is_told_so(void **state) {
    assert_refused(test_run_troupe("check"), 2, "say which FILE");
    assert_refused(test_run_troupe("check", "keep", test_source_path("tests/cli/keep")), 2, "are both games");
    assert_refused(test_run_troupe("fmt", "a", "b"), 2, "only one FILE can be printed");
    assert_refused(test_run_troupe("fmt", "-w", "--check", "a"), 2, "choose one");
    assert_refused(test_run_troupe("info", "a", "b"), 2, "one FILE is enough");
    assert_refused(test_run_troupe("fmt", "-w", "keep/troupe.json"), 1, "s configuration, and only scenes and prefabs");
    assert_refused(test_run_troupe("info", "keep/scene.jsn"), 1, "did you mean 'scene.json'?");
    assert_refused(test_run_troupe("schema", "keep/art"), 1, "this folder is no game");
}

static void check_warns_of_buttons_and_added_scenes_that_lead_nowhere(void **state) {
    put("menus/troupe.json", "{}");
    put("menus/level.json", "{'objects': []}");
    put("menus/ui/pause.json",
        "{'objects': [{'components': [{'type': 'AddedScene', 'file': 'levle.json'}],\n"
        "'children': [{'components': [{'type': 'Button', 'push': 'puase.json'}]},\n"
        "{'components': [{'type': 'Button', 'push': 'pause.json', 'switch_to': 'level.json'}]}]}]}");
    const test_process run = test_run_troupe("check", "--strict", "menus/ui/pause.json");
    assert_refused(run, 1, "pause.json:1:61: the file 'levle.json' is missing; did you mean 'level.json'?");
    assert_refused(run, 1, "pause.json:2:57: the file 'puase.json' is missing; did you mean 'pause.json'?");
    assert_string_equal(run.out, "1 file, 0 errors, 2 warnings\n");
}

static void a_picture_in_place_of_a_sheet_is_named_as_such(void **state) {
    put("keep/hero.json", "{'objects': [{'components': [{'type': 'Animator', 'sheet': 'art/gem.png'}]}]}");
    assert_refused(test_run_troupe("check", "keep/hero.json"), 1, "this is a picture; a sheet is the JSON file");
}

TEST_MAIN(TOOL_TEST(a_picture_in_place_of_a_sheet_is_named_as_such),
          TOOL_TEST(check_warns_of_buttons_and_added_scenes_that_lead_nowhere),
          TOOL_TEST(a_fault_in_a_prefab_or_an_image_is_told_once), TOOL_TEST(fmt_reads_a_pipe),
          TOOL_TEST(a_sound_game_passes_and_other_files_in_it_are_left_alone),
          TOOL_TEST(check_lists_every_error_with_its_place_and_a_near_spelling),
          TOOL_TEST(without_the_game_its_types_only_warn), TOOL_TEST(check_finds_all_that_a_map_lacks),
          TOOL_TEST(saved_games_and_recordings_are_described_and_their_damage_found),
          TOOL_TEST(fmt_upgrades_a_game_and_keeps_its_meaning), TOOL_TEST(fmt_without_the_game_loses_nothing),
          TOOL_TEST(info_calls_a_component_inactive_only_if_the_file_does),
          TOOL_TEST(a_component_of_unitys_leads_to_the_one_that_does_its_job),
          TOOL_TEST(info_lists_objects_depth_first_where_they_are),
          TOOL_TEST(info_counts_the_cells_and_objects_of_a_map),
          TOOL_TEST(the_schema_has_the_games_ranges_enums_descriptions_and_defaults),
          TOOL_TEST(a_wrong_call_or_the_wrong_file_is_told_so))
