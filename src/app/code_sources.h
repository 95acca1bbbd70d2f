// Finding a game's C files.
#ifndef TROUPE_APP_CODE_SOURCES_H
#define TROUPE_APP_CODE_SOURCES_H

#include "platform/folder.h"

#include <troupe/code.h>

/// Appends the C files that the configuration's `code` names or holds, each once, in a fixed order.
bool tr_find_sources(const tr_config *config, tr_paths *sources, tr_error *error);

#endif
