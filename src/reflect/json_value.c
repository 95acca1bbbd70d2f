// Finding and reading the values of a JSON document, and saying what is wrong with one.
#include "reflect/json_document.h"

#include "base/text.h"

#include <troupe/log.h>

#include <inttypes.h>

enum { LONGEST_QUOTE = 48, MOST_LISTED = 8 };

// ---- Finding ----
// A name in parentheses is the function, where json_document.h has an inline form.

tr_json tr_json_root(const tr_json_document *document) {
    return document ? (tr_json){document, NULL, (uint32_t)document->nodes.count - 1, TR_JSON_ROOT} : (tr_json){0};
}

tr_json_kind(tr_json_kind_of)(tr_json value) {
    return tr_json_kind_of(value);
}
size_t(tr_json_count)(tr_json value) {
    return tr_json_count(value);
}
tr_json(tr_json_at)(tr_json value, size_t index) {
    return tr_json_at(value, index);
}
tr_json(tr_json_get)(tr_json object, const char *key) {
    return tr_json_get(object, key);
}
tr_json(tr_json_optional)(tr_json object, const char *key) {
    return tr_json_optional(object, key);
}
const char *(tr_json_text)(tr_json value) {
    return tr_json_text(value);
}

tr_json tr_json_key(tr_json object, size_t index) {
    if (object.role_ < TR_JSON_ROOT) return object;
    if (tr_json_kind_of(object) != TR_JSON_OBJECT) return tr_json_with_role(object, TR_JSON_NOT_AN_OBJECT);
    if (index >= tr_json_count(object)) return tr_json_with_role(object, TR_JSON_ABSENT_ITEM);
    return (tr_json){object.document_, NULL, tr_json_member_at(object, index).node_ - 1, TR_JSON_KEY};
}

const char *tr_json_bytes(tr_json value, size_t *size) {
    if (tr_json_kind_of(value) == TR_JSON_STRING)
        return tr_json_node_text(value.document_, tr_json_node_of(value), size);
    const char *start = value.document_->text + tr_json_node_of(value).offset, *end = start;
    while ((*end >= '0' && *end <= '9') || (*end >= 'a' && *end <= 'z') || *end == '.' || *end == '-' || *end == '+' ||
           *end == 'E')
        end++;
    *size = (size_t)(end - start);
    return start;
}

// ---- Reporting ----

typedef struct phrase {
    char text[sizeof((tr_error *)NULL)->message];
} phrase;

tr_json_place tr_json_place_of(tr_json value) {
    return value.document_ ? tr_json_place_at(value.document_, tr_json_node_of(value).offset)
                           : (tr_json_place){"", 0, 0};
}

bool tr_json_fail(tr_json value, tr_error *error, const char *format, ...) {
    if (!error) return false;
    phrase cause;
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    tr_json_place place = tr_json_place_of(value);
    return tr_error_set(error, place.file, place.line, place.column, "%s", cause.text);
}

void tr_json_warn(tr_json value, const char *format, ...) {
    phrase cause;
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    tr_json_place place = tr_json_place_of(value);
    tr_log(TR_LOG_WARN, "%s%s%d:%d: %s", place.file, place.file[0] ? ":" : "", place.line, place.column, cause.text);
}

tr_json tr_json_named(tr_json value, const char *name) {
    return value.role_ < TR_JSON_ROOT ? value : (tr_json){value.document_, name, value.node_, TR_JSON_MEMBER};
}

static const char *name_of(tr_json value, phrase *name) {
    if (!value.key_)
        return value.role_ == TR_JSON_ITEM ? "this item" : value.role_ == TR_JSON_KEY ? "this key" : "this value";
    tr_text_print_into(name->text, sizeof name->text, "%s\"%s\"", value.role_ == TR_JSON_ITEM ? "an item of " : "",
                       value.key_);
    return name->text;
}

static const char *describe(tr_json value, phrase *out) {
    size_t count = tr_json_count(value), size;
    if (tr_json_kind_of(value) == TR_JSON_OBJECT) return "an object";
    if (tr_json_kind_of(value) == TR_JSON_ARRAY) {
        tr_text_print_into(out->text, sizeof out->text, "an array of %zu item%s", count, count == 1 ? "" : "s");
        return out->text;
    }
    const char *text = tr_json_bytes(value, &size), *quote = tr_json_kind_of(value) == TR_JSON_STRING ? "\"" : "";
    size_t shown = size > LONGEST_QUOTE ? tr_utf8_trim(text, LONGEST_QUOTE) : size;
    tr_text_print_into(out->text, sizeof out->text, "%s%.*s%s%s", quote, (int)shown, text, shown < size ? "..." : "",
                       quote);
    return out->text;
}

static bool fail_as_missing(tr_json value, tr_error *error) {
    phrase name, found;
    if (!value.document_) return tr_json_fail(value, error, "a value is missing");
    tr_json holder = tr_json_with_role(value, TR_JSON_MEMBER);
    if (value.role_ == TR_JSON_ABSENT_ITEM)
        return tr_json_fail(value, error, "%s has too few items: it is %s", name_of(holder, &name),
                            describe(holder, &found));
    if (value.role_ == TR_JSON_NOT_AN_OBJECT)
        return tr_json_fail(value, error, "expected an object%s%s, not %s", value.key_ ? " in " : "",
                            value.key_ ? name_of(holder, &name) : "", describe(holder, &found));
    tr_spelling spelling = {.word = value.key_};
    for (size_t i = 0; i < tr_json_count(holder); i++)
        tr_spelling_consider(&spelling, tr_json_member_at(holder, i).key_);
    if (!spelling.nearest) return tr_json_fail(value, error, "\"%s\" is missing", value.key_);
    return tr_json_fail(value, error, "\"%s\" is missing; is \"%s\" meant to be it?", value.key_, spelling.nearest);
}

bool tr_json_mismatch(tr_json value, tr_error *error, const char *wanted, ...) {
    if (value.role_ == TR_JSON_ABSENT_OPTIONAL) return true;
    if (!error) return false;
    if (value.role_ < TR_JSON_ROOT) return fail_as_missing(value, error);
    phrase name, expected, found;
    va_list arguments;
    va_start(arguments, wanted);
    tr_text_vprint_into(expected.text, sizeof expected.text, wanted, arguments);
    va_end(arguments);
    return tr_json_fail(value, error, "%s must be %s, not %s", name_of(value, &name), expected.text,
                        describe(value, &found));
}

// ---- Reading ----

bool(tr_json_expect)(tr_json value, tr_json_kind kind, tr_error *error) {
    static const char *const kinds[] = {"left out", "null",     "true or false", "a number",
                                        "a string", "an array", "an object"};
    TR_ASSERT((size_t)kind < TR_COUNT(kinds), "tr_json_expect: %d is not a tr_json_kind", (int)kind);
    return tr_json_kind_of(value) == kind || tr_json_mismatch(value, error, "%s", kinds[kind]);
}

bool tr_json_bool(tr_json value, bool *out, tr_error *error) {
    if (tr_json_kind_of(value) != TR_JSON_BOOL) return tr_json_expect(value, TR_JSON_BOOL, error);
    *out = tr_json_first_byte(value) == 't';
    return true;
}

bool tr_json_int64(tr_json value, int64_t min, int64_t max, int64_t *out, tr_error *error) {
    if (tr_json_kind_of(value) == TR_JSON_NUMBER) {
        int64_t number = tr_json_node_of(value).payload;
        size_t size;
        const char *text = number >= TR_JSON_CODED ? tr_json_bytes(value, &size) : NULL;
        if ((!text || tr_parse_int64(text, size, &number)) && number >= min && number <= max) {
            *out = number;
            return true;
        }
    }
    return tr_json_mismatch(value, error, "a whole number from %" PRId64 " to %" PRId64, min, max);
}

bool tr_json_uint64(tr_json value, uint64_t max, uint64_t *out, tr_error *error) {
    if (tr_json_kind_of(value) == TR_JSON_NUMBER) {
        uint64_t number = tr_json_node_of(value).payload;
        size_t size;
        const char *text = number >= TR_JSON_CODED ? tr_json_bytes(value, &size) : NULL;
        if ((!text || tr_parse_uint64(text, size, &number)) && number <= max) {
            *out = number;
            return true;
        }
    }
    return tr_json_mismatch(value, error, "a whole number from 0 to %" PRIu64, max);
}

bool tr_json_int(tr_json value, int min, int max, int *out, tr_error *error) {
    int64_t number = 0;
    if (!tr_json_int64(value, min, max, &number, error)) return false;
    if (value.role_ != TR_JSON_ABSENT_OPTIONAL) *out = (int)number;
    return true;
}

bool tr_json_float(tr_json value, float *out, tr_error *error) {
    if (tr_json_kind_of(value) != TR_JSON_NUMBER) return tr_json_expect(value, TR_JSON_NUMBER, error);
    if (tr_json_short_float(value, out)) return true;
    size_t size;
    const char *text = tr_json_bytes(value, &size);
    return tr_parse_float(text, size, out) || tr_json_mismatch(value, error, "a number from -3.4e38 to 3.4e38");
}

bool tr_json_double(tr_json value, double *out, tr_error *error) {
    if (tr_json_kind_of(value) != TR_JSON_NUMBER) return tr_json_expect(value, TR_JSON_NUMBER, error);
    size_t size;
    const char *text = tr_json_bytes(value, &size);
    return tr_parse_double(text, size, out) || tr_json_mismatch(value, error, "a number from -1.7e308 to 1.7e308");
}

bool(tr_json_string)(tr_json value, const char **out, tr_error *error) {
    if (tr_json_kind_of(value) != TR_JSON_STRING) return tr_json_expect(value, TR_JSON_STRING, error);
    size_t size;
    const char *text = tr_json_bytes(value, &size);
    phrase name;
    if (strlen(text) != size) return tr_json_fail(value, error, "%s cannot hold \\u0000", name_of(value, &name));
    *out = text;
    return true;
}

// The index of the name that a string is, or `count`.
static size_t index_among(tr_json string, const char *const *names, size_t count) {
    size_t size, index = 0;
    const char *text = tr_json_bytes(string, &size);
    while (index < count && (strcmp(text, names[index]) != 0 || strlen(text) != size)) index++;
    return index;
}

static const char *list_names(const char *const *names, size_t count, phrase *list) {
    size_t length = tr_text_print_into(list->text, sizeof list->text, "%s", count ? "" : "nothing");
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        const char *separator = i == 0 ? "" : i + 1 == count ? " or " : ", ";
        length += tr_text_print_into(list->text + length, 256 - length, "%s\"%s\"", separator, names[i]);
    }
    if (count > MOST_LISTED)
        tr_text_print_into(list->text + length, sizeof list->text - length, " or one of %zu more", count - MOST_LISTED);
    return list->text;
}

static tr_spelling nearest_among(tr_json string, const char *const *names, size_t count) {
    tr_spelling spelling = {.word = tr_json_text(string)};
    for (size_t i = 0; i < count; i++) tr_spelling_consider(&spelling, names[i]);
    return spelling;
}

bool tr_json_choice(tr_json value, const char *const *names, size_t count, int *out, tr_error *error) {
    size_t index = tr_json_kind_of(value) == TR_JSON_STRING ? index_among(value, names, count) : count;
    if (index < count) {
        *out = (int)index;
        return true;
    }
    phrase list;
    if (tr_json_mismatch(value, error, "%s", list_names(names, count, &list))) return true;
    tr_spelling spelling = nearest_among(value, names, count);
    return error && tr_json_fail(value, error, "%s%s", error->message, tr_spelling_hint(&spelling));
}

bool tr_json_floats(tr_json array, float *out, size_t count, tr_error *error) {
    if (tr_json_kind_of(array) != TR_JSON_ARRAY || tr_json_count(array) != count)
        return tr_json_mismatch(array, error, "an array of %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        if (!tr_json_float(tr_json_at(array, i), &out[i], error)) return false;
    return true;
}

bool tr_json_uint32s(tr_json array, uint32_t *out, size_t count, tr_error *error) {
    if (tr_json_kind_of(array) != TR_JSON_ARRAY || tr_json_count(array) != count)
        return tr_json_mismatch(array, error, "an array of %zu whole numbers", count);
    const tr_json_node *items = array.document_->nodes.at + tr_json_node_of(array).payload + 1;
    for (size_t i = 0; i < count; i++) {
        char first = array.document_->text[items[i].offset];
        uint64_t number = items[i].payload;
        bool is_plain = first >= '0' && first <= '9' && number < TR_JSON_CODED;
        if (!is_plain && !tr_json_uint64(tr_json_at(array, i), UINT32_MAX, &number, error)) return false;
        out[i] = (uint32_t)number;
    }
    return true;
}

bool tr_json_only_keys(tr_json object, const char *const *keys, size_t count, tr_error *error) {
    if (!tr_json_expect(object, TR_JSON_OBJECT, error)) return false;
    for (size_t i = 0; i < tr_json_count(object); i++) {
        tr_json key = tr_json_key(object, i);
        if (index_among(key, keys, count) < count) continue;
        tr_spelling spelling = nearest_among(key, keys, count);
        phrase quoted, list;
        if (spelling.nearest)
            return tr_json_fail(key, error, "unknown key %s%s", describe(key, &quoted), tr_spelling_hint(&spelling));
        return tr_json_fail(key, error, "unknown key %s; expected %s", describe(key, &quoted),
                            list_names(keys, count, &list));
    }
    return true;
}
