// The pass that draws a list's quads: they go into one storage buffer, and each run is one draw call.
#ifndef TROUPE_RENDER_QUADS_H
#define TROUPE_RENDER_QUADS_H

#include "render/textures.h"

/// All zero but `gpu` is ready for use.
typedef struct tr_quad_pass {
    SDL_GPUDevice *gpu;
    SDL_GPUSampler *linear, *nearest;
    SDL_GPUTransferBuffer *transfer;
    SDL_GPUBuffer *buffer;
    uint32_t capacity; // of both, in quads
    SDL_GPUGraphicsPipeline *pipeline;
    SDL_GPUTextureFormat format; // that the pipeline draws to
} tr_quad_pass;

/// Readies all that drawing `list` to a target of `format` needs, so that tr_quad_pass_draw cannot fail.
bool tr_quad_pass_prepare(tr_quad_pass *pass, const tr_draw_list *list, SDL_GPUTextureFormat format, tr_error *error);

/// Records the upload of the list, and a render pass that clears `target` and draws it.
void tr_quad_pass_draw(const tr_quad_pass *pass, SDL_GPUCommandBuffer *commands, SDL_GPUTexture *target,
                       const tr_draw_list *list, const tr_textures *textures);

void tr_quad_pass_free(tr_quad_pass *pass);

#endif
