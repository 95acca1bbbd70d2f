// Reading JSON, with the file, line and column of every value, so that a loader is one chain of calls:
//
//     bool ok = tr_json_int(tr_json_get(map, "width"), 1, 4096, &width, error) &&
//               tr_json_float(tr_json_optional(map, "opacity"), &opacity, error);
//
// A document never changes, so any number of threads may read it.
#ifndef TROUPE_JSON_H
#define TROUPE_JSON_H

#include <troupe/error.h>

TR_BEGIN_C_

// ---- Documents ----

/// The most bytes in a document, and the deepest that its arrays and objects may nest.
enum { TR_JSON_MAX_SIZE = 1 << 30, TR_JSON_MAX_DEPTH = 250000 };

/// A parsed text. It owns every value and string that is read from it.
typedef struct tr_json_document tr_json_document;

/// Zero means the default.
typedef struct tr_json_options {
    /// Takes RFC 8259 and nothing else. By default a byte order mark, UTF-16, comments and trailing commas are taken
    /// too, and a key that holds U+0000 or that an object has twice is an error; here the later value wins.
    bool strict;
} tr_json_options;

/// Reads a file. Gives NULL and an error if it cannot be read or is not JSON. `options` may be NULL.
TR_API tr_json_document *tr_json_load(const char *path, const tr_json_options *options, tr_error *error);

/// As tr_json_load, from `size` bytes, which are copied. `file` is for errors, and may be NULL.
TR_API tr_json_document *tr_json_load_text(const void *text, size_t size, const char *file,
                                           const tr_json_options *options, tr_error *error);

/// Frees a document. NULL is fine.
TR_API void tr_json_free(tr_json_document *document);

// ---- Finding values ----

/// A value in a document, or a missing one, which is safe everywhere. All zero is missing. The members are private.
typedef struct tr_json {
    const tr_json_document *document_;
    const char *key_;
    uint32_t node_, role_;
} tr_json;

/// What a value is.
typedef enum tr_json_kind {
    TR_JSON_MISSING,
    TR_JSON_NULL,
    TR_JSON_BOOL,
    TR_JSON_NUMBER,
    TR_JSON_STRING,
    TR_JSON_ARRAY,
    TR_JSON_OBJECT,
} tr_json_kind;

/// The outermost value. Missing if `document` is NULL.
TR_API tr_json tr_json_root(const tr_json_document *document);

/// What `value` is, and whether it is there at all.
TR_API tr_json_kind tr_json_kind_of(tr_json value);
static inline bool tr_json_exists(tr_json value) {
    return tr_json_kind_of(value) != TR_JSON_MISSING;
}

/// The number of an array's items or an object's members. Zero for anything else.
TR_API size_t tr_json_count(tr_json value);

/// An array's item, or the value of an object's member, in file order and constant time. Missing past the end.
TR_API tr_json tr_json_at(tr_json value, size_t index);

/// The key of an object's member, as a string with its own place in the file. Missing past the end.
TR_API tr_json tr_json_key(tr_json object, size_t index);

/// The member called `key`, by a linear search. If there is none, reading the result is an error that names `key`,
/// which must last until then.
TR_API tr_json tr_json_get(tr_json object, const char *key);

/// As tr_json_get, but if there is none, reading the result succeeds and stores nothing: set the default first.
TR_API tr_json tr_json_optional(tr_json object, const char *key);

/// A string's text, or NULL for anything else.
TR_API const char *tr_json_text(tr_json value);

// ---- Reading values ----
// Each stores the value and gives true, or stores nothing and gives false, with an error that says where the value is,
// under which key, and what it should have been.

/// Checks that `value` is of this kind, or is optional and missing.
TR_API bool tr_json_expect(tr_json value, tr_json_kind kind, tr_error *error);

/// `true` or `false`.
TR_API bool tr_json_bool(tr_json value, bool *out, tr_error *error);

/// A whole number from `min` to `max`, read exactly. `2.0` and `1e3` are whole.
TR_API bool tr_json_int(tr_json value, int min, int max, int *out, tr_error *error);
TR_API bool tr_json_int64(tr_json value, int64_t min, int64_t max, int64_t *out, tr_error *error);
TR_API bool tr_json_uint64(tr_json value, uint64_t max, uint64_t *out, tr_error *error);

/// The nearest float or double, in any locale. A number too large for the type is an error.
TR_API bool tr_json_float(tr_json value, float *out, tr_error *error);
TR_API bool tr_json_double(tr_json value, double *out, tr_error *error);

/// A string, as UTF-8 that the document owns. One that holds U+0000 is an error.
TR_API bool tr_json_string(tr_json value, const char **out, tr_error *error);

/// Which of `count` names a string is. The error gives the nearest spelling.
TR_API bool tr_json_choice(tr_json value, const char *const *names, size_t count, int *out, tr_error *error);

/// An array of exactly `count` numbers. On failure the items before the bad one have been stored.
TR_API bool tr_json_floats(tr_json array, float *out, size_t count, tr_error *error);

/// Checks that `object` is one, and has no key but these `count`. The error gives the nearest spelling.
TR_API bool tr_json_only_keys(tr_json object, const char *const *keys, size_t count, tr_error *error);

// ---- Reporting ----

/// Where a value starts. A missing value has the place of the one it was looked for in.
typedef struct tr_json_place {
    const char *file; ///< Owned by the document; "" if it has none.
    int line, column; ///< From 1, the column in characters.
} tr_json_place;
TR_API tr_json_place tr_json_place_of(tr_json value);

/// Fills `error` with the place of `value` and a cause of your own, and gives false.
TR_API bool tr_json_fail(tr_json value, tr_error *error, const char *format, ...) TR_PRINTF_(3, 4);

/// Logs a warning that starts with the place of `value`.
TR_API void tr_json_warn(tr_json value, const char *format, ...) TR_PRINTF_(2, 3);

TR_END_C_

#endif
