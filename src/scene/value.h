// Reflected values to and from JSON. These walks recurse only as deep as types are nested in their declarations.
#ifndef TROUPE_SCENE_VALUE_H
#define TROUPE_SCENE_VALUE_H

#include "base/arena.h"
#include "reflect/json_document.h"
#include "reflect/json_writer.h"
#include "reflect/migration.h"
#include "reflect/record.h"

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

/// What a value of a struct stands as, which decides the keys beside its fields and its version.
typedef enum tr_struct_role {
    TR_ROLE_FIELD,     // none
    TR_ROLE_TYPED,     // "type"
    TR_ROLE_COMPONENT, // "type" and "active"
} tr_struct_role;

static inline bool tr_is_reserved_key(tr_struct_role role, const char *key) {
    return (role != TR_ROLE_FIELD && tr_text_same(key, "type")) ||
           (role == TR_ROLE_COMPONENT && tr_text_same(key, "active")) || tr_text_same(key, TR_VERSION_KEY);
}

/// The member of `object` that holds a field of `type`, under its name or a former one. Missing if none does.
tr_json tr_member_for(const tr_type *type, const tr_field *field, tr_json object);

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

    /// Told of each asset that is not none. May be NULL.
    void (*asset)(void *context, tr_json json, const tr_type *type, tr_name path);
    /// The JSON stands for running state, not for what someone typed: ranges do not apply, unsaved fields are read, an
    /// enum may be a number, and a float may be "nan", "inf" or "-inf".
    bool is_state;

    size_t *list_bytes; ///< Grows by what the lists and strings take. May be NULL.
} tr_value_reader;

/// Sets the parts of `value` that `json` gives, after migrating each struct in it that is of an older version. A list
/// that it gives replaces the old one. On failure some parts may have been set.
TR_INTERNAL bool tr_value_read(const tr_value_reader *reader, const tr_type *type, tr_struct_role role, tr_json json,
                               void *value);

/// The nearest spelling among a struct's fields.
TR_INTERNAL tr_spelling tr_nearest_field(const tr_type *type, const char *key);

// ---- Writing ----

typedef struct tr_value_writer {
    const tr_world *world;
    tr_json_writer *json;
    tr_error *error;
    void *context;
    /// The id to write for `obj`, or NULL for null. `loaded` is the one that its source has, or NULL. May be NULL.
    const char *(*id_of)(void *context, tr_obj obj, const char *loaded);
} tr_value_writer;

/// Adds the type's version to the open JSON object, unless it is the first.
static inline void tr_value_write_version(tr_json_writer *json, const tr_type *type) {
    if (type->version == 1) return;
    tr_json_write_key(json, TR_VERSION_KEY);
    tr_json_write_int(json, type->version);
}

/// Adds a struct's version and fields to the open JSON object, and then the unknown keys of `source`, which is the JSON
/// that it was read from, or missing. Fails, with no place in the error, for what tr_value_read would refuse.
bool tr_value_write(const tr_value_writer *writer, const tr_type *type, tr_struct_role role, const void *value,
                    tr_json source);

/// The same for a component, but with only the fields that differ from those of `base` or that `source` has. A struct
/// inside is treated likewise, and all else goes whole. `written` gets the number of keys, the version's aside.
bool tr_value_write_changes(const tr_value_writer *writer, const tr_type *type, const void *value, const void *base,
                            tr_json source, size_t *written);

#endif
