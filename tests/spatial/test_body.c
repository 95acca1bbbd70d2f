// How bodies move: one situation to a test.
#include "spatial/level.h"

static tr_world *w;

static void begin(void) {
    tr_world_destroy(w);
    w = tr_world_create(NULL);
}

#define BODY(o) tr_mut(w, o, tr_body)
#define X(o) tr_world_position(w, o).x
#define Y(o) tr_world_position(w, o).y

static tr_obj add_collider(tr_terrain terrain, float x, float y, float width, float height) {
    tr_obj o = tr_spawn(w, "collider");
    tr_add(w, o, tr_collider, .terrain = terrain, .box = tr_rect_of(x, y, width, height));
    return o;
}

// ---- Solids ----

static void a_body_lands_flush_and_stays_put(void **state) {
    begin();
    tr_obj layer = LEVEL(w, "###"), o = level_spawn(w, 1.5f, 5);
    level_walk(w, o, 0, 10);
    assert_false(BODY(o)->on_ground);
    assert_near(Y(o), 5 - 30.0 / 2 / 36);
    level_walk(w, o, 0, 100);
    assert_true(X(o) == 1.5f && Y(o) == 1 && BODY(o)->velocity.y == 0);
    assert_true(BODY(o)->on_ground && !BODY(o)->on_one_way && tr_same(BODY(o)->ground, layer));
}

static void a_jump_is_as_high_as_the_formula_says_and_a_fall_no_faster_than_allowed(void **state) {
    begin();
    tr_obj o = level_spawn(w, 0, 0);
    BODY(o)->velocity.y = 15;
    level_walk(w, o, 0, 30);
    assert_near(Y(o), 15.0 * 15 / 2 / 30);
    level_walk(w, o, 0, 200);
    assert_true(BODY(o)->velocity.y == -30);
}

static void walls_and_ceilings_stop_only_their_own_part_of_the_velocity(void **state) {
    begin();
    LEVEL(w, "#####", "#   #", "#   #", "#   #", "#####");
    tr_obj o = level_spawn(w, 2, 1);
    level_walk(w, o, 5, 40);
    assert_near(X(o), 3.65);
    assert_true(BODY(o)->hit_right && !BODY(o)->hit_left && BODY(o)->velocity.x == 0 && BODY(o)->on_ground);
    BODY(o)->velocity.y = 20;
    level_walk(w, o, 5, 5);
    assert_near(BODY(o)->velocity.y, 17.5); // no join in the wall caught it
    level_walk(w, o, -3, 1);
    assert_true(BODY(o)->hit_ceiling && BODY(o)->velocity.y == 0 && BODY(o)->velocity.x == -3);
    assert_near(Y(o), 2.8);
    level_walk(w, o, -50, 10);
    assert_true(BODY(o)->hit_left);
}

static void a_body_fits_a_gap_of_exactly_its_size(void **state) {
    begin();
    LEVEL(w, "# #####", "# #####", "#      ", "#######");
    tr_obj o = level_spawn(w, 1.5f, 6);
    BODY(o)->box = tr_rect_of(-0.5f, 0, 1, 1);
    level_walk(w, o, 0, 60);
    level_walk(w, o, 4, 60);
    assert_near(X(o), 5.5);
    assert_near(Y(o), 1);
}

static void low_steps_are_walked_over_and_high_ones_are_walls(void **state) {
    begin();
    LEVEL(w, "##########");
    add_collider(TR_TERRAIN_SOLID, 2, 1, 2, 0.08f);
    add_collider(TR_TERRAIN_SOLID, 7, 1, 1, 0.2f);
    tr_obj o = level_spawn(w, 1, 1);
    for (int i = 1; i <= 50; i++) {
        level_walk(w, o, 6, 1);
        assert_true(BODY(o)->on_ground);
        assert_near(X(o), 1 + 0.1 * i);
        if (i == 20) assert_near(Y(o), 1.08);
    }
    level_walk(w, o, 6, 30);
    assert_near(X(o), 6.65);
}

static void masks_and_flags_choose_what_blocks(void **state) {
    begin();
    tr_obj layer = LEVEL(w, "###"), crate = add_collider(TR_TERRAIN_SOLID, 0, -5, 3, 1), o = level_spawn(w, 1, 1);
    tr_add(w, o, tr_collider); // its own is no obstacle
    tr_mut(w, layer, tr_tile_layer)->layers = 2;
    BODY(o)->blocked_by = 1;
    level_walk(w, o, 0, 60);
    assert_near(Y(o), -4);
    tr_enable(w, crate, tr_get(w, crate, tr_collider), false);
    level_walk(w, o, 0, 30);
    assert_true(Y(o) < -6);
}

// ---- Slopes ----

static void hills_are_crossed_at_full_speed_without_leaving_the_ground(void **state) {
    const float speeds[] = {0.5f, 3, 7.3f, 25, 140, 900}, widths[] = {0.1f, 0.7f, 1, 1.75f};
    for (size_t i = 0; i < 6 * 4 * 2; i++) {
        begin();
        // clang-format off
        tr_obj layer = LEVEL(w,
            "     /\\               /#--\\      ",
            "    /##\\    ab#cd   ab#   #cd    ",
            "   /#  #\\ ab##  #\\/##       #\\   ",
            "#################################");
        // clang-format on
        tr_translate(w, layer, tr_v3(-0.03125f, 0.3f, 0));
        float speed = speeds[i % 6] * (i < 24 ? 1.0f : -1.0f), width = widths[i / 6 % 4];
        tr_obj o = level_spawn(w, speed > 0 ? 1 : 32, 1.3f);
        BODY(o)->box = tr_rect_of(-width / 2, 0, width, 1.2f);
        BODY(o)->step_height = 0;
        float highest = 0;
        for (int tick = 0; tick < (int)(31 * 60 / fabsf(speed)); tick++) {
            float before = X(o);
            level_walk(w, o, speed, 1);
            if (!BODY(o)->on_ground || fabsf(X(o) - before - speed / 60) > 1e-4f)
                fail_msg("width %g at speed %g was disturbed at (%g, %g)", width, speed, X(o), Y(o));
            highest = tr_max(highest, Y(o));
        }
        if (fabsf(speed) < 30) assert_near(highest, 4.3);
    }
}

static void a_body_does_not_slide_on_a_slope_and_knows_the_gap_under_its_middle(void **state) {
    begin();
    LEVEL(w, "  /#  ", " /##cd", "######");
    tr_obj steep = level_spawn(w, 1.3f, 6), gentle = level_spawn(w, 5.5f, 6), top = level_spawn(w, 3.9f, 6);
    level_walk(w, steep, 0, 300);
    assert_true(X(steep) == 1.3f && X(gentle) == 5.5f && BODY(steep)->on_ground && BODY(gentle)->on_ground);
    assert_near(Y(steep), 1.65);
    assert_near(Y(steep) - BODY(steep)->ground_gap, 1.3);
    assert_near(Y(gentle) - BODY(gentle)->ground_gap, 1.25);
    assert_true(Y(top) == 3 && BODY(top)->ground_gap == 0);
}

static void a_jump_up_a_slope_keeps_its_speed(void **state) {
    begin();
    LEVEL(w, "   /", "  /#", " /##", "####");
    tr_obj o = level_spawn(w, 0.6f, 1);
    BODY(o)->velocity.y = 5;
    level_walk(w, o, 9, 6);
    assert_near(X(o), 1.5);
    assert_near(BODY(o)->velocity.y, 2);
    assert_false(BODY(o)->on_ground);
}

static void a_steep_slope_is_a_wall_that_bodies_slide_down(void **state) {
    begin();
    LEVEL(w, "  S#  ZS ", "#########");
    tr_obj walker = level_spawn(w, 1, 1), faller = level_spawn(w, 2.5f, 3), wedged = level_spawn(w, 7, 3);
    BODY(wedged)->box = tr_rect_of(-0.75f, 0, 1.5f, 1);
    level_walk(w, walker, 5, 90);
    assert_true(BODY(walker)->hit_right && BODY(walker)->on_ground);
    assert_near(X(walker), 2.15);
    assert_near(Y(faller), 1);
    assert_true(BODY(wedged)->on_ground && BODY(wedged)->velocity.y == 0);
    assert_near(Y(wedged), 1.5);
}

static void a_ceiling_that_slopes_down_stops_a_walk(void **state) {
    begin();
    LEVEL(w, "  7#", "   7", "####");
    tr_obj o = level_spawn(w, 0.5f, 1);
    level_walk(w, o, 5, 60);
    assert_near(X(o), 2.45);
    assert_true(BODY(o)->hit_right && Y(o) == 1);
}

// ---- Platforms and ladders ----

static void a_one_way_platform_holds_only_from_above_until_dropped_through(void **state) {
    begin();
    LEVEL(w, " --#", " -- ", "    ", "####");
    tr_obj o = level_spawn(w, 1.5f, 1);
    BODY(o)->velocity.y = 12; // its feet clear the lower platform, and not the upper
    level_walk(w, o, 0, 60);
    assert_true(Y(o) == 3 && BODY(o)->on_one_way);
    BODY(o)->velocity.y = 12;
    level_walk(w, o, 0, 60);
    level_walk(w, o, 1.4f, 60);
    BODY(o)->drop_through = true; // with a foot on the solid tile
    level_walk(w, o, 0, 10);
    assert_true(Y(o) == 4 && !BODY(o)->on_one_way && !BODY(o)->drop_through);
    level_walk(w, o, -1, 60);
    BODY(o)->drop_through = true;
    level_walk(w, o, 0, 60);
    assert_true(Y(o) == 3);
}

static void a_ladder_is_climbed_stood_on_and_entered_from_above(void **state) {
    const float speeds[] = {4, 500};
    for (size_t i = 0; i < 2; i++) {
        begin();
        LEVEL(w, "#H#", "#H#", " H ", " H ", "###");
        tr_obj o = level_spawn(w, 1.9f, 1); // too far right for the shaft
        level_walk(w, o, 0, 1);
        assert_true(BODY(o)->on_ladder && !BODY(o)->over_ladder);
        level_climb(w, o, speeds[i], 90);
        assert_true(Y(o) == 5 && BODY(o)->on_ground && BODY(o)->over_ladder);
        assert_true(!BODY(o)->climbing && !BODY(o)->on_ladder && BODY(o)->velocity.y == 0);
        assert_near(X(o), 1.5);
        level_walk(w, o, -1, 25);
        assert_true(Y(o) == 5);
        level_climb(w, o, -speeds[i], 90);
        assert_true(Y(o) == 1 && BODY(o)->on_ground && !BODY(o)->climbing);
    }
}

static void a_climber_hangs_still_and_falls_off_the_side(void **state) {
    begin();
    LEVEL(w, " H  ", " H  ", " H  ", " -  ", "    ", "####");
    tr_obj o = level_spawn(w, 1.5f, 3);
    level_walk(w, o, 0, 1);
    level_climb(w, o, 3, 20);
    level_climb(w, o, -3, 60);
    assert_true(Y(o) == 3 && !BODY(o)->climbing); // the platform at its foot held
    level_climb(w, o, 3, 20);
    level_climb(w, o, 0, 60);
    assert_near(Y(o), 4);
    level_walk(w, o, 2, 60);
    assert_true(Y(o) == 1 && !BODY(o)->climbing);
    BODY(o)->climbing = true;
    level_walk(w, o, 0, 1);
    assert_false(BODY(o)->climbing);
}

static void a_moving_platform_carries_its_rider_once(void **state) {
    for (int parented = 0; parented < 2; parented++) {
        begin();
        tr_obj lift = add_collider(TR_TERRAIN_ONE_WAY, -1, -0.1f, 2, 0.1f), o = level_spawn(w, 0, 0);
        level_walk(w, o, 0, 1);
        if (parented) tr_set_parent(w, o, lift);
        for (int i = 0; i < 60; i++) {
            tr_translate(w, lift, tr_v3(0.1f, i < 30 ? 0.3f : -0.2f, 0));
            level_walk(w, o, 0, 1);
            assert_true(BODY(o)->on_ground);
        }
        assert_near(X(o), 6);
        assert_near(Y(o), 3);
    }
}

// ---- Extremes ----

static void nothing_thin_is_passed_at_any_speed(void **state) {
    const float speeds[] = {61, 999, 15000, 1e12f, 3e38f, INFINITY};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        begin();
        add_collider(TR_TERRAIN_ONE_WAY, -1, -40, 2, 1e-4f);
        add_collider(TR_TERRAIN_SOLID, 40, 5, 1e-4f, 10);
        tr_obj faller = level_spawn(w, 0, 0), dot = level_spawn(w, 0, 10);
        BODY(faller)->max_fall = INFINITY;
        BODY(faller)->velocity.y = -speeds[i];
        BODY(dot)->box = tr_rect_of(0, 0, 0, 0);
        BODY(dot)->gravity = 0;
        level_walk(w, dot, speeds[i], 60);
        assert_near(Y(faller), -40);
        assert_double_equal(X(dot), 40, 0.01);
    }
}

static void numbers_that_are_not_numbers_do_no_harm(void **state) {
    begin();
    LEVEL(w, "###");
    add_collider(TR_TERRAIN_SOLID, NAN, 0, 1, INFINITY);
    tr_obj o = level_spawn(w, 1, 1), lost = level_spawn(w, NAN, 1e30f), inside_out = level_spawn(w, 1, 3);
    BODY(inside_out)->box.width = -1;
    BODY(o)->velocity.y = BODY(o)->gravity = BODY(o)->max_fall = BODY(o)->max_slope = BODY(o)->step_height = NAN;
    level_walk(w, o, NAN, 3);
    assert_true(X(o) == 1 && Y(o) == 1 && BODY(o)->velocity.x == 0 && BODY(o)->velocity.y == 0);
    assert_true(!BODY(lost)->on_ground && Y(inside_out) == 3);
    level_walk(w, o, INFINITY, 1);
    assert_near(X(o), 1 + TR_BODY_MAX_TRAVEL);
}

static void a_body_that_starts_inside_takes_the_shortest_way_out(void **state) {
    begin();
    LEVEL(w, "#        #", "#        #", "#   /#   #", "##########", "##########", "##########", "##########");
    tr_obj sunk = level_spawn(w, 2, 3.7f), corner = level_spawn(w, 1.1f, 3.8f), walled = level_spawn(w, 8.8f, 5);
    tr_obj buried = level_spawn(w, 7, 1.6f), sloped = level_spawn(w, 4.3f, 4.2f);
    tr_tick(w);
    assert_true(X(sunk) == 2 && Y(sunk) == 4 && Y(corner) == 4 && X(buried) == 7 && Y(buried) == 4);
    assert_near(X(corner), 1.35);
    assert_near(X(walled), 8.65);
    assert_near(Y(sloped), X(sloped) + 0.35);

    add_collider(TR_TERRAIN_SOLID, 100, 0, 100, 100);
    tr_obj entombed = level_spawn(w, 150, 50);
    level_walk(w, entombed, 5, 5);
    assert_true(X(entombed) == 150 && Y(entombed) == 50);
}

static void a_level_far_from_the_origin_is_as_smooth(void **state) {
    begin();
    tr_translate(w, LEVEL(w, "   /#cd  ", "#########"), tr_v3(30000.3f, -20000.7f, 0));
    tr_obj o = level_spawn(w, 30001, -19999);
    level_walk(w, o, 0, 30);
    for (int i = 0; i < 60; i++) {
        level_walk(w, o, 7.5f, 1);
        assert_true(BODY(o)->on_ground && !BODY(o)->hit_right);
    }
    assert_near(X(o), 30008.5);
}

// ---- Queries ----

static void the_terrain_at_a_point_follows_shapes_and_masks(void **state) {
    begin();
    LEVEL(w, "#-H/^");
    add_collider(TR_TERRAIN_SOLID, 2, 0.8f, 1, 1);
    const tr_terrain expected[] = {TR_TERRAIN_SOLID, TR_TERRAIN_ONE_WAY, TR_TERRAIN_LADDER,
                                   TR_TERRAIN_SLOPE, TR_TERRAIN_EMPTY,   TR_TERRAIN_EMPTY};
    for (int i = 0; i < 6; i++) assert_int_equal(tr_terrain_at(w, tr_v2((float)i + 0.5f, 0.3f), 1), expected[i]);
    assert_int_equal(tr_terrain_at(w, tr_v2(3.5f, 0.7f), 1), TR_TERRAIN_EMPTY);
    assert_int_equal(tr_terrain_at(w, tr_v2(2.5f, 0.9f), 1), TR_TERRAIN_SOLID);
    assert_int_equal(tr_terrain_at(w, tr_v2(0.5f, 0.5f), 2), TR_TERRAIN_EMPTY);
    assert_int_equal(tr_terrain_at(w, tr_v2(NAN, 0.5f), 1), TR_TERRAIN_EMPTY);
}

static void a_patrol_that_looks_ahead_turns_at_ledges_and_not_at_slopes(void **state) {
    begin();
    LEVEL(w, "   /#\\    ", " ######-- ", "##########");
    tr_obj o = level_spawn(w, 2, 2);
    assert_false(tr_ground_ahead(w, level_spawn(w, 2, 9), 0.1f));
    float speed = 3, least = 9, most = 0;
    for (int i = 0; i < 600; i++) {
        if (!tr_ground_ahead(w, o, speed / 60)) speed = -speed;
        level_walk(w, o, speed, 1);
        tr_rect box = tr_body_bounds(w, o);
        least = tr_min(least, box.x);
        most = tr_max(most, box.x + box.width);
    }
    assert_true(least > 0.99f && least < 1.06f && most > 8.94f && most < 9.01f);
}

TEST_MAIN(TEST(a_body_lands_flush_and_stays_put),
          TEST(a_jump_is_as_high_as_the_formula_says_and_a_fall_no_faster_than_allowed),
          TEST(walls_and_ceilings_stop_only_their_own_part_of_the_velocity),
          TEST(a_body_fits_a_gap_of_exactly_its_size), TEST(low_steps_are_walked_over_and_high_ones_are_walls),
          TEST(masks_and_flags_choose_what_blocks), TEST(hills_are_crossed_at_full_speed_without_leaving_the_ground),
          TEST(a_body_does_not_slide_on_a_slope_and_knows_the_gap_under_its_middle),
          TEST(a_jump_up_a_slope_keeps_its_speed), TEST(a_steep_slope_is_a_wall_that_bodies_slide_down),
          TEST(a_ceiling_that_slopes_down_stops_a_walk),
          TEST(a_one_way_platform_holds_only_from_above_until_dropped_through),
          TEST(a_ladder_is_climbed_stood_on_and_entered_from_above), TEST(a_climber_hangs_still_and_falls_off_the_side),
          TEST(a_moving_platform_carries_its_rider_once), TEST(nothing_thin_is_passed_at_any_speed),
          TEST(numbers_that_are_not_numbers_do_no_harm), TEST(a_body_that_starts_inside_takes_the_shortest_way_out),
          TEST(a_level_far_from_the_origin_is_as_smooth), TEST(the_terrain_at_a_point_follows_shapes_and_masks),
          TEST(a_patrol_that_looks_ahead_turns_at_ledges_and_not_at_slopes))
