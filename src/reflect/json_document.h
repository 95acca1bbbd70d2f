// How a parsed JSON text is kept: the text itself, and eight bytes for each value and key.
#ifndef TROUPE_REFLECT_JSON_DOCUMENT_H
#define TROUPE_REFLECT_JSON_DOCUMENT_H

#include "base/array.h"

#include <troupe/json.h>

/// A value or a key. Its first byte in the text says what kind it is, and so what `payload` means:
/// - an array or object: the index of a node whose payload is the count, and after which come the items, or each
///   member's key and value;
/// - a string: where its bytes start in `strings`. Its length, in four bytes, comes before, and a zero after;
/// - a number: its value if it is plain digits and small, else TR_JSON_SPELLED, to be read from the text on demand.
typedef struct tr_json_node {
    uint32_t offset, payload;
} tr_json_node;

#define TR_JSON_SPELLED UINT32_MAX

/// The line and column of every TR_JSON_MARK_STEP-th byte, from which any other's is soon found.
typedef struct tr_json_mark {
    int line, column;
} tr_json_mark;

enum { TR_JSON_MARK_STEP = 1024 };

struct tr_json_document {
    char *file;
    char *text; // UTF-8, followed by a zero byte
    size_t size;
    TR_ARRAY(tr_json_node) nodes; // the root is the last
    TR_ARRAY(char) strings;
    tr_json_mark *marks;
    bool has_comments;
};

static inline const char *tr_json_node_text(const tr_json_document *document, tr_json_node string, size_t *size) {
    uint32_t length;
    memcpy(&length, document->strings.at + string.payload - sizeof length, sizeof length);
    *size = length;
    return document->strings.at + string.payload;
}

/// Parses the document's text into its nodes and strings.
bool tr_json_build(tr_json_document *document, bool strict, tr_error *error);

tr_json_place tr_json_place_at(const tr_json_document *document, size_t offset);

/// A string's bytes, which may include zeros, or how a number, `true`, `false` or `null` is spelled in the text.
const char *tr_json_bytes(tr_json value, size_t *size);

/// The same value, which messages will call `name`.
tr_json tr_json_named(tr_json value, const char *name);

/// Fails with `"key" must be <wanted>, not <what it is>`, or with what is missing. Gives true for an optional value
/// that is missing.
TR_INTERNAL bool tr_json_mismatch(tr_json value, tr_error *error, const char *wanted, ...) TR_PRINTF_(3, 4);

#endif
