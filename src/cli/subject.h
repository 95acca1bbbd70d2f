// The files that the tools are pointed at, told apart by what is in them.
#ifndef TROUPE_CLI_SUBJECT_H
#define TROUPE_CLI_SUBJECT_H

#include "cli/command.h"

typedef enum subject_kind {
    SUBJECT_SCENE, ///< Or a prefab.
    SUBJECT_MAP,
    SUBJECT_TILESET,
    SUBJECT_TEMPLATE,
    SUBJECT_CONFIG,
    SUBJECT_SAVE,
    SUBJECT_RECORDING,
    SUBJECT_MATCH,
    SUBJECT_IMAGE,
    SUBJECT_SOUND,
    SUBJECT_SHADER,
    SUBJECT_SHEET,
    SUBJECT_MODEL,
    SUBJECT_MATERIAL,
    SUBJECT_STATESCRIPT,
    SUBJECT_BEHAVIOR,
    SUBJECT_FONT,
    SUBJECT_STRINGS,
    SUBJECT_OTHER, ///< JSON that is none of these.
} subject_kind;

typedef struct subject {
    const char *path;
    subject_kind kind;
    tr_json_document *document; ///< NULL unless it is JSON, or Tiled's XML as JSON.
} subject;

/// Gives false and an error for a file that cannot be read, or is of no known kind and no JSON. Close it either way.
bool subject_open(subject *subject, const char *path, tr_error *error);
void subject_close(subject *subject);

/// Such as "a Tiled map".
const char *subject_words(subject_kind kind);

/// Loads a map into a new world with a new cache for `folder`, shows it to `see` unless that is NULL, and drops both.
bool subject_load_map(const subject *subject, const char *folder, void (*see)(void *context, const tr_tiled_map *map),
                      void *context, tr_error *error);

/// Whether the file starts as a match recording does.
bool is_match_file(const char *path);

bool is_regular(const char *path);

/// Finds the game that a call is about: `stated`, or else the operand that is a game's folder, or else NULL. Refuses
/// two, whose types could clash. Gives the exit status.
int choose_game(const command *command, const call *call, const char *stated, const char **game);

/// Gets an open subject, or else NULL and why a file or a folder cannot be read.
typedef void subject_visitor(void *context, const subject *subject, const tr_error *failure);

/// Visits the file at `path`. For a folder, visits by name each file in and below it that is meant for troupe, and
/// leaves out hidden files, links to folders, build folders and other games.
void visit_subjects(const char *path, subject_visitor *visit, void *context);

/// Visits a file if it is meant for troupe, as that does with those in a folder.
void visit_found_file(const char *path, subject_visitor *visit, void *context);

#endif
