// Looking inside a saved game, with no world and none of the game's code. Any thread may call these.
#ifndef TROUPE_UNSTABLE_SAVE_H
#define TROUPE_UNSTABLE_SAVE_H

#include <troupe/save.h>

#include <stdio.h>

TR_BEGIN_C_

/// Whether the bytes start as a saved game does. The first eight are enough.
TR_API bool tr_is_saved_game(const void *bytes, size_t size);

/// The plain facts of a saved game.
typedef struct tr_save_info {
    int version; ///< Of the format.
    uint64_t tick, seed;
    float dt;
    size_t objects, components;
} tr_save_info;

/// Checks all of a saved game that does not depend on the game's types, and fills `info`, which may be NULL.
TR_API bool tr_save_inspect(const char *path, tr_save_info *info, tr_error *error);

/// Prints a saved game as one JSON object: its facts, types, objects with their components, singletons and the rest.
/// Nothing is printed unless the file is sound.
TR_API bool tr_save_print(const char *path, FILE *stream, tr_error *error);

TR_END_C_

#endif
