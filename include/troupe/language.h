// A game in several languages. Each is a string table, languages/TAG.json in the game's folder:
//
//     {"troupe": 1, "name": "English", "strings": {"menu.play": "Play", "hud.coins": "Coins: {count}"}}
//
// A text that is a key there is looked up as it is drawn. State holds only the key, so the language changes no hash.
// Any thread may call these. All but tr_phrase depend on the player, so keep their results out of the simulation.
#ifndef TROUPE_LANGUAGE_H
#define TROUPE_LANGUAGE_H

#include <troupe/assets.h>

TR_BEGIN_C_

// ---- Phrases ----

/// What goes in place of {name}: the `text` as it is, else the translation of `key`, else the `number`.
typedef struct tr_phrase_value {
    const char *name;
    const char *text;
    const char *key;
    double number; ///< One that is named "count" also chooses among plural forms.
} tr_phrase_value;

/// The room that tr_phrase has, in bytes.
enum { TR_PHRASE_SIZE = 256 };

/// A key, or any text with placeholders, joined with values into one text that can be drawn, or kept in the state. It
/// lasts until the end of the block, and is the same on every machine. What does not fit is cut, and logged once.
///
///     tr_draw_text(frame, at, tr_phrase("hud.coins", {"count", .number = coins}, {"who", .text = name}), &style);
#define tr_phrase(key, ...) \
    tr_phrase_into((char[TR_PHRASE_SIZE]){0}, TR_PHRASE_SIZE, key, (const tr_phrase_value[]){__VA_ARGS__, {0}})

/// The same in `buffer`, which it gives. The values end with one that has no name.
TR_API const char *tr_phrase_into(char *buffer, size_t capacity, const char *key, const tr_phrase_value *values);

/// Writes the words that would be drawn for `text`, as for a window's title, and gives `buffer`. What does not fit is
/// cut between characters. `assets` may be NULL.
TR_API const char *tr_localize(tr_assets *assets, const char *text, char *buffer, size_t capacity);

// ---- Choosing ----

/// One of a game's string tables. Its texts last as long as the process.
typedef struct tr_language {
    const char *tag;  ///< Its file's name without ".json", such as "en" or "zh-TW".
    const char *name; ///< What it calls itself, such as "English".
} tr_language;

/// Writes up to `capacity` of the game's languages, in the order of their tags, and gives how many there are.
TR_API size_t tr_assets_languages(tr_assets *assets, tr_language *languages, size_t capacity);

/// Asks for a language by a tag such as "zh", "pt-BR" or "de_AT.UTF-8". An app does so from the player's settings, or
/// else from the system's. NULL and "" ask for the fallback.
TR_API void tr_assets_set_language(tr_assets *assets, const char *tag);

/// The table that is nearest to what was asked for, or else the fallback. Its texts are "" if there is neither.
TR_API tr_language tr_assets_language(tr_assets *assets);

TR_END_C_

#endif
