// The colours and pictures that the HUD and the menus share. page.json has the widgets' own theme.
#ifndef ARENA_PALETTE_H
#define ARENA_PALETTE_H

#include "arena.h"

static const tr_color UI_WHITE = {1, 1, 1, 1}, UI_MUTED = {0.68f, 0.74f, 0.84f, 1}, UI_INK = {0.04f, 0.06f, 0.11f, 1};
static const tr_color UI_PANEL = {0.04f, 0.06f, 0.11f, 0.78f};
static const tr_color UI_GOLD = {1, 0.76f, 0.29f, 1}, UI_GREEN = {0.45f, 0.93f, 0.6f, 1};
static const tr_color UI_BLUE = {0.23f, 0.63f, 1, 1}, UI_RED = {1, 0.33f, 0.27f, 1};

static inline tr_color ui_team_color(Team team) {
    return team == TEAM_BLUE ? UI_BLUE : team == TEAM_RED ? UI_RED : UI_WHITE;
}

/// That colour, so far towards the ink.
static inline tr_color dimmed(tr_color color, float amount) {
    return tr_color_lerp(color, UI_INK, amount);
}

/// A white picture, which icons.py draws.
static inline tr_texture icon_at(const char *name) {
    return tr_texture_at(tr_format("ui/icons/%s.png", name));
}

static inline tr_texture portrait_of(const HeroCard *card) {
    return tr_texture_at(tr_format("assets/portraits/%s.png", tr_name_text(card->look)));
}

/// What a team is to do.
const char *mission_of(const tr_world *w, Team team);

#endif
