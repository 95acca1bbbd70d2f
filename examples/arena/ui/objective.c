// The top of the screen: the clock, how the objective stands, and what to do about it.
#include "ui/hud.h"

const char *mission_of(const tr_world *w, Team team) {
    const Plan *plan = tr_get_single(w, Plan);
    if (plan->mode == MODE_PRACTICE) return "Practice";
    if (plan->mode == MODE_CAPTURE) return "Take the point, and hold it";
    return team == plan->attackers ? "Escort the payload to its goal" : "Stop the payload";
}

static void draw_clock(const Hud *hud, const Match *match) {
    const tr_vec2 at = tr_v2(hud->center.x, 26);
    if (match->overtime) {
        paint_box(hud, tr_rect_of(at.x - 70, 11, 140, 30), 6, UI_GOLD);
        paint_text(hud, tr_v2(at.x, 24), (Type){.size = 19, .color = UI_INK, .align = TR_TEXT_CENTER, .loud = true},
                   "OVERTIME");
        paint_box(hud, tr_rect_of(at.x - 64 * match->fuse, 35, 128 * match->fuse, 3), 1.5f, UI_INK);
        return;
    }
    const int seconds = match->phase == PHASE_PLAY ? match->clock : (int)tr_get_single(hud->w, Plan)->time_limit;
    paint_box(hud, tr_rect_of(at.x - 38, 12, 76, 28), 6, UI_PANEL);
    paint_text(hud, at,
               (Type){.size = 19, .color = seconds <= 30 ? UI_GOLD : UI_WHITE, .align = TR_TEXT_CENTER, .bold = true},
               "%d:%02d", seconds / 60, seconds % 60);
}

// A dot for each hero at the objective, outwards from `at`.
static void draw_heads(const Hud *hud, const Objective *objective, Team team, tr_vec2 at, float way) {
    for (int i = 0; i < objective->heads[team]; i++) {
        const tr_vec2 dot = tr_v2(at.x + way * 12 * (float)i, at.y);
        paint_disc(hud, dot, 5, UI_PANEL);
        paint_disc(hud, dot, 3.5f, ui_team_color(team));
    }
}

static void draw_status(const Hud *hud, float y, const char *text, tr_color color) {
    const Type type = {
        .size = 14, .color = tr_color_lerp(color, UI_WHITE, 0.2f), .align = TR_TEXT_CENTER, .bold = true};
    const float width = text_width(hud, type, text) + 20;
    paint_box(hud, tr_rect_of(hud->center.x - width / 2, y - 11, width, 22), 11, UI_PANEL);
    paint_text(hud, tr_v2(hud->center.x, y), type, "%s", text);
}

// ---- Capture ----

// The viewer's team is on the left.
static void draw_score(const Hud *hud, const CapturePoint *point, const Objective *objective, Team team) {
    const float way = team == hud->team ? -1 : 1, x = hud->center.x + way * 84;
    const tr_color color = ui_team_color(team);
    const bool owns = point->owners == team;
    paint_box(hud, tr_rect_of(x - 48, 52, 96, 38), 6, owns ? color : UI_PANEL);
    paint_text(hud, tr_v2(x, 68),
               (Type){.size = 23, .color = owns ? UI_WHITE : color, .align = TR_TEXT_CENTER, .loud = true}, "%d%%",
               point->score[team]);
    paint_bar(hud, tr_rect_of(x - 40, 83, 80, 3), (float)point->score[team] / 100, owns ? UI_WHITE : color);
    draw_heads(hud, objective, team, tr_v2(x + way * 60, 71), way);
}

static void draw_capture(const Hud *hud, const CapturePoint *point, const Objective *objective) {
    const tr_vec2 at = tr_v2(hud->center.x, 71);
    const Team foes = other_team(hud->team);
    draw_score(hud, point, objective, hud->team);
    draw_score(hud, point, objective, foes);
    paint_disc(hud, at, 26, UI_PANEL);
    paint_disc(hud, at, 19, point->owners == TEAM_NONE ? tr_color_fade(UI_WHITE, 0.15f) : ui_team_color(point->owners));
    paint_ring(hud, at, 26, 5, 0, (float)point->taken / 100, ui_team_color(point->takers));
    paint_icon(hud, "flag", at, 22, UI_WHITE);

    if (objective->heads[TEAM_BLUE] && objective->heads[TEAM_RED])
        draw_status(hud, 114, "CONTESTED", UI_GOLD);
    else if (point->takers != TEAM_NONE && objective->heads[point->takers])
        draw_status(hud, 114, point->takers == foes ? "THE ENEMY IS CAPTURING" : "CAPTURING",
                    ui_team_color(point->takers));
    else
        draw_status(hud, 114, point->owners == hud->team ? "HOLD THE POINT" : "TAKE THE POINT", UI_WHITE);
}

// ---- Escort ----

static void draw_escort(const Hud *hud, const Payload *payload, const Objective *objective) {
    const Team defenders = objective->holders, attackers = objective->owners;
    const tr_color color = ui_team_color(attackers);
    const tr_rect track = tr_rect_of(hud->center.x - 170, 61, 340, 6);
    paint_box(hud, tr_rect_of(track.x - 22, 46, track.width + 44, 36), 18, UI_PANEL);
    paint_bar(hud, track, objective->progress, color);
    for (int stop = 1; stop <= payload->checkpoints + 1; stop++) {
        const tr_vec2 at = tr_v2(track.x + track.width * (float)stop / (float)(payload->checkpoints + 1), 64);
        paint_disc(hud, at, 7, stop <= payload->passed ? color : UI_WHITE);
        paint_disc(hud, at, 3.5f, UI_INK);
    }
    const tr_vec2 cart = tr_v2(track.x + track.width * objective->progress, 64);
    paint_disc(hud, cart, 15, color);
    paint_icon(hud, "payload", cart, 20, UI_WHITE);
    draw_heads(hud, objective, attackers, tr_v2(track.x - 34, 64), -1);
    draw_heads(hud, objective, defenders, tr_v2(track.x + track.width + 34, 64), 1);

    const bool attacks = hud->team == attackers;
    if (objective->heads[attackers] && objective->heads[defenders])
        draw_status(hud, 99, "CONTESTED", UI_GOLD);
    else if (objective->heads[attackers])
        draw_status(hud, 99, "THE PAYLOAD IS MOVING", color);
    else
        draw_status(hud, 99, attacks ? "GET TO THE PAYLOAD" : "GUARD THE PAYLOAD", UI_WHITE);
}

void draw_objective(const Hud *hud) {
    const Objective objective = objective_of(hud->w);
    const CapturePoint *point = tr_get(hud->w, objective.obj, CapturePoint);
    const Payload *payload = tr_get(hud->w, objective.obj, Payload);
    if (point || payload) draw_clock(hud, tr_get_single(hud->w, Match));
    if (point)
        draw_capture(hud, point, &objective);
    else if (payload)
        draw_escort(hud, payload, &objective);
}
