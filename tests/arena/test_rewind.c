// The arena goes back in time and comes to the same again: under the rewind check, and on a client.
#include "range.h"
#include "rewound.h"

#include <troupe/bot.h>
#include <troupe/unstable/netsim.h>

static void a_brawl_with_every_ultimate_survives_the_rewind_check(void **state) {
    tr_world *w = rewound_open("match/escort.json");
    for (int number = 0; number < SEAT_COUNT; number++) {
        const tr_vec2 place = tr_vec2_scale(tr_vec2_from_angle((float)number), 4);
        tr_teleport(w, seat_at(w, number)->hero, floor_under(w, tr_v3(place.x, 3, place.y)));
        tr_mut(w, seat_object(w, number), Seat)->exact_charge = 100;
        tr_mut(w, seat_at(w, number)->hero, Health)->points = 40;
    }
    rewound_step();

    // The last six are told what to do, and the bots decide for the rest.
    for (int number = SEAT_COUNT / 2; number < SEAT_COUNT; number++) {
        Seat *seat = tr_mut(w, seat_object(w, number), Seat);
        seat->bot = false;
        const tr_vec3 foe = middle_of(w, seat_at(w, number ^ 1)->hero);
        tr_input_set_view_angles(w, seat->player, aim_angles(tr_vec3_sub(foe, eye_of(w, seat->hero))));
        for (AbilitySlot slot = SLOT_WEAPON; slot <= SLOT_ULTIMATE; slot++)
            tr_input_set(w, seat->player, ability_action(slot), slot != SLOT_FIRST || number % 2);
    }
    for (int tick = 0; tick < 24; tick++) rewound_step();

    int dead = 0;
    for (int number = 0; number < SEAT_COUNT; number++) dead += !is_living(w, seat_at(w, number)->hero);
    assert_true(dead > 0 && tr_alive(w, tr_find(w, "fire")));
    rewound_close();
}

// ---- Online ----

static tr_netsim *sim;

static void play_nothing(tr_world *w, tr_rng *rng) {}

static tr_world *start(int clients, const char *profile, tr_bot *bot) {
    range_open();
    tr_error error;
    sim = tr_netsim_create(&(tr_netsim_options){range_load, .clients = clients, profile, .bot = bot}, &error);
    assert_non_null(sim);
    tr_netsim_run(sim, 2);
    return tr_netsim_world(sim, 0);
}

static void finish(void) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
    tr_netsim_destroy(sim);
}

static tr_obj hero_on(int machine, int seat) {
    return seat_at(tr_netsim_world(sim, machine), seat)->hero;
}

static void a_client_predicts_every_ability_of_every_hero(void **state) {
    tr_world *w = start(1, "good", play_nothing), *client = tr_netsim_world(sim, 1);
    for (int card = 0; card < hero_count(w); card++) {
        tr_mut(w, seat_object(w, 0), Seat)->choice = (uint8_t)card;
        tr_defer(w, Respawn, .seat = 0);
        tr_netsim_run(sim, 0.1);
        tr_mut(w, seat_object(w, 0), Seat)->exact_charge = 100;
        tr_netsim_run(sim, 0.4);
        tr_netsim_reset_report(sim);

        tr_input_set_view_angles(client, 0, tr_v2(1, -0.3f));
        tr_input_set(client, 0, "walk", 1);
        for (AbilitySlot slot = SLOT_WEAPON; slot <= SLOT_ULTIMATE; slot++) {
            tr_input_set(client, 0, ability_action(slot), 1);
            tr_netsim_run(sim, 0.035); // too soon for the server to have heard
            assert_true(tr_get(client, hero_on(1, 0), Stance)->engaged[slot]);
            tr_input_set(client, 0, ability_action(slot), 0);
            tr_netsim_run(sim, slot == SLOT_SECOND ? 0.6 : 0.2);
        }
        assert_int_equal(seat_at(w, 0)->charge, 0);
        assert_int_equal(tr_netsim_report_of(sim).corrections, 0);
    }
    finish();
}

// Blue tracks the head of red, who runs across its view.
static void track_or_run(tr_world *w, tr_rng *rng) {
    const Seat *seat = seat_of_player(w, tr_local_player(w)), *red = seat_at(w, 1);
    if (!seat || !red) return;
    const tr_vec3 to_head = tr_vec3_sub(eye_of(w, red->hero), eye_of(w, seat->hero));
    if (seat == red)
        tr_input_set(w, 0, "strafe", 1);
    else
        tr_input_set_view_angles(w, 0, aim_angles(to_head));
}

static void a_bullet_hits_the_head_that_its_shooter_saw_and_only_the_server_says_so(void **state) {
    tr_world *w = start(2, "poor", track_or_run);
    const int blue = tr_local_player(tr_netsim_world(sim, 1)) == seat_at(w, 0)->player ? 1 : 2;
    tr_world *client = tr_netsim_world(sim, blue);
    tr_teleport(w, hero_on(0, 1), tr_v3(-5, 0, 50));
    tr_netsim_run(sim, 0.7);
    assert_true(tr_vec3_distance(eye_of(w, hero_on(0, 1)), eye_of(client, hero_on(blue, 1))) > 0.7f);

    tr_input_set(client, 0, "fire", 1);
    tr_netsim_run(sim, 0.05);
    tr_input_set(client, 0, "fire", 0);
    assert_int_equal(ability_status(client, hero_on(blue, 0), SLOT_WEAPON).ammo, 23);
    assert_int_equal(tr_get(client, hero_on(blue, 1), Health)->points, 175);
    tr_netsim_run(sim, 0.5);
    assert_int_equal(tr_get(client, hero_on(blue, 1), Health)->points, 175 - 34);
    finish();
}

static void people_fill_the_teams_evenly_and_a_bot_takes_over_from_one_who_leaves(void **state) {
    tr_world *w = start(3, "clean", play_nothing);
    for (int number = 0; number < SEAT_COUNT; number++) assert_int_equal(seat_at(w, number)->bot, number >= 3);

    *tr_single(w, Rules) = tr_value(Rules, .frozen = true);
    const tr_obj hero = hero_on(0, 1);
    tr_net_kick(tr_netsim_session(sim, 0), seat_at(w, 1)->player, "testing");
    tr_netsim_run(sim, 0.05);
    assert_true(seat_at(w, 1)->bot && tr_same(hero_on(0, 1), hero));
    assert_int_equal(tr_player_of(w, hero), FIRST_BOT + 1);

    tr_netsim_run(sim, 1); // the simulation has it join again
    assert_true(!seat_at(w, 1)->bot && tr_same(hero_on(0, 1), hero));
    assert_int_equal(tr_player_of(w, hero), seat_at(w, 1)->player);
    finish();
}

TEST_MAIN(TEST(a_brawl_with_every_ultimate_survives_the_rewind_check),
          TEST(a_client_predicts_every_ability_of_every_hero),
          TEST(a_bullet_hits_the_head_that_its_shooter_saw_and_only_the_server_says_so),
          TEST(people_fill_the_teams_evenly_and_a_bot_takes_over_from_one_who_leaves))
