// troupe token: makes keys and connect tokens.
#include "cli/command.h"

#include <string.h>

enum { OUTPUT, KEY, CLIENT_ID, MATCH, LIFETIME, TIMEOUT, USER_DATA, PROTOCOL, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "FILE", .letter = "-o", .help = "Write a file that only you can read, instead of printing"},
    [KEY] = {"--key", "FILE", .help = "The key of the servers that the token is for"},
    [CLIENT_ID] = {"--client-id", "N", .help = "Who the player is (default: a random number)", 1, UINT64_MAX},
    [MATCH] = {"--match", "N", .help = "Which match it is for, on a server of many (default: 1)", 1, UINT64_MAX},
    [LIFETIME] = {"--lifetime", "SECONDS", .help = "How soon it must be used (default: 300)", 1, UINT32_MAX},
    [TIMEOUT] = {"--timeout", "SECONDS", .help = "The silence that ends its connection (default: 10)", 1, INT32_MAX},
    [USER_DATA] = {"--user-data", "TEXT", .help = "Up to 256 bytes that only the server can read; 248 with --match"},
    [PROTOCOL] = {"--protocol", "N", .help = "The protocol id, if the server has one of its own", 1, UINT64_MAX},
};

static int report(const tr_error *error) {
    tr_error_print(error);
    return STATUS_BAD_DATA;
}

static int make_key(const call *call) {
    if (call->operand_count > 1) return refuse_call(&token_command, "to write the key to a file, give -o FILE");
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (i != OUTPUT && call->options[i].text)
            return refuse_call(&token_command, "%s is for a token, and not for a key", options[i].name);
    const tr_token_key key = tr_token_key_make();
    tr_error error;
    return tr_token_key_save(&key, call->options[OUTPUT].text, &error) ? STATUS_FINE : report(&error);
}

static int make_token(const call *call) {
    const given *given = call->options;
    if (!given[KEY].text)
        return refuse_call(&token_command, "a token needs --key FILE, which troupe token key -o FILE makes");
    tr_token_key key;
    tr_error error;
    if (!tr_token_key_load(given[KEY].text, &key, &error)) return report(&error);
    const tr_token_options desc = {
        .key = &key,
        .servers = (const char *const *)call->operands,
        .server_count = call->operand_count,
        .client_id = given[CLIENT_ID].number,
        .match = given[MATCH].number,
        .protocol = given[PROTOCOL].number,
        .lifetime = (uint32_t)given[LIFETIME].number,
        .timeout = (int32_t)given[TIMEOUT].number,
        .user_data = given[USER_DATA].text,
        .user_data_size = given[USER_DATA].text ? strlen(given[USER_DATA].text) : 0,
    };
    tr_token token;
    if (!tr_token_make(&desc, &token, &error)) return refuse_call(&token_command, "%s", error.message);
    return tr_token_save(&token, given[OUTPUT].text, &error) ? STATUS_FINE : report(&error);
}

static int run(const call *call) {
    return strcmp(call->operand, "key") == 0 ? make_key(call) : make_token(call);
}

const command token_command = {
    .name = "token",
    .operand = "ADDRESS...",
    .summary = "Make a token that admits a player to a server, or a server's key",
    .details = "  troupe token key -o server.key\n"
               "  troupe token 192.0.2.7:40000 --key server.key -o ada.token\n\n"
               "The first makes a key, which stays with the server. The second makes a token that admits one player,\n"
               "once, to the first of its addresses that has room. Both are a line of base64, and follow netcode 1.02.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
