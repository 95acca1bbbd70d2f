// The scenery's life: it is made when its match is first drawn, keeps step with it, and goes with it.
#include "view/scenery.h"

#include <stdlib.h>

static const char MODULE[] = "arena scenery";

// After a longer gap, what is on show has had time to end.
enum { MOST_TICKS_AT_ONCE = 30 };

static void free_scenery(void *data) {
    Scenery *scenery = data;
    tr_world_destroy(scenery->world);
    free(scenery);
}

Scenery *scenery_of(const tr_world *w) {
    return tr_world_module(w, MODULE);
}

// Neither a module nor the cache of prefabs is state, so a hook that only draws may ask for them.
static Scenery *open_scenery(tr_world *w) {
    Scenery *scenery = calloc(1, sizeof *scenery);
    if (!scenery) return NULL;
    scenery->world = tr_world_create(&(tr_world_options){.tick_rate = 1 / (double)tr_dt(w), .groups = "scenery"});
    tr_world_set_assets(scenery->world, tr_world_assets(w));
    tr_world_set_prefabs(scenery->world, tr_world_prefabs(w));
    scenery->tick = tr_tick_count(w) - 1;
    tr_world_add_module(w, &(tr_module){MODULE, scenery, .destroy = free_scenery});
    return scenery;
}

// The match's camera is what hears, so the sounds are passed off as that world's.
static void pass_sounds_on(Scenery *scenery, const tr_world *w, tr_audio *audio) {
    size_t count;
    const tr_cue *cues = tr_cues_take(scenery->world, &count);
    for (size_t i = 0; audio && i < count; i++)
        tr_audio_cue(audio, w, &(tr_cue){cues[i].id, tr_tick_count(w), TR_NO_OBJ, cues[i].type, cues[i].data, false});
}

void catch_up(Scenery *scenery, const tr_world *w, uint64_t tick, tr_audio *audio) {
    const int64_t behind = (int64_t)(tick - scenery->tick);
    if (behind < -1) scenery->tick = tick - 1; // the match has gone back
    if (behind > MOST_TICKS_AT_ONCE) scenery->tick = tick - MOST_TICKS_AT_ONCE;
    for (; (int64_t)(tick - scenery->tick) > 0; scenery->tick++) {
        mirror(scenery, w);
        place_stand_ins(scenery, w, &(tr_frame){.alpha = 1});
        tr_tick(scenery->world);
        pass_sounds_on(scenery, w, audio);
    }
}

static void draw_scenery(const tr_world *w, tr_obj camera, const Viewpoint *self, tr_frame *frame) {
    const tr_view *view = tr_frame_view(frame);
    if (!view || view->lens == TR_LENS_2D) return;
    Scenery *scenery = scenery_of(w) ? scenery_of(w) : open_scenery((tr_world *)w);
    if (!scenery) return;
    const tr_app *app = tr_app_of(w, frame);
    catch_up(scenery, w, tr_tick_count(w), app ? tr_app_audio(app) : NULL);
    if (tr_tick_count(w) == 0) mirror(scenery, w); // in the editor, it changes with no tick
    place_stand_ins(scenery, w, frame);
    tr_draw_world(frame, scenery->world);
}
TR_COMPONENT(Viewpoint, .needs = TR_TYPES(tr_camera, tr_shake), .on_render = draw_scenery);

const char *view_subtitle(const tr_world *w) {
    const Scenery *scenery = scenery_of(w);
    const bool speaks = scenery && tr_tick_count(scenery->world) < scenery->speech.until;
    return speaks && scenery->speech.text.hash ? tr_name_text(scenery->speech.text) : NULL;
}
