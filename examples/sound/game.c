// Sound: two sources to walk between, a bell that rings once, and music that fades. Headphones help.
#include <troupe/troupe.h>

TR_STRUCT(Walker, (float, speed, .init = 10) (bool, quiet));

static void walk(tr_world *w, tr_obj walker, Walker *self, const tr_input *input) {
    const float step = tr_axis(input, "right") * self->speed * tr_dt(w);
    tr_transform *at = tr_mut(w, walker, tr_transform);
    at->position.x = tr_clamp(at->position.x + step, -19, 19);
    if (tr_pressed(input, "bell"))
        tr_play_sound(w, walker, "bell.wav", .pitch = tr_rng_range(tr_world_rng(w), 0.9f, 1.1f));
    if (!tr_pressed(input, "music")) return;
    self->quiet = !self->quiet;
    if (self->quiet)
        tr_stop_music(w, 1);
    else
        tr_play_music(w, "tune.wav", .volume = 0.4f, .fade = 1);
}
TR_COMPONENT(Walker, .needs = TR_TYPES(tr_audio_listener), .on_input = walk);

// Shows where a source has its full volume, how far it carries, and how far it has played.
TR_STRUCT(Rings, (tr_color, color));

static void draw_rings(const tr_world *w, tr_obj o, const Rings *self, tr_frame *frame) {
    const tr_audio_source *source = tr_get(w, o, tr_audio_source);
    const tr_affine matrix = tr_draw_matrix(w, frame, o);
    tr_pen pen = {.color = self->color, .matrix = &matrix, .layer = -1};
    tr_draw_circle(frame, tr_v2(0, 0), source->min_distance, &pen);
    tr_draw_circle(frame, tr_v2(0, 0), source->max_distance, &pen);
    pen.width = 0.15f;
    tr_draw_circle(frame, tr_v2(0, 0), tr_lerp(source->min_distance, source->max_distance, (float)source->time), &pen);
}
TR_COMPONENT(Rings, .needs = TR_TYPES(tr_audio_source), .on_render = draw_rings);

// A bus's volume is a setting of the player's, and no part of the world.
static void between_ticks(tr_app *app, tr_world *w) {
    if (tr_app_pressed(app, "mute"))
        tr_setting_set_number(app, "volume.master", tr_setting_number(app, "volume.master") > 0 ? 0 : 1);
}
TR_GAME(.between_ticks = between_ticks);
