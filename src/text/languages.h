// String tables, and turning a key or a phrase into words. Any thread may call these.
#ifndef TROUPE_TEXT_LANGUAGES_H
#define TROUPE_TEXT_LANGUAGES_H

#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

#include <troupe/json.h>
#include <troupe/language.h>
#include <troupe/unstable/assets.h>

// ---- Tags ----

/// A language's tag in one spelling: "zh_TW.UTF-8" and "zh-Hant-TW" both give "zh-hant-tw". Zero if it is no tag.
tr_name tr_language_tag(const char *text);

/// How well a table serves one who asks for `wanted`. Zero if it is of another language.
int tr_language_merit(tr_name table, tr_name wanted);

/// Unicode's name for the plural form that `count` takes in a language, such as "one" or "few".
const char *tr_plural_form(tr_name tag, double count);

// ---- Tables ----

typedef struct tr_string_table {
    tr_language language;
    tr_name tag;
    bool is_fallback;
    tr_json_document *document;
    tr_json strings;
    tr_map index; ///< From a key's hash to its place in `strings`. A string that is at fault is left out.
} tr_string_table;

typedef TR_ARRAY(tr_string_table) tr_string_tables;

/// Gives false, and leaves nothing to free, if none of it can be used.
bool tr_string_table_read(tr_string_table *table, const char *path, tr_language_report *report, void *context);
void tr_string_table_free(tr_string_table *table);

/// The string, or the plural forms, of the key that is `size` bytes at `key`. It may be missing.
tr_json tr_string_table_find(const tr_string_table *table, const char *key, size_t size);

/// Reads the tables in a folder, in order, and leaves at most one as the fallback. There need be no such folder.
/// `assets`, unless it is NULL, is told that what it is loading depends on their files.
tr_string_tables tr_string_tables_read(const char *folder, tr_assets *assets, tr_language_report *report,
                                       void *context);
void tr_string_tables_free(tr_string_tables *tables);

/// A game's entry for a key, from the table that serves the player best, whose tag is stored. It may be missing.
tr_json tr_find_string(tr_assets *assets, const char *key, size_t size, tr_name *tag);

/// The tag that was asked for.
tr_name tr_wanted_language(tr_assets *assets);

/// For a public call whose result depends on the player.
void tr_warn_if_simulating(const char *call);

// ---- Words ----

/// "{name}", or "{name:2}" for a number with two decimals.
typedef struct tr_placeholder {
    const char *name;
    size_t name_size, size;
    int decimals; ///< Negative for as many as it has.
} tr_placeholder;

/// Whether `text` starts with one.
bool tr_placeholder_read(const char *text, tr_placeholder *placeholder);

/// What is drawn for `text`: itself, or words that are put together in `scratch`. `assets` may be NULL.
const char *tr_words_for(tr_assets *assets, const char *text, tr_text *scratch);

#endif
