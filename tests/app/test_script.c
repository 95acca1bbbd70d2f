// Input scripts.
#include "app/rig.h"
#include "support/log.h"

#define ACTIONS "\"input\": {\"jump\": [], \"move\": []}"

TR_STRUCT(UseItem, (int32_t, slot, .max = 9) (float, power, .init = 2) (char, note[16]));
TR_STRUCT(Heard, (int32_t, commands) (UseItem, last) (float, move) (tr_vec2, angles));

TR_STRUCT(SecondPlayer);
static void listen(tr_world *w, tr_obj obj, SecondPlayer *self, const tr_input *first) {
    (void)obj, (void)self;
    const tr_input *input = tr_input_for(first, 1);
    Heard *heard = tr_single(w, Heard);
    heard->move = tr_axis(input, "move");
    heard->angles = tr_view_angles(input);
    tr_each_command (input, UseItem, use) {
        heard->commands++;
        heard->last = *use;
    }
}
TR_COMPONENT(SecondPlayer, .on_input = listen);

static const Heard *start_listening(const char *script) {
    tr_world *w = tr_app_world(rig_start(ACTIONS, script, (tr_app_options){.headless = true}));
    tr_add(w, tr_spawn(w, NULL), SecondPlayer);
    return tr_get_single(w, Heard);
}

static const Heard *heard_after_step(void) {
    tr_app_update(rig.app);
    return tr_get_single(tr_app_world(rig.app), Heard);
}

static void a_change_lands_on_its_tick_and_holds(void **state) {
    (void)state;
    rig_start(ACTIONS, "1 move -0.5\n3 jump 1\n5 jump 0\n7 end\n", (tr_app_options){.headless = true});
    rig_finish();
    assert_int_equal(rig.ticks, 7);
    for (int tick = 1; tick <= 7; tick++) {
        assert_true(rig.seen[tick].move == -0.5f);
        assert_int_equal(rig.seen[tick].pressed, tick == 3);
        assert_int_equal(rig.seen[tick].held, tick == 3 || tick == 4);
        assert_int_equal(rig.seen[tick].released, tick == 5);
    }
}

static void a_script_loads_as_people_type_it(void **state) {
    (void)state;
    rig_start(ACTIONS,
              "\xef\xbb\xbftroupe 1\r\n# a \"comment\r\n\r\n  004\tjump\u3000+1.0# 跳 \"\r\n4 jump 0\r\n2\u00a0move .5",
              (tr_app_options){.headless = true});
    rig_finish();
    assert_int_equal(rig.ticks, 4);
    assert_true(rig.seen[1].move == 0 && rig.seen[2].move == 0.5f);
    assert_true(rig.seen[4].pressed && rig.seen[4].released && !rig.seen[4].held);
}

static void a_limit_on_steps_wins_over_the_end_of_the_script(void **state) {
    (void)state;
    for (uint64_t steps = 2; steps < 10; steps += 6) {
        rig_start(ACTIONS, "5 jump 1", (tr_app_options){.headless = true, .steps = steps});
        rig_finish();
        assert_int_equal(rig.ticks, steps);
    }
}

static void an_empty_script_warns_and_runs_no_tick(void **state) {
    (void)state;
    test_log_capture();
    rig_start(ACTIONS, "# nothing", (tr_app_options){.headless = true});
    test_log_release();
    assert_contains(test_log_text(), "play.input: this script has no input");
    rig_finish();
    assert_int_equal(rig.ticks, 0);
}

static void other_players_the_pointer_and_view_angles_can_be_scripted(void **state) {
    (void)state;
    start_listening("1 @1 move 1\n1 pointer 1.5 -2\n1 @1 view 0.25 0.5\n2 end");
    heard_after_step();
    const Heard *heard = heard_after_step();
    assert_true(heard->move == 1 && heard->angles.x == 0.25f && heard->angles.y == 0.5f);
    assert_true(rig.seen[2].move == 0 && rig.seen[2].pointer.x == 1.5f && rig.seen[2].pointer.y == -2);
}

static void a_command_reaches_one_tick_even_across_a_pause(void **state) {
    (void)state;
    start_listening("1 @1 command UseItem {\"slot\": 3, \"note\": \"a \\\" # b\"} # why\n3 @1 command UseItem\n9 end");
    const Heard *heard = heard_after_step();
    assert_true(heard->commands == 1 && heard->last.slot == 3 && heard->last.power == 2);
    assert_string_equal(heard->last.note, "a \" # b");
    assert_int_equal(heard_after_step()->commands, 1);

    tr_app_set_paused(rig.app, true);
    assert_int_equal(heard_after_step()->commands, 1);
    tr_app_set_paused(rig.app, false);
    heard = heard_after_step();
    assert_true(heard->commands == 2 && heard->last.slot == 0);
}

static void a_game_that_binds_nothing_takes_any_action(void **state) {
    (void)state;
    rig_start("", "1 jump 1", (tr_app_options){.headless = true});
    rig_finish();
    assert_int_equal(rig.presses, 1);
}

static void an_action_wins_over_a_verb_of_its_name(void **state) {
    (void)state;
    rig_start("\"input\": {\"view\": \"v\"}", "1 view 1", (tr_app_options){.headless = true});
    rig_finish();
    assert_true(tr_app_held(rig.app, "view"));
}

static void a_verb_wins_where_more_than_a_value_follows(void **state) {
    (void)state;
    rig_start("\"input\": {\"click\": \"mouse.left\"}", "1 click\u3000 640\u00a0360 # the middle\n2 click 0.5 \n",
              (tr_app_options){.headless = true});
    tr_app_update(rig.app);
    assert_true(tr_app_pressed(rig.app, "click") && !tr_app_held(rig.app, "click"));
    rig_finish();
    assert_true(tr_app_axis(rig.app, "click") == 0.5f);
}

static void a_wrong_line_gives_its_place_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *line;
        int column;
        const char *cause;
    } cases[] = {
        {"30 jmup 1", 4, "did you mean \"jump\""},
        {"30 poniter 1 2", 4, "did you mean \"pointer\""},
        {"30 %s%n 1", 4, "\"%s%n\""},
        {"jump 30 1", 1, "expected a tick"},
        {"-1 jump 1", 1, "expected a tick"},
        {"1.5 jump 1", 1, "expected a tick"},
        {"99999999999999999999 jump 1", 1, "expected a tick"},
        {"0 jump 1", 1, "the first tick is 1"},
        {"30", 3, "expected an action"},
        {"30 jump # 1", 9, "expected a value"},
        {"30\u3000jump 0,5", 9, "not \"0,5\""},
        {"30 jump nan", 9, "expected a value"},
        {"30 jump 1e99", 9, "expected a value"},
        {"30 jump 1 1", 11, "the end of the line"},
        {"30 @256 jump 1", 4, "@0 to @255"},
        {"30 pointer 1", 13, "the y"},
        {"30 command", 11, "the name of a struct"},
        {"30 command UseIten", 12, "did you mean \"UseItem\""},
        {"30 command UseItem {\"solt\": 1}", 21, "did you mean \"slot\""},
        {"30 command UseItem {\"slot\": 10}", 29, "9"},
        {"30 command UseItem {\"slot\" 1}", 28, ""},
        {"30 tap spcae", 8, "did you mean \"space\""},
        {"30 tap jump", 8, "is an action: name one of its keys, or set it as in \"30 jump 1\""},
        {"30 tap ctrl+z", 8, "never a chord"},
        {"30 tap mouse1", 8, "\"mouse.left\""},
        {"30 tap KEY_SPACEBAR", 8, "such as \"space\""},
        {"30 @1 hold space", 12, "only a gamepad's"},
        {"30 hold pad.left_trigger -1", 26, "from 0 to 1"},
        {"30 plug sega", 9, "xbox, playstation or nintendo"},
        {"30 click 4", 11, "the y in pixels"},
        {"30 text hello", 9, "text in double quotes"},
        {"30 text \"a # b", 9, "no closing quote"},
        {"30 ui volume loud", 14, "a number, or text"},
        {"troupe 2", 8, "version 2"},
    };
    rig_start(ACTIONS, NULL, (tr_app_options){.headless = true});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = test_write_text("bad.input", test_format("1 jump 1\n%s\n", cases[i].line));
        tr_error error;
        assert_null(tr_app_create(rig.config, &(tr_app_options){.headless = true, .input = path}, &error));
        assert_contains(error.message, cases[i].cause);
        assert_string_equal(test_format("%s:%d:%d %s", error.file, error.line, error.column, cases[i].line),
                            test_format("%s:2:%d %s", path, cases[i].column, cases[i].line));
    }
}

TEST_MAIN(RIG_TEST(a_change_lands_on_its_tick_and_holds), RIG_TEST(a_script_loads_as_people_type_it),
          RIG_TEST(a_limit_on_steps_wins_over_the_end_of_the_script), RIG_TEST(an_empty_script_warns_and_runs_no_tick),
          RIG_TEST(other_players_the_pointer_and_view_angles_can_be_scripted),
          RIG_TEST(a_command_reaches_one_tick_even_across_a_pause),
          RIG_TEST(a_game_that_binds_nothing_takes_any_action), RIG_TEST(an_action_wins_over_a_verb_of_its_name),
          RIG_TEST(a_verb_wins_where_more_than_a_value_follows), RIG_TEST(a_wrong_line_gives_its_place_and_cause))
