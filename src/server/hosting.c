// The public calls on a hosting, and its owner's share of the work.
#include "server/state.h"

#include "base/clock.h"
#include "base/error_text.h"
#include "base/file.h"
#include "platform/folder.h"

#include <signal.h>
#include <unistd.h>

enum { DEFAULT_IDLE = 60, DEFAULT_STALL = 5, DEFAULT_MAX_LOAD = 80, TURN_MS = 10 };
enum { STAFF = 2 }; // the threads besides the runners: the keeper and the porter

static const double FOR_EVER = 1e9; // seconds

// ---- What the threads ask ----

int tr_rooms_that_are(const tr_hosting *h, tr_room_state state) {
    int count = 0;
    for (int i = 0; i < h->options.matches; i++) count += h->rooms[i].state == state;
    return count;
}

bool tr_hosting_judge(tr_hosting *h) {
    return tr_strain_judge(&h->strain, tr_rooms_that_are(h, TR_ROOM_PLAYING), h->options.threads,
                           h->options.max_load / 100.0);
}

bool tr_hosting_refuses(const tr_hosting *h, tr_refusal *why) {
    const bool full = tr_rooms_that_are(h, TR_ROOM_PLAYING) == h->options.matches;
    *why = h->draining ? TR_REFUSAL_DRAINING : full ? TR_REFUSAL_FULL : TR_REFUSAL_OVERLOADED;
    return h->draining || full || h->strain.overloaded;
}

const tr_room *tr_hosting_stalled(const tr_hosting *h) {
    const uint64_t now = tr_clock_now();
    for (const tr_room *room = h->rooms; room < h->rooms + h->options.matches; room++)
        if (room->state == TR_ROOM_PLAYING && tr_seconds(now - room->ticked_at) > h->options.stall) return room;
    return NULL;
}

void tr_hosting_fail(tr_hosting *h, const tr_error *error, bool fatal) {
    tr_log(TR_LOG_ERROR, "%s", tr_error_text(error));
    tr_mutex_lock(&h->lock);
    if (!h->failed) h->failure = *error;
    h->failed = true;
    tr_mutex_unlock(&h->lock);
    if (fatal) tr_hosting_drain(h, FOR_EVER);
}

// ---- Starting ----

static bool check_options(const tr_hosting_options *options, tr_error *error) {
    if (options->matches < 0 || options->matches > TR_MAX_MATCHES)
        return tr_error_set(error, NULL, 0, 0, "a server has from 1 to %d matches, not %d", TR_MAX_MATCHES,
                            options->matches);
    if (options->max_load < 0 || options->max_load > 100)
        return tr_error_set(error, NULL, 0, 0, "the most load is a percentage, not %d", options->max_load);
    if (options->threads < 0 || !(options->idle >= 0) || !(options->stall >= 0))
        return tr_error_set(error, NULL, 0, 0, "a server's threads, idle and stall cannot be below zero");
    if (options->agones_port && !options->net.key)
        return tr_error_set(error, NULL, 0, 0, "with Agones a server needs a key; troupe token key makes one");
    if (!options->record) return true;
    char *folder = tr_path_absolute(options->record);
    const bool made = tr_folder_make(folder, error);
    tr_free(folder);
    if (!made) return false;
    return (tr_file_is_folder(options->record) && access(options->record, W_OK | X_OK) == 0) ||
           tr_error_set(error, options->record, 0, 0, "recordings need a folder that can be written to");
}

static tr_hosting_options with_defaults(tr_hosting_options options) {
    if (!options.matches) options.matches = 1;
    if (!options.threads) options.threads = (int)sysconf(_SC_NPROCESSORS_ONLN);
    if (options.threads < 1) options.threads = 1;
    if (options.threads > options.matches) options.threads = options.matches;
    if (options.idle == 0) options.idle = DEFAULT_IDLE;
    if (options.stall == 0) options.stall = DEFAULT_STALL;
    if (!options.max_load) options.max_load = DEFAULT_MAX_LOAD;
    return options;
}

// Where the system has chosen the UDP port, that number may be another program's over TCP.
static bool open_metrics(tr_hosting *h, tr_error *error) {
    const char *given = h->options.metrics, *game = h->options.net.address;
    if (given && !*given) return true;
    tr_address address = {.port = TR_DEFAULT_PORT};
    if ((game && !tr_address_parse(&address, game, TR_DEFAULT_PORT, error)) ||
        !tr_address_parse(&address, given ? given : "127.0.0.1", address.port, error) ||
        !tr_http_listen(&h->http, &address, error))
        return false;
    tr_address_text_into(h->metrics_address, &h->http.address);
    return true;
}

// Signals that ask the process to end are left to the owner's thread, so that they interrupt no call of a game's.
static bool start_thread(tr_hosting *h, pthread_t *thread, void *(*work)(void *), tr_error *error) {
    sigset_t endings, before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, &before);
    const int fault = pthread_create(thread, NULL, work, h);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !fault || tr_error_set(error, NULL, 0, 0, "cannot start a thread: %s", strerror(fault));
}

static bool start_threads(tr_hosting *h, tr_error *error) {
    for (int i = h->options.threads + STAFF; i-- > 0;) {
        pthread_t thread;
        if (!start_thread(h, &thread, i >= STAFF ? tr_run_rooms : i ? tr_mind_door : tr_keep_rooms, error))
            return false;
        tr_array_push(&h->threads, thread);
    }
    return !h->options.agones_port || (h->has_agent = start_thread(h, &h->agent, tr_talk_to_agones, error));
}

tr_hosting *tr_hosting_create(const tr_config *config, const tr_hosting_options *options, tr_error *error) {
    TR_ASSERT(config && options, "tr_hosting_create: give a configuration and options");
    if (!check_options(options, error)) return NULL;
    tr_hosting *h = tr_alloc_zero(sizeof *h);
    h->config = config;
    h->options = with_defaults(*options);
    h->rooms = tr_alloc_zero((size_t)h->options.matches * sizeof *h->rooms);
    h->door = (tr_door){.usher = tr_find_room, .context = h, .lock = &h->lock};
    h->judged_at = tr_clock_now();
    tr_mutex_init(&h->lock);
    pthread_cond_init(&h->changed, NULL);

    const bool asks_agones = options->agones_port && !options->net.public_address;
    const bool opened = tr_door_open(&h->door, &options->net, asks_agones, error) && open_metrics(h, error);
    if (opened && !asks_agones) tr_address_text_into(h->address, &h->door.address);
    if (opened && start_threads(h, error)) return h;
    tr_hosting_destroy(h);
    return NULL;
}

// ---- Running ----

static bool has_drained(const tr_hosting *h) {
    return h->draining && !tr_rooms_that_are(h, TR_ROOM_PLAYING) && !tr_rooms_that_are(h, TR_ROOM_ENDED);
}

bool tr_hosting_update(tr_hosting *h) {
    tr_http_serve(&h->http, TURN_MS, tr_hosting_page, h);
    const uint64_t now = tr_clock_now();
    tr_mutex_lock(&h->lock);
    tr_strain_pass(&h->strain, tr_seconds(now - h->judged_at), h->options.threads);
    h->judged_at = now;
    const int matches = tr_rooms_that_are(h, TR_ROOM_PLAYING);
    const bool overloaded = tr_hosting_judge(h), goes_on = !has_drained(h);
    tr_mutex_unlock(&h->lock);

    if (overloaded && !h->said_overloaded)
        tr_log(TR_LOG_WARN, "the threads have no time for more matches than these %d, so new ones are refused",
               matches);
    if (!overloaded && h->said_overloaded) tr_log(TR_LOG_INFO, "the threads have time for new matches again");
    h->said_overloaded = overloaded;
    return goes_on;
}

void tr_hosting_drain(tr_hosting *h, double seconds) {
    const uint64_t deadline = tr_clock_now() + tr_nanoseconds(seconds > FOR_EVER ? FOR_EVER
                                                              : seconds > 0      ? seconds
                                                                                 : 0);
    tr_mutex_lock(&h->lock);
    const bool is_news = !h->draining;
    if (is_news || deadline < h->deadline) h->deadline = deadline;
    h->draining = true;
    const int matches = tr_rooms_that_are(h, TR_ROOM_PLAYING);
    tr_mutex_unlock(&h->lock);
    if (is_news && matches) tr_log(TR_LOG_INFO, "draining: no match is added to the %d still running", matches);
}

tr_hosting_status tr_hosting_status_of(tr_hosting *h) {
    tr_mutex_lock(&h->lock);
    tr_hosting_status status = {
        .ready = h->ready,
        .address = h->ready ? h->address : "",
        .metrics = h->metrics_address,
        .matches = tr_rooms_that_are(h, TR_ROOM_PLAYING),
        .failure = h->failed ? &h->failure : NULL,
    };
    for (int i = 0; i < h->options.matches; i++) status.players += h->rooms[i].players;
    tr_mutex_unlock(&h->lock);
    return status;
}

// ---- Ending ----

static void tell_threads(tr_hosting *h, bool *flag) {
    tr_mutex_lock(&h->lock);
    *flag = true;
    pthread_cond_broadcast(&h->changed);
    tr_mutex_unlock(&h->lock);
}

void tr_hosting_destroy(tr_hosting *h) {
    if (!h) return;
    tr_hosting_drain(h, 0);
    while (h->threads.count == (size_t)h->options.threads + STAFF && tr_hosting_update(h)) continue;
    tell_threads(h, &h->stopping);
    for (size_t i = 0; i < h->threads.count; i++) pthread_join(h->threads.at[i], NULL);
    tell_threads(h, &h->stopped);
    if (h->has_agent) pthread_join(h->agent, NULL);

    tr_http_close(&h->http);
    tr_door_close(&h->door);
    tr_recent_free(&h->past_matches);
    tr_array_free(&h->threads);
    pthread_cond_destroy(&h->changed);
    tr_mutex_destroy(&h->lock);
    tr_free(h->rooms);
    tr_free(h);
}
