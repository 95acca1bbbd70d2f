// Rigid bodies in the plane: drive a car over a bridge and into a wall of crates. Hold R to run it all backwards.
#include <troupe/troupe.h>

// Draws its object's colliders, and flashes when it is hit hard.
TR_STRUCT(Paint, (tr_color, color, .init = tr_rgb(0.36f, 0.42f, 0.5f)) (float, flash));

static void paint(const tr_world *w, tr_obj o, const Paint *self, tr_frame *frame) {
    const tr_affine matrix = tr_draw_matrix(w, frame, o);
    const tr_pen pen = {.color = tr_color_lerp(self->color, tr_rgb(1, 1, 1), self->flash), .matrix = &matrix};
    tr_each (w, o, tr_rigid_collider, c) {
        if (c->shape == TR_COLLIDER_SPHERE)
            tr_draw_arc(frame, tr_vec3_xy(c->center), c->radius, 0, 5.8f, &pen);
        else
            tr_draw_rounded_rect(
                frame, tr_rect_of(c->center.x - c->size.x / 2, c->center.y - c->size.y / 2, c->size.x, c->size.y), 0.1f,
                &pen);
    }
}

static void feel(tr_world *w, tr_obj o, Paint *self, tr_event *event) {
    const tr_rigid_contact *contact = tr_event_as(event, tr_rigid_contact);
    if (!contact || contact->speed < 3 || !tr_has(w, o, tr_rigid_body)) return;
    self->flash = 0.8f;
    tr_tween_to(w, o, Paint, flash, 0, .seconds = 0.3f);
}
TR_COMPONENT(Paint, .on_render = paint, .on_event = feel);

TR_STRUCT(Wheel);

static void drive(tr_world *w, tr_obj o, Wheel *self, const tr_input *input) {
    tr_mut(w, o, tr_rigid_joint)->motor_speed = -22 * tr_axis(input, "drive");
}
TR_COMPONENT(Wheel, .needs = TR_TYPES(tr_rigid_joint), .on_input = drive);

static tr_obj spawn_box(tr_world *w, float x, float y, tr_vec3 size, float mass, tr_color color) {
    return tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(x, y, 0))
                                  (tr_rigid_body, .planar = true, .mass = mass)
                                  (tr_rigid_collider, .size = size)
                                  (Paint, .color = color));
}

TR_STRUCT(Yard);

static void build(tr_world *w, tr_obj yard, Yard *self) {
    tr_obj plank = TR_NO_OBJ; // the first hangs from the world
    for (int i = 0; i < 8; i++) {
        const tr_obj last = plank;
        plank = spawn_box(w, (float)i - 5.5f, -3.15f, tr_v3(0.95f, 0.3f, 1), 10, tr_rgb(0.75f, 0.55f, 0.35f));
        tr_add(w, plank, tr_rigid_joint, .kind = TR_JOINT_HINGE, .other = last, .anchor = tr_v3(-0.5f, 0, 0));
    }
    tr_add(w, plank, tr_rigid_joint, .kind = TR_JOINT_DISTANCE, .anchor = tr_v3(0.5f, 0, 0),
           .other_anchor = tr_v3(2, -3.15f, 0), .upper = 0.1f);

    for (int row = 0; row < 7; row++)
        for (int i = 0; i < 7 - row; i++)
            spawn_box(w, 5 + 0.85f * ((float)i + (float)row / 2), 0.8f * (float)row - 2.6f, tr_v3(0.8f, 0.8f, 1), 0.5f,
                      tr_rgb(0.3f + 0.1f * (float)row, 0.75f - 0.05f * (float)i, 0.85f));
}
TR_COMPONENT(Yard, .on_attach = build);

TR_GAME(.rewind_action = "rewind");
