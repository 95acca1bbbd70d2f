// The viewer: an app that plays a recording in place of its game.
#ifndef TROUPE_APP_VIEWER_H
#define TROUPE_APP_VIEWER_H

#include "app/app.h"

#include <troupe/unstable/match_recording.h>

enum { TR_TIMELINE_CELLS = 512 };

/// What happened in a stretch of the recording.
enum { TR_CELL_REWOUND = 1, TR_CELL_REPLACED = 2 };

typedef struct tr_viewer {
    // It has the first two, or else the third.
    const tr_recording *recording;
    tr_replay *replay;
    tr_match_replay *match;

    const tr_recording_info *info;
    const char *parting; // as a tr_parting's text
    uint64_t step, last_step;
    double dt;
    char told[sizeof((tr_parting *)0)->text]; // of the parting, to the log

    // What the game's start had made. The top world is lent to the replay.
    tr_level own_level;
    TR_ARRAY(tr_level) own_beneath;
    void *own_state;

    bool paused, backwards, hidden;
    double speed;
    uint64_t wanted;   // the step that this frame's keys have asked for
    tr_control repeat; // a key that is held, or zero
    uint64_t repeat_at;
    bool clicked, dragging;
    float bar_top; // as a fraction of the picture's height
    unsigned char cells[TR_TIMELINE_CELLS];
} tr_viewer;

/// One step's worth of time has passed.
void tr_viewer_step(tr_app *app);

/// Gives the app its own levels back.
void tr_viewer_end(tr_app *app);

/// As tr_app_seek, but a failure ends the app.
void tr_viewer_go(tr_app *app, uint64_t step);

// ---- viewer_keys.c ----

/// Takes the window's events, and does what they ask.
void tr_viewer_poll(tr_app *app);

// ---- timeline.c ----

/// The bar leaves this much of the picture's width free at each side.
#define TR_TIMELINE_MARGIN 0.02f

void tr_timeline_survey(tr_viewer *viewer);
void tr_timeline_survey_match(tr_viewer *viewer, const tr_match_recording *match);

/// Into a frame whose screen space counts real pixels.
void tr_timeline_draw(tr_viewer *viewer, tr_frame *frame);

#endif
