// The JSON grammar. One loop, with the open arrays and objects on a stack of its own, so depth costs no C stack.
//
// Each step takes the place in the text and gives the place after what it read, or NULL once it has set the error. The
// zero bytes after the text stop every scan, and let it look at eight bytes at a time.
#include "reflect/json_document.h"

#include "base/decimal.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    FEW_KEYS = 12,
    LONGEST_QUOTE = 32,
    LONGEST_RUN = 64, // of keys and values that are read at once
    MOST_DIGITS = 19, // that always fit in 64 bits
};

typedef struct key {
    const char *text;
    size_t size;
    uint32_t offset;
} key;

typedef struct parser {
    tr_json_document *document;
    const char *text, *end;
    bool strict;
    bool has_zero; // some string has had \u0000
    size_t most_depth;
    tr_error *error;
    // Each open array or object, followed by what it holds so far. Closing one moves that into the document, so that
    // the items of each lie side by side there.
    TR_ARRAY(tr_json_node) pending;
    TR_ARRAY(uint32_t) open; // indices into `pending`
    char closer;             // of the innermost open one, or zero
    TR_ARRAY(key) keys;      // scratch, for finding a key that comes twice
} parser;

// ---- Errors ----

TR_COLD_ TR_PRINTF_(3, 4) static const char *fail(parser *p, const char *at, const char *format, ...) {
    char cause[sizeof p->error->message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tr_json_place place = tr_json_place_at(p->document, (size_t)(at - p->text));
    tr_error_set(p->error, place.file, place.line, place.column, "%s", cause);
    return NULL;
}

TR_COLD_ static const char *out_of_memory(parser *p, const char *at) {
    return fail(p, at, "out of memory while reading the file");
}

static bool is_in_word(char c) {
    return tr_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static const char *advice_for(uint32_t c) {
    if (c == '\'' || c == '`' || (c >= 0x2018 && c <= 0x201f)) return "; text goes in straight double quotes";
    if (c == '/' || c == '#') return "; comments start with // or /*, and strict JSON has none";
    if (c == 0xa0 || c == 0x3000 || (c >= 0x2000 && c <= 0x200b) || c == 0xfeff) return "; it is not a plain space";
    if (c > 0xff00 && c < 0xff5f) return "; it is a full-width character";
    return "";
}

TR_COLD_ static const char *unexpected(parser *p, const char *at, const char *wanted) {
    if (at == p->end && p->open.count > 0) {
        tr_json_place start = tr_json_place_at(p->document, p->pending.at[p->open.at[p->open.count - 1]].offset);
        return fail(p, at, "the file ends before the '%c' that closes the %s from line %d", p->closer,
                    p->closer == '}' ? "object" : "array", start.line);
    }
    if (at == p->end) return fail(p, at, "expected %s, but the file %s", wanted, at == p->text ? "is empty" : "ends");
    int length = 0;
    while (length < LONGEST_QUOTE && is_in_word(at[length])) length++;
    if (length > 0) return fail(p, at, "expected %s, found %.*s", wanted, length, at);
    if (tr_text_starts_with(at, "```")) return fail(p, at, "this ``` is Markdown, not JSON: remove the line");
    uint32_t c = 0;
    length = (int)tr_utf8_decode(at, (size_t)(p->end - at), &c);
    if (c < 0x20 || c == 0x7f) return fail(p, at, "expected %s, found the control character U+%04X", wanted, (int)c);
    if (c < 0x80) return fail(p, at, "expected %s, found '%c'%s", wanted, *at, advice_for(c));
    return fail(p, at, "expected %s, found '%.*s' (U+%04X)%s", wanted, length, at, (int)c, advice_for(c));
}

// ---- Space and single values ----

static const char *skip_comment(parser *p, const char *at) {
    p->document->has_comments = true;
    if (at[1] == '/') return at + strcspn(at, "\n");
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : fail(p, at, "this comment is never closed with */");
}

#define EACH_BYTE(c) (UINT64_C(0x0101010101010101) * (c))

// The next eight bytes, with the first as the lowest.
static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

// How many of a word's bytes come before the first that is not zero.
static inline size_t leading_bytes(uint64_t word) {
    return word ? (size_t)__builtin_ctzll(word) / 8 : 8;
}

static inline const char *skip_indent(const char *at) {
    while (word_at(at) == EACH_BYTE(' ')) at += 8;
    return at + leading_bytes(word_at(at) ^ EACH_BYTE(' '));
}

static const char *skip_some_space(parser *p, const char *at) {
    while (at) {
        if (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
            at = skip_indent(at + 1);
        } else if (*at == '/' && !p->strict && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(p, at);
        } else {
            break;
        }
    }
    return at;
}

static inline const char *skip_space(parser *p, const char *at) {
    if (*at == ' ')
        at++;
    else if (*at == '\n')
        at = skip_indent(at + 1);
    return (unsigned char)*at > ' ' && *at != '/' ? at : skip_some_space(p, at);
}

// Adds the value that runs from `start` to `end`.
static inline const char *add(parser *p, const char *start, const char *end, size_t payload) {
    tr_json_node node = {(uint32_t)(start - p->text), (uint32_t)payload};
    return tr_array_try_push(&p->pending, node) ? end : out_of_memory(p, start);
}

static const char *skip_digits(parser *p, const char *at) {
    if (!tr_is_digit(*at)) return unexpected(p, at, "a digit");
    while (tr_is_digit(*at)) at++;
    return at;
}

// The number that eight digits spell, each given as its value. Each step joins every two parts of the word.
static inline uint64_t join_digits(uint64_t word) {
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return (word * 10000 + (word >> 32)) & 0xffffffff;
}

// Appends a run of digits to `value`, which may wrap round. It takes them eight at a time, with no branch on how many
// they are, since that cannot be foreseen.
static inline const char *gather_digits(const char *at, uint64_t *value) {
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    do {
        const uint64_t word = word_at(at) ^ EACH_BYTE('0');
        const size_t count = leading_bytes(((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80));
        if (count == 0) break;
        *value = *value * scales[count] + join_digits(word << (64 - 8 * count));
        at += count;
    } while (tr_is_digit(*at));
    return at;
}

static inline uint32_t float_payload(uint64_t digits, ptrdiff_t decimals) {
    float size;
    uint32_t bits;
    if (!tr_decimal_to_float(digits, -decimals, &size)) return TR_JSON_SPELLED;
    memcpy(&bits, &size, sizeof bits);
    return TR_JSON_CODED + bits;
}

__attribute__((always_inline)) static inline const char *scan_number(parser *p, const char *start, uint32_t *payload) {
    const char *digits = start + (*start == '-');
    const bool is_one_digit = tr_is_digit(digits[0]) && !tr_is_digit(digits[1]);
    uint64_t value = is_one_digit ? (uint64_t)(digits[0] - '0') : 0;
    const char *point = is_one_digit ? digits + 1 : gather_digits(digits, &value), *at = point;
    if (at == digits) return unexpected(p, at, "a digit");
    if ((*digits == '0') & (at - digits > 1)) return fail(p, start, "a number cannot start with an extra 0");
    if (*point == '.' && (at = gather_digits(point + 1, &value)) == point + 1) return unexpected(p, at, "a digit");
    *payload = TR_JSON_SPELLED;
    if ((*at | 0x20) == 'e') return skip_digits(p, at + 1 + (at[1] == '-' || at[1] == '+'));
    if (at - digits > MOST_DIGITS) return at;
    if (at == point && digits == start && value < TR_JSON_CODED)
        *payload = (uint32_t)value;
    else
        *payload = float_payload(value, at == point ? 0 : at - point - 1);
    return at;
}

static bool starts_number(char c) {
    return tr_is_digit(c) || c == '-';
}

static inline const char *read_number(parser *p, const char *start) {
    uint32_t payload = 0;
    const char *end = scan_number(p, start, &payload);
    return end ? add(p, start, end, payload) : NULL;
}

static const char *read_word(parser *p, const char *start) {
    static const char *const words[] = {"true", "false", "null"};
    size_t length = 0;
    while (length < LONGEST_QUOTE && is_in_word(start[length])) length++;
    if (length == 0) return unexpected(p, start, "a value");
    for (size_t i = 0; i < TR_COUNT(words); i++)
        if (length == strlen(words[i]) && memcmp(start, words[i], length) == 0) return add(p, start, start + length, 0);

    char word[LONGEST_QUOTE + 1] = "";
    memcpy(word, start, length);
    tr_spelling spelling = {.word = word};
    for (size_t i = 0; i < TR_COUNT(words); i++) tr_spelling_consider(&spelling, words[i]);
    if (spelling.nearest) return fail(p, start, "expected a value, found %s; did you mean %s?", word, spelling.nearest);
    bool is_special = strcmp(word, "NaN") == 0 || strcmp(word, "Infinity") == 0;
    return fail(p, start, "expected a value, found %s%s", word,
                is_special ? ", which JSON cannot hold" : "; text goes in double quotes");
}

// ---- Strings ----

static bool read_hex4(const char *at, uint32_t *value) {
    *value = 0;
    for (int i = 0; i < 4; i++) {
        int letter = at[i] | 0x20;
        if (!tr_is_digit(at[i]) && (letter < 'a' || letter > 'f')) return false;
        *value = *value << 4 | (uint32_t)(tr_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return true;
}

static const char *read_escape(parser *p, const char *at, uint32_t *c) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter) {
        *c = (unsigned char)meanings[letter - letters];
        return at + 2;
    }
    if (at[1] != 'u' || !read_hex4(at + 2, c))
        return fail(p, at, "this backslash starts no escape; for a backslash write \\\\, or in a path /");
    if (*c < 0xd800 || *c >= 0xe000) return at + 6;
    uint32_t low;
    if (*c >= 0xdc00 || at[6] != '\\' || at[7] != 'u' || !read_hex4(at + 8, &low) || low >> 10 != 0xdc00 >> 10)
        return fail(p, at, "%.6s is half of a character: its other half is missing", at);
    *c = 0x10000 + ((*c & 0x3ff) << 10 | (low & 0x3ff));
    return at + 12;
}

// The first quote, backslash or control character.
static inline const char *skip_plain_text(const char *at) {
    for (;; at += 8) {
        const uint64_t word = word_at(at), ones = EACH_BYTE(1);
        // The lowest byte that a subtraction borrows from is the first that is below the number taken away.
        uint64_t found = ((word ^ EACH_BYTE('"')) - ones) | ((word ^ EACH_BYTE('\\')) - ones) | (word - EACH_BYTE(' '));
        found &= ~word & EACH_BYTE(0x80);
        if (found) return at + leading_bytes(found);
    }
}

static const char *read_escaped_string(parser *p, const char *start) {
    tr_json_document *document = p->document;
    if (!tr_array_try_add(&document->strings, sizeof(uint32_t))) return out_of_memory(p, start);
    const size_t first = document->strings.count;
    for (const char *at = start + 1; at;) {
        const char *stop = skip_plain_text(at);
        size_t run = (size_t)(stop - at);
        if (!tr_array_try_reserve(&document->strings, document->strings.count + run + 4)) return out_of_memory(p, at);
        memcpy(document->strings.at + document->strings.count, at, run);
        document->strings.count += run;
        uint32_t c = (unsigned char)*stop;
        if (c == '"') {
            uint32_t length = (uint32_t)(document->strings.count - first);
            memcpy(document->strings.at + first - sizeof length, &length, sizeof length);
            document->strings.at[document->strings.count++] = '\0';
            return add(p, start, stop + 1, TR_JSON_CODED + first);
        }
        if (c == '\n' || stop == p->end) return fail(p, start, "this string has no closing quote on its line");
        if (c == '\\')
            at = read_escape(p, stop, &c);
        else if (c == '\t' && !p->strict)
            at = stop + 1;
        else
            return fail(p, stop, "a string cannot hold this control character; write \\u%04x", (int)c);
        p->has_zero |= c == 0;
        if (at) document->strings.count += tr_utf8_encode(c, document->strings.at + document->strings.count);
    }
    return NULL;
}

static inline const char *read_string(parser *p, const char *start) {
    const char *stop = skip_plain_text(start + 1);
    if (TR_UNLIKELY_(*stop != '"')) return read_escaped_string(p, start);
    p->document->text[stop - p->text] = '\0';
    return add(p, start, stop + 1, (size_t)(stop - start - 1));
}

// ---- Arrays and objects ----

static bool same_key(const key *a, const key *b) {
    return a->size == b->size && a->text[0] == b->text[0] && memcmp(a->text, b->text, a->size) == 0;
}

static int compare_keys(const void *left, const void *right) {
    const key *a = left, *b = right;
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    int order = memcmp(a->text, b->text, a->size);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

// Keys with different bits differ.
static inline uint64_t key_bit(const char *text, size_t size) {
    return UINT64_C(1) << (size ? ((unsigned char)text[0] * 2U + (unsigned char)text[size - 1] + 7 * size) % 64 : 0);
}

// Whether the keys differ in their lengths or their ends, as those of a small object nearly always do.
static inline bool keys_clearly_differ(const parser *p, const tr_json_node *members, size_t count) {
    uint64_t seen = 0;
    for (size_t i = 0, size; i < count; i++) {
        const char *text = tr_json_node_text(p->document, members[2 * i], &size);
        const uint64_t bit = key_bit(text, size);
        if (seen & bit) return false;
        seen |= bit;
    }
    return true;
}

// Keys are looked up and written as C strings, so one with a zero would pass for another.
static const char *check_zeros(parser *p, const char *at, const tr_json_node *members, size_t count) {
    for (size_t i = 0, size; i < count; i++) {
        const char *text = tr_json_node_text(p->document, members[2 * i], &size);
        if (memchr(text, 0, size)) return fail(p, p->text + members[2 * i].offset, "a key cannot hold \\u0000");
    }
    return at;
}

static const char *check_keys(parser *p, const char *at, const tr_json_node *members, size_t count) {
    if (p->has_zero && !check_zeros(p, at, members, count)) return NULL;
    if (keys_clearly_differ(p, members, count)) return at;
    if (!tr_array_try_reserve(&p->keys, count)) return out_of_memory(p, at);
    key *keys = p->keys.at;
    for (size_t i = 0; i < count; i++) {
        keys[i].text = tr_json_node_text(p->document, members[2 * i], &keys[i].size);
        keys[i].offset = members[2 * i].offset;
    }
    bool sorted = count > FEW_KEYS;
    if (sorted) qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++)
        for (size_t j = sorted ? i - 1 : 0; j < i; j++)
            if (same_key(&keys[i], &keys[j]))
                return fail(p, p->text + keys[i].offset, "duplicate key \"%s\": this object already has it on line %d",
                            keys[i].text, tr_json_place_at(p->document, keys[j].offset).line);
    return at;
}

static char closer_of(char opener) {
    return opener == '{' ? '}' : ']';
}

// Tiles and vectors are most of what games load, so an array of nothing but numbers goes straight into the document.
// For any other array this leaves the document as it was, and gives `start`.
static const char *read_numbers(parser *p, const char *start) {
    __auto_type nodes = &p->document->nodes;
    const size_t header = nodes->count;
    if (!tr_array_try_push(nodes, (tr_json_node){(uint32_t)(start - p->text), 0})) return out_of_memory(p, start);
    const char *at = start;
    do {
        if (!(at = skip_space(p, at + 1))) return NULL;
        if (!starts_number(*at)) break;
        tr_json_node number = {(uint32_t)(at - p->text), 0};
        if (!(at = scan_number(p, at, &number.payload)) || !(at = skip_space(p, at))) return NULL;
        if (!tr_array_try_push(nodes, number)) return out_of_memory(p, at);
        if (*at == ']') {
            nodes->at[header].payload = (uint32_t)(nodes->count - header - 1);
            return add(p, start, at + 1, header);
        }
    } while (*at == ',');
    nodes->count = header;
    return start;
}

static const char *open_container(parser *p, const char *at) {
    if (p->open.count == p->most_depth)
        return fail(p, at, "arrays and objects are nested deeper than the limit of %d", TR_JSON_MAX_DEPTH);
    const char *after = *at == '[' ? read_numbers(p, at) : at;
    if (after != at) return after;
    if (!tr_array_try_push(&p->open, (uint32_t)p->pending.count)) return out_of_memory(p, at);
    p->closer = closer_of(*at);
    return add(p, at, at + 1, 0);
}

static const char *close_container(parser *p, const char *at) {
    size_t index = tr_array_pop(&p->open), held = p->pending.count - index - 1;
    tr_json_node *container = &p->pending.at[index];
    size_t count = *at == '}' ? held / 2 : held;
    if (*at == '}' && !p->strict && (count > 1 || p->has_zero) && !check_keys(p, at, container + 1, count)) return NULL;
    container->payload = (uint32_t)p->document->nodes.count;
    tr_json_node *moved = tr_array_try_add(&p->document->nodes, held + 1);
    if (!moved) return out_of_memory(p, at);
    moved[0] = (tr_json_node){container->offset, (uint32_t)count};
    memcpy(moved + 1, container + 1, held * sizeof *moved);
    p->pending.count = index + 1;
    p->closer = '\0';
    if (p->open.count > 0) p->closer = closer_of(p->text[p->pending.at[p->open.at[p->open.count - 1]].offset]);
    return at + 1;
}

static inline const char *read_key(parser *p, const char *at) {
    if (*at != '"') return unexpected(p, at, "a key in double quotes");
    at = read_string(p, at);
    if (at) at = skip_space(p, at);
    if (!at) return NULL;
    return *at == ':' ? skip_space(p, at + 1) : unexpected(p, at, "':' after the key");
}

// Members as a writer spells them, `"key": 1, "key": "text"`, are most of a scene. This adds a run of them at `*nodes`,
// which has room for LONGEST_RUN, and gives the end of the last value; or `start`, if the first needs the general way.
__attribute__((always_inline)) static inline const char *scan_plain_members(parser *p, const char *start,
                                                                            tr_json_node **nodes, uint64_t *repeats) {
    char *const text = p->document->text;
    tr_json_node *out = *nodes;
    const char *end = start;
    uint64_t seen = 0;
    for (const char *at = start; *at == '"' && out < *nodes + LONGEST_RUN; at = end + 2) {
        const char *key_end = skip_plain_text(at + 1), *value = key_end + 3;
        if ((word_at(key_end) & 0xffffff) != ('"' | ':' << 8 | ' ' << 16)) break;
        uint32_t payload = 0;
        if (starts_number(*value)) {
            if (!(end = scan_number(p, value, &payload))) return NULL;
        } else {
            const char *quote = *value == '"' ? skip_plain_text(value + 1) : value;
            if (*quote != '"') break;
            text[quote - text] = '\0';
            payload = (uint32_t)(quote - value - 1);
            end = quote + 1;
        }
        const size_t size = (size_t)(key_end - at - 1);
        *repeats |= seen & key_bit(at + 1, size);
        seen |= key_bit(at + 1, size);
        text[key_end - text] = '\0';
        *out++ = (tr_json_node){(uint32_t)(at - text), (uint32_t)size};
        *out++ = (tr_json_node){(uint32_t)(value - text), payload};
        if (end[0] != ',' || end[1] != ' ') break;
    }
    *nodes = out;
    return end;
}

static inline const char *read_plain_members(parser *p, const char *start) {
    if (!tr_array_try_reserve(&p->pending, p->pending.count + LONGEST_RUN)) return out_of_memory(p, start);
    tr_json_node *out = p->pending.at + p->pending.count;
    const char *end = scan_plain_members(p, start, &out, &(uint64_t){0});
    p->pending.count = (size_t)(out - p->pending.at);
    return end;
}

// An object of nothing but plain members goes straight into the document. Any other is opened, with those that it
// starts with.
__attribute__((noinline)) static const char *read_row(parser *p, const char *start) {
    __auto_type nodes = &p->document->nodes;
    const size_t header = nodes->count;
    if (!tr_array_try_reserve(nodes, header + 1 + LONGEST_RUN)) return out_of_memory(p, start);
    tr_json_node *const first = nodes->at + header + 1, *out = first;
    uint64_t repeats = 0;
    const char *end = scan_plain_members(p, start + 1, &out, &repeats);
    const size_t held = (size_t)(out - first);
    if (!end) return NULL;
    if (*end == '}') {
        if (repeats && !p->strict && !check_keys(p, end, first, held / 2)) return NULL;
        first[-1] = (tr_json_node){(uint32_t)(start - p->text), (uint32_t)(held / 2)};
        nodes->count += 1 + held;
        return add(p, start, end + 1, header);
    }
    if (!open_container(p, start)) return NULL;
    tr_json_node *moved = tr_array_try_add(&p->pending, held);
    if (!moved) return out_of_memory(p, start);
    memcpy(moved, first, held * sizeof *moved);
    return end;
}

// Goes from the end of a value, or from an opening bracket, to the next item or member, closing whatever ends on the
// way. Once the outermost value is closed, it stops after the space that follows.
static inline const char *find_next(parser *p, const char *at, bool just_opened) {
    for (; at && (at = skip_space(p, at)) && p->closer; at = close_container(p, at), just_opened = false) {
        if (*at == p->closer) continue;
        if (just_opened) break;
        if (*at != ',') return unexpected(p, at, p->closer == '}' ? "',' or '}'" : "',' or ']'");
        const char *comma = at;
        at = skip_space(p, comma + 1);
        if (!at || *at != p->closer) break;
        if (p->strict) return fail(p, comma, "strict JSON has no comma before '%c'", p->closer);
    }
    return at;
}

static const char *read_all(parser *p) {
    const char *at = skip_space(p, p->text);
    while (at) {
        if (*at == '{' && at[1] == '"' && p->open.count < p->most_depth)
            at = read_row(p, at);
        else if (*at == '"')
            at = read_string(p, at);
        else if (starts_number(*at))
            at = read_number(p, at);
        else if (*at == '{' || *at == '[')
            at = open_container(p, at);
        else
            at = read_word(p, at);
        for (const char *key = NULL; at != key; at = read_plain_members(p, key = at)) {
            at = find_next(p, at, at && (at[-1] == '{' || at[-1] == '['));
            if (!at || p->closer != '}') break;
        }
        if (at && !p->closer) return at == p->end ? at : unexpected(p, at, "nothing after the outermost value");
        if (at && p->closer == '}') at = read_key(p, at);
    }
    return NULL;
}

bool tr_json_build(tr_json_document *document, bool strict, size_t most_depth, tr_error *error) {
    parser p = {
        .document = document, .text = document->text, .strict = strict, .most_depth = most_depth, .error = error};
    p.end = p.text + document->size;
    // A value or a key for every six bytes is more than most files have, and what is not used is never touched.
    if (tr_array_try_reserve(&document->nodes, document->size / 6))
        tr_will_fill(document->nodes.at, document->nodes.capacity * sizeof *document->nodes.at);
    // Text that is not strict was checked as it was decoded.
    size_t valid = strict ? tr_utf8_valid_length(p.text, document->size) : document->size;
    const char *end = valid == document->size ? read_all(&p) : fail(&p, p.text + valid, "this is not UTF-8");
    if (end && !tr_array_try_push(&document->nodes, p.pending.at[0])) end = out_of_memory(&p, end);
    tr_array_free(&p.pending);
    tr_array_free(&p.open);
    tr_array_free(&p.keys);
    return end != NULL;
}
