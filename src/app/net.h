// An app that is online: what the loop and the stack of scenes ask of it.
#ifndef TROUPE_APP_NET_H
#define TROUPE_APP_NET_H

#include "net/requests.h"

#include <troupe/app.h>
#include <troupe/online.h>

/// All zero is alone.
typedef struct tr_online {
    tr_app_mode mode;
    tr_net *net;
    tr_world *match;    // the world that the session has, if it is on the stack
    tr_world *stand_in; // or a server's until then
    bool following;     // a client is loading what the server has named
    bool paused;
    uint64_t next_step; // on the clock, for an app that draws no frames
    char ending[640];   // why a client's game is over, once it is
    uint64_t client_id; // of the last session, to come back as the same player
    struct tr_net_overlay *overlay;
} tr_online;

/// Before the game starts: opens the session that the options ask for, if any.
bool tr_online_start(tr_app *app, const tr_app_options *options, tr_error *error);

/// Whether the file at `path` may be loaded as `change` asks. It may have a client leave.
bool tr_online_allows(tr_app *app, const tr_scene_change *change, const char *path, tr_error *error);

/// Whether a scene's name, which is its path from the game's folder, lies within that.
bool tr_stays_inside(const char *name);

/// Before any world is destroyed: brings the session into line with the stack.
void tr_online_follow_stack(tr_app *app);

/// Calls the game's `between_ticks`, in which a rewind of the match is refused.
void tr_online_between_ticks(tr_app *app, tr_world *w);

/// The session's part of a step. `hears` says that the match was on top throughout the step, and `halted` that the game
/// wants no tick of it. Alone, it does nothing.
void tr_online_step(tr_app *app, bool hears, bool halted);

/// How many steps a second the session wants.
double tr_online_rate(const tr_app *app);

/// Sleeps until the next step is due, for an app that has no frames to keep time by. One that is alone does not
/// wait, nor does one whose time a hosting keeps.
void tr_online_await_step(tr_app *app);

// ---- net_overlay.c ----

/// Adds the tool that draws the plots and the notices, unless the app has it.
void tr_net_overlay_add(tr_app *app);

#endif
