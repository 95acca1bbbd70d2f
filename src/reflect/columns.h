// The binary form of values: a column for each type, after a layout that describes the types. Whoever reads it gets
// types of the file's own, and so needs none of the code that wrote it.
#ifndef TROUPE_REFLECT_COLUMNS_H
#define TROUPE_REFLECT_COLUMNS_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/map.h"
#include "reflect/record.h"

#include <troupe/declare.h>

enum { TR_MAX_TYPE_DEPTH = 64, TR_MAX_TYPE_SIZE = 1 << 28 };

// ---- What reading and writing share ----

enum { TR_LAYOUT_COMPONENT = 1, TR_LAYOUT_MULTIPLE = 2, TR_LAYOUT_SPARSE = 4 };

TR_STATIC_ASSERT_(TR_KIND_ENUM == 7 && TR_KIND_STRING == 13, "files hold these numbers: add new kinds at the end");

/// The bytes that a value with no fields takes in a file. A name is its number, and a list or a string its length.
static inline size_t tr_packed_size(const tr_type *type) {
    const tr_kind kind = type->kind;
    if (kind == TR_KIND_STRUCT) return 1;
    return kind == TR_KIND_NAME || kind == TR_KIND_ASSET || kind == TR_KIND_LIST || kind == TR_KIND_STRING ? 4
                                                                                                           : type->size;
}

/// Those of each of the numbers that it is made of.
static inline size_t tr_number_width(const tr_type *type) {
    const tr_kind kind = type->kind;
    return kind == TR_KIND_VECTOR || kind == TR_KIND_COLOR || kind == TR_KIND_OBJ ? 4 : tr_packed_size(type);
}

/// A name that is not zero, as its text, or as its hash if the process has no text for it. Reading gives false and an
/// error if the text cannot be interned; damage is left in `in`.
TR_INTERNAL void tr_bytes_add_name(tr_bytes *out, tr_name name);
TR_INTERNAL bool tr_read_name(tr_reader *in, tr_name *name, tr_error *error);

/// The same for many, and faster: the table of names is looked up for several at once, so its cache misses overlap.
TR_INTERNAL void tr_bytes_add_names(tr_bytes *out, const tr_name *names, size_t count);
TR_INTERNAL bool tr_read_names(tr_reader *in, tr_name *names, size_t count, tr_error *error);

enum { TR_NAMES_AT_ONCE = 64 };

// ---- Reading ----

/// A type as a file describes it, and all the file's values of that type.
///
/// `type` has its names, kind, size, fields, members, item, version and a component's storage; all else is zero. It is
/// not in the registry and has no tr_record. The values are aligned and laid out as it says, with zero in the padding
/// and past a text's end, and their names are interned. For a list or a string use tr_column_items.
typedef struct tr_file_type {
    tr_type type;
    uint32_t index;
    uint32_t count, claimed; // of values, and of those that are not the items of lists, which come first
    unsigned char *values;
    size_t alignment, packed_size, depth;
} tr_file_type;

static inline const tr_file_type *tr_file_type_of(const tr_type *type) {
    return (const tr_file_type *)type;
}

static inline const void *tr_file_value(const tr_file_type *type, size_t index) {
    return type->values + index * type->type.size;
}

/// The items of a list, or the bytes of a string, which no zero follows.
static inline const void *tr_column_items(const tr_type *list, const void *value, size_t *count) {
    const tr_span_ *span = value;
    *count = span->count;
    return tr_file_value(tr_file_type_of(list->item), span->cell);
}

/// Each type comes after those that it is made of.
typedef struct tr_file_types {
    tr_file_type *at;
    size_t count;
} tr_file_types;

/// Zeroed room for `count` things that are about to be read, or NULL.
static inline void *tr_arena_try_fill(tr_arena *arena, size_t count, size_t size) {
    void *block = tr_arena_try_alloc(arena, tr_size_of(count, size));
    if (block) tr_will_fill(block, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

/// All that it makes lies in `arena`. The error has no place.
TR_INTERNAL bool tr_columns_read(tr_reader *in, tr_arena *arena, tr_file_types *types, tr_error *error);

// ---- Writing ----

typedef struct tr_value_run {
    const unsigned char *values;
    size_t count;
} tr_value_run;

typedef struct tr_gathered {
    const tr_type *type;
    TR_ARRAY(tr_value_run) runs;
    size_t count, packed_size, depth;
} tr_gathered;

/// Gathers values, which stay where they are until they are written. Set the first two members and leave the rest zero.
typedef struct tr_columns {
    const void *(*items)(const void *context, const tr_type *list, const void *value);
    const void *context;

    TR_ARRAY(tr_gathered) types;
    tr_map index_of;
    bool failed; // memory ran out
} tr_columns;

/// The type's number in the file. Types are numbered as they are first met.
TR_INTERNAL uint32_t tr_columns_type(tr_columns *columns, const tr_type *type);

/// Adds values to the end of a type's column.
TR_INTERNAL void tr_columns_add(tr_columns *columns, uint32_t type, const void *values, size_t count);

/// Writes the layout and the columns. Gives false and an error, with no place, if they pass `limit` bytes or another
/// limit; a lack of memory is left in `out`.
TR_INTERNAL bool tr_columns_write(tr_columns *columns, tr_bytes *out, size_t limit, tr_error *error);

TR_INTERNAL void tr_columns_free(tr_columns *columns);

#endif
