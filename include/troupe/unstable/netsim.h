// A server and its clients in one thread, on a simulated clock and link: for testing a game's multiplayer faster than
// real time, with the same result for the same seed. `troupe netsim` is written with these calls.
#ifndef TROUPE_UNSTABLE_NETSIM_H
#define TROUPE_UNSTABLE_NETSIM_H

#include <troupe/bot.h>
#include <troupe/net_session.h>

TR_BEGIN_C_

/// A server, its clients, and the links between them.
typedef struct tr_netsim tr_netsim;

/// Zero means the default.
typedef struct tr_netsim_options {
    /// Gives a freshly loaded world, or NULL and an error: for the server, and each time that a client joins.
    tr_world *(*load)(void *context, tr_error *error);
    void (*unload)(void *context, tr_world *w); ///< tr_world_destroy.
    void *context;

    int clients;         ///< None, and at most 255.
    const char *profile; ///< "clean".
    uint64_t seed;
    tr_bot *bot; ///< tr_bot_play.

    /// Links are cut and change their delay, clocks drift, and clients stall, vanish and come back, all at random.
    bool faults;

    /// Its `host`, `bytes_per_second`, `no_lag_compensation` and `rollback` count, and those for observers.
    /// So does `scene`, for recordings. It is read after each load.
    tr_net_options server;
} tr_netsim_options;

/// The caller destroys it. NULL and an error if an option is bad, or a world cannot be loaded.
TR_API tr_netsim *tr_netsim_create(const tr_netsim_options *options, tr_error *error);

/// NULL does nothing.
TR_API void tr_netsim_destroy(tr_netsim *sim);

/// Lets simulated time pass.
TR_API void tr_netsim_run(tr_netsim *sim, double seconds);

/// The world and the session of the server, for 0, or of a client, from 1. NULL while that client is gone.
TR_API tr_world *tr_netsim_world(const tr_netsim *sim, int machine);
TR_API tr_net *tr_netsim_session(const tr_netsim *sim, int machine);

/// Makes a client's round trip so much longer than its profile's, from now on.
TR_API void tr_netsim_add_delay(tr_netsim *sim, int client, float round_trip_ms);

/// Ends the faults, lets those who are gone come back, and pauses the server. True if every client's world then comes
/// to equal the server's in all that it may see. Otherwise the error names the first field that differs.
TR_API bool tr_netsim_converge(tr_netsim *sim, tr_error *error);

/// Of the time in tr_netsim_run. Traffic is the mean for a client, with headers.
typedef struct tr_netsim_report {
    double seconds;
    uint64_t frames, corrections, rollbacks, starved; ///< Over all clients.
    double down_bytes_per_s, up_bytes_per_s;
    double round_trip_ms, lag_ms, buffer;           ///< Means over the clients, now.
    double server_tick_mean_ms, server_tick_p99_ms; ///< In processor time, which alone varies between runs.

    /// Names the fields that the server changed and that have no `.net`, and the objects that it spawned with no
    /// tr_replicated, as many as fit: the first place to look when a client shows something else. It may be "".
    char unsent[256];
} tr_netsim_report;

/// What has been counted so far.
TR_API tr_netsim_report tr_netsim_report_of(const tr_netsim *sim);

/// Forgets what the report has counted so far, such as the rush of joining.
TR_API void tr_netsim_reset_report(tr_netsim *sim);

TR_END_C_

#endif
