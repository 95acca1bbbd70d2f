// Input from the program that runs an app, beside that of devices and scripts.
#include "app/app.h"

#include "reflect/record.h"
#include "sim/kept_input.h"

#include <math.h>

void tr_app_set_action(tr_app *app, int player, const char *action, float value) {
    tr_live_input_action(&app->input, tr_checked_player(player, "tr_app_set_action"), tr_intern(action),
                         isfinite(value) ? value : 0);
}

void tr_app_set_pointer(tr_app *app, int player, tr_vec2 pointer) {
    tr_live_input_pointer(&app->input, tr_checked_player(player, "tr_app_set_pointer"), pointer);
    if (player == 0) app->devices.pointing = false; // until the mouse moves again
}

void tr_app_set_view_angles(tr_app *app, int player, tr_vec2 angles) {
    const bool finite = isfinite(angles.x) && isfinite(angles.y);
    tr_live_input_view_angles(&app->input, tr_checked_player(player, "tr_app_set_view_angles"),
                              finite ? angles : tr_v2(0, 0));
}

void tr_app_send_value(tr_app *app, int player, const tr_type *type, const void *command) {
    TR_ASSERT(type->kind == TR_KIND_STRUCT && !tr_record_of(type)->has_lists && !tr_record_of(type)->has_opaque,
              "tr_app_send: %s must be a TR_STRUCT with no list, tr_string or tr_opaque", type->c_name);
    tr_live_input_send(&app->input, tr_checked_player(player, "tr_app_send"), type, command ? command : type->defaults);
}
