// Each kind of difference between two worlds is named, with its place and both values.
#include "saved/saved.h"
#include "support/world.h"

#include <troupe/save.h>
#include <troupe/unstable/diff.h>

#include <math.h>

TR_ENUM(Mood, CALM, ANGRY);
TR_STRUCT(Stop, (tr_vec2, at) (float, wait));
TR_STRUCT(Guard,
    (float, range) (double, patience) (int8_t, debt) (uint64_t, steps) (bool, awake) (Mood, mood) (tr_color, coat)
    (tr_rect, beat) (tr_obj, target) (tr_name, rank) (char, badge[8]) (tr_string, orders) (int32_t, keys[3])
    (tr_list(Stop), route)
);
TR_STRUCT(Curse, (int32_t, power));
TR_STRUCT(Score, (int32_t, points, .init = 7) (tr_string, holder));
TR_COMPONENT(Guard);
TR_COMPONENT(Curse, .multiple = true);

TR_SYSTEM(notice, (changed, Guard, guard), .group = "watch") {}

static tr_world *other;
static tr_obj gate, guard;

static void build(const char *groups) {
    restart((tr_world_options){.groups = groups});
    gate = tr_spawn(w, "Gate");
    guard = spawn_under(gate, "Guard");
    tr_list_push(w, &tr_add(w, guard, Guard)->route, Stop, tr_value(Stop));
    tr_tick(w);
}

// What was built so far becomes the first side, and `w` its copy.
static void fork_world(void) {
    tr_snapshot *snapshot = tr_snapshot_take(w);
    tr_snapshot_restore(other, snapshot);
    tr_snapshot_free(snapshot);
}

static int set_up(void **state) {
    other = tr_world_create(NULL);
    build("");
    fork_world();
    return 0;
}

static int tear_down(void **state) {
    tr_world_destroy(other);
    return tear_down_world(state);
}
#define DIFF_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static const char *lines_of(tr_diff *diff) {
    assert_non_null(diff);
    assert_true(diff->same == (diff->total == 0));
    const char *lines = "";
    for (size_t i = 0; i < diff->count; i++) lines = test_format("%s%s%s", lines, i ? "\n" : "", diff->at[i].text);
    tr_diff_free(diff);
    return lines;
}

// Checks the differences, and makes the sides alike again.
#define assert_differences(expected) \
    do { \
        assert_string_equal(lines_of(tr_diff_worlds(other, w, 100, NULL)), expected); \
        assert_true((tr_hash(other) == tr_hash(w)) == !*(expected)); \
        fork_world(); \
    } while (0)

static Guard *edit(void) {
    return tr_mut(w, guard, Guard);
}

static void a_difference_has_its_object_component_field_and_values(void **state) {
    assert_differences("");
    tr_list_mut(w, &edit()->route, 0)->at.y = 0.1f;
    tr_diff *diff = tr_diff_worlds(other, w, 5, NULL);
    assert_true(!diff->same && diff->count == 1 && !diff->steps && diff->at->kind == TR_DIFFERENCE_COMPONENT);
    assert_same(diff->at->obj, guard);
    assert_string_equal(diff->at->object, "Gate/Guard");
    assert_string_equal(diff->at->type, "Guard");
    assert_string_equal(diff->at->field, "route[0].at.y");
    assert_string_equal(diff->at->a, "0");
    assert_string_equal(diff->at->b, "0.1");
    assert_string_equal(lines_of(diff), "Gate/Guard (2:1) Guard.route[0].at.y: 0 != 0.1");
}

#define G "Gate/Guard (2:1) "

static void every_kind_of_field_is_printed_exactly(void **state) {
    *edit() = (Guard){.range = -0.0f,
                      .patience = 1 + 0x1p-52,
                      .debt = -128,
                      .steps = UINT64_MAX,
                      .awake = true,
                      .mood = ANGRY,
                      .coat.a = 1,
                      .beat.height = 2,
                      .target = gate,
                      .rank = tr_intern("队长"),
                      .badge = "a\"\n\xff",
                      .keys[2] = 5,
                      .route = edit()->route};
    tr_string_set(w, &edit()->orders, "halt\033[2J");
    tr_list_push(w, &edit()->route, Stop, tr_value(Stop));
    assert_differences(
        G "Guard.range: 0 != -0\n" G "Guard.patience: 0 != 1.0000000000000002\n" G "Guard.debt: 0 != -128\n" G
          "Guard.steps: 0 != 18446744073709551615\n" G "Guard.awake: false != true\n" G "Guard.mood: CALM != ANGRY\n" G
          "Guard.coat.a: 0 != 1\n" G "Guard.beat.height: 0 != 2\n" G "Guard.target: none != Gate (1:1)\n" G
          "Guard.rank: \"\" != \"队长\"\n" G "Guard.badge: \"\" != \"a\\\"\\x0a\\xff\"\n" G
          "Guard.orders: \"\" != \"halt\\x1b[2J\"\n" G "Guard.keys[2]: 0 != 5\n" G "Guard.route.count: 1 != 2");
    edit()->mood = (Mood)9;
    edit()->target.generation++;
    assert_differences(G "Guard.mood: ANGRY != 9\n" G "Guard.target: Gate (1:1) != dead (1:2)");
}

static void what_the_hash_leaves_out_is_no_difference(void **state) {
    edit()->range = NAN;
    assert_differences(G "Guard.range: 0 != nan");
    edit()->range = -NAN;
    edit()->badge[5] = 'x';
    tr_single(w, Score);
    assert_differences("");
}

static void objects_differ_in_their_labels_flags_links_and_components(void **state) {
    tr_set_name(w, gate, NULL);
    tr_set_tag(w, gate, "door");
    tr_set_active(w, gate, false);
    assert_differences("Gate (1:1) active: true != false\n"
                       "Gate (1:1) name: \"Gate\" != \"\"\n"
                       "Gate (1:1) tag: \"\" != \"door\"");
    tr_enable(w, guard, edit(), false);
    tr_add(w, guard, Curse);
    tr_set_parent(w, guard, TR_NO_OBJ);
    assert_differences("#1/Guard (2:1) components: [Guard] != [Guard (inactive), Curse]\n"
                       "#1/Guard (2:1) parent: #1 (1:1) != none");
    tr_add(w, guard, Curse);
    fork_world();
    tr_mut(w, guard, Curse)->power = 3;
    assert_differences("Guard (2:1) Curse[1].power: 0 != 3");
    tr_destroy(w, gate);
    assert_differences("#1 (1:1) components: [] != no such object\nworld handles to reuse[0]: none != dead (1:2)");
}

static void orders_that_the_simulation_can_see_are_compared(void **state) {
    const tr_obj twin = spawn_under(gate, "Guard");
    tr_add(w, twin, Guard);
    fork_world();
    tr_set_parent(w, guard, gate);
    assert_differences(G "next sibling: Gate/Guard (3:1) != none\n"
                         "Gate/Guard (3:1) next sibling: none != Gate/Guard (2:1)");
    tr_set_name(w, guard, "away");
    tr_set_name(w, guard, "Guard");
    assert_differences(G "next with its name: Gate/Guard (3:1) != none\n"
                         "Gate/Guard (3:1) next with its name: none != Gate/Guard (2:1)");

    tr_add(other, guard, Curse);
    tr_add(other, twin, Curse);
    tr_add(w, twin, Curse);
    tr_add(w, guard, Curse);
    assert_differences("world Curse rows[0]: Gate/Guard (2:1), component 1 != Gate/Guard (3:1), component 1");

    tr_add(w, guard, tr_transform);
    tr_sync(w);
    tr_remove(w, guard, tr_transform);
    assert_contains(lines_of(tr_diff_worlds(other, w, 9, NULL)), "]: Gate/Guard (2:1) != Gate/Guard (3:1)");
}

static size_t save_weather(void *data, void *bytes, size_t capacity) {
    if (capacity >= 3) memcpy(bytes, data, 3);
    return 3;
}

static void restore_weather(void *data, const void *bytes, size_t size) {
    if (size == 3) memcpy(data, bytes, 3);
}

static void all_that_belongs_to_no_object_is_compared(void **state) {
    tr_single(w, Score)->points++;
    tr_string_set(w, &tr_single(w, Score)->holder, "Ann");
    tr_defer(w, Stop, .wait = 1);
    tr_input_set(w, 1, "jump", 0.5f);
    tr_input_send(w, 2, Curse);
    tr_destroy_later(w, gate);
    assert_differences("singleton Score.points: 7 != 8\n"
                       "singleton Score.holder: \"\" != \"Ann\"\n"
                       "queue Stop count: 0 != 1\n"
                       "input player 1 \"jump\": 0 != 0.5, pressed\n"
                       "input commands[0]: absent != a Curse from player 2\n"
                       "world to destroy later.count: 0 != 1");

    tr_defer(other, Stop, .wait = 2);
    tr_defer(w, Stop, .wait = 3);
    tr_input_send(other, 2, Curse, .power = 1);
    tr_input_send(w, 2, Curse, .power = 2);
    tr_destroy_later(w, guard);
    tr_destroy_later(other, gate);
    assert_differences("queue Stop[1].wait: 2 != 3\n"
                       "input Curse commands[1].power: 1 != 2\n"
                       "world to destroy later[1]: Gate (1:1) != Gate/Guard (2:1)");

    static char calm[] = {1, 2, 3}, storm[] = {1, 9, 9};
    tr_world_add_module(other, &(tr_module){"weather", calm, save_weather, restore_weather, NULL});
    tr_world_add_module(w, &(tr_module){"weather", storm, save_weather, restore_weather, NULL});
    assert_differences("module weather bytes[1]: 2 != 9");

    tr_random(w);
    assert_contains(lines_of(tr_diff_worlds(other, w, 9, NULL)), "world random generator: ");
}

static void the_clock_and_the_seed_are_compared(void **state) {
    tr_world_destroy(other);
    other = tr_world_create(&(tr_world_options){.tick_rate = 4, .seed = 1, .groups = ""});
    restart((tr_world_options){.tick_rate = 2, .seed = 2, .groups = ""});
    tr_tick(w);
    assert_string_equal(lines_of(tr_diff_worlds(other, w, 3, NULL)),
                        "world tick: 0 != 1\nworld dt: 0.25 != 0.5\nworld seed: 1 != 2");
}

static void a_change_that_a_system_has_yet_to_see_is_a_difference(void **state) {
    build("watch");
    fork_world();
    edit();
    assert_differences(G "Guard awaits a `changed` term: false != true");
}

static void a_name_cannot_break_its_line(void **state) {
    tr_set_name(w, gate, "a\nb");
    fork_world();
    edit()->debt = 1;
    assert_differences("a\\x0ab/Guard (2:1) Guard.debt: 0 != 1");
}

static void the_limit_cuts_the_list_but_not_the_count(void **state) {
    for (int i = 0; i < 3; i++) edit()->keys[i] = 1;
    for (size_t limit = 0; limit < 5; limit++) {
        tr_diff *diff = tr_diff_worlds(other, w, limit, NULL);
        assert_true(!diff->same && diff->total == 3 && diff->count == (limit < 3 ? limit : 3));
        tr_diff_free(diff);
    }
}

static void a_deep_object_is_named_by_its_nearest_ancestors(void **state) {
    tr_obj deepest = guard;
    for (int i = 0; i < 10000; i++) deepest = spawn_under(deepest, "x");
    fork_world();
    tr_set_tag(w, deepest, "end");
    assert_differences(".../x/x/x/x/x/x/x/x/x (10002:1) tag: \"\" != \"end\"");
}

static void files_are_compared_as_their_worlds_are(void **state) {
    const char *a = test_scratch_path("a.save"), *b = test_scratch_path("b.save");
    edit()->steps = 2;
    assert_true(tr_world_save(other, a, NULL) && tr_world_save(w, b, NULL));
    assert_string_equal(lines_of(tr_diff_files(a, b, 9, NULL)), G "Guard.steps: 0 != 2");
    assert_string_equal(lines_of(tr_diff_files(b, b, 9, NULL)), "");

    tr_bytes file = {0};
    assert_true(tr_saved_pack(w, "more", 4, &file, NULL));
    tr_diff *diff = tr_diff_files(b, test_write_bytes("more.save", file.at, file.count), 9, NULL);
    assert_true(!diff->same && diff->extras_differ && diff->total == 0);
    tr_diff_free(diff);
    tr_array_free(&file);

    tr_error error;
    assert_null(tr_diff_files(a, test_write_text("scene.json", "{}"), 9, &error));
    assert_contains(error.file, "scene.json");
    assert_string_equal(error.message, "this is neither a saved game nor a recording");
    assert_null(tr_diff_files(test_scratch_path("none.save"), b, 9, &error));
    assert_contains(error.file, "none.save");
}

TEST_MAIN(DIFF_TEST(a_difference_has_its_object_component_field_and_values),
          DIFF_TEST(every_kind_of_field_is_printed_exactly), DIFF_TEST(what_the_hash_leaves_out_is_no_difference),
          DIFF_TEST(objects_differ_in_their_labels_flags_links_and_components),
          DIFF_TEST(orders_that_the_simulation_can_see_are_compared),
          DIFF_TEST(all_that_belongs_to_no_object_is_compared), DIFF_TEST(the_clock_and_the_seed_are_compared),
          DIFF_TEST(a_change_that_a_system_has_yet_to_see_is_a_difference),
          DIFF_TEST(files_are_compared_as_their_worlds_are), DIFF_TEST(a_name_cannot_break_its_line),
          DIFF_TEST(the_limit_cuts_the_list_but_not_the_count),
          DIFF_TEST(a_deep_object_is_named_by_its_nearest_ancestors))
