// The little that the game keeps outside the world, because it has to outlast a rewind or a change of level.
#ifndef PLATFORMER_SESSION_H
#define PLATFORMER_SESSION_H

#include "platformer.h"

// In steps: the wait at the end of a level, before the next one loads or a press of jump counts.
enum { PAUSE = 30 };

static const tr_color WHITE = {1, 1, 1, 1}, GOLD = {1, 0.84f, 0.42f, 1}, AQUA = {0.5f, 0.93f, 0.93f, 1};

// The player as it was in a tick that has been undone.
typedef struct Ghost {
    tr_affine matrix;
    tr_sprite sprite;
} Ghost;
enum { GHOST_COUNT = 5, GHOST_SPACING = 7 };

// What the player brings into a level. Zero hearts means all of them.
TR_STRUCT(Baggage, (int32_t, gems) (int32_t, gems_total) (int32_t, hearts));

// What a saved game holds besides the world.
TR_STRUCT(Progress, (tr_name, first_level) (Baggage, baggage));

// The one slot that the game saves to.
#define SLOT "quick"

typedef struct Session {
    Progress progress;
    int stopped;   // the steps since the level had an outcome
    int rewound;   // the ticks undone since rewind was pressed
    float haze;    // from 0 to 1: how much the picture shows a rewind
    float curtain; // from 0 to 1: how dark it is, between levels
    Ghost ghosts[GHOST_COUNT];
    char notice[16];   // what came of a quick save or load
    float notice_life; // in seconds
} Session;

// In the game's font, in screen space.
void draw_centered(tr_frame *frame, const char *text, float y, float scale, tr_color color);

void draw_hud(tr_app *app, const tr_world *w, tr_frame *frame);

#endif
