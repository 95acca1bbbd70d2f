// Reading and writing any field of any struct as a script's value.
#include "statescript/values.h"

#include "reflect/floats.h"
#include "reflect/record.h"

enum { LONGEST_STEP = 128 };

tr_spot tr_spot_of(const tr_type *type) {
    return (tr_spot){type, type, 0, 0, -DBL_MAX, DBL_MAX, 0};
}

static void enter_field(tr_spot *spot, const tr_field *field) {
    const tr_type *owner = spot->type;
    *spot = (tr_spot){spot->root, field->type, spot->offset + field->offset, field->length, field->min, field->max, 0};
    for (const tr_field *array = owner->fields; array < owner->fields + owner->field_count; array++)
        if (array->count == field) spot->min = 0, spot->max = (double)array->length;
}

tr_spot tr_spot_of_field(const tr_type *type, const tr_field *field) {
    tr_spot spot = tr_spot_of(type);
    enter_field(&spot, field);
    return spot;
}

static bool enter_element(tr_spot *spot, const char *name) {
    uint64_t index;
    if (spot->type->kind == TR_KIND_CHAR || !tr_parse_uint64(name, strlen(name), &index) || index >= spot->length)
        return false;
    spot->offset += (size_t)index * spot->type->size;
    spot->length = 0;
    return true;
}

static bool enter_part(tr_spot *spot, const char *name, tr_spelling *spelling) {
    const tr_type *type = spot->type;
    const char *const *parts = tr_float_names(type);
    for (size_t i = 0; type != TR_TYPE(tr_quat) && i < type->size / sizeof(float); i++) {
        if (spelling) tr_spelling_consider(spelling, parts[i]);
        if (strcmp(parts[i], name) != 0) continue;
        spot->part = tr_spot_kind(spot) == TR_VARIABLE_UNSET ? 0 : (uint8_t)(i + 1);
        spot->type = TR_TYPE(float);
        spot->offset += i * sizeof(float);
        return true;
    }
    return false;
}

bool tr_spot_enter(tr_spot *spot, const char *name, tr_spelling *spelling) {
    const tr_type *type = spot->type;
    if (spot->length) return enter_element(spot, name);
    if (type->kind == TR_KIND_VECTOR || type->kind == TR_KIND_COLOR) return enter_part(spot, name, spelling);
    const tr_field *field = type->field_count ? tr_field_named(type, name, 0) : NULL;
    if (field) enter_field(spot, field);
    for (size_t i = 0; !field && spelling && i < type->field_count; i++)
        tr_spelling_consider(spelling, type->fields[i].name);
    return field != NULL;
}

bool tr_spot_find(const char *path, tr_spot *spot) {
    *spot = (tr_spot){0};
    for (size_t length; *path; path += length + (path[length] == '.')) {
        char step[LONGEST_STEP];
        length = strcspn(path, ".");
        tr_text_print_into(step, sizeof step, "%.*s", (int)length, path);
        if (spot->root && !tr_spot_enter(spot, step, NULL)) return false;
        if (!spot->root) *spot = tr_spot_of(tr_type_find(step));
        if (!spot->root) return false;
    }
    return spot->root && spot->root->component && tr_spot_kind(spot) != TR_VARIABLE_UNSET;
}

tr_variable_kind tr_spot_kind(const tr_spot *spot) {
    if (spot->length) return spot->type->kind == TR_KIND_CHAR ? TR_VARIABLE_TEXT : TR_VARIABLE_UNSET;
    switch (spot->type->kind) {
    case TR_KIND_BOOL:
    case TR_KIND_INT:
    case TR_KIND_UINT:
    case TR_KIND_FLOAT:
    case TR_KIND_ENUM: return TR_VARIABLE_NUMBER;
    case TR_KIND_VECTOR:
        if (spot->type == TR_TYPE(tr_quat)) return TR_VARIABLE_ROTATION;
        return spot->type->size <= sizeof(tr_vec3) ? TR_VARIABLE_VECTOR : TR_VARIABLE_UNSET;
    case TR_KIND_COLOR: return TR_VARIABLE_COLOR;
    case TR_KIND_OBJ: return TR_VARIABLE_OBJECT;
    case TR_KIND_NAME:
    case TR_KIND_ASSET: return TR_VARIABLE_TEXT;
    default: return TR_VARIABLE_UNSET;
    }
}

// ---- Reading ----

static double read_integer(const tr_type *type, const void *at) {
    uint64_t bits = 0;
    memcpy(&bits, at, type->size);
    if (type->kind == TR_KIND_UINT || type->kind == TR_KIND_BOOL) return (double)bits;
    const uint64_t sign = UINT64_C(1) << (type->size * 8 - 1);
    return (double)(int64_t)((bits ^ sign) - sign);
}

tr_datum tr_spot_read(const tr_spot *spot, const void *root) {
    const void *at = (const char *)root + spot->offset;
    tr_datum value = {0};
    switch (spot->type->kind) {
    case TR_KIND_BOOL:
    case TR_KIND_INT:
    case TR_KIND_UINT:
    case TR_KIND_ENUM: value.number = read_integer(spot->type, at); break;
    case TR_KIND_FLOAT:
        value.number = spot->type->size == sizeof(float) ? (double)*(const float *)at : *(const double *)at;
        break;
    case TR_KIND_CHAR: tr_try_intern(at, &value.text, NULL); break;
    default: memcpy(&value, at, spot->type->size);
    }
    return value;
}

// ---- Writing ----

static double in_range(const tr_spot *spot, double number) {
    number = tr_finite(number);
    return number < spot->min ? spot->min : number > spot->max ? spot->max : number;
}

static void write_integer(const tr_type *type, void *at, double number) {
    const bool is_signed = type->kind == TR_KIND_INT;
    const int width = (int)type->size * 8 - is_signed;
    const double past = ldexp(1, width), least = is_signed ? -past : 0, whole = round(number);
    const uint64_t bits = whole >= past ? UINT64_MAX >> (64 - width)
                          : whole < 0   ? (uint64_t)(int64_t)(whole < least ? least : whole)
                                        : (uint64_t)whole;
    memcpy(at, &bits, type->size);
}

// Code may index a table with an enum, so it is never given what is no member.
static void write_enum(const tr_type *type, int32_t *at, double number) {
    for (size_t i = 0; i < type->member_count; i++)
        if (type->members[i].value == number) *at = type->members[i].value;
}

// What a variable that was never set, or a missing component, gives. It is no rotation.
static bool is_zero(const tr_quat *q) {
    return q->x == 0 && q->y == 0 && q->z == 0 && q->w == 0;
}

void tr_spot_write(const tr_spot *spot, void *root, tr_datum value) {
    void *at = (char *)root + spot->offset;
    const tr_type *type = spot->type;
    switch (type->kind) {
    case TR_KIND_BOOL: *(bool *)at = value.number != 0; break;
    case TR_KIND_INT:
    case TR_KIND_UINT: write_integer(type, at, in_range(spot, value.number)); break;
    case TR_KIND_ENUM: write_enum(type, at, value.number); break;
    case TR_KIND_FLOAT:
        if (type->size == sizeof(float))
            *(float *)at = tr_narrow(in_range(spot, value.number));
        else
            *(double *)at = in_range(spot, value.number);
        break;
    case TR_KIND_VECTOR:
    case TR_KIND_COLOR:
        for (size_t i = 0; i < type->size / sizeof(float); i++)
            ((float *)at)[i] = (float)in_range(spot, (double)value.parts[i]);
        if (type == TR_TYPE(tr_quat) && is_zero(at)) *(tr_quat *)at = tr_quat_identity();
        break;
    case TR_KIND_CHAR: tr_set_text_(at, spot->length, tr_name_text(value.text)); break;
    default: memcpy(at, &value, type->size);
    }
}
