// Printing results.
#ifndef TROUPE_BENCH_REPORT_H
#define TROUPE_BENCH_REPORT_H

#include "measure.h"

/// How many targets held, were missed, and could not be judged.
typedef struct bench_tally {
    int held, missed, unknown;
} bench_tally;

void bench_print_table_header(void);
void bench_print_table_row(const bench_result *result, bench_tally *tally);
void bench_print_table_footer(bench_tally tally);

/// One element of the array, without the punctuation around it.
void bench_print_json_row(const bench_result *result, bool with_targets);

/// Whether all sides computed the same thing. If not, it lists their checksums on standard error.
bool bench_checksums_agree(const bench_result *result);

#endif
