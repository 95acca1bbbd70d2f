// What this machine keeps outside the match: no rewind touches it, and nothing in the simulation reads it.
#ifndef ARENA_SESSION_H
#define ARENA_SESSION_H

#include "arena.h"

typedef struct Session {
    tr_obj hero; ///< The local player's, as of the last step.
} Session;

#endif
