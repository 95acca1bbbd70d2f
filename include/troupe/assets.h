// The asset cache: the files that a game refers to, each loaded once. It needs no device. Any thread may call these,
// and any number of worlds may share one cache.
//
// State holds an asset as its path, with `/` and relative to the cache's root folder. So a world's hash depends neither
// on the working folder nor on where the game lies.
#ifndef TROUPE_ASSETS_H
#define TROUPE_ASSETS_H

#include <troupe/texture.h>

TR_BEGIN_C_

// ---- The cache ----

typedef struct tr_assets tr_assets;

/// An empty cache for the files in and around the folder `root`; NULL is the working folder. The caller destroys it.
TR_API tr_assets *tr_assets_create(const char *root);

/// Frees the cache and all that it gave out. Destroy the worlds that use it first. NULL does nothing.
TR_API void tr_assets_destroy(tr_assets *assets);

/// Makes `assets` the cache of a world that has none. The world does not own it.
TR_API void tr_world_set_assets(tr_world *w, tr_assets *assets);

/// The world's cache, or NULL.
TR_API tr_assets *tr_world_assets(const tr_world *w);

/// The root folder, as an absolute path.
TR_API const char *tr_assets_root(const tr_assets *assets);

/// What state calls the file at `path`, which is absolute or relative to the root, may lead out of the root, and may
/// have backslashes. NULL and "" give zero.
TR_API tr_name tr_assets_path(const tr_assets *assets, const char *path);

// ---- Images ----

/// The most pixels on an image's side, and in all.
enum { TR_IMAGE_MAX_SIDE = 16384, TR_IMAGE_MAX_PIXELS = 1 << 26 };

/// Rows from the top, with no padding. A pixel is four bytes: red, green, blue and opacity, not premultiplied.
typedef struct tr_image {
    int width, height;
    uint8_t *pixels;
    uint64_t serial;  ///< No other image from a cache has this number: the key for a copy on a device.
    bool placeholder; ///< It stands in for a file that could not be loaded.
} tr_image;

/// Reads a PNG file of any colour type and depth, past the cache. The caller frees the image. Gives false and an error
/// for a file that is missing, broken or too large.
TR_API bool tr_image_load(const char *path, tr_image *image, tr_error *error);

/// Writes a PNG file. On failure the old file stays whole.
TR_API bool tr_image_save(const char *path, const tr_image *image, tr_error *error);

/// Frees the pixels of a loaded image, and zeroes it.
TR_API void tr_image_free(tr_image *image);

/// The texture's pixels, which the cache owns and nobody writes; NULL for no texture. A file that cannot be loaded is
/// logged once and gives a chequered placeholder.
TR_API const tr_image *tr_assets_image(tr_assets *assets, tr_texture texture);

TR_END_C_

#endif
