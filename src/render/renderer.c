// The renderer's two targets: a window's swapchain, and a texture that is read back.
#include "render/renderer.h"

#include "render/frame.h"

#include <troupe/log.h>

struct tr_renderer {
    tr_device device;
    tr_gpu_frame frame;
};

// The device's name, such as "llvmpipe (LLVM 21.1.0, 256 bits)".
static const char *device_name(const tr_renderer *renderer) {
    SDL_PropertiesID properties = SDL_GetGPUDeviceProperties(renderer->device.gpu);
    return SDL_GetStringProperty(properties, SDL_PROP_GPU_DEVICE_NAME_STRING, "an unnamed device");
}

tr_renderer *tr_renderer_create(const tr_renderer_options *options, tr_error *error) {
    tr_device device;
    if (!tr_device_open(&device, options, error)) return NULL;
    tr_renderer *renderer = tr_alloc(sizeof *renderer);
    renderer->device = device;
    const char *name = device_name(renderer);
    tr_log(TR_LOG_DEBUG, "drawing with %s", name);
    // SDL does not tell a device's kind. A real GPU fills pixels faster than the CPU could sort them out.
    tr_gpu_frame_init(&renderer->frame, device.gpu, !options->keep_overdraw && strstr(name, "llvmpipe"));
    return renderer;
}

void tr_renderer_destroy(tr_renderer *renderer) {
    if (!renderer) return;
    tr_gpu_frame_free(&renderer->frame);
    tr_device_close(&renderer->device);
    tr_free(renderer);
}

tr_render_stats tr_renderer_stats(const tr_renderer *renderer) {
    return renderer->frame.stats;
}

// Does all that can fail, since commands that hold a swapchain texture cannot be cancelled.
static SDL_GPUCommandBuffer *begin_frame(tr_renderer *renderer, const tr_passes *passes, SDL_GPUTextureFormat format,
                                         tr_error *error) {
    if (!tr_gpu_frame_prepare(&renderer->frame, passes, format, error)) return NULL;
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(renderer->device.gpu);
    if (!commands) tr_device_error(error, "begin a frame");
    return commands;
}

// ---- To a window ----

tr_present_result tr_renderer_present(tr_renderer *renderer, const tr_passes *passes, tr_error *error) {
    SDL_Window *window = renderer->device.window;
    TR_ASSERT(window, "tr_renderer_present: this renderer has no window; use tr_renderer_capture_passes");
    if (SDL_GetWindowFlags(window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) return TR_PRESENT_SKIPPED;

    SDL_GPUTextureFormat format = SDL_GetGPUSwapchainTextureFormat(renderer->device.gpu, window);
    SDL_GPUCommandBuffer *commands = begin_frame(renderer, passes, format, error);
    if (!commands) return TR_PRESENT_FAILED;

    SDL_GPUTexture *target = NULL;
    uint32_t width, height;
    if (!SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &target, &width, &height)) {
        tr_device_error(error, "get the window's next picture");
        SDL_CancelGPUCommandBuffer(commands);
        return TR_PRESENT_FAILED;
    }
    if (target) tr_gpu_frame_record(&renderer->frame, passes, commands, target, (int)width, (int)height);
    if (!SDL_SubmitGPUCommandBuffer(commands)) {
        tr_device_error(error, "show a frame");
        return TR_PRESENT_FAILED;
    }
    return target ? TR_PRESENT_SHOWN : TR_PRESENT_SKIPPED;
}

// ---- To memory ----

static void unpremultiply(uint8_t *to, const uint8_t *from, size_t pixels) {
    memcpy(to, from, pixels * 4);
    for (uint8_t *pixel = to; pixel < to + pixels * 4; pixel += 4) {
        unsigned alpha = pixel[3];
        if (alpha == 0 || alpha == 255) continue;
        for (size_t c = 0; c < 3; c++) pixel[c] = (uint8_t)SDL_min(255, (pixel[c] * 255U + alpha / 2) / alpha);
    }
}

static bool draw_and_download(tr_renderer *renderer, const tr_passes *passes, const SDL_GPUTextureRegion *target,
                              SDL_GPUTransferBuffer *transfer, uint8_t *pixels, tr_error *error) {
    SDL_GPUDevice *gpu = renderer->device.gpu;
    SDL_GPUCommandBuffer *commands = begin_frame(renderer, passes, TR_SURFACE_FORMAT, error);
    if (!commands) return false;
    tr_gpu_frame_record(&renderer->frame, passes, commands, target->texture, passes->width, passes->height);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(copy, target, &(SDL_GPUTextureTransferInfo){.transfer_buffer = transfer});
    SDL_EndGPUCopyPass(copy);

    SDL_GPUFence *fence = SDL_SubmitGPUCommandBufferAndAcquireFence(commands);
    if (!fence) return tr_device_error(error, "draw a picture");
    bool done = SDL_WaitForGPUFences(gpu, true, &fence, 1);
    SDL_ReleaseGPUFence(gpu, fence);
    const uint8_t *mapped = done ? SDL_MapGPUTransferBuffer(gpu, transfer, false) : NULL;
    if (!mapped) return tr_device_error(error, "read a picture back");
    unpremultiply(pixels, mapped, (size_t)target->w * target->h);
    SDL_UnmapGPUTransferBuffer(gpu, transfer);
    return true;
}

bool tr_renderer_capture_passes(tr_renderer *renderer, const tr_passes *passes, uint8_t *pixels, tr_error *error) {
    int width = passes->width, height = passes->height;
    if (width < 1 || height < 1 || width > TR_CAPTURE_MAX_SIDE || height > TR_CAPTURE_MAX_SIDE)
        return tr_error_set(error, NULL, 0, 0, "cannot draw a picture of %d by %d pixels: a side must be from 1 to %d",
                            width, height, TR_CAPTURE_MAX_SIDE);

    SDL_GPUDevice *gpu = renderer->device.gpu;
    SDL_GPUTextureRegion target = {.w = (uint32_t)width, .h = (uint32_t)height, .d = 1};
    const SDL_GPUTransferBufferCreateInfo transfer_info = {
        .usage = SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
        .size = target.w * target.h * 4,
    };
    target.texture = tr_surface_texture_create(gpu, width, height);
    SDL_GPUTransferBuffer *transfer = target.texture ? SDL_CreateGPUTransferBuffer(gpu, &transfer_info) : NULL;
    bool done = transfer ? draw_and_download(renderer, passes, &target, transfer, pixels, error)
                         : tr_device_error(error, "make room for a picture");
    SDL_ReleaseGPUTransferBuffer(gpu, transfer);
    SDL_ReleaseGPUTexture(gpu, target.texture);
    return done;
}

bool tr_renderer_capture(tr_renderer *renderer, const tr_draw_list *list, uint8_t *pixels, tr_error *error) {
    tr_pass pass = {.clears = true, .list = *list}, *only = &pass;
    pass.list.view.x = pass.list.view.y = 0;
    const tr_passes passes = {.width = list->view.width, .height = list->view.height, .all = {&only, 1, 1}, .count = 1};
    return tr_renderer_capture_passes(renderer, &passes, pixels, error);
}
