#include <troupe/troupe.h>

TR_STRUCT(Ship, (float, speed, .init = 5, .min = 0, .max = 20));
TR_STRUCT(Bullet, (float, speed, .init = 12) (float, life, .init = 1));

static void steer(tr_world *w, tr_obj ship, Ship *self, const tr_input *input) {
    tr_transform *at = tr_mut(w, ship, tr_transform);
    at->position.x += tr_axis(input, "move") * self->speed * tr_dt(w);
    if (tr_pressed(input, "fire")) {
        tr_obj shot = tr_spawn(w, "shot");
        tr_add(w, shot, tr_transform, .position = at->position);
        tr_add(w, shot, tr_sprite, .texture = tr_texture_at("shot.png"));
        tr_add(w, shot, Bullet);
    }
}
TR_COMPONENT(Ship, .needs = TR_TYPES(tr_transform), .on_input = steer);

static void expire(tr_world *w, tr_obj shot, Bullet *self, float dt) {
    if ((self->life -= dt) <= 0) tr_destroy(w, shot);
}
TR_COMPONENT(Bullet, .on_update = expire);

TR_SYSTEM(fly, (read, Bullet, bullet) (write, tr_transform, at)) {
    at->position.y += bullet->speed * it.dt;
}
