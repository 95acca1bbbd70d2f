// A bot that plays the platformer as a restless person would. It follows a known route through each level, leaves it
// to try things at random, often dies of that, and then rewinds or starts the level again.
#ifndef TROUPE_BENCH_REPLAY_BOT_H
#define TROUPE_BENCH_REPLAY_BOT_H

#include <troupe/troupe.h>

enum { LEVELS = 2, LONGEST_ROUTE = 4096 };

typedef enum bot_mood { FOLLOWING, STRAYING, REWINDING } bot_mood;

typedef struct bot {
    unsigned char routes[LEVELS][LONGEST_ROUTE]; ///< For each tick, a bit for each key.
    tr_rng rng;
    bot_mood mood;
    int steps_left, waited;
    uint64_t strayed_at;
    unsigned keys;
    tr_vec2 mouse; ///< From the middle of the picture, in tiles.
    int deaths, restarts, levels_finished;
} bot;

/// Reads the routes from the input scripts level1.input and level2.input in `folder`.
bool bot_start(bot *bot, const char *folder, uint64_t seed, tr_error *error);

/// Sets the keys for the next step; with `mouse`, the pointer too.
void bot_play(bot *bot, tr_app *app, bool mouse);

#endif
