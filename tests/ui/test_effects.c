// What using a widget does: to the world, to the scenes, to the player's settings, and to a recording.
#include "app/app.h"
#include "support/sounds.h"
#include "ui/menu.h"

#define assert_heard(events) assert_string_equal(menu_heard(), events)
#define COMMAND(...) tr_input_send(menu.w, 0, tr_ui_command, __VA_ARGS__)

static void start(void) {
    menu_start((tr_app_options){0});
}

static void click(const char *name) {
    menu_click(menu_middle(menu_node(name)->box));
}

// ---- Commands ----

static void a_command_is_dropped_unless_its_player_could_have_used_the_widget(void **state) {
    start();
    const tr_obj page = menu_page("page", "hidden", "disabled", "gone", "fine"), fine = tr_find(menu.w, "fine");
    tr_set_active(menu.w, tr_find(menu.w, "hidden"), false);
    tr_mut(menu.w, tr_find(menu.w, "disabled"), tr_widget)->disabled = true;
    for (tr_obj o = tr_first_child(menu.w, page); o.index; o = tr_next_sibling(menu.w, o)) COMMAND(.widget = o);
    COMMAND(.widget = page);
    COMMAND(.widget = TR_NO_OBJ);
    COMMAND(.widget = fine, .act = TR_UI_CHANGE, .value = 1);
    tr_input_send(menu.w, 1, tr_ui_command, .widget = fine);
    tr_destroy(menu.w, tr_find(menu.w, "gone"));
    menu_steps(1);
    assert_heard("press fine;");

    const tr_obj cover = ADD(TR_NO_OBJ, "cover", (tr_canvas, .layer = 101)(tr_panel, .modal = true));
    COMMAND(.widget = fine);
    menu_steps(1);
    assert_heard("");
    tr_mut(menu.w, cover, tr_canvas)->layer = 99;
    COMMAND(.widget = fine);
    menu_steps(1);
    assert_heard("press fine;");
}

static void a_commands_value_is_brought_into_the_widgets_range(void **state) {
    start();
    const tr_obj size = ADD(menu.canvas, "size", (tr_slider, .max = 10, .step = 3));
    const tr_obj tool = ADD(menu.canvas, "tool", (tr_choice)), name = ADD(menu.canvas, "name", (tr_text_field));
    menu_add_options(tool, (const char *const[]){"a", "b", NULL});
    static const float values[] = {4, 3.5f, NAN, 1e30f, -INFINITY, -5};
    for (size_t i = 0; i < TR_COUNT(values); i++) COMMAND(.widget = size, .act = TR_UI_CHANGE, .value = values[i]);
    COMMAND(.widget = tool, .act = TR_UI_CHANGE, .value = 1e30f);
    COMMAND(.widget = name, .act = TR_UI_CHANGE, tr_text(.text, "a\nb\x1b"));
    menu_steps(1);
    assert_heard("change size 3;change size 10;change size 0;change tool 1;change name 0;");
    assert_string_equal(tr_get(menu.w, name, tr_text_field)->value, "ab");
}

static void a_canvas_acts_for_the_player_who_controls_it(void **state) {
    start();
    tr_add(menu.w, menu.canvas, tr_controlled, .player = 2);
    menu_page("page", "a");
    COMMAND(.widget = tr_find(menu.w, "a"));
    menu_tap("enter");
    assert_heard("press a;");
}

static void text_of_any_length_can_be_set(void **state) {
    start();
    const tr_obj label = ADD(menu.canvas, "100%s", (tr_label));
    assert_string_equal(tr_string_get(menu.w, &tr_get(menu.w, label, tr_label)->text), "100%s");
    for (int length = 248; length < 260; length++) {
        tr_ui_set_text(menu.w, label, "%*s中", length, "");
        assert_string_equal(tr_string_get(menu.w, &tr_get(menu.w, label, tr_label)->text),
                            test_format("%*s中", length, ""));
    }
}

// ---- Scenes and slots ----

static void a_pause_menu_needs_no_code_and_has_the_input_alone(void **state) {
    start();
    test_write_text("game/pause.json", "{\"objects\": [{\"components\": [{\"type\": \"Canvas\"}], \"children\": ["
                                       "{\"components\": [{\"type\": \"Button\", \"pop\": true, \"restart\": true}]},"
                                       "{\"components\": [{\"type\": \"Button\", \"pop\": true, \"back\": true}]}]}]}");
    ADD(menu.canvas, "pause", (tr_button, .push = tr_intern("pause.json")));
    menu_tap("enter");
    assert_int_equal(tr_app_depth(menu.app), 2);
    menu_tap("escape");
    assert_int_equal(tr_app_depth(menu.app), 1);
    assert_heard("press pause;");
    assert_string_equal(menu_focus(), "pause");

    menu_tap("enter");
    menu_tap("enter");
    assert_int_equal(tr_app_depth(menu.app), 1);
    assert_int_equal(menu_ears()->events, 0); // the scene beneath has started again
}

static void a_button_that_restores_is_disabled_while_its_slot_is_empty(void **state) {
    start();
    const tr_obj page = menu_page("page", "play");
    ADD(page, "save", (tr_button, .save = tr_intern("slot")));
    ADD(page, "continue", (tr_button, .restore = tr_intern("slot")));
    click("continue");
    assert_heard("");

    click("save");
    click("play");
    assert_int_equal(menu_ears()->events, 2);
    click("continue");
    assert_int_equal(menu_ears()->events, 1);

    tr_delete_game(menu.w, "slot");
    menu_steps(1);
    assert_true(menu_node("continue")->disabled);
}

// ---- Outside the world ----

static void controls_change_settings_and_leave_the_world_alone(void **state) {
    start();
    const tr_obj page = ADD(menu.canvas, "page", (tr_stack));
    const tr_obj music = ADD(page, "music", (tr_slider, .setting = tr_intern("volume.music")));
    ADD(page, "hints", (tr_toggle, .setting = tr_intern("hints")));
    ADD(page, "language", (tr_choice, .setting = tr_intern("language")));
    ADD(page, "nickname", (tr_text_field, .setting = tr_intern("nickname")));
    static const char *const keys[] = {"left", "left", "left", "down", "enter", "down", "right", "down"};
    for (size_t i = 0; i < TR_COUNT(keys); i++) menu_tap(keys[i]);
    menu_type("b");
    assert_true(tr_setting_number(menu.app, "volume.music") == 0.85);
    assert_false(tr_setting_bool(menu.app, "hints"));
    assert_string_equal(tr_setting_text(menu.app, "language"), "zh");
    assert_string_equal(tr_setting_text(menu.app, "nickname"), "Bob");
    assert_heard("");
    assert_true(tr_get(menu.w, music, tr_slider)->value == 0);
}

static void a_control_with_the_wrong_setting_is_disabled_and_says_why(void **state) {
    start();
    test_log_capture();
    ADD(menu.canvas, "a", (tr_toggle, .setting = tr_intern("hnts")));
    ADD(menu.canvas, "b", (tr_slider, .setting = tr_intern("language")));
    menu_steps(3);
    assert_string_equal(menu_focus(), "");
    assert_int_equal(test_log_count("\"a\" is disabled: there is no setting \"hnts\"; did you mean \"hints\"?"), 1);
    assert_int_equal(test_log_count("\"b\" is disabled: the setting \"language\" is text"), 1);
}

static const char *jump_key(void) {
    return tr_app_control(menu.app, 0, "jump", TR_KEYBOARD, 0).name;
}

static void a_key_is_rebound_and_reset_and_the_menu_does_not_hear_it_meanwhile(void **state) {
    start();
    const tr_obj page = ADD(menu.canvas, "page", (tr_stack));
    ADD(page, "jump", (tr_rebind_button, .action = tr_intern("jump")));
    ADD(page, "reset", (tr_button, .reset_controls = true, .back = true));
    menu_tap("enter");
    menu_tap("down");
    assert_string_equal(jump_key(), "down");
    assert_string_equal(menu_focus(), "jump");

    click("jump");
    menu_tap("escape");
    assert_string_equal(jump_key(), "down");
    menu_tap("escape");
    assert_string_equal(jump_key(), "space");
}

static void while_the_app_is_paused_only_what_needs_no_tick_can_be_used(void **state) {
    start();
    const tr_obj page = menu_page("page", "plain");
    ADD(page, "hints", (tr_toggle, .setting = tr_intern("hints")));
    ADD(page, "resume", (tr_button, .action = tr_intern("jump")));
    tr_app_set_paused(menu.app, true);
    click("plain");
    click("hints");
    assert_false(tr_setting_bool(menu.app, "hints"));
    click("resume");
    assert_true(tr_app_pressed(menu.app, "jump"));
    tr_app_set_paused(menu.app, false);
    menu_steps(2);
    assert_heard("");
}

static test_heard hear_tap(const char *control) {
    enum { FRAMES = TR_AUDIO_LOOPBACK_RATE / 10 };
    static float samples[2][2 * FRAMES];
    menu_tap(control);
    for (int i = 0; i < 2; i++) tr_audio_render(tr_app_audio(menu.app), samples[i], FRAMES);
    return test_hear(samples[0], FRAMES);
}

static void the_themes_sounds_are_heard_even_while_the_app_is_paused(void **state) {
    menu_start((tr_app_options){.clock = &menu_clock});
    tr_app_open_audio(menu.app, TR_AUDIO_LOOPBACK);
    test_write_tone("game/focus.wav", (test_tone){.hertz = {600}, .seconds = 0.15});
    test_write_tone("game/press.wav", (test_tone){.hertz = {1200}, .seconds = 0.15});
    tr_add(menu.w, menu.canvas, tr_theme, .focus_sound = tr_sound_at("focus.wav"),
           .press_sound = tr_sound_at("press.wav"));
    ADD(menu_page("page", "a"), "b", (tr_button, .reset_controls = true));
    assert_silent(hear_tap("x"));
    assert_about(hear_tap("down").hertz, 600, 20);
    tr_app_set_paused(menu.app, true);
    assert_about(hear_tap("enter").hertz, 1200, 20);
}

// ---- Scripts and recordings ----

static void add_form(void) {
    const tr_obj page = ADD(menu.canvas, "page", (tr_panel)(tr_stack)(tr_scroll));
    const tr_obj dialog = menu_page("dialog", "close");
    tr_mut(menu.w, dialog, tr_panel)->modal = true;
    tr_mut(menu.w, tr_find(menu.w, "close"), tr_button)->hide = dialog;
    tr_set_active(menu.w, dialog, false);
    ADD(page, "go", (tr_button, .show = dialog));
    ADD(page, "size", (tr_slider));
    ADD(page, "on", (tr_toggle));
    ADD(page, "name", (tr_text_field));
    menu_add_options(ADD(page, "tool", (tr_choice)), (const char *const[]){"spoon", "drill", NULL});
}

static void a_script_uses_widgets_by_name_and_is_told_where_it_cannot(void **state) {
    const char *script = "1 ui size 0.25\n2 ui on\n3 ui tool \"drill\"\n4 ui name \"Ada\"\n"
                         "5 ui sise 1\n6 ui tool \"fork\"\n7 ui go\n8 ui on\n";
    menu_start((tr_app_options){.input = test_write_text("form.input", script)});
    add_form();
    test_log_capture();
    menu_steps(8);
    assert_heard("change size 0.25;change on 1;change tool 1;change name 0;press go;");
    assert_contains(test_log_text(), "form.input:5: no control called \"sise\" is showing");
    assert_contains(test_log_text(), "\"size\"");
    assert_contains(test_log_text(), "form.input:6: the widget \"tool\" takes one of its options");
    assert_contains(test_log_text(), "form.input:8: the widget \"on\" takes no input now");
    assert_int_equal(tr_app_report_of(menu.app).failed_lines, 3);
}

static void play_at_random(test_random *random) {
    static const char *const controls[] = {"down", "right", "enter", "backspace", "mouse.left", "mouse.left"};
    const uint32_t what = test_random_below(random, TR_COUNT(controls) + 2);
    const float x = test_random_float(random, 240, 400), y = test_random_float(random, 100, 260);
    if (what < TR_COUNT(controls))
        menu_push(controls[what], (float)test_random_below(random, 2));
    else if (what == TR_COUNT(controls))
        menu_point(tr_v2(x, y));
    else
        menu_type("é");
}

static void play_rewinds_and_replays_exactly_in_another_window_and_language(void **state) {
    enum { STEPS = 300 };
    static uint64_t hashes[STEPS];
    const char *path = test_scratch_path("form.rec");
    int events = 0;
    for (uint64_t seed = 0; seed < (uint64_t)test_iterations(2); seed++) {
        test_random random = {seed};
        menu_start((tr_app_options){.check_rewind = seed % 2 ? 0 : 2});
        add_form();
        assert_non_null(tr_app_record(menu.app, &(tr_recorder_options){.path = path, .key_interval = 50}, NULL));
        for (int step = 0; step < STEPS; step++) {
            play_at_random(&random);
            hashes[step] = tr_hash(menu.w);
        }
        events += menu_ears()->events;
        menu_steps(1);

        start();
        menu_resize(211, 977);
        tr_setting_set_text(menu.app, "language", "zh");
        tr_recording *recording = tr_recording_open(path, NULL);
        assert_non_null(tr_app_replay(menu.app, recording, true, NULL));
        for (int step = 0; step < STEPS; step++) {
            menu_push("enter", (float)(step % 2)); // a viewer's keys work no widget
            assert_int_equal(tr_hash(menu.w), hashes[step]);
        }
        menu_stop(NULL);
        tr_recording_close(recording);
    }
    assert_true(events > 30);
}

static void one_page_rebinds_and_resets_each_players_controls(void **state) {
    start();
    const tr_obj page = ADD(menu.canvas, "page", (tr_stack));
    const tr_obj column = ADD(page, "second", (tr_stack)(tr_controlled, .player = 1));
    ADD(column, "jump", (tr_rebind_button, .action = tr_intern("jump")));
    ADD(column, "reset", (tr_button, .reset_controls = true));
    click("jump");
    menu_tap("k");
    assert_string_equal(tr_app_control(menu.app, 1, "jump", TR_KEYBOARD, 0).name, "k");
    assert_string_equal(jump_key(), "space");
    click("reset");
    assert_null(tr_app_control(menu.app, 1, "jump", TR_KEYBOARD, 0).name);
    assert_heard("press reset;");
}

static void text_for_what_shows_none_is_warned_of(void **state) {
    start();
    test_log_capture();
    tr_ui_set_text(menu.w, TR_NO_OBJ, "gone");
    tr_ui_set_text(menu.w, ADD(menu.canvas, "box", (tr_panel)), "lost");
    assert_string_equal(test_log_text(), "warn: tr_ui_set_text: \"box\" is neither a label nor a control\n");
}

TEST_MAIN(MENU_TEST(text_for_what_shows_none_is_warned_of),
          MENU_TEST(one_page_rebinds_and_resets_each_players_controls),
          MENU_TEST(a_command_is_dropped_unless_its_player_could_have_used_the_widget),
          MENU_TEST(a_commands_value_is_brought_into_the_widgets_range),
          MENU_TEST(a_canvas_acts_for_the_player_who_controls_it), MENU_TEST(text_of_any_length_can_be_set),
          MENU_TEST(a_pause_menu_needs_no_code_and_has_the_input_alone),
          MENU_TEST(a_button_that_restores_is_disabled_while_its_slot_is_empty),
          MENU_TEST(controls_change_settings_and_leave_the_world_alone),
          MENU_TEST(a_control_with_the_wrong_setting_is_disabled_and_says_why),
          MENU_TEST(a_key_is_rebound_and_reset_and_the_menu_does_not_hear_it_meanwhile),
          MENU_TEST(while_the_app_is_paused_only_what_needs_no_tick_can_be_used),
          MENU_TEST(the_themes_sounds_are_heard_even_while_the_app_is_paused),
          MENU_TEST(a_script_uses_widgets_by_name_and_is_told_where_it_cannot),
          MENU_TEST(play_rewinds_and_replays_exactly_in_another_window_and_language))
