// A server's session.
#ifndef TROUPE_NET_SERVER_H
#define TROUPE_NET_SERVER_H

#include "net/admission.h"

/// One connection.
typedef struct tr_peer {
    uint32_t slot; // the transport's
    uint64_t client_id;
    uint8_t user_data[TR_TOKEN_USER_DATA_SIZE];
    uint32_t since;       // the frame in which it connected
    int player;           // zero until its hello is accepted
    bool ready;           // it has the server's world
    bool spectates;       // and so is no player
    bool dismissed;       // its goodbye is on the way
    uint32_t heard, told; // packets and messages, in this frame

    tr_feed feed;
    uint32_t unanswered; // frames since it last acknowledged a new snapshot
    float credit;        // in bytes
    uint64_t charged;    // those of the connection that it has paid for
    uint32_t last_size;  // of its last snapshot, with headers
    tr_incoming input;
    tr_instant lag;
    uint64_t frames, starved, refused;

    char requests[TR_NET_MAX_REQUESTS][TR_NET_REQUEST_SIZE]; // the oldest first
    size_t request_count;
} tr_peer;

/// Who has a player's number.
typedef struct tr_seat {
    tr_peer *peer;
    bool in_world; // as the simulation was last told
    bool left;     // and it is yet to be told of that
} tr_seat;

typedef struct tr_server {
    tr_net net;
    tr_realm realm;
    tr_source source;
    uint32_t frame; // the next, or the one that is running
    bool host, paused, compensates;
    int max_clients, bytes_per_second;
    tr_peer *peers[TR_WIRE_MAX_SLOTS];
    tr_lineup lineup;
    tr_seat seats[TR_MAX_PLAYERS];
    tr_name_list told;
} tr_server;

// ---- requests.c ----

/// False if it is damaged, or too many wait.
bool tr_server_hear_request(tr_peer *peer, tr_bit_reader *in);

// ---- peers.c ----

/// Takes all that has come from the transport.
void tr_server_receive(tr_server *server);

/// Tells a peer of the server's world, for which it then has nothing yet.
void tr_server_invite(tr_server *server, tr_peer *peer);

void tr_server_dismiss(tr_server *server, tr_peer *peer, tr_goodbye goodbye, const char *detail);
void tr_server_free_peer(tr_server *server, tr_peer *peer);

#endif
