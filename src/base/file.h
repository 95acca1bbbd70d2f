// Whole files, and paths as text.
#ifndef TROUPE_BASE_FILE_H
#define TROUPE_BASE_FILE_H

#include "base/memory.h"

#include <troupe/name.h>
#include <troupe/unstable/file.h>

// ---- Reading and writing ----

/// The bytes of a file, then a zero byte that `size` (which may be NULL) does not count. The caller frees them with
/// tr_free. Gives NULL and an error if the file cannot be read or has more than `limit` bytes.
TR_INTERNAL void *tr_file_read(const char *path, size_t limit, size_t *size, tr_error *error);

/// As tr_file_read, for a file that people type: gives what tr_file_decode_text makes of it.
TR_INTERNAL char *tr_file_read_text(const char *path, size_t limit, size_t *size, tr_error *error);

/// Turns UTF-8 or UTF-16, each with or without a byte order mark and with any line ends, into UTF-8 with `\n` and no
/// mark, which the caller frees with tr_free. Anything else, a zero byte too, gives NULL and an error placed in `file`.
TR_INTERNAL char *tr_file_decode_text(const void *bytes, size_t count, const char *file, size_t *size, tr_error *error);

/// The same for bytes that tr_file_read gave, which it takes over. UTF-8 is decoded where it lies.
TR_INTERNAL char *tr_file_into_text(void *bytes, size_t count, const char *file, size_t *size, tr_error *error);

/// Replaces or makes a file so that, whatever happens meanwhile, it is either the old one or the new one, whole. It
/// keeps the old one's permissions, and writes through a symbolic link. A pipe or a device is simply written to.
/// The temporary file that a killed process leaves is removed by the next write to the same path.
TR_INTERNAL bool tr_file_write(const char *path, const void *bytes, size_t size, tr_error *error);

/// Whether there is anything at `path`.
TR_INTERNAL bool tr_file_exists(const char *path);

/// What to add to "no such file": which folder of `path` is missing, if one is, and the nearest name that is there, as
/// in `; did you mean "ship.png"?`. It may be "". The caller frees it with tr_free.
TR_INTERNAL char *tr_file_missing_hint(const char *path);

// ---- Paths ----
// These take `/` and `\` alike, and look at no file. Those that give `char *` give a normalised path, which the caller
// frees with tr_free.

/// With `/` only, and without `.`, doubled or trailing separators, or a `..` that a name precedes. Nothing gives ".".
TR_INTERNAL char *tr_path_normalize(const char *path);

/// The same in `out`, which it gives, and which has room for two bytes more than the length of `path`.
TR_INTERNAL char *tr_path_normalize_into(char *out, const char *path);

/// The same as a name, but zero for NULL and "".
TR_INTERNAL tr_name tr_path_intern(const char *path);

/// `path` as seen from `folder`; an absolute `path` stays as it is.
TR_INTERNAL char *tr_path_join(const char *folder, const char *path);

/// The folder that holds `path`: "." for a bare name.
TR_INTERNAL char *tr_path_dirname(const char *path);

/// `path` as seen from the working folder.
TR_INTERNAL char *tr_path_absolute(const char *path);

/// The way from `folder` to `path`, such that joining them gives `path` again.
TR_INTERNAL char *tr_path_relative(const char *folder, const char *path);

/// Whether `path` starts with a separator, or with a drive such as `C:\`.
TR_INTERNAL bool tr_path_is_absolute(const char *path);

/// The last dot of tr_path_basename with what follows, or "" if it has none. It points into `path`.
TR_INTERNAL const char *tr_path_extension(const char *path);

#endif
