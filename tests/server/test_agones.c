// A hosting and its threads under a stand-in for Agones' sidecar.
#include "server/rig.h"
#include "server/sidecar.h"

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#define SEEN sidecar_look(&s)

// The stand-in names the port that the server really has, as a cluster's mapping would lead there.
static void start_under(rig *r, sidecar *s, tr_hosting_options options) {
    options.agones_port = s->port;
    launch(r, options);
    s->facts.game_port = r->hosting->door.socket->address.port;
    sidecar_start(s);
    until(r, sidecar_look(s).readies == 1);
}

static void finish_under(rig *r, sidecar *s) {
    finish(r);
    assert_int_equal(sidecar_look(s).shutdowns, 1);
    assert_int_equal(sidecar_look(s).wrong, 0);
    sidecar_close(s);
}

static void wait_for_beats(rig *r, sidecar *s) {
    const int before = sidecar_look(s).healths;
    until(r, sidecar_look(s).healths >= before + 3);
}

static void it_waits_for_the_sidecar_and_for_its_address_before_it_is_ready(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    launch(&r, (tr_hosting_options){.matches = 3, .agones_port = s.port});
    for (int i = 0; i < 5; i++) turn(&r);
    s.facts.failures = 1;
    s.facts.address = "";
    sidecar_start(&s);
    until(&r, SEEN.failures == 0);
    for (int i = 0; i < 30; i++) turn(&r);
    assert_false(status(&r).ready || SEEN.readies);

    sidecar_change(&s, f->address = "localhost", f->external = "2001:db8::7");
    until(&r, SEEN.readies == 1 && SEEN.healths && SEEN.watches);
    assert_string_equal(status(&r).address, "[2001:db8::7]:7777");
    assert_int_equal(SEEN.capacity, 3);

    const tr_token_options desc = {&r.key, (const char *[]){tr_address_text(&r.hosting->door.socket->address)},
                                   .server_count = 1};
    tr_token names_the_socket;
    assert_true(tr_token_make(&desc, &names_the_socket, NULL));
    bring(&r, names_the_socket, "run");
    until(&r, metric(&r, "troupe_dropped_datagrams_total{cause=\"token_elsewhere\"}") > 0);
    finish_under(&r, &s);
}

static void a_fleet_with_no_counter_or_no_key_is_an_error(void **state) {
    sidecar s;
    sidecar_open(&s);
    s.facts.has_counter = false;
    sidecar_start(&s);
    rig r;
    launch(&r, (tr_hosting_options){.agones_port = s.port});
    until(&r, !r.running);
    assert_contains(status(&r).failure->message, "no counter \"rooms\"");
    assert_int_equal(SEEN.readies, 0);

    tr_error error;
    assert_null(tr_hosting_create(r.config, &(tr_hosting_options){.net.address = "0", .agones_port = s.port}, &error));
    assert_contains(error.message, "needs a key");
    finish_under(&r, &s);
}

// No beat comes for an hour, so only the watch can bring the news.
static void an_allocation_lets_one_match_start_and_its_end_lowers_the_counter(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    start_under(&r, &s, (tr_hosting_options){.matches = 2, .threads = 2, .stall = 20000});
    const tr_net *early = bring(&r, token_for(&r, 41), "run");
    until(&r, metric(&r, "troupe_dropped_datagrams_total{cause=\"unexpected\"}") > 0);
    assert_int_equal(status(&r).matches, 0);
    assert_true(sidecar_allocate(&s));
    expect_play(&r, early);
    play(&r, 41);

    assert_true(sidecar_allocate(&s));
    assert_false(sidecar_allocate(&s));
    expect_end(&r, bring(&r, token_for(&r, 42), "resign"), "the match has ended");
    until(&r, SEEN.count == 1);
    assert_true(sidecar_allocate(&s));
    expect_end(&r, bring(&r, token_for(&r, 42), "run"), "the server is full");
    play(&r, 43);
    assert_int_equal(SEEN.count, 2);
    finish_under(&r, &s);
}

static void a_lowering_counts_once_though_it_is_batched_fails_or_goes_unanswered(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    start_under(&r, &s, (tr_hosting_options){.matches = 4, .stall = 0.5f});
    for (uint64_t match = 1; match <= 4; match++) assert_true(sidecar_allocate(&s));
    for (uint64_t match = 1; match <= 4; match++) play(&r, match);
    for (int64_t match = 1; match <= 3; match++) {
        sidecar_change(&s, f->batches = match == 1, f->failures = match == 2 ? 30 : 0, f->loses_answer = match == 3);
        bring(&r, token_for(&r, (uint64_t)match), "resign");
        until(&r, SEEN.count + SEEN.waiting == 4 - match);
        wait_for_beats(&r, &s);
        assert_int_equal(SEEN.count + SEEN.waiting, 4 - match);
    }
    const tr_net *unallocated = bring(&r, token_for(&r, 9), "run");
    wait_for_beats(&r, &s);
    assert_int_equal(state_of(unallocated), TR_NET_CONNECTING);
    finish_under(&r, &s);
}

static void an_allocation_that_nobody_comes_for_lapses_and_the_server_is_ready_again(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    start_under(&r, &s, (tr_hosting_options){.matches = 2, .idle = 0.3f, .stall = 0.5f});
    assert_true(sidecar_allocate(&s));
    until(&r, SEEN.readies == 2);
    assert_int_equal(SEEN.count, 0);

    sidecar_change(&s, f->count = 1); // an allocation crossed that call
    until(&r, SEEN.allocates == 1);
    finish_under(&r, &s);
}

static void health_stops_with_the_ticks(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    start_under(&r, &s, (tr_hosting_options){.stall = 0.25f});
    assert_true(sidecar_allocate(&s));
    play(&r, 1);
    wait_for_beats(&r, &s);
    stuck_match = 1;
    const uint64_t since = tr_clock_now();
    until(&r, tr_clock_now() > since + TR_SECOND / 2);
    const int beats = SEEN.healths;
    until(&r, tr_clock_now() > since + TR_SECOND);
    assert_int_in_range(SEEN.healths, beats, beats + 1); // one may have been on its way
    stuck_match = 0;
    wait_for_beats(&r, &s);
    finish_under(&r, &s);
}

static void overload_and_a_drain_withdraw_the_spare_rooms_and_shutdown_comes_last(void **state) {
    sidecar s;
    sidecar_open(&s);
    rig r;
    start_under(&r, &s, (tr_hosting_options){.matches = 3, .threads = 1, .max_load = 80});
    assert_true(sidecar_allocate(&s));
    play(&r, slow_match = 1);
    until(&r, SEEN.capacity == 1);
    assert_false(sidecar_allocate(&s));
    bring(&r, token_for(&r, 1), "resign");
    until(&r, SEEN.capacity == 3 && SEEN.count == 0);
    slow_match = 0;

    assert_true(sidecar_allocate(&s));
    const tr_net *player = play(&r, 2);
    sidecar_allocate(&s);
    tr_hosting_drain(r.hosting, 1000);
    until(&r, SEEN.capacity == 1 && SEEN.count == 1);
    expect_play(&r, player);
    bring(&r, token_for(&r, 2), "resign");
    until(&r, !r.running);
    assert_int_equal(SEEN.shutdowns, 0);
    finish_under(&r, &s);
    assert_int_equal(s.facts.count + s.facts.capacity, 0);
}

static void the_command_finds_the_sidecar_by_its_variable_and_tells_it_of_a_sigterm(void **state) {
    sidecar s;
    sidecar_open(&s);
    sidecar_start(&s);
    const tr_token_key key = tr_token_key_make();
    const char *key_file = test_scratch_path("server.key"), *bare = test_write_text("bare/troupe.json", "{}");
    assert_true(tr_token_key_save(&key, key_file, NULL));
    const char *words[] = {test_troupe_path(), "serve", bare, "--listen=127.0.0.1:0", "--key", key_file, NULL};
    const char *variables[] = {test_format("AGONES_SDK_HTTP_PORT=%u", s.port), NULL};
    pid_t server;
    assert_int_equal(posix_spawn(&server, *words, NULL, NULL, (char **)words, (char **)variables), 0);
    for (int i = 0; i < 100 * PATIENCE && !SEEN.readies; i++) tr_clock_sleep(TR_SECOND / 100);
    const sidecar_facts running = SEEN;

    int status;
    assert_int_equal(kill(server, SIGTERM), 0);
    assert_int_equal(waitpid(server, &status, 0), server);
    assert_true(running.readies == 1 && running.capacity == 1 && running.shutdowns == 0);
    assert_true(status == 0 && SEEN.shutdowns == 1 && SEEN.wrong == 0);
    sidecar_close(&s);
}

TEST_MAIN(TEST(it_waits_for_the_sidecar_and_for_its_address_before_it_is_ready),
          TEST(a_fleet_with_no_counter_or_no_key_is_an_error),
          TEST(an_allocation_lets_one_match_start_and_its_end_lowers_the_counter),
          TEST(a_lowering_counts_once_though_it_is_batched_fails_or_goes_unanswered),
          TEST(an_allocation_that_nobody_comes_for_lapses_and_the_server_is_ready_again),
          TEST(health_stops_with_the_ticks),
          TEST(the_command_finds_the_sidecar_by_its_variable_and_tells_it_of_a_sigterm),
          TEST(overload_and_a_drain_withdraw_the_spare_rooms_and_shutdown_comes_last))
