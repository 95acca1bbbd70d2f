// A game's settings, as read from its troupe.json. Any thread may call these.
#ifndef TROUPE_CONFIG_H
#define TROUPE_CONFIG_H

#include <troupe/error.h>
#include <troupe/log.h>
#include <troupe/net.h>

TR_BEGIN_C_

/// The limits of the settings.
enum { TR_CONFIG_MAX_THREADS = 256, TR_CONFIG_MAX_HISTORY = 1000000 };

/// Every setting, with the defaults filled in. Only tr_config_load makes one, and its owner may change any member
/// before an app uses it. Paths are absolute, and all text lives as long as the configuration.
typedef struct tr_config {
    const char *folder; ///< The game's folder, where its assets are looked for.
    const char *name;   ///< The window's title.
    const char *scene;  ///< The first scene or map, or NULL.

    /// The game's C files and folders of them, or one built module, ending in NULL. Just the game's folder by default.
    const char *const *code;

    struct {
        int width, height; ///< In the desktop's points: a dense display gives more pixels.
        bool fullscreen, resizable;
    } window;
    bool vsync;
    double frame_cap; ///< The most frames a second, or zero for no cap.

    double tick_rate; ///< Ticks a second.
    int history;      ///< How many ticks tr_rewind can reach.
    int threads;
    uint64_t seed;

    struct {
        float master, music, effects; ///< From 0 to 1.
    } volumes;
    tr_log_level log_level;

    const char *id; ///< What tells this game's saved games from other games'. Its name by default.

    int local_players; ///< How many share this machine's devices.
    int voices;        ///< How many sounds are heard at once.

    int max_players;              ///< On a server, its host included. Zero leaves it to the server.
    tr_rollback_options rollback; ///< All zero unless the game is played online that way.

    // The engine's.
    /// "input" and "local_players": which keys, buttons and axes drive which actions.
    const struct tr_bindings *bindings;
    /// "settings": the game's own, and the defaults of the engine's.
    const struct tr_setting_list *settings;
} tr_config;

/// Reads the troupe.json in the folder `game`, or the file `game` itself. NULL gives the defaults, with no code and the
/// working folder as the game's. Gives NULL and an error for a file that is missing or wrong; unknown keys only warn.
TR_API tr_config *tr_config_load(const char *game, tr_error *error);

/// Frees a configuration. NULL is fine.
TR_API void tr_config_free(tr_config *config);

TR_END_C_

#endif
