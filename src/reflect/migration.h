// Running a type's migration on the JSON of one struct.
#ifndef TROUPE_REFLECT_MIGRATION_H
#define TROUPE_REFLECT_MIGRATION_H

#include <troupe/migration.h>

/// The key of a struct's version, which no field can have. Without it the version is 1.
#define TR_VERSION_KEY "$version"

/// Brings the fields of the object `*json`, but not the structs inside it nor its TR_VERSION_KEY, to the type's
/// version. If that changes anything, `*json` is then the root of `*made`, which the caller frees before the first
/// document. Otherwise, and on failure, `*made` is NULL.
bool tr_migrate(const tr_type *type, tr_json *json, tr_json_document **made, tr_error *error);

/// Reads "nan", "inf" or "-inf", which is how running state spells what JSON cannot hold. False for anything else.
bool tr_json_not_finite(tr_json json, double *out);

#endif
