// What the reader and the writer of values must agree on: names, keys and ranges.
#include "scene/value.h"

#include <float.h>
#include <inttypes.h>

static size_t print_steps(const tr_trail *trail, tr_trail_text *out) {
    size_t used = trail->outer ? print_steps(trail->outer, out) : 0, room = sizeof out->text - used;
    if (!trail->name) return used + tr_text_print_into(out->text + used, room, "[%zu]", trail->index);
    return used + tr_text_print_into(out->text + used, room, "%s%s", trail->outer ? "." : "", trail->name);
}

const char *tr_trail_print(const tr_trail *trail, tr_trail_text *out) {
    print_steps(trail, out);
    return out->text;
}

tr_json tr_member_for(const tr_type *type, const tr_field *field, tr_json object) {
    const tr_json member = tr_json_get(object, field->name);
    if (tr_json_exists(member) || !field->was || tr_json_kind_of(object) != TR_JSON_OBJECT) return member;
    for (size_t i = 0; i < tr_json_count(object); i++)
        if (tr_field_named(type, tr_json_member_at(object, i).key_, 0) == field) return tr_json_member_at(object, i);
    return member;
}

static int64_t nearest_signed(double value) {
    return value <= -0x1p63 ? INT64_MIN : value >= 0x1p63 ? INT64_MAX : (int64_t)value;
}

tr_whole_range tr_whole_range_of(const tr_type *type, const tr_field *field) {
    uint64_t most = UINT64_MAX >> (64 - 8 * type->size);
    double high = field ? floor(field->max) : DBL_MAX;
    int64_t min = field ? nearest_signed(ceil(field->min)) : INT64_MIN;
    if (type->kind == TR_KIND_UINT)
        return (tr_whole_range){min < 0 ? 0 : min, high >= (double)most ? most : high < 0 ? 0 : (uint64_t)high};
    int64_t highest = (int64_t)(most >> 1), lowest = -highest - 1, max = nearest_signed(high);
    return (tr_whole_range){min < lowest ? lowest : min, (uint64_t)(max > highest ? highest : max)};
}

bool tr_whole_is_within(const tr_type *type, tr_whole_range range, uint64_t bits) {
    if (type->kind == TR_KIND_UINT) return bits >= (uint64_t)range.min && bits <= range.max;
    return (int64_t)bits >= range.min && (int64_t)bits <= (int64_t)range.max;
}

uint64_t tr_whole_get(const tr_type *type, const void *value) {
    uint64_t bits = 0, sign = UINT64_C(1) << (8 * type->size - 1);
    memcpy(&bits, value, type->size);
    return type->kind == TR_KIND_UINT ? bits : (bits ^ sign) - sign;
}

// A float's bound is rounded as its value was, so that 0.1 in a file is not above `.max = 0.1`.
static double bound_for(double bound, bool single) {
    return single && fabs(bound) <= FLT_MAX ? (float)bound : bound;
}

bool tr_real_is_within(const tr_field *field, bool single, double value) {
    if (!isfinite(value)) return false;
    return !field || (value >= bound_for(field->min, single) && value <= bound_for(field->max, single));
}

const char *tr_range_print(const tr_type *type, const tr_field *field, tr_trail_text *out) {
    char *text = out->text, low[TR_NUMBER_SIZE] = "", high[TR_NUMBER_SIZE] = "";
    if (type->kind == TR_KIND_INT || type->kind == TR_KIND_UINT) {
        tr_whole_range range = tr_whole_range_of(type, field);
        if (type->kind == TR_KIND_INT)
            tr_text_print_into(high, sizeof high, "%" PRId64, (int64_t)range.max);
        else
            tr_text_print_into(high, sizeof high, "%" PRIu64, range.max);
        tr_text_print_into(text, sizeof out->text, "a whole number from %" PRId64 " to %s", range.min, high);
        return text;
    }
    bool single = type->kind != TR_KIND_FLOAT || type->size == sizeof(float);
    double largest = single ? FLT_MAX : DBL_MAX;
    if (field && fabs(field->min) < largest)
        (void)(single ? tr_print_float(low, (float)field->min) : tr_print_double(low, field->min));
    if (field && fabs(field->max) < largest)
        (void)(single ? tr_print_float(high, (float)field->max) : tr_print_double(high, field->max));
    if (low[0] && high[0])
        tr_text_print_into(text, sizeof out->text, "a number from %s to %s", low, high);
    else if (low[0])
        tr_text_print_into(text, sizeof out->text, "a number of %s or more", low);
    else if (high[0])
        tr_text_print_into(text, sizeof out->text, "a number of %s or less", high);
    else
        return "a finite number";
    return text;
}
