// The player's settings file: one JSON object, with a member for each setting and binding that differs from the game's.
//
//     {"troupe": 1, "volume.music": 0.5, "input.jump": ["k", "pad.south"], "input@1.move": {"negative": ["j"]}}
//
// Saving reads the file again and changes only what the player changed. So whatever else it holds by then survives:
// comments, keys that this version does not know, values that it cannot use, and another running copy's changes.
#include "app/app.h"
#include "base/error_text.h"
#include "base/file.h"
#include "platform/folder.h"
#include "reflect/json_comments.h"
#include "reflect/json_writer.h"

#include <troupe/unstable/json.h>

#include <errno.h>
#include <limits.h>

enum { FORMAT_VERSION = 1, MAX_SIZE = 1 << 23, MAX_MEMBERS = 1 << 15, MAX_SET_ASIDE = 1000 };

// ---- Keys ----

// The caller frees it.
static char *key_of(int player, const tr_bound_action *action) {
    const char *name = tr_name_text(action->name);
    return player ? tr_text_format("input@%d.%s", player, name) : tr_text_format("input.%s", name);
}

static tr_bound_action *action_at(const tr_app *app, const char *key, int *player) {
    const char *dot = tr_text_starts_with(key, "input") ? strchr(key, '.') : NULL,
               *at = key + (dot ? strlen("input") : 0);
    uint64_t number = 0;
    if (!dot || (at < dot && (*at != '@' || !tr_parse_uint64(at + 1, (size_t)(dot - at - 1), &number)))) return NULL;
    if (number >= (uint64_t)app->devices.player_count) return NULL;
    *player = (int)number;
    return tr_bindings_find(&app->devices.players[number].bindings, dot + 1);
}

// ---- Reading ----

typedef enum file_state { FILE_SOUND, FILE_BROKEN, FILE_NOT_OURS } file_state;

static file_state check_root(tr_json root, tr_error *error) {
    int version = FORMAT_VERSION;
    const tr_json stated = tr_json_optional(root, "troupe");
    if (!tr_json_expect(root, TR_JSON_OBJECT, error) || !tr_json_int(stated, 1, INT_MAX, &version, error))
        return FILE_BROKEN;
    if (version > FORMAT_VERSION) {
        tr_json_fail(stated, error, "these settings are in format version %d, and this troupe reads up to %d", version,
                     FORMAT_VERSION);
        return FILE_NOT_OURS;
    }
    if (tr_json_count(root) <= MAX_MEMBERS) return FILE_SOUND;
    tr_json_fail(root, error, "a file can have at most %d settings", MAX_MEMBERS);
    return FILE_BROKEN;
}

// A file that is missing or blank is sound, and gives no document. One that cannot be read may be fine, and is not ours
// to move.
static file_state read_file(const char *path, tr_json_document **document, tr_error *error) {
    *document = NULL;
    if (!tr_file_exists(path) && (errno == ENOENT || errno == ENOTDIR)) return FILE_SOUND;
    size_t size;
    char *bytes = tr_file_read(path, MAX_SIZE, &size, error);
    if (!bytes) return FILE_NOT_OURS;
    const bool blank = strspn(bytes, " \t\r\n") == size;
    if (!blank) *document = tr_json_load_text(bytes, size, path, NULL, error);
    tr_free(bytes);
    if (blank) return FILE_SOUND;
    if (*document) return check_root(tr_json_root(*document), error);
    return tr_text_starts_with(error->message, "out of memory") ? FILE_NOT_OURS : FILE_BROKEN;
}

static void warn(const tr_error *error, const char *outcome) {
    tr_log(TR_LOG_WARN, "%s; %s", tr_error_text(error), outcome);
}

static bool read_bindings(tr_bound_action *action, tr_json value, tr_error *error) {
    tr_binding_list list = {0};
    const bool ok = tr_binding_list_read(&list, value, error);
    tr_array_free(ok ? &action->bindings : &list);
    if (ok) action->bindings = list;
    return ok;
}

static void read_member(tr_app *app, tr_json root, size_t index) {
    const tr_json key = tr_json_key(root, index);
    tr_spelling spelling = {.word = tr_json_text(key)};
    int player;
    tr_setting *setting = tr_setting_find_or_add(&app->settings.list, spelling.word);
    tr_bound_action *action = action_at(app, spelling.word, &player);
    tr_error error;
    if (setting ? !tr_setting_read(setting, root, &error)
                : action && !read_bindings(action, tr_json_at(root, index), &error))
        warn(&error, "the default is used");
    else if (!setting && !action && !tr_text_same(spelling.word, "troupe"))
        tr_json_warn(key, "the unknown setting \"%s\" is ignored%s", spelling.word,
                     tr_setting_hint(&app->settings.list, &spelling));
}

void tr_settings_load(tr_app *app) {
    tr_json_document *document;
    tr_error error;
    if (read_file(app->settings.path, &document, &error) == FILE_SOUND) {
        const tr_json root = tr_json_root(document);
        for (size_t i = 0; i < tr_json_count(root); i++) read_member(app, root, i);
    } else {
        warn(&error, "the game's defaults are used");
    }
    tr_json_free(document);
}

// ---- Writing. Each of the first two writes nothing where the default holds. ----

static void write_setting(tr_json_writer *writer, tr_setting *setting) {
    if (tr_setting_values_same(setting->value, setting->initial)) return;
    tr_json_write_key(writer, setting->name);
    if (setting->kind == TR_SETTING_NUMBER)
        tr_json_write_double(writer, setting->value.number);
    else if (setting->kind == TR_SETTING_BOOL)
        tr_json_write_bool(writer, setting->value.number != 0);
    else
        tr_json_write_string(writer, setting->value.text ? setting->value.text : "");
}

static void write_side(tr_json_writer *writer, const tr_binding_list *list, float sign) {
    tr_json_begin_array(writer, TR_JSON_INLINE);
    for (size_t i = 0; i < list->count; i++) {
        if (list->at[i].sign == sign) tr_json_write_string(writer, tr_binding_name(list->at[i]));
    }
    tr_json_end(writer);
}

static void write_action(tr_json_writer *writer, const tr_app *app, int player, const tr_bound_action *action) {
    const tr_binding_list *list = &action->bindings;
    const tr_bound_action *initial = tr_bindings_find(&app->config->bindings[player], tr_name_text(action->name));
    if (tr_binding_lists_same(list, &initial->bindings)) return;
    char *key = key_of(player, action);
    tr_json_write_key(writer, key);
    tr_free(key);
    bool is_axis = false;
    for (size_t i = 0; i < list->count; i++) is_axis |= list->at[i].sign < 0;
    if (is_axis) {
        tr_json_begin_object(writer, TR_JSON_INLINE);
        tr_json_write_key(writer, "negative");
        write_side(writer, list, -1);
        tr_json_write_key(writer, "positive");
    }
    write_side(writer, list, 1);
    if (is_axis) tr_json_end(writer);
}

static void write_old_members(tr_json_writer *writer, const tr_app *app, tr_json old) {
    for (size_t i = 0; i < tr_json_count(old); i++) {
        const char *key = tr_json_text(tr_json_key(old, i));
        int player = 0;
        tr_setting *setting = tr_setting_find(&app->settings.list, key);
        const tr_bound_action *action = action_at(app, key, &player);
        if (setting && setting->unsaved) {
            write_setting(writer, setting);
        } else if (action && action->unsaved) {
            char *usual = key_of(player, action); // "input@0.jump" is written as "input.jump", among the new
            if (tr_text_same(key, usual)) write_action(writer, app, player, action);
            tr_free(usual);
        } else if (!tr_text_same(key, "troupe")) {
            tr_json_write_member_copy(writer, old, i);
        }
    }
}

static void write_new_members(tr_json_writer *writer, const tr_app *app, tr_json old) {
    for (size_t i = 0; i < app->settings.list.all.count; i++) {
        tr_setting *setting = &app->settings.list.all.at[i];
        if (setting->unsaved && !tr_json_exists(tr_json_get(old, setting->name))) write_setting(writer, setting);
    }
    for (int player = 0; player < app->devices.player_count; player++) {
        const tr_bindings *bindings = &app->devices.players[player].bindings;
        for (size_t i = 0; i < bindings->actions.count; i++) {
            const tr_bound_action *action = &bindings->actions.at[i];
            char *key = key_of(player, action);
            if (action->unsaved && !tr_json_exists(tr_json_get(old, key))) write_action(writer, app, player, action);
            tr_free(key);
        }
    }
}

// A comment on a member that has gone moves to the top of the file.
static bool restore_comments(tr_text *text, const tr_json_document *old, const char *path, tr_error *error) {
    tr_json_document *fresh = tr_json_load_text(text->at, text->count, path, NULL, error);
    if (!fresh) return false;
    const tr_json from = tr_json_root(old), to = tr_json_root(fresh);
    const size_t size = old->nodes.count * sizeof(uint32_t);
    uint32_t *twins = memset(tr_alloc(size), 0xff, size);
    twins[from.node_] = to.node_;
    for (size_t i = 0; i < tr_json_count(from); i++) {
        const tr_json twin = tr_json_get(to, tr_json_text(tr_json_key(from, i)));
        if (tr_json_exists(twin)) twins[tr_json_at(from, i).node_] = twin.node_;
    }
    tr_text commented = {0};
    tr_json_restore_comments(old, fresh, text->at, twins, &commented);
    tr_free(twins);
    tr_json_free(fresh);
    tr_text_free(text);
    *text = commented;
    return true;
}

static bool write_file(const tr_app *app, const tr_json_document *old, tr_error *error) {
    tr_json_writer writer = {0};
    tr_json_begin_object(&writer, TR_JSON_LINES);
    tr_json_put_uint(&writer, "troupe", FORMAT_VERSION);
    write_old_members(&writer, app, tr_json_root(old));
    write_new_members(&writer, app, tr_json_root(old));
    tr_json_end(&writer);

    char *folder = tr_path_dirname(app->settings.path);
    const bool ok = (!tr_json_has_comments(old) || restore_comments(&writer.text, old, app->settings.path, error)) &&
                    tr_folder_make(folder, error) &&
                    tr_file_write(app->settings.path, writer.text.at, writer.text.count, error);
    tr_free(folder);
    tr_json_writer_free(&writer);
    return ok;
}

// ---- Saving ----

bool tr_settings_set_aside(const char *path, tr_error *error) {
    char *aside = tr_text_format("%s.broken", path);
    for (int number = 2; tr_file_exists(aside) && number <= MAX_SET_ASIDE; number++) {
        tr_free(aside);
        aside = tr_text_format("%s.broken-%d", path, number);
    }
    size_t size;
    void *bytes = NULL;
    bool ok =
        !tr_file_exists(aside) || tr_error_set(error, path, 0, 0, "it is broken, as %d before were", MAX_SET_ASIDE);
    ok = ok && (bytes = tr_file_read(path, MAX_SIZE, &size, error)) && tr_file_write(aside, bytes, size, error);
    if (ok) tr_log(TR_LOG_WARN, "%s: the broken file is kept as %s", path, tr_path_basename(aside));
    tr_free(bytes);
    tr_free(aside);
    return ok;
}

// After a broken file, which held what was loaded from it before it broke, everything has to be written.
static void mark_all(tr_app *app, bool unsaved) {
    for (size_t i = 0; i < app->settings.list.all.count; i++) app->settings.list.all.at[i].unsaved = unsaved;
    for (int player = 0; player < app->devices.player_count; player++) {
        tr_bindings *bindings = &app->devices.players[player].bindings;
        for (size_t i = 0; i < bindings->actions.count; i++) bindings->actions.at[i].unsaved = unsaved;
    }
}

void tr_settings_save(tr_app *app) {
    tr_json_document *old;
    tr_error error;
    const file_state state = read_file(app->settings.path, &old, &error);
    if (state == FILE_BROKEN || !old) mark_all(app, true);
    const bool may_write =
        state == FILE_SOUND || (state == FILE_BROKEN && tr_settings_set_aside(app->settings.path, &error));
    app->settings.unsaved = !may_write || !write_file(app, state == FILE_SOUND ? old : NULL, &error);
    app->settings.save_at = UINT64_MAX; // what failed is tried again with the next change, and at the end
    if (app->settings.unsaved)
        warn(&error, "the settings are not saved");
    else
        mark_all(app, false);
    tr_json_free(old);
}
