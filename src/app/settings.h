// The player's settings: which there are, what they are now, and their file.
#ifndef TROUPE_APP_SETTINGS_H
#define TROUPE_APP_SETTINGS_H

#include "app/config_read.h"
#include "base/array.h"
#include "base/text.h"

#include <troupe/app.h>
#include <troupe/settings.h>

#define TR_MAX_DEAD_ZONE 0.99

enum { TR_MAX_SETTINGS = 1024 };

typedef struct tr_setting_value {
    double number; ///< For a flag, 0 or 1.
    char *text;    ///< NULL is "".
} tr_setting_value;

typedef struct tr_setting {
    const char *name; ///< Interned.
    tr_setting_kind kind;
    double min, max;
    tr_setting_value value, initial;
    bool unsaved;
} tr_setting;

/// A configuration's has the defaults, and an app's is a copy.
typedef struct tr_setting_list {
    TR_ARRAY(tr_setting) all;
} tr_setting_list;

typedef struct tr_settings {
    tr_setting_list list;
    char *path;                  ///< NULL if they are not kept.
    bool unsaved;                ///< A setting or a binding is.
    uint64_t save_at;            ///< On the app's clock.
    const char *system_language; // "" when headless, so that a screenshot is the same whoever takes it
} tr_settings;

// ---- setting_list.c ----

/// The engine's own settings; and a list like another. The caller frees both.
tr_setting_list tr_setting_list_make(void);
tr_setting_list tr_setting_list_copy(const tr_setting_list *list);
void tr_setting_list_free(tr_setting_list *list);

/// Reads the defaults under a configuration's "settings", which may be missing.
bool tr_setting_list_read(tr_setting_list *list, tr_json table, tr_config_faults *faults);

/// The setting of that name, or NULL. The second adds the volume of a bus that is new to it, while there is room.
tr_setting *tr_setting_find(const tr_setting_list *list, const char *name);
tr_setting *tr_setting_find_or_add(tr_setting_list *list, const char *name);

/// The bus whose volume has this name, or NULL.
const char *tr_setting_bus(const char *name);

/// What tr_spelling_hint gives once `spelling` has considered every setting.
const char *tr_setting_hint(const tr_setting_list *list, tr_spelling *spelling);

/// Reads `value` from the member of `object` that has the setting's name. On failure it stays as it was.
bool tr_setting_read(tr_setting *setting, tr_json object, tr_error *error);

/// The number as it was typed: 0.35, and not 0.3499999940395355.
double tr_setting_widen(float number);

bool tr_setting_values_same(tr_setting_value a, tr_setting_value b);

/// Copies the text.
void tr_setting_value_put(tr_setting_value *to, tr_setting_value from);

// ---- settings.c ----

/// Starts from the configuration, and reads the player's file if the options call for one. The devices must be there.
void tr_app_open_settings(tr_app *app, const tr_app_options *options);

/// Takes the `set` of the app's options, which may be NULL.
bool tr_app_override_settings(tr_app *app, const char *set, tr_error *error);

/// After the configuration has changed: takes its defaults, and keeps what the player has chosen.
void tr_app_renew_settings(tr_app *app);

/// Saves what is left to save.
void tr_app_close_settings(tr_app *app);

/// Gives the audio every volume, and the assets the language.
void tr_app_apply_settings(tr_app *app);

/// Says that a setting or a binding was marked `unsaved`; and once a step, saves when the changes have stopped.
void tr_app_settings_changed(tr_app *app);
void tr_app_keep_settings(tr_app *app);

/// The window has gone into full screen, or out of it, by itself.
void tr_app_note_fullscreen(tr_app *app, bool fullscreen);

// ---- settings_file.c ----

/// Neither fails: what is wrong is logged.
void tr_settings_load(tr_app *app);
void tr_settings_save(tr_app *app);

/// Copies a broken file to a name that is free, so that whoever mistyped a comma can have the rest back.
bool tr_settings_set_aside(const char *path, tr_error *error);

#endif
