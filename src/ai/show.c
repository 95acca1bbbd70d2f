// Debug lines for what a character knows and wants.
#include "ai/ai.h"
#include "ai/spots.h"

#include <troupe/behavior.h>

static void show_senses(const tr_world *w, tr_obj o, const tr_senses *senses) {
    const tr_vec3 eye = tr_vec3_add(tr_world_position(w, o), senses->eye);
    tr_debug_line(w, eye, tr_vec3_add(eye, tr_ai_facing(w, o, senses)), tr_rgb(1, 1, 1));
    for (size_t i = 0; i < senses->percepts.count; i++) {
        const tr_percept *percept = tr_list_get(w, &senses->percepts, i);
        tr_color color = percept->visible ? tr_rgb(0.2f, 1, 0.3f) : tr_rgb(0.6f, 0.6f, 0.6f);
        tr_each (w, o, tr_targeting, targeting)
            if (percept->obj.index && tr_same(targeting->target, percept->obj)) color = tr_rgb(1, 0.2f, 0.2f);
        tr_debug_line(w, eye, tr_vec3_add(percept->position, percept->offset), color);
    }
}

// A post on each spot, as tall as its value.
static void show_influence(const tr_world *w, const tr_influence_map *map) {
    tr_ai_spots *spots = tr_ai_spots_open(w, map->map);
    if (!spots) return;
    const float *values = tr_list_items(w, &map->values);
    for (size_t i = 0; map->stamp == spots->stamp && i < map->values.count && i < spots->count; i++) {
        const tr_vec3 foot = spots->all.at[i].point;
        if (values[i] > 0) tr_debug_line(w, foot, tr_v3(foot.x, foot.y + values[i], foot.z), tr_rgb(1, 0.6f, 0.1f));
    }
    tr_ai_spots_close(spots);
}

void tr_ai_show(const tr_world *w, tr_obj o) {
    const tr_senses *senses = tr_get(w, o, tr_senses);
    const tr_point_finder *finder = tr_get(w, o, tr_point_finder);
    const tr_behavior *behavior = tr_get(w, o, tr_behavior);
    if (senses) show_senses(w, o, senses);
    if (finder && finder->status == TR_POINT_FOUND)
        tr_debug_box(w, finder->point, tr_v3(0.4f, 0.4f, 0.4f), tr_rgb(0.2f, 0.8f, 1));
    if (behavior && behavior->doing.hash)
        tr_debug_text(w, tr_world_position(w, o), tr_rgb(1, 1, 1), "%s", tr_name_text(behavior->doing));
    tr_each (w, o, tr_influence_map, map) show_influence(w, map);
}
