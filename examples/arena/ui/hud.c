// Which parts of the HUD show when, and the banners and captions that lie over them.
#include "ui/hud.h"

#include "view/view.h"

static const float NEWS_SECONDS = 2.5f, AWARD_SECONDS = 4.5f;

void hud_cue(tr_app *app, const tr_world *w, const tr_cue *cue) {
    const Hit *hit = cue->cancelled ? NULL : tr_cue_as(cue, Hit);
    const Seat *viewed = hit ? viewed_seat(w) : NULL;
    if (!viewed || (tr_app_highlight(app) && w != tr_app_highlight(app))) return;
    Feedback *feedback = &((Session *)tr_app_state(app))->visit.feedback;
    const uint64_t now = tr_app_steps(app);
    if (tr_same(cue->source, viewed->hero)) {
        *(hit->heals ? &feedback->mended : &feedback->hurt) = now;
        if (!hit->heals && hit->by < SEAT_COUNT) feedback->attacked[hit->by] = now;
    } else if (hit->by == viewed->number) {
        const bool of_hero = tr_has(w, cue->source, Hero);
        const uint8_t seat = allegiance_of(w, cue->source).seat;
        if (of_hero && seat < SEAT_COUNT) feedback->struck[seat] = now;
        if (hit->heals) return;
        feedback->hit = now;
        feedback->critical = hit->critical;
        feedback->fatal = hit->fatal && of_hero;
    }
}

// ---- Banners ----

static void draw_banner(const Hud *hud, float y, float size, tr_color color, const char *title, const char *line) {
    const Type type = {.size = size, .color = color, .align = TR_TEXT_CENTER, .loud = true};
    const Type small = {.size = 19, .align = TR_TEXT_CENTER};
    const float width = tr_max(text_width(hud, type, title), text_width(hud, small, line)) + 1.4f * size;
    const float half = width / 2, top = y - 0.75f * size, bottom = y + 0.75f * size + (*line ? 28 : 0);
    const float x = hud->center.x, slant = (bottom - top) / 8;
    const tr_vec2 corners[] = {
        {x - half + slant, top}, {x + half + slant, top}, {x + half - slant, bottom}, {x - half - slant, bottom}};
    paint_polygon(hud, corners, 4, UI_PANEL);
    paint_text(hud, tr_v2(hud->center.x, y), type, "%s", title);
    paint_text(hud, tr_v2(hud->center.x, y + 0.6f * size + 14), small, "%s", line);
}

// To one who only watches, neither team is the enemy.
static void draw_verdict(const Hud *hud, float y, float size) {
    const Team winners = tr_get_single(hud->w, Match)->winners;
    const bool won = winners == hud->team;
    if (winners == TEAM_NONE)
        draw_banner(hud, y, size, UI_WHITE, "DRAW", "");
    else if (own_seat(hud->app))
        draw_banner(hud, y, size, won ? UI_GOLD : UI_RED, won ? "VICTORY" : "DEFEAT", "");
    else
        draw_banner(hud, y, size, ui_team_color(winners), winners == TEAM_BLUE ? "BLUE WINS" : "RED WINS", "");
}

static void draw_news(const Hud *hud, News news) {
    const Hud banner = fainter(hud, fade_of(since_tick(hud, news.tick), NEWS_SECONDS));
    if (banner.opacity == 0) return;
    const Payload *payload = tr_get(hud->w, objective_of(hud->w).obj, Payload);
    const char *bonus = payload ? tr_format("%d more seconds", (int)payload->bonus_seconds) : "";
    const tr_color color = ui_team_color(news.team);
    switch (news.kind) {
    case NEWS_FIGHT: draw_banner(&banner, 190, 52, UI_GOLD, "FIGHT!", mission_of(hud->w, hud->team)); break;
    case NEWS_CHECKPOINT: draw_banner(&banner, 180, 34, color, "CHECKPOINT", bonus); break;
    case NEWS_OVERTIME: draw_banner(&banner, 180, 34, UI_GOLD, "OVERTIME", "It lasts while it is contested"); break;
    case NEWS_POINT_TAKEN:
        draw_banner(&banner, 180, 34, color, news.team == hud->team ? "POINT CAPTURED" : "THE ENEMY HAS THE POINT", "");
        break;
    default: break;
    }
}

static void draw_countdown(const Hud *hud, int seconds) {
    static const Hint hints[] = {{"fire", "Fire"},          {"jump", "Jump"},         {"reload", "Reload"},
                                 {"change_hero", "Heroes"}, {"scoreboard", "Scores"}, {"menu", "Menu"}};
    draw_banner(hud, 190, 44, UI_WHITE, tr_format("GET READY  %d", seconds), mission_of(hud->w, hud->team));
    if (own_seat(hud->app))
        paint_hints(hud, tr_v2(hud->center.x, hud->height - 160), hints, sizeof hints / sizeof *hints);
}

static void draw_respawn(const Hud *hud) {
    const Dead *dead = tr_get(hud->w, hud->seat->hero, Dead);
    if (!dead) return;
    const char *title =
        dead->killer == NO_SEAT ? "ELIMINATED" : tr_format("ELIMINATED BY %s", seat_name(hud->w, dead->killer));
    draw_banner(hud, hud->height - 190, 30, UI_RED, title, tr_format("Back in %d", hud->seat->respawn_in));
    if (own_seat(hud->app))
        paint_hints(hud, tr_v2(hud->center.x, hud->height - 96), &(Hint){"change_hero", "Change hero"}, 1);
}

static void draw_award(const Hud *hud) {
    const Hud toast = fainter(hud, fade_of(since_step(hud, hud->session->award_step), AWARD_SECONDS));
    if (toast.opacity == 0) return;
    const Achievement achievement = achievement_of(&hud->session->ledger.saved, hud->session->award);
    const tr_rect box = tr_rect_of(20, hud->height - 216, 300, 68);
    paint_box(&toast, box, 8, tr_color_fade(UI_INK, 0.85f));
    paint_icon(&toast, "star", tr_v2(box.x + 32, box.y + 34), 36, UI_GOLD);
    paint_text(&toast, tr_v2(box.x + 62, box.y + 15), (Type){.size = 10, .color = UI_GOLD, .bold = true},
               "ACHIEVEMENT");
    paint_text(&toast, tr_v2(box.x + 62, box.y + 33), (Type){.size = 18, .bold = true}, "%s", achievement.title);
    paint_text(&toast, tr_v2(box.x + 62, box.y + 53), (Type){.size = 12, .color = UI_MUTED}, "%s",
               achievement.description);
}

static void draw_subtitle(const Hud *hud) {
    const char *words = tr_setting_bool(hud->app, "subtitles") ? view_subtitle(hud->w) : NULL;
    if (!words) return;
    const Type type = {.size = 15, .align = TR_TEXT_CENTER};
    const float width = text_width(hud, type, words) + 20, x = 20 + width / 2, y = 166;
    paint_box(hud, tr_rect_of(20, y - 13, width, 26), 5, UI_PANEL);
    paint_text(hud, tr_v2(x, y), type, "%s", words);
}

// ---- Screens ----

// What it is like to be out of the world.
static void draw_haze(const Hud *hud) {
    const Stance *stance = tr_get(hud->w, hud->seat->hero, Stance);
    if (!stance || !stance->phased) return;
    paint_box(hud, tr_rect_of(-2, -2, hud->width + 4, hud->height + 4), 0, tr_rgba(0.2f, 0.75f, 1, 0.45f));
    const tr_pen pen = {
        .color = {0.8f, 1, 1, 0.5f}, .width = 12, .softness = 12, .screen = true, .matrix = &hud->matrix};
    const float inward = 1 - (float)fmod(tr_frame_time(hud->w, hud->frame) * 5, 1);
    for (int i = 0; i < 4; i++)
        tr_draw_circle(hud->frame, hud->center, hud->width * 0.04f * tr_exp2((float)i + inward), &pen);
}

// What it is a replay of, and how soon the player is back, only the match itself knows.
static void draw_caption(const Hud *hud) {
    const tr_world *match = match_of(hud->app);
    const BestPlay *best = match_is_over(match) ? tr_get_single(match, BestPlay) : NULL;
    const float bar = 64, y = hud->height - 62;
    const tr_color color = ui_team_color(hud->team);
    paint_box(hud, tr_rect_of(-2, -2, hud->width + 4, bar), 0, tr_color_fade(UI_INK, 0.92f));
    paint_text(hud, tr_v2(40, bar / 2), (Type){.size = 32, .color = best ? UI_GOLD : UI_WHITE, .loud = true}, "%s",
               best ? "PLAY OF THE GAME" : "KILL CAM");
    const Seat *own = own_seat(hud->app);
    const Type right = {.size = 20, .align = TR_TEXT_RIGHT, .bold = true};
    if (best && best->kills > 1)
        paint_text(hud, tr_v2(hud->width - 40, bar / 2), right, "%d kills in a row", best->kills);
    if (!best && own) paint_text(hud, tr_v2(hud->width - 40, bar / 2), right, "Back in %d", own->respawn_in);
    if (own)
        paint_hints(hud, tr_v2(hud->center.x, hud->height - 40), (Hint[]){{"jump", "Skip"}, {"change_hero", "Heroes"}},
                    best ? 1 : 2);

    const Hero *hero = tr_get(hud->w, hud->seat->hero, Hero);
    const HeroCard *card = hero ? hero_card(hud->w, hero->card) : NULL;
    if (!card) return;
    paint_box(hud, tr_rect_of(28, y - 38, 400, 76), 10, tr_color_fade(UI_INK, 0.85f));
    paint_portrait(hud, hero->card, tr_rect_of(40, y - 26, 52, 52), dimmed(color, 0.3f));
    const float name = paint_text(hud, tr_v2(106, y - 10), (Type){.size = 24, .color = color, .loud = true}, "%s",
                                  seat_name(hud->w, hud->seat->number));
    paint_text(hud, tr_v2(118 + name, y - 7), (Type){.size = 16, .color = UI_MUTED}, "as %s",
               tr_name_text(card->title));
    paint_health(hud, tr_rect_of(106, y + 12, 308, 12), tr_get(hud->w, hud->seat->hero, Health), UI_WHITE);
}

static void draw_results(const Hud *hud) {
    const Plan *plan = tr_get_single(hud->w, Plan);
    const float top = hud->center.y - 250, y = top + 530, left = hud->center.x - 456;
    paint_box(hud, tr_rect_of(-2, -2, hud->width + 4, hud->height + 4), 0, tr_color_fade(UI_INK, 0.72f));
    draw_verdict(hud, top - 50, 56);
    draw_scoreboard(hud, top);
    if (plan->next.hash && !plan->last && tr_get_single(hud->w, Match)->phase == PHASE_RESULTS)
        paint_text(hud, tr_v2(left + 912, y), (Type){.size = 18, .align = TR_TEXT_RIGHT}, "Next match in %d",
                   tr_get_single(hud->w, Match)->clock);
    if (!own_seat(hud->app)) return;
    const Career career = career_of(&hud->session->ledger);
    const Rank before = rank_of(&hud->session->visit.before), rank = rank_of(&career);
    const float x =
        left + 16 + paint_text(hud, tr_v2(left, y), (Type){.size = 22, .loud = true}, "LEVEL %d", rank.level);
    paint_bar(hud, tr_rect_of(x, y - 4, 320, 8), rank.progress, UI_GOLD);
    paint_text(hud, tr_v2(x + 336, y), (Type){.size = 18, .color = UI_GOLD, .bold = true}, "+%lld XP%s",
               (long long)(rank.experience - before.experience), rank.level > before.level ? "   Level up!" : "");
}

static void draw_watching(const Hud *hud) {
    const tr_vec2 at = tr_v2(hud->center.x, hud->height - 148);
    const char *next = tr_format("Watching %s: next hero", seat_name(hud->w, hud->seat->number));
    if (tr_audience_of(hud->w) != TR_AUDIENCE_RECORDING) paint_hints(hud, at, &(Hint){"fire", next}, 1);
}

static void draw_play(const Hud *hud) {
    const Match *match = tr_get_single(hud->w, Match);
    const bool shows_scores = tr_app_held(hud->app, "scoreboard");
    if (!shows_scores) draw_markers(hud);
    if (!match_is_over(hud->w)) draw_objective(hud);
    if (shows_scores) {
        draw_scoreboard(hud, hud->center.y - 222);
        return;
    }
    draw_hero(hud);
    draw_feed(hud);
    draw_subtitle(hud);
    if (tr_setting_bool(hud->app, "minimap")) draw_minimap(hud);
    if (match_is_over(hud->w)) {
        draw_verdict(hud, hud->center.y - 110, 96);
    } else if (match->phase == PHASE_SETUP) {
        draw_countdown(hud, match->clock);
    } else {
        draw_news(hud, match->latest);
        draw_respawn(hud);
    }
    if (!own_seat(hud->app)) draw_watching(hud);
}

// The verdict stays while the best play is on its way. Whoever skips that, or is not sent it, sees the results early.
static bool has_results(const Match *match) {
    const bool is_under_way = match->clock <= BEST_PLAY_BEFORE + BEST_PLAY_AFTER;
    return match->phase == PHASE_RESULTS || (match->phase == PHASE_BEST_PLAY && is_under_way);
}

void draw_hud(const tr_app *app, const tr_world *w, tr_frame *frame) {
    if (!tr_frame_view(frame) || tr_app_depth(app) > 1 || is_connecting(app, w)) return;
    const Hud hud = open_hud(app, w, frame);
    if (!hud.seat) return;
    draw_haze(&hud);
    if (tr_audience_of(w) == TR_AUDIENCE_HIGHLIGHT) {
        draw_markers(&hud);
        draw_hero(&hud);
        draw_feed(&hud);
        draw_caption(&hud);
    } else if (has_results(tr_get_single(w, Match))) {
        draw_results(&hud);
    } else {
        draw_play(&hud);
    }
    draw_award(&hud);
    if (is_paused(app))
        draw_banner(&hud, hud.center.y - 14, 56, UI_WHITE, "PAUSED", "The moderator has stopped the match");
}
