// Telling the files of assets apart, and checking them, as `troupe check`, `info` and `pack` do. Any thread may call
// these.
#ifndef TROUPE_UNSTABLE_ASSETS_H
#define TROUPE_UNSTABLE_ASSETS_H

#include <troupe/sound_file.h>

TR_BEGIN_C_

/// Loads an asset now, with all that it refers to. `type` is such as TR_TYPE(tr_mesh). Gives false and the first error.
TR_API bool tr_assets_check(tr_assets *assets, const tr_type *type, tr_name path, tr_error *error);

// ---- Sounds ----

/// What decoding a whole file shows. The levels are over all samples, and full scale is 1.
typedef struct tr_sound_levels {
    tr_sound_info info;
    float peak, rms;
} tr_sound_levels;

/// Decodes a file from end to end, past the cache. Gives false and an error if it is missing, broken or too large.
TR_API bool tr_sound_measure(const char *path, tr_sound_levels *levels, tr_error *error);

/// Whether a file that starts with these bytes is meant as a sound. Twelve are enough.
TR_API bool tr_is_sound_file(const void *bytes, size_t size);

// ---- Shaders ----

/// Whether the file at `path` would draw. If not, the error has its first fault. It needs no device.
TR_API bool tr_shader_check(const char *path, tr_error *error);

/// Compiles the GLSL file at `path` into `path`.spv, with which a game needs neither the compiler nor the source.
TR_API bool tr_shader_compile(const char *path, tr_error *error);

// ---- Fonts and string tables ----

/// Reads the font at `path`, past the cache. Gives false and an error if it cannot be used.
TR_API bool tr_font_check(const char *path, tr_error *error);

/// Whether a file that starts with these `size` bytes is meant to be a font.
TR_API bool tr_is_font_file(const void *head, size_t size);

/// Gets one fault of a string table. An error costs the table, or one of its strings; a warning costs nothing.
typedef void tr_language_report(void *context, const tr_error *fault, bool is_error);

/// Reads the table at `path`, and reports what is wrong with it: in itself, and against the fallback table beside it.
TR_API void tr_language_check(const char *path, tr_language_report *report, void *context);

TR_END_C_

#endif
