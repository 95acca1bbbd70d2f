// What the engine knows about a declared type: for inspectors, serialisers and language bindings.
// Types live as long as the process. Any thread may call these.
#ifndef TROUPE_TYPE_H
#define TROUPE_TYPE_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

typedef struct tr_type tr_type;

/// What sort of value a type is.
typedef enum tr_kind {
    TR_KIND_BOOL,
    TR_KIND_CHAR,   ///< A field of this kind is text: UTF-8 in a fixed array, ended by a zero.
    TR_KIND_INT,    ///< Signed, of 1, 2, 4 or 8 bytes.
    TR_KIND_UINT,   ///< Unsigned, of 1, 2, 4 or 8 bytes.
    TR_KIND_FLOAT,  ///< `float` or `double`.
    TR_KIND_VECTOR, ///< Two to four floats: tr_vec2, tr_vec3, tr_vec4, tr_quat or tr_rect.
    TR_KIND_COLOR,  ///< tr_color.
    TR_KIND_ENUM,   ///< An int32_t with named values.
    TR_KIND_OBJ,    ///< tr_obj.
    TR_KIND_NAME,   ///< tr_name.
    TR_KIND_ASSET,  ///< A tr_name that holds a path.
    TR_KIND_STRUCT,
    TR_KIND_LIST,   ///< tr_list(T).
    TR_KIND_STRING, ///< tr_string.
    TR_KIND_OPAQUE, ///< tr_opaque.
} tr_kind;

/// Who is sent a field, by its `.net`. `true` is TR_NET_ALL.
enum { TR_NET_NONE, TR_NET_ALL, TR_NET_OWNER };

/// One field of a struct. TR_STRUCT explains the options.
typedef struct tr_field {
    const char *name;
    const tr_type *type; ///< For an array, the type of its elements.
    size_t offset;
    size_t length;                ///< An array's elements, over all its dimensions. Zero for a single value.
    const struct tr_field *count; ///< The field that says how many elements are in use, or NULL.
    double min, max, step;        ///< Without a range, `min` and `max` are -DBL_MAX and DBL_MAX.
    const char *was, *doc;        ///< NULL where not given. `was` has former names, with commas between them.
    uint8_t net;
    bool unsaved;
} tr_field;

/// One member of an enum.
typedef struct tr_member {
    const char *name;
    int32_t value;
    const char *was, *doc; ///< As for a field.
} tr_member;

/// There is one of these for each type in the process, so pointers to them can be compared.
struct tr_type {
    const char *name;   ///< As files spell it: "Turret", or "TileLayer" for tr_tile_layer.
    const char *c_name; ///< As C spells it.
    size_t size;
    tr_kind kind;
    const void *defaults; ///< A whole value.

    const tr_field *fields; ///< A struct's, in the order declared.
    size_t field_count;
    const tr_member *members; ///< An enum's, in the order declared.
    size_t member_count;
    const tr_type *item; ///< A list's.

    const char *was; ///< Former names, with commas between them, or NULL.
    int version;     ///< From 1. See migration.h.

    bool component; ///< It has a TR_COMPONENT, which explains the rest.
    bool multiple, presentation, sparse, starts_inactive;
    const tr_type *const *needs;
    size_t need_count;
};

/// The struct that a file means by `name`: its name, a former one, or either with the suffix "Component". A component
/// wins over a plain struct. NULL if there is none.
TR_API const tr_type *tr_type_find(const char *name);

/// The number of types known so far, and each of them, in no particular order. Past the end, NULL.
TR_API size_t tr_type_count(void);
TR_API const tr_type *tr_type_at(size_t index);

TR_END_C_

#endif
