// Playing an input script.
#include "app/app.h"

// A script has a pad for each player. Their numbers lie past those of real ones.
static uint64_t pad_of(int player) {
    return (UINT64_C(1) << 32) + (uint64_t)player;
}

static void send(tr_app *app, tr_device_event event) {
    tr_app_take_event(app, &event);
}

static void plug(tr_app *app, int player, tr_pad_kind kind) {
    tr_devices *devices = &app->devices;
    const uint64_t pad = pad_of(player);
    if (tr_devices_pad(devices, pad)) return;
    // As though they had had it before, which is the strongest claim.
    if (player < devices->player_count && !devices->players[player].pad_identity)
        devices->players[player].pad_identity = pad;
    send(app, (tr_device_event){.kind = TR_DEVICE_PAD_ADDED, .pad = pad, .identity = pad, .pad_kind = kind});
}

static void move_control(tr_app *app, int player, tr_control control, float value) {
    const bool on_pad = tr_control_is_pad(control);
    if (on_pad && value != 0) plug(app, player, TR_PAD_XBOX);
    send(app, (tr_device_event){.control = control, .value = value, .pad = on_pad ? pad_of(player) : 0});
}

static void tap(tr_app *app, int player, tr_control control, float value) {
    move_control(app, player, control, value);
    move_control(app, player, control, 0);
}

static void send_text(tr_app *app, const tr_script_line *line, tr_device_event_kind kind) {
    if (!app->devices.typing)
        tr_log(TR_LOG_WARN, "line %d of the script has text, but the game is not taking any", line->number);
    send(app, (tr_device_event){.kind = kind, .text = line->text, .cursor = (int)strlen(line->text)});
}

static void play_line(tr_app *app, const tr_script_line *line) {
    const int player = line->player;
    switch (line->verb) {
    case TR_SCRIPT_ACTION: tr_live_input_action(&app->input, player, line->action.name, line->action.value); break;
    case TR_SCRIPT_POINTER: tr_app_set_pointer(app, player, line->pair); break;
    case TR_SCRIPT_VIEW: tr_app_set_view_angles(app, player, line->pair); break;
    case TR_SCRIPT_COMMAND: tr_live_input_send(&app->input, player, line->command.type, line->command.value); break;
    case TR_SCRIPT_END: break;
    case TR_SCRIPT_CONTROL: move_control(app, player, line->control.which, line->control.value); break;
    case TR_SCRIPT_TAP: tap(app, player, line->control.which, line->control.value); break;
    case TR_SCRIPT_PLUG: plug(app, player, line->pad_kind); break;
    case TR_SCRIPT_UNPLUG: send(app, (tr_device_event){.kind = TR_DEVICE_PAD_REMOVED, .pad = pad_of(player)}); break;
    case TR_SCRIPT_MOUSE:
    case TR_SCRIPT_CLICK:
        send(app, (tr_device_event){.kind = TR_DEVICE_POINTER, .pointer = line->pair});
        if (line->verb == TR_SCRIPT_CLICK) tap(app, 0, TR_CONTROL_MOUSE_LEFT, 1);
        break;
    case TR_SCRIPT_MOTION: send(app, (tr_device_event){.kind = TR_DEVICE_MOTION, .motion = line->pair}); break;
    case TR_SCRIPT_TEXT: send_text(app, line, TR_DEVICE_TEXT); break;
    case TR_SCRIPT_COMPOSE: send_text(app, line, TR_DEVICE_COMPOSITION); break;
    case TR_SCRIPT_BLUR: send(app, (tr_device_event){.kind = TR_DEVICE_FOCUS_LOST}); break;
    case TR_SCRIPT_WIDGET: tr_app_use_widget(app, line->widget); break;
    }
}

void tr_script_play(tr_app *app) {
    tr_script *script = &app->script;
    while (script->played < script->lines.count && script->lines.at[script->played].step <= app->steps)
        play_line(app, &script->lines.at[script->played++]);
}
