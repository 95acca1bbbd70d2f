// The renderer: puts a frame on the GPU, into a window or into memory. Use one on the main thread only.
#ifndef TROUPE_RENDER_RENDERER_H
#define TROUPE_RENDER_RENDERER_H

#include "draw/passes.h"

typedef struct tr_renderer tr_renderer;
struct SDL_Window;

/// The longest side, in pixels, of a picture that can be captured.
enum { TR_CAPTURE_MAX_SIDE = 16384 };

typedef struct tr_renderer_options {
    struct SDL_Window *window; ///< Must outlive the renderer. With none, it can only capture, and needs no display.
    bool vsync;
    bool validate;      ///< Turn on SDL's checks, and the Vulkan validation layer where it is installed.
    bool keep_overdraw; ///< Draw hidden and transparent pixels on a software device too. See draw/overdraw.h.
} tr_renderer_options;

/// What the last frame took.
typedef struct tr_render_stats {
    uint32_t quads, draw_calls;
    uint32_t uploads; ///< Textures and meshes sent to the GPU.
} tr_render_stats;

/// Gives NULL, and says why, if there is no device. Prefers any driver of the machine's to the software one that came
/// with the build. Where SDL's video is not started, this starts it with the offscreen driver.
tr_renderer *tr_renderer_create(const tr_renderer_options *options, tr_error *error);

/// Takes NULL too.
void tr_renderer_destroy(tr_renderer *renderer);

typedef enum tr_present_result {
    TR_PRESENT_FAILED,
    TR_PRESENT_SHOWN,
    TR_PRESENT_SKIPPED, ///< The window is minimised or hidden. Nothing waited for the display, so the caller should.
} tr_present_result;

/// Shows a frame, stretched if the window has changed its size since. With vsync, this is what waits.
tr_present_result tr_renderer_present(tr_renderer *renderer, const tr_passes *passes, tr_error *error);

/// Draws a frame into `pixels`: its width * height * 4 bytes of RGBA, top row first, not premultiplied. Works with a
/// window or without.
bool tr_renderer_capture_passes(tr_renderer *renderer, const tr_passes *passes, uint8_t *pixels, tr_error *error);

/// The same for a frame of one finished list, which has the size and background of its view.
bool tr_renderer_capture(tr_renderer *renderer, const tr_draw_list *list, uint8_t *pixels, tr_error *error);

tr_render_stats tr_renderer_stats(const tr_renderer *renderer);

#endif
