// Start here, and then read arena.h. This is all that happens outside the ticks, but for the menus and the HUD in ui/.
#include "bots/bots.h"
#include "ui/hud.h"
#include "ui/menus.h"
#include "view/view.h"

#include <ctype.h>
#include <stdlib.h>

// At full tilt of the stick, in radians a second.
static const float TURN_SPEED = 3.6f, TILT_SPEED = 2.2f, STEEPEST = 1.55f;

// Of the field of view, in radians from bottom to top.
static const float NARROWEST = 0.9f, WIDEST = 1.5f;

enum {
    OFFER_STEPS = 4,   // from taking a seat until the heroes are offered, in which the view settles
    AWARD_STEPS = 300, // between achievements that were earned at once
    RETRY_STEPS = 30,  // between a spectator's requests
};

// ---- Settings ----

// Which of three words a setting is, in any case.
static int word_of(const tr_app *app, const char *setting, const char *const words[3], int otherwise) {
    const char *given = tr_setting_text(app, setting);
    for (int i = 0; i < 3; i++) {
        size_t at = 0;
        while (given[at] && tolower((unsigned char)given[at]) == words[i][at]) at++;
        if (!given[at] && !words[i][at]) return i;
    }
    tr_log(TR_LOG_WARN, "the setting \"%s\" is %s, %s or %s, not \"%s\": %s is used", setting, words[0], words[1],
           words[2], given, words[otherwise]);
    return otherwise;
}

const char *chosen_scene(const tr_app *app) {
    static const char *const scenes[] = {"match/capture.json", "match/escort.json", "match/defend.json"};
    return scenes[word_of(app, "mode", (const char *[]){"capture", "escort", "defend"}, 0)];
}

// A client's id can be past what a setting's number holds exactly, so it is text.
static uint64_t moderator_of(const tr_app *app) {
    const char *given = tr_setting_text(app, "moderator");
    char *end;
    const uint64_t client_id = strtoull(given, &end, 10);
    if (!*given || (isdigit((unsigned char)*given) && !*end)) return client_id;
    tr_log(TR_LOG_WARN, "the setting \"moderator\" is a client id, such as 7, not \"%s\": nobody is appointed", given);
    return 0;
}

static void adjust_plan(const tr_app *app, tr_world *w, const Session *session) {
    Plan *plan = tr_single(w, Plan);
    const double limit = tr_setting_number(app, "matches");
    plan->difficulty =
        (Difficulty)word_of(app, "difficulty", (const char *[]){"easy", "normal", "hard"}, DIFFICULTY_NORMAL);
    plan->last = limit >= 1 && session->matches + 1 >= limit;
    if (!session->watches || tr_app_mode_of(app) != TR_APP_ALONE) return;
    tr_single(w, Rules)->bots_only = true;
    tr_single(w, Watching)->seat = 0;
}

static void widen_view(const tr_app *app, tr_world *w) {
    const float wanted = tr_clamp((float)tr_setting_number(app, "field_of_view"), NARROWEST, WIDEST);
    tr_each_object (w, camera, .type = TR_TYPE(Viewpoint))
        if (tr_get(w, camera, Viewpoint)->field_of_view != wanted) tr_mut(w, camera, Viewpoint)->field_of_view = wanted;
}

// ---- The local player ----

const Seat *own_seat(const tr_app *app) {
    const tr_world *match = match_of(app);
    if (is_connecting(app, match) || tr_audience_of(match) != TR_AUDIENCE_PLAYER) return NULL;
    return seat_of_player(match, tr_local_player(match));
}

// The view angles are input, so the simulation cannot set them: a new hero asks its player to look the right way.
static void face_forward(tr_app *app, const tr_world *w, const Seat *seat, Visit *visit) {
    const Hero *hero = tr_get(w, seat->hero, Hero);
    if (!hero || tr_same(seat->hero, visit->hero)) return;
    tr_app_set_view_angles(app, 0, tr_v2(hero->spawn_yaw, 0));
    visit->hero = seat->hero;
}

// The mouse turns the view by itself. A stick is squared, for fine aim near its middle.
static void aim_by_stick(tr_app *app, const tr_world *w) {
    const tr_vec2 stick = tr_v2(tr_app_axis(app, "turn"), tr_app_axis(app, "tilt"));
    const float push = tr_vec2_length(stick) * tr_dt(w);
    if (push == 0) return;
    const tr_vec2 angles = tr_view_angles(tr_input_of(w, 0));
    tr_app_set_view_angles(app, 0,
                           tr_v2(tr_wrap(angles.x - stick.x * push * TURN_SPEED, -TR_PI, TR_PI),
                                 tr_clamp(angles.y + stick.y * push * TILT_SPEED, -STEEPEST, STEEPEST)));
}

static void sit_down(tr_app *app, tr_world *match, Session *session) {
    session->visit.seated = tr_app_steps(app);
    tr_net_send(match, TR_SERVER, Introduce, tr_text(.name, tr_setting_text(app, "name")));
    if (session->choice >= 0) tr_net_send(match, TR_SERVER, ChooseHero, .choice = (uint8_t)session->choice);
}

// As under `troupe join --bot`. It chooses its own hero, and leaves the mouse free.
static bool is_played_by_bot(const tr_app *app) {
    return tr_get_single(match_of(app), BotOptions)->autopilot;
}

// Alone, the match waits under a menu. So a run from the command line, which may have nobody to close it, gets none.
static bool is_offer_due(const tr_app *app, const Session *session) {
    if (is_played_by_bot(app)) return false;
    const bool is_wanted = session->from_menu || (session->drawn && tr_app_mode_of(app) != TR_APP_ALONE);
    return is_wanted && !session->visit.offered && tr_app_steps(app) >= session->visit.seated + OFFER_STEPS;
}

static void play(tr_app *app, tr_world *match, const Seat *seat, Session *session) {
    if (!session->visit.seated) sit_down(app, match, session);
    if (tr_app_highlight(app) && tr_app_pressed(app, "jump")) tr_app_skip_highlight(app);
    aim_by_stick(app, match);
    face_forward(app, match, seat, &session->visit);
    if (match_is_over(match) || !(tr_app_pressed(app, "change_hero") || is_offer_due(app, session))) return;
    session->visit.offered = true;
    open_page(app, "ui/heroes.json");
}

// Online it is a player who is watched. When that one gives up its seat, the server is asked for the first there is.
static void watch(tr_app *app, tr_world *match) {
    const int step = tr_app_pressed(app, "fire") - tr_app_pressed(app, "ability1");
    const Seat *watched = viewed_seat(match);
    const int seats = tr_get_single(match, Rules)->team_size * TEAM_COUNT;
    const Seat *next = step && watched ? seat_at(match, (watched->number + seats + step) % seats) : NULL;
    tr_net *net = tr_app_net(app);
    const tr_spectating wants = net ? tr_net_status_of(net).spectating : TR_SPECTATE_NO;
    if (next && wants)
        tr_net_spectate(net, wants, next->player);
    else if (next && !net)
        tr_single(match, Watching)->seat = next->number;
    else if (!watched && wants == TR_SPECTATE_ALL && tr_app_steps(app) % RETRY_STEPS == 0)
        tr_net_spectate(net, wants, 0);
}

// ---- The career ----

static uint32_t earned_by(const Career *career) {
    uint32_t earned = 0;
    for (int i = 0; i < ACHIEVEMENT_COUNT; i++) {
        const Achievement achievement = achievement_of(career, i);
        earned |= (uint32_t)(achievement.count >= achievement.goal) << i;
    }
    return earned;
}

// Saving waits for the disk, so it is done when the player has a moment to spare: at a death, and at the end.
static void keep_career(tr_app *app, const tr_world *match, Session *session) {
    Ledger *ledger = &session->ledger;
    const Ledger was = *ledger;
    count_match(ledger, match);
    if (ledger->counted.deaths != was.counted.deaths || ledger->concluded != was.concluded) save_ledger(app, ledger);

    const Career career = career_of(ledger);
    const uint32_t untold = earned_by(&career) & ~session->earned;
    if (!untold || (session->award_step && tr_app_steps(app) < session->award_step + AWARD_STEPS)) return;
    for (session->award = 0; !(untold >> session->award & 1);) session->award++;
    session->earned |= 1U << session->award;
    session->award_step = tr_app_steps(app);
}

// ---- The callbacks ----

static void start(tr_app *app) {
    Session *session = tr_app_state(app);
    session->choice = -1;
    session->watches = tr_setting_bool(app, "watch");
    session->moderation.client_id = moderator_of(app);
    open_ledger(app, &session->ledger);
    session->earned = earned_by(&session->ledger.saved);
    tr_app_load(app, tr_app_mode_of(app) == TR_APP_ALONE ? TITLE_SCENE : chosen_scene(app), NULL);
}

// Menus come here too, and so does the second world in which a highlight plays.
static bool load(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    const Session *session = tr_app_state(app);
    widen_view(app, w);
    fill_page(app, w);
    if (tr_get_single(w, Plan)->adjustable) adjust_plan(app, w, session);
    *tr_world_rng(w) = tr_rng_seeded(tr_app_config(app)->seed + (uint64_t)session->matches); // or all would be alike
    return true;
}

// Nothing but a new match has a world that has not been marked.
static void notice_new_match(tr_app *app, tr_world *match, Session *session) {
    if (tr_world_module(match, "visit")) return;
    tr_world_add_module(match, &(tr_module){.name = "visit", .data = &session->visit});
    save_ledger(app, &session->ledger);
    session->ledger.counted = (Figures){0};
    session->ledger.concluded = false;
    session->visit = (Visit){.before = career_of(&session->ledger)};
}

static void between_ticks(tr_app *app, tr_world *w) {
    Session *session = tr_app_state(app);
    tr_world *match = match_of(app);
    const Seat *seat = own_seat(app);
    notice_new_match(app, match, session);
    session->matches += match_is_over(match) && !session->visit.over && !is_title(match);
    session->visit.over = match_is_over(match);
    if (tr_app_net(app) && tr_app_mode_of(app) != TR_APP_CLIENT) moderate(tr_app_net(app), match, &session->moderation);
    if (tr_app_mode_of(app) == TR_APP_SERVER) return;

    widen_view(app, match);
    if (seat) keep_career(app, match, session);
    if (w == match && seat) play(app, match, seat, session);
    if (w == match && !seat) watch(app, match);
    run_menus(app);

    const bool aims = tr_app_depth(app) == 1 && !is_title(match_of(app)) && own_seat(app) && !is_played_by_bot(app);
    if (aims != session->captured) tr_app_capture_pointer(app, session->captured = aims);
}

static void hear(tr_app *app, const tr_world *w, const tr_cue *cue) {
    view_cue(app, w, cue);
    hud_cue(app, w, cue);
}

static void draw(tr_app *app, const tr_world *w, tr_frame *frame) {
    ((Session *)tr_app_state(app))->drawn = true;
    draw_hud(app, w, frame);
}

static void quit(tr_app *app) {
    save_ledger(app, &((Session *)tr_app_state(app))->ledger);
}

TR_GAME(.state_size = sizeof(Session), .on_start = start, .on_load = load, .between_ticks = between_ticks,
        .on_cue = hear, .on_draw = draw, .on_quit = quit);
