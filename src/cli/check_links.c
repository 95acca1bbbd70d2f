// Checking the scenes and maps that a scene leads to. They are names and not assets, so reading a scene passes them by.
#include "cli/check_links.h"

#include "cli/findings.h"

#include <troupe/unstable/authoring.h>

#include <string.h>

// A scene may nest without limit, but no menu lies this deep.
enum { MOST_LEVELS = 256 };

typedef struct folders {
    char own[PATH_MAX];
    const char *game;
} folders;

// Only a warning: a prefab or an added scene looks beside whichever file is running.
static void check_link(const folders *in, tr_json link) {
    const char *path = tr_json_text(link);
    tr_error beside, in_game;
    if (!path || !*path || tr_asset_exists(in->own, path, &beside) || tr_asset_exists(in->game, path, &in_game)) return;
    const bool likelier_beside = strstr(beside.message, "did you mean") && !strstr(beside.message, "no folder");
    const tr_json_place place = tr_json_place_of(link);
    tr_log(TR_LOG_WARN, "%s:%d:%d: %s", place.file, place.line, place.column,
           (likelier_beside ? beside : in_game).message);
}

static void check_component(const folders *in, tr_json component) {
    const char *name = tr_json_text(tr_json_get(component, "type"));
    const tr_type *type = name ? tr_type_find(name) : NULL;
    if (type == TR_TYPE(tr_added_scene)) check_link(in, tr_json_get(component, "file"));
    if (type != TR_TYPE(tr_button)) return;
    check_link(in, tr_json_get(component, "switch_to"));
    check_link(in, tr_json_get(component, "push"));
}

static void check_objects(const folders *in, tr_json objects, int depth) {
    if (depth == MOST_LEVELS) return;
    for (size_t i = 0; i < tr_json_count(objects); i++) {
        const tr_json object = tr_json_at(objects, i), components = tr_json_get(object, "components");
        for (size_t j = 0; j < tr_json_count(components); j++) check_component(in, tr_json_at(components, j));
        check_objects(in, tr_json_get(object, "children"), depth + 1);
    }
}

void check_links(tr_json scene, const char *folder) {
    folders in = {.game = folder};
    folder_of(in.own, tr_json_place_of(scene).file);
    check_objects(&in, tr_json_get(scene, "objects"), 0);
}
