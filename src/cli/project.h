// What a GAME or FILE on the command line stands for.
#ifndef TROUPE_CLI_PROJECT_H
#define TROUPE_CLI_PROJECT_H

#include "cli/packed.h"

typedef struct project {
    tr_config *config;
    const char *file;      ///< The FILE, or NULL for a GAME.
    char folder[PATH_MAX]; ///< Where a FILE's assets are.
    bool optimised;        ///< Its code is to be optimised even if this troupe is not.
    bool is_pack;
    packed_code packed;
} project;

/// Reads a GAME's configuration. A FILE gets the defaults, and finds its assets from the game that it lies in, if any,
/// or else from its own folder. Close the project after a failure too.
bool project_open(project *project, const char *operand, tr_error *error);

/// The same for a game alone: any other file is an error.
bool project_open_folder(project *project, const char *operand, tr_error *error);

/// The same, or else the game in a pack.
bool project_open_served(project *project, const char *operand, tr_error *error);
void project_close(project *project);

/// For `--game`: opens a GAME and loads its code. NULL is no game, which leaves `config` NULL. Close it either way.
bool project_open_game(project *project, const char *game, tr_error *error);

/// The folder from which a file's assets and prefabs are found: that of the project's game, if it has one; or else the
/// nearest above the file that has a troupe.json; or else the file's own. It is good until the next call.
const char *project_folder_for(project *project, const char *file);

/// Whether a folder has something of this name.
bool folder_holds(const char *folder, const char *name);

/// The compiler for games, and the folder of this troupe's headers, which may be stored in `installed`.
const char *find_compiler(void);
const char *find_headers(char installed[PATH_MAX]);

/// Builds and loads a GAME's code with this troupe's compiler, flags and headers.
tr_code_result project_load_code(const project *project, tr_error *error);

/// Has the project's app reload its files as they are saved, and a GAME's code too.
void project_watch(const project *project, tr_app *app);

#endif
