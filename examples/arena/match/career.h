// A player's progress over all its matches. It is this machine's alone: no simulation reads it, and no server trusts
// it.
#ifndef ARENA_CAREER_H
#define ARENA_CAREER_H

#include "match/stats.h"

/// What career.json holds. Experience, levels and achievements all follow from it, and so cannot be lost apart.
TR_STRUCT(Career,
    (Figures, figures)
    (int32_t, matches,      .min = 0, .doc = "Played to their end")
    (int32_t, capture_wins, .min = 0)
    (int32_t, escort_wins,  .min = 0)
    (int32_t, hard_wins,    .min = 0, .doc = "With the bots on hard")
    (int32_t, best_plays,   .min = 0)
);

/// A career while the game runs. What is new is kept apart, and added to whatever the file holds by the time that it is
/// saved: so two running copies both count.
typedef struct Ledger {
    Career saved, unsaved;
    Figures counted; ///< Of this match.
    bool concluded;  ///< Its outcome is counted too.
} Ledger;

void open_ledger(const tr_app *app, Ledger *ledger);

/// Counts what the local player has done since the last call. Zero `counted` and `concluded` for another match.
void count_match(Ledger *ledger, const tr_world *match);

/// What cannot be saved is logged, and is tried again the next time.
void save_ledger(tr_app *app, Ledger *ledger);

/// The saved and the unsaved together.
Career career_of(const Ledger *ledger);

typedef struct Rank {
    int64_t experience;
    int level;      ///< From 1.
    float progress; ///< To the next.
} Rank;
Rank rank_of(const Career *career);

typedef struct Achievement {
    const char *title, *description;
    int32_t count, goal; ///< It is earned once the first reaches the second.
} Achievement;

enum { ACHIEVEMENT_COUNT = 12 };
Achievement achievement_of(const Career *career, int index);

#endif
