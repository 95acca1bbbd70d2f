// Finding a GPU device, with or without a display.
#include "render/device.h"

#include "base/text.h"

#include <troupe/log.h>

bool tr_device_error(tr_error *error, const char *action) {
    return tr_error_set(error, NULL, 0, 0, "cannot %s: %s", action, SDL_GetError());
}

// SDL reaches Vulkan through its video driver, and `offscreen` is the one that does so with no display.
static bool start_offscreen_video(void) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // nobody polls events here, so Ctrl+C must keep its meaning
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO);
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
    SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    return started;
}

// Of the drivers that the loader knows, SDL ranks real GPUs above software.
static SDL_GPUDevice *create_gpu(const tr_renderer_options *options) {
    SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, options->validate);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_VERBOSE_BOOLEAN, false);
    // Asking for no feature that goes unused admits more devices.
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_FEATURE_CLIP_DISTANCE_BOOLEAN, false);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_FEATURE_DEPTH_CLAMPING_BOOLEAN, false);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_FEATURE_INDIRECT_DRAW_FIRST_INSTANCE_BOOLEAN, false);
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_FEATURE_ANISOTROPY_BOOLEAN, false);
    SDL_GPUDevice *gpu = SDL_CreateGPUDeviceWithProperties(properties);
    SDL_DestroyProperties(properties);

    if (gpu && options->window && !SDL_ClaimWindowForGPUDevice(gpu, options->window)) {
        SDL_DestroyGPUDevice(gpu);
        return NULL;
    }
    return gpu;
}

// The Vulkan loader learns of another driver only through the environment, which is put back as it was. Where the user
// has named drivers with VK_DRIVER_FILES, the loader ignores the addition.
static SDL_GPUDevice *create_fallback_gpu(const tr_renderer_options *options) {
#ifdef TR_FALLBACK_ICD
    static const char variable[] = "VK_ADD_DRIVER_FILES";
    char *before = tr_text_copy(SDL_getenv_unsafe(variable));
    SDL_setenv_unsafe(variable, TR_FALLBACK_ICD, true);
    SDL_GPUDevice *gpu = create_gpu(options);
    if (before) SDL_setenv_unsafe(variable, before, true);
    if (!before) SDL_unsetenv_unsafe(variable);
    tr_free(before);
    return gpu;
#else
    (void)options;
    return NULL;
#endif
}

// Vsync is the one mode that every swapchain has, and the one that it starts in.
static void turn_vsync_off(const tr_device *device) {
    static const SDL_GPUPresentMode modes[] = {SDL_GPU_PRESENTMODE_IMMEDIATE, SDL_GPU_PRESENTMODE_MAILBOX};
    for (size_t i = 0; i < TR_COUNT(modes); i++) {
        if (SDL_WindowSupportsGPUPresentMode(device->gpu, device->window, modes[i]) &&
            SDL_SetGPUSwapchainParameters(device->gpu, device->window, SDL_GPU_SWAPCHAINCOMPOSITION_SDR, modes[i]))
            return;
    }
    tr_log(TR_LOG_WARN, "this display cannot turn vsync off");
}

bool tr_device_open(tr_device *device, const tr_renderer_options *options, tr_error *error) {
    *device = (tr_device){0};
    if (!SDL_WasInit(SDL_INIT_VIDEO)) {
        if (!start_offscreen_video()) return tr_device_error(error, "start SDL's offscreen video driver");
        device->started_video = true;
    }

    device->gpu = create_gpu(options);
    if (!device->gpu) device->gpu = create_fallback_gpu(options);
    if (!device->gpu) {
        bool named = SDL_getenv_unsafe("VK_DRIVER_FILES") || SDL_getenv_unsafe("VK_ICD_FILENAMES");
        tr_error_set(error, NULL, 0, 0, "found no Vulkan device to draw with (%s): %s", SDL_GetError(),
                     named ? "check or unset VK_DRIVER_FILES and VK_ICD_FILENAMES"
                           : "install your GPU's Vulkan driver, or Mesa's lavapipe to draw in software");
        tr_device_close(device);
        return false;
    }

    device->window = options->window;
    if (device->window && !options->vsync) turn_vsync_off(device);
    return true;
}

void tr_device_close(tr_device *device) {
    if (device->window) SDL_ReleaseWindowFromGPUDevice(device->gpu, device->window);
    if (device->gpu) SDL_DestroyGPUDevice(device->gpu);
    if (device->started_video) SDL_QuitSubSystem(SDL_INIT_VIDEO);
    *device = (tr_device){0};
}
