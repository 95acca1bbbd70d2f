// Trees as assets. A tree points at the game's leaves, so it is read again when its code is reloaded.
#include "ai/tree.h"

#include "assets/bound.h"
#include "base/text.h"

static void *read_tree(tr_assets *assets, const char *path, tr_error *error) {
    char *file = tr_assets_locate(assets, path);
    tr_tree *tree = tr_tree_read(file, error);
    tr_free(file);
    return tree;
}

static void free_tree(void *tree) {
    tr_tree_free(tree);
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    static const tr_binder binder = {read_tree, free_tree};
    return tr_bound_load(&binder, assets, path, error);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)head, (void)size;
    return tr_text_ends_with(path, ".tree");
}

TR_ASSET_KIND(tree_kind, tr_behavior_file, .load = load, .release = tr_bound_release, .fallback = "it does not run",
              .claims = claims, .simulated = true);

const tr_tree *tr_tree_of(const tr_world *w, tr_behavior_file file) {
    return tr_bound_get(w, &tree_kind, file.path, "tree");
}
