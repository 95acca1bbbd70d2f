// The camera: in the head of the hero that is viewed, behind its body while it is dead, and over the map when there is
// none. A kill cam and a spectator need nothing more, since they only view another hero.
#include "match/match.h"
#include "view/scenery.h"

static const float RUNNING = 7, DASHING = 16; // metres a second, between which the view widens

static tr_quat looking(tr_vec3 from, tr_vec3 to) {
    return tr_quat_look(tr_vec3_sub(to, from), tr_v3(0, 1, 0));
}

static tr_transform over_the_map(const tr_world *w) {
    const float angle = 0.9f * tr_sin((float)(tr_tick_count(w) % 36000) * (2 * TR_PI / 7200) - 0.6f);
    const tr_vec3 eye = tr_v3(17 * tr_sin(angle), 10, 17 * tr_cos(angle));
    return tr_value(tr_transform, .position = eye, .rotation = looking(eye, tr_v3(0, 4.5f, 0)));
}

// A spring, which a landing compresses.
static void bend_knees(Viewpoint *view, const Hero *hero, const Pace *pace, float dt) {
    if (!hero->airborne && view->falling > 4) view->dip_speed += tr_min(view->falling, 14) * 0.22f;
    view->falling = hero->airborne ? -pace->velocity.y : 0;
    view->dip_speed -= (view->dip * 160 + view->dip_speed * 20) * dt;
    view->dip += view->dip_speed * dt;
}

static tr_transform in_the_head(const tr_world *w, tr_obj o, const Viewpoint *view) {
    const tr_vec2 aim = tr_get(w, o, Hero)->aim;
    return tr_value(tr_transform, .position = tr_vec3_sub(eye_of(w, o), tr_v3(0, view->dip, 0)),
                    .rotation = tr_quat_from_euler(tr_v3(aim.y, aim.x, 0)));
}

// It drifts to where both the body and the killer are in view, and stops short of walls.
static tr_transform behind_the_body(const tr_world *w, tr_obj o, tr_transform now) {
    const Seat *killer = seat_at(w, tr_get(w, o, Dead)->killer);
    const tr_vec3 body = tr_vec3_add(tr_world_position(w, o), tr_v3(0, 1, 0));
    tr_vec3 toward = aim_direction(tr_get(w, o, Hero)->aim);
    if (killer && tr_alive(w, killer->hero) && !tr_same(killer->hero, o))
        toward = tr_vec3_sub(middle_of(w, killer->hero), body);
    toward = tr_vec3_normalize(tr_v3(toward.x, 0, toward.z));

    tr_vec3 eye = tr_vec3_add(body, tr_v3(-4 * toward.x, 1.8f, -4 * toward.z));
    tr_physics_hit wall;
    if (tr_physics_raycast(w, body, eye, &(tr_physics_filter){.layers = LAYER_WORLD}, &wall))
        eye = tr_vec3_approach(wall.point, body, 0.4f);
    const float ease = tr_smoothing(0.18f, tr_dt(w));
    now.position = tr_vec3_lerp(now.position, eye, ease);
    now.rotation = tr_quat_slerp(now.rotation, looking(eye, tr_vec3_add(body, tr_vec3_scale(toward, 2))), ease);
    return now;
}

static void feel(tr_world *w, tr_obj camera, Viewpoint *view) {
    const Pace *pace = tr_get(w, view->hero, Pace);
    const Health *health = tr_get(w, view->hero, Health);
    const int16_t left = (int16_t)(health->points + health->armor);
    if (left < view->health) tr_add_shake(w, camera, tr_min((float)(view->health - left) / 110, 0.7f));
    view->health = left;
    bend_knees(view, tr_get(w, view->hero, Hero), pace, tr_dt(w));

    const float speed = level_length(pace->velocity);
    const float wide = view->field_of_view * (1 + 0.12f * tr_smoothstep(RUNNING, DASHING, speed));
    tr_camera *lens = tr_mut(w, camera, tr_camera);
    lens->field_of_view = tr_lerp(lens->field_of_view, wide, tr_smoothing(0.05f, tr_dt(w)));
}

TR_SYSTEM(follow_hero, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "respawn, measure_pace",
          .group = "client") {
    const tr_obj hero = tr_has(w, viewed_hero(w), Hero) ? viewed_hero(w) : TR_NO_OBJ;
    tr_each_object (w, camera, .type = TR_TYPE(Viewpoint)) {
        Viewpoint *view = tr_mut(w, camera, Viewpoint);
        tr_transform *at = tr_mut(w, camera, tr_transform);
        const bool cut = !tr_same(hero, view->hero);
        if (cut) *view = tr_value(Viewpoint, .field_of_view = view->field_of_view, .hero = hero);
        if (!tr_alive(w, hero)) {
            *at = over_the_map(w);
        } else {
            feel(w, camera, view);
            if (cut || !tr_has(w, hero, Dead)) *at = in_the_head(w, hero, view);
            if (tr_has(w, hero, Dead)) *at = behind_the_body(w, hero, *at);
        }
        if (cut || tr_tick_count(w) == 0) tr_teleport(w, camera, at->position);
    }
}
