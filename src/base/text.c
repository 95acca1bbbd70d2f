// Copying, building and formatting strings.
#include "base/text.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

char *tr_text_copy_bytes(const char *text, size_t size) {
    char *copy = tr_alloc(size + 1);
    if (size > 0) memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *tr_text_copy(const char *text) {
    return text ? tr_text_copy_bytes(text, strlen(text)) : NULL;
}

char *tr_text_try_copy(const char *text) {
    if (!text) return NULL;
    size_t size = strlen(text) + 1;
    char *copy = tr_try_alloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

char *tr_text_format(const char *format, ...) {
    tr_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprintf(&text, format, arguments);
    va_end(arguments);
    return tr_text_take(&text);
}

char *tr_text_grow_(tr_text *text, size_t size) {
    if (text->failed) return NULL;
    char *room = text->may_fail ? tr_array_try_add(text, size + 1) : tr_array_add(text, size + 1);
    text->failed = !room;
    if (room) tr_text_end_at(text, room);
    tr_will_fill(text->at, text->capacity);
    return room;
}

// Lengthens the text by `size` bytes, and gives where they go, or NULL if it has failed.
static char *extend(tr_text *text, size_t size) {
    char *added = tr_text_room(text, size);
    if (added) tr_text_end_at(text, added + size);
    return added;
}

void tr_text_add_bytes(tr_text *text, const void *bytes, size_t size) {
    char *added = extend(text, size);
    if (added && size > 0) memcpy(added, bytes, size);
}

void tr_text_add(tr_text *text, const char *more) {
    tr_text_add_bytes(text, more, strlen(more));
}

void tr_text_add_char(tr_text *text, char c) {
    char *added = extend(text, 1);
    if (added) *added = c;
}

void tr_text_vprintf(tr_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *added = length >= 0 ? extend(text, (size_t)length) : NULL;
    if (added) (void)vsnprintf(added, (size_t)length + 1, format, again);
    va_end(again);
}

void tr_text_printf(tr_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void tr_text_truncate(tr_text *text, size_t count) {
    if (count >= text->count) return;
    text->count = count;
    text->at[count] = '\0';
}

char *tr_text_take(tr_text *text) {
    char *taken = text->at ? text->at : tr_text_copy("");
    *text = (tr_text){0};
    return taken;
}

void tr_text_free(tr_text *text) {
    tr_free(text->at);
    *text = (tr_text){0};
}

size_t tr_text_vprint_into(char *buffer, size_t capacity, const char *format, va_list arguments) {
    if (capacity == 0) return 0;
    int wanted = vsnprintf(buffer, capacity, format, arguments);
    size_t length = wanted < 0 ? 0 : (size_t)wanted;
    if (length >= capacity) length = tr_utf8_trim(buffer, capacity - 1);
    buffer[length] = '\0';
    return length;
}

size_t tr_text_print_into(char *buffer, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = tr_text_vprint_into(buffer, capacity, format, arguments);
    va_end(arguments);
    return length;
}

bool tr_text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool tr_text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && memcmp(text + length - suffix_length, suffix, suffix_length) == 0;
}
