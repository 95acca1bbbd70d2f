// Folders: listing, making and locking them.
#ifndef TROUPE_PLATFORM_FOLDER_H
#define TROUPE_PLATFORM_FOLDER_H

#include "base/array.h"

/// Paths, each from tr_alloc. All zero is empty.
typedef TR_ARRAY(char *) tr_paths;

void tr_paths_free(tr_paths *paths);

/// Appends the path of everything in `folder` whose name does not start with a dot, in byte order.
bool tr_folder_list(const char *folder, tr_paths *paths, tr_error *error);

/// A number that every path to one file or folder shares, or zero if there is none.
uint64_t tr_file_identity(const char *path);

/// When a file last changed, and the time now, in nanoseconds on one clock. Unlike the time that a file shows, this
/// cannot be set. Zero if there is no such file.
uint64_t tr_file_change_time(const char *path);
uint64_t tr_file_time_now(void);

/// When a file was last written, as it shows it: in nanoseconds since 1970. Zero if there is no such file.
uint64_t tr_file_write_time(const char *path);

/// Removes a file. That there is none is no failure.
bool tr_file_remove(const char *path, tr_error *error);

/// Where the user's programs keep what they can make again, or NULL if there is no such place. Free it with tr_free.
char *tr_folder_for_caches(void);

/// The same for what they cannot.
char *tr_folder_for_data(void);

/// Makes `folder`, which is absolute, and those above it, where they are missing.
bool tr_folder_make(const char *folder, tr_error *error);

/// Makes a fresh folder that only this user can enter, or gives NULL and an error. Free the path with tr_free.
char *tr_folder_make_temporary(tr_error *error);

/// Removes a folder that holds only files.
void tr_folder_remove(const char *folder);

/// Makes `folder` and those above it, and waits until no other process holds it. Gives the lock, or a negative number
/// if the folder cannot be written. Should this process die, the lock lasts until the programs it started have ended.
int tr_folder_lock(const char *folder);
void tr_folder_unlock(int lock);

#endif
