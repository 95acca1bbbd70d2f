// Which player has which gamepad.
#include "app/app.h"

tr_control_source *tr_devices_pad(const tr_devices *devices, uint64_t pad) {
    for (size_t i = 0; i < devices->pads.count; i++) {
        if (devices->pads.at[i].pad == pad) return &devices->pads.at[i];
    }
    return NULL;
}

bool tr_devices_has_pad(const tr_devices *devices, int player) {
    for (size_t i = 0; i < devices->pads.count; i++) {
        if (devices->pads.at[i].player == player) return true;
    }
    return false;
}

// Best is the player who had this very pad, and next one who has lost another. A game's only player takes every pad.
static int claim_on(const tr_devices *devices, int player, const tr_control_source *pad) {
    if (devices->player_count > 1 && tr_devices_has_pad(devices, player)) return 0;
    const uint64_t last = devices->players[player].pad_identity;
    return last == pad->identity ? 3 : last ? 2 : 1;
}

void tr_devices_seat(tr_devices *devices, tr_control_source *pad) {
    int best = 0, chosen = -1;
    for (int player = 0; player < devices->player_count; player++) {
        const int claim = claim_on(devices, player, pad);
        if (claim > best) best = claim, chosen = player;
    }
    pad->player = chosen;
    if (chosen < 0) return;
    devices->players[chosen].pad_identity = pad->identity;
    devices->players[chosen].pad_kind = pad->pad_kind;
}

tr_control_source *tr_devices_add_pad(tr_devices *devices, const tr_device_event *added) {
    tr_control_source *pad = tr_array_add(&devices->pads, 1);
    *pad =
        (tr_control_source){.pad = added->pad, .identity = added->identity, .pad_kind = added->pad_kind, .player = -1};
    tr_devices_seat(devices, pad);
    return pad;
}

void tr_devices_remove_pad(tr_devices *devices, uint64_t pad) {
    const tr_control_source *gone = tr_devices_pad(devices, pad);
    const int player = gone->player;
    tr_array_remove(&devices->pads, (size_t)(gone - devices->pads.at));
    if (player >= 0 && !tr_devices_has_pad(devices, player)) devices->players[player].used_pad = false;
}

void tr_app_swap_pads(tr_app *app, int player, int other) {
    tr_devices *devices = &app->devices;
    TR_ASSERT(player >= 0 && player < devices->player_count && other >= 0 && other < devices->player_count,
              "tr_app_swap_pads: \"local_players\" in troupe.json gives the game players 0 to %d",
              devices->player_count - 1);
    tr_device_player *a = &devices->players[player], *b = &devices->players[other];
    const tr_device_player was = *a;
    a->pad_identity = b->pad_identity, a->pad_kind = b->pad_kind, a->used_pad = b->used_pad;
    b->pad_identity = was.pad_identity, b->pad_kind = was.pad_kind, b->used_pad = was.used_pad;
    // The press that asked for this is not the new owner's.
    for (size_t i = 0; i < devices->pads.count; i++) {
        tr_control_source *pad = &devices->pads.at[i];
        if (pad->player != player && pad->player != other) continue;
        tr_control_source_release(pad);
        pad->player = pad->player == player ? other : player;
    }
    tr_app_work_out_actions(app);
}

void tr_app_rumble(tr_app *app, const tr_cue *cue) {
    const tr_rumble *rumble = tr_cue_as(cue, tr_rumble);
    if (!rumble) return;
    const float strength = cue->cancelled ? 0 : (float)tr_setting_number(app, "rumble");
    for (size_t i = 0; i < app->devices.pads.count; i++) {
        const tr_control_source *pad = &app->devices.pads.at[i];
        // A pad that lies on the table while its owner plays with the keys stays still.
        if (pad->player == rumble->player && app->devices.players[pad->player].used_pad)
            tr_window_rumble(app->window, pad->pad, rumble->low * strength, rumble->high * strength, rumble->seconds);
    }
}
