// Checking fonts and string tables.
#include "cli/check_text.h"

#include <troupe/unstable/assets.h>

#include <string.h>

void check_font(findings *findings, const char *folder, const char *path) {
    char whole[PATH_MAX];
    tr_error error;
    if (!join_path(whole, folder, path) || !findings_is_news(findings, whole, " has been opened")) return;
    if (!tr_font_check(whole, &error)) findings_add(findings, &error);
}

void check_font_use(findings *findings, const char *folder, const tr_asset_use *use) {
    const char *path = tr_name_text(use->path), *face = strstr(path, "?face=");
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", face ? (int)(face - path) : PATH_MAX - 1, path);
    if (findings_expect_file(findings, use->place, use->object, folder, file)) check_font(findings, folder, path);
}

static void take_fault(void *findings, const tr_error *fault, bool is_error) {
    if (is_error)
        findings_add(findings, fault);
    else
        tr_log(TR_LOG_WARN, "%s:%d:%d: %s", fault->file, fault->line, fault->column, fault->message);
}

void check_string_table(findings *findings, const char *path) {
    tr_language_check(path, take_fault, findings);
}
