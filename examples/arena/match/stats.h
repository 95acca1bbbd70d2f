// What is written down about a match: each seat's figures, the latest kills, and its best play.
#ifndef ARENA_STATS_H
#define ARENA_STATS_H

#include "match/match.h"

TR_STRUCT(Figures,
    (int32_t, kills,             .min = 0)
    (int32_t, assists,           .min = 0)
    (int32_t, deaths,            .min = 0)
    (int32_t, damage,            .min = 0, .doc = "To the other team's heroes")
    (int32_t, healing,           .min = 0, .doc = "Of other heroes")
    (int32_t, blocked,           .min = 0, .doc = "What its barriers and turrets have taken")
    (int32_t, objective_seconds, .min = 0)
    (int32_t, critical_kills,    .min = 0)
    (int32_t, ultimate_kills,    .min = 0)
    (int32_t, best_streak,       .min = 0, .doc = "The most kills in one life")
    (int32_t, best_spree,        .min = 0, .doc = "The most kills in quick succession")
);

/// On each seat. It starts from nothing whenever another player sits there.
TR_STRUCT(Stats,
    (Figures,  shown,       .net = true, .doc = "Up to half a second old, which saves bandwidth")
    (Figures,  exact)
    (float,    at_objective, .doc = "Seconds")
    (int32_t,  streak)
    (int32_t,  spree)
    (int32_t,  spree_worth)
    (uint64_t, last_kill,   .doc = "Its tick")
);

/// On each seat: the kill cam that its player is due.
TR_STRUCT(KillCam, (uint64_t, tick, .doc = "Of the death, or zero") (uint8_t, killer, .doc = "A player"));

/// The heroes are places in the roster. The killer is NO_SEAT where the map or the victim itself did it.
TR_STRUCT(Kill,
    (uint32_t,    tick, .doc = "Zero for none")
    (uint8_t,     killer)
    (uint8_t,     killer_hero)
    (uint8_t,     victim)
    (uint8_t,     victim_hero)
    (uint16_t,    assists)
    (AbilitySlot, ability)
    (bool,        critical)
);

/// A singleton: a ring of the latest, so that a kill changes one of them.
enum { FEED_SIZE = 6 };
TR_STRUCT(KillFeed, (Kill, kills[FEED_SIZE], .net = true) (uint32_t, count, .net = true));

/// A singleton: the spree that has been worth the most.
TR_STRUCT(BestPlay,
    (uint8_t,  seat,   .net = true, .init = NO_SEAT)
    (uint8_t,  player, .net = true)
    (uint8_t,  hero,   .net = true)
    (uint8_t,  kills,  .net = true)
    (int32_t,  worth)
    (uint64_t, tick,   .doc = "Of its last kill")
    (bool,     shown)
);

/// The seconds of it that are shown, around that tick.
enum { BEST_PLAY_BEFORE = 8, BEST_PLAY_AFTER = 2 };

/// The kill that is so many back from the latest, or NULL.
static inline const Kill *kill_before(const KillFeed *feed, uint32_t back) {
    return back < FEED_SIZE && back < feed->count ? &feed->kills[(feed->count - 1 - back) % FEED_SIZE] : NULL;
}

#endif
