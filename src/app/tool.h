// The tools that lie over an app, and what they have asked of the frame.
#ifndef TROUPE_APP_TOOL_H
#define TROUPE_APP_TOOL_H

#include "base/array.h"
#include "platform/window.h"

#include <troupe/tool.h>

typedef struct tr_tools {
    TR_ARRAY(tr_tool) all; ///< Oldest first.
    tr_tool_frame frame;   ///< As the last frame left it.
    bool frozen;
    char *clipboard;
    char *draft_path, *draft; ///< The text that stands for a file.
} tr_tools;

/// Gives whether a tool took it.
bool tr_tools_take(tr_app *app, const tr_device_event *event);

/// The user wants to close the window.
void tr_tools_ask_to_close(tr_app *app);

void tr_tools_step(tr_app *app);
void tr_tools_frame(tr_app *app, const tr_window_state *window, float dt, float alpha);

/// A tr_painter's function, whose context is the app.
void tr_tools_paint(void *app, const tr_world *w, tr_frame *frame);

void tr_tools_end(tr_app *app);

/// The text that tr_app_begin_game was given for the file at `path`, or NULL; and forgetting it.
const char *tr_app_draft_of(const tr_app *app, const char *path);
void tr_app_drop_draft(tr_app *app);

#endif
