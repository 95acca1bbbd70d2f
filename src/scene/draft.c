// A draft's world: loading it, the keys of its objects, and the order of its roots.
#include "scene/drafting.h"

#include "scene/prefabs.h"
#include "scene/respell.h"
#include "scene/rewrite.h"
#include "scene/save.h"
#include "world/hierarchy.h"

#include <inttypes.h>
#include <time.h>

tr_draft *tr_draft_create(void) {
    tr_draft *draft = tr_alloc_zero(sizeof *draft);
    tr_array_resize(&draft->keyed, 1);
    // Two people who each add an object to one scene must get different ids.
    draft->id_seed = tr_mix64((uint64_t)time(NULL)) ^ tr_mix64((uintptr_t)draft + (uint64_t)clock());
    return draft;
}

static void drop_world(tr_draft *draft) {
    tr_world_destroy(draft->w);
    tr_edit_free(draft->open);
    draft->w = NULL;
    draft->open = NULL;
    tr_map_free(&draft->touched);
    tr_map_free(&draft->keys);
    tr_array_free(&draft->roots);
    for (size_t key = 0; key < draft->keyed.count; key++) draft->keyed.at[key].obj = TR_NO_OBJ;
}

void tr_draft_destroy(tr_draft *draft) {
    if (!draft) return;
    drop_world(draft);
    tr_array_free(&draft->keyed);
    tr_text_free(&draft->unloaded);
    tr_free(draft->file);
    tr_free(draft);
}

tr_world *tr_draft_world(const tr_draft *draft) {
    return draft->w;
}

// ---- Keys and ids ----

void tr_draft_bind(tr_draft *draft, uint64_t key, tr_obj o) {
    tr_map_remove(&draft->keys, tr_obj_key(draft->keyed.at[key].obj));
    draft->keyed.at[key] = (tr_keyed){.obj = o};
    tr_map_set(&draft->keys, tr_obj_key(o), key);
}

uint64_t tr_draft_key(tr_draft *draft, tr_obj o) {
    uint64_t key = 0;
    if (!tr_alive(draft->w, o) || tr_map_get(&draft->keys, tr_obj_key(o), &key)) return key;
    key = draft->keyed.count;
    tr_array_resize(&draft->keyed, key + 1);
    tr_draft_bind(draft, key, o);
    return key;
}

tr_obj tr_draft_object(const tr_draft *draft, uint64_t key) {
    const tr_obj o = key < draft->keyed.count ? draft->keyed.at[key].obj : TR_NO_OBJ;
    return tr_alive(draft->w, o) ? o : TR_NO_OBJ;
}

void tr_draft_set_id(tr_draft *draft, tr_obj o, const char *id) {
    const tr_identity identity = {tr_identity_of(draft->w, o).order, id};
    tr_note_set(draft->w, o, TR_NOTE_IDENTITY, NULL, 0);
    tr_identity_set(draft->w, o, identity);
}

// Longer than those that a save makes up, since it is not checked against the others.
void tr_draft_give_id(tr_draft *draft, tr_obj o) {
    char id[16];
    tr_text_print_into(id, sizeof id, "%012" PRIx64, tr_mix64(++draft->id_seed) >> 16);
    tr_draft_set_id(draft, o, id);
}

static uint64_t hash_of_id(tr_save_order *order, tr_obj o) {
    const char *id = tr_save_order_id(order, o);
    return id ? tr_name_hash(id).hash : 0;
}

// From one world to the next, a key goes by the id that a file has for its object.
static void note_ids(tr_draft *draft) {
    if (!draft->w || draft->keys.count == 0) return;
    tr_save_order order;
    tr_error error;
    tr_sync(draft->w);
    const bool ok = tr_save_order_make(&order, draft->w, &error);
    for (tr_keyed *keyed = draft->keyed.at; ok && keyed < draft->keyed.at + draft->keyed.count; keyed++)
        if (tr_alive(draft->w, keyed->obj)) keyed->id = hash_of_id(&order, keyed->obj);
    tr_save_order_free(&order);
}

static void find_by_ids(tr_draft *draft) {
    tr_map waiting = {0};
    for (size_t key = 1; key < draft->keyed.count; key++)
        if (draft->keyed.at[key].id) tr_map_set(&waiting, draft->keyed.at[key].id, key);
    tr_save_order order = {0};
    tr_error error;
    const bool ok = waiting.count > 0 && tr_save_order_make(&order, draft->w, &error);
    for (size_t i = 0; ok && i < order.outline.count; i++) {
        const tr_obj o = order.outline.at[i].obj;
        uint64_t key;
        if (tr_map_get(&waiting, hash_of_id(&order, o), &key)) tr_draft_bind(draft, key, o);
    }
    tr_save_order_free(&order);
    tr_map_free(&waiting);
}

// ---- Places ----

static bool is_listed(const tr_draft *draft, tr_obj o) {
    return tr_alive(draft->w, o) && o.index < draft->roots.count && draft->roots.at[o.index].is_listed;
}

tr_obj tr_draft_next_root(const tr_draft *draft, tr_obj o) {
    if (o.index && !is_listed(draft, o)) return TR_NO_OBJ;
    return tr_handle(draft->w, draft->roots.at[o.index].next);
}

tr_obj tr_draft_next(const tr_draft *draft, tr_obj o) {
    return is_listed(draft, o) ? tr_draft_next_root(draft, o) : tr_next_sibling(draft->w, o);
}

void tr_draft_take_out(tr_draft *draft, tr_obj o) {
    tr_set_parent(draft->w, o, TR_NO_OBJ);
    if (!is_listed(draft, o)) return;
    tr_root_links *roots = draft->roots.at, own = roots[o.index];
    roots[own.previous].next = own.next;
    roots[own.next].previous = own.previous;
    roots[o.index].is_listed = false;
}

static void list_root(tr_draft *draft, uint32_t index, uint32_t next) {
    if (index >= draft->roots.count) tr_array_resize(&draft->roots, (size_t)index + 1);
    tr_root_links *roots = draft->roots.at;
    roots[index] = (tr_root_links){roots[next].previous, next, true};
    roots[roots[next].previous].next = index;
    roots[next].previous = index;
    draft->roots_have_moved = true;
}

void tr_draft_put(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj next) {
    if (!parent.index || !tr_set_parent(draft->w, o, parent))
        list_root(draft, o.index, is_listed(draft, next) ? next.index : 0);
    else if (tr_same(tr_parent(draft->w, next), parent))
        tr_move_last_ahead(draft->w, parent.index, next.index);
}

// ---- Loading ----

static void number_roots(tr_draft *draft) {
    uint64_t order = 0;
    for (uint32_t index = 0; draft->roots_have_moved && (index = draft->roots.at[index].next) != 0;) {
        const tr_obj root = tr_handle(draft->w, index);
        tr_identity_set(draft->w, root, (tr_identity){++order, tr_identity_of(draft->w, root).id});
    }
    draft->roots_have_moved = false;
}

static bool replace_world(tr_draft *draft, tr_world *w, const void *text, size_t size, const char *file,
                          tr_error *error) {
    TR_ASSERT(w && tr_object_count(w) == 0, "tr_draft_load: the world must be an empty one");
    w->inert = true;
    tr_json_document *document = tr_json_load_text(text, size, file, NULL, error);
    const tr_scene_options options = {.prefabs = tr_prefabs_if_any(w)};
    tr_prefabs_allow_stand_ins(options.prefabs);
    tr_scene *scene = document ? tr_scene_read_json(tr_json_root(document), &options, error) : NULL;
    const size_t count = scene ? scene->root_count : 0;
    tr_obj *roots = tr_alloc(count * sizeof *roots);
    const bool ok = scene && tr_scene_add(w, scene, TR_NO_OBJ, roots, error);
    tr_scene_free(scene);
    tr_json_free(document);
    if (ok) {
        note_ids(draft);
        drop_world(draft);
        tr_text_free(&draft->unloaded);
        draft->w = w;
        tr_sync(w);
        tr_array_resize(&draft->roots, 1);
        for (size_t i = 0; i < count; i++) list_root(draft, roots[i].index, 0);
        draft->roots_have_moved = false;
        find_by_ids(draft);
    } else {
        tr_world_destroy(w);
    }
    tr_free(roots);
    return ok;
}

bool tr_draft_load(tr_draft *draft, tr_world *w, const void *text, size_t size, const char *file, tr_error *error) {
    if (!replace_world(draft, w, text, size, file, error)) return false;
    tr_free(draft->file);
    draft->file = tr_text_copy(file);
    return true;
}

bool tr_draft_reload(tr_draft *draft, tr_world *w, tr_error *error) {
    static const char NAME[] = "the scene as edited"; // whose lines are not those of the file
    size_t size = draft->unloaded.count;
    char *text = draft->w ? tr_draft_text(draft, NULL, 0, &size, error) : NULL;
    if (draft->w && !text) {
        tr_world_destroy(w);
        return false;
    }
    const bool ok = replace_world(draft, w, text ? text : tr_text_string(&draft->unloaded), size, NAME, error);
    if (!ok && error && strcmp(error->file, NAME) == 0) tr_error_set(error, draft->file, 0, 0, "%s", error->message);
    tr_free(text);
    return ok;
}

bool tr_draft_unload(tr_draft *draft, tr_error *error) {
    if (!draft->w) return true;
    size_t size;
    char *text = tr_draft_text(draft, NULL, 0, &size, error);
    if (!text) return false;
    note_ids(draft);
    drop_world(draft);
    tr_text_add_bytes(&draft->unloaded, text, size);
    tr_free(text);
    return true;
}

char *tr_draft_text(tr_draft *draft, const char *written, size_t written_size, size_t *size, tr_error *error) {
    size_t unwanted;
    if (!size) size = &unwanted;
    if (!draft->w) {
        *size = draft->unloaded.count;
        return tr_text_copy_bytes(tr_text_string(&draft->unloaded), *size);
    }
    number_roots(draft);
    char *text = tr_scene_text(draft->w, draft->file, size, error);
    if (!text || !written) return text;
    size_t respelt_size = 0;
    char *respelt = tr_scene_respell(written, written_size, &respelt_size);
    text = tr_scene_rewrite(respelt ? respelt : written, respelt ? respelt_size : written_size,
                            tr_world_prefabs(draft->w), text, size, error);
    tr_free(respelt);
    return text;
}
