// How heroes move, and what each ability does.
#include "range.h"

#include "support/log.h"

static tr_world *w;

static tr_vec3 where(tr_obj o) {
    return tr_world_position(w, o);
}

// A blue hero at the origin, and a red one that far in front of it.
static tr_obj duel(int card, int foes_card, float distance, tr_obj *foe) {
    w = range_open();
    const tr_obj hero = range_hero(0, card, tr_v3(0, 0, 0));
    *foe = range_hero(1, foes_card, tr_v3(0, 0, -distance));
    range_aim(hero, middle_of(w, *foe));
    range_aim(*foe, middle_of(w, hero));
    return hero;
}

// ---- Moving ----

static void a_hero_walks_where_it_looks_and_starts_and_stops_at_once(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, FLICKER, tr_v3(0, 0, 0));
    range_aim(hero, tr_v3(10, 0, 0));
    range_hold(hero, "walk", 1);
    range_hold(hero, "strafe", 1);
    range_run(0.1);
    const tr_vec3 velocity = tr_get(w, hero, Pace)->velocity;
    assert_float_equal(tr_vec3_length(velocity), 6.2, 0.01); // no faster on a diagonal
    assert_float_equal(velocity.x, velocity.z, 0.01);
    assert_true(velocity.x > 0);

    range_hold(hero, "walk", 0);
    range_hold(hero, "strafe", 0);
    range_run(0.1);
    assert_float_equal(tr_vec3_length(tr_get(w, hero, Pace)->velocity), 0, 1e-4);
}

static void a_jump_clears_a_metre_and_counts_if_pressed_just_before_landing(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, WREN, tr_v3(0, 0, 0));
    range_tap(hero, "jump");
    range_run(0.33);
    assert_float_equal(where(hero).y, 1.04, 0.04);
    range_tap(hero, "jump"); // far too early
    range_run(0.28);
    assert_true(tr_get(w, hero, Hero)->airborne && where(hero).y < 0.4f);
    range_tap(hero, "jump");
    range_run(0.4);
    assert_true(where(hero).y > 0.9f);
}

static void the_yaw_that_is_sent_goes_on_past_a_half_turn(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, WREN, tr_v3(0, 0, 0));
    for (int step = 1; step <= 5; step++) {
        tr_input_set_view_angles(w, 1, tr_v2(tr_wrap((float)step, -TR_PI, TR_PI), 9));
        tr_tick(w);
    }
    assert_float_equal(tr_get(w, hero, Hero)->aim.x, 5, 1e-4);
    assert_float_equal(tr_get(w, hero, Hero)->aim.y, TR_PI / 2, 1e-4);
}

static void a_frozen_hero_neither_moves_nor_fires(void **state) {
    tr_obj foe, hero = duel(FLICKER, WREN, 8, &foe);
    tr_single(w, Rules)->frozen = true;
    range_hold(hero, "walk", 1);
    range_hold(hero, "fire", 1);
    range_tap(hero, "ability1");
    range_run(0.2);
    assert_float_equal(where(hero).z, 0, 1e-4);
    assert_int_equal(range_health(foe), 200);
}

// ---- Flicker ----

static void the_rifle_hits_at_once_twice_as_hard_on_the_head_and_half_as_hard_from_afar(void **state) {
    tr_obj foe, hero = duel(FLICKER, WREN, 8, &foe);
    range_tap(hero, "fire");
    assert_int_equal(range_health(foe), 200 - 17);
    range_run(0.2);
    range_aim(hero, eye_of(w, foe));
    range_tap(hero, "fire");
    assert_int_equal(range_health(foe), 200 - 17 - 34);

    tr_teleport(w, foe, tr_v3(0, 0, -45));
    range_run(0.2);
    range_aim(hero, middle_of(w, foe));
    range_tap(hero, "fire");
    assert_int_equal(range_health(foe), 200 - 17 - 34 - 8);
}

static void bullets_pass_friends_and_stop_at_walls(void **state) {
    tr_obj foe, hero = duel(FLICKER, WREN, 8, &foe);
    const tr_obj friend = range_hero(2, ANVIL, tr_v3(0, 0, -3));
    range_tap(hero, "fire");
    assert_int_equal(range_health(friend), 400);
    assert_int_equal(range_health(foe), 183);
    range_wall(tr_v3(0, 1, -6), tr_v3(4, 4, 0.2f));
    range_run(0.2);
    range_tap(hero, "fire");
    assert_int_equal(range_health(foe), 183);
}

static void an_empty_clip_reloads_by_itself_and_nothing_is_fired_meanwhile(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, FLICKER, tr_v3(0, 0, 0));
    range_hold(hero, "fire", 1);
    range_run(1);
    assert_int_equal(ability_status(w, hero, SLOT_WEAPON).ammo, 14);
    assert_true(ability_status(w, hero, SLOT_WEAPON).engaged);
    range_run(2.4);
    assert_true(tr_get(w, hero, Stance)->reloading);
    assert_false(ability_status(w, hero, SLOT_WEAPON).ready || ability_status(w, hero, SLOT_WEAPON).engaged);
    range_hold(hero, "fire", 0);
    range_run(0.2);
    assert_int_equal(ability_status(w, hero, SLOT_WEAPON).ammo, 24);
}

static void blink_goes_the_way_she_walks_stops_at_walls_and_then_must_cool(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, FLICKER, tr_v3(0, 0, 0));
    range_hold(hero, "strafe", -1);
    range_tap(hero, "ability1");
    range_hold(hero, "strafe", 0);
    range_run(0.3);
    assert_float_equal(where(hero).x, -7.1, 0.2);
    range_tap(hero, "ability1");
    range_run(1.2);
    assert_float_equal(where(hero).z, 0, 1e-3);
    assert_float_equal(ability_status(w, hero, SLOT_FIRST).readiness, 0.5, 0.02);

    range_wall(tr_v3(-7, 1, -3), tr_v3(4, 4, 0.1f));
    range_run(1.5);
    range_tap(hero, "ability1");
    range_run(0.3);
    assert_float_equal(where(hero).z, -2.57, 0.02);
}

static void recall_brings_back_the_place_and_health_of_three_seconds_ago(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, FLICKER, tr_v3(0, 0, 0));
    range_hurt(hero, 25, 1);
    range_hold(hero, "walk", 1);
    range_run(1);
    const tr_vec3 then = where(hero);
    range_run(1);
    range_hurt(hero, 100, 1);
    range_run(2);
    range_hold(hero, "walk", 0);
    range_tap(hero, "ability2");
    range_hurt(hero, 1000, 1); // she is not there
    range_run(0.6);
    assert_float_equal(where(hero).z, then.z, 0.7);
    assert_int_equal(range_health(hero), 150);
}

static void overclock_needs_a_full_charge_spends_it_and_ends(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, FLICKER, tr_v3(0, 0, 0));
    range_tap(hero, "ultimate");
    assert_false(ability_status(w, hero, SLOT_ULTIMATE).engaged);
    range_charge(hero);
    assert_true(ability_status(w, hero, SLOT_ULTIMATE).ready);
    range_tap(hero, "ultimate");
    range_hold(hero, "fire", 1);
    range_run(5.9);
    assert_int_equal(seat_at(w, 0)->charge, 0);
    assert_int_equal(ability_status(w, hero, SLOT_WEAPON).ammo, 24);
    assert_true(tr_get(w, hero, Legs)->speed > 8);
    range_run(0.3);
    assert_float_equal(tr_get(w, hero, Legs)->speed, 6.2f, 0);
    assert_true(ability_status(w, hero, SLOT_WEAPON).ammo < 24);
}

// ---- Anvil ----

static void a_rocket_takes_time_and_its_blast_reaches_round_but_not_through_walls(void **state) {
    tr_obj foe, hero = duel(ANVIL, WREN, 16, &foe);
    const tr_obj beside = range_hero(3, WREN, tr_v3(2, 0, -16)), hidden = range_hero(5, WREN, tr_v3(-2, 0, -16));
    const tr_obj friend = range_hero(2, WREN, tr_v3(0, 0, -15));
    range_wall(tr_v3(-1, 1, -16), tr_v3(0.2f, 4, 4));
    range_tap(hero, "fire");
    range_run(0.4);
    assert_int_equal(range_health(foe), 200);
    range_run(0.3);
    assert_int_in_range(200 - range_health(foe), 92, 105);
    assert_int_in_range(200 - range_health(beside), 28, 38);
    assert_true(where(beside).x > 2.1f);
    assert_int_equal(range_health(hidden), 200);
    assert_int_equal(range_health(friend), 200);
    assert_false(tr_alive(w, tr_find(w, "rocket")));
}

static void jump_jets_reach_an_upper_floor_and_the_landing_throws_foes_back(void **state) {
    tr_obj foe, hero = duel(ANVIL, WREN, 10.5f, &foe);
    range_tap(hero, "ability1");
    range_run(0.75);
    assert_true(where(hero).y > 4.8f);
    assert_int_equal(range_health(foe), 200);
    range_run(1.3);
    assert_true(range_health(foe) < 180);
    assert_true(where(foe).z < -12);
}

static void a_barrier_stops_the_fire_of_foes_alone_until_it_breaks(void **state) {
    tr_obj foe, hero = duel(ANVIL, FLICKER, 10, &foe);
    const tr_obj friend = range_hero(2, FLICKER, tr_v3(1, 0, 0));
    range_tap(hero, "ability2");
    range_run(0.1);
    const tr_obj barrier = tr_find(w, "barrier");
    range_aim(friend, middle_of(w, foe));
    range_tap(friend, "fire");
    range_tap(foe, "fire");
    assert_int_equal(range_health(foe), 175 - 17);
    assert_int_equal(range_health(hero), 400);
    assert_int_equal(range_health(barrier), 700 - 17);

    range_hurt(barrier, 700, 1);
    assert_false(tr_alive(w, barrier));
    range_run(0.2);
    range_tap(foe, "fire");
    assert_int_equal(range_health(hero), 400 - 12);
}

static void firestorm_leaves_ground_that_burns_foes_for_six_seconds(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, ANVIL, tr_v3(0, 0, 0));
    range_aim(hero, tr_v3(0, 0, -4));
    range_charge(hero);
    range_tap(hero, "ultimate");
    range_run(1.5);
    const tr_obj foe = range_hero(1, WREN, tr_v3(3, 0, -5)), fire = tr_find(w, "fire");
    const int before = range_health(foe);
    range_run(1);
    assert_int_equal(before - range_health(foe), 72);
    assert_int_equal(range_health(hero), 400);
    assert_int_equal(seat_at(w, 0)->charge, 0); // an ultimate earns none
    range_run(3.8);
    assert_false(tr_alive(w, fire));
}

// ---- Wren ----

static void the_beam_heals_a_friend_burns_a_foe_and_ends_with_the_button(void **state) {
    tr_obj foe, hero = duel(WREN, WREN, 8, &foe);
    const tr_obj friend = range_hero(2, FLICKER, tr_v3(8, 0, 0));
    range_hurt(friend, 100, 1);
    range_hold(hero, "fire", 1);
    range_run(1);
    assert_int_equal(range_health(foe), 200 - 60);

    range_aim(hero, tr_v3(8, 1, 1.5f)); // near enough
    range_run(1);
    assert_true(tr_same(tr_get(w, hero, Stance)->beam_target, friend));
    assert_int_equal(range_health(friend), 75 + 65);

    range_hold(hero, "fire", 0);
    range_run(0.5);
    assert_false(tr_alive(w, tr_get(w, hero, Stance)->beam_target));
    assert_int_equal(range_health(friend), 75 + 65);
}

static void the_beam_reaches_neither_far_nor_through_walls(void **state) {
    tr_obj foe, hero = duel(WREN, WREN, 15, &foe);
    range_hold(hero, "fire", 1);
    range_run(0.3);
    range_wall(tr_v3(0, 1, -4), tr_v3(4, 4, 0.2f));
    tr_teleport(w, foe, tr_v3(0, 0, -8));
    range_run(0.3);
    assert_int_equal(range_health(foe), 200);
}

static void glide_carries_her_the_way_she_looks(void **state) {
    w = range_open();
    const tr_obj hero = range_hero(0, WREN, tr_v3(0, 0, 0));
    range_aim(hero, tr_v3(0, 11.6f, -17));
    range_tap(hero, "ability1");
    range_run(0.55);
    assert_float_equal(where(hero).y, 5.3, 0.3);
    assert_float_equal(where(hero).z, -7.2, 0.3);
    range_run(1.5);
    assert_false(tr_get(w, hero, Hero)->airborne);
}

static void a_turret_fires_at_foes_for_its_master_and_dies_with_her(void **state) {
    tr_obj foe, hero = duel(WREN, WREN, 12, &foe);
    const tr_obj friend = range_hero(2, WREN, tr_v3(0, 0, -4));
    range_tap(hero, "ability2");
    range_run(2.1);
    const tr_obj turret = tr_find(w, "turret");
    assert_float_equal(where(turret).y, 0.7, 0.01);
    assert_int_equal(range_health(foe), 200 - 4 * 9);
    assert_int_equal(range_health(friend), 200);
    assert_true(seat_at(w, 0)->charge > seat_at(w, 2)->charge);

    tr_variable_mut(w, hero, "second_left")->number = 0;
    range_tap(hero, "ability2");
    assert_false(tr_alive(w, turret));
    assert_true(tr_alive(w, tr_find(w, "turret")));

    range_hurt(hero, 1000, 1);
    tr_tick(w);
    assert_false(tr_alive(w, tr_find(w, "turret")));
}

static void a_turret_rides_the_platform_that_it_is_set_on_and_can_be_shot_there(void **state) {
    tr_obj foe, hero = duel(WREN, FLICKER, 12, &foe);
    const tr_obj cart =
        tr_spawn_with(w, "cart", (tr_rigid_body, .motion = TR_MOTION_KINEMATIC) (tr_rigid_collider) (tr_path_mover, .speed = 2));
    for (int end = 0; end < 2; end++)
        tr_list_push(w, &tr_mut(w, cart, tr_path_mover)->points, tr_waypoint,
                     tr_value(tr_waypoint, .position = tr_v3((float)end, 0, -1.8f)));
    range_run(0.05);
    range_tap(hero, "ability2");
    range_run(0.6);
    const tr_obj turret = tr_find(w, "turret");
    assert_float_equal(where(turret).x, 0.9, 0.05);
    range_aim(foe, middle_of(w, turret));
    range_tap(foe, "fire");
    assert_int_equal(range_health(turret), 150 - 17);
}

static void sanctuary_follows_her_and_heals_the_friends_in_it(void **state) {
    tr_obj foe, hero = duel(WREN, WREN, 3, &foe);
    const tr_obj near = range_hero(2, ANVIL, tr_v3(5, 0, 0)), far = range_hero(4, WREN, tr_v3(30, 0, 0));
    range_hurt(near, 305, 1);
    range_hurt(far, 100, 1);
    range_hurt(foe, 100, 0);
    range_charge(hero);
    range_tap(hero, "ultimate");
    range_run(0.9);
    assert_int_equal(range_health(near), 100 + 140);
    assert_int_equal(range_health(far) + range_health(foe), 200);
    tr_teleport(w, hero, tr_v3(28, 0, 0));
    range_run(1);
    assert_int_equal(range_health(far), 200);
    range_run(4.2);
    assert_false(tr_alive(w, tr_find(w, "sanctuary")));
}

// ---- A fourth ----

static void copy_to_scratch(const char *from, const char *to) {
    assert_int_equal(
        test_run((const char *const[]){"cp", "-r", test_source_path(from), test_scratch_path(to), NULL}).status, 0);
}

static void a_fourth_hero_needs_data_alone(void **state) {
    copy_to_scratch("examples/arena/heroes", "game/heroes");
    copy_to_scratch("tests/arena/data/thistle", "game/heroes/thistle");
    const char *roster = test_read_text(test_scratch_path("game/heroes/roster.json"));
    const int listed = (int)(strrchr(roster, '"') + 2 - roster);
    test_write_text("game/heroes/roster.json",
                    test_format("%.*s, {\"prefab\": \"heroes/thistle/card.json\"}%s", listed, roster, roster + listed));

    w = range_open_in(test_scratch_path("game"));
    assert_int_equal(hero_count(w), 4);
    assert_string_equal(tr_name_text(hero_card(w, 3)->abilities[SLOT_FIRST].title), "Pounce");
    assert_int_equal(seat_at(w, 6)->choice, 3); // a bot would play her

    const tr_obj hero = range_hero(0, WREN, tr_v3(0, 0, 60)), foe = range_hero(1, WREN, tr_v3(0, 0, 56));
    tr_input_send(w, tr_player_of(w, hero), ChooseHero, .choice = 3);
    range_run(0.1);
    const tr_obj thistle = seat_at(w, 0)->hero;
    range_aim(thistle, middle_of(w, foe));
    range_tap(thistle, "fire");
    assert_int_equal(range_health(foe), 200 - 8 * 9);
    assert_int_equal(ability_status(w, thistle, SLOT_WEAPON).ammo, 3);
    range_tap(thistle, "ability2");
    range_run(2);
    assert_true(range_health(foe) < 200 - 8 * 9 - 30);
    assert_float_equal(ability_status(w, thistle, SLOT_SECOND).seconds, 6, 0.05);
}

static void a_card_whose_body_is_no_hero_is_named_and_its_seat_tries_again_later(void **state) {
    w = range_open();
    tr_mut(w, tr_find(w, "flicker card"), HeroCard)->body = tr_prefab_at("heroes/anvil/fire.json");
    tr_mut(w, seat_object(w, 0), Seat)->bot = false;
    test_log_capture();
    range_run(0.5);
    test_log_release();
    assert_int_equal(test_log_count("the body of Flicker, \"heroes/anvil/fire.json\", must be a prefab with a Hero"),
                     1);
    assert_false(tr_alive(w, tr_find(w, "fire")));
}

TEST_MAIN(TEST(a_hero_walks_where_it_looks_and_starts_and_stops_at_once),
          TEST(a_jump_clears_a_metre_and_counts_if_pressed_just_before_landing),
          TEST(the_yaw_that_is_sent_goes_on_past_a_half_turn), TEST(a_frozen_hero_neither_moves_nor_fires),
          TEST(the_rifle_hits_at_once_twice_as_hard_on_the_head_and_half_as_hard_from_afar),
          TEST(bullets_pass_friends_and_stop_at_walls),
          TEST(an_empty_clip_reloads_by_itself_and_nothing_is_fired_meanwhile),
          TEST(blink_goes_the_way_she_walks_stops_at_walls_and_then_must_cool),
          TEST(recall_brings_back_the_place_and_health_of_three_seconds_ago),
          TEST(overclock_needs_a_full_charge_spends_it_and_ends),
          TEST(a_rocket_takes_time_and_its_blast_reaches_round_but_not_through_walls),
          TEST(jump_jets_reach_an_upper_floor_and_the_landing_throws_foes_back),
          TEST(a_barrier_stops_the_fire_of_foes_alone_until_it_breaks),
          TEST(firestorm_leaves_ground_that_burns_foes_for_six_seconds),
          TEST(the_beam_heals_a_friend_burns_a_foe_and_ends_with_the_button),
          TEST(the_beam_reaches_neither_far_nor_through_walls), TEST(glide_carries_her_the_way_she_looks),
          TEST(a_turret_fires_at_foes_for_its_master_and_dies_with_her),
          TEST(a_turret_rides_the_platform_that_it_is_set_on_and_can_be_shot_there),
          TEST(sanctuary_follows_her_and_heals_the_friends_in_it), TEST(a_fourth_hero_needs_data_alone),
          TEST(a_card_whose_body_is_no_hero_is_named_and_its_seat_tries_again_later))
