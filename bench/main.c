// The command line of troupe-bench.
#include "measure.h"
#include "report.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_DISAGREE = 1, STATUS_WRONG_CALL = 2 };

// EnTT's default handle has 20 bits of index, one value of which means "none".
enum { MAX_OBJECTS = (1 << 20) - 1, MAX_SIZES = 2 };

typedef struct options {
    const char *only;
    size_t sizes[MAX_SIZES], size_count;
    bool json;
} options;

static void print_workload_names(FILE *out) {
    size_t count;
    const bench_workload *workloads = bench_workloads(&count);
    fputs("Workloads:", out);
    for (size_t i = 0; i < count; i++) fprintf(out, " %s", workloads[i].name);
    fputc('\n', out);
}

static void print_help(void) {
    printf("Usage: troupe-bench [--only NAME] [--n N] [--json]\n\n"
           "Times troupe and its peers on the same work, in nanoseconds per object.\n\n"
           "  --only NAME  run one workload\n"
           "  --n N        use N objects, at most %d, instead of 10000 and 1000000\n"
           "  --json       print [{\"workload\", \"n\", \"ns\": {SIDE: time}}] instead of a table\n"
           "  --help       print this\n\n"
           "Exit status: 0 fine, 1 the sides' checksums differ, 2 a wrong call.\n",
           MAX_OBJECTS);
    print_workload_names(stdout);
}

static const char *parse_workload(const char *name) {
    size_t count;
    const bench_workload *workloads = bench_workloads(&count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(workloads[i].name, name) == 0) return name;
    }
    fprintf(stderr, "troupe-bench: there is no workload '%s'\n", name);
    print_workload_names(stderr);
    exit(STATUS_WRONG_CALL);
}

static size_t parse_size(const char *text) {
    char *end;
    long long n = strtoll(text, &end, 10);
    if (!*end && n >= 1 && n <= MAX_OBJECTS) return (size_t)n;
    fprintf(stderr, "troupe-bench: --n takes a whole number from 1 to %d, not '%s'\n", MAX_OBJECTS, text);
    exit(STATUS_WRONG_CALL);
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"only", required_argument, NULL, 'o'},
        {"n", required_argument, NULL, 'n'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    options chosen = {.sizes = {10000, 1000000}, .size_count = MAX_SIZES};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'o': chosen.only = parse_workload(optarg); break;
        case 'n': chosen.sizes[0] = parse_size(optarg), chosen.size_count = 1; break;
        case 'j': chosen.json = true; break;
        case 'h': print_help(); exit(0);
        default: fputs("Try troupe-bench --help\n", stderr); exit(STATUS_WRONG_CALL);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "troupe-bench: unexpected '%s'; to run one workload, use --only NAME\n", argv[optind]);
        exit(STATUS_WRONG_CALL);
    }
    return chosen;
}

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    size_t workload_count, result_count = 0;
    const bench_workload *workloads = bench_workloads(&workload_count);
    static bench_result results[BENCH_MAX_WORKLOADS * MAX_SIZES];
    bool agree = true;

    if (!chosen.json) bench_print_table_header();
    for (const bench_workload *workload = workloads; workload < workloads + workload_count; workload++) {
        if (chosen.only && strcmp(workload->name, chosen.only) != 0) continue;
        for (size_t i = 0; i < chosen.size_count; i++) {
            bench_result *result = &results[result_count++];
            *result = bench_measure(workload, chosen.sizes[i]);
            if (!chosen.json) bench_print_table_row(result);
            agree = bench_checksums_agree(result) && agree;
        }
    }
    if (chosen.json) bench_print_json(results, result_count);
    return agree ? 0 : STATUS_DISAGREE;
}
