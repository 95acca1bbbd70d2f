// The timeline: moments of the running game, and the bar that scrubs through them.
//
// Every recent step has a moment. When they fill their room, those go that are least missed, so the whole run stays in
// reach and grows coarser with age.
#include "shell.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MOMENTS = 2048,
    MOST_BYTES = 256 << 20,
    LARGEST_MOMENT = MOST_BYTES / 4,
    BYTES_A_STEP = 2 << 20, // a larger game is kept less often, so that it does not slow down
};

typedef struct mark {
    tr_moment *moment;
    uint64_t step;
} mark;

typedef struct timeline {
    mark marks[MOST_MOMENTS];
    size_t count, bytes;
    uint64_t step; // where the game is
    bool too_large;
} timeline;

timeline *timeline_create(void) {
    return editor_alloc(sizeof(timeline));
}

static void release(timeline *t, mark m) {
    t->bytes -= tr_moment_size(m.moment);
    tr_moment_free(m.moment);
}

static void drop_from(timeline *t, uint64_t step) {
    while (t->count > 0 && t->marks[t->count - 1].step >= step) release(t, t->marks[--t->count]);
}

void timeline_clear(timeline *t) {
    drop_from(t, 0);
    t->step = 0;
    t->too_large = false;
}

void timeline_free(timeline *t) {
    timeline_clear(t);
    free(t);
}

// ---- Keeping ----

// The gap that a moment would leave, for its age.
static double worth_of(const timeline *t, const mark *m) {
    return (double)(m[1].step - m[-1].step) / (double)(t->step - m->step);
}

// The first and the last always stay.
static void thin_out(timeline *t) {
    mark *least = &t->marks[1], *last = &t->marks[t->count - 1];
    for (mark *m = least; m < last; m++)
        if (worth_of(t, m) < worth_of(t, least)) least = m;
    release(t, *least);
    memmove(least, least + 1, (size_t)(last - least) * sizeof *least);
    t->count--;
}

static void keep_present(timeline *t, tr_app *app) {
    drop_from(t, t->step);
    tr_moment *moment = tr_moment_take(app);
    t->marks[t->count++] = (mark){moment, t->step};
    t->bytes += tr_moment_size(moment);
    t->too_large = tr_moment_size(moment) > LARGEST_MOMENT;
    if (t->too_large) drop_from(t, 0);
    while (t->count == MOST_MOMENTS || t->bytes > MOST_BYTES) thin_out(t);
}

void timeline_note(editor *ed) {
    timeline *t = ed->shell->timeline;
    play_history_drop_from(ed->shell->played, t->too_large ? 0 : t->step + 1);
    if (t->too_large) return;
    if (t->count > 0) {
        drop_from(t, ++t->step);
        const mark *last = &t->marks[t->count - 1];
        if (t->step - last->step <= tr_moment_size(last->moment) / BYTES_A_STEP) return;
    }
    keep_present(t, ed->app);
}

// ---- Scrubbing ----

static uint64_t last_step(const timeline *t) {
    return t->count > 0 && t->marks[t->count - 1].step > t->step ? t->marks[t->count - 1].step : t->step;
}

static const mark *nearest(const timeline *t, double step) {
    const mark *best = t->marks;
    for (const mark *m = best; m < t->marks + t->count; m++)
        if (fabs((double)m->step - step) < fabs((double)best->step - step)) best = m;
    return best;
}

// The present may have no moment yet, or have been changed by hand since, and it is to be there to come back to.
static void take_hold(editor *ed) {
    timeline *t = ed->shell->timeline;
    tr_app_set_frozen(ed->app, true);
    if (t->step == last_step(t)) keep_present(t, ed->app);
}

static void restore(editor *ed, const tr_moment *moment, uint64_t step) {
    tr_moment_restore(ed->app, moment);
    ed->shell->timeline->step = step;
    ed->epoch++;
    editor_follow_world(ed);
    selection_refresh(ed);
}

static void go_to(editor *ed, const mark *m) {
    const timeline *t = ed->shell->timeline;
    if (t->count > 0 && m->step != t->step) restore(ed, m->moment, m->step);
}

void timeline_jump(editor *ed, const tr_moment *moment, uint64_t step) {
    tr_app_set_frozen(ed->app, true);
    restore(ed, moment, step);
    keep_present(ed->shell->timeline, ed->app);
}

uint64_t timeline_step(const timeline *t) {
    return t->step;
}

bool timeline_has_given_up(const timeline *t) {
    return t->too_large;
}

static void take_keys(editor *ed) {
    timeline *t = ed->shell->timeline;
    const int way = gui_shortcut("Period") - gui_shortcut("Comma");
    if (way == 0) return;
    take_hold(ed);
    const ptrdiff_t next = nearest(t, (double)t->step) - t->marks + way;
    if (next >= 0 && (size_t)next < t->count) go_to(ed, &t->marks[next]);
}

static void draw_track(const timeline *t, tr_rect track, bool lit) {
    const float thickness = 4 * gui_scale();
    tr_rect bar = {track.x, track.y + (track.height - thickness) / 2, track.width, thickness};
    gui_draw_rect(bar, thickness, gui_color(GUI_FIELD), 0);
    if (t->count == 0) return;
    if (last_step(t) > 0) bar.width *= (float)t->step / (float)last_step(t);
    gui_draw_rect(bar, thickness, gui_color(GUI_ACCENT), 0);
    gui_draw_circle(tr_v2(bar.x + bar.width, bar.y + thickness / 2), (lit ? 7.0f : 6.0f) * gui_scale(),
                    gui_color(GUI_TEXT), 0);
}

void timeline_bar(editor *ed) {
    timeline *t = ed->shell->timeline;
    const float margin = gui_em() / 2;
    gui_area("Timeline", tr_v2(-9 * gui_em(), gui_row_height()));
    tr_rect track = gui_item_rect();
    track = (tr_rect){track.x + margin, track.y, tr_max(track.width - 2 * margin, 1), track.height};
    if (t->count > 0 && gui_item_activated()) take_hold(ed);
    if (t->count > 0 && gui_item_active())
        go_to(ed, nearest(t, (gui_mouse().x - track.x) / track.width * (double)last_step(t)));
    if (t->count > 0) take_keys(ed);
    draw_track(t, track, gui_item_active() || gui_item_hovered());
    gui_tooltip("Drag to go back and forth in time, or use the comma and the full stop");

    gui_same_line();
    gui_align_text();
    if (t->too_large)
        gui_text_in(GUI_DIM, "Too large to keep");
    else if (ed->mode != EDITOR_EDITING)
        gui_text_in(GUI_DIM, "Step %" PRIu64 " of %" PRIu64, t->step, last_step(t));
}
