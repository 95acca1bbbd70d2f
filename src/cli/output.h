// Checking where results will go, before the work that a bad place would waste, and that they got there.
#ifndef TROUPE_CLI_OUTPUT_H
#define TROUPE_CLI_OUTPUT_H

#include <troupe/troupe.h>

/// Whether a file could be written at `path`. Each of these takes NULL as no file, and changes nothing.
bool check_output(const char *path, tr_error *error);

/// Also refuses a name that promises another format than PNG.
bool check_picture_output(const char *path, tr_error *error);

/// Also refuses to replace what a saved scene cannot stand in for: a Tiled map, or a file with comments.
bool check_scene_output(const char *path, tr_error *error);

/// Flushes standard output, or what stands for it, and gives whether all of it was written.
bool finish_output(FILE *to, tr_error *error);

#endif
