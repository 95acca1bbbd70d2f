// Filling a tr_error. Printing one, and tr_fail, are in log.c.
#include "base/text.h"

#include <string.h>

bool tr_error_set(tr_error *error, const char *file, int line, int column, const char *format, ...) {
    if (!error) return false;
    tr_error made = {.line = line, .column = column};
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(made.message, sizeof made.message, format, arguments);
    va_end(arguments);

    // The end of a path says most, so a long one loses its start.
    size_t length = file ? strlen(file) : 0;
    if (length >= sizeof made.file) {
        const char *tail = file + length - (sizeof made.file - sizeof "...");
        while (tr_utf8_continues(*tail)) tail++;
        tr_text_print_into(made.file, sizeof made.file, "...%s", tail);
    } else if (file) {
        memcpy(made.file, file, length);
    }
    *error = made;
    return false;
}
