// A walk of random operations, rewinds, restores and loads, each checked against the model.
#ifndef TROUPE_TESTS_CORE_WALK_H
#define TROUPE_TESTS_CORE_WALK_H

#include <stdint.h>

enum { WALK_MAX_STEPS = 2000 };

typedef struct walk walk;

walk *walk_begin(uint64_t seed);

// Chooses the steps from here on.
void walk_reseed(walk *r, uint64_t seed);

void walk_step(walk *r);

// The twin has no history, draws nothing, has no Glow, is never looked at, and takes the straight way here.
void walk_compare_with_twin(walk *r);

// Checks the end of the world too, and frees the walk.
void walk_end(walk *r);

#endif
