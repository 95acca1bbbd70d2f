// The whole game in apps, with its own menus and callbacks, on a bare map with two seats a side and no bots' heroes.
// Apps that are online talk over loopback, on a clock of the test's.
#ifndef TROUPE_TESTS_ARENA_LOBBY_H
#define TROUPE_TESTS_ARENA_LOBBY_H

#include "session.h"

#include "support/test.h"

/// Starts an app. `script` is the text of an input script, or NULL.
tr_app *lobby_start(const char *script, tr_app_options options);

/// Runs a step of every app, so many times; and one that draws a frame too.
void lobby_run(int steps);
void lobby_draw(void);

/// Presses the widget of that name in the app's top scene, and lets that take effect.
void lobby_press(tr_app *app, const char *widget);

/// Taps an action, likewise.
void lobby_tap(tr_app *app, const char *action);

/// On a machine that has authority: one seat's hero kills another's in the next step.
void lobby_kill(tr_app *app, int killer, int victim);

void lobby_quit(tr_app *app);

/// Ends all apps. A cmocka teardown.
int lobby_close(void **state);

#define LOBBY_TEST(function) cmocka_unit_test_teardown(function, lobby_close)

#endif
