// The dictionary, and mutations by tokens and by pieces.
#include "mutate.h"

#include <troupe/type.h>

#include <ctype.h>

enum { LONGEST_WORD = 28, MOST_SPANS = 4096, DEEPEST = 64 };

// ---- The dictionary ----

static TR_ARRAY(const char *) words;

static void learn(const char *word, size_t size) {
    for (size_t i = 0; i < words.count; i++)
        if (strncmp(words.at[i], word, size) == 0 && !words.at[i][size]) return;
    tr_array_push(&words, test_format("%.*s", (int)size, word));
}

static void learn_strings(const char *source) {
    for (const char *at = source; (at = strchr(at, '"')); at++) {
        const size_t size = strcspn(at + 1, "\"\\% \n");
        if (at[1 + size] != '"') continue;
        const bool header = size > 2 && strncmp(at + size - 1, ".h", 2) == 0;
        if (size <= LONGEST_WORD && !header) learn(at + 1, size);
        at += 1 + size;
    }
}

void fuzz_learn_words(const char *patterns) {
    learn("a\\u0000", strlen("a\\u0000"));
    for (char **path = fuzz_find(patterns); *path; path++) learn_strings(test_read_text(*path));
    for (size_t i = 0; strstr(patterns, "src/scene") && i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        learn(type->name, strlen(type->name));
        for (size_t j = 0; j < type->field_count; j++) learn(type->fields[j].name, strlen(type->fields[j].name));
        for (size_t j = 0; j < type->member_count; j++) learn(type->members[j].name, strlen(type->members[j].name));
    }
}

// ---- Spans ----

typedef enum span_kind {
    NO_SPAN,
    NUMBER = 1,
    STRING = 2,
    WORD = 4,
    GROUP = 8,
    MEMBER = 16, // "key": value, or key="value"
    LINE = 32,
    VALUE = NUMBER | STRING | WORD | GROUP,
} span_kind;

typedef struct span {
    size_t start, end;
    span_kind kind;
} span;

typedef struct spans {
    const unsigned char *text;
    span at[MOST_SPANS];
    size_t count;
} spans;

// Of one depth of brackets.
typedef struct level {
    size_t start, last_value, key;
    bool has_key;
} level;

static void add_span(spans *found, size_t start, size_t end, span_kind kind) {
    if (found->count < MOST_SPANS) found->at[found->count++] = (span){start, end, kind};
}

static void add_value(spans *found, level *within, size_t start, size_t end, span_kind kind) {
    add_span(found, start, end, kind);
    if (within->has_key) add_span(found, within->key, end, MEMBER);
    within->has_key = false;
    within->last_value = start;
}

static size_t token_end(const tr_bytes *text, size_t at) {
    const bool quoted = text->at[at++] == '"';
    for (; at < text->count; at++) {
        const int c = text->at[at];
        if (quoted && c == '"') return at + 1;
        if (quoted ? c == '\n' : !isalnum(c) && c != '_' && c != '.') break;
    }
    return at;
}

static void find_spans(const tr_bytes *text, spans *found) {
    level levels[DEEPEST] = {{0}}, *top = levels;
    found->text = text->at;
    found->count = 0;
    for (size_t at = 0, end, line = 0; at < text->count; at = end) {
        const int c = text->at[at];
        end = at + 1;
        if (c == '"' || c == '-' || isalnum(c)) {
            end = token_end(text, at);
            const bool digits = isdigit(text->at[at + (c == '"' && end > at + 2)]) || c == '-';
            if (c == '"' && digits) add_span(found, at + 1, end - 1, NUMBER); // as XML has them
            add_value(found, top, at, end, c == '"' ? STRING : digits ? NUMBER : WORD);
        } else if (c == ':' || c == '=') {
            top->key = top->last_value;
            top->has_key = true;
        } else if ((c == '{' || c == '[' || c == '(') && top + 1 < levels + DEEPEST) {
            *++top = (level){.start = at, .last_value = at};
        } else if ((c == '}' || c == ']' || c == ')') && top > levels) {
            top--;
            add_value(found, top, top[1].start, end, GROUP);
        } else if (c == '\n') {
            add_span(found, line, end, LINE);
            line = end;
        }
    }
}

// ---- Changing ----

#define PICK(random, array) (array)[test_random_below(random, TR_COUNT(array))]

// An empty one if there is none of those kinds.
static span pick_span(const spans *found, unsigned kinds, test_random *random) {
    for (int tries = 0; tries < 64 && found->count; tries++) {
        const span picked = found->at[test_random_below(random, (uint32_t)found->count)];
        if (picked.kind & kinds) return picked;
    }
    return (span){0};
}

static void add_copy(tr_text *out, const spans *found, unsigned kinds, test_random *random) {
    const span picked = pick_span(found, kinds, random);
    if (picked.kind) tr_text_add_bytes(out, found->text + picked.start, picked.end - picked.start);
}

static const char *pick_word(test_random *random) {
    return words.at[test_random_below(random, (uint32_t)words.count)];
}

static const char *pick_number(test_random *random) {
    // clang-format off
    static const char *const numbers[] = {
        "0", "1", "2", "3", "7", "-1", "-0.0", "0.5", "-2.5", "64", "255", "256", "1000", "4096", "65535", "65536",
        "1000000", "16777217", "2147483647", "-2147483648", "2147483649", "4294967295", "4294967296",
        "9223372036854775807", "-9223372036854775808", "1e-7", "1e-45", "1e10", "1e20", "3e38", "-3e38", "1e300",
    };
    // clang-format on
    return PICK(random, numbers);
}

static void add_any_value(tr_text *out, const spans *donor, test_random *random) {
    static const char *const plain[] = {"null", "true", "false", "[]", "{}", "\"\"", "[0, 0]", "[1, 2, 3]", "[{}]"};
    switch (test_random_below(random, 4)) {
    case 0: tr_text_add(out, PICK(random, plain)); break;
    case 1: tr_text_add(out, pick_number(random)); break;
    case 2: tr_text_printf(out, "\"%s\"", pick_word(random)); break;
    default: add_copy(out, donor, VALUE, random);
    }
}

static void add_like(tr_text *out, span_kind kind, const spans *donor, test_random *random) {
    if (kind == NUMBER)
        tr_text_add(out, pick_number(random));
    else if (kind == GROUP || test_random_below(random, 2))
        add_copy(out, donor, kind, random);
    else
        tr_text_printf(out, kind == STRING ? "\"%s\"" : "%s", pick_word(random));
}

static void replace(tr_bytes *input, size_t start, size_t end, const void *bytes, size_t size) {
    tr_bytes changed = {0};
    tr_bytes_add(&changed, input->at, start);
    tr_bytes_add(&changed, bytes, size);
    tr_bytes_add(&changed, input->at + end, input->count - end);
    tr_array_free(input);
    *input = changed;
}

// Puts another member, item or line before `old`.
static void add_neighbour(tr_text *out, const spans *own, span old, const spans *donor, test_random *random) {
    const bool attribute = old.kind == MEMBER && own->text[old.start] != '"';
    if (old.kind == MEMBER && test_random_below(random, 2)) {
        tr_text_printf(out, attribute ? "%s=\"" : "\"%s\": ", pick_word(random));
        if (attribute)
            tr_text_printf(out, "%s\"", test_random_below(random, 2) ? pick_word(random) : pick_number(random));
        else
            add_any_value(out, donor, random);
    } else if (test_random_below(random, 3)) {
        add_copy(out, donor, old.kind, random);
    } else {
        tr_text_add_bytes(out, own->text + old.start, old.end - old.start);
    }
    tr_text_add(out, old.kind == LINE ? "" : attribute ? " " : ", ");
}

void fuzz_mutate_text(tr_bytes *input, const tr_bytes *donor, test_random *random) {
    static const unsigned whole[] = {MEMBER, MEMBER, GROUP, LINE, LINE};
    static spans own, other;
    find_spans(input, &own);
    find_spans(donor, &other);
    const uint32_t roll = test_random_below(random, 10);
    span old = pick_span(&own, roll < 2 ? NUMBER : roll < 6 ? VALUE : PICK(random, whole), random);
    if (!old.kind) return;
    tr_text fresh = {0};
    if (roll < 5) {
        add_like(&fresh, old.kind, &other, random);
    } else if (roll < 6) {
        add_any_value(&fresh, &other, random);
    } else if (roll < 9) {
        add_neighbour(&fresh, &own, old, &other, random);
        old.end = old.start;
    } else if (old.end < input->count && input->at[old.end] == ',') {
        old.end++;
    }
    replace(input, old.start, old.end, fresh.at, fresh.count);
    tr_text_free(&fresh);
}

// With the break after it, if it has one.
static span pick_piece(const tr_bytes *input, test_random *random) {
    span picked = {0};
    tr_reader rest = {input->at, input->count, false}, piece;
    for (uint32_t seen = 1; fuzz_next_piece(&rest, &piece); seen++)
        if (test_random_below(random, seen) == 0)
            picked = (span){.start = (size_t)(piece.at - input->at), .end = input->count - rest.left};
    return picked;
}

void fuzz_mutate_pieces(tr_bytes *input, const tr_bytes *donor, test_random *random) {
    const span old = pick_piece(input, random), fresh = pick_piece(donor, random);
    if (!old.end || !fresh.end) return;
    const uint32_t roll = test_random_below(random, 4);
    replace(input, old.start, roll < 2 ? old.end : old.start, donor->at + fresh.start,
            roll ? fresh.end - fresh.start : 0);
}
