// The manual's limits that are quickly reached.
#include "faults/stated.h"

static void the_limits_of_worlds_are_where_the_manual_says(void **state) {
    try_limits(world_limits, false);
}

static void the_limits_of_assets_are_where_the_manual_says(void **state) {
    try_limits(asset_limits, false);
}

static void the_limits_of_games_are_where_the_manual_says(void **state) {
    try_limits(game_limits, false);
}

static void the_limits_of_frames_are_where_the_manual_says(void **state) {
    try_limits(frame_limits, false);
}

TEST_MAIN(TEST(the_limits_of_frames_are_where_the_manual_says), TEST(the_limits_of_worlds_are_where_the_manual_says),
          TEST(the_limits_of_assets_are_where_the_manual_says), TEST(the_limits_of_games_are_where_the_manual_says))
