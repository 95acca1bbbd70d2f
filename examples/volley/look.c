// How the beach, the players and the score are drawn. None of it is state, so each machine may draw its own.
#include "volley.h"

enum { BACKDROP = -2, SHADOWS = -1 }; // draw layers
static const float TOP = 17.75f, HORIZON = 3.2f, SHORE = 0.7f;
static const tr_color WHITE = {1, 0.98f, 0.94f, 1}, INK = {0.17f, 0.13f, 0.3f, 1}, SUN = {1, 0.93f, 0.7f, 1};

static void draw_shadow(tr_frame *frame, tr_vec3 at, float radius) {
    const float size = radius / (1 + at.y / 14);
    tr_draw_ellipse(frame, tr_v2(at.x, -0.05f), tr_v2(size * 1.15f, size * 0.22f),
                    &(tr_pen){.color = tr_color_fade(INK, 0.3f), .softness = 0.15f, .layer = SHADOWS});
}

// It stretches as it flies, and its eye follows the ball.
void draw_blob(const tr_world *w, tr_obj blob, const Blob *self, tr_frame *frame) {
    const tr_vec3 at = tr_draw_matrix(w, frame, blob).position;
    const float stretch = 1 + fabsf(self->velocity.y) / 150;
    const tr_affine body = tr_affine_compose(at, tr_quat_identity(), tr_v3(1 / stretch, stretch, 1));
    tr_pen pen = {.color = tr_color_fade(self->color, self->playing ? 1 : 0.45f), .matrix = &body};
    draw_shadow(frame, at, BLOB_RADIUS);
    tr_draw_arc(frame, tr_v2(0, 0), BLOB_RADIUS, 0, TR_PI, &pen);
    pen.color = tr_color_fade(WHITE, 0.4f), pen.width = 0.2f;
    tr_draw_arc(frame, tr_v2(0, 0), BLOB_RADIUS - 0.3f, TR_PI / 2 - 0.6f * self->side - 0.3f, 0.6f, &pen);

    const tr_vec3 ball = tr_draw_matrix(w, frame, tr_find(w, "ball")).position;
    const tr_vec2 eye = tr_v2(-self->side, 1.15f);
    const tr_vec2 gaze = tr_vec2_limit(tr_v2(ball.x - at.x - eye.x, ball.y - at.y - eye.y), 0.2f);
    tr_draw_circle(frame, eye, 0.48f, &(tr_pen){.color = WHITE, .matrix = &body});
    tr_draw_circle(frame, tr_vec2_add(eye, gaze), 0.24f, &(tr_pen){.color = INK, .matrix = &body});
}

void draw_ball(const tr_world *w, tr_obj ball, const Ball *self, tr_frame *frame) {
    const tr_affine place = tr_draw_matrix(w, frame, ball);
    const tr_vec2 center = tr_v2(0, 0);
    draw_shadow(frame, place.position, BALL_RADIUS);
    tr_pen pen = {.color = WHITE, .matrix = &place, .order = 1};
    tr_draw_circle(frame, center, BALL_RADIUS, &pen);
    pen.color = tr_rgb(1, 0.72f, 0.2f);
    for (int i = 0; i < 3; i++) tr_draw_arc(frame, center, BALL_RADIUS, (float)i * 2 * TR_PI / 3, TR_PI / 3, &pen);
    pen.color = tr_color_fade(WHITE, 0.7f), pen.width = 0.1f;
    if (place.position.y > TOP + 1) tr_draw_circle(frame, tr_v2(place.position.x, TOP - 0.5f), 0.25f, NULL);
    if (self->wait > 0) tr_draw_circle(frame, center, BALL_RADIUS + tr_min(self->wait, 1), &pen);
}

// ---- The rest ----

static void draw_gradient(tr_frame *frame, float bottom, float top, tr_color low, tr_color high) {
    enum { BANDS = 48 };
    for (int i = 0; i < BANDS; i++) {
        const float share = (float)i / (float)BANDS, y = tr_lerp(bottom, top, share);
        tr_draw_rect(frame, tr_rect_of(-21, y, 42, top - y),
                     &(tr_pen){.color = tr_color_lerp(low, high, share), .layer = BACKDROP});
    }
}

static void draw_backdrop(tr_frame *frame, float time) {
    const tr_color dusk = {0.78f, 0.4f, 0.56f, 1};
    draw_gradient(frame, HORIZON, 9, tr_rgb(1, 0.72f, 0.48f), dusk);
    draw_gradient(frame, 9, 18, dusk, tr_rgb(0.17f, 0.18f, 0.42f));
    tr_draw_circle(frame, tr_v2(7, 4.5f), 6,
                   &(tr_pen){.color = tr_color_fade(SUN, 0.35f), .softness = 6, .layer = BACKDROP});
    tr_draw_circle(frame, tr_v2(7, 4.5f), 3, &(tr_pen){.color = SUN, .layer = BACKDROP});
    const tr_vec2 island[] = {{-21, SHORE}, {-21, 5.4f}, {-18, 6.3f}, {-15.5f, 4.9f}, {-13.5f, 5.2f}, {-4, SHORE}};
    tr_draw_polygon(frame, island, 6, &(tr_pen){.color = {0.56f, 0.33f, 0.52f, 1}, .layer = BACKDROP});

    draw_gradient(frame, SHORE, HORIZON, tr_rgb(0.2f, 0.3f, 0.55f), tr_rgb(0.45f, 0.36f, 0.62f));
    for (int i = 0; i < 5; i++) {
        const float row = (float)i;
        const float x = 7 + 0.5f * tr_sin(time + 2 * row), y = HORIZON - 0.25f - 0.45f * row, half = 2.8f - row / 2;
        tr_draw_line(frame, tr_v2(x - half, y), tr_v2(x + half, y),
                     &(tr_pen){.color = tr_color_fade(SUN, 0.6f), .width = 0.14f, .round = true, .layer = BACKDROP});
    }
    draw_gradient(frame, -5, SHORE, tr_rgb(0.8f, 0.56f, 0.45f), tr_rgb(0.98f, 0.8f, 0.6f));
}

static void draw_score(const tr_world *w, tr_frame *frame, tr_obj blob) {
    const Blob *self = tr_get(w, blob, Blob);
    tr_text_style style = {.size = 3.2f, .color = WHITE, .align = TR_TEXT_CENTER, .bold = true, .layer = SHADOWS};
    tr_draw_text(frame, tr_v2(3 * self->side, 17), tr_format("%d", self->score), &style);
    tr_draw_line(frame, tr_v2(2 * self->side, 13), tr_v2(4 * self->side, 13),
                 &(tr_pen){.color = self->color, .width = 0.3f, .round = true, .layer = SHADOWS});

    const char *keys = self->side < 0 ? "A, D and W" : "Arrows";
    if (tr_is_online(w)) keys = tr_player_of(w, blob) == tr_local_player(w) ? "You: A, D and W" : "";
    style.size = 0.9f, style.color = INK;
    tr_draw_text(frame, tr_v2(6 * self->side, -1.8f), self->playing ? keys : "Waiting for a player", &style);
    style.size = 2, style.color = WHITE;
    if (self->score == WINNING_SCORE) tr_draw_text(frame, tr_v2(10 * self->side, 12), "Winner!", &style);
}

TR_STRUCT(Beach);

static void draw_beach(const tr_world *w, tr_obj beach, const Beach *self, tr_frame *frame) {
    draw_backdrop(frame, (float)tr_frame_time(w, frame));
    draw_shadow(frame, tr_v3(0, 0, 0), 0.7f);
    tr_draw_line(frame, tr_v2(0, 0), tr_v2(0, NET_HEIGHT),
                 &(tr_pen){.color = WHITE, .width = 2 * NET_RADIUS, .round = true});
    tr_each_object (w, blob, .type = TR_TYPE(Blob)) draw_score(w, frame, blob);
}
TR_COMPONENT(Beach, .on_render = draw_beach);
