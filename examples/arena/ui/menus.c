// What the menus' buttons do: starting, joining and leaving games, and passing choices on to the match.
#include "ui/menus.h"

enum { SPECTATORS = 8 }; // that a host from the menu admits

TR_COMPONENT(Errand);

/// A singleton, which outlasts the tick's queue of events.
TR_STRUCT(Pressed, (Errand, errand));

TR_SYSTEM(note_errands, (peek, tr_ui_event, event) (read_any, Errand, errands) (write_single, Pressed, pressed),
          .group = "client") {
    const Errand *errand = tr_get_any(errands, event->widget, Errand);
    if (errand) pressed->errand = *errand;
}

// ---- Scenes ----

void open_page(tr_app *app, const char *scene) {
    tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = scene}, NULL);
}

static void close_pages(tr_app *app) {
    while (tr_app_depth(app) > 1) tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_POP}, NULL);
}

static bool go_to(tr_app *app, const char *scene, tr_error *error) {
    return tr_app_change(app, &(tr_scene_change){.name = scene, .clear_stack = true}, error);
}

static void leave(tr_app *app) {
    tr_app_leave(app);
    go_to(app, TITLE_SCENE, NULL);
}

// ---- Online ----

// With no key file, only this user can join, and only on this machine.
static bool go_online(tr_app *app, Deed deed, tr_error *error) {
    const char *address = tr_setting_text(app, "address"), *key_file = tr_setting_text(app, "key");
    tr_token_key key;
    tr_net_options options = {.address = *address ? address : NULL, .key = *key_file ? &key : NULL};
    if (*key_file && !tr_token_key_load(key_file, &key, error)) return false;
    if (deed == DEED_SPECTATE) options.spectate = TR_SPECTATE_ALL;
    tr_app_leave(app); // an earlier attempt
    if (deed != DEED_HOST) return tr_app_join(app, &options, error);
    options.host = true;
    options.scene = chosen_scene(app);
    options.max_spectators = SPECTATORS;
    return tr_app_serve(app, &options, error);
}

static void watch_connection(tr_app *app, Session *session) {
    if (!tr_app_net(app)) return;
    const tr_net_status status = tr_net_status_of(tr_app_net(app));
    const bool was_called_off = is_title(tr_app_world(app)); // the player has gone back from the page that connects
    if (status.state != TR_NET_ENDED && !was_called_off) return;
    const bool had_joined = tr_is_online(match_of(app));
    if (!was_called_off)
        tr_format_into(session->notice, sizeof session->notice, "%s: %s.", had_joined ? "Disconnected" : "Cannot join",
                       status.reason);
    if (is_title(match_of(app)))
        tr_app_leave(app);
    else
        leave(app);
}

// ---- Errands ----

static void begin(tr_app *app, Deed deed, Session *session) {
    tr_error error;
    session->from_menu = true;
    session->watches = deed == DEED_WATCH;
    *session->notice = 0;
    if (deed == DEED_PLAY || deed == DEED_WATCH ? go_to(app, chosen_scene(app), &error) : go_online(app, deed, &error))
        return;
    tr_format_into(session->notice, sizeof session->notice, "%s%s%s.", error.file, *error.file ? ": " : "",
                   error.message);
}

static void order(tr_app *app, Session *session, const char *words) {
    if (tr_app_net(app)) give_order(tr_app_net(app), &session->moderation, words);
}

static void run_errand(tr_app *app, Errand errand, Session *session) {
    switch (errand.deed) {
    case DEED_LEAVE: leave(app); break;
    case DEED_CHANGE_HERO:
        close_pages(app);
        open_page(app, "ui/heroes.json");
        break;
    case DEED_CHOOSE_HERO:
        session->choice = errand.number;
        tr_net_send(match_of(app), TR_SERVER, ChooseHero, .choice = (uint8_t)errand.number);
        close_pages(app);
        break;
    case DEED_PAUSE: order(app, session, is_paused(app) ? "resume" : "pause"); break;
    case DEED_KICK: order(app, session, tr_format("kick %d", errand.number)); break;
    case DEED_KICK_SPECTATORS: order(app, session, "kick spectators"); break;
    default: begin(app, errand.deed, session);
    }
}

void run_menus(tr_app *app) {
    Session *session = tr_app_state(app);
    tr_world *top = tr_app_world(app);
    const Errand errand = tr_get_single(top, Pressed)->errand;
    if (errand.deed != DEED_NONE) {
        tr_single(top, Pressed)->errand.deed = DEED_NONE;
        run_errand(app, errand, session);
    } else if (is_title(top)) {
        if (match_is_over(top)) go_to(app, TITLE_SCENE, NULL); // before its best play hides the menu
    } else if (top == match_of(app) && tr_app_pressed(app, "menu")) {
        open_page(app, "ui/menu.json");
    }
    watch_connection(app, session);
    refresh_page(app, tr_app_world(app));
}
