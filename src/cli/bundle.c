// Follows each file's libraries as the loader would, and makes a copy of each that knows nothing of this machine.
#define _GNU_SOURCE // NOLINT: for dlinfo
#include "cli/bundle.h"

#include "cli/binary.h"
#include "cli/embedded.h"
#include "cli/licences.h"
#include "cli/project.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/unstable/file.h>

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ORIGIN "$ORIGIN"

// These must match the player's kernel, drivers and servers.
static const char *const players_own[] = {
    "ld-linux",   "libc.so",      "libm.so",   "libmvec.so", "libdl.so",   "libpthread.so", "librt.so",
    "libutil.so", "libresolv.so", "libanl.so", "libvulkan.", "libGL",      "libEGL",        "libOpenGL",
    "libdrm",     "libgbm",       "libX",      "libxcb",     "libwayland", "libxkbcommon",  "libasound",
    "libpulse",   "libpipewire",  "libdbus",   "libudev",
};

// ---- Finding libraries ----

static bool ask_loader(const char *name, int flags, char out[PATH_MAX]) {
    void *handle = dlopen(name, RTLD_LAZY | flags);
    const struct link_map *loaded = NULL;
    if (handle) dlinfo(handle, RTLD_DI_LINKMAP, (void *)&loaded);
    return loaded && path_resolve(out, NULL, loaded->l_name, NULL);
}

bool beside_engine(char out[PATH_MAX], const char *name, tr_error *error) {
    Dl_info engine = {0};
    dladdr(dlsym(RTLD_DEFAULT, "tr_run"), &engine);
    if (!engine.dli_fname || !realpath(engine.dli_fname, out))
        return tr_error_set(error, NULL, 0, 0, "cannot tell where the engine's library is");
    path_parent(out, out);
    return path_resolve(out, out, name, error);
}

static bool search(const binary *user, const char *user_path, const char *name, char out[PATH_MAX]) {
    char origin[PATH_MAX];
    path_parent(origin, user_path);
    for (const char *at = binary_search_path(user); *(at += strspn(at, ":")); at += strcspn(at, ":")) {
        const bool relative = starts_with(at, ORIGIN);
        const char *folder = relative ? at + strlen(ORIGIN) : at;
        if (snprintf(out, PATH_MAX, "%s%.*s/%s", relative ? origin : "", (int)strcspn(folder, ":"), folder, name) <
                PATH_MAX &&
            *out == '/' && is_regular(out))
            return true;
    }
    return false;
}

// What this process has loaded is what the game has been running with.
static bool take_library(bundle *b, const binary *user, const char *user_path, const char *name, tr_error *error) {
    for (size_t i = 0; i < sizeof players_own / sizeof *players_own; i++)
        if (starts_with(name, players_own[i])) return true;
    if (texts_have(&b->names, name)) return true;
    if (strchr(name, '/'))
        return tr_error_set(error, user_path, 0, 0, "it needs %s by that very path: give the library a soname", name);
    char from[PATH_MAX], to[PATH_MAX];
    if (!ask_loader(name, RTLD_NOLOAD, from) && !search(user, user_path, name, from) && !ask_loader(name, 0, from))
        return tr_error_set(error, user_path, 0, 0, "it needs the library %s, which is nowhere to be found", name);
    texts_add(&b->names, "%s", name);
    if (!starts_with(name, "libtroupe")) texts_add(&b->outside, "%s", from);
    char environment[PATH_MAX];
    if (find_environment(from, environment)) texts_add(&b->forgotten, "%s", environment);
    return path_resolve(to, b->libraries, name, error) && bundle_add(b, from, to, ORIGIN, error);
}

bool bundle_add_library(bundle *b, const char *name, tr_error *error) {
    char path[PATH_MAX];
    binary engine = {0};
    const bool ok = beside_engine(path, TR_ENGINE_FILE, error) && binary_open(&engine, path, error) &&
                    take_library(b, &engine, path, name, error);
    binary_close(&engine);
    return ok;
}

// ---- Copying ----

// Symbols are most of some libraries. The compiler comes with the tool that removes them.
static bool strip(const char *from, const char *to) {
    char tool[PATH_MAX];
    const char *compiler = find_compiler();
    snprintf(tool, sizeof tool, "%.*sstrip", (int)(tr_path_basename(compiler) - compiler), compiler);
    char *argv[] = {access(tool, X_OK) == 0 ? tool : "strip", "--strip-unneeded", "-o", (char *)to, (char *)from, NULL};
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, argv[0], NULL, NULL, argv, environ) != 0) return false;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

static bool make_smaller(binary *file, const char *from, const char *to, tr_error *error) {
    if (!file->has_symbols) return true;
    bool ok = true;
    if (strip(from, to)) {
        binary_close(file);
        ok = binary_open(file, to, error);
    } else if (!interrupted()) {
        tr_log(TR_LOG_WARN, "%s keeps its symbols, since strip did not run", tr_path_basename(to));
    }
    remove(to);
    return ok;
}

static bool allow_running(const char *path, tr_error *error) {
    struct stat found;
    return (stat(path, &found) == 0 && chmod(path, found.st_mode | (found.st_mode & 0444) >> 2) == 0) ||
           disk_failed(error, path, "make it executable");
}

bool bundle_add(bundle *b, const char *from, const char *to, const char *search_path, tr_error *error) {
    if (interrupted()) return tr_error_set(error, NULL, 0, 0, "interrupted");
    if (progress_due()) progress_show("copying %s", tr_path_basename(to));
    binary file;
    bool ok = binary_open(&file, from, error) && make_parents(to, NULL, error) && make_smaller(&file, from, to, error);
    const char *name;
    for (size_t i = 0; ok && (name = binary_needed(&file, i)); i++) ok = take_library(b, &file, from, name, error);
    if (ok) {
        if (binary_glibc(&file) > b->glibc) b->glibc = binary_glibc(&file);
        binary_set_search_path(&file, search_path);
        for (size_t i = 0; i < b->forgotten.count; i++) forget_folder(file.bytes, file.size, b->forgotten.at[i]);
        ok = write_file(to, file.bytes, file.size, error) && allow_running(to, error);
    }
    binary_close(&file);
    return ok;
}

bool bundle_write_licences(bundle *b, const char *to, tr_error *error) {
#ifdef TR_DEFAULT_FONT
    texts_add(&b->outside, "%s", TR_DEFAULT_FONT);
#endif
    const embedded_file *own = embedded_files;
    while (strcmp(own->path, "LICENSE") != 0) own++;
    char path[PATH_MAX], ready[PATH_MAX];
    return path_resolve(path, to, "troupe.txt", error) && make_parents(path, NULL, error) &&
           write_file(path, own->bytes, own->size, error) && beside_engine(ready, BUNDLE_LICENCES, error) &&
           write_licences(&b->outside, ready, to, error);
}

void bundle_free(bundle *b) {
    texts_free(&b->forgotten);
    texts_free(&b->names);
    texts_free(&b->outside);
}
