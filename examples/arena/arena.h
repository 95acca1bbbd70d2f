// What every part of the arena shares. The game keeps five rules, which docs/arena.md teaches:
//
//   1. A component is data. It has no hooks, but for the one that draws the scenery.
//   2. A system has no state, and calls no other system.
//   3. What two systems share is a utility: a small function that reads little and changes nothing.
//   4. A big side effect is put on a queue, and happens in the one system that drains it.
//   5. The server and the clients run different groups of systems:
//
//        no group       What a client predicts: steering, Statescript, projectiles.
//        "server"       What it must not decide: seats, health, death, bots, the mode.
//        "client"       What is only seen and heard. It runs for puppets too, and in kill cams.
//
// All that is `.net` costs bandwidth in each tick in which it changes. So a float has a `.step`, a clock is sent as
// whole seconds, and what a client can work out is not sent.
#ifndef ARENA_H
#define ARENA_H

#include "combat/combat.h"
#include "combat/seats.h"
#include "heroes/heroes.h"

#endif
