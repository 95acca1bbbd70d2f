// Loading assets before they are needed: what a reference leads to, and whole files and folders on a thread.
#include "assets/entries.h"
#include "assets/image_file.h"
#include "assets/upkeep.h"

#include "base/file.h"
#include "base/posix.h"
#include "base/simulating.h"
#include "base/text.h"

#include <troupe/log.h>
#include <troupe/unstable/assets.h>

#include <dirent.h>
#include <stdlib.h>

// ---- An asset with those that it refers to ----

typedef struct fetching {
    tr_assets *assets;
    TR_ARRAY(tr_entry *) queue;
    tr_map queued; // the entries' addresses
} fetching;

static void enqueue(fetching *f, const tr_asset_kind *kind, tr_name path) {
    if (!kind || !path.hash || (kind->is_virtual && kind->is_virtual(tr_name_text(path)))) return;
    tr_entry *e = tr_entry_for(f->assets, kind, path);
    if (tr_map_get(&f->queued, (uintptr_t)e, NULL)) return;
    tr_map_set(&f->queued, (uintptr_t)e, 0);
    tr_array_push(&f->queue, e);
}

static void enqueue_reference(void *context, const tr_type *type, tr_name path) {
    enqueue(context, tr_asset_kind_of(type), path);
}

// Gives whether all that it came to could be loaded.
static bool fetch(tr_assets *assets, const tr_asset_kind *kind, tr_name path, bool (*go_on)(void *, float),
                  void *context) {
    fetching f = {.assets = assets};
    bool ok = true;
    enqueue(&f, kind, path);
    for (size_t i = 0; i < f.queue.count && go_on(context, (float)i / (float)f.queue.count); i++) {
        const tr_entry *e = f.queue.at[i];
        tr_assets_enter(assets);
        const void *asset = tr_assets_get(assets, e->kind, e->path, NULL, NULL);
        if (asset && e->kind->refers_to) e->kind->refers_to(asset, enqueue_reference, &f);
        tr_assets_leave(assets);
        ok &= asset != NULL;
    }
    tr_array_free(&f.queue);
    tr_map_free(&f.queued);
    return ok;
}

void tr_assets_fetch(tr_assets *assets, const tr_type *type, tr_name path, bool (*go_on)(void *context, float done),
                     void *context) {
    fetch(assets, tr_asset_kind_of(type), path, go_on, context);
}

bool tr_assets_check(tr_assets *assets, const tr_type *type, tr_name path, tr_error *error) {
    const tr_asset_kind *kind = tr_asset_kind_of(type);
    TR_ASSERT(assets && kind, "tr_assets_check: it needs a cache, and the type of an asset that the cache loads");
    if (!path.hash) return true;
    tr_error failure;
    fetching f = {.assets = assets};
    tr_assets_enter(assets);
    const void *asset = tr_assets_get(assets, kind, path, NULL, &failure);
    for (size_t i = 0; asset; i++) {
        if (kind->refers_to) kind->refers_to(asset, enqueue_reference, &f);
        if (i == f.queue.count) break;
        kind = f.queue.at[i]->kind;
        asset = tr_assets_get(assets, kind, f.queue.at[i]->path, NULL, &failure);
    }
    if (!asset && error) *error = failure;
    const bool ok = asset != NULL;
    tr_assets_leave(assets);
    tr_array_free(&f.queue);
    tr_map_free(&f.queued);
    return ok;
}

// ---- The preloader ----

// What opening a file costs, as a number of bytes.
enum { WEIGHT_OF_A_FILE = 4096 };

typedef struct job {
    tr_name request, path; // the same, unless a folder was asked for
    uint64_t weight;
    tr_entry *entry; // once the kind is known
} job;

typedef TR_ARRAY(job) job_array;

typedef struct tr_preloader {
    tr_assets *assets;
    bool at_once;
    atomic_bool stopping;

    tr_mutex lock; // for what follows. It is taken before the cache's
    job_array jobs;
    size_t next; // those before it are done, and stay to keep their assets
    uint64_t weight, weight_done;
    size_t failed;
    bool working, has_thread;
    pthread_t thread;
} preloader;

preloader *tr_preloader_create(tr_assets *assets) {
    preloader *p = tr_alloc_zero(sizeof *p);
    p->assets = assets;
    tr_mutex_init(&p->lock);
    return p;
}

void tr_preloader_destroy(preloader *p) {
    p->stopping = true;
    if (p->has_thread) pthread_join(p->thread, NULL);
    tr_array_free(&p->jobs);
    tr_mutex_destroy(&p->lock);
    tr_free(p);
}

void tr_preloader_list(preloader *p, void (*keep)(void *context, tr_entry *e), void *context) {
    tr_mutex_lock(&p->lock);
    for (size_t i = 0; i < p->jobs.count; i++)
        if (p->jobs.at[i].entry) keep(context, p->jobs.at[i].entry);
    tr_mutex_unlock(&p->lock);
}

void tr_assets_preload_at_once(tr_assets *assets) {
    assets->preloader->at_once = true;
}

// ---- Working ----

static void log_unclaimed(const char *file) {
    const bool exists = tr_file_exists(file);
    char *hint = exists ? NULL : tr_file_missing_hint(file);
    tr_log_once(TR_LOG_WARN, "%s: cannot preload it: %s%s", file,
                exists ? "it is no kind of asset" : "there is no such file or folder", hint ? hint : "");
    tr_free(hint);
}

// NULL for a file that is no asset, which only in a folder is nothing to complain of.
static const tr_asset_kind *kind_of_file(const tr_assets *assets, const job *j) {
    char *file = tr_path_join(assets->root, tr_name_text(j->path)), head[TR_ASSET_HEAD + 1];
    const size_t size = tr_file_head(file, head, TR_ASSET_HEAD);
    head[size] = '\0';
    const tr_asset_kind *kind = NULL;
    for (size_t i = 0; size > 0 && (kind = tr_asset_kind_at(i)); i++)
        if (kind->claims && kind->claims(file, head, size)) break;
    if (!kind && tr_name_same(j->request, j->path)) log_unclaimed(file);
    tr_free(file);
    return kind;
}

static bool is_running(void *context, float done) {
    (void)done;
    return !((preloader *)context)->stopping;
}

// The job, unless its request was released while the lock was not held.
static job *still_next(preloader *p, const job *j) {
    job *next = p->next < p->jobs.count ? &p->jobs.at[p->next] : NULL;
    return next && tr_name_same(next->request, j->request) && tr_name_same(next->path, j->path) ? next : NULL;
}

// With the lock, which it lets go of while it reads.
static void do_next_job(preloader *p) {
    const job j = p->jobs.at[p->next];
    tr_mutex_unlock(&p->lock);
    const tr_asset_kind *kind = kind_of_file(p->assets, &j);
    tr_mutex_lock(&p->lock);
    if (!still_next(p, &j)) return;
    if (kind) p->jobs.at[p->next].entry = tr_entry_for(p->assets, kind, j.path); // first, so that no unloading takes it

    tr_mutex_unlock(&p->lock);
    const bool ok = kind ? fetch(p->assets, kind, j.path, is_running, p) : !tr_name_same(j.request, j.path);
    tr_mutex_lock(&p->lock);
    // One that was released and asked for again has lost its entry, and has another turn.
    if (!still_next(p, &j) || (kind && !p->jobs.at[p->next].entry)) return;
    p->next++;
    p->weight_done += j.weight;
    p->failed += !ok;
}

static void *work(void *argument) {
    preloader *p = argument;
    tr_mutex_lock(&p->lock);
    while (p->next < p->jobs.count && !p->stopping) do_next_job(p);
    p->working = false;
    tr_mutex_unlock(&p->lock);
    return NULL;
}

// With the lock. Gives false if the caller is to do the work.
static bool start_thread(preloader *p) {
    if (p->has_thread) pthread_join(p->thread, NULL); // it has only to return
    p->has_thread = !p->at_once && pthread_create(&p->thread, NULL, work, p) == 0;
    return p->has_thread;
}

// ---- Listing files ----

typedef struct listing {
    tr_assets *assets;
    tr_name request;
    job_array jobs;
    tr_map folders; // those seen, for links may lead in a circle
} listing;

static void list(listing *l, const char *path, bool asked_for);

static void list_folder(listing *l, const char *folder) {
    DIR *stream = opendir(folder);
    if (!stream) {
        tr_log_once(TR_LOG_WARN, "%s: cannot preload it: the folder cannot be read", folder);
        return;
    }
    for (const struct dirent *item; (item = readdir(stream));) {
        if (item->d_name[0] == '.') continue;
        char *path = tr_path_join(folder, item->d_name);
        list(l, path, false);
        tr_free(path);
    }
    closedir(stream);
}

static void list(listing *l, const char *path, bool asked_for) {
    struct stat status;
    if (stat(path, &status) != 0) status = (struct stat){0};
    const uint64_t identity = (uint64_t)status.st_dev << 40 ^ (uint64_t)status.st_ino;
    if (S_ISDIR(status.st_mode)) {
        if (tr_map_get(&l->folders, identity, NULL)) return;
        tr_map_set(&l->folders, identity, 0);
        list_folder(l, path);
        tr_map_remove(&l->folders, identity);
    } else if (S_ISREG(status.st_mode) || asked_for) {
        const uint64_t weight = (uint64_t)status.st_size + WEIGHT_OF_A_FILE;
        tr_array_push(&l->jobs,
                      (job){.request = l->request, .path = tr_assets_path(l->assets, path), .weight = weight});
    }
}

static int by_path(const void *a, const void *b) {
    return strcmp(tr_name_text(((const job *)a)->path), tr_name_text(((const job *)b)->path));
}

// ---- Requests ----

static bool has_request(const preloader *p, tr_name request) {
    for (size_t i = 0; i < p->jobs.count; i++)
        if (tr_name_same(p->jobs.at[i].request, request)) return true;
    return false;
}

static void add_jobs(preloader *p, tr_name request) {
    listing l = {.assets = p->assets, .request = request};
    char *path = tr_path_join(p->assets->root, tr_name_text(request));
    list(&l, path, true);
    if (l.jobs.count > 1) qsort(l.jobs.at, l.jobs.count, sizeof(job), by_path);
    if (p->next == p->jobs.count) p->weight = p->weight_done = p->failed = 0;
    for (size_t i = 0; i < l.jobs.count; i++) {
        tr_array_push(&p->jobs, l.jobs.at[i]);
        p->weight += l.jobs.at[i].weight;
    }
    tr_free(path);
    tr_array_free(&l.jobs);
    tr_map_free(&l.folders);
}

void tr_assets_preload(tr_assets *assets, const char *path) {
    preloader *p = assets->preloader;
    const tr_name request = tr_assets_path(assets, path);
    tr_mutex_lock(&p->lock);
    if (request.hash && !has_request(p, request)) add_jobs(p, request);
    const bool starts = !p->working && p->next < p->jobs.count;
    p->working |= starts;
    const bool works_here = starts && !start_thread(p);
    tr_mutex_unlock(&p->lock);
    if (works_here) work(p);
}

void tr_assets_end_preload(tr_assets *assets, const char *path) {
    preloader *p = assets->preloader;
    const tr_name request = tr_assets_path(assets, path);
    tr_mutex_lock(&p->lock);
    size_t kept = 0, done = 0;
    for (size_t i = 0; i < p->jobs.count; i++) {
        const job j = p->jobs.at[i];
        if (!tr_name_same(j.request, request)) {
            p->jobs.at[kept++] = j;
            done += i < p->next;
        } else if (i >= p->next) {
            p->weight -= j.weight;
        }
    }
    p->jobs.count = kept;
    p->next = done;
    tr_mutex_unlock(&p->lock);
}

tr_assets_status tr_assets_status_of(tr_assets *assets) {
    TR_ASSERT(!tr_is_simulating(),
              "tr_assets_status_of: a tick must not depend on how fast files load; ask while drawing or between ticks");
    preloader *p = assets->preloader;
    tr_mutex_lock(&p->lock);
    tr_assets_status status = {.pending = p->jobs.count - p->next, .failed = p->failed, .progress = 1};
    if (status.pending > 0) status.progress = tr_min((float)p->weight_done / (float)p->weight, 0.999f);
    tr_mutex_unlock(&p->lock);
    status.loaded = assets->loaded;
    return status;
}
