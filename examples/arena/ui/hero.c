// The viewed hero's own HUD: health, abilities, ammunition, the crosshair, and who is hurting it. It names no hero: the
// icons are the card's, and the cooldowns and ammunition are variables of the hero's scripts.
#include "ui/hud.h"

static const float MARGIN = 32, LOW_HEALTH = 0.35f;

static void draw_health(const Hud *hud, const Hero *hero, const Health *health) {
    const float y = hud->height - 112, x = MARGIN + 88;
    const float mending = fade_of(since_step(hud, hud->session->visit.feedback.mended), 0.5f);
    const tr_color color = tr_color_lerp(health_fraction(health) < LOW_HEALTH ? UI_RED : UI_WHITE, UI_GREEN, mending);
    paint_box(hud, tr_rect_of(MARGIN - 10, y - 10, 342, 96), 10, UI_PANEL);
    paint_portrait(hud, hero->card, tr_rect_of(MARGIN, y, 76, 76), dimmed(ui_team_color(hud->team), 0.35f));
    const float width = paint_text(hud, tr_v2(x, y + 24), (Type){.size = 40, .color = color, .loud = true}, "%d",
                                   health->points + health->armor);
    paint_text(hud, tr_v2(x + width + 10, y + 31), (Type){.size = 18}, "/ %d", health->max_points + health->max_armor);
    paint_health(hud, tr_rect_of(x, y + 52, 232, 22), health, color);
}

static void draw_ultimate(const Hud *hud, const HeroCard *card, AbilityStatus status) {
    const tr_vec2 at = tr_v2(hud->center.x, hud->height - 78);
    const char *icon = tr_name_text(card->abilities[SLOT_ULTIMATE].icon);
    if (status.ready || status.engaged) {
        const float pulse = fmodf((float)tr_frame_time(hud->w, hud->frame), 1.2f) / 1.2f;
        paint_ring(hud, at, 40 + 12 * pulse, 3, 0, 1, tr_color_fade(UI_GOLD, 1 - pulse));
        paint_disc(hud, at, 38, status.engaged ? UI_WHITE : UI_GOLD);
        paint_icon(hud, icon, at, 46, UI_INK);
        if (status.ready) paint_key(hud, ability_action(SLOT_ULTIMATE), tr_v2(at.x, at.y + 54), TR_TEXT_CENTER);
        return;
    }
    paint_disc(hud, at, 38, UI_PANEL);
    paint_ring(hud, at, 38, 6, 0, 1, tr_color_fade(UI_WHITE, 0.2f));
    paint_ring(hud, at, 38, 6, 0, status.readiness, UI_GOLD);
    paint_text(hud, at, (Type){.size = 21, .align = TR_TEXT_CENTER, .bold = true}, "%d%%",
               (int)(status.readiness * 100 + 0.5f));
}

static void draw_ability(const Hud *hud, const HeroCard *card, AbilitySlot slot, tr_vec2 at) {
    const AbilityStatus status = ability_status(hud->w, hud->seat->hero, slot);
    const bool is_lit = status.ready || status.engaged;
    const tr_rect tile = tr_rect_of(at.x - 30, at.y - 30, 60, 60);
    paint_box(hud, tile, 8,
              status.engaged ? UI_GOLD
              : is_lit       ? tr_color_fade(UI_WHITE, 0.9f)
                             : tr_color_fade(UI_INK, 0.6f));
    const float filled = is_lit ? 0 : tile.height * status.readiness;
    paint_box(hud, tr_rect_of(tile.x, tile.y + tile.height - filled, tile.width, filled), 8,
              tr_color_fade(UI_GOLD, 0.4f));
    paint_icon(hud, tr_name_text(card->abilities[slot].icon), at, 42, is_lit ? UI_INK : tr_color_fade(UI_WHITE, 0.2f));
    if (!is_lit && status.seconds > 0)
        paint_text(hud, at, (Type){.size = 28, .align = TR_TEXT_CENTER, .bold = true}, "%d",
                   (int)ceilf(status.seconds));
    paint_key(hud, ability_action(slot), tr_v2(at.x, at.y + 46), TR_TEXT_CENTER);
}

static void draw_weapon(const Hud *hud, const HeroCard *card, AbilityStatus status) {
    const float right = hud->width - MARGIN - 4, y = hud->height - 88;
    const AbilityCard *weapon = &card->abilities[SLOT_WEAPON];
    paint_box(hud, tr_rect_of(right - 126, y - 34, 140, 96), 10, UI_PANEL);
    paint_text(hud, tr_v2(right, y + 40), (Type){.size = 14, .align = TR_TEXT_RIGHT}, "%s",
               tr_name_text(weapon->title));
    if (!status.clip) {
        paint_icon(hud, tr_name_text(weapon->icon), tr_v2(right - 28, y), 52, UI_WHITE);
        return;
    }
    const float width =
        paint_text(hud, tr_v2(right, y + 7), (Type){.size = 18, .align = TR_TEXT_RIGHT}, "/ %d", status.clip);
    const tr_color color = status.readiness <= 0.25f ? UI_RED : UI_WHITE;
    paint_text(hud, tr_v2(right - width - 10, y),
               (Type){.size = 40, .color = color, .align = TR_TEXT_RIGHT, .loud = true}, "%d", status.ammo);
}

// Four strokes about the middle of the screen, with a dark edge so that they show on anything.
static void draw_strokes(const Hud *hud, float turn, float from, float to, float width, tr_color color) {
    for (int i = 0; i < 4; i++) {
        const tr_vec2 way = tr_vec2_from_angle((turn + (float)i / 4) * 2 * TR_PI);
        const tr_vec2 start = tr_vec2_add(hud->center, tr_vec2_scale(way, from));
        const tr_vec2 end = tr_vec2_add(hud->center, tr_vec2_scale(way, to));
        paint_line(hud, start, end, width + 2, tr_color_fade(UI_INK, 0.6f));
        paint_line(hud, start, end, width, color);
    }
}

static void draw_crosshair(const Hud *hud, const Stance *stance) {
    const Feedback *feedback = &hud->session->visit.feedback;
    const float gap = stance->engaged[SLOT_WEAPON] ? 8 : 6;
    paint_disc(hud, hud->center, 2.5f, tr_color_fade(UI_INK, 0.6f));
    paint_disc(hud, hud->center, 1.5f, UI_WHITE);
    if (stance->reloading) {
        paint_ring(hud, hud->center, 14, 4, 0, 1, tr_color_fade(UI_INK, 0.35f));
        paint_ring(hud, hud->center, 13, 2, fmodf((float)tr_frame_time(hud->w, hud->frame) * 1.5f, 1), 0.3f, UI_WHITE);
    } else {
        draw_strokes(hud, 0, gap, gap + 6, 2, UI_WHITE);
    }

    const Hud hit = fainter(hud, fade_of(since_step(hud, feedback->hit), feedback->fatal ? 0.6f : 0.25f));
    draw_strokes(&hit, 0.125f, 13,
                 feedback->fatal      ? 28
                 : feedback->critical ? 24
                                      : 20,
                 feedback->fatal ? 4 : 2.5f, feedback->fatal || feedback->critical ? UI_RED : UI_WHITE);
}

static void draw_danger(const Hud *hud, const Hero *hero, const Health *health) {
    const Feedback *feedback = &hud->session->visit.feedback;
    const float low = tr_max(1 - health_fraction(health) / LOW_HEALTH, 0);
    const float alarm = tr_max(0.55f * low, 0.3f * fade_of(since_step(hud, feedback->hurt), 0.35f));
    if (alarm > 0)
        tr_draw_rounded_rect(hud->frame, tr_rect_of(-200, -200, hud->width + 400, hud->height + 400), 300,
                             &(tr_pen){.color = tr_color_fade(UI_RED, alarm),
                                       .width = 220,
                                       .softness = 160,
                                       .screen = true,
                                       .matrix = &hud->matrix});

    const tr_vec3 here = tr_world_position(hud->w, hud->seat->hero);
    for (int number = 0; number < SEAT_COUNT; number++) {
        const Seat *attacker = seat_at(hud->w, number);
        const float opacity = fade_of(since_step(hud, feedback->attacked[number]), 1.1f);
        if (opacity == 0 || !attacker || !tr_alive(hud->w, attacker->hero)) continue;
        const float yaw = aim_angles(tr_vec3_sub(tr_world_position(hud->w, attacker->hero), here)).x;
        const float bearing = (hero->aim.x - yaw) / (2 * TR_PI);
        paint_ring(hud, hud->center, 130, 7, bearing - 0.045f, 0.09f, tr_color_fade(UI_RED, 0.85f * opacity));
    }
}

void draw_hero(const Hud *hud) {
    const tr_obj o = hud->seat->hero;
    const Hero *hero = tr_get(hud->w, o, Hero);
    const HeroCard *card = hero ? hero_card(hud->w, hero->card) : NULL;
    if (!card || !is_living(hud->w, o)) return;
    draw_danger(hud, hero, tr_get(hud->w, o, Health));
    draw_crosshair(hud, tr_get(hud->w, o, Stance));
    if (tr_audience_of(hud->w) == TR_AUDIENCE_HIGHLIGHT) return; // which has a caption in their place

    draw_health(hud, hero, tr_get(hud->w, o, Health));
    draw_ultimate(hud, card, ability_status(hud->w, o, SLOT_ULTIMATE));
    draw_ability(hud, card, SLOT_FIRST, tr_v2(hud->width - 284, hud->height - 92));
    draw_ability(hud, card, SLOT_SECOND, tr_v2(hud->width - 208, hud->height - 92));
    draw_weapon(hud, card, ability_status(hud->w, o, SLOT_WEAPON));
}
