// Printing results.
#ifndef TROUPE_BENCH_REPORT_H
#define TROUPE_BENCH_REPORT_H

#include "measure.h"

void bench_print_table_header(void);
void bench_print_table_row(const bench_result *result);
void bench_print_json(const bench_result *results, size_t count);

/// Whether all sides computed the same thing. If not, it lists their checksums on standard error.
bool bench_checksums_agree(const bench_result *result);

#endif
