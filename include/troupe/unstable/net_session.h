// Where a session's bytes go, what it predicts wrongly, and what it drops. The calls belong to the thread that has the
// session.
#ifndef TROUPE_UNSTABLE_NET_SESSION_H
#define TROUPE_UNSTABLE_NET_SESSION_H

#include <troupe/net_session.h>

TR_BEGIN_C_

/// What one type has cost.
typedef struct tr_net_traffic {
    const char *name; ///< A type's, or "(objects)" for their names, parents and addressing.
    uint64_t bytes;   ///< Of state and cues, that a server has sent to all or a client has received.
} tr_net_traffic;

/// Writes up to `capacity` of the types that have had traffic, the most first, and returns how many it wrote.
TR_API size_t tr_net_traffic_of(const tr_net *net, tr_net_traffic *types, size_t capacity);

/// Something that a client predicted wrongly.
typedef struct tr_net_miss {
    const char *object;       ///< Its name, or "".
    const char *type, *field; ///< The first that was wrong. With a type of "", `field` says what else was.
    uint64_t count;           ///< Of corrections.
} tr_net_miss;

/// Writes up to `capacity` of the first 32 causes of a client's corrections in this scene, and returns how many it
/// wrote.
TR_API size_t tr_net_misses_of(const tr_net *net, tr_net_miss *misses, size_t capacity);

/// How many datagrams were dropped for one cause.
typedef struct tr_net_drop {
    const char *cause; ///< Such as "forged" or "token_expired".
    uint64_t count;
} tr_net_drop;

/// Writes up to `capacity` of the causes for which the transport drops datagrams, and returns how many it wrote.
TR_API size_t tr_net_drops_of(const tr_net *net, tr_net_drop *drops, size_t capacity);

TR_END_C_

#endif
