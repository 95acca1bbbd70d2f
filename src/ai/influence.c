// Influence maps. A renewal adds up its sources over several ticks, out of sight, and then replaces the values at once.
#include "ai/ai.h"
#include "ai/spots.h"
#include "base/hash.h"

// What has faded to this is gone, so that a map at rest changes no more.
static const float FAINTEST = 1e-4f;

TR_COMPONENT(tr_influence_map, .multiple = true);
TR_COMPONENT(tr_influence, .needs = TR_TYPES(tr_transform), .multiple = true);

const tr_influence_map *tr_ai_influence_map(const tr_world *w, tr_name name) {
    tr_each_object (w, o, .type = TR_TYPE(tr_influence_map))
        tr_each (w, o, tr_influence_map, map)
            if (tr_name_same(map->name, name) && tr_enabled(w, o, map)) return map;
    return NULL;
}

float(tr_influence_at)(const tr_world *w, const char *name, tr_vec3 point) {
    const tr_influence_map *map = tr_ai_influence_map(w, tr_name_hash(name));
    tr_ai_spots *spots = map ? tr_ai_spots_open(w, map->map) : NULL;
    if (!spots) return 0;
    const float *value = map->stamp == spots->stamp ? tr_list_get(w, &map->values, tr_ai_spot_at(spots, point)) : NULL;
    tr_ai_spots_close(spots);
    return value ? *value : 0;
}

// Its spots, with a value for each. If they have changed, it starts from nothing.
static tr_ai_spots *open_fitted(tr_world *w, tr_influence_map *map) {
    tr_ai_spots *spots = tr_ai_spots_open(w, map->map);
    if (!spots) return NULL;
    if (map->stamp == spots->stamp && map->values.count == spots->count && map->sums.count == spots->count)
        return spots;
    tr_list_resize(w, &map->values, float, 0);
    tr_list_resize(w, &map->sums, float, 0);
    tr_list_resize(w, &map->values, float, spots->count);
    tr_list_resize(w, &map->sums, float, spots->count);
    map->stamp = spots->stamp;
    map->next = 0;
    return spots;
}

// Gives over how many spots.
static int64_t spread(tr_world *w, tr_influence_map *map, tr_ai_spots *spots, tr_vec3 from, float strength,
                      float radius) {
    if (!(strength > 0 && strength <= 1e9f && radius > 0)) return 0;
    tr_ai_flood(spots, from, radius);
    for (const tr_ai_way *way = spots->reached.at; way < spots->reached.at + spots->reached.count; way++)
        *tr_list_mut(w, &map->sums, way->to) += strength * (1 - way->length / radius);
    return (int64_t)spots->reached.count;
}

void tr_add_influence(tr_world *w, const char *name, tr_vec3 point, float strength, float radius) {
    const tr_name wanted = tr_name_hash(name);
    tr_each_object (w, o, .type = TR_TYPE(tr_influence_map))
        tr_each_mut (w, o, tr_influence_map, map) {
            const bool takes = tr_name_same(map->name, wanted) && tr_enabled(w, o, map);
            tr_ai_spots *spots = takes ? open_fitted(w, map) : NULL;
            if (!spots) continue;
            spread(w, map, spots, point, strength, radius);
            tr_ai_spots_close(spots);
        }
}

// Sources go by the indices of their objects, so that none is missed or counted twice as others come and go. Gives
// whether all have had their turn.
static bool add_sources(tr_world *w, tr_influence_map *map, tr_ai_spots *spots) {
    tr_ai_turns turns = {0};
    tr_each_object (w, o, .type = TR_TYPE(tr_influence))
        if (o.index >= map->next) tr_array_push(&turns, (tr_ai_turn){0, o});
    tr_ai_sort_turns(&turns);
    int64_t budget = tr_get_single(w, tr_ai_settings)->influence_spots;
    size_t done = 0;
    for (; done < turns.count && (budget > 0 || done == 0); done++) {
        const tr_obj o = turns.at[done].obj;
        tr_each (w, o, tr_influence, source)
            if (tr_name_same(source->name, map->name) && tr_enabled(w, o, source))
                budget -= spread(w, map, spots, tr_world_position(w, o), source->strength, source->radius);
        map->next = o.index + 1;
    }
    const bool finished = done == turns.count;
    tr_array_free(&turns);
    return finished;
}

static void publish(tr_world *w, tr_influence_map *map) {
    const float seconds = (float)(tr_tick_count(w) - map->renewed) * tr_dt(w);
    const float kept = map->half_life > 0 ? tr_exp2(-seconds / map->half_life) : 0;
    const float *values = tr_list_items(w, &map->values), *sums = tr_list_items(w, &map->sums);
    for (size_t i = 0; i < map->values.count; i++) {
        if (values[i] == 0 && sums[i] == 0) continue;
        const float left = values[i] * kept;
        *tr_list_mut(w, &map->values, i) = tr_max(sums[i], left > FAINTEST ? left : 0);
        if (sums[i] != 0) *tr_list_mut(w, &map->sums, i) = 0;
    }
    map->renewed = tr_tick_count(w);
    map->next = 0;
}

TR_SYSTEM(tr_spread_influence, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "tr_perceive") {
    tr_each_object (w, o, .type = TR_TYPE(tr_influence_map))
        tr_each_mut (w, o, tr_influence_map, map) {
            const bool due = !map->stamp || it.tick >= map->renewed + tr_ai_ticks(w, map->interval);
            tr_ai_spots *spots = (due || map->next) && tr_enabled(w, o, map) ? open_fitted(w, map) : NULL;
            if (!spots) continue;
            if (add_sources(w, map, spots)) publish(w, map);
            tr_ai_spots_close(spots);
        }
}
