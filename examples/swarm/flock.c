// How the crowd moves. Every mote flies toward the nearest queen, and the queens keep apart and hunt the ship.
#include "swarm.h"

TR_STRUCT(Sighting, (tr_obj, mote) (tr_obj, queen) (tr_vec2, position));

TR_COMPONENT(Mote, .needs = TR_TYPES(tr_sprite));
TR_COMPONENT(Queen, .needs = TR_TYPES(tr_sprite, tr_indexed));

// Turns by about `angle` toward a direction, and goes `step` forward. The rotation is the heading, so this needs no
// velocity, no trigonometry and no square root.
static inline void steer(tr_transform *at, tr_vec2 toward, float angle, float step) {
    const float z = at->rotation.z, w = at->rotation.w;
    const tr_vec2 heading = tr_v2(w * w - z * z, 2 * w * z);
    const float half = copysignf(angle / 2, tr_vec2_cross(heading, toward));
    const float unit = 1.5f - (z * z + w * w) * (1 + angle * angle / 4) / 2; // keeps the rotation's length at 1
    at->rotation.z = (z + w * half) * unit;
    at->rotation.w = (w - z * half) * unit;
    at->position.x += heading.x * step;
    at->position.y += heading.y * step;
}

TR_SYSTEM(fly, (read, Mote, mote) (write, tr_transform, at) (read_single, Arena, arena), .after = "follow") {
    const tr_vec2 away = tr_vec2_sub(tr_vec3_xy(at->position), arena->ship);
    if (tr_vec2_dot(away, away) < arena->dread * arena->dread)
        steer(at, away, 24 * it.dt, 2.5f * mote->speed * it.dt);
    else
        steer(at, tr_vec2_sub(mote->goal, tr_vec3_xy(at->position)), 3.5f * it.dt, mote->speed * it.dt);
}

// A mote looks around about once a second. In between it circles where its queen was, which draws the flocks out.
TR_SYSTEM(seek, (read, tr_transform, at) (read, Mote, mote) (read_single, tr_spatial_index, index)
                (push, Sighting, sightings)) {
    if ((it.obj.index / 64 + it.tick) % 64 != 0) return;
    tr_search_hit queen;
    if (tr_search_nearest(tr_search_in(it, index, QUEENS, TR_NO_OBJ), tr_vec3_xy(at->position), INFINITY, &queen, 1))
        tr_push(sightings, Sighting, .mote = it.obj, .queen = queen.obj, .position = queen.position);
}

// Few motes change in a tick. Writing only those, through a queue, spares the history from looking through them all.
TR_SYSTEM(follow, (drain, Sighting, seen) (read_any, Queen, queens) (write_any, Mote, motes)
                  (write_any, tr_sprite, sprites), .after = "seek") {
    Mote *mote = tr_mut_any(motes, seen->mote, Mote);
    mote->goal = seen->position;
    const int32_t hue = tr_get_any(queens, seen->queen, Queen)->hue;
    if (hue != mote->hue) tr_mut_any(sprites, seen->mote, tr_sprite)->tint = glow(color_of(hue), MOTE_GLOW);
    mote->hue = hue;
}

TR_SYSTEM(hunt, (write, Queen, queen) (write, tr_transform, at) (read_single, tr_spatial_index, index)
                (read_single, Arena, arena) (random, tr_rng, rng), .after = "follow") {
    const tr_vec2 here = tr_vec3_xy(at->position), to_ship = tr_vec2_sub(arena->ship, here);
    queen->whim += tr_rng_range(rng, -0.2f, 0.2f);
    tr_vec2 wish = tr_vec2_from_angle(queen->whim);
    if (tr_vec2_length(to_ship) < 14 + 10 * arena->fury)
        wish = tr_vec2_add(wish, tr_vec2_scale(tr_vec2_normalize(to_ship), 2));
    if (tr_vec2_length(here) > arena->radius) wish = tr_vec2_scale(tr_vec2_normalize(here), -3);

    tr_search_hit near[4];
    const size_t count = tr_search_circle(tr_search_in(it, index, QUEENS, it.obj), here, 6, near, 4);
    for (size_t i = 0; i < count; i++) {
        const tr_vec2 apart = tr_vec2_sub(here, near[i].position);
        wish = tr_vec2_add(wish, tr_vec2_scale(apart, 9 / (near[i].distance * near[i].distance + 1)));
    }
    steer(at, wish, (1.6f + arena->fury) * it.dt, (4 + 5 * arena->fury) * it.dt);
}
