// The moderator: a host, or the client whose id a server was given. It can pause the match and remove players. This
// lies outside the world, since a paused world hears nothing.
#ifndef ARENA_MODERATOR_H
#define ARENA_MODERATOR_H

#include "match/match.h"

enum { MOST_BANNED = 64 };

/// A server's. It outlasts the matches.
typedef struct Moderation {
    uint64_t client_id;           ///< The moderator's, or zero if only a host moderates.
    uint64_t banned[MOST_BANNED]; ///< The latest client ids that were kicked, which stay out.
    size_t bans;
} Moderation;

/// On a server, between ticks: carries out the moderator's orders, and ignores everybody else's.
void moderate(tr_net *net, tr_world *match, Moderation *moderation);

/// From the local player: "pause", "resume", "kick PLAYER" or "kick spectators". The server decides whether it counts.
void give_order(tr_net *net, Moderation *moderation, const char *order);

#endif
