// What the commands that play online share.
#ifndef TROUPE_CLI_ONLINE_H
#define TROUPE_CLI_ONLINE_H

#include "cli/command.h"
#include "cli/project.h"

#include <troupe/unstable/hosting.h>

#include <limits.h>
#include <stdio.h>

/// The choices of --profile, and its row for a table of options.
extern const char *const link_profiles[];
#define PROFILE_OPTION \
    {"--profile", "LINK", .help = "Simulate lag and loss: clean, good, poor or awful", .choices = link_profiles}

typedef struct credentials {
    tr_token_key key;
    tr_token token;
} credentials;

/// Loads the files that are not NULL into `held`, and points `net` to them.
bool load_credentials(credentials *held, const char *key, const char *token, tr_net_options *net, tr_error *error);

#define SET_OPTION {"--set", "NAME=VALUE,...", .help = "Give settings these values, for this run alone"}

#define RECORD_OPTION {"--record", "FILE", .help = "Write a match recording, which \"troupe replay\" plays"}

/// Starts to record a session, unless `path` is NULL.
bool record_match(tr_net *net, const project *project, const char *path, tr_error *error);

/// Finishes the recording, if there is one, and prints why if it is not whole. `net` may be NULL.
bool finish_match(tr_net *net);

/// Plays an online app until it ends or is interrupted. A client whose connection has ended fails with the reason.
bool play_online(tr_app *app, tr_error *error);

/// Prints the summary of `run`, with the session's figures as "net".
bool print_online_summary(FILE *to, tr_app *app, tr_error *error);

/// Stores the path of a program that lies beside this one, or for NULL, of this one.
bool find_program(char path[PATH_MAX], const char *name, tr_error *error);

// ---- serve_matches.c ----

/// Hosts a project's matches until it has drained, which may take `drain` seconds from SIGTERM. Prints its addresses to
/// `out` once it is ready. False if it has logged a failure.
bool host_matches(const project *project, tr_hosting_options options, double drain, FILE *out);

/// As tr_error_print, to the log.
void log_error(const tr_error *error);

// ---- party.c ----

enum { MAX_PARTY = 16 };

/// Options to pass on, which end with NULL. All zero is none.
typedef struct party_words {
    const char *at[2 * MAX_OPTIONS + 1];
    size_t count;
} party_words;

void pass_option(party_words *words, const option *option, const given *given);

typedef struct party {
    const char *game;
    int players;
    party_words for_server, for_players, for_first_player;
} party;

/// Starts a server on loopback and a `troupe join` for each player, and gives the exit status once they have all ended.
int run_party(const party *party);

#endif
