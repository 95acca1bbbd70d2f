// Licences, from conda's records of its packages or from dpkg's.
#include "cli/licences.h"

#include "cli/project.h"
#include "cli/subject.h"

#include <troupe/unstable/file.h>

#include <stdlib.h>
#include <string.h>

#define DPKG_RECORDS "/var/lib/dpkg/info"

// The records of the last environment that was asked about.
typedef struct records {
    char environment[PATH_MAX];
    tr_json_document **at;
    size_t count;
} records;

bool find_environment(const char *file, char environment[PATH_MAX]) {
    if (!realpath(file, environment)) return false;
    while (!folder_holds(environment, "conda-meta") && environment[1]) path_parent(environment, environment);
    return environment[1] != '\0';
}

// Prints a file, or all in a folder. Gives how many there were.
static size_t print_texts(FILE *to, const char *path) {
    texts inside = {0};
    size_t count = 0;
    if (list_folder(path, &inside, NULL))
        for (size_t i = 0; i < inside.count; i++) count += print_texts(to, inside.at[i]);
    texts_free(&inside);
    char *text = is_regular(path) ? tr_file_load(path, ANY_SIZE, NULL, NULL) : NULL;
    if (!text) return count;
    fprintf(to, "\n======== %s ========\n\n%s", tr_path_basename(path), text);
    tr_bytes_free(text);
    return 1;
}

// ---- conda ----

static void records_free(records *r) {
    while (r->count > 0) tr_json_free(r->at[--r->count]);
    free((void *)r->at);
    r->at = NULL;
}

static void records_read(records *r, const char *environment) {
    if (strcmp(r->environment, environment) == 0) return;
    records_free(r);
    snprintf(r->environment, sizeof r->environment, "%s", environment);
    char folder[PATH_MAX];
    texts files = {0};
    if (path_resolve(folder, environment, "conda-meta", NULL)) list_folder(folder, &files, NULL);
    r->at = (tr_json_document **)calloc(files.count + 1, sizeof *r->at);
    TR_ASSERT(r->at, "out of memory");
    for (size_t i = 0; i < files.count; i++)
        r->count += (r->at[r->count] = tr_json_load(files.at[i], NULL, NULL)) != NULL;
    texts_free(&files);
}

static const char *fact(tr_json package, const char *key) {
    const char *text = tr_json_text(tr_json_get(package, key));
    return text ? text : "";
}

static tr_json owner_of(const records *r, const char *file) {
    for (size_t i = 0; i < r->count; i++) {
        const tr_json package = tr_json_root(r->at[i]), files = tr_json_get(package, "files");
        for (size_t j = 0; j < tr_json_count(files); j++) {
            const char *owned = tr_json_text(tr_json_at(files, j));
            if (owned && strcmp(owned, file) == 0) return package;
        }
    }
    return (tr_json){0};
}

// Most are in the package cache only, and a few in the environment only.
static size_t print_package_texts(FILE *to, const records *r, tr_json package) {
    char path[PATH_MAX];
    const char *cached = fact(package, "extracted_package_dir");
    size_t count = *cached && path_resolve(path, cached, "info/licenses", NULL) ? print_texts(to, path) : 0;
    if (count > 0) return count;
    const tr_json files = tr_json_get(package, "files");
    for (size_t i = 0; i < tr_json_count(files); i++) {
        const char *file = tr_json_text(tr_json_at(files, i));
        if (file && starts_with(file, "share/licenses/") && path_resolve(path, r->environment, file, NULL))
            count += print_texts(to, path);
    }
    return count;
}

// The address of its project, or "".
static const char *source_of(tr_json package, texts *kept) {
    char path[PATH_MAX];
    const char *cached = fact(package, "extracted_package_dir");
    if (!*cached || !path_resolve(path, cached, "info/about.json", NULL)) return "";
    tr_json_document *about = tr_json_load(path, NULL, NULL);
    const char *source = fact(tr_json_root(about), "dev_url");
    source = texts_add(kept, "%s", *source ? source : fact(tr_json_root(about), "home"));
    tr_json_free(about);
    return source;
}

// Many projects share a version and a kind of licence, but each has its own holders of the copyright.
static bool are_one_project(tr_json a, tr_json b, texts *kept) {
    if (strcmp(fact(a, "version"), fact(b, "version")) != 0 || strcmp(fact(a, "license"), fact(b, "license")) != 0)
        return false;
    const char *source = source_of(a, kept);
    return (*source && strcmp(source, source_of(b, kept)) == 0) || strstr(fact(a, "name"), fact(b, "name")) ||
           strstr(fact(b, "name"), fact(a, "name"));
}

static bool print_from_conda(FILE *to, records *r, const char *environment, const char *file) {
    records_read(r, environment);
    const tr_json package = owner_of(r, path_within(environment, file));
    if (!tr_json_exists(package)) return false;
    texts kept = {0};
    fprintf(to, "Package: %s %s (build %s)\nLicence: %s\n", fact(package, "name"), fact(package, "version"),
            fact(package, "build"), fact(package, "license"));
    const char *source = source_of(package, &kept);
    if (*source) fprintf(to, "Source:  %s\n", source);
    size_t count = print_package_texts(to, r, package);
    // Where one project is split into packages, only one may have the text.
    for (size_t i = 0; count == 0 && i < r->count; i++) {
        const tr_json other = tr_json_root(r->at[i]);
        if (are_one_project(package, other, &kept)) count = print_package_texts(to, r, other);
    }
    texts_free(&kept);
    return count > 0;
}

// ---- dpkg, which lists each package's files in PACKAGE.list or PACKAGE:ARCHITECTURE.list ----

static bool print_from_dpkg(FILE *to, const char *file) {
    texts lists = {0}, kept = {0};
    list_folder(DPKG_RECORDS, &lists, NULL);
    // Whole lines, of which a file's is never the first. /usr/lib may be listed as /lib.
    const char *line = texts_add(&kept, "\n%s\n", file);
    const char *old_line = texts_add(&kept, "\n%s\n", starts_with(file, "/usr/") ? file + strlen("/usr") : file);
    bool found = false;
    for (size_t i = 0; !found && i < lists.count; i++) {
        char *owned = ends_with_any(lists.at[i], (const char *[]){".list", NULL})
                          ? tr_file_load(lists.at[i], ANY_SIZE, NULL, NULL)
                          : NULL;
        if (owned && (strstr(owned, line) || strstr(owned, old_line))) {
            const char *name = tr_path_basename(lists.at[i]), *colon = strchr(name, ':');
            const int length = (int)((colon ? colon : strrchr(name, '.')) - name);
            fprintf(to, "Package: %.*s\n", length, name);
            found = print_texts(to, texts_add(&kept, "/usr/share/doc/%.*s/copyright", length, name)) > 0;
        }
        tr_bytes_free(owned);
    }
    texts_free(&lists);
    texts_free(&kept);
    return found;
}

// ---- Writing ----

static bool write_licence(records *r, const char *file, const char *path, tr_error *error) {
    FILE *to = create_file(path, error);
    if (!to) return false;
    fprintf(to, "File:    %s\n", tr_path_basename(file));
    char real[PATH_MAX], environment[PATH_MAX];
    const bool found =
        realpath(file, real) &&
        (find_environment(real, environment) ? print_from_conda(to, r, environment, real) : print_from_dpkg(to, real));
    if (!found) tr_log(TR_LOG_WARN, "%s: found no text of its licence; add one before you pass it on", file);
    return close_file(to, path, error);
}

bool write_licences(const texts *files, const char *ready, const char *to, tr_error *error) {
    records r = {0};
    texts kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *name = tr_path_basename(files->at[i]);
        const char *from = texts_add(&kept, "%s/%s.txt", ready, name), *path = texts_add(&kept, "%s/%s.txt", to, name);
        ok = is_regular(from) ? copy_file(from, path, error) : write_licence(&r, files->at[i], path, error);
    }
    texts_free(&kept);
    records_free(&r);
    return ok;
}
