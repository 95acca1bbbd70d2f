// Making and freeing JSON documents, and finding lines and columns in them.
#include "reflect/json_document.h"

#include "base/file.h"
#include "base/text.h"

#include <troupe/unstable/json.h>

// Counts in blocks that a byte can count, which compilers turn into one vector operation for many bytes.
static int count_line_ends(const char *text, size_t size) {
    enum { BLOCK = 128 };
    int count = 0;
    for (; size >= BLOCK; size -= BLOCK, text += BLOCK) {
        unsigned char in_block = 0;
        for (size_t i = 0; i < BLOCK; i++) in_block = (unsigned char)(in_block + (text[i] == '\n'));
        count += in_block;
    }
    for (size_t i = 0; i < size; i++) count += text[i] == '\n';
    return count;
}

static tr_json_mark advance(tr_json_mark mark, const char *text, size_t size) {
    const int line_ends = count_line_ends(text, size);
    if (line_ends == 0) return (tr_json_mark){mark.line, mark.column + (int)tr_utf8_count(text, size)};
    size_t line_start = size;
    while (text[line_start - 1] != '\n') line_start--;
    return (tr_json_mark){mark.line + line_ends, 1 + (int)tr_utf8_count(text + line_start, size - line_start)};
}

// A sound file never needs them, so the first thread to ask sets them. NULL if there is no memory.
static const tr_json_mark *marks_of(const tr_json_document *document) {
    tr_json_mark **shared = (tr_json_mark **)&document->marks, *known = __atomic_load_n(shared, __ATOMIC_ACQUIRE);
    const size_t count = document->size / TR_JSON_MARK_STEP + 1;
    tr_json_mark *marks = known ? NULL : tr_try_alloc(count * sizeof *marks);
    if (!marks) return known;
    marks[0] = (tr_json_mark){1, 1};
    for (size_t i = 1; i < count; i++)
        marks[i] = advance(marks[i - 1], document->text + (i - 1) * TR_JSON_MARK_STEP, TR_JSON_MARK_STEP);
    if (__atomic_compare_exchange_n(shared, &known, marks, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return marks;
    tr_free(marks);
    return known;
}

size_t tr_json_source_offset(const tr_json_document *document, size_t offset) {
    if (!document->source) return offset;
    size_t low = 0; // the first origin is at zero
    for (size_t high = document->origins.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(document->origins.at[middle].offset <= offset ? &low : &high) = middle;
    }
    return document->origins.at[low].source;
}

tr_json_place tr_json_place_at(const tr_json_document *document, size_t offset) {
    offset = tr_json_source_offset(document, offset);
    if (document->source) document = document->source;
    const tr_json_mark *marks = offset < TR_JSON_MARK_STEP ? NULL : marks_of(document);
    const size_t past_mark = marks ? offset % TR_JSON_MARK_STEP : offset;
    const tr_json_mark mark = advance(marks ? marks[offset / TR_JSON_MARK_STEP] : (tr_json_mark){1, 1},
                                      document->text + offset - past_mark, past_mark);
    return (tr_json_place){document->file, mark.line, mark.column};
}

static tr_json_document *out_of_memory(const char *file, tr_error *error) {
    tr_error_set(error, file, 0, 0, "out of memory while reading the file");
    return NULL;
}

// Takes over `text`.
static tr_json_document *parse_owned(char *text, size_t size, const char *file, bool strict, size_t most_depth,
                                     tr_error *error) {
    char *padded = tr_try_realloc(text, size + TR_JSON_PADDING);
    tr_json_document *document = padded ? tr_try_alloc_zero(sizeof *document) : NULL;
    if (!document) {
        tr_free(padded ? padded : text);
        return out_of_memory(file, error);
    }
    memset(padded + size, 0, TR_JSON_PADDING);
    document->text = padded;
    document->size = size;
    document->file = tr_text_try_copy(file ? file : "");
    if (!document->file)
        out_of_memory(file, error);
    else if (tr_json_build(document, strict, most_depth, error))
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
    return text ? parse_owned(text, size, path, strict, TR_JSON_MAX_DEPTH, error) : NULL;
}

static bool within_size(size_t size, const char *file, tr_error *error) {
    return size <= TR_JSON_MAX_SIZE ||
           tr_error_set(error, file, 0, 0, "the text is larger than the limit of %d MiB", TR_JSON_MAX_SIZE >> 20);
}

static tr_json_document *parse_strict_copy(const void *text, size_t size, const char *file, size_t most_depth,
                                           tr_error *error) {
    char *copy = tr_try_alloc(size + 1);
    if (!copy) return out_of_memory(file, error);
    if (size > 0) memcpy(copy, text, size);
    copy[size] = '\0';
    return parse_owned(copy, size, file, true, most_depth, error);
}

tr_json_document *tr_json_load_text(const void *text, size_t size, const char *file, const tr_json_options *options,
                                    tr_error *error) {
    if (!within_size(size, file, error)) return NULL;
    if (options && options->strict) return parse_strict_copy(text, size, file, TR_JSON_MAX_DEPTH, error);
    char *decoded = tr_file_decode_text(text, size, file, &size, error);
    return decoded ? parse_owned(decoded, size, file, false, TR_JSON_MAX_DEPTH, error) : NULL;
}

tr_json_document *tr_json_parse_written(const void *text, size_t size, tr_error *error) {
    return within_size(size, NULL, error) ? parse_strict_copy(text, size, NULL, SIZE_MAX, error) : NULL;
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
    tr_array_free(&document->origins);
    tr_free(document->marks);
    tr_json_free(document->owned_source);
    tr_free(document);
}
