// From lexemes to a graph, in one pass. The first error sticks: from then on the parser sees the end of the file, and
// every function gives something harmless, so none has to ask whether the last has failed.
#ifndef TROUPE_STATESCRIPT_PARSER_H
#define TROUPE_STATESCRIPT_PARSER_H

#include "statescript/graph.h"
#include "statescript/lexemes.h"

/// A name in scope: a variable, a `let` or a parameter, or else a `define`.
typedef struct tr_symbol {
    tr_name name;
    const tr_formula *formula;
    const tr_lexeme *definition; // where a `define` has its name
} tr_symbol;

typedef struct tr_script_source {
    tr_name path;
    char *text;
    tr_lexemes lexemes;
} tr_script_source;

/// A `goto` whose state may be yet to come.
typedef struct tr_open_goto {
    size_t node;
    const tr_lexeme *name;
    bool is_on_client;
} tr_open_goto;

/// Where the parser is among the blocks. Whoever changes it puts it back.
typedef struct tr_surroundings {
    size_t scope;   // the node
    size_t handler; // the nearest `on`, or zero
    size_t first_symbol, first_state;
    int depth;
    bool is_local, is_on_client, is_conditional, is_in_each;
    const tr_lexeme *use; // of the outermost `define` that is being spelled out
} tr_surroundings;

typedef struct tr_parser {
    tr_graph *graph;
    tr_assets *assets;
    const tr_lexeme *at;
    tr_surroundings in;
    int nesting; // of expressions
    size_t lines;
    TR_ARRAY(tr_script_source) sources;
    TR_ARRAY(tr_symbol) symbols;
    TR_ARRAY(tr_open_goto) gotos;
    tr_map keys;
    tr_map spelled_out; // the address of each `define`'s name, once it has been used
    tr_error *error;
    bool failed;
} tr_parser;

// ---- parser.c: lexemes, names and nodes ----

void tr_parser_fail(tr_parser *p, const tr_lexeme *at, const char *format, ...) TR_PRINTF_(3, 4);

/// Fails with "expected WHAT, but found" what is next.
void tr_parser_expected(tr_parser *p, const char *what);

static inline const char *tr_spelled(const tr_lexeme *lexeme) {
    return tr_name_text(lexeme->name);
}

/// Whether it is this word or sign.
bool tr_lexeme_is(const tr_lexeme *lexeme, const char *spelling);

const tr_lexeme *tr_parser_next(tr_parser *p);
bool tr_parser_take(tr_parser *p, const char *spelling);
void tr_parser_expect(tr_parser *p, const char *spelling);
const tr_lexeme *tr_parser_word(tr_parser *p, const char *what);
void tr_parser_end_line(tr_parser *p);

/// Goes to a lexeme that was passed before.
void tr_parser_go_to(tr_parser *p, const tr_lexeme *lexeme);

/// NULL if there is none. It lasts until the next is added.
const tr_symbol *tr_parser_find(const tr_parser *p, tr_name name);
void tr_parser_name(tr_parser *p, const tr_lexeme *name, const tr_formula *formula);

/// A new variable of the instance, which has no symbol yet.
tr_formula *tr_parser_variable(tr_parser *p, const char *name, tr_variable_kind kind);

/// Adds a node for the lexemes from `first` to here, and gives its number.
size_t tr_parser_add(tr_parser *p, const tr_lexeme *first, tr_node node);

/// Such as "a number".
const char *tr_kind_words(tr_variable_kind kind);

// ---- parse_formulas.c ----

const tr_formula *tr_formula_make(tr_parser *p, tr_formula formula);
const tr_formula *tr_formula_number(tr_parser *p, double number);

/// The meaning of a function or an operator for these operands, which end with NULL.
const tr_formula *tr_formula_apply(tr_parser *p, const tr_lexeme *at, const char *name,
                                   const tr_formula *const *operands);

const tr_formula *tr_parse_formula(tr_parser *p);
const tr_formula *tr_parse_formula_of(tr_parser *p, tr_variable_kind kind);
const tr_formula *tr_parse_condition(tr_parser *p);

void tr_parser_check_kind(tr_parser *p, const tr_lexeme *at, const tr_formula *formula, tr_variable_kind kind);

/// Fails unless a line here may assign to it.
void tr_parser_check_place(tr_parser *p, const tr_lexeme *at, const tr_formula *place);

// ---- parse_structs.c ----

/// The struct that the next word names. After a failure, some other.
const tr_type *tr_parse_type(tr_parser *p, bool must_be_component);

/// Follows `.field` and `[index]` to a value, and adds those steps to `path` unless that is NULL.
void tr_parse_spot(tr_parser *p, tr_spot *spot, tr_text *path);

/// The type of the TR_NODE that has this word, or NULL. `spelling` considers all that there are.
const tr_type *tr_parser_node_type(tr_parser *p, const tr_lexeme *word, tr_spelling *spelling);

/// A list of `value`, `field: value` and, if it `has_outputs`, `field: -> variable` or `-> variable`.
tr_argument *tr_parse_arguments(tr_parser *p, const tr_type *type, bool has_outputs);

/// What follows `->`: a place, or the name of a new variable.
const tr_formula *tr_parse_output(tr_parser *p, tr_variable_kind kind);

/// If `value`, which is of the kind of `spot`, names a file there, notes that. Gives the formula to use.
const tr_formula *tr_parser_note_file(tr_parser *p, const tr_lexeme *at, const tr_spot *spot, const tr_formula *value);

// ---- parse_blocks.c ----

/// A colon and then a line, or indented lines, with names and states of their own. `first` starts their header.
void tr_parse_block(tr_parser *p, const tr_lexeme *first);

/// Adds a state and reads its block.
void tr_parse_state_block(tr_parser *p, const tr_lexeme *first, tr_node node);

/// Reads the version, and the lines, of a file that has not been read. `at` names it, unless that is NULL.
void tr_parse_file(tr_parser *p, const char *path, const tr_lexeme *at);

// ---- parse_lines.c ----

void tr_parse_line(tr_parser *p);
bool tr_is_keyword(const char *word);

/// Fails unless a line may start with this word, wherever it stands and whatever `define`s the script has.
void tr_check_first_word(tr_parser *p, const tr_lexeme *first);

// ---- parse_defines.c ----

void tr_parse_define(tr_parser *p, const tr_lexeme *first);

/// Reads the values of a line that uses a `define`, and then that one's block in its place.
void tr_parse_use_of(tr_parser *p, const tr_lexeme *first, const tr_lexeme *definition);

/// Once all is read: checks as much of those that were never used as does not depend on where they might be.
void tr_check_unused_defines(tr_parser *p);

#endif
