// The standard's packets: how they are laid out, encrypted and protected from replay.
#ifndef TROUPE_NET_TRANSPORT_PACKET_H
#define TROUPE_NET_TRANSPORT_PACKET_H

#include "net/transport/endpoint.h"
#include "net/transport/tokens.h"

typedef enum tr_packet_type {
    TR_PACKET_REQUEST,
    TR_PACKET_DENIED,
    TR_PACKET_CHALLENGE,
    TR_PACKET_RESPONSE,
    TR_PACKET_KEEP_ALIVE,
    TR_PACKET_PAYLOAD,
    TR_PACKET_DISCONNECT,
    TR_PACKET_TYPE_COUNT,
} tr_packet_type;

enum {
    TR_REQUEST_SIZE = 1078,
    TR_CHALLENGE_SIZE = 8 + TR_CHALLENGE_TOKEN_SIZE, // the body of a challenge, and of its response
    TR_KEEP_ALIVE_SIZE = 8,
    TR_MAX_PAYLOAD = 1200,
    TR_REPLAY_WINDOW = 256,
};

/// What a check gives for a datagram that it does not drop.
#define TR_KEEP TR_DROP_COUNT

typedef struct tr_datagram {
    tr_address from;
    size_t size;
    uint8_t bytes[TR_MAX_DATAGRAM];
} tr_datagram;

/// Any packet but a request, as it is before encryption.
typedef struct tr_packet {
    tr_packet_type type;
    uint64_t sequence;
    const uint8_t *body;
    size_t size;
} tr_packet;

/// Which sequence numbers have come. All zero is none.
typedef struct tr_replay_window {
    uint64_t newest;
    bool seen[TR_REPLAY_WINDOW]; // by the remainder of the number
} tr_replay_window;

void tr_request_write(uint8_t bytes[TR_REQUEST_SIZE], const tr_token_sealed *sealed);
tr_drop tr_request_read(tr_token_sealed *sealed, const tr_datagram *datagram, uint64_t protocol);

/// Reads a request, and checks that its token is for this server and has not expired.
tr_drop tr_request_open(tr_token_private *token, tr_token_sealed *sealed, const tr_datagram *datagram,
                        uint64_t protocol, const tr_token_key *key, const tr_address *server, uint64_t date);

/// Gives the size of the datagram.
size_t tr_packet_seal(uint8_t bytes[TR_MAX_DATAGRAM], const tr_packet *packet, uint64_t protocol,
                      const tr_token_key *key);

/// The checks that need no key. Fills `packet` with a body that is still encrypted.
tr_drop tr_packet_peek(tr_packet *packet, const tr_datagram *datagram, bool as_server);

/// The rest, after a peek. Decrypts the body in place.
tr_drop tr_packet_open(tr_packet *packet, tr_datagram *datagram, uint64_t protocol, const tr_token_key *key,
                       tr_replay_window *window);

#endif
