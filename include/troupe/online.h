// An app as a server or a client. `troupe serve`, `host` and `join` need none of this: it is for a game that hosts and
// joins from its own menu, or that starts otherwise when it is online.
//
// The scene at the bottom of the stack is the match. The server chooses it, and its clients follow. A scene that is
// pushed is this machine's alone, and the match goes on beneath it. A server that pauses or skips a tick stops the
// match for all, and a client cannot. Everything here belongs to the app's thread.
#ifndef TROUPE_ONLINE_H
#define TROUPE_ONLINE_H

#include <troupe/game.h>
#include <troupe/observers.h>

TR_BEGIN_C_

/// The part that an app has in a match.
typedef enum tr_app_mode {
    TR_APP_ALONE,
    TR_APP_HOST,   ///< A server at which player 0 plays.
    TR_APP_SERVER, ///< A dedicated one.
    TR_APP_CLIENT, ///< From the first attempt to connect until it leaves, even if the connection has ended.
} tr_app_mode;

/// It is known in `on_start`, and in the `on_load` of a match.
TR_API tr_app_mode tr_app_mode_of(const tr_app *app);

/// The session, for its status and statistics, or NULL when alone. The app owns and ticks it.
TR_API tr_net *tr_app_net(const tr_app *app);

/// Shows or hides the plots of the connection, as F3 does.
TR_API void tr_app_show_net_overlay(tr_app *app, bool shown);

/// The world of the highlight that is shown and heard in place of the match, or NULL. The app owns it. It comes to
/// `on_load`, `on_draw` and `on_cue` too, and the player's input still goes to the match.
TR_API tr_world *tr_app_highlight(const tr_app *app);

/// Ends that highlight, if there is one. From `between_ticks` or your own loop.
TR_API void tr_app_skip_highlight(tr_app *app);

/// From `between_ticks`, or a sink of the log: on a server of many matches, the number of the one that this thread is
/// running. Otherwise zero.
TR_API uint64_t tr_hosted_match(void);

// ---- From `on_start`, `between_ticks` or your own loop ----
// In the options, `clock` defaults to the app's, `build` to the game's id with a hash of its code and troupe's
// version, and `max_clients` and `rollback` to what that says. Each gives false and an error if it cannot start, and
// the app then runs on as it was.

/// Starts a match, in place of all scenes. It is `scene`, which must lie in the game's folder; or if that is NULL, the
/// scene at the bottom, anew.
TR_API bool tr_app_serve(tr_app *app, const tr_net_options *options, tr_error *error);

/// Starts to connect, by default under the `client_id` that it last had. The running scene goes on until the server
/// names its own. If the connection fails or ends, the next `between_ticks` finds TR_NET_ENDED and may leave. Otherwise
/// a window says why, and an app with none ends with that failure.
TR_API bool tr_app_join(tr_app *app, const tr_net_options *options, tr_error *error);

/// Says goodbye, and goes on alone in the world as it is, so a switch should follow. A client also leaves by a switch
/// that clears the stack from a pushed scene, and by any switch once its connection has ended.
TR_API void tr_app_leave(tr_app *app);

TR_END_C_

#endif
