// Start here, and then read arena.h. This is all that happens outside the ticks.
#include "session.h"

// At full tilt of the stick, in radians a second.
static const float TURN_SPEED = 3.6f, TILT_SPEED = 2.2f, STEEPEST = 1.55f;

// The view angles are input, so the simulation cannot set them: a new hero asks its player to look the right way.
static void face_forward(tr_app *app, const tr_world *w, Session *session) {
    const tr_obj o = tr_possessed(w, tr_local_player(w));
    const Hero *hero = tr_get(w, o, Hero);
    if (hero && !tr_same(o, session->hero)) tr_app_set_view_angles(app, 0, tr_v2(hero->spawn_yaw, 0));
    session->hero = o;
}

// The mouse turns the view by itself. A stick is squared, for fine aim near its middle.
static void aim_by_stick(tr_app *app, const tr_world *w) {
    const tr_vec2 stick = tr_v2(tr_app_axis(app, "turn"), tr_app_axis(app, "tilt"));
    const float push = tr_vec2_length(stick) * tr_dt(w);
    if (push == 0) return;
    const tr_vec2 angles = tr_view_angles(tr_input_of(w, 0));
    tr_app_set_view_angles(app, 0,
                           tr_v2(tr_wrap(angles.x - stick.x * push * TURN_SPEED, -TR_PI, TR_PI),
                                 tr_clamp(angles.y + stick.y * push * TILT_SPEED, -STEEPEST, STEEPEST)));
}

static void start(tr_app *app) {
    tr_app_capture_pointer(app, true);
}

static void between_ticks(tr_app *app, tr_world *w) {
    aim_by_stick(app, w);
    face_forward(app, w, tr_app_state(app));
}

TR_GAME(.state_size = sizeof(Session), .on_start = start, .between_ticks = between_ticks);
