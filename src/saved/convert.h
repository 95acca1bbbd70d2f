// Turning values of a file's types into values of the game's, which may have changed since. These walks recurse only
// as deep as types are nested.
#ifndef TROUPE_SAVED_CONVERT_H
#define TROUPE_SAVED_CONVERT_H

#include "saved/saved.h"
#include "scene/value.h"

typedef struct tr_plan tr_plan;

typedef struct tr_field_plan {
    const tr_field *to; // NULL if the game has no place for the field
    bool reset;         // a value has not fitted, and that was logged
    tr_plan *plan;      // for its elements, or for the items of a list that became an array or was one
} tr_field_plan;

// How to make a `to` of a `from`. It is worked out once for each pair.
struct tr_plan {
    const tr_type *from, *to;
    bool verbatim;             // the bytes are the same
    bool migrates;             // the versions differ, so the value goes by way of JSON
    tr_field_plan *fields;     // by those of `from`
    const tr_member **members; // the same, with NULL for one that is gone
    tr_plan *item;
    bool rounded, warned;
    const tr_type *rest; // see leftovers.c
};

// Set the first two members and leave the rest zero.
typedef struct tr_converter {
    tr_world *w;     // is being built, and takes the lists and strings
    tr_error *error; // never NULL
    const char *file;
    tr_arena arena;
    tr_map plans;
    size_t afforded; // how far the store may grow before the allocator is asked again
    bool exhausted;  // the error is that memory ran out

    // For a reload, which a value must not hold up. One that does not fit is rounded, or else gets its default.
    bool lenient;
    bool guesses; // a field or a member that only has another name, in the same place, counts as renamed
} tr_converter;

void tr_converter_free(tr_converter *c);

// ---- convert_plan.c ----

// Fills the error, and gives false.
bool tr_converter_exhaust(tr_converter *c);

// Zeroed memory that lasts as long as the converter, or NULL and an error.
void *tr_converter_alloc(tr_converter *c, size_t count, size_t size);

// A world aborts when memory runs out, so whoever is about to make it take `size` bytes asks here first.
bool tr_afford(tr_converter *c, size_t size);

// Logs a warning about the file.
void tr_converter_warn(const tr_converter *c, const char *format, ...) TR_PRINTF_(2, 3);

// The game's type that a file's stands for, if it can be part of the state. Otherwise NULL.
const tr_record *tr_type_today(tr_converter *c, const tr_type *type);

// NULL and an error if memory runs out.
tr_plan *tr_plan_for(tr_converter *c, const tr_type *from, const tr_type *to);

// ---- restore.c ----

typedef TR_ARRAY(tr_obj) tr_obj_array;

// Builds a save in the converter's world, which is empty, and runs no hook. Objects that have gained a component whose
// on_attach must run are added to `newcomers`.
bool tr_saved_build(tr_converter *c, const tr_saved *saved, tr_obj_array *newcomers);

// ---- convert.c ----

// Whether some values of the one type can become values of the other.
bool tr_can_convert(const tr_type *from, const tr_type *to);

// Sets the parts of `to`, which is a whole value, that `from` gives. On failure some may have been set, and the error
// says which did not fit.
bool tr_convert(tr_converter *c, tr_plan *plan, const void *from, void *to);

// The same for `to` that is uninitialised, and gets the defaults first.
static inline bool tr_convert_anew(tr_converter *c, tr_plan *plan, const void *from, void *to) {
    memcpy(to, plan->verbatim ? from : plan->to->defaults, plan->to->size);
    return plan->verbatim || tr_convert(c, plan, from, to);
}

#endif
