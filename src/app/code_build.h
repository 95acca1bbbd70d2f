// Building a game's module again while it runs, and the modules that are loaded.
#ifndef TROUPE_APP_CODE_BUILD_H
#define TROUPE_APP_CODE_BUILD_H

#include "base/text.h"
#include "platform/folder.h"
#include "platform/process.h"

#include <troupe/unstable/code.h>

#include <stdatomic.h>

// ---- code.c ----

/// What came of a build. All zero is empty.
typedef struct tr_built {
    uint64_t identity; ///< The same for the same sources. Zero for a game with no code.
    uint64_t fingerprint;
    void *module; ///< Its file's bytes, which no other build can take away.
    size_t size;
    char *folder;     ///< A lasting place to put them, or NULL.
    tr_paths sources; ///< The C files.
    tr_paths inputs;  ///< All that the compiler is known to read, with those last.
    tr_text said;     ///< By the compiler and the linker.
} tr_built;

/// As tr_code_load, but from any thread, and it prints and loads nothing. It gives up soon once `stop` is set.
bool tr_code_build(const tr_config *config, const tr_build_options *options, const atomic_bool *stop, tr_built *built,
                   tr_error *error);

void tr_built_free(tr_built *built);

// ---- code_module.c ----

/// All zero stands for no code.
typedef struct tr_code_module {
    tr_library library;
    uint64_t identity, fingerprint;
    char *copy; ///< Its file, if that is only for this process.
} tr_code_module;

/// The module whose declarations are in force.
const tr_code_module *tr_running_module(void);

/// Loads the module that starts a game.
bool tr_module_load_first(const char *path, uint64_t identity, uint64_t fingerprint, tr_error *error);

/// Loads a build beside the running one. The error has no place.
bool tr_module_load(const tr_built *built, tr_code_module *module, tr_error *error);
void tr_module_unload(tr_code_module *module);

/// Makes `module` the running one. The one before stays loaded.
void tr_module_succeed(tr_code_module module);

// ---- code_errors.c ----

/// Gives `error`, which says that a build failed, the first place and cause among what the compiler said.
void tr_read_diagnostics(const tr_built *built, tr_error *error);

/// Gives an error that has no place that of the declaration or the symbol which it names, or else `fallback`.
void tr_place_in_sources(const tr_paths *sources, const char *fallback, tr_error *error);

#endif
