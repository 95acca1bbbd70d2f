// Whether troupe reached its targets, and by how much.
#include "verdict.h"

#include <math.h>
#include <stdio.h>

// Zero if the rival is not built in. A sanitizer's heap also weighs zero.
static double figure_of_rival(const bench_result *result, const double *figures, bench_side rival) {
    if (!bench_applies(result->workload, rival)) return 0;
    bool grouped = rival == BENCH_ENTT_VIEW && bench_applies(result->workload, BENCH_ENTT_GROUP);
    return grouped ? fmin(figures[rival], figures[BENCH_ENTT_GROUP]) : figures[rival];
}

// A size from --n takes the goal of whichever usual size it is nearer to, by ratio.
static double goal_at(const bench_result *result, const bench_target *target) {
    const size_t *sizes = result->workload->sizes;
    return target->large_goal > 0 && result->n * result->n > sizes[0] * sizes[1] ? target->large_goal : target->goal;
}

static bench_verdict judge(const bench_result *result, const bench_target *target) {
    const double *figures = target->bytes ? result->bytes : result->ns;
    const double own = figures[BENCH_TROUPE], goal = goal_at(result, target);
    bench_verdict verdict = {.bytes = target->bytes};

    if (target->relation == BENCH_AT_MOST) {
        const char *unit = target->bytes ? "bytes" : "ns";
        snprintf(verdict.goal, sizeof verdict.goal, "at most %g %s", goal, unit);
        if (own > 0) snprintf(verdict.reached, sizeof verdict.reached, "%.*f", own < 100, own);
        verdict.holds = own > 0 && own <= goal;
        return verdict;
    }

    const bool within = target->relation == BENCH_WITHIN;
    const char *name = target->rival == BENCH_ENTT_VIEW ? "EnTT" : bench_side_name(target->rival);
    snprintf(verdict.goal, sizeof verdict.goal, within ? "within %gx of %s" : "%gx %s", goal, name);
    const double rival = figure_of_rival(result, figures, target->rival);
    if (own <= 0 || rival <= 0) return verdict;
    const double ratio = within ? own / rival : rival / own;
    snprintf(verdict.reached, sizeof verdict.reached, "%.*fx", (ratio < 10) + (ratio < 100), ratio);
    verdict.holds = within ? ratio <= goal : ratio >= goal;
    return verdict;
}

size_t bench_judge(const bench_result *result, bench_verdict verdicts[BENCH_MAX_VERDICTS]) {
    const bench_workload *workload = result->workload;
    bool against_flecs = bench_applies(workload, BENCH_FLECS) && !workload->may_trail_flecs;
    size_t count = 0;
    for (; count < BENCH_MAX_TARGETS && workload->targets[count].relation != BENCH_NO_TARGET; count++) {
        verdicts[count] = judge(result, &workload->targets[count]);
        if (workload->targets[count].rival == BENCH_FLECS) against_flecs = false;
    }
    if (against_flecs) verdicts[count++] = judge(result, &(bench_target){BENCH_FASTER, 1, .rival = BENCH_FLECS});
    return count;
}
