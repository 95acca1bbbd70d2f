// Reading troupe.json.
#include "app/bindings.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/config.h>
#include <troupe/unstable/app.h>

static tr_config *load(const char *text) {
    test_write_text("游戏 one/troupe.json", text);
    tr_error error;
    tr_config *config = tr_config_load(test_scratch_path("游戏 one"), &error);
    if (!config) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return config;
}

static void an_empty_file_gives_the_defaults(void **state) {
    (void)state;
    tr_config *config = load("{}");
    assert_string_equal(config->folder, test_scratch_path("游戏 one"));
    assert_string_equal(config->name, "游戏 one");
    assert_null(config->scene);
    assert_string_equal(config->code[0], config->folder);
    assert_null(config->code[1]);
    assert_true(config->window.width == 1280 && config->window.height == 720);
    assert_true(config->window.resizable && !config->window.fullscreen && config->vsync && config->frame_cap == 0);
    assert_true(config->tick_rate == 60 && config->history == 0 && config->threads == 1 && config->seed == 0);
    assert_true(config->volumes.master == 1 && config->volumes.music == 1 && config->volumes.effects == 1);
    assert_int_equal(config->log_level, TR_LOG_INFO);
    assert_true(config->local_players == 1 && config->voices == 32);
    tr_config_free(config);
}

static void every_setting_is_read_as_people_type_it(void **state) {
    (void)state;
    const char *scene = test_write_text("游戏 one/levels/一.json", "");
    test_log_capture();
    tr_config *config =
        load("\xef\xbb\xbf{ // settings\r\n"
             "\"troupe\": 1, \"name\": \"%s 100%\", \"scene\": \"levels\\\\一.json\",\r\n"
             "\"code\": [\"src\", \"../common/a.c\",], \"$schema\": \"x\",\r\n"
             "\"window\": {\"width\": 320, \"height\": 200, \"fullscreen\": true, \"resizable\": false},"
             "\"vsync\": false, \"frame_cap\": 144, \"tick_rate\": 62.5, \"history\": 600,"
             "\"threads\": 2, \"seed\": 18446744073709551615, \"log\": \"warn\", \"voices\": 8, \"local_players\": 4,"
             "\"volumes\": {\"master\": 0.5, \"music\": 0}, }");
    test_log_release();
    assert_string_equal(test_log_text(), "");
    assert_string_equal(config->name, "%s 100%");
    assert_string_equal(config->scene, scene);
    assert_string_equal(config->code[0], test_scratch_path("游戏 one/src"));
    assert_string_equal(config->code[1], test_scratch_path("common/a.c"));
    assert_null(config->code[2]);
    assert_true(config->window.width == 320 && config->window.height == 200);
    assert_true(!config->window.resizable && config->window.fullscreen && !config->vsync && config->frame_cap == 144);
    assert_true(config->tick_rate == 62.5 && config->history == 600 && config->threads == 2);
    assert_true(config->voices == 8 && config->local_players == 4);
    assert_true(config->seed == UINT64_MAX && config->log_level == TR_LOG_WARN);
    assert_true(config->volumes.master == 0.5f && config->volumes.music == 0 && config->volumes.effects == 1);
    tr_config_free(config);
}

static void a_wrong_value_gives_its_place_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int column;
        const char *cause;
    } cases[] = {
        {"\"troupe\": 2, \"window\": 3", 11, "version 2"},
        {"\"tick_rate\": 0", 14, "from 1 to 10000"},
        {"\"tick_rate\": \"60\"", 14, "tick_rate"},
        {"\"frame_cap\": 1", 14, "at least 5"},
        {"\"threads\": 1.5", 12, "threads"},
        {"\"history\": -1", 12, "history"},
        {"\"window\": [1, 2]", 11, "window"},
        {"\"window\": {\"width\": 0}", 21, "width"},
        {"\"volumes\": {\"music\": 80}", 22, "from 0 to 1, not 80"},
        {"\"log\": \"wran\"", 8, "did you mean \"warn\""},
        {"\"scene\": \"gone.json\"", 10, "gone.json"},
        {"\"code\": [\"\"]", 10, "empty"},
        {"\"input\": []", 10, "input"},
        {"\"input\": {\"jump\": [\"z\", \"spcae\"]}", 25, "did you mean \"space\""},
        {"\"input\": {\"jump\": \"pad.suoth\"}", 19, "did you mean \"pad.south\""},
        {"\"input\": {\"jump\": 32}", 19, "string"},
        {"\"input\": {\"move\": \"left-\"}", 19, "\"negative\""},
        {"\"input\": {\"move\": {\"dead_zone\": 1}}", 33, "dead_zone"},
        {"\"input\": {\"move left\": \"a\"}", 11, "one word"},
        {"\"voices\": 0", 11, "from 1 to 256"},
        {"\"local_players\": 17", 18, "from 1 to 16"},
        {"\"local_players\": []", 18, "from 1 to 16"},
        {"\"local_players\": [{\"jmup\": \"a\"}], \"input\": {\"jump\": []}", 20, "did you mean \"jump\""},
        {"\"settings\": {\"hints\": [1]}", 23, "a number, true, false or a string"},
        {"\"settings\": {\"dead_zone\": 1}", 27, "from 0 to 0.99"},
        {"\"settings\": {\"volume.music\": 1}", 14, "\"volumes\""},
        {"\"settings\": {\"input.jump\": 1}", 14, "cannot be called"},
        {"\"name\": \"a\" \"vsync\": true", 13, ""},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const char *path = test_write_text("bad/troupe.json", test_format("{\n%s\n}", cases[i].text));
        tr_error error;
        assert_null(tr_config_load(path, &error));
        assert_null(tr_config_load(path, NULL));
        assert_contains(error.message, cases[i].cause);
        assert_string_equal(test_format("%s:%d:%d %s", error.file, error.line, error.column, cases[i].text),
                            test_format("%s:2:%d %s", path, cases[i].column, cases[i].text));
    }
}

static void an_unknown_key_warns_with_the_nearest_spelling(void **state) {
    (void)state;
    test_log_capture();
    tr_config_free(load("{\"tickrate\": 30,\n\"window\": {\"heigth\": 9}, \"input\": {\"a\": {\"postive\": \"a\"}}}"));
    test_log_release();
    assert_contains(test_log_text(),
                    "troupe.json:1:2: the unknown key \"tickrate\" is ignored; did you mean \"tick_rate\"?");
    assert_contains(test_log_text(),
                    "troupe.json:2:12: the unknown key \"heigth\" is ignored; did you mean \"height\"?");
    assert_contains(test_log_text(), "did you mean \"positive\"?");
}

static void a_folder_with_no_configuration_is_no_game(void **state) {
    (void)state;
    test_write_text("plain/a.txt", "");
    tr_error error;
    assert_null(tr_config_load(test_scratch_path("plain"), &error));
    assert_contains(error.message, "no troupe.json");
}

static tr_control control(const char *name) {
    tr_control found = -1;
    assert_true(tr_control_find(&(tr_spelling){.word = name}, &found));
    return found;
}

static void controls_are_named_in_any_case_and_spacing(void **state) {
    (void)state;
    assert_int_equal(control("Left Shift"), control("left_shift"));
    assert_int_equal(control("LeftShift"), control("left_shift"));
    assert_int_equal(control("W"), control("w"));
    assert_int_not_equal(control("left"), control("pad.left"));
    assert_int_not_equal(control("f1"), control("f10"));
}

static void an_action_is_its_strongest_push_each_way_past_the_dead_zone(void **state) {
    (void)state;
    tr_config *config =
        load("{\"input\": {\"move\": {\"negative\": [\"a\", \"left\"], \"positive\": [\"d\", \"pad.left_x\"],"
             "\"dead_zone\": 0.5}, \"duck\": \"pad.left_y-\"}}");
    const tr_bound_action *move = &config->bindings->actions.at[0], *duck = move + 1;
    float controls[TR_CONTROL_COUNT] = {0};
    controls[control("pad.left_x")] = 0.5f;
    assert_true(tr_bound_value(move, controls, 0.25f) == 0);
    controls[control("pad.left_x")] = -0.75f;
    assert_true(tr_bound_value(move, controls, 0.25f) == -0.5f);
    controls[control("a")] = controls[control("left")] = 1;
    assert_true(tr_bound_value(move, controls, 0.25f) == -1);
    controls[control("d")] = 1;
    assert_true(tr_bound_value(move, controls, 0.25f) == 0);

    controls[control("pad.left_y")] = 1;
    assert_true(tr_bound_value(duck, controls, 0.25f) == 0);
    controls[control("pad.left_y")] = -1;
    assert_true(tr_bound_value(duck, controls, 0.25f) == 1);
    tr_config_free(config);
}

static void the_first_version_of_the_format_still_opens(void **state) {
    test_log_capture();
    tr_config *config = tr_config_load(test_source_path("tests/app/data/version-1"), NULL);
    test_log_release();
    assert_non_null(config);
    assert_string_equal(test_log_text(), "");
    assert_string_equal(config->name, "First");
    assert_string_equal(config->id, "org.example.first");
    assert_contains(config->scene, "version-1/level.json");
    assert_contains(config->code[1], "version-1/extra.c");
    assert_true(config->window.width == 640 && config->window.height == 360);
    assert_true(config->window.fullscreen && !config->window.resizable && !config->vsync && config->frame_cap == 120);
    assert_true(config->tick_rate == 50 && config->history == 300 && config->threads == 2 && config->seed == 7);
    assert_true(config->volumes.master == 0.75f && config->volumes.music == 0.5f && config->volumes.effects == 0.25f);
    assert_int_equal(config->log_level, TR_LOG_WARN);
    assert_int_equal(config->bindings->actions.count, 4);
    assert_true(config->bindings->actions.at[2].bindings.count == 4 &&
                config->bindings->actions.at[2].dead_zone == 0.5f);
    tr_config_free(config);
}

static void note_line(void *context, const tr_error *error) {
    *(const char **)context = test_format("%s %d", *(const char **)context, error->line);
}

static void a_check_goes_on_past_each_wrong_setting(void **state) {
    const char *lines = "",
               *path = test_write_text("bad/troupe.json",
                                       "{\"id\": \"\",\n\"window\": {\"width\": 0,\n\"height\": \"tall\"},\n"
                                       "\"frame_cap\": 1, \"history\": 9,\n\"volumes\": 3,\n"
                                       "\"input\": {\"a\": \"spcae\",\n\"b\": 1},\n\"scene\": \"none.json\"}");
    tr_config *config = tr_config_check(path, note_line, (void *)&lines);
    assert_string_equal(lines, " 1 2 3 4 5 6 7 8");
    assert_true(config->history == 9 && config->frame_cap == 0 && config->window.width == 1280 && !config->scene);
    assert_string_equal(config->id, "bad");
    tr_config_free(config);
    assert_null(tr_config_check(test_write_text("bad/troupe.json", "\n\n{"), note_line, (void *)&lines));
    assert_contains(lines, " 8 3");
}

TEST_MAIN(TEST(the_first_version_of_the_format_still_opens), TEST(a_check_goes_on_past_each_wrong_setting),
          TEST(an_empty_file_gives_the_defaults), TEST(every_setting_is_read_as_people_type_it),
          TEST(a_wrong_value_gives_its_place_and_cause), TEST(an_unknown_key_warns_with_the_nearest_spelling),
          TEST(a_folder_with_no_configuration_is_no_game), TEST(controls_are_named_in_any_case_and_spacing),
          TEST(an_action_is_its_strongest_push_each_way_past_the_dead_zone))
