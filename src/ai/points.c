// Finding the best point. All spots are first scored by the rules that are cheap. Lines of sight are then tested, the
// most promising spot first, until none that is left could win.
#include "ai/ai.h"
#include "ai/spots.h"

#include <stdlib.h>

// Scoring so many spots counts as a ray.
enum { SPOTS_PER_RAY = 16 };

TR_COMPONENT(tr_point_finder);

void tr_find_point(tr_world *w, tr_obj o, tr_vec3 around, float radius, const tr_point_rule *rules, size_t count) {
    tr_point_finder *finder = tr_add(w, o, tr_point_finder);
    if (!finder) return;
    // One that asks again and again keeps its place in the queue.
    if (finder->status != TR_POINT_ASKED) finder->due = tr_tick_count(w);
    finder->around = around;
    finder->radius = radius;
    finder->status = TR_POINT_ASKED;
    tr_point_rule *copies = tr_list_resize(w, &finder->rules, tr_point_rule, count);
    for (size_t i = 0; i < count; i++) copies[i] = rules[i];
}

static bool needs_ray(const tr_point_rule *rule) {
    return rule->test == TR_POINT_SEES || rule->test == TR_POINT_HIDDEN;
}

// Minus infinity leaves a spot out.
static float share_of(const tr_point_rule *rule, float rating) {
    return rule->required && !(rating > 0) ? -INFINITY : rule->weight * rating;
}

// ---- The cheap rules ----

typedef struct rating {
    const tr_point_rule *rule;
    float radius;
    const float *influence; // by spot, or NULL
    tr_rng *rng;
} rating;

static float rate(const rating *r, const tr_ai_spots *spots, tr_ai_way way) {
    const tr_point_rule *rule = r->rule;
    const tr_vec3 point = spots->all.at[way.to].point;
    const float slack = rule->slack > 0 ? rule->slack : r->radius;
    switch (rule->test) {
    case TR_POINT_NEAR: return tr_max(1 - fabsf(tr_vec3_distance(point, rule->point) - rule->distance) / slack, 0);
    case TR_POINT_ABOVE: return tr_clamp((point.y - rule->point.y) / slack, 0, 1);
    case TR_POINT_WALK: return 1 - way.length / r->radius;
    case TR_POINT_INFLUENCE: return r->influence ? r->influence[way.to] : 0;
    case TR_POINT_RANDOM: return tr_rng_float(r->rng);
    default: return 0;
    }
}

static const float *influence_over(const tr_world *w, const tr_ai_spots *spots, tr_name name) {
    const tr_influence_map *map = tr_ai_influence_map(w, name);
    return map && map->stamp == spots->stamp && map->values.count == spots->count ? tr_list_items(w, &map->values)
                                                                                  : NULL;
}

typedef struct scored {
    float score;
    uint32_t rank; // by the walk to it, which settles ties
} scored;

static int by_promise(const void *left, const void *right) {
    const scored *a = left, *b = right;
    if (a->score != b->score) return a->score < b->score ? -1 : 1;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

static void list_candidates(tr_world *w, tr_obj o, tr_point_finder *finder, tr_ai_spots *spots) {
    const float radius = tr_max(finder->radius, 1e-3f);
    tr_ai_flood(spots, finder->around, radius);
    TR_ARRAY(scored) all = {0};
    for (uint32_t i = 0; i < spots->reached.count; i++) {
        const uint32_t node = spots->all.at[spots->reached.at[i].to].node;
        if (!(spots->chart->present.marks[node] & TR_NODE_CLOSED)) tr_array_push(&all, (scored){0, i});
    }
    tr_rng rng = tr_rng_seeded(tr_world_rng(w)->state ^ tr_tick_count(w) << 24 ^ o.index);
    for (size_t k = 0; k < finder->rules.count; k++) {
        const tr_point_rule *rule = tr_list_get(w, &finder->rules, k);
        if (needs_ray(rule)) continue;
        const rating r = {rule, radius, rule->test == TR_POINT_INFLUENCE ? influence_over(w, spots, rule->name) : NULL,
                          &rng};
        for (scored *one = all.at; one < all.at + all.count; one++)
            one->score += share_of(rule, rate(&r, spots, spots->reached.at[one->rank]));
    }
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (isfinite(all.at[i].score)) all.at[count++] = all.at[i];
    if (count > 1) qsort(all.at, count, sizeof *all.at, by_promise);
    tr_point_candidate *candidates = tr_list_resize(w, &finder->candidates, tr_point_candidate, count);
    for (size_t i = 0; i < count; i++)
        candidates[i] =
            (tr_point_candidate){spots->all.at[spots->reached.at[all.at[i].rank].to].point, all.at[i].score};
    tr_array_free(&all);
}

// Gives what it cost, in rays. With no map yet, it stays as it is.
static int64_t begin(tr_world *w, tr_obj o, tr_point_finder *finder) {
    const tr_nav_agent *agent = tr_get(w, o, tr_nav_agent);
    tr_ai_spots *spots = tr_ai_spots_open(w, agent ? agent->map : TR_NO_OBJ);
    if (!spots) return 0;
    list_candidates(w, o, finder, spots);
    const int64_t cost = 1 + (int64_t)(spots->reached.count / SPOTS_PER_RAY);
    tr_ai_spots_close(spots);
    finder->status = TR_POINT_SEARCHING;
    finder->score = -FLT_MAX;
    return cost;
}

// ---- Lines of sight ----

// The most that they can add to a score.
static float hope_of(const tr_point_rule *rules, size_t count) {
    float hope = 0;
    for (size_t i = 0; i < count; i++)
        if (needs_ray(&rules[i])) hope += rules[i].required ? rules[i].weight : tr_max(rules[i].weight, 0);
    return hope;
}

static void try_candidate(const tr_world *w, tr_obj o, tr_point_finder *finder, tr_point_candidate candidate,
                          int64_t *rays) {
    const tr_senses *senses = tr_get(w, o, tr_senses);
    if (!senses) senses = TR_TYPE(tr_senses)->defaults;
    const tr_point_rule *rules = tr_list_items(w, &finder->rules);
    const size_t count = finder->rules.count;
    for (size_t i = 0; i < count; i++) {
        if (!needs_ray(&rules[i])) continue;
        if (!(candidate.score + hope_of(rules + i, count - i) > finder->score)) return;
        const tr_vec3 eye = tr_vec3_add(candidate.point, senses->eye);
        const bool clear = tr_ai_is_clear(w, o, senses, eye, rules[i].point, rules[i].body);
        candidate.score += share_of(&rules[i], clear == (rules[i].test == TR_POINT_SEES));
        --*rays;
    }
    if (candidate.score > finder->score) finder->score = candidate.score, finder->point = candidate.point;
}

static void go_on(tr_world *w, tr_obj o, tr_point_finder *finder, int64_t *rays) {
    const float hope = hope_of(tr_list_items(w, &finder->rules), finder->rules.count);
    const tr_point_candidate *candidates = tr_list_items(w, &finder->candidates);
    size_t left = finder->candidates.count;
    while (left && *rays > 0) {
        if (candidates[left - 1].score + hope > finder->score)
            try_candidate(w, o, finder, candidates[--left], rays);
        else
            left = 0;
    }
    tr_list_resize(w, &finder->candidates, tr_point_candidate, left);
    if (left) return;
    finder->status = finder->score > -FLT_MAX ? TR_POINT_FOUND : TR_POINT_NONE;
    if (finder->status == TR_POINT_NONE) finder->score = 0;
}

TR_SYSTEM(tr_find_points, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "tr_run_behaviors") {
    tr_ai_turns turns = {0};
    tr_each_object (w, o, .type = TR_TYPE(tr_point_finder)) {
        const tr_point_finder *finder = tr_get(w, o, tr_point_finder);
        if (finder->status == TR_POINT_ASKED || finder->status == TR_POINT_SEARCHING)
            tr_array_push(&turns, (tr_ai_turn){finder->due, o});
    }
    tr_ai_sort_turns(&turns);
    int64_t rays = turns.count ? tr_get_single(w, tr_ai_settings)->point_rays : 0;
    if (rays < 1) rays = 1;
    for (size_t i = 0; i < turns.count && rays > 0; i++) {
        tr_point_finder *finder = tr_mut(w, turns.at[i].obj, tr_point_finder);
        if (finder->status == TR_POINT_ASKED) rays -= begin(w, turns.at[i].obj, finder);
        if (finder->status == TR_POINT_SEARCHING) go_on(w, turns.at[i].obj, finder, &rays);
    }
    tr_array_free(&turns);
}
