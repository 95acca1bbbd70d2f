// What troupe-server has in place of a window, a GPU and a sound card. None of them opens, so the calls that take an
// open one are never reached, and the rest do nothing.
#include "audio/mixer.h"
#include "platform/window.h"
#include "render/renderer.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

#define NEVER_REACHED \
    { \
        tr_fail("%s: a server has no such device", __func__); \
    }

// ---- The window ----

tr_window *tr_window_create(const tr_window_options *options, tr_error *error) {
    tr_error_set(error, NULL, 0, 0, "a server has no window");
    return NULL;
}

const char *tr_system_language(void) {
    return "";
}

const char *tr_control_label(tr_control control, float half, tr_pad_kind pad) {
    const char *name = tr_control_name(control);
    return name ? name : "";
}

// clang-format off
void tr_window_destroy(tr_window *window) {}
void tr_window_set_fullscreen(tr_window *window, bool fullscreen) {}
void tr_window_set_size(tr_window *window, int width, int height) {}
void tr_window_set_resizable(tr_window *window, bool resizable) {}
void tr_window_set_title(tr_window *window, const char *title) {}
void tr_window_set_cursor(tr_window *window, tr_window_cursor cursor) {}
void tr_window_capture_pointer(tr_window *window, bool captured) {}
void tr_window_set_typing(tr_window *window, bool typing) {}
void tr_window_set_typing_area(tr_window *window, tr_rect pixels) {}
void tr_window_copy(tr_window *window, const char *text) {}
void tr_window_rumble(tr_window *window, uint64_t pad, float low, float high, float seconds) {}

bool tr_window_poll(tr_window *window, tr_device_listener *listener, void *context) NEVER_REACHED
tr_window_state tr_window_state_of(const tr_window *window) NEVER_REACHED
struct SDL_Window *tr_window_handle(const tr_window *window) NEVER_REACHED
char *tr_window_paste(void) NEVER_REACHED

// ---- The GPU ----

tr_renderer *tr_renderer_create(const tr_renderer_options *options, tr_error *error) {
    tr_error_set(error, NULL, 0, 0, "a server has no GPU to draw with");
    return NULL;
}

void tr_renderer_destroy(tr_renderer *renderer) {}

tr_present_result tr_renderer_present(tr_renderer *renderer, const tr_passes *passes, tr_error *error) NEVER_REACHED
bool tr_renderer_capture_passes(tr_renderer *renderer, const tr_passes *passes, uint8_t *pixels, tr_error *error)
    NEVER_REACHED

// ---- The sound card ----

tr_mixer *tr_mixer_open(bool loopback, int voices) {
    return NULL;
}

void tr_mixer_close(tr_mixer *mixer) {}

bool tr_mixer_begin(tr_mixer *mixer) NEVER_REACHED
void tr_mixer_end(void) NEVER_REACHED
void tr_mixer_render(tr_mixer *mixer, float *samples, size_t frames) NEVER_REACHED
tr_voice *tr_voice_start(tr_mixer *mixer, const tr_sound_data *data, double time, float fade, const tr_tone *tone)
    NEVER_REACHED
void tr_voice_set(tr_voice *voice, const tr_tone *tone) NEVER_REACHED
void tr_voice_fade(tr_voice *voice, bool in, float seconds) NEVER_REACHED
double tr_voice_time(tr_voice *voice) NEVER_REACHED
bool tr_voice_ended(tr_voice *voice) NEVER_REACHED
void tr_voice_release(tr_voice *voice) NEVER_REACHED
    // clang-format on

    // NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
