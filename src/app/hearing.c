// What the player hears: telling the audio of the stack of scenes, and of how time passes.
#include "app/app.h"

#include "app/observing.h"
#include "app/viewer.h"

void tr_app_open_audio(tr_app *app, tr_audio_output output) {
    tr_audio_destroy(app->audio);
    app->audio = tr_audio_create(&(tr_audio_options){.output = output, .voices = app->config->voices});
    app->audible = output != TR_AUDIO_NONE;
    tr_app_apply_settings(app);
}

tr_audio *tr_app_audio(const tr_app *app) {
    return app->audio;
}

void tr_app_sound(tr_app *app, float dt, int width, int height) {
    if (!app->audible) return;
    tr_app_deliver_cues(app); // those that no step has passed on, as in a pause or after a seek
    const tr_world *worlds[TR_MAX_STACK];
    tr_audio_frame frame = {.worlds = worlds, .dt = dt, .width = width, .height = height};
    for (; frame.world_count < tr_app_depth(app) && frame.world_count < TR_MAX_STACK; frame.world_count++)
        worlds[frame.world_count] = tr_app_shown_level(app, frame.world_count)->world;
    frame.speed = (float)(app->time_scale * (app->viewer ? app->viewer->speed : 1));
    frame.music_paused = app->tools.frozen || (app->viewer && app->viewer->paused);
    frame.paused = app->paused || frame.music_paused;
    tr_audio_update(app->audio, &frame);
}
