// What a server says over HTTP: its health, and its figures in Prometheus' text format.
#include "server/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

// ---- Histograms ----

static uint64_t bound_of(size_t bucket) {
    static const uint64_t steps[10] = {100, 125, 160, 200, 250, 320, 400, 500, 630, 800};
    uint64_t nanoseconds = steps[bucket % 10] * 1000;
    for (size_t decade = 0; decade < bucket / 10; decade++) nanoseconds *= 10;
    return nanoseconds;
}

void tr_histogram_add(tr_histogram *histogram, uint64_t nanoseconds) {
    size_t bucket = 0;
    while (bucket < TR_HISTOGRAM_BOUNDS && nanoseconds > bound_of(bucket)) bucket++;
    histogram->counts[bucket]++;
    histogram->total += nanoseconds;
}

// ---- The format ----

// %f would follow a locale that the game has set.
#define NUMBER(value) number_into((char[TR_NUMBER_SIZE]){0}, (double)(value))
static const char *number_into(char text[TR_NUMBER_SIZE], double value) {
    tr_print_double(text, value);
    return text;
}

static void describe(tr_text *out, const char *name, const char *type, const char *help) {
    tr_text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void put(tr_text *out, const char *name, double value, const char *help) {
    describe(out, name, tr_text_ends_with(name, "_total") ? "counter" : "gauge", help);
    tr_text_printf(out, "%s %s\n", name, NUMBER(value));
}

static void put_causes(tr_text *out, const char *name, const char *const *causes, const uint64_t *counts, size_t count,
                       const char *help) {
    describe(out, name, "counter", help);
    for (size_t i = 0; i < count; i++)
        tr_text_printf(out, "%s{cause=\"%s\"} %" PRIu64 "\n", name, causes[i], counts[i]);
}

static void put_histogram(tr_text *out, const char *name, const tr_histogram *histogram, const char *help) {
    describe(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i <= TR_HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        tr_text_printf(out, "%s_bucket{le=\"%s\"} %" PRIu64 "\n", name,
                       i < TR_HISTOGRAM_BOUNDS ? NUMBER(tr_seconds(bound_of(i))) : "+Inf", count);
    }
    tr_text_printf(out, "%s_sum %s\n%s_count %" PRIu64 "\n", name, NUMBER(tr_seconds(histogram->total)), name, count);
}

// ---- The figures ----

static void put_matches(tr_text *out, const tr_hosting *h) {
    static const char *const endings[TR_ENDING_COUNT] = {"quit", "idle", "drained"};
    static const char *const refusals[TR_REFUSAL_COUNT] = {"full", "overloaded", "draining", "ended"};
    int players = 0, spectators = 0;
    for (const tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++) {
        players += room->players;
        spectators += room->spectators;
    }
    put(out, "troupe_rooms", h->options.matches, "The most matches at once.");
    put(out, "troupe_matches", tr_rooms_that_are(h, TR_ROOM_PLAYING), "Matches that are running.");
    put(out, "troupe_players", players, "Players in all matches.");
    put(out, "troupe_spectators", spectators, "Spectators of all matches.");
    put(out, "troupe_accepting", h->ready && !tr_hosting_refuses(h, &(tr_refusal){0}), "1 if it would take a match.");
    put(out, "troupe_overloaded", h->strain.overloaded, "1 if the threads have no time for another match.");
    put(out, "troupe_draining", h->draining, "1 once it is draining.");
    put(out, "troupe_matches_started_total", (double)h->tallies.started, "Matches that have started.");
    put_causes(out, "troupe_matches_ended_total", endings, h->tallies.ended, TR_ENDING_COUNT, "Those that have ended.");
    put_causes(out, "troupe_refusals_total", refusals, h->tallies.refused, TR_REFUSAL_COUNT,
               "Requests to connect that would have started a match.");
}

static void put_work(tr_text *out, const tr_hosting *h) {
    const tr_tallies *tallies = &h->tallies;
    put(out, "troupe_threads", h->options.threads, "Threads that run matches.");
    put(out, "troupe_load", tr_strain_share(&h->strain), "The share of their time that they have lately been busy.");
    put_histogram(out, "troupe_tick_seconds", &tallies->tick_time, "A tick of a match, with receiving and sending.");
    put_histogram(out, "troupe_tick_cpu_seconds", &tallies->tick_processor_time, "The same in processor time.");
    put(out, "troupe_late_ticks_total", (double)tallies->late_ticks, "Ticks that began more than a tick late.");
    put(out, "troupe_skipped_ticks_total", (double)tallies->skipped_ticks, "Ticks that were too late to be run.");
}

static void put_traffic(tr_text *out, const tr_door *door) {
    const char *causes[TR_DROP_COUNT];
    for (tr_drop why = 0; why < TR_DROP_COUNT; why++) causes[why] = tr_drop_name(why);
    put(out, "troupe_sent_bytes_total", (double)door->bytes_sent, "With IP and UDP headers.");
    put(out, "troupe_received_bytes_total", (double)door->bytes_received, "With IP and UDP headers.");
    put_causes(out, "troupe_dropped_datagrams_total", causes, door->dropped, TR_DROP_COUNT, "Those left unanswered.");
}

static void put_process(tr_text *out) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    put(out, "process_cpu_seconds_total", (double)used.tv_sec + tr_seconds((uint64_t)used.tv_nsec), "Processor time.");

    char line[256]; // the pages in all, and then those that are resident
    FILE *file = fopen("/proc/self/statm", "re");
    const char *resident = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    uint64_t pages;
    if (resident && tr_parse_uint64(resident + 1, strcspn(resident + 1, " "), &pages))
        put(out, "process_resident_memory_bytes", (double)pages * (double)sysconf(_SC_PAGESIZE), "Memory in use.");
    if (file) (void)fclose(file);
}

// ---- The pages ----

static int put_health(tr_text *out, tr_hosting *h) {
    tr_mutex_lock(&h->lock);
    const tr_room *stalled = tr_hosting_stalled(h);
    const bool healthy = h->ready && !stalled;
    if (stalled)
        tr_text_printf(out, "match %" PRIu64 " has stalled\n", stalled->match);
    else
        tr_text_add(out, !h->ready ? "starting\n" : h->draining ? "draining\n" : "ok\n");
    tr_mutex_unlock(&h->lock);
    return healthy ? 200 : 503;
}

int tr_hosting_page(void *context, const char *path, tr_text *body) {
    tr_hosting *h = context;
    if (tr_text_same(path, "/healthz")) return put_health(body, h);
    if (!tr_text_same(path, "/metrics")) {
        tr_text_add(body, "there are only /metrics and /healthz\n");
        return 404;
    }
    tr_mutex_lock(&h->lock);
    put_matches(body, h);
    put_work(body, h);
    put_traffic(body, &h->door);
    tr_mutex_unlock(&h->lock);
    put_process(body);
    return 200;
}
