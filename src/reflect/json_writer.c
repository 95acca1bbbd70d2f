// Writing JSON.
#include "reflect/json_writer.h"

#include <troupe/unstable/json.h>

#include <math.h>

enum {
    MOST_INDENT = 64, // so that the size of the text grows with the depth and not with its square
    LONGEST_SEPARATOR = sizeof ",\n" + MOST_INDENT,
    SHORT_TEXT = 64,
};

// Fills the most that it could, because a fill of a fixed size takes no call.
static inline char *put_line_start(char *out, size_t indent) {
    *out++ = '\n';
    memset(out, ' ', MOST_INDENT);
    return out + (2 * indent < MOST_INDENT ? 2 * indent : MOST_INDENT);
}

static inline tr_json_scope *innermost(const tr_json_writer *writer) {
    return writer->scopes.count > 0 ? &writer->scopes.at[writer->scopes.count - 1] : NULL;
}

// Puts what comes between the last thing and the next, and gives room for `size` bytes of that, or NULL if the text has
// failed. The caller ends the text.
static inline char *separate(tr_json_writer *writer, size_t size) {
    tr_json_scope *scope = writer->after_key ? NULL : innermost(writer);
    const bool same_line = writer->same_line;
    writer->after_key = writer->same_line = false;
    char *out = tr_text_room(&writer->text, LONGEST_SEPARATOR + size);
    if (!out || !scope) return out;
    const size_t commas = scope->has_items;
    scope->has_items = true;
    out[0] = ',', out[1] = ' ';
    return scope->layout == TR_JSON_LINES && !same_line ? put_line_start(out + commas, scope->indent)
                                                        : out + 2 * commas;
}

static inline void write_token(tr_json_writer *writer, const char *text, size_t size) {
    char *out = separate(writer, size);
    if (out) tr_text_end_at(&writer->text, (char *)memcpy(out, text, size) + size);
}

static inline tr_json_scope *open_scope(tr_json_writer *writer, char closer, tr_json_layout layout) {
    const tr_json_scope *outer = innermost(writer);
    if (outer && outer->layout == TR_JSON_INLINE) layout = TR_JSON_INLINE;
    size_t indent = (outer ? outer->indent : 0) + (layout == TR_JSON_LINES);
    tr_array_push(&writer->scopes, (tr_json_scope){.layout = layout, .indent = indent, .closer = closer});
    if (writer->deepest < writer->scopes.count) writer->deepest = writer->scopes.count;
    return innermost(writer);
}

void tr_json_begin_object(tr_json_writer *writer, tr_json_layout layout) {
    write_token(writer, "{", 1);
    open_scope(writer, '}', layout);
}
void tr_json_begin_array(tr_json_writer *writer, tr_json_layout layout) {
    write_token(writer, "[", 1);
    open_scope(writer, ']', layout);
}

void tr_json_end(tr_json_writer *writer) {
    TR_ASSERT(writer->scopes.count > 0 && !writer->after_key, "tr_json_end: nothing is open, or a key has no value");
    tr_json_scope scope = tr_array_pop(&writer->scopes);
    char *out = tr_text_room(&writer->text, LONGEST_SEPARATOR + 2);
    if (!out) return;
    if (scope.layout == TR_JSON_LINES && scope.has_items) out = put_line_start(out, scope.indent - 1);
    *out++ = scope.closer;
    if (scope.layout == TR_JSON_LINES && writer->scopes.count == 0) *out++ = '\n';
    tr_text_end_at(&writer->text, out);
}

void tr_json_take_back(tr_json_writer *writer, tr_json_bookmark bookmark) {
    tr_text_truncate(&writer->text, bookmark.size);
    writer->scopes.count = bookmark.depth;
    while (writer->origins.count > 1 && writer->origins.at[writer->origins.count - 1].offset >= bookmark.size)
        writer->origins.count--;
    if (bookmark.depth > 0) writer->scopes.at[bookmark.depth - 1].has_items = bookmark.has_items;
    writer->after_key = writer->same_line = false;
}

static void write_escape(tr_text *out, unsigned char c) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *known = memchr(meanings, c, sizeof meanings - 1);
    if (known)
        tr_text_printf(out, "\\%c", letters[known - meanings]);
    else if (c < 0x80)
        tr_text_printf(out, "\\u%04x", c);
    else
        tr_text_add(out, "\xef\xbf\xbd");
}

static inline bool is_plain(char c) {
    return (unsigned char)(c - ' ') < 0x7f - ' ' && c != '"' && c != '\\';
}

// Adds the inside of a string, and then `closer`.
static void add_escaped(tr_text *out, const char *text, size_t size, const char *closer) {
    size_t written = 0;
    for (size_t i = 0; i < size;) {
        uint32_t c = (unsigned char)text[i];
        size_t length = c < 0x80 ? is_plain(text[i]) : tr_utf8_decode(text + i, size - i, &c);
        if (length > 0) {
            i += length;
            continue;
        }
        tr_text_add_bytes(out, text + written, i - written);
        write_escape(out, (unsigned char)text[i]);
        written = ++i;
    }
    tr_text_add_bytes(out, text + written, size - written);
    tr_text_add(out, closer);
}

// Most strings are short and plain, and are copied as they are measured. `out` has room for SHORT_TEXT and the closer.
static inline void finish_quoted(tr_json_writer *writer, char *out, const char *text, const char *closer) {
    const size_t closer_size = strlen(closer);
    for (const char *full = out + SHORT_TEXT; is_plain(*text) && out < full;) *out++ = *text++;
    if (*text == '\0') {
        tr_text_end_at(&writer->text, (char *)memcpy(out, closer, closer_size) + closer_size);
    } else {
        tr_text_end_at(&writer->text, out);
        add_escaped(&writer->text, text, strlen(text), closer);
    }
}

static inline void write_quoted(tr_json_writer *writer, const char *text, const char *closer) {
    char *out = separate(writer, 1 + SHORT_TEXT + strlen(closer));
    if (!out) return;
    *out = '"';
    finish_quoted(writer, out + 1, text, closer);
}

void tr_json_begin_with_(tr_json_writer *writer, tr_json_layout layout, tr_json_lead lead, const char *text) {
    char *out = separate(writer, 1 + LONGEST_SEPARATOR + sizeof lead + SHORT_TEXT + 1);
    tr_json_scope *scope = open_scope(writer, '}', layout);
    if (!out) return;
    scope->has_items = true;
    *out++ = '{';
    if (scope->layout == TR_JSON_LINES) out = put_line_start(out, scope->indent);
    finish_quoted(writer, (char *)memcpy(out, &lead, sizeof lead) + lead.size, text, "\"");
}

void tr_json_write_string(tr_json_writer *writer, const char *text) {
    write_quoted(writer, text, "\"");
}

void tr_json_write_string_bytes(tr_json_writer *writer, const char *text, size_t size) {
    write_token(writer, "\"", 1);
    add_escaped(&writer->text, text, size, "\"");
}

void tr_json_write_key(tr_json_writer *writer, const char *key) {
    write_quoted(writer, key, "\": ");
    writer->after_key = true;
}

void tr_json_write_null(tr_json_writer *writer) {
    write_token(writer, "null", 4);
}
void tr_json_write_bool(tr_json_writer *writer, bool value) {
    write_token(writer, value ? "true" : "false", 5U - value);
}

static void write_whole(tr_json_writer *writer, uint64_t size, bool negative) {
    char buffer[TR_NUMBER_SIZE], *start = buffer + sizeof buffer;
    do *--start = (char)('0' + size % 10);
    while (size /= 10);
    if (negative) *--start = '-';
    write_token(writer, start, (size_t)(buffer + sizeof buffer - start));
}

void tr_json_write_uint(tr_json_writer *writer, uint64_t value) {
    write_whole(writer, value, false);
}

void tr_json_write_int(tr_json_writer *writer, int64_t value) {
    write_whole(writer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}

void tr_json_write_float(tr_json_writer *writer, float value) {
    if (!isfinite(value)) {
        tr_json_write_null(writer);
        return;
    }
    char *out = separate(writer, TR_NUMBER_SIZE);
    if (out) tr_text_end_at(&writer->text, out + tr_print_float(out, value));
}

void tr_json_write_double(tr_json_writer *writer, double value) {
    char text[TR_NUMBER_SIZE];
    if (isfinite(value))
        write_token(writer, text, tr_print_double(text, value));
    else
        tr_json_write_null(writer);
}

// ---- Copying ----

// Writes a plain value, or opens an array or object and gives true.
static bool begin_copy(tr_json_writer *writer, tr_json value) {
    tr_json_kind kind = tr_json_kind_of(value);
    size_t size = 4;
    tr_json_take_place_of(writer, value);
    if (kind == TR_JSON_OBJECT) {
        tr_json_begin_object(writer, TR_JSON_LINES);
    } else if (kind == TR_JSON_ARRAY) {
        size_t plain = 0, count = tr_json_count(value);
        while (plain < count && tr_json_kind_of(tr_json_at(value, plain)) < TR_JSON_ARRAY) plain++;
        tr_json_begin_array(writer, plain == count ? TR_JSON_INLINE : TR_JSON_LINES);
    } else {
        const char *text = kind == TR_JSON_MISSING ? "null" : tr_json_bytes(value, &size);
        if (kind == TR_JSON_STRING)
            tr_json_write_string_bytes(writer, text, size);
        else
            write_token(writer, text, size);
    }
    return kind >= TR_JSON_ARRAY;
}

static void copy_key(tr_json_writer *writer, tr_json key) {
    size_t size;
    const char *text = tr_json_bytes(key, &size);
    tr_json_take_place_of(writer, key);
    write_token(writer, "\"", 1);
    add_escaped(&writer->text, text, size, "\": ");
    writer->after_key = true;
}

void tr_json_write_copy(tr_json_writer *writer, tr_json value) {
    typedef struct level {
        tr_json container;
        size_t next;
    } level;
    TR_ARRAY(level) levels = {0};
    if (begin_copy(writer, value)) tr_array_push(&levels, (level){value, 0});
    while (levels.count > 0) {
        level *top = &levels.at[levels.count - 1];
        if (top->next == tr_json_count(top->container)) {
            tr_json_end(writer);
            levels.count--;
            continue;
        }
        if (tr_json_kind_of(top->container) == TR_JSON_OBJECT) copy_key(writer, tr_json_key(top->container, top->next));
        tr_json item = tr_json_at(top->container, top->next++);
        if (begin_copy(writer, item)) tr_array_push(&levels, (level){item, 0});
    }
    tr_array_free(&levels);
}

void tr_json_write_member_copy(tr_json_writer *writer, tr_json object, size_t index) {
    copy_key(writer, tr_json_key(object, index));
    tr_json_write_copy(writer, tr_json_at(object, index));
}

void tr_json_writer_free(tr_json_writer *writer) {
    tr_text_free(&writer->text);
    tr_array_free(&writer->scopes);
    tr_array_free(&writer->origins);
    *writer = (tr_json_writer){0};
}

// ---- Printing ----

static void print_and_free(FILE *stream, tr_json_writer *writer) {
    fputs(tr_text_string(&writer->text), stream);
    tr_json_writer_free(writer);
}

void tr_json_print_string(FILE *stream, const char *text) {
    tr_json_writer writer = {0};
    tr_json_write_string(&writer, text ? text : "");
    print_and_free(stream, &writer);
}

void tr_json_print_float(FILE *stream, float value) {
    tr_json_writer writer = {0};
    tr_json_write_float(&writer, value);
    print_and_free(stream, &writer);
}

// ---- Deriving ----

static const tr_json_document *file_of(tr_json value) {
    return value.document_ && value.document_->source ? value.document_->source : value.document_;
}

tr_json_writer tr_json_derive_from(tr_json value) {
    tr_json_writer writer = {.text.may_fail = true, .source = file_of(value)};
    tr_json_take_place_of(&writer, value);
    return writer;
}

void tr_json_take_place_of(tr_json_writer *writer, tr_json value) {
    if (!writer->source || file_of(value) != writer->source) return;
    const size_t source = tr_json_source_offset(value.document_, tr_json_node_of(value).offset);
    if (!tr_array_try_push(&writer->origins, (tr_json_origin){(uint32_t)writer->text.count, (uint32_t)source}))
        writer->text.failed = true;
}

tr_json_document *tr_json_derived(tr_json_writer *writer, tr_error *error) {
    tr_json_document *document = NULL;
    if (writer->text.failed)
        tr_error_set(error, NULL, 0, 0, "out of memory while reading the file");
    else
        document = tr_json_parse_written(writer->text.at, writer->text.count, error);
    if (document) {
        document->source = writer->source;
        document->origins = writer->origins;
        writer->origins = (tr_json_origins){0};
    } else if (error && writer->origins.count > 0) {
        const tr_json_place place = tr_json_place_at(writer->source, writer->origins.at[0].source);
        tr_error_set(error, place.file, place.line, place.column, "%s", error->message);
    }
    tr_json_writer_free(writer);
    return document;
}
