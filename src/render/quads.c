// The pass that draws a list's quads: they go into one storage buffer, and each run is one draw call.
#include "render/quads.h"

static const uint32_t vertex_code[] =
#include "quad.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "quad.frag.inc"
    ;

// The block `Run` of quad.vert.
typedef struct run_uniforms {
    tr_vec2 view_size, image_size;
    uint32_t first, sharpen, padding[2];
} run_uniforms;

_Static_assert(sizeof(tr_list_quad) == 80, "tr_list_quad must match Quad in quad.vert");

// ---- What is made once ----

static SDL_GPUShader *create_shader(SDL_GPUDevice *gpu, SDL_GPUShaderStage stage, const uint32_t *code, size_t size) {
    bool vertex = stage == SDL_GPU_SHADERSTAGE_VERTEX;
    const SDL_GPUShaderCreateInfo info = {
        .code = (const Uint8 *)code,
        .code_size = size,
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = stage,
        .num_samplers = !vertex,
        .num_storage_buffers = vertex,
        .num_uniform_buffers = vertex,
    };
    return SDL_CreateGPUShader(gpu, &info);
}

static SDL_GPUGraphicsPipeline *create_pipeline(SDL_GPUDevice *gpu, SDL_GPUTextureFormat format) {
    const SDL_GPUColorTargetBlendState premultiplied = {
        .enable_blend = true,
        .color_blend_op = SDL_GPU_BLENDOP_ADD,
        .alpha_blend_op = SDL_GPU_BLENDOP_ADD,
        .src_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
        .src_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
        .dst_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
        .dst_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
    };
    const SDL_GPUColorTargetDescription target = {.format = format, .blend_state = premultiplied};
    const SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_shader = create_shader(gpu, SDL_GPU_SHADERSTAGE_VERTEX, vertex_code, sizeof vertex_code),
        .fragment_shader = create_shader(gpu, SDL_GPU_SHADERSTAGE_FRAGMENT, fragment_code, sizeof fragment_code),
        .primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
        .rasterizer_state = {.enable_depth_clip = true}, // the device has no depth clamping
        .target_info = {.color_target_descriptions = &target, .num_color_targets = 1},
    };
    SDL_GPUGraphicsPipeline *pipeline = NULL;
    if (info.vertex_shader && info.fragment_shader) pipeline = SDL_CreateGPUGraphicsPipeline(gpu, &info);
    SDL_ReleaseGPUShader(gpu, info.vertex_shader);
    SDL_ReleaseGPUShader(gpu, info.fragment_shader);
    return pipeline;
}

static SDL_GPUSampler *create_sampler(SDL_GPUDevice *gpu, SDL_GPUFilter filter) {
    const SDL_GPUSamplerCreateInfo info = {
        .min_filter = filter,
        .mag_filter = filter,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_w = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
    };
    return SDL_CreateGPUSampler(gpu, &info);
}

static bool reserve(tr_quad_pass *pass, size_t count) {
    if (count <= pass->capacity) return true;
    SDL_ReleaseGPUTransferBuffer(pass->gpu, pass->transfer);
    SDL_ReleaseGPUBuffer(pass->gpu, pass->buffer);
    uint32_t capacity = 1024;
    while (capacity < count) capacity *= 2;
    uint32_t size = capacity * (uint32_t)sizeof(tr_list_quad);
    pass->transfer = SDL_CreateGPUTransferBuffer(
        pass->gpu, &(SDL_GPUTransferBufferCreateInfo){.usage = SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, .size = size});
    pass->buffer = SDL_CreateGPUBuffer(
        pass->gpu, &(SDL_GPUBufferCreateInfo){.usage = SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ, .size = size});
    pass->capacity = pass->transfer && pass->buffer ? capacity : 0;
    return pass->capacity != 0;
}

void tr_quad_pass_free(tr_quad_pass *pass) {
    SDL_ReleaseGPUGraphicsPipeline(pass->gpu, pass->pipeline);
    SDL_ReleaseGPUSampler(pass->gpu, pass->linear);
    SDL_ReleaseGPUSampler(pass->gpu, pass->nearest);
    SDL_ReleaseGPUTransferBuffer(pass->gpu, pass->transfer);
    SDL_ReleaseGPUBuffer(pass->gpu, pass->buffer);
}

// ---- Each frame ----

bool tr_quad_pass_prepare(tr_quad_pass *pass, const tr_draw_list *list, SDL_GPUTextureFormat format, tr_error *error) {
    if (!pass->pipeline || pass->format != format) {
        SDL_ReleaseGPUGraphicsPipeline(pass->gpu, pass->pipeline);
        pass->pipeline = create_pipeline(pass->gpu, format);
        pass->format = format;
    }
    if (!pass->linear) pass->linear = create_sampler(pass->gpu, SDL_GPU_FILTER_LINEAR);
    if (!pass->nearest) pass->nearest = create_sampler(pass->gpu, SDL_GPU_FILTER_NEAREST);
    if (!pass->pipeline || !pass->linear || !pass->nearest) return tr_device_error(error, "make the sprite pipeline");
    if (list->quads.count == 0) return true;

    // Cycling takes other memory where the GPU still reads that of an earlier frame.
    tr_list_quad *mapped =
        reserve(pass, list->quads.count) ? SDL_MapGPUTransferBuffer(pass->gpu, pass->transfer, true) : NULL;
    if (!mapped) return tr_device_error(error, "make room for the frame's quads");
    for (size_t i = 0; i < list->quads.count; i++) mapped[i] = *tr_list_quad_at(list, i);
    SDL_UnmapGPUTransferBuffer(pass->gpu, pass->transfer);
    return true;
}

static void upload(const tr_quad_pass *pass, SDL_GPUCommandBuffer *commands, size_t count) {
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    const SDL_GPUBufferRegion to = {.buffer = pass->buffer, .size = (uint32_t)(count * sizeof(tr_list_quad))};
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){.transfer_buffer = pass->transfer}, &to, true);
    SDL_EndGPUCopyPass(copy);
}

void tr_quad_pass_draw(const tr_quad_pass *pass, SDL_GPUCommandBuffer *commands, SDL_GPUTexture *target,
                       const tr_draw_list *list, const tr_textures *textures) {
    if (list->quads.count > 0) upload(pass, commands, list->quads.count);

    const tr_view *view = &list->view;
    const tr_color clear = tr_premultiply(view->background);
    const SDL_GPUColorTargetInfo target_info = {
        .texture = target,
        .clear_color = {clear.r, clear.g, clear.b, clear.a},
        .load_op = SDL_GPU_LOADOP_CLEAR,
        .store_op = SDL_GPU_STOREOP_STORE,
    };
    SDL_GPURenderPass *render = SDL_BeginGPURenderPass(commands, &target_info, 1, NULL);
    SDL_BindGPUGraphicsPipeline(render, pass->pipeline);
    if (list->quads.count > 0) SDL_BindGPUVertexStorageBuffers(render, 0, &pass->buffer, 1);
    for (size_t i = 0; i < list->runs.count; i++) {
        const tr_list_run *run = &list->runs.at[i];
        if (run->count == 0) continue;
        const tr_gpu_texture *texture = tr_textures_get(textures, run->image);
        bool whole_pixels = view->pixel_art && !run->smooth;
        const run_uniforms uniforms = {
            .view_size = tr_v2((float)view->width, (float)view->height),
            .image_size = texture->size,
            .first = run->first,
            .sharpen = !run->smooth,
        };
        const SDL_GPUTextureSamplerBinding binding = {texture->texture, whole_pixels ? pass->nearest : pass->linear};
        SDL_PushGPUVertexUniformData(commands, 0, &uniforms, sizeof uniforms);
        SDL_BindGPUFragmentSamplers(render, 0, &binding, 1);
        SDL_DrawGPUPrimitives(render, run->count * 6, 1, 0, 0);
    }
    SDL_EndGPURenderPass(render);
}
