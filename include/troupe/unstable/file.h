// Whole files, for tools. Any thread may call these.
#ifndef TROUPE_UNSTABLE_FILE_H
#define TROUPE_UNSTABLE_FILE_H

#include <troupe/error.h>
#include <troupe/memory.h>

TR_BEGIN_C_

/// The bytes of a file of at most `limit`, and a zero after them, which the caller frees with tr_bytes_free. `size` may
/// be NULL. Gives NULL and an error.
TR_API char *tr_file_load(const char *path, size_t limit, size_t *size, tr_error *error);

/// Makes or replaces a file so that a full disk or a crash leaves the old one whole. Permissions and symbolic links are
/// kept. Gives false and an error.
TR_API bool tr_file_save(const char *path, const void *bytes, size_t size, tr_error *error);

/// Whether `path` leads to a folder.
TR_API bool tr_file_is_folder(const char *path);

/// What follows the last slash or backslash in a path. It points into `path`.
TR_API const char *tr_path_basename(const char *path);

TR_END_C_

#endif
