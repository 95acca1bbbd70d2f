// Small things that the document and its panels do with text and paths.
#ifndef TROUPE_EDITOR_WORDS_H
#define TROUPE_EDITOR_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/// As printf would print it. The caller frees it.
char *words_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Whether each word of `query` occurs in `text`, with no regard to the case of ASCII letters.
bool words_match(const char *text, const char *query);

/// The name of a path's file without its extension, cut to fit.
void words_stem(char *stem, size_t capacity, const char *path);

/// Whether the path ends in a dot and one of `extensions`, which have a space between them, in either case.
bool words_has_extension(const char *path, const char *extensions);

#endif
