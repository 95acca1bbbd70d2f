// An app's recorder.
#include "app/taping.h"

#include "base/error_text.h"

typedef struct tr_taping {
    tr_recorder *recorder;
    uint64_t first_step;
    bool begun, failed;
    tr_bytes note;
    TR_ARRAY(tr_world *) beneath;
} tr_taping;

tr_recorder *tr_app_record(tr_app *app, const tr_recorder_options *options, tr_error *error) {
    // `on_start` runs for a replay too, and would write over the very file.
    TR_ASSERT(app->turn == TR_TURN_HOST || (app->turn == TR_TURN_GAME && app->steps > 0),
              "tr_app_record: call it from between_ticks or from your own loop");
    TR_ASSERT(options, "tr_app_record: give options with a `path`");
    if (app->taping || app->viewer) {
        tr_error_set(error, options->path, 0, 0, "the game is being %s already", app->taping ? "recorded" : "replayed");
        return NULL;
    }
    tr_recorder_options filled = *options;
    if (!filled.game) filled.game = app->config->id;
    tr_recorder *recorder = tr_recorder_create(&filled, error);
    if (!recorder) return NULL;
    if (app->game.plain_state && app->game.state_size > TR_MAX_RECORDED_STATE)
        tr_log(TR_LOG_WARN,
               "the recording leaves out the game's state, whose %zu bytes are past the limit of %d KiB: in a replay, "
               "on_draw will see it as the game's start left it",
               app->game.state_size, TR_MAX_RECORDED_STATE >> 10);
    app->taping = tr_alloc_zero(sizeof *app->taping);
    app->taping->recorder = recorder;
    if (app->turn == TR_TURN_HOST) tr_taping_step(app);
    return recorder;
}

void tr_taping_step(tr_app *app) {
    tr_taping *taping = app->taping;
    if (!taping || taping->failed) return;
    if (!taping->begun) taping->first_step = app->steps;
    taping->begun = true;

    tr_array_resize(&taping->beneath, app->beneath.count);
    for (size_t i = 0; i < app->beneath.count; i++) taping->beneath.at[i] = app->beneath.at[i].world;
    tr_step_note_write(app, taping->first_step, &taping->note);
    const tr_recorder_view view = {app->level.world, taping->beneath.at, taping->beneath.count, taping->note.at,
                                   taping->note.count};
    tr_error error;
    taping->failed = !tr_recorder_step(taping->recorder, &view, &error);
    if (taping->failed)
        tr_log(TR_LOG_ERROR, "%s; the game goes on unrecorded from tick %llu", tr_error_text(&error),
               (unsigned long long)app->steps);
}

bool tr_app_stop_recording(tr_app *app, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD, "tr_app_stop_recording: a world is in use; call it from between_ticks");
    tr_taping *taping = app->taping;
    if (!taping) return true;
    if (!taping->begun) tr_taping_step(app);
    app->taping = NULL;
    const bool whole = tr_recorder_finish(taping->recorder, error);
    tr_array_free(&taping->note);
    tr_array_free(&taping->beneath);
    tr_free(taping);
    return whole;
}
