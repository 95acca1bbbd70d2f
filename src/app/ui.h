// The app as the UI's host.
#ifndef TROUPE_APP_UI_H
#define TROUPE_APP_UI_H

#include "app/devices.h"

#include <troupe/game.h>

/// Puts the UI between the devices and the game; and frees it.
void tr_app_open_ui(tr_app *app);
void tr_app_close_ui(tr_app *app);

/// Plays a script's `ui` line.
void tr_app_use_widget(tr_app *app, const tr_script_widget *line);

/// Once a step, after its events and before the live input moves on.
void tr_app_step_ui(tr_app *app);

/// Draws a scene's UI, unless the frame's view shows no screen space.
void tr_app_draw_ui(tr_app *app, const tr_world *w, tr_frame *frame);

#endif
