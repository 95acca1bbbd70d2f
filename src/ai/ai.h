// What the files of this layer share: taking turns within a budget, and lines of sight.
#ifndef TROUPE_AI_AI_H
#define TROUPE_AI_AI_H

#include "base/array.h"
#include "world/puppet.h"

#include <troupe/ai.h>

// ---- turns.c ----

typedef struct tr_ai_turn {
    uint64_t due;
    tr_obj obj;
} tr_ai_turn;

typedef TR_ARRAY(tr_ai_turn) tr_ai_turns;

/// Puts first those that have waited longest.
void tr_ai_sort_turns(tr_ai_turns *turns);

/// So many seconds in ticks, and at least one.
uint64_t tr_ai_ticks(const tr_world *w, float seconds);

/// The tick of the object's next turn. Those that share an interval are spread evenly over it.
uint64_t tr_ai_next_turn(const tr_world *w, tr_obj o, float interval);

// ---- senses.c ----

/// Whether senses on `o` would have a clear line between two points. `body` does not block it.
bool tr_ai_is_clear(const tr_world *w, tr_obj o, const tr_senses *senses, tr_vec3 from, tr_vec3 to, tr_obj body);

/// Of length one.
tr_vec3 tr_ai_facing(const tr_world *w, tr_obj o, const tr_senses *senses);

// ---- targets.c, influence.c ----

const tr_percept *tr_ai_target(const tr_world *w, tr_obj o, tr_name name);

/// The first active one of that name, or NULL.
const tr_influence_map *tr_ai_influence_map(const tr_world *w, tr_name name);

#endif
