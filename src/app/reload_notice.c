// The panel at the top of the window that says why a saved file has not taken effect.
#include "app/reload.h"

#include "base/file.h"

#include <troupe/troupe.h>

#include <math.h>

static const tr_color SHADE = {0.09f, 0.03f, 0.04f, 0.95f}, RED = {0.95f, 0.3f, 0.28f, 1}, PINK = {1, 0.6f, 0.56f, 1};
static const tr_color WHITE = {1, 1, 1, 1}, GREY = {0.72f, 0.68f, 0.7f, 1}, BAND = {1, 1, 1, 0.07f};

// The panel is laid out in dots, of which the picture is this many high.
enum { DOTS_DOWN = 400, PADDING = 10, GAP = 4, LARGE = 13, SMALL = 10 };
enum { LONGEST_LINE = 160, MOST_OTHERS = 4, MAX_SOURCE_SIZE = 1 << 24 };

typedef struct panel {
    tr_frame *frame;
    float dot, width, y;
    bool drawing; // or only measuring
} panel;

static void fill(const panel *p, tr_rect area, tr_color color) {
    if (p->drawing) tr_draw_rect(p->frame, area, &(tr_pen){.color = color, .layer = INT32_MAX - 1, .screen = true});
}

static void write_line(panel *p, const char *text, int size, tr_color color, bool banded) {
    const float margin = (float)PADDING * p->dot, gap = (float)GAP * p->dot;
    const tr_text_style style = {.size = (float)size * p->dot,
                                 .width = p->width - 2 * margin - (banded ? 2 * gap : 0),
                                 .color = color,
                                 .layer = INT32_MAX,
                                 .screen = true,
                                 .verbatim = true};
    const float height = tr_measure_text(p->frame, text, &style).y + (banded ? gap : 0);
    if (banded) fill(p, tr_rect_of(margin, p->y, p->width - 2 * margin, height), BAND);
    if (p->drawing)
        tr_draw_text(p->frame, tr_v2(margin + (banded ? gap : 0), p->y + (banded ? gap / 2 : 0)), text, &style);
    p->y += height + gap;
}

char *tr_quote_line(const tr_error *error) {
    char *text = error->line > 0 ? tr_file_read_text(error->file, MAX_SOURCE_SIZE, NULL, NULL) : NULL;
    const char *at = text;
    for (int line = 1; at && line < error->line; line++) at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL;
    at = at ? at + strspn(at, " \t") : "";
    const size_t length = strcspn(at, "\n");
    char *quote = tr_text_copy_bytes(at, tr_utf8_trim(at, length < LONGEST_LINE ? length : LONGEST_LINE));
    tr_free(text);
    return quote;
}

// The caller frees it.
static char *place_of(const tr_app *app, const tr_error *error) {
    char *near = tr_path_is_absolute(error->file) ? tr_path_relative(app->config->folder, error->file) : NULL;
    const char *file = near && !tr_text_starts_with(near, ".") ? near : error->file;
    char *place = error->line > 0 ? tr_text_format("%s:%d", file, error->line) : tr_text_copy(file);
    tr_free(near);
    return place;
}

static void lay_out(const tr_app *app, panel *p) {
    const tr_reloader *r = app->reloader;
    const tr_fault *newest = &r->faults.at[r->faults.count - 1];
    p->y = (float)PADDING * p->dot;
    char *place = place_of(app, &newest->error);
    write_line(p, place, LARGE, PINK, false);
    tr_free(place);
    write_line(p, newest->error.message, LARGE, WHITE, false);
    if (*newest->quote) write_line(p, newest->quote, SMALL, WHITE, true);
    for (size_t i = 1; i < r->faults.count && i <= MOST_OTHERS; i++) {
        place = place_of(app, &(newest - i)->error);
        char *line = tr_text_format("%s: %s", place, (newest - i)->error.message);
        write_line(p, line, SMALL, PINK, false);
        tr_free(line);
        tr_free(place);
    }
    const bool building = r->builder && tr_builder_is_busy(r->builder);
    write_line(p, building ? "Building…" : "The game runs on as it was. Mend the file and save it.", SMALL, GREY,
               false);
    p->y += (float)(PADDING - GAP) * p->dot;
}

static void paint(void *app, const tr_world *w, tr_frame *frame) {
    (void)w;
    const tr_vec2 screen = tr_screen_size(frame);
    panel p = {frame, tr_max(screen.y / (float)DOTS_DOWN, 1), screen.x, 0, false};
    lay_out(app, &p);
    p.drawing = true;
    fill(&p, tr_rect_of(0, 0, screen.x, floorf(p.y)), SHADE);
    fill(&p, tr_rect_of(0, floorf(p.y), screen.x, ceilf(p.dot)), RED);
    lay_out(app, &p);
}

void tr_reload_add_notice(tr_app *app) {
    const tr_reloader *r = app->reloader;
    if (r && r->faults.count > 0 && !r->hides_errors)
        tr_passes_add_overlay(&app->passes, app->level.world, &(tr_painter){paint, app});
}
