// A saved game as an app writes it: the running world as the core saves one, so that every tool opens it, with an
// attachment for what else it takes to go on.
#ifndef TROUPE_APP_SAVED_GAME_H
#define TROUPE_APP_SAVED_GAME_H

#include <troupe/game.h>

typedef struct tr_saved_stage tr_saved_stage;

/// Checks and unpacks a file's bytes, which the caller may free afterwards. Any thread may call it.
tr_saved_stage *tr_saved_stage_open(const void *bytes, size_t size, const char *path, tr_error *error);

/// Replaces the app's stack and saved state, or on failure nothing.
bool tr_saved_stage_restore(tr_app *app, const tr_saved_stage *stage, tr_error *error);

/// NULL does nothing.
void tr_saved_stage_close(tr_saved_stage *stage);

#endif
