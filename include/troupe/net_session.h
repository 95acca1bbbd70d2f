// Running a world as a server or as a client, from a loop of your own. `troupe serve` and `troupe join` are written
// with these calls; a game needs none of them.
//
//     tr_net *net = tr_net_join(w, &(tr_net_options){.address = "127.0.0.1:40000"}, &error);
//     while (tr_net_status_of(net).state != TR_NET_ENDED) {
//         tr_input_set(w, 0, "jump", jump_key);
//         tr_net_tick(net);                       // in place of tr_tick
//         wait_for(tr_dt(w) / tr_net_pace(net));
//     }
//
// A session belongs to the thread that has its world. A process can hold any number.
#ifndef TROUPE_NET_SESSION_H
#define TROUPE_NET_SESSION_H

#include <troupe/net.h>
#include <troupe/token.h>

TR_BEGIN_C_

/// A session: a server, or one machine's connection to it.
typedef struct tr_net tr_net;

/// Whether a client only watches, and what.
typedef enum tr_spectating {
    TR_SPECTATE_NO,
    TR_SPECTATE_ALL,    ///< Sees everything. It watches the player that it names, or for 0 the first there is.
    TR_SPECTATE_PLAYER, ///< Sees what that player is sent.
} tr_spectating;

/// Zero means the default. Nothing in it need outlive the call.
typedef struct tr_net_options {
    const char *address; ///< Where the server is. It listens at 127.0.0.1:40000, and a client with a token needs none.
    const char *build;   ///< Any text that a client must have the same, such as a version: none.
    const char *scene;   ///< What the world was loaded from, by a name that both sides know: "".
    const tr_token_key *key; ///< A server needs one beyond loopback. A client that has it makes its own token.
    const tr_clock *clock;   ///< The system's.
    uint64_t protocol;       ///< That of the tokens: TR_TOKEN_PROTOCOL.
    const char *profile;     ///< Simulates a bad link: "clean", "good", "poor" or "awful".
    uint64_t profile_seed;

    // For a server
    bool host;                  ///< Player 0 plays here. Otherwise it is dedicated.
    int max_clients;            ///< 16, and at most 255.
    int bytes_per_second;       ///< To each client, with headers: 40,000. What it predicts is sent regardless.
    const char *public_address; ///< What tokens name, if not `address`.
    bool no_lag_compensation;

    // For a client
    const tr_token *token;
    uint64_t client_id; ///< With no token: a random one. Whoever comes back with the same is the same player.
    uint64_t match;     ///< With no token: which, on a server of many.

    tr_rollback_options rollback; ///< For both. Its `peers` take the place of `max_clients`.

    // For those who watch: see observers.h
    int max_spectators;      ///< That a server admits: none. With its clients, at most 256.
    float spectator_delay;   ///< Seconds by which they are kept behind the match: none, and at most 3,600.
    float highlight_seconds; ///< That a server keeps for highlights: as TR_HIGHLIGHTS says. Below zero, none.
    tr_spectating spectate;  ///< A client that only watches.
    int spectated;           ///< The player that it names.
} tr_net_options;

/// Both take a world that has just been loaded and has not ticked, which the caller keeps. A client's may be NULL, to
/// learn first which scene to load. They give NULL and an error if the options are bad or the socket cannot be opened.
TR_API tr_net *tr_net_serve(tr_world *w, const tr_net_options *options, tr_error *error);
TR_API tr_net *tr_net_join(tr_world *w, const tr_net_options *options, tr_error *error);

/// Says goodbye, and leaves the world as it is. NULL does nothing.
TR_API void tr_net_close(tr_net *net);

/// Receives, ticks the world, and sends. Player 0's input is the local player's. Call it once for each tick's worth of
/// time, in every state. False if the world stood still, as while a client connects or waits for a silent server.
///
/// A client may rewind its world and tick it again, which undoes whatever else was done to it between ticks.
TR_API bool tr_net_tick(tr_net *net);

/// How fast those calls should come, within a few percent of 1. It keeps a client just ahead of its server.
TR_API double tr_net_pace(const tr_net *net);

/// Goes on in another world that has just been loaded, after which the old one may be destroyed. A server's clients are
/// then TR_NET_LOADING: each loads `scene`, calls this too, and joins anew.
TR_API void tr_net_set_world(tr_net *net, tr_world *w, const char *scene);

/// While a server is paused no world ticks, and what changes in its own is still sent.
TR_API void tr_net_set_paused(tr_net *net, bool paused);

/// From a server: ends a player's connection, and tells it why.
TR_API void tr_net_kick(tr_net *net, int player, const char *reason);

// ---- Requests ----
// Lines of text from a player to the program that serves, such as a moderator's orders. They pass both worlds by, so
// they come in a pause too, and are in no recording. Whether their sender may ask is the game's to check.

/// The bytes of one, with its zero; and how many of one player's can wait. Further ones are dropped.
enum { TR_NET_REQUEST_SIZE = 128, TR_NET_MAX_REQUESTS = 4 };

/// From a client that is playing: sends a copy, once and in order. False from any other session, and for text that is
/// too long, is not UTF-8 or has control characters.
TR_API bool tr_net_request(tr_net *net, const char *text);

/// A request, and whom it came from.
typedef struct tr_net_asked {
    int player;
    uint64_t client_id;
    char text[TR_NET_REQUEST_SIZE];
} tr_net_asked;

/// On a server: gives the next request that waits, or false.
TR_API bool tr_net_take_request(tr_net *net, tr_net_asked *asked);

// ---- How it is going ----

/// How far a session has come.
typedef enum tr_net_state { TR_NET_CONNECTING, TR_NET_LOADING, TR_NET_PLAYING, TR_NET_ENDED } tr_net_state;

/// The text lasts until the session's next call.
typedef struct tr_net_status {
    tr_net_state state;
    const char *scene;   ///< The server's.
    const char *address; ///< The server's.
    const char *reason;  ///< Why it has ended, as a sentence for the player, or "".
    int player;          ///< As tr_local_player.
    int clients;         ///< How many a server has.
    bool paused;
    int spectators;           ///< How many a server has, beside its clients.
    tr_spectating spectating; ///< What a client has last asked for.
} tr_net_status;

/// How the session stands now.
TR_API tr_net_status tr_net_status_of(const tr_net *net);

/// One connection. Counts are since it began, and bytes include IP and UDP headers.
typedef struct tr_net_stats {
    uint64_t client_id;       ///< A client that came with a token does not know it.
    const uint8_t *user_data; ///< On a server: the TR_TOKEN_USER_DATA_SIZE bytes of its token, while it is connected.
    float round_trip_ms, jitter_ms, loss;
    uint64_t bytes_sent, bytes_received;
    float buffer;    ///< The frames of input that wait at the server. Below zero it is starved.
    float lag_ms;    ///< How far puppets are behind what the player predicts.
    uint64_t frames; ///< Those played.

    // On a server
    uint64_t starved; ///< Frames whose input had not come.
    uint64_t refused; ///< Packets and messages that were damaged, or came too fast. A client counts them too.

    // On a client
    float wanted_buffer;
    uint64_t corrections;         ///< How often it had predicted its own player's objects wrongly.
    uint64_t rollbacks, replayed; ///< How often it went back, for those or any others, and the frames run again.
} tr_net_stats;

/// Of a server's connection to `player`, or of a client's own, whatever `player` is. False if there is none.
TR_API bool tr_net_stats_of(const tr_net *net, int player, tr_net_stats *stats);

TR_END_C_

#endif
