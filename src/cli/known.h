// How a recording finds its game.
//
// Playing a game builds and runs its code, so a file must never choose the folder. A recording names none: only the
// game's id, and a hash of the folder that it was made from. Those choose among the games that this user has run.
#ifndef TROUPE_CLI_KNOWN_H
#define TROUPE_CLI_KNOWN_H

#include "cli/project.h"

enum { ORIGIN_SIZE = 32 };

/// Notes a project that the user has named. If there is no place for that, replays will need --game.
void remember_project(const project *project);

/// What a recording of the project keeps as its origin. Gives `origin`.
const char *origin_of(const project *project, char origin[ORIGIN_SIZE]);

/// Whether the recording is of a FILE, which has assets but no code.
bool made_from_file(const tr_recording_info *recording);

/// The folder that the recording was made from, if that is known; or else that of the game with its id that was last
/// run. False if there is none.
bool find_known_folder(const tr_recording_info *recording, char folder[PATH_MAX]);

#endif
