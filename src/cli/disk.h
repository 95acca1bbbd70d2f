// Paths, whole files and folders, for the commands that make a folder: `new` and `pack`.
#ifndef TROUPE_CLI_DISK_H
#define TROUPE_CLI_DISK_H

#include "cli/texts.h"

#include <troupe/unstable/file.h>

#include <limits.h>
#include <stdio.h>

// ---- Paths ----

/// Stores where `path` leads from `folder`, with no `.` or `..` left. NULL is the working folder, and any other is
/// absolute. Gives false and an error if the result is too long.
bool path_resolve(char out[PATH_MAX], const char *folder, const char *path, tr_error *error);

/// The same for a path from the command line, but with links resolved if it exists.
bool path_locate(char out[PATH_MAX], const char *path, tr_error *error);

/// Stores the folder that holds an absolute path, which may be `out` itself.
void path_parent(char out[PATH_MAX], const char *path);

/// The way from `folder` down to `path`: "" if they are the same, and NULL if it lies elsewhere.
const char *path_within(const char *folder, const char *path);

// ---- Files ----

/// Fills `error` with "cannot ACTION" and what errno says, and gives false.
bool disk_failed(tr_error *error, const char *path, const char *action);

/// The limit for tr_file_load where any size will do.
#define ANY_SIZE (SIZE_MAX / 2)

/// Opens a file that must not exist yet, and closes it. The second gives whether all of it was written.
FILE *create_file(const char *path, tr_error *error);
bool close_file(FILE *file, const char *path, tr_error *error);

/// Each makes a file that must not exist yet.
bool write_file(const char *path, const void *bytes, size_t size, tr_error *error);
bool copy_file(const char *from, const char *to, tr_error *error);

// ---- Folders ----

/// Adds the path of everything in a folder, hidden or not, in the order of their names.
bool list_folder(const char *folder, texts *paths, tr_error *error);

/// Makes the folders that lead to the absolute `path`, and adds those that were missing to `made` unless it is NULL.
bool make_parents(const char *path, texts *made, tr_error *error);

/// Removes the listed files and empty folders, the last first.
void remove_made(const texts *made);

/// Removes a folder with all that it holds, and follows no link.
void remove_tree(const char *folder);

#endif
