// What a game keeps for its player from run to run. Each file is a scene with one singleton, and so has that format's
// errors, migrations and care for what it does not know.
#include "app/app.h"

#include "base/error_text.h"
#include "base/file.h"
#include "base/text.h"
#include "platform/folder.h"
#include "reflect/record.h"

#include <troupe/scene.h>

#include <errno.h>

enum { MAX_NAME = 64, MAX_SIZE = 1 << 23 };

// The caller frees it. NULL in a run that keeps nothing.
static char *path_of(const tr_app *app, const char *name, const tr_type *type, const char *call) {
    const size_t length = name ? strlen(name) : 0;
    TR_ASSERT(length > 0 && length <= MAX_NAME && strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == length &&
                  !tr_text_same(name, "settings"),
              "%s: name the data with up to %d small letters, digits, - and _, but not \"settings\"", call, MAX_NAME);
    const tr_record *record = tr_record_of(type);
    TR_ASSERT(record && type->kind == TR_KIND_STRUCT && !record->has_lists && !record->has_opaque,
              "%s: use a TR_STRUCT with no list, tr_string or tr_opaque", call);
    if (!app->settings.path) return NULL;
    char *folder = tr_path_dirname(app->settings.path), *path = tr_text_format("%s/%s.json", folder, name);
    tr_free(folder);
    return path;
}

// One that cannot be looked at is not: it may well hold the player's data.
static bool is_missing(const char *path) {
    return !tr_file_exists(path) && (errno == ENOENT || errno == ENOTDIR);
}

// Only a file that is no JSON at all is `broken`: any other may be the work of a newer version.
static bool read_into(tr_world *w, const char *path, bool *broken, tr_error *error) {
    *broken = false;
    size_t size;
    char *bytes = tr_file_read(path, MAX_SIZE, &size, error);
    if (!bytes) return false;
    tr_error cause;
    tr_json_document *document = tr_json_load_text(bytes, size, path, NULL, &cause);
    const bool parsed = document != NULL;
    tr_json_free(document);
    *broken = !parsed && !tr_text_starts_with(cause.message, "out of memory");
    if (!parsed && error) *error = cause;
    const bool ok = parsed && tr_scene_load_text(w, bytes, size, path, error);
    tr_free(bytes);
    return ok;
}

bool tr_player_data_load_value(const tr_app *app, const char *name, const tr_type *type, void *value, tr_error *error) {
    char *path = path_of(app, name, type, "tr_player_data_load");
    if (!path || is_missing(path)) {
        tr_free(path);
        return true;
    }
    tr_world *w = tr_world_create(NULL);
    bool broken;
    const bool ok = read_into(w, path, &broken, error);
    if (ok) memcpy(value, tr_single_get(w, type), type->size);
    tr_world_destroy(w);
    tr_free(path);
    return ok;
}

bool tr_player_data_save_value(tr_app *app, const char *name, const tr_type *type, const void *value, tr_error *error) {
    char *path = path_of(app, name, type, "tr_player_data_save");
    if (!path) return true;
    char *folder = tr_path_dirname(path);
    tr_world *w = tr_world_create(NULL);
    bool broken;
    bool ok = is_missing(path) || read_into(w, path, &broken, error) || (broken && tr_settings_set_aside(path, error));
    if (ok) memcpy(tr_single_mut(w, type), value, type->size);
    ok = ok && tr_folder_make(folder, error) && tr_scene_save(w, path, error);
    tr_world_destroy(w);
    tr_free(folder);
    tr_free(path);
    return ok;
}
