// Statescript: the rules of this game are in its .states files. The code has a mover, one node and the HUD.
#include <troupe/troupe.h>

TR_STRUCT(Mover, (float, speed) (tr_vec2, heading));

static void move(tr_world *w, tr_obj o, Mover *self, float dt) {
    tr_translate(w, o, tr_vec3_scale(tr_vec3_from_xy(self->heading), self->speed * dt));
}
TR_COMPONENT(Mover, .needs = TR_TYPES(tr_transform), .on_update = move);

TR_STRUCT(Target);
TR_COMPONENT(Target);

// Scripts write nearest(14).
TR_STRUCT(Nearest, (float, range) (tr_obj, result));

static void find_nearest(const tr_world *w, tr_obj o, Nearest *self) {
    tr_each_object (w, target, .with = TR_TYPES(Target)) {
        const float distance = tr_vec3_distance(tr_world_position(w, o), tr_world_position(w, target));
        if (distance < self->range) self->range = distance, self->result = target;
    }
}
TR_NODE(Nearest, .compute = find_nearest);

// ---- The HUD ----

static void write_at(tr_frame *frame, float x, float y, const char *text, tr_color color) {
    tr_draw_text(frame, tr_v2(x, y), text, &(tr_text_style){.screen = true, .size = 10, .color = color});
}

static void draw_gauge(tr_frame *frame, int place, const char *label, double full) {
    const float x = 12 + 110 * (float)place, y = tr_screen_size(frame).y - 20;
    const tr_color color = full < 1 ? tr_rgb(0.45f, 0.55f, 0.65f) : tr_rgb(0.3f, 0.85f, 0.9f);
    write_at(frame, x, y - 15, label, tr_rgb(1, 1, 1));
    tr_draw_rect(frame, (tr_rect){x, y, 100, 6}, &(tr_pen){.screen = true, .color = {1, 1, 1, 0.12f}});
    tr_draw_rect(frame, (tr_rect){x, y, 100 * (float)full, 6}, &(tr_pen){.screen = true, .color = color});
}

static void draw_hud(tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_obj hero = tr_find(w, "hero");
    draw_gauge(frame, 0, tr_in_state(w, hero, "reloading") ? "Reloading" : "Space: fire",
               tr_variable_get(w, hero, "ammo").number / 12);
    draw_gauge(frame, 1, "E: turret", 1 - tr_variable_get(w, hero, "turret_cooldown").number / 8);
    draw_gauge(frame, 2, "Q: recall", 1 - tr_variable_get(w, hero, "recall_cooldown").number / 4);

    enum { MOST = 20 };
    tr_state_view states[MOST];
    const tr_statescript *script = tr_get(w, hero, tr_statescript);
    const size_t count = script ? tr_statescript_states(w, script, states, MOST) : 0;
    for (size_t i = 0; i < count && i < MOST; i++) {
        const char *line =
            states[i].seconds > 0.02 ? tr_format("%s  (%.1f s)", states[i].text, states[i].seconds) : states[i].text;
        write_at(frame, 12 + 12 * (float)states[i].depth, 10 + 13 * (float)i, line,
                 states[i].idle ? tr_rgba(1, 1, 1, 0.4f) : tr_rgb(1, 0.85f, 0.45f));
    }
}
TR_GAME(.on_draw = draw_hud);
