// Cutting a script into lexemes.
#include "statescript/lexemes.h"

#include "base/text.h"

enum { TAB_WIDTH = 4, LONGEST_WORD = 100 };

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct scanner {
    tr_lexemes *lexemes;
    tr_lexeme next; // has the place
    const char *at;
    tr_text spelling;
    tr_lexeme opening; // the outermost parenthesis that is open
    int open;
    bool in_line;
    tr_error *error;
} scanner;

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

#define fail(s, ...) tr_error_set((s)->error, (s)->next.file, (s)->next.line, (s)->next.column, __VA_ARGS__)

// Moves the place to where the scanner is, on the same line.
static void move_on(scanner *s) {
    s->next.column += (int)tr_utf8_count(s->next.start, (size_t)(s->at - s->next.start));
    s->next.start = s->at;
}

static bool add(scanner *s, tr_lexeme_kind kind) {
    s->next.kind = kind;
    s->next.end = s->at;
    if (!tr_try_intern(tr_text_string(&s->spelling), &s->next.name, s->error)) return fail(s, "%s", s->error->message);
    tr_array_push(s->lexemes, s->next);
    tr_text_truncate(&s->spelling, 0);
    s->in_line = kind < TR_LEXEME_LINE_END;
    return true;
}

static bool add_as_spelled(scanner *s, tr_lexeme_kind kind) {
    if (s->at - s->next.start > LONGEST_WORD) return fail(s, "this is longer than %d letters", LONGEST_WORD);
    tr_text_add_bytes(&s->spelling, s->next.start, (size_t)(s->at - s->next.start));
    return add(s, kind);
}

static bool scan_number(scanner *s) {
    while (tr_is_digit(*s->at) || is_letter(*s->at) || *s->at == '.' ||
           ((*s->at == '-' || *s->at == '+') && (s->at[-1] == 'e' || s->at[-1] == 'E')))
        s->at++;
    const int length = (int)(s->at - s->next.start);
    if (!tr_parse_double(s->next.start, (size_t)length, &s->next.number))
        return fail(s, "%.*s is no number: write one such as 2 or 0.25, with no unit", length, s->next.start);
    return add_as_spelled(s, TR_LEXEME_NUMBER);
}

// Any other backslash stands for itself, as in a path that was typed on Windows.
static bool scan_text(scanner *s) {
    for (s->at++; *s->at != '"'; s->at++) {
        if (!*s->at || *s->at == '\n') return fail(s, "this text has no closing quote");
        s->at += s->at[0] == '\\' && (s->at[1] == '"' || s->at[1] == '\\');
        tr_text_add_char(&s->spelling, *s->at);
    }
    s->at++;
    return add(s, TR_LEXEME_TEXT);
}

static bool refuse(scanner *s) {
    uint32_t character = 0;
    const int length = (int)tr_utf8_decode(s->at, strnlen(s->at, 4), &character);
    const bool is_quote = character == '\'' || (character >= 0x2018 && character <= 0x201e);
    if (character < ' ') return fail(s, "the character U+%04X has no meaning here", character);
    return fail(s, "%.*s has no meaning here%s", length, s->at,
                is_quote                ? ": put text in straight double quotes"
                : strchr("&|!", *s->at) ? ": write and, or, not"
                : strchr("{};", *s->at) ? ": a block is a colon and indented lines"
                                        : "");
}

static bool scan_sign(scanner *s) {
    const char c = s->at[0];
    if (c == '/' && s->at[1] == '/') return fail(s, "a comment starts with #");
    const bool is_pair = (s->at[1] == '=' && strchr("+-*/<>=!", c)) || (c == '-' && s->at[1] == '>');
    if (!is_pair && !strchr("+-*/%<>=()[],.:", c)) return refuse(s);
    if (c == '(' && s->open++ == 0) s->opening = s->next;
    if (c == ')' && s->open > 0) s->open--;
    s->at += 1 + is_pair;
    return add_as_spelled(s, TR_LEXEME_SIGN);
}

static bool scan_lexeme(scanner *s) {
    if (*s->at == '"') return scan_text(s);
    if (tr_is_digit(s->at[0]) || (s->at[0] == '.' && tr_is_digit(s->at[1]))) return scan_number(s);
    if (!is_letter(*s->at)) return scan_sign(s);
    while (is_letter(*s->at) || tr_is_digit(*s->at)) s->at++;
    return add_as_spelled(s, TR_LEXEME_WORD);
}

// Gives their width.
static int skip_blanks(scanner *s) {
    for (int width = 0;; s->at++) {
        if (*s->at == ' ')
            width++;
        else if (*s->at == '\t')
            width += TAB_WIDTH - width % TAB_WIDTH;
        else if (strncmp(s->at, NO_BREAK_SPACE, 2) == 0)
            width++, s->at++;
        else
            return width;
    }
}

static bool scan_line(scanner *s) {
    const int indent = skip_blanks(s);
    if (!s->in_line) s->next.indent = indent;
    for (move_on(s); *s->at && *s->at != '\n' && *s->at != '#'; move_on(s)) {
        if (!scan_lexeme(s)) return false;
        skip_blanks(s);
    }
    const bool goes_on = s->open > 0 || (s->in_line && *s->lexemes->at[s->lexemes->count - 1].start == ',');
    if (s->in_line && !goes_on && !add(s, TR_LEXEME_LINE_END)) return false;
    s->at += strcspn(s->at, "\n");
    if (!*s->at) return true;
    s->next.start = ++s->at;
    s->next.line++;
    s->next.column = 1;
    return true;
}

bool tr_lexemes_read(tr_lexemes *lexemes, const char *source, const char *file, tr_error *error) {
    scanner s = {lexemes, {.start = source, .file = file, .line = 1, .column = 1}, source, .error = error};
    bool ok = true;
    while (ok && *s.at) ok = scan_line(&s);
    if (ok && s.open > 0) s.next = s.opening, ok = fail(&s, "this parenthesis is never closed");
    s.next.indent = -1;
    ok = ok && (!s.in_line || add(&s, TR_LEXEME_LINE_END)) && add(&s, TR_LEXEME_FILE_END);
    tr_text_free(&s.spelling);
    return ok;
}
