// Recording an app: its worlds go to a recorder, and all else that `on_draw` can see goes in each step's note.
#ifndef TROUPE_APP_TAPING_H
#define TROUPE_APP_TAPING_H

#include "app/app.h"
#include "base/bytes.h"

/// Bytes of a game's state that a recording keeps. The rest of a step's note is for its actions and scenes.
enum { TR_MAX_RECORDED_STATE = TR_RECORDING_MAX_NOTE / 2 };

/// At the end of a step.
void tr_taping_step(tr_app *app);

// ---- step_note.c ----

/// Replaces what `note` holds. `first_step` is the app's step that is the recording's step 0.
void tr_step_note_write(const tr_app *app, uint64_t first_step, tr_bytes *note);

/// Makes the app, whose levels have the step's worlds, look as it did. It takes any bytes.
void tr_step_note_show(tr_app *app, uint64_t step, const void *note, size_t size);

#endif
