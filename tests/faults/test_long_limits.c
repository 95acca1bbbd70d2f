// The manual's limits that take seconds or gigabytes to reach. They need an optimised build.
#include "faults/stated.h"

static void the_limits_of_worlds_are_where_the_manual_says(void **state) {
    try_limits(world_limits, true);
}

static void the_limits_of_assets_are_where_the_manual_says(void **state) {
    try_limits(asset_limits, true);
}

static void the_limits_of_games_are_where_the_manual_says(void **state) {
    try_limits(game_limits, true);
}

static void the_limits_of_frames_are_where_the_manual_says(void **state) {
    try_limits(frame_limits, true);
}

static void the_limits_of_motion_are_where_the_manual_says(void **state) {
    try_limits(motion_limits, true);
}

static void the_limits_of_wires_are_where_the_manual_says(void **state) {
    try_limits(wire_limits, true);
}

TEST_MAIN(TEST(the_limits_of_motion_are_where_the_manual_says), TEST(the_limits_of_wires_are_where_the_manual_says),
          TEST(the_limits_of_frames_are_where_the_manual_says), TEST(the_limits_of_worlds_are_where_the_manual_says),
          TEST(the_limits_of_assets_are_where_the_manual_says), TEST(the_limits_of_games_are_where_the_manual_says))
