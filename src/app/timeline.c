// The timeline at the foot of a replay's window: where it is, what lies ahead, and the keys.
#include "app/viewer.h"

#include <troupe/troupe.h>
#include <troupe/unstable/recording.h>

#include <inttypes.h>
#include <math.h>

static const tr_color SHADE = {0.02f, 0.02f, 0.05f, 0.8f}, TRACK = {1, 1, 1, 0.25f}, PLAYED = {1, 1, 1, 0.7f};
static const tr_color WHITE = {1, 1, 1, 1}, GREY = {0.65f, 0.68f, 0.75f, 1}, RED = {1, 0.35f, 0.3f, 1};
static const tr_color AQUA = {0.3f, 0.85f, 0.95f, 1}, GOLD = {1, 0.8f, 0.3f, 1};

static const char KEYS[] =
    "Space pause  ·  Left/Right step, seek  ·  Up/Down speed  ·  B backwards  ·  0-9 jump  ·  H hide";

// The panel is laid out in dots, of which the picture is about this many wide.
enum { DOTS_ACROSS = 640, PADDING = 4, BAR_HEIGHT = 5, TEXT_SIZE = 10, LINE_HEIGHT = 12 };

typedef struct panel {
    tr_frame *frame;
    float dot, left, width, y;
} panel;

void tr_timeline_survey(tr_viewer *viewer) {
    for (uint64_t step = 1; step <= viewer->last_step; step++) {
        const tr_recorded_step facts = tr_recording_step(viewer->recording, step);
        viewer->cells[(step - 1) * TR_TIMELINE_CELLS / viewer->last_step] |=
            (facts.rewound ? TR_CELL_REWOUND : 0) | (facts.replaced ? TR_CELL_REPLACED : 0);
    }
}

void tr_timeline_survey_match(tr_viewer *viewer, const tr_match_recording *match) {
    const tr_match_recording_info *info = tr_match_recording_info_of(match);
    for (size_t i = 1; i < info->scenes; i++)
        viewer->cells[(info->scene_starts[i] - 1) * TR_TIMELINE_CELLS / viewer->last_step] |= TR_CELL_REPLACED;
}

static tr_pen pen_of(tr_color color) {
    return (tr_pen){.color = color, .layer = INT32_MAX, .order = INFINITY, .screen = true};
}

// From one fraction of the bar to another, at least a dot wide, and `over` dots beyond it above and below.
static void mark(const panel *p, float from, float to, float over, tr_color color) {
    const tr_pen pen = pen_of(color);
    const tr_rect area = tr_rect_of(p->left + from * p->width, p->y - over * p->dot,
                                    tr_max((to - from) * p->width, p->dot), ((float)BAR_HEIGHT + 2 * over) * p->dot);
    tr_draw_rect(p->frame, area, &pen);
}

static void draw_bar(const tr_viewer *viewer, panel *p) {
    const float steps = (float)(viewer->last_step ? viewer->last_step : 1);
    const float now = (float)viewer->step / steps;
    const float cell = 1 / (float)TR_TIMELINE_CELLS, step = tr_max(cell, 1 / steps);
    mark(p, 0, 1, 0, TRACK);
    mark(p, 0, now, 0, PLAYED);
    for (int i = 0; i < TR_TIMELINE_CELLS; i++) {
        const float at = (float)i * cell;
        if (viewer->cells[i] & TR_CELL_REWOUND) mark(p, at, at + step, 0, AQUA);
        if (viewer->cells[i] & TR_CELL_REPLACED) mark(p, at, at, 1, GOLD);
    }
    const tr_parting *parting = viewer->replay ? tr_replay_parting(viewer->replay) : NULL;
    if (parting && parting->parted) mark(p, (float)parting->first / steps, (float)parting->last / steps, 2, RED);
    mark(p, now - p->dot / p->width, now + p->dot / p->width, 2, WHITE);
    p->y += (float)(BAR_HEIGHT + PADDING) * p->dot;
}

static void draw_line(panel *p, const char *text, tr_color color) {
    const tr_text_style style = {.size = (float)TEXT_SIZE * p->dot,
                                 .color = color,
                                 .layer = INT32_MAX,
                                 .order = INFINITY,
                                 .screen = true,
                                 .verbatim = true};
    tr_draw_text(p->frame, tr_v2(p->left, p->y), text, &style);
    p->y += (float)LINE_HEIGHT * p->dot;
}

static void add_time(tr_text *text, uint64_t steps, float dt) {
    const uint64_t seconds = (uint64_t)((double)steps * (double)dt);
    tr_text_printf(text, "%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
}

static void draw_status(const tr_viewer *viewer, panel *p) {
    const uint64_t step = viewer->step;
    const float dt = (float)viewer->dt;
    const bool slow = viewer->speed < 1;
    tr_text text = {0};
    tr_text_printf(&text, "%s   x%s%d   ",
                   viewer->paused      ? "paused"
                   : viewer->backwards ? "backwards"
                                       : "playing",
                   slow ? "1/" : "", (int)(slow ? 1 / viewer->speed : viewer->speed));
    add_time(&text, step, dt);
    tr_text_add(&text, " / ");
    add_time(&text, viewer->last_step, dt);
    tr_text_printf(&text, "   tick %" PRIu64 " of %" PRIu64, step, viewer->last_step);
    const tr_recording_ending ending = viewer->info->ending;
    if (ending != TR_RECORDING_WHOLE)
        tr_text_add(&text, ending == TR_RECORDING_DAMAGED ? " (damaged)" : " (cut short)");
    if (viewer->match)
        tr_text_printf(&text, "   player %d (F4)", tr_local_player(tr_match_replay_place(viewer->match).world));
    draw_line(p, text.at, WHITE);
    tr_text_free(&text);
}

void tr_timeline_draw(tr_viewer *viewer, tr_frame *frame) {
    const tr_vec2 screen = tr_screen_size(frame);
    const char *parting = viewer->parting;
    const float dot = tr_max(floorf(screen.x / (float)DOTS_ACROSS), 1); // whole pixels keep the font sharp
    const float height = (float)(3 * PADDING + BAR_HEIGHT + (*parting ? 3 : 2) * LINE_HEIGHT) * dot;
    viewer->bar_top = 1 - height / screen.y;

    const tr_pen shade = pen_of(SHADE);
    tr_draw_rect(frame, tr_rect_of(0, screen.y - height, screen.x, height), &shade);
    panel p = {frame, dot, TR_TIMELINE_MARGIN * screen.x, (1 - 2 * TR_TIMELINE_MARGIN) * screen.x,
               screen.y - height + (float)PADDING * dot};
    draw_bar(viewer, &p);
    draw_status(viewer, &p);
    if (*parting) draw_line(&p, parting, RED);
    draw_line(&p, KEYS, GREY);
}
