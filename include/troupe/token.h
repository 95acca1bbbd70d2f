// Keys and connect tokens, by the netcode 1.02 standard. A server admits whoever brings a token made with its key, so
// the key stays with the servers and the back end, and each player gets a token. Any thread may call these.
#ifndef TROUPE_TOKEN_H
#define TROUPE_TOKEN_H

#include <troupe/error.h>

TR_BEGIN_C_

/// The bytes of user data in a token, and the most servers that it names.
enum { TR_TOKEN_USER_DATA_SIZE = 256, TR_TOKEN_MAX_SERVERS = 32 };

/// The protocol id that zero stands for: "troupe" in ASCII. It does not change between versions.
#define TR_TOKEN_PROTOCOL UINT64_C(0x74726f757065)

/// The secret that a server shares with whatever makes its tokens.
typedef struct tr_token_key {
    uint8_t bytes[32];
} tr_token_key;

/// Admits one client, once. It holds that client's own keys, so send it over HTTPS or the like.
typedef struct tr_token {
    uint8_t bytes[2048];
} tr_token;

/// What a token says. Zero means the default, but the key and a server are needed.
typedef struct tr_token_options {
    const tr_token_key *key;
    /// Each "HOST:PORT" or "[IPV6]:PORT", as the server knows itself. A client tries them in order.
    const char *const *servers;
    size_t server_count;
    uint64_t client_id;    ///< Who this is. A server admits one client of an id at a time. Zero picks a random one.
    uint64_t protocol;     ///< It must be the server's.
    uint64_t created;      ///< In seconds since 1970. Zero is now.
    uint32_t lifetime;     ///< The seconds within which it must be used. Zero is 300.
    int32_t timeout;       ///< The seconds of silence that end its connection. Zero is 10, and less is never.
    const void *user_data; ///< For the server's eyes only. At most TR_TOKEN_USER_DATA_SIZE bytes.
    size_t user_data_size;
    uint64_t match; ///< Which, on a server of many. Unless it is zero, it takes the last 8 bytes of the user data.
} tr_token_options;

/// A new key, from the system's source of randomness.
TR_API tr_token_key tr_token_key_make(void);

/// Fills `token`. Gives false if an address or a size is wrong.
TR_API bool tr_token_make(const tr_token_options *options, tr_token *token, tr_error *error);

/// These write one line of base64 to a file that only its owner can read, or to standard output if `path` is NULL.
/// A token may replace another token, and nothing else is ever replaced.
TR_API bool tr_token_key_save(const tr_token_key *key, const char *path, tr_error *error);
TR_API bool tr_token_save(const tr_token *token, const char *path, tr_error *error);

/// These read base64, hexadecimal or the plain bytes.
TR_API bool tr_token_key_load(const char *path, tr_token_key *key, tr_error *error);
TR_API bool tr_token_load(const char *path, tr_token *token, tr_error *error);

TR_END_C_

#endif
