// What one bot does on the firing range, and a short match between twelve.
#include "range.h"
#include "scrimmage.h"

static tr_world *w;

static void open_range(Difficulty difficulty) {
    w = range_open();
    tr_single(w, Plan)->difficulty = difficulty;
    tr_spawn_with(w, "map", (tr_transform) (tr_nav_surface, .cell_size = 1, .size = tr_v3(40, 8, 40), .layers = LAYER_WORLD));
}

// As when its person leaves.
static tr_obj abandon(tr_obj hero) {
    Seat *seat = tr_mut(w, seat_object(w, allegiance_of(w, hero).seat), Seat);
    seat->bot = true;
    seat->player = tr_mut(w, hero, tr_controlled)->player = (uint8_t)(FIRST_BOT + seat->number);
    return hero;
}

// Gives the seconds that it took, or `most`.
static float await_health_change(tr_obj o, float most) {
    const int before = range_health(o);
    int ticks = 0;
    for (; (float)ticks * tr_dt(w) < most && range_health(o) == before; ticks++) tr_tick(w);
    return tr_min((float)ticks * tr_dt(w), most);
}

static void a_bot_needs_time_to_react_and_an_easy_one_more(void **state) {
    float times[2];
    for (int hard = 0; hard < 2; hard++) {
        open_range(hard ? DIFFICULTY_HARD : DIFFICULTY_EASY);
        const tr_obj foe = range_hero(1, ANVIL, tr_v3(2, 0, -8));
        abandon(range_hero(0, FLICKER, tr_v3(0, 0, 0)));
        times[hard] = await_health_change(foe, 3);
    }
    assert_true(times[1] > 0.2f && times[0] > times[1] + 0.3f && times[0] < 3);
}

static void a_bot_knows_nothing_of_a_quiet_foe_behind_a_wall_until_it_fires(void **state) {
    open_range(DIFFICULTY_HARD);
    range_wall(tr_v3(0, 2, -6), tr_v3(60, 4, 1));
    const tr_obj foe = range_hero(1, FLICKER, tr_v3(0, 0, -16)), bot = abandon(range_hero(0, FLICKER, tr_v3(0, 0, 0)));
    range_run(0.5);
    assert_null(tr_percept_of(w, bot, foe));
    range_hold(foe, "fire", 1);
    range_run(0.7);
    assert_true(tr_percept_of(w, bot, foe)->heard);
    assert_false(tr_get(w, bot, Stance)->engaged[SLOT_WEAPON]);
}

static void a_healer_turns_round_to_mend_a_friend(void **state) {
    open_range(DIFFICULTY_NORMAL);
    const tr_obj friend = range_hero(2, ANVIL, tr_v3(0, 0, 8));
    abandon(range_hero(0, WREN, tr_v3(0, 0, 0)));
    range_hurt(friend, 200, NO_SEAT);
    const int hurt = range_health(friend);
    await_health_change(friend, 2);
    assert_true(range_health(friend) > hurt);
}

static void a_hurt_bot_fetches_health(void **state) {
    open_range(DIFFICULTY_NORMAL);
    tr_spawn_with(w, "pack", (tr_transform, .position = tr_v3(-6, 0, 3)) (HealthPack));
    const tr_obj bot = range_hero(0, ANVIL, tr_v3(0, 0, 0));
    range_hurt(bot, 320, NO_SEAT);
    range_run(0.1);
    const int hurt = range_health(abandon(bot));
    await_health_change(bot, 2.5f);
    assert_int_equal(range_health(bot), hurt + 100);
}

static void a_bot_takes_over_looking_where_the_person_was(void **state) {
    open_range(DIFFICULTY_NORMAL);
    const tr_obj hero = range_hero(0, WREN, tr_v3(0, 0, 0));
    range_aim(hero, tr_v3(-10, 1.6f, 0));
    range_run(0.05);
    abandon(hero);
    range_run(0.05);
    assert_true(tr_has(w, hero, Bot));
    assert_float_equal(tr_get(w, hero, Hero)->aim.x, TR_PI / 2, 0.1);
}

static void a_person_who_sits_down_gets_the_hero_with_no_mind_left_in_it(void **state) {
    open_range(DIFFICULTY_NORMAL);
    const tr_obj hero = abandon(range_hero(0, WREN, tr_v3(0, 0, 0)));
    range_run(1);
    assert_true(tr_vec3_length(tr_world_position(w, hero)) > 1);
    *tr_mut(w, seat_object(w, 0), Seat) = (Seat){.player = 1, .hero = hero, .choice = WREN};
    tr_mut(w, hero, tr_controlled)->player = 1;
    range_run(1);
    assert_false(tr_has(w, hero, Wish) || tr_has(w, hero, tr_senses) || tr_has(w, hero, tr_nav_agent) ||
                 tr_has(w, hero, tr_behavior));
    assert_true(tr_vec3_length(tr_get(w, hero, Pace)->velocity) < 0.01f);
}

static void bots_fill_the_roles_that_their_team_lacks_and_finish_a_short_match(void **state) {
    Scrimmage s = scrimmage_open("match/capture.json", 1, DIFFICULTY_HARD, DIFFICULTY_EASY);
    tr_single(s.w, Plan)->max_overtime = 0;
    tr_single(s.w, Plan)->time_limit = 11;
    tr_single(s.w, Plan)->setup = 2.5f;
    tr_tick(s.w);
    tr_mut(s.w, objective_of(s.w).obj, CapturePoint)->take_seconds = 0.1f;
    for (int number = 0; number < SEAT_COUNT; number += TEAM_COUNT) {
        tr_mut(s.w, seat_object(s.w, number), Seat)->choice = ANVIL;
        tr_defer(s.w, Respawn, .seat = (uint8_t)number);
    }
    scrimmage_play(&s, 20);

    assert_true(match_is_over(s.w) && tr_get_single(s.w, Match)->winners != TEAM_NONE);
    int choices[MOST_CARDS] = {0};
    for (int number = 0; number < SEAT_COUNT; number += TEAM_COUNT) choices[seat_at(s.w, number)->choice]++;
    assert_true(choices[FLICKER] && choices[WREN] && choices[ANVIL] && choices[ANVIL] <= 3);
    for (int card = FLICKER; card <= WREN; card++) assert_true(s.uses[card][SLOT_WEAPON] && s.uses[card][SLOT_FIRST]);
    scrimmage_assert_none_stuck(&s);
    assert_true(s.jerk < MOST_JERK);
    scrimmage_close(&s);
}

TEST_MAIN(TEST(a_bot_needs_time_to_react_and_an_easy_one_more),
          TEST(a_bot_knows_nothing_of_a_quiet_foe_behind_a_wall_until_it_fires),
          TEST(a_healer_turns_round_to_mend_a_friend), TEST(a_hurt_bot_fetches_health),
          TEST(a_bot_takes_over_looking_where_the_person_was),
          TEST(a_person_who_sits_down_gets_the_hero_with_no_mind_left_in_it),
          TEST(bots_fill_the_roles_that_their_team_lacks_and_finish_a_short_match))
