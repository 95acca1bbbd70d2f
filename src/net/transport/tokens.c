// Making and reading tokens, byte for byte as netcode 1.02 lays them out.
#include "net/transport/tokens.h"

#include "net/transport/octets.h"

#include <sodium.h>

#include <time.h>

enum { DEFAULT_LIFETIME = 300, ASSOCIATED_SIZE = sizeof TR_NETCODE_VERSION + 8 + 8 };

void tr_crypto_start(void) {
    if (sodium_init() < 0) tr_fail("libsodium cannot start: the system gives it no random numbers");
}

void tr_nonce_of(uint8_t nonce[12], uint64_t sequence) {
    tr_put_number(tr_put_number(nonce, 0, 4), sequence, 8);
}

tr_token_key tr_token_key_make(void) {
    tr_token_key key;
    tr_crypto_start();
    randombytes_buf(key.bytes, sizeof key.bytes);
    return key;
}

// ---- What both parts have ----

// An IPv6 address is eight little-endian numbers, so each pair of its bytes is swapped.
static uint8_t *put_address(uint8_t *at, const tr_address *address) {
    *at++ = (uint8_t)address->family;
    if (address->family == TR_ADDRESS_IPV4)
        at = tr_put_bytes(at, address->host, 4);
    else
        for (size_t i = 0; i < 16; i++) *at++ = address->host[i ^ 1];
    return tr_put_number(at, address->port, 2);
}

static bool read_address(tr_reader *reader, tr_address *address) {
    const uint64_t family = tr_read_fixed(reader, 1);
    if (family != TR_ADDRESS_IPV4 && family != TR_ADDRESS_IPV6) return false;
    *address = (tr_address){.family = (tr_address_family)family};
    if (family == TR_ADDRESS_IPV4)
        tr_read_bytes(reader, address->host, 4);
    else
        for (size_t i = 0; i < 16; i++) address->host[i ^ 1] = (uint8_t)tr_read_fixed(reader, 1);
    address->port = (uint16_t)tr_read_fixed(reader, 2);
    tr_address_unmap(address);
    return true;
}

static uint8_t *put_terms(uint8_t *at, const tr_token_terms *terms) {
    at = tr_put_number(at, (uint32_t)terms->timeout, 4);
    at = tr_put_number(at, terms->server_count, 4);
    for (size_t i = 0; i < terms->server_count; i++) at = put_address(at, &terms->servers[i]);
    at = tr_put_bytes(at, &terms->to_server, sizeof terms->to_server);
    return tr_put_bytes(at, &terms->to_client, sizeof terms->to_client);
}

static bool read_terms(tr_reader *reader, tr_token_terms *terms) {
    terms->timeout = (int32_t)(uint32_t)tr_read_fixed(reader, 4);
    terms->server_count = (uint32_t)tr_read_fixed(reader, 4);
    if (terms->server_count < 1 || terms->server_count > TR_TOKEN_MAX_SERVERS) return false;
    for (size_t i = 0; i < terms->server_count; i++)
        if (!read_address(reader, &terms->servers[i])) return false;
    tr_read_bytes(reader, &terms->to_server, sizeof terms->to_server);
    tr_read_bytes(reader, &terms->to_client, sizeof terms->to_client);
    return true;
}

// ---- The private part ----

static void put_associated(uint8_t associated[ASSOCIATED_SIZE], const tr_token_sealed *sealed) {
    uint8_t *at = tr_put_bytes(associated, TR_NETCODE_VERSION, sizeof TR_NETCODE_VERSION);
    tr_put_number(tr_put_number(at, sealed->protocol, 8), sealed->expires, 8);
}

static void seal(tr_token_sealed *sealed, const tr_token_private *contents, const tr_token_key *key) {
    uint8_t plain[TR_SEALED_TOKEN_SIZE - TR_MAC_SIZE] = {0}, associated[ASSOCIATED_SIZE];
    uint8_t *at = put_terms(tr_put_number(plain, contents->holder.client_id, 8), &contents->terms);
    tr_put_bytes(at, contents->holder.user_data, TR_TOKEN_USER_DATA_SIZE);
    put_associated(associated, sealed);
    randombytes_buf(sealed->nonce, sizeof sealed->nonce);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed->bytes, NULL, plain, sizeof plain, associated, sizeof associated,
                                               NULL, sealed->nonce, key->bytes);
}

bool tr_token_unseal(tr_token_private *contents, const tr_token_sealed *sealed, const tr_token_key *key) {
    uint8_t plain[TR_SEALED_TOKEN_SIZE - TR_MAC_SIZE], associated[ASSOCIATED_SIZE];
    put_associated(associated, sealed);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed->bytes, sizeof sealed->bytes, associated,
                                                   sizeof associated, sealed->nonce, key->bytes) != 0)
        return false;
    tr_reader reader = {.at = plain, .left = sizeof plain};
    contents->holder.client_id = tr_read_fixed(&reader, 8);
    if (!read_terms(&reader, &contents->terms)) return false;
    tr_read_bytes(&reader, contents->holder.user_data, TR_TOKEN_USER_DATA_SIZE);
    return true;
}

// ---- The whole token ----

enum { MATCH_PLACE = TR_TOKEN_USER_DATA_SIZE - 8 };

static bool draw_up(tr_token_private *contents, const tr_token_options *desc, tr_error *error) {
    if (desc->server_count < 1 || desc->server_count > TR_TOKEN_MAX_SERVERS)
        return tr_error_set(error, NULL, 0, 0, "a token names 1 to %d servers, not %zu", TR_TOKEN_MAX_SERVERS,
                            desc->server_count);
    const size_t room = desc->match ? MATCH_PLACE : TR_TOKEN_USER_DATA_SIZE;
    if (desc->user_data_size > room)
        return tr_error_set(error, NULL, 0, 0, "a token%s holds at most %zu bytes of user data, not %zu",
                            desc->match ? " for a match" : "", room, desc->user_data_size);
    *contents = (tr_token_private){
        .holder.client_id = desc->client_id,
        .terms = {.timeout = desc->timeout ? desc->timeout : TR_DEFAULT_TIMEOUT,
                  .server_count = (uint32_t)desc->server_count,
                  .to_server = tr_token_key_make(),
                  .to_client = tr_token_key_make()},
    };
    for (size_t i = 0; i < desc->server_count; i++) {
        tr_address *server = &contents->terms.servers[i];
        if (!tr_address_parse(server, desc->servers[i], TR_DEFAULT_PORT, error)) return false;
        if (tr_address_is_any(server) || server->port == 0)
            return tr_error_set(error, NULL, 0, 0, "no client can reach \"%s\": name the server's own address and port",
                                desc->servers[i]);
    }
    if (!desc->client_id) randombytes_buf(&contents->holder.client_id, sizeof contents->holder.client_id);
    tr_put_bytes(contents->holder.user_data, desc->user_data, desc->user_data_size);
    if (desc->match) tr_put_number(contents->holder.user_data + MATCH_PLACE, desc->match, 8);
    return true;
}

uint64_t tr_token_match(const tr_token_holder *holder) {
    return tr_read_fixed(&(tr_reader){.at = holder->user_data + MATCH_PLACE, .left = 8}, 8);
}

// The start of its HMAC.
uint64_t tr_token_id(const tr_token_sealed *sealed) {
    return tr_read_fixed(&(tr_reader){.at = sealed->bytes + TR_SEALED_TOKEN_SIZE - TR_MAC_SIZE, .left = 8}, 8);
}

bool tr_token_make(const tr_token_options *desc, tr_token *token, tr_error *error) {
    TR_ASSERT(desc->key, "tr_token_make: give the server's key in .key");
    tr_token_private contents = {0};
    if (!draw_up(&contents, desc, error)) return false;
    const uint64_t created = desc->created ? desc->created : (uint64_t)time(NULL);
    tr_token_sealed sealed = {.protocol = desc->protocol ? desc->protocol : TR_TOKEN_PROTOCOL,
                              .expires = created + (desc->lifetime ? desc->lifetime : DEFAULT_LIFETIME)};
    seal(&sealed, &contents, desc->key);

    *token = (tr_token){0};
    uint8_t *at = tr_put_bytes(token->bytes, TR_NETCODE_VERSION, sizeof TR_NETCODE_VERSION);
    at = tr_put_number(at, sealed.protocol, 8);
    at = tr_put_number(at, created, 8);
    at = tr_put_number(at, sealed.expires, 8);
    at = tr_put_bytes(at, sealed.nonce, sizeof sealed.nonce);
    at = tr_put_bytes(at, sealed.bytes, sizeof sealed.bytes);
    put_terms(at, &contents.terms);
    return true;
}

bool tr_token_read(tr_token_public *contents, const tr_token *token, tr_error *error) {
    tr_reader reader = {.at = token->bytes, .left = sizeof token->bytes};
    if (memcmp(tr_read_span(&reader, sizeof TR_NETCODE_VERSION), TR_NETCODE_VERSION, sizeof TR_NETCODE_VERSION) != 0)
        return tr_error_set(error, NULL, 0, 0, "the token is not one of netcode 1.02");
    contents->sealed.protocol = tr_read_fixed(&reader, 8);
    contents->created = tr_read_fixed(&reader, 8);
    contents->sealed.expires = tr_read_fixed(&reader, 8);
    tr_read_bytes(&reader, contents->sealed.nonce, sizeof contents->sealed.nonce);
    tr_read_bytes(&reader, contents->sealed.bytes, sizeof contents->sealed.bytes);
    if (contents->created > contents->sealed.expires)
        return tr_error_set(error, NULL, 0, 0, "the token is damaged: it expires before it was made");
    return read_terms(&reader, &contents->terms) ||
           tr_error_set(error, NULL, 0, 0, "the token is damaged: its list of servers cannot be read");
}

// ---- Challenge tokens ----

void tr_challenge_seal(uint8_t sealed[TR_CHALLENGE_TOKEN_SIZE], const tr_token_holder *holder, uint64_t sequence,
                       const tr_token_key *key) {
    uint8_t plain[TR_CHALLENGE_TOKEN_SIZE - TR_MAC_SIZE] = {0}, nonce[12];
    tr_put_bytes(tr_put_number(plain, holder->client_id, 8), holder->user_data, sizeof holder->user_data);
    tr_nonce_of(nonce, sequence);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, plain, sizeof plain, NULL, 0, NULL, nonce, key->bytes);
}

bool tr_challenge_unseal(tr_token_holder *holder, const uint8_t sealed[TR_CHALLENGE_TOKEN_SIZE], uint64_t sequence,
                         const tr_token_key *key) {
    uint8_t plain[TR_CHALLENGE_TOKEN_SIZE - TR_MAC_SIZE], nonce[12];
    tr_nonce_of(nonce, sequence);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed, TR_CHALLENGE_TOKEN_SIZE, NULL, 0, nonce,
                                                  key->bytes) != 0)
        return false;
    tr_reader reader = {.at = plain, .left = sizeof plain};
    holder->client_id = tr_read_fixed(&reader, 8);
    tr_read_bytes(&reader, holder->user_data, sizeof holder->user_data);
    return true;
}
