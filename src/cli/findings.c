// Printing and counting errors and warnings, each once.
#include "cli/findings.h"

#include "cli/terminal.h"

#include <troupe/unstable/assets.h>
#include <troupe/unstable/authoring.h>
#include <troupe/unstable/json.h>

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

// One file can be reached by several paths.
bool findings_is_news(findings *findings, const char *file, const char *rest) {
    char real[PATH_MAX];
    if (realpath(file, real)) file = real;
    const char *way = strstr(rest, "; in the instance "); // by which a prefab was reached
    const size_t size = strlen(file) + (way ? (size_t)(way - rest) : strlen(rest)) + 1;
    char *text = malloc(size);
    if (!text) return true;
    snprintf(text, size, "%s%s", file, rest);
    char *const *kept = tsearch(text, &findings->told, compare_texts);
    if (kept && *kept == text) return true;
    free(text);
    return !kept;
}

// Prefabs and assets are known by absolute paths, and the operands seldom are.
static const char *from_here(const char *path) {
    char here[PATH_MAX];
    const size_t size = getcwd(here, sizeof here) ? strlen(here) : 0;
    return size > 1 && strncmp(path, here, size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

static void take_message(void *context, tr_log_level level, const char *message) {
    findings *findings = context;
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", (int)strcspn(message, ":"), message);
    if (!findings_is_news(findings, file, message + strlen(file))) return;
    findings->warnings += level >= TR_LOG_WARN;
    progress_end();
    fprintf(stderr, "%s%s\n", level >= TR_LOG_WARN ? "warning: " : "", from_here(message));
}

void findings_begin(findings *findings) {
    tr_set_log_sink(take_message, findings);
}

void findings_end(findings *findings) {
    tr_set_log_sink(NULL, NULL);
    progress_end();
    while (findings->told) {
        char *text = *(char **)findings->told;
        tdelete(text, &findings->told, compare_texts);
        free(text);
    }
}

void findings_add(void *context, const tr_error *found) {
    findings *findings = context;
    tr_error shown, *error = &shown;
    tr_error_set(error, from_here(found->file), found->line, found->column, "%s", found->message);
    char rest[sizeof error->message + 32];
    snprintf(rest, sizeof rest, ":%d:%d: %.*s", error->line, error->column, (int)sizeof error->message, error->message);
    if (!findings_is_news(findings, error->file, rest)) return;
    progress_end();
    tr_error_print(error);
    if (findings->json) {
        fprintf(findings->json, "%s\n  {\"file\": ", findings->errors ? "," : "");
        tr_json_print_string(findings->json, error->file);
        fprintf(findings->json, ", \"line\": %d, \"column\": %d, \"message\": ", error->line, error->column);
        tr_json_print_string(findings->json, error->message);
        fputc('}', findings->json);
    }
    findings->errors++;
}

bool findings_expect_file(findings *findings, tr_json_place place, const char *object, const char *folder,
                          const char *path) {
    // Past these, looking for each one's nearest name would take far longer than the check.
    enum { MOST_HINTS = 200 };
    tr_error error;
    const bool hints = findings->errors < MOST_HINTS;
    if (tr_asset_exists(folder, path, hints ? &error : NULL)) return true;
    if (!hints) tr_error_set(&error, NULL, 0, 0, "the file \"%s\" is missing", path);
    tr_error_set(&error, place.file, place.line, place.column, "%s%s%s", object, *object ? ": " : "", error.message);
    findings_add(findings, &error);
    return false;
}

void folder_of(char out[PATH_MAX], const char *file) {
    const char *slash = strrchr(file, '/');
    snprintf(out, PATH_MAX, "%.*s", slash ? (int)(slash - file) + (slash == file) : 1, slash ? file : ".");
}

bool join_path(char out[PATH_MAX], const char *folder, const char *path) {
    const bool is_bare = *path == '/' || !*folder;
    const int size = snprintf(out, PATH_MAX, "%s%s%s", is_bare ? "" : folder, is_bare ? "" : "/", path);
    if (size >= PATH_MAX) return false;
    for (char *slash = out + size - strlen(path); *folder && (slash = strchr(slash, '\\'));) *slash = '/';
    return true;
}

void findings_expect_image(findings *findings, const char *folder, const char *path) {
    char whole[PATH_MAX];
    tr_image image;
    tr_error error;
    if (!join_path(whole, folder, path) || !findings_is_news(findings, whole, " has been read")) return;
    if (tr_image_load(whole, &image, &error))
        tr_image_free(&image);
    else
        findings_add(findings, &error);
}

void findings_expect_sound(findings *findings, const char *folder, const char *path) {
    char whole[PATH_MAX];
    tr_sound_levels levels;
    tr_error error;
    if (!join_path(whole, folder, path) || !findings_is_news(findings, whole, " has been heard")) return;
    if (!tr_sound_measure(whole, &levels, &error)) findings_add(findings, &error);
}
