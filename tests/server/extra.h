// Extras: clients that cost a server all that real ones do, and their own machine next to nothing. One shakes hands,
// acknowledges each snapshot and sends a frame of scripted input in each tick, but has no world and decodes no state.
#ifndef TROUPE_TESTS_SERVER_EXTRA_H
#define TROUPE_TESTS_SERVER_EXTRA_H

#include <troupe/net_session.h>

/// It is a session like any other, which tr_net_tick runs. Its `frames` are the snapshots that it has had whole, and
/// its `starved` those for which its input was late. It turns about, and presses and releases the `actions` at random,
/// which end with NULL. The process must have the types of the server's game.
tr_net *extra_join(const tr_net_options *options, const char *const *actions, uint64_t seed, tr_error *error);

#endif
