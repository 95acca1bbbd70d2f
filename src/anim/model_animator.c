// The model animator: the system that moves its clips on and sends their events, and the calls that choose them.
#include "anim/pose.h"

#include "base/hash.h"
#include "base/text.h"

#include <troupe/list.h>
#include <troupe/log.h>
#include <troupe/object.h>
#include <troupe/system.h>

typedef struct player {
    tr_world *world;
    tr_obj obj;
    tr_model_animator *animator;
    const tr_model_data *model;
    tr_commands *commands;
} player;

/// A clip, with what the game has added to it.
typedef struct found_clip {
    tr_name name;
    float seconds;
    bool once;
    const tr_model_event *events, *events_end;
} found_clip;

static bool find(const player *p, tr_name name, found_clip *clip) {
    const uint32_t index = tr_model_find_clip(p->model, name);
    if (index == TR_MODEL_NONE) return false;
    *clip = (found_clip){.name = name, .seconds = p->model->info.clips[index].seconds};
    const tr_model_clip *listed = tr_list_items(p->world, &p->animator->clips);
    for (size_t i = 0; i < p->animator->clips.count; i++) {
        if (tr_model_find_clip(p->model, listed[i].name) != index) continue;
        clip->once = listed[i].once;
        clip->events = tr_list_items(p->world, &listed[i].events);
        clip->events_end = clip->events ? clip->events + listed[i].events.count : NULL;
    }
    return true;
}

static void report_unknown(const tr_model_data *model, const tr_model_animator *animator, tr_name name) {
    tr_spelling spelling = {.word = tr_name_text(name)};
    for (size_t i = 0; i < model->info.clip_count; i++)
        tr_spelling_consider(&spelling, tr_name_text(model->info.clips[i].name));
    tr_log_once(TR_LOG_WARN, "%s has no clip \"%s\" to play%s", tr_name_text(animator->model.path), spelling.word,
                tr_spelling_hint(&spelling));
}

// ---- Time and events ----

// Sends the events from `from` on and before `to`, by time and then as listed.
static void announce(const player *p, const found_clip *clip, float from, float to) {
    for (float sent = -INFINITY; sent < to;) {
        float nearest = to;
        for (const tr_model_event *event = clip->events; event != clip->events_end; event++)
            if (event->time >= from && event->time > sent) nearest = tr_min(nearest, event->time);
        for (const tr_model_event *event = clip->events; nearest < to && event != clip->events_end; event++)
            if (event->time == nearest)
                tr_command_send(p->commands, p->obj, tr_animation_event, .obj = p->obj, .clip = clip->name,
                                .name = event->name);
        sent = nearest;
    }
}

static float time_after(const found_clip *clip, float time, float step) {
    return clip->once ? tr_min(time + step, clip->seconds) : tr_wrap(time + step, 0, clip->seconds);
}

// An event at or past the end of its clip is sent as the clip ends.
static void advance(const player *p, tr_model_layer *layer, float step) {
    found_clip clip;
    if (!find(p, layer->playing, &clip)) {
        if (layer->playing.hash) report_unknown(p->model, p->animator, layer->playing);
        return;
    }
    const float from = layer->time;
    const bool ends = from + step >= clip.seconds, had_finished = layer->finished;
    if (!(step > 0)) return;
    layer->time = time_after(&clip, from, step);
    layer->finished = clip.once && ends;
    if (layer->finished && had_finished) return;
    announce(p, &clip, from, ends ? INFINITY : layer->time);
    if (layer->finished) tr_command_send(p->commands, p->obj, tr_clip_end, .obj = p->obj, .clip = clip.name);
    if (!ends || clip.once || clip.seconds == 0) return;
    const float cycles = tr_min((from + step - layer->time) / clip.seconds + 0.5f, (float)TR_ANIMATION_MAX_CYCLES);
    for (int32_t i = tr_to_int(cycles); i > 1; i--) announce(p, &clip, 0, INFINITY);
    announce(p, &clip, 0, layer->time);
}

static tr_model_layer *layer_named(tr_world *w, tr_model_animator *animator, tr_name name) {
    for (size_t i = 0; name.hash && i < animator->layers.count; i++)
        if (tr_name_same(tr_list_get(w, &animator->layers, i)->name, name)) return tr_list_mut(w, &animator->layers, i);
    return NULL;
}

// A fade takes its time however fast the clips play, and a clip that fades out sends no events.
static void fade_on(const player *p, float dt) {
    for (size_t i = p->animator->fades.count; i-- > 0;) {
        tr_model_fade *fade = tr_list_mut(p->world, &p->animator->fades, i);
        const tr_model_layer *layer = layer_named(p->world, p->animator, fade->layer);
        const float step = dt * p->animator->speed * (layer ? layer->speed : 1);
        found_clip clip;
        if (step > 0 && find(p, fade->clip, &clip)) fade->time = time_after(&clip, fade->time, step);
        fade->weight -= fade->rate * dt;
        if (!(fade->weight > 1e-5f)) tr_list_remove(p->world, &p->animator->fades, tr_model_fade, i);
    }
}

static void play_on(const player *p, float dt) {
    tr_model_animator *animator = p->animator;
    tr_model_layer base = tr_base_layer(animator);
    advance(p, &base, dt * animator->speed);
    tr_set_base_layer(animator, &base);
    for (size_t i = 0; i < animator->layers.count; i++) {
        tr_model_layer *layer = tr_list_mut(p->world, &animator->layers, i);
        advance(p, layer, dt * animator->speed * layer->speed);
    }
    fade_on(p, dt);
    tr_pose(p->world, animator, p->model);
}

// By the chunk, so that neighbours with one model ask the cache once.
TR_CHUNK_SYSTEM(tr_animate_models,
                (write, tr_model_animator, animators) (write_any, tr_transform, transforms)
                (write_any, tr_morph, morphs) (command, tr_commands, commands), .phase = TR_PHASE_LATE,
                .group = "everywhere") {
    (void)morphs;
    player p = {.world = transforms.may_write_tr_transform, .commands = commands};
    for (size_t i = 0; i < it.count; i++) {
        if (!tr_is_posing(p.world, &animators[i])) continue;
        if (!p.model || !tr_name_same(animators[i].model.path, p.animator->model.path))
            p.model = tr_model_of(p.world, &animators[i]);
        p.obj = it.objs[i];
        p.animator = &animators[i];
        if (p.model) play_on(&p, it.dt);
    }
}

// ---- From hooks ----

static void drop_faintest(tr_world *w, tr_model_animator *animator, tr_name layer) {
    const tr_model_fade *fades = tr_list_items(w, &animator->fades);
    size_t count = 0, faintest = 0;
    for (size_t i = 0; i < animator->fades.count; i++)
        if (tr_name_same(fades[i].layer, layer) && (count++ == 0 || fades[i].weight < fades[faintest].weight))
            faintest = i;
    if (count > TR_MODEL_MAX_FADES) tr_list_remove(w, &animator->fades, tr_model_fade, faintest);
}

// All that shows in the layer fades out together, so a fade can interrupt another with no jump.
static void begin(tr_world *w, tr_model_animator *animator, tr_model_layer *layer, tr_name clip, float seconds) {
    const bool is_cut = !(seconds > 1e-6f);
    float left = 1;
    for (size_t i = animator->fades.count; i-- > 0;) {
        tr_model_fade *fade = tr_list_mut(w, &animator->fades, i);
        if (!tr_name_same(fade->layer, layer->name)) continue;
        left -= fade->weight;
        if (is_cut)
            tr_list_remove(w, &animator->fades, tr_model_fade, i);
        else
            fade->rate = fade->weight / seconds;
    }
    if (!is_cut && left > 0) {
        const tr_model_fade fade = {layer->name, layer->playing, layer->time, left, left / seconds};
        tr_list_push(w, &animator->fades, tr_model_fade, fade);
        drop_faintest(w, animator, layer->name);
    }
    layer->playing = clip;
    layer->time = 0;
    layer->finished = false;
}

static void show_now(tr_world *w, const tr_model_animator *animator) {
    const tr_model_data *model = tr_model_of(w, animator);
    if (model) tr_pose(w, animator, model);
}

static void begin_base(tr_world *w, tr_obj obj, const char *clip, float seconds) {
    tr_model_animator *animator = tr_mut(w, obj, tr_model_animator);
    tr_model_layer base = tr_base_layer(animator);
    begin(w, animator, &base, tr_intern(clip), seconds);
    tr_set_base_layer(animator, &base);
    show_now(w, animator);
}

bool tr_model_has_clip(const tr_world *w, tr_obj obj, const char *name) {
    return tr_model_find_clip(tr_model_of(w, tr_get(w, obj, tr_model_animator)), tr_intern(name)) != TR_MODEL_NONE;
}

bool tr_model_restart(tr_world *w, tr_obj obj, const char *name) {
    if (!tr_model_has_clip(w, obj, name)) return false;
    begin_base(w, obj, name, 0);
    return true;
}

static bool can_play(const tr_world *w, tr_obj obj, const char *clip) {
    return clip ? tr_model_has_clip(w, obj, clip) : tr_get(w, obj, tr_model_animator) != NULL;
}

bool tr_cross_fade(tr_world *w, tr_obj obj, const char *clip, float seconds) {
    if (!can_play(w, obj, clip)) return false;
    if (!tr_name_same(tr_get(w, obj, tr_model_animator)->playing, tr_intern(clip))) begin_base(w, obj, clip, seconds);
    return true;
}

tr_model_layer *tr_play_layer(tr_world *w, tr_obj obj, const char *layer, const char *clip, float seconds) {
    TR_ASSERT(layer && *layer, "tr_play_layer: the layer needs a name; for the animator's own, call tr_cross_fade");
    if (!can_play(w, obj, clip)) return NULL;
    tr_model_animator *animator = tr_mut(w, obj, tr_model_animator);
    tr_model_layer *found = layer_named(w, animator, tr_intern(layer));
    if (!found)
        found = tr_list_push(w, &animator->layers, tr_model_layer, tr_value(tr_model_layer, .name = tr_intern(layer)));
    if (tr_name_same(found->playing, tr_intern(clip))) return found;
    begin(w, animator, found, tr_intern(clip), seconds);
    if (!clip) show_now(w, animator); // the system may have nothing left to pose
    return found;
}

tr_obj tr_find_bone(const tr_world *w, tr_obj root, const char *name) {
    tr_obj o = root;
    do o = tr_next_within(w, o, root);
    while (tr_alive(w, o) && !(name && tr_text_same(tr_name_of(w, o), name)));
    return o;
}

// ---- The component ----

// A model from a scene would otherwise be at rest until the first tick.
static void attach(tr_world *w, tr_obj obj, tr_model_animator *self) {
    (void)obj;
    if (tr_is_posing(w, self)) show_now(w, self);
}

static const char *check_model(const tr_world *w, tr_obj obj, const tr_model_animator *self) {
    (void)obj;
    if (tr_model_of(w, self)) return NULL;
    return tr_world_assets(w) ? "its model cannot be loaded" : "models need an asset cache (see tr_world_set_assets)";
}
TR_COMPONENT(tr_model_animator, .on_attach = attach, .on_enable = check_model);
