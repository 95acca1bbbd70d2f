// What is in the standard's connect tokens and challenge tokens.
#ifndef TROUPE_NET_TRANSPORT_TOKENS_H
#define TROUPE_NET_TRANSPORT_TOKENS_H

#include "net/transport/socket.h"

#include <troupe/token.h>

#define TR_NETCODE_VERSION "NETCODE 1.02" // written with its zero

enum {
    TR_MAC_SIZE = 16,
    TR_TOKEN_NONCE_SIZE = 24,
    TR_SEALED_TOKEN_SIZE = 1024,
    TR_CHALLENGE_TOKEN_SIZE = 300,
    TR_DEFAULT_TIMEOUT = 10,
};

/// Starts libsodium, if that is still to do.
void tr_crypto_start(void);

/// The standard's nonce for a sequence number.
void tr_nonce_of(uint8_t nonce[12], uint64_t sequence);

/// What client and server are both told, each in its own part of a connect token.
typedef struct tr_token_terms {
    int32_t timeout;
    uint32_t server_count;
    tr_address servers[TR_TOKEN_MAX_SERVERS];
    tr_token_key to_server, to_client;
} tr_token_terms;

/// What a client passes on, unread, in its request.
typedef struct tr_token_sealed {
    uint64_t protocol, expires;
    uint8_t nonce[TR_TOKEN_NONCE_SIZE];
    uint8_t bytes[TR_SEALED_TOKEN_SIZE];
} tr_token_sealed;

/// Who a client is. A challenge token holds this too.
typedef struct tr_token_holder {
    uint64_t client_id;
    uint8_t user_data[TR_TOKEN_USER_DATA_SIZE];
} tr_token_holder;

typedef struct tr_token_public {
    uint64_t created;
    tr_token_sealed sealed;
    tr_token_terms terms;
} tr_token_public;

typedef struct tr_token_private {
    tr_token_holder holder;
    tr_token_terms terms;
} tr_token_private;

/// Gives false for what the standard calls an invalid connect token.
bool tr_token_read(tr_token_public *contents, const tr_token *token, tr_error *error);

/// Gives false if it was not made with `key`, or cannot be read.
bool tr_token_unseal(tr_token_private *contents, const tr_token_sealed *sealed, const tr_token_key *key);

/// What a token is known by, and the match that it names.
uint64_t tr_token_id(const tr_token_sealed *sealed);
uint64_t tr_token_match(const tr_token_holder *holder);

void tr_challenge_seal(uint8_t sealed[TR_CHALLENGE_TOKEN_SIZE], const tr_token_holder *holder, uint64_t sequence,
                       const tr_token_key *key);
bool tr_challenge_unseal(tr_token_holder *holder, const uint8_t sealed[TR_CHALLENGE_TOKEN_SIZE], uint64_t sequence,
                         const tr_token_key *key);

// ---- The key of a server on loopback that was given none ----

/// Leaves `key` in this user's data folder, and gives the file, which the caller deletes and frees, or NULL.
char *tr_local_key_leave(const tr_token_key *key, const tr_address *server, tr_error *error);
bool tr_local_key_find(tr_token_key *key, const tr_address *server, tr_error *error);

#endif
