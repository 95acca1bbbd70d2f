// The window, the keyboard and the mouse, on SDL3.
#include "platform/window.h"

#include "platform/gamepads.h"

#include <troupe/log.h>
#include <troupe/name.h>

struct tr_window {
    SDL_Window *handle;
    tr_gamepads pads;
    tr_vec2 pointer; // in real pixels
    SDL_Cursor *cursor;

    tr_device_listener *listener; // during a poll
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
    // Unless it is told that we draw it, SDL on X11 does not report what an input method has under way.
    SDL_SetHintWithPriority(SDL_HINT_IME_IMPLEMENTED_UI, "composition", SDL_HINT_DEFAULT);
    const char *chosen = SDL_GetHint(SDL_HINT_VIDEO_DRIVER);
    if (chosen && *chosen ? SDL_InitSubSystem(SDL_INIT_VIDEO) : start_real_video()) return true;
    return tr_error_set(error, NULL, 0, 0,
                        "there is no display to open a window on (%s): check DISPLAY, or run with --headless",
                        SDL_GetError());
}

// On X11 and Windows, SDL counts a window in pixels and not in points. It grows only as far as the desktop has room,
// and shrinks to fit only if the game can take any size.
static SDL_Point size_on(SDL_DisplayID display, int width, int height, bool resizable) {
    float scale = tr_max(SDL_GetDisplayContentScale(display), 1);
    SDL_Rect room;
    if (SDL_GetDisplayUsableBounds(display, &room)) {
        const float fitting = tr_min((float)room.w / (float)width, (float)room.h / (float)height);
        scale = tr_min(resizable ? fitting : tr_max(fitting, 1), scale);
    }
    return (SDL_Point){(int)SDL_lroundf((float)width * scale), (int)SDL_lroundf((float)height * scale)};
}

// The tiles fill a grid over the desktop, and a window that is larger than its own shrinks to fit.
static void move_to_tile(SDL_Window *handle, int tile, int tiles) {
    SDL_Rect room;
    int width, height;
    if (!SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &room) || !SDL_GetWindowSize(handle, &width, &height))
        return;
    const int columns = (int)SDL_ceilf(SDL_sqrtf((float)tiles)), rows = (tiles + columns - 1) / columns;
    const int across = room.w / columns, down = room.h / rows;
    const float scale = tr_min(tr_min((float)across / (float)width, (float)down / (float)height), 1);
    width = (int)((float)width * scale);
    height = (int)((float)height * scale);
    SDL_SetWindowSize(handle, width, height);
    SDL_SetWindowPosition(handle, room.x + tile % columns * across + (across - width) / 2,
                          room.y + tile / columns * down + (down - height) / 2);
}

tr_window *tr_window_create(const tr_window_options *options, tr_error *error) {
    if (!start_video(error)) return NULL;
    SDL_WindowFlags flags = SDL_WINDOW_HIGH_PIXEL_DENSITY;
    if (options->resizable) flags |= SDL_WINDOW_RESIZABLE;
    if (options->fullscreen) flags |= SDL_WINDOW_FULLSCREEN;
    const SDL_Point size = size_on(SDL_GetPrimaryDisplay(), options->width, options->height, options->resizable);
    SDL_Window *handle = SDL_CreateWindow(options->title, size.x, size.y, flags);
    if (!handle) {
        tr_error_set(error, NULL, 0, 0, "cannot open a window: %s", SDL_GetError());
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return NULL;
    }

    if (options->tiles > 1) move_to_tile(handle, options->tile, options->tiles);

    tr_window *window = tr_alloc_zero(sizeof *window);
    window->handle = handle;
    tr_gamepads_start(&window->pads);
    tr_log(TR_LOG_DEBUG, "opened a window on %s", SDL_GetCurrentVideoDriver());
    return window;
}

void tr_window_destroy(tr_window *window) {
    if (!window) return;
    tr_gamepads_stop(&window->pads);
    SDL_DestroyCursor(window->cursor);
    SDL_DestroyWindow(window->handle);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    tr_free(window);
}

tr_window_state tr_window_state_of(const tr_window *window) {
    int width = 0, height = 0;
    SDL_GetWindowSizeInPixels(window->handle, &width, &height);
    const SDL_DisplayMode *mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window->handle));
    SDL_WindowFlags unseen = SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED;
    return (tr_window_state){
        .width = SDL_max(width, 1),
        .height = SDL_max(height, 1),
        .scale = tr_max(SDL_GetWindowDisplayScale(window->handle), 1),
        .visible = !(SDL_GetWindowFlags(window->handle) & unseen),
        .refresh_rate = mode && mode->refresh_rate > 0 ? mode->refresh_rate : 60,
        .pointer = window->pointer,
    };
}

SDL_Window *tr_window_handle(const tr_window *window) {
    return window->handle;
}

void tr_window_set_fullscreen(tr_window *window, bool fullscreen) {
    if (window) SDL_SetWindowFullscreen(window->handle, fullscreen);
}

void tr_window_set_title(tr_window *window, const char *title) {
    if (window && strcmp(SDL_GetWindowTitle(window->handle), title) != 0) SDL_SetWindowTitle(window->handle, title);
}

void tr_window_set_size(tr_window *window, int width, int height) {
    if (!window) return;
    const bool resizable = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_RESIZABLE;
    const SDL_Point size = size_on(SDL_GetDisplayForWindow(window->handle), width, height, resizable);
    SDL_SetWindowSize(window->handle, size.x, size.y);
}

void tr_window_set_resizable(tr_window *window, bool resizable) {
    if (window) SDL_SetWindowResizable(window->handle, resizable);
}

const char *tr_system_language(void) {
    SDL_Locale **wanted = SDL_GetPreferredLocales(NULL);
    char tag[32] = "";
    if (wanted && *wanted) {
        const char *country = wanted[0]->country;
        tr_text_print_into(tag, sizeof tag, "%s%s%s", wanted[0]->language, country ? "-" : "", country ? country : "");
    }
    SDL_free((void *)wanted);
    return tr_name_text(tr_intern(tag));
}

// ---- Keyboard ----

static void report(const tr_window *window, tr_device_event event) {
    window->listener(window->context, &event);
}

void tr_window_set_typing(tr_window *window, bool typing) {
    if (window) (typing ? SDL_StartTextInput : SDL_StopTextInput)(window->handle);
}

void tr_window_set_typing_area(tr_window *window, tr_rect pixels) {
    if (!window) return;
    const float density = SDL_GetWindowPixelDensity(window->handle);
    const float sides[] = {pixels.x, pixels.y, pixels.width, pixels.height};
    int points[TR_COUNT(sides)];
    for (size_t i = 0; i < TR_COUNT(sides); i++) points[i] = (int)SDL_lroundf(sides[i] / density);
    SDL_SetTextInputArea(window->handle, &(SDL_Rect){points[0], points[1], points[2], points[3]}, 0);
}

void tr_window_copy(tr_window *window, const char *text) {
    if (window) SDL_SetClipboardText(text);
}

char *tr_window_paste(void) {
    char *theirs = SDL_GetClipboardText(), *text = tr_text_copy(theirs);
    SDL_free(theirs);
    return text;
}

// AltGr, which types letters, is Ctrl and Alt to Windows. A layout with no V has the shortcut at V's usual place.
static bool is_paste(const SDL_KeyboardEvent *key) {
    const bool is_v = key->key == SDLK_V || (key->key > SDLK_Z && key->scancode == SDL_SCANCODE_V);
    if (is_v) return (key->mod & (SDL_KMOD_CTRL | SDL_KMOD_GUI)) && !(key->mod & SDL_KMOD_ALT);
    return key->key == SDLK_PASTE || (key->scancode == SDL_SCANCODE_INSERT && (key->mod & SDL_KMOD_SHIFT));
}

static void paste(const tr_window *window) {
    char *text = SDL_GetClipboardText();
    report(window, (tr_device_event){.kind = TR_DEVICE_TEXT, .text = text});
    SDL_free(text);
}

static void toggle_fullscreen(tr_window *window) {
    const bool wanted = !(SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN);
    tr_window_set_fullscreen(window, wanted);
    report(window, (tr_device_event){.kind = TR_DEVICE_FULLSCREEN, .value = wanted});
}

static void take_key(tr_window *window, const SDL_KeyboardEvent *key) {
    if (key->scancode >= SDL_SCANCODE_COUNT) return;
    const bool alt_enter = key->scancode == SDL_SCANCODE_RETURN && (key->mod & SDL_KMOD_ALT);
    if (key->down && !key->repeat && (alt_enter || key->scancode == SDL_SCANCODE_F11)) toggle_fullscreen(window);
    if (key->down && SDL_TextInputActive(window->handle) && is_paste(key))
        paste(window);
    else if (!key->down || !alt_enter)
        report(window, (tr_device_event){
                           .control = TR_CONTROL_KEY + (int)key->scancode, .value = key->down, .repeat = key->repeat});
}

// SDL counts the cursor in characters, and gives -1 where it does not know.
static void take_composition(const tr_window *window, const SDL_TextEditingEvent *editing) {
    const char *text = editing->text ? editing->text : "", *cursor = text;
    for (int left = editing->start; left != 0 && *cursor; left--) SDL_StepUTF8(&cursor, NULL);
    report(window, (tr_device_event){.kind = TR_DEVICE_COMPOSITION, .text = text, .cursor = (int)(cursor - text)});
}

// ---- Mouse ----

void tr_window_capture_pointer(tr_window *window, bool captured) {
    if (window && !SDL_SetWindowRelativeMouseMode(window->handle, captured))
        tr_log_once(TR_LOG_WARN, "cannot capture the mouse: %s", SDL_GetError());
}

void tr_window_set_cursor(tr_window *window, tr_window_cursor cursor) {
    static const SDL_SystemCursor shapes[] = {SDL_SYSTEM_CURSOR_DEFAULT, SDL_SYSTEM_CURSOR_TEXT,
                                              SDL_SYSTEM_CURSOR_EW_RESIZE, SDL_SYSTEM_CURSOR_NS_RESIZE};
    SDL_Cursor *made = window && (size_t)cursor < TR_COUNT(shapes) ? SDL_CreateSystemCursor(shapes[cursor]) : NULL;
    if (!made) return;
    SDL_SetCursor(made);
    SDL_DestroyCursor(window->cursor);
    window->cursor = made;
}

static void point_at(tr_window *window, float x, float y) {
    if (SDL_GetWindowRelativeMouseMode(window->handle)) return;
    const float density = SDL_GetWindowPixelDensity(window->handle);
    window->pointer = tr_v2(x * density, y * density);
    report(window, (tr_device_event){.kind = TR_DEVICE_POINTER, .pointer = window->pointer});
}

// A mouse that happens to lie where the window opens is no input.
static void take_motion(tr_window *window, const SDL_MouseMotionEvent *motion) {
    if (motion->xrel == 0 && motion->yrel == 0) return;
    point_at(window, motion->x, motion->y);
    report(window, (tr_device_event){.kind = TR_DEVICE_MOTION, .motion = tr_v2(motion->xrel, motion->yrel)});
}

static void take_click(tr_window *window, const SDL_MouseButtonEvent *click) {
    point_at(window, click->x, click->y);
    if (click->button <= SDL_BUTTON_X2)
        report(window, (tr_device_event){.control = TR_CONTROL_MOUSE + click->button, .value = click->down});
}

static void take_notches(const tr_window *window, int notches, tr_control less, tr_control more) {
    for (int left = SDL_abs(notches); left > 0; left--) {
        report(window, (tr_device_event){.control = notches > 0 ? more : less, .value = 1});
        report(window, (tr_device_event){.control = notches > 0 ? more : less});
    }
}

// ---- Events ----

void tr_window_rumble(tr_window *window, uint64_t pad, float low, float high, float seconds) {
    if (window) tr_gamepads_rumble(&window->pads, pad, low, high, seconds);
}

bool tr_window_poll(tr_window *window, tr_device_listener *listener, void *context) {
    window->listener = listener;
    window->context = context;
    bool open = true;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        tr_device_event from_pad;
        switch (event.type) {
        case SDL_EVENT_QUIT:
        case SDL_EVENT_WINDOW_CLOSE_REQUESTED: open = false; break;
        case SDL_EVENT_WINDOW_FOCUS_LOST: report(window, (tr_device_event){.kind = TR_DEVICE_FOCUS_LOST}); break;
        case SDL_EVENT_WINDOW_ENTER_FULLSCREEN:
        case SDL_EVENT_WINDOW_LEAVE_FULLSCREEN:
            report(window, (tr_device_event){.kind = TR_DEVICE_FULLSCREEN,
                                             .value = event.type == SDL_EVENT_WINDOW_ENTER_FULLSCREEN});
            break;
        case SDL_EVENT_KEY_DOWN:
        case SDL_EVENT_KEY_UP: take_key(window, &event.key); break;
        case SDL_EVENT_TEXT_INPUT:
            report(window, (tr_device_event){.kind = TR_DEVICE_TEXT, .text = event.text.text});
            break;
        case SDL_EVENT_TEXT_EDITING: take_composition(window, &event.edit); break;
        case SDL_EVENT_MOUSE_MOTION: take_motion(window, &event.motion); break;
        case SDL_EVENT_MOUSE_BUTTON_DOWN:
        case SDL_EVENT_MOUSE_BUTTON_UP: take_click(window, &event.button); break;
        case SDL_EVENT_MOUSE_WHEEL:
            take_notches(window, event.wheel.integer_y, TR_CONTROL_WHEEL_DOWN, TR_CONTROL_WHEEL_UP);
            take_notches(window, event.wheel.integer_x, TR_CONTROL_WHEEL_LEFT, TR_CONTROL_WHEEL_RIGHT);
            break;
        default:
            if (tr_gamepads_take(&window->pads, &event, &from_pad)) report(window, from_pad);
        }
    }
    return open;
}
