// The workloads and sides that registered themselves.
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>

static bench_workload workloads[BENCH_MAX_WORKLOADS];
static size_t workload_count;

static void refuse(const bench_case *added, const char *cause) {
    fprintf(stderr, "troupe-bench: %s for %s: %s\n", added->workload, bench_side_name(added->side), cause);
    abort();
}

void bench_register(bench_case added) {
    size_t at = 0;
    while (at < workload_count && strcmp(workloads[at].name, added.workload) < 0) at++;
    if (at == workload_count || strcmp(workloads[at].name, added.workload) != 0) {
        if (workload_count == BENCH_MAX_WORKLOADS) refuse(&added, "raise BENCH_MAX_WORKLOADS");
        memmove(&workloads[at + 1], &workloads[at], (workload_count++ - at) * sizeof *workloads);
        workloads[at] = (bench_workload){.name = added.workload};
    }
    if (bench_applies(&workloads[at], added.side)) refuse(&added, "it is registered twice");
    workloads[at].cases[added.side] = added;
}

const bench_workload *bench_workloads(size_t *count) {
    *count = workload_count;
    return workloads;
}

const char *bench_side_name(bench_side side) {
    static const char *const names[BENCH_SIDE_COUNT] = {
        [BENCH_TROUPE] = "troupe",         [BENCH_LIMIT] = "limit",     [BENCH_ENTT_VIEW] = "entt_view",
        [BENCH_ENTT_GROUP] = "entt_group", [BENCH_CLASSIC] = "classic",
    };
    return names[side];
}
