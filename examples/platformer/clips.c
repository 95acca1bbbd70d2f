// Reads the "animation" property, which is JSON in a string:
//
//     {"walk": {"row": 1, "frames": [0, 1, 2, 3], "duration": 80}, "hurt": {"row": 4, "frames": [0, 1]}}
//
// The sheet is a grid of cells the size of the tile, and starts at the tile. Durations are milliseconds a frame.
#include "platformer.h"

#include <string.h>

static bool read_clip(tr_world *w, const tr_tilemap_object *object, const char *name, tr_json json, tr_error *error) {
    static const char *const keys[] = {"row", "frames", "duration"};
    tr_json frames = tr_json_get(json, "frames");
    int row = 0, duration = 100;
    if (!tr_json_only_keys(json, keys, 3, error) || !tr_json_expect(frames, TR_JSON_ARRAY, error) ||
        !tr_json_int(tr_json_optional(json, "row"), 0, 1000, &row, error) ||
        !tr_json_int(tr_json_optional(json, "duration"), 1, 60000, &duration, error))
        return false;
    if (!*name || tr_json_count(frames) == 0) return tr_json_fail(json, error, "a clip needs a name and a frame");

    tr_clip *clip = tr_add_clip(w, object->obj, &(tr_clip){.name = tr_intern(name), .seconds = (float)duration / 1000});
    for (size_t i = 0; i < tr_json_count(frames); i++) {
        int column;
        if (!tr_json_int(tr_json_at(frames, i), 0, 1000, &column, error)) return false;
        tr_rect cell = object->data->tile->source;
        cell.x += (float)column * cell.width;
        cell.y += (float)row * cell.height;
        tr_list_push(w, &clip->frames, tr_clip_frame, tr_value(tr_clip_frame, .source = cell));
    }
    return true;
}

bool read_clips(tr_world *w, const tr_tilemap_object *object, tr_error *error) {
    const tr_property *property = tr_property_find(object->properties, "animation");
    if (!property || !object->data->tile) return true;

    tr_error cause;
    tr_json_document *document = tr_json_load_text(property->text, strlen(property->text), NULL, NULL, &cause);
    tr_json clips = tr_json_root(document);
    bool ok = document && tr_json_expect(clips, TR_JSON_OBJECT, &cause);
    for (size_t i = 0; ok && i < tr_json_count(clips); i++)
        ok = read_clip(w, object, tr_json_text(tr_json_key(clips, i)), tr_json_at(clips, i), &cause);
    if (ok && tr_json_count(clips) > 0) tr_restart_clip(w, object->obj, tr_json_text(tr_json_key(clips, 0)));
    tr_json_free(document);
    return ok || tr_error_set(error, property->file, property->line, property->column,
                              "in \"animation\", at line %d, column %d of its text: %s", cause.line, cause.column,
                              cause.message);
}
