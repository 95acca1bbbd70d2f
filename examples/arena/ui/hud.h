// The HUD. It is drawn from whichever world is shown, and so serves a player, a kill cam, a spectator and a recording
// alike. Its parts paint on a sheet that is at least 1280 by 720, whatever the window is.
#ifndef ARENA_HUD_H
#define ARENA_HUD_H

#include "session.h"
#include "ui/palette.h"

/// For the game's `on_cue` and `on_draw`.
void hud_cue(tr_app *app, const tr_world *w, const tr_cue *cue);
void draw_hud(const tr_app *app, const tr_world *w, tr_frame *frame);

typedef struct Hud {
    const tr_app *app;
    const Session *session;
    const tr_world *w; ///< That is shown, which may be a highlight's.
    const Seat *seat;  ///< That is viewed, or NULL.
    Team team;         ///< Whose side the HUD takes.

    tr_frame *frame;
    tr_affine matrix; ///< From the sheet to the screen.
    float width, height;
    tr_vec2 center;
    float opacity; ///< Of all that is painted.
} Hud;

// ---- paint.c ----

Hud open_hud(const tr_app *app, const tr_world *w, tr_frame *frame);

/// A copy that paints so much fainter.
Hud fainter(const Hud *hud, float opacity);

/// Seconds since a step of the app's, or a tick of the world's. Zero is long ago.
float since_step(const Hud *hud, uint64_t step);
float since_tick(const Hud *hud, uint64_t tick);

/// The opacity of what is that old, and shows for so many seconds.
float fade_of(float age, float seconds);

/// Where a point of the world is on the sheet. False if it is behind the camera.
bool project(const Hud *hud, tr_vec3 point, tr_vec2 *at);

void paint_box(const Hud *hud, tr_rect box, float radius, tr_color color);
void paint_outline(const Hud *hud, tr_rect box, float radius, float width, tr_color color);
void paint_disc(const Hud *hud, tr_vec2 center, float radius, tr_color color);
void paint_line(const Hud *hud, tr_vec2 from, tr_vec2 to, float width, tr_color color);
void paint_polygon(const Hud *hud, const tr_vec2 *points, size_t count, tr_color color);

/// Part of a ring, in turns clockwise from the top.
void paint_ring(const Hud *hud, tr_vec2 center, float radius, float width, float from, float turns, tr_color color);

/// A track, filled so far from the left.
void paint_bar(const Hud *hud, tr_rect box, float fraction, tr_color color);

/// Points, and then armour, in cells that each stand for the same amount.
void paint_health(const Hud *hud, tr_rect box, const Health *health, tr_color color);

void paint_icon(const Hud *hud, const char *name, tr_vec2 center, float size, tr_color color);

/// Of the hero at that place in the roster, on a background.
void paint_portrait(const Hud *hud, int hero, tr_rect box, tr_color background);

/// The player's key for an action, on a cap. It gives the cap's width.
float paint_key(const Hud *hud, const char *action, tr_vec2 at, tr_text_align align);

typedef struct Type {
    float size;
    tr_color color; ///< All zero is white.
    tr_text_align align;
    bool bold, loud; ///< The second is bold and slanted.
    bool edged;      ///< For words that have no panel behind them.
} Type;

/// One line, whose middle is at `at.y`. Both give its width.
__attribute__((format(printf, 4, 5))) float paint_text(const Hud *hud, tr_vec2 at, Type type, const char *format, ...);
float text_width(const Hud *hud, Type type, const char *text);

/// Keys with what they do, in a row that is centred on `at`.
typedef struct Hint {
    const char *action, *text;
} Hint;
void paint_hints(const Hud *hud, tr_vec2 at, const Hint *hints, size_t count);

// ---- The parts, each in the file of its name ----

void draw_hero(const Hud *hud);
void draw_markers(const Hud *hud);
void draw_objective(const Hud *hud);
void draw_minimap(const Hud *hud);
void draw_feed(const Hud *hud);
void draw_scoreboard(const Hud *hud, float top);

#endif
