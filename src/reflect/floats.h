// Vectors, rectangles and colours, which are rows of floats with names.
#ifndef TROUPE_REFLECT_FLOATS_H
#define TROUPE_REFLECT_FLOATS_H

#include <troupe/type.h>

#include <string.h>

static inline bool tr_is_floats(const tr_type *type) {
    return type->kind == TR_KIND_VECTOR || type->kind == TR_KIND_COLOR;
}

/// What the floats of such a type are called. The type may be a file's own.
static inline const char *const *tr_float_names(const tr_type *type) {
    static const char *const axes[] = {"x", "y", "z", "w"}, *const channels[] = {"r", "g", "b", "a"},
                             *const sides[] = {"x", "y", "width", "height"};
    return type->kind == TR_KIND_COLOR ? channels : strcmp(type->c_name, "tr_rect") == 0 ? sides : axes;
}

#endif
