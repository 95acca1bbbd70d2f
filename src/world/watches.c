// Watched types: those whose writes somebody must hear of. Transforms are, and so is each type in a `changed` term.
#include "world/parts.h"
#include "world/recipe.h"
#include "world/transforms.h"

#include <troupe/query.h>

// Every object that has the type was given its flag's page, by tr_watch_add or tr_watch_ensure, so this never
// allocates.
void tr_watch_flag(tr_world *w, uint32_t index, const tr_record *type) {
    const tr_watch *watches = tr_span_items(w, w->state->watches);
    for (size_t i = 0; i < w->state->watches.count; i++) {
        tr_side flags = watches[i].flags;
        if (watches[i].type == type->id)
            __atomic_store_n(tr_side_write(w, &flags, bool, index), true, __ATOMIC_RELAXED);
    }
}

void *tr_tell_watchers_(tr_world *w, tr_obj o, uint32_t type, void *component) {
    if (w->state->watches.count) tr_watch_flag(w, o.index, w->types.at[type]);
    if (type != w->transform->id) return component;
    if (w->drawn) tr_pose_keep(w, o, component);
    if (w->state->links.pages.count) tr_matrices_open(w, o.index);
    return component;
}

void tr_watch_add(tr_world *w, tr_obj o, const tr_record *type) {
    for (size_t i = 0; i < w->state->watches.count; i++) {
        if (((const tr_watch *)tr_span_items(w, w->state->watches))[i].type != type->id) continue;
        tr_watch *watch = tr_span_write(w, w->state->watches, i, 1, sizeof *watch);
        *tr_side_write(w, &watch->flags, bool, o.index) = true;
    }
    if (type != w->transform) return;
    tr_pose_jump(w, o);
    tr_matrices_open(w, o.index);
}

tr_side tr_watch_ensure(tr_world *w, uint64_t key, const tr_record *type) {
    const tr_watch *watches = tr_span_items(w, w->state->watches);
    size_t i = 0;
    while (i < w->state->watches.count && watches[i].key < key) i++;
    if (i < w->state->watches.count && watches[i].key == key) return watches[i].flags;

    tr_watch *watch = tr_span_insert(w, &w->state->watches, i, 1, sizeof *watch);
    *watch = (tr_watch){.key = key, .type = type->id};
    tr_each_object (w, o, .type = &type->type, .inactive = true) *tr_side_write(w, &watch->flags, bool, o.index) = true;
    w->watched.at[type->id] = true;
    tr_recipes_clear(w);
    return watch->flags;
}

void tr_watch_refresh(tr_world *w) {
    memset(w->watched.at, 0, w->watched.count);
    w->watched.at[w->transform->id] = true;
    const tr_watch *watches = tr_span_items(w, w->state->watches);
    for (size_t i = 0; i < w->state->watches.count; i++) w->watched.at[watches[i].type] = true;
}
