// A match: its plan, its phases, and the two objectives. In the late phase of a server's tick:
//
//     "count_heads" --> "capture", "escort" --> Verdict --> "referee" --> News
//
// A mode only says how its objective stands. The referee alone keeps the clock, and ends the match.
#ifndef ARENA_MATCH_H
#define ARENA_MATCH_H

#include "arena.h"

#include <troupe/motion.h>

/// Practice has no objective, no clock and no end.
TR_ENUM(Mode, MODE_PRACTICE, MODE_CAPTURE, MODE_ESCORT);
TR_ENUM(Difficulty, DIFFICULTY_EASY, DIFFICULTY_NORMAL, DIFFICULTY_HARD);

/// A singleton, which a scene sets: what is played.
TR_STRUCT(Plan,
    (Mode,       mode)
    (Team,       attackers,  .doc = "Of an escort. Red's take the payload along its path backwards")
    (Difficulty, difficulty, .net = true, .init = DIFFICULTY_NORMAL, .doc = "Of the bots")
    (bool,       adjustable, .doc = "The settings \"difficulty\" and \"watch\" apply")
    (tr_name,    next,       .doc = "The scene of the next match. With none, the results stay")
    (bool,       last,       .doc = "The game quits after the results")

    // In seconds.
    (float, setup,        .init = 5, .min = 0)
    (float, online_setup, .init = 15, .min = 0, .doc = "Longer, since there it runs on while people choose heroes")
    (float, time_limit,   .init = 270, .min = 1, .max = 3600, .doc = "Checkpoints add to it")
    (float, max_overtime, .init = 60, .min = 0, .max = 3600)
);

/// The last three follow the end: the banner, the play of the game, and the scoreboard.
TR_ENUM(Phase, PHASE_SETUP, PHASE_PLAY, PHASE_VERDICT, PHASE_BEST_PLAY, PHASE_RESULTS);

TR_ENUM(NewsKind, NEWS_NONE, NEWS_FIGHT, NEWS_POINT_TAKEN, NEWS_CHECKPOINT, NEWS_OVERTIME, NEWS_VERDICT);

/// A queue that nothing drains: peek at it `.after = "referee"`. The team is whose doing it is, or the winners.
TR_STRUCT(News, (NewsKind, kind) (Team, team, .init = TEAM_NONE) (uint32_t, tick));

/// A singleton: how the match stands.
TR_STRUCT(Match,
    (Phase,    phase,    .net = true, .init = PHASE_PLAY)
    (uint16_t, clock,    .net = true, .doc = "Whole seconds that the phase has left, rounded up")
    (bool,     overtime, .net = true)
    (float,    fuse,     .net = true, .step = 1.0 / 128, .doc = "Of overtime: it burns from 1 to 0 while nobody contests")
    (Team,     winners,  .net = true, .init = TEAM_NONE, .doc = "Once it is over, none means a draw")
    (News,     latest,   .net = true)
    (float,    exact_clock)
    (float,    exact_fuse)
    (float,    overtime_spent)
);

/// A singleton: the living heroes at the objective. It is not on the payload, where each change would be a correction.
TR_STRUCT(Contest, (uint8_t, heads[TEAM_COUNT], .net = true) (uint16_t, seats, .doc = "A bit for each"));

/// A queue, which "referee" drains: what the mode makes of this tick.
TR_STRUCT(Verdict,
    (Team,  leaders,    .init = TEAM_NONE, .doc = "Who would win if it ended now")
    (bool,  reached,    .doc = "They have reached their goal, whatever the clock says")
    (bool,  disputed,   .doc = "The others are at the objective, which keeps the match from ending")
    (bool,  decided,    .doc = "It ends now, even in overtime")
    (float, extra_time, .doc = "Seconds for the clock")
);

// ---- In the map. The objective that the plan does not use is deactivated. ----

/// With a Zone, which is a cylinder, and a Replicated. A team takes it by standing on it alone, and wins by owning it
/// for long enough.
TR_STRUCT(CapturePoint,
    (float,   take_seconds,      .init = 7, .min = 0.1, .doc = "For one hero. Up to three are quicker")
    (float,   hold_seconds,      .init = 120, .min = 1, .doc = "To score 100")
    (Team,    owners,            .net = true, .init = TEAM_NONE)
    (Team,    takers,            .net = true, .init = TEAM_NONE)
    (uint8_t, taken,             .net = true, .doc = "In percent, by the takers")
    (uint8_t, score[TEAM_COUNT], .net = true, .doc = "In percent")
    (float,   exact_taken)
    (float,   exact_score[TEAM_COUNT])
);

/// With a Zone, a PathMover whose `rate` is 0, and a Replicated that all predict. It moves while attackers alone are
/// beside it, and rolls back to the last checkpoint when they have long been away.
TR_STRUCT(Payload,
    (uint8_t, checkpoints,   .init = 2, .max = 8, .doc = "Evenly spaced, between the start and the goal")
    (float,   bonus_seconds, .init = 45, .min = 0, .doc = "For reaching one")
    (float,   patience,      .init = 10, .min = 0, .doc = "Seconds before it rolls back")
    (uint8_t, passed,        .net = true)
    (float,   abandoned)
);

/// A box that stands on its object's origin, along the world's axes. It heals its team, and burns the other.
TR_STRUCT(SpawnRoom, (Team, team) (tr_vec3, size, .init = tr_v3(8, 4, 8), .min = 0));

// ---- On the seats ----

enum { NAME_SIZE = 24 };

/// Who a seat's person is.
TR_STRUCT(Badge,
    (char,    name[NAME_SIZE], .net = true)
    (bool,    moderator,       .net = true)
    (bool,    gone,            .net = true, .doc = "It has left in a pause, and so has yet to lose its seat")
    (uint8_t, player)
);

/// A player's command, which gives it a name.
TR_STRUCT(Introduce, (char, name[NAME_SIZE]));

/// A singleton of this machine's: whom its player watches when it has no seat.
TR_STRUCT(Watching, (uint8_t, seat, .init = NO_SEAT));

// ---- Utilities ----

static inline bool match_is_over(const tr_world *w) {
    return tr_get_single(w, Match)->phase > PHASE_PLAY;
}

/// What the teams fight over, in either mode.
typedef struct Objective {
    tr_obj obj; ///< None in a scene that has no objective.
    tr_vec3 position;
    float radius;
    Team holders; ///< Who wins if nothing changes: the point's owners, or the payload's defenders.
    Team owners;  ///< Whose colour it has: the point's owners, or the payload's attackers.
    int heads[TEAM_COUNT];
    float progress; ///< Of the payload, from 0 to 1.
} Objective;
Objective objective_of(const tr_world *w);

/// The seat whose eyes this machine looks through, and its hero: the player's own, or the one who is watched in a kill
/// cam or by a spectator. NULL and none at the title.
const Seat *viewed_seat(const tr_world *w);
tr_obj viewed_hero(const tr_world *w);

/// That of the seat's person or bot. It is good until the world changes.
const char *seat_name(const tr_world *w, int number);

#endif
