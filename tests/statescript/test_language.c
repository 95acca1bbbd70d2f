// What each kind of line does, errors, live edits, and random scripts.
#include "scene/carry.h"
#include "statescript/graph.h"
#include "support/log.h"
#include "support/world.h"

#include <troupe/troupe.h>
#include <troupe/unstable/assets.h>

TR_ENUM(Mood, CALM, ANGRY = 4);
TR_STRUCT(Body,
    (float,   speed, .init = 5, .min = 0, .max = 100)
    (int8_t,  small)
    (bool,    can_move, .init = true)
    (Mood,    mood)
    (tr_vec2, size)
    (float,   slots[3])
    (char,    label[8])
    (tr_obj,  friend)
);
TR_COMPONENT(Body);
TR_STRUCT(Stunned, (float, strength));
TR_COMPONENT(Stunned);
TR_STRUCT(Score, (int32_t, points));
TR_STRUCT(Hit, (float, amount) (tr_obj, by));

TR_STRUCT(Say, (double, number));
static void say(tr_world *world, tr_obj o, Say *self) {
    trace("%g", self->number);
}
TR_NODE(Say, .on_begin = say);

// A state that traces its two ends. `Open` counts those that are active.
TR_STRUCT(Mark, (int32_t, id));
TR_STRUCT(Open, (int32_t, count));
static void begin_mark(tr_world *world, tr_obj o, Mark *self) {
    tr_single(world, Open)->count++;
    trace("+%d", self->id);
}
static void end_mark(tr_world *world, tr_obj o, Mark *self) {
    tr_single(world, Open)->count--;
    trace("-%d", self->id);
    if (self->id == 99) tr_send(world, o, Hit);
}
TR_NODE(Mark, .on_begin = begin_mark, .on_end = end_mark);

TR_STRUCT(WindUp, (int32_t, ticks) (int32_t, result));
static bool wind_up(tr_world *world, tr_obj o, WindUp *self) {
    return ++self->result < self->ticks;
}
TR_NODE(WindUp, .waits = true, .on_tick = wind_up);

static tr_assets *assets;
static tr_prefabs *prefabs;
static tr_obj me;

// The file is a new one each time, so that the cache sees the change whatever the clock.
static void write_script(const char *name, const char *lines) {
    assert_int_equal(rename(test_write_text(".new", test_format("statescript 1\n%s", lines)), test_scratch_path(name)),
                     0);
}

static void tick(int count) {
    for (int i = 0; i < count; i++) tr_tick(w);
}

static int tear_down(void **state) {
    tear_down_world(state);
    tr_assets_destroy(assets);
    if (prefabs) tr_prefabs_release(prefabs);
    assets = NULL, prefabs = NULL;
    test_log_release();
    return 0;
}

static void prepare(const char *lines) {
    tear_down(NULL);
    restart((tr_world_options){.tick_rate = 10, .history = 8});
    tr_world_set_assets(w, assets = tr_assets_create(test_scratch_path(".")));
    write_script("a.states", lines);
    me = tr_spawn_with(w, "me", (tr_transform) (Body));
    tr_start_statescript(w, me, "a.states");
    test_log_capture();
}

// Runs the first tick, of a tenth of a second.
static void start(const char *lines) {
    prepare(lines);
    tr_error error;
    if (!tr_assets_check(assets, TR_TYPE(tr_statescript_file), tr_intern("a.states"), &error))
        fail_msg("%d:%d: %s\n%s", error.line, error.column, error.message, lines);
    tick(1);
}

static void edit(const char *lines) {
    write_script("a.states", lines);
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    tick(1);
}

// Each tick after the first ends with a bar.
static void expect(const char *lines, int ticks, const char *expected) {
    start(lines);
    for (int i = 1; i < ticks; i++) trace("|"), tick(1);
    assert_traced(expected);
    assert_string_equal(test_log_text(), "");
}

static void tap(const char *action) {
    tr_input_set(w, 0, action, 1);
    tr_input_set(w, 0, action, 0);
    tick(1);
}

static const Body *body(void) {
    return tr_get(w, me, Body);
}

// ---- The language ----

static void expressions_have_their_usual_meaning(void **state) {
    static const char *const CASES[][2] = {{"1 + 2 * 3 - 4 / 2", "5"},
                                           {"-7 % 3", "2"},
                                           {"1 / 0", "0"},
                                           {"1e300 * 1e300", "0"},
                                           {"2 - -1", "3"},
                                           {"not 1 > 2 and 0 or 3 != 3", "0"},
                                           {"1 or 0 and 0", "1"},
                                           {"length((3, 4) * 2)", "10"},
                                           {"(turn(atan2(1, 0)) * (2, 0)).y", "2"},
                                           {"clamp(7, 0, 5) + lerp(0, 10, .25)", "7.5"},
                                           {"ANGRY", "4"},
                                           {"self has Body and not self has Stunned", "1"},
                                           {"find(\"me\") == self and not none", "1"},
                                           {"Stunned.strength + self.missing", "0"},
                                           {"choose(0, rgb(1, 0, 0), rgb(0, .5, 0)).g", "0.5"},
                                           {"raycast(position, (0, 0, 7)).distance", "7"},
                                           {"aim.z", "-1"},
                                           {"min(1,\n  2)", "1"}};
    for (size_t i = 0; i < TR_COUNT(CASES); i++) expect(test_format("say %s", CASES[i][0]), 1, CASES[i][1]);
}

static void any_field_is_set_within_its_type_and_range(void **state) {
    start("Body.speed = 1000\nBody.small -= 500\nBody.can_move = false\nBody.mood = ANGRY\nBody.mood = 3\n"
          "Body.size = (1, 2, 3)\nBody.size.y *= 4\nBody.slots[2] = 9\nBody.label = \"a long \\\"name\\\"\"\n"
          "Body.friend = self\nBody.friend.Transform.position.x = 2\nScore.points += 2.6\nself.note = \"hi\"");
    assert_true(body()->speed == 100 && body()->small == -128 && !body()->can_move && body()->mood == ANGRY);
    assert_true(body()->size.x == 1 && body()->size.y == 8 && body()->slots[2] == 9);
    assert_string_equal(body()->label, "a long ");
    assert_at(tr_world_position(w, me), 2, 0, 0);
    assert_int_equal(tr_get_single(w, Score)->points, 3);
    assert_string_equal(tr_name_text(tr_variable_get(w, me, "note").text), "hi");
}

static void lines_run_in_order_and_wait_for_their_time(void **state) {
    expect("say 1\nwait 0.2\nsay 2\nwait 0\nsay 3", 4, "1 | | 2 | 3");
    expect("every 0.15: say 1", 7, "1 | 1 | | 1 | 1 | | 1");
    expect("timer t = 0.2\nwait until not t\nsay 1", 3, "| | 1");
    expect("var n = 0\nrepeat 9 until n == 3:\n  n += 1\n  say n\nrepeat 0: say 8\nsay 9", 1, "1 2 3 9");
    expect("var n = 2\nif n == 1: say 1\nelse if n == 2:\n\tsay 2\nelse: say 3\nsay 4", 1, "2 4");
    expect("when true:\n  say 1\n  wait 0.2", 5, "1 | | 1 | | 1");
    expect("wind_up 2 -> turns\nsay turns", 3, "| | 2");
    expect("var n = 0\nevery 0: n += 1\nremember n for 0.3 -> old\nevery 0: say old", 6, "1 | 1 | 1 | 1 | 2 | 3");
    expect("define twice x, by:\n  x += by\n  x += by\nvar a = 1\ntwice a, a\nsay a", 1, "4");
}

static void what_a_state_started_ends_with_it_and_the_last_first(void **state) {
    expect("for 0.1:\n  mark 1\n  do:\n    mark 2\n    wait\nsay 3", 2, "+1 +2 | -2 -1 3");
    expect("timer t = 0.1\nwhile t: mark 1\nelse: mark 2", 2, "+1 | -1 +2");
    expect("state a:\n  mark 1\n  wait 0\n  goto b\n  say 7\nstate b:\n  mark 2\n  wait 0\n  stop\nsay 3", 4,
           "+1 3 | -1 +2 | -2 |");
    expect("mark 1\nserver: mark 2\nclient: mark 3\nwait 0\ndestroy self\nsay 4", 2, "+1 +2 +3 | -3 -2 -1");
    expect("on Hit: goto c\nstate a:\n  mark 99\n  goto b\nstate b: mark 2\nstate c: mark 3", 1, "+99 -99 +3");
    write_script("b.states", "mark 5\nsay master == self");
    expect("for 0.2: run self, \"b.states\"", 4, "| +5 1 | -5 |");
}

static void one_press_makes_one_switch(void **state) {
    start("state off:\n  when pressed(\"x\"): goto lit\nstate lit:\n  mark 1\n  when pressed(\"x\"): goto off");
    tap("x");
    assert_true(tr_in_state(w, me, "lit") && !tr_in_state(w, me, "off"));
    tap("x");
    assert_traced("+1 -1");
}

static void an_event_starts_its_block_anew_and_its_fields_last(void **state) {
    start("on Hit:\n  mark 1\n  wait 0.2\n  say event.amount\non \"go\": send Hit to event.sender, event.number");
    tr_send(w, me, Hit, .amount = 3);
    tick(1);
    tr_send(w, me, tr_signal, .name = tr_intern("other"));
    tr_send(w, me, tr_signal, .name = tr_intern("go"), .number = 4, .sender = me);
    tick(2);
    assert_traced("+1 -1 +1 4 -1");
}

static void modifiers_overlap_and_leave_no_trace(void **state) {
    start("when true:\n  for 0.2:\n    modify Body.speed *= 1.7\n    attach Stunned, 2\n  wait\n"
          "when true:\n  for 0.3:\n    modify Body.speed += 0.3\n    attach Stunned\n  wait\n"
          "wait 0.1\nBody.speed += 5\nfor 0.3: modify Body.can_move = false");
    assert_near(body()->speed, 5.3f * 1.7f);
    tick(1);
    assert_near(body()->speed, 10.3f * 1.7f);
    tick(1);
    assert_true(body()->speed == 10.3f && tr_get(w, me, Stunned)->strength == 2 && !body()->can_move);
    tick(2);
    assert_true(body()->speed == 10 && !tr_has(w, me, Stunned) && body()->can_move);

    start("var n = 1\nevery 0: n += 1\nmodify find(\"other\").Body.speed -= n");
    const tr_obj other = tr_spawn_with(w, "other", (Body));
    tick(1);
    assert_true(tr_get(w, other, Body)->speed == 2);
    tr_destroy(w, me);
    assert_true(tr_get(w, other, Body)->speed == 5);
}

static void modifiers_of_a_vector_and_of_its_parts_overlap(void **state) {
    start("Body.size = (1, 2)\nwhen true:\n  for 0.2: modify Body.size.x += 4\n  wait\n"
          "wait 0.1\nfor 0.2:\n  modify Body.size *= 2\n  Body.size.y += 1");
    tr_mut(w, me, Body)->size.y = 6; // which has no modifier yet
    tick(1);
    assert_true(body()->size.x == 10 && body()->size.y == 14);
    tick(1);
    assert_true(body()->size.x == 2 && body()->size.y == 14);
    tick(1);
    assert_true(body()->size.x == 1 && body()->size.y == 7);

    start("for 0.1:\n  modify Body.size.x = 3\n  Body.size = (1, 2)");
    assert_true(body()->size.x == 3 && body()->size.y == 2);
    tr_mut(w, me, Body)->size.y = 6;
    tick(1);
    assert_true(body()->size.x == 1 && body()->size.y == 6);
}

static void an_endless_loop_is_stopped_and_named_until_an_edit(void **state) {
    static const char *const CASES[][2] = {
        {"mark 1\nstate busy:\n  repeat: Score.points += 1",
         "a.states:4:3: an endless loop at `repeat`, in `state busy`"},
        {"mark 1\nstate a: goto a", "a.states:3:10: an endless loop at `goto a`"},
        {"mark 1\non Hit: send Hit\nsend Hit",
         "a.states:3:9: an endless loop at `send Hit`, in `on Hit`: events keep causing"},
        {"mark 1\nstate a:\n  each o with Body: goto a", "a.states:4:3: an endless loop"}};
    for (size_t i = 0; i < TR_COUNT(CASES); i++) {
        start(CASES[i][0]);
        tick(2);
        assert_contains(test_log_text(), CASES[i][1]);
        edit("say 2");
        assert_traced("+1 -1 2");
    }
}

static void what_is_long_but_ends_is_no_endless_loop(void **state) {
    prepare("each o with Stunned: Score.points += 1");
    tr_spawn_many(w, 11000, NULL, (Stunned, NULL));
    tick(1);
    assert_int_equal(tr_get_single(w, Score)->points, 11000);

    start("on Hit:\n  Score.points += 1\n  send Hit to Body.friend");
    tr_obj last = me;
    for (int i = 0; i < 40; i++) {
        last = tr_spawn_with(w, "domino", (Body, .friend = last));
        tr_start_statescript(w, last, "a.states");
    }
    tr_send(w, last, Hit);
    assert_int_equal(tr_get_single(w, Score)->points, 41);
}

TR_STRUCT(Become, (tr_statescript_file, script));
static void become(tr_world *world, tr_obj o, Become *self) {
    tr_mut(world, o, tr_statescript)->script = self->script;
    tr_send(world, o, Hit);
}
TR_NODE(Become, .on_begin = become);

static void a_script_that_is_replaced_in_its_own_turn_goes_no_further(void **state) {
    write_script("b.states", "say 1\nsay 2\nsay 3\nsay 4\nsay 5\non Hit: say 6");
    expect("mark 1\nbecome \"b.states\"\nsay 9\nstate a: say 8", 2, "+1 -1 1 2 3 4 5 6 |");
}

// ---- Copies ----

static int count_of(const char *name) {
    int count = 0;
    tr_each_object (w, o, .type = TR_TYPE(tr_transform)) count += strcmp(tr_name_of(w, o), name) == 0;
    return count;
}

// `me` holds things outside itself and within, and the object that this gives holds things of `me`.
static tr_obj entangle(void) {
    test_write_text("prop.json", "{\"troupe\": 1, \"objects\": [{\"name\": \"prop\", \"components\": "
                                 "[{\"type\": \"Transform\"}]}]}");
    write_script("b.states", "modify Body.small += 1");
    write_script("c.states", "var foe = find(\"me\")\nmodify foe.Body.speed += 1\nattach Stunned to foe\n"
                             "run foe, \"b.states\"");
    prepare("mark 1\nmodify Body.speed *= 2\nkeep \"prop.json\" -> Body.friend\nkeep \"prop.json\", parent: self\n"
            "run self, \"b.states\"\nattach Stunned to find(\"other\")\nwait 0.5\nsay 2");
    tr_world_set_prefabs(w, prefabs = tr_prefabs_create(test_scratch_path(".")));
    const tr_obj other = tr_spawn_with(w, "other", (tr_transform));
    tr_start_statescript(w, other, "c.states");
    tick(2);
    assert_true(body()->speed == 12 && body()->small == 2 && count_of("prop") == 2);
    return other;
}

static void assert_goes_on_by_itself(void) {
    tick(4);
    assert_true(body()->speed == 10 && body()->small == 1 && !tr_has(w, me, Stunned));
    assert_true(count_of("prop") == 2 && tr_alive(w, body()->friend));
    while (tr_remove(w, me, tr_statescript)) continue;
    assert_true(body()->speed == 5 && body()->small == 0 && count_of("prop") == 0);
    assert_int_equal(tr_get_single(w, Open)->count, 0);
    assert_traced("+1 +1 -1 2 -1");
    assert_string_equal(test_log_text(), "");
}

static void a_clone_goes_on_and_shares_nothing_with_its_original(void **state) {
    const tr_obj other = entangle(), original = me;
    me = tr_clone(w, original);
    assert_int_equal(count_of("prop"), 4);
    tr_destroy(w, original);
    assert_true(tr_has(w, other, Stunned));
    assert_goes_on_by_itself();
    assert_false(tr_has(w, other, Stunned));
}

static void a_persistent_object_goes_on_in_the_next_scene(void **state) {
    entangle();
    tr_add(w, me, tr_persistent);
    tr_world *next = tr_world_create(&(tr_world_options){.tick_rate = 10});
    tr_world_set_assets(next, assets);
    tr_world_set_prefabs(next, prefabs);
    tr_arrivals arrivals = {0};
    tr_carry(w, next, &arrivals);
    tr_world_destroy(w);
    w = next, me = arrivals.at[0];
    tr_array_free(&arrivals);
    assert_goes_on_by_itself();
}

// ---- Files ----

static void an_error_has_its_place_and_the_nearest_spelling(void **state) {
    static const char *const CASES[][2] = {
        {"var ammo = 3\nif amo: stop", "3:4: there is no variable `amo` here; did you mean \"ammo\"?"},
        {"Body.sped = 1", "2:6: Body has no field `sped`; did you mean \"speed\"?"},
        {"self.Bdy.speed = 1", "2:6: there is no component `Bdy`; did you mean \"Body\"?"},
        {"wiat 1", "2:1: no line starts with `wiat`; did you mean \"wait\"?"},
        {"wind_up tiks: 1", "2:9: WindUp has no field `tiks`; did you mean \"ticks\"?"},
        {"state idle: goto idel", "2:18: there is no state `idel`; did you mean \"idle\"?"},
        {"say 1 + self",
         "2:7: `+` takes a number and a number; or a vector and a vector. Here it has a number and an object"},
        {"wait 2s", "2:6: 2s is no number"},
        {"if 1 = 1: stop", "2:6: expected `:`, but found `=`: compare with =="},
        {"log \"é\", \"é", "2:10: this text has no closing quote"},
        {"say (1\nsay 2", "2:5: this parenthesis is never closed"},
        {"do:\n    stop\n  stop", "4:3: this line's indentation"},
        {"when 1:\nstop", "2:8: expected an indented line"},
        {"when 1: modify Body.speed = 1", "2:9: `modify Body.speed = 1` would end at once"},
        {"var a\nclient: a = 1", "3:9: a client block can change only"},
        {"each o with Body: wait", "2:19: `each` is over within its tick"},
        {"define f: f\nf", "a `define` cannot use itself (in `f`"},
        {"Body.slots[3] = 1", "2:12: expected an element's number, from [0] to [2]"},
        {"define f x:\n  g x\n  wiat x\ndefine g y: say y", "4:3: no line starts with `wiat`; did you mean \"wait\"?"},
        {"define f x: x = Body.sped", "2:22: Body has no field `sped`"},
        {"define f:\nsay 1", "2:10: expected an indented line"},
        {"signal \"go\"", "2:8: the `target` of signal is an object, but this is a text"},
        {"spawn \"a\", att: 1", "2:12: spawn has no field `att`"},
        {"destroy", "2:8: `destroy` needs a value for `target`"},
        {"if 0 < dt < 1: stop", "2:11: expected `:`, but found `<`: join comparisons with `and`"},
        {"if 1: stop\nelif 2: stop", "3:1: no line starts with `elif`: write `else if`"},
        {"var a\na++", "3:1: expected one of = += -= *= /= after `a`"},
        {"position += (1, 0)", "can be changed: use `teleport`, or Transform.position"},
        {"say 1 + not 0", "2:9: here `not` and what it denies need parentheses"},
        {"Statescript.serial = 7", "2:1: a script cannot change Statescript"},
        {"use \"a.state\"", "did you mean \"a.states\"?"},
        {"let a = dt+dt+dt+dt\nlet b = a+a+a+a\nlet c = b+b+b+b\nsay c+c+c", "more than 256 parts"}};
    prepare("");
    for (size_t i = 0; i < TR_COUNT(CASES); i++) {
        tr_error error;
        write_script("a.states", CASES[i][0]);
        assert_null(tr_graph_read(assets, "a.states", &error));
        assert_contains(test_format("%d:%d: %s", error.line, error.column, error.message), CASES[i][1]);
    }
    tr_error error;
    test_write_text("a.states", "# from the future\nstatescript 2\n");
    assert_null(tr_graph_read(assets, "a.states", &error));
    assert_contains(error.message, "is of version 2");

    static const char AS_SAVED[] = "\xef\xbb\xbfstatescript 1 \r\n\r\ndo:  # why\r\n\xc2\xa0 say 1\r\n  # \r\n  say 2";
    test_write_text("a.states", AS_SAVED);
    tick(1);
    assert_traced("1 2");
}

static void an_edit_keeps_what_state_it_can(void **state) {
    start("var kept = 1\nvar changed = 1\nkept += 6\nstate a: goto b\n"
          "state b:\n  mark 1\n  modify Body.speed *= 2\n  attach Stunned\n  wait 0.3\n  say kept");
    edit("var fresh = 8\nvar kept = 1\nvar changed = (0, 5)\nmark 2\nstate a: say 0\n"
         "state b:\n  mark 1\n  modify Body.speed *= 3\n  wait 9\n  say kept + fresh + changed.y\n  wait 5\n  say 1");
    assert_true(body()->speed == 15 && !tr_has(w, me, Stunned));
    write_script("a.states", "broken");
    assert_int_equal(tr_assets_reload_changed(assets), 0);
    tick(2);
    assert_traced("+1 +2 20");

    edit("mark 2\nstate b:\n  mark 1\n  say 3"); // it was in a wait that is gone
    assert_traced("-1 +1 3");
    assert_true(body()->speed == 5);

    tr_state_view states[2];
    assert_int_equal(tr_statescript_states(w, tr_get(w, me, tr_statescript), states, 2), 3);
    assert_string_equal(states[1].text, "state b");
    assert_int_equal(states[1].line, 3);
}

static void an_edit_moves_a_modifier_whose_line_differs_only_in_its_index(void **state) {
    start("modify Body.slots[0] += 2");
    edit("modify Body.slots[1] += 2");
    assert_true(body()->slots[0] == 0 && body()->slots[1] == 2);
    edit("");
    assert_true(body()->slots[1] == 0);
}

static void instances_draw_different_numbers_when_an_edit_brings_the_first_random(void **state) {
    start("");
    const tr_obj other = tr_spawn(w, "other");
    tr_start_statescript(w, other, "a.states");
    tick(1);
    edit("var luck = random(0, 1)");
    assert_true(tr_variable_get(w, me, "luck").number != tr_variable_get(w, other, "luck").number);
}

static void a_block_goes_on_when_new_code_has_its_node_wait_no_more(void **state) {
    tr_node_definition_ *definition = (tr_node_definition_ *)tr_node_definition_of(TR_TYPE(WindUp));
    start("wind_up 9\nsay 1");
    definition->waits = false;
    edit("wind_up 9\nsay 1");
    definition->waits = true;
    assert_traced("1");
}

// ---- Random scripts ----

static void add_random_block(test_random *random, tr_text *text, int depth, bool is_local) {
    static const char *const LINES[] = {"mark 1",
                                        "mark 99",
                                        "modify Body.speed *= 1.3",
                                        "modify Body.speed += n",
                                        "attach Stunned",
                                        "n += 1",
                                        "wait 0.1",
                                        "wait until n % 3",
                                        "send Hit",
                                        "goto a",
                                        "goto b",
                                        "wind_up 2",
                                        "t = 0.3",
                                        "if n > 25: stop",
                                        "run self, \"b.states\"",
                                        "remember n for 0.5 -> self.old",
                                        "each o with Body: o.Body.small = n"};
    static const char *const HEADERS[] = {"when n % 2", "when pressed(\"x\")",
                                          "while t",    "while random(0, 2) > 1",
                                          "on Hit",     "every 0.2",
                                          "for 0.3",    "do",
                                          "repeat 2",   "if n % 2",
                                          "server"};
    for (int count = test_random_int(random, 1, 3); count > 0; count--) {
        if (depth == 3 || test_random_below(random, 2)) {
            tr_text_printf(text, "%*s%s\n", depth, "", LINES[test_random_below(random, TR_COUNT(LINES))]);
            continue;
        }
        const char *header = HEADERS[test_random_below(random, TR_COUNT(HEADERS) - is_local)];
        tr_text_printf(text, "%*s%s:\n", depth, "", header);
        add_random_block(random, text, depth + 1, is_local || strcmp(header, "server") == 0);
        tr_text_printf(text, "%*swait 0.1\n", depth + 1, "");
    }
}

static const char *random_script(test_random *random) {
    tr_text text = {0};
    tr_text_add(&text, "var n\ntimer t\nstate a:\n wait 0\n");
    add_random_block(random, &text, 1, false);
    tr_text_add(&text, "state b:\n wait 0\n");
    add_random_block(random, &text, 1, false);
    add_random_block(random, &text, 0, false);
    const char *kept = test_format("%s", text.at);
    tr_text_free(&text);
    return kept;
}

static void assert_stopping_undoes_all(const char *lines) {
    while (tr_remove(w, me, tr_statescript)) continue;
    if (tr_get_single(w, Open)->count != 0 || body()->speed != 5 || tr_has(w, me, Stunned)) fail_msg("%s", lines);
}

static void random_scripts_repeat_after_a_rewind_and_clean_up_after_clones_and_edits(void **state) {
    write_script("b.states", "mark 2\nmodify Body.speed *= 0.7");
    for (int seed = 0; seed < test_iterations(60); seed++) {
        test_random random = {(uint64_t)seed};
        const char *lines = random_script(&random);
        start(lines);
        tap("x");
        tick(7);
        const uint64_t hash = tr_hash(w);
        assert_true(tr_rewind(w, 6));
        tick(6);
        assert_int_equal(tr_hash(w), hash);
        assert_false(tr_in_state(w, me, "a") && tr_in_state(w, me, "b"));
        const tr_obj original = me;
        me = tr_clone(w, original);
        tr_destroy(w, original);
        edit(random_script(&random));
        tick(4);
        assert_stopping_undoes_all(lines);
    }
}

static void a_damaged_file_runs_or_has_an_error_with_a_place(void **state) {
    static const char *const PIECES[] = {"(",         ")",   ":",       ",",     "\n",   " ",     "\"",
                                         ".",         "->",  "=",       "-",     "else", "[",     "\xff",
                                         "define f:", "f\n", "client:", "event", "self", "1e999", "state a:"};
    int loaded = 0, refused = 0;
    prepare("");
    for (int seed = 0; seed < test_iterations(300); seed++) {
        test_random random = {(uint64_t)seed};
        const char *whole = random_script(&random);
        const int size = (int)strlen(whole), cut = test_random_int(&random, 0, size);
        const int rest = test_random_int(&random, cut, cut + 4 < size ? cut + 4 : size);
        write_script("a.states", test_format("%.*s%s%s", cut, whole,
                                             PIECES[test_random_below(&random, TR_COUNT(PIECES))], whole + rest));
        tr_error error;
        tr_graph *graph = tr_graph_read(assets, "a.states", &error);
        if (!graph) {
            assert_true(error.line > 0 && error.column > 0 && *error.message);
            refused++;
            continue;
        }
        tr_graph_free(graph);
        tr_assets_reload_changed(assets);
        tick(3);
        loaded++;
    }
    assert_true(loaded > 0 && refused > 0);
}

static void damaged_state_does_no_harm(void **state) {
    for (int seed = 0; seed < test_iterations(20); seed++) {
        test_random random = {(uint64_t)seed};
        start(random_script(&random));
        for (int round = 0; round < 6; round++, tick(1)) {
            tr_statescript *self = tr_mut(w, me, tr_statescript);
            tr_active_state *active = self ? tr_list_mut(w, &self->states, test_random_below(&random, 4)) : NULL;
            if (!active) continue;
            active->node = (uint16_t)test_random_bits(&random);
            active->phase = active->turn = (uint8_t)test_random_bits(&random);
            active->key += round == 4 && !active->held.index; // a modifier is found by its key
            tr_list_remove(w, &self->variables, tr_variable, 0);
        }
        assert_stopping_undoes_all("damaged");
    }
}

#define SCRIPT_TEST(function) cmocka_unit_test_teardown(function, tear_down)

TEST_MAIN(SCRIPT_TEST(expressions_have_their_usual_meaning), SCRIPT_TEST(any_field_is_set_within_its_type_and_range),
          SCRIPT_TEST(lines_run_in_order_and_wait_for_their_time),
          SCRIPT_TEST(what_a_state_started_ends_with_it_and_the_last_first), SCRIPT_TEST(one_press_makes_one_switch),
          SCRIPT_TEST(an_event_starts_its_block_anew_and_its_fields_last),
          SCRIPT_TEST(modifiers_overlap_and_leave_no_trace),
          SCRIPT_TEST(an_endless_loop_is_stopped_and_named_until_an_edit),
          SCRIPT_TEST(an_error_has_its_place_and_the_nearest_spelling), SCRIPT_TEST(an_edit_keeps_what_state_it_can),
          SCRIPT_TEST(modifiers_of_a_vector_and_of_its_parts_overlap),
          SCRIPT_TEST(what_is_long_but_ends_is_no_endless_loop),
          SCRIPT_TEST(a_script_that_is_replaced_in_its_own_turn_goes_no_further),
          SCRIPT_TEST(a_clone_goes_on_and_shares_nothing_with_its_original),
          SCRIPT_TEST(a_persistent_object_goes_on_in_the_next_scene),
          SCRIPT_TEST(an_edit_moves_a_modifier_whose_line_differs_only_in_its_index),
          SCRIPT_TEST(instances_draw_different_numbers_when_an_edit_brings_the_first_random),
          SCRIPT_TEST(a_block_goes_on_when_new_code_has_its_node_wait_no_more),
          SCRIPT_TEST(random_scripts_repeat_after_a_rewind_and_clean_up_after_clones_and_edits),
          SCRIPT_TEST(a_damaged_file_runs_or_has_an_error_with_a_place), SCRIPT_TEST(damaged_state_does_no_harm))
