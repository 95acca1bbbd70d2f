// Making and freeing JSON documents, and finding lines and columns in them.
#include "reflect/json_document.h"

#include "base/file.h"
#include "base/text.h"

static tr_json_mark advance(tr_json_mark mark, const char *text, size_t size) {
    uint32_t line_ends = 0, characters = 0;
    for (size_t i = 0; i < size; i++) {
        line_ends += text[i] == '\n';
        characters += !tr_utf8_continues(text[i]);
    }
    if (line_ends == 0) return (tr_json_mark){mark.line, mark.column + (int)characters};
    size_t line_start = size;
    while (text[line_start - 1] != '\n') line_start--;
    return (tr_json_mark){mark.line + (int)line_ends, 1 + (int)tr_utf8_count(text + line_start, size - line_start)};
}

static bool set_marks(tr_json_document *document) {
    size_t count = document->size / TR_JSON_MARK_STEP + 1;
    tr_json_mark *marks = document->marks = tr_try_alloc(count * sizeof *marks);
    if (!marks) return false;
    marks[0] = (tr_json_mark){1, 1};
    for (size_t i = 1; i < count; i++)
        marks[i] = advance(marks[i - 1], document->text + (i - 1) * TR_JSON_MARK_STEP, TR_JSON_MARK_STEP);
    return true;
}

tr_json_place tr_json_place_at(const tr_json_document *document, size_t offset) {
    size_t past_mark = offset % TR_JSON_MARK_STEP;
    tr_json_mark mark =
        advance(document->marks[offset / TR_JSON_MARK_STEP], document->text + offset - past_mark, past_mark);
    return (tr_json_place){document->file, mark.line, mark.column};
}

static tr_json_document *out_of_memory(const char *file, tr_error *error) {
    tr_error_set(error, file, 0, 0, "out of memory while reading the file");
    return NULL;
}

// Takes over `text`.
static tr_json_document *parse_owned(char *text, size_t size, const char *file, bool strict, tr_error *error) {
    tr_json_document *document = tr_try_alloc_zero(sizeof *document);
    if (!document) {
        tr_free(text);
        return out_of_memory(file, error);
    }
    document->text = text;
    document->size = size;
    document->file = tr_text_try_copy(file ? file : "");
    if (!document->file || !set_marks(document))
        out_of_memory(file, error);
    else if (tr_json_build(document, strict, error))
        return document;
    tr_json_free(document);
    return NULL;
}

tr_json_document *tr_json_load(const char *path, const tr_json_options *options, tr_error *error) {
    TR_ASSERT(path, "tr_json_load: the path is NULL");
    bool strict = options && options->strict;
    size_t size;
    char *text = strict ? tr_file_read(path, TR_JSON_MAX_SIZE, &size, error)
                        : tr_file_read_text(path, TR_JSON_MAX_SIZE, &size, error);
    return text ? parse_owned(text, size, path, strict, error) : NULL;
}

tr_json_document *tr_json_parse(const void *text, size_t size, const char *file, const tr_json_options *options,
                                tr_error *error) {
    if (size > TR_JSON_MAX_SIZE) {
        tr_error_set(error, file, 0, 0, "the text is larger than the limit of %d MiB", TR_JSON_MAX_SIZE >> 20);
        return NULL;
    }
    if (!options || !options->strict) {
        char *decoded = tr_file_decode_text(text, size, file, &size, error);
        return decoded ? parse_owned(decoded, size, file, false, error) : NULL;
    }
    char *copy = tr_try_alloc(size + 1);
    if (!copy) return out_of_memory(file, error);
    if (size > 0) memcpy(copy, text, size);
    copy[size] = '\0';
    return parse_owned(copy, size, file, true, error);
}

bool tr_json_has_comments(const tr_json_document *document) {
    return document && document->has_comments;
}

void tr_json_free(tr_json_document *document) {
    if (!document) return;
    tr_free(document->file);
    tr_free(document->text);
    tr_array_free(&document->nodes);
    tr_array_free(&document->strings);
    tr_free(document->marks);
    tr_free(document);
}
