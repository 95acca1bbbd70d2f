// A firing range: the arena's code on an empty floor, with no mode and no bots. One is open at a time.
#ifndef TROUPE_TESTS_ARENA_RANGE_H
#define TROUPE_TESTS_ARENA_RANGE_H

#include "arena.h"

#include "support/test.h"

// Places in the roster.
enum { FLICKER, ANVIL, WREN };

/// Closes the last range, and gives the world of a new one. Its seats are all empty.
tr_world *range_open(void);

/// The same with the data of the game in `folder`.
tr_world *range_open_in(const char *folder);

/// A tr_netsim_options `load`: one more world like the open range's, which has not ticked. Destroy it before the next
/// range is opened.
tr_world *range_load(void *context, tr_error *error);

/// Seats a person, whose player has the seat's number plus one, and gives the hero, which stands at `at` and looks
/// along -z. Even seats are blue.
tr_obj range_hero(int number, int card, tr_vec3 at);

/// A box of the world.
tr_obj range_wall(tr_vec3 center, tr_vec3 size);

void range_run(double seconds);

/// Holds an action, or lets go of it; presses it for one tick; and turns the view to a point.
void range_hold(tr_obj hero, const char *action, float value);
void range_tap(tr_obj hero, const char *action);
void range_aim(tr_obj hero, tr_vec3 point);

/// Queues damage from a seat, or from NO_SEAT, and runs a tick.
void range_hurt(tr_obj target, int amount, int seat);

/// Fills the ultimate's charge, and runs a tick.
void range_charge(tr_obj hero);

/// Points and armour together.
int range_health(tr_obj o);

#endif
