// The known folders are symbolic links in the user's cache, each named for a hash of its target. Games have one list,
// and the folders of FILEs, whose code nobody has agreed to run, have another.
#include "cli/known.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GAMES "games"
#define FILES "files"

static const char *absolute_in(const char *variable) {
    const char *value = getenv(variable);
    return value && *value == '/' ? value : NULL;
}

static bool place_of(const char *entry, char path[PATH_MAX]) {
    const char *caches = absolute_in("XDG_CACHE_HOME"), *home = absolute_in("HOME");
    return (caches || home) && snprintf(path, PATH_MAX, "%s%s/troupe/known/%s", caches ? caches : home,
                                        caches ? "" : "/.cache", entry) < PATH_MAX;
}

// The owner counts: a folder that someone else has since made in its place, as in /tmp, is not the one that was run.
static uint64_t mark_of(const char *folder) {
    struct stat found;
    return stat(folder, &found) == 0 ? tr_intern(folder).hash + found.st_uid : 0;
}

const char *origin_of(const project *project, char origin[ORIGIN_SIZE]) {
    snprintf(origin, ORIGIN_SIZE, "%s/%016" PRIx64, project->file ? FILES : GAMES, mark_of(project->config->folder));
    return origin;
}

void remember_project(const project *project) {
    char origin[ORIGIN_SIZE], link[PATH_MAX], fresh[PATH_MAX];
    if (!place_of(origin_of(project, origin), link)) return;
    for (char *slash = link; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(link, 0700);
    }
    // A new link, for its time; and renamed into place, so that it is never missing.
    if (snprintf(fresh, sizeof fresh, "%s.%ld", link, (long)getpid()) >= PATH_MAX) return;
    if (symlink(project->config->folder, fresh) == 0 && rename(fresh, link) != 0) unlink(fresh);
}

bool made_from_file(const tr_recording_info *recording) {
    return strncmp(recording->origin, FILES "/", sizeof FILES) == 0;
}

static bool is_game(const char *folder, const char *id) {
    const tr_log_level level = tr_set_log_level(TR_LOG_ERROR); // another game's warnings are of no concern
    tr_config *config = tr_config_load(folder, NULL);
    tr_set_log_level(level);
    const bool same = config && strcmp(config->id, id) == 0;
    tr_config_free(config);
    return same;
}

static bool follow(const char *link, char folder[PATH_MAX], struct stat *noted) {
    const ssize_t length = readlink(link, folder, PATH_MAX - 1);
    if (length <= 0 || lstat(link, noted) != 0) return false;
    folder[length] = 0;
    const uint64_t mark = mark_of(folder);
    return mark && mark == strtoull(strrchr(link, '/') + 1, NULL, 16);
}

static bool later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

bool find_known_folder(const tr_recording_info *recording, char folder[PATH_MAX]) {
    const bool file = made_from_file(recording);
    const char *hash = strchr(recording->origin, '/');
    char list[PATH_MAX], link[PATH_MAX], candidate[PATH_MAX];
    DIR *entries = place_of(file ? FILES : GAMES, list) ? opendir(list) : NULL;
    if (!entries) return false;

    bool found = false, exact = false;
    struct timespec latest = {0};
    for (const struct dirent *entry; !exact && (entry = readdir(entries));) {
        const bool same_folder = hash && strcmp(entry->d_name, hash + 1) == 0;
        struct stat noted;
        if (snprintf(link, sizeof link, "%s/%s", list, entry->d_name) >= PATH_MAX || !follow(link, candidate, &noted))
            continue;
        if (!same_folder && (file || !later(noted.st_mtim, latest))) continue;
        if (!file && !is_game(candidate, recording->game)) continue;
        memcpy(folder, candidate, PATH_MAX);
        latest = noted.st_mtim;
        found = true;
        exact = same_folder;
    }
    closedir(entries);
    return found;
}
