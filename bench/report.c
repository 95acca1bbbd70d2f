// Results as a table for people and as JSON for scripts.
#include "report.h"

#include "verdict.h"

#include <inttypes.h>
#include <stdio.h>

void bench_print_table_header(void) {
    printf("Nanoseconds per object; less is faster. \"2x EnTT\" is twice as fast as EnTT's faster side.\n\n%-19s %8s",
           "workload", "objects");
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) printf(" %10s", bench_side_name(side));
    puts("  reach");
}

static void print_table_line(const bench_result *result, bool bytes, bench_tally *tally) {
    printf("%-19s %8zu", bytes ? "  bytes" : result->workload->name, result->n);
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        double figure = bytes ? result->bytes[side] : result->ns[side];
        if (bench_applies(result->workload, side)) {
            printf(" %10.*f", (figure < 1) + (figure < 10) + (figure < 100), figure);
        } else {
            printf(" %10s", "-");
        }
    }

    bench_verdict verdicts[BENCH_MAX_VERDICTS];
    const char *separator = "  ";
    for (size_t i = 0, count = bench_judge(result, verdicts); i < count; i++) {
        const bench_verdict *verdict = &verdicts[i];
        if (verdict->bytes != bytes) continue;
        if (!verdict->reached[0]) {
            printf("%snot measured: %s", separator, verdict->goal);
            tally->unknown++;
        } else {
            printf("%s%s %s (%s)", separator, verdict->holds ? "holds" : "MISSES", verdict->goal, verdict->reached);
            *(verdict->holds ? &tally->held : &tally->missed) += 1;
        }
        separator = "; ";
    }
    putchar('\n');
}

void bench_print_table_row(const bench_result *result, bench_tally *tally) {
    print_table_line(result, false, tally);
    if (result->workload->weighed) print_table_line(result, true, tally);
}

void bench_print_table_footer(bench_tally tally) {
    printf("\nTargets: %d held, %d missed, %d not measured.\n", tally.held, tally.missed, tally.unknown);
}

static void print_json_figures(const bench_workload *workload, const char *key, const double *figures) {
    printf(", \"%s\": {", key);
    const char *separator = "";
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!bench_applies(workload, side)) continue;
        printf("%s\"%s\": %.4g", separator, bench_side_name(side), figures[side]);
        separator = ", ";
    }
    putchar('}');
}

static void print_json_targets(const bench_result *result) {
    bench_verdict verdicts[BENCH_MAX_VERDICTS];
    printf(", \"targets\": [");
    for (size_t i = 0, count = bench_judge(result, verdicts); i < count; i++) {
        const bench_verdict *verdict = &verdicts[i];
        printf("%s{\"of\": \"%s\", \"goal\": \"%s\"", i ? ", " : "", verdict->bytes ? "bytes" : "ns", verdict->goal);
        if (verdict->reached[0]) {
            printf(", \"reached\": \"%s\", \"holds\": %s", verdict->reached, verdict->holds ? "true" : "false");
        }
        putchar('}');
    }
    putchar(']');
}

void bench_print_json_row(const bench_result *result, bool with_targets) {
    printf("{\"workload\": \"%s\", \"n\": %zu", result->workload->name, result->n);
    print_json_figures(result->workload, "ns", result->ns);
    if (result->workload->weighed) print_json_figures(result->workload, "bytes", result->bytes);
    if (with_targets) print_json_targets(result);
    putchar('}');
}

bool bench_checksums_agree(const bench_result *result) {
    const uint64_t *first = NULL;
    bool agree = true;
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!bench_applies(result->workload, side)) continue;
        if (!first) first = &result->checksums[side];
        agree = agree && result->checksums[side] == *first;
    }
    if (agree) return true;

    fprintf(stderr, "troupe-bench: the sides of %s disagree at %zu objects:\n", result->workload->name, result->n);
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (!bench_applies(result->workload, side)) continue;
        fprintf(stderr, "  %-11s %016" PRIx64 "\n", bench_side_name(side), result->checksums[side]);
    }
    return false;
}
