// The textures that 3D scenes are drawn into.
#include "render/scene_targets.h"

#include "render/pipelines.h"
#include "render/surfaces.h"

static void release_target(SDL_GPUDevice *gpu, const tr_scene_target *target) {
    SDL_ReleaseGPUTexture(gpu, target->samples);
    SDL_ReleaseGPUTexture(gpu, target->depth);
    SDL_ReleaseGPUTexture(gpu, target->picture);
}

// Vulkan promises only one of 24-bit and floating-point depth, and the cascades of shadows need the second.
static bool has_depth_format(SDL_GPUDevice *gpu) {
    const SDL_GPUTextureUsageFlags usage = SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER;
    return SDL_GPUTextureSupportsFormat(gpu, TR_DEPTH_FORMAT, SDL_GPU_TEXTURETYPE_2D_ARRAY, usage) ||
           SDL_SetError("this GPU has no floating-point depth buffer");
}

static bool create_target(SDL_GPUDevice *gpu, tr_scene_target *target) {
    if (!has_depth_format(gpu)) return false;
    SDL_GPUTextureCreateInfo info = {
        .format = TR_SURFACE_FORMAT,
        .usage = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
        .width = (uint32_t)target->width,
        .height = (uint32_t)target->height,
        .layer_count_or_depth = 1,
        .num_levels = 1,
        .sample_count = TR_SCENE_SAMPLES,
    };
    if (!(target->samples = SDL_CreateGPUTexture(gpu, &info))) return false;
    info.format = TR_DEPTH_FORMAT;
    info.usage = SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET;
    if (!(target->depth = SDL_CreateGPUTexture(gpu, &info))) return false;
    return (target->picture = tr_surface_texture_create(gpu, target->width, target->height)) != NULL;
}

bool tr_scene_targets_use(tr_scene_targets *targets, int width, int height, tr_scene_target *target, tr_error *error) {
    for (size_t i = 0; i < targets->all.count; i++) {
        tr_scene_target *kept = &targets->all.at[i];
        if (kept->width != width || kept->height != height) continue;
        kept->used = true;
        *target = *kept;
        return true;
    }
    *target = (tr_scene_target){.width = width, .height = height, .used = true};
    if (!create_target(targets->gpu, target)) {
        tr_error_set(error, NULL, 0, 0, "cannot make room for a 3D view of %d by %d pixels: %s", width, height,
                     SDL_GetError());
        release_target(targets->gpu, target);
        return false;
    }
    tr_array_push(&targets->all, *target);
    return true;
}

bool tr_scene_targets_reserve_shadows(tr_scene_targets *targets, uint32_t count, tr_error *error) {
    static const SDL_GPUSamplerCreateInfo comparing = {
        .min_filter = SDL_GPU_FILTER_LINEAR,
        .mag_filter = SDL_GPU_FILTER_LINEAR,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .enable_compare = true,
        .compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
    };
    SDL_GPUTextureSamplerBinding *maps = &targets->shadow_maps;
    if (!maps->sampler) maps->sampler = SDL_CreateGPUSampler(targets->gpu, &comparing);
    if (!maps->sampler) return tr_device_error(error, "make a sampler");
    if (maps->texture && count <= targets->shadow_count) return true;

    const SDL_GPUTextureCreateInfo info = {
        .type = SDL_GPU_TEXTURETYPE_2D_ARRAY,
        .format = TR_DEPTH_FORMAT,
        .usage = SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER,
        .width = count ? TR_SHADOW_SIDE : 1,
        .height = count ? TR_SHADOW_SIDE : 1,
        .layer_count_or_depth = count ? count : 1,
        .num_levels = 1,
    };
    SDL_ReleaseGPUTexture(targets->gpu, maps->texture);
    maps->texture = SDL_CreateGPUTexture(targets->gpu, &info);
    targets->shadow_count = count;
    return maps->texture || tr_device_error(error, "make room for shadow maps");
}

void tr_scene_targets_end_frame(tr_scene_targets *targets) {
    for (size_t i = targets->all.count; i-- > 0;) {
        tr_scene_target *target = &targets->all.at[i];
        if (target->used) {
            target->used = false;
        } else {
            release_target(targets->gpu, target);
            tr_array_remove(&targets->all, i);
        }
    }
    if (targets->all.count > 0 || !targets->shadow_maps.texture) return;
    SDL_ReleaseGPUTexture(targets->gpu, targets->shadow_maps.texture);
    targets->shadow_maps.texture = NULL;
}

void tr_scene_targets_free(tr_scene_targets *targets) {
    for (size_t i = 0; i < targets->all.count; i++) release_target(targets->gpu, &targets->all.at[i]);
    tr_array_free(&targets->all);
    SDL_ReleaseGPUTexture(targets->gpu, targets->shadow_maps.texture);
    SDL_ReleaseGPUSampler(targets->gpu, targets->shadow_maps.sampler);
}
