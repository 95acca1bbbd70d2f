// The window and its devices, on SDL3.
#include "platform/window.h"

#include "base/array.h"

#include <troupe/log.h>

#include <SDL3/SDL.h>
#include <math.h>

enum { PAD_CONTROLS = TR_CONTROL_COUNT - TR_CONTROL_PAD_BUTTON };

typedef struct pad {
    SDL_JoystickID id;
    SDL_Gamepad *device;
    float values[PAD_CONTROLS];
} pad;

struct tr_window {
    SDL_Window *handle;
    bool has_gamepads; // whether that part of SDL started
    TR_ARRAY(pad) pads;
    float values[TR_CONTROL_COUNT]; // as last reported
    bool has_pointer;
    tr_vec2 pointer; // in points

    tr_control_listener *listener; // during a poll
    void *context;
};

// ---- The window ----

// Where it finds no display, SDL may settle for a driver that shows nothing.
static bool start_real_video(void) {
#ifdef SDL_PLATFORM_LINUX
    // Wayland's library prints an error of its own when it is tried outside a session.
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("WAYLAND_SOCKET"))
        SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,kmsdrm");
#endif
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO);
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
    if (!started) return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    if (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 && strcmp(driver, "evdev") != 0) return true;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return SDL_SetError("no driver found a display");
}

static bool start_video(tr_error *error) {
    const char *chosen = SDL_GetHint(SDL_HINT_VIDEO_DRIVER);
    if (chosen && *chosen ? SDL_InitSubSystem(SDL_INIT_VIDEO) : start_real_video()) return true;
    return tr_error_set(error, NULL, 0, 0,
                        "there is no display to open a window on (%s): check DISPLAY, or run with --headless",
                        SDL_GetError());
}

tr_window *tr_window_create(const tr_window_options *options, tr_error *error) {
    if (!start_video(error)) return NULL;
    SDL_WindowFlags flags = SDL_WINDOW_HIGH_PIXEL_DENSITY;
    if (options->resizable) flags |= SDL_WINDOW_RESIZABLE;
    if (options->fullscreen) flags |= SDL_WINDOW_FULLSCREEN;
    SDL_Window *handle = SDL_CreateWindow(options->title, options->width, options->height, flags);
    if (!handle) {
        tr_error_set(error, NULL, 0, 0, "cannot open a window: %s", SDL_GetError());
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return NULL;
    }

    tr_window *window = tr_alloc_zero(sizeof *window);
    window->handle = handle;
    window->has_gamepads = SDL_InitSubSystem(SDL_INIT_GAMEPAD);
    if (!window->has_gamepads) tr_log(TR_LOG_WARN, "gamepads will not work: %s", SDL_GetError());
    tr_log(TR_LOG_DEBUG, "opened a window on %s", SDL_GetCurrentVideoDriver());
    return window;
}

void tr_window_destroy(tr_window *window) {
    if (!window) return;
    for (size_t i = 0; i < window->pads.count; i++) SDL_CloseGamepad(window->pads.at[i].device);
    tr_array_free(&window->pads);
    if (window->has_gamepads) SDL_QuitSubSystem(SDL_INIT_GAMEPAD);
    SDL_DestroyWindow(window->handle);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    tr_free(window);
}

tr_window_state tr_window_state_of(const tr_window *window) {
    int width = 0, height = 0;
    SDL_GetWindowSizeInPixels(window->handle, &width, &height);
    float density = SDL_GetWindowPixelDensity(window->handle);
    const SDL_DisplayMode *mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window->handle));
    SDL_WindowFlags unseen = SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED;
    return (tr_window_state){
        .width = SDL_max(width, 1),
        .height = SDL_max(height, 1),
        .visible = !(SDL_GetWindowFlags(window->handle) & unseen),
        .refresh_rate = mode && mode->refresh_rate > 0 ? mode->refresh_rate : 60,
        .has_pointer = window->has_pointer,
        .pointer = tr_v2(window->pointer.x * density, window->pointer.y * density),
    };
}

SDL_Window *tr_window_handle(const tr_window *window) {
    return window->handle;
}

// ---- Keyboard and mouse ----

static void report(tr_window *window, tr_control control, float value) {
    if (window->values[control] == value) return;
    window->values[control] = value;
    window->listener(window->context, control, value);
}

static void release_all(tr_window *window) {
    for (size_t i = 0; i < window->pads.count; i++) SDL_zeroa(window->pads.at[i].values);
    for (tr_control control = 0; control < TR_CONTROL_COUNT; control++) report(window, control, 0);
}

static void take_key(tr_window *window, const SDL_KeyboardEvent *key) {
    if (key->repeat || key->scancode >= SDL_SCANCODE_COUNT) return;
    bool alt_enter = key->scancode == SDL_SCANCODE_RETURN && (key->mod & SDL_KMOD_ALT);
    if (key->down && (alt_enter || key->scancode == SDL_SCANCODE_F11))
        SDL_SetWindowFullscreen(window->handle, !(SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN));
    if (!key->down || !alt_enter) report(window, TR_CONTROL_KEY + (int)key->scancode, key->down);
}

static void take_motion(tr_window *window, const SDL_MouseMotionEvent *motion) {
    window->pointer = tr_v2(motion->x, motion->y);
    if (motion->xrel != 0 || motion->yrel != 0) window->has_pointer = true;
}

static void take_click(tr_window *window, const SDL_MouseButtonEvent *click) {
    window->pointer = tr_v2(click->x, click->y);
    window->has_pointer = true;
    if (click->button <= SDL_BUTTON_X2) report(window, TR_CONTROL_MOUSE + click->button, click->down);
}

// Each notch is a tap.
static void take_wheel(tr_window *window, const SDL_MouseWheelEvent *wheel) {
    tr_control control = wheel->integer_y > 0 ? TR_CONTROL_WHEEL_UP : TR_CONTROL_WHEEL_DOWN;
    for (int notches = SDL_abs(wheel->integer_y); notches > 0; notches--) {
        report(window, control, 1);
        report(window, control, 0);
    }
}

// ---- Gamepads ----

static pad *find_pad(const tr_window *window, SDL_JoystickID id) {
    for (size_t i = 0; i < window->pads.count; i++) {
        if (window->pads.at[i].id == id) return &window->pads.at[i];
    }
    return NULL;
}

// The pad that is pushed furthest counts, so that one lying idle takes nothing from the one in use.
static void report_pads(tr_window *window, tr_control control) {
    float furthest = 0;
    for (size_t i = 0; i < window->pads.count; i++) {
        float value = window->pads.at[i].values[control - TR_CONTROL_PAD_BUTTON];
        if (fabsf(value) > fabsf(furthest)) furthest = value;
    }
    report(window, control, furthest);
}

static void take_pad_control(tr_window *window, SDL_JoystickID id, tr_control control, float value) {
    pad *from = find_pad(window, id);
    if (!from || control >= TR_CONTROL_COUNT) return;
    from->values[control - TR_CONTROL_PAD_BUTTON] = value;
    report_pads(window, control);
}

static void take_pad_axis(tr_window *window, const SDL_GamepadAxisEvent *axis) {
    float value = tr_clamp((float)axis->value / SDL_JOYSTICK_AXIS_MAX, -1, 1);
    bool points_down = axis->axis == SDL_GAMEPAD_AXIS_LEFTY || axis->axis == SDL_GAMEPAD_AXIS_RIGHTY;
    take_pad_control(window, axis->which, TR_CONTROL_PAD_AXIS + axis->axis, points_down ? -value : value);
}

static void add_pad(tr_window *window, SDL_JoystickID id) {
    if (find_pad(window, id)) return;
    SDL_Gamepad *device = SDL_OpenGamepad(id);
    if (device)
        tr_array_push(&window->pads, (pad){.id = id, .device = device});
    else
        tr_log(TR_LOG_WARN, "cannot open a gamepad: %s", SDL_GetError());
}

static void remove_pad(tr_window *window, SDL_JoystickID id) {
    pad *gone = find_pad(window, id);
    if (!gone) return;
    SDL_CloseGamepad(gone->device);
    tr_array_remove(&window->pads, (size_t)(gone - window->pads.at));
    for (tr_control control = TR_CONTROL_PAD_BUTTON; control < TR_CONTROL_COUNT; control++)
        report_pads(window, control);
}

// ---- Events ----

bool tr_window_poll(tr_window *window, tr_control_listener *listener, void *context) {
    window->listener = listener;
    window->context = context;
    bool open = true;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        switch (event.type) {
        case SDL_EVENT_QUIT:
        case SDL_EVENT_WINDOW_CLOSE_REQUESTED: open = false; break;
        case SDL_EVENT_WINDOW_FOCUS_LOST: release_all(window); break;
        case SDL_EVENT_KEY_DOWN:
        case SDL_EVENT_KEY_UP: take_key(window, &event.key); break;
        case SDL_EVENT_MOUSE_MOTION: take_motion(window, &event.motion); break;
        case SDL_EVENT_MOUSE_BUTTON_DOWN:
        case SDL_EVENT_MOUSE_BUTTON_UP: take_click(window, &event.button); break;
        case SDL_EVENT_MOUSE_WHEEL: take_wheel(window, &event.wheel); break;
        case SDL_EVENT_GAMEPAD_ADDED: add_pad(window, event.gdevice.which); break;
        case SDL_EVENT_GAMEPAD_REMOVED: remove_pad(window, event.gdevice.which); break;
        case SDL_EVENT_GAMEPAD_AXIS_MOTION: take_pad_axis(window, &event.gaxis); break;
        case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
        case SDL_EVENT_GAMEPAD_BUTTON_UP:
            take_pad_control(window, event.gbutton.which, TR_CONTROL_PAD_BUTTON + event.gbutton.button,
                             event.gbutton.down);
            break;
        default: break;
        }
    }
    return open;
}
