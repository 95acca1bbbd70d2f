// A hosting's parts, and what its threads ask of each other.
//
// It has a room for each match that it can hold. The keeper's thread loads rooms and clears them, so no match waits for
// another's files. The porter's sorts datagrams, so none waits for a flood. Runners share the ticks. The owner's thread
// answers over HTTP, and one more talks to Agones.
#ifndef TROUPE_SERVER_STATE_H
#define TROUPE_SERVER_STATE_H

#include "app/pacer.h"
#include "base/thread.h"
#include "server/door.h"
#include "server/http.h"
#include "server/strain.h"

#include <troupe/unstable/hosting.h>

typedef enum tr_room_state {
    TR_ROOM_EMPTY,   // for the keeper to load
    TR_ROOM_READY,   // loaded, and standing still
    TR_ROOM_PLAYING, // for the runners
    TR_ROOM_ENDED,   // for the keeper to clear
} tr_room_state;

typedef enum tr_ending { TR_ENDING_QUIT, TR_ENDING_IDLE, TR_ENDING_DRAINED, TR_ENDING_COUNT } tr_ending;

typedef enum tr_refusal {
    TR_REFUSAL_FULL,
    TR_REFUSAL_OVERLOADED,
    TR_REFUSAL_DRAINING,
    TR_REFUSAL_ENDED,
    TR_REFUSAL_COUNT,
} tr_refusal;

typedef struct tr_room {
    tr_room_state state;
    bool taken; // by a runner
    uint64_t match;
    tr_ending ending;
    uint64_t started_at;
    uint64_t due, ticked_at, visited_at; // on the clock: its next tick, its last, and the last with a player
    int players, spectators;
    tr_mailbox mailbox;

    // These belong to the keeper, or to the runner that has taken it, who need no lock for them.
    tr_config config;
    tr_app *app;
    bool begun;
    uint64_t dropped[TR_DROP_COUNT]; // that have been added to the door's
} tr_room;

/// Durations from 0.1 ms to 100 ms in ten steps for each decade, and then the longer ones.
enum { TR_HISTOGRAM_BOUNDS = 31 };
typedef struct tr_histogram {
    uint64_t counts[TR_HISTOGRAM_BOUNDS + 1], total;
} tr_histogram;

typedef struct tr_tallies {
    uint64_t started, ended[TR_ENDING_COUNT], refused[TR_REFUSAL_COUNT], late_ticks, skipped_ticks;
    tr_histogram tick_time, tick_processor_time;
} tr_tallies;

struct tr_hosting {
    // These never change.
    const tr_config *config;
    tr_hosting_options options; // with its defaults

    // These are the owner's.
    tr_http_server http;
    char metrics_address[TR_ADDRESS_TEXT_SIZE];
    TR_ARRAY(pthread_t) threads;
    pthread_t agent;
    bool has_agent;
    uint64_t judged_at;
    bool said_overloaded;

    tr_mutex lock;          // guards the rest
    pthread_cond_t changed; // a room has become another thread's, or the address has come, or the end
    tr_room *rooms;
    tr_door door;
    char address[TR_ADDRESS_TEXT_SIZE]; // the door's, or "" until that is known
    bool ready, draining;
    bool stopping, stopped; // the keeper, the porter and the runners are to end; and they have
    uint64_t deadline;      // of the drain
    bool failed;
    tr_error failure;
    tr_strain strain;
    tr_tallies tallies;

    // With Agones
    int64_t allocations; // that no match has used yet
    int64_t vacated;     // rooms that its counter has yet to be lowered for
    tr_recent past_matches;
};

// ---- hosting.c. The first takes the lock, and the rest need it. ----

/// Logs a failure, and keeps the first. `fatal` has the hosting drain.
void tr_hosting_fail(tr_hosting *h, const tr_error *error, bool fatal);

int tr_rooms_that_are(const tr_hosting *h, tr_room_state state);

/// Brings `strain.overloaded` up to date, and gives it.
bool tr_hosting_judge(tr_hosting *h);

/// Why it takes no new match now, if that is so.
bool tr_hosting_refuses(const tr_hosting *h, tr_refusal *why);

/// The match that has gone too long without a tick, or NULL.
const tr_room *tr_hosting_stalled(const tr_hosting *h);

// ---- rooms.c ----

/// The threads. Each takes the hosting.
void *tr_keep_rooms(void *hosting);
void *tr_mind_door(void *hosting);
void *tr_run_rooms(void *hosting);

/// It needs the lock.
tr_usher tr_find_room;

// ---- agones.c ----

void *tr_talk_to_agones(void *hosting);

// ---- metrics.c ----

void tr_histogram_add(tr_histogram *histogram, uint64_t nanoseconds);

/// Takes the lock.
tr_http_page tr_hosting_page;

static inline uint64_t tr_nanoseconds(double seconds) {
    return (uint64_t)(seconds * (double)TR_SECOND);
}

static inline double tr_seconds(uint64_t nanoseconds) {
    return (double)nanoseconds / (double)TR_SECOND;
}

#endif
