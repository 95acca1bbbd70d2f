// What a document does with the disk by itself: it notices changed files, and keeps unsaved work for after a crash.
//
// That work is a scene with a comment for a first line: "// troupe recovery 1 HASH", where HASH is that of the file
// that it began from.
#include "document_state.h"

#include "words.h"

#include <troupe/unstable/file.h>

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define HEADING "// troupe recovery "

enum { RECOVERY_VERSION = 1 };

// In seconds. A large scene is kept less often, so that it takes no more than a share of the time.
static const double LOOK_EVERY = 0.5, KEEP_EVERY = 2, KEEPING_SHARE = 0.02;

uint64_t disk_hash(const char *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325); // FNV-1a
    for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

stamp disk_stamp(const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0) return (stamp){0};
    return (stamp){status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, (int64_t)status.st_ino};
}

void disk_make_way(const char *path) {
    char *folder = words_format("%s", path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        mkdir(folder, 0777); // the write that follows reports any failure
    }
    free(folder);
}

bool disk_has_old_names(const char *path) {
    size_t size;
    char *text = tr_file_load(path, TR_JSON_MAX_SIZE, &size, NULL);
    const bool has_any = text && tr_scene_has_guessed_names(text, size);
    tr_bytes_free(text);
    return has_any;
}

// ---- Unsaved work ----

// The caller frees it.
static char *recovery_path(const document *doc) {
    const char *own = doc->path ? doc->path : doc->folder;
    char stem[48];
    words_stem(stem, sizeof stem, doc->path ? doc->path : "untitled");
    return words_format("%s/%s-%016" PRIx64 ".json", doc->recovery_folder, stem, disk_hash(own, strlen(own)));
}

void document_look_for_work(document *doc) {
    char *path = doc->recovery_folder ? recovery_path(doc) : NULL;
    doc->has_found_work = path && access(path, F_OK) == 0;
    free(path);
}

static bool keep_work(document *doc, tr_error *error) {
    if (!doc->recovery_folder || doc->has_found_work) return true;
    doc->kept_revision = doc->revision;
    char *scene = document_text(doc, NULL, error);
    if (!scene) return false;
    char *path = recovery_path(doc),
         *text = words_format(HEADING "%d %016" PRIx64 "\n%s", RECOVERY_VERSION, doc->hash, scene);
    disk_make_way(path);
    const bool ok = tr_file_save(path, text, strlen(text), error);
    doc->has_kept_work |= ok;
    free(text);
    free(path);
    tr_bytes_free(scene);
    return ok;
}

void document_keep_work(document *doc) {
    tr_error error;
    if (document_is_dirty(doc) && !keep_work(doc, &error)) tr_log(TR_LOG_ERROR, "%s: %s", error.file, error.message);
}

void document_drop_kept_work(document *doc) {
    if (!doc->has_kept_work) return;
    char *path = recovery_path(doc);
    unlink(path);
    free(path);
    doc->has_kept_work = false;
}

bool document_can_recover(const document *doc) {
    return doc->has_found_work;
}

void document_discard_recovery(document *doc) {
    doc->has_kept_work |= doc->has_found_work;
    doc->has_found_work = false;
    document_drop_kept_work(doc);
}

static bool take_up(document *doc, const char *path, const char *text, size_t size, tr_error *error) {
    char *rest = NULL;
    const long version = strncmp(text, HEADING, strlen(HEADING)) == 0 ? strtol(text + strlen(HEADING), &rest, 10) : 0;
    if (version != RECOVERY_VERSION)
        return tr_error_set(error, path, 1, 1, "this is no unsaved work of version %d", RECOVERY_VERSION);
    if (!document_load(doc, text, size, error)) {
        if (error && doc->path && strcmp(error->file, doc->path) == 0)
            tr_error_set(error, path, error->line, error->column, "%s", error->message);
        return false;
    }
    document_forget_history(doc);
    // If the file has changed since, a save will ask.
    doc->hash = strtoull(rest, NULL, 16);
    doc->seen = (stamp){0};
    doc->saved = SIZE_MAX;
    doc->has_found_work = false;
    doc->has_kept_work = true;
    return true;
}

bool document_recover(document *doc, tr_error *error) {
    if (!doc->has_found_work) return tr_error_set(error, doc->path, 0, 0, "there is nothing to recover");
    size_t size;
    char *path = recovery_path(doc), *text = tr_file_load(path, TR_JSON_MAX_SIZE, &size, error);
    const bool ok = text && take_up(doc, path, text, size, error);
    tr_bytes_free(text);
    free(path);
    return ok;
}

static bool keep_if_due(document *doc, double seconds, tr_error *error) {
    if (!document_is_dirty(doc)) document_drop_kept_work(doc);
    if (!document_is_dirty(doc) || doc->kept_revision == doc->revision || seconds < doc->next_keeping) return true;
    const clock_t start = clock();
    const bool ok = keep_work(doc, error);
    doc->next_keeping = seconds + KEEP_EVERY + (double)(clock() - start) / CLOCKS_PER_SEC / KEEPING_SHARE;
    return ok;
}

// ---- Changed files ----

static bool has_changed(stamp *seen, stamp now) {
    const bool differs = memcmp(seen, &now, sizeof now) != 0;
    *seen = now;
    return differs;
}

static stamp stamp_of_prefab(const document *doc, tr_prefab prefab) {
    const char *name = tr_name_text(prefab.path);
    char *path = words_format("%s/%s", name[0] == '/' ? "" : doc->folder, name);
    const stamp now = disk_stamp(path);
    free(path);
    return now;
}

void document_watch_prefabs(document *doc) {
    tr_prefabs *cache = tr_world_prefabs(doc->world);
    TR_ARRAY(tr_prefab) read = {0};
    tr_array_resize(&read, tr_prefabs_list(cache, NULL, 0));
    tr_prefabs_list(cache, read.at, read.count);
    for (size_t i = 0; i < read.count && doc->prefabs.count < read.count; i++) {
        size_t known = 0;
        while (known < doc->prefabs.count && !tr_name_same(doc->prefabs.at[known].prefab.path, read.at[i].path))
            known++;
        if (known < doc->prefabs.count) continue;
        const stamp seen = stamp_of_prefab(doc, read.at[i]);
        tr_array_push(&doc->prefabs, (watched){read.at[i], seen, !seen.node});
    }
    tr_array_free(&read);
}

static document_news look_at_file(document *doc, tr_error *error) {
    if (!doc->path || !has_changed(&doc->seen, disk_stamp(doc->path))) return DOCUMENT_QUIET;
    size_t size;
    char *text = tr_file_load(doc->path, TR_JSON_MAX_SIZE, &size, error);
    if (!text) return DOCUMENT_TROUBLE;
    const bool is_same = disk_hash(text, size) == doc->hash;
    tr_bytes_free(text);
    if (is_same) return DOCUMENT_QUIET;
    if (doc->done != doc->saved) return DOCUMENT_OUTDATED;
    return document_revert(doc, error) ? DOCUMENT_RELOADED : DOCUMENT_TROUBLE;
}

// The instances of a prefab that has gone stay as they are, since it is often back in a moment.
static document_news look_at_prefabs(document *doc, tr_error *error) {
    bool is_outdated = false, is_back = false, is_gone = false;
    document_watch_prefabs(doc);
    for (watched *it = doc->prefabs.at; it && it < doc->prefabs.at + doc->prefabs.count; it++) {
        if (!has_changed(&it->seen, stamp_of_prefab(doc, it->prefab))) continue;
        if (!it->seen.node) {
            tr_error_set(error, tr_name_text(it->prefab.path), 0, 0, "this prefab is gone, but the scene needs it");
            is_gone = true;
        } else {
            is_outdated = true;
            is_back |= it->is_stand_in;
        }
    }
    if (!is_outdated) return is_gone ? DOCUMENT_TROUBLE : DOCUMENT_QUIET;
    // The file knows better than a stand-in what belongs to which part.
    const bool reverts = is_back && doc->path && !document_is_dirty(doc);
    return (reverts ? document_revert : document_refresh)(doc, error) ? DOCUMENT_RELOADED : DOCUMENT_TROUBLE;
}

document_news document_upkeep(document *doc, double seconds, tr_error *error) {
    if (doc->kind == KIND_LIVE || !doc->world || doc->depth > 0 || seconds < doc->next_look) return DOCUMENT_QUIET;
    doc->next_look = seconds + LOOK_EVERY;
    document_news news = look_at_file(doc, error);
    if (news == DOCUMENT_QUIET) news = look_at_prefabs(doc, error);
    return news == DOCUMENT_QUIET && !keep_if_due(doc, seconds, error) ? DOCUMENT_TROUBLE : news;
}
