// For a reader that has a file's text already, and does not know yet whether it is a sheet.
#ifndef TROUPE_ASSETS_SHEET_PARSED_H
#define TROUPE_ASSETS_SHEET_PARSED_H

#include <troupe/unstable/sheet.h>

/// As tr_sheet_parse, from `size` bytes of UTF-8 and then a zero.
tr_json_document *tr_sheet_parse_text(const char *text, size_t size, const char *path, tr_error *error);

#endif
