// A room's life: it is loaded, a token starts a match in it, runners tick that until it ends, and it is cleared.
#include "server/state.h"

#include "app/app.h"
#include "base/clock.h"
#include "base/file.h"
#include "net/session.h"

#include <inttypes.h>
#include <time.h>

static const char *const endings[TR_ENDING_COUNT] = {
    [TR_ENDING_QUIT] = "the match has ended",
    [TR_ENDING_IDLE] = "the match has ended, since nobody was playing",
    [TR_ENDING_DRAINED] = "the match has ended, since the server is shutting down",
};

static _Thread_local uint64_t hosted_match;

uint64_t tr_hosted_match(void) {
    return hosted_match;
}

static void wait_for_change(tr_hosting *h) {
    pthread_cond_wait(&h->changed, &h->lock.handle);
}

static uint64_t tick_length(const tr_hosting *h) {
    return tr_nanoseconds(1 / h->config->tick_rate);
}

// ---- Starting and ending ----

static tr_room *first_that_is(const tr_hosting *h, tr_room_state state) {
    for (tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++)
        if (room->state == state) return room;
    return NULL;
}

// Each room has its own part of a tick's time, so that they neither queue for a thread nor send all at once.
static void start_match(tr_hosting *h, tr_room *room, uint64_t match) {
    const uint64_t now = tr_clock_now(), length = tick_length(h);
    room->state = TR_ROOM_PLAYING;
    room->match = match;
    room->due = now - now % length + length + length * (uint64_t)(room - h->rooms) / (uint64_t)h->options.matches;
    room->started_at = room->ticked_at = room->visited_at = now;
    h->tallies.started++;
    pthread_cond_broadcast(&h->changed);
}

static bool must_learn_cost(const tr_hosting *h) {
    const uint64_t now = tr_clock_now();
    int young = 0;
    for (const tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++)
        young += room->state == TR_ROOM_PLAYING && tr_seconds(now - room->started_at) < TR_STRAIN_EVIDENCE;
    return tr_strain_is_unsure(&h->strain, tr_rooms_that_are(h, TR_ROOM_PLAYING), young, h->options.threads,
                               h->options.max_load / 100.0);
}

// A token may come before the news of its allocation, while its room is being loaded, or before the cost of the last
// matches is known. Its client then asks again.
tr_mailbox *tr_find_room(void *context, uint64_t match, bool *refused) {
    tr_hosting *h = context;
    if (match == 0) match = 1;
    for (tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++)
        if (room->state == TR_ROOM_PLAYING && room->match == match) return &room->mailbox;

    tr_hosting_judge(h);
    tr_refusal why = TR_REFUSAL_ENDED;
    *refused = tr_map_get(&h->past_matches.values, match, NULL) || tr_hosting_refuses(h, &why);
    if (*refused) h->tallies.refused[why]++;
    tr_room *room = first_that_is(h, TR_ROOM_READY);
    if (*refused || !room || (h->options.agones_port && h->allocations <= 0) || must_learn_cost(h)) return NULL;
    if (h->options.agones_port) h->allocations--;
    start_match(h, room, match);
    return &room->mailbox;
}

// With Agones a latecomer must not start the match again, which would use up another's allocation.
static void end_match(tr_hosting *h, tr_room *room, tr_ending ending) {
    room->state = TR_ROOM_ENDED;
    room->ending = ending;
    room->players = room->spectators = 0;
    h->tallies.ended[ending]++;
    if (h->options.agones_port) tr_recent_add(&h->past_matches, room->match, 0);
    pthread_cond_broadcast(&h->changed);
}

// ---- The keeper ----

// The first step builds what the world caches, which would hold up a runner.
static bool load_room(tr_hosting *h, tr_room *room, tr_socket *socket, tr_error *error) {
    room->config = *h->config;
    room->config.threads = 1;
    room->config.seed += room->mailbox.serial - 1;
    tr_net_options net = h->options.net;
    net.key = &h->door.key;
    net.public_address = NULL;
    net.clock = NULL;
    net.host = false;
    tr_app_options options = h->options.app;
    options.headless = true;
    options.serve = &net;
    options.join = NULL;
    options.clock = NULL;
    options.profile = NULL;
    room->app = tr_app_create_hosted(&room->config, &options, socket, error);
    if (room->app) tr_app_update(room->app);
    return room->app != NULL;
}

static void clear_room(tr_hosting *h, tr_room *room) {
    tr_net *net = room->app ? tr_app_net(room->app) : NULL;
    hosted_match = room->match;
    for (uint32_t slot = 0; net && slot < TR_WIRE_MAX_SLOTS; slot++)
        tr_endpoint_disconnect(net->endpoint, slot, TR_GOODBYE_CLOSED, endings[room->ending]);
    tr_error error;
    if (net && !tr_net_stop_recording(net, &error)) tr_hosting_fail(h, &error, false);
    tr_app_destroy(room->app);
    if (room->match) tr_log(TR_LOG_INFO, "%s", endings[room->ending]);
    hosted_match = 0;
}

// These two are called with the lock, and let go of it meanwhile.
static void clear(tr_hosting *h, tr_room *room) {
    tr_mutex_unlock(&h->lock);
    clear_room(h, room);
    tr_mutex_lock(&h->lock);
    tr_mailbox_close(&h->door, &room->mailbox);
    h->vacated += room->match != 0;
    *room = (tr_room){0};
}

static void load(tr_hosting *h, tr_room *room) {
    tr_socket *socket = tr_mailbox_open(&h->door, &room->mailbox);
    tr_mutex_unlock(&h->lock);
    tr_error error;
    const bool loaded = load_room(h, room, socket, &error);
    if (!loaded) tr_hosting_fail(h, &error, true);
    tr_mutex_lock(&h->lock);
    if (loaded) room->state = TR_ROOM_READY;
    if (!h->draining && !first_that_is(h, TR_ROOM_EMPTY)) h->ready = true;
}

void *tr_keep_rooms(void *hosting) {
    tr_hosting *h = hosting;
    tr_mutex_lock(&h->lock);
    while (!h->stopping) {
        tr_room *ended = first_that_is(h, TR_ROOM_ENDED), *empty = first_that_is(h, TR_ROOM_EMPTY);
        if (ended)
            clear(h, ended);
        else if (empty && *h->address && !h->draining)
            load(h, empty);
        else
            wait_for_change(h);
    }
    for (tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++) clear(h, room);
    tr_mutex_unlock(&h->lock);
    return NULL;
}

// ---- The porter ----

// Its rests are short beside a tick, and spare it a waking for each datagram.
void *tr_mind_door(void *hosting) {
    tr_hosting *h = hosting;
    for (bool stopping = false; !stopping;) {
        const bool has_more = tr_door_sort(&h->door, tr_clock_now());
        tr_mutex_lock(&h->lock);
        const bool has_callers = h->door.routes.count > 0;
        stopping = h->stopping;
        tr_mutex_unlock(&h->lock);
        if (!has_more) tr_clock_sleep(TR_SECOND / (has_callers ? 1000 : 100));
    }
    return NULL;
}

// ---- The runners ----

static char *recording_path(const tr_hosting *h, uint64_t match) {
    char date[32];
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    char *path = tr_text_format("%s/%s-%" PRIu64 ".match", h->options.record, date, match);
    for (int copy = 2; tr_file_exists(path); copy++) {
        tr_free(path);
        path = tr_text_format("%s/%s-%" PRIu64 "-%d.match", h->options.record, date, match, copy);
    }
    return path;
}

// A match that cannot be recorded is still played.
static void begin(tr_hosting *h, tr_room *room) {
    room->begun = true;
    tr_log(TR_LOG_INFO, "the match has started");
    if (!h->options.record || !tr_app_net(room->app)) return;
    char *path = recording_path(h, room->match);
    const tr_recorder_options options = {.path = path, .game = h->config->id, .origin = h->options.origin};
    tr_error error;
    if (!tr_net_record(tr_app_net(room->app), &options, &error)) tr_hosting_fail(h, &error, false);
    tr_free(path);
}

static uint64_t processor_time(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * TR_SECOND + (uint64_t)used.tv_nsec;
}

static void take_stock(tr_hosting *h, tr_room *room, const tr_net *net, uint64_t now) {
    const tr_net_status status = tr_net_status_of(net);
    room->players = status.clients;
    room->spectators = status.spectators;
    if (room->players) room->visited_at = now;
    tr_mailbox_review(&h->door, &room->mailbox, net->endpoint, now);
    for (tr_drop why = 0; why < TR_DROP_COUNT; why++) {
        const uint64_t count = tr_endpoint_dropped(net->endpoint, why);
        h->door.dropped[why] += count - room->dropped[why];
        room->dropped[why] = count;
    }
}

// Ticks that are late are made up for, unless they are very late.
static void schedule(tr_hosting *h, tr_room *room, uint64_t start, uint64_t end, uint64_t length) {
    const bool late = start > room->due + length;
    tr_strain_note_tick(&h->strain, tr_seconds(end - start), tr_seconds(length), late);
    h->tallies.late_ticks += late;
    room->ticked_at = end;
    room->due += length;
    if (end < room->due + tr_nanoseconds(TR_PACER_MAX_SECONDS)) return;
    const uint64_t skipped = (end - room->due) / length;
    h->tallies.skipped_ticks += skipped;
    room->due += skipped * length;
}

// It is called without the lock, and returns with it.
static void tick(tr_hosting *h, tr_room *room) {
    const uint64_t start = tr_clock_now(), used = processor_time();
    tr_mutex_lock(&h->lock);
    tr_mailbox_collect(&room->mailbox);
    tr_mutex_unlock(&h->lock);

    hosted_match = room->match;
    if (!room->begun) begin(h, room);
    const bool goes_on = tr_app_update(room->app) && tr_app_net(room->app);
    hosted_match = 0;
    const tr_error *failure = tr_app_report_of(room->app).failure;
    if (failure) tr_hosting_fail(h, failure, false);
    const uint64_t end = tr_clock_now(), cost = processor_time() - used;

    tr_mutex_lock(&h->lock);
    tr_histogram_add(&h->tallies.tick_time, end - start);
    tr_histogram_add(&h->tallies.tick_processor_time, cost);
    if (!goes_on) {
        end_match(h, room, TR_ENDING_QUIT);
        return;
    }
    take_stock(h, room, tr_app_net(room->app), end);
    schedule(h, room, start, end, tr_nanoseconds(1 / tr_online_rate(room->app)));
    if (tr_seconds(end - room->visited_at) > h->options.idle)
        end_match(h, room, TR_ENDING_IDLE);
    else if (h->draining && end >= h->deadline)
        end_match(h, room, TR_ENDING_DRAINED);
}

static tr_room *most_urgent(const tr_hosting *h) {
    tr_room *best = NULL;
    for (tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++)
        if (room->state == TR_ROOM_PLAYING && !room->taken && (!best || room->due < best->due)) best = room;
    return best;
}

// A runner takes its room before that is due, so each tick wakes one thread.
void *tr_run_rooms(void *hosting) {
    tr_hosting *h = hosting;
    tr_mutex_lock(&h->lock);
    while (!h->stopping) {
        tr_room *room = most_urgent(h);
        if (!room) {
            wait_for_change(h);
            continue;
        }
        room->taken = true;
        tr_mutex_unlock(&h->lock);
        const uint64_t now = tr_clock_now();
        if (now < room->due) tr_clock_sleep(room->due - now);
        tick(h, room);
        room->taken = false;
    }
    tr_mutex_unlock(&h->lock);
    return NULL;
}
