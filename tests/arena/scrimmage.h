// Matches between bots on the real map, watched from outside.
#ifndef TROUPE_TESTS_ARENA_SCRIMMAGE_H
#define TROUPE_TESTS_ARENA_SCRIMMAGE_H

#include "bots/bots.h"

#include "support/test.h"

enum { MOST_CARDS = 4 };

/// For how many seconds a hero may stay within two metres of one place: while it has somewhere to go, and anywhere far
/// from the objective.
static const float STUCK_SECONDS = 5, IDLE_SECONDS = 20;

/// A view that changes its turning by more than this in a tick, in radians a second, has snapped.
static const float MOST_JERK = 4;

typedef struct Watch {
    tr_obj hero;
    tr_vec3 place;
    float held_up, idle;
    bool engaged[SLOT_COUNT];
    float yaw, turn;
} Watch;

typedef struct Scrimmage {
    tr_world *w;
    tr_assets *assets;
    Watch watches[SEAT_COUNT];

    float seconds;
    int uses[MOST_CARDS][SLOT_COUNT];
    float held_up, idle; ///< The longest of any hero.
    tr_vec3 held_up_at, idle_at;
    float jerk; ///< The greatest change of any hero's turning from one tick to the next, in radians a second.
} Scrimmage;

/// Loads a scene, whose path is from the arena's folder, and ticks nothing yet. Nobody takes a seat.
Scrimmage scrimmage_open(const char *scene, uint64_t seed, Difficulty blue, Difficulty red);

/// The same with the data of the game in `folder`.
Scrimmage scrimmage_open_in(const char *folder, const char *scene, uint64_t seed, Difficulty blue, Difficulty red);
void scrimmage_close(Scrimmage *s);

/// Plays until the match is over, or for so many seconds.
void scrimmage_play(Scrimmage *s, float seconds);

/// Fails, with the place, if any hero has been stuck.
void scrimmage_assert_none_stuck(const Scrimmage *s);

/// The kills of a team so far.
int scrimmage_kills(const Scrimmage *s, Team team);

#endif
