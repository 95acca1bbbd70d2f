// Modules: what belongs to a world but lives outside it. The state of those that have any is copied into the store
// whenever the store is about to be read as a whole.
#include "world/modules.h"

#include "base/hash.h"
#include "base/thread.h"
#include "world/heap.h"

static const tr_module *find(const tr_world *w, const char *name) {
    for (size_t i = 0; i < w->modules.count; i++)
        if (strcmp(w->modules.at[i].name, name) == 0) return &w->modules.at[i];
    return NULL;
}

void tr_modules_add(tr_world *w, tr_module module) {
    static tr_mutex adding = TR_MUTEX_INIT;
    tr_mutex_lock(&adding);
    const bool fits = w->modules.count < TR_MAX_MODULES;
    if (fits) w->modules.at[w->modules.count] = module;
    w->modules.count += fits; // only now can it be found
    tr_mutex_unlock(&adding);
    TR_ASSERT(fits, "tr_world_add_module: no room for \"%s\": a world holds %d modules", module.name, TR_MAX_MODULES);
}

void tr_world_add_module(tr_world *w, const tr_module *module) {
    TR_ASSERT(module->name && !find(w, module->name), "tr_world_add_module: give the module a name of its own");
    TR_ASSERT(!module->save == !module->restore, "tr_world_add_module: give \"%s\" both save and restore, or neither",
              module->name);
    tr_module copy = *module;
    copy.name = tr_name_text(tr_intern(module->name));
    tr_modules_add(w, copy);
}

void *tr_world_module(const tr_world *w, const char *name) {
    const tr_module *module = find(w, name);
    return module ? module->data : NULL;
}

void *tr_world_scratch(tr_world *w, const char *name, size_t size, void (*destroy)(void *data)) {
    const tr_module *module = find(w, name);
    if (module) return module->data;
    void *data = tr_alloc_zero(size);
    tr_modules_add(w, (tr_module){.name = name, .data = data, .destroy = destroy});
    return data;
}

// Whether the state has an entry for the module. Either way, `at` is where it goes.
static bool locate(const tr_world *w, uint64_t name, size_t *at) {
    const tr_module_state *states = tr_span_items(w, w->state->modules);
    for (*at = 0; *at < w->state->modules.count && states[*at].name < name;) ++*at;
    return *at < w->state->modules.count && states[*at].name == name;
}

static void save(tr_world *w, const tr_module *module) {
    const uint64_t name = tr_name_hash(module->name).hash;
    size_t at;
    if (!locate(w, name, &at))
        *(tr_module_state *)tr_span_insert(w, &w->state->modules, at, 1, sizeof(tr_module_state)) =
            (tr_module_state){.name = name};
    size_t size;
    while ((size = module->save(module->data, w->bytes.at, w->bytes.capacity)) > w->bytes.capacity)
        tr_array_reserve(&w->bytes, size);
    tr_module_state *state = tr_span_write(w, w->state->modules, at, 1, sizeof *state);
    tr_span_assign(w, &state->bytes, w->bytes.at, size);
}

void tr_modules_save(tr_world *w) {
    for (size_t i = 0; i < w->modules.count; i++)
        if (w->modules.at[i].save) save(w, &w->modules.at[i]);
    tr_apply_pending(w); // for the cells that this outgrew
}

void tr_modules_restore(tr_world *w) {
    for (size_t i = 0; i < w->modules.count; i++) {
        const tr_module *module = &w->modules.at[i];
        if (!module->restore) continue;
        tr_span_ bytes = {0};
        size_t at;
        if (locate(w, tr_name_hash(module->name).hash, &at))
            bytes = ((const tr_module_state *)tr_span_items(w, w->state->modules))[at].bytes;
        module->restore(module->data, tr_span_items(w, bytes), bytes.count);
    }
}
