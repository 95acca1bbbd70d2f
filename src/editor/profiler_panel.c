// The profiler: where the time of a tick has gone lately. Nothing is measured until it first shows.
#include "shell.h"

#include "alloc.h"

// The figures are means over this many ticks, so that they stand still for long enough to be read.
enum { TICKS_A_READING = 30 };

typedef struct profiler {
    tr_profile *profile;
    bool borrowed; // the app had one, whose totals are for someone else too
    TR_ARRAY(tr_profile_entry) entries;
    uint64_t ticks;
} profiler;

static profiler *start(tr_app *app) {
    profiler *p = editor_alloc(sizeof *p);
    p->profile = tr_app_set_profile(app, NULL);
    p->borrowed = p->profile != NULL;
    if (!p->borrowed) p->profile = tr_profile_create(NULL);
    tr_app_set_profile(app, p->profile);
    return p;
}

void profiler_free(editor *ed) {
    profiler *p = ed->shell->profiler;
    if (!p) return;
    if (!p->borrowed) tr_profile_destroy(tr_app_set_profile(ed->app, NULL));
    tr_array_free(&p->entries);
    free(p);
    ed->shell->profiler = NULL;
}

static void take_reading(profiler *p) {
    size_t count;
    const tr_profile_entry *entries = tr_profile_entries(p->profile, &count);
    p->entries.count = 0;
    for (size_t i = 0; i < count; i++) tr_array_push(&p->entries, entries[i]);
    p->ticks = tr_profile_ticks(p->profile);
    if (!p->borrowed) tr_profile_reset(p->profile);
}

static void show_entry(const tr_profile_entry *entry, double ticks, double budget_ms) {
    const double mean_ms = (double)entry->wall_ns / 1e6 / ticks;
    gui_table_cell();
    gui_text_in(entry->kind == TR_PROFILE_PHASE ? GUI_DIM : GUI_TEXT, "%*s%s", 4 * entry->depth, "", entry->name);
    gui_table_cell();
    gui_text("%.3f", mean_ms);
    gui_table_cell();
    gui_text("%.3f", (double)entry->worst_ns / 1e6);
    gui_table_cell();
    if (entry->kind != TR_PROFILE_PHASE)
        gui_text("%.0f", (double)(entry->kind == TR_PROFILE_SYSTEM ? entry->rows : entry->calls) / ticks);
    gui_table_cell();
    const float share = (float)(mean_ms / budget_ms), width = tr_max(tr_min(share, 1) * gui_room().x, gui_scale());
    gui_draw_rect((tr_rect){gui_cursor().x, gui_cursor().y + gui_em() / 4, width, gui_em() / 2}, 0,
                  gui_color(share > 1 ? GUI_ERROR : GUI_ACCENT), 0);
}

void profiler_panel(editor *ed) {
    if (!ed->shell->profiler) ed->shell->profiler = start(ed->app);
    profiler *p = ed->shell->profiler;
    if (tr_profile_ticks(p->profile) >= (tr_app_frozen(ed->app) ? 1 : TICKS_A_READING)) take_reading(p);
    if (p->ticks == 0) {
        gui_text_in(GUI_DIM, "Play, to see where the time of a tick goes.");
        return;
    }
    if (!gui_begin_table("Times", 5, GUI_TABLE_STRIPED | GUI_TABLE_SCROLLS)) return;
    gui_table_column("Phase, system or hook", -3);
    gui_table_column("Mean ms", 4 * gui_em());
    gui_table_column("Worst ms", 4 * gui_em());
    gui_table_column("Rows or calls", 5.5f * gui_em());
    gui_table_column("Of a tick's length", -2);
    gui_table_headers();
    for (size_t i = 0; i < p->entries.count; i++)
        show_entry(&p->entries.at[i], (double)p->ticks, 1000.0 * tr_dt(ed->world));
    gui_end_table();
}
