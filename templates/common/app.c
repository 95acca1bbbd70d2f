// What lies outside the world: rewinding, quitting, and the words on the screen.
#include "game.h"

static void between_ticks(tr_app *app, tr_world *w) {
    if (tr_app_pressed(app, "quit")) tr_app_quit(app);
}

static void draw_words(tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_vec2 screen = tr_screen_size(frame);
    tr_text_style style = {.screen = true, .size = 28, .align = TR_TEXT_CENTER, .shadow = {0, 1}};
    tr_draw_text(frame, tr_v2(screen.x / 2, 10), tr_format("%d", tr_get_single(w, Score)->points), &style);
    style.size = 10;
    tr_draw_text(frame, tr_v2(screen.x / 2, screen.y - 22), "Arrows move  ·  Hold R to turn back time", &style);
}

TR_GAME(.rewind_action = "rewind", .between_ticks = between_ticks, .on_draw = draw_words);
