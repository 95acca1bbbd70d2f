// Bots that stand in for a game's players in `troupe netsim` and in load tests. A bot runs on the thread that has its
// world.
#ifndef TROUPE_BOT_H
#define TROUPE_BOT_H

#include <troupe/random.h>
#include <troupe/world.h>

TR_BEGIN_C_

/// Gives a client's next input, as player 0's, between ticks. `rng` is its own, and no part of the world.
typedef void tr_bot(tr_world *w, tr_rng *rng);

/// In one source file of a game: TR_BOT(play); names the tr_bot that stands in for its players in tests.
#define TR_BOT(function) \
    __attribute__((constructor)) static void tr_enlist_bot_(void) { \
        tr_register_bot(function); \
    } \
    TR_STATIC_ASSERT_(1, "takes the semicolon")
TR_API void tr_register_bot(tr_bot *bot);

/// Runs the game's bot. With none, it presses and releases the world's declared actions at random, and looks around.
TR_API void tr_bot_play(tr_world *w, tr_rng *rng);

TR_END_C_

#endif
