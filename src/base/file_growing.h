// Files that are written as the game goes on.
#ifndef TROUPE_BASE_FILE_GROWING_H
#define TROUPE_BASE_FILE_GROWING_H

#include "base/file.h"

/// Replaces or makes a file as tr_file_write does, and gives its descriptor, for the caller to write on and close.
/// Gives -1 and leaves the cause in errno, and the old file whole.
TR_INTERNAL int tr_file_begin(const char *path, const void *bytes, size_t size);

#endif
