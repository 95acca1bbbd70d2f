// Questions about what lies where, for any system to ask. None changes anything.
#include "arena.h"

static const float DEEPEST_FLOOR = 12;

Struck struck_by(const tr_world *w, tr_obj o) {
    if (!tr_alive(w, o)) return STRUCK_NOTHING;
    const tr_rigid_collider *collider = tr_get(w, o, tr_rigid_collider);
    if (collider && collider->layers & team_layers(TEAM_NONE, LAYER_BARRIER)) return STRUCK_BARRIER;
    return tr_has(w, o, Health) ? STRUCK_BODY : STRUCK_WORLD;
}

bool is_exposed(const tr_world *w, tr_obj o, tr_vec3 point, tr_vec3 from, Team attacker) {
    const tr_physics_filter cover = {LAYER_WORLD | team_layers(other_team(attacker), LAYER_BARRIER), .ignore = o};
    return !tr_physics_raycast(w, from, point, &cover, NULL);
}

tr_vec3 floor_under(const tr_world *w, tr_vec3 point) {
    const tr_vec3 below = tr_v3(point.x, point.y - DEEPEST_FLOOR, point.z);
    tr_physics_hit floor;
    return tr_physics_raycast(w, point, below, &(tr_physics_filter){.layers = LAYER_WORLD}, &floor) ? floor.point
                                                                                                    : point;
}
