// The menus. Each is a scene of widgets that is pushed over the match, and so is this machine's alone.
#ifndef ARENA_MENUS_H
#define ARENA_MENUS_H

#include "session.h"

TR_ENUM(Deed, DEED_NONE, DEED_PLAY, DEED_WATCH, DEED_HOST, DEED_JOIN, DEED_SPECTATE, DEED_LEAVE, DEED_CHANGE_HERO,
        DEED_CHOOSE_HERO, DEED_PAUSE, DEED_KICK, DEED_KICK_SPECTATORS);

/// On a button that does what no world can: it is carried out after the tick in which it was pressed.
TR_STRUCT(Errand, (Deed, deed) (int32_t, number, .doc = "A hero or a player"));

// ---- menus.c ----

void open_page(tr_app *app, const char *scene);

/// Once a step.
void run_menus(tr_app *app);

// ---- pages.c ----

/// Adds to a page that is being loaded what its file cannot have: the heroes, the career, the players.
void fill_page(const tr_app *app, tr_world *w);

/// Once a step, for the one on top.
void refresh_page(const tr_app *app, tr_world *w);

#endif
