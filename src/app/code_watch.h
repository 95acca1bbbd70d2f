// Warns when a game's tick calls a C library function whose result differs between machines or runs.
//
// Presentation may call those freely, and a module's imports cannot say which code is which. So the module is linked
// with a stand-in for each, which asks the engine for the real function, and the engine sees who is asking.
#ifndef TROUPE_APP_CODE_WATCH_H
#define TROUPE_APP_CODE_WATCH_H

#include <troupe/detail/compiler.h>

/// The stand-ins, as C source that the caller frees with tr_free.
char *tr_watch_source(void);

typedef void tr_any_function(void);

/// What a stand-in calls, from any thread.
TR_INTERNAL tr_any_function *tr_watched_function_(int index);

#endif
