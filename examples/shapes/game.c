// Lines and shapes, drawn from a render hook: filled in the top row, outlined in the middle one, and lines below.
#include <troupe/troupe.h>

static const tr_color CORAL = {1, 0.45f, 0.4f, 1}, MINT = {0.35f, 0.9f, 0.7f, 1}, GOLD = {1, 0.8f, 0.3f, 1};

static void draw_row(tr_frame *frame, float y, float time, tr_pen pen) {
    tr_draw_rounded_rect(frame, (tr_rect){-17.5f, y - 2, 5, 4}, 0.8f, &pen);
    tr_draw_circle(frame, tr_v2(-9, y), 2.2f, &pen);
    tr_draw_ellipse(frame, tr_v2(-3, y), tr_v2(2.7f, 1.6f), &pen);
    tr_draw_arc(frame, tr_v2(3, y), 2.2f, time, 4.5f, &pen);

    tr_affine place = tr_affine_compose(tr_v3(9, y, 0), tr_quat_from_angle(time / 2), tr_v3(1, 1, 1));
    pen.matrix = &place;
    tr_draw_rect(frame, (tr_rect){-1.6f, -1.6f, 3.2f, 3.2f}, &pen);

    tr_vec2 star[10];
    for (int i = 0; i < 10; i++) star[i] = tr_vec2_scale(tr_vec2_from_angle(TR_PI / 5 * (float)i), i % 2 ? 1.1f : 2.4f);
    place.position.x = 15;
    tr_draw_polygon(frame, star, 10, &pen);
}

static void draw_lines(tr_frame *frame, float time) {
    for (int i = 0; i < 7; i++) {
        const float x = -17.5f + 0.7f * (float)i, width = 0.015f + 0.01f * (float)(i * i);
        tr_draw_line(frame, tr_v2(x, -9), tr_v2(x + 1, -5), &(tr_pen){.color = GOLD, .width = width});
    }
    const tr_vec2 zigzag[] = {{-11, -8.5f}, {-9.5f, -5.5f}, {-8, -8.5f}, {-6.5f, -5.5f}};
    tr_draw_polyline(frame, zigzag, 4, &(tr_pen){.color = {1, 0.8f, 0.3f, 0.5f}, .width = 0.7f});

    tr_vec2 wave[64];
    for (int i = 0; i < 64; i++) wave[i] = tr_v2((float)i / 6.5f - 4.5f, 1.5f * tr_sin((float)i / 5 + 2 * time) - 7);
    tr_draw_polyline(frame, wave, 64, &(tr_pen){.color = GOLD, .width = 0.5f, .round = true});
}

// A soft edge makes a shadow, or with additive blending a light.
static void draw_soft_things(tr_frame *frame) {
    tr_draw_rect(frame, (tr_rect){7.3f, -8.9f, 4, 3.2f}, &(tr_pen){.color = {0, 0, 0, 0.8f}, .softness = 1});
    tr_draw_rounded_rect(frame, (tr_rect){7, -8.5f, 4, 3.2f}, 0.3f, NULL);
    const tr_color lights[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
    for (int i = 0; i < 3; i++) {
        const tr_vec2 at = tr_vec2_add(tr_v2(15, -7), tr_vec2_from_angle(2 * TR_PI / 3 * (float)i));
        tr_draw_circle(frame, at, 1.5f, &(tr_pen){.color = lights[i], .softness = 1, .blend = TR_BLEND_ADD});
    }
}

TR_STRUCT(Gallery);

static void show(const tr_world *w, tr_obj obj, const Gallery *self, tr_frame *frame) {
    const float time = (float)tr_frame_time(w, frame);
    draw_row(frame, 7, time, (tr_pen){.color = CORAL});
    draw_row(frame, 0, time, (tr_pen){.color = MINT, .width = 0.35f});
    draw_lines(frame, time);
    draw_soft_things(frame);
}
TR_COMPONENT(Gallery, .on_render = show);
