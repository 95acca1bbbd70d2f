// The shapes and words that the HUD is made of.
#include "ui/hud.h"

#include <stdarg.h>
#include <stdio.h>

enum { HEALTH_CELL = 25 };
static const float SHEET_WIDTH = 1280, SHEET_HEIGHT = 720, LONG_AGO = 1e6f;

Hud open_hud(const tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_vec2 screen = tr_screen_size(frame);
    const float scale = tr_max(tr_min(screen.x / SHEET_WIDTH, screen.y / SHEET_HEIGHT), 1e-6f);
    const Seat *seat = viewed_seat(w);
    return (Hud){.app = app,
                 .session = tr_app_state(app),
                 .w = w,
                 .seat = seat,
                 .team = seat ? seat->team : TEAM_BLUE,
                 .frame = frame,
                 .matrix = tr_affine_compose(tr_v3(0, 0, 0), tr_quat_identity(), tr_v3(scale, scale, 1)),
                 .width = screen.x / scale,
                 .height = screen.y / scale,
                 .center = tr_vec2_scale(screen, 0.5f / scale),
                 .opacity = 1};
}

Hud fainter(const Hud *hud, float opacity) {
    Hud copy = *hud;
    copy.opacity *= tr_clamp(opacity, 0, 1);
    return copy;
}

float since_step(const Hud *hud, uint64_t step) {
    return step ? (float)(tr_app_steps(hud->app) - step) * tr_dt(hud->w) : LONG_AGO;
}

float since_tick(const Hud *hud, uint64_t tick) {
    return tick ? tr_max((float)((double)tr_tick_count(hud->w) - (double)tick) * tr_dt(hud->w), 0) : LONG_AGO;
}

float fade_of(float age, float seconds) {
    return tr_clamp((seconds - age) / tr_min(seconds, 0.4f), 0, 1);
}

bool project(const Hud *hud, tr_vec3 point, tr_vec2 *at) {
    const tr_view *view = tr_frame_view(hud->frame);
    if (!view || !tr_view_project(view, point, at)) return false;
    *at = tr_vec2_scale(tr_view_to_screen(view, *at), 1 / hud->matrix.x.x);
    return true;
}

// ---- Shapes ----

static tr_pen pen_of(const Hud *hud, tr_color color, float width) {
    return (tr_pen){
        .color = tr_color_fade(color, hud->opacity), .width = width, .screen = true, .matrix = &hud->matrix};
}

void paint_outline(const Hud *hud, tr_rect box, float radius, float width, tr_color color) {
    const tr_pen pen = pen_of(hud, color, width);
    if (box.width > 0 && box.height > 0) tr_draw_rounded_rect(hud->frame, box, radius, &pen);
}

void paint_box(const Hud *hud, tr_rect box, float radius, tr_color color) {
    paint_outline(hud, box, radius, 0, color);
}

void paint_disc(const Hud *hud, tr_vec2 center, float radius, tr_color color) {
    const tr_pen pen = pen_of(hud, color, 0);
    tr_draw_circle(hud->frame, center, radius, &pen);
}

void paint_line(const Hud *hud, tr_vec2 from, tr_vec2 to, float width, tr_color color) {
    tr_pen pen = pen_of(hud, color, width);
    pen.round = true;
    tr_draw_line(hud->frame, from, to, &pen);
}

void paint_polygon(const Hud *hud, const tr_vec2 *points, size_t count, tr_color color) {
    const tr_pen pen = pen_of(hud, color, 0);
    tr_draw_polygon(hud->frame, points, count, &pen);
}

void paint_ring(const Hud *hud, tr_vec2 center, float radius, float width, float from, float turns, tr_color color) {
    const tr_pen pen = pen_of(hud, color, width);
    if (turns >= 1)
        tr_draw_circle(hud->frame, center, radius, &pen);
    else if (turns > 0)
        tr_draw_arc(hud->frame, center, radius, (from - 0.25f) * 2 * TR_PI, turns * 2 * TR_PI, &pen);
}

void paint_bar(const Hud *hud, tr_rect box, float fraction, tr_color color) {
    paint_box(hud, box, box.height / 2, tr_color_fade(UI_WHITE, 0.2f));
    box.width *= tr_clamp(fraction, 0, 1);
    paint_box(hud, box, box.height / 2, color);
}

// The cells of one pool, from `x` on.
static void paint_cells(const Hud *hud, tr_rect box, float x, float per_point, int points, int most, tr_color color) {
    const float gap = tr_min(box.height / 6, 2.5f), radius = box.height / 8;
    for (int from = 0; from < most; from += HEALTH_CELL) {
        const float holds = tr_min(HEALTH_CELL, (float)(most - from));
        tr_rect cell = tr_rect_of(x + (float)from * per_point, box.y, holds * per_point - gap, box.height);
        paint_box(hud, cell, radius, tr_color_fade(UI_WHITE, 0.2f));
        cell.width *= tr_clamp((float)(points - from) / holds, 0, 1);
        paint_box(hud, cell, radius, color);
    }
}

void paint_health(const Hud *hud, tr_rect box, const Health *health, tr_color color) {
    const float per_point = box.width / (float)(health->max_points + health->max_armor);
    paint_cells(hud, box, box.x, per_point, health->points, health->max_points, color);
    paint_cells(hud, box, box.x + health->max_points * per_point, per_point, health->armor, health->max_armor, UI_GOLD);
}

// ---- Pictures ----

// To a quad, a tint of no opacity at all may mean the default.
static void paint_picture(const Hud *hud, tr_texture texture, tr_rect box, tr_color tint) {
    if (!(tint.a * hud->opacity > 0)) return;
    tr_draw_quad(hud->frame, &(tr_quad){.texture = texture,
                                        .position = tr_v2(box.x, box.y),
                                        .size = tr_v2(box.width, box.height),
                                        .matrix = &hud->matrix,
                                        .tint = tr_color_fade(tint, hud->opacity),
                                        .screen = true,
                                        .smooth = true});
}

void paint_icon(const Hud *hud, const char *name, tr_vec2 center, float size, tr_color color) {
    if (*name)
        paint_picture(hud, icon_at(name), tr_rect_of(center.x - size / 2, center.y - size / 2, size, size), color);
}

void paint_portrait(const Hud *hud, int hero, tr_rect box, tr_color background) {
    const HeroCard *card = hero_card(hud->w, hero);
    paint_box(hud, box, box.height / 16, background);
    if (card) paint_picture(hud, portrait_of(card), box, UI_WHITE);
}

// ---- Words ----

static tr_text_style style_of(const Hud *hud, Type type) {
    const tr_color color = type.color.a > 0 ? type.color : UI_WHITE;
    return (tr_text_style){.size = type.size,
                           .align = type.align,
                           .valign = TR_TEXT_MIDDLE,
                           .color = tr_color_fade(color, hud->opacity),
                           .outline = type.edged ? 1.25f : 0,
                           .outline_color = tr_color_fade(UI_INK, 0.8f),
                           .matrix = &hud->matrix,
                           .screen = true,
                           .bold = type.bold || type.loud,
                           .italic = type.loud,
                           .verbatim = true};
}

float text_width(const Hud *hud, Type type, const char *text) {
    const tr_text_style style = style_of(hud, type);
    return tr_measure_text(hud->frame, text, &style).x;
}

float paint_text(const Hud *hud, tr_vec2 at, Type type, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const tr_text_style style = style_of(hud, type);
    if (style.color.a > 0) tr_draw_text(hud->frame, at, text, &style);
    return text_width(hud, type, text);
}

static const Type KEY_TYPE = {.size = 12, .color = {0.04f, 0.06f, 0.11f, 1}, .align = TR_TEXT_CENTER, .bold = true};
static const Type HINT_TYPE = {.size = 15};

static float key_width(const Hud *hud, const char *action) {
    return tr_max(text_width(hud, KEY_TYPE, tr_app_prompt(hud->app, action)) + 12, 20);
}

float paint_key(const Hud *hud, const char *action, tr_vec2 at, tr_text_align align) {
    const float width = key_width(hud, action), left = at.x - (align == TR_TEXT_CENTER ? width / 2 : 0);
    paint_box(hud, tr_rect_of(left, at.y - 9, width, 18), 4, tr_color_fade(UI_WHITE, 0.9f));
    paint_text(hud, tr_v2(left + width / 2, at.y), KEY_TYPE, "%s", tr_app_prompt(hud->app, action));
    return width;
}

void paint_hints(const Hud *hud, tr_vec2 at, const Hint *hints, size_t count) {
    const float inner = 7, outer = 20;
    float width = -outer;
    for (size_t i = 0; i < count; i++)
        width += key_width(hud, hints[i].action) + inner + text_width(hud, HINT_TYPE, hints[i].text) + outer;
    at.x -= width / 2;
    paint_box(hud, tr_rect_of(at.x - 12, at.y - 16, width + 24, 32), 6, UI_PANEL);
    for (size_t i = 0; i < count; i++) {
        at.x += paint_key(hud, hints[i].action, at, TR_TEXT_LEFT) + inner;
        at.x += paint_text(hud, at, HINT_TYPE, "%s", hints[i].text) + outer;
    }
}
