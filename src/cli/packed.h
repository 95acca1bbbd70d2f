// A pack as a game to run: where its files and its built code are.
#ifndef TROUPE_CLI_PACKED_H
#define TROUPE_CLI_PACKED_H

#include <troupe/troupe.h>
#include <troupe/unstable/code.h>

#include <limits.h>

typedef struct packed_code {
    char module[PATH_MAX];
    const char *list[2];
    tr_build_options options; ///< For tr_code_load, which then compiles nothing.
} packed_code;

/// Loads the configuration of the pack in `folder`, which then points into `code`. Gives NULL and an error.
tr_config *load_packed_game(const char *folder, packed_code *code, tr_error *error);

#endif
