// The editor's frame, through the mouse and the keys: playing, the timeline, files, dialogs and the frame's own panels.
#include "editor/driver.h"

#include "base/file.h"
#include "editor/document.h"
#include "editor/shell.h"
#include "editor/viewport.h"
#include "platform/folder.h"
#include "support/test.h"

#include <troupe/troupe.h>
#include <troupe/unstable/authoring.h>
#include <troupe/unstable/reload.h>

// ---- A small game ----

TR_STRUCT(Walker, (float, speed, .init = 1) (int32_t, steps) (int32_t, leaves_at) (int32_t, jumps));
static void walk(tr_world *w, tr_obj obj, Walker *self, float dt) {
    if (++self->steps == self->leaves_at) tr_switch_scene(w, "cellar.json");
}
static void listen(tr_world *w, tr_obj obj, Walker *self, const tr_input *input) {
    self->jumps += tr_pressed(input, "jump");
    if (tr_pressed(input, "quit")) tr_quit_game(w);
    if (tr_pressed(input, "again")) tr_switch_scene(w, NULL);
}
TR_COMPONENT(Walker, .on_update = walk, .on_input = listen);

TR_STRUCT(Lamp, (float, glow, .init = 2));
TR_COMPONENT(Lamp);
TR_SYSTEM(dim_lamps, (write, Lamp, lamp)) {
    lamp->glow *= 0.5f;
}

static const char *game, *scene_path, *original;

// The scene is in canonical form, so that a save changes only what was edited.
static void write_game(int leaves_at) {
    static int count;
    const char *name = test_format("game %d \u6e38\u620f", ++count);
    game = test_scratch_path(name);
    test_write_text(test_format("%s/troupe.json", name),
                    "{\"scene\": \"scene.json\", \"input\": {\"jump\": \"j\", \"quit\": \"q\", \"again\": \"a\"}}");
    test_write_text(test_format("%s/cellar.json", name), "{\"objects\": [{\"name\": \"Rat\"}]}");
    scene_path = test_write_text(
        test_format("%s/scene.json", name),
        test_format(
            "{\"objects\": [{\"id\": \"a\", \"name\": \"Hero\", \"components\": [{\"type\": \"Walker\", \"speed\": 3,"
            "\"leaves_at\": %d}]}, {\"id\": \"b\", \"name\": \"Torch\"}]}",
            leaves_at));
    assert_true(tr_scene_format(scene_path, &(tr_format_options){.rewrite = true}, NULL, NULL));
    original = test_read_text(scene_path);
}

static editor *open_game(void) {
    write_game(0);
    return drive_open(game);
}

static const Walker *hero(const editor *ed) {
    return tr_get(ed->world, tr_find(ed->world, "Hero"), Walker);
}

static void set_speed(const char *speed) {
    drive_click("Hierarchy/Hero");
    drive_fill("Inspector/Walker/speed", speed);
}

static void scrub_to(float part) {
    const tr_rect bar = drive_rect("Timeline");
    drive_click_at(tr_v2(bar.x + 1 + part * (bar.width - 2), bar.y + bar.height / 2));
}

static int close_editor(void **state) {
    drive_close();
    return 0;
}

// ---- The whole of it ----

static void a_session_of_editing_and_playing_saves_just_what_was_changed(void **state) {
    editor *ed = open_game();
    set_speed("7");
    assert_true(hero(ed)->speed == 7);
    drive_keys("Ctrl+Z");
    assert_true(hero(ed)->speed == 3);
    drive_click("Hierarchy/Torch");
    drive_click("Inspector/Add component");
    drive_type("Lamp");
    drive_click("Inspector/Lamp");
    drive_drag("Hierarchy/Torch", "Hierarchy/Hero");

    drive_click("Play");
    drive_frames(30);
    const int steps = hero(ed)->steps;
    assert_true(steps >= 30 && tr_get(ed->world, tr_find(ed->world, "Torch"), Lamp)->glow < 1);
    scrub_to(0.5f);
    assert_int_in_range(hero(ed)->steps, 10, steps - 10);
    drive_click("Stop");
    assert_string_equal(test_read_text(scene_path), original);
    drive_keys("Ctrl+S");

    const char *wanted = test_write_text(
        "wanted.json",
        "{\"objects\": [{\"id\": \"a\", \"name\": \"Hero\", \"components\": [{\"type\": \"Walker\", \"speed\": 3}],"
        "\"children\": [{\"id\": \"b\", \"name\": \"Torch\", \"components\": [{\"type\": \"Lamp\"}]}]}]}");
    assert_true(tr_scene_format(wanted, &(tr_format_options){.rewrite = true}, NULL, NULL));
    assert_string_equal(test_read_text(scene_path), test_read_text(wanted));
}

// ---- Playing ----

static void nothing_ticks_until_play_and_stop_brings_back_the_scene_its_history_and_the_selection(void **state) {
    editor *ed = open_game();
    set_speed("7");
    drive_frames(10);
    assert_int_equal(hero(ed)->steps + (int)tr_app_steps(ed->app), 0);
    const uint64_t hash = tr_hash(ed->world);

    drive_keys("Ctrl+P");
    assert_true(hero(ed)->speed == 7 && hero(ed)->steps > 0);
    assert_string_equal(tr_name_of(ed->world, editor_selected(ed)), "Hero");
    drive_fill("Inspector/Walker/speed", "9");
    assert_true(hero(ed)->speed == 9);
    drive_click("Hierarchy/Torch");
    drive_keys("Ctrl+P");

    assert_int_equal(tr_hash(ed->world), hash);
    assert_string_equal(tr_name_of(ed->world, editor_selected(ed)), "Hero");
    drive_keys("Ctrl+Z");
    assert_true(hero(ed)->speed == 3);
}

static void play_takes_what_is_being_typed_and_keeps_the_selected_one_of_two_with_one_name(void **state) {
    editor *ed = open_game();
    drive_click("Hierarchy/Hero");
    drive_click("Inspector/Add component");
    drive_type("Transform");
    drive_keys("Enter");
    drive_keys("Ctrl+D");
    drive_fill("Inspector/position/x", "4");
    drive_click("Inspector/Walker/speed");
    drive_type("12");
    drive_keys("Ctrl+P");
    assert_int_equal(ed->mode, EDITOR_PLAYING);
    assert_int_equal(editor_selection_count(ed), 1);
    assert_true(tr_get(ed->world, editor_selected(ed), Walker)->speed == 12);
}

static void a_pause_holds_the_game_and_a_step_runs_one_tick(void **state) {
    editor *ed = open_game();
    drive_click("Step");
    assert_int_equal(hero(ed)->steps, 1);
    drive_keys("Ctrl+Alt+P");
    drive_frames(5);
    assert_int_equal(hero(ed)->steps, 2);
    drive_click("Pause");
    assert_true(hero(ed)->steps > 2);
    drive_keys("Ctrl+Shift+P");
    assert_true(drive_shows("Paused"));
}

static void the_timeline_goes_back_and_forth_across_a_change_of_scene_and_plays_on_from_there(void **state) {
    write_game(20);
    editor *ed = drive_open(game);
    drive_click("Play");
    drive_frames(60);
    drive_click("Pause");
    assert_true(drive_shows("Hierarchy/Rat"));
    const uint64_t end = tr_hash(ed->world);

    scrub_to(0);
    assert_int_equal(hero(ed)->steps, 0);
    assert_string_equal(tr_app_scene(ed->app), scene_path);
    scrub_to(1);
    assert_int_equal(tr_hash(ed->world), end);

    scrub_to(0);
    drive_keys("Period");
    drive_keys("Period");
    drive_keys("Comma");
    assert_int_equal(hero(ed)->steps, 1);
    drive_click("Step");
    assert_true(drive_shows("Step 2 of 2"));
    drive_click("Pause");
    drive_frames(30);
    assert_true(drive_shows("Hierarchy/Rat"));
    drive_click("Stop");
    assert_true(drive_shows("Hierarchy/Hero") && !document_is_dirty(ed->document));
}

static void a_long_run_keeps_every_recent_step_and_the_rest_evenly(void **state) {
    editor *ed = open_game();
    drive_click("Step");
    for (int i = 1; i < 4000; i++) tr_app_run_step(ed->app);
    drive_keys("Comma");
    assert_int_equal(hero(ed)->steps, 3999);
    scrub_to(0);
    assert_int_equal(hero(ed)->steps, 0);
    drive_keys("Period");
    assert_int_in_range(hero(ed)->steps, 2, 8);
}

static void the_game_hears_keys_only_while_it_has_the_focus(void **state) {
    editor *ed = open_game();
    drive_click("Play");
    drive_keys("J");
    assert_int_equal(hero(ed)->jumps, 1);
    drive_click("Hierarchy/Torch");
    drive_keys("J");
    assert_int_equal(hero(ed)->jumps, 1);
    drive_click("Game/Picture");
    drive_keys("J");
    assert_int_equal(hero(ed)->jumps, 2);
}

static void a_game_that_starts_its_scene_again_gets_the_unsaved_one_and_one_that_quits_only_stops(void **state) {
    editor *ed = open_game();
    set_speed("7");
    drive_click("Play");
    drive_frames(30);
    drive_keys("A");
    assert_true(hero(ed)->steps < 10 && hero(ed)->speed == 7);
    drive_keys("Q");
    assert_true(drive_frames(2));
    assert_int_equal(ed->mode, EDITOR_EDITING);
}

static void over_a_running_game_the_panels_change_its_world_and_f1_hides_them(void **state) {
    write_game(0);
    editor *ed = drive_open_live(game);
    set_speed("5");
    assert_ptr_equal(ed->world, tr_app_world(ed->app));
    assert_true(hero(ed)->speed == 5 && hero(ed)->steps > 0);
    drive_keys("F1");
    drive_keys("J");
    assert_true(!drive_shows("Hierarchy/Hero") && hero(ed)->jumps == 1);
    drive_keys("F1");
    scrub_to(0);
    assert_true(hero(ed)->speed == 3);
    drive_close_window();
    assert_false(drive_frames(1));
    assert_string_equal(test_read_text(scene_path), original);
}

static void the_inspector_shows_the_active_states_and_the_variables_of_a_script(void **state) {
    editor *ed = open_game();
    drive_click("Play");
    const char *path = test_write_text("guard.states", "statescript 1\nshared ammo = 7\nvar foe = find(\"Torch\")\n"
                                                       "state idle: goto alert\nstate alert:\n  when not foe: stop\n"
                                                       "  for 9: modify Walker.speed *= 2\n");
    tr_start_statescript(ed->world, tr_find(ed->world, "Hero"), path);
    drive_click("Hierarchy/Hero");
    assert_true(drive_shows("Inspector/state alert") && !drive_shows("Inspector/state idle"));
    assert_true(drive_shows("Inspector/ammo = 7") && drive_shows("Inspector/foe = Torch"));
}

static void edits_during_play_are_undone_and_redone_and_leave_the_scenes_history_alone(void **state) {
    editor *ed = open_game();
    set_speed("7");
    drive_keys("Ctrl+P");
    set_speed("9");
    drive_click("Hierarchy/Torch");
    drive_keys("Delete");
    drive_frames(10);
    drive_keys("Ctrl+Z");
    assert_true(tr_find(ed->world, "Torch").index && hero(ed)->speed == 9 && tr_app_frozen(ed->app));
    for (int i = 0; i < 2; i++) drive_keys("Ctrl+Z");
    assert_true(hero(ed)->speed == 7);
    for (int i = 0; i < 2; i++) drive_keys("Ctrl+Y");
    assert_true(!tr_find(ed->world, "Torch").index && hero(ed)->speed == 9);
    drive_keys("Ctrl+Z");
    drive_click("Step");
    drive_keys("Ctrl+Y");
    assert_int_not_equal(tr_find(ed->world, "Torch").index, 0);
    drive_keys("Ctrl+P");
    drive_keys("Ctrl+Z");
    assert_true(hero(ed)->speed == 3);
}

static void a_modifier_is_held_for_as_long_as_either_of_its_keys_is(void **state) {
    editor *ed = open_game();
    set_speed("7");
    drive_key("left_ctrl", true);
    drive_keys("right_ctrl");
    drive_keys("Z");
    assert_true(hero(ed)->speed == 3);
}

static void a_key_has_the_modifiers_of_its_press_however_slow_the_frame(void **state) {
    editor *ed = open_game();
    set_speed("7");
    drive_key_at_once("Z", true);
    drive_key_at_once("Ctrl", true);
    drive_frames(3);
    drive_key("Z", false);
    assert_true(hero(ed)->speed == 7);

    drive_key_at_once("Z", true);
    drive_key_at_once("Ctrl", false);
    drive_key_at_once("Z", false);
    drive_frames(3);
    assert_true(hero(ed)->speed == 3);
}

// ---- Files ----

static void a_save_in_the_middle_of_typing_takes_what_was_typed(void **state) {
    open_game();
    drive_click("Hierarchy/Hero");
    drive_click("Inspector/Walker/speed");
    drive_type("12");
    drive_keys("Ctrl+S");
    assert_contains(test_read_text(scene_path), "\"speed\": 12");
}

static void closing_the_window_asks_about_unsaved_work(void **state) {
    open_game();
    set_speed("7");
    drive_close_window();
    drive_click("Unsaved changes/Cancel");
    assert_true(drive_frames(1));
    drive_click("Play");
    drive_close_window();
    drive_click("Unsaved changes/Save");
    assert_false(drive_frames(1));
    assert_contains(test_read_text(scene_path), "\"speed\": 7");
}

static void work_that_was_given_up_is_gone_and_work_that_was_cut_off_is_offered_again(void **state) {
    open_game();
    set_speed("7");
    drive_keys("Ctrl+Q");
    drive_click("Unsaved changes/Discard");
    assert_false(drive_frames(1));
    drive_open(game);
    assert_false(drive_shows("Recover"));

    set_speed("8");
    drive_open(game);
    drive_close_window(); // which decides nothing
    editor *ed = drive_open(game);
    drive_click("Recover");
    assert_true(hero(ed)->speed == 8 && document_is_dirty(ed->document));
    assert_string_equal(test_read_text(scene_path), original);
}

static const char *recovery_path(const editor *ed) {
    tr_paths files = {0};
    assert_true(tr_folder_list(ed->shell->recovery, &files, NULL));
    assert_int_equal(files.count, 1);
    const char *path = test_format("%s", files.at[0]);
    tr_paths_free(&files);
    return path;
}

static void the_last_edit_is_kept_before_play_and_a_recovery_that_fails_can_be_tried_again(void **state) {
    editor *ed = open_game();
    tr_folder_remove(ed->shell->recovery);
    set_speed("7");
    drive_frames(40);
    set_speed("8");
    drive_keys("Ctrl+P");
    const char *path = recovery_path(ed), *kept = test_read_text(path);
    assert_contains(kept, "\"speed\": 8");

    ed = drive_open(game);
    assert_true(tr_file_write(path, kept, strlen(kept) / 2, NULL));
    drive_click("Recover");
    assert_contains(ed->shell->said, path);
    assert_true(tr_file_write(path, kept, strlen(kept), NULL));
    drive_frames(3);
    drive_click("Recover");
    assert_true(hero(ed)->speed == 8);
}

static void saving_during_play_leaves_the_running_game_alone(void **state) {
    editor *ed = open_game();
    tr_app_watch(ed->app, NULL);
    set_speed("7");
    drive_click("Hierarchy/Torch");
    drive_keys("Ctrl+D");
    drive_click("Play");
    drive_frames(20);
    set_speed("9");
    drive_keys("Ctrl+S");
    drive_frames(30);
    assert_contains(test_read_text(scene_path), "\"speed\": 7");
    assert_int_equal(tr_object_count(ed->world), 3);
    assert_true(hero(ed)->speed == 9);
}

static void a_file_that_changed_on_disk_is_overwritten_only_when_the_user_says_so(void **state) {
    editor *ed = open_game();
    set_speed("7");
    const char *theirs = "{\"objects\": [{\"name\": \"Theirs\"}]}";
    assert_true(tr_file_write(scene_path, theirs, strlen(theirs), NULL));
    drive_frames(150);
    drive_click("Changed on disk/Keep mine");
    drive_keys("Ctrl+S");
    drive_click("Overwrite the file?/Cancel");
    assert_string_equal(test_read_text(scene_path), theirs);
    drive_keys("Ctrl+S");
    drive_click("Overwrite");
    assert_contains(test_read_text(scene_path), "\"speed\": 7");

    set_speed("8");
    assert_true(tr_file_write(scene_path, theirs, strlen(theirs), NULL));
    drive_frames(150);
    drive_click("Load theirs");
    assert_true(drive_shows("Hierarchy/Theirs") && !document_is_dirty(ed->document));
}

static void scenes_are_made_saved_under_a_name_and_opened_and_a_bad_one_changes_nothing(void **state) {
    editor *ed = open_game();
    drive_menu("File", "New scene");
    assert_int_equal(tr_object_count(ed->world), 0);
    drive_click("Play");
    assert_int_equal(ed->mode, EDITOR_PLAYING);
    drive_click("Stop");
    drive_keys("Ctrl+S");
    drive_fill("Name", "scene");
    drive_frames(3);
    drive_click("Save as\u2026");
    drive_fill("Name", "\u5173\u5361");
    assert_string_equal(document_path(ed->document), test_format("%s/\u5173\u5361.json", game));
    assert_string_equal(test_read_text(scene_path), original);

    drive_keys("Ctrl+O");
    drive_double_click("Open a scene/cellar.json");
    assert_true(drive_shows("Hierarchy/Rat"));
    editor_open(ed, test_write_text("bad.json", "{\"objects\": 3}"));
    drive_frames(2);
    assert_true(drive_shows("Hierarchy/Rat"));
    assert_contains(ed->shell->said, "bad.json:1:13");
}

// ---- The frame ----

static void escape_closes_a_menu(void **state) {
    open_game();
    drive_right_click("Hierarchy/Hero");
    assert_true(drive_shows("Duplicate"));
    drive_keys("Escape");
    assert_false(drive_shows("Duplicate"));
}

static void the_views_buttons_stay_in_reach_in_a_narrow_panel(void **state) {
    open_game();
    const tr_vec2 splitter = drive_center("Right splitter");
    drive_drag_at(GUI_LEFT, splitter, tr_v2(500, splitter.y));
    assert_true(drive_center("Scene/Colliders").y > drive_center("Scene/Move").y);
    drive_click("Scene/View settings");
    assert_true(drive_shows("Grid"));
}

static void the_panels_sizes_and_the_views_settings_are_kept_for_the_next_run(void **state) {
    open_game();
    const char *fixture = test_read_text(test_source_path("tests/editor/fixtures/preferences-1.json"));
    const char *path = test_write_text("user-data/troupe/editor.json", fixture);
    editor *ed = drive_open(game);
    const view_settings *view = &ed->viewport->settings;
    assert_true(ed->shell->left == 20 && view->snapping && !view->grid && view->steps[GIZMO_MOVE] == 0.25f);
    drive_click("Scene/Local");
    const tr_vec2 splitter = drive_center("Bottom splitter");
    drive_drag_at(GUI_LEFT, splitter, tr_v2(splitter.x, 400));
    const float moved = drive_center("Bottom splitter").y;
    ed = drive_open(game);
    assert_true(ed->viewport->settings.local && drive_center("Bottom splitter").y == moved && moved != splitter.y);

    test_write_text("user-data/troupe/editor.json", "{\"troupe_editor\": 2}");
    drive_open(game);
    drive_click("Scene/Local");
    assert_true(drive_shows("Tabs/Log (1)"));
    assert_string_equal(test_read_text(path), "{\"troupe_editor\": 2}");
}

static void text_goes_through_the_clipboard(void **state) {
    editor *ed = open_game();
    drive_click("Tabs/Log");
    drive_click("Log/Search");
    drive_type("\u4f60\u597d");
    drive_keys("Ctrl+A");
    drive_keys("Ctrl+X");
    assert_string_equal(tr_app_clipboard(ed->app), "\u4f60\u597d");
    tr_log(TR_LOG_INFO, "one");
    tr_log(TR_LOG_INFO, "two");
    tr_app_set_clipboard(ed->app, "tw");
    drive_keys("Ctrl+V");
    assert_true(drive_shows("Log/two") && !drive_shows("Log/one"));
}

static void the_log_the_profiler_and_the_schedule_show_what_the_game_does(void **state) {
    open_game();
    tr_log(TR_LOG_WARN, "100%% odd");
    tr_log(TR_LOG_WARN, "100%% odd");
    drive_frames(1);
    drive_click("Tabs/Log (2)");
    assert_true(drive_shows("Log/100% odd") && drive_shows("Log/2\u00d7") && drive_shows("Tabs/Log"));

    const tr_vec2 splitter = drive_center("Bottom splitter");
    drive_drag_at(GUI_LEFT, splitter, tr_v2(splitter.x, 0));
    assert_int_in_range((int)drive_center("Bottom splitter").y, 150, 250); // the view keeps some room
    drive_click("Tabs/Schedule");
    assert_true(drive_shows("Schedule/Walker.on_update"));
    drive_click("Tabs/Profiler");
    drive_click("Play");
    drive_frames(40);
    assert_true(drive_shows("Profiler/        Walker.on_update"));
}

static void the_command_is_in_the_help_and_the_manual_and_reports_a_bad_scene(void **state) {
    assert_contains(test_run_troupe("--help").out, "edit GAME");
    assert_contains(test_read_text(test_source_path("docs/tools.md")), "`troupe edit GAME`");
    write_game(0);
    const char *picture = test_scratch_path("editor.png");
    const test_process bad = test_run_troupe("edit", game, "--scene", "missing.json", "--screenshot", picture);
    assert_int_equal(bad.status, 1);
    assert_contains(bad.err, "missing.json");
}

#define SHELL_TEST(function) cmocka_unit_test_teardown(function, close_editor)
TEST_MAIN(SHELL_TEST(a_session_of_editing_and_playing_saves_just_what_was_changed),
          SHELL_TEST(nothing_ticks_until_play_and_stop_brings_back_the_scene_its_history_and_the_selection),
          SHELL_TEST(play_takes_what_is_being_typed_and_keeps_the_selected_one_of_two_with_one_name),
          SHELL_TEST(the_inspector_shows_the_active_states_and_the_variables_of_a_script),
          SHELL_TEST(a_pause_holds_the_game_and_a_step_runs_one_tick),
          SHELL_TEST(the_timeline_goes_back_and_forth_across_a_change_of_scene_and_plays_on_from_there),
          SHELL_TEST(a_long_run_keeps_every_recent_step_and_the_rest_evenly),
          SHELL_TEST(the_game_hears_keys_only_while_it_has_the_focus),
          SHELL_TEST(a_game_that_starts_its_scene_again_gets_the_unsaved_one_and_one_that_quits_only_stops),
          SHELL_TEST(over_a_running_game_the_panels_change_its_world_and_f1_hides_them),
          SHELL_TEST(edits_during_play_are_undone_and_redone_and_leave_the_scenes_history_alone),
          SHELL_TEST(a_key_has_the_modifiers_of_its_press_however_slow_the_frame),
          SHELL_TEST(a_modifier_is_held_for_as_long_as_either_of_its_keys_is),
          SHELL_TEST(a_save_in_the_middle_of_typing_takes_what_was_typed),
          SHELL_TEST(closing_the_window_asks_about_unsaved_work),
          SHELL_TEST(work_that_was_given_up_is_gone_and_work_that_was_cut_off_is_offered_again),
          SHELL_TEST(a_file_that_changed_on_disk_is_overwritten_only_when_the_user_says_so),
          SHELL_TEST(scenes_are_made_saved_under_a_name_and_opened_and_a_bad_one_changes_nothing),
          SHELL_TEST(the_last_edit_is_kept_before_play_and_a_recovery_that_fails_can_be_tried_again),
          SHELL_TEST(saving_during_play_leaves_the_running_game_alone), SHELL_TEST(escape_closes_a_menu),
          SHELL_TEST(the_views_buttons_stay_in_reach_in_a_narrow_panel),
          SHELL_TEST(the_panels_sizes_and_the_views_settings_are_kept_for_the_next_run),
          SHELL_TEST(text_goes_through_the_clipboard),
          SHELL_TEST(the_log_the_profiler_and_the_schedule_show_what_the_game_does),
          SHELL_TEST(the_command_is_in_the_help_and_the_manual_and_reports_a_bad_scene))
