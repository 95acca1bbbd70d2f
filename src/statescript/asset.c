// Scripts as assets. A graph points at the game's types and nodes, so it is read again when its code is reloaded.
#include "statescript/graph.h"

#include "assets/bound.h"
#include "base/text.h"

static void *read_graph(tr_assets *assets, const char *path, tr_error *error) {
    return tr_graph_read(assets, path, error);
}

static void free_graph(void *graph) {
    tr_graph_free(graph);
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    static const tr_binder binder = {read_graph, free_graph};
    return tr_bound_load(&binder, assets, path, error);
}

static void refers_to(const void *asset, tr_asset_visitor *visit, void *context) {
    const tr_graph *graph = tr_bound_last(asset);
    for (size_t i = 0; graph && i < graph->references.all.count; i++)
        visit(context, graph->references.all.at[i].type, graph->references.all.at[i].path);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)head, (void)size;
    return tr_text_ends_with(path, ".states");
}

TR_ASSET_KIND(script_kind, tr_statescript_file, .load = load, .release = tr_bound_release,
              .fallback = "it does not run", .claims = claims, .refers_to = refers_to, .simulated = true);

const tr_graph *tr_graph_of(const tr_world *w, const tr_statescript *instance) {
    return tr_bound_get(w, &script_kind, instance->script.path, "script");
}
