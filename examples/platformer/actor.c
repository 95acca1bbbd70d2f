// What the player and the enemies share: health, and a picture that faces the way they go.
#include "platformer.h"

static void take_damage(tr_world *w, tr_obj actor, Health *self, tr_event *event) {
    const Damage *damage = tr_event_as(event, Damage);
    if (!damage) return;
    if (self->points == 0 || (self->immune > 0 && !damage->fatal)) {
        event->handled = true;
        return;
    }
    self->points = damage->fatal ? 0 : self->points - 1;
    self->immune = self->points > 0 ? self->grace : 0;
}
TR_COMPONENT(Health, .on_event = take_damage);

TR_SYSTEM(blink, (write, Health, health) (write, tr_sprite, sprite)) {
    health->immune = tr_approach(health->immune, 0, it.dt);
    sprite->tint.a = (int)(health->immune * 14) % 2 ? 0.4f : 1;
}

TR_SYSTEM(fall_out, (read, Health, health) (read, tr_transform, at) (read_single, Level, level)
          (command, tr_commands, commands), .phase = TR_PHASE_LATE) {
    if (health->points > 0 && at->position.y < level->bottom) tr_command_send(commands, it.obj, Damage, .fatal = true);
}

TR_COMPONENT(Pose, .needs = TR_TYPES(tr_sprite, tr_body));

// The picture turns about its feet. On a slope the body rests on a corner, so the picture sinks to meet the ground.
TR_SYSTEM(pose, (read, Pose, pose) (read, tr_body, body) (write, tr_sprite, sprite), .phase = TR_PHASE_LATE) {
    sprite->flip_x = pose->facing != pose->drawn;
    sprite->pivot.x = sprite->flip_x ? 1 - pose->feet.x : pose->feet.x;
    float height = sprite->size.y > 0 ? sprite->size.y : sprite->source.height / sprite->pixels_per_unit;
    sprite->pivot.y = pose->feet.y + (height > 0 ? body->ground_gap / height : 0);
}
