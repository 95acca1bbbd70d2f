// What is only seen. No tick runs while the player thinks, so all of it moves by frames.
#include "game.h"

static float seconds(const tr_world *w, const tr_frame *frame) {
    return (float)tr_app_steps(tr_app_of(w, frame)) * tr_dt(w);
}

static void draw_glow(tr_frame *frame, tr_vec2 at, float radius, tr_color color, float strength) {
    const tr_pen pen = {.color = tr_color_fade(color, strength), .softness = 2 * radius, .blend = TR_BLEND_ADD};
    tr_draw_circle(frame, at, radius, &pen);
}

static void draw_spikes(tr_frame *frame, tr_vec2 at, int spikes, tr_vec2 radii, float angle, const tr_pen *pen) {
    tr_vec2 points[24];
    for (int i = 0; i < 2 * spikes; i++)
        points[i] = tr_vec2_add(
            at, tr_vec2_rotate(tr_v2(0, i % 2 ? radii.x : radii.y), angle + TR_PI * (float)i / (float)spikes));
    tr_draw_polygon(frame, points, 2 * (size_t)spikes, pen);
}

static void draw_sky(tr_frame *frame, float time) {
    const tr_rect view = tr_visible_rect(frame, NULL);
    const tr_vec2 low = {view.x, view.y}, high = {view.x + view.width, view.y + view.height};
    tr_draw_circle(frame, low, 8, &(tr_pen){.color = {0.9f, 0.4f, 0.35f, 0.5f}, .softness = 16, .layer = -3});
    tr_draw_circle(frame, high, 8, &(tr_pen){.color = {0.2f, 0.35f, 0.9f, 0.4f}, .softness = 16, .layer = -3});
    tr_rng rng = tr_rng_seeded(7);
    for (int i = 0; i < 120; i++) {
        const tr_pen pen = {.color = {1, 1, 1, 0.45f + 0.35f * tr_sin(time + (float)i)}, .layer = -3};
        tr_draw_circle(frame, tr_rng_vec2(&rng, low, high), i % 5 ? 0.014f : 0.028f, &pen);
    }
}

static void draw_tile(tr_frame *frame, tr_vec2 at, tr_color color, int layer) {
    const tr_pen pen = {.color = color, .layer = layer, .order = -at.y};
    tr_draw_rounded_rect(frame, tr_rect_of(at.x - 0.48f, at.y - 0.48f, 0.96f, 0.96f), 0.14f, &pen);
}

void draw_board(const tr_world *w, tr_obj o, const Level *self, tr_frame *frame) {
    draw_sky(frame, seconds(w, frame));
    for (int y = 0; y < (int)self->rows.count; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            const char cell = cell_at(w, x, y);
            const tr_vec2 at = {(float)x, (float)y};
            if (cell == '#') {
                draw_tile(frame, at, tr_rgb(0.19f, 0.17f, 0.38f), -2);
                draw_tile(frame, tr_v2(at.x, at.y + 0.12f), tr_rgb(0.33f, 0.31f, 0.58f), -1);
            } else if (cell != ' ') {
                draw_tile(frame, at, tr_rgba(0.06f, 0.06f, 0.16f, (x + y) % 2 ? 0.75f : 0.9f), -2);
            }
            const tr_pen socket = {.color = {0.4f, 0.95f, 0.8f, 0.8f}, .width = 0.035f, .round = true, .layer = -1};
            if (cell == 'x') draw_spikes(frame, at, 5, tr_v2(0.2f, 0.39f), 0, &socket);
        }
    }
}

// It follows the piece through a move, an undo and a restart alike.
static void slide(const tr_world *w, tr_obj o, Look *self, const tr_frame *frame) {
    const Piece *piece = tr_get(w, o, Piece);
    const float part = self->placed ? tr_smoothing(0.05f, frame->dt) : 1;
    self->at = tr_vec2_lerp(self->at, tr_v2((float)piece->x, (float)piece->y), part);
    self->glow = tr_lerp(self->glow, cell_at(w, piece->x, piece->y) == 'x' ? 1 : 0, part);
    self->placed = true;
}

static void draw_star(tr_frame *frame, tr_vec2 at, float glow, float time) {
    const tr_color color = tr_color_lerp(tr_rgb(0.95f, 0.55f, 0.7f), tr_rgb(0.6f, 1, 0.88f), glow);
    const float angle = 0.12f * tr_sin(2 * time + at.x) * (1 - glow);
    draw_glow(frame, at, 0.6f, color, 0.15f + 0.45f * glow);
    draw_spikes(frame, at, 5, tr_v2(0.2f, 0.39f), angle, &(tr_pen){.color = color, .layer = 1});
}

static void draw_face(tr_frame *frame, tr_vec2 at) {
    tr_pen ink = {.color = {0.13f, 0.1f, 0.22f, 1}, .layer = 1};
    tr_draw_ellipse(frame, tr_v2(at.x - 0.11f, at.y + 0.04f), tr_v2(0.035f, 0.06f), &ink);
    tr_draw_ellipse(frame, tr_v2(at.x + 0.11f, at.y + 0.04f), tr_v2(0.035f, 0.06f), &ink);
    ink.width = 0.03f;
    tr_draw_arc(frame, tr_v2(at.x, at.y - 0.04f), 0.12f, -2.6f, 2.06f, &ink);
}

static void draw_sun(tr_frame *frame, tr_vec2 at, float time) {
    const tr_color gold = {1, 0.8f, 0.3f, 1};
    draw_glow(frame, at, 0.8f, gold, 0.4f);
    draw_spikes(frame, at, 12, tr_v2(0.33f, 0.47f), time / 3, &(tr_pen){.color = {1, 0.55f, 0.2f, 1}, .layer = 1});
    tr_draw_circle(frame, at, 0.33f, &(tr_pen){.color = gold, .layer = 1});
    draw_face(frame, at);
}

static void draw_moon(tr_frame *frame, tr_vec2 at, float time) {
    const tr_color silver = {0.72f, 0.82f, 1, 1};
    const tr_pen crater = {.color = {0.3f, 0.4f, 0.8f, 0.3f}, .layer = 1};
    at.y += 0.025f * tr_sin(2 * time);
    draw_glow(frame, at, 0.8f, silver, 0.4f);
    tr_draw_circle(frame, at, 0.38f, &(tr_pen){.color = silver, .layer = 1});
    tr_draw_circle(frame, tr_v2(at.x + 0.16f, at.y + 0.22f), 0.08f, &crater);
    tr_draw_circle(frame, tr_v2(at.x - 0.25f, at.y - 0.12f), 0.06f, &crater);
    draw_face(frame, at);
}

static void draw_piece(const tr_world *w, tr_obj o, const Look *self, tr_frame *frame) {
    switch (tr_get(w, o, Piece)->kind) {
    case SUN: draw_sun(frame, self->at, seconds(w, frame)); break;
    case MOON: draw_moon(frame, self->at, seconds(w, frame)); break;
    default: draw_star(frame, self->at, self->glow, seconds(w, frame));
    }
}
TR_COMPONENT(Look, .presentation = true, .on_frame = slide, .on_render = draw_piece);
