// Behaviour trees: how they run, and what is said of bad ones. Also the input that a bot gives from within a tick.
#include "support/log.h"
#include "support/world.h"

#include <troupe/ai.h>
#include <troupe/assets.h>
#include <troupe/behavior.h>
#include <troupe/unstable/assets.h>

TR_STRUCT(Flags, (bool, up[4]));

TR_STRUCT(Flag, (int32_t, which, .min = 0, .max = 3));
static bool is_up(const tr_world *world, tr_obj o, const Flag *self) {
    return tr_get_single(world, Flags)->up[self->which];
}
TR_LEAF(Flag, .test = is_up);

// It traces +name as it begins and -name as it ends.
TR_ENUM(Ending, ENDS_WELL, ENDS_BADLY, ENDS_ITS_OBJECT);
TR_STRUCT(DoJob, (tr_name, name) (uint8_t, thoughts, .init = 1) (Ending, ending) (tr_vec2, where));
static void begin_job(tr_world *world, tr_obj o, DoJob *self) {
    trace("+%s", tr_name_text(self->name));
    if (self->where.y != 0) trace("%g", self->where.y);
}
static tr_leaf_status do_job(tr_world *world, tr_obj o, DoJob *self, float dt) {
    if (--self->thoughts > 0) return TR_LEAF_RUNNING;
    if (self->ending == ENDS_ITS_OBJECT) tr_destroy(world, o);
    return self->ending == ENDS_BADLY ? TR_LEAF_FAILED : TR_LEAF_DONE;
}
static void end_job(tr_world *world, tr_obj o, DoJob *self) {
    trace("-%s", tr_name_text(self->name));
}
TR_LEAF(DoJob, .on_begin = begin_job, .on_think = do_job, .on_end = end_job);

static tr_assets *assets;

static int set_up(void **state) {
    set_up_world(state);
    tr_world_set_assets(w, assets = tr_assets_create(test_scratch_path("")));
    return 0;
}

static int tear_down(void **state) {
    tear_down_world(state);
    tr_assets_destroy(assets);
    return 0;
}

static void write_tree(const char *lines) {
    test_write_text("a.tree", test_format("behavior 1\n%s", lines));
}

// It thinks in every tick.
static tr_obj plant(const char *lines) {
    write_tree(lines);
    return tr_spawn_with(w, "bot", (tr_behavior, .tree = ((tr_behavior_file){tr_intern("a.tree")}), .interval = 0));
}

static void run(int ticks) {
    while (ticks-- > 0) tr_tick(w);
}

#define assert_thinks(expected) \
    do { \
        run(1); \
        assert_traced(expected); \
    } while (0)

static void raise_flag(int which, bool up) {
    tr_single(w, Flags)->up[which] = up;
}

static void a_sequence_goes_on_from_where_it_was_and_stops_at_a_failure(void **state) {
    const tr_obj o = plant("do_job a where=[1, 2]\ndo_job b thoughts=2 # slow\ndo_job c ending=ENDS_BADLY\ndo_job d\n");
    assert_thinks("+a 2 -a +b");
    assert_string_equal(tr_name_text(tr_get(w, o, tr_behavior)->doing), "do_job b thoughts=2");
    assert_thinks("-b +c -c");
    assert_thinks("+a 2 -a +b");
}

static void a_selector_ends_what_is_outranked_before_the_better_begins(void **state) {
    plant("selector\n  while flag 0\n    do_job urgent 9\n  if flag 1\n    do_job chosen 3\n  do_job idle 9\n");
    assert_thinks("+idle");
    assert_thinks("");
    raise_flag(1, true);
    assert_thinks("-idle +chosen");
    raise_flag(1, false);
    assert_thinks("");
    raise_flag(0, true);
    assert_thinks("-chosen +urgent");
    raise_flag(0, false);
    assert_thinks("-urgent +idle");
}

static void a_parallel_ends_with_its_first_child_to_end(void **state) {
    plant("try\n\tparallel\n\t\tdo_job long 9\n\t\tdo_job short 2 ENDS_BADLY\nnot flag 0\ndo_job after 9\n");
    assert_thinks("+long +short");
    assert_thinks("-short -long +after");
}

static void repeats_cooldowns_and_timeouts_keep_count(void **state) {
    plant("define twice\n repeat 2\n  do_job r\n"
          "selector\n cooldown 0.1\n  twice\n timeout 0.05\n  do_job slow 99\n do_job last 99\n");
    assert_thinks("+r -r");
    assert_thinks("+r -r");
    assert_thinks("+slow");
    run(2);
    assert_thinks("-slow +last");
    assert_thinks("-last +slow");
    assert_thinks("-slow +r -r");
}

static void wait_lasts_its_time_whatever_the_interval(void **state) {
    tr_mut(w, plant("wait 0.5\ndo_job a 99\n"), tr_behavior)->interval = 0.1f;
    run(30);
    assert_traced("");
    run(6);
    assert_traced("+a");
}

static void random_picks_each_child_in_time(void **state) {
    plant("random\n do_job a\n do_job b\n do_job c\n");
    run(40);
    assert_true(strstr(traced, "+a") && strstr(traced, "+b") && strstr(traced, "+c"));
}

static void each_leaf_ends_once_however_its_object_goes(void **state) {
    const tr_obj o = plant("parallel\n do_job a 9\n do_job b 3 ENDS_ITS_OBJECT\n do_job c 9\n");
    assert_thinks("+a +b +c");
    const tr_obj copy = tr_clone(w, o);
    assert_thinks("+a +b +c");
    tr_remove(w, copy, tr_behavior);
    assert_traced("-c -b -a");
    assert_thinks("-b -a -c");
    assert_false(tr_alive(w, o));
}

static void a_tuned_tree_goes_on_and_a_changed_one_starts_again(void **state) {
    plant("do_job a 99\n");
    assert_thinks("+a");
    write_tree("do_job a thoughts=98\n");
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_thinks("");
    write_tree("do_job b\ndo_job c 99 # more\n");
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_thinks("-a +b -b +c");
}

static void a_rewind_takes_back_a_leafs_memory(void **state) {
    plant("do_job a 4\ndo_job b 99\n");
    run(4);
    assert_traced("+a -a +b");
    assert_true(tr_rewind(w, 2));
    assert_thinks("");
    assert_thinks("-a +b");
}

static void thoughts_keep_to_the_budget(void **state) {
    tr_single(w, tr_ai_settings)->thoughts = 2;
    for (int i = 0; i < 3; i++) plant("do_job a 99\n");
    assert_thinks("+a +a");
    assert_thinks("+a");
}

static const char *fault_of(const char *text) {
    static int count;
    const char *name = test_format("bad%d.tree", count++);
    test_write_text(name, text);
    tr_error error;
    if (tr_assets_check(assets, TR_TYPE(tr_behavior_file), tr_intern(name), &error)) return "none";
    return test_format("%d:%d: %s", error.line, error.column, error.message);
}

static void a_bad_tree_is_refused_with_its_place_and_cause(void **state) {
    static const char *const CASES[][2] = {
        {"", "2:1: the tree has no lines"},
        {"selecter\n wait", "2:1: there is no leaf, branch or earlier define `selecter`; did you mean \"selector\"?"},
        {"while flog\n wait", "2:7: there is no condition `flog`; did you mean \"flag\"?"},
        {"if wait\n wait", "2:4: `wait` is an action"},
        {"not", "2:4: expected a condition"},
        {"sequence\nwait", "2:1: `sequence` needs indented lines"},
        {"wait\n  wait", "3:3: `wait` can have no lines under it"},
        {"try\n    wait\n  wait", "4:3: this line is not indented as any above"},
        {"do_job thougts=2", "2:8: `do_job` has no `thougts`; did you mean \"thoughts\"?"},
        {"flag 7", "from 0 to 3"},
        {"do_job é 1 ENDS_WEL", "2:12: "},
        {"do_job a name=b", "2:10: `name` is given twice"},
        {"flag 1 2", "2:8: `2` is a value too many"},
        {"flag which=", "2:12: expected a value for `which`"},
        {"do_job \"a", "2:8: this `\"` is never closed"},
        {"wait 1s", "2:6: `1s` is no number"},
        {"cooldown\n wait", "2:9: `cooldown` needs a number of seconds"},
        {"repeat 1.5\n wait", "2:8: `repeat` needs a number of whole passes"},
        {"selector now\n wait", "2:10: expected the end of the line"},
        {"define loop\n loop\nloop", "3:2: there is no leaf, branch or earlier define `loop`"},
        {"define wait\n flag", "2:8: there is already something called `wait`"},
        {"try\n define a\n  wait", "3:2: a `define` cannot be under another line"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_contains(fault_of(test_format("behavior 1\n%s", CASES[i][0])), CASES[i][1]);
    assert_contains(fault_of("wait\n"), "1:1: a tree starts with the line `behavior 1`");
    assert_contains(fault_of("behavior 2\nwait\n"), "1:10: this is version 2");
    assert_string_equal(fault_of("\xef\xbb\xbf# mine\r\nbehavior 1 \r\n\r\ntry\r\n\twait seconds = 2\t\r\n "), "none");

    const char *wide = "behavior 1\ndefine d0\n wait\n", *deep = wide;
    for (int i = 1; i < 40; i++) {
        wide = test_format("%sdefine d%d\n d%d\n d%d\n", wide, i, i - 1, i - 1);
        deep = test_format("%sdefine d%d\n d%d\n", deep, i, i - 1);
    }
    assert_contains(fault_of(wide), "more than 1024 nodes");
    assert_contains(fault_of(deep), "over 32 lines deep");
}

static void a_damaged_tree_loads_or_is_refused_with_a_line(void **state) {
    const char *whole = test_read_text(test_source_path("tests/ai/guard.tree"));
    assert_string_equal(fault_of(whole), "none");
    tr_rng rng = tr_rng_seeded(1);
    for (int i = 0; i < 200; i++) {
        char *text = (char *)test_format("%s", whole);
        for (int k = 0; k < 3; k++) {
            const int32_t at = tr_rng_int(&rng, 0, (int32_t)strlen(whole) - 1);
            text[at] = "\0\n\t \"[]=#\\0x"[tr_rng_int(&rng, 0, 11)];
        }
        assert_true(*fault_of(text) != '0');
    }
}

static void a_broken_tree_is_logged_once(void **state) {
    test_log_capture();
    plant("wiat\n");
    run(3);
    test_log_release();
    assert_int_equal(test_log_count("a.tree:2:1: there is no leaf"), 1);
}

// ---- A bot's input ----

TR_STRUCT(Presser, (float, value) (bool, taps));
static void press(tr_world *world, tr_obj o, Presser *self, float dt) {
    tr_input_set(world, 7, "fire", self->value);
    if (self->taps) tr_input_set(world, 7, "fire", 0);
    tr_input_set_view_angles(world, 7, tr_v2(self->value, 0));
    const tr_input *input = tr_input_of(world, 7);
    trace("%g%s%s", tr_axis(input, "fire"), tr_pressed(input, "fire") ? "v" : "",
          tr_released(input, "fire") ? "^" : "");
}
TR_COMPONENT(Presser, .on_update = press);

static void input_that_a_tick_sets_is_the_next_ticks_and_rewinds(void **state) {
    const tr_obj o = tr_spawn_with(w, "bot", (Presser, .value = 1));
    run(3);
    assert_traced("0 1v 1");
    assert_true(tr_view_angles(tr_input_of(w, 7)).x == 1);
    assert_true(tr_rewind(w, 2));
    assert_thinks("1v");
    tr_mut(w, o, Presser)->value = 0;
    run(3);
    assert_traced("1 0^ 0");
    *tr_mut(w, o, Presser) = (Presser){1, true};
    run(2);
    assert_traced("0 0v^");
}

#define TREE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(TREE_TEST(a_sequence_goes_on_from_where_it_was_and_stops_at_a_failure),
          TREE_TEST(a_selector_ends_what_is_outranked_before_the_better_begins),
          TREE_TEST(a_parallel_ends_with_its_first_child_to_end), TREE_TEST(repeats_cooldowns_and_timeouts_keep_count),
          TREE_TEST(wait_lasts_its_time_whatever_the_interval), TREE_TEST(random_picks_each_child_in_time),
          TREE_TEST(each_leaf_ends_once_however_its_object_goes),
          TREE_TEST(a_tuned_tree_goes_on_and_a_changed_one_starts_again), TREE_TEST(a_rewind_takes_back_a_leafs_memory),
          TREE_TEST(thoughts_keep_to_the_budget), TREE_TEST(a_bad_tree_is_refused_with_its_place_and_cause),
          TREE_TEST(a_damaged_tree_loads_or_is_refused_with_a_line), TREE_TEST(a_broken_tree_is_logged_once),
          TREE_TEST(input_that_a_tick_sets_is_the_next_ticks_and_rewinds))
