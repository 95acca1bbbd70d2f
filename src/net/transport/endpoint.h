// An endpoint is a server with a slot for each client, or a client, whose server is slot 0. Over each connection go
// packets, which may be lost or reordered but never repeated, and messages, which all arrive, in order.
//
//     for (tr_wire_event event; tr_endpoint_poll(endpoint, &event);) handle(&event);
//     ... tr_endpoint_send_message, tr_endpoint_send_packet ...
//     tr_endpoint_flush(endpoint);
//
// One thread at a time may use an endpoint. Any call may be made between two polls. A slot with no connection is safe
// everywhere.
#ifndef TROUPE_NET_TRANSPORT_ENDPOINT_H
#define TROUPE_NET_TRANSPORT_ENDPOINT_H

#include "net/transport/link.h"

#include <troupe/token.h>

enum {
    TR_WIRE_MAX_SLOTS = 256,
    TR_WIRE_MAX_PACKET = 1180,             // bytes of the caller's in one packet
    TR_WIRE_MAX_SERVER_MESSAGE = 4 << 20,  // in one message from a server
    TR_WIRE_MAX_CLIENT_MESSAGE = 64 << 10, // and from a client
    TR_WIRE_MAX_BACKLOG = 8 << 20,         // in the unacknowledged messages of one connection
    TR_WIRE_MAX_REASON = 400,              // in the text of a disconnection
};

typedef struct tr_endpoint tr_endpoint;

// ---- Opening and closing ----

typedef struct tr_endpoint_desc {
    tr_clock clock;     // only `now` is used
    uint64_t unix_time; // the date in seconds as of now, for a simulated clock; zero asks the system each time
    uint64_t protocol;  // zero is TR_TOKEN_PROTOCOL; a client with a token takes the token's

    /// Where the server is. For a server NULL is 127.0.0.1:40000, and a given `socket` has its own. A client with a
    /// token needs none.
    const char *address;
    /// NULL opens UDP. The endpoint closes it, even if opening fails.
    tr_socket *socket;
    /// If not NULL, the socket is put behind such a link.
    const tr_link_profile *link;
    uint64_t link_seed;

    /// A server with no key must be on loopback. It makes one, and leaves it where this user's clients find it. A
    /// client with no token makes its own, with this key or that one.
    const tr_token_key *key;

    uint32_t slots;             // server: zero is 16
    const char *public_address; // server: what tokens must name, if not where it listens

    const tr_token *token; // client
    uint64_t client_id;    // client with no token: as in tr_token_options
    uint64_t match;        // likewise
    int32_t timeout;       // likewise
} tr_endpoint_desc;

/// These give NULL on failure. A client that has started gets TR_WIRE_CONNECTED or not, and at last one
/// TR_WIRE_DISCONNECTED. To try again, open another.
tr_endpoint *tr_endpoint_listen(const tr_endpoint_desc *desc, tr_error *error);
tr_endpoint *tr_endpoint_connect(const tr_endpoint_desc *desc, tr_error *error);

/// Whether `desc` has what a server needs at that address.
bool tr_endpoint_may_listen(const tr_endpoint_desc *desc, const tr_address *address, tr_error *error);

/// Tells each peer TR_GOODBYE_CLOSED. NULL does nothing.
void tr_endpoint_close(tr_endpoint *endpoint);

/// A server's public address, or that of the server which a client is trying or has reached.
const tr_address *tr_endpoint_address(const tr_endpoint *endpoint);

/// Whether a server has a connection with that address.
bool tr_endpoint_has_peer(const tr_endpoint *endpoint, const tr_address *address);

// ---- Receiving ----

/// Why a connection ended, or never began. The values travel, so add new ones at the end.
typedef enum tr_goodbye {
    TR_GOODBYE_CLOSED,        // the other side left, or shut down
    TR_GOODBYE_KICKED,        // the server's choice
    TR_GOODBYE_WRONG_VERSION, // for the layer above, which compares builds
    TR_GOODBYE_MISBEHAVED,    // it sent what the protocol does not allow
    TR_GOODBYE_TOO_SLOW,      // it did not acknowledge its messages
    TR_GOODBYE_TIMED_OUT,     // it fell silent
    TR_GOODBYE_FULL,
    TR_GOODBYE_NO_ANSWER, // no server there, or one that does not accept the token
    TR_GOODBYE_TOKEN_EXPIRED,
    TR_GOODBYE_COUNT,
} tr_goodbye;

typedef enum tr_wire_event_kind {
    TR_WIRE_CONNECTED,    // on a server, `client_id`, and the token's user data in `data`
    TR_WIRE_DISCONNECTED, // `goodbye` and `reason`; the slot is not reused before this
    TR_WIRE_ACKED,        // the peer has been given the packet `number`; at most once for each
    TR_WIRE_MESSAGE,      // `data`
    TR_WIRE_PACKET,       // `data`, and the sender's `number` for it; after the acks and messages that came with it
} tr_wire_event_kind;

/// Its pointers last until the next poll.
typedef struct tr_wire_event {
    tr_wire_event_kind kind;
    uint32_t slot;
    const uint8_t *data;
    size_t size;
    uint64_t number;
    uint64_t client_id;
    tr_goodbye goodbye;
    const char *reason; // a sentence for the player: valid UTF-8 with no control characters
} tr_wire_event;

/// Gives the next event, or false when there is none for now. A flood cannot keep it from giving false.
bool tr_endpoint_poll(tr_endpoint *endpoint, tr_wire_event *event);

// ---- Sending ----

/// Sends 1 to TR_WIRE_MAX_PACKET bytes at once, along with acks and whatever messages fit. Gives the packet's number,
/// or zero with no connection. A connection's numbers rise, with gaps.
uint64_t tr_endpoint_send_packet(tr_endpoint *endpoint, uint32_t slot, const void *data, size_t size);

/// Queues a copy, of any size from zero to the limit. Gives false with no connection, or if the message is too large.
/// A backlog past its limit ends the connection.
bool tr_endpoint_send_message(tr_endpoint *endpoint, uint32_t slot, const void *data, size_t size);

/// Sends the messages and acks that no packet took along, handshakes and keep-alives. Call it every tick or frame.
void tr_endpoint_flush(tr_endpoint *endpoint);

/// Ends a connection, and tells the peer why. `detail` may be NULL. Messages on their way are lost. Both sides get
/// TR_WIRE_DISCONNECTED.
void tr_endpoint_disconnect(tr_endpoint *endpoint, uint32_t slot, tr_goodbye goodbye, const char *detail);

// ---- Statistics ----

/// Of one connection. Bytes are whole datagrams with their IP and UDP headers.
typedef struct tr_wire_stats {
    float round_trip_ms; // smoothed, less the time that the peer held the ack; zero until the first
    float jitter_ms;     // the mean deviation from that
    float loss;          // the share of recent packets that were never acknowledged
    uint64_t bytes_sent, bytes_received;
    uint64_t packets_sent;
    size_t backlog; // bytes of messages
} tr_wire_stats;

tr_wire_stats tr_endpoint_stats(const tr_endpoint *endpoint, uint32_t slot);

/// Why a datagram was dropped.
typedef enum tr_drop {
    TR_DROP_MALFORMED,      // its size, type or contents
    TR_DROP_WRONG_PROTOCOL, // another version of the standard, or another protocol id
    TR_DROP_FORGED,         // it does not decrypt
    TR_DROP_REPLAYED,       // a packet that came before, or is too old to tell
    TR_DROP_STRANGER,       // from an address that has shown no token
    TR_DROP_UNEXPECTED,     // sound, but of no use now, such as a late part of a handshake
    TR_DROP_TOO_FAST,       // past a client's packet rate
    TR_DROP_TOKEN_EXPIRED,
    TR_DROP_TOKEN_REUSED,
    TR_DROP_TOKEN_ELSEWHERE, // it does not name this server
    TR_DROP_COUNT,
} tr_drop;

/// How many, since the endpoint opened.
uint64_t tr_endpoint_dropped(const tr_endpoint *endpoint, tr_drop why);

/// Such as "token_expired".
const char *tr_drop_name(tr_drop why);

#endif
