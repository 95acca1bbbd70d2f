// From a saved game's plain bytes to a tr_saved. Whatever the bytes are, what comes out describes a world that could
// exist, so nobody who reads it has to check again.
#include "saved/saved.h"

#include "base/hash.h"

#include <troupe/input.h>

#include <math.h>

#define UNSET UINT32_MAX

typedef struct reader {
    tr_reader in;
    tr_saved *saved;
    tr_error *error;
    bool reported;   // any other failure is damage
    uint32_t *taken; // by type, how many of its values have found their owners
} reader;

// Zeroed. Without the memory, reading fails from here on.
static void *allocate(reader *r, size_t count, size_t size) {
    void *block = tr_arena_try_fill(&r->saved->arena, count, size);
    if (block) return block;
    r->reported = !tr_error_set(r->error, NULL, 0, 0, "out of memory while reading the file");
    tr_reader_fail(&r->in);
    return NULL;
}

// Gives an array `n` items, or none.
#define MAKE(r, array, n) \
    ((array).count = (n), (array).at = allocate(r, (array).count, sizeof *(array).at), \
     (array).count = (array).at ? (array).count : 0, (array).at != NULL)

static tr_indices read_column(reader *r, size_t count) {
    tr_indices column;
    if (MAKE(r, column, count)) tr_read_column(&r->in, column.at, count);
    return column;
}

static tr_indices read_counted(reader *r) {
    return read_column(r, tr_read_count(&r->in, sizeof(uint32_t)));
}

typedef struct pairs {
    const uint32_t *first, *second;
    size_t count;
} pairs;

static pairs read_pairs(reader *r) {
    const tr_indices first = read_counted(r), second = read_column(r, first.count);
    return (pairs){first.at, second.at, second.count};
}

static tr_name read_name(reader *r) {
    tr_name name = {0};
    if (!tr_read_name(&r->in, &name, r->error)) r->reported = !tr_reader_fail(&r->in);
    return name;
}

static bool read_type(reader *r, uint32_t *type) {
    *type = (uint32_t)tr_read_number(&r->in, UINT32_MAX);
    return *type < r->saved->types.count;
}

static bool is_alive(const tr_saved *saved, uint32_t index) {
    return index < saved->slots.count && saved->slots.at[index].alive;
}

static bool is_pooled(const tr_saved *saved, uint32_t type) {
    return saved->types.at[type].type.sparse || saved->types.at[type].type.multiple;
}

// Gives the next `count` of a type's values an owner.
static bool take(reader *r, uint32_t type, size_t count, uint32_t *first) {
    if (type >= r->saved->types.count || count > r->saved->types.at[type].claimed - r->taken[type]) return false;
    *first = r->taken[type];
    r->taken[type] += (uint32_t)count;
    return true;
}

// ---- Objects ----

static bool read_counters(reader *r) {
    tr_saved *saved = r->saved;
    tr_read_bytes(&r->in, &saved->tick, sizeof saved->tick);
    tr_read_bytes(&r->in, &saved->seed, sizeof saved->seed);
    tr_read_bytes(&r->in, &saved->rng.state, sizeof saved->rng.state);
    tr_read_bytes(&r->in, &saved->dt, sizeof saved->dt);
    return saved->tick <= INT64_MAX && saved->dt >= 1e-9F && saved->dt <= 1e6F;
}

static bool read_slots(reader *r) {
    tr_saved *saved = r->saved;
    const size_t count = tr_read_count(&r->in, sizeof(uint32_t));
    const unsigned char *generations = tr_read_span(&r->in, count * sizeof(uint32_t));
    if (count > TR_MAX_OBJECTS || !generations || !MAKE(r, saved->slots, count + 1)) return false;
    if (count)
        tr_planes_join(generations, sizeof(uint32_t), &saved->slots.at[1].generation, count, sizeof(tr_saved_slot));
    saved->free_slots = read_counted(r);
    return true;
}

static bool read_shapes(reader *r) {
    tr_saved *saved = r->saved;
    if (!MAKE(r, saved->shapes, tr_read_count(&r->in, 1))) return false;
    for (tr_saved_shape *shape = saved->shapes.at; shape < saved->shapes.at + saved->shapes.count; shape++) {
        if (!MAKE(r, *shape, tr_read_count(&r->in, 2)) || shape->count > TR_MAX_COMPONENTS) return false;
        for (tr_saved_part *part = shape->at; part < shape->at + shape->count; part++) {
            if (!read_type(r, &part->type)) return false;
            const uint64_t flags = tr_read_number(&r->in, TR_SAVED_REFUSED);
            part->enabled = flags & TR_SAVED_ENABLED;
            part->refused = flags & TR_SAVED_REFUSED;
            // Here `taken` has the number of the last shape with the type.
            const tr_type *type = &saved->types.at[part->type].type;
            const uint32_t number = (uint32_t)(shape - saved->shapes.at) + 1;
            if (!type->component || (r->taken[part->type] == number && !type->multiple)) return false;
            r->taken[part->type] = number;
        }
    }
    memset(r->taken, 0, saved->types.count * sizeof *r->taken);
    return saved->shapes.count < TR_MAX_OBJECTS;
}

// Each slot is in use, free or worn out, and only one of these.
static bool check_slots(tr_saved *saved) {
    size_t worn = 0;
    for (size_t i = 1; i < saved->slots.count; i++) worn += saved->slots.at[i].generation == 0;
    for (size_t i = 0; i < saved->free_slots.count; i++) {
        const uint32_t index = saved->free_slots.at[i];
        if (index >= saved->slots.count || saved->slots.at[index].alive || !saved->slots.at[index].generation)
            return false;
        saved->slots.at[index].alive = true;
    }
    for (size_t i = 0; i < saved->free_slots.count; i++) saved->slots.at[saved->free_slots.at[i]].alive = false;
    return saved->objects.count + saved->free_slots.count + worn + 1 == saved->slots.count;
}

static bool read_objects(reader *r) {
    tr_saved *saved = r->saved;
    saved->objects = read_counted(r);
    const tr_indices words = read_column(r, saved->objects.count);
    uint64_t parts = 0, values = 0;
    for (size_t i = 0; i < saved->types.count; i++) values += saved->types.at[i].claimed;
    for (size_t i = 0; i < words.count; i++) {
        if (saved->objects.at[i] >= saved->slots.count || words.at[i] >> 1 >= saved->shapes.count) return false;
        tr_saved_slot *slot = &saved->slots.at[saved->objects.at[i]];
        if (slot->alive || !slot->generation) return false;
        slot->alive = true;
        slot->shape = words.at[i] >> 1;
        slot->inactive = slot->switched_off = words.at[i] & 1;
        slot->first_part = (uint32_t)parts;
        parts += saved->shapes.at[slot->shape].count;
    }
    return parts <= values && check_slots(saved) && MAKE(r, saved->values, (size_t)parts);
}

static bool read_pool(reader *r, tr_saved_pool *pool) {
    tr_saved *saved = r->saved;
    uint32_t first;
    if (!read_type(r, &pool->type) || !is_pooled(saved, pool->type)) return false;
    pool->owners = read_counted(r);
    pool->positions = read_column(r, pool->owners.count);
    if (!take(r, pool->type, pool->positions.count, &first) || first != 0) return false;
    for (uint32_t row = 0; row < pool->positions.count; row++) {
        if (!is_alive(saved, pool->owners.at[row])) return false;
        const tr_saved_slot *slot = &saved->slots.at[pool->owners.at[row]];
        const tr_saved_shape shape = saved->shapes.at[slot->shape];
        const uint32_t position = pool->positions.at[row];
        if (position >= shape.count || shape.at[position].type != pool->type) return false;
        uint32_t *value = &saved->values.at[slot->first_part + position];
        if (*value != UNSET) return false;
        *value = row;
    }
    return true;
}

// A type that has no pool has its values in the order of the objects.
static bool read_components(reader *r) {
    tr_saved *saved = r->saved;
    uint32_t *value = saved->values.at;
    size_t unset = 0;
    for (size_t i = 0; i < saved->objects.count; i++) {
        const tr_saved_shape shape = saved->shapes.at[saved->slots.at[saved->objects.at[i]].shape];
        for (size_t j = 0; j < shape.count; j++, value++) {
            *value = UNSET;
            if (is_pooled(saved, shape.at[j].type))
                unset++;
            else if (!take(r, shape.at[j].type, 1, value))
                return false;
        }
    }
    if (!MAKE(r, saved->pools, tr_read_count(&r->in, 2))) return false;
    for (size_t i = 0; i < saved->pools.count; i++) {
        if (!read_pool(r, &saved->pools.at[i])) return false;
        unset -= saved->pools.at[i].positions.count;
    }
    return unset == 0;
}

// Lists what lies under a root, and passes its flag down.
static void descend(tr_saved *saved, uint32_t root, size_t *listed) {
    tr_saved_slot *slots = saved->slots.at;
    for (uint32_t index = slots[root].first_child; index; index = tr_saved_walk(saved, index)) {
        saved->linked.at[(*listed)++] = index;
        slots[index].inactive |= slots[slots[index].parent].inactive;
    }
}

// What lies on a cycle is under no root.
static bool read_links(reader *r) {
    tr_saved *saved = r->saved;
    tr_saved_slot *slots = saved->slots.at;
    const pairs links = read_pairs(r);
    for (size_t i = links.count; i-- > 0;) {
        const uint32_t child = links.first[i], parent = links.second[i];
        if (!is_alive(saved, child) || !is_alive(saved, parent) || slots[child].parent) return false;
        slots[child].parent = parent;
        slots[child].next = slots[parent].first_child;
        slots[parent].first_child = child;
    }
    size_t listed = 0;
    if (!MAKE(r, saved->linked, links.count)) return false;
    for (uint32_t index = 1; links.count && index < saved->slots.count; index++)
        if (!slots[index].parent) descend(saved, index, &listed);
    return listed == links.count;
}

static bool read_labels(reader *r) {
    tr_saved *saved = r->saved;
    uint8_t *kinds = allocate(r, saved->slots.count, 1); // a bit for each that an object has
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) {
        const pairs bearers = read_pairs(r);
        size_t count = 0;
        for (size_t i = 0; i < bearers.count; i++) count += bearers.second[i] != 0;
        tr_name *label = allocate(r, count + 1, sizeof *label); // the first is none
        if (!kinds || !label || !MAKE(r, saved->labels[kind], bearers.count)) return false;
        r->reported = !tr_read_names(&r->in, label + 1, count, r->error);
        for (size_t i = 0; i < bearers.count; i++) {
            const uint32_t index = bearers.first[i];
            label += bearers.second[i] != 0;
            if (!label->hash || !is_alive(saved, index) || kinds[index] >> kind) return false;
            kinds[index] |= (uint8_t)(1 << kind);
            saved->labels[kind].at[i] = (tr_saved_label){*label, index};
        }
    }
    return true;
}

// ---- The rest ----

static bool read_singletons(reader *r) {
    const pairs listed = read_pairs(r);
    if (!MAKE(r, r->saved->singletons, listed.count)) return false;
    for (size_t i = 0; i < listed.count; i++) {
        tr_saved_values *single = &r->saved->singletons.at[i];
        *single = (tr_saved_values){.type = listed.first[i], .count = 1};
        if (!take(r, single->type, 1, &single->first)) return false;
    }
    return true;
}

static bool read_queues(reader *r) {
    const pairs listed = read_pairs(r);
    if (!MAKE(r, r->saved->queues, listed.count)) return false;
    for (size_t i = 0; i < listed.count; i++) {
        tr_saved_values *queue = &r->saved->queues.at[i];
        *queue = (tr_saved_values){.type = listed.first[i], .count = listed.second[i]};
        if (!queue->count || !take(r, queue->type, queue->count, &queue->first)) return false;
    }
    return true;
}

static bool read_commands(reader *r) {
    const pairs listed = read_pairs(r);
    if (!MAKE(r, r->saved->commands, listed.count)) return false;
    for (size_t i = 0; i < listed.count; i++) {
        tr_saved_values *command = &r->saved->commands.at[i];
        *command = (tr_saved_values){.type = listed.first[i], .count = 1, .player = listed.second[i]};
        if (command->player >= TR_MAX_PLAYERS || (i && command->player < command[-1].player)) return false;
        if (!take(r, command->type, 1, &command->first)) return false;
    }
    for (size_t i = 0; i < r->saved->types.count; i++)
        if (r->taken[i] != r->saved->types.at[i].claimed) return false;
    return true;
}

static bool read_actions(reader *r) {
    if (!MAKE(r, r->saved->actions, tr_read_count(&r->in, 7))) return false;
    for (size_t i = 0; i < r->saved->actions.count; i++) {
        tr_action *action = &r->saved->actions.at[i];
        action->player = (uint16_t)tr_read_number(&r->in, TR_MAX_PLAYERS - 1);
        if (tr_read_number(&r->in, 1)) action->name = read_name(r).hash;
        tr_read_bytes(&r->in, &action->value, sizeof action->value);
        const uint64_t edges = tr_read_number(&r->in, 3);
        action->pressed = edges & 1;
        action->released = edges & 2;
        const bool in_order = i == 0 || (action[-1].player != action->player ? action[-1].player < action->player
                                                                             : action[-1].name < action->name);
        if (!in_order || !isfinite(action->value)) return false;
    }
    return true;
}

static bool read_doomed(reader *r) {
    const pairs handles = read_pairs(r);
    if (!MAKE(r, r->saved->doomed, handles.count)) return false;
    for (size_t i = 0; i < handles.count; i++) r->saved->doomed.at[i] = (tr_obj){handles.first[i], handles.second[i]};
    return true;
}

static bool read_watches(reader *r) {
    tr_saved *saved = r->saved;
    if (!MAKE(r, saved->watches, tr_read_count(&r->in, 10))) return false;
    for (tr_saved_watch *watch = saved->watches.at; watch < saved->watches.at + saved->watches.count; watch++) {
        tr_read_bytes(&r->in, &watch->key, sizeof watch->key);
        if (!read_type(r, &watch->type)) return false;
        watch->key += tr_name_hash(saved->types.at[watch->type].type.c_name).hash;
        watch->raised = read_counted(r);
        for (size_t i = 0; i < watch->raised.count; i++)
            if (!is_alive(saved, watch->raised.at[i]) || (i && watch->raised.at[i] <= watch->raised.at[i - 1]))
                return false;
    }
    return true;
}

// The owners of a list rise.
static bool read_owned(reader *r, tr_saved_bytes *list, size_t i, uint64_t owner, size_t size) {
    const unsigned char *bytes = tr_read_span(&r->in, size);
    unsigned char *copy = bytes && size ? allocate(r, size, 1) : NULL;
    if (!copy) return false;
    list[i] = (tr_saved_bytes){owner, memcpy(copy, bytes, size), size};
    return i == 0 || list[i - 1].owner < owner;
}

static bool read_modules(reader *r) {
    if (!MAKE(r, r->saved->modules, tr_read_count(&r->in, 4))) return false;
    for (size_t i = 0; i < r->saved->modules.count; i++) {
        const tr_name name = read_name(r);
        if (!read_owned(r, r->saved->modules.at, i, name.hash, tr_read_count(&r->in, 1))) return false;
    }
    return true;
}

static bool read_notes(reader *r) {
    tr_saved *saved = r->saved;
    while (r->in.left) {
        const size_t kind = (size_t)tr_read_number(&r->in, TR_NOTE_KINDS - 1);
        const pairs notes = read_pairs(r);
        if (saved->notes[kind].at || !MAKE(r, saved->notes[kind], notes.count)) return false;
        for (size_t i = 0; i < notes.count; i++) {
            if (notes.first[i] && !is_alive(saved, notes.first[i])) return false;
            if (!read_owned(r, saved->notes[kind].at, i, notes.first[i], notes.second[i])) return false;
        }
    }
    return true;
}

static const struct {
    bool (*read)(reader *r);
    const char *name;
} parts[] = {
    {read_counters, "counters"},     {read_slots, "handles"},         {read_shapes, "lists of components"},
    {read_objects, "objects"},       {read_components, "components"}, {read_links, "parents and children"},
    {read_labels, "names and tags"}, {read_singletons, "singletons"}, {read_queues, "queues"},
    {read_commands, "commands"},     {read_actions, "actions"},       {read_doomed, "doomed objects"},
    {read_watches, "watches"},       {read_modules, "modules"},       {read_notes, "notes"},
};

static bool read_all(tr_saved *saved, tr_reader in, tr_error *error) {
    saved->version = (int)tr_read_number(&in, INT32_MAX);
    if (saved->version > TR_SAVE_VERSION)
        return tr_error_set(error, NULL, 0, 0,
                            "this saved game has format version %d, and needs a newer troupe: this one reads up to %d",
                            saved->version, TR_SAVE_VERSION);
    reader r = {.in = tr_read_part(&in), .saved = saved, .error = error};
    if (saved->version == 0 || in.failed)
        return tr_error_set(error, NULL, 0, 0, "the file is damaged: it has no world");
    if (!tr_columns_read(&in, &saved->arena, &saved->types, error)) return false;
    if (in.left) return tr_error_set(error, NULL, 0, 0, "the file is damaged: it goes on after the world");
    r.taken = allocate(&r, saved->types.count, sizeof *r.taken);
    for (size_t i = 0; i < TR_COUNT(parts) && !r.reported; i++)
        if ((!parts[i].read(&r) || r.in.failed) && !r.reported)
            return tr_error_set(error, NULL, 0, 0, "the file is damaged: its %s make no sense", parts[i].name);
    return !r.reported;
}

tr_saved *tr_saved_open(const void *plain, size_t size, const char *file, tr_error *error) {
    const size_t name_size = file ? strlen(file) + 1 : 0;
    tr_saved *saved = tr_try_alloc_zero(sizeof *saved + name_size);
    if (saved && file) saved->file = memcpy(saved + 1, file, name_size);
    if (saved && read_all(saved, (tr_reader){plain, size, false}, error)) return saved;
    tr_error_set(error, file, 0, 0, "%s", saved && error ? error->message : "out of memory while reading the file");
    tr_saved_close(saved);
    return NULL;
}

void tr_saved_close(tr_saved *saved) {
    if (saved) tr_arena_free(&saved->arena);
    tr_free(saved);
}
