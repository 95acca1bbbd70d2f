// The latest kills: everybody's in the corner, and the viewed hero's own under the crosshair.
#include "ui/hud.h"

static const float FEED_SECONDS = 7, CREDIT_SECONDS = 2.5f, ROW = 28;

// From the right: the victim, the ability, the killer.
static void draw_kill(const Hud *hud, const Kill *kill, float y) {
    const Seat *killer = seat_at(hud->w, kill->killer), *victim = seat_at(hud->w, kill->victim);
    const HeroCard *card = killer ? hero_card(hud->w, kill->killer_hero) : NULL;
    if (!victim) return;
    Type type = {.size = 14, .align = TR_TEXT_RIGHT, .bold = true};
    const char *names[] = {seat_name(hud->w, kill->victim), seat_name(hud->w, kill->killer)};
    const float width =
        text_width(hud, type, names[0]) + ROW + 56 + (card ? text_width(hud, type, names[1]) + ROW + 16 : 0);
    float x = hud->width - 20;
    const tr_rect row = tr_rect_of(x - width, y, width, ROW);
    paint_box(hud, row, 5, UI_PANEL);
    if (victim == hud->seat || killer == hud->seat) paint_outline(hud, row, 5, 1.5f, UI_GOLD);

    type.color = tr_color_lerp(ui_team_color(victim->team), UI_WHITE, 0.25f);
    x -= 10 + paint_text(hud, tr_v2(x - 10, y + ROW / 2), type, "%s", names[0]) + 6 + ROW;
    paint_portrait(hud, kill->victim_hero, tr_rect_of(x + 2, y + 2, ROW - 4, ROW - 4),
                   dimmed(ui_team_color(victim->team), 0.3f));
    paint_icon(hud, card ? tr_name_text(card->abilities[kill->ability].icon) : "skull", tr_v2(x - 20, y + ROW / 2), 22,
               kill->critical                   ? UI_RED
               : kill->ability == SLOT_ULTIMATE ? UI_GOLD
                                                : UI_WHITE);
    if (!card) return;
    x -= 40 + ROW;
    type.color = tr_color_lerp(ui_team_color(killer->team), UI_WHITE, 0.25f);
    paint_portrait(hud, kill->killer_hero, tr_rect_of(x + 2, y + 2, ROW - 4, ROW - 4),
                   dimmed(ui_team_color(killer->team), 0.3f));
    paint_text(hud, tr_v2(x - 6, y + ROW / 2), type, "%s", names[1]);
}

static void draw_credit(const Hud *hud, const Kill *kill, float y) {
    const bool is_own = kill->killer == hud->seat->number;
    const char *verb = is_own ? "ELIMINATED  " : "ASSIST  ", *name = seat_name(hud->w, kill->victim);
    Type type = {.size = is_own ? 20 : 16, .loud = true};
    const float width = text_width(hud, type, verb) + text_width(hud, type, name);
    tr_vec2 at = tr_v2(hud->center.x - width / 2, y);
    paint_box(hud, tr_rect_of(at.x - 12, y - 14, width + 26, 28), 5, UI_PANEL);
    at.x += paint_text(hud, at, type, "%s", verb);
    type.color = tr_color_lerp(ui_team_color(other_team(hud->team)), UI_WHITE, 0.2f);
    paint_text(hud, at, type, "%s", name);
}

void draw_feed(const Hud *hud) {
    const KillFeed *feed = tr_get_single(hud->w, KillFeed);
    float credit_y = hud->center.y + 72;
    const Kill *kill;
    for (uint32_t back = 0; (kill = kill_before(feed, back)); back++) {
        const float age = since_tick(hud, kill->tick);
        const Hud row = fainter(hud, fade_of(age, FEED_SECONDS)), credit = fainter(hud, fade_of(age, CREDIT_SECONDS));
        if (row.opacity > 0 && tr_audience_of(hud->w) != TR_AUDIENCE_HIGHLIGHT)
            draw_kill(&row, kill, 16 + (float)back * (ROW + 4));
        if (credit.opacity == 0 || (kill->killer != hud->seat->number && !(kill->assists >> hud->seat->number & 1)))
            continue;
        draw_credit(&credit, kill, credit_y);
        credit_y += 31;
    }
}
