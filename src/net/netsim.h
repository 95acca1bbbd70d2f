// A simulated game, for the engine's own tests to reach into.
#ifndef TROUPE_NET_NETSIM_H
#define TROUPE_NET_NETSIM_H

#include "net/session.h"

#include <troupe/unstable/netsim.h>

/// A server or a client. Times are the simulation's, in nanoseconds.
typedef struct tr_machine {
    tr_netsim *sim;
    tr_world *w;
    tr_net *net;                             // NULL while it is gone
    tr_socket *socket;                       // the session's
    tr_rng rng;                              // its bot's
    double rate;                             // of its clock
    uint64_t due;                            // its next step
    uint64_t mended;                         // when its link is, or zero
    tr_net_stats counted, counted_by_server; // as the report last had them
} tr_machine;

struct tr_netsim {
    tr_netsim_options options;
    tr_link_profile link;
    tr_network *network;
    tr_token_key key;
    uint64_t now;
    tr_rng rng; // the faults'
    bool reporting;
    TR_ARRAY(tr_machine) machines; // the server first
    tr_error failure;              // why a client last failed to come back
    tr_error desync;               // the first among peers, which coming back would hide

    tr_netsim_report report; // with traffic as totals
    TR_ARRAY(float) tick_ms;
};

/// Closes a client with no goodbye. It joins again after so many seconds.
void tr_netsim_vanish(tr_netsim *sim, int client, double seconds);

#endif
