// A quick pass finds words that look like a NaN, and only for those does the type say whether they are one.
#include "world/nan.h"

#include "reflect/record.h"

#include <string.h>

enum { WORD = 4, STRETCH = 256 };

static const uint32_t FLOAT_NAN = 0x7fc00000;
static const uint64_t DOUBLE_NAN = 0x7ff8000000000000;

// True of a float NaN and of the upper half of a double one, but also of small negative integers.
static bool is_suspect(const unsigned char *word) {
    int32_t bits;
    memcpy(&bits, word, sizeof bits);
    return (bits & INT32_MAX) > 0x7f800000;
}

// Adding lifts a suspect into the sign bit. With no branch and no comparison, this vectorises well.
static bool has_suspect(const unsigned char *stretch) {
    uint32_t lifted = 0;
    for (size_t at = 0; at < STRETCH; at += WORD) {
        uint32_t bits;
        memcpy(&bits, stretch + at, sizeof bits);
        lifted |= (bits & INT32_MAX) + 0x7fffff;
    }
    return lifted > INT32_MAX;
}

// The size of the real number that the byte at `offset` is part of, or zero.
static size_t real_size_at(const tr_type *type, size_t offset) {
    while (type->kind == TR_KIND_STRUCT) {
        const tr_field *field = type->fields + type->field_count;
        if (type->field_count == 0) return 0;
        do field--;
        while (field->offset > offset);
        offset -= field->offset;
        type = field->type;
        if (offset >= type->size * tr_field_elements(field)) return 0;
        offset %= type->size;
    }
    if (type->kind == TR_KIND_FLOAT) return type->size;
    return type->kind == TR_KIND_VECTOR || type->kind == TR_KIND_COLOR ? sizeof(float) : 0;
}

// The size of the NaN whose last word is at `offset`, or zero.
static size_t nan_size_at(const tr_type *type, const unsigned char *values, size_t offset) {
    if (!is_suspect(values + offset)) return 0;
    const size_t size = real_size_at(type, offset % type->size);
    if (size != sizeof(double)) return size;
    if (offset % sizeof(double) != WORD) return 0;
    uint64_t bits;
    memcpy(&bits, values + offset - WORD, sizeof bits);
    return (bits & INT64_MAX) > 0x7ff0000000000000 ? size : 0;
}

size_t tr_nan_find(const tr_type *type, const void *values, size_t count) {
    if (type->size % WORD != 0) return count; // a float would have aligned it
    const unsigned char *bytes = values;
    const size_t size = count * type->size;
    for (size_t start = 0; start < size; start += STRETCH) {
        const size_t end = size - start < STRETCH ? size : start + STRETCH;
        if (end - start == STRETCH && !has_suspect(bytes + start)) continue;
        for (size_t at = start; at < end; at += WORD)
            if (nan_size_at(type, bytes, at)) return at / type->size;
    }
    return count;
}

void tr_nan_unify(const tr_type *type, void *value) {
    unsigned char *bytes = value;
    for (size_t at = 0; at + WORD <= type->size; at += WORD) {
        const size_t size = nan_size_at(type, bytes, at);
        if (size == sizeof(float)) memcpy(bytes + at, &FLOAT_NAN, size);
        if (size == sizeof(double)) memcpy(bytes + at - WORD, &DOUBLE_NAN, size);
    }
}
