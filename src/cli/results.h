// What `run`, `replay` and `diff` leave behind: files after the last tick, and their findings in JSON.
#ifndef TROUPE_CLI_RESULTS_H
#define TROUPE_CLI_RESULTS_H

#include <troupe/troupe.h>
#include <troupe/unstable/app.h>
#include <troupe/unstable/diff.h>

#include <stdio.h>

/// The choices of --log, in the order of tr_log_level.
extern const char *const log_levels[];

/// The words for a tr_recording_ending.
extern const char *const recording_endings[];

/// Whether these can be written, and nothing of another kind would be lost. Each may be NULL.
bool check_files(const char *recording, const char *save, const char *screenshot, tr_error *error);

bool write_files(tr_app *app, const char *save, const char *screenshot, tr_error *error);

void print_milliseconds(FILE *to, double milliseconds);

/// The summary is an object, to which the caller may add members between these.
void begin_summary(FILE *to, tr_app *app);
bool end_summary(FILE *to, tr_error *error);

/// One difference as an object, and all as the members `total` and `differences` of an object that has begun.
void print_difference_json(FILE *to, const tr_difference *difference);
void print_differences_json(FILE *to, const tr_diff *diff);

#endif
