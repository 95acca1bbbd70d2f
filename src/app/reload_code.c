// Swapping a new build of the game's code in: all of it, or else nothing.
#include "app/reload.h"

#include "app/observing.h"

#define SUBJECT "the code"

typedef struct swap {
    tr_app *app;
    tr_code_module module;
    tr_revision *revision;
    tr_registration registered; // before
    tr_game game;               // after
    size_t old_head, new_head;  // the sizes of `saved_state`
} swap;

static size_t head_of(const tr_game *game) {
    return game->saved_state ? game->saved_state->size : 0;
}

// ---- The game's state ----
// Its head is the `saved_state`, which converts as a component does. Of its tail only the size is known.

static bool tail_stays_aligned(const swap *s) {
    return s->old_head % sizeof(void *) == s->new_head % sizeof(void *);
}

static bool check_state(const swap *s, tr_error *error) {
    const tr_game *old = &s->app->game;
    const size_t old_tail = old->state_size - s->old_head, new_tail = s->game.state_size - s->new_head;
    if (!tr_game_is_sound(&s->game)) return tr_error_set(error, NULL, 0, 0, TR_SAVED_STATE_RULE);
    return !s->app->started || old_tail == 0 || new_tail == 0 || (old_tail == new_tail && tail_stays_aligned(s)) ||
           (old->plain_state && s->game.plain_state) ||
           tr_error_set(error, NULL, 0, 0,
                        "TR_GAME: the state's layout has changed, and it may hold pointers, so this needs a restart. "
                        "What is in its .saved_state can change freely");
}

static void fill_state(const swap *s, const unsigned char *old, unsigned char *new) {
    const tr_type *was = s->app->game.saved_state, *saved = s->game.saved_state;
    if (was && saved)
        tr_revision_convert(s->revision, was, old, saved, new);
    else if (saved)
        memcpy(new, saved->defaults, s->new_head);

    const size_t old_tail = s->app->game.state_size - s->old_head, new_tail = s->game.state_size - s->new_head;
    if (old_tail == 0 || new_tail == 0) return;
    if (tail_stays_aligned(s)) memcpy(new + s->new_head, old + s->old_head, old_tail < new_tail ? old_tail : new_tail);
    if (old_tail != new_tail || !tail_stays_aligned(s))
        tr_log(TR_LOG_WARN, "the layout of the game's state has changed, so what is not in .saved_state may be wrong");
}

static void carry_state(const swap *s) {
    tr_app *app = s->app;
    void *old = app->state, *new = s->game.state_size ? tr_alloc_zero(s->game.state_size) : NULL;
    if (new) fill_state(s, old, new);

    const bool stays = new && s->game.state_size == app->game.state_size; // as do pointers to it
    const tr_type *saved = app->game.saved_state;
    app->state_edition += !stays || saved != s->game.saved_state || (saved && tr_revision_changes(s->revision, saved));
    if (stays) memcpy(old, new, s->game.state_size);
    app->state = stays ? old : new;
    tr_free(stays ? new : old);
}

// ---- The swap ----

static bool check_script(const swap *s, tr_error *error) {
    const tr_script *script = &s->app->script;
    for (size_t i = script->played; i < script->lines.count; i++) {
        const tr_script_line *line = &script->lines.at[i];
        if (line->verb == TR_SCRIPT_COMMAND && tr_revision_changes(s->revision, line->command.type))
            return tr_error_set(error, NULL, 0, 0, "%s has changed, and the input script has yet to send one: restart",
                                line->command.type->c_name);
    }
    return true;
}

static bool prepare(swap *s, const tr_built *built, tr_error *error) {
    if (!tr_module_load(built, &s->module, error) || !tr_revision_check(s->revision, error)) return false;
    s->game = s->app->game;
    if (s->app->game_is_registered && !tr_registered_game(&s->game, error)) return false;
    s->new_head = head_of(&s->game);
    return check_state(s, error) && check_script(s, error);
}

static bool apply(swap *s, tr_error *error) {
    tr_app *app = s->app;
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    const bool ok = tr_revision_apply(s->revision, error);
    if (ok && app->started) carry_state(s);
    if (ok) app->game = s->game;
    if (ok && tr_revision_changes(s->revision, NULL)) {
        app->input.commands.count = 0;
        tr_reload_retyped(app, s->revision);
    }
    app->turn = caller;
    return ok;
}

static void greet(tr_app *app) {
    if (!app->started || !app->game.on_reload) return;
    app->turn = TR_TURN_GAME;
    app->game.on_reload(app);
    app->turn = TR_TURN_HOST;
    tr_app_drop_retired(app);
}

static bool swap_in(tr_app *app, const tr_built *built, tr_error *error) {
    tr_app_stop_filming(app);
    const tr_address_range old = tr_running_module()->library.range;
    swap s = {.app = app, .old_head = head_of(&app->game), .registered = *tr_game_registration()};
    s.revision = tr_revision_begin(old);
    if (tr_range_holds(old, (uintptr_t)s.registered.source)) *tr_game_registration() = (tr_registration){0};

    const bool is_sound = prepare(&s, built, error);
    tr_reload reload = {TR_RELOAD_CODE, s.module.copy ? s.module.copy : "", tr_revision_changes(s.revision, NULL)};
    tr_revision_suspend(s.revision);
    if (is_sound) tr_reload_before(app, &reload);
    const bool ok = is_sound && apply(&s, error);
    tr_revision_end(s.revision);
    if (ok) {
        greet(app);
        tr_module_succeed(s.module);
    } else {
        *tr_game_registration() = s.registered;
        tr_module_unload(&s.module);
        reload.path = "";
    }
    if (is_sound) tr_reload_after(app, &reload);
    return ok;
}

static void log_lines(tr_log_level level, const char *text) {
    for (; *text; text += *text == '\n') {
        const size_t length = strcspn(text, "\n");
        tr_log(level, "%.*s", (int)length, text);
        text += length;
    }
}

void tr_reload_code(tr_app *app, const tr_build_outcome *outcome) {
    const tr_built *built = &outcome->built;
    tr_error error = outcome->error;
    log_lines(TR_LOG_INFO, tr_text_string(&built->said));
    if (!outcome->ok) {
        tr_read_diagnostics(built, &error);
        tr_reload_fail(app, SUBJECT, &error, tr_text_string(&built->said));
    } else if (built->identity == tr_running_module()->identity) {
        tr_reload_mend(app, SUBJECT);
    } else if (swap_in(app, built, &error)) {
        tr_reload_mend(app, SUBJECT);
        app->reloader->count++;
        tr_log(TR_LOG_INFO, "reloaded the code in %.2f s",
               (double)(tr_file_time_now() - outcome->saved_at) / TR_SECOND);
    } else {
        tr_place_in_sources(&built->inputs, app->config->folder, &error);
        tr_reload_fail(app, SUBJECT, &error, NULL);
    }
}
