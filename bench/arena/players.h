// Stand-ins for people, for the figures that a match between the game's own bots cannot give.
#ifndef TROUPE_BENCH_ARENA_PLAYERS_H
#define TROUPE_BENCH_ARENA_PLAYERS_H

#include "arena.h"

/// Roams the map, turning in every frame, and jumps, fires and uses each ability as often as it can.
void play_rover(tr_world *w, tr_rng *rng);

/// Dodges about near the middle of the map, and fires at its nearest foe as it sees it, edges included.
void play_marksman(tr_world *w, tr_rng *rng);

/// Of the marksmen's bullets: those that hit a hero on their client when they were fired, and those of them that hit
/// the same hero on the server.
typedef struct shot_tally {
    long client_hits, both_hit;
    bool cease_fire;
} shot_tally;
extern shot_tally tally;

#endif
