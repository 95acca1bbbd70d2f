// Reading a level's file, once, whatever its kind.
#include "app/level_file.h"

#include "app/sheet_show.h"
#include "assets/sheet_parsed.h"
#include "assets/tiled_parsed.h"
#include "assets/upkeep.h"
#include "base/file.h"
#include "base/text.h"

#include <troupe/tilemap.h>
#include <troupe/unstable/authoring.h>
#include <troupe/unstable/match_recording.h>
#include <troupe/unstable/model.h>
#include <troupe/unstable/recording.h>
#include <troupe/unstable/save.h>
#include <troupe/unstable/sheet.h>
#include <troupe/unstable/tiled.h>

// How much of a reading is done after each of its parts. Assets take the rest.
static const float READ = 0.05f, PARSED = 0.25f, CHECKED = 0.5f;

static bool go_on(const tr_level_file *file, float done) {
    if (!file->reading) return true;
    if (done > file->reading->done) file->reading->done = done;
    return !file->reading->cancelled;
}

static bool reach(const tr_level_file *file, float done, tr_error *error) {
    return go_on(file, done) || tr_error_set(error, file->path, 0, 0, "the load was cancelled");
}

// ---- Assets ----

typedef struct fetching {
    const tr_level_file *file;
    size_t index; // among the references
} fetching;

static bool note_fetching(void *context, float done) {
    const fetching *f = context;
    return go_on(f->file, CHECKED + (1 - CHECKED) * ((float)f->index + done) / (float)f->file->references.all.count);
}

static bool load_assets(const tr_level_file *file, tr_error *error) {
    for (fetching f = {file, 0}; f.index < file->references.all.count; f.index++) {
        const tr_reference *reference = &file->references.all.at[f.index];
        tr_assets_fetch(file->assets, reference->type, reference->path, note_fetching, &f);
    }
    return reach(file, 1, error);
}

// ---- Maps and scenes ----

static tr_tiled_file as_map(const tr_level_file *file) {
    return (tr_tiled_file){tr_assets_path(file->assets, file->path)};
}

static bool take_map(tr_level_file *file, const tr_tiled_map *map) {
    if (map && file->reading) tr_references_add(&file->references, TR_TYPE(tr_tiled_file), as_map(file).path);
    return map != NULL;
}

static void note_asset(void *context, const tr_asset_use *use) {
    tr_level_file *file = context;
    tr_references_add(&file->references, use->type, use->path);
}

static bool note_checking(void *file, float done) {
    return go_on(file, PARSED + (CHECKED - PARSED) * done);
}

static tr_scene_options scene_options(tr_level_file *file) {
    return (tr_scene_options){.prefabs = file->prefabs,
                              .on_asset = file->reading ? note_asset : NULL,
                              .on_progress = note_checking,
                              .context = file};
}

static bool read_json(tr_level_file *file, tr_json root, size_t size, tr_error *error) {
    const char *type = tr_json_text(tr_json_get(root, "type"));
    bool has_objects = tr_json_exists(tr_json_get(root, "objects"));
    if (type ? strcmp(type, "map") == 0 : !has_objects && tr_json_exists(tr_json_get(root, "layers")))
        return take_map(file, tr_assets_tiled_parsed(file->assets, as_map(file), root, size, error));
    if (type && (strcmp(type, "tileset") == 0 || strcmp(type, "template") == 0))
        return tr_json_fail(tr_json_get(root, "type"), error, "this is a Tiled %s: play a map that uses it", type);
    if (tr_is_sheet(root)) {
        file->sheet.path = tr_assets_path(file->assets, file->path);
        return tr_assets_sheet(file->assets, file->sheet, error) != NULL;
    }

    const tr_scene_options options = scene_options(file);
    return (file->scene = tr_scene_read_json(root, &options, error)) != NULL;
}

static bool refuse_other_kind(const tr_level_file *file, tr_error *error) {
    return tr_error_set(error, file->path, 1, 1, "this is neither a scene nor a Tiled map, nor a saved game");
}

static bool read_text(tr_level_file *file, const char *text, size_t size, tr_error *error) {
    char first = text[strspn(text, " \t\n")];
    if (first == '<') // only Tiled's files are XML
        return take_map(file, tr_assets_tiled(file->assets, as_map(file), error));
    if (!strchr("{[/", first)) return refuse_other_kind(file, error);
    file->document = tr_sheet_parse_text(text, size, file->path, error);
    return file->document && reach(file, PARSED, error) && read_json(file, tr_json_root(file->document), size, error);
}

// Takes over `bytes`.
static bool read_as_text(tr_level_file *file, void *bytes, size_t count, tr_error *error) {
    size_t size;
    char *text = tr_file_into_text(bytes, count, file->path, &size, error);
    if (!text) return error->line == 1 && error->column == 1 && refuse_other_kind(file, error);
    bool ok = read_text(file, text, size, error);
    tr_free(text);
    return ok;
}

static bool read_from_disk(tr_level_file *file, tr_error *error) {
    size_t count;
    void *bytes = tr_file_read(file->path, TR_JSON_MAX_SIZE, &count, error);
    if (bytes && reach(file, READ, error)) {
        if (tr_is_saved_game(bytes, count))
            file->saved = tr_saved_stage_open(bytes, count, file->path, error);
        else if (tr_is_recording(bytes, count) || tr_is_match_recording(bytes, count))
            tr_error_set(error, file->path, 0, 0, "this is a recording: play it with troupe replay");
        else
            return read_as_text(file, bytes, count, error);
    }
    tr_free(bytes);
    return file->saved != NULL;
}

static bool read_any(tr_level_file *file, tr_error *error) {
    if (file->draft) return read_as_text(file, tr_text_copy(file->draft), strlen(file->draft), error);
    if (tr_assets_has_tiled(file->assets, as_map(file)))
        return take_map(file, tr_assets_tiled(file->assets, as_map(file), error));
    if ((file->is_model = tr_is_model_file(file->path))) {
        const tr_scene_options options = scene_options(file);
        return (file->scene = tr_scene_read(file->path, &options, error)) != NULL;
    }
    return read_from_disk(file, error);
}

bool tr_level_file_read(tr_level_file *file, tr_error *error) {
    tr_assets_enter(file->assets);
    const bool ok = read_any(file, error);
    tr_assets_leave(file->assets);
    return ok && load_assets(file, error);
}

// A model that is a level of its own plays its first clip.
static bool show_model(const tr_level_file *file, tr_world *w, tr_obj parent, tr_error *error) {
    tr_obj root;
    if (!tr_scene_add(w, file->scene, parent, &root, error)) return false;
    tr_play_clip(w, root, "0");
    return true;
}

bool tr_level_file_build(const tr_level_file *file, tr_world *w, tr_obj parent, tr_obj *map, tr_error *error) {
    *map = TR_NO_OBJ;
    if (file->saved)
        return tr_error_set(error, file->path, 0, 0, "this is a saved game, which can only replace all that runs");
    if (file->is_model) return show_model(file, w, parent, error);
    if (file->scene) return tr_scene_add(w, file->scene, parent, NULL, error);
    if (file->sheet.path.hash) return tr_sheet_show(w, file->sheet, parent, error);
    *map = tr_tilemap_load(w, file->path, error);
    if (parent.index) tr_set_parent(w, *map, parent);
    return tr_alive(w, *map);
}

void tr_level_file_free(tr_level_file *file) {
    tr_scene_free(file->scene);
    tr_saved_stage_close(file->saved);
    tr_json_free(file->document);
    tr_references_free(&file->references);
    tr_free(file->path);
}
