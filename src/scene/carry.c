// Copying subtrees between worlds. As with a clone, the copies are built whole before any hook runs.
#include "scene/carry.h"

#include "base/hash.h"
#include "scene/kept.h"
#include "world/parts.h"
#include "world/value.h"

#include <troupe/query.h>
#include <troupe/stage.h>

typedef struct crossing {
    const tr_world *from;
    tr_world *to;
    TR_ARRAY(tr_obj) originals, copies; // parents first
    tr_map place;                       // from an original's index to its place in those
    TR_ARRAY(tr_instance) instances;
} crossing;

static tr_obj copy_of(void *context, tr_obj original) {
    const crossing *c = context;
    uint64_t place;
    return tr_alive(c->from, original) && tr_map_get(&c->place, original.index, &place) ? c->copies.at[place]
                                                                                        : TR_NO_OBJ;
}

static bool has_persistent_ancestor(const tr_world *w, tr_obj o) {
    while ((o = tr_parent(w, o)).index)
        if (tr_has(w, o, tr_persistent)) return true;
    return false;
}

static void spawn_copies(crossing *c, tr_arrivals *arrivals) {
    tr_each_object (c->from, root, .type = TR_TYPE(tr_persistent), .inactive = true) {
        if (has_persistent_ancestor(c->from, root)) continue;
        const size_t first = c->copies.count;
        for (tr_obj o = root; o.index; o = tr_next_within(c->from, o, root)) {
            tr_map_set(&c->place, o.index, c->copies.count);
            tr_array_push(&c->originals, o);
            tr_array_push(&c->copies, tr_spawn(c->to, tr_name_of(c->from, o)));
        }
        tr_array_push(arrivals, c->copies.at[first]);
    }
}

// Copies a value into one of the new world that has no lists yet.
static void import_value(crossing *c, const tr_record *type, unsigned char *value, const void *original) {
    memcpy(value, original, type->type.size);
    tr_value_adopt(c->to, c->from, type, value);
    tr_value_remap(c->to, type, value, copy_of, c);
    for (size_t i = 0; type->has_opaque && i < type->steps.count; i++)
        if (type->steps.at[i].kind == TR_STEP_OPAQUE) memset(value + type->steps.at[i].offset, 0, sizeof(tr_opaque));
}

static void copy_components(crossing *c, tr_obj original, tr_obj copy) {
    tr_cursor cursor = tr_cursor_of(c->from, original.index);
    for (tr_instance instance; tr_cursor_next(&cursor, &instance);) tr_array_push(&c->instances, instance);
    while (c->instances.count > 0) {
        const tr_instance instance = tr_array_pop(&c->instances);
        const tr_record *type = tr_admit(c->to, &instance.type->type);
        const bool active = instance.flags & (TR_PART_ENABLED | TR_PART_WANTED);
        const uint32_t flags = tr_first_flags(type, active ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER);
        import_value(c, type, tr_instance_insert(c->to, copy, type, NULL, flags), instance.data);
    }
}

static void copy_object(crossing *c, tr_obj original, tr_obj copy) {
    const tr_obj parent = tr_parent(c->from, original), new_parent = copy_of(c, parent);
    if (new_parent.index) tr_set_parent(c->to, copy, new_parent);
    tr_set_tag(c->to, copy, tr_tag_of(c->from, original));
    tr_set_active(c->to, copy, tr_is_active_self(c->from, original));
    tr_note_copy(c->to, copy, c->from, original, TR_NOTE_UNKNOWN);
    tr_note_copy(c->to, copy, c->from, original, TR_NOTE_PREFAB);
    copy_components(c, original, copy);

    tr_transform *at = parent.index && !new_parent.index ? tr_mut(c->to, copy, tr_transform) : NULL;
    if (at) tr_affine_decompose(tr_world_matrix(c->from, original), &at->position, &at->rotation, &at->scale);
}

void tr_carry(const tr_world *from, tr_world *to, tr_arrivals *arrivals) {
    crossing c = {.from = from, .to = to};
    spawn_copies(&c, arrivals);
    for (size_t i = 0; i < c.copies.count; i++) copy_object(&c, c.originals.at[i], c.copies.at[i]);
    tr_announce(to, c.copies.at, c.copies.count);
    tr_array_free(&c.originals);
    tr_array_free(&c.copies);
    tr_array_free(&c.instances);
    tr_map_free(&c.place);
}

// ---- Twins ----

typedef struct succession {
    tr_world *w;
    const tr_arrivals *arrivals;
    TR_ARRAY(tr_obj) twins;
    TR_ARRAY(tr_obj) heirs;
    tr_map place; // from the index of a twin or of its descendant to a place among the heirs
} succession;

static tr_obj heir_of(void *context, tr_obj o) {
    const succession *s = context;
    uint64_t place;
    return tr_alive(s->w, o) && tr_map_get(&s->place, o.index, &place) ? s->heirs.at[place] : o;
}

// An heir gets the id too, which unknown data and a later save of the level go by.
static void bequeath(succession *s, tr_obj o, tr_obj heir) {
    tr_map_set(&s->place, o.index, s->heirs.count);
    tr_array_push(&s->heirs, heir);
    if (tr_alive(s->w, heir)) tr_identity_set(s->w, heir, tr_identity_of(s->w, o));
}

static bool is_arrival(const tr_world *w, const tr_map *roots, tr_obj o) {
    for (; o.index; o = tr_parent(w, o))
        if (tr_map_get(roots, o.index, NULL)) return true;
    return false;
}

static void find_twins(succession *s) {
    tr_map roots = {0}, named = {0};
    for (size_t i = s->arrivals->count; i-- > 0;) {
        const tr_obj root = s->arrivals->at[i];
        const tr_name name = tr_intern(tr_name_of(s->w, root));
        if (tr_alive(s->w, root)) tr_map_set(&roots, root.index, true);
        if (name.hash) tr_map_set(&named, name.hash, i);
    }
    tr_each_object (s->w, o, .type = TR_TYPE(tr_persistent), .inactive = true) {
        const tr_name name = tr_intern(tr_name_of(s->w, o));
        uint64_t place;
        if (!name.hash || !tr_map_get(&named, name.hash, &place) || is_arrival(s->w, &roots, o)) continue;
        bequeath(s, o, s->arrivals->at[place]);
        tr_array_push(&s->twins, o);
    }
    tr_map_free(&roots);
    tr_map_free(&named);
}

// Stands for the next child of `parent` that has this name. `seen` counts them.
static uint64_t next_key(tr_map *seen, tr_obj parent, const char *name) {
    const uint64_t kin = tr_mix64(parent.index) ^ tr_name_hash(name).hash;
    uint64_t count = 0;
    tr_map_get(seen, kin, &count);
    tr_map_set(seen, kin, count + 1);
    return tr_mix64(kin) + count;
}

// Pairs the descendants of a twin with those of its heir, by the names on the way down.
static void pair_descendants(succession *s, tr_obj twin) {
    const tr_world *w = s->w;
    const tr_obj heir = heir_of(s, twin);
    if (!tr_alive(w, heir)) return;
    tr_map seen = {0}, found = {0};
    for (tr_obj o = heir; (o = tr_next_within(w, o, heir)).index;)
        tr_map_set(&found, next_key(&seen, tr_parent(w, o), tr_name_of(w, o)), o.index);
    tr_map_clear(&seen);
    for (tr_obj o = twin; (o = tr_next_within(w, o, twin)).index;) {
        uint64_t index;
        if (tr_map_get(&found, next_key(&seen, heir_of(s, tr_parent(w, o)), tr_name_of(w, o)), &index) &&
            !tr_map_get(&s->place, o.index, NULL))
            bequeath(s, o, tr_handle(w, (uint32_t)index));
    }
    tr_map_free(&seen);
    tr_map_free(&found);
}

static void redirect_references(succession *s) {
    tr_world *w = s->w;
    tr_each_object (w, o, .inactive = true) {
        tr_cursor cursor = tr_cursor_of(w, o.index);
        for (tr_instance instance; tr_cursor_next(&cursor, &instance);)
            if (instance.type->has_objs)
                tr_value_remap(w, instance.type, tr_instance_write(w, o, &instance), heir_of, s);
    }
    for (size_t i = 0; i < w->sorted_types.count; i++) {
        const tr_record *type = w->sorted_types.at[i];
        if (type->has_objs && tr_type_state_of(w, type).singleton)
            tr_value_remap(w, type, tr_single_mut(w, &type->type), heir_of, s);
    }
}

static void take_place(tr_world *w, tr_obj heir, tr_obj twin) {
    tr_set_parent(w, heir, tr_parent(w, twin));
    const tr_transform *place = tr_get(w, twin, tr_transform);
    tr_transform *at = place ? tr_mut(w, heir, tr_transform) : NULL;
    if (at) *at = *place;
}

void tr_carry_replace_twins(tr_world *w, const tr_arrivals *arrivals) {
    succession s = {.w = w, .arrivals = arrivals};
    if (arrivals->count > 0) find_twins(&s);
    for (size_t i = 0; i < s.twins.count; i++) pair_descendants(&s, s.twins.at[i]);
    if (s.twins.count > 0) redirect_references(&s);
    for (size_t i = 0; i < s.twins.count; i++) {
        // A twin within another would take its heir down with it.
        const tr_obj twin = s.twins.at[i], heir = heir_of(&s, twin);
        if (!has_persistent_ancestor(w, twin)) take_place(w, heir, twin);
    }
    for (size_t i = 0; i < s.twins.count; i++) tr_destroy(w, s.twins.at[i]);
    tr_array_free(&s.twins);
    tr_array_free(&s.heirs);
    tr_map_free(&s.place);
}
