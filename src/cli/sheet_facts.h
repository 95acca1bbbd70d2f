// What the tools say about a sheet.
#ifndef TROUPE_CLI_SHEET_FACTS_H
#define TROUPE_CLI_SHEET_FACTS_H

#include "cli/findings.h"

#include <troupe/unstable/sheet.h>

/// Goes on from the "kind" of `troupe info`: in members of a JSON object, or in lines.
void print_sheet_facts(FILE *to, bool json, const tr_sheet_data *sheet);

/// Loads the sheet that `path` means from `folder`, which may be "", into a new cache, which the caller destroys either
/// way. The cache's root is the sheet's own folder.
const tr_sheet_data *load_sheet(const char *folder, const char *path, tr_assets **assets, tr_error *error);

/// Adds what is wrong with that sheet and with its picture.
void check_sheet(findings *findings, const char *folder, const char *path);

#endif
