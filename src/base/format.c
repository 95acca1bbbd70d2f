// A game's short texts, formatted in a buffer of its own.
#include "base/text.h"

#include <troupe/format.h>
#include <troupe/log.h>

#include <stdio.h>

const char *tr_format_into(char *buffer, size_t capacity, const char *format, ...) {
    TR_ASSERT(capacity > 0 && format, "tr_format_into: give it a format, and a buffer with room");
    va_list arguments;
    va_start(arguments, format);
    const int wanted = vsnprintf(buffer, capacity, format, arguments);
    va_end(arguments);
    if (wanted < 0) {
        *buffer = '\0';
    } else if ((size_t)wanted >= capacity) {
        buffer[tr_utf8_trim(buffer, capacity - 1)] = '\0';
        tr_log_once(TR_LOG_WARN, "the text of \"%s\" is cut at %zu bytes; give tr_format_into a larger buffer", format,
                    capacity - 1);
    }
    return buffer;
}
