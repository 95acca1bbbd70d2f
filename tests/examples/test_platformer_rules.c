// The platformer's enemies, items, deaths, exits and rewinding, on tiny maps.
#include "probes.h"

// The player starts above an enemy that cannot get away.
static const char *shaft(char enemy) {
    return play_map("shaft.tmj", test_format("# @#\n#  #\n#  #\n#  #\n# %c#\n####\n", enemy));
}

static const char *pit(void) {
    return play_map("pit.tmj", " @ *    \n"
                               "####    \n");
}

// ---- Enemies ----

static void each_kind_of_enemy_dies_of_a_stomp(void **state) {
    (void)state;
    const char *names[] = {"walker", "hopper", "flyer"};
    for (int i = 0; i < 3; i++) {
        play_start(shaft(names[i][0]), "");
        assert_true(exists(names[i]));
        play_to(!exists(names[i]), 40);
        assert_int_equal(hearts(), 3);
        assert_true(exists("effect"));
        float from = feet().y;
        assert_between(peak_until(100) - from, 2.4, 2.6);
    }
}

static void holding_jump_bounces_higher(void **state) {
    (void)state;
    play_start(shaft('h'), "1 jump 1\n");
    play_to(!exists("hopper"), 40);
    float from = feet().y;
    assert_between(peak_until(100) - from, 3.6, 4.1);
}

static void a_walker_turns_at_walls_and_ledges(void **state) {
    (void)state;
    play_start(play_map("beat.tmj", "@  #  w    \n"
                                    "#  ######  \n"),
               "");
    float least = 99, most = 0;
    while (play_step() < 600) {
        least = tr_min(least, place_of("walker").x);
        most = tr_max(most, place_of("walker").x);
        assert_between(place_of("walker").y, 0.999, 1.001);
    }
    assert_between(least, 4.5, 4.7);
    assert_between(most, 8.2, 8.6);
}

static void a_hopper_leaps_at_the_player_but_not_over_an_edge(void **state) {
    (void)state;
    play_start(play_map("island.tmj", "@      h \n"
                                      "#  ######\n"),
               "");
    play_until(10);
    assert_string_equal(clip_of("hopper"), "idle");
    play_to(strcmp(clip_of("hopper"), "jump") == 0, 100);
    play_to(strcmp(clip_of("hopper"), "fall") == 0, 130);
    play_until(900);
    assert_between(place_of("hopper").x, 3, 6);
}

static void a_flyer_bobs_above_its_place(void **state) {
    (void)state;
    play_start(play_map("sky.tmj", "@   f\n"
                                   "#    \n"),
               "");
    const tr_vec3 home = place_of("flyer");
    float least = 99, most = 0;
    while (play_step() < 3000) {
        least = tr_min(least, place_of("flyer").y - home.y);
        most = tr_max(most, place_of("flyer").y - home.y);
    }
    assert_between(least, -0.02, 0.02);
    assert_between(most, 2.48, 2.52);
}

// ---- Harm and items ----

static void a_touch_costs_a_heart_knocks_back_and_makes_immune(void **state) {
    (void)state;
    play_start(play_map("duel.tmj", "@  w\n"
                                    "####\n"),
               "");
    int hit = play_to(hearts() == 2, 100);
    assert_true(body()->velocity.x < 0 && body()->velocity.y > 0);
    assert_string_equal(clip_of("player"), "hurt");

    int blinks = 0;
    for (float before = 1, opacity; play_step() < hit + 89; before = opacity) {
        opacity = tr_get(play_world(), level()->player, tr_sprite)->tint.a;
        blinks += opacity < before;
        assert_int_equal(hearts(), 2);
    }
    assert_true(blinks >= 5);
}

static void spikes_and_harmful_objects_hurt_until_death(void **state) {
    (void)state;
    for (const char *hazard = "^!"; *hazard; hazard++) {
        play_start(play_map("spikes.tmj", test_format("@\n%c\n#\n", *hazard)), "");
        int first = play_to(hearts() == 2, 20);
        assert_between(play_to(hearts() == 1, 200) - first, 90, 92);
        play_to(level()->outcome == DIED, 300);
        assert_int_equal(hearts(), 0);
    }
}

static void gems_count_and_fruit_heals_up_to_the_limit(void **state) {
    (void)state;
    play_start(play_map("larder.tmj", "@           \n"
                                      "^   * * + + \n"
                                      "############\n"),
               "40 move_right 1\n");
    play_to(level()->gems == 2, 150);
    assert_false(exists("gem"));
    assert_int_equal(hearts(), 2);
    play_to(!exists("fruit"), 200);
    assert_int_equal(hearts(), 3);
    assert_int_equal(level()->gems, 2);
}

// ---- Death and rewinding ----

static void falling_out_of_the_map_stops_time_until_jump_restarts(void **state) {
    (void)state;
    play_start(pit(), "1 move_right 1\n");
    int death = play_to(level()->outcome == DIED, 100);
    assert_int_equal(level()->gems, 1);

    // A jump that was meant to save the player must not throw away the chance to rewind.
    play_start(pit(), test_format("1 move_right 1\n%d jump 1\n100 jump 0\n100 move_right 0\n200 jump 1\n", death + 5));
    assert_int_equal(tr_tick_count(play_until(199)), death);
    assert_true(level()->outcome == DIED);
    play_until(260);
    assert_true(level()->outcome == PLAYING && exists("gem"));
    assert_int_equal(level()->gems, 0);
    assert_int_equal(hearts(), 3);
    assert_between(feet().x, 1.499, 1.501);
}

static void rewinding_takes_back_a_death_and_a_gem(void **state) {
    (void)state;
    play_start(pit(), "1 move_right 1\n100 move_right 0\n100 rewind 1\n200 rewind 0\n");
    int death = play_to(level()->outcome == DIED, 99);
    assert_int_equal(tr_tick_count(play_until(104)), death - 5);
    assert_true(level()->outcome == PLAYING);
    play_until(300);
    assert_true(level()->outcome == PLAYING && exists("gem"));
    assert_int_equal(level()->gems, 0);
    assert_int_equal(hearts(), 3);
    assert_between(feet().x, 1.5, 1.6); // the key that was held back then is not held now
}

static void rewinding_revives_an_enemy(void **state) {
    (void)state;
    play_start(shaft('w'), "50 rewind 1\n");
    play_until(49);
    assert_false(exists("walker"));
    play_to(exists("walker"), 99);
}

static void rewinding_reaches_ten_seconds_and_stops_quietly(void **state) {
    (void)state;
    test_log_capture();
    play_start(pit(), "1001 rewind 1\n1801 rewind 0\n");
    assert_int_equal(tr_tick_count(play_until(1600)), 400);
    assert_int_equal(tr_tick_count(play_until(1800)), 400);
    assert_int_equal(tr_tick_count(play_until(1810)), 410);
    test_log_release();
    assert_string_equal(test_log_text(), "");
}

// Random presses from step `from` on, for `steps` steps, with every key let go at the end.
static const char *mashing(uint64_t seed, int from, int steps) {
    static const char *const actions[] = {"move_left", "move_right", "move_up", "move_down", "jump"};
    test_random random = {seed};
    const char *script = "";
    for (int step = 0; step < steps - 1; step += test_random_int(&random, 1, 12)) {
        const char *action = actions[test_random_below(&random, 5)];
        script = test_format("%s%d %s %d\n", script, from + step, action, test_random_int(&random, 0, 1));
    }
    for (int i = 0; i < 5; i++) script = test_format("%s%d %s 0\n", script, from + steps - 1, actions[i]);
    return script;
}

static void after_a_rewind_the_same_input_gives_the_same_hash(void **state) {
    (void)state;
    const char *zoo = play_map("zoo.tmj", "   * f   *  \n"
                                          "  ==H==     \n"
                                          "    H    /##\n"
                                          " w +H @ /#h#\n"
                                          "############\n");
    for (uint64_t seed = 1; seed <= (uint64_t)test_iterations(8); seed++) {
        const char *opening = mashing(seed, 1, 40);
        play_start(zoo, test_format("%s%s", opening, mashing(seed + 100, 41, 120)));
        uint64_t straight = tr_hash(play_until(160));
        assert_int_equal(tr_tick_count(play_world()), 160);

        const char *detour = test_format("%s161 rewind 1\n281 rewind 0\n", mashing(seed + 200, 41, 120));
        play_start(zoo, test_format("%s%s%s", opening, detour, mashing(seed + 100, 281, 120)));
        assert_int_not_equal(tr_hash(play_until(160)), straight);
        assert_int_equal(tr_hash(play_until(400)), straight);
    }
}

// ---- From level to level ----

static const char *first_of_two(void) {
    play_map("two/next.tmj", "@ * * X\n"
                             "#######\n");
    return play_map("two/first.tmj", "@      \n"
                                     "^  * > \n"
                                     "#######\n");
}

static void gems_and_hearts_carry_over_and_the_ending_starts_again(void **state) {
    (void)state;
    play_start(first_of_two(), "40 move_right 1\n300 move_right 0\n300 jump 1\n");
    play_to(strcmp(map_name(), "next.tmj") == 0, 200);
    assert_int_equal(level()->gems, 1);
    assert_int_equal(hearts(), 2);

    play_to(level()->outcome == WON, 260);
    assert_int_equal(level()->gems, 3);
    assert_int_equal(level()->gems_total, 3);
    play_until(300);
    assert_string_equal(map_name(), "first.tmj");
    assert_int_equal(level()->gems, 0);
    assert_int_equal(hearts(), 3);
}

static void an_exit_to_a_missing_map_is_reported_once_and_can_be_rewound(void **state) {
    (void)state;
    test_log_capture();
    play_start(play_map("alone/first.tmj", "@ >\n###\n"), "1 move_right 1\n200 rewind 1\n");
    play_until(199);
    test_log_release();
    assert_int_equal(test_log_count("next.tmj"), 1);
    assert_true(level()->outcome == LEFT);
    play_until(200);
    assert_true(level()->outcome == PLAYING);
}

TEST_MAIN(TEST(each_kind_of_enemy_dies_of_a_stomp), TEST(holding_jump_bounces_higher),
          TEST(a_walker_turns_at_walls_and_ledges), TEST(a_hopper_leaps_at_the_player_but_not_over_an_edge),
          TEST(a_flyer_bobs_above_its_place), TEST(a_touch_costs_a_heart_knocks_back_and_makes_immune),
          TEST(spikes_and_harmful_objects_hurt_until_death), TEST(gems_count_and_fruit_heals_up_to_the_limit),
          TEST(falling_out_of_the_map_stops_time_until_jump_restarts), TEST(rewinding_takes_back_a_death_and_a_gem),
          TEST(rewinding_revives_an_enemy), TEST(rewinding_reaches_ten_seconds_and_stops_quietly),
          TEST(after_a_rewind_the_same_input_gives_the_same_hash),
          TEST(gems_and_hearts_carry_over_and_the_ending_starts_again),
          TEST(an_exit_to_a_missing_map_is_reported_once_and_can_be_rewound))
