// What this machine keeps outside the match: no rewind touches it, and nothing in the simulation reads it.
#ifndef ARENA_SESSION_H
#define ARENA_SESSION_H

#include "match/career.h"
#include "match/moderator.h"

#define TITLE_SCENE "ui/title.json"

/// What the HUD has heard of in cues. Each is the app's step in which it happened, or zero.
typedef struct Feedback {
    uint64_t hit, mended, hurt;
    bool critical, fatal;          ///< Of that hit.
    uint64_t struck[SEAT_COUNT];   ///< When the viewed hero last hurt each seat's,
    uint64_t attacked[SEAT_COUNT]; ///< and was hurt by it.
} Feedback;

/// What starts anew with each match.
typedef struct Visit {
    tr_obj hero;     ///< The local player's, as of the last step.
    uint64_t seated; ///< The step in which that player got a seat, or zero.
    bool offered;    ///< The heroes have been shown.
    bool over;
    Career before;
    Feedback feedback;
} Visit;

typedef struct Session {
    Visit visit;
    Ledger ledger;
    Moderation moderation;

    bool watches;                ///< The player leaves its matches to the bots.
    bool from_menu;              ///< It chose to play at the title, and not on the command line.
    bool drawn;                  ///< Somebody is looking.
    bool captured;               ///< The pointer is.
    int choice;                  ///< The hero that it last chose, or -1.
    int matches;                 ///< That have ended.
    char notice[TR_FORMAT_SIZE]; ///< Why the last game ended, or could not start.

    uint32_t earned;     ///< A bit for each achievement that the player has been told of.
    int award;           ///< The latest of those,
    uint64_t award_step; ///< and when.
} Session;

/// The world at the bottom of the stack: a match, or the title, behind which bots play one.
static inline tr_world *match_of(const tr_app *app) {
    return tr_app_world_at(app, 0);
}

static inline bool is_title(const tr_world *w) {
    return tr_alive(w, tr_find(w, "title"));
}

/// Whether `w` only fills the time until a server has named its scene.
static inline bool is_connecting(const tr_app *app, const tr_world *w) {
    return tr_app_mode_of(app) == TR_APP_CLIENT && !tr_is_online(w);
}

/// By a moderator.
static inline bool is_paused(const tr_app *app) {
    return tr_app_net(app) && tr_net_status_of(tr_app_net(app)).paused;
}

/// The local player's, or NULL for a spectator, on a dedicated server, and while a client connects.
const Seat *own_seat(const tr_app *app);

/// The scene that the setting "mode" names.
const char *chosen_scene(const tr_app *app);

#endif
