// Tiled's XML. It is parsed into a tree and translated to Tiled's JSON, in which each value keeps its place in the XML.
// So both formats pass through one reader, with one set of checks.
#ifndef TROUPE_ASSETS_TILED_XML_H
#define TROUPE_ASSETS_TILED_XML_H

#include "base/arena.h"

#include <troupe/json.h>

/// Offsets are in bytes from the start of the text.
typedef struct tr_xml_attribute {
    const char *name, *value;
    size_t offset;
} tr_xml_attribute;

typedef struct tr_xml_element {
    const char *name;
    const char *text; // what it holds, if it has no children. A layer's <tile> elements are here, as a list of ids
    size_t offset, attribute_count;
    tr_xml_attribute *attributes;
    struct tr_xml_element *parent, *first_child, *last_child, *next;
} tr_xml_element;

/// The root element of `source`, a document that has only a file and a text. It lies in `arena`. NULL on failure.
const tr_xml_element *tr_xml_parse(const tr_json_document *source, tr_arena *arena, tr_error *error);

/// Fills `error` with the place of a byte and a cause, and gives false.
bool tr_xml_fail(const tr_json_document *source, size_t offset, tr_error *error, const char *cause);

/// The JSON that Tiled would write for an XML map, tile set or template. It takes over `text`, which is UTF-8.
tr_json_document *tr_tiled_translate(char *text, size_t size, const char *file, tr_error *error);

#endif
