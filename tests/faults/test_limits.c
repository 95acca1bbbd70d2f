// The manual's limits that are quickly reached.
#include "faults/stated.h"

#include "base/memory.h"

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

static void the_limits_of_motion_are_where_the_manual_says(void **state) {
    try_limits(motion_limits, false);
}

static void the_limits_of_wires_are_where_the_manual_says(void **state) {
    try_limits(wire_limits, false);
}

static void every_row_has_a_try_or_is_said_to_have_none(void **state) {
    static const char *const files[] = {"limits_of_worlds",       "limits_of_assets", "limits_of_games",
                                        "limits_of_frames",       "limits_of_motion", "limits_of_wires",
                                        "test_long_limits_online"};
    const char *tries = "", *page = test_read_text(test_source_path("docs/limits.md"));
    for (size_t i = 0; i < TR_COUNT(files); i++)
        tries =
            test_format("%s%s", tries, test_read_text(test_source_path(test_format("tests/faults/%s.c", files[i]))));
    for (const char *row = strstr(page, "|---"); (row = strstr(row, "\n| "));) {
        row += strlen("\n| ");
        const char *name = test_format("%.*s", (int)strcspn(row, "|") - 1, row);
        if (*name != '*' && !strstr(tries, test_format("{\"%s\"", name)) && !strstr(page, test_format("*%s*", name)))
            fail_msg("nothing tries the limit \"%s\"", name);
    }
}

TEST_MAIN(TEST(every_row_has_a_try_or_is_said_to_have_none), TEST(the_limits_of_motion_are_where_the_manual_says),
          TEST(the_limits_of_wires_are_where_the_manual_says), TEST(the_limits_of_frames_are_where_the_manual_says),
          TEST(the_limits_of_worlds_are_where_the_manual_says), TEST(the_limits_of_assets_are_where_the_manual_says),
          TEST(the_limits_of_games_are_where_the_manual_says))
