// Peer rollback on the simulated link: what the peers end with, how they keep time, and what a bad one can do.
#include "net/netsim.h"
#include "net/peer/host.h"
#include "sim/kept_input.h"
#include "support/test.h"

#include <troupe/core.h>

// ---- A game in which all depends on everyone's input ----

TR_STRUCT(Tally, (int32_t, joins) (int32_t, leaves) (int32_t, shots[TR_MAX_PEERS]) (int32_t, ordered) (tr_obj, chosen));
TR_STRUCT(Order, (int32_t, amount, .min = 0, .max = 10) (tr_obj, target));
TR_STRUCT(Bang, (int32_t, player) (int32_t, number));
TR_STRUCT(Spark, (int32_t, life));
TR_STRUCT(Boxer, (float, x));

static void burn(tr_world *w, tr_obj spark, Spark *self, float dt) {
    if (--self->life == 0) tr_destroy(w, spark);
}
TR_COMPONENT(Spark, .on_update = burn);

static void box(tr_world *w, tr_obj boxer, Boxer *self, const tr_input *input) {
    const int player = tr_player_of(w, boxer);
    self->x += tr_axis(input, "move");
    tr_each_command (input, Order, order) {
        tr_single(w, Tally)->ordered += order->amount;
        tr_single(w, Tally)->chosen = order->target;
    }
    if (!tr_pressed(input, "fire")) return;
    tr_emit(w, boxer, Bang, .player = player, .number = ++tr_single(w, Tally)->shots[player]);
    tr_spawn_with(w, "spark", (Spark, .life = tr_rng_int(tr_world_rng(w), 1, 30)));
}
TR_COMPONENT(Boxer, .on_input = box);

static void (*each_tick)(tr_world *w);

TR_SYSTEM(referee, (world, tr_world, w), .phase = TR_PHASE_EARLY) {
    tr_each_leaving (w, player) {
        tr_destroy(w, tr_possessed(w, player));
        tr_single(w, Tally)->leaves++;
    }
    tr_each_joining (w, player) {
        tr_spawn_with(w, "boxer", (Boxer) (tr_controlled, .player = player));
        tr_single(w, Tally)->joins++;
    }
    if (each_tick) each_tick(w);
}

static tr_world *load(void *context, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_input_declare(w, "move");
    tr_input_declare(w, "fire");
    tr_spawn(w, "ring");
    return w;
}

// ---- The session ----

static tr_netsim *sim;

static void rest(tr_world *w, tr_rng *rng) {}

static tr_world *world(int machine) {
    return tr_netsim_world(sim, machine);
}

static tr_net *session(int machine) {
    return tr_netsim_session(sim, machine);
}

static const Tally *tally(int machine) {
    return tr_get_single(world(machine), Tally);
}

static tr_net_stats stats_of(int machine, int player) {
    tr_net_stats stats;
    assert_true(tr_net_stats_of(session(machine), player, &stats));
    return stats;
}

static void run_ticks(int count) {
    tr_netsim_run(sim, count / 60.0);
}

static void begin(tr_netsim_options options) {
    tr_set_log_level(TR_LOG_ERROR);
    if (!options.load) options.load = load;
    if (!options.server.rollback.peers) options.server.rollback.peers = options.clients + options.server.host;
    tr_error error;
    if (!(sim = tr_netsim_create(&options, &error))) fail_msg("%s", error.message);
}

// Returns once all play.
#define start(...) start_with((tr_netsim_options){__VA_ARGS__})
static void start_with(tr_netsim_options options) {
    begin(options);
    for (int tries = 0; tally(0)->joins < options.clients + options.server.host; run_ticks(10))
        assert_true(tries++ < 60);
    run_ticks(60);
}

static int end(void **state) {
    each_tick = NULL;
    tr_netsim_destroy(sim);
    sim = NULL;
    return 0;
}

static void assert_converges(void) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
}

// ---- What they end with ----

static tr_kept_input played[4096];

// A tick's last run is the one with the true input.
static void note_input(tr_world *w) {
    if (w == world(0)) tr_input_keep(w, &played[tr_tick_count(w)]);
}

static void order_too(tr_world *w, tr_rng *rng) {
    tr_bot_play(w, rng);
    if (tr_rng_chance(rng, 0.05f)) tr_input_send(w, 0, Order, .amount = 1, .target = tr_find(w, "spark"));
}

static void every_peer_ends_equal_to_a_plain_run_of_the_confirmed_input(void **state) {
    static const char *const profiles[] = {"clean", "good", "poor", "awful"};
    for (int seed = 0; seed < test_iterations(8); seed++) {
        const int peers = 2 + seed % 3, hosts = seed / 2 % 2;
        each_tick = note_input;
        begin((tr_netsim_options){.clients = peers - hosts,
                                  profiles[seed % 4],
                                  (uint64_t)seed,
                                  order_too,
                                  .faults = seed % 5 > 0,
                                  .server = {.host = hosts, .rollback = {peers, seed % 4, seed % 7 ? 0 : 12}}});
        tr_netsim_run(sim, 8);
        tr_error error;
        if (!tr_netsim_converge(sim, &error)) fail_msg("seed %d: %s", seed, error.message);

        tr_world *plain = load(NULL, NULL);
        tr_seat_peer(plain, 0);
        while (tr_tick_count(plain) < tr_tick_count(world(0))) {
            tr_input_put(plain, &played[tr_tick_count(plain)]);
            tr_tick(plain);
        }
        assert_true(tr_get_single(plain, Tally)->joins > 0 && tr_tick_count(plain) > 100);
        for (int machine = 0; machine <= peers - hosts; machine++) {
            tr_rewind(world(machine), 0); // to be rid of its own player's input
            if (tr_hash(world(machine)) != tr_hash(plain)) fail_msg("seed %d: machine %d differs", seed, machine);
        }
        tr_world_destroy(plain);
        end(NULL);
    }
    for (size_t i = 0; i < TR_COUNT(played); i++) tr_kept_input_free(&played[i]);
}

static void no_tap_is_lost_and_no_cue_plays_twice(void **state) {
    enum { TAPS = 20 };
    start(.clients = 2, "awful", .bot = rest, .server.host = true);
    int heard[3][TR_MAX_PEERS][TAPS + 1] = {0};
    for (int step = 0; step < TAPS * 12 + 90; step++) {
        for (int machine = 0; machine < 3; machine++) {
            if (step < TAPS * 12 && step % 12 == machine * 4) {
                tr_input_set(world(machine), 0, "fire", 1);
                tr_input_set(world(machine), 0, "fire", 0);
            }
            size_t count;
            for (const tr_cue *cue = tr_cues_take(world(machine), &count); count > 0; cue++, count--) {
                assert_false(cue->cancelled);
                heard[machine][tr_cue_as(cue, Bang)->player][tr_cue_as(cue, Bang)->number]++;
            }
        }
        run_ticks(1);
    }
    for (int machine = 0; machine < 3; machine++)
        for (int i = 0; i < 3 * TAPS; i++) assert_int_equal(heard[machine][i % 3][1 + i / 3], 1);
    assert_true(stats_of(1, 0).corrections >= TAPS);
}

static void commands_arrive_once_and_within_their_ranges(void **state) {
    start(.clients = 2, "poor", .bot = rest);
    tr_input_send(world(1), 0, Order, .amount = 1000);
    tr_input_send(world(1), 0, Order, .amount = 3, .target = tr_find(world(1), "ring"));
    tr_input_set(world(1), 0, "move", 50);
    run_ticks(30);
    assert_converges();
    assert_int_equal(tally(2)->ordered, 13);
    assert_string_equal(tr_name_of(world(2), tally(2)->chosen), "ring");
    const float x = tr_get(world(2), tr_possessed(world(2), tr_local_player(world(1))), Boxer)->x;
    assert_true(x > 20 && x < 60);
}

// ---- Time ----

static void a_delay_that_covers_the_link_leaves_nothing_to_guess(void **state) {
    start(.clients = 1, .server = {.host = true, .rollback.input_delay = 4});
    const uint64_t before = stats_of(1, 0).corrections + stats_of(0, 1).corrections;
    run_ticks(180);
    assert_int_equal(stats_of(1, 0).corrections + stats_of(0, 1).corrections, before);
    assert_true(tally(1)->shots[0] > 0);
}

static void own_input_acts_after_exactly_the_delay(void **state) {
    start(.clients = 1, "poor", .bot = rest, .server = {.host = true, .rollback.input_delay = 3});
    const uint64_t pressed = tr_tick_count(world(1));
    tr_input_set(world(1), 0, "fire", 1);
    while (tally(1)->shots[1] == 0) tr_netsim_run(sim, 0.004);
    assert_int_equal(tr_tick_count(world(1)) - pressed, 1 + 3);
}

static void neither_side_runs_ahead_though_clocks_drift_and_the_link_slows(void **state) {
    start(.clients = 1, "poor", .bot = rest, .server.host = true);
    sim->machines.at[1].rate = 1.01;
    tr_netsim_add_delay(sim, 1, 100);
    run_ticks(180);
    double lead = 0;
    for (int i = 0; i < 200; i++, tr_netsim_run(sim, 0.007))
        lead += ((double)tr_tick_count(world(1)) - (double)tr_tick_count(world(0))) / 200;
    if (fabs(lead) > 1) fail_msg("the guest leads by %.2f ticks", lead);
}

static void a_stall_stops_the_others_at_the_bound_and_the_game_goes_on_after_it(void **state) {
    start(.clients = 2, .server = {.host = true, .rollback.prediction = 8});
    const uint64_t stalled = tr_tick_count(world(1));
    sim->machines.at[1].due += 2000000000;
    run_ticks(100);
    assert_int_equal(tr_tick_count(world(0)), stalled + 8);
    assert_int_equal(tr_tick_count(world(2)), stalled + 8);
    run_ticks(80);
    assert_true(tr_tick_count(world(1)) > stalled + 55);
    assert_converges();
    assert_int_equal(tally(0)->leaves, 0);
}

static void one_who_vanishes_leaves_for_all_and_comes_back_as_the_same_player(void **state) {
    start(.clients = 3, "good");
    const int player = tr_local_player(world(2));
    tr_netsim_vanish(sim, 2, 5);
    tr_netsim_run(sim, 4.5);
    assert_int_equal(tally(1)->leaves, 1);
    assert_false(tr_alive(world(3), tr_possessed(world(3), player)));
    tr_netsim_run(sim, 2);
    assert_converges();
    assert_int_equal(tr_local_player(world(2)), player);
    assert_int_equal(tally(2)->joins, 4);
}

// ---- Scenes ----

static void leave_unless_all_fire(tr_world *w) {
    if (tr_held(tr_input_of(w, 0), "fire") && !tr_held(tr_input_of(w, 1), "fire")) tr_switch_scene(w, "next");
}

static bool step_asks(void) {
    tr_scene_change asked[TR_MAX_CHANGES];
    sim->machines.at[0].due = UINT64_MAX;
    run_ticks(1);
    return tr_net_tick(session(0)) && tr_changes_asked(world(0), 1, asked, TR_MAX_CHANGES) > 0;
}

static void only_a_final_tick_changes_the_scene_and_all_begin_the_next_together(void **state) {
    start(.clients = 1, "poor", .bot = rest, .server.host = true);
    each_tick = leave_unless_all_fire;
    tr_input_set(world(1), 0, "fire", 1);
    for (int i = 0; i < 3; i++) assert_false(step_asks());
    tr_input_set(world(0), 0, "fire", 1); // the host has yet to hear of the other's
    for (int i = 0; i < 30; i++) assert_false(step_asks());
    tr_input_set(world(1), 0, "fire", 0);
    for (int i = 0; !step_asks(); i++) assert_true(i < 30);

    each_tick = NULL;
    sim->machines.at[0].due = sim->now;
    for (int machine = 0; machine < 2; machine++) {
        for (int i = 0; machine && tr_net_status_of(session(1)).state != TR_NET_LOADING; i++, run_ticks(1))
            assert_true(i < 60);
        tr_world *old = world(machine);
        tr_net_set_world(session(machine), sim->machines.at[machine].w = load(NULL, NULL), "next");
        tr_world_destroy(old);
    }
    while (tr_tick_count(world(0)) == 0) run_ticks(1);
    run_ticks(60);
    assert_converges();
    assert_int_equal(tally(0)->joins, 2);
    assert_int_equal(((tr_host *)session(0))->visits[0].begins, 0);
}

// ---- Desyncs ----

static void stray(tr_world *w) {
    if (w == world(1) && tr_tick_count(w) == 199) tr_single(w, Tally)->ordered = 77;
}

static void a_desync_is_reported_with_its_tick_and_its_field(void **state) {
    each_tick = stray;
    start(.clients = 2, "poor", .server.host = true);
    tr_netsim_run(sim, 4);
    tr_error error;
    assert_false(tr_netsim_converge(sim, &error));
    assert_contains(error.message, "are out of step from tick 200: ");
    assert_contains(error.message, "Tally");
    assert_contains(error.message, "ordered");
    assert_contains(error.message, "77");
    assert_int_equal(tally(2)->leaves, 1);
}

// ---- Distrust ----

// Joins as one more, with the world `w`, and gives the end of that.
static const char *refusal(tr_world *w, const char *build, int peers) {
    const tr_net_options options = {session(0)->address, build, .key = &sim->key, &session(0)->clock,
                                    .rollback.peers = peers};
    const tr_endpoint_desc wire = {.socket = tr_network_open(sim->network, NULL), .unix_time = 1800000000};
    tr_net *net = tr_net_join_on(w, &options, wire, NULL);
    for (int i = 0; i < 60; i++) run_ticks(1), tr_net_tick(net);
    assert_int_equal(tr_net_status_of(net).state, TR_NET_ENDED);
    const char *reason = test_format("%s", tr_net_status_of(net).reason);
    tr_net_close(net);
    tr_world_destroy(w);
    return reason;
}

static void another_game_and_one_too_many_are_refused_by_name(void **state) {
    begin((tr_netsim_options){.server = {.host = true, .rollback.peers = 2}});
    assert_contains(refusal(load(NULL, NULL), "1.1", 2), "the server's build is \"\", and the client's \"1.1\"");
    assert_contains(refusal(load(NULL, NULL), NULL, 0), "the server plays with peer rollback, and the client without");
    assert_contains(refusal(tr_world_create(&(tr_world_options){.tick_rate = 30}), NULL, 2),
                    "60 times a second, and the client 30");
    tr_world *w = tr_world_create(NULL);
    tr_input_declare(w, "move");
    assert_contains(refusal(w, NULL, 2), "the client has no action \"fire\"");
    assert_int_equal(tally(0)->joins, 1);
    end(NULL);

    start(.clients = 2, .bot = rest);
    assert_contains(refusal(load(NULL, NULL), NULL, 2), "full");
    tr_net_kick(session(0), 0, "be nice");
    run_ticks(20);
    assert_contains(sim->failure.message, "be nice");
}

static void bad_options_are_errors(void **state) {
    tr_error error;
    assert_null(tr_netsim_create(&(tr_netsim_options){load, .server.rollback.peers = 5}, &error));
    assert_contains(error.message, "number of peers is from 2 to 4, not 5");
    assert_null(tr_netsim_create(&(tr_netsim_options){load, .server.rollback = {2, -1, 0}}, &error));
    assert_contains(error.message, "input delay is from 0 to 30, not -1");
    assert_null(tr_netsim_create(&(tr_netsim_options){load, .clients = 3, .server.rollback.peers = 2}, &error));
    assert_contains(error.message, "for 2 players, not 3");
}

static tr_world *load_with_actions(void *count, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    for (int i = 0; i < *(int *)count; i++) tr_input_declare(w, test_format("action %d", i));
    return w;
}

static void more_actions_than_a_turn_holds_are_an_error_on_either_side(void **state) {
    int most = 60, too_many = 61;
    tr_error error;
    assert_null(tr_netsim_create(
        &(tr_netsim_options){load_with_actions, .context = &too_many, .server.rollback.peers = 2}, &error));
    assert_contains(error.message, "at most 60 actions, not 61");
    begin((tr_netsim_options){load_with_actions, .context = &most, .server.rollback.peers = 2});
    assert_contains(refusal(load_with_actions(&too_many, NULL), NULL, 2), "at most 60 actions, not 61");
}

static void one_who_stays_connected_and_withholds_its_input_is_sent_away(void **state) {
    start(.clients = 2, .server.host = true);
    sim->machines.at[1].due = UINT64_MAX;
    for (int i = 0; i < 330; i++, run_ticks(1)) {
        for (tr_wire_event event; tr_endpoint_poll(session(1)->endpoint, &event);)
            if (event.kind == TR_WIRE_DISCONNECTED) assert_contains(event.reason, "kept the others waiting");
        tr_endpoint_flush(session(1)->endpoint);
    }
    assert_int_equal(tr_net_status_of(session(0)).clients, 1);
    assert_int_equal(tally(2)->leaves, 1);
}

static tr_world *load_with_a_past(void *context, tr_error *error) {
    tr_world *w = tr_world_create(&(tr_world_options){.history = 60});
    tr_input_declare(w, "move");
    tr_input_declare(w, "fire");
    for (int i = 0; i < 40; i++) tr_tick(w);
    return w;
}

static void a_guest_cannot_rewind_the_host_to_before_the_session(void **state) {
    start(load_with_a_past, .clients = 2, .server.host = true);
    const uint8_t message[6] = {TR_SAY_DESYNC, session(1)->epoch, 35};
    assert_true(tr_tick_count(world(0)) < 35 + TR_PEER_HISTORY - 10);
    tr_endpoint_send_message(session(1)->endpoint, 0, message, sizeof message);
    run_ticks(30);
    assert_int_equal(tally(2)->leaves, 1);
    tr_net_set_paused(session(0), true);
    run_ticks(30);
    assert_true(tr_rollback_agrees(tr_rollback_of(session(0)), tr_rollback_of(session(2)), NULL));
}

static void a_guest_cannot_leave_and_join_by_its_input(void **state) {
    start(.clients = 1, .server.host = true);
    tr_ledger_add(&tr_rollback_of(session(1))->ledger, 1, &(tr_turn){0});
    run_ticks(30);
    assert_true(stats_of(0, 1).refused > 0);
    assert_int_equal(tally(0)->leaves, 0);
    assert_int_equal(tally(0)->joins, 2);
}

// Most have a true start, so that they get past the first checks.
static void babble(tr_net *net, test_random *random, bool reliable) {
    uint8_t bytes[200];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(test_random_bits(random) | (i % 2 ? test_random_bits(random) : 0));
    bytes[0] = (uint8_t)(reliable ? TR_SAY_LOADED + test_random_below(random, 3) : TR_SAY_TURNS);
    bytes[1] = net->epoch;
    const uint32_t near = tr_rollback_of(net)->now + test_random_below(random, 40) - 20;
    if (test_random_below(random, 8)) memcpy(bytes + 2, &near, sizeof near);
    const size_t size = 1 + test_random_below(random, sizeof bytes);
    if (reliable)
        tr_endpoint_send_message(net->endpoint, 0, bytes, size);
    else
        tr_endpoint_send_packet(net->endpoint, 0, bytes, size);
}

static void a_guest_that_sends_nonsense_leaves_the_others_equal(void **state) {
    start(.clients = 2, .server.host = true);
    test_random random = {1};
    uint64_t refused = 0;
    for (int i = 0; i < test_iterations(300); i++, run_ticks(1)) {
        tr_net_stats stats;
        for (int j = 0; j < 3 && session(1); j++) babble(session(1), &random, j == 0 && i % 100 == 99);
        if (session(1) && tr_net_stats_of(session(0), tr_net_status_of(session(1)).player, &stats) && stats.refused)
            refused++;
    }
    assert_true(refused > 0);
    tr_netsim_vanish(sim, 1, 100);
    tr_netsim_run(sim, 4);
    tr_net_set_paused(session(0), true);
    run_ticks(30);
    assert_true(tr_rollback_agrees(tr_rollback_of(session(0)), tr_rollback_of(session(2)), NULL));
}

static void a_guest_survives_a_host_that_sends_nonsense(void **state) {
    start(.clients = 1, .server.host = true);
    test_random random = {2};
    uint64_t refused = 0;
    for (int i = 0; i < test_iterations(400); i++, run_ticks(1)) {
        tr_net_stats stats;
        for (int j = 0; j < 3; j++) babble(session(0), &random, j == 0 && i % 10 == 0);
        if (session(1) && tr_net_stats_of(session(1), 0, &stats) && stats.refused) refused++;
    }
    assert_true(refused > 0);
}

#define GAME_TEST(function) cmocka_unit_test_teardown(function, end)

TEST_MAIN(GAME_TEST(every_peer_ends_equal_to_a_plain_run_of_the_confirmed_input),
          GAME_TEST(no_tap_is_lost_and_no_cue_plays_twice), GAME_TEST(commands_arrive_once_and_within_their_ranges),
          GAME_TEST(a_delay_that_covers_the_link_leaves_nothing_to_guess),
          GAME_TEST(own_input_acts_after_exactly_the_delay),
          GAME_TEST(neither_side_runs_ahead_though_clocks_drift_and_the_link_slows),
          GAME_TEST(a_stall_stops_the_others_at_the_bound_and_the_game_goes_on_after_it),
          GAME_TEST(one_who_vanishes_leaves_for_all_and_comes_back_as_the_same_player),
          GAME_TEST(only_a_final_tick_changes_the_scene_and_all_begin_the_next_together),
          GAME_TEST(a_desync_is_reported_with_its_tick_and_its_field),
          GAME_TEST(another_game_and_one_too_many_are_refused_by_name), GAME_TEST(bad_options_are_errors),
          GAME_TEST(more_actions_than_a_turn_holds_are_an_error_on_either_side),
          GAME_TEST(one_who_stays_connected_and_withholds_its_input_is_sent_away),
          GAME_TEST(a_guest_cannot_rewind_the_host_to_before_the_session),
          GAME_TEST(a_guest_cannot_leave_and_join_by_its_input),
          GAME_TEST(a_guest_that_sends_nonsense_leaves_the_others_equal),
          GAME_TEST(a_guest_survives_a_host_that_sends_nonsense))
