// Many matches of one game in one process, behind one UDP port. `troupe serve --matches` is written with these calls,
// which are for a program that links its game. See docs/servers.md.
//
//     tr_hosting *hosting = tr_hosting_create(config, &(tr_hosting_options){.matches = 20}, &error);
//     while (tr_hosting_update(hosting))
//         if (told_to_end) tr_hosting_drain(hosting, 600);
//     tr_hosting_destroy(hosting);
//
// Each match is an app of its own. It starts with the first token that names it, and ends when its game quits. Matches
// run side by side and move between threads, so a game must keep nothing in static or thread-local variables.
#ifndef TROUPE_UNSTABLE_HOSTING_H
#define TROUPE_UNSTABLE_HOSTING_H

#include <troupe/app.h>

TR_BEGIN_C_

/// It belongs to the thread that started it.
typedef struct tr_hosting tr_hosting;

/// The most matches in one process.
enum { TR_MAX_MATCHES = 1024 };

/// Zero means the default. What it points to must outlive the hosting.
typedef struct tr_hosting_options {
    int matches; ///< The most at once: 1.
    int threads; ///< That share them: one for each core. A world has one thread, whatever the configuration says.

    tr_net_options net; ///< The port, the key and what each match admits. `host` and `clock` play no part.
    tr_app_options app; ///< Of each match, which is headless and has no clock, session or profile of yours.

    float idle;   ///< The seconds for which a match may have no player before it ends: 60.
    float stall;  ///< The seconds for which one may go without a tick before the server is unhealthy: 5.
    int max_load; ///< The percent of the threads' time past which no match is added: 80. With 100, none is refused.

    const char *record; ///< A folder in which each match leaves a recording: none.
    const char *origin; ///< As in tr_recorder_options.

    /// Where /metrics and /healthz are served over HTTP: on 127.0.0.1, with the number of the UDP port. "" is nowhere.
    const char *metrics;

    /// Where Agones' sidecar listens on 127.0.0.1: nowhere. With one, each match needs an allocation.
    uint16_t agones_port;
} tr_hosting_options;

/// Opens the ports, and starts threads that load the matches and run them. `config` must outlive it. Gives NULL and an
/// error if an option is bad or a port cannot be had.
TR_API tr_hosting *tr_hosting_create(const tr_config *config, const tr_hosting_options *options, tr_error *error);

/// Waits a few milliseconds, and answers over HTTP meanwhile. Call it again and again. False once it has drained.
TR_API bool tr_hosting_update(tr_hosting *hosting);

/// Refuses new matches, and ends those that still run after so many seconds. A later call can only bring that nearer.
TR_API void tr_hosting_drain(tr_hosting *hosting, double seconds);

/// The text lasts as long as the hosting.
typedef struct tr_hosting_status {
    bool ready;              ///< It has loaded every match, and knows its address.
    const char *address;     ///< What tokens must name, or "" until it is ready.
    const char *metrics;     ///< Where those are, or "".
    int matches, players;    ///< Now.
    const tr_error *failure; ///< Why it has begun to drain by itself, or what was lost of a recording; or NULL.
} tr_hosting_status;

/// How the hosting stands now.
TR_API tr_hosting_status tr_hosting_status_of(tr_hosting *hosting);

/// Ends the matches, closes their recordings, and last of all tells Agones. NULL does nothing.
TR_API void tr_hosting_destroy(tr_hosting *hosting);

/// A tr_log_sink, whose context is a FILE: writes a line of JSON with `time`, `level`, `match` and `message`.
TR_API void tr_log_as_json(void *file, tr_log_level level, const char *message);

TR_END_C_

#endif
