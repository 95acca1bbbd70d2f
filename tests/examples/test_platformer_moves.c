// How the platformer's player runs, jumps and climbs, on tiny maps.
#include "probes.h"

static const char *flat(void) {
    return play_map("flat.tmj", "  @                 \n"
                                "####################\n");
}

static const char *ledge(void) {
    return play_map("ledge.tmj", " @            \n"
                                 "####          \n"
                                 "####          \n"
                                 "####          \n"
                                 "##############\n");
}

static const char *ladder(void) {
    return play_map("ladder.tmj", "#####H####\n"
                                  "     H    \n"
                                  "     H    \n"
                                  "     H    \n"
                                  " @   H    \n"
                                  "##########\n");
}

static void the_player_is_composed_of_five_parts(void **state) {
    (void)state;
    play_start(flat(), "");
    tr_world *w = play_until(1);
    tr_obj player = tr_find_tagged(w, "player");
    assert_true(tr_has(w, player, tr_sprite) && tr_has(w, player, tr_body) && tr_has(w, player, Controls));
    assert_true(tr_has(w, player, Health) && tr_has(w, player, tr_animator));
    assert_string_equal(clip_of("player"), "idle");
    assert_between(feet().x, 2.499, 2.501);
    assert_between(feet().y, 0.999, 1.001);
}

static void running_builds_up_and_turning_is_quicker(void **state) {
    (void)state;
    play_start(flat(), "10 move_right 1\n40 move_right 0\n40 move_left 1\n");
    play_until(10);
    assert_between(body()->velocity.x, 0.5, 2);
    int speeding_up = play_to(body()->velocity.x == 7.5f, 20) - 9;
    assert_string_equal(clip_of("player"), "walk");
    play_until(39);
    assert_true(play_to(body()->velocity.x <= 0, 50) - 39 < speeding_up);
    assert_true(tr_get(play_world(), level()->player, tr_sprite)->flip_x);
}

static void a_jump_is_as_high_as_its_press_is_long(void **state) {
    (void)state;
    play_start(flat(), "10 jump 1\n11 jump 0\n100 jump 1\n108 jump 0\n200 jump 1\n");
    assert_between(peak_until(99) - 1, 0.7, 1.2);
    assert_between(peak_until(199) - 1, 2, 2.9);
    assert_between(peak_until(299) - 1, 3.3, 3.5);
    assert_between(peak_until(399) - 1, -0.001, 0.001); // holding on does not jump again
}

static void the_fall_is_quicker_than_the_rise(void **state) {
    (void)state;
    play_start(flat(), "10 jump 1\n");
    play_until(10);
    assert_string_equal(clip_of("player"), "jump");
    int apex = play_to(body()->velocity.y <= 0, 60);
    assert_string_equal(clip_of("player"), "fall");
    assert_true(play_to(body()->on_ground, 90) - apex < apex - 10);
    play_step();
    assert_true(exists("effect"));
    play_to(!exists("effect"), 120);
}

static void a_running_jump_clears_four_tiles(void **state) {
    (void)state;
    play_start(play_map("gap.tmj", " @           \n"
                                   "####    #####\n"),
               "1 move_right 1\n22 jump 1\n");
    play_until(21);
    assert_between(feet().x, 3, 4); // from well before the edge
    play_until(100);
    assert_true(feet().x > 8 && body()->on_ground);
}

static void three_spikes_in_a_tunnel_can_be_jumped_without_perfect_timing(void **state) {
    (void)state;
    const char *tunnel = play_map("tunnel.tmj", "############\n"
                                                "            \n"
                                                "            \n"
                                                "            \n"
                                                "@    ^^^    \n"
                                                "############\n");
    int clean = 0;
    for (int step = 20; step < 45; step++) {
        play_start(tunnel, test_format("1 move_right 1\n%d jump 1\n", step));
        play_until(100);
        clean += hearts() == 3;
    }
    assert_between(clean, 6, 12);
}

static void a_jump_just_after_the_edge_still_counts(void **state) {
    (void)state;
    play_start(ledge(), "1 move_right 1\n");
    play_until(2);
    int left = play_to(!body()->on_ground, 60);

    play_start(ledge(), test_format("1 move_right 1\n%d jump 1\n", left + 5));
    assert_true(peak_until(100) > 7);
    play_start(ledge(), test_format("1 move_right 1\n%d jump 1\n", left + 8));
    assert_between(peak_until(100), 3.999, 4.001);
}

static void coyote_time_gives_no_second_jump(void **state) {
    (void)state;
    play_start(flat(), "10 jump 1\n11 jump 0\n13 jump 1\n");
    assert_true(peak_until(99) - 1 < 1.2f);
}

static void a_jump_just_before_landing_is_kept(void **state) {
    (void)state;
    play_start(ledge(), "1 move_right 1\n");
    int landed = play_to(body()->on_ground && feet().y < 2, 100);

    play_start(ledge(), test_format("1 move_right 1\n%d jump 1\n", landed - 5));
    play_until(landed);
    assert_true(peak_until(120) > 4);
    play_start(ledge(), test_format("1 move_right 1\n%d jump 1\n", landed - 8));
    play_until(landed);
    assert_between(peak_until(120), 0.999, 1.001);
}

static void a_one_way_platform_is_passed_upward_and_on_request_downward(void **state) {
    (void)state;
    play_start(play_map("shelf.tmj", "===\n"
                                     "   \n"
                                     " @ \n"
                                     "###\n"),
               "10 jump 1\n60 jump 0\n60 move_down 1\n80 jump 1\n");
    play_until(79);
    assert_between(feet().y, 3.999, 4.001);
    assert_between(peak_until(130), 3.999, 4.001);
    assert_between(feet().y, 0.999, 1.001);
}

static void slopes_are_walked_without_leaving_the_ground(void **state) {
    (void)state;
    play_start(play_map("hill.tmj", "     /#\\      \n"
                                    " @  /###\\     \n"
                                    "##############\n"),
               "1 move_right 1\n");
    float peak = 0;
    while (play_step() < 100) {
        assert_true(body()->on_ground);
        peak = tr_max(peak, feet().y);
    }
    assert_between(peak, 2.999, 3.001);
    assert_true(feet().x > 11);
}

static void a_ladder_is_caught_on_the_run_and_climbed_both_ways(void **state) {
    (void)state;
    play_start(ladder(), "1 move_right 1\n1 move_up 1\n50 move_right 0\n60 move_up 0\n80 move_up 1\n"
                         "150 move_up 0\n150 move_down 1\n");
    play_until(60);
    assert_string_equal(clip_of("player"), "climb");
    float resting = feet().y;
    assert_between(resting, 2, 5);
    play_until(79);
    assert_true(feet().y == resting);
    play_until(149);
    assert_true(body()->on_ground && !body()->climbing);
    assert_between(feet().y, 5.999, 6.001);
    play_until(240);
    assert_true(body()->on_ground && !body()->climbing);
    assert_between(feet().y, 0.999, 1.001);
}

static void a_ladder_is_left_by_a_step_or_a_jump(void **state) {
    (void)state;
    const char *climb = "1 move_right 1\n1 move_up 1\n45 move_right 0\n";
    play_start(ladder(), test_format("%s50 move_up 0\n55 move_left 1\n", climb));
    play_until(54);
    assert_true(body()->climbing);
    play_until(90);
    assert_true(body()->on_ground && feet().x < 4);

    play_start(ladder(), test_format("%s45 move_left 1\n45 jump 1\n", climb)); // with up still held
    play_until(44);
    assert_true(body()->climbing);
    play_until(48);
    assert_true(!body()->climbing && body()->velocity.y > 10);
}

static void the_sides_of_the_map_and_solid_objects_are_walls(void **state) {
    (void)state;
    play_start(play_map("yard.tmj", " @  C \n"
                                    "######\n"),
               "1 move_left 1\n10 jump 1\n70 jump 0\n70 move_left 0\n70 move_right 1\n120 jump 1\n");
    play_until(69);
    assert_between(tr_body_bounds(play_world(), level()->player).x, -0.001, 0.01);
    play_until(119);
    assert_between(feet().x, 3.6, 3.7);
    play_until(200);
    assert_between(feet().x, 5.6, 5.7);
}

static void the_camera_leads_a_running_player(void **state) {
    (void)state;
    play_start(flat(), "1 move_right 1\n");
    play_until(120);
    assert_between(place_of("camera").x - feet().x, 1, 4);
}

TEST_MAIN(TEST(the_player_is_composed_of_five_parts), TEST(running_builds_up_and_turning_is_quicker),
          TEST(a_jump_is_as_high_as_its_press_is_long), TEST(the_fall_is_quicker_than_the_rise),
          TEST(a_running_jump_clears_four_tiles), TEST(three_spikes_in_a_tunnel_can_be_jumped_without_perfect_timing),
          TEST(a_jump_just_after_the_edge_still_counts), TEST(coyote_time_gives_no_second_jump),
          TEST(a_jump_just_before_landing_is_kept), TEST(a_one_way_platform_is_passed_upward_and_on_request_downward),
          TEST(slopes_are_walked_without_leaving_the_ground), TEST(a_ladder_is_caught_on_the_run_and_climbed_both_ways),
          TEST(a_ladder_is_left_by_a_step_or_a_jump), TEST(the_sides_of_the_map_and_solid_objects_are_walls),
          TEST(the_camera_leads_a_running_player))
