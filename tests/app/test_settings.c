// The player's settings, and their file.
#include "app/app.h"
#include "app/rig.h"
#include "base/file.h"
#include "support/log.h"

#include <math.h>
#include <unistd.h>

#define GAME \
    "\"id\": \"my/game\", \"local_players\": 2, \"volumes\": {\"music\": 0.8}, \"window\": {\"width\": 32, " \
    "\"height\": 32}," \
    "\"settings\": {\"hints\": true, \"lives\": 3, \"nickname\": \"Ann\", \"dead_zone\": 0.5}," \
    "\"input\": {\"jump\": [\"space\", \"pad.south\"], \"move\": {\"negative\": \"a\", \"positive\": \"d\"}}"
#define FILE_NAME "玩家 one/settings.json"

static const char *path(void) {
    return test_scratch_path(FILE_NAME);
}

static tr_app *restart(void) {
    return rig_start(GAME, NULL, (tr_app_options){.headless = true, .clock = &rig_clock, .settings = path()});
}

// With the log captured, and with no file if `text` is NULL.
static tr_app *start(const char *text) {
    rig_stop(NULL);
    remove(path());
    if (text) test_write_text(FILE_NAME, text);
    test_log_capture();
    return restart();
}

static const char *saved(void) {
    rig_stop(NULL);
    return test_read_text(path());
}

static const char *control(int player, const char *action, tr_input_device device) {
    return tr_app_control(rig.app, player, action, device, 0).name;
}

// ---- By name ----

static void a_setting_starts_as_the_game_says_and_takes_what_suits_it(void **state) {
    tr_app *app = start(NULL);
    assert_true(tr_setting_number(app, "volume.music") == 0.8 && tr_setting_number(app, "volume.voice") == 1);
    assert_true(tr_setting_bool(app, "hints") && tr_setting_number(app, "dead_zone") == 0.5);
    assert_true(tr_setting_set_number(app, "volume.voice", -3) && tr_audio_volume(tr_app_audio(app), "voice") == 0);
    assert_string_equal(test_log_text(), "");

    assert_false(tr_setting_set_number(app, "lives", NAN) || tr_setting_set_bool(app, "lives", true));
    assert_false(tr_setting_set_text(app, "nickname", "\xff") || tr_setting_bool(app, "hnits"));
    assert_contains(test_log_text(), "\"lives\" is a number, not a flag");
    assert_contains(test_log_text(), "did you mean \"hints\"");
    assert_true(tr_setting_number(app, "lives") == 3 && tr_setting_kind_of(app, "hnits") == TR_SETTING_NONE);
    assert_string_equal(tr_setting_text(app, "nickname"), "Ann");
}

// ---- The file ----

static void the_first_version_of_the_format_still_opens(void **state) {
    tr_app *app = start(test_read_text(test_source_path("tests/app/data/version-1/settings.json")));
    assert_int_equal(test_log_count("settings.json"), 0);
    assert_true(tr_audio_volume(tr_app_audio(app), "music") == 0.25f && tr_setting_number(app, "volume.voice") == 0.5);
    assert_true(tr_setting_bool(app, "fullscreen") && !tr_setting_bool(app, "vsync") && !tr_setting_bool(app, "hints"));
    assert_true(tr_setting_number(app, "dead_zone") == 0.125 && tr_setting_number(app, "rumble") == 0);
    assert_true(tr_setting_number(app, "mouse.sensitivity") == 2 && tr_setting_bool(app, "mouse.invert"));
    assert_string_equal(tr_setting_text(app, "language"), "zh-CN");
    assert_string_equal(control(0, "jump", TR_KEYBOARD), "k");
    assert_string_equal(control(1, "move-", TR_GAMEPAD), "pad.right_x-");
    assert_string_equal(control(1, "jump", TR_GAMEPAD), "pad.south");
}

static void only_what_differs_from_the_game_is_saved_and_it_comes_back(void **state) {
    static const char nickname[] = "\"%s\\\n// 雪";
    tr_app *app = start(NULL);
    tr_setting_set_number(app, "volume.music", 0.35);
    tr_setting_set_number(app, "lives", 3);
    tr_app_bind(app, &(tr_rebind){.action = "move-", .player = 1}, "pad.left_x-");
    assert_string_equal(saved(), "{\n  \"troupe\": 1,\n  \"volume.music\": 0.35,\n"
                                 "  \"input@1.move\": {\"negative\": [\"pad.left_x-\"], \"positive\": []}\n}\n");
    tr_setting_set_text(restart(), "nickname", nickname);
    app = restart();
    assert_string_equal(tr_setting_text(app, "nickname"), nickname);
    assert_true(tr_setting_number(app, "volume.music") == 0.35);
    assert_string_equal(control(1, "move-", TR_GAMEPAD), "pad.left_x-");

    tr_setting_reset(app, NULL);
    tr_app_reset_controls(app, 1, NULL);
    assert_string_equal(saved(), "{\n  \"troupe\": 1\n}\n");
}

static void a_change_is_saved_once_it_rests(void **state) {
    tr_app *app = start(NULL);
    for (int frame = 0; frame < 20; frame++) {
        tr_setting_set_number(app, "lives", frame);
        rig_frames(1, SECOND / 10);
    }
    assert_false(tr_file_exists(path()));
    rig_frames(5, SECOND / 10);
    assert_contains(test_read_text(path()), "\"lives\": 19");
}

static void saving_keeps_all_that_the_player_did_not_change(void **state) {
    tr_app *app = start("\xef\xbb\xbf// mine\r\n{\"lives\": \"many\",\r\n\"hnits\": [1, /* why */ 2],\r\n"
                        "\"input.jump\": \"spcae\",\r\n\"rumble\": 0.5, // gentle\r\n\"vsync\": false, // tears\r\n}");
    assert_contains(test_log_text(), "settings.json:2:11: \"lives\" must be a number");
    assert_contains(test_log_text(), "settings.json:3:1: the unknown setting \"hnits\" is ignored; did you mean");
    assert_contains(test_log_text(), "settings.json:4:15: there is no key, button or axis \"spcae\"");
    assert_true(tr_setting_number(app, "lives") == 3 && tr_setting_number(app, "rumble") == 0.5);
    assert_string_equal(control(0, "jump", TR_KEYBOARD), "space");

    tr_setting_set_number(app, "rumble", 0.25);
    tr_setting_reset(app, "vsync");
    static const char *const kept[] = {"// mine",   "\"lives\": \"many\"",       "\"hnits\": [1, 2]",
                                       "/* why */", "\"input.jump\": \"spcae\"", "\"rumble\": 0.25 // gentle",
                                       "// tears"};
    const char *text = saved();
    for (size_t i = 0; i < TR_COUNT(kept); i++) assert_contains(text, kept[i]);
    assert_true(tr_setting_number(restart(), "rumble") == 0.25 && tr_setting_bool(rig.app, "vsync"));
}

static void two_running_copies_keep_each_others_changes(void **state) {
    tr_app *app = start("{\"lives\": 4}");
    test_write_text(FILE_NAME, "{\"lives\": 5}");
    tr_setting_set_bool(app, "hints", false);
    assert_true(tr_setting_number(restart(), "lives") == 5 && !tr_setting_bool(rig.app, "hints"));
}

static void a_file_cut_off_anywhere_is_kept_beside_the_new_one(void **state) {
    static const char whole[] = "{\"troupe\": 1, \"lives\": 9, \"input.jump\": [\"k\"]}";
    for (int size = 1, number = 1; size < (int)strlen(whole); size += 4, number++) {
        const char *cut = test_format("%.*s", size, whole);
        assert_true(tr_setting_number(start(cut), "lives") == 3);
        assert_int_equal(test_log_count("settings.json:1:"), 1);
        assert_string_equal(saved(), cut);

        tr_setting_set_number(restart(), "lives", 7);
        assert_contains(saved(), "\"lives\": 7");
        const char *aside = test_format("%s.broken%s", path(), number > 1 ? test_format("-%d", number) : "");
        assert_string_equal(test_read_text(aside), cut);
    }
}

static void a_newer_versions_file_is_never_written(void **state) {
    static const char newer[] = "{\"troupe\": 2, \"lives\": 9}";
    tr_app *app = start(newer);
    assert_contains(test_log_text(), "format version 2");
    assert_true(tr_setting_number(app, "lives") == 3 && tr_setting_set_number(app, "lives", 4));
    assert_string_equal(saved(), newer);
    assert_contains(test_log_text(), "the settings are not saved");
}

static void a_place_that_cannot_be_written_warns_and_is_tried_again_at_the_end(void **state) {
    const char *nowhere = test_format("%s/settings.json", test_write_text("a file", ""));
    test_log_capture();
    tr_app *app = rig_start(GAME, NULL, (tr_app_options){.headless = true, .clock = &rig_clock, .settings = nowhere});
    tr_setting_set_number(app, "lives", 4);
    rig_frames(20, SECOND / 10);
    assert_int_equal(test_log_count("the settings are not saved"), 1);
    assert_true(tr_setting_number(app, "lives") == 4);
    remove(test_scratch_path("a file"));
    rig_stop(NULL);
    assert_contains(test_read_text(nowhere), "\"lives\": 4");
}

static void only_a_run_that_a_player_plays_has_their_file(void **state) {
    test_needs_gpu();
    setenv("XDG_DATA_HOME", test_scratch_path("data"), 1);
    setenv("SDL_VIDEO_DRIVER", "offscreen", 1);
    tr_setting_set_number(rig_start(GAME, NULL, (tr_app_options){0}), "lives", 9);
    rig_stop(NULL);
    const char *file = test_scratch_path("data/troupe/my%2Fgame/settings.json"), *text = test_read_text(file);
    assert_contains(text, "\"lives\": 9");

    // The settings alone are opened again, since a window for each would be slow.
    const tr_app_options others[] = {{.headless = true}, {.clock = &rig_clock}, {.settings = ""}, {.input = "a"}};
    tr_app *app = start(NULL);
    for (size_t i = 0; i < TR_COUNT(others); i++) {
        tr_app_close_settings(app);
        tr_app_open_settings(app, &others[i]);
        assert_true(tr_setting_number(app, "lives") == 3 && tr_setting_set_number(app, "lives", 1));
    }
    tr_app_close_settings(app);
    tr_app_open_settings(app, &(tr_app_options){0});
    assert_true(tr_setting_number(app, "lives") == 9);
    assert_string_equal(test_read_text(file), text);
}

// ---- For one run ----

static void what_is_set_for_a_run_covers_the_players_choice_and_is_never_saved(void **state) {
    start("{\"lives\": 5}");
    const tr_app_options options = {.headless = true, .settings = path(), .set = "lives=7,hints=false,nickname=a=b"};
    tr_app *app = rig_start(GAME, NULL, options);
    assert_true(tr_setting_number(app, "lives") == 7 && !tr_setting_bool(app, "hints"));
    assert_string_equal(tr_setting_text(app, "nickname"), "a=b");
    tr_setting_set_number(app, "rumble", 0);
    assert_string_equal(saved(), "{\n  \"troupe\": 1,\n  \"lives\": 5,\n  \"rumble\": 0\n}\n");
}

static void a_wrong_value_for_a_run_is_refused_by_name(void **state) {
    static const char *const cases[][2] = {
        {"lives", "NAME=VALUE"},      {"lives=1,hnits=true", "did you mean \"hints\""},
        {"hints=1", "true or false"}, {"lives=many", "is a number"},
        {"rumble=2", "from 0 to 1"},  {"nickname=\xff", "UTF-8"},
    };
    start(NULL);
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_error error;
        assert_null(tr_app_create(rig.config, &(tr_app_options){.headless = true, .set = cases[i][0]}, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

// ---- The player's data ----

TR_STRUCT(Records, (int32_t, best, .min = 0) (bool, seen[3]));
#define RECORDS "玩家 one/records.json"

static void the_players_data_comes_back_with_what_another_version_put_there(void **state) {
    Records records = {.best = 4};
    assert_true(tr_player_data_load(start(NULL), "records", Records, &records, NULL) && records.best == 4);
    test_write_text(RECORDS, "{\"objects\": [], \"singletons\": [{\"type\": \"Records\", \"medals\": 12}]}");
    records.seen[2] = true;
    assert_true(tr_player_data_save(rig.app, "records", Records, &records, NULL));
    records = (Records){0};
    assert_true(tr_player_data_load(restart(), "records", Records, &records, NULL));
    assert_true(records.best == 4 && records.seen[2]);
    assert_contains(test_read_text(test_scratch_path(RECORDS)), "\"medals\": 12");

    tr_app *scripted = rig_start(GAME, NULL, (tr_app_options){.headless = true});
    records.best = 9;
    assert_true(tr_player_data_load(scripted, "records", Records, &records, NULL) && records.best == 9);
    assert_aborts("small letters", tr_player_data_save(scripted, "../up", Records, &records, NULL));
}

static void the_players_data_is_set_aside_if_broken_and_left_alone_if_newer(void **state) {
    tr_app *app = start(NULL);
    Records records = {.best = 4};
    tr_error error;
    const char *newer = "{\"objects\": [], \"singletons\": [{\"type\": \"Records\", \"$version\": 2}]}";
    const char *file = test_write_text(RECORDS, newer);
    assert_false(tr_player_data_load(app, "records", Records, &records, &error) || records.best != 4);
    assert_false(tr_player_data_save(app, "records", Records, &records, &error));
    assert_string_equal(test_read_text(file), newer);

    test_write_text(RECORDS, "{\"singletons\": [{\"ty");
    assert_true(tr_player_data_save(app, "records", Records, &records, &error));
    assert_string_equal(test_read_text(test_scratch_path(RECORDS ".broken")), "{\"singletons\": [{\"ty");
    assert_contains(test_read_text(file), "\"best\": 4");
}

static void the_players_data_that_cannot_be_looked_at_is_not_taken_for_none(void **state) {
    tr_app *app = start(NULL);
    const char *file = test_write_text(RECORDS, "");
    assert_true(unlink(file) == 0 && symlink(file, file) == 0);
    Records records = {.best = 4};
    tr_error error;
    assert_false(tr_player_data_load(app, "records", Records, &records, &error) || records.best != 4);
    assert_contains(error.file, "records.json");
    assert_int_equal(unlink(file), 0);
}

TEST_MAIN(RIG_TEST(what_is_set_for_a_run_covers_the_players_choice_and_is_never_saved),
          RIG_TEST(a_wrong_value_for_a_run_is_refused_by_name),
          RIG_TEST(the_players_data_comes_back_with_what_another_version_put_there),
          RIG_TEST(the_players_data_is_set_aside_if_broken_and_left_alone_if_newer),
          RIG_TEST(the_players_data_that_cannot_be_looked_at_is_not_taken_for_none),
          RIG_TEST(a_setting_starts_as_the_game_says_and_takes_what_suits_it),
          RIG_TEST(the_first_version_of_the_format_still_opens),
          RIG_TEST(only_what_differs_from_the_game_is_saved_and_it_comes_back),
          RIG_TEST(a_change_is_saved_once_it_rests), RIG_TEST(saving_keeps_all_that_the_player_did_not_change),
          RIG_TEST(two_running_copies_keep_each_others_changes),
          RIG_TEST(a_file_cut_off_anywhere_is_kept_beside_the_new_one),
          RIG_TEST(a_newer_versions_file_is_never_written),
          RIG_TEST(a_place_that_cannot_be_written_warns_and_is_tried_again_at_the_end),
          RIG_TEST(only_a_run_that_a_player_plays_has_their_file))
