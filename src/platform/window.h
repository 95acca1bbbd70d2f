// The window, and the events of the keyboard, mouse and gamepads. One at a time, on the main thread.
#ifndef TROUPE_PLATFORM_WINDOW_H
#define TROUPE_PLATFORM_WINDOW_H

#include "platform/controls.h"

#include <troupe/math.h>

typedef struct tr_window tr_window;

typedef struct tr_window_options {
    const char *title;
    int width, height; ///< In the desktop's points.
    bool fullscreen, resizable;
} tr_window_options;

/// Gives NULL and an error if there is no display.
tr_window *tr_window_create(const tr_window_options *options, tr_error *error);

/// NULL is fine.
void tr_window_destroy(tr_window *window);

/// Hears that a control has a new value: 0 or 1 for a button, up to 1 for a trigger, and from -1 to 1 for a stick, with
/// right and up positive. All gamepads act as one.
typedef void tr_control_listener(void *context, tr_control control, float value);

/// Reports what changed since the last call, in order. What is held when the window loses the focus, or on a gamepad
/// that is unplugged, is released. F11 and Alt+Enter toggle full screen. Gives false if the user asked to quit.
bool tr_window_poll(tr_window *window, tr_control_listener *listener, void *context);

typedef struct tr_window_state {
    int width, height;   ///< In real pixels, at least 1.
    bool visible;        ///< Neither minimised nor wholly covered.
    double refresh_rate; ///< Of its display; 60 if that does not say.
    bool has_pointer;    ///< False until the mouse moves or clicks: one that happens to lie there is no input.
    tr_vec2 pointer;     ///< In real pixels from the top left.
} tr_window_state;

tr_window_state tr_window_state_of(const tr_window *window);

/// For the renderer.
struct SDL_Window *tr_window_handle(const tr_window *window);

#endif
