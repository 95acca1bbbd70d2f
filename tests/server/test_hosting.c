// Many matches on several threads: who goes where, how matches end, draining, overload, and what is said over HTTP.
#include "server/rig.h"

#include "net/transport/native.h"
#include "platform/folder.h"

#include <troupe/unstable/match_recording.h>

#include <unistd.h>

// ---- Matches ----

static size_t runners_on_the_floor(const tr_world *w) {
    size_t count = 0;
    tr_each_object (w, o, .type = TR_TYPE(Runner)) count += tr_get(w, o, Runner)->grounded;
    return count;
}

static void each_token_leads_to_its_own_world(void **state) {
    enum { MATCHES = 4 };
    static const uint64_t numbers[MATCHES] = {7, UINT64_MAX, 0, 1ULL << 40};
    rig r;
    start(&r, (tr_hosting_options){.matches = MATCHES, .threads = 3});
    tr_world *worlds[MATCHES];
    for (size_t i = 0; i < MATCHES; i++) {
        const tr_token token = token_for(&r, numbers[i]);
        const tr_net_options options = {.token = &token, .build = "test", .scene = "field.json"};
        keep(&r, tr_net_join(worlds[i] = tr_world_create(NULL), &options, NULL));
        for (size_t more = 0; more < i; more++) bring(&r, token_for(&r, numbers[i]), "run");
    }
    for (size_t i = 0; i < MATCHES; i++) {
        until(&r, runners_on_the_floor(worlds[i]) == i + 1);
        assert_int_equal(tr_get_single(worlds[i], Banner)->match, numbers[i] ? numbers[i] : 1);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(tr_get_single(worlds[i], Banner)->luck, tr_get_single(worlds[j], Banner)->luck);
    }
    assert_int_equal(status(&r).matches, MATCHES);
    assert_int_equal(status(&r).players, 10);

    expect_end(&r, bring(&r, token_for(&r, 8), "run"), "the server is full");
    assert_true(metric(&r, "troupe_refusals_total{cause=\"full\"}") >= 1);
    play(&r, 7);
    finish(&r);
    for (size_t i = 0; i < MATCHES; i++) tr_world_destroy(worlds[i]);
}

static void a_game_that_quits_ends_its_own_match_and_frees_the_room(void **state) {
    rig r;
    start(&r, (tr_hosting_options){.matches = 2, .threads = 2});
    const tr_net *other = play(&r, 1);
    const tr_token token = token_for(&r, 2);
    expect_end(&r, bring(&r, token, "resign"), "the match has ended");
    expect_play(&r, other);
    assert_int_equal(metric(&r, "troupe_matches_ended_total{cause=\"quit\"}"), 1);

    // The room has forgotten the token, and the door has not.
    tr_net *again = bring(&r, token, "run");
    until(&r, metric(&r, "troupe_dropped_datagrams_total{cause=\"token_reused\"}") > 0);
    assert_int_equal(status(&r).matches, 1);
    leave(&r, again);
    assert_int_equal(tr_net_status_of(play(&r, 2)).player, 1);
    finish(&r);
}

static void a_match_with_no_player_ends(void **state) {
    rig r;
    start(&r, (tr_hosting_options){.idle = 1});
    leave(&r, play(&r, 1));
    until(&r, status(&r).matches == 0);
    assert_int_equal(metric(&r, "troupe_matches_ended_total{cause=\"idle\"}"), 1);
    finish(&r);
}

static void what_is_no_token_for_this_server_starts_nothing(void **state) {
    rig r;
    start(&r, (tr_hosting_options){0});
    const tr_token_key wrong_key = tr_token_key_make();
    tr_token forged;
    assert_true(tr_token_make(&(tr_token_options){&wrong_key, (const char *[]){status(&r).address}, .server_count = 1},
                              &forged, NULL));
    bring(&r, forged, "run");

    tr_address server;
    assert_true(tr_address_parse(&server, status(&r).address, 0, NULL));
    tr_socket *socket = tr_udp_open(&(tr_address){TR_ADDRESS_IPV4, .host = {127, 0, 0, 1}}, NULL);
    static const uint8_t junk[2000] = {[1] = 5};
    static const size_t malformed[] = {0, 40, sizeof junk};
    for (size_t i = 0; i < TR_COUNT(malformed); i++) socket->send(socket, &server, junk, malformed[i]);
    socket->send(socket, &server, junk + 1, 40);
    socket->close(socket);

    until(&r, metric(&r, "troupe_dropped_datagrams_total{cause=\"forged\"}") > 0 &&
                  metric(&r, "troupe_dropped_datagrams_total{cause=\"stranger\"}") == 1);
    assert_int_equal(metric(&r, "troupe_dropped_datagrams_total{cause=\"malformed\"}"), 3);
    assert_int_equal(metric(&r, "troupe_matches_started_total") + metric(&r, "troupe_sent_bytes_total"), 0);
    finish(&r);
}

static void a_token_for_a_match_has_less_room_for_user_data(void **state) {
    const tr_token_key key = tr_token_key_make();
    static const char data[TR_TOKEN_USER_DATA_SIZE];
    tr_token_options desc = {&key,      (const char *[]){"127.0.0.1"}, 1, .user_data = data, .user_data_size = 248,
                             .match = 2};
    tr_error error;
    assert_true(tr_token_make(&desc, &(tr_token){0}, &error));
    desc.user_data_size++;
    assert_false(tr_token_make(&desc, &(tr_token){0}, &error));
    assert_contains(error.message, "at most 248 bytes");
}

static void bad_options_and_bad_scenes_are_errors(void **state) {
    rig r;
    launch(&r, (tr_hosting_options){.matches = 2, .app.scene = test_write_text("game/torn.json", "{\"objects\": [")});
    until(&r, !r.running);
    assert_false(status(&r).ready);
    assert_contains(status(&r).failure->file, "torn.json");

    const tr_net_options net = {.address = "127.0.0.1:0", .key = &r.key};
    const struct {
        tr_hosting_options options;
        const char *says;
    } cases[] = {
        {{.matches = TR_MAX_MATCHES + 1, .net = net}, "from 1 to 1024 matches"},
        {{.max_load = 101, .net = net}, "percentage"},
        {{.idle = -1, .net = net}, "below zero"},
        {{.record = test_scratch_path("game/torn.json"), .net = net}, "folder"},
        {{.metrics = status(&r).metrics, .net = net}, "another program has that port"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_error error;
        assert_null(tr_hosting_create(r.config, &cases[i].options, &error));
        assert_contains(error.message, cases[i].says);
    }
    finish(&r);
}

// ---- Draining ----

static void a_drain_lets_matches_finish_until_its_deadline_and_closes_their_recordings(void **state) {
    rig r;
    const char *folder = test_scratch_path("new/films");
    start(&r, (tr_hosting_options){.matches = 3, .threads = 2, .record = folder});
    const tr_net *first = play(&r, 1), *second = play(&r, 2);
    tr_hosting_drain(r.hosting, 1000);
    expect_end(&r, bring(&r, token_for(&r, 3), "run"), "the server is full");
    assert_true(metric(&r, "troupe_refusals_total{cause=\"draining\"}") >= 1);
    bring(&r, token_for(&r, 1), "resign");
    expect_end(&r, first, "the match has ended");
    expect_play(&r, second);
    assert_true(r.running);

    tr_hosting_drain(r.hosting, 0.1);
    tr_hosting_drain(r.hosting, 1000);
    expect_end(&r, second, "the server is shutting down");
    until(&r, !r.running);
    tr_paths films = {0};
    assert_true(tr_folder_list(folder, &films, NULL));
    assert_int_equal(films.count, 2);
    for (size_t i = 0; i < films.count; i++) {
        tr_match_recording *film = tr_match_recording_open(films.at[i], NULL);
        assert_non_null(film);
        assert_contains(films.at[i], i ? "Z-2.match" : "Z-1.match");
        assert_int_equal(tr_match_recording_info_of(film)->recording.ending, TR_RECORDING_WHOLE);
        tr_match_recording_close(film);
    }
    tr_paths_free(&films);
    assert_null(status(&r).failure);
    finish(&r);
}

// ---- Overload ----

static void an_overloaded_server_refuses_new_matches_and_keeps_its_own(void **state) {
    rig r;
    start(&r, (tr_hosting_options){.matches = 3, .threads = 1, .max_load = 80});
    const tr_net *player = play(&r, slow_match = 1);
    until(&r, metric(&r, "troupe_overloaded") == 1);
    expect_end(&r, bring(&r, token_for(&r, 2), "run"), "the server is full");
    assert_true(metric(&r, "troupe_refusals_total{cause=\"overloaded\"}") >= 1);
    play(&r, 1);
    expect_play(&r, player);

    bring(&r, token_for(&r, 1), "resign");
    until(&r, metric(&r, "troupe_accepting") == 1);
    slow_match = 0;
    play(&r, 2);
    finish(&r);
}

// Each would keep the thread busy for most of its time.
static void a_rush_on_an_idle_server_waits_until_the_cost_of_the_first_is_known(void **state) {
    enum { RUSH = 4 };
    rig r;
    start(&r, (tr_hosting_options){.matches = RUSH, .threads = 1, .max_load = 80});
    all_are_slow = true;
    const tr_net *clients[RUSH];
    for (size_t i = 0; i < RUSH; i++) clients[i] = bring(&r, token_for(&r, i + 1), "run");
    for (size_t i = 0; i < RUSH; i++) until(&r, state_of(clients[i]) != TR_NET_CONNECTING);
    assert_int_equal(metric(&r, "troupe_matches_started_total"), 1);
    assert_true(metric(&r, "troupe_refusals_total{cause=\"overloaded\"}") >= RUSH - 1);
    all_are_slow = false;
    finish(&r);
}

// Five seconds of so many matches on two threads, of which so many ticks are late.
static bool is_too_much(tr_strain *strain, int matches, double milliseconds, int late) {
    for (int tick = 0; tick < 300; tick++) {
        for (int i = 0; i < matches; i++) tr_strain_note_tick(strain, milliseconds / 1000, 1 / 60.0, i < late);
        tr_strain_pass(strain, 1 / 60.0, 2);
    }
    return tr_strain_judge(strain, matches, 2, 0.8);
}

static void the_load_is_judged_by_what_one_more_match_would_need(void **state) {
    tr_strain strain = {0};
    assert_false(tr_strain_judge(&strain, 30, 2, 0.8));
    assert_false(is_too_much(&strain, 25, 1, 0));
    assert_float_equal(tr_strain_share(&strain), 0.75, 0.01);
    assert_true(tr_strain_judge(&strain, 26, 2, 0.8)); // at once, though the new one has yet to tick
    assert_true(is_too_much(&strain, 25, 1, 0));       // it does not flutter
    assert_false(is_too_much(&strain, 22, 1, 0));
    assert_false(is_too_much(&strain, 5, 1, 1));
    assert_true(is_too_much(&strain, 5, 1, 2));
    assert_false(tr_strain_judge(&strain, 5, 2, 1));
    assert_false(tr_strain_judge(&strain, 0, 2, 0.8));

    strain = (tr_strain){0};
    tr_strain_note_tick(&strain, 1, 1 / 60.0, false); // so slow that there would never be half a second of it
    assert_true(tr_strain_judge(&strain, 1, 1, 0.8));
}

static void matches_past_one_for_each_thread_come_no_faster_than_they_are_measured(void **state) {
    tr_strain strain = {0};
    assert_false(tr_strain_is_unsure(&strain, 1, 1, 2, 0.8));
    assert_true(tr_strain_is_unsure(&strain, 2, 0, 2, 0.8));
    assert_false(tr_strain_is_unsure(&strain, 2, 2, 2, 1));
    assert_false(is_too_much(&strain, 4, 1, 0));
    assert_false(tr_strain_is_unsure(&strain, 7, 3, 2, 0.8));
    assert_true(tr_strain_is_unsure(&strain, 8, 4, 2, 0.8));
}

// ---- HTTP ----

static int call(rig *r) {
    tr_address address;
    tr_native_address native;
    assert_true(tr_address_parse(&address, status(r).metrics, 0, NULL) && tr_address_is_loopback(&address));
    const socklen_t length = tr_to_native(&native, &address, address.family);
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(connection, &native.any, length), 0);
    return connection;
}

// It goes in two parts.
static const char *ask(rig *r, const char *request) {
    const int connection = call(r);
    assert_int_equal(send(connection, request, 3, 0), 3);
    turn(r);
    assert_true(send(connection, request + 3, strlen(request) - 3, MSG_NOSIGNAL) > 0);
    static char answer[1 << 15];
    size_t size = 0;
    for (ssize_t got = -1; got != 0; size += got > 0 ? (size_t)got : 0) {
        turn(r);
        got = recv(connection, answer + size, sizeof answer - 1 - size, MSG_DONTWAIT);
        if (got < 0 && size > 0) break;
    }
    close(connection);
    answer[size] = '\0';
    return answer;
}

static void metrics_are_served_whatever_else_calls(void **state) {
    rig r;
    start(&r, (tr_hosting_options){.matches = 2});
    play(&r, 5);
    int silent[TR_HTTP_VISITORS + 2];
    for (size_t i = 0; i < TR_COUNT(silent); i++) silent[i] = call(&r);

    const char *page = ask(&r, "GET /metrics?x=1 HTTP/1.1\r\nHost: a\r\n\r\n"), *body = strstr(page, "\r\n\r\n") + 4;
    assert_contains(page, test_format("Content-Length: %zu\r\n", strlen(body)));
    assert_contains(page, "HTTP/1.1 200 OK\r\nContent-Type: text/plain; version=0.0.4");
    assert_contains(body, "# TYPE troupe_matches gauge\ntroupe_matches 1\n");
    assert_contains(body, "\ntroupe_players 1\n");
    assert_contains(body, "# TYPE troupe_tick_seconds histogram\ntroupe_tick_seconds_bucket{le=\"0.0001\"} ");
    assert_true(metric(&r, "troupe_tick_seconds_bucket{le=\"+Inf\"}") >= 3);
    assert_true(metric(&r, "troupe_sent_bytes_total") > 300 && metric(&r, "troupe_received_bytes_total") > 1078);
    assert_true(metric(&r, "process_resident_memory_bytes") > 1e6 && metric(&r, "process_cpu_seconds_total") > 0);

    assert_contains(ask(&r, "GET /../etc HTTP/1.0\n\n"), "HTTP/1.1 404");
    assert_contains(ask(&r, "POST /metrics HTTP/1.1\r\n\r\n"), "HTTP/1.1 405");
    assert_true(tr_text_ends_with(ask(&r, "HEAD /metrics HTTP/1.1\r\n\r\n"), "\r\n\r\n"));
    assert_contains(ask(&r, test_format("GET /%*s", TR_HTTP_MAX_REQUEST, "")), "HTTP/1.1 431");
    for (size_t i = 0; i < TR_COUNT(silent); i++) close(silent[i]);
    finish(&r);
}

static void health_follows_the_ticks_and_one_stuck_match_stops_no_other(void **state) {
    static const char request[] = "GET /healthz HTTP/1.1\r\n\r\n";
    rig r;
    start(&r, (tr_hosting_options){.matches = 2, .threads = 2, .stall = 0.3f});
    const tr_net *first = play(&r, 1), *second = play(&r, 2);
    until(&r, strstr(ask(&r, request), "200 OK"));
    stuck_match = 2;
    until(&r, strstr(ask(&r, request), "match 2 has stalled"));
    assert_contains(ask(&r, request), "HTTP/1.1 503");
    expect_play(&r, first);
    stuck_match = 0;
    until(&r, strstr(ask(&r, request), "200 OK"));
    expect_play(&r, second);
    assert_true(metric(&r, "troupe_skipped_ticks_total") > 0);
    finish(&r);
}

// ---- The log ----

static void a_name_in_the_log_stays_text(void **state) {
    static const char name[] = "\"}\n{\"level\": \"error\", \"x\": \"%s\\\xff\x1b[2J 名";
    const char *path = test_scratch_path("log");
    FILE *file = fopen(path, "w");
    tr_set_log_level(TR_LOG_INFO);
    tr_set_log_sink(tr_log_as_json, file);
    tr_log(TR_LOG_WARN, "%s has joined", name);
    tr_set_log_sink(NULL, NULL);
    fclose(file);

    const char *line = test_read_text(path);
    assert_ptr_equal(strchr(line, '\n'), line + strlen(line) - 1);
    tr_json_document *document = tr_json_load_text(line, strlen(line), NULL, &(tr_json_options){.strict = true}, NULL);
    const tr_json root = tr_json_root(document);
    assert_int_equal(tr_json_count(root), 3);
    assert_int_equal(strlen(tr_json_text(tr_json_get(root, "time"))), strlen("2026-01-01T00:00:00.000Z"));
    assert_string_equal(tr_json_text(tr_json_get(root, "level")), "warn");
    assert_string_equal(tr_json_text(tr_json_get(root, "message")),
                        "\"}\\n{\"level\": \"error\", \"x\": \"%s\\\\xff\\x1b[2J 名 has joined");
    tr_json_free(document);
}

TEST_MAIN(TEST(each_token_leads_to_its_own_world), TEST(a_game_that_quits_ends_its_own_match_and_frees_the_room),
          TEST(a_match_with_no_player_ends), TEST(what_is_no_token_for_this_server_starts_nothing),
          TEST(a_token_for_a_match_has_less_room_for_user_data), TEST(bad_options_and_bad_scenes_are_errors),
          TEST(a_drain_lets_matches_finish_until_its_deadline_and_closes_their_recordings),
          TEST(an_overloaded_server_refuses_new_matches_and_keeps_its_own),
          TEST(matches_past_one_for_each_thread_come_no_faster_than_they_are_measured),
          TEST(a_rush_on_an_idle_server_waits_until_the_cost_of_the_first_is_known),
          TEST(the_load_is_judged_by_what_one_more_match_would_need), TEST(metrics_are_served_whatever_else_calls),
          TEST(health_follows_the_ticks_and_one_stuck_match_stops_no_other), TEST(a_name_in_the_log_stays_text))
