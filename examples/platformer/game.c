// Start here. This is all that happens between ticks: rewinding, dying, pausing, saving, and changing level.
#include "session.h"

#include <string.h>

// Online, coop.c switches the scene, and only the gems go along.
static void start_online(tr_app *app, tr_world *w) {
    Session *session = tr_app_state(app);
    const Level *old = tr_app_world(app) ? tr_get_single(tr_app_world(app), Level) : NULL;
    session->progress.baggage = old && old->outcome == LEFT ? (Baggage){old->gems, old->gems_total, 0} : (Baggage){0};
    session->curtain = tr_app_net(app) ? 1 : 0; // a recorded match has no steps to lift it
    share_level(w, session->progress.first_level);
}

static bool start_level(tr_app *app, tr_world *w, tr_obj map, tr_error *error) {
    Progress *progress = tr_app_state(app);
    const char *slash = strrchr(tr_app_scene(app), '/');
    if (tr_app_depth(app) == 0 && slash) progress->first_level = tr_intern(slash + 1);
    if (!tr_alive(w, map)) return true; // a scene has its components already
    if (!read_level(w, map, tr_app_scene(app), error)) return false;
    if (tr_app_mode_of(app) != TR_APP_ALONE)
        start_online(app, w);
    else if (tr_app_depth(app) == 0 && strcmp(tr_app_scene(app), tr_app_config(app)->scene) == 0)
        tr_add_scene(w, TITLE_SCENE);

    Level *level = tr_single(w, Level);
    level->gems += progress->baggage.gems;
    level->gems_total += progress->baggage.gems_total;
    Health *health = tr_mut(w, level->player, Health);
    int32_t hearts = progress->baggage.hearts;
    if (health && hearts > 0 && hearts < health->most) health->points = hearts;
    return true;
}

static void notify(Session *session, const char *notice) {
    tr_format_into(session->notice, sizeof session->notice, "%s", notice);
    session->notice_life = 1.5f;
}

static void save(tr_app *app, const char *slot) {
    bool ok = tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_SAVE, .name = slot}, NULL);
    notify(tr_app_state(app), ok ? "Saved" : "Not saved");
}

static void restore(tr_app *app, const char *slot) {
    bool ok = tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_RESTORE, .name = slot}, NULL);
    notify(tr_app_state(app), ok ? "Loaded" : "Not loaded");
}

// If the file is bad, the cause is logged and the old level stays.
static bool load(tr_app *app, const char *path, Baggage baggage) {
    Session *session = tr_app_state(app);
    Baggage before = session->progress.baggage;
    session->progress.baggage = baggage;
    bool ok = tr_app_load(app, path, NULL);
    if (ok)
        session->curtain = 1;
    else
        session->progress.baggage = before;
    return ok;
}

// The next map lies beside this one, and has the same extension.
static void load_next(tr_app *app, const tr_world *w, const Level *level) {
    const char *extension = strrchr(tr_app_scene(app), '.');
    const char *path = tr_format("%s%s", tr_name_text(level->next), extension ? extension : "");
    const Health *health = tr_get(w, level->player, Health);
    if (load(app, path, (Baggage){level->gems, level->gems_total, health ? health->points : 0}))
        save(app, PROGRESS_SLOT);
}

// Once a level has an outcome, time stands still.
static void await_next(tr_app *app, const tr_world *w, Session *session) {
    const Level *level = tr_get_single(w, Level);
    if (++session->stopped == PAUSE && level->outcome == LEFT) load_next(app, w, level);
    if (session->stopped <= PAUSE || !tr_app_pressed(app, "jump")) return;

    const Progress *progress = &session->progress;
    if (level->outcome == WON)
        load(app, tr_name_text(progress->first_level), (Baggage){0});
    else
        load(app, tr_app_scene(app), (Baggage){progress->baggage.gems, progress->baggage.gems_total, 0});
}

// No component knows about this: tr_rewind takes back the whole world, a death included.
static void turn_back(tr_world *w, Session *session) {
    tr_obj player = tr_get_single(w, Level)->player;
    const tr_sprite *sprite = tr_get(w, player, tr_sprite);
    if (sprite && session->rewound % GHOST_SPACING == 0)
        session->ghosts[session->rewound / GHOST_SPACING % GHOST_COUNT] = (Ghost){tr_world_matrix(w, player), *sprite};
    session->rewound++;
    session->stopped = 0;
    tr_rewind(w, 1);
}

static void log_rewind(const tr_world *w, bool starts) {
    tr_log(TR_LOG_DEBUG, "a rewind %s with the player at x = %.2f", starts ? "starts" : "ends",
           tr_world_position(w, tr_get_single(w, Level)->player).x);
}

static void run_level(tr_app *app, tr_world *w, Session *session) {
    bool rewinding = tr_app_held(app, "rewind");
    Outcome outcome = tr_get_single(w, Level)->outcome;

    session->haze = tr_approach(session->haze, rewinding ? 1 : 0, 0.125f);
    session->curtain = tr_approach(session->curtain, outcome == LEFT && session->stopped < PAUSE ? 1 : 0, 0.05f);
    if (rewinding != (session->rewound > 0)) log_rewind(w, rewinding);
    if (!rewinding) session->rewound = 0;

    if (rewinding || outcome != PLAYING) tr_app_skip_tick(app);
    if (rewinding)
        turn_back(w, session);
    else if (outcome != PLAYING)
        await_next(app, w, session);
    else
        session->stopped = 0;
}

// Time is shared, so nothing stops it or turns it back.
static void run_online(tr_app *app, const tr_world *w, Session *session) {
    session->played++;
    session->stopped = tr_get_single(w, Party)->stopped;
    bool leaving = tr_get_single(w, Level)->outcome == LEFT && session->stopped < PAUSE;
    session->curtain = tr_approach(session->curtain, leaving ? 1 : 0, 0.05f);
    if (tr_app_pressed(app, "pause"))
        tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "scenes/online.json"}, NULL);
}

// These keys are heard here, and not in a hook, because they must work while time stands still too.
static void between_ticks(tr_app *app, tr_world *w) {
    Session *session = tr_app_state(app);
    if (tr_is_online(w)) run_online(app, w, session);
    if (tr_app_mode_of(app) != TR_APP_ALONE) return;

    session->notice_life = tr_approach(session->notice_life, 0, tr_dt(w));
    if (tr_app_pressed(app, "quick_save")) save(app, QUICK_SLOT);
    if (tr_app_pressed(app, "quick_load")) restore(app, QUICK_SLOT);
    if (w != tr_app_world(app) || tr_app_depth(app) > 1) return; // the menu sees to itself

    bool title = tr_alive(w, tr_find_scene(w, TITLE_SCENE));
    session->played += !title;
    if (tr_app_pressed(app, "pause") && !title)
        tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = "scenes/pause.json"}, NULL);
    else
        run_level(app, w, session);
}

TR_GAME(.state_size = sizeof(Session), .plain_state = true, .saved_state = TR_TYPE(Progress), .on_load = start_level,
        .between_ticks = between_ticks, .on_draw = draw_hud);
