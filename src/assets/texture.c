// Images as assets: references, colour keys and the placeholder.
#include "assets/cache.h"

#include "base/file.h"
#include "base/text.h"

#include <troupe/log.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

tr_texture tr_texture_at(const char *path) {
    return (tr_texture){tr_asset_name(path)};
}

// ---- The placeholder ----

enum { PLACEHOLDER_SERIAL = 1 };

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define FOUR(...) TWICE(TWICE(__VA_ARGS__))
#define MAGENTA FOUR(255, 0, 255, 255)
#define DARK FOUR(32, 0, 32, 255)

static const uint8_t chequer[16 * 16 * 4] = {TWICE(FOUR(TWICE(MAGENTA, DARK)), FOUR(TWICE(DARK, MAGENTA)))};

static const tr_image placeholder = {
    .width = 16, .height = 16, .pixels = (uint8_t *)chequer, .serial = PLACEHOLDER_SERIAL, .placeholder = true};

// ---- Loading ----

// Cuts a colour key off the end of `path`, and gives it as 0xRRGGBB, or -1 if there is none.
static long take_colour_key(char *path) {
    char *suffix = strrchr(path, '?');
    if (!suffix || !tr_text_starts_with(suffix, TR_TRANSPARENT_SUFFIX)) return -1;
    const char *digits = suffix + strlen(TR_TRANSPARENT_SUFFIX);
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) return -1;
    *suffix = '\0';
    return strtol(digits, NULL, 16);
}

static void leave_out(tr_image *image, long colour) {
    uint8_t *end = image->pixels + (size_t)image->width * (size_t)image->height * 4;
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4)
        if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == colour) memset(pixel, 0, 4);
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    static atomic_uint_fast64_t last_serial = PLACEHOLDER_SERIAL;
    char *file = tr_assets_locate(assets, path);
    long colour_key = take_colour_key(file);
    tr_image loaded, *image = NULL;
    if (tr_image_load(file, &loaded, error)) {
        if (colour_key >= 0) leave_out(&loaded, colour_key);
        loaded.serial = ++last_serial;
        image = tr_alloc(sizeof *image);
        *image = loaded;
    }
    tr_free(file);
    return image;
}

static void release(void *image) {
    tr_image_free(image);
    tr_free(image);
}

const tr_image *tr_assets_image(tr_assets *assets, tr_texture texture) {
    static const tr_asset_kind kind = {load, release, "drawing a placeholder"};
    if (!texture.path.hash) return NULL;
    if (!assets) {
        tr_log_once(TR_LOG_WARN, "textures need an asset cache (see tr_world_set_assets); drawing placeholders");
        return &placeholder;
    }
    const tr_image *image = tr_assets_get(assets, &kind, texture.path, NULL, NULL);
    return image ? image : &placeholder;
}
