// An app on a clock that the test moves, with a record of what its ticks saw.
#ifndef TROUPE_TESTS_APP_RIG_H
#define TROUPE_TESTS_APP_RIG_H

#include "support/test.h"

#include <troupe/troupe.h>

#define SECOND UINT64_C(1000000000)
#define MILLISECOND UINT64_C(1000000)

/// What one tick saw of the first player's "jump", "move" and pointer.
typedef struct seen {
    bool pressed, released, held;
    float move;
    tr_vec2 pointer;
} seen;

enum { RIG_MAX_TICKS = 4096 };

typedef struct rig_state {
    tr_config *config;
    tr_app *app;
    uint64_t now, slept;
    uint64_t tick_cost; ///< How far each tick moves the clock.
    int ticks, presses, releases;
    seen seen[RIG_MAX_TICKS + 1]; ///< By the number of the tick among all that ran, from 1.
} rig_state;
extern rig_state rig;

/// Moves its object right by a unit each tick, and fills in the record.
TR_STRUCT(Runner);

/// Tells `rig.now`, and sleeps by adding to it.
extern const tr_clock rig_clock;

/// Starts a game whose troupe.json has these `settings` after the version, and whose scene.json is one Runner, called
/// "runner". `script` is the text of an input script, or NULL.
tr_app *rig_start(const char *settings, const char *script, tr_app_options options);

/// Runs `count` frames, each `period` after the one before.
void rig_frames(int count, uint64_t period);

/// Runs until the game ends.
void rig_finish(void);

/// The runner's x.
float rig_x(void);

/// Ends the game, if there is one. A cmocka teardown.
int rig_stop(void **state);

#define RIG_TEST(function) cmocka_unit_test_teardown(function, rig_stop)

#endif
