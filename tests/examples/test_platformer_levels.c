// Input scripts that play whole levels: our own, and two that somebody else made.
#include "probes.h"

static const char *ours(const char *map) {
    return test_source_path(test_format("examples/platformer/assets/%s", map));
}

static const char *theirs(const char *map) {
    return test_data_path(test_format("tiled/sunnyland/maps/%s", map));
}

static const char *script(const char *name) {
    return test_read_text(test_source_path(test_format("tests/examples/scripts/%s", name)));
}

// Plays to the level's outcome on one thread and on two, which must agree on the hash of every tenth step and the last.
static void finish(const char *map, const char *input) {
    uint64_t trail[2] = {0};
    for (int threads = 1; threads <= 2; threads++) {
        assert_true(play_try(map, input, threads, NULL));
        while (level()->outcome == PLAYING) {
            int step = play_step();
            assert_true(step < 4000);
            if (step % 10 == 0 || level()->outcome != PLAYING)
                trail[threads - 1] = trail[threads - 1] * 31 + tr_hash(play_world());
        }
    }
    assert_int_equal(trail[0], trail[1]);
}

static void a_script_finishes_our_first_level(void **state) {
    (void)state;
    finish(ours("level1.tmj"), script("level1.input"));
    assert_true(level()->outcome == LEFT);
    int gems = level()->gems;
    assert_true(gems > 0);
    play_to(strcmp(map_name(), "level2.tmj") == 0, 4000);
    assert_int_equal(level()->gems, gems);
}

static void a_script_finishes_our_second_level(void **state) {
    (void)state;
    finish(ours("level2.tmj"), script("level2.input"));
    assert_true(level()->outcome == WON);
}

static void the_demo_runs_stomps_and_rewinds(void **state) {
    (void)state;
    test_log_capture();
    play_start(NULL, test_read_text(test_source_path("examples/platformer/demo.input")));
    bool stomped = false, rewound = false;
    for (uint64_t tick = 0; play_step() < 420; tick = tr_tick_count(play_world())) {
        int enemies = 0;
        tr_each_object (play_world(), enemy, .with = TR_TYPES(Walker)) enemies++;
        stomped |= enemies < 3;
        rewound |= tr_tick_count(play_world()) < tick;
    }
    test_log_release();
    assert_true(stomped && rewound && level()->outcome == PLAYING);
    assert_string_equal(test_log_text(), "");
}

// Mostly to the right, so that it gets somewhere.
static const char *random_script(uint64_t seed, int steps) {
    static const char *const actions[] = {"move_right", "move_right", "jump",      "jump",  "jump",
                                          "move_left",  "move_up",    "move_down", "rewind"};
    test_random random = {seed};
    const char *text = "";
    for (int step = 1; step < steps; step += test_random_int(&random, 1, 20)) {
        uint32_t action = test_random_below(&random, 9);
        float odds = action < 2 ? 0.9f : action < 5 ? 0.5f : 0.2f;
        text = test_format("%s%d %s %d\n", text, step, actions[action], test_random_float(&random, 0, 1) < odds);
    }
    return text;
}

static void random_play_never_leaves_the_player_in_a_wall_or_under_the_map(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < (uint64_t)test_iterations(4); seed++) {
        play_start(ours(seed % 2 ? "level2.tmj" : "level1.tmj"), random_script(seed, 1500));
        while (play_step() < 1500) {
            tr_vec2 waist = tr_v2(feet().x, feet().y + 0.5f);
            assert_int_not_equal(tr_terrain_at(play_world(), waist, LAYER_TERRAIN), TR_TERRAIN_SOLID);
            assert_true(feet().y >= level()->bottom || level()->outcome == DIED);
            assert_int_equal(hearts() == 0, level()->outcome == DIED);
        }
    }
}

static void a_saved_scene_plays_on(void **state) {
    (void)state;
    const char *saved = test_scratch_path("saved.json");
    play_start(NULL, "1 move_right 1\n");
    assert_true(tr_scene_save(play_until(100), saved, NULL));
    float x = feet().x;
    play_start(saved, "1 move_right 1\n");
    play_until(60);
    assert_int_equal(level()->gems, 3);
    assert_between(feet().x - x, 7.4, 7.6);
}

static void a_script_crosses_the_first_sunnyland_level_with_one_warning(void **state) {
    (void)state;
    const char *map = theirs("level1.tmj");
    test_log_capture();
    finish(map, script("sunnyland1.input"));
    assert_true(level()->outcome == LEFT);
    play_to(strcmp(map_name(), "level2.tmj") == 0, 4000);
    test_log_release();
    assert_true(exists("opossum")); // their second level, not ours
    assert_int_equal(test_log_count("sounds"), 1);
    assert_int_equal(test_log_count(""), 1);
}

static void a_script_wins_the_second_sunnyland_level(void **state) {
    (void)state;
    finish(theirs("level2.tmj"), script("sunnyland2.input"));
    assert_true(level()->outcome == WON);
}

static void sunnyland_has_one_enemy_of_each_kind(void **state) {
    (void)state;
    play_start(theirs("level2.tmj"), "");
    tr_world *w = play_until(600);
    assert_true(tr_has(w, tr_find(w, "opossum"), Walker));
    assert_true(tr_has(w, tr_find(w, "frog"), Hopper));
    assert_true(tr_has(w, tr_find(w, "eagle"), Flyer));
}

static void the_empty_sunnyland_level_runs(void **state) {
    (void)state;
    play_start(theirs("level0.tmj"), "1 jump 1\n30 rewind 1\n40 rewind 0\n");
    assert_int_equal(tr_tick_count(play_until(60)), 40);
}

TEST_MAIN(TEST(a_script_finishes_our_first_level), TEST(a_script_finishes_our_second_level),
          TEST(the_demo_runs_stomps_and_rewinds), TEST(random_play_never_leaves_the_player_in_a_wall_or_under_the_map),
          TEST(a_saved_scene_plays_on), TEST(a_script_crosses_the_first_sunnyland_level_with_one_warning),
          TEST(a_script_wins_the_second_sunnyland_level), TEST(sunnyland_has_one_enemy_of_each_kind),
          TEST(the_empty_sunnyland_level_runs))
