// The scoreboard: both teams, with the viewer's on top.
#include "ui/hud.h"

enum { COLUMNS = 7 };
static const float WIDTH = 880, ROW = 32, GAP = 2, FIRST_COLUMN = 400, COLUMN = 72;

static void draw_row(const Hud *hud, const Seat *seat, tr_vec2 corner) {
    const tr_obj o = seat_object(hud->w, seat->number);
    const Stats *stats = tr_get(hud->w, o, Stats);
    const Badge *badge = tr_get(hud->w, o, Badge);
    const Hero *hero = tr_get(hud->w, seat->hero, Hero);
    const HeroCard *card = hero ? hero_card(hud->w, hero->card) : NULL;
    const tr_color color = ui_team_color(seat->team);
    const tr_rect row = tr_rect_of(corner.x, corner.y, WIDTH, ROW);
    const float y = corner.y + ROW / 2;
    paint_box(hud, row, 4, dimmed(color, seat == hud->seat ? 0.5f : 0.78f));
    if (!stats || !badge || !card) return;

    const bool is_up = is_living(hud->w, seat->hero);
    const Hud face = fainter(hud, is_up ? 1 : 0.3f);
    paint_portrait(&face, hero->card, tr_rect_of(row.x, row.y, ROW, ROW), dimmed(color, 0.3f));
    if (!is_up) paint_icon(hud, "skull", tr_v2(row.x + ROW / 2, y), 20, UI_WHITE);
    const float name =
        paint_text(hud, tr_v2(row.x + 44, y), (Type){.size = 16, .bold = true}, "%s", seat_name(hud->w, seat->number));
    paint_text(hud, tr_v2(row.x + 52 + name, y + 1), (Type){.size = 10, .color = seat->bot ? UI_MUTED : UI_GOLD}, "%s",
               seat->bot          ? "BOT"
               : badge->moderator ? "MOD"
                                  : "");
    paint_text(hud, tr_v2(row.x + 240, y), (Type){.size = 14, .color = UI_MUTED}, "%s", tr_name_text(card->title));
    if (seat->team == hud->team || !own_seat(hud->app))
        paint_text(hud, tr_v2(row.x + 336, y),
                   (Type){.size = 14, .color = seat->charge == 100 ? UI_GOLD : UI_MUTED, .align = TR_TEXT_CENTER},
                   "%d%%", seat->charge);

    const Figures *f = &stats->shown;
    const int32_t values[COLUMNS] = {f->kills,   f->assists, f->deaths,           f->damage,
                                     f->healing, f->blocked, f->objective_seconds};
    for (int i = 0; i < COLUMNS; i++) {
        const tr_vec2 at = tr_v2(row.x + FIRST_COLUMN + COLUMN * (float)i, y);
        const Type type = {.size = 16, .color = tr_color_fade(UI_WHITE, values[i] ? 1 : 0.4f), .align = TR_TEXT_CENTER};
        if (i == COLUMNS - 1)
            paint_text(hud, at, type, "%d:%02d", values[i] / 60, values[i] % 60);
        else
            paint_text(hud, at, type, "%d", values[i]);
    }
}

// Gives where it ends.
static float draw_team(const Hud *hud, Team team, tr_vec2 corner) {
    static const char *const titles[COLUMNS] = {"KILLS",   "ASSISTS", "DEATHS",   "DAMAGE",
                                                "HEALING", "BLOCKED", "OBJECTIVE"};
    const Type title = {.size = 11, .color = UI_MUTED, .align = TR_TEXT_CENTER};
    paint_text(hud, tr_v2(corner.x, corner.y + 11), (Type){.size = 15, .color = ui_team_color(team), .loud = true},
               "%s TEAM", team == TEAM_BLUE ? "BLUE" : "RED");
    paint_text(hud, tr_v2(corner.x + 336, corner.y + 12), title, "ULTIMATE");
    for (int i = 0; i < COLUMNS; i++)
        paint_text(hud, tr_v2(corner.x + FIRST_COLUMN + COLUMN * (float)i, corner.y + 12), title, "%s", titles[i]);
    corner.y += 24;
    for (int number = (int)team; number < SEAT_COUNT; number += TEAM_COUNT, corner.y += ROW + GAP)
        if (seat_at(hud->w, number)) draw_row(hud, seat_at(hud->w, number), corner);
    return corner.y;
}

void draw_scoreboard(const Hud *hud, float top) {
    const float left = hud->center.x - WIDTH / 2, height = 2 * (24 + (float)TEAM_SIZE * (ROW + GAP)) + 8;
    paint_box(hud, tr_rect_of(left - 16, top, WIDTH + 32, height + 24), 10, tr_color_fade(UI_INK, 0.92f));
    const float middle = draw_team(hud, hud->team, tr_v2(left, top + 10));
    draw_team(hud, other_team(hud->team), tr_v2(left, middle + 8));
}
