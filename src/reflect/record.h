// The registry of types, and what it keeps on each beyond the public tr_type.
#ifndef TROUPE_REFLECT_RECORD_H
#define TROUPE_REFLECT_RECORD_H

#include "base/array.h"

#include <troupe/detail/component.h>
#include <troupe/migration.h>

typedef struct tr_record tr_record;

typedef enum tr_step_kind {
    TR_STEP_BYTES,
    TR_STEP_TEXT,
    TR_STEP_OBJ,
    TR_STEP_LIST, // strings too, as lists of char
    TR_STEP_OPAQUE,
} tr_step_kind;

// A type's steps are its fields flattened, with neighbouring numbers joined and the padding left out. Hashing, copying,
// comparing and cloning all walk them.
typedef struct tr_step {
    tr_step_kind kind;
    size_t offset, size;
    const tr_record *item; // of a list; NULL for a string
} tr_step;

// Most of a scene is floats that are plainly in range, so reading and writing each have a short way for a field that is
// one float, a vector or a colour. This is all that they need of it.
typedef struct tr_float_field {
    char lead[32]; // what comes before its value in a row of JSON: `, "name": `
    uint32_t offset;
    uint8_t name_size;
    uint8_t count;  // of floats. Zero for any other field
    float min, max; // both finite
} tr_float_field;

enum { TR_LEAD_BEFORE_NAME = 3, TR_LEAD_PUNCTUATION = 6, TR_LONGEST_FLOAT_NAME = 24 };

struct tr_record {
    tr_type type;
    uint32_t id;     // from 1 and dense, but it follows link order: never let it decide anything
    uint64_t key;    // a hash of the name: the canonical order of types
    uint64_t layout; // a hash of the fields and defaults

    TR_ARRAY(tr_field) fields;
    TR_ARRAY(const char *) count_names; // one for each field, while it is being described
    TR_ARRAY(tr_member) members;
    TR_ARRAY(const tr_type *) needs;
    TR_ARRAY(tr_step) steps;
    TR_ARRAY(tr_float_field) floats; // one for each field
    unsigned char *defaults;
    bool dense; // every byte counts
    bool has_lists, has_objs, has_opaque;
    void (*migrate)(tr_migration *m, int from);

    bool pooled;    // kept in a pool of its own, not in its object's row
    bool plain;     // a single simulation component with no lists, for which adding and removing involve nothing else
    unsigned hooks; // a bit for each tr_hook_
    tr_name group;  // its `.group`
    const char *(*call)(tr_hook_ hook, tr_world *w, tr_obj o, void *self, void *argument);
    size_t (*sweep)(tr_hook_ hook, tr_world *w, const tr_sweep_ *rows);
    const struct tr_node_definition_ *node; // its TR_NODE, which a reload of the code must replace with the rest
    const struct tr_leaf_definition_ *leaf; // its TR_LEAF, likewise

    uintptr_t home;           // the address of its first declaration, which tells whose it is
    const char *yielded_name; // what files would call it, if a game's type did not have that name
    bool vacant;              // the code that declared it was reloaded, and no longer does
};

static inline const tr_record *tr_record_of(const tr_type *type) {
    return (const tr_record *)type;
}

// A field that is no array has one.
static inline size_t tr_field_elements(const tr_field *field) {
    return field->length ? field->length : 1;
}

#define TR_HOOK_BIT(hook) (1u << (hook))
#define TR_LIFETIME_HOOKS (TR_HOOK_BIT(TR_ATTACH_) | TR_HOOK_BIT(TR_DETACH_) | TR_HOOK_BIT(TR_ENABLE_))

// ---- registry.c ----

// Runs the entries that libraries have enlisted since the last call. Returns a number that grows whenever any ran.
TR_INTERNAL uint32_t tr_registry_settle(void);

// False, and an error about `file`, if code has been loaded since the last call whose headers do not fit this library.
// None of its declarations will run.
TR_INTERNAL bool tr_registry_check_headers(const char *file, tr_error *error);

// The lock under which entries run. A thread may take it again while it holds it.
void tr_registry_lock(void);
void tr_registry_unlock(void);

// Call it when a record has got its name in files. Where a game's type has the same, the engine's goes by its C name.
void tr_claim_name(tr_record *record);

// The record, for the entry of a `macro` such as "TR_NODE" to complete. Fails an assertion in a library that is being
// reloaded, if another declared the type.
TR_INTERNAL tr_record *tr_record_to_define(const tr_type *type, const char *macro);

// Whether the type is the engine's, and not a game's.
TR_INTERNAL bool tr_is_built_in(const tr_type *type);

// Into canonical order.
TR_INTERNAL void tr_sort_records(const tr_record **sorted, size_t count);

// ---- describe.c ----

// Fills in a record that is all zero, but for its id.
void tr_record_describe(tr_record *record, const tr_declaration_ *declaration);

// Frees what a record owns.
void tr_record_release(tr_record *record);

// ---- type_names.c ----

// What scripts and trees call a type: `given`, or for NULL "healing_beam" for HealingBeam. It outlasts the code.
TR_INTERNAL const char *tr_script_name_of(const tr_type *type, const char *given);

// ---- former_names.c ----

// Steps through a `.was`, which may be NULL. Gives each name's start and length, and then NULL.
const char *tr_next_former_name(const char **was, size_t *length);

// Whether the `length` bytes at `name` are among those of a `.was`, which may be NULL.
bool tr_is_former_name(const char *was, const char *name, size_t length);

// Adds to a `.was` the names of another, which may be NULL.
void tr_add_former_names(const char **was, const char *more);

// Whether a file could mean this type, of any kind, by `name`.
TR_INTERNAL bool tr_type_is_called(const tr_type *type, const char *name);

// The field or the member that has this name, or else had it. NULL if none. The search starts at `likely`.
TR_INTERNAL const tr_field *tr_field_named(const tr_type *type, const char *name, size_t likely);
TR_INTERNAL const tr_member *tr_member_named(const tr_type *type, const char *name);

// Fails an assertion if a name in a file could mean two of a type's fields or members.
void tr_check_former_names(const tr_type *type);

// ---- members.c ----

// Fills in an enum's members from the text between its braces.
void tr_parse_members(tr_record *record, const char *text);

// ---- components.c ----

// Fails an assertion if the components that are declared do not fit together.
void tr_check_components(void);

#endif
