// Outside the world: when a move is made or undone, and the player's records.
#include "game.h"

#include <math.h>

TR_STRUCT(Records, (int32_t, best[LEVELS], .doc = "The fewest moves, or zero"));

static void open_level(tr_app *app, int number) {
    tr_error error;
    if (!tr_app_load(app, tr_format("levels/%d.json", number), &error)) tr_error_print(&error);
}

// Goes on at the first level that is not solved.
static void on_start(tr_app *app) {
    Records *records = tr_app_state(app);
    tr_error error;
    if (!tr_player_data_load(app, "records", Records, records, &error)) tr_error_print(&error);
    int solved = 0;
    while (solved < LEVELS && records->best[solved]) solved++;
    if (solved) open_level(app, solved % LEVELS + 1);
}

static void keep_record(tr_app *app, const Level *level) {
    Records *records = tr_app_state(app);
    int32_t *best = &records->best[level->number - 1];
    if (!level->solved || (*best && *best <= level->moves)) return;
    *best = level->moves;
    tr_error error;
    if (!tr_player_data_save(app, "records", Records, records, &error)) tr_error_print(&error);
}

static Move toward(const Piece *piece, tr_vec2 point) {
    if (!piece) return (Move){0};
    const float x = point.x - (float)piece->x, y = point.y - (float)piece->y;
    return fabsf(x) > fabsf(y) ? (Move){.x = (x > 0.5f) - (x < -0.5f)} : (Move){.y = (y > 0.5f) - (y < -0.5f)};
}

static Move wanted_move(tr_app *app, const tr_world *w) {
    if (tr_app_repeated(app, "left")) return (Move){.x = -1};
    if (tr_app_repeated(app, "right")) return (Move){.x = 1};
    if (tr_app_repeated(app, "down")) return (Move){.y = -1};
    if (tr_app_repeated(app, "up")) return (Move){.y = 1};
    if (tr_app_repeated(app, "click")) return toward(tr_get(w, tr_find(w, "sun"), Piece), tr_app_pointer(app));
    return (Move){0};
}

static void between_ticks(tr_app *app, tr_world *w) {
    keep_record(app, level_of(w));
    if (tr_app_pressed(app, "quit")) {
        tr_app_quit(app);
    } else if (tr_app_pressed(app, "next")) {
        open_level(app, level_of(w)->number % LEVELS + 1);
    } else if (tr_app_pressed(app, "restart")) {
        tr_rewind(w, tr_rewind_reach(w));
    } else if (tr_app_repeated(app, "undo")) {
        tr_rewind(w, 1);
    } else {
        const Move move = wanted_move(app, w);
        if (can_move(w, move)) tr_app_send(app, 0, Move, .x = move.x, .y = move.y);
    }
}

static void draw_words(tr_app *app, const tr_world *w, tr_frame *frame) {
    const Level *level = level_of(w);
    const int best = ((const Records *)tr_app_state(app))->best[level->number - 1];
    tr_text_style large = {.screen = true, .size = 18, .bold = true};
    tr_text_style small = {.screen = true, .size = 10, .color = {0.8f, 0.8f, 1, 1}};
    tr_draw_text(frame, tr_v2(16, 8), tr_format("%d · %s", level->number, tr_name_text(level->title)), &large);
    tr_draw_text(frame, tr_v2(16, 31), tr_name_text(level->hint), &small);

    const float right = tr_screen_size(frame).x - 16;
    large.align = small.align = TR_TEXT_RIGHT;
    tr_draw_text(frame, tr_v2(right, 8), tr_format("%d move%s", level->moves, level->moves == 1 ? "" : "s"), &large);
    tr_draw_text(frame, tr_v2(right, 31), tr_format(best ? "par %d · best %d" : "par %d", level->par, best), &small);
}

TR_GAME(.ticks_on_demand = true, .state_size = sizeof(Records), .plain_state = true, .on_start = on_start,
        .between_ticks = between_ticks, .on_draw = draw_words);
