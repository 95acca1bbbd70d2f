// Bodies in a world: their components, the system that moves them, and the queries.
#include "spatial/overlap.h"
#include "world/modules.h"

TR_COMPONENT(tr_body, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(tr_collider, .needs = TR_TYPES(tr_transform), .multiple = true);
TR_COMPONENT(tr_trigger, .needs = TR_TYPES(tr_transform), .multiple = true);

// ---- The system ----

#define MODULE "bodies"

// Kept with the world only so that a tick need not allocate. It holds no state.
typedef struct workspace {
    tr_survey survey;
    tr_overlaps overlaps;
} workspace;

static void free_workspace(void *data) {
    workspace *space = data;
    tr_survey_free(&space->survey);
    tr_overlaps_free(&space->overlaps);
    tr_free(space);
}

static workspace *workspace_of(tr_world *w) {
    return tr_world_scratch(w, MODULE, sizeof(workspace), free_workspace);
}

// From the body's parent, since what moves both has moved the body already.
static tr_vec2 place_of_ground(const tr_world *w, tr_obj o, tr_obj ground) {
    if (!tr_alive(w, ground)) return tr_v2(0, 0);
    tr_vec3 place = tr_vec3_sub(tr_world_position(w, ground), tr_world_position(w, tr_parent(w, o)));
    return tr_v2(place.x, place.y);
}

static void move_body(tr_world *w, tr_obj o, workspace *space, float dt) {
    tr_body *body = tr_mut(w, o, tr_body);
    tr_vec3 from = tr_world_position(w, o);
    tr_probe probe;
    if (!tr_probe_begin(&probe, &space->survey, o, body, from)) return;

    tr_vec2 carried = tr_v2(0, 0);
    if (tr_alive(w, body->ground) && tr_same(body->ground_from, tr_parent(w, o)))
        carried = tr_vec2_sub(place_of_ground(w, o, body->ground), body->ground_at);
    tr_path *path = &space->overlaps.path;
    size_t first = path->count;
    tr_move(&probe, body, (tr_point){carried.x, carried.y}, dt, path);
    body->ground_at = place_of_ground(w, o, body->ground);
    body->ground_from = tr_parent(w, o);
    tr_array_push(&space->overlaps.sensors,
                  (tr_sensor){o, body->layers, body->senses, probe.size, first, path->count - first});

    tr_vec3 to = tr_v3((float)(probe.at.x - body->box.x), (float)(probe.at.y - body->box.y), from.z);
    if (to.x != from.x || to.y != from.y) tr_set_world_position(w, o, to);
}

TR_SYSTEM(tr_move_bodies, (world, tr_world, w), .phase = TR_PHASE_PHYSICS) {
    workspace *space = workspace_of(w);
    bool surveyed = false;
    tr_each_object (w, o, .type = TR_TYPE(tr_body)) {
        if (!surveyed) tr_survey_take(&space->survey, w, NULL);
        surveyed = true;
        move_body(w, o, space, it.dt);
    }
    tr_overlaps_report(&space->overlaps, w, &space->survey);
}

// ---- Queries ----

tr_rect tr_body_bounds(const tr_world *w, tr_obj o) {
    const tr_body *body = tr_get(w, o, tr_body);
    if (!body) return tr_rect_of(0, 0, 0, 0);
    tr_vec3 origin = tr_world_position(w, o);
    return tr_rect_of(origin.x + body->box.x, origin.y + body->box.y, body->box.width, body->box.height);
}

tr_terrain tr_terrain_at(const tr_world *w, tr_vec2 point, uint32_t layers) {
    tr_bounds area = {point.x, point.y, point.x, point.y};
    tr_survey survey = {0};
    tr_survey_take(&survey, w, &area);
    tr_survey_find_terrain(&survey, area, layers, TR_NO_OBJ);
    tr_terrain terrain = TR_TERRAIN_EMPTY;
    for (size_t i = 0; i < survey.found.count && terrain != TR_TERRAIN_SOLID; i++) {
        const tr_piece *piece = &survey.found.at[i];
        if (tr_piece_depth(piece, (tr_point){point.x, point.y}) < 0) continue;
        if (piece->solid)
            terrain = piece->normal.y != 0 && !piece->slice ? TR_TERRAIN_SLOPE : TR_TERRAIN_SOLID;
        else if (terrain != TR_TERRAIN_SLOPE && piece->ladder)
            terrain = TR_TERRAIN_LADDER;
        else if (terrain == TR_TERRAIN_EMPTY && piece->platform)
            terrain = TR_TERRAIN_ONE_WAY;
    }
    tr_survey_free(&survey);
    return terrain;
}

bool tr_ground_ahead(const tr_world *w, tr_obj o, float distance) {
    const tr_body *body = tr_get(w, o, tr_body);
    tr_survey survey = {0};
    tr_probe probe;
    if (!body || !tr_probe_begin(&probe, &survey, o, body, tr_world_position(w, o))) return false;

    // Its front is over a drop exactly when walking its own width further would take its back off the edge.
    double walk = signbit(distance) ? distance - probe.size.x : distance + probe.size.x;
    tr_bounds area = tr_bounds_grow(tr_bounds_at(probe.at, probe.size), fabs(walk) + 1);
    area.bottom = -INFINITY;
    area.top = INFINITY;
    tr_survey_take(&survey, w, &area);
    bool lasts = tr_ground_lasts(&probe, body, walk);
    tr_survey_free(&survey);
    return lasts;
}
