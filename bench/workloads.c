// The list of workloads, with what troupe has to reach on each.
#include "workloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_SIZES .sizes = {10000, 1000000}
#define ENTT BENCH_ENTT_VIEW
#define FASTER(times, side, ...) {BENCH_FASTER, times, .rival = side, __VA_ARGS__}
#define WITHIN(times, side, ...) {BENCH_WITHIN, times, .rival = side, __VA_ARGS__}
#define HUGE_SIZES .sizes = {100000, 1000000, 10000000}, .scale = true
#define FLAT {WITHIN(2, BENCH_BASELINE), WITHIN(2, BENCH_BASELINE, .bytes = true)}, .sizes = {1000000}, .scale = true
#define AT_MOST(...) {BENCH_AT_MOST, .goal = __VA_ARGS__}

static bench_workload workloads[] = {
    {"iterate2", {WITHIN(1.15, BENCH_LIMIT)}, USUAL_SIZES},
    {"mixed7", {WITHIN(1.2, BENCH_LIMIT)}, USUAL_SIZES},
    {"fragmented", {FASTER(2, ENTT)}, USUAL_SIZES},
    {"create", {FASTER(1.5, ENTT)}, USUAL_SIZES},
    {"create_stepwise", USUAL_SIZES},
    {"bulk_create", {FASTER(4, ENTT)}, USUAL_SIZES},
    {"destroy", {FASTER(3, ENTT)}, USUAL_SIZES},
    {"add_remove", {FASTER(1.5, BENCH_CLASSIC)}, USUAL_SIZES},
    {"add_remove_sparse", {FASTER(1, ENTT, .large_goal = 0.6)}, USUAL_SIZES},
    {"random_get", {FASTER(1, ENTT, .large_goal = 0.6)}, USUAL_SIZES},
    {"hooks", {FASTER(4, BENCH_CLASSIC, .large_goal = 8)}, USUAL_SIZES, .may_trail_flecs = true},
    {"hierarchy_all", {WITHIN(1.2, BENCH_LIMIT)}, USUAL_SIZES},
    {"hierarchy_1pct", {FASTER(1.2, ENTT, .large_goal = 2)}, USUAL_SIZES},
    {"save_all", {WITHIN(1.25, BENCH_LIMIT)}, USUAL_SIZES},
    {"restore_all", {FASTER(12, ENTT)}, USUAL_SIZES},
    {"save_1pct", {FASTER(8, BENCH_LIMIT)}, USUAL_SIZES},
    {"restore_1pct", {FASTER(8, BENCH_LIMIT)}, USUAL_SIZES},
    {"json_save", {FASTER(3, BENCH_FLECS)}, .sizes = {100000}},
    {"json_load", {FASTER(5, BENCH_FLECS)}, .sizes = {100000}},
    {"prefab_spawn", {WITHIN(2, BENCH_BASELINE)}, USUAL_SIZES},
    {"game_save", {AT_MOST(500)}, .sizes = {100000, 1000000}},
    {"game_load", {AT_MOST(500)}, .sizes = {100000, 1000000}},
    {"memory", {AT_MOST(60, .bytes = true)}, .sizes = {1000000}, .weighed = true},
    {"empty_world", {AT_MOST(100000), AT_MOST(65536, .bytes = true)}, .sizes = {1}, .single = true, .weighed = true},
    {"threads", {FASTER(0.95, BENCH_BASELINE, .large_goal = 1.8)}, .sizes = {1000, 100000}},

    {"scale_sweep", HUGE_SIZES, .like = "iterate2"},
    {"scale_memory", {AT_MOST(60, .bytes = true)}, HUGE_SIZES, .like = "memory", .weighed = true},
    {"scale_destroy", HUGE_SIZES, .like = "destroy"},
    {"scale_hierarchy", HUGE_SIZES, .like = "hierarchy_all"},
    {"scale_rewind", HUGE_SIZES, .like = "restore_1pct"},
    {"scale_children", FLAT, .weighed = true},
    {"scale_depth", FLAT, .weighed = true},
    // These come last, because the types that they load stay for good.
    {"scale_types", FLAT, .weighed = true},
    {"scale_sets", FLAT, .weighed = true},
    {"scale_systems", {WITHIN(2, BENCH_BASELINE)}, .sizes = {1000000}, .scale = true},
};

enum { WORKLOAD_COUNT = sizeof workloads / sizeof *workloads };

const bench_workload *bench_workloads(size_t *count) {
    *count = WORKLOAD_COUNT;
    return workloads;
}

const bench_workload *bench_find_workload(const char *name) {
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        if (strcmp(workloads[i].name, name) == 0) return &workloads[i];
    }
    return NULL;
}

void bench_register(bench_case added) {
    const bench_workload *found = bench_find_workload(added.workload);
    if (!found || bench_applies(found, added.side)) {
        fprintf(stderr, "troupe-bench: %s for %s %s\n", added.workload, bench_side_name(added.side),
                found ? "is registered twice" : "is not in workloads.c");
        abort();
    }
    for (bench_workload *workload = workloads; workload < workloads + WORKLOAD_COUNT; workload++) {
        bool borrows = added.side == BENCH_TROUPE && workload->like && strcmp(workload->like, added.workload) == 0;
        if (workload == found || borrows) workload->cases[added.side] = added;
    }
}

const char *bench_side_name(bench_side side) {
    static const char *const names[BENCH_SIDE_COUNT] = {
        [BENCH_TROUPE] = "troupe",         [BENCH_LIMIT] = "limit",     [BENCH_ENTT_VIEW] = "entt_view",
        [BENCH_ENTT_GROUP] = "entt_group", [BENCH_CLASSIC] = "classic", [BENCH_FLECS] = "flecs",
        [BENCH_BASELINE] = "baseline",
    };
    return names[side];
}
