// Tweens and timers: easing curves race each other, and a timer drops confetti. Hold R to run it all backwards.
#include <troupe/troupe.h>

static const tr_easing CURVES[] = {TR_EASE_LINEAR,   TR_EASE_IN_OUT_SINE, TR_EASE_IN_CUBIC,  TR_EASE_OUT_EXPO,
                                   TR_EASE_OUT_BACK, TR_EASE_OUT_ELASTIC, TR_EASE_OUT_BOUNCE};

static tr_obj spawn_square(tr_world *w, float x, float y, tr_color tint) {
    return tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, y, 0)) (tr_sprite, .tint = tint));
}

// Three tweens at once, and the last one tidies up.
static void drop_confetti(tr_world *w) {
    const float x = tr_rng_range(tr_world_rng(w), -19, 19);
    const tr_obj piece = spawn_square(w, x, 12, tr_rgba(0.55f + x / 50, 0.45f, 0.9f, 0.5f));
    tr_mut(w, piece, tr_sprite)->layer = -1;
    tr_tween_by(w, piece, tr_transform, position.y, -22, .seconds = 3, .curve = TR_EASE_IN_SINE);
    tr_tween_turn(w, piece, x, .seconds = 3);
    tr_tween_to(w, piece, tr_sprite, tint.a, 0, .delay = 2, .then = TR_THEN_DESTROY);
}

TR_STRUCT(Show);

static void start(tr_world *w, tr_obj show, Show *self) {
    for (int lane = 0; lane < 7; lane++) {
        const float y = 7.5f - 2.5f * (float)lane;
        const tr_obj track = spawn_square(w, 0, y, tr_rgba(1, 1, 1, 0.15f));
        tr_mut(w, track, tr_sprite)->size = tr_v2(22, 0.125f);

        const tr_obj racer = spawn_square(w, -11, y, tr_rgb(0.3f, 0.85f, 0.9f));
        tr_mut(w, racer, tr_sprite)->layer = 1;
        tr_tween_to(w, racer, tr_transform, position.x, 11, .seconds = 2, .curve = CURVES[lane], .times = TR_FOREVER,
                    .ping_pong = true);
        tr_tween_to(w, racer, tr_sprite, tint, tr_rgb(1, 0.75f, 0.3f), .seconds = 2, .times = TR_FOREVER,
                    .ping_pong = true);
    }
    tr_start_timer(w, show, "confetti", 0.1f, .times = TR_FOREVER);
}

static void hear(tr_world *w, tr_obj show, Show *self, tr_event *event) {
    if (tr_timed_out(event, "confetti")) drop_confetti(w);
}
TR_COMPONENT(Show, .on_attach = start, .on_event = hear);

TR_GAME(.rewind_action = "rewind");
