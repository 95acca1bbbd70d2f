// Where the panels lie, and the bars around them.
//
//     menus
//     hierarchy | scene or game         | inspector
//               | play, timeline        |
//               | assets, log and so on |
//     status
#include "shell.h"

#include <troupe/unstable/reload.h>

#include <math.h>
#include <string.h>

// In lines of text.
static const float LEAST_SIDE = 6, LEAST_MIDDLE = 10;

// How long a remark stays in the status line. An error stays until the next.
static const double SAID_SECONDS = 6;

void layout_reset(shell *s) {
    s->left = s->right = s->bottom = 0;
}

// ---- Cutting strips off a rectangle ----

static tr_rect cut_top(tr_rect *rest, float height) {
    *rest = (tr_rect){rest->x, rest->y + height, rest->width, rest->height - height};
    return (tr_rect){rest->x, rest->y - height, rest->width, height};
}

static tr_rect cut_bottom(tr_rect *rest, float height) {
    rest->height -= height;
    return (tr_rect){rest->x, rest->y + rest->height, rest->width, height};
}

static tr_rect cut_left(tr_rect *rest, float width) {
    *rest = (tr_rect){rest->x + width, rest->y, rest->width - width, rest->height};
    return (tr_rect){rest->x - width, rest->y, width, rest->height};
}

static tr_rect cut_right(tr_rect *rest, float width) {
    rest->width -= width;
    return (tr_rect){rest->x + rest->width, rest->y, width, rest->height};
}

static float bar_height(void) {
    return roundf(gui_row_height() + 3 * gui_scale());
}

// Cuts off a side panel and its splitter. It is `usual` pixels wide until the user gives it a `*size`, and at most
// `room`.
static tr_rect cut_side(tr_rect *rest, tr_rect (*cut)(tr_rect *, float), const char *name, float *size, float usual,
                        float room) {
    const float most = tr_max(room / gui_em(), 1), shown = tr_min(*size > 0 ? *size : usual / gui_em(), most);
    const tr_rect side = cut(rest, roundf(shown * gui_em()));
    const float moved = gui_splitter(name, cut(rest, roundf(5 * gui_scale())), cut != cut_bottom) / gui_em();
    if (moved != 0) *size = tr_min(tr_max(shown + (cut == cut_left ? moved : -moved), LEAST_SIDE), most);
    return side;
}

// ---- Panels ----

static void show_panel(editor *ed, const char *title, tr_rect rect, int flags, void (*panel)(editor *)) {
    editor_follow_world(ed);
    gui_begin_panel(title, rect, flags);
    panel(ed);
    gui_end_panel();
}

// Cuts a bar of tabs off the top of `rest`, and gives which is chosen.
static int choose_tab(const char *id, tr_rect *rest, const char *const *labels, int count, int chosen) {
    gui_begin_panel(id, cut_top(rest, bar_height()), GUI_PANEL_BAR);
    for (int i = 0, was = chosen; i < count; i++)
        if (gui_panel_tab(labels[i], i == was)) chosen = i;
    gui_end_panel();
    return chosen;
}

static void show_bottom(editor *ed, tr_rect rect) {
    static const char *const titles[TAB_COUNT] = {"Assets", "Log", "Profiler", "Schedule"};
    static void (*const panels[TAB_COUNT])(editor *) = {assets_panel, log_panel, profiler_panel, schedule_panel};
    shell *s = ed->shell;
    char log[64];
    const size_t problems = log_panel_update(s->log);
    snprintf(log, sizeof log, problems ? "Log (%zu)###Log" : "Log###Log", problems);
    const char *const labels[TAB_COUNT] = {titles[TAB_ASSETS], log, titles[TAB_PROFILER], titles[TAB_SCHEDULE]};
    s->tab = (bottom_tab)choose_tab("Tabs", &rect, labels, TAB_COUNT, (int)s->tab);
    show_panel(ed, titles[s->tab], rect, 0, panels[s->tab]);
}

// Unless it is playing, the scene is shown through its own camera.
static void game_panel(editor *ed) {
    shell *s = ed->shell;
    gui_area("Picture", tr_v2(0, 0));
    const tr_rect area = s->frame->game_area = gui_item_rect();
    s->game_hovered = gui_panel_hovered() && !gui_popup_shows();
    if (editor_game_listens(ed)) gui_draw_rect(area, 0, gui_color(GUI_ACCENT), gui_scale());
    if (ed->mode != EDITOR_EDITING) return;
    tr_view view = tr_camera_view(ed->world, &(tr_frame){.alpha = 1}, (int)area.width, (int)area.height);
    view.x += (int)area.x;
    view.y += (int)area.y;
    editor_show_view(ed, &view, NULL, NULL);
}

// What is said up to the error itself is left to the log.
static const char *details_after(const char *details, const char *message) {
    const char *repeated = strstr(details, message), *end = repeated ? strchr(repeated, '\n') : NULL;
    return end ? end + 1 : repeated ? "" : details;
}

static void reload_error_panel(editor *ed) {
    const tr_reload_status status = tr_app_reload_status(ed->app);
    const tr_error *error = status.error;
    const char *file = files_from_game(ed, error->file);
    if (error->line > 0)
        gui_paragraph(GUI_ERROR, "%s:%d:%d: %s", file, error->line, error->column, error->message);
    else
        gui_paragraph(GUI_ERROR, "%s%s%s", file, *file ? ": " : "", error->message);
    gui_paragraph(GUI_TEXT, "What was there before stays in force.");
    gui_paragraph(GUI_DIM, "%s", details_after(status.details, error->message));
}

static void transport_panel(editor *ed) {
    gui_set_cursor(tr_v2(gui_cursor().x + 4 * gui_scale(), gui_cursor().y + 5 * gui_scale()));
    play_bar(ed);
}

static void show_middle(editor *ed, tr_rect rect) {
    shell *s = ed->shell;
    s->shows_game = choose_tab("Views", &rect, (const char *[]){"Scene", "Game"}, 2, s->shows_game);
    show_panel(ed, "Transport", cut_bottom(&rect, roundf(gui_row_height() + 6 * gui_scale())), GUI_PANEL_BAR,
               transport_panel);
    if (tr_app_reload_status(ed->app).error)
        show_panel(ed, "Reloading", cut_top(&rect, roundf(tr_min(7 * gui_em(), rect.height / 2))), 0,
                   reload_error_panel);
    s->game_hovered = false;
    if (s->shows_game)
        show_panel(ed, "Game", rect, GUI_PANEL_CLEAR, game_panel);
    else
        show_panel(ed, "Scene", rect, GUI_PANEL_CLEAR, viewport_panel);
}

// ---- The status line ----

static const char *hint_of(const editor *ed) {
    if (ed->mode == EDITOR_EDITING) return document_read_only(ed->document);
    if (editor_game_listens(ed) && tr_app_pointer_captured(ed->app)) return "The game has the mouse: F1 frees it";
    if (ed->mode == EDITOR_PLAYING) return "Changes last until you stop. F1 hides the panels";
    return "Changes last until the game ends. F1 hides the panels";
}

static void status_panel(editor *ed) {
    const shell *s = ed->shell;
    char facts[96];
    const size_t count = tr_object_count(ed->world), selected = editor_selection_count(ed);
    const int size = snprintf(facts, sizeof facts, "%zu object%s", count, count == 1 ? "" : "s");
    if (selected > 0) snprintf(facts + size, sizeof facts - (size_t)size, ", %zu selected", selected);
    const tr_vec2 start = gui_cursor();
    const float margin = gui_em() / 2, facts_x = gui_room().x - gui_text_size(facts).x - margin;

    gui_push_clip((tr_rect){start.x, start.y, facts_x - margin, bar_height()});
    gui_set_cursor(tr_v2(start.x + margin, start.y + gui_scale()));
    gui_align_text();
    if (tr_app_reload_status(ed->app).building)
        gui_text_in(GUI_WARNING, "Compiling\u2026");
    else if (*s->said && (s->said_error || gui_time() - s->said_at < SAID_SECONDS))
        gui_text_in(s->said_error ? GUI_ERROR : GUI_TEXT, "%s", s->said);
    else
        gui_text_in(GUI_DIM, "%s", hint_of(ed) ? hint_of(ed) : "");
    gui_pop_clip();
    gui_same_line_at(facts_x);
    gui_text_in(GUI_DIM, "%s", facts);
}

void layout_frame(editor *ed) {
    shell *s = ed->shell;
    tr_rect rest = {0, 0, (float)s->frame->width, (float)s->frame->height};
    show_panel(ed, "Menus", cut_top(&rest, bar_height()), GUI_PANEL_MENUS, menus_bar);
    const tr_rect status = cut_bottom(&rest, bar_height());
    const float em = gui_em(), middle = LEAST_MIDDLE * em, width = rest.width;
    tr_rect left =
        cut_side(&rest, cut_left, "Left splitter", &s->left, tr_min(14 * em, 0.19f * width), (rest.width - middle) / 2);
    tr_rect right =
        cut_side(&rest, cut_right, "Right splitter", &s->right, tr_min(21 * em, 0.3f * width), rest.width - middle);
    const tr_rect bottom = cut_side(&rest, cut_bottom, "Bottom splitter", &s->bottom,
                                    tr_min(12 * em, 0.3f * rest.height), rest.height - middle);

    show_middle(ed, rest);
    choose_tab("Left title", &left, (const char *[]){"Hierarchy"}, 1, 0);
    show_panel(ed, "Hierarchy", left, 0, hierarchy_panel);
    choose_tab("Right title", &right, (const char *[]){"Inspector"}, 1, 0);
    show_panel(ed, "Inspector", right, 0, inspector_panel);
    show_bottom(ed, bottom);
    show_panel(ed, "Status", status, GUI_PANEL_BAR, status_panel);
}
