// Text and paths, for the document and its panels.
#include "words.h"

#include <troupe/error.h>
#include <troupe/unstable/file.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *words_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (!text) tr_fail("the editor is out of memory");
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool occurs(const char *text, const char *word, size_t length) {
    for (; *text; text++) {
        size_t same = 0;
        while (same < length && lower(text[same]) == lower(word[same])) same++;
        if (same == length) return true;
    }
    return false;
}

bool words_match(const char *text, const char *query) {
    for (size_t length; query += strspn(query, " "), (length = strcspn(query, " ")) > 0; query += length)
        if (!occurs(text, query, length)) return false;
    return true;
}

void words_stem(char *stem, size_t capacity, const char *path) {
    const char *name = tr_path_basename(path), *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    if (length >= capacity)
        for (length = capacity - 1; length > 0 && (name[length] & 0xc0) == 0x80;) length--;
    memcpy(stem, name, length);
    stem[length] = '\0';
}

bool words_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(tr_path_basename(path), '.');
    for (size_t length; dot && (length = strcspn(extensions, " ")) > 0;
         extensions += length + (extensions[length] != 0))
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, extensions, length) == 0) return true;
    return false;
}
