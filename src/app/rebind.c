// Listing and changing an action's controls while the game runs.
#include "app/app.h"

#define PATIENCE 10 // seconds

// One direction of one player's action.
typedef struct place {
    int player;
    size_t action;
    float sign;
} place;

static tr_bound_action *action_at(const tr_app *app, place at) {
    return &app->devices.players[at.player].bindings.actions.at[at.action];
}

static const tr_binding_list *defaults_at(const tr_app *app, place at) {
    return &app->config->bindings[at.player].actions.at[at.action].bindings;
}

// An action's bare name is its positive direction.
static bool find_place(const tr_app *app, int player, const char *name, place *at) {
    if (player < 0 || player >= app->devices.player_count) {
        tr_log_once(TR_LOG_WARN,
                    "player %d has no controls: \"local_players\" in troupe.json gives the game players 0 to %d",
                    player, app->devices.player_count - 1);
        return false;
    }
    const tr_bindings *bindings = &app->devices.players[player].bindings;
    const size_t length = name ? strlen(name) : 0;
    const tr_bound_action *action = length ? tr_bindings_find(bindings, name) : NULL;
    const int sign = action || length < 2 ? 0 : (name[length - 1] == '+') - (name[length - 1] == '-');
    if (sign) {
        char *bare = tr_text_copy_bytes(name, length - 1);
        action = tr_bindings_find(bindings, bare);
        tr_free(bare);
    }
    tr_spelling spelling = {.word = length ? name : ""};
    if (action)
        *at = (place){player, (size_t)(action - bindings->actions.at), sign < 0 ? -1 : 1};
    else
        tr_log_once(TR_LOG_WARN, "the game asks for the controls of \"%s\", which troupe.json does not have%s",
                    spelling.word, tr_bindings_hint(bindings, &spelling));
    return action != NULL;
}

static tr_input_device device_of(tr_control control) {
    return tr_control_is_pad(control) ? TR_GAMEPAD : TR_KEYBOARD;
}

static bool is_on(tr_binding binding, float sign, tr_input_device device) {
    return binding.sign == sign && (device == TR_ANY_DEVICE || device_of(binding.control) == device);
}

// ---- Listing ----

// Counts `index` down by the controls that it passes.
static const tr_binding *nth_on(const tr_app *app, place at, tr_input_device device, int *index) {
    const tr_binding_list *list = &action_at(app, at)->bindings;
    for (size_t i = 0; i < list->count; i++) {
        if (is_on(list->at[i], at.sign, device) && (*index)-- == 0) return &list->at[i];
    }
    return NULL;
}

tr_control_info tr_app_control(const tr_app *app, int player, const char *action, tr_input_device device, int index) {
    place at;
    if (!find_place(app, player, action, &at)) return (tr_control_info){.label = ""};
    const tr_device_player *whose = &app->devices.players[player];
    const tr_input_device first = device != TR_ANY_DEVICE ? device : whose->used_pad ? TR_GAMEPAD : TR_KEYBOARD;
    const tr_binding *found = nth_on(app, at, first, &index);
    if (!found && device == TR_ANY_DEVICE) found = nth_on(app, at, whose->used_pad ? TR_KEYBOARD : TR_GAMEPAD, &index);
    if (!found) return (tr_control_info){.label = ""};
    return (tr_control_info){tr_binding_name(*found), tr_control_label(found->control, found->half, whose->pad_kind),
                             device_of(found->control)};
}

const char *tr_app_prompt(const tr_app *app, const char *action) {
    return tr_app_control(app, 0, action, TR_ANY_DEVICE, 0).label;
}

// ---- Changing ----

static void finish_change(tr_app *app) {
    tr_app_release_controls(app);
    tr_app_settings_changed(app);
}

static void clear(tr_app *app, place at, tr_input_device device) {
    tr_bound_action *action = action_at(app, at);
    for (size_t i = action->bindings.count; i-- > 0;) {
        if (is_on(action->bindings.at[i], at.sign, device)) tr_array_remove(&action->bindings, i);
    }
    action->unsaved = true;
}

// Such as "jump" and "confirm", which are never wanted at once.
static bool share_by_default(const tr_app *app, place a, place b) {
    const tr_binding_list *left = defaults_at(app, a), *right = defaults_at(app, b);
    for (size_t i = 0; i < left->count; i++) {
        for (size_t j = 0; j < right->count; j++) {
            const tr_binding one = left->at[i], other = right->at[j];
            const bool one_device = a.player == b.player || !tr_control_is_pad(one.control);
            if (one_device && one.sign == a.sign && other.sign == b.sign && tr_binding_same_control(one, other))
                return true;
        }
    }
    return false;
}

static const char *name_of(const tr_app *app, place at) {
    const tr_binding_list *list = defaults_at(app, at);
    bool is_axis = at.sign < 0;
    for (size_t i = 0; i < list->count; i++) is_axis |= list->at[i].sign < 0;
    char *text = tr_text_format("%s%s", tr_name_text(action_at(app, at)->name),
                                !is_axis      ? ""
                                : at.sign < 0 ? "-"
                                              : "+");
    const char *name = tr_name_text(tr_intern(text));
    tr_free(text);
    return name;
}

static void take_from(tr_app *app, place loser, place winner, tr_binding wanted, const tr_binding *spare) {
    tr_bound_action *action = action_at(app, loser);
    for (size_t i = 0; i < action->bindings.count; i++) {
        const tr_binding had = action->bindings.at[i];
        if (had.sign != loser.sign || !tr_binding_same_control(had, wanted) || share_by_default(app, loser, winner))
            continue;
        tr_array_remove(&action->bindings, i);
        if (spare && !nth_on(app, loser, device_of(had.control), &(int){0}))
            tr_binding_add(&action->bindings, (tr_binding){spare->control, spare->half, loser.sign});
        action->unsaved = true;
        app->devices.rebinding.taken_from = name_of(app, loser);
        app->devices.rebinding.taken_from_player = loser.player;
        return;
    }
}

// Players share the keyboard, but each has a pad of their own.
static void settle_conflicts(tr_app *app, place at, tr_binding wanted, const tr_binding *spare) {
    for (int player = 0; player < app->devices.player_count; player++) {
        if (player != at.player && tr_control_is_pad(wanted.control)) continue;
        for (size_t side = 0; side < 2 * app->devices.players[player].bindings.actions.count; side++) {
            const place other = {player, side / 2, side % 2 ? -1 : 1};
            if (other.player != at.player || other.action != at.action || other.sign != at.sign)
                take_from(app, other, at, wanted, spare);
        }
    }
}

static void bind_at(tr_app *app, place at, const tr_rebind *how, tr_binding wanted) {
    const tr_input_device device = device_of(wanted.control);
    const tr_binding *first = how->add ? NULL : nth_on(app, at, device, &(int){0});
    const tr_binding spare = first ? *first : wanted;
    if (!how->add) clear(app, at, device);
    if (!how->share) settle_conflicts(app, at, wanted, tr_binding_same_control(spare, wanted) ? NULL : &spare);
    tr_binding_add(&action_at(app, at)->bindings, (tr_binding){wanted.control, wanted.half, at.sign});
    action_at(app, at)->unsaved = true;
}

static bool begin(tr_app *app, const tr_rebind *rebind, place *at) {
    if (!find_place(app, rebind->player, rebind->action, at)) return false;
    tr_devices *devices = &app->devices;
    devices->rebind = *rebind;
    devices->rebind.action = tr_name_text(tr_intern(rebind->action));
    devices->rebinding = (tr_rebinding){
        .action = devices->rebind.action, .player = rebind->player, .device = rebind->device, .taken_from = ""};
    return true;
}

static bool parse_control(const char *name, tr_binding *binding) {
    tr_error error;
    const bool ok = tr_binding_parse(name, binding, &error) &&
                    (binding->half != 0 || tr_error_set(&error, NULL, 0, 0, "\"%s\" needs a + or a -", name));
    if (!ok) tr_log_once(TR_LOG_WARN, "tr_app_bind: %s", error.message);
    return ok;
}

bool tr_app_bind(tr_app *app, const tr_rebind *rebind, const char *control) {
    place at;
    tr_binding wanted = {0};
    if ((control && !parse_control(control, &wanted)) || !begin(app, rebind, &at)) return false;
    if (control)
        bind_at(app, at, rebind, wanted);
    else
        clear(app, at, rebind->device);
    finish_change(app);
    return true;
}

// What it takes back may have gone to another action meanwhile, which is a conflict like any other.
static void reset(tr_app *app, place at) {
    const tr_binding_list *list = defaults_at(app, at);
    for (tr_input_device device = TR_KEYBOARD; device <= TR_GAMEPAD; device++) {
        tr_rebind how = {0};
        for (size_t i = 0; i < list->count; i++) {
            if (!is_on(list->at[i], at.sign, device)) continue;
            bind_at(app, at, &how, list->at[i]);
            how.add = true;
        }
        if (!how.add) clear(app, at, device);
    }
}

void tr_app_reset_controls(tr_app *app, int player, const char *action) {
    const tr_bindings *all = app->config->bindings;
    app->devices.rebinding = (tr_rebinding){.action = "", .player = player, .taken_from = ""};
    for (size_t i = 0; i < (action ? 1 : all->actions.count); i++) {
        const char *name = action ? action : tr_name_text(all->actions.at[i].name);
        place at;
        if (!find_place(app, player, name, &at)) return;
        reset(app, at);
        if (tr_bindings_find(all, name)) reset(app, (place){at.player, at.action, -1});
    }
    finish_change(app);
}

// ---- Capturing ----

bool tr_app_rebind(tr_app *app, const tr_rebind *rebind) {
    place at;
    if (!begin(app, rebind, &at)) return false;
    app->devices.rebinding.waiting = true;
    app->devices.rebind_end = app->steps + (uint64_t)(PATIENCE * app->config->tick_rate);
    tr_app_stop_typing(app);
    tr_app_release_controls(app);
    return true;
}

void tr_app_cancel_rebind(tr_app *app) {
    tr_rebinding *rebinding = &app->devices.rebinding;
    rebinding->cancelled |= rebinding->waiting;
    rebinding->waiting = false;
}

tr_rebinding tr_app_rebinding(const tr_app *app) {
    return app->devices.rebinding;
}

void tr_app_capture_control(tr_app *app, const tr_device_event *event, const tr_control_source *source) {
    const tr_rebind rebind = app->devices.rebind;
    // Somebody else's pad may answer only for a player who has none.
    if (source->pad && source->player != rebind.player && tr_devices_has_pad(&app->devices, rebind.player)) return;
    const tr_binding pushed = {event->control, event->value < 0 ? -1 : 1, 1};
    const bool elsewhere = !is_on(pushed, 1, rebind.device);
    if (tr_control_is(event->control, "escape") || (elsewhere && !tr_control_is_axis(event->control)))
        tr_app_cancel_rebind(app);
    else if (!elsewhere && tr_control_name(event->control))
        tr_app_bind(app, &rebind, tr_binding_name(pushed));
}
