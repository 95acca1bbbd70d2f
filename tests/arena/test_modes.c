// The rules of both modes, and the figures, on the firing range.
#include "match/stats.h"
#include "range.h"

static const tr_vec3 AWAY = {30, 0, 30}, BESIDE = {1, 0, 0};

static tr_world *w;
static tr_obj objective, blue, red;

static const Match *match(void) {
    return tr_get_single(w, Match);
}

static void begin(Plan plan) {
    *tr_single(w, Plan) = plan;
    tr_single(w, Match)->exact_clock = plan.time_limit;
}

static void open_range(void) {
    w = range_open();
    blue = range_hero(0, FLICKER, AWAY);
    red = range_hero(1, FLICKER, AWAY);
}

// A take lasts a second, and the score rises by 25 in each.
static const CapturePoint *open_capture(float time_limit) {
    open_range();
    objective = tr_spawn_with(w, "point",
                              (tr_zone, .shape = TR_ZONE_CYLINDER, .radius = 4)
                                  (CapturePoint, .take_seconds = 1, .hold_seconds = 4));
    begin(tr_value(Plan, .mode = MODE_CAPTURE, .time_limit = time_limit, .max_overtime = 5));
    tr_sync(w);
    return tr_get(w, objective, CapturePoint);
}

// The path takes three seconds, and the zone covers all of it.
static void open_escort(Team attackers, float time_limit) {
    open_range();
    objective = tr_spawn_with(w, "payload",
                              (tr_zone, .shape = TR_ZONE_CYLINDER, .radius = 5)
                                  (tr_path_mover, .rate = 0, .time = attackers == TEAM_RED ? 3 : 0)
                                      (Payload, .bonus_seconds = 2, .patience = 1));
    for (int end = 0; end < 2; end++)
        tr_list_push(w, &tr_mut(w, objective, tr_path_mover)->points, tr_waypoint,
                     tr_value(tr_waypoint, .position.x = 3 * (float)end));
    begin(tr_value(Plan, .mode = MODE_ESCORT, .attackers = attackers, .time_limit = time_limit, .max_overtime = 5));
    tr_tick(w);
}

static void stand(tr_vec3 blue_at, tr_vec3 red_at, double seconds) {
    tr_teleport(w, blue, blue_at);
    tr_teleport(w, red, red_at);
    range_run(seconds);
}

static void assert_won_by(Team team) {
    assert_true(match_is_over(w));
    assert_int_equal(match()->winners, team);
}

// ---- Capture ----

static void a_team_takes_the_point_by_standing_on_it_alone_and_wins_by_keeping_it(void **state) {
    const CapturePoint *point = open_capture(60);
    stand(BESIDE, AWAY, 0.5);
    assert_true(point->takers == TEAM_BLUE && point->owners == TEAM_NONE);
    stand(BESIDE, BESIDE, 2);
    assert_int_in_range(point->taken, 45, 55);
    stand(BESIDE, AWAY, 0.6);
    assert_true(point->owners == TEAM_BLUE && match()->latest.kind == NEWS_POINT_TAKEN);
    stand(AWAY, AWAY, 2);
    assert_int_in_range(point->score[TEAM_BLUE], 50, 55);
    assert_false(match_is_over(w));
    range_run(2);
    assert_won_by(TEAM_BLUE);
    assert_true(point->score[TEAM_BLUE] == 100 && point->score[TEAM_RED] == 0);
}

static void a_take_that_is_left_fades_and_the_dead_hold_no_point(void **state) {
    const CapturePoint *point = open_capture(60);
    stand(AWAY, BESIDE, 0.5);
    range_hurt(red, 1000, 0);
    range_run(1.2);
    assert_true(point->taken == 0 && point->takers == TEAM_NONE && objective_of(w).heads[TEAM_RED] == 0);
}

static void a_contested_point_goes_to_overtime_and_can_still_be_turned(void **state) {
    const CapturePoint *point = open_capture(60);
    stand(BESIDE, AWAY, 4.5);
    stand(BESIDE, BESIDE, 2);
    assert_true(match()->overtime && match()->latest.kind == NEWS_OVERTIME && point->score[TEAM_BLUE] == 99);
    stand(BESIDE, AWAY, 0.5);
    assert_true(match()->overtime && match()->fuse < 1);
    stand(AWAY, BESIDE, 1.2);
    assert_true(point->owners == TEAM_RED && !match()->overtime);
    range_run(4);
    assert_won_by(TEAM_RED);
}

static void when_time_runs_out_the_higher_score_wins_and_with_none_it_is_a_draw(void **state) {
    open_capture(2);
    stand(AWAY, BESIDE, 2.1);
    assert_won_by(TEAM_RED);
    open_capture(1);
    range_run(1.1);
    assert_won_by(TEAM_NONE);
}

// ---- Escort ----

static void attackers_alone_move_the_payload_and_checkpoints_win_them_time(void **state) {
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++) {
        open_escort(team, 10);
        const tr_vec3 blue_at = team == TEAM_BLUE ? BESIDE : AWAY, red_at = team == TEAM_RED ? BESIDE : AWAY;
        stand(red_at, blue_at, 0.5);
        stand(BESIDE, BESIDE, 0.5);
        assert_float_equal(objective_of(w).progress, 0, 1e-6);
        stand(blue_at, red_at, 1.5);
        assert_float_equal(objective_of(w).progress, 0.5, 0.02);
        assert_float_equal(match()->exact_clock, 10 - 2.5 + 2, 0.05);
        assert_true(match()->latest.kind == NEWS_CHECKPOINT && match()->latest.team == team);
        range_run(1.6);
        assert_won_by(team);
    }
}

static void an_abandoned_payload_rolls_back_to_its_checkpoint_and_the_defenders_win(void **state) {
    open_escort(TEAM_BLUE, 3);
    stand(BESIDE, AWAY, 1.5);
    stand(AWAY, AWAY, 0.9);
    assert_float_equal(objective_of(w).progress, 0.5, 0.02);
    range_run(2);
    assert_float_equal(objective_of(w).progress, 1 / 3.0f + 0.005f, 0.005f);
    range_run(0.7);
    assert_won_by(TEAM_RED);
}

// ---- The end ----

static void however_the_teams_come_and_go_a_match_ends_within_its_bounds(void **state) {
    test_random random = {10};
    for (int round = 0; round < test_iterations(4); round++) {
        if (round % 2)
            open_escort((Team)(round / 2 % 2), 2);
        else
            open_capture(6);
        // Either has 6 seconds at the most, and 5 of overtime. In the first two rounds both teams never leave.
        for (int quarter = 0; quarter < 45 && !match_is_over(w); quarter++) {
            const uint32_t absent = round < 2 ? 0 : test_random_below(&random, 4);
            stand(absent & 1 ? AWAY : BESIDE, absent & 2 ? AWAY : BESIDE, 0.25);
        }
        assert_true(match_is_over(w));
    }
}

static void after_the_verdict_come_the_best_play_the_results_and_the_next_match(void **state) {
    open_capture(0.5f);
    tr_single(w, Plan)->next = tr_intern("next.json");
    range_hurt(red, 1000, 0);
    range_run(1);
    range_hurt(blue, 50, 1);
    assert_true(match()->phase == PHASE_VERDICT && range_health(blue) == tr_get(w, blue, Health)->max_points);

    for (Phase phase = PHASE_VERDICT; phase <= PHASE_RESULTS; phase++) {
        assert_int_equal(match()->phase, phase);
        assert_true(match()->clock > (phase == PHASE_BEST_PLAY ? BEST_PLAY_BEFORE + BEST_PLAY_AFTER : 2));
        tr_single(w, Match)->exact_clock = 0.001f;
        tr_tick(w);
    }
    tr_scene_change asked[TR_MAX_CHANGES];
    assert_true(tr_get_single(w, Rules)->frozen && tr_changes_asked(w, 1, asked, TR_MAX_CHANGES) == 1);
    assert_string_equal(asked[0].name, "next.json");
}

static void a_spawn_room_heals_its_team_and_burns_the_other(void **state) {
    open_range();
    tr_spawn_with(w, "room", (SpawnRoom, .team = TEAM_BLUE));
    const int whole = range_health(blue);
    range_hurt(blue, 100, 1);
    stand(BESIDE, BESIDE, 1);
    assert_true(range_health(blue) == whole && range_health(red) <= whole - 100);
}

// ---- The figures ----

static Figures figures_of(int seat) {
    return tr_get(w, seat_object(w, seat), Stats)->shown;
}

static void damage_healing_kills_and_assists_go_to_their_seats_and_to_the_feed(void **state) {
    open_capture(60);
    const int whole = range_health(red);
    range_hero(2, WREN, AWAY);
    range_hurt(blue, 40, 1);
    tr_defer(w, HealthChange, .target = blue, .amount = 99, .heals = true, .by = ((Allegiance){TEAM_BLUE, 2}));
    range_hurt(red, 1000, 0);
    stand(BESIDE, AWAY, 2.6);
    assert_true(figures_of(0).kills == 1 && figures_of(0).damage == whole && figures_of(0).objective_seconds == 2);
    assert_true(figures_of(1).deaths == 1 && figures_of(1).damage == 40 && figures_of(1).kills == 0);
    assert_true(figures_of(2).assists == 1 && figures_of(2).healing == 40);

    const KillFeed *feed = tr_get_single(w, KillFeed);
    const Kill *kill = kill_before(feed, 0);
    assert_true(kill->killer == 0 && kill->victim == 1 && kill->assists == 1 << 2 && !kill_before(feed, 1));

    tr_mut(w, seat_object(w, 0), Seat)->player = 9; // somebody else
    tr_tick(w);
    assert_int_equal(figures_of(0).kills, 0);
}

static void the_best_play_is_the_richest_spree_and_not_the_most_kills(void **state) {
    open_capture(60);
    tr_obj blues[3], reds[2];
    for (int i = 0; i < 3; i++) blues[i] = range_hero(2 + 2 * i, FLICKER, AWAY);
    for (int i = 0; i < 2; i++) reds[i] = range_hero(3 + 2 * i, FLICKER, AWAY);
    for (int i = 0; i < 2; i++) range_hurt(reds[i], 1000, 0);
    const uint64_t tick = tr_tick_count(w) - 1;
    for (int i = 0; i < 3; i++) {
        range_hurt(blues[i], 1000, 1);
        if (i == 0) range_run(5.1);
    }
    range_run(0.5);
    const BestPlay *best = tr_get_single(w, BestPlay);
    assert_true(best->seat == 0 && best->kills == 2 && best->tick == tick);
    assert_true(figures_of(1).best_spree == 2 && figures_of(1).best_streak == 3);
}

TEST_MAIN(TEST(a_team_takes_the_point_by_standing_on_it_alone_and_wins_by_keeping_it),
          TEST(a_take_that_is_left_fades_and_the_dead_hold_no_point),
          TEST(a_contested_point_goes_to_overtime_and_can_still_be_turned),
          TEST(when_time_runs_out_the_higher_score_wins_and_with_none_it_is_a_draw),
          TEST(attackers_alone_move_the_payload_and_checkpoints_win_them_time),
          TEST(an_abandoned_payload_rolls_back_to_its_checkpoint_and_the_defenders_win),
          TEST(however_the_teams_come_and_go_a_match_ends_within_its_bounds),
          TEST(after_the_verdict_come_the_best_play_the_results_and_the_next_match),
          TEST(a_spawn_room_heals_its_team_and_burns_the_other),
          TEST(damage_healing_kills_and_assists_go_to_their_seats_and_to_the_feed),
          TEST(the_best_play_is_the_richest_spree_and_not_the_most_kills))
