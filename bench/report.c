// Results as a table for people and as JSON for scripts.
#include "report.h"

#include <inttypes.h>
#include <stdio.h>

void bench_print_table_header(void) {
    printf("Nanoseconds per object; less is faster.\n\n%-18s %9s", "workload", "objects");
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) printf(" %11s", bench_side_name(side));
    putchar('\n');
    fflush(stdout);
}

void bench_print_table_row(const bench_result *result) {
    printf("%-18s %9zu", result->workload->name, result->n);
    for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
        if (bench_applies(result->workload, side)) {
            printf(" %11.3f", result->ns[side]);
        } else {
            printf(" %11s", "-");
        }
    }
    putchar('\n');
    fflush(stdout);
}

void bench_print_json(const bench_result *results, size_t count) {
    putchar('[');
    for (const bench_result *result = results; result < results + count; result++) {
        printf("%s\n  {\"workload\": \"%s\", \"n\": %zu, \"ns\": {", result == results ? "" : ",",
               result->workload->name, result->n);
        const char *separator = "";
        for (bench_side side = 0; side < BENCH_SIDE_COUNT; side++) {
            if (!bench_applies(result->workload, side)) continue;
            printf("%s\"%s\": %.4g", separator, bench_side_name(side), result->ns[side]);
            separator = ", ";
        }
        printf("}}");
    }
    puts("\n]");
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
