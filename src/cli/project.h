// What a GAME or FILE on the command line stands for.
#ifndef TROUPE_CLI_PROJECT_H
#define TROUPE_CLI_PROJECT_H

#include <troupe/troupe.h>

#include <limits.h>

typedef struct project {
    tr_config *config;
    const char *file;      ///< The FILE, or NULL for a GAME.
    char folder[PATH_MAX]; ///< Where a FILE's assets are.
} project;

/// Reads a GAME's configuration. A FILE gets the defaults, and finds its assets from the game that it lies in, if any,
/// or else from its own folder. Close the project after a failure too.
bool project_open(project *project, const char *operand, tr_error *error);
void project_close(project *project);

/// Builds and loads a GAME's code with this troupe's compiler, flags and headers.
tr_code_result project_load_code(const project *project, tr_error *error);

#endif
