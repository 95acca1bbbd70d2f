// The platformer's pause menu, and its quick save and load.
#include "probes.h"

static const char *meadow(void) {
    play_map("meadow/next.tmj", "@ * * X\n"
                                "#######\n");
    return play_map("meadow/first.tmj", "@  *  >   \n"
                                        "##########\n");
}

static const char *tap(int step, const char *action) {
    return test_format("%d %s 1\n%d %s 0\n", step, action, step + 1, action);
}

// Opens the menu at `step`, and ten steps later chooses the entry that lies `down` below the first.
static const char *choose(int step, int down) {
    const char *script = tap(step, "pause");
    for (int i = 0; i < down; i++) script = test_format("%s%s", script, tap(step + 1 + 2 * i, "move_down"));
    return test_format("%s%d jump 1\n%d jump 0\n", script, step + 10, step + 30);
}

static void a_pause_in_mid_jump_changes_nothing(void **state) {
    play_start(meadow(), "1 move_right 1\n5 jump 1\n");
    const uint64_t straight = tr_hash(play_until(30));
    play_start(meadow(), "1 move_right 1\n5 jump 1\n11 pause 1\n40 pause 0\n60 pause 1\n60 pause 0\n");
    play_until(59);
    assert_true(exists("menu") && !exists("player"));
    assert_int_equal(tr_hash(play_until(80)), straight);
}

static void the_jump_that_resumes_does_not_jump(void **state) {
    play_start(meadow(), choose(20, 0));
    play_until(30);
    assert_between(peak_until(60), 0.99, 1.01);
}

static void the_menu_starts_the_level_over(void **state) {
    play_start(meadow(), test_format("1 move_right 1\n30 move_right 0\n%s", choose(40, 1)));
    play_until(39);
    assert_int_equal(level()->gems, 1);
    play_until(50);
    assert_true(level()->gems == 0 && tr_app_depth(play_app()) == 1);
}

static void loading_with_nothing_saved_says_so_and_plays_on(void **state) {
    test_log_capture();
    play_start(meadow(), test_format("%s%s", tap(5, "quick_load"), choose(10, 2)));
    play_until(25);
    test_log_release();
    assert_int_equal(test_log_count("no game is saved as \"quick\""), 2);
    assert_true(exists("menu"));
}

static void a_quick_load_takes_back_a_death(void **state) {
    const char *script =
        test_format("%s10 move_right 1\n150 move_right 0\n%s", tap(5, "quick_save"), tap(200, "quick_load"));
    play_start(play_map("pit.tmj", " @ *    \n####    \n"), script);
    const uint64_t saved = tr_hash(play_until(4));
    play_until(199);
    assert_true(level()->outcome == DIED);
    assert_int_equal(tr_hash(play_until(200)), saved);
}

static void a_game_that_was_saved_and_quit_goes_on_in_another_run(void **state) {
    play_start(meadow(), test_format("1 move_right 1\n%s", choose(95, 3)));
    const uint64_t left = tr_hash(play_until(94));
    assert_string_equal(map_name(), "next.tmj");
    while (tr_app_update(play_app())) assert_true(tr_app_steps(play_app()) < 105);

    const char *slot = test_scratch_path("saves/quick.save");
    play_start(slot, "");
    assert_int_equal(tr_hash(play_world()), left);
    play_start(slot, test_format("%s50 move_right 1\n%s", choose(5, 1), tap(200, "jump")));
    play_until(40);
    assert_true(level()->gems == 1 && strcmp(map_name(), "next.tmj") == 0); // what was brought into the level
    play_until(200);
    assert_string_equal(map_name(), "first.tmj");
}

TEST_MAIN(TEST(a_pause_in_mid_jump_changes_nothing), TEST(the_jump_that_resumes_does_not_jump),
          TEST(the_menu_starts_the_level_over), TEST(loading_with_nothing_saved_says_so_and_plays_on),
          TEST(a_quick_load_takes_back_a_death), TEST(a_game_that_was_saved_and_quit_goes_on_in_another_run))
