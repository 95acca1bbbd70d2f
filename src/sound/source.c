// The components AudioSource and AudioListener, and how a source's playback advances.
#include "sound/timeline.h"

#include <troupe/transform.h>

static const char *check_file(const tr_world *w, tr_obj obj, const tr_audio_source *self) {
    (void)obj;
    if (!self->sound.path.hash) return NULL;
    if (!tr_world_assets(w)) return "sounds need an asset cache (see tr_world_set_assets)";
    return tr_assets_sound(tr_world_assets(w), self->sound) ? NULL : "its sound cannot be loaded";
}

static void fade(tr_audio_source *self, float dt) {
    if (!(self->fade_time > 0)) return;
    const bool arrives = self->fade_time < dt * 1.001f; // whole ticks may add up to a hair less than was asked
    self->volume = arrives ? self->fade_to : tr_lerp(self->volume, self->fade_to, dt / self->fade_time);
    self->fade_time = arrives ? 0 : self->fade_time - dt;
}

static void advance(tr_world *w, tr_obj obj, tr_audio_source *self, float dt) {
    (void)obj;
    fade(self, dt);
    if (!self->playing || !self->sound.path.hash) return;
    const tr_sound_info *info = tr_assets_sound(tr_world_assets(w), self->sound);
    // It ends a tick late, so that the shortest sound is still seen playing.
    self->finished = !info || (!self->loop && self->time >= info->seconds);
    if (self->finished) {
        self->playing = false;
        self->time = 0;
        return;
    }
    const tr_sound_loop loop = tr_sound_loop_of(info, self->loop, self->loop_start, self->loop_end);
    self->time = tr_sound_wrap(loop, self->time + (double)dt * (double)tr_sound_factor(self->pitch));
}

TR_COMPONENT(tr_audio_source, .needs = TR_TYPES(tr_transform), .multiple = true, .on_enable = check_file,
             .on_late_update = advance, .group = "everywhere");
TR_COMPONENT(tr_audio_listener, .needs = TR_TYPES(tr_transform));
