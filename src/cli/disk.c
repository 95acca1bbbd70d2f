// Paths, files and folders, on POSIX.
#define _GNU_SOURCE // NOLINT: for nftw
#include "cli/disk.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- Paths ----

bool path_resolve(char out[PATH_MAX], const char *folder, const char *path, tr_error *error) {
    char working[PATH_MAX];
    if (*path == '/') folder = "/";
    if (!folder && !(folder = getcwd(working, sizeof working))) return disk_failed(error, ".", "find this folder");
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    memmove(out, folder, length);
    for (const char *name = path; *(name += strspn(name, "/"));) {
        const size_t size = strcspn(name, "/");
        if (size == 2 && starts_with(name, "..")) {
            while (length > 0 && out[--length] != '/') continue;
        } else if (size != 1 || *name != '.') {
            if (length + 1 + size >= PATH_MAX)
                return tr_error_set(error, path, 0, 0, "this path passes the limit of %d bytes", PATH_MAX - 1);
            out[length++] = '/';
            memcpy(out + length, name, size);
            length += size;
        }
        name += size;
    }
    if (length == 0) out[length++] = '/';
    out[length] = '\0';
    return true;
}

bool path_locate(char out[PATH_MAX], const char *path, tr_error *error) {
    return realpath(path, out) || path_resolve(out, NULL, path, error);
}

void path_parent(char out[PATH_MAX], const char *path) {
    path_resolve(out, path, "..", NULL);
}

const char *path_within(const char *folder, const char *path) {
    if (strcmp(folder, "/") == 0) return path + 1;
    if (!starts_with(path, folder)) return NULL;
    const char *rest = path + strlen(folder);
    return *rest == '/' ? rest + 1 : *rest ? NULL : rest;
}

// ---- Files ----

bool disk_failed(tr_error *error, const char *path, const char *action) {
    return tr_error_set(error, path, 0, 0, "cannot %s: %s", action, strerror(errno));
}

FILE *create_file(const char *path, tr_error *error) {
    FILE *file = fopen(path, "wbx");
    if (!file) disk_failed(error, path, "write it");
    return file;
}

bool close_file(FILE *file, const char *path, tr_error *error) {
    const bool written = !ferror(file);
    return (fclose(file) == 0 && written) || disk_failed(error, path, "write it");
}

bool write_file(const char *path, const void *bytes, size_t size, tr_error *error) {
    FILE *file = create_file(path, error);
    if (file) fwrite(bytes, 1, size, file);
    return file && close_file(file, path, error);
}

bool copy_file(const char *from, const char *to, tr_error *error) {
    FILE *source = fopen(from, "rb");
    if (!source) return disk_failed(error, from, "read it");
    FILE *copy = create_file(to, error);
    char block[1 << 16];
    while (copy && !feof(source) && !ferror(source) && !ferror(copy))
        fwrite(block, 1, fread(block, 1, sizeof block, source), copy);
    const bool read = !ferror(source) || disk_failed(error, from, "read it");
    const bool written = copy && close_file(copy, to, error);
    fclose(source);
    return read && written;
}

// ---- Folders ----

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool list_folder(const char *folder, texts *paths, tr_error *error) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0) return disk_failed(error, folder, "list it");
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) texts_add(paths, "%s/%s", folder, name);
    }
    free((void *)entries);
    return true;
}

bool make_parents(const char *path, texts *made, tr_error *error) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        struct stat found;
        if (stat(folder, &found) == 0 && S_ISDIR(found.st_mode)) continue;
        if (mkdir(folder, 0777) != 0) return disk_failed(error, folder, "make a folder here");
        if (made) texts_add(made, "%s", folder);
    }
    return true;
}

void remove_made(const texts *made) {
    for (size_t i = made->count; i-- > 0;) remove(made->at[i]);
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *folder) {
    enum { OPEN_FOLDERS = 16 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
