// Folders, on POSIX.
#include "platform/folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void tr_paths_free(tr_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) tr_free(paths->at[i]);
    tr_array_free(paths);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool tr_folder_list(const char *folder, tr_paths *paths, tr_error *error) {
    DIR *listing = opendir(folder);
    if (!listing) return tr_error_set(error, folder, 0, 0, "cannot read the folder: %s", strerror(errno));
    size_t first = paths->count;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') tr_array_push(paths, tr_text_format("%s/%s", folder, entry->d_name));
    }
    closedir(listing);
    if (paths->count > first) qsort(paths->at + first, paths->count - first, sizeof *paths->at, compare_paths);
    return true;
}

uint64_t tr_file_identity(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? tr_mix64(file.st_dev + 1) ^ file.st_ino : 0;
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * UINT64_C(1000000000) + (uint64_t)time.tv_nsec;
}

uint64_t tr_file_change_time(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? nanoseconds(file.st_ctim) : 0;
}

uint64_t tr_file_write_time(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? nanoseconds(file.st_mtim) : 0;
}

bool tr_file_remove(const char *path, tr_error *error) {
    return unlink(path) == 0 || errno == ENOENT ||
           tr_error_set(error, path, 0, 0, "cannot delete the file: %s", strerror(errno));
}

uint64_t tr_file_time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

static const char *folder_in(const char *variable) {
    const char *path = getenv(variable);
    return path && path[0] == '/' ? path : NULL;
}

char *tr_folder_for_caches(void) {
    const char *caches = folder_in("XDG_CACHE_HOME"), *home = folder_in("HOME");
    return caches ? tr_text_copy(caches) : home ? tr_text_format("%s/.cache", home) : NULL;
}

char *tr_folder_for_data(void) {
    const char *data = folder_in("XDG_DATA_HOME"), *home = folder_in("HOME");
    return data ? tr_text_copy(data) : home ? tr_text_format("%s/.local/share", home) : NULL;
}

bool tr_folder_make(const char *folder, tr_error *error) {
    char *path = tr_text_format("%s/", folder);
    bool ok = true;
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        const int cause = mkdir(path, 0700) == 0 ? 0 : errno;
        if (cause && !tr_file_is_folder(path))
            ok = tr_error_set(error, path, 0, 0, "cannot make the folder: %s",
                              strerror(cause == EEXIST ? errno : cause));
        *slash = '/';
    }
    tr_free(path);
    return ok;
}

char *tr_folder_make_temporary(tr_error *error) {
    const char *parent = folder_in("TMPDIR");
    if (!parent) parent = "/tmp";
    char *path = tr_text_format("%s/troupe-XXXXXX", parent);
    if (mkdtemp(path)) return path;
    tr_error_set(error, parent, 0, 0, "cannot make a temporary folder: %s", strerror(errno));
    tr_free(path);
    return NULL;
}

void tr_folder_remove(const char *folder) {
    tr_paths files = {0};
    tr_folder_list(folder, &files, NULL);
    for (size_t i = 0; i < files.count; i++) unlink(files.at[i]);
    tr_paths_free(&files);
    rmdir(folder);
}

int tr_folder_lock(const char *folder) {
    if (!tr_folder_make(folder, NULL)) return -1;
    char *path = tr_text_format("%s/lock", folder);
    // Without O_CLOEXEC: a compiler that outlives this process must keep the next build out.
    int lock = open(path, O_RDWR | O_CREAT, 0600);
    tr_free(path);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0) {
        if (errno == EINTR) continue;
        close(lock);
        return -1;
    }
    return lock;
}

void tr_folder_unlock(int lock) {
    flock(lock, LOCK_UN);
    close(lock);
}
