// The scenery's life: it is made when its match is first drawn, keeps step with it, and goes with it.
#include "view/scenery.h"

#include "match/match.h"

#include <stdlib.h>

static const char MODULE[] = "arena scenery";

// After a longer gap, what is on show has had time to end.
enum { MOST_TICKS_AT_ONCE = 30 };

static void free_scenery(void *data) {
    Scenery *scenery = data;
    tr_world_destroy(scenery->world);
    free(scenery);
}

void view_load(tr_app *app, tr_world *w) {
    Scenery *scenery = calloc(1, sizeof *scenery);
    if (!scenery) return;
    scenery->prefabs = tr_world_prefabs(w);
    tr_world_add_module(w, &(tr_module){MODULE, scenery, .destroy = free_scenery});
}

Scenery *scenery_of(const tr_world *w) {
    return tr_world_module(w, MODULE);
}

static void open_world(Scenery *scenery, const tr_world *w) {
    scenery->world = tr_world_create(&(tr_world_options){.tick_rate = 1 / (double)tr_dt(w), .groups = "scenery"});
    tr_world_set_assets(scenery->world, tr_world_assets(w));
    tr_world_set_prefabs(scenery->world, scenery->prefabs);
    scenery->tick = tr_tick_count(w) - 1;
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

// What it is like to be out of the world.
static void draw_haze(const tr_world *w, tr_frame *frame) {
    const Stance *stance = tr_get(w, viewed_hero(w), Stance);
    const tr_vec2 size = tr_screen_size(frame);
    if (!stance || !stance->phased) return;
    tr_pen pen = {.color = {0.2f, 0.75f, 1, 0.45f}, .layer = -9, .screen = true};
    tr_draw_rect(frame, (tr_rect){0, 0, size.x, size.y}, &pen);
    pen = (tr_pen){.color = {0.8f, 1, 1, 0.5f}, .width = 6, .softness = 6, .layer = -9, .screen = true};
    const float inward = 1 - (float)fmod(tr_frame_time(w, frame) * 5, 1);
    for (int i = 0; i < 4; i++)
        tr_draw_circle(frame, tr_vec2_scale(size, 0.5f), size.x * 0.04f * tr_exp2((float)i + inward), &pen);
}

void view_draw(const tr_world *w, tr_frame *frame) {
    Scenery *scenery = scenery_of(w);
    const tr_view *view = tr_frame_view(frame);
    if (!scenery || !view || view->lens != TR_LENS_PERSPECTIVE) return;
    if (!scenery->world) open_world(scenery, w);
    const tr_app *app = tr_app_of(w, frame);
    catch_up(scenery, w, tr_tick_count(w), app ? tr_app_audio(app) : NULL);
    place_stand_ins(scenery, w, frame);
    tr_draw_world(frame, scenery->world);
    draw_haze(w, frame);
}

const char *view_subtitle(const tr_world *w) {
    const Scenery *scenery = scenery_of(w);
    const bool speaks = scenery && scenery->world && tr_tick_count(scenery->world) < scenery->speech.until;
    return speaks && scenery->speech.text.hash ? tr_name_text(scenery->speech.text) : NULL;
}
