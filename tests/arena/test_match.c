// The whole game, as its players meet it: menus, highlights, the career, moderators and spectators.
#include "lobby.h"

#include "support/log.h"

#include <troupe/bot.h>

#define CAPTURE "match/capture.json"

static Session *session_of(const tr_app *app) {
    return tr_app_state(app);
}

static const char *card_of(const tr_world *w, const Seat *seat) {
    return tr_name_text(hero_card(w, tr_get(w, seat->hero, Hero)->card)->title);
}

// Leaves a tick of the phase, and runs into the next.
static void cut_phase_short(tr_app *app) {
    tr_single(match_of(app), Match)->exact_clock = 0.001f;
    lobby_run(2);
}

// In seat 0 of a match that has begun, with a hero in seat 1 that does nothing.
static tr_app *start_alone(tr_app_options options) {
    options.scene = CAPTURE;
    tr_app *app = lobby_start(NULL, options);
    lobby_run(2);
    Seat *foe = tr_mut(match_of(app), seat_object(match_of(app), 1), Seat);
    foe->bot = false;
    foe->player = 9;
    lobby_run(20);
    return app;
}

static void win(tr_app *app) {
    tr_teleport(match_of(app), own_seat(app)->hero, tr_v3(0, 0, 0));
    lobby_run(75);
    assert_true(match_is_over(match_of(app)));
}

// ---- Menus ----

static void keys_alone_lead_from_the_title_into_a_match_with_the_chosen_mode_bots_and_hero(void **state) {
    tr_app *app = lobby_start("2 tap down\n4 tap right\n6 tap down\n8 tap right\n10 tap up\n12 tap up\n14 tap enter\n"
                              "30 tap right\n32 tap enter\n50 tap escape\n60 tap escape\n",
                              (tr_app_options){0});
    lobby_run(25);
    const tr_world *match = match_of(app);
    const Plan *plan = tr_get_single(match, Plan);
    assert_true(plan->mode == MODE_ESCORT && plan->difficulty == DIFFICULTY_HARD);
    assert_contains(tr_app_scene(app), "ui/heroes.json");
    assert_false(session_of(app)->captured);
    lobby_run(20);
    assert_string_equal(card_of(match, own_seat(app)), "Anvil");
    assert_true(tr_app_depth(app) == 1 && session_of(app)->captured);

    lobby_run(7);
    const uint64_t tick = tr_tick_count(match);
    lobby_run(5);
    assert_true(tr_tick_count(match) == tick && !session_of(app)->captured);
    lobby_run(8);
    assert_true(tr_tick_count(match) > tick && tr_app_depth(app) == 1);
}

static void every_page_opens_draws_and_closes_with_nothing_in_the_log(void **state) {
    tr_app *app = lobby_start(NULL, (tr_app_options){0});
    lobby_run(2);
    for (const char *const *page = (const char *[]){"Career", "Settings", "Online", NULL}; *page; page++) {
        lobby_press(app, *page);
        lobby_draw();
        lobby_press(app, "Back");
    }
    lobby_press(app, "Play");
    lobby_run(8);
    lobby_draw();
    lobby_press(app, "Wren");
    tr_app_set_action(app, 0, "scoreboard", 1);
    lobby_run(1);
    lobby_draw();
    lobby_tap(app, "menu");
    assert_false(tr_is_active(tr_app_world(app), tr_find(tr_app_world(app), "Moderate")));
    lobby_press(app, "Change hero");
    lobby_press(app, "Flicker");
    assert_string_equal(card_of(match_of(app), own_seat(app)), "Flicker");
    lobby_tap(app, "menu");
    lobby_press(app, "Leave");
    assert_true(is_title(tr_app_world(app)) && tr_app_depth(app) == 1);
    assert_null(strstr(test_log_text(), "warn:"));
    assert_null(strstr(test_log_text(), "error:"));
}

static void one_who_watches_the_bots_takes_no_seat_and_goes_from_hero_to_hero(void **state) {
    tr_app *app = lobby_start(NULL, (tr_app_options){.scene = CAPTURE, .set = "watch=true,difficulty=EASY"});
    lobby_run(2);
    assert_true(!own_seat(app) && tr_get_single(match_of(app), Plan)->difficulty == DIFFICULTY_EASY);
    lobby_tap(app, "fire");
    assert_int_equal(viewed_seat(match_of(app))->number, 1);
    for (int i = 0; i < 2; i++) lobby_tap(app, "ability1");
    assert_int_equal(viewed_seat(match_of(app))->number, 3);
}

// ---- Highlights, alone ----

static void a_player_who_dies_sees_it_through_the_killers_eyes_and_can_skip_that(void **state) {
    tr_app *app = start_alone((tr_app_options){0});
    lobby_kill(app, 1, 0);
    lobby_run(30);
    lobby_draw();
    assert_null(tr_app_highlight(app));
    lobby_run(45);
    const tr_world *cam = tr_app_highlight(app);
    assert_true(cam && viewed_seat(cam)->number == 1 && is_living(cam, seat_at(cam, 0)->hero));
    lobby_run(25);
    lobby_draw();
    assert_false(is_living(cam, seat_at(cam, 0)->hero));
    lobby_tap(app, "jump");
    assert_true(!tr_app_highlight(app) && tr_app_mode_of(app) == TR_APP_ALONE);
}

static void a_match_ends_with_its_best_play_and_results_and_the_last_one_quits(void **state) {
    tr_app *app = start_alone((tr_app_options){.set = "matches=2"});
    lobby_kill(app, 0, 1);
    win(app);
    lobby_draw();
    cut_phase_short(app);
    lobby_run(20);
    lobby_draw();
    assert_int_equal(viewed_seat(tr_app_highlight(app))->number, 0);
    cut_phase_short(app);
    lobby_tap(app, "jump");
    lobby_draw();
    cut_phase_short(app);
    assert_contains(tr_app_scene(app), "escort.json");

    lobby_run(2);
    for (int phase = PHASE_SETUP; phase < PHASE_RESULTS - 1; phase++) cut_phase_short(app); // it has no best play
    assert_true(tr_app_update(app));
    cut_phase_short(app);
    assert_false(tr_app_update(app));
}

// ---- The career ----

static tr_app *start_with_career(const char *text) {
    if (text) test_write_text("home/career.json", text);
    return start_alone((tr_app_options){.settings = test_scratch_path("home/settings.json")});
}

static void the_first_version_of_the_career_still_opens_and_a_match_adds_to_it(void **state) {
    tr_app *app = start_with_career(test_read_text(test_source_path("tests/arena/data/career-1.json")));
    const Career before = career_of(&session_of(app)->ledger);
    assert_true(rank_of(&before).experience == 8610 && rank_of(&before).level == 4);
    assert_int_equal(session_of(app)->earned, 1 << 0 | 1 << 1 | 1 << 2 | 1 << 3 | 1 << 5 | 1 << 8);
    lobby_kill(app, 0, 1);
    win(app);

    const Career after = career_of(&session_of(start_with_career(NULL))->ledger); // the first has not quit
    assert_true(after.matches == 6 && after.capture_wins == 3 && after.best_plays == 2 && after.figures.kills == 42);
    assert_int_equal(after.figures.best_streak, 7);
}

static void two_running_copies_both_count_and_so_does_a_match_that_is_left(void **state) {
    tr_app *copies[] = {start_with_career("{\"objects\": []}"), start_with_career(NULL)};
    for (int i = 0; i < 2; i++) lobby_kill(copies[i], 0, 1);
    lobby_run(30);
    assert_true(session_of(copies[0])->earned == 1 && session_of(copies[0])->award_step > 0);
    lobby_draw();
    for (int i = 0; i < 2; i++) lobby_quit(copies[i]);
    const Career career = career_of(&session_of(start_with_career(NULL))->ledger);
    assert_true(career.figures.kills == 2 && career.matches == 0);
}

static void a_career_from_a_newer_version_is_told_of_and_never_written(void **state) {
    const char *newer = "{\"objects\": [], \"singletons\": [{\"type\": \"Career\", \"$version\": 2, \"matches\": 90}]}";
    tr_app *app = start_with_career(newer);
    lobby_kill(app, 0, 1);
    lobby_run(30);
    lobby_quit(app);
    assert_contains(test_log_text(), "the career is not saved");
    assert_string_equal(test_read_text(test_scratch_path("home/career.json")), newer);
}

// ---- Online ----

static const char *address_of(const tr_app *server) {
    return test_format("%s", tr_net_status_of(tr_app_net(server)).address);
}

static tr_app *join(const tr_app *server, uint64_t client_id, const char *set) {
    const tr_net_options net = {.address = address_of(server), .client_id = client_id, .profile = "good"};
    return lobby_start(NULL, (tr_app_options){.join = &net, .set = set});
}

static void only_the_moderator_can_pause_resume_and_kick_and_a_pause_ends_if_it_leaves(void **state) {
    tr_app *server =
        lobby_start(NULL, (tr_app_options){.serve = &(tr_net_options){.address = ":0"}, .set = "moderator=7"});
    tr_app *moderator = join(server, 7, NULL), *other = join(server, 8, "name=Ada");
    lobby_run(70);
    assert_string_equal(seat_name(match_of(moderator), own_seat(other)->number), "Ada");
    tr_net_request(tr_app_net(other), "pause");
    tr_net_request(tr_app_net(other), test_format("kick %d", own_seat(moderator)->player));
    lobby_run(15);
    assert_true(!is_paused(server) && tr_net_status_of(tr_app_net(server)).clients == 2);

    lobby_tap(moderator, "menu");
    lobby_press(moderator, "Moderate");
    for (int pauses = 1; pauses < 4; pauses++) {
        lobby_press(moderator, "Pause");
        tr_net_request(tr_app_net(other), "resume");
        lobby_run(30);
        assert_true(is_paused(server) == pauses % 2 && is_paused(other) == pauses % 2);
    }
    lobby_press(moderator, "Kick");
    lobby_run(30);
    assert_contains(session_of(other)->notice, "the moderator's decision");
    assert_true(tr_is_active(tr_app_world(moderator), tr_find(tr_app_world(moderator), "nobody")));
    other = join(server, 8, NULL);
    lobby_run(40);
    assert_contains(session_of(other)->notice, "the moderator's decision");

    lobby_press(moderator, "Back");
    lobby_press(moderator, "Leave");
    lobby_run(15);
    assert_false(is_paused(server));
}

static void a_client_gets_its_kill_cam_and_a_spectator_watches_without_a_seat_or_a_career(void **state) {
    tr_app *host = lobby_start(NULL, (tr_app_options){.set = "address=:0"});
    lobby_run(2);
    lobby_press(host, "Online");
    lobby_press(host, "Host");
    tr_app *client = join(host, 1, NULL),
           *spectator = lobby_start(NULL, (tr_app_options){.set = test_format("address=%s", address_of(host))});
    lobby_run(2);
    lobby_press(spectator, "Online");
    lobby_press(spectator, "Spectate");
    for (int i = 0; i < 300 && !own_seat(client); i++) lobby_run(1);
    lobby_tap(client, "change_hero");
    lobby_press(client, "Wren");
    lobby_run(30);
    assert_string_equal(card_of(match_of(host), seat_at(match_of(host), 1)), "Wren");
    lobby_kill(host, 0, 1);
    lobby_run(90);
    assert_int_equal(viewed_seat(tr_app_highlight(client))->number, 0);

    const tr_world *seen = match_of(spectator);
    assert_true(!own_seat(spectator) && seat_at(match_of(host), 2)->bot && viewed_seat(seen)->number == 0);
    assert_int_equal(kill_before(tr_get_single(seen, KillFeed), 0)->victim, 1);
    assert_true(session_of(host)->ledger.unsaved.figures.kills == 1 && !session_of(spectator)->earned);
    lobby_tap(spectator, "fire");
    lobby_run(25);
    lobby_draw();
    assert_int_equal(viewed_seat(seen)->number, 1);
    lobby_quit(client);
    lobby_run(90);
    assert_int_equal(viewed_seat(seen)->number, 0);
}

static tr_app *spectate(const tr_app *server, uint64_t client_id) {
    const tr_net_options net = {.address = address_of(server), .client_id = client_id, .spectate = TR_SPECTATE_ALL};
    tr_app *spectator = lobby_start(NULL, (tr_app_options){.join = &net});
    lobby_run(30);
    return spectator;
}

static void spectators_who_are_kicked_stay_out_and_others_may_come(void **state) {
    const tr_net_options net = {.address = ":0", .host = true, .max_spectators = 2};
    tr_app *host = lobby_start(NULL, (tr_app_options){.serve = &net}), *spectator = spectate(host, 5);
    assert_int_equal(tr_net_status_of(tr_app_net(host)).spectators, 1);
    lobby_tap(host, "menu");
    lobby_press(host, "Moderate");
    lobby_press(host, "Kick spectators");
    lobby_run(30);
    assert_contains(session_of(spectator)->notice, "may not spectate");
    assert_contains(session_of(spectate(host, 5))->notice, "may not spectate");
    assert_int_equal(tr_audience_of(match_of(spectate(host, 6))), TR_AUDIENCE_SPECTATOR);
}

static void a_client_that_is_drawn_is_offered_the_heroes_unless_a_bot_plays_it(void **state) {
    tr_app *server = lobby_start(NULL, (tr_app_options){.serve = &(tr_net_options){.address = ":0"}});
    tr_app *person = join(server, 1, NULL), *bot = join(server, 2, NULL);
    session_of(person)->drawn = session_of(bot)->drawn = true;
    for (int step = 0; step < 70; step++) {
        lobby_run(1);
        if (tr_net_status_of(tr_app_net(bot)).state == TR_NET_PLAYING) tr_bot_play(match_of(bot), &(tr_rng){0});
    }
    assert_contains(tr_app_scene(person), "ui/heroes.json");
    assert_true(own_seat(bot) && tr_app_depth(bot) == 1 && !session_of(bot)->captured);
}

static void a_key_file_that_is_missing_is_told_of_on_the_page(void **state) {
    tr_app *app = lobby_start(NULL, (tr_app_options){.set = "key=no-such.key"});
    lobby_run(2);
    lobby_press(app, "Online");
    lobby_press(app, "Host");
    const tr_world *page = tr_app_world(app);
    assert_contains(tr_string_get(page, &tr_get(page, tr_find(page, "notice"), tr_label)->text), "no-such.key");
    assert_int_equal(tr_app_mode_of(app), TR_APP_ALONE);
}

TEST_MAIN(LOBBY_TEST(keys_alone_lead_from_the_title_into_a_match_with_the_chosen_mode_bots_and_hero),
          LOBBY_TEST(every_page_opens_draws_and_closes_with_nothing_in_the_log),
          LOBBY_TEST(one_who_watches_the_bots_takes_no_seat_and_goes_from_hero_to_hero),
          LOBBY_TEST(a_player_who_dies_sees_it_through_the_killers_eyes_and_can_skip_that),
          LOBBY_TEST(a_match_ends_with_its_best_play_and_results_and_the_last_one_quits),
          LOBBY_TEST(the_first_version_of_the_career_still_opens_and_a_match_adds_to_it),
          LOBBY_TEST(two_running_copies_both_count_and_so_does_a_match_that_is_left),
          LOBBY_TEST(a_career_from_a_newer_version_is_told_of_and_never_written),
          LOBBY_TEST(only_the_moderator_can_pause_resume_and_kick_and_a_pause_ends_if_it_leaves),
          LOBBY_TEST(a_client_gets_its_kill_cam_and_a_spectator_watches_without_a_seat_or_a_career),
          LOBBY_TEST(spectators_who_are_kicked_stay_out_and_others_may_come),
          LOBBY_TEST(a_client_that_is_drawn_is_offered_the_heroes_unless_a_bot_plays_it),
          LOBBY_TEST(a_key_file_that_is_missing_is_told_of_on_the_page))
