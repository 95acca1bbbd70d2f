// NaNs in declared values. Processors and compilers give them different signs and payloads, which mean nothing, so
// whatever compares states counts them all as one.
#ifndef TROUPE_WORLD_NAN_H
#define TROUPE_WORLD_NAN_H

#include <troupe/type.h>

/// The index of the first of `count` values that has a NaN in a field, or `count`. It does not look into lists.
size_t tr_nan_find(const tr_type *type, const void *values, size_t count);

/// Gives each NaN in the value's fields the bits of the constant NAN.
void tr_nan_unify(const tr_type *type, void *value);

#endif
