// Building a game's C files into a module and loading it, as `troupe run` does. A program that links its game's code
// needs none of this. The program must export the engine to the module, as one linked to the shared libraries does.
// Call these on the main thread, while no other uses a world.
#ifndef TROUPE_UNSTABLE_CODE_H
#define TROUPE_UNSTABLE_CODE_H

#include <troupe/config.h>

TR_BEGIN_C_

/// The most C files in a game.
enum { TR_CODE_MAX_FILES = 10000 };

/// How to build. Zero means the default.
typedef struct tr_build_options {
    const char *compiler; ///< gcc or clang, by its path or its name on PATH: "cc".
    const char *flags;    ///< With spaces between them, such as "-O3 -DNDEBUG", beside those that every game gets.
    const char *include_folder; ///< The one that holds troupe/troupe.h, unless the compiler knows it.
    const char *cache_folder;   ///< Where results are kept: troupe/ in the user's cache folder.

    /// For a module that is built already: the tr_code_fingerprint that it had then. Otherwise its bytes give one.
    uint64_t fingerprint;

    /// Called as each file's compilation starts: it is the `number`th, from 1, of `count` that are out of date.
    void (*on_compile)(void *context, const char *source, size_t number, size_t count);
    void *context;
} tr_build_options;

/// How tr_code_load went.
typedef enum tr_code_result {
    TR_CODE_FAILED,
    TR_CODE_NONE, ///< The game has no code.
    TR_CODE_LOADED,
} tr_code_result;

/// Compiles what is out of date of the configuration's `code`, and loads the module, which
/// registers its types, systems and callbacks. It writes nothing in the game's folder, and several processes may build
/// one game at once. The compiler's messages go to standard error. `options` may be NULL. Call it before making worlds.
TR_API tr_code_result tr_code_load(const tr_config *config, const tr_build_options *options, tr_error *error);

/// A hash of the sources of the code that is running, or zero if none was loaded. It does not depend on the compiler,
/// the flags, the files' names or their line ends, so machines compare it before they play together.
TR_API uint64_t tr_code_fingerprint(void);

TR_END_C_

#endif
