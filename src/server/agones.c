// Talking to Agones' sidecar over its REST API, on a thread of its own, since any call may take seconds.
//
// The counter "rooms" is the matches here and the allocations that wait for their first player. Allocation raises it,
// and this lowers it by differences, which the sidecar applies to the newest count. A watch only says when to look: the
// sidecar batches changes, and its stream lacks those that wait, which a GET of the counter has.
#include "server/state.h"

#include "base/clock.h"

#include <troupe/json.h>

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#define COUNTER "/v1beta1/counters/rooms"

enum { TURN_MS = 50, OK = 200 };

static const double START_PATIENCE = 120, END_PATIENCE = 5, RETRY = 0.2; // seconds
static const float BEATS_A_STALL = 5;
static const float LONGEST_BEAT = 1; // seconds: Agones expects one in each period of its own, however long a stall is

typedef struct agent {
    tr_hosting *h;
    tr_text body;
    int status;
    char trouble[256]; // with the last call that failed
    bool troubled;     // that has been logged, and none has worked since

    int watch; // a connection, or -1
    bool said_ready;
    uint64_t next_beat;
    uint64_t waiting_since, used_until; // when the last allocation came, and when the counter was last above zero
} agent;

// What the other threads have made of things.
typedef struct view {
    bool ready, healthy, closed, stopped;
    int64_t matches, vacated;
} view;

static view view_of(tr_hosting *h) {
    tr_mutex_lock(&h->lock);
    const view now = {
        .ready = h->ready,
        .healthy = !tr_hosting_stalled(h),
        .closed = h->draining || h->strain.overloaded,
        .stopped = h->stopped,
        .matches = tr_rooms_that_are(h, TR_ROOM_PLAYING) + tr_rooms_that_are(h, TR_ROOM_ENDED),
        .vacated = h->vacated,
    };
    tr_mutex_unlock(&h->lock);
    return now;
}

// ---- Calls ----

static bool call(agent *a, const char *method, const char *path, const char *json) {
    const uint16_t port = a->h->options.agones_port;
    a->status = tr_http_ask(port, method, path, json, &a->body);
    if (a->status > TR_HTTP_UNANSWERED && a->status != OK)
        tr_text_print_into(a->trouble, sizeof a->trouble, "Agones answers %s %s with %d: %s", method, path, a->status,
                           tr_text_string(&a->body));
    else if (a->status != OK)
        tr_text_print_into(a->trouble, sizeof a->trouble, "Agones does not answer %s %s on port %u", method, path,
                           port);
    return a->status == OK;
}

// The caller frees it. With NULL every value is missing.
static tr_json_document *get(agent *a, const char *path) {
    if (!call(a, "GET", path, NULL)) return NULL;
    tr_json_document *document = tr_json_load_text(tr_text_string(&a->body), a->body.count, NULL, NULL, NULL);
    if (!document) tr_text_print_into(a->trouble, sizeof a->trouble, "Agones answers GET %s with no JSON", path);
    return document;
}

// Agones writes 64-bit numbers as strings, and smaller ones as numbers.
static bool read_number(tr_json value, int64_t most, int64_t *number) {
    const char *text = tr_json_text(value);
    if (!text) return tr_json_int64(value, 0, most, number, NULL);
    return tr_parse_int64(text, strlen(text), number) && *number >= 0 && *number <= most;
}

static bool is_text(tr_json value, const char *text) {
    return tr_json_text(value) && tr_text_same(tr_json_text(value), text);
}

// Of the array's objects, the one with that text under `key`.
static tr_json find(tr_json array, const char *key, const char *text) {
    for (size_t i = 0; i < tr_json_count(array); i++)
        if (is_text(tr_json_get(tr_json_at(array, i), key), text)) return tr_json_at(array, i);
    return (tr_json){0};
}

// ---- Starting ----

// Some clouds give a name, which may lead elsewhere from inside the cluster than from outside.
static const char *host_of(tr_json status) {
    const char *given = tr_json_text(tr_json_get(status, "address"));
    const char *external =
        tr_json_text(tr_json_get(find(tr_json_get(status, "addresses"), "type", "ExternalIP"), "address"));
    const bool is_name = given && given[strspn(given, "0123456789.")] && !strchr(given, ':');
    return is_name && external ? external : given;
}

static bool read_address(agent *a, tr_json status, tr_address *address) {
    const tr_json ports = tr_json_get(status, "ports"), named = find(ports, "name", "game");
    const char *host = host_of(status);
    int64_t port = 0;
    tr_error error = {.message = "it has no address or no port yet"};
    if (host && *host &&
        read_number(tr_json_get(tr_json_exists(named) ? named : tr_json_at(ports, 0), "port"), UINT16_MAX, &port) &&
        port && tr_address_parse(address, host, (uint16_t)port, &error))
        return true;
    tr_text_print_into(a->trouble, sizeof a->trouble, "Agones' GameServer is of no use: %s", error.message);
    return false;
}

static void set_address(tr_hosting *h, const tr_address *address) {
    tr_mutex_lock(&h->lock);
    h->door.address = *address;
    tr_address_text_into(h->address, address);
    pthread_cond_broadcast(&h->changed);
    tr_mutex_unlock(&h->lock);
}

// False while there is hope that it will go better.
static bool introduce(agent *a, bool last_try) {
    tr_json_document *document = get(a, "/gameserver");
    const tr_json status = tr_json_get(tr_json_root(document), "status");
    const bool is_told = a->h->options.net.public_address != NULL;
    tr_address address;
    const bool placed = document && (is_told || read_address(a, status, &address)),
               counts = tr_json_exists(tr_json_get(tr_json_get(status, "counters"), "rooms"));
    tr_json_free(document);
    if (placed && counts && !is_told) set_address(a->h, &address);
    if (placed ? counts : !last_try) return placed;
    tr_error error;
    tr_error_set(&error, NULL, 0, 0, "%s",
                 placed ? "Agones' GameServer has no counter \"rooms\": add one to the Fleet's template" : a->trouble);
    tr_hosting_fail(a->h, &error, true);
    return true;
}

// ---- The counter ----

// A difference is not sent twice if it may have arrived. If it was lost, it passes for an allocation, and lapses.
static bool lower(agent *a, int64_t by) {
    char json[64];
    tr_text_print_into(json, sizeof json, "{\"countDiff\": \"%" PRId64 "\"}", -by);
    return by <= 0 || call(a, "PATCH", COUNTER, json) || a->status == TR_HTTP_UNANSWERED;
}

static bool read_counter(agent *a, int64_t *count, int64_t *capacity) {
    tr_json_document *document = get(a, COUNTER);
    const bool ok = read_number(tr_json_get(tr_json_root(document), "count"), INT64_MAX, count) &&
                    read_number(tr_json_get(tr_json_root(document), "capacity"), INT64_MAX, capacity);
    if (document && !ok) tr_text_print_into(a->trouble, sizeof a->trouble, "Agones' counter has no count or capacity");
    tr_json_free(document);
    return ok;
}

// Only this thread lowers `vacated`, so the rooms in use and those vacated are all that `count` has been used for.
static void note_count(agent *a, int64_t count, int64_t lowered) {
    tr_hosting *h = a->h;
    const uint64_t now = tr_clock_now();
    tr_mutex_lock(&h->lock);
    h->vacated -= lowered;
    const int64_t before = h->allocations;
    h->allocations = count - h->vacated - tr_rooms_that_are(h, TR_ROOM_PLAYING) - tr_rooms_that_are(h, TR_ROOM_ENDED);
    if (h->allocations > before || h->allocations <= 0) a->waiting_since = now;
    const int64_t lapsed = tr_seconds(now - a->waiting_since) > h->options.idle ? h->allocations : 0;
    h->allocations -= lapsed;
    h->vacated += lapsed;
    tr_mutex_unlock(&h->lock);
    if (count > 0) a->used_until = now;
    if (lapsed) tr_log(TR_LOG_WARN, "nobody came for %" PRId64 " of the rooms that were allocated", lapsed);
}

// While it takes no matches it has no capacity to spare, and the allocations that wait are void.
static bool keep_counter(agent *a, int64_t *count) {
    int64_t capacity;
    if (!read_counter(a, count, &capacity)) return false;
    const view now = view_of(a->h);
    const int64_t wanted = now.closed ? now.matches : a->h->options.matches;
    const int64_t surplus = now.closed ? *count - now.matches : now.vacated < *count ? now.vacated : *count;
    if (!lower(a, surplus)) return false;
    if (surplus > 0) *count -= surplus;
    note_count(a, *count, now.vacated);
    char json[64];
    tr_text_print_into(json, sizeof json, "{\"capacity\": \"%" PRId64 "\"}", wanted);
    return capacity == wanted || call(a, "PATCH", COUNTER, json);
}

// Agones never scales away a server that is allocated, so one that has long been empty says that it is ready again. An
// allocation can cross that on its way, and is then put right.
static bool keep_state(agent *a, int64_t count) {
    tr_json_document *document = get(a, "/gameserver");
    const tr_json state = tr_json_get(tr_json_get(tr_json_root(document), "status"), "state");
    const bool is_ready = is_text(state, "Ready"), is_allocated = is_text(state, "Allocated"), ok = document != NULL;
    tr_json_free(document);
    const view now = view_of(a->h);
    if (!ok || (!a->said_ready && (!now.ready || now.closed))) return ok;
    if (!a->said_ready) return a->said_ready = call(a, "POST", "/ready", "{}");
    if (is_ready && count > 0) return call(a, "POST", "/allocate", "{}");
    if (!is_allocated || now.closed || tr_seconds(tr_clock_now() - a->used_until) < a->h->options.idle) return true;
    a->used_until = tr_clock_now();
    return call(a, "POST", "/ready", "{}");
}

// ---- The thread ----

static void note(agent *a, bool ok) {
    if (!ok && !a->troubled) tr_log(TR_LOG_WARN, "%s", a->trouble);
    if (ok && a->troubled) tr_log(TR_LOG_INFO, "Agones answers again");
    a->troubled = !ok;
}

// Waits a moment, and gives whether the GameServer has changed.
static bool watch(agent *a) {
    if (poll(&(struct pollfd){a->watch, .events = POLLIN}, 1, TURN_MS) <= 0) return false;
    if (tr_http_skip(a->watch)) return true;
    close(a->watch);
    a->watch = -1;
    return false;
}

// It looks at each beat too, so a watch that has broken only makes it slower.
static void serve(agent *a) {
    for (view last = {0}, now; !(now = view_of(a->h)).stopped; last = now) {
        const bool changed = watch(a), beats = tr_clock_now() >= a->next_beat;
        bool ok = true;
        if (beats) {
            a->next_beat = tr_clock_now() + tr_nanoseconds(tr_min(a->h->options.stall / BEATS_A_STALL, LONGEST_BEAT));
            if (now.healthy) ok = call(a, "POST", "/health", "{}");
            if (a->watch < 0) a->watch = tr_http_send(a->h->options.agones_port, "GET", "/watch/gameserver", NULL);
        }
        if (!beats && !changed && now.ready == last.ready && now.closed == last.closed && now.vacated <= last.vacated)
            continue;
        int64_t count;
        note(a, keep_counter(a, &count) && keep_state(a, count) && ok);
    }
}

// A sidecar that was never there is not waited for.
static void shut_down(agent *a, bool has_met) {
    int64_t count;
    if (has_met) keep_counter(a, &count);
    const uint64_t end = tr_clock_now() + tr_nanoseconds(has_met ? END_PATIENCE : 0);
    while (!call(a, "POST", "/shutdown", "{}") && tr_clock_now() < end) tr_clock_sleep(tr_nanoseconds(RETRY));
    if (has_met) note(a, a->status == OK);
}

void *tr_talk_to_agones(void *hosting) {
    agent a = {.h = hosting, .watch = -1};
    const uint64_t end = tr_clock_now() + tr_nanoseconds(START_PATIENCE);
    while (!view_of(a.h).stopped && !introduce(&a, tr_clock_now() > end)) {
        if (!a.troubled) tr_log(TR_LOG_INFO, "waiting: %s", a.trouble);
        a.troubled = true;
        tr_clock_sleep(tr_nanoseconds(RETRY));
    }
    const bool has_met = a.status == OK;
    a.troubled = false;
    a.used_until = tr_clock_now();
    serve(&a);
    if (a.watch >= 0) close(a.watch);
    shut_down(&a, has_met);
    tr_text_free(&a.body);
    return NULL;
}
