// Files that are written as the game goes on.
#ifndef TROUPE_BASE_FILE_GROWING_H
#define TROUPE_BASE_FILE_GROWING_H

#include "base/file.h"

/// Adds bytes to the file at `path`, whose descriptor starts as -1. The first replace or make it as tr_file_write does,
/// and if that fails the descriptor stays -1 and the old file whole. A signal handler may add the later ones. Gives
/// zero, or what errno was.
TR_INTERNAL int tr_file_grow(int *file, const char *path, const void *bytes, size_t size);

/// Closes such a file, if it was begun. Gives zero, or the errno of what has kept its bytes from the disk.
TR_INTERNAL int tr_file_end(int file);

#endif
