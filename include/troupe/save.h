// Saved games: a whole running world in a compact binary form that opens on any machine, and after the game's structs
// have changed. Loading one and ticking on gives what the world that was saved would have given.
//
// Saving and loading are sync points, so they cannot be called from a hook or a system. A call that takes a world
// belongs to the thread that has it.
#ifndef TROUPE_SAVE_H
#define TROUPE_SAVE_H

#include <troupe/declare.h>
#include <troupe/error.h>
#include <troupe/memory.h>

TR_BEGIN_C_

/// The format's version and limit.
enum {
    TR_SAVE_VERSION = 1,        ///< Of the format: what is written, and the newest that is read.
    TR_SAVE_MAX_SIZE = 1 << 30, ///< Bytes, before compression.
};

/// Writes all of the world's simulation state. Equal worlds give equal bytes. Gives false and an error if the file
/// cannot be written; the old file then stays whole.
TR_API bool tr_world_save(tr_world *w, const char *path, tr_error *error);

/// Makes `w`, which can be any world, what the saved one was, as tr_snapshot_restore does: no simulation hook runs. All
/// or nothing: on failure it gives false and an error, and the world is as it was. Types and fields that the game no
/// longer has are logged as warnings, and kept for the next save.
TR_API bool tr_world_load(tr_world *w, const char *path, tr_error *error);

/// As tr_world_save, to `*size` bytes that the caller frees with tr_bytes_free. NULL on failure.
TR_API void *tr_world_save_bytes(tr_world *w, size_t *size, tr_error *error);

/// As tr_world_load, from `size` bytes. `file` is for errors, and may be NULL.
TR_API bool tr_world_load_bytes(tr_world *w, const void *bytes, size_t size, const char *file, tr_error *error);

TR_END_C_

#endif
