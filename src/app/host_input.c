// Input from the program that runs an app, beside that of devices and scripts.
#include "app/app.h"

#include <math.h>

static int checked(int player, const char *call) {
    TR_ASSERT(player >= 0 && player < TR_MAX_PLAYERS, "%s: there is no player %d: they run from 0 to %d", call, player,
              TR_MAX_PLAYERS - 1);
    return player;
}

void tr_app_set_action(tr_app *app, int player, const char *action, float value) {
    tr_live_input_action(&app->input, checked(player, "tr_app_set_action"), tr_intern(action),
                         isfinite(value) ? value : 0);
}

void tr_app_set_pointer(tr_app *app, int player, tr_vec2 pointer) {
    tr_live_input_pointer(&app->input, checked(player, "tr_app_set_pointer"), pointer);
}
