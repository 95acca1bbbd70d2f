// The player's settings, by name. A change applies at once ("vsync" at the next start), and what differs from
// troupe.json is soon saved in the user's own folder. No simulation can read them: to let one know, send it a command.
//
//     tr_setting_set_number(app, "volume.music", 0.5);
//     if (tr_setting_bool(app, "show_timer")) ...
//
// Numbers: "volume.BUS" for any bus, "dead_zone", "rumble", "mouse.sensitivity". Flags: "fullscreen", "vsync",
// "mouse.invert". Text: "language". A game lists its own under "settings" in troupe.json. The calls belong to the app's
// thread.
#ifndef TROUPE_SETTINGS_H
#define TROUPE_SETTINGS_H

#include <troupe/game.h>

TR_BEGIN_C_

/// The most bytes in a setting's text.
enum { TR_SETTING_MAX_SIZE = 4096 };

/// What a setting holds.
typedef enum tr_setting_kind { TR_SETTING_NONE, TR_SETTING_NUMBER, TR_SETTING_BOOL, TR_SETTING_TEXT } tr_setting_kind;

/// TR_SETTING_NONE if there is no such setting. The other calls then log one warning, as they do for the wrong kind.
TR_API tr_setting_kind tr_setting_kind_of(const tr_app *app, const char *name);

/// A setting's value; or 0, false or "". Text is valid until the setting changes.
TR_API double tr_setting_number(const tr_app *app, const char *name);
TR_API bool tr_setting_bool(const tr_app *app, const char *name);
TR_API const char *tr_setting_text(const tr_app *app, const char *name);

/// Each gives whether the setting took the value. A number is held to the setting's range, and must be finite. Text is
/// copied, and must be UTF-8 within the limit.
TR_API bool tr_setting_set_number(tr_app *app, const char *name, double number);
TR_API bool tr_setting_set_bool(tr_app *app, const char *name, bool flag);
TR_API bool tr_setting_set_text(tr_app *app, const char *name, const char *text);

/// Goes back to the game's default; with NULL, for every setting. Controls have tr_app_reset_controls.
TR_API void tr_setting_reset(tr_app *app, const char *name);

// ---- The player's data ----
// What a game keeps from run to run, whatever game is saved or loaded: records, unlocks, achievements. T is a TR_STRUCT
// with no list or tr_string, which may change between versions as a component may. `name` has up to 64 small letters,
// digits, - and _, and NAME.json lies beside the file of the settings. In a run that has none, both calls do nothing.

/// Reads the data into `*value`, which stays as it is if there is no file yet, and on failure: false and an error.
#define tr_player_data_load(app, name, T, value, error) \
    tr_player_data_load_value(app, name, TR_TYPE(T), 1 ? (value) : (T *)0, error)

/// Writes it, and keeps what the file has that T has not. A file that is no JSON is first copied to NAME.json.broken.
/// Any other that cannot be loaded, such as a newer version's, is left alone. Gives false and an error.
#define tr_player_data_save(app, name, T, value, error) \
    tr_player_data_save_value(app, name, TR_TYPE(T), 1 ? (value) : (const T *)0, error)

/// The same by tr_type.
TR_API bool tr_player_data_load_value(const tr_app *app, const char *name, const tr_type *type, void *value,
                                      tr_error *error);
TR_API bool tr_player_data_save_value(tr_app *app, const char *name, const tr_type *type, const void *value,
                                      tr_error *error);

TR_END_C_

#endif
