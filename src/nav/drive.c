// Handing an agent's wish to whatever moves its object.
#include "nav/nav.h"

// Leaves the part that is not in the map's plane to gravity.
static void set_within_plane(tr_vec3 *velocity, tr_vec3 wish, bool level) {
    *velocity = level ? tr_v3(wish.x, velocity->y, wish.z) : tr_v3(wish.x, wish.y, velocity->z);
}

// One that stands still leaves its object to the game.
bool tr_nav_drive(tr_world *w, tr_obj o, tr_nav_agent *agent, tr_vec3 velocity, bool level) {
    const bool still = tr_vec3_length(agent->velocity) == 0 && tr_vec3_length(velocity) == 0;
    agent->velocity = velocity;
    if (!agent->moves || (still && agent->status != TR_NAV_MOVING)) return true;
    if (tr_get_enabled(w, o, tr_character_mover))
        set_within_plane(&tr_mut(w, o, tr_character_mover)->velocity, velocity, level);
    else if (tr_get_enabled(w, o, tr_rigid_body))
        set_within_plane(&tr_mut(w, o, tr_rigid_body)->velocity, velocity, level);
    else if (tr_get_enabled(w, o, tr_body))
        tr_mut(w, o, tr_body)->velocity = tr_nav_xy(velocity);
    else
        return false;
    return true;
}

void tr_nav_halt(tr_world *w, tr_obj o, tr_nav_agent *agent) {
    agent->jump = false;
    if (tr_vec3_length(agent->velocity) != 0) tr_nav_drive(w, o, agent, tr_v3(0, 0, 0), agent->velocity.y == 0);
}

// Downward, on the mover that the agent moves. Zero if there is none.
static float gravity_on(const tr_world *w, tr_obj o, const tr_nav_agent *agent) {
    const tr_character_mover *mover = agent->moves ? tr_get_enabled(w, o, tr_character_mover) : NULL;
    return mover ? -tr_get_single(w, tr_physics_settings)->gravity.y * mover->gravity_scale : 0;
}

// A step takes gravity off before it moves, which loses half a tick of the rise.
void tr_nav_spring(tr_world *w, tr_obj o, const tr_nav_agent *agent, float height) {
    const float gravity = gravity_on(w, o, agent);
    if (gravity > 0)
        tr_mut(w, o, tr_character_mover)->velocity.y = sqrtf(2 * gravity * height) + gravity * tr_dt(w) / 2;
}

float tr_nav_air_time(const tr_world *w, tr_obj o, const tr_nav_agent *agent, float height, float climb) {
    const float gravity = gravity_on(w, o, agent);
    return gravity > 0 ? sqrtf(2 * height / gravity) + sqrtf(2 * tr_max(height - climb, 0) / gravity) : 0;
}
