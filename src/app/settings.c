// The player's settings in a running app: reading them by name, changing them, and making a change felt.
#include "app/settings.h"

#include "app/app.h"
#include "base/file.h"

#include <troupe/language.h>

#include <math.h>

// A slider that is being dragged is saved once it rests.
#define SAVE_DELAY (TR_SECOND / 2)

static void speak(tr_app *app, const char *language) {
    tr_assets_set_language(app->assets, *language ? language : app->settings.system_language);
}

static void apply(tr_app *app, const tr_setting *setting) {
    const char *bus = tr_setting_bus(setting->name);
    if (bus) tr_audio_set_volume(app->audio, bus, (float)setting->value.number);
    if (tr_text_same(setting->name, "fullscreen")) tr_window_set_fullscreen(app->window, setting->value.number != 0);
    if (tr_text_same(setting->name, "dead_zone")) tr_app_work_out_actions(app);
    if (tr_text_same(setting->name, "language")) speak(app, tr_setting_text(app, "language"));
}

void tr_app_apply_settings(tr_app *app) {
    const tr_setting_list *list = &app->settings.list;
    for (size_t i = 0; i < list->all.count; i++) apply(app, &list->all.at[i]);
}

// ---- Starting, saving and ending ----

static void set_default(tr_app *app, const char *name, double number) {
    tr_setting *setting = tr_setting_find(&app->settings.list, name);
    setting->value.number = setting->initial.number = number;
}

// A run that is to come out the same every time must not depend on who starts it.
static char *choose_path(const tr_config *config, const tr_app_options *options) {
    if (options->settings) return *options->settings ? tr_path_absolute(options->settings) : NULL;
    char *saves = options->headless || options->input || options->clock ? NULL : tr_default_save_folder(config);
    char *path = saves ? tr_path_join(saves, "../settings.json") : NULL;
    tr_free(saves);
    return path;
}

static void take_defaults(tr_app *app) {
    const tr_config *config = app->config;
    app->settings.list = tr_setting_list_copy(config->settings);
    set_default(app, "volume.master", tr_setting_widen(config->volumes.master));
    set_default(app, "volume.music", tr_setting_widen(config->volumes.music));
    set_default(app, "volume.effects", tr_setting_widen(config->volumes.effects));
    set_default(app, "fullscreen", config->window.fullscreen);
    set_default(app, "vsync", config->vsync);
}

void tr_app_open_settings(tr_app *app, const tr_app_options *options) {
    app->settings = (tr_settings){.path = choose_path(app->config, options)};
    app->settings.system_language = options->headless ? "" : tr_system_language();
    take_defaults(app);
    if (app->settings.path) tr_settings_load(app);
}

// It stands for the default too, so that no save takes it for the player's choice.
static bool override(tr_app *app, char *pair, tr_error *error) {
    char *text = strchr(pair, '=');
    if (!text) return tr_error_set(error, NULL, 0, 0, "a setting is given as NAME=VALUE, not as \"%s\"", pair);
    *text++ = 0;
    tr_setting *setting = tr_setting_find_or_add(&app->settings.list, pair);
    if (!setting)
        return tr_error_set(error, NULL, 0, 0, "the game has no setting \"%s\"%s", pair,
                            tr_setting_hint(&app->settings.list, &(tr_spelling){.word = pair}));
    const size_t size = strlen(text);
    tr_setting_value value = {.number = tr_text_same(text, "true")};
    if (setting->kind == TR_SETTING_TEXT) {
        if (size > TR_SETTING_MAX_SIZE || tr_utf8_valid_length(text, size) < size)
            return tr_error_set(error, NULL, 0, 0, "the setting \"%s\" must be UTF-8, of at most %d bytes", pair,
                                TR_SETTING_MAX_SIZE);
        value = (tr_setting_value){.text = text};
    } else if (setting->kind == TR_SETTING_BOOL) {
        if (value.number == 0 && !tr_text_same(text, "false"))
            return tr_error_set(error, NULL, 0, 0, "the setting \"%s\" is true or false, not \"%s\"", pair, text);
    } else if (!tr_parse_double(text, size, &value.number)) {
        return tr_error_set(error, NULL, 0, 0, "the setting \"%s\" is a number, not \"%s\"", pair, text);
    } else if (value.number < setting->min || value.number > setting->max) {
        return tr_error_set(error, NULL, 0, 0, "the setting \"%s\" is from %g to %g, not %s", pair, setting->min,
                            setting->max, text);
    }
    tr_setting_value_put(&setting->value, value);
    tr_setting_value_put(&setting->initial, value);
    return true;
}

bool tr_app_override_settings(tr_app *app, const char *set, tr_error *error) {
    bool ok = true;
    for (const char *at = set; ok && at && *at; at += *at == ',') {
        const size_t length = strcspn(at, ",");
        char *pair = tr_text_copy_bytes(at, length);
        ok = override(app, pair, error);
        tr_free(pair);
        at += length;
    }
    tr_app_apply_settings(app);
    return ok;
}

void tr_app_renew_settings(tr_app *app) {
    tr_setting_list old = app->settings.list;
    take_defaults(app);
    for (const tr_setting *was = old.all.at; was < old.all.at + old.all.count; was++) {
        tr_setting *now = tr_setting_find_or_add(&app->settings.list, was->name);
        if (!now || now->kind != was->kind || tr_setting_values_same(was->value, was->initial)) continue;
        const bool fits =
            now->kind != TR_SETTING_NUMBER || (was->value.number >= now->min && was->value.number <= now->max);
        if (fits) tr_setting_value_put(&now->value, was->value);
        now->unsaved = was->unsaved;
    }
    tr_setting_list_free(&old);
    tr_app_apply_settings(app);
}

void tr_app_settings_changed(tr_app *app) {
    app->settings.unsaved = app->settings.path != NULL;
    app->settings.save_at = app->clock.now(app->clock.context) + SAVE_DELAY;
}

void tr_app_keep_settings(tr_app *app) {
    if (app->settings.unsaved && app->clock.now(app->clock.context) >= app->settings.save_at) tr_settings_save(app);
}

void tr_app_close_settings(tr_app *app) {
    if (app->settings.unsaved) tr_settings_save(app);
    tr_setting_list_free(&app->settings.list);
    tr_free(app->settings.path);
}

// ---- Reading ----

tr_setting_kind tr_setting_kind_of(const tr_app *app, const char *name) {
    const tr_setting *setting = tr_setting_find(&app->settings.list, name);
    return setting ? setting->kind : tr_setting_bus(name) ? TR_SETTING_NUMBER : TR_SETTING_NONE;
}

static bool is_of_kind(const tr_app *app, const char *name, tr_setting_kind kind) {
    static const char *const kinds[] = {"", "a number", "a flag", "text"};
    const tr_setting_kind actual = tr_setting_kind_of(app, name);
    tr_spelling spelling = {.word = name ? name : ""};
    if (actual == TR_SETTING_NONE)
        tr_log_once(TR_LOG_WARN, "troupe.json lists no setting \"%s\"%s", spelling.word,
                    tr_setting_hint(&app->settings.list, &spelling));
    else if (actual != kind)
        tr_log_once(TR_LOG_WARN, "the setting \"%s\" is %s, not %s", name, kinds[actual], kinds[kind]);
    return actual != TR_SETTING_NONE && actual == kind;
}

static tr_setting_value value_of(const tr_app *app, const char *name, tr_setting_kind kind) {
    if (!is_of_kind(app, name, kind)) return (tr_setting_value){0};
    const tr_setting *setting = tr_setting_find(&app->settings.list, name);
    return setting ? setting->value : (tr_setting_value){.number = 1}; // a bus that was never set
}

double tr_setting_number(const tr_app *app, const char *name) {
    return value_of(app, name, TR_SETTING_NUMBER).number;
}

bool tr_setting_bool(const tr_app *app, const char *name) {
    return value_of(app, name, TR_SETTING_BOOL).number != 0;
}

const char *tr_setting_text(const tr_app *app, const char *name) {
    const char *text = value_of(app, name, TR_SETTING_TEXT).text;
    return text ? text : "";
}

// ---- Changing ----

// Gives whether that was a change.
static bool store(tr_app *app, tr_setting *setting, tr_setting_value value) {
    if (tr_setting_values_same(setting->value, value)) return false;
    tr_setting_value_put(&setting->value, value);
    setting->unsaved = true;
    tr_app_settings_changed(app);
    return true;
}

static bool change(tr_app *app, const char *name, tr_setting_kind kind, tr_setting_value value) {
    tr_setting *setting = is_of_kind(app, name, kind) ? tr_setting_find_or_add(&app->settings.list, name) : NULL;
    if (!setting) return false;
    if (kind == TR_SETTING_NUMBER) value.number = fmin(fmax(value.number, setting->min), setting->max);
    if (store(app, setting, value)) apply(app, setting);
    return true;
}

bool tr_setting_set_number(tr_app *app, const char *name, double number) {
    return isfinite(number) && change(app, name, TR_SETTING_NUMBER, (tr_setting_value){.number = number});
}

bool tr_setting_set_bool(tr_app *app, const char *name, bool flag) {
    return change(app, name, TR_SETTING_BOOL, (tr_setting_value){.number = flag});
}

bool tr_setting_set_text(tr_app *app, const char *name, const char *text) {
    const size_t size = text ? strlen(text) : 0;
    if (size > TR_SETTING_MAX_SIZE || (text && tr_utf8_valid_length(text, size) < size)) {
        tr_log_once(TR_LOG_WARN, "a setting's text must be UTF-8, of at most %d bytes", TR_SETTING_MAX_SIZE);
        return false;
    }
    char *copy = tr_text_copy(text);
    const bool taken = change(app, name, TR_SETTING_TEXT, (tr_setting_value){.text = copy});
    tr_free(copy);
    return taken;
}

void tr_setting_reset(tr_app *app, const char *name) {
    if (name && !is_of_kind(app, name, tr_setting_kind_of(app, name))) return;
    for (size_t i = 0; i < app->settings.list.all.count; i++) {
        tr_setting *setting = &app->settings.list.all.at[i];
        if ((!name || tr_text_same(setting->name, name)) && store(app, setting, setting->initial)) apply(app, setting);
    }
}

void tr_app_note_fullscreen(tr_app *app, bool fullscreen) {
    store(app, tr_setting_find(&app->settings.list, "fullscreen"), (tr_setting_value){.number = fullscreen});
}
