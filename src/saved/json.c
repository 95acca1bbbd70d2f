// A saved game as JSON, from nothing but the layout inside it.
#include "saved/saved.h"

#include "scene/value.h"

#include <troupe/unstable/save.h>

#include <inttypes.h>

// ---- Values ----

static void write_real(tr_json_writer *json, const void *value, size_t size) {
    const double number = size == sizeof(float) ? *(const float *)value : *(const double *)value;
    if (!isfinite(number))
        tr_json_write_string(json, isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    else if (size == sizeof(float))
        tr_json_write_float(json, (float)number);
    else
        tr_json_write_double(json, number);
}

static void write_enum(tr_json_writer *json, const tr_type *type, int32_t value) {
    size_t i = 0;
    while (i < type->member_count && type->members[i].value != value) i++;
    if (i < type->member_count)
        tr_json_write_string(json, type->members[i].name);
    else
        tr_json_write_int(json, value);
}

static void write_handle(tr_json_writer *json, tr_obj o) {
    char text[24];
    tr_text_print_into(text, sizeof text, "%" PRIu32 ":%" PRIu32, o.index, o.generation);
    if (o.index || o.generation)
        tr_json_write_string(json, text);
    else
        tr_json_write_null(json);
}

static void write_name(tr_json_writer *json, tr_name name) {
    char number[24];
    const char *text = tr_name_text(name);
    if (name.hash && !*text) tr_text_print_into(number, sizeof number, "#%" PRIx64, name.hash);
    tr_json_write_string(json, name.hash && !*text ? number : text);
}

static void write_items(tr_json_writer *json, const tr_type *type, const unsigned char *items, size_t count) {
    tr_json_begin_array(json, TR_JSON_INLINE);
    for (size_t i = 0; i < count; i++) tr_saved_write_value(json, type, items + i * type->size);
    tr_json_end(json);
}

static void write_fields(tr_json_writer *json, const tr_type *type, const unsigned char *value) {
    tr_value_write_version(json, type);
    for (size_t i = 0; i < type->field_count; i++) {
        const tr_field *field = &type->fields[i];
        const unsigned char *at = value + field->offset;
        tr_json_write_key(json, field->name);
        if (field->type->kind == TR_KIND_CHAR)
            tr_json_write_string_bytes(json, (const char *)at, strnlen((const char *)at, field->length));
        else if (field->length)
            write_items(json, field->type, at, tr_saved_elements_in_use(field, value));
        else
            tr_saved_write_value(json, field->type, at);
    }
}

size_t tr_saved_elements_in_use(const tr_field *field, const void *owner) {
    const tr_field *count = field->count;
    const uint64_t used = count ? tr_whole_get(count->type, (const unsigned char *)owner + count->offset) : UINT64_MAX;
    return used < tr_field_elements(field) ? (size_t)used : tr_field_elements(field);
}

void tr_saved_write_value(tr_json_writer *json, const tr_type *type, const void *value) {
    size_t count = 0;
    const void *items = type->item ? tr_column_items(type, value, &count) : NULL;
    switch (type->kind) {
    case TR_KIND_BOOL: tr_json_write_bool(json, *(const bool *)value); break;
    case TR_KIND_INT: tr_json_write_int(json, (int64_t)tr_whole_get(type, value)); break;
    case TR_KIND_UINT: tr_json_write_uint(json, tr_whole_get(type, value)); break;
    case TR_KIND_FLOAT: write_real(json, value, type->size); break;
    case TR_KIND_ENUM: write_enum(json, type, *(const int32_t *)value); break;
    case TR_KIND_OBJ: write_handle(json, *(const tr_obj *)value); break;
    case TR_KIND_NAME:
    case TR_KIND_ASSET: write_name(json, *(const tr_name *)value); break;
    case TR_KIND_STRING: tr_json_write_string_bytes(json, items, count); break;
    case TR_KIND_LIST: write_items(json, type->item, items, count); break;
    case TR_KIND_VECTOR:
    case TR_KIND_COLOR: write_items(json, TR_TYPE(float), value, type->size / sizeof(float)); break;
    case TR_KIND_STRUCT:
        tr_json_begin_object(json, TR_JSON_INLINE);
        write_fields(json, type, value);
        tr_json_end(json);
        break;
    default: tr_json_write_null(json);
    }
}

// ---- The whole ----

static void put_bool(tr_json_writer *json, const char *key, bool value) {
    tr_json_write_key(json, key);
    tr_json_write_bool(json, value);
}

static void begin_list(tr_json_writer *json, const char *key, tr_json_layout layout) {
    tr_json_write_key(json, key);
    tr_json_begin_array(json, layout);
}

// Leaves the object open.
static void begin_typed(tr_json_writer *json, const tr_type *type, const void *value) {
    tr_json_begin_object(json, TR_JSON_INLINE);
    tr_json_put_string(json, "type", type->name);
    write_fields(json, type, value);
    if (type->kind == TR_KIND_STRUCT) return;
    tr_json_write_key(json, "value");
    tr_saved_write_value(json, type, value);
}

static void write_type(tr_json_writer *json, const tr_file_type *file_type) {
    const tr_type *type = &file_type->type;
    tr_json_begin_object(json, TR_JSON_INLINE);
    tr_json_put_string(json, "name", type->name);
    tr_json_put_uint(json, "version", (uint64_t)type->version);
    tr_json_put_uint(json, "values", file_type->count);
    begin_list(json, "fields", TR_JSON_INLINE);
    for (size_t i = 0; i < type->field_count; i++) {
        tr_json_begin_object(json, TR_JSON_INLINE);
        tr_json_put_string(json, "name", type->fields[i].name);
        tr_json_put_string(json, "type", type->fields[i].type->name);
        if (type->fields[i].length) tr_json_put_uint(json, "length", type->fields[i].length);
        tr_json_end(json);
    }
    tr_json_end(json);
    tr_json_end(json);
}

static void put_handle(tr_json_writer *json, const char *key, const tr_saved *saved, uint32_t index) {
    tr_json_write_key(json, key);
    write_handle(json, (tr_obj){index, saved->slots.at[index].generation});
}

static void write_object(tr_json_writer *json, const tr_saved *saved, uint32_t index, const tr_name *labels) {
    const tr_saved_slot *slot = &saved->slots.at[index];
    const tr_saved_shape shape = saved->shapes.at[slot->shape];
    tr_json_begin_object(json, TR_JSON_LINES);
    put_handle(json, "id", saved, index);
    if (labels[TR_LABEL_NAME].hash) tr_json_put_string(json, "name", tr_name_text(labels[TR_LABEL_NAME]));
    if (labels[TR_LABEL_TAG].hash) tr_json_put_string(json, "tag", tr_name_text(labels[TR_LABEL_TAG]));
    if (slot->switched_off) put_bool(json, "active", false);
    if (slot->parent) put_handle(json, "parent", saved, slot->parent);
    begin_list(json, "components", TR_JSON_LINES);
    for (size_t i = 0; i < shape.count; i++) {
        begin_typed(json, &saved->types.at[shape.at[i].type].type, tr_saved_component(saved, index, i));
        if (!shape.at[i].enabled) put_bool(json, "active", false);
        tr_json_end(json);
    }
    tr_json_end(json);
    tr_json_end(json);
}

// Depth first, with the roots by index.
static void write_objects(tr_json_writer *json, const tr_saved *saved) {
    tr_name(*labels)[TR_LABEL_KINDS] = tr_try_alloc_zero(tr_size_of(saved->slots.count, sizeof *labels));
    json->text.failed |= !labels;
    if (!labels) return;
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++)
        for (size_t i = 0; i < saved->labels[kind].count; i++)
            labels[saved->labels[kind].at[i].index][kind] = saved->labels[kind].at[i].label;
    begin_list(json, "objects", TR_JSON_LINES);
    const tr_saved_slot *slots = saved->slots.at;
    for (uint32_t root = 1; root < saved->slots.count; root++)
        for (uint32_t index = root; slots[root].alive && !slots[root].parent && index;
             index = tr_saved_walk(saved, index))
            write_object(json, saved, index, labels[index]);
    tr_json_end(json);
    tr_free(labels);
}

static void write_loose(tr_json_writer *json, const tr_saved *saved, const char *key, const tr_saved_values *list,
                        size_t count) {
    begin_list(json, key, TR_JSON_LINES);
    for (size_t i = 0; i < count; i++) {
        const tr_file_type *type = &saved->types.at[list[i].type];
        for (size_t j = 0; j < list[i].count; j++) {
            begin_typed(json, &type->type, tr_file_value(type, list[i].first + j));
            if (list == saved->commands.at) tr_json_put_uint(json, "$player", list[i].player);
            tr_json_end(json);
        }
    }
    tr_json_end(json);
}

static void write_rest(tr_json_writer *json, const tr_saved *saved) {
    begin_list(json, "actions", TR_JSON_LINES);
    for (const tr_action *action = saved->actions.at; action < saved->actions.at + saved->actions.count; action++) {
        tr_json_begin_object(json, TR_JSON_INLINE);
        tr_json_put_uint(json, "player", action->player);
        tr_json_write_key(json, "name");
        write_name(json, (tr_name){action->name});
        tr_json_write_key(json, "value");
        tr_json_write_float(json, action->value);
        tr_json_end(json);
    }
    tr_json_end(json);
    begin_list(json, "doomed", TR_JSON_INLINE);
    for (size_t i = 0; i < saved->doomed.count; i++) write_handle(json, saved->doomed.at[i]);
    tr_json_end(json);
    begin_list(json, "modules", TR_JSON_LINES);
    for (size_t i = 0; i < saved->modules.count; i++) {
        tr_json_begin_object(json, TR_JSON_INLINE);
        tr_json_put_string(json, "name", tr_name_text((tr_name){saved->modules.at[i].owner}));
        tr_json_put_uint(json, "bytes", saved->modules.at[i].size);
        tr_json_end(json);
    }
    tr_json_end(json);
}

static void write_all(tr_json_writer *json, const tr_saved *saved) {
    tr_json_begin_object(json, TR_JSON_LINES);
    tr_json_put_uint(json, "version", (uint64_t)saved->version);
    tr_json_put_uint(json, "tick", saved->tick);
    tr_json_put_uint(json, "seed", saved->seed);
    tr_json_write_key(json, "dt");
    tr_json_write_float(json, saved->dt);
    begin_list(json, "types", TR_JSON_LINES);
    for (size_t i = 0; i < saved->types.count; i++)
        if (saved->types.at[i].type.kind == TR_KIND_STRUCT) write_type(json, &saved->types.at[i]);
    tr_json_end(json);
    write_objects(json, saved);
    write_loose(json, saved, "singletons", saved->singletons.at, saved->singletons.count);
    write_loose(json, saved, "queues", saved->queues.at, saved->queues.count);
    write_loose(json, saved, "commands", saved->commands.at, saved->commands.count);
    write_rest(json, saved);
    tr_json_end(json);
}

bool tr_save_print(const char *path, FILE *stream, tr_error *error) {
    TR_ASSERT(path && stream, "tr_save_print: the path or the stream is NULL");
    tr_saved *saved = tr_saved_read(path, error);
    if (!saved) return false;
    tr_json_writer json = {.text.may_fail = true};
    write_all(&json, saved);
    tr_saved_close(saved);
    const bool made = !json.text.failed;
    const bool ok = made && fwrite(json.text.at, 1, json.text.count, stream) == json.text.count && fflush(stream) == 0;
    tr_json_writer_free(&json);
    return ok || tr_error_set(error, path, 0, 0, "%s",
                              made ? "cannot write to the stream" : "out of memory while printing the file");
}
