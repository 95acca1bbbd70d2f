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

// Where the lists are. The second serves a user whose cache cannot be written to, as in many a container.
typedef enum home { IN_CACHE, IN_TEMPORARY } home;

// Anyone can make a folder there first, so it counts only if it is this user's alone.
static bool temporary_folder(char folder[PATH_MAX], bool make) {
    const char *temporary = absolute_in("TMPDIR");
    if (snprintf(folder, PATH_MAX, "%s/troupe-%ju", temporary ? temporary : "/tmp", (uintmax_t)geteuid()) >= PATH_MAX)
        return false;
    if (make) mkdir(folder, 0700);
    struct stat found;
    return lstat(folder, &found) == 0 && S_ISDIR(found.st_mode) && found.st_uid == geteuid() && !(found.st_mode & 077);
}

static bool cache_folder(char folder[PATH_MAX]) {
    const char *caches = absolute_in("XDG_CACHE_HOME"), *user = absolute_in("HOME");
    return (caches || user) &&
           snprintf(folder, PATH_MAX, "%s%s/troupe", caches ? caches : user, caches ? "" : "/.cache") < PATH_MAX;
}

static bool place_of(home where, bool make, const char *entry, char path[PATH_MAX]) {
    char folder[PATH_MAX];
    return (where == IN_CACHE ? cache_folder(folder) : temporary_folder(folder, make)) &&
           snprintf(path, PATH_MAX, "%s/known/%s", folder, entry) < PATH_MAX;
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

static bool remember_in(home where, const project *project) {
    char origin[ORIGIN_SIZE], link[PATH_MAX], fresh[PATH_MAX];
    if (!place_of(where, true, origin_of(project, origin), link)) return false;
    for (char *slash = link; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(link, 0700);
    }
    // A new link, for its time; and renamed into place, so that it is never missing.
    if (snprintf(fresh, sizeof fresh, "%s.%ld", link, (long)getpid()) >= PATH_MAX ||
        symlink(project->config->folder, fresh) != 0)
        return false;
    const bool placed = rename(fresh, link) == 0;
    if (!placed) unlink(fresh);
    return placed;
}

void remember_project(const project *project) {
    if (!remember_in(IN_CACHE, project)) remember_in(IN_TEMPORARY, project);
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

typedef struct search {
    const tr_recording_info *recording;
    char *folder; // the best so far
    bool found, exact;
    struct timespec latest;
} search;

static void search_in(home where, search *s) {
    const bool file = made_from_file(s->recording);
    const char *hash = strchr(s->recording->origin, '/');
    char list[PATH_MAX], link[PATH_MAX], candidate[PATH_MAX];
    DIR *entries = place_of(where, false, file ? FILES : GAMES, list) ? opendir(list) : NULL;
    if (!entries) return;
    for (const struct dirent *entry; !s->exact && (entry = readdir(entries));) {
        const bool same_folder = hash && strcmp(entry->d_name, hash + 1) == 0;
        struct stat noted;
        if (snprintf(link, sizeof link, "%s/%s", list, entry->d_name) >= PATH_MAX || !follow(link, candidate, &noted))
            continue;
        if (!same_folder && (file || !later(noted.st_mtim, s->latest))) continue;
        if (!file && !is_game(candidate, s->recording->game)) continue;
        memcpy(s->folder, candidate, PATH_MAX);
        s->latest = noted.st_mtim;
        s->found = true;
        s->exact = same_folder;
    }
    closedir(entries);
}

bool find_known_folder(const tr_recording_info *recording, char folder[PATH_MAX]) {
    search s = {.recording = recording, .folder = folder};
    search_in(IN_CACHE, &s);
    search_in(IN_TEMPORARY, &s);
    return s.found;
}
