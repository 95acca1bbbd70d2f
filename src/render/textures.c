// The GPU's copies of images, made on first use and dropped when the image is gone or long unused.
#include "render/textures.h"

#include "assets/cache.h"

static uint64_t key_of(const tr_image *image, tr_texture_kind kind) {
    return (image ? image->serial : 0) * TR_TEXTURE_KINDS + kind;
}

// Filtering straight alpha would bleed the colour of invisible pixels into their neighbours.
static void premultiply(uint8_t *to, const uint8_t *from, size_t pixels) {
    for (size_t i = 0; i < pixels * 4; i += 4) {
        unsigned alpha = from[i + 3];
        for (size_t c = 0; c < 3; c++) to[i + c] = (uint8_t)((from[i + c] * alpha + 127) / 255);
        to[i + 3] = (uint8_t)alpha;
    }
}

// How many times the longer side can be halved, and one.
static uint32_t levels_of(tr_texture_kind kind, uint32_t width, uint32_t height) {
    return kind == TR_TEXTURE_FLAT ? 1 : (uint32_t)SDL_MostSignificantBitIndex32(width | height) + 1;
}

static SDL_GPUBlitRegion level_of(const SDL_GPUTextureRegion *whole, uint32_t level) {
    return (SDL_GPUBlitRegion){whole->texture, level, .w = SDL_max(whole->w >> level, 1),
                               .h = SDL_max(whole->h >> level, 1)};
}

// SDL_GenerateMipmapsForGPUTexture halves the shorter side to nothing, and so leaves the last levels of a texture that
// is not square unwritten.
static void draw_levels(SDL_GPUCommandBuffer *commands, const SDL_GPUTextureRegion *whole, uint32_t count) {
    for (uint32_t level = 1; level < count; level++) {
        const SDL_GPUBlitInfo halving = {
            .source = level_of(whole, level - 1),
            .destination = level_of(whole, level),
            .load_op = SDL_GPU_LOADOP_DONT_CARE,
            .filter = SDL_GPU_FILTER_LINEAR,
        };
        SDL_BlitGPUTexture(commands, &halving);
    }
}

// An upload has a command buffer of its own, so it stands even if the frame that asked for it is abandoned.
static bool submit_copy(SDL_GPUDevice *gpu, SDL_GPUTransferBuffer *from, const SDL_GPUTextureRegion *to,
                        tr_texture_kind kind) {
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(gpu);
    if (!commands) return false;
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUTexture(copy, &(SDL_GPUTextureTransferInfo){.transfer_buffer = from}, to, false);
    SDL_EndGPUCopyPass(copy);
    draw_levels(commands, to, levels_of(kind, to->w, to->h));
    return SDL_SubmitGPUCommandBuffer(commands);
}

static bool fill(SDL_GPUDevice *gpu, const SDL_GPUTextureRegion *region, const uint8_t *pixels, tr_texture_kind kind) {
    uint32_t count = region->w * region->h;
    SDL_GPUTransferBuffer *transfer = SDL_CreateGPUTransferBuffer(
        gpu, &(SDL_GPUTransferBufferCreateInfo){.usage = SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, .size = count * 4});
    if (!transfer) return false;
    uint8_t *mapped = SDL_MapGPUTransferBuffer(gpu, transfer, false);
    if (mapped) {
        // An opaque material shows the colour of transparent pixels too.
        if (kind == TR_TEXTURE_FLAT)
            premultiply(mapped, pixels, count);
        else
            memcpy(mapped, pixels, (size_t)count * 4);
        SDL_UnmapGPUTransferBuffer(gpu, transfer);
    }
    bool filled = mapped && submit_copy(gpu, transfer, region, kind);
    SDL_ReleaseGPUTransferBuffer(gpu, transfer); // SDL keeps it until the copy is done
    return filled;
}

static SDL_GPUTexture *upload(SDL_GPUDevice *gpu, const tr_image *image, tr_texture_kind kind, tr_error *error) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    uint32_t width = image ? (uint32_t)image->width : 1, height = image ? (uint32_t)image->height : 1;
    SDL_GPUTextureCreateInfo info = {
        .format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
        .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER,
        .width = width,
        .height = height,
        .layer_count_or_depth = 1,
        .num_levels = levels_of(kind, width, height),
    };
    if (kind == TR_TEXTURE_COLOR) info.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB;
    if (info.num_levels > 1) info.usage |= SDL_GPU_TEXTUREUSAGE_COLOR_TARGET; // each is drawn from the one before
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(gpu, &info);
    const SDL_GPUTextureRegion whole = {.texture = texture, .w = width, .h = height, .d = 1};
    if (texture && fill(gpu, &whole, image ? image->pixels : white, kind)) return texture;
    tr_error_set(error, NULL, 0, 0, "cannot make a texture of %u by %u pixels: %s", width, height, SDL_GetError());
    SDL_ReleaseGPUTexture(gpu, texture);
    return NULL;
}

SDL_GPUTexture *tr_textures_use(tr_textures *textures, const tr_image *image, tr_texture_kind kind, uint32_t *uploads,
                                tr_error *error) {
    const uint64_t key = key_of(image, kind);
    const uint32_t revision = image ? image->revision : 0;
    uint64_t place;
    tr_gpu_texture *kept = tr_map_get(&textures->index, key, &place) ? &textures->all.at[place] : NULL;
    if (!kept || kept->revision != revision) {
        SDL_GPUTexture *fresh = upload(textures->gpu, image, kind, error);
        if (!fresh) return NULL;
        if (kept) {
            SDL_ReleaseGPUTexture(textures->gpu, kept->texture); // SDL keeps it for the frames that are under way
        } else {
            tr_map_set(&textures->index, key, textures->all.count);
            kept = tr_array_add(&textures->all, 1);
        }
        *kept = (tr_gpu_texture){.texture = fresh, .key = key, .revision = revision};
        ++*uploads;
    }
    kept->last_frame = textures->frame;
    return kept->texture;
}

static void sweep(tr_textures *textures) {
    size_t kept = 0;
    textures->retired = tr_serials_retired();
    tr_map_clear(&textures->index);
    for (size_t i = 0; i < textures->all.count; i++) {
        const tr_gpu_texture entry = textures->all.at[i];
        const uint64_t idle = textures->frame - entry.last_frame, serial = entry.key / TR_TEXTURE_KINDS;
        if (idle > TR_TEXTURE_IDLE_FRAMES ||
            (idle > 0 && serial > TR_PLACEHOLDER_SERIAL && !tr_serial_is_live(serial))) {
            SDL_ReleaseGPUTexture(textures->gpu, entry.texture);
        } else {
            tr_map_set(&textures->index, entry.key, kept);
            textures->all.at[kept++] = entry;
        }
    }
    textures->all.count = kept;
}

void tr_textures_end_frame(tr_textures *textures) {
    if (textures->frame % TR_TEXTURE_IDLE_FRAMES == 0 || textures->retired != tr_serials_retired()) sweep(textures);
    textures->frame++;
}

void tr_textures_free(tr_textures *textures) {
    for (size_t i = 0; i < textures->all.count; i++) SDL_ReleaseGPUTexture(textures->gpu, textures->all.at[i].texture);
    tr_array_free(&textures->all);
    tr_map_free(&textures->index);
}
