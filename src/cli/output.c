// The checks on files that the command is to write.
#include "cli/output.h"

#include <troupe/unstable/json.h>
#include <troupe/unstable/tiled.h>

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool check_output(const char *path, tr_error *error) {
    if (!path) return true;
    struct stat found;
    bool exists = stat(path, &found) == 0;
    if (exists && S_ISDIR(found.st_mode)) return tr_error_set(error, path, 0, 0, "this is a folder, not a file");
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *needed = exists ? path : dirname(copy);
    if (access(needed, W_OK) == 0) return true;
    if (errno == ENOENT) return tr_error_set(error, path, 0, 0, "cannot write it: there is no folder \"%s\"", needed);
    return tr_error_set(error, path, 0, 0, "cannot write it: %s", strerror(errno));
}

bool check_picture_output(const char *path, tr_error *error) {
    static const char *const others[] = {".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".webp", ".qoi", ".tif", ".tiff"};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < sizeof others / sizeof *others; i++) {
        if (strcasecmp(extension, others[i]) == 0)
            return tr_error_set(error, path, 0, 0, "pictures are written as PNG: end the name with .png");
    }
    return check_output(path, error);
}

bool check_scene_output(const char *path, tr_error *error) {
    struct stat found;
    bool is_file = path && stat(path, &found) == 0 && S_ISREG(found.st_mode);
    tr_json_document *old = is_file ? tr_tiled_parse(path, NULL) : NULL; // which takes any JSON too
    const char *loss = NULL;
    if (old && tr_json_has_comments(old)) loss = "this file's comments";
    if (tr_json_exists(tr_json_get(tr_json_root(old), "tilesets"))) loss = "this Tiled map";
    tr_json_free(old);
    if (loss)
        return tr_error_set(error, path, 0, 0, "saving here would lose %s: choose another name, or delete it", loss);
    return check_output(path, error);
}

bool finish_output(FILE *to, tr_error *error) {
    return (fflush(to) == 0 && !ferror(to)) ||
           tr_error_set(error, NULL, 0, 0, "cannot write to standard output: %s", strerror(errno));
}
