// Reading a layout and its columns. Every value takes at least a byte of the file for each eight that it takes in
// memory, and its bytes are found before its memory is asked for.
#include "reflect/columns.h"

#include "base/hash.h"

typedef struct unpacker {
    tr_reader *in;
    tr_arena *arena;
    tr_file_types *types;
    tr_error *error;
    bool reported; // any other failure is damage
    tr_name *names;
    size_t name_count;
    const tr_file_type *column;
    const unsigned char *next;
} unpacker;

static void *allocate(unpacker *u, size_t count, size_t size) {
    void *block = u->reported ? NULL : tr_arena_try_fill(u->arena, count, size);
    if (block) return block;
    if (!u->reported) tr_error_set(u->error, NULL, 0, 0, "out of memory while reading the file");
    u->reported = true;
    tr_reader_fail(u->in);
    return NULL;
}

// ---- The layout ----

static const char *read_word(unpacker *u) {
    const char *text = tr_read_text(u->in);
    char *copy = allocate(u, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : "";
}

// Only earlier types can be referred to, so none holds itself.
static const tr_file_type *read_part(unpacker *u, tr_file_type *whole) {
    const uint64_t index = tr_read_number(u->in, UINT32_MAX);
    if (u->in->failed || index >= whole->index) return NULL;
    const tr_file_type *part = &u->types->at[index];
    if (whole->depth <= part->depth) whole->depth = part->depth + 1;
    return whole->depth <= TR_MAX_TYPE_DEPTH ? part : NULL;
}

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool read_field(unpacker *u, tr_file_type *owner, tr_field *field) {
    field->name = read_word(u);
    const tr_file_type *type = read_part(u, owner);
    if (!type) return false;
    field->type = &type->type;
    field->length = (size_t)tr_read_number(u->in, TR_MAX_TYPE_SIZE / type->type.size);
    const size_t count = (size_t)tr_read_number(u->in, owner->type.field_count);
    field->count = count ? &owner->type.fields[count - 1] : NULL;
    field->offset = round_up(owner->type.size, type->alignment);
    owner->type.size = field->offset + tr_field_elements(field) * type->type.size;
    owner->packed_size += tr_field_elements(field) * type->packed_size;
    if (owner->alignment < type->alignment) owner->alignment = type->alignment;
    return owner->type.size <= TR_MAX_TYPE_SIZE && (field->length || type->type.kind != TR_KIND_CHAR);
}

static bool read_struct(unpacker *u, tr_file_type *owner) {
    tr_type *type = &owner->type;
    type->version = (int)tr_read_number(u->in, INT32_MAX);
    const uint64_t flags = tr_read_number(u->in, TR_LAYOUT_COMPONENT | TR_LAYOUT_MULTIPLE | TR_LAYOUT_SPARSE);
    type->component = flags & TR_LAYOUT_COMPONENT;
    type->multiple = flags & TR_LAYOUT_MULTIPLE;
    type->sparse = flags & TR_LAYOUT_SPARSE;
    type->field_count = tr_read_count(u->in, 4);
    tr_field *fields = allocate(u, type->field_count, sizeof *fields);
    type->fields = fields;
    owner->alignment = 1;
    for (size_t i = 0; i < type->field_count; i++)
        if (!fields || !read_field(u, owner, &fields[i])) return false;
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *count = fields[i].count;
        if (count && (count->length || (count->type->kind != TR_KIND_INT && count->type->kind != TR_KIND_UINT)))
            return false;
    }
    type->size = round_up(type->size, owner->alignment);
    if (type->field_count == 0) type->size = owner->packed_size = 1;
    return type->version > 0;
}

static void read_members(unpacker *u, tr_type *type) {
    type->member_count = tr_read_count(u->in, 2);
    tr_member *members = allocate(u, type->member_count, sizeof *members);
    type->members = members;
    for (size_t i = 0; members && i < type->member_count; i++) {
        members[i].name = read_word(u);
        members[i].value = (int32_t)tr_read_number(u->in, UINT32_MAX);
    }
}

static bool is_possible_size(tr_kind kind, size_t size) {
    switch (kind) {
    case TR_KIND_BOOL:
    case TR_KIND_CHAR: return size == 1;
    case TR_KIND_INT:
    case TR_KIND_UINT: return size == 1 || size == 2 || size == 4 || size == 8;
    case TR_KIND_FLOAT: return size == 4 || size == 8;
    case TR_KIND_VECTOR: return size == 8 || size == 12 || size == 16;
    case TR_KIND_COLOR: return size == sizeof(tr_color);
    case TR_KIND_ENUM: return size == 4;
    default: return size == 8;
    }
}

static bool read_type(unpacker *u, tr_file_type *file_type) {
    tr_type *type = &file_type->type;
    type->kind = (tr_kind)tr_read_number(u->in, TR_KIND_STRING);
    type->name = read_word(u);
    type->c_name = read_word(u);
    if (!*type->c_name) type->c_name = type->name;
    file_type->count = file_type->claimed = tr_read_count(u->in, 1);
    if (type->kind == TR_KIND_STRUCT) return read_struct(u, file_type);
    if (type->kind == TR_KIND_ENUM) {
        read_members(u, type);
        type->size = sizeof(int32_t);
    } else if (type->kind == TR_KIND_LIST || type->kind == TR_KIND_STRING) {
        const tr_file_type *item = read_part(u, file_type);
        if (!item || (item->type.kind == TR_KIND_CHAR) != (type->kind == TR_KIND_STRING)) return false;
        type->item = &item->type;
        type->size = sizeof(tr_span_);
    } else {
        type->size = (size_t)tr_read_number(u->in, sizeof(tr_vec4));
    }
    file_type->packed_size = tr_packed_size(type);
    file_type->alignment = file_type->packed_size < type->size ? type->size : tr_number_width(type);
    return is_possible_size(type->kind, type->size) && (type->kind != TR_KIND_CHAR || !file_type->claimed);
}

static bool read_layout(unpacker *u) {
    tr_file_types *types = u->types;
    types->count = tr_read_count(u->in, 5);
    types->at = allocate(u, types->count, sizeof *types->at);
    for (uint32_t i = 0; i < types->count && !u->in->failed; i++) {
        types->at[i].index = i;
        if (!read_type(u, &types->at[i])) return false;
    }
    return !u->in->failed;
}

// ---- The columns ----

bool tr_read_name(tr_reader *in, tr_name *name, tr_error *error) {
    const char *text = tr_read_text(in);
    if (*text) return tr_try_intern(text, name, error);
    tr_read_bytes(in, &name->hash, sizeof name->hash);
    if (!name->hash) tr_reader_fail(in);
    return true;
}

static void look_ahead(tr_reader in, size_t count) {
    tr_name names[TR_NAMES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        names[i] = tr_name_hash(tr_read_text(&in));
        if (!names[i].hash) tr_read_span(&in, sizeof(tr_name));
    }
    for (size_t i = 0; i < count; i++) __builtin_prefetch(tr_name_text(names[i]));
}

bool tr_read_names(tr_reader *in, tr_name *names, size_t count, tr_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (i % TR_NAMES_AT_ONCE == 0 && count - i >= TR_NAMES_AT_ONCE) look_ahead(*in, TR_NAMES_AT_ONCE);
        if (!tr_read_name(in, &names[i], error)) return false;
    }
    return true;
}

static bool read_names(unpacker *u) {
    u->name_count = (size_t)tr_read_count(u->in, 2) + 1;
    u->names = allocate(u, u->name_count, sizeof *u->names);
    if (u->names) u->reported = !tr_read_names(u->in, u->names + 1, u->name_count - 1, u->error);
    return !u->reported && !u->in->failed;
}

// Turns the number that was read into the value that it stands for.
static bool resolve(const unpacker *u, const tr_type *type, unsigned char *value) {
    if (type->kind == TR_KIND_BOOL) return *value <= 1;
    tr_span_ *span = (tr_span_ *)(void *)value;
    if (!type->item) {
        if (span->count >= u->name_count) return false;
        memcpy(value, &u->names[span->count], sizeof(tr_name));
        return true;
    }
    tr_file_type *item = &u->types->at[tr_file_type_of(type->item)->index];
    span->cell = item->count;
    return !__builtin_add_overflow(item->count, span->count, &item->count);
}

static bool unpack_numbers(unpacker *u, const tr_type *type, unsigned char *first) {
    const size_t count = u->column->count, stride = u->column->type.size, width = tr_number_width(type);
    for (size_t at = 0; at < tr_packed_size(type); at += width, u->next += count * width)
        tr_planes_join(u->next, width, first + at, count, stride);
    if (type->kind != TR_KIND_BOOL && tr_packed_size(type) == type->size) return true;
    for (size_t i = 0; i < count; i++)
        if (!resolve(u, type, first + i * stride)) return false;
    return true;
}

static void unpack_text(unpacker *u, unsigned char *first, size_t size) {
    for (size_t i = 0; i < u->column->count; i++, u->next += size)
        memcpy(first + i * u->column->type.size, u->next, strnlen((const char *)u->next, size));
}

static bool unpack(unpacker *u, const tr_type *type, unsigned char *first) {
    if (type->kind == TR_KIND_CHAR) return !memchr(memcpy(first, u->next, u->column->count), 0, u->column->count);
    if (type->kind != TR_KIND_STRUCT) return unpack_numbers(u, type, first);
    if (type->field_count == 0) u->next += u->column->count;
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        if (field->type->kind == TR_KIND_CHAR) {
            unpack_text(u, first + field->offset, field->length);
            continue;
        }
        for (size_t j = 0; j < tr_field_elements(field); j++)
            if (!unpack(u, field->type, first + field->offset + j * field->type->size)) return false;
    }
    return true;
}

static bool read_values(unpacker *u) {
    tr_reader columns = tr_read_part(u->in);
    if (!read_names(u)) return false;
    for (size_t i = u->types->count; i-- > 0;) {
        tr_file_type *column = &u->types->at[i];
        u->column = column;
        u->next = tr_read_span(&columns, tr_size_of(column->count, column->packed_size));
        column->values = u->next ? allocate(u, column->count, column->type.size) : NULL;
        if (!column->values || (column->count && !unpack(u, &column->type, column->values))) return false;
    }
    return columns.left == 0;
}

bool tr_columns_read(tr_reader *in, tr_arena *arena, tr_file_types *types, tr_error *error) {
    unpacker u = {.in = in, .arena = arena, .types = types, .error = error};
    const bool has_layout = read_layout(&u);
    if (has_layout && read_values(&u)) return true;
    if (u.reported) return false;
    return tr_error_set(error, NULL, 0, 0, "the file is damaged: its %s make no sense",
                        has_layout ? "values" : "types");
}
