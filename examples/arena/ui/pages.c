// The parts of the menus that come from data. Each is put under the widget of that name in its page's file.
#include "ui/menus.h"
#include "ui/palette.h"

static tr_obj add_label(tr_world *w, tr_obj parent, const char *text, float size, tr_color color, bool bold) {
    const tr_obj o = tr_ui_add(w, parent, NULL, (tr_label, .size = size, .color = color, .bold = bold));
    tr_ui_set_text(w, o, "%s", text);
    return o;
}

// An empty label, for what a player has typed.
static void add_name(tr_world *w, tr_obj parent, float size, tr_color color, bool bold) {
    tr_mut(w, add_label(w, parent, "", size, color, bold), tr_label)->verbatim = true;
}

static tr_obj add_row(tr_world *w, tr_obj parent, float gap) {
    return tr_ui_add(w, parent, NULL, (tr_stack, .row = true, .gap = gap, .align = TR_ALIGN_CENTER));
}

// In a row, it has all the room that is left.
static tr_obj add_column(tr_world *w, tr_obj parent, float gap) {
    return tr_ui_add(w, parent, NULL, (tr_stack, .gap = gap)(tr_widget, .grow = tr_v2(1, 0)));
}

static tr_obj add_picture(tr_world *w, tr_obj parent, tr_texture texture, float size, tr_color tint) {
    return tr_ui_add(
        w, parent, NULL,
        (tr_ui_image, .texture = texture, .tint = tint, .smooth = true)(tr_widget, .size = tr_v2(size, size)));
}

static void add_bar(tr_world *w, tr_obj parent, float fraction, float height, tr_color color) {
    const tr_obj track = tr_ui_add(
        w, parent, NULL, (tr_ui_image, .tint = tr_color_fade(UI_WHITE, 0.12f))(tr_widget, .size = tr_v2(0, height)));
    if (fraction <= 0) return;
    tr_ui_add(w, track, NULL,
              (tr_ui_image, .tint = color)(tr_widget, .anchor = tr_v2(0, 0), .grow = tr_v2(tr_min(fraction, 1), 1)));
}

// ---- Hero select ----

static void add_ability(const tr_app *app, tr_world *w, tr_obj parent, const HeroCard *card, AbilitySlot slot) {
    const AbilityCard *ability = &card->abilities[slot];
    const tr_obj row = add_row(w, parent, 12);
    tr_mut(w, row, tr_widget)->size.y = 58;
    tr_mut(w, row, tr_stack)->align = TR_ALIGN_START;
    add_picture(w, row, icon_at(tr_name_text(ability->icon)), 34, slot == SLOT_ULTIMATE ? UI_GOLD : UI_WHITE);
    const tr_obj words = add_column(w, row, 1), head = add_row(w, words, 8);
    tr_mut(w, head, tr_stack)->justify = TR_ALIGN_FILL;
    add_label(w, head, tr_name_text(ability->title), 16, UI_WHITE, true);
    add_label(w, head, tr_app_prompt(app, ability_action(slot)), 12, UI_GOLD, false);
    add_label(w, words, tr_name_text(ability->description), 13, UI_MUTED, false);
}

// The whole card is a button, which has its hero's name.
static void add_card(const tr_app *app, tr_world *w, tr_obj parent, int place, bool is_chosen) {
    static const char *const roles[] = {[ROLE_DAMAGE] = "DAMAGE", [ROLE_TANK] = "TANK", [ROLE_SUPPORT] = "SUPPORT"};
    const HeroCard *card = hero_card(match_of(app), place);
    const tr_obj button = tr_ui_add(
        w, parent, tr_name_text(card->title),
        (tr_button)(Errand, .deed = DEED_CHOOSE_HERO, .number = place)(tr_stack, .gap = 6, .padding = tr_v2(0, 16))(
            tr_widget, .size = tr_v2(360, 0), .autofocus = is_chosen)(
            tr_theme, .radius = 8, .accent = dimmed(UI_BLUE, 0.66f), .control = dimmed(UI_MUTED, 0.9f)));
    tr_ui_set_text(w, button, "%s", "");

    const tr_obj head = add_row(w, button, 16);
    tr_mut(w, head, tr_stack)->align = TR_ALIGN_START;
    const tr_obj frame =
        tr_ui_add(w, head, NULL, (tr_panel, .padding = tr_v2(0, 0), .color = dimmed(card->color, 0.3f)));
    tr_add(w, frame, tr_theme, .radius = 2);
    add_picture(w, frame, portrait_of(card), 112, UI_WHITE);
    const tr_obj words = add_column(w, head, 3);
    add_label(w, words, roles[card->role], 13, card->color, true);
    add_label(w, words, tr_name_text(card->title), 32, UI_WHITE, true);
    add_label(w, words, tr_name_text(card->description), 13, UI_MUTED, false);

    tr_ui_add(w, button, NULL, (tr_widget, .size = tr_v2(0, 10)));
    for (int slot = 0; slot < SLOT_COUNT; slot++) add_ability(app, w, button, card, (AbilitySlot)slot);
}

static void fill_heroes(const tr_app *app, tr_world *w, tr_obj holder) {
    const Session *session = tr_app_state(app);
    const Seat *seat = own_seat(app);
    const int chosen = session->choice >= 0 ? session->choice : seat ? seat->choice : 0;
    for (int place = 0; place < hero_count(match_of(app)); place++) add_card(app, w, holder, place, place == chosen);
}

static void refresh_team(const tr_app *app, tr_world *w, tr_obj holder) {
    const tr_world *match = match_of(app);
    const Seat *own = own_seat(app);
    if (!own) return;
    tr_obj column = tr_first_child(w, holder);
    for (int number = (int)own->team; seat_at(match, number);
         number += TEAM_COUNT, column = tr_next_sibling(w, column)) {
        const HeroCard *card = hero_card(match, seat_at(match, number)->choice);
        if (!tr_alive(w, column)) {
            column = tr_ui_add(
                w, holder, NULL,
                (tr_stack, .gap = 3, .align = TR_ALIGN_CENTER)(tr_widget, .size = tr_v2(76, 0))(tr_theme, .radius = 2));
            tr_add(w, add_picture(w, column, (tr_texture){0}, 44, UI_WHITE), tr_panel, .padding = tr_v2(2, 2),
                   .color = dimmed(ui_team_color(own->team), 0.45f));
            add_name(w, column, 12, number == own->number ? UI_GOLD : UI_MUTED, false);
        }
        const tr_obj picture = tr_first_child(w, column);
        if (card) tr_mut(w, picture, tr_ui_image)->texture = portrait_of(card);
        tr_ui_set_text(w, tr_next_sibling(w, picture), "%s", number == own->number ? "You" : seat_name(match, number));
    }

    const Match *state = tr_get_single(match, Match);
    const tr_obj line = tr_find(w, "mission");
    if (state->phase != PHASE_SETUP)
        tr_ui_set_text(w, line, "You change at once in your spawn room, and otherwise when you next respawn");
    else if (tr_is_online(match))
        tr_ui_set_text(w, line, "%s. The match starts in %d", mission_of(match, own->team), state->clock);
    else
        tr_ui_set_text(w, line, "%s", mission_of(match, own->team));
}

// ---- The career ----

static void add_figure(tr_world *w, tr_obj row, const char *title, int64_t number) {
    const tr_obj column = add_column(w, row, 0);
    tr_ui_set_text(w, add_label(w, column, "", 26, UI_WHITE, true), "%lld", (long long)number);
    add_label(w, column, title, 12, UI_MUTED, false);
}

static void add_achievement(tr_world *w, tr_obj row, Achievement achievement) {
    const bool earned = achievement.count >= achievement.goal;
    const tr_obj tile =
        tr_ui_add(w, row, achievement.title,
                  (tr_panel, .padding = tr_v2(12, 10), .color = tr_color_fade(UI_WHITE, earned ? 0.1f : 0.04f))(
                      tr_stack, .row = true, .gap = 12, .align = TR_ALIGN_CENTER)(tr_widget, .size = tr_v2(312, 0)));
    add_picture(w, tile, icon_at("star"), 32, earned ? UI_GOLD : tr_color_fade(UI_WHITE, 0.16f));
    const tr_obj words = add_column(w, tile, 3);
    add_label(w, words, achievement.title, 15, earned ? UI_WHITE : UI_MUTED, true);
    add_label(w, words, achievement.description, 12, UI_MUTED, false);
    add_bar(w, words, (float)achievement.count / (float)achievement.goal, 3, earned ? UI_GOLD : UI_BLUE);
}

static void fill_career(const tr_app *app, tr_world *w, tr_obj holder) {
    const Career career = career_of(&((const Session *)tr_app_state(app))->ledger);
    const Rank rank = rank_of(&career);
    tr_ui_set_text(w, tr_find(w, "level"), "Level %d  ·  %lld XP", rank.level, (long long)rank.experience);
    add_bar(w, holder, rank.progress, 6, UI_GOLD);

    tr_obj row = add_row(w, holder, 8);
    tr_mut(w, row, tr_stack)->padding.y = 10;
    add_figure(w, row, "MATCHES", career.matches);
    add_figure(w, row, "WINS", (int64_t)career.capture_wins + career.escort_wins);
    add_figure(w, row, "KILLS", career.figures.kills);
    add_figure(w, row, "ASSISTS", career.figures.assists);
    add_figure(w, row, "DEATHS", career.figures.deaths);
    add_figure(w, row, "DAMAGE", career.figures.damage);
    add_figure(w, row, "HEALING", career.figures.healing);
    add_figure(w, row, "BEST STREAK", career.figures.best_streak);
    for (int i = 0; i < ACHIEVEMENT_COUNT; i++) {
        if (i % 3 == 0) row = add_row(w, holder, 8);
        add_achievement(w, row, achievement_of(&career, i));
    }
}

// ---- The moderator's ----

// There is a row for each seat, which shows while somebody else sits there.
static void fill_players(tr_world *w, tr_obj holder) {
    for (int number = 0; number < SEAT_COUNT; number++) {
        const tr_obj row = add_row(w, holder, 8);
        tr_mut(w, row, tr_stack)->justify = TR_ALIGN_FILL;
        const tr_color color = ui_team_color((Team)(number % TEAM_COUNT));
        add_name(w, row, 18, color, true);
        tr_ui_add(w, row, "Kick", (tr_button)(Errand, .deed = DEED_KICK)(tr_theme, .text_size = 15));
    }
}

static void refresh_players(const tr_app *app, tr_world *w, tr_obj holder) {
    const tr_world *match = match_of(app);
    bool any = false;
    int number = 0;
    for (tr_obj row = tr_first_child(w, holder); tr_alive(w, row); row = tr_next_sibling(w, row), number++) {
        const Seat *seat = seat_at(match, number);
        const Badge *badge = tr_get(match, seat_object(match, number), Badge);
        const bool shows = badge && !badge->gone && !seat->bot && seat != own_seat(app);
        const tr_obj name = tr_first_child(w, row);
        tr_set_active(w, row, shows);
        any |= shows;
        if (!shows) continue;
        tr_ui_set_text(w, name, "%s", seat_name(match, number));
        tr_mut(w, tr_next_sibling(w, name), Errand)->number = seat->player;
    }
    tr_set_active(w, tr_find(w, "nobody"), !any);
    tr_ui_set_text(w, tr_find(w, "Pause"), "%s", is_paused(app) ? "Resume the match" : "Pause the match");
}

// ---- Any page ----

static void fill_menu(const tr_app *app, tr_world *w) {
    const tr_world *match = match_of(app);
    const Seat *seat = own_seat(app);
    const Badge *badge = seat ? tr_get(match, seat_object(match, seat->number), Badge) : NULL;
    tr_set_active(w, tr_find(w, "Change hero"), seat && !match_is_over(match));
    tr_set_active(w, tr_find(w, "Moderate"), badge && badge->moderator);
    if (!tr_app_net(app)) return;
    tr_ui_set_text(w, tr_find(w, "heading"), "MENU");
    tr_ui_set_text(w, tr_find(w, "where"), "%s %s", tr_app_mode_of(app) == TR_APP_HOST ? "Hosting at" : "Connected to",
                   tr_net_status_of(tr_app_net(app)).address);
}

void fill_page(const tr_app *app, tr_world *w) {
    if (!match_of(app)) return; // a page that is run by itself
    if (tr_alive(w, tr_find(w, "cards"))) fill_heroes(app, w, tr_find(w, "cards"));
    if (tr_alive(w, tr_find(w, "career"))) fill_career(app, w, tr_find(w, "career"));
    if (tr_alive(w, tr_find(w, "players"))) fill_players(w, tr_find(w, "players"));
    if (tr_alive(w, tr_find(w, "menu"))) fill_menu(app, w);
    refresh_page(app, w);
}

void refresh_page(const tr_app *app, tr_world *w) {
    const Session *session = tr_app_state(app);
    if (tr_alive(w, tr_find(w, "teammates"))) refresh_team(app, w, tr_find(w, "teammates"));
    if (tr_alive(w, tr_find(w, "players"))) refresh_players(app, w, tr_find(w, "players"));
    if (tr_alive(w, tr_find(w, "notice"))) tr_ui_set_text(w, tr_find(w, "notice"), "%s", session->notice);
}
