// A game with no TR_GAME, whose hooks ask for whatever change the test orders.
#ifndef TROUPE_TESTS_APP_THEATRE_H
#define TROUPE_TESTS_APP_THEATRE_H

#include "app/rig.h"
#include "support/log.h"

/// An input command. A system passes it on through its command term, and a hook, if `by_hook`, through the world.
TR_STRUCT(Order, (tr_change_kind, kind) (tr_name, name) (bool, background) (bool, clear_stack) (bool, by_hook));

/// Takes the orders, and counts the ticks and the failures that its world has had.
TR_STRUCT(Usher, (int32_t, ticks) (int32_t, failures) (tr_change_kind, failed) (tr_name, failed_name));

/// Writes game/NAME.json: an usher called NAME, then `more` objects unless that is NULL.
void write_hall(const char *name, const char *more);

/// Writes game/NAME.json with one bare object called NAME, to be added to a hall.
void write_wing(const char *name);

/// Starts on game/`first`.json, headless, with a history and with saved games in the scratch folder's "saves".
tr_app *open_theatre(const char *first, const char *script, tr_app_options options);

/// Sends an order to the next tick: order(TR_CHANGE_PUSH, "menu.json", .by_hook = true).
#define order(what, ...) ORDER_(what, __VA_ARGS__, )
#define ORDER_(what, text, ...) tr_input_send(top(), 0, Order, .kind = what, .name = tr_intern(text), __VA_ARGS__)

/// Orders, and runs the step.
#define act(...) (order(__VA_ARGS__), steps(1))

static inline tr_world *top(void) {
    return tr_app_world(rig.app);
}

/// Each a tick's length after the one before.
static inline void steps(int count) {
    rig_frames(count, SECOND / 60);
}

static inline bool has(const char *name) {
    return tr_alive(top(), tr_find(top(), name));
}

/// That of the running world.
const Usher *usher(void);

/// The running file's name.
const char *running_file(void);

/// Makes a change from outside the world, and fails the test if that fails.
void change(tr_change_kind kind, const char *name);

#endif
