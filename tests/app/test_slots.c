// Saved games in named slots: what they bring back, their names, and where they go.
#include "app/theatre.h"

#include "app/app.h"
#include "base/file.h"
#include "platform/folder.h"
#include "saved/saved.h"

#include <sys/time.h>

TR_STRUCT(Diary, (int32_t, lives, .init = 3) (tr_name, town));

typedef struct kept {
    Diary diary;
    int unsaved;
} kept;

static int loads;
static bool count_load(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    return ++loads > 0;
}

static const char *folder;

static void start_with(const char *script, const char *scene) {
    write_hall("hall", "{\"name\": \"runner\", \"components\": [{\"type\": \"Runner\"}]}");
    write_hall("menu", NULL);
    write_wing("east");
    const tr_game game = {.state_size = sizeof(kept), .saved_state = TR_TYPE(Diary), .on_load = count_load};
    open_theatre("hall", script, (tr_app_options){.game = &game, .save_folder = folder, .scene = scene});
}

// With an empty folder for saved games.
static void start(const char *script) {
    static int count;
    folder = test_format("%s/%d", test_scratch_path("data"), ++count);
    start_with(script, NULL);
}

static const char *refusal(tr_change_kind kind, const char *name) {
    tr_error error;
    assert_false(tr_app_change(rig.app, &(tr_scene_change){.kind = kind, .name = name}, &error));
    return test_format("%s: %s", error.file, error.message);
}

// ---- What comes back ----

static void restoring_and_ticking_on_equals_never_having_stopped(void **state) {
    start("1 move 1");
    act(TR_CHANGE_ADD, "east.json");
    act(TR_CHANGE_SAVE, "quick", .by_hook = true);
    const uint64_t saved = tr_hash(top());
    steps(5);
    const uint64_t later = tr_hash(top());

    act(TR_CHANGE_SWITCH, "menu.json");
    loads = 0;
    act(TR_CHANGE_RESTORE, "quick");
    assert_true(tr_hash(top()) == saved && loads == 0);
    assert_string_equal(running_file(), "hall.json");
    change(TR_CHANGE_DELETE, "quick");
    steps(5);
    assert_int_equal(tr_hash(top()), later);
    assert_int_equal(tr_app_saved_games(rig.app, NULL, 0), 0); // the tick that saved did not ask again
    act(TR_CHANGE_REMOVE, "east.json");
    assert_false(has("east"));
}

static void a_new_run_gets_the_stack_the_map_and_the_saved_part_of_the_state(void **state) {
    start(NULL);
    test_write_text("game/maps/cave.tmj",
                    "{\"orientation\": \"orthogonal\", \"width\": 2, \"height\": 2, \"tilewidth\": 8,"
                    "\"tileheight\": 8, \"tilesets\": [], \"layers\": []}");
    kept *game = tr_app_state(rig.app);
    assert_int_equal(game->diary.lives, 3);
    *game = (kept){{1, tr_intern("Bree")}, 99};
    change(TR_CHANGE_PUSH, "maps/cave.tmj");
    change(TR_CHANGE_PUSH, "menu.json");
    act(TR_CHANGE_SAVE, "deep");

    start_with(NULL, test_format("%s/deep.save", folder));
    game = tr_app_state(rig.app);
    assert_true(game->diary.lives == 1 && game->unsaved == 0 && has("menu") && tr_app_depth(rig.app) == 3);
    assert_string_equal(tr_name_text(game->diary.town), "Bree");
    act(TR_CHANGE_POP, NULL);
    assert_string_equal(tr_app_scene(rig.app), test_scratch_path("game/maps/cave.tmj"));
    assert_true(tr_has(top(), rig.app->level.map, tr_tilemap));
    act(TR_CHANGE_POP, NULL);
    assert_true(has("hall"));
}

static void a_key_that_was_held_in_the_saved_game_does_not_stick(void **state) {
    start("1 move 1");
    act(TR_CHANGE_SAVE, "running");
    start_with(NULL, NULL);
    act(TR_CHANGE_RESTORE, "running", .background = true);
    steps(1);
    assert_true(rig.ticks == 2 && usher()->ticks == 2 && rig.seen[2].move == 0);
}

static void a_slot_is_a_file_for_the_core_and_a_world_from_the_core_opens_in_an_app(void **state) {
    start(NULL);
    act(TR_CHANGE_SAVE, "quick");
    tr_world *w = tr_world_create(NULL);
    assert_true(tr_world_load(w, test_format("%s/quick.save", folder), NULL));
    assert_int_equal(tr_hash(w), tr_hash(top()));
    tr_spawn(w, "stowaway");
    assert_true(tr_world_save(w, test_scratch_path("game/world.json"), NULL));
    tr_world_destroy(w);
    change(TR_CHANGE_SWITCH, "world.json");
    assert_true(has("stowaway"));
    assert_contains(refusal(TR_CHANGE_PUSH, "world.json"), "this is a saved game");
    assert_contains(refusal(TR_CHANGE_ADD, "world.json"), "this is a saved game");
    assert_int_equal(tr_object_count(top()), 3);
}

static void the_first_version_of_the_format_opens(void **state) {
    start(NULL);
    change(TR_CHANGE_SWITCH, test_source_path("tests/app/data/version1.save"));
    assert_true(has("menu") && ((kept *)tr_app_state(rig.app))->diary.lives == 1);
    act(TR_CHANGE_POP, NULL);
    act(TR_CHANGE_POP, NULL);
    assert_string_equal(tr_app_scene(rig.app), test_scratch_path("game/hall.json"));
}

// ---- Failures ----

static void a_missing_or_damaged_slot_is_refused_and_the_game_runs_on(void **state) {
    start(NULL);
    change(TR_CHANGE_PUSH, "menu.json");
    change(TR_CHANGE_SAVE, "good");
    act(TR_CHANGE_POP, NULL);
    const uint64_t hash = tr_hash(top());
    assert_contains(refusal(TR_CHANGE_RESTORE, "none"), "no game is saved as \"none\"");

    size_t size;
    const void *good = test_read_bytes(test_format("%s/good.save", folder), &size);
    const char *bad = test_format("data%s/bad.save", strrchr(folder, '/'));
    for (size_t cut = 0; cut < size; cut += 1 + cut % 5) {
        test_write_bytes(bad, good, cut);
        assert_contains(refusal(TR_CHANGE_RESTORE, "bad"), "bad.save");
    }
    test_write_text(bad, "{\"objects\": []}");
    assert_contains(refusal(TR_CHANGE_RESTORE, "bad"), "this is no saved game");
    assert_true(tr_hash(top()) == hash && tr_app_depth(rig.app) == 1);
}

static void a_list_of_scenes_that_is_newer_or_cut_is_refused(void **state) {
    start(NULL);
    change(TR_CHANGE_PUSH, "menu.json");
    change(TR_CHANGE_SAVE, "good");
    size_t size;
    const void *good = test_read_bytes(test_format("%s/good.save", folder), &size);
    tr_bytes list = {0};
    assert_true(tr_saved_attachment(good, size, NULL, &list, NULL));
    for (size_t cut = 1; cut <= list.count; cut = cut + 7 < list.count ? cut + 7 : cut + 1) {
        if (cut == list.count) list.at[0]++;
        tr_bytes file = {0};
        assert_true(tr_saved_pack(top(), list.at, cut, &file, NULL));
        const char *path = test_write_bytes("odd.save", file.at, file.count);
        assert_contains(refusal(TR_CHANGE_SWITCH, path), cut == list.count ? "has version 2" : "is damaged");
        tr_array_free(&file);
    }
    tr_array_free(&list);
}

static void a_save_that_fails_is_reported_and_the_quit_after_it_is_dropped(void **state) {
    folder = test_format("%s/saves", test_write_text("a file", ""));
    start_with(NULL, NULL);
    order(TR_CHANGE_SAVE, "last");
    test_log_capture();
    act(TR_CHANGE_QUIT, NULL);
    test_log_release();
    assert_int_equal(test_log_count("a file: cannot make the folder"), 1);
    steps(1);
    assert_true(usher()->failed == TR_CHANGE_SAVE);
}

// ---- Names and places ----

static void any_text_names_a_slot_and_none_leaves_the_folder(void **state) {
    const char *const slashes = "////////////////////////////////";
    const char *const names[] = {"../up",  "/etc/x", "a\\b",
                                 ".",      "..",     ".hidden",
                                 "第一章", "100%",   "%2E",
                                 "a\nb",   "x.save", test_format("%064d", 7),
                                 " ",      "C:",     test_format("%s%s", slashes, slashes)};
    enum { COUNT = sizeof names / sizeof *names };
    start(NULL);
    for (int i = 0; i < COUNT; i++) act(TR_CHANGE_SAVE, names[i]);
    tr_paths files = {0};
    assert_true(tr_folder_list(folder, &files, NULL) && files.count == COUNT);
    tr_paths_free(&files);

    tr_saved_game games[COUNT];
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(tr_app_saved_games(rig.app, games, COUNT), COUNT - i);
        int listed = 0;
        for (int j = 0; j < COUNT - i; j++) listed += strcmp(games[j].slot, names[i]) == 0;
        change(TR_CHANGE_RESTORE, names[i]);
        assert_true(listed == 1 && usher()->ticks == i + 1);
        act(TR_CHANGE_DELETE, names[i]);
    }
    assert_contains(refusal(TR_CHANGE_SAVE, ""), "needs a name");
    assert_contains(refusal(TR_CHANGE_DELETE, NULL), "needs a name");
    assert_contains(refusal(TR_CHANGE_SAVE, test_format("%065d", 7)), "the limit is 64");
    assert_contains(refusal(TR_CHANGE_SAVE, "\xff"), "UTF-8");
}

static void slots_are_listed_newest_first_and_other_files_are_not(void **state) {
    start(NULL);
    assert_int_equal(tr_app_saved_games(rig.app, NULL, 0), 0);
    const char *const names[] = {"b", "c", "a"};
    for (int i = 0; i < 3; i++) {
        change(TR_CHANGE_SAVE, names[i]);
        const struct timeval times[2] = {{.tv_sec = 1000 + i}, {.tv_sec = 1000 + i}};
        assert_int_equal(utimes(test_format("%s/%s.save", folder, names[i]), times), 0);
    }
    const char *const others[] = {"notes.txt", "a.save.bak", "%.save", "%00.save", "%41.save"};
    for (int i = 0; i < 5; i++) assert_true(tr_file_write(test_format("%s/%s", folder, others[i]), "", 0, NULL));
    tr_saved_game games[2];
    assert_int_equal(tr_app_saved_games(rig.app, games, 2), 3);
    assert_true(*games[0].slot == 'a' && *games[1].slot == 'c' && games[0].time == 1002 * SECOND);
}

static void each_game_has_its_folder_among_the_users_data(void **state) {
    assert_true(setenv("XDG_DATA_HOME", test_scratch_path("xdg"), 1) == 0 &&
                setenv("HOME", test_scratch_path("home"), 1) == 0);
    rig_start("\"id\": \"../acme/quest\"", NULL, (tr_app_options){.headless = true});
    assert_false(tr_file_exists(test_scratch_path("xdg")));
    change(TR_CHANGE_SAVE, "one");
    const char *saved = test_format("%s/troupe/%%2E%%2E%%2Facme%%2Fquest/saves/one.save", test_scratch_path("xdg"));
    assert_true(tr_file_exists(saved));

    unsetenv("XDG_DATA_HOME");
    rig_start("\"name\": \"My Game\"", NULL, (tr_app_options){.headless = true});
    change(TR_CHANGE_SAVE, "one");
    assert_true(tr_file_exists(test_scratch_path("home/.local/share/troupe/My Game/saves/one.save")));
    test_log_capture();
    change(TR_CHANGE_SWITCH, saved);
    test_log_release();
    assert_int_equal(test_log_count("saved by the game \"../acme/quest\", not by \"My Game\""), 1);

    unsetenv("HOME");
    rig_start("", NULL, (tr_app_options){.headless = true});
    assert_contains(refusal(TR_CHANGE_SAVE, "one"), "set HOME or XDG_DATA_HOME");
}

TEST_MAIN(RIG_TEST(restoring_and_ticking_on_equals_never_having_stopped),
          RIG_TEST(a_new_run_gets_the_stack_the_map_and_the_saved_part_of_the_state),
          RIG_TEST(a_key_that_was_held_in_the_saved_game_does_not_stick),
          RIG_TEST(a_slot_is_a_file_for_the_core_and_a_world_from_the_core_opens_in_an_app),
          RIG_TEST(the_first_version_of_the_format_opens),
          RIG_TEST(a_missing_or_damaged_slot_is_refused_and_the_game_runs_on),
          RIG_TEST(a_list_of_scenes_that_is_newer_or_cut_is_refused),
          RIG_TEST(a_save_that_fails_is_reported_and_the_quit_after_it_is_dropped),
          RIG_TEST(any_text_names_a_slot_and_none_leaves_the_folder),
          RIG_TEST(slots_are_listed_newest_first_and_other_files_are_not),
          RIG_TEST(each_game_has_its_folder_among_the_users_data))
