// Turns a declaration into a record: its fields, its defaults and the steps that walk a value.
#include "reflect/record.h"

#include "base/hash.h"
#include "base/text.h"

// Interned, so that a record does not depend on the library that declared it staying loaded.
static const char *keep(const char *text) {
    return text ? tr_name_text(tr_intern(text)) : NULL;
}

// tr_tile_layer is "TileLayer" in files.
static const char *file_name(const tr_declaration_ *declaration) {
    if (!tr_text_starts_with(declaration->name, "tr_")) return keep(declaration->name);
    tr_text name = {0};
    for (const char *c = declaration->name + strlen("tr_"); *c; c++) {
        const bool capital = c[-1] == '_' && *c >= 'a' && *c <= 'z';
        if (*c != '_') tr_text_add_char(&name, (char)(capital ? *c - 'a' + 'A' : *c));
    }
    const char *kept = keep(tr_text_string(&name));
    tr_text_free(&name);
    return kept;
}

void tr_set_text_(char *field, size_t size, const char *text) {
    size_t length = text ? strlen(text) : 0;
    if (length >= size) length = tr_utf8_trim(text, size - 1);
    if (length) memmove(field, text, length);
    memset(field + length, 0, size - length);
}

static void set_default_text(const tr_record *owner, const tr_field *field, size_t size, const char *text) {
    unsigned char *at = owner->defaults + field->offset;
    if (field->type->kind == TR_KIND_CHAR) {
        TR_ASSERT(strlen(text) < size, "TR_STRUCT(%s): the .text of %s does not fit: make the array longer",
                  owner->type.c_name, field->name);
        tr_set_text_((char *)at, size, text);
        return;
    }
    TR_ASSERT(field->type->kind == TR_KIND_NAME || field->type->kind == TR_KIND_ASSET,
              "TR_STRUCT(%s): %s cannot have .text, which is for char arrays, names and assets: use .init",
              owner->type.c_name, field->name);
    const tr_name name = tr_intern(text);
    for (size_t offset = 0; offset < size; offset += sizeof name) memcpy(at + offset, &name, sizeof name);
}

void tr_describe_field_(tr_type *owner, const char *name, const tr_type *type, size_t offset, size_t size,
                        const tr_field_options_ *options, const void *init) {
    tr_record *record = (tr_record *)owner;
    const char *bounds = strchr(name, '[');
    char *bare = tr_text_copy_bytes(name, strcspn(name, "[ "));
    const tr_field field = {
        .name = keep(bare),
        .type = type,
        .offset = offset,
        .length = bounds ? size / type->size : 0,
        .min = options->min,
        .max = options->max,
        .step = options->step,
        .was = keep(options->was),
        .doc = keep(options->doc),
        .net = options->net,
        .unsaved = options->unsaved,
    };
    tr_free(bare);
    TR_ASSERT(field.min <= field.max, "TR_STRUCT(%s): the .min of %s is above its .max", owner->c_name, field.name);
    TR_ASSERT(type->kind != TR_KIND_CHAR || (bounds && !strchr(bounds + 1, '[')),
              "TR_STRUCT(%s): a char field is text, as in %s[16]: use uint8_t for a number, and a struct or tr_name "
              "for an array of texts",
              owner->c_name, field.name);
    TR_ASSERT(type->kind != TR_KIND_LIST || type->item->kind != TR_KIND_CHAR,
              "TR_STRUCT(%s): %s is a list of char: use tr_string", owner->c_name, field.name);
    tr_array_push(&record->fields, field);
    tr_array_push(&record->count_names, options->count);

    for (size_t at = 0; at < size; at += type->size) memcpy(record->defaults + offset + at, init, type->size);
    if (options->text) set_default_text(record, &field, size, options->text);
}

static void link_counts(tr_record *record) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const char *name = record->count_names.at[i];
        if (!name) continue;
        tr_field *array = &record->fields.at[i];
        for (size_t j = 0; j < record->fields.count; j++)
            if (strcmp(record->fields.at[j].name, name) == 0) array->count = &record->fields.at[j];
        const tr_field *count = array->count;
        TR_ASSERT(array->length && array->type->kind != TR_KIND_CHAR,
                  "TR_STRUCT(%s): %s has a .count, but is no array of values", record->type.c_name, array->name);
        TR_ASSERT(count && !count->length && (count->type->kind == TR_KIND_INT || count->type->kind == TR_KIND_UINT),
                  "TR_STRUCT(%s): the .count of %s must name an integer field, and \"%s\" is none", record->type.c_name,
                  array->name, name);
    }
    tr_array_free(&record->count_names);
}

static void add_step(tr_record *record, tr_step step) {
    tr_step *last = record->steps.count ? &record->steps.at[record->steps.count - 1] : NULL;
    if (last && last->kind == TR_STEP_BYTES && step.kind == TR_STEP_BYTES && last->offset + last->size == step.offset)
        last->size += step.size;
    else
        tr_array_push(&record->steps, step);
}

static void add_field_steps(tr_record *record, const tr_field *field) {
    if (field->type->kind == TR_KIND_CHAR) {
        add_step(record, (tr_step){TR_STEP_TEXT, field->offset, field->length, NULL});
        return;
    }
    const tr_record *element = tr_record_of(field->type);
    for (size_t i = 0; i < tr_field_elements(field); i++) {
        for (size_t j = 0; j < element->steps.count; j++) {
            tr_step step = element->steps.at[j];
            step.offset += field->offset + i * field->type->size;
            add_step(record, step);
        }
    }
}

static tr_step_kind step_for(tr_kind kind) {
    switch (kind) {
    case TR_KIND_OBJ: return TR_STEP_OBJ;
    case TR_KIND_LIST:
    case TR_KIND_STRING: return TR_STEP_LIST;
    case TR_KIND_OPAQUE: return TR_STEP_OPAQUE;
    default: return TR_STEP_BYTES;
    }
}

static void plan_steps(tr_record *record) {
    const tr_type *type = &record->type;
    if (type->kind != TR_KIND_STRUCT)
        add_step(record, (tr_step){step_for(type->kind), 0, type->size, tr_record_of(type->item)});
    for (size_t i = 0; i < record->fields.count; i++) add_field_steps(record, &record->fields.at[i]);

    size_t plain = 0;
    for (size_t i = 0; i < record->steps.count; i++) {
        const tr_step *step = &record->steps.at[i];
        if (step->kind == TR_STEP_BYTES || step->kind == TR_STEP_OBJ) plain += step->size;
        record->has_lists |= step->kind == TR_STEP_LIST;
        record->has_objs |= step->kind == TR_STEP_OBJ || (step->item && step->item->has_objs);
        record->has_opaque |= step->kind == TR_STEP_OPAQUE || (step->item && step->item->has_opaque);
    }
    record->dense = plain == type->size;
}

static tr_float_field float_field_of(const tr_field *field) {
    const tr_type *type = field->type;
    const size_t name_size = strlen(field->name);
    tr_float_field plan = {.offset = (uint32_t)field->offset, .name_size = (uint8_t)name_size};
    const bool is_floats = type->kind == TR_KIND_VECTOR || type->kind == TR_KIND_COLOR ||
                           (type->kind == TR_KIND_FLOAT && type->size == sizeof(float));
    if (!is_floats || field->length || field->unsaved || name_size > TR_LONGEST_FLOAT_NAME || field->min > FLT_MAX ||
        field->max < -FLT_MAX)
        return (tr_float_field){0};
    tr_text_print_into(plan.lead, sizeof plan.lead, ", \"%s\": ", field->name);
    plan.count = (uint8_t)(type->size / sizeof(float));
    plan.min = field->min < -FLT_MAX ? -FLT_MAX : (float)field->min;
    plan.max = field->max > FLT_MAX ? FLT_MAX : (float)field->max;
    return plan;
}

static uint64_t layout_of(const tr_record *record) {
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    tr_hasher_add64(&hasher, record->type.size);
    tr_hasher_add64(&hasher, record->type.kind);
    for (size_t i = 0; i < record->fields.count; i++) {
        const tr_field *field = &record->fields.at[i];
        const uint64_t facts[] = {tr_name_hash(field->name).hash, tr_record_of(field->type)->key, field->offset,
                                  field->length};
        tr_hasher_add(&hasher, facts, sizeof facts);
    }
    for (size_t i = 0; i < record->members.count; i++) {
        tr_hasher_add64(&hasher, tr_name_hash(record->members.at[i].name).hash);
        tr_hasher_add64(&hasher, (uint64_t)record->members.at[i].value);
    }
    for (size_t i = 0; i < record->steps.count; i++)
        tr_hasher_add(&hasher, record->defaults + record->steps.at[i].offset, record->steps.at[i].size);
    return tr_hasher_end(&hasher);
}

void tr_record_describe(tr_record *record, const tr_declaration_ *declaration) {
    record->home = (uintptr_t)declaration;
    tr_type *type = &record->type;
    type->kind = declaration->kind;
    type->size = declaration->size;
    type->version = 1;
    type->item = declaration->item ? tr_type_of_(declaration->item) : NULL;
    type->defaults = record->defaults = tr_alloc_zero(type->size);

    // C17 spells it _Bool, and C++ and C23 spell it bool.
    const bool boolean = type->kind == TR_KIND_BOOL, booleans = type->item && type->item->kind == TR_KIND_BOOL;
    type->c_name = boolean ? "bool" : booleans ? "tr_list(bool)" : keep(declaration->name);
    type->name = type->kind == TR_KIND_STRUCT ? file_name(declaration) : type->c_name;
    record->key = tr_name_hash(type->c_name).hash;

    if (declaration->describe) declaration->describe(type);
    if (declaration->members) tr_parse_members(record, declaration->members);
    link_counts(record);
    type->fields = record->fields.at;
    type->field_count = record->fields.count;
    type->members = record->members.at;
    type->member_count = record->members.count;
    tr_check_former_names(type);
    plan_steps(record);
    for (size_t i = 0; i < type->field_count; i++) tr_array_push(&record->floats, float_field_of(&type->fields[i]));
    record->layout = layout_of(record);
}

void tr_record_release(tr_record *record) {
    tr_array_free(&record->count_names);
    tr_array_free(&record->needs);
    tr_array_free(&record->fields);
    tr_array_free(&record->members);
    tr_array_free(&record->steps);
    tr_array_free(&record->floats);
    tr_free(record->defaults);
}
