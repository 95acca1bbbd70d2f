// Playing the platformer inside a test, headless and one step at a time. One game runs at a time.
#ifndef TROUPE_TESTS_EXAMPLES_PLAY_H
#define TROUPE_TESTS_EXAMPLES_PLAY_H

#include <troupe/app.h>

/// Writes a map into the scratch folder, and gives its path. `plan` is a line of characters for each row of tiles:
///
///     # solid    = one-way    H ladder    ^ spikes    / \ slopes    C a solid object    ! a harmful object
///     @ player   w walker     h hopper    f flyer     * gem         + fruit
///     > the exit to the map "next"        X the end of the game
const char *play_map(const char *name, const char *plan);

/// Ends the running game, and starts one on `scene` with the text of an input script. Gives false and an error if it
/// does not start.
bool play_try(const char *scene, const char *script, int threads, tr_error *error);

/// As play_try on one thread, but it fails the test instead.
void play_start(const char *scene, const char *script);

/// Runs steps until `step` has run, and gives the world.
tr_world *play_until(int step);

/// Runs one more step, and gives its number.
int play_step(void);

tr_app *play_app(void);
tr_world *play_world(void);

#endif
