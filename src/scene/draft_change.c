// A draft's edits. A change has a record of each object that was touched, from before and from after, and a log of the
// places that objects went to. Both know objects by their keys.
#include "scene/drafting.h"

#include "world/parts.h"

#include <troupe/query.h>

enum { BEFORE, AFTER };

typedef struct entry {
    uint64_t key; // zero for the singletons
    char *records[2];
    bool exists[2];
    tr_name name; // before
} entry;

typedef struct place {
    uint64_t parent, next;
    bool exists;
} place;

typedef struct move {
    uint64_t key;
    place places[2];
} move;

struct tr_edit {
    TR_ARRAY(entry) entries;
    TR_ARRAY(move) moves;
    tr_edit_reach reach;
};

tr_edit_reach tr_edit_reach_of(const tr_edit *edit) {
    return edit->reach;
}

void tr_edit_free(tr_edit *edit) {
    if (!edit) return;
    for (size_t i = 0; i < edit->entries.count; i++) {
        tr_free(edit->entries.at[i].records[BEFORE]);
        tr_free(edit->entries.at[i].records[AFTER]);
    }
    tr_array_free(&edit->entries);
    tr_array_free(&edit->moves);
    tr_free(edit);
}

// ---- Making one ----

static tr_edit *open_change(tr_draft *draft) {
    if (!draft->open) draft->open = tr_alloc_zero(sizeof *draft->open);
    return draft->open;
}

static void enter(tr_draft *draft, tr_obj o, bool existed) {
    const uint64_t key = tr_draft_key(draft, o);
    if (tr_map_get(&draft->touched, key, NULL)) return;
    tr_map_set(&draft->touched, key, 0);
    entry added = {.key = key, .exists[BEFORE] = existed, .name = tr_name_hash(tr_name_of(draft->w, o))};
    tr_error error;
    if (existed && !(added.records[BEFORE] = tr_draft_record(draft, o, &error)))
        tr_fail("tr_draft_touch: it was changed before it was touched: %s", error.message);
    if (existed && o.index) tr_draft_renew_unknown(draft->w, o, added.records[BEFORE]);
    tr_array_push(&open_change(draft)->entries, added);
}

// A reload leaves what differs in a part in the note of its root, so going back needs that note as it was.
void tr_draft_touch(tr_draft *draft, tr_obj o) {
    if (o.index && !tr_alive(draft->w, o)) return;
    enter(draft, o, true);
    const tr_obj root = tr_instance_root(draft->w, o);
    if (root.index) enter(draft, root, true);
}

static place place_of(tr_draft *draft, tr_obj o) {
    return (place){tr_draft_key(draft, tr_parent(draft->w, o)), tr_draft_key(draft, tr_draft_next(draft, o)), true};
}

static void log_move(tr_draft *draft, tr_obj o, place from, place to) {
    tr_array_push(&open_change(draft)->moves, (move){tr_draft_key(draft, o), {from, to}});
}

void tr_draft_adopt(tr_draft *draft, tr_obj top) {
    tr_world *w = draft->w;
    if (!tr_alive(w, top)) return;
    TR_ASSERT(!tr_next_sibling(w, top).index, "tr_draft_adopt: the object is no last child; move it afterwards");
    if (!tr_parent(w, top).index) tr_draft_put(draft, top, TR_NO_OBJ, TR_NO_OBJ);
    for (tr_obj o = top; o.index; o = tr_next_within(w, o, top)) {
        // The clone of a part is none.
        if (tr_lineage_of(w, o).is_part && (tr_same(o, top) || !tr_instance_root(w, o).index))
            tr_note_set(w, o, TR_NOTE_PREFAB, NULL, 0);
        if (!tr_lineage_of(w, o).is_part) tr_draft_give_id(draft, o);
        enter(draft, o, false);
        log_move(draft, o, (place){0}, (place){tr_draft_key(draft, tr_parent(w, o)), 0, true});
    }
}

void tr_draft_place(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj before) {
    const place from = place_of(draft, o);
    tr_draft_take_out(draft, o);
    tr_draft_put(draft, o, parent, before);
    const place to = place_of(draft, o);
    if (from.parent != to.parent || from.next != to.next) log_move(draft, o, from, to);
}

bool tr_draft_move(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj before, tr_error *error) {
    tr_world *w = draft->w;
    if (!tr_alive(w, o) || (parent.index && !tr_alive(w, parent)))
        return tr_error_set(error, NULL, 0, 0, "the object or its new parent is gone");
    if (tr_lineage_of(w, o).is_part)
        return tr_error_set(error, NULL, 0, 0, "\"%s\" has its place from %s: open that prefab to move it",
                            tr_name_of(w, o), tr_name_text(tr_prefab_of(w, tr_instance_root(w, o)).path));
    for (tr_obj above = parent; above.index; above = tr_parent(w, above))
        if (tr_same(above, o))
            return tr_error_set(error, NULL, 0, 0, "\"%s\" cannot go inside itself", tr_name_of(w, o));
    while (tr_alive(w, before) && (tr_same(before, o) || tr_lineage_of(w, before).is_part))
        before = tr_draft_next(draft, before);
    tr_draft_place(draft, o, parent, before);
    return true;
}

// ---- References ----

typedef struct redirection {
    tr_draft *draft;
    const tr_map *heirs;
    bool is_found;
    TR_ARRAY(tr_obj) referrers;
} redirection;

static tr_obj look_at(void *context, tr_obj o) {
    redirection *r = context;
    r->is_found |= o.index && tr_map_get(r->heirs, tr_obj_key(o), NULL);
    return o;
}

static tr_obj heir_of(void *context, tr_obj o) {
    uint64_t bits = tr_obj_key(o);
    tr_map_get(((const redirection *)context)->heirs, bits, &bits);
    return tr_obj_of_key(bits);
}

// Passes the references in an object's components, or in the singletons, through `remap`.
static void remap_all(redirection *r, tr_obj o, tr_remap *remap) {
    tr_world *w = r->draft->w;
    for (size_t i = 0, count = o.index ? 0 : tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (type->kind == TR_KIND_STRUCT && tr_single_get(w, type) != type->defaults)
            tr_value_remap(w, tr_record_of(type), tr_single_mut(w, type), remap, r);
    }
    if (!o.index) return;
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(w, o.index); tr_cursor_next(&cursor, &instance);)
        if (instance.type->has_objs) tr_value_remap(w, instance.type, tr_instance_write(w, o, &instance), remap, r);
}

static void consider(redirection *r, tr_obj o) {
    r->is_found = false;
    remap_all(r, o, look_at);
    if (r->is_found) tr_array_push(&r->referrers, o);
}

void tr_draft_redirect(tr_draft *draft, const tr_map *heirs) {
    tr_world *w = draft->w;
    redirection r = {.draft = draft, .heirs = heirs};
    consider(&r, TR_NO_OBJ);
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (!type->component || type->presentation || !tr_record_of(type)->has_objs) continue;
        tr_each_object (w, o, .type = type, .inactive = true) consider(&r, o);
    }
    for (size_t i = 0; i < w->shown.count; i++)
        if (w->shown.at[i]->type->has_objs && tr_alive(w, w->shown.at[i]->obj)) consider(&r, w->shown.at[i]->obj);
    for (size_t i = 0; i < r.referrers.count; i++) tr_draft_touch(draft, r.referrers.at[i]);
    for (size_t i = 0; i < r.referrers.count; i++) remap_all(&r, r.referrers.at[i], heir_of);
    tr_array_free(&r.referrers);
}

// ---- Deleting ----

// The log has the descendants go from the last, so that going back appends each.
static void destroy(tr_draft *draft, tr_obj top) {
    tr_world *w = draft->w;
    TR_ARRAY(tr_obj) inside = {0};
    for (tr_obj o = top; (o = tr_next_within(w, o, top)).index;) tr_array_push(&inside, o);
    while (inside.count > 0) {
        const tr_obj o = tr_array_pop(&inside);
        log_move(draft, o, (place){tr_draft_key(draft, tr_parent(w, o)), 0, true}, (place){0});
    }
    tr_array_free(&inside);
    log_move(draft, top, place_of(draft, top), (place){0});
    tr_draft_take_out(draft, top);
    tr_destroy(w, top);
}

void tr_draft_delete(tr_draft *draft, const tr_obj *objects, size_t count) {
    tr_world *w = draft->w;
    tr_map doomed = {0};
    for (size_t i = 0; i < count; i++) {
        if (!tr_alive(w, objects[i]) || tr_map_get(&doomed, tr_obj_key(objects[i]), NULL)) continue;
        for (tr_obj o = objects[i]; o.index; o = tr_next_within(w, o, objects[i])) {
            tr_draft_touch(draft, o);
            tr_map_set(&doomed, tr_obj_key(o), 0);
        }
    }
    if (doomed.count > 0) tr_draft_redirect(draft, &doomed);
    tr_map_free(&doomed);
    for (size_t i = 0; i < count; i++)
        if (tr_alive(w, objects[i])) destroy(draft, objects[i]);
}

// ---- Going back and forth ----

static void go_to(tr_draft *draft, const tr_edit *edit, int side) {
    const entry *entries = edit->entries.at;
    const size_t count = edit->entries.count;
    for (size_t i = 0; i < count; i++)
        if (!entries[i].exists[!side]) tr_draft_bind(draft, entries[i].key, tr_spawn(draft->w, NULL));
    for (size_t i = 0; i < edit->moves.count; i++) {
        const move *made = &edit->moves.at[side == AFTER ? i : edit->moves.count - 1 - i];
        const place to = made->places[side];
        const tr_obj o = tr_draft_object(draft, made->key);
        if (!o.index) continue; // its prefab has lost it
        tr_draft_take_out(draft, o);
        if (to.exists) tr_draft_put(draft, o, tr_draft_object(draft, to.parent), tr_draft_object(draft, to.next));
    }
    for (size_t i = 0; i < count; i++) {
        const tr_obj o = tr_draft_object(draft, entries[i].key);
        if (!entries[i].exists[side])
            tr_destroy(draft->w, o);
        else if (o.index || entries[i].key == 0)
            tr_draft_restore(draft, o, entries[i].records[side]);
    }
    tr_sync(draft->w);
}

void tr_draft_undo(tr_draft *draft, const tr_edit *edit) {
    TR_ASSERT(!draft->open, "tr_draft_undo: commit or cancel first");
    go_to(draft, edit, BEFORE);
}

void tr_draft_redo(tr_draft *draft, const tr_edit *edit) {
    TR_ASSERT(!draft->open, "tr_draft_redo: commit or cancel first");
    go_to(draft, edit, AFTER);
}

// ---- Ending one ----

static tr_edit *close_change(tr_draft *draft) {
    tr_edit *edit = open_change(draft);
    draft->open = NULL;
    tr_map_free(&draft->touched);
    for (size_t i = 0; i < edit->entries.count; i++) {
        entry *it = &edit->entries.at[i];
        it->exists[AFTER] = it->key == 0 || tr_draft_object(draft, it->key).index != 0;
    }
    return edit;
}

static void take_back(tr_draft *draft, tr_edit *edit) {
    go_to(draft, edit, BEFORE);
    tr_edit_free(edit);
}

void tr_draft_cancel(tr_draft *draft) {
    if (draft->open) take_back(draft, close_change(draft));
}

// An edit can mend what on_enable had refused, or break what it had agreed to.
static void ask_again(tr_world *w, tr_obj o) {
    const size_t base = tr_instances_stack(w, o.index, TR_HOOK_BIT(TR_ENABLE_));
    for (size_t i = base; i < w->instances.count; i++) {
        tr_instance instance = w->instances.at[i];
        const uint32_t asked = TR_PART_ENABLED | TR_PART_REFUSED;
        if (!(instance.flags & asked)) continue;
        const uint32_t answer = tr_call_hook(w, o, &instance, TR_ENABLE_) ? TR_PART_REFUSED : TR_PART_ENABLED;
        tr_instance_set_flags(w, o.index, &instance, (instance.flags & ~asked) | answer);
    }
    w->instances.count = base;
}

tr_edit *tr_draft_commit(tr_draft *draft, tr_error *error) {
    tr_edit *edit = close_change(draft);
    if (edit->moves.count > 0) edit->reach = TR_EDIT_OUTLINE;
    for (size_t i = 0; i < edit->entries.count; i++) {
        entry *it = &edit->entries.at[i];
        const tr_obj o = tr_draft_object(draft, it->key);
        if (!it->exists[AFTER]) continue;
        if (!(it->records[AFTER] = tr_draft_record(draft, o, error))) {
            take_back(draft, edit);
            return NULL;
        }
        if (o.index) ask_again(draft->w, o);
        if (!tr_name_same(it->name, tr_name_hash(tr_name_of(draft->w, o))))
            edit->reach = TR_EDIT_OUTLINE;
        else if (edit->reach == TR_EDIT_NOTHING && strcmp(it->records[BEFORE], it->records[AFTER]) != 0)
            edit->reach = TR_EDIT_VALUES;
    }
    return edit;
}
