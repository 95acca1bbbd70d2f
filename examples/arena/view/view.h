// What a player sees and hears of the match, but for the HUD. In the match's own world that is only the camera, and the
// server's choice of who speaks. All the art is in a second world, which scenery.h describes.
#ifndef ARENA_VIEW_H
#define ARENA_VIEW_H

#include "arena.h"

/// On the camera, which "follow_hero" moves. It brings the scenery into any 3D view of its world, the editor's too.
TR_STRUCT(Viewpoint,
    (float,   field_of_view, .init = 1.2f, .min = 0.1, .max = 3)
    (tr_obj,  hero,          .unsaved = true, .doc = "As of the last tick")
    (int16_t, health,        .unsaved = true)
    (float,   falling,       .unsaved = true, .doc = "How fast the hero was")
    (float,   dip,           .unsaved = true, .doc = "How far a landing has bent its knees")
    (float,   dip_speed,     .unsaved = true)
);

/// What can be said, from the least important to the most. The first four are heroes', and the rest the announcer's.
TR_ENUM(Line, LINE_BOAST, LINE_HELP, LINE_DYING, LINE_ULTIMATE, LINE_FIGHT, LINE_CHECKPOINT, LINE_POINT_TAKEN,
        LINE_POINT_LOST, LINE_OVERTIME, LINE_DRAW, LINE_DEFEAT, LINE_VICTORY);

/// A cue, from a hero or else from the announcer.
TR_STRUCT(VoiceLine, (Line, line) (Team, audience, .init = TEAM_NONE, .doc = "None is everybody"));

/// For the game's `on_cue`. Nothing is loaded or simulated until a world is first drawn.
void view_cue(tr_app *app, const tr_world *w, const tr_cue *cue);

/// The words that are being spoken, or NULL.
const char *view_subtitle(const tr_world *w);

#endif
