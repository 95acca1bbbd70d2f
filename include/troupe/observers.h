// Watching a match: kill cams and other highlights, spectators, and match recordings. See docs/observers.md.
//
//     if (hero->health <= 0) tr_show_kill_cam(w, tr_player_of(w, o), hero->last_hit_by);
//
// All three show the server's state in a client's world that predicts nothing. A game's "client" code runs there as for
// a player, and tr_local_player gives the one who is watched. Each call belongs to the thread that has the world.
#ifndef TROUPE_OBSERVERS_H
#define TROUPE_OBSERVERS_H

#include <troupe/net_session.h>
#include <troupe/recording.h>

TR_BEGIN_C_

/// Who looks at a world.
typedef enum tr_audience {
    TR_AUDIENCE_PLAYER, ///< The world is played in, or is a server's.
    TR_AUDIENCE_SPECTATOR,
    TR_AUDIENCE_HIGHLIGHT,
    TR_AUDIENCE_RECORDING,
} tr_audience;

/// Whom a world is shown to: for a HUD that says "kill cam", or a camera that only spectators may fly.
TR_API tr_audience tr_audience_of(const tr_world *w);

// ---- Highlights ----
// A server's code asks for them, or that of an app which runs alone, from a hook, a system that has the world, or
// between ticks. Elsewhere the calls do nothing. The app plays them in a second world, over the match, and then goes
// back.

/// In one source file of a game that shows any: TR_HIGHLIGHTS(600); has its servers keep so many seconds for them.
#define TR_HIGHLIGHTS(seconds) \
    __attribute__((constructor)) static void tr_enlist_highlights_(void) { \
        tr_register_highlights(seconds); \
    } \
    TR_STATIC_ASSERT_(1, "takes the semicolon")
TR_API void tr_register_highlights(float seconds);

/// What a highlight shows beyond what its viewer may see anyway.
typedef enum tr_reveal {
    /// The objects that the watched player controls, and what it saw that the viewer's teams may see. No owner's
    /// fields.
    TR_REVEAL_PLAYER,
    TR_REVEAL_SEEN, ///< All that the watched player was sent: its team's secrets, and its own fields.
    TR_REVEAL_ALL,
} tr_reveal;

/// Zero means the default.
typedef struct tr_highlight {
    int to;        ///< A player, or TR_EVERYONE.
    int player;    ///< Who is watched.
    uint64_t tick; ///< What tr_tick_count gave at the moment to show: now.
    float before;  ///< Seconds before that moment: 4. It is cut to what the server has kept of this scene.
    float after;   ///< And after it, which may be yet to come: none.
    tr_reveal reveals;
} tr_highlight;

/// It takes the place of any that its viewers are watching.
TR_API void tr_show_highlight(tr_world *w, const tr_highlight *highlight);

/// Shows `victim` the last four seconds and the next half, as `killer` saw them.
TR_API void tr_show_kill_cam(tr_world *w, int victim, int killer);

/// Ends the highlight of a player, or of TR_EVERYONE.
TR_API void tr_stop_highlight(tr_world *w, int to);

/// Whether this machine has a highlight to show.
typedef enum tr_highlight_state { TR_HIGHLIGHT_NONE, TR_HIGHLIGHT_READY, TR_HIGHLIGHT_PLAYING } tr_highlight_state;

/// For a loop of your own, after each tr_net_tick. Unless one is playing, the session has let go of its world.
TR_API tr_highlight_state tr_net_highlight(const tr_net *net);

/// Gives one that is ready a freshly loaded world of the match's scene, which the caller keeps and tr_net_tick then
/// ticks too. NULL skips it, ready or playing.
TR_API void tr_net_play_highlight(tr_net *net, tr_world *w);

// ---- Spectators. tr_net_options has how to be one, and how many a server admits. ----

/// One who asks to watch. It lasts for the call of the rule.
typedef struct tr_spectator {
    uint64_t client_id;
    const uint8_t *user_data; ///< The TR_TOKEN_USER_DATA_SIZE bytes of its token.
    tr_spectating wants;
    int player;
} tr_spectator;

/// Gives whether the spectator may have what it wants.
typedef bool tr_spectator_rule(void *context, const tr_spectator *spectator);

/// On a server: `rule` is asked whether each spectator may come, and may change what it sees. Those who are there
/// already are sent away if it says no. NULL, as at first, allows all.
TR_API void tr_net_set_spectator_rule(tr_net *net, tr_spectator_rule *rule, void *context);

/// From a spectator: asks to see something else. If the server agrees, tr_local_player follows with the picture.
TR_API void tr_net_spectate(tr_net *net, tr_spectating wants, int player);

// ---- Match recordings ----
// They hold what was replicated, and not the input, so they play after the game's rules and structs have changed.

/// Records from the next tick on: all of the match on a server, and elsewhere what this machine is sent. The options'
/// intervals play no part. False and an error if the file cannot be made. A later failure, as on a full disk, is logged
/// and the game goes on; what was written still plays.
TR_API bool tr_net_record(tr_net *net, const tr_recorder_options *options, tr_error *error);

/// Finishes the recording, if there is one, as tr_net_close would. False and an error unless all was written.
TR_API bool tr_net_stop_recording(tr_net *net, tr_error *error);

TR_END_C_

#endif
