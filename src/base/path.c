// Paths as text. `/` and `\` both separate, since files made on Windows name each other with the latter.
#include "base/file.h"
#include "base/posix.h"
#include "base/text.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

// The length of the `/` or `C:/` that an absolute path starts with.
static size_t root_length(const char *path) {
    bool is_letter = (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
    if (is_letter && path[1] == ':' && is_separator(path[2])) return 3;
    return is_separator(path[0]) ? 1 : 0;
}

bool tr_path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

char *tr_path_normalize_into(char *out, const char *path) {
    size_t root = root_length(path), used = root, names = 0; // that a `..` can take back
    memcpy(out, path, root);
    if (root > 0) out[root - 1] = '/';
    for (const char *at = path + root; *at; at += strspn(at, "/\\")) {
        size_t length = strcspn(at, "/\\");
        bool goes_up = length == 2 && at[0] == '.' && at[1] == '.';
        if (goes_up && names > 0) {
            while (used > root && out[--used] != '/') continue;
            names--;
        } else if (goes_up ? root == 0 : length > 1 || (length == 1 && at[0] != '.')) {
            if (used > root) out[used++] = '/';
            memcpy(out + used, at, length);
            used += length;
            names += !goes_up;
        }
        at += length;
    }
    if (used == 0) out[used++] = '.';
    out[used] = '\0';
    return out;
}

char *tr_path_normalize(const char *path) {
    return tr_path_normalize_into(tr_alloc(strlen(path) + 2), path);
}

tr_name tr_path_intern(const char *path) {
    if (!path || !*path) return (tr_name){0};
    char small[256];
    const size_t size = strlen(path) + 2;
    char *room = size <= sizeof small ? small : tr_alloc(size);
    const tr_name name = tr_intern(tr_path_normalize_into(room, path));
    if (room != small) tr_free(room);
    return name;
}

char *tr_path_join(const char *folder, const char *path) {
    if (!folder[0] || tr_path_is_absolute(path)) return tr_path_normalize(path);
    char *both = tr_text_format("%s/%s", folder, path), *joined = tr_path_normalize(both);
    tr_free(both);
    return joined;
}

char *tr_path_dirname(const char *path) {
    return tr_path_join(path[0] ? path : "name", "..");
}

char *tr_path_absolute(const char *path) {
    char folder[4096];
    return tr_path_join(!tr_path_is_absolute(path) && getcwd(folder, sizeof folder) ? folder : "", path);
}

static const char *after_name(const char *path) {
    path += strcspn(path, "/");
    return *path ? path + 1 : path;
}

char *tr_path_relative(const char *folder, const char *path) {
    char *from = tr_path_absolute(folder), *to = tr_path_absolute(path);
    size_t root = root_length(from);
    if (root != root_length(to) || strncmp(from, to, root) != 0) { // on different drives
        tr_free(from);
        return to;
    }
    const char *up = from + root, *down = to + root;
    for (; *up; up = after_name(up), down = after_name(down)) {
        size_t length = strcspn(up, "/");
        if (length != strcspn(down, "/") || memcmp(up, down, length) != 0) break;
    }
    tr_text way = {0};
    for (; *up; up = after_name(up)) tr_text_add(&way, "../");
    tr_text_add(&way, down);
    char *relative = tr_path_normalize(tr_text_string(&way));
    tr_text_free(&way);
    tr_free(from);
    tr_free(to);
    return relative;
}

const char *tr_path_basename(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
}

const char *tr_path_extension(const char *path) {
    const char *name = tr_path_basename(path), *dot = strrchr(name, '.');
    return dot && dot != name && strcmp(name, "..") != 0 ? dot : name + strlen(name);
}
