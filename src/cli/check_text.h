// What `troupe check` does with fonts and string tables.
#ifndef TROUPE_CLI_CHECK_TEXT_H
#define TROUPE_CLI_CHECK_TEXT_H

#include "cli/findings.h"

#include <troupe/unstable/authoring.h>

/// Adds an error if the file that `path` means from `folder` is no sound font. It reads each file once.
void check_font(findings *findings, const char *folder, const char *path);

/// The same for a reference, whose file may be missing too.
void check_font_use(findings *findings, const char *folder, const tr_asset_use *use);

void check_string_table(findings *findings, const char *path);

#endif
