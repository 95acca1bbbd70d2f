// Finding a GPU device, with or without a display.
#ifndef TROUPE_RENDER_DEVICE_H
#define TROUPE_RENDER_DEVICE_H

#include "render/renderer.h"

#include <SDL3/SDL.h>

typedef struct tr_device {
    SDL_GPUDevice *gpu;
    SDL_Window *window; ///< Claimed by `gpu`, or NULL.
    bool started_video;
} tr_device;

/// On failure, leaves nothing to close.
bool tr_device_open(tr_device *device, const tr_renderer_options *options, tr_error *error);
void tr_device_close(tr_device *device);

/// Sets "cannot <action>: <SDL's reason>", and gives false.
bool tr_device_error(tr_error *error, const char *action);

#endif
