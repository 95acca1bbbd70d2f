// Trees as assets. A tree points at the game's leaves, so it is read again when its code is reloaded.
#include "ai/tree.h"

#include "assets/cache.h"
#include "base/error_text.h"
#include "base/text.h"
#include "base/thread.h"
#include "reflect/record.h"

#include <troupe/log.h>

#include <stdatomic.h>

typedef struct kept_tree {
    _Atomic(uint32_t) registry; // the version that `tree` is for
    _Atomic(tr_tree *) tree;    // NULL if the file does not fit that code
    TR_ARRAY(tr_tree *) all;    // another thread may still have an earlier one
    tr_mutex lock;
} kept_tree;

static tr_tree *read_asset(tr_assets *assets, const char *path, tr_error *error) {
    char *file = tr_assets_locate(assets, path);
    tr_tree *tree = tr_tree_read(file, error);
    tr_free(file);
    return tree;
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    const uint32_t registry = tr_registry_settle();
    tr_tree *tree = read_asset(assets, path, error);
    if (!tree) return NULL;
    kept_tree *kept = tr_alloc_zero(sizeof *kept);
    kept->registry = registry;
    kept->tree = tree;
    tr_array_push(&kept->all, tree);
    tr_mutex_init(&kept->lock);
    return kept;
}

static void release(void *asset) {
    kept_tree *kept = asset;
    while (kept->all.count) tr_tree_free(tr_array_pop(&kept->all));
    tr_array_free(&kept->all);
    tr_mutex_destroy(&kept->lock);
    tr_free(kept);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)head, (void)size;
    return tr_text_ends_with(path, ".tree");
}

TR_ASSET_KIND(tree_kind, tr_behavior_file, .load = load, .release = release, .fallback = "it does not run",
              .claims = claims, .simulated = true);

static void read_again(kept_tree *kept, tr_assets *assets, tr_name path, uint32_t registry) {
    tr_mutex_lock(&kept->lock);
    if (kept->registry != registry) {
        tr_error error;
        tr_tree *tree = read_asset(assets, tr_name_text(path), &error);
        if (tree) tr_array_push(&kept->all, tree);
        if (!tree) tr_log(TR_LOG_WARN, "%s (%s)", tr_error_text(&error), tree_kind.fallback);
        kept->tree = tree;
        kept->registry = registry;
    }
    tr_mutex_unlock(&kept->lock);
}

const tr_tree *tr_tree_of(const tr_world *w, tr_behavior_file file) {
    tr_assets *assets = tr_world_assets(w);
    tr_error error;
    if (!file.path.hash) return NULL;
    if (!tr_assets_can_find(assets, file.path, "tree", &error)) {
        tr_log_once(TR_LOG_WARN, "%s", tr_error_text(&error));
        return NULL;
    }
    kept_tree *kept = (kept_tree *)tr_assets_get(assets, &tree_kind, file.path, NULL, NULL);
    const uint32_t registry = tr_registry_settle();
    if (kept && kept->registry != registry) read_again(kept, assets, file.path, registry);
    return kept ? kept->tree : NULL;
}
