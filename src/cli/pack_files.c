// Choosing the files of a game's folder that go into its pack.
#define _GNU_SOURCE // NOLINT: for FNM_LEADING_DIR
#include "cli/pack.h"
#include "cli/project.h"
#include "cli/subject.h"

#include <troupe/unstable/authoring.h>
#include <troupe/unstable/file.h>

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

// clang-format off
static const char *const working_files[] = {
    ".c", ".h", ".cpp", ".hpp", ".cc", ".cxx", ".inc", ".inl", ".py", ".pyc", ".sh", ".o", ".a", ".so", "~",
    ".cmake", "/CMakeLists.txt", "/CMakePresets.json", "/Makefile", "/compile_flags.txt", "/compile_commands.json",
    ".aseprite", ".ase", ".xcf", ".psd", ".kra", ".blend", ".blend1", ".tiled-project", ".tiled-session", NULL,
};
// clang-format on

// Beside troupe.json, one is most likely of an earlier pack.
static const char *const archives[] = {".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.zst", ".zip", ".7z", NULL};

// A folder that is being walked, and the one that led there.
typedef struct trail {
    struct stat folder;
    const struct trail *above;
} trail;

// A pattern with no slash is for a name at any depth. A file outside the game has only its name to go by.
static bool matches(const char *pattern, const char *relative) {
    for (const char *rest = relative; rest; rest = strchr(rest, '/'), rest += rest != NULL) {
        if (fnmatch(pattern, rest, FNM_PATHNAME | FNM_LEADING_DIR) == 0) return true;
        if (strchr(pattern, '/')) break;
    }
    return false;
}

static bool is_excluded(const pack_contents *contents, const char *path) {
    const char *relative = path_within(contents->folder, path);
    for (size_t i = 0; i < contents->excluded.count; i++)
        if (matches(contents->excluded.at[i], relative ? relative : tr_path_basename(path))) return true;
    return false;
}

// Any 32 bytes can be a key, so that takes its usual ending too, or the length of the line that troupe token writes.
static bool is_secret(const char *path) {
    enum { KEY_LINE = 45, LARGEST = 8192 };
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size > LARGEST) return false;
    const bool may_be_key = found.st_size == KEY_LINE || ends_with_any(path, (const char *[]){".key", NULL});
    tr_error ignored;
    const bool found_secret = (may_be_key && tr_token_key_load(path, &(tr_token_key){0}, &ignored)) ||
                              tr_token_load(path, &(tr_token){0}, &ignored);
    if (found_secret) tr_log_once(TR_LOG_INFO, "leaving out %s, which admits its holder to a server", path);
    return found_secret;
}

bool stays_behind(const pack_contents *contents, const char *path) {
    return ends_with_any(path, working_files) || is_excluded(contents, path) || is_secret(path);
}

static bool is_passed_over(const pack_contents *contents, const char *path) {
    static const char *const own[] = {"tests", "build", "README.md"};
    const char *relative = path_within(contents->folder, path);
    for (size_t i = 0; relative && i < sizeof own / sizeof *own; i++)
        if (strcmp(relative, own[i]) == 0) return true;
    if (*tr_path_basename(path) == '.') return true;
    if (relative && !strchr(relative, '/') && ends_with_any(path, archives)) return true;
    if (!tr_file_is_folder(path)) return stays_behind(contents, path);
    return is_excluded(contents, path) || folder_holds(path, "CMakeCache.txt") || folder_holds(path, "troupe.json") ||
           (folder_holds(path, PACK_MANIFEST) && folder_holds(path, "licences/troupe.txt"));
}

// Links are followed, since the game follows them.
static bool take(pack_contents *contents, const char *path, const trail *above, tr_error *error) {
    trail here = {.above = above};
    if (stat(path, &here.folder) != 0) {
        tr_log(TR_LOG_WARN, "%s: this link leads nowhere, and is left out", path);
        return true;
    }
    if (S_ISREG(here.folder.st_mode)) texts_add(&contents->files, "%s", path);
    if (!S_ISDIR(here.folder.st_mode)) return true;
    for (; above; above = above->above)
        if (above->folder.st_dev == here.folder.st_dev && above->folder.st_ino == here.folder.st_ino) return true;
    texts inside = {0};
    bool ok = list_folder(path, &inside, error);
    for (size_t i = 0; ok && i < inside.count; i++)
        ok = is_passed_over(contents, inside.at[i]) || take(contents, inside.at[i], &here, error);
    texts_free(&inside);
    return ok;
}

// ---- The configuration ----

static bool read_exclusion(pack_contents *contents, tr_json item, tr_error *error) {
    const char *pattern;
    if (!tr_json_string(item, &pattern, error)) return false;
    if (*pattern == '/') return tr_json_fail(item, error, "a pattern starts at the game's folder, with no \"/\"");
    if (starts_with(pattern, "./")) pattern += 2;
    const size_t length = strlen(pattern);
    texts_add(&contents->excluded, "%.*s", (int)(length - (length > 0 && pattern[length - 1] == '/')), pattern);
    return true;
}

static bool read_inclusion(pack_contents *contents, tr_json item, tr_error *error) {
    const char *name;
    char path[PATH_MAX];
    if (!tr_json_string(item, &name, error) || !path_resolve(path, contents->folder, name, error)) return false;
    if (*name == '/') return tr_json_fail(item, error, "write this path from the game's folder");
    tr_error missing;
    if (!tr_file_is_folder(path) && !tr_asset_exists(contents->folder, name, &missing))
        return tr_json_fail(item, error, "%s", missing.message);
    return take(contents, path, NULL, error);
}

static bool read_library(pack_contents *contents, tr_json item, tr_error *error) {
    static const char *const names[] = {[EXTRA_ASSIMP] = "assimp", [EXTRA_JOLT] = "jolt", [EXTRA_SHADERC] = "shaderc"};
    int which;
    if (!tr_json_choice(item, names, EXTRA_COUNT, &which, error)) return false;
    return contents->needs[which] = true;
}

static bool read_settings(pack_contents *contents, tr_json settings, tr_error *error) {
    enum { KEY_COUNT = 3 };
    static const char *const keys[KEY_COUNT] = {"exclude", "include", "libraries"};
    static bool (*const readers[KEY_COUNT])(pack_contents *, tr_json, tr_error *) = {read_exclusion, read_inclusion,
                                                                                     read_library};
    if (!tr_json_exists(settings)) return true;
    bool ok = tr_json_only_keys(settings, keys, KEY_COUNT, error);
    for (size_t k = 0; ok && k < KEY_COUNT; k++) {
        const tr_json list = tr_json_optional(settings, keys[k]);
        ok = tr_json_expect(list, TR_JSON_ARRAY, error);
        for (size_t i = 0; ok && i < tr_json_count(list); i++) ok = readers[k](contents, tr_json_at(list, i), error);
    }
    return ok;
}

bool gather_files(pack_contents *contents, tr_error *error) {
    tr_json_document *config =
        tr_json_load(texts_add(&contents->files, "%s/troupe.json", contents->folder), NULL, error);
    const bool ok = config && read_settings(contents, tr_json_get(tr_json_root(config), "pack"), error) &&
                    take(contents, contents->folder, NULL, error);
    tr_json_free(config);
    return ok;
}
