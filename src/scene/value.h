// Reflected values to and from JSON. These walks recurse only as deep as types are nested in their declarations.
#ifndef TROUPE_SCENE_VALUE_H
#define TROUPE_SCENE_VALUE_H

#include "base/arena.h"
#include "reflect/json_document.h"
#include "reflect/json_writer.h"

#include <troupe/declare.h>

// ---- What reading and writing share ----

/// The way from a component to a value inside it, as a chain of stack frames. Only messages look at it.
typedef struct tr_trail {
    const struct tr_trail *outer;
    const char *name; // of the type or the field, or NULL for an item
    size_t index;
} tr_trail;

typedef struct tr_trail_text {
    char text[192];
} tr_trail_text;

/// Such as `Turret.route[1].wait`.
const char *tr_trail_print(const tr_trail *trail, tr_trail_text *out);

/// What a value of a struct stands as, which decides the keys beside its fields.
typedef enum tr_struct_role {
    TR_ROLE_FIELD,     // none
    TR_ROLE_TYPED,     // "type"
    TR_ROLE_COMPONENT, // "type" and "active"
} tr_struct_role;

static inline bool tr_is_reserved_key(tr_struct_role role, const char *key) {
    return (role != TR_ROLE_FIELD && tr_text_same(key, "type")) ||
           (role == TR_ROLE_COMPONENT && tr_text_same(key, "active"));
}

/// The field that has this name, or else had it. NULL if none. The search starts at `likely`.
const tr_field *tr_field_named(const tr_type *type, const char *key, size_t likely);

/// What both the type and the field's range allow an integer to be. `field` may be NULL.
typedef struct tr_whole_range {
    int64_t min;
    uint64_t max; // for a signed type, the bits of an int64_t
} tr_whole_range;

tr_whole_range tr_whole_range_of(const tr_type *type, const tr_field *field);
bool tr_whole_is_within(const tr_type *type, tr_whole_range range, uint64_t bits);

/// An integer of any width as 64 bits, with its sign extended.
uint64_t tr_whole_get(const tr_type *type, const void *value);

/// Whether a float (if `single`) or a double is finite and in the range of `field`, which may be NULL.
bool tr_real_is_within(const tr_field *field, bool single, double value);

/// Most of a scene is floats that are plainly in range, so reading and writing each have a short way for a field that
/// is one float, a vector or a colour. This gives how many floats that is, and zero for any other field.
static inline size_t tr_plain_floats(const tr_field *field) {
    const tr_type *type = field->type;
    if (field->length || field->unsaved) return 0;
    if (type->kind == TR_KIND_FLOAT) return type->size == sizeof(float);
    return type->kind == TR_KIND_VECTOR || type->kind == TR_KIND_COLOR ? type->size / sizeof(float) : 0;
}

/// Implies tr_real_is_within.
static inline bool tr_is_plainly_within(const tr_field *field, float value) {
    return value >= field->min && value <= field->max && isfinite(value);
}

/// Such as `a number from 0 to 50`, for a value of `type` or for each of its parts.
const char *tr_range_print(const tr_type *type, const tr_field *field, tr_trail_text *out);

// ---- Reading ----

typedef struct tr_value_reader {
    tr_world *world; // takes the lists and strings. Without one they are only checked
    tr_error *error;
    tr_arena *scratch;
    void *context;

    /// The object with this id. NULL outside a scene, where what needs a world is refused.
    bool (*resolve)(void *context, tr_json id, tr_obj *obj, tr_error *error);
    /// Told of a key that is no field's, or that of `unsaved`. NULL makes the first an error, and reads the second.
    void (*skip)(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved);
    /// Told that `error` is filled, and gives whether to go on with the next field. May be NULL.
    bool (*recover)(void *context);
} tr_value_reader;

/// Sets the parts of `value` that `json` gives. Its lists must be empty. On failure some parts may have been set.
bool tr_value_read(const tr_value_reader *reader, const tr_type *type, tr_struct_role role, tr_json json, void *value);

/// The nearest spelling among a struct's fields.
tr_spelling tr_nearest_field(const tr_type *type, const char *key);

// ---- Writing ----

typedef struct tr_value_writer {
    const tr_world *world;
    tr_json_writer *json;
    tr_error *error;
    void *context;
    void (*write_reference)(void *context, tr_json_writer *json, tr_obj obj);
} tr_value_writer;

/// Adds a struct's fields to the open JSON object, and then the unknown keys of `source`, which is the JSON that it was
/// read from, or missing. Fails, with no place in the error, for what tr_value_read would refuse.
bool tr_value_write(const tr_value_writer *writer, const tr_type *type, tr_struct_role role, const void *value,
                    tr_json source);

#endif
