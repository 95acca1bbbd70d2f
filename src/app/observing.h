// Watching a match in an app: what the loop, the display and the viewer ask of that.
#ifndef TROUPE_APP_OBSERVING_H
#define TROUPE_APP_OBSERVING_H

#include "app/app.h"

/// Loads the scene that a server or a recording names, as a client would, and puts it on no stack.
bool tr_level_of_match(tr_app *app, const char *name, tr_level *level, tr_error *error);

/// Makes or frees the highlight's world, as the session needs.
void tr_app_follow_highlight(tr_app *app);

/// Alone: before and after a tick of the top world. It is filmed if it is the match, and anybody may be watching.
void tr_app_prepare_filming(tr_app *app);
void tr_app_film(tr_app *app);

/// Drops that film and its highlight, before their world ends or the types change.
void tr_app_stop_filming(tr_app *app);

/// As tr_app_level, but a highlight stands for the match: it is what is seen and heard.
tr_level *tr_app_shown_level(tr_app *app, size_t depth);

/// The next player after the watched one who controls something there.
int tr_next_watched(const tr_world *w);

/// Has a spectator ask for that player.
void tr_app_watch_next(tr_app *app);

#endif
