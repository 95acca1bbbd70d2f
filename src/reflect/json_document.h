// How a parsed JSON text is kept: the text itself, and eight bytes for each value and key.
#ifndef TROUPE_REFLECT_JSON_DOCUMENT_H
#define TROUPE_REFLECT_JSON_DOCUMENT_H

#include "base/array.h"

#include <troupe/json.h>

/// A value or a key. Its first byte in the text says what kind it is, and so what `payload` means:
/// - an array or object: the index of a node whose payload is the count, and after which come the items, or each
///   member's key and value;
/// - a string: its length. Its bytes are in the text, where a zero has replaced the closing quote. One with escapes is
///   TR_JSON_CODED, plus where its bytes start in `strings`: its length, in four bytes, comes before, and a zero after;
/// - a number: its value if it is plain digits and small; else TR_JSON_CODED, plus the bits of the float nearest to its
///   size; or TR_JSON_SPELLED if that was not quick to find. All else is read from the text on demand.
typedef struct tr_json_node {
    uint32_t offset, payload;
} tr_json_node;

#define TR_JSON_CODED UINT32_C(0x80000000)
#define TR_JSON_SPELLED UINT32_MAX

/// The line and column of every TR_JSON_MARK_STEP-th byte, from which any other's is soon found.
typedef struct tr_json_mark {
    int line, column;
} tr_json_mark;

enum { TR_JSON_MARK_STEP = 1024, TR_JSON_PADDING = 16 };

/// From `offset` on, a derived text stands for what is at `source` in the file.
typedef struct tr_json_origin {
    uint32_t offset, source;
} tr_json_origin;

typedef TR_ARRAY(tr_json_origin) tr_json_origins;

struct tr_json_document {
    char *file;
    char *text; // UTF-8, followed by TR_JSON_PADDING zero bytes
    size_t size;
    TR_ARRAY(tr_json_node) nodes; // the root is the last
    TR_ARRAY(char) strings;
    tr_json_mark *marks; // NULL until a place is asked for. Atomic
    bool has_comments;
    const tr_json_document *source; // the file, if this was derived from one: see tr_json_derive_from
    tr_json_document *owned_source; // the same, if it is freed with this
    tr_json_origins origins;
};

/// Parses the document's text into its nodes and strings.
bool tr_json_build(tr_json_document *document, bool strict, size_t most_depth, tr_error *error);

/// Parses strict JSON that a tr_json_writer made around values from other documents, and so may be nested deeper.
tr_json_document *tr_json_parse_written(const void *text, size_t size, tr_error *error);

/// Where a byte of a derived text stands in its source. For any other text, `offset` itself.
size_t tr_json_source_offset(const tr_json_document *document, size_t offset);

TR_INTERNAL tr_json_place tr_json_place_at(const tr_json_document *document, size_t offset);

/// A string's bytes, which may include zeros, or how a number, `true`, `false` or `null` is spelled in the text.
const char *tr_json_bytes(tr_json value, size_t *size);

/// The same value, which messages will call `name`.
tr_json tr_json_named(tr_json value, const char *name);

/// Fails with `"key" must be <wanted>, not <what it is>`, or with what is missing. Gives true for an optional value
/// that is missing.
TR_INTERNAL bool tr_json_mismatch(tr_json value, tr_error *error, const char *wanted, ...) TR_PRINTF_(3, 4);

// ---- Walking a document ----

/// How a tr_json was reached, which is how a message names it. In the roles of missing values, `node_` is the value in
/// which it was looked for.
typedef enum tr_json_role {
    TR_JSON_ABSENT_MEMBER,   // `key_` is what was asked for
    TR_JSON_ABSENT_OPTIONAL, // reading it succeeds
    TR_JSON_ABSENT_ITEM,     // `key_` is the array's
    TR_JSON_NOT_AN_OBJECT,   // a member was asked of something else, whose key is `key_`
    TR_JSON_ROOT,
    TR_JSON_MEMBER,
    TR_JSON_ITEM, // `key_` is that of the nearest member around it, if any
    TR_JSON_KEY,
} tr_json_role;

static inline tr_json tr_json_with_role(tr_json value, tr_json_role role) {
    return (tr_json){value.document_, value.key_, value.node_, role};
}

static inline tr_json_node tr_json_node_of(tr_json value) {
    return value.document_->nodes.at[value.node_];
}

static inline char tr_json_first_byte(tr_json value) {
    return value.document_->text[tr_json_node_of(value).offset];
}

static inline const char *tr_json_node_text(const tr_json_document *document, tr_json_node string, size_t *size) {
    uint32_t length = string.payload;
    const char *text = document->text + string.offset + 1;
    if (TR_UNLIKELY_(string.payload >= TR_JSON_CODED)) {
        text = document->strings.at + (string.payload - TR_JSON_CODED);
        memcpy(&length, text - sizeof length, sizeof length);
    }
    if (size) *size = length;
    return text;
}

/// An object's member, which must exist.
static inline tr_json tr_json_member_at(tr_json object, size_t index) {
    const tr_json_document *document = object.document_;
    const uint32_t key = tr_json_node_of(object).payload + 1 + 2 * (uint32_t)index;
    return (tr_json){document, tr_json_node_text(document, document->nodes.at[key], NULL), key + 1, TR_JSON_MEMBER};
}

/// Whether a member's key has no escapes, and so can hold no zero.
static inline bool tr_json_has_plain_key(tr_json member) {
    return member.document_->nodes.at[member.node_ - 1].payload < TR_JSON_CODED;
}

/// Stores the float that the parser has found for a value, or gives false if it has not. The value must exist.
static inline bool tr_json_short_float(tr_json value, float *out) {
    const uint32_t payload = tr_json_node_of(value).payload;
    const char first = tr_json_first_byte(value);
    if (first < '-' || first > '9' || payload == TR_JSON_SPELLED) return false;
    const uint32_t bits = payload - (first != '-') * TR_JSON_CODED; // which is where a float has its sign
    if (payload < TR_JSON_CODED)
        *out = (float)payload;
    else
        memcpy(out, &bits, sizeof bits);
    return true;
}

// The public calls that a loader makes for every value. Passing a tr_json costs more than their work, so whoever
// includes this header gets them inline, under the same names.

static inline bool tr_json_starts_with_(tr_json value, char first) {
    return value.role_ >= TR_JSON_ROOT && tr_json_first_byte(value) == first;
}

static inline tr_json_kind tr_json_kind_of_(tr_json value) {
    if (value.role_ < TR_JSON_ROOT) return TR_JSON_MISSING;
    const char first = tr_json_first_byte(value);
    if (first == '{') return TR_JSON_OBJECT;
    if (first == '[') return TR_JSON_ARRAY;
    if (first == '"') return TR_JSON_STRING;
    if (first <= '9') return TR_JSON_NUMBER;
    return first == 'n' ? TR_JSON_NULL : TR_JSON_BOOL;
}

static inline size_t tr_json_count_(tr_json value) {
    const bool holds = tr_json_starts_with_(value, '{') || tr_json_starts_with_(value, '[');
    return holds ? value.document_->nodes.at[tr_json_node_of(value).payload].payload : 0;
}

static inline tr_json tr_json_at_(tr_json value, size_t index) {
    if (value.role_ < TR_JSON_ROOT) return value;
    if (index >= tr_json_count_(value)) return tr_json_with_role(value, TR_JSON_ABSENT_ITEM);
    if (tr_json_first_byte(value) == '{') return tr_json_member_at(value, index);
    return (tr_json){value.document_, value.key_, tr_json_node_of(value).payload + 1 + (uint32_t)index, TR_JSON_ITEM};
}

__attribute__((always_inline)) static inline tr_json tr_json_find_(tr_json object, const char *key,
                                                                   tr_json_role if_absent) {
    if (object.role_ < TR_JSON_ROOT) return object;
    if (tr_json_first_byte(object) != '{') return tr_json_with_role(object, TR_JSON_NOT_AN_OBJECT);
    const tr_json_node *keys = object.document_->nodes.at + tr_json_node_of(object).payload + 1;
    const size_t wanted_size = strlen(key);
    // From the end, because the later of two equal keys wins.
    for (size_t i = tr_json_count_(object), size; i-- > 0;) {
        const char *text = tr_json_node_text(object.document_, keys[2 * i], &size);
        if (size == wanted_size && memcmp(text, key, wanted_size) == 0) return tr_json_member_at(object, i);
    }
    return (tr_json){object.document_, key, object.node_, if_absent};
}

static inline const char *tr_json_text_(tr_json value) {
    return tr_json_starts_with_(value, '"') ? tr_json_node_text(value.document_, tr_json_node_of(value), NULL) : NULL;
}

// These two deal with what is usual, and leave the rest to the function.

static inline bool tr_json_expect_(tr_json value, tr_json_kind kind, tr_error *error) {
    return value.role_ == TR_JSON_ABSENT_OPTIONAL || tr_json_kind_of_(value) == kind ||
           tr_json_expect(value, kind, error);
}

static inline bool tr_json_string_(tr_json value, const char **out, tr_error *error) {
    if (value.role_ == TR_JSON_ABSENT_OPTIONAL) return true;
    if (!tr_json_starts_with_(value, '"') || tr_json_node_of(value).payload >= TR_JSON_CODED)
        return tr_json_string(value, out, error);
    *out = tr_json_text_(value);
    return true;
}

#define tr_json_kind_of(...) tr_json_kind_of_(__VA_ARGS__)
#define tr_json_exists(...) (tr_json_kind_of_(__VA_ARGS__) != TR_JSON_MISSING)
#define tr_json_count(...) tr_json_count_(__VA_ARGS__)
#define tr_json_at(...) tr_json_at_(__VA_ARGS__)
#define tr_json_get(...) tr_json_find_(__VA_ARGS__, TR_JSON_ABSENT_MEMBER)
#define tr_json_optional(...) tr_json_find_(__VA_ARGS__, TR_JSON_ABSENT_OPTIONAL)
#define tr_json_text(...) tr_json_text_(__VA_ARGS__)
#define tr_json_expect(...) tr_json_expect_(__VA_ARGS__)
#define tr_json_string(...) tr_json_string_(__VA_ARGS__)

/// As tr_json_floats, for whole numbers.
TR_INTERNAL bool tr_json_uint32s(tr_json array, uint32_t *out, size_t count, tr_error *error);

#endif
