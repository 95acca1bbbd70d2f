// The asset cache: the files that a game refers to, each loaded once. It needs no device. Any thread may call these,
// and any number of worlds may share one cache.
//
// State holds an asset as its path, with `/` and relative to the cache's root folder. So a world's hash depends neither
// on the working folder nor on where the game lies.
//
// What the cache gives lasts until it is unloaded or reloaded, which an app puts off until the frame has ended. So keep
// the reference, and ask again in each tick or frame.
#ifndef TROUPE_ASSETS_H
#define TROUPE_ASSETS_H

#include <troupe/texture.h>

TR_BEGIN_C_

// ---- The cache ----

/// A cache.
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

// ---- Preloading ----

/// Starts to load a file, or every asset in and under a folder, on a thread, along with the assets that they refer to.
/// A scene or a prefab stands for the assets that it names. `path` is as for tr_assets_path. They stay loaded until
/// tr_assets_end_preload. A headless app loads them at once.
TR_API void tr_assets_preload(tr_assets *assets, const char *path);

/// Takes back the preloading of this very `path`, finished or not. Its assets are then unloaded like any others.
TR_API void tr_assets_end_preload(tr_assets *assets, const char *path);

/// How preloading is doing. A request that finds nothing pending starts `progress` and `failed` from zero. It
/// depends on the machine, so a tick may not ask: it is for drawing, and for `between_ticks`.
typedef struct tr_assets_status {
    size_t pending; ///< The files still to be preloaded.
    size_t failed;  ///< Those that were missing or broken. The log says why.
    float progress; ///< From 0 to 1, by the files' sizes. It is 1 only when nothing is pending.
    size_t loaded;  ///< The assets in the cache, however they came.
} tr_assets_status;
TR_API tr_assets_status tr_assets_status_of(tr_assets *assets);

// ---- Unloading and reloading ----
// An app does both by itself. Neither is for a hook or a system, or for a time when another thread of yours uses the
// cache or one of its worlds. Each gives how many assets it changed.

/// Frees the assets that are not preloaded, and to which no component or singleton of the cache's worlds refers, even
/// through another asset. One that is asked for later is loaded again, and a sound that is playing plays on.
TR_API size_t tr_assets_unload_unused(tr_assets *assets);

/// Loads the assets again whose files have changed or appeared. One that is now missing or broken stays as it was.
TR_API size_t tr_assets_reload_changed(tr_assets *assets);

// ---- Images ----

/// The most pixels on an image's side, and in all.
enum { TR_IMAGE_MAX_SIDE = 16384, TR_IMAGE_MAX_PIXELS = 1 << 26 };

/// Rows from the top, with no padding. A pixel is four bytes: red, green, blue and opacity, not premultiplied.
typedef struct tr_image {
    int width, height;
    uint8_t *pixels;
    uint64_t serial;   ///< No other image from a cache has this number: the key for a copy on a device.
    bool placeholder;  ///< It stands in for a file that could not be loaded.
    uint32_t revision; ///< Grows when the pixels or the size change under the same serial.
} tr_image;

/// Reads a PNG or JPEG file, whatever its name, past the cache. The caller frees the image. Gives false and an error
/// for a file that is missing, broken or too large.
TR_API bool tr_image_load(const char *path, tr_image *image, tr_error *error);

/// Writes a PNG file. On failure the old file stays whole.
TR_API bool tr_image_save(const tr_image *image, const char *path, tr_error *error);

/// Frees the pixels of a loaded image, and zeroes it.
TR_API void tr_image_free(tr_image *image);

/// The texture's pixels, which the cache owns and nobody writes; NULL for no texture. A file that cannot be loaded is
/// logged once and gives a chequered placeholder.
TR_API const tr_image *tr_assets_image(tr_assets *assets, tr_texture texture);

TR_END_C_

#endif
