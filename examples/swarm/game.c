// What lies outside the world: rewinding, and the display of the score, counts and times.
#include "swarm.h"

enum { TICKS_TO_A_READING = 20 };

typedef struct Meter {
    uint64_t ticks;
    double total_ms, tick_ms; // of all ticks up to the last reading, and of one just before it
    float frame_ms;
} Meter;

static void read_meter(tr_app *app, tr_world *w) {
    if (tr_app_held(app, "rewind")) return;
    Meter *meter = tr_app_state(app);
    if (meter->ticks % TICKS_TO_A_READING == 0) {
        const double total_ms = tr_app_report_of(app).tick_mean_ms * (double)meter->ticks;
        meter->tick_ms = (total_ms - meter->total_ms) / (double)TICKS_TO_A_READING;
        meter->total_ms = total_ms;
    }
    meter->ticks++;
}

static void draw_gauge(tr_frame *frame, float y, const char *label, float full, tr_color color) {
    const tr_pen pen = {.color = color, .screen = true}, faint = {.color = {1, 1, 1, 0.15f}, .screen = true};
    tr_draw_text(frame, tr_v2(8, y), label, &(tr_text_style){.size = 9, .color = color, .screen = true});
    tr_draw_rect(frame, tr_rect_of(50, y + 3, 60, 4), &faint);
    tr_draw_rect(frame, tr_rect_of(50, y + 3, 60 * tr_min(full, 1), 4), &pen);
}

static void draw_display(tr_app *app, const tr_world *w, tr_frame *frame) {
    const Ship *ship = tr_get(w, tr_find(w, "ship"), Ship);
    const Arena *arena = tr_get_single(w, Arena);
    Meter *meter = tr_app_state(app);
    meter->frame_ms = tr_lerp(meter->frame_ms, frame->dt * 1000, 0.1f);
    tr_draw_circle(frame, tr_v2(0, 0), arena->radius + 1,
                   &(tr_pen){.color = {0.4f, 0.5f, 1, 0.3f}, .width = 0.15f, .layer = -1});

    const tr_vec2 size = tr_screen_size(frame);
    tr_text_style bright = {.size = 9, .color = {0.9f, 0.95f, 1, 1}, .screen = true};
    const tr_pen shade = {.color = {0.01f, 0.01f, 0.04f, 0.7f}, .screen = true};
    tr_draw_rect(frame, tr_rect_of(4, 4, 112, 50), &shade);
    tr_draw_rect(frame, tr_rect_of(size.x - 108, 4, 104, 50), &shade);
    tr_draw_rect(frame, tr_rect_of(0, size.y - 14, size.x, 14), &shade);

    tr_draw_text(frame, tr_v2(8, 8), tr_format("score %d  best %d", ship->score, ship->best), &bright);
    draw_gauge(frame, 20, "shield", (float)ship->shields / (float)SHIELDS, color_of(4));
    draw_gauge(frame, 30, "beam", ship->energy, color_of(1));
    draw_gauge(frame, 40, ship->charge >= NOVA_COST ? "NOVA!" : "nova", (float)ship->charge / (float)NOVA_COST,
               color_of(2));

    tr_draw_text(frame, tr_v2(size.x - 104, 8), "motes\nqueens\ntick\nframe", &bright);
    const char *figures =
        tr_format("%d\n%d\n%.2f ms\n%.2f ms", arena->motes, arena->queens, meter->tick_ms, (double)meter->frame_ms);
    bright.align = TR_TEXT_RIGHT;
    tr_draw_text(frame, tr_v2(size.x - 8, 8), figures, &bright);
    tr_draw_text(frame, tr_v2(8, size.y - 12),
                 "WASD fly   mouse aim   space beam   E nova   R rewind   tab overview   + - crowd",
                 &(tr_text_style){.size = 9, .color = {0.6f, 0.65f, 0.85f, 1}, .screen = true});
}

TR_GAME(.state_size = sizeof(Meter), .between_ticks = read_meter, .on_draw = draw_display, .rewind_action = "rewind");
