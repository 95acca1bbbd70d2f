// The numbers in a component that a path names: finding, reading and writing them.
#include "timed/target.h"

#include "base/text.h"
#include "reflect/floats.h"
#include "reflect/record.h"

#include <float.h>
#include <string.h>

// ---- Finding ----

typedef struct walk {
    tr_target target;
    const tr_type *type; // of what the path has named so far
    size_t length;       // its elements, if that is an array
    char why[256];
} walk;

#define refuse(self, ...) (tr_text_print_into((self)->why, sizeof(self)->why, __VA_ARGS__), false)

static bool enter_component(walk *self, const char *name) {
    self->type = self->target.component = tr_type_find(name);
    if (self->type && self->type->component)
        return !self->type->presentation || refuse(self, "%s is no part of the simulation", name);
    tr_spelling spelling = {.word = name};
    for (size_t i = 0; i < tr_type_count(); i++)
        if (tr_type_at(i)->component) tr_spelling_consider(&spelling, tr_type_at(i)->name);
    return refuse(self, "there is no component \"%s\"%s", name, tr_spelling_hint(&spelling));
}

static bool enter_field(walk *self, const char *name) {
    const tr_field *field = tr_field_named(self->type, name, 0);
    if (!field) {
        tr_spelling spelling = {.word = name};
        for (size_t i = 0; i < self->type->field_count; i++)
            tr_spelling_consider(&spelling, self->type->fields[i].name);
        return refuse(self, "%s has no field \"%s\"%s", self->type->name, name, tr_spelling_hint(&spelling));
    }
    self->type = field->type;
    self->length = field->length;
    self->target.offset += field->offset;
    self->target.min = field->min;
    self->target.max = field->max;
    return true;
}

static bool enter_element(walk *self, const char *name) {
    uint64_t index;
    if (!tr_parse_uint64(name, strlen(name), &index) || index >= self->length)
        return refuse(self, "\"%s\" is no index from 0 to %zu", name, self->length - 1);
    self->target.offset += (size_t)index * self->type->size;
    self->length = 0;
    return true;
}

static bool enter_part(walk *self, const char *name) {
    const tr_type *whole = self->type;
    self->type = TR_TYPE(float);
    if (whole == TR_TYPE(tr_quat)) {
        self->target.form = TR_TARGET_ANGLE;
        return tr_text_same(name, "angle") || refuse(self, "a rotation moves as a whole, or by its \"angle\"");
    }
    const char *const *names = tr_float_names(whole);
    for (size_t i = 0; tr_is_floats(whole) && i < whole->size / sizeof(float); i++) {
        if (!tr_text_same(name, names[i])) continue;
        self->target.offset += i * sizeof(float);
        return true;
    }
    return refuse(self, "a %s has no part \"%s\"", whole->c_name, name);
}

static bool enter(walk *self, const char *name) {
    if (!self->type) return enter_component(self, name);
    if (self->length) return enter_element(self, name);
    return self->type->kind == TR_KIND_STRUCT ? enter_field(self, name) : enter_part(self, name);
}

static bool arrive(walk *self) {
    if (!self->type) return refuse(self, "name a component and its field, such as \"Transform.position\"");
    const tr_kind kind = self->type->kind;
    const bool floats = kind == TR_KIND_VECTOR || kind == TR_KIND_COLOR;
    const bool whole = (kind == TR_KIND_INT || kind == TR_KIND_UINT) && self->type != TR_TYPE(tr_rng);
    if (!floats && !whole && kind != TR_KIND_FLOAT)
        return refuse(self, "a %s is no number, vector, colour or rotation", self->type->c_name);
    if (self->length) return refuse(self, "name one element of the array, such as [0]");

    tr_target *target = &self->target;
    if (self->type == TR_TYPE(tr_quat)) target->form = TR_TARGET_ROTATION;
    target->part = floats ? TR_TYPE(float) : self->type;
    target->count = self->type->size / target->part->size;
    target->size = target->form == TR_TARGET_ANGLE ? sizeof(tr_quat) : self->type->size;
    return true;
}

static bool follow_path(walk *self, const char *path) {
    static const char separators[] = ".[] ";
    while (*(path += strspn(path, separators))) {
        char name[128];
        const size_t length = strcspn(path, separators);
        tr_text_print_into(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name), path);
        if (!enter(self, name)) return false;
        path += length;
    }
    return arrive(self);
}

// Offsets cannot be kept in the state, which outlives a change of the struct. So each thread remembers them.
const char *tr_target_find(tr_name path, tr_target *target) {
    static _Thread_local struct remembered {
        tr_name path;
        tr_target target;
    } recent[64];
    struct remembered *known = &recent[path.hash % 64];
    if (!known->target.component || !tr_name_same(known->path, path)) {
        walk self = {0};
        if (!follow_path(&self, tr_name_text(path))) {
            char why[512];
            tr_text_print_into(why, sizeof why, "cannot tween \"%s\": %s", tr_name_text(path), self.why);
            return tr_name_text(tr_intern(why));
        }
        *known = (struct remembered){path, self.target};
    }
    *target = known->target;
    return NULL;
}

// ---- Reading and writing ----

static double read_number(const tr_type *type, const void *at) {
    const bool is_signed = type->kind == TR_KIND_INT;
    if (type->kind == TR_KIND_FLOAT) return type->size == sizeof(float) ? *(const float *)at : *(const double *)at;
    if (type->size == 1) return is_signed ? *(const int8_t *)at : *(const uint8_t *)at;
    if (type->size == 2) return is_signed ? *(const int16_t *)at : *(const uint16_t *)at;
    if (type->size == 4) return is_signed ? (double)*(const int32_t *)at : (double)*(const uint32_t *)at;
    return is_signed ? (double)*(const int64_t *)at : (double)*(const uint64_t *)at;
}

static double held(double value, double min, double max) {
    return value < min ? min : value > max ? max : value;
}

static void write_whole(const tr_type *type, void *at, double value) {
    // 64 bits stop at the greatest double that fits.
    const bool is_signed = type->kind == TR_KIND_INT;
    const double limit = (double)(UINT64_C(1) << (8 * type->size - 1)) * (is_signed ? 1 : 2);
    value = held(round(value), is_signed ? -limit : 0, limit - (type->size == 8 ? limit / 0x1p53 : 1));
    const uint64_t bits = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
    if (type->size == 1) *(uint8_t *)at = (uint8_t)bits;
    if (type->size == 2) *(uint16_t *)at = (uint16_t)bits;
    if (type->size == 4) *(uint32_t *)at = (uint32_t)bits;
    if (type->size == 8) *(uint64_t *)at = bits;
}

static void write_number(const tr_type *type, void *at, double value) {
    if (type->kind != TR_KIND_FLOAT)
        write_whole(type, at, value);
    else if (type->size == sizeof(float))
        *(float *)at = (float)held(value, -FLT_MAX, FLT_MAX);
    else
        *(double *)at = value;
}

void tr_target_read(const tr_target *target, const void *at, double values[4]) {
    if (target->form == TR_TARGET_ANGLE) {
        values[0] = tr_quat_angle(*(const tr_quat *)at);
        return;
    }
    for (size_t i = 0; i < target->count; i++)
        values[i] = read_number(target->part, (const char *)at + i * target->part->size);
}

void tr_target_write(const tr_target *target, void *at, const double values[4]) {
    for (size_t i = 0; i < target->count; i++)
        if (!isfinite(values[i])) return;
    if (target->form == TR_TARGET_ANGLE) {
        *(tr_quat *)at = tr_quat_from_angle((float)held(values[0], -FLT_MAX, FLT_MAX));
        return;
    }
    for (size_t i = 0; i < target->count; i++)
        write_number(target->part, (char *)at + i * target->part->size, held(values[i], target->min, target->max));
}
