// What a server's and a client's sessions share: the connection, and what they say over it.
#ifndef TROUPE_NET_SESSION_PRIVATE_H
#define TROUPE_NET_SESSION_PRIVATE_H

#include "net/predictor.h"
#include "net/transport/endpoint.h"

#include <troupe/net_session.h>

// ---- The protocol. docs/netcode.md has the layouts. ----

/// It rises with any change to them. The start of a hello never changes, so that a refusal can be understood.
enum { TR_NET_VERSION = 2, TR_NET_ROLLBACK = 128 }; // a peer adds the second to the first

/// The first byte of a message or a packet. The second, but for a hello, counts the server's worlds.
typedef enum tr_saying {
    TR_SAY_HELLO,    // a client's first message: its version, build and schema
    TR_SAY_WORLD,    // a server's message: its scene, and the client's number
    TR_SAY_SNAPSHOT, // a packet with a piece of one
    TR_SAY_INPUT,    // a packet
    TR_SAY_COMMAND,  // a message with one that is too large for that
    TR_SAY_LETTER,   // a game's message, as a message or a packet
    TR_SAY_FILM,     // a server's message with frames for a spectator, or of a highlight
    TR_SAY_SPECTATE, // a spectator's message: what it wants to see
    TR_SAY_REQUEST,  // a client's message with a line of text

    // Peers say the first two, and these. docs/rollback.md has the layouts.
    TR_SAY_LOADED = 16, // a guest's message: its tick rate and actions
    TR_SAY_STATE,       // the host's answer: the world as of its last final frame
    TR_SAY_DESYNC,      // a guest's message with a tick, and the host's answer with its world at that tick
    TR_SAY_TURNS,       // a packet
} tr_saying;

enum {
    TR_PIECE_HEAD = 8, // the saying, the world, the frame, this piece's number and the last one's
    TR_PIECE_SIZE = 1160,
    TR_MOST_PIECES = 32,
    TR_PACKET_OVERHEAD = 62, // about what IP, UDP, the transport and a piece's head add
    TR_MAX_BUILD = 256,
    TR_MAX_SCENE = 1024,
};

/// The furthest that lag compensation looks back, in seconds.
#define TR_MOST_LAG 0.35

static inline tr_instant tr_most_lag(float dt) {
    return (tr_instant)(TR_MOST_LAG / dt * TR_INSTANTS + 0.5);
}

// ---- Sessions ----

/// What a kind of session does for the public calls.
typedef struct tr_net_kind {
    bool (*tick)(tr_net *net);
    void (*set_world)(tr_net *net, tr_world *w, const char *scene);
    void (*status)(const tr_net *net, tr_net_status *status);
    bool (*stats)(const tr_net *net, int player, tr_net_stats *stats);
    void (*destroy)(tr_net *net);                 // its own part
    void (*set_paused)(tr_net *net, bool paused); // a client has neither
    void (*kick)(tr_net *net, int player, const char *reason);
} tr_net_kind;

/// The start of each kind's own struct.
struct tr_net {
    const tr_net_kind *kind;
    tr_endpoint *endpoint;
    tr_clock clock;
    tr_schema schema;
    tr_state_pool pool;
    struct tr_observers *observers;
    uint64_t *tally; // bits, by type
    double pace;
    bool rollback; // it is of a kind in peer/
    bool desynced; // and has ended because its world came to differ
    uint16_t wish; // a spectator's tr_spectating and player, which end its hello
    uint8_t epoch; // counts the server's worlds
    char build[TR_MAX_BUILD], scene[TR_MAX_SCENE], address[TR_ADDRESS_TEXT_SIZE];
    TR_ARRAY(uint8_t) buffer;
    tr_net_state state;

    // A client's, of any kind
    uint64_t client_id;
    uint64_t answer_due; // on the clock, or zero until it has said hello
    char reason[512];
};

/// Fills in the common part, and opens an endpoint with `open`. `wire` has what the options cannot say, such as a
/// simulated socket. On failure the caller closes the session.
bool tr_net_open(tr_net *net, const tr_net_kind *kind, const tr_net_options *options, tr_endpoint_desc wire,
                 tr_endpoint *(*open)(const tr_endpoint_desc *desc, tr_error *error), tr_error *error);

/// As tr_net_serve and tr_net_join, with such a `wire`.
tr_net *tr_net_serve_on(tr_world *w, const tr_net_options *options, tr_endpoint_desc wire, tr_error *error);
tr_net *tr_net_join_on(tr_world *w, const tr_net_options *options, tr_endpoint_desc wire, tr_error *error);

/// What tr_net_serve asks of its options, and tr_net_serve_on takes for granted.
bool tr_net_check_server_options(const tr_world *w, const tr_net_options *options, tr_error *error);

/// Starts a saying in the session's buffer, with room for `size` bytes in all.
tr_bit_writer tr_net_say(tr_net *net, tr_saying saying, size_t size);

void tr_net_wire_stats(const tr_net *net, uint32_t slot, tr_net_stats *stats);

/// A server's, or a client's while it has a world. Otherwise NULL.
tr_source *tr_net_source(tr_net *net);
tr_predictor *tr_net_predictor(tr_net *net);

// ---- joining.c ----

/// Gives the next message or packet from the server, or false. It says the hello itself, and notes the end.
bool tr_net_hear(tr_net *net, tr_wire_event *event);

/// Ends the connection, with a reason for both sides.
void tr_net_give_up(tr_net *net, tr_goodbye goodbye, const char *reason);

/// Whether the world's ticks are as long as the server's. If not, it gives up.
bool tr_net_keeps_time(tr_net *net, const tr_world *w, float dt);

// ---- agreement.c ----

/// Whether a client's world has all that the source shows its player now, and no more. If not, the error says where.
bool tr_net_agrees(tr_source *source, tr_predictor *client, tr_error *error);

#endif
