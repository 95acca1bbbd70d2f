// Finding a game's C files.
#ifndef TROUPE_APP_CODE_SOURCES_H
#define TROUPE_APP_CODE_SOURCES_H

#include "platform/folder.h"

#include <troupe/unstable/code.h>

/// Appends the C files that the configuration's `code` names or holds, each once, in a fixed order; and to
/// `headers`, which may be NULL or the same list, the headers beside them.
bool tr_find_sources(const tr_config *config, tr_paths *sources, tr_paths *headers, tr_error *error);

#endif
