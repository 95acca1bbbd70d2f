// The way from devices to actions, with no window: players, the filter, typing and rebinding.
#include "app/app.h"
#include "app/rig.h"
#include "support/log.h"

#define ONE_PLAYER \
    "\"input\": {\"jump\": [\"space\", \"w\", \"pad.south\"], \"confirm\": [\"space\", \"enter\"]," \
    "\"fire\": [\"x\", \"mouse.left\", \"pad.right_trigger\"]," \
    "\"move\": {\"negative\": \"a\", \"positive\": [\"d\", \"pad.left_x\"]}," \
    "\"aim\": {\"positive\": \"pad.right_x\", \"radial\": true, \"dead_zone\": 0.5}}"
#define TWO_PLAYERS ONE_PLAYER ", \"local_players\": [{}, {\"jump\": \"up\"}]"

static const char *const directions[] = {"jump", "confirm", "fire", "move-", "move+", "aim-", "aim+"};
static const char *const actions[] = {"jump", "confirm", "fire", "move", "aim"};

static tr_app *start(const char *settings, const char *script) {
    return rig_start(settings, script, (tr_app_options){.headless = true, .steps = UINT32_MAX});
}

static void run_to(uint64_t step) {
    while (tr_app_steps(rig.app) < step) assert_true(tr_app_update(rig.app));
}

static const tr_input *input_of(int player) {
    return tr_input_of(tr_app_world(rig.app), player);
}

static tr_action_state pad_of(int player) {
    return tr_app_action(rig.app, player, TR_HAS_PAD);
}

static float value_at(uint64_t step, int player, const char *action) {
    run_to(step);
    return tr_axis(input_of(player), action);
}

static const char *controls_of(int player, const char *action) {
    const char *list = "", *name;
    for (tr_input_device device = TR_KEYBOARD; device <= TR_GAMEPAD; device++)
        for (int i = 0; (name = tr_app_control(rig.app, player, action, device, i).name); i++)
            list = test_format("%s%s%s", list, *list ? " " : "", name);
    return list;
}

// ---- Gamepads and players ----

static void the_dead_zone_is_the_players_unless_the_action_has_its_own(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 hold pad.left_x 0.25\n2 hold pad.left_x -0.625\n"
                                    "4 hold pad.right_x 0.45\n5 hold pad.right_y 0.6");
    assert_true(value_at(1, 0, "move") == 0 && value_at(2, 0, "move") == -0.5f);
    tr_setting_set_number(app, "dead_zone", 0);
    assert_true(value_at(3, 0, "move") == -0.625f && value_at(4, 0, "aim") == 0);
    assert_float_equal(value_at(5, 0, "aim"), 0.3f, 1e-6f); // half of the way past a round zone, at 3 to 4
}

static void each_player_has_their_own_keys_and_gamepad(void **state) {
    start(TWO_PLAYERS, "1 hold up\n2 release up\n2 hold w\n3 release w\n3 @1 hold pad.south\n4 @1 unplug");
    assert_true(value_at(1, 0, "jump") == 0 && value_at(1, 1, "jump") == 1);
    assert_true(value_at(2, 0, "jump") == 1 && value_at(2, 1, "jump") == 0);
    assert_true(value_at(3, 0, "jump") == 0 && value_at(3, 1, "jump") == 1);
    assert_true(pad_of(1).pressed && !tr_held(input_of(0), TR_HAS_PAD));
    assert_true(value_at(4, 1, "jump") == 0 && pad_of(1).released);
    assert_true(tr_held(input_of(1), TR_CONNECTED));
}

static void a_spare_gamepad_takes_an_empty_seat_when_it_is_used(void **state) {
    start(ONE_PLAYER ", \"local_players\": 2",
          "1 plug\n1 @1 plug\n1 @2 hold pad.south\n2 @1 unplug\n3 @2 hold pad.left_x");
    assert_true(value_at(1, 0, "jump") == 0 && value_at(1, 1, "jump") == 0 && value_at(1, 2, "jump") == 0);
    assert_true(value_at(2, 1, TR_CONNECTED) == 0);
    assert_true(value_at(3, 1, TR_CONNECTED) == 1 && value_at(3, 1, "move") == 1);
}

static void players_who_trade_gamepads_lose_none_and_inherit_no_press(void **state) {
    tr_app *app = start(TWO_PLAYERS, "1 hold pad.south\n1 @1 plug nintendo\n3 hold pad.left_x");
    run_to(1);
    tr_app_swap_pads(app, 0, 1);
    for (int player = 0; player < 2; player++)
        assert_true(value_at(2, player, "jump") == 0 && !pad_of(player).released);
    assert_true(value_at(3, 0, "move") == 0 && value_at(3, 1, "move") == 1);
    assert_string_equal(tr_app_control(app, 0, "jump", TR_GAMEPAD, 0).label, "B");
}

static void a_prompt_follows_the_device_that_was_used_last(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 plug playstation\n2 tap pad.north\n3 tap q");
    static const char *const labels[] = {"Space", "Cross", "Space"};
    for (size_t i = 0; i < TR_COUNT(labels); i++) {
        run_to(i + 1);
        assert_string_equal(tr_app_prompt(app, "jump"), labels[i]);
    }
    assert_string_equal(tr_app_control(app, 0, "move-", TR_GAMEPAD, 0).label, "Left Stick Left");
}

static void the_captured_mouse_turns_the_view_short_of_straight_up(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 motion 100 0\n2 motion 100 50\n3 motion 0 5000");
    run_to(1);
    tr_app_capture_pointer(app, true);
    run_to(2);
    assert_float_equal(tr_view_angles(input_of(0)).x, -0.2f, 1e-6f);
    assert_float_equal(tr_view_angles(input_of(0)).y, -0.1f, 1e-6f);
    tr_setting_set_bool(app, "mouse.invert", true);
    run_to(3);
    assert_true(tr_view_angles(input_of(0)).y > 1.56f && tr_view_angles(input_of(0)).y < TR_PI / 2);
}

static void the_mouse_turns_the_view_on_from_where_a_rewind_has_left_it(void **state) {
    tr_app *app = start("\"history\": 9", "2 motion 100 0\n3 motion 500 50\n5 motion 100 0");
    tr_app_capture_pointer(app, true);
    const tr_obj camera = tr_spawn_with(tr_app_world(app), NULL, (tr_orbit));
    run_to(3);
    assert_true(tr_rewind(tr_app_world(app), 1));
    for (int step = 4; step <= 5; step++) {
        run_to((uint64_t)step);
        assert_float_equal(tr_get(tr_app_world(app), camera, tr_orbit)->yaw, -0.2f * (float)(step - 3), 1e-6f);
        assert_float_equal(tr_view_angles(input_of(0)).y, 0, 0);
    }
}

// ---- The filter ----

static bool take_all(tr_app *app, const tr_device_event *event) {
    return true;
}

static void the_game_hears_a_release_just_if_it_heard_the_press(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 hold d\n2 release d\n2 hold space\n2 hold pad.left_x 0.8\n"
                                    "3 hold pad.left_x 1\n4 release space\n4 hold pad.left_x -1");
    assert_true(value_at(1, 0, "move") == 1);
    app->devices.filter = take_all;
    assert_true(value_at(2, 0, "move") == 0);
    app->devices.filter = NULL;
    assert_true(value_at(3, 0, "move") == 0 && value_at(4, 0, "move") == -1);
    assert_true(rig.presses == 0 && rig.releases == 0);
}

// ---- Typing ----

TR_STRUCT(Field, (char, text[48]) (int32_t, enters));
static void edit(tr_world *w, tr_obj o, Field *self, const tr_input *input) {
    tr_each_command (input, tr_typed, typed) {
        tr_typed_edit(typed, self->text, sizeof self->text);
        self->enters += typed->kind == TR_TYPED_ENTER;
    }
}
TR_COMPONENT(Field, .on_input = edit);

static const Field *typed_by(uint64_t step) {
    tr_world *w = tr_app_world(rig.app);
    if (tr_app_steps(rig.app) == 0) {
        tr_add(w, tr_find(w, "runner"), Field);
        tr_app_start_typing(rig.app, 0);
    }
    run_to(step);
    return tr_get(w, tr_find(w, "runner"), Field);
}

static void typing_takes_the_keyboard_until_enter(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 tap space\n1 text \"a #é\"\n2 tap backspace\n"
                                    "3 compose \"ni hao\"\n3 tap backspace\n3 tap enter\n4 text \"你好\"\n"
                                    "5 hold enter\n6 tap space");
    assert_string_equal(typed_by(1)->text, "a #é");
    assert_string_equal(typed_by(3)->text, "a #");
    assert_string_equal(tr_app_composition(app), "ni hao");
    assert_string_equal(typed_by(4)->text, "a #你好");
    assert_string_equal(tr_app_composition(app), "");
    assert_true(typed_by(5)->enters == 1 && !tr_app_typing(app));
    assert_true(rig.presses == 0 && value_at(5, 0, "confirm") == 0);
    run_to(6);
    assert_int_equal(rig.presses, 1);
}

static void a_paste_comes_on_one_line_in_whole_characters(void **state) {
    start(ONE_PLAYER, "1 text \"a\\r\\nb\\u0007\\tc一二三四五六七八九十一二三四五六\\r\\n\"");
    assert_string_equal(typed_by(1)->text, "a b c一二三四五六七八九十一二三四");
}

// ---- Rebinding ----

static void a_rebinding_takes_the_next_press_which_the_game_never_hears(void **state) {
    tr_app *app = start(ONE_PLAYER, "1 hold space\n3 hold k\n4 release space\n4 release k\n5 hold k");
    run_to(1);
    assert_true(tr_app_rebind(app, &(tr_rebind){.action = "jump"}));
    assert_true(value_at(2, 0, "jump") == 0 && tr_app_rebinding(app).waiting);
    assert_true(value_at(3, 0, "jump") == 0 && !tr_app_rebinding(app).waiting && !tr_app_rebinding(app).cancelled);
    assert_string_equal(controls_of(0, "jump"), "k pad.south");
    assert_true(value_at(5, 0, "jump") == 1);
}

static void a_rebinding_can_be_cancelled_in_four_ways(void **state) {
    static const char *const scripts[] = {"9 tap escape", "9 tap k", "9 blur", "9 hold pad.left_y 0.4"};
    for (size_t i = 0; i < TR_COUNT(scripts); i++) {
        tr_app *app = start(ONE_PLAYER, scripts[i]);
        tr_app_rebind(app, &(tr_rebind){.action = "jump", .device = TR_GAMEPAD});
        const uint64_t end = i == 3 ? 600 : 9;
        run_to(end - 1);
        assert_true(tr_app_rebinding(app).waiting);
        run_to(end);
        assert_true(tr_app_rebinding(app).cancelled && !tr_app_rebinding(app).waiting);
        assert_string_equal(controls_of(0, "jump"), "space w pad.south");
    }
}

static void only_a_players_own_gamepad_answers_their_rebinding(void **state) {
    tr_app *app = start(TWO_PLAYERS, "1 @1 plug\n1 tap pad.north\n2 @1 tap pad.left_y-");
    tr_app_rebind(app, &(tr_rebind){.action = "jump", .player = 1, .device = TR_GAMEPAD});
    run_to(2);
    assert_string_equal(controls_of(1, "jump"), "up pad.left_y-");
    assert_string_equal(controls_of(0, "jump"), "space w pad.south");
}

static void a_control_that_is_taken_leaves_its_action_another(void **state) {
    tr_app *app = start(TWO_PLAYERS, NULL);
    assert_true(tr_app_bind(app, &(tr_rebind){.action = "fire"}, "a"));
    assert_string_equal(tr_app_rebinding(app).taken_from, "move-");
    assert_string_equal(controls_of(0, "move-"), "x pad.left_x-");

    tr_app_bind(app, &(tr_rebind){.action = "fire"}, "up");
    assert_int_equal(tr_app_rebinding(app).taken_from_player, 1);
    assert_string_equal(controls_of(1, "jump"), "a pad.south");

    tr_app_bind(app, &(tr_rebind){.action = "jump"}, "enter"); // these two share a key in troupe.json
    tr_app_bind(app, &(tr_rebind){.action = "fire", .add = true, .share = true}, "space");
    assert_string_equal(controls_of(0, "confirm"), "space enter");
    assert_string_equal(controls_of(0, "fire"), "up space pad.right_trigger");
    tr_app_bind(app, &(tr_rebind){.action = "fire", .device = TR_KEYBOARD}, NULL);
    assert_string_equal(controls_of(0, "fire"), "pad.right_trigger");
}

static void a_wrong_rebinding_warns_and_changes_nothing(void **state) {
    tr_app *app = start(ONE_PLAYER, NULL);
    test_log_capture();
    assert_false(tr_app_rebind(app, &(tr_rebind){.action = "jmup"}) || tr_app_rebind(app, &(tr_rebind){0}));
    assert_false(tr_app_rebind(app, &(tr_rebind){.action = "jump", .player = 1}));
    assert_false(tr_app_bind(app, &(tr_rebind){.action = "jump"}, "pad.left_x"));
    test_log_release();
    assert_contains(test_log_text(), "did you mean \"jump\"");
    assert_contains(test_log_text(), "player 1 has no controls");
    assert_contains(test_log_text(), "needs a + or a -");
    assert_false(tr_app_rebinding(app).waiting);
    assert_string_equal(controls_of(0, "jump"), "space w pad.south");
}

// ---- Any order of events ----

enum { DEVICES = 4 }; // the keyboard, and three pads for two players
static const char *const keys[] = {"space", "w", "enter", "x", "a", "d", "up", "escape", "mouse.left"};
static const char *const pad_controls[] = {"pad.south", "pad.right_trigger", "pad.left_x", "pad.right_x",
                                           "pad.right_y"};
static test_random dice;
static float pushed[DEVICES][TR_CONTROL_COUNT];

#define ANY(array) (array)[test_random_below(&dice, TR_COUNT(array))]

static tr_control control_called(const char *name) {
    tr_control control = 0;
    assert_true(tr_control_find(&(tr_spelling){.word = name}, &control));
    return control;
}

static void move(uint64_t device, tr_control control, float value) {
    const bool repeat = !device && value != 0 && pushed[device][control] != 0;
    pushed[device][control] = value;
    tr_app_take_event(rig.app, &(tr_device_event){.control = control, .value = value, .pad = device, .repeat = repeat});
}

static void report(tr_device_event_kind kind, uint64_t pad) {
    tr_app_take_event(rig.app, &(tr_device_event){.kind = kind, .pad = pad, .identity = pad});
}

static void move_any(uint64_t device) {
    static const float travel[] = {0, 0, 0.1f, 0.4f, 1};
    const tr_control control = control_called(device ? ANY(pad_controls) : ANY(keys));
    const float value = tr_control_is_axis(control) ? ANY(travel) : (float)test_random_below(&dice, 2);
    move(device, control, tr_control_is_stick(control) && test_random_below(&dice, 2) ? -value : value);
}

static bool take_some(tr_app *app, const tr_device_event *event) {
    if (test_random_below(&dice, 16) == 0) tr_app_release_controls(app);
    return test_random_below(&dice, 3) == 0;
}

static void do_anything(tr_app *app) {
    const uint64_t pad = 1 + test_random_below(&dice, DEVICES - 1);
    const int player = test_random_int(&dice, 0, 1);
    const char *direction = ANY(directions);
    switch (test_random_below(&dice, 40)) {
    case 0:
    case 1: report(TR_DEVICE_PAD_ADDED, pad); break;
    case 2: report(TR_DEVICE_PAD_REMOVED, pad); break;
    case 3: tr_app_swap_pads(app, 0, 1); break;
    case 4: tr_app_rebind(app, &(tr_rebind){.action = direction, .player = player, .add = pad == 1}); break;
    case 5: tr_app_reset_controls(app, player, direction); break;
    case 6: tr_app_start_typing(app, player); break;
    case 7: tr_app_stop_typing(app); break;
    case 8: app->devices.filter = player ? take_some : NULL; break;
    case 9: tr_app_set_paused(app, player); break;
    case 10: run_to(tr_app_steps(app) + 1); break;
    default: move_any(player ? pad : 0);
    }
}

// In one of three ways: the focus goes, the hands come off, or the keys come up and the pads are pulled out.
static void let_go_somehow(void) {
    const uint32_t way = test_random_below(&dice, 3);
    if (way == 0) report(TR_DEVICE_FOCUS_LOST, 0);
    for (uint64_t device = 0; way > 0 && device < DEVICES; device++) {
        if (device && way == 2) report(TR_DEVICE_PAD_REMOVED, device);
        for (tr_control control = 0; control < TR_CONTROL_COUNT; control++)
            if (pushed[device][control] != 0) move(device, control, 0);
    }
    memset(pushed, 0, sizeof pushed);
}

// Presses that came faster than ticks are still owed to one each.
static void run_until_quiet(tr_app *app) {
    tr_app_set_paused(app, false);
    for (bool busy = true; busy;) {
        run_to(tr_app_steps(app) + 1);
        busy = false;
        for (size_t i = 0; i < app->input.actions.count; i++) busy |= app->input.actions.at[i].changes.count > 0;
    }
}

static void assert_as_new(tr_app *app) {
    app->devices.filter = NULL;
    tr_app_stop_typing(app);
    for (int player = 0; player < 2; player++) tr_app_reset_controls(app, player, NULL);
    for (int player = 0; player < 2; player++)
        for (size_t i = 0; i < TR_COUNT(actions); i++)
            assert_true(tr_binding_lists_same(&app->devices.players[player].bindings.actions.at[i].bindings,
                                              &rig.config->bindings[player].actions.at[i].bindings));
    move(0, control_called("w"), 1);
    assert_true(value_at(tr_app_steps(app) + 1, 0, "jump") == 1);
}

static void nothing_sticks_whatever_came_before(void **state) {
    tr_app *app = start(TWO_PLAYERS, NULL);
    dice = (test_random){11};
    int rounds_with_a_hold = 0;
    for (int round = 0; round < test_iterations(300); round++) {
        for (int left = test_random_int(&dice, 1, 80); left > 0; left--) do_anything(app);
        run_until_quiet(app);
        bool held = false;
        for (size_t i = 0; i < 2 * TR_COUNT(actions); i++) held |= tr_held(input_of((int)i % 2), actions[i / 2]);
        rounds_with_a_hold += held;

        let_go_somehow();
        run_until_quiet(app);
        for (size_t i = 0; i < 2 * TR_COUNT(actions); i++)
            if (tr_held(input_of((int)i % 2), actions[i / 2])) fail_msg("round %d: %s sticks", round, actions[i / 2]);
        if (round % 4 == 0) assert_as_new(app);
    }
    assert_true(rounds_with_a_hold > test_iterations(300) / 3);
}

TEST_MAIN(RIG_TEST(the_dead_zone_is_the_players_unless_the_action_has_its_own),
          RIG_TEST(each_player_has_their_own_keys_and_gamepad),
          RIG_TEST(a_spare_gamepad_takes_an_empty_seat_when_it_is_used),
          RIG_TEST(players_who_trade_gamepads_lose_none_and_inherit_no_press),
          RIG_TEST(a_prompt_follows_the_device_that_was_used_last),
          RIG_TEST(the_captured_mouse_turns_the_view_short_of_straight_up),
          RIG_TEST(the_mouse_turns_the_view_on_from_where_a_rewind_has_left_it),
          RIG_TEST(the_game_hears_a_release_just_if_it_heard_the_press),
          RIG_TEST(typing_takes_the_keyboard_until_enter), RIG_TEST(a_paste_comes_on_one_line_in_whole_characters),
          RIG_TEST(a_rebinding_takes_the_next_press_which_the_game_never_hears),
          RIG_TEST(a_rebinding_can_be_cancelled_in_four_ways),
          RIG_TEST(only_a_players_own_gamepad_answers_their_rebinding),
          RIG_TEST(a_control_that_is_taken_leaves_its_action_another),
          RIG_TEST(a_wrong_rebinding_warns_and_changes_nothing), RIG_TEST(nothing_sticks_whatever_came_before))
