// JSON for tools: what a rewrite of a file would lose, and printing. Any thread may call these.
#ifndef TROUPE_UNSTABLE_JSON_H
#define TROUPE_UNSTABLE_JSON_H

#include <troupe/json.h>

#include <stdio.h>

TR_BEGIN_C_

/// Whether the text had comments, which a tool that rewrites the file would lose.
TR_API bool tr_json_has_comments(const tr_json_document *document);

/// Prints text in quotes, with the escapes that it needs. Bytes that are not UTF-8 become U+FFFD.
TR_API void tr_json_print_string(FILE *stream, const char *text);

/// Prints the shortest number that reads back to the same bits, in any locale; for NaN or infinity, `null`.
TR_API void tr_json_print_float(FILE *stream, float value);

TR_END_C_

#endif
