// A model's clips: hold W to walk, with Shift to run, and Space to wave in a layer. Hold R to run it all backwards.
// figure.py makes the model, and the scene puts a ball in its hand.
#include <troupe/troupe.h>

TR_STRUCT(Walker, (float, speed));

static void steer(tr_world *w, tr_obj figure, Walker *self, const tr_input *input) {
    const bool walks = tr_held(input, "walk"), runs = walks && tr_held(input, "run");
    tr_cross_fade(w, figure, runs ? "run" : walks ? "walk" : "idle", 0.3f);
    tr_play_layer(w, figure, "arm", tr_held(input, "wave") ? "wave" : NULL, 0.25f);

    // It goes round in a circle.
    self->speed = tr_approach(self->speed, runs ? 2.6f : walks ? 1.1f : 0, 5 * tr_dt(w));
    tr_rotate(w, figure, tr_v3(0, 1, 0), self->speed / 1.2f * tr_dt(w));
    tr_translate(w, figure, tr_quat_rotate(tr_world_rotation(w, figure), tr_v3(0, 0, self->speed * tr_dt(w))));
}

static void leave_track(tr_world *w, tr_obj figure, Walker *self, tr_event *event) {
    if (!tr_clip_reached(event, "step")) return;
    const tr_obj track = tr_spawn_with(w, "track", (tr_transform, .position = tr_world_position(w, figure), .scale = tr_v3(0.3f, 0.02f, 0.3f))
                      (tr_mesh_renderer, .mesh = tr_mesh_at("cylinder")));
    tr_tween_to(w, track, tr_mesh_renderer, color.a, 0, .seconds = 3, .then = TR_THEN_DESTROY);
}
TR_COMPONENT(Walker, .on_input = steer, .on_event = leave_track);

TR_GAME(.rewind_action = "rewind");
