// Finds every fault in Tiled's files, and every file that they name and that is missing. A load stops at the first, or
// draws a placeholder.
#include "cli/findings.h"

#include <troupe/unstable/tiled.h>

#include <errno.h>
#include <string.h>

// A map leads to a template, and that to a tile set. Files that go on from there are in a circle.
enum { MOST_FILES_DEEP = 2 };

typedef struct walk {
    findings *findings;
    char folder[PATH_MAX];
    int files_deep;
    const char *last_followed; // objects come in runs of one template
    bool loads;
} walk;

static bool check_file(findings *findings, tr_json root, int files_deep);

// Gives the path in `value`, if it has one and the file is there.
static const char *expect(walk *w, tr_json value, const char *owner, bool is_needed) {
    const char *path = tr_json_text(value);
    if (!path || !*path) return NULL;
    if (findings_expect_file(w->findings, tr_json_place_of(value), owner, w->folder, path)) return path;
    w->loads &= !is_needed;
    return NULL;
}

// One that does not parse is for the load to tell of.
static void follow(walk *w, tr_json value, const char *owner) {
    const char *path = expect(w, value, owner, true);
    if (!path || w->files_deep == MOST_FILES_DEEP || strcmp(path, w->last_followed) == 0) return;
    w->last_followed = path;
    char whole[PATH_MAX];
    tr_json_document *document = join_path(whole, w->folder, path) ? tr_tiled_parse(whole, NULL) : NULL;
    if (document) w->loads &= check_file(w->findings, tr_json_root(document), w->files_deep + 1);
    tr_json_free(document);
}

// For a map, a layer, an object, a tile set, a tile or a property.
static void check_part(walk *w, tr_json part, const char *owner, int depth) {
    static const char *const lists[] = {"tilesets", "tiles", "layers", "objects", "properties"};
    if (tr_json_kind_of(part) != TR_JSON_OBJECT || depth > TR_TILED_MAX_DEPTH + 2) return;
    const char *name = tr_json_text(tr_json_get(part, "name")), *type = tr_json_text(tr_json_get(part, "type"));
    char path[256];
    snprintf(path, sizeof path, "%.127s%s%.127s", owner, *owner && name && *name ? "/" : "", name ? name : "");
    const char *image = expect(w, tr_json_get(part, "image"), path, false);
    if (image) findings_expect_image(w->findings, w->folder, image);
    if (type && strcmp(type, "file") == 0) expect(w, tr_json_get(part, "value"), path, false);
    follow(w, tr_json_get(part, "source"), path);
    follow(w, tr_json_get(part, "template"), path);
    check_part(w, tr_json_get(part, "tileset"), path, depth + 1);
    check_part(w, tr_json_get(part, "object"), path, depth + 1);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const tr_json list = tr_json_get(part, lists[i]);
        for (size_t j = 0; j < tr_json_count(list); j++) check_part(w, tr_json_at(list, j), path, depth + 1);
    }
}

static bool check_file(findings *findings, tr_json root, int files_deep) {
    walk w = {findings, .files_deep = files_deep, .last_followed = "", .loads = true};
    folder_of(w.folder, tr_json_place_of(root).file);
    check_part(&w, root, "", 0);
    return w.loads;
}

// The walk has told of the files that are missing, and with a better hint.
static void take_error(void *findings, const tr_error *error) {
    if (!strstr(error->message, strerror(ENOENT))) findings_add(findings, error);
}

bool check_tiled_files(findings *findings, tr_json root) {
    const bool complete = check_file(findings, root, 0);
    return tr_tiled_check(root, take_error, findings) && complete;
}
