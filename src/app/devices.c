// The way of an event from a device to the live input.
#include "app/devices.h"

#include "app/app.h"

#include <math.h>

// A stick or a trigger is at rest below the first, and pushed on purpose past the second.
#define REST 0.25f
#define PUSH 0.6f

#define RADIANS_PER_COUNT 0.002f

void tr_app_open_devices(tr_app *app) {
    tr_devices *devices = &app->devices;
    const int wanted = app->config->local_players;
    devices->player_count = wanted < 1 ? 1 : wanted > TR_MAX_LOCAL_PLAYERS ? TR_MAX_LOCAL_PLAYERS : wanted;
    for (int player = 0; player < devices->player_count; player++)
        devices->players[player].bindings = tr_bindings_copy(&app->config->bindings[player]);
    devices->rebinding = (tr_rebinding){.action = "", .taken_from = ""};
}

void tr_app_close_devices(tr_app *app) {
    tr_devices *devices = &app->devices;
    for (int player = 0; player < devices->player_count; player++) tr_bindings_free(&devices->players[player].bindings);
    tr_array_free(&devices->pads);
    tr_text_free(&devices->composition);
}

void tr_app_ready_window(tr_app *app) {
    if (app->devices.captured) tr_window_capture_pointer(app->window, true);
    if (app->devices.typing) tr_window_set_typing(app->window, true);
}

// ---- Actions ----

typedef struct heard_controls {
    float by[TR_MAX_LOCAL_PLAYERS][TR_CONTROL_COUNT];
    float dead_zone;
} heard_controls;

// Of several pads the one pushed furthest counts, so that one lying idle takes nothing from the one in use.
static void gather_controls(const tr_devices *devices, int player, float controls[TR_CONTROL_COUNT]) {
    memcpy(controls, devices->keyboard.heard, sizeof devices->keyboard.heard);
    for (size_t i = 0; i < devices->pads.count; i++) {
        const tr_control_source *pad = &devices->pads.at[i];
        for (tr_control control = TR_CONTROL_PAD_BUTTON; pad->player == player && control < TR_CONTROL_COUNT; control++)
            if (fabsf(pad->heard[control]) > fabsf(controls[control])) controls[control] = pad->heard[control];
    }
}

static bool has_keys(const tr_bindings *bindings) {
    for (size_t i = 0; i < bindings->actions.count; i++) {
        const tr_binding_list *list = &bindings->actions.at[i].bindings;
        for (size_t j = 0; j < list->count; j++) {
            if (!tr_control_is_pad(list->at[j].control)) return true;
        }
    }
    return false;
}

static void tell_state(tr_app *app, int player, const char *action, bool *told, bool state) {
    if (*told != state) tr_live_input_action(&app->input, player, tr_intern(action), state);
    *told = state;
}

// Online one player plays at a machine, and so has the controls of all.
static float action_value(const tr_app *app, int player, size_t action, const heard_controls *heard, bool keys_only) {
    float up = 0, down = 0;
    for (int seat = 0; seat < app->devices.player_count; seat++) {
        if ((app->online.net ? 0 : seat) != player) continue;
        const float value = tr_bound_value(&app->devices.players[seat].bindings.actions.at[action],
                                           keys_only ? app->devices.keyboard.heard : heard->by[seat], heard->dead_zone);
        up = fmaxf(up, value);
        down = fmaxf(down, -value);
    }
    return up - down;
}

// Only changes are passed on, so that a stick which trembles in its dead zone does not undo what a script holds.
static void work_out_player(tr_app *app, int number, const heard_controls *heard) {
    const tr_devices *devices = &app->devices;
    tr_device_player *player = &app->devices.players[number];
    for (size_t i = 0; i < player->bindings.actions.count; i++) {
        tr_bound_action *action = &player->bindings.actions.at[i];
        const float value = action_value(app, number, i, heard, false);
        if (value == action->value) continue;
        if (action->value == 0) player->used_pad = action_value(app, number, i, heard, true) == 0;
        action->value = value;
        tr_live_input_action(&app->input, number, action->name, value);
    }
    tell_state(app, number, TR_HAS_PAD, &player->has_pad, tr_devices_has_pad(devices, number));
    tell_state(app, number, TR_CONNECTED, &player->connected,
               devices->player_count > 1 && (player->has_pad || has_keys(&player->bindings)));
}

void tr_app_work_out_actions(tr_app *app) {
    const tr_devices *devices = &app->devices;
    heard_controls heard;
    heard.dead_zone = (float)tr_setting_number(app, "dead_zone");
    for (int player = 0; player < devices->player_count; player++) gather_controls(devices, player, heard.by[player]);
    for (int player = 0; player < devices->player_count; player++) work_out_player(app, player, &heard);
}

void tr_control_source_release(tr_control_source *source) {
    for (tr_control control = 0; control < TR_CONTROL_COUNT; control++) {
        source->heard[control] = 0;
        if (fabsf(source->raw[control]) >= REST && !source->hidden[control])
            source->hidden[control] = TR_HIDDEN_FROM_GAME;
    }
}

void tr_app_release_controls(tr_app *app) {
    tr_control_source_release(&app->devices.keyboard);
    for (size_t i = 0; i < app->devices.pads.count; i++) tr_control_source_release(&app->devices.pads.at[i]);
    tr_app_work_out_actions(app);
}

// ---- Controls ----

// Gives whether the filter, or else typing, consumed the event.
static bool offer(tr_app *app, tr_device_event event, const tr_control_source *source) {
    const tr_devices *devices = &app->devices;
    event.pointer = devices->pointer;
    event.player = source && source->player > 0 ? source->player : 0;
    if (event.kind == TR_DEVICE_CONTROL) {
        const float *keys = devices->keyboard.raw;
        event.shift = keys[TR_CONTROL_LEFT_SHIFT] != 0 || keys[TR_CONTROL_RIGHT_SHIFT] != 0;
        event.ctrl = keys[TR_CONTROL_LEFT_CTRL] != 0 || keys[TR_CONTROL_RIGHT_CTRL] != 0;
    }
    return (devices->filter && devices->filter(app, &event)) || tr_app_type(app, &event);
}

static void note_use(tr_devices *devices, tr_control_source *source) {
    if (source->player < 0) tr_devices_seat(devices, source);
    if (source->player < 0) return;
    tr_device_player *player = &devices->players[source->player];
    if (source->pad) player->pad_kind = source->pad_kind;
    // Whose a key is, only the bindings can tell.
    if (source->pad || devices->player_count == 1) player->used_pad = source->pad != 0;
}

static void take_control(tr_app *app, tr_control_source *source, const tr_device_event *event) {
    uint8_t *hidden = &source->hidden[event->control];
    const float before = source->raw[event->control], value = event->value;
    if (event->repeat && before != 0 && *hidden != TR_HIDDEN_FROM_ALL) offer(app, *event, source);
    if (event->repeat || value == before) return;
    source->raw[event->control] = value;

    const bool resting = fabsf(value) < REST, pushed = fabsf(value) >= PUSH && before * copysignf(1, value) < PUSH;
    if (pushed) note_use(&app->devices, source);
    if (resting || before * value < 0) *hidden = TR_HIDDEN_FROM_NONE; // a flick can pass the middle unseen
    const bool waiting = app->devices.rebinding.waiting;
    if (waiting && !resting) *hidden = TR_HIDDEN_FROM_ALL;
    if (waiting && pushed) tr_app_capture_control(app, event, source);

    const bool consumed = *hidden == TR_HIDDEN_FROM_ALL || offer(app, *event, source) || waiting;
    if (consumed && !resting && !*hidden) *hidden = TR_HIDDEN_FROM_GAME;
    source->heard[event->control] = consumed || *hidden ? 0 : value;
    tr_app_work_out_actions(app);
}

static void let_go(tr_app *app, tr_control_source *source) {
    for (tr_control control = 0; control < TR_CONTROL_COUNT; control++)
        take_control(app, source, &(tr_device_event){.control = control, .pad = source->pad});
}

// ---- The mouse ----

// The player points at the picture that was last shown, which moves under a resting mouse too.
static void point(tr_app *app) {
    if (!app->devices.pointing) return;
    const tr_view view = tr_app_view_at(app, app->devices.game_pointer);
    tr_live_input_pointer(&app->input, 0, tr_view_to_world(&view, app->devices.game_pointer));
}

static void take_pointer(tr_app *app, const tr_device_event *event) {
    tr_devices *devices = &app->devices;
    devices->pointer = event->pointer;
    if (offer(app, *event, NULL)) return;
    devices->game_pointer = event->pointer;
    devices->pointing = true;
}

static void turn(tr_app *app, tr_vec2 motion) {
    const float speed = RADIANS_PER_COUNT * (float)tr_setting_number(app, "mouse.sensitivity");
    const float rise = tr_setting_bool(app, "mouse.invert") ? motion.y : -motion.y;
    tr_live_input_turn(&app->input, tr_v2(-motion.x * speed, rise * speed));
}

void tr_app_capture_pointer(tr_app *app, bool captured) {
    if (captured != app->devices.captured && !app->tools.frame.frees_pointer)
        tr_window_capture_pointer(app->window, captured);
    app->devices.captured = captured;
}

// ---- Events ----

static void take_text(tr_app *app, tr_device_event event) {
    if (!app->devices.typing) return;
    char *text = tr_typed_clean(event.text);
    event.text = text;
    if (event.cursor > (int)strlen(text)) event.cursor = (int)strlen(text);
    tr_text_truncate(&app->devices.composition, 0);
    if (event.kind == TR_DEVICE_COMPOSITION) tr_text_add(&app->devices.composition, text);
    offer(app, event, NULL);
    tr_free(text);
}

static void lose_focus(tr_app *app, const tr_device_event *event) {
    tr_app_cancel_rebind(app);
    tr_text_truncate(&app->devices.composition, 0);
    offer(app, *event, NULL);
    let_go(app, &app->devices.keyboard);
    for (size_t i = 0; i < app->devices.pads.count; i++) let_go(app, &app->devices.pads.at[i]);
}

void tr_app_take_event(tr_app *app, const tr_device_event *event) {
    if (tr_tools_take(app, event)) return;
    tr_devices *devices = &app->devices;
    tr_control_source *source = event->pad ? tr_devices_pad(devices, event->pad) : &devices->keyboard;
    if (app->fit_view) tr_turntable_hear(&app->level.turntable, event);
    switch (event->kind) {
    case TR_DEVICE_CONTROL:
        if (source) take_control(app, source, event);
        break;
    case TR_DEVICE_POINTER: take_pointer(app, event); break;
    case TR_DEVICE_MOTION:
        if (devices->captured && !devices->rebinding.waiting && !offer(app, *event, NULL)) turn(app, event->motion);
        break;
    case TR_DEVICE_TEXT:
    case TR_DEVICE_COMPOSITION: take_text(app, *event); break;
    case TR_DEVICE_FOCUS_LOST: lose_focus(app, event); break;
    case TR_DEVICE_PAD_ADDED:
        if (!source) offer(app, *event, tr_devices_add_pad(devices, event));
        tr_app_work_out_actions(app);
        break;
    case TR_DEVICE_PAD_REMOVED:
        if (!source) break;
        offer(app, *event, source);
        let_go(app, source);
        tr_devices_remove_pad(devices, event->pad);
        tr_app_work_out_actions(app);
        break;
    case TR_DEVICE_FULLSCREEN: tr_app_note_fullscreen(app, event->value != 0); break;
    }
}

static void hear(void *app, const tr_device_event *event) {
    tr_app_take_event(app, event);
}

void tr_app_poll(tr_app *app) {
    if (!tr_window_poll(app->window, hear, app)) tr_tools_ask_to_close(app);
}

void tr_app_take_input(tr_app *app) {
    if (app->devices.rebinding.waiting && app->steps >= app->devices.rebind_end) tr_app_cancel_rebind(app);
    tr_script_play(app);
    tr_app_step_ui(app);
    point(app);
    tr_live_input_step(&app->input, (float)(1 / app->config->tick_rate));
    tr_app_keep_settings(app);
}
