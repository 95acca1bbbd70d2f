// Subgraphs. A `define` is kept as lexemes, and its block is read wherever it is used.
#include "statescript/parser.h"

enum { MOST_PARAMETERS = 16 };

// Gives how many there are.
static size_t parse_parameters(tr_parser *p, const tr_lexeme *names[MOST_PARAMETERS]) {
    size_t count = 0;
    if (tr_lexeme_is(p->at, ":")) return 0;
    do names[count++] = tr_parser_word(p, "a parameter's name, with no parentheses, or `:`");
    while (count < MOST_PARAMETERS && tr_parser_take(p, ","));
    return count;
}

// From the first line of a `define` to the first lexeme after its block.
static const tr_lexeme *past_block(const tr_lexeme *at, int indent) {
    while (at->kind < TR_LEXEME_LINE_END) at++;
    at += at->kind == TR_LEXEME_LINE_END;
    while (at->indent > indent && at->kind != TR_LEXEME_FILE_END) at++;
    return at;
}

void tr_parse_define(tr_parser *p, const tr_lexeme *first) {
    const tr_lexeme *names[MOST_PARAMETERS];
    tr_parser_name(p, tr_parser_word(p, "a name"), NULL);
    parse_parameters(p, names);
    tr_parser_expect(p, ":");
    const tr_lexeme *end = past_block(p->at, first->indent);
    if (p->at->kind == TR_LEXEME_LINE_END && end == p->at + 1)
        tr_parser_fail(p, p->at, "expected an indented line after this one");
    tr_parser_go_to(p, end);
}

void tr_parse_use_of(tr_parser *p, const tr_lexeme *first, const tr_lexeme *definition) {
    const tr_formula *values[MOST_PARAMETERS];
    const tr_lexeme *names[MOST_PARAMETERS];
    size_t given = 0;
    while (p->at->kind < TR_LEXEME_LINE_END && given < MOST_PARAMETERS && (!given || tr_parser_take(p, ",")))
        values[given++] = tr_parse_formula(p);
    tr_parser_end_line(p);

    const tr_lexeme *after = p->at;
    const tr_surroundings outer = p->in;
    tr_map_set(&p->spelled_out, (uintptr_t)definition, true);
    tr_parser_go_to(p, definition + 1);
    const size_t count = parse_parameters(p, names);
    if (count != given)
        tr_parser_fail(p, first, "`%s` takes %zu value%s, and has %zu", tr_spelled(first), count, count == 1 ? "" : "s",
                       given);
    const size_t symbols = p->in.first_symbol = p->symbols.count;
    if (!p->in.use) p->in.use = first;
    for (size_t i = 0; i < count && i < given; i++) tr_parser_name(p, names[i], values[i]);
    tr_parse_block(p, definition);
    p->symbols.count = symbols;
    p->in = outer;
    tr_parser_go_to(p, after);
}

// ---- Those that are never used ----

static bool is_define(const tr_lexeme *lexeme) {
    return tr_lexeme_is(lexeme, "define") && lexeme[1].kind == TR_LEXEME_WORD;
}

// A parameter or a variable may have a type's name, but hardly with its capital.
static bool starts_field(const tr_lexeme *lexeme) {
    const char *word = tr_spelled(lexeme);
    return lexeme->kind == TR_LEXEME_WORD && *word >= 'A' && *word <= 'Z' && tr_lexeme_is(lexeme + 1, ".") &&
           !tr_lexeme_is(lexeme - 1, ".") && tr_type_find(word);
}

// Gives the first lexeme after it. `names` has those of all `define`s.
static const tr_lexeme *check_define(tr_parser *p, const tr_lexeme *first, const tr_map *names) {
    const tr_lexeme *colon = first, *end = past_block(first, first->indent);
    while (colon < end && !tr_lexeme_is(colon, ":")) colon++;
    for (const tr_lexeme *at = colon + 1; at < end && !p->failed; at++) {
        const bool starts_line = at == colon + 1 || at[-1].kind == TR_LEXEME_LINE_END;
        if (starts_line && at->kind == TR_LEXEME_WORD && !tr_map_get(names, at->name.hash, NULL))
            tr_check_first_word(p, at);
        if (!starts_field(at)) continue;
        tr_parser_go_to(p, at);
        tr_spot spot = tr_spot_of(tr_parse_type(p, false));
        tr_parse_spot(p, &spot, NULL);
    }
    return end;
}

void tr_check_unused_defines(tr_parser *p) {
    tr_map names = {0};
    for (size_t i = 0; i < p->sources.count && !p->failed; i++)
        for (const tr_lexeme *at = p->sources.at[i].lexemes.at; at->kind != TR_LEXEME_FILE_END; at++)
            if (is_define(at)) tr_map_set(&names, at[1].name.hash, true);
    for (size_t i = 0; i < p->sources.count && !p->failed; i++)
        for (const tr_lexeme *at = p->sources.at[i].lexemes.at; at->kind != TR_LEXEME_FILE_END;)
            at = is_define(at) && !tr_map_get(&p->spelled_out, (uintptr_t)(at + 1), NULL) ? check_define(p, at, &names)
                                                                                          : at + 1;
    tr_map_free(&names);
}
