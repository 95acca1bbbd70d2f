// Whole matches between bots, with a line for each.
#include "scrimmage.h"

#include "match/stats.h"

#include <troupe/unstable/netsim.h>

enum { SEEDS = 20, LONGEST = 600 };

// Gives the winners.
static Team play_out(Scrimmage *s, const char *scene, int seed) {
    scrimmage_play(s, LONGEST);
    const Team winners = tr_get_single(s->w, Match)->winners;
    print_message("%s, seed %d: %s in %.0f s, kills %d to %d, held up for at most %.1f s\n", scene, seed,
                  winners == TEAM_BLUE  ? "blue"
                  : winners == TEAM_RED ? "red"
                                        : "nobody",
                  s->seconds, scrimmage_kills(s, TEAM_BLUE), scrimmage_kills(s, TEAM_RED), s->held_up);
    assert_true(match_is_over(s->w));
    scrimmage_assert_none_stuck(s);
    assert_true(s->jerk < MOST_JERK);
    return winners;
}

static void assert_every_ability_used(const Scrimmage *s, int card) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (!s->uses[card][slot])
            fail_msg("nobody used %s", tr_name_text(hero_card(s->w, card)->abilities[slot].title));
}

// The seeds take turns at the two scenes.
static void play_season(const char *odd, const char *even) {
    int wins[TEAM_NONE + 1] = {0}, attackers_wins = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        const char *scene = seed % 2 ? odd : even;
        Scrimmage s = scrimmage_open(scene, (uint64_t)seed, DIFFICULTY_NORMAL, DIFFICULTY_NORMAL);
        const Team winners = play_out(&s, scene, seed);
        wins[winners]++;
        attackers_wins += winners == tr_get_single(s.w, Plan)->attackers;
        for (int card = 0; card < hero_count(s.w); card++) assert_every_ability_used(&s, card);
        scrimmage_close(&s);
    }
    assert_true(wins[TEAM_BLUE] >= 3 && wins[TEAM_RED] >= 3);
    assert_int_in_range(attackers_wins, 3, SEEDS - 3);
}

static void bots_finish_twenty_captures_unstuck_with_every_ability_and_both_teams_win_some(void **state) {
    play_season("match/capture.json", "match/capture.json");
}

static void bots_finish_twenty_escorts_unstuck_with_every_ability_and_both_sides_win_some(void **state) {
    play_season("match/escort.json", "match/defend.json");
}

static void a_harder_team_beats_an_easier_one_in_either_mode_and_on_either_side(void **state) {
    static const char *const scenes[] = {"match/capture.json", "match/escort.json"};
    for (int seed = 0; seed < 8; seed++) {
        const Team harder = (Team)(seed % 2);
        const Difficulty low = seed < 4 ? DIFFICULTY_EASY : DIFFICULTY_NORMAL, high = (Difficulty)(low + 1);
        const char *scene = scenes[seed / 2 % 2];
        Scrimmage s =
            scrimmage_open(scene, (uint64_t)seed, harder == TEAM_BLUE ? high : low, harder == TEAM_RED ? high : low);
        assert_int_equal(play_out(&s, scene, seed), harder);
        assert_true(scrimmage_kills(&s, harder) > scrimmage_kills(&s, other_team(harder)));
        scrimmage_close(&s);
    }
}

static void copy_to_scratch(const char *from, const char *to) {
    assert_int_equal(
        test_run((const char *const[]){"cp", "-r", test_source_path(from), test_scratch_path(to), NULL}).status, 0);
}

static void bots_play_a_fourth_hero_by_its_card_alone(void **state) {
    copy_to_scratch("examples/arena", "game");
    copy_to_scratch("tests/arena/data/thistle", "game/heroes/thistle");
    const char *roster = test_read_text(test_scratch_path("game/heroes/roster.json"));
    const int listed = (int)(strrchr(roster, '"') + 2 - roster);
    test_write_text("game/heroes/roster.json",
                    test_format("%.*s, {\"prefab\": \"heroes/thistle/card.json\"}%s", listed, roster, roster + listed));
    Scrimmage s =
        scrimmage_open_in(test_scratch_path("game"), "match/capture.json", 1, DIFFICULTY_NORMAL, DIFFICULTY_NORMAL);
    play_out(&s, "match/capture.json", 1);
    assert_every_ability_used(&s, 3);
    scrimmage_close(&s);
}

// ---- Online ----

static tr_world *load(void *context, tr_error *error) {
    Scrimmage s = scrimmage_open("match/capture.json", 1, DIFFICULTY_NORMAL, DIFFICULTY_NORMAL);
    tr_single(s.w, Rules)->bots_only = false;
    tr_single(s.w, Plan)->online_setup = 1;
    return s.w;
}

static void unload(void *context, tr_world *w) {
    scrimmage_close(&(Scrimmage){.w = w, .assets = tr_world_assets(w)});
}

static void a_client_on_autopilot_goes_to_the_objective_and_fights(void **state) {
    tr_netsim *sim = tr_netsim_create(&(tr_netsim_options){load, unload, .clients = 2, .profile = "good"}, NULL);
    tr_netsim_run(sim, 45);
    const tr_world *server = tr_netsim_world(sim, 0);
    for (int player = 1; player <= 2; player++) {
        const Seat *seat = seat_of_player(server, player);
        assert_false(tr_has(server, seat->hero, Bot));
        assert_true(tr_get(server, seat_object(server, seat->number), Stats)->exact.damage > 200);
    }
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
    tr_netsim_destroy(sim);
}

static void sit_still(tr_world *w, tr_rng *rng) {}

static void a_client_with_a_person_builds_no_walkable_surface(void **state) {
    tr_netsim *sim = tr_netsim_create(&(tr_netsim_options){load, unload, .clients = 1, .bot = sit_still}, NULL);
    tr_netsim_run(sim, 2);
    tr_vec3 point;
    assert_true(tr_nav_nearest(tr_netsim_world(sim, 0), TR_NO_OBJ, tr_v3(0, 0, 0), 2, &point));
    assert_true(tr_alive(tr_netsim_world(sim, 1), tr_possessed(tr_netsim_world(sim, 1), 1)));
    assert_false(tr_nav_nearest(tr_netsim_world(sim, 1), TR_NO_OBJ, tr_v3(0, 0, 0), 2, &point));
    tr_netsim_destroy(sim);
}

TEST_MAIN(TEST(bots_finish_twenty_captures_unstuck_with_every_ability_and_both_teams_win_some),
          TEST(bots_finish_twenty_escorts_unstuck_with_every_ability_and_both_sides_win_some),
          TEST(a_harder_team_beats_an_easier_one_in_either_mode_and_on_either_side),
          TEST(bots_play_a_fourth_hero_by_its_card_alone), TEST(a_client_on_autopilot_goes_to_the_objective_and_fights),
          TEST(a_client_with_a_person_builds_no_walkable_surface))
