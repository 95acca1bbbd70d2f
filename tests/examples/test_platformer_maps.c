// How the platformer reads maps that are odd or wrong.
#include "probes.h"

static const char plan[] = " @C/\n"
                           "####\n";

// The tiny map with its first `old` replaced.
static const char *edited(const char *old, const char *replacement) {
    const char *text = test_read_text(play_map("edited.tmj", plan)), *at = strstr(text, old);
    assert_non_null(at);
    return test_write_text("edited.tmj",
                           test_format("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old)));
}

// The tiny map with a property on the player, which overrides that of its tile.
static const char *with_property(const char *name, const char *type, const char *value) {
    const char *property = test_format("{\"name\": \"%s\", \"type\": \"%s\", \"value\": %s}", name, type, value);
    return edited("\"gid\": 100", test_format("\"gid\": 100, \"properties\": [%s]", property));
}

// The error must point at `value` in the map, and say `cause`.
static void assert_refused(const char *map, const char *value, const char *cause) {
    tr_error error;
    assert_false(play_try(map, "", 1, &error));
    assert_contains(error.file, "edited.tmj");
    assert_contains(error.message, cause);
    const char *at = test_read_text(map);
    for (int line = 1; line < error.line; line++) at = strchr(at, '\n') + 1;
    assert_true(error.column > 0);
    assert_memory_equal(at + error.column - 1, value, strlen(value));
}

static void a_bad_slope_is_an_error_with_its_place(void **state) {
    (void)state;
    const char *slopes[] = {"\"0_3\"", "\"0-1\"", "\"\"", "\"0_\"", "\"0_1_\""};
    for (size_t i = 0; i < sizeof slopes / sizeof *slopes; i++)
        assert_refused(edited("\"0_1\"", slopes[i]), slopes[i], "\"slope\" must be a left and a right height");
}

static void a_bad_animation_is_an_error_with_its_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\"{\\\"idle\\\": \"", "in \"animation\", at line 1, column"},
        {"\"[]\"", "object"},
        {"\"{\\\"idle\\\": {}}\"", "frames"},
        {"\"{\\\"idle\\\": {\\\"frames\\\": []}}\"", "a clip needs a name and a frame"},
        {"\"{\\\"\\\": {\\\"frames\\\": [0]}}\"", "a clip needs a name and a frame"},
        {"\"{\\\"idle\\\": {\\\"frames\\\": [-1]}}\"", "column 22"},
        {"\"{\\\"idle\\\": {\\\"frames\\\": [0], \\\"duraton\\\": 5}}\"", "\"duration\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(with_property("animation", "string", cases[i][0]), cases[i][0], cases[i][1]);
}

static void a_property_of_the_wrong_type_is_an_error_with_its_place(void **state) {
    (void)state;
    assert_refused(with_property("health", "int", "0"), "0", "\"health\" must be an int from 1 to 99");
    assert_refused(with_property("health", "string", "\"3\""), "\"3\"", "\"health\" must be an int");
    assert_refused(with_property("gravity", "string", "\"yes\""), "\"yes\"", "\"gravity\" must be a bool");
    assert_refused(edited("\"bool\", \"value\": true", "\"int\", \"value\": 1"), "1", "\"solid\" must be a bool");
}

static void an_object_overrides_its_tile(void **state) {
    (void)state;
    play_start(with_property("health", "int", "5"), "");
    assert_int_equal(hearts(), 5);
    play_start(with_property("gravity", "bool", "false"), "");
    assert_true(body()->gravity == 0);
}

static void a_solid_object_can_also_hurt(void **state) {
    (void)state;
    const char *hazard = "\"gid\": 1, \"properties\": [{\"name\": \"hazard\", \"type\": \"bool\", \"value\": true}],";
    play_start(edited("\"gid\": 1,", hazard), "1 move_right 1\n");
    play_to(hearts() == 2, 20);
    assert_true(feet().x < 2);
}

static void an_exit_needs_a_name(void **state) {
    (void)state;
    const char *tag = "\"gid\": 1, \"name\": \"\", \"properties\": [{\"name\": \"tag\", \"value\": \"next_level\"}],";
    assert_refused(edited("\"name\": \"crate\", \"gid\": 1,", tag), "\"next_level\"", "the next map's name");
}

static void a_player_with_no_clips_still_plays(void **state) {
    (void)state;
    play_start(with_property("animation", "string", "\"{}\""), "1 move_left 1\n");
    play_until(30);
    assert_true(feet().x < 1);
}

static void a_misspelt_tag_leaves_a_map_with_no_player_and_says_so(void **state) {
    (void)state;
    test_log_capture();
    play_start(with_property("tag", "string", "\"Player\""), "1 jump 1\n20 rewind 1\n");
    play_until(60);
    test_log_release();
    assert_int_equal(test_log_count("the tag \"Player\" is none of"), 1);
    assert_int_equal(test_log_count("edited.tmj: no object has the tag \"player\""), 1);
}

static void only_the_layer_called_main_collides(void **state) {
    (void)state;
    test_log_capture();
    play_start(edited("\"main\"", "\"back\""), "");
    play_to(level()->outcome == DIED, 60);
    test_log_release();
    assert_int_equal(test_log_count("no tile layer is called \"main\""), 1);
}

TEST_MAIN(TEST(a_bad_slope_is_an_error_with_its_place), TEST(a_bad_animation_is_an_error_with_its_place),
          TEST(a_property_of_the_wrong_type_is_an_error_with_its_place), TEST(an_object_overrides_its_tile),
          TEST(a_solid_object_can_also_hurt), TEST(an_exit_needs_a_name), TEST(a_player_with_no_clips_still_plays),
          TEST(a_misspelt_tag_leaves_a_map_with_no_player_and_says_so), TEST(only_the_layer_called_main_collides))
