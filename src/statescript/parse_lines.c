// Reading each kind of line. Its first word has been taken, and is `first`.
#include "statescript/parser.h"

#include "reflect/record.h"

static void add_line(tr_parser *p, const tr_lexeme *first, tr_node node) {
    tr_parser_add(p, first, node);
    tr_parser_end_line(p);
}

static bool ends_header(const tr_parser *p) {
    return p->at->kind >= TR_LEXEME_LINE_END || tr_lexeme_is(p->at, ":");
}

static void refuse_on_client(tr_parser *p, const tr_lexeme *first) {
    if (p->in.is_on_client)
        tr_parser_fail(p, first, "`%s` cannot be in a client block, since the server would undo it", tr_spelled(first));
}

// ---- Names ----

static void parse_declaration(tr_parser *p, const tr_lexeme *first) {
    const bool is_public = tr_lexeme_is(first, "public"), is_shared = is_public || tr_lexeme_is(first, "shared");
    const bool is_timer = tr_lexeme_is(first, "timer") || (is_shared && tr_parser_take(p, "timer"));
    const tr_lexeme *name = tr_parser_word(p, "a name");
    if (is_shared && p->in.scope) tr_parser_fail(p, first, "a %s variable is declared in no state", tr_spelled(first));
    const tr_formula *value = !tr_parser_take(p, "=") ? tr_formula_number(p, 0)
                              : is_timer              ? tr_parse_formula_of(p, TR_VARIABLE_NUMBER)
                                                      : tr_parse_formula(p);
    const tr_formula shared = {TR_FORM_SHARED, value->kind, .name = name->name, .is_timer = is_timer,
                               .is_public = is_public};
    const tr_formula *place = is_shared
                                  ? tr_formula_make(p, shared)
                                  : tr_parser_variable(p, tr_spelled(name), is_timer ? TR_VARIABLE_TIMER : value->kind);
    tr_parser_name(p, name, place);
    add_line(p, first, (tr_node){TR_VERB_DECLARE, .is_once = !p->in.scope, .value = value, .place = place});
}

static void parse_let(tr_parser *p, const tr_lexeme *first) {
    (void)first;
    const tr_lexeme *name = tr_parser_word(p, "a name");
    tr_parser_expect(p, "=");
    tr_parser_name(p, name, tr_parse_formula(p));
    tr_parser_end_line(p);
}

static void parse_use(tr_parser *p, const tr_lexeme *first) {
    if (p->in.depth > 0) tr_parser_fail(p, first, "`use` stands in no block");
    if (p->at->kind != TR_LEXEME_TEXT || !p->at->name.hash) tr_parser_expected(p, "a file's path in quotes");
    const tr_lexeme *path = tr_parser_next(p);
    tr_parser_end_line(p);
    tr_parse_file(p, tr_spelled(path), path);
}

// ---- Conditions and loops ----

static bool take_else(tr_parser *p, const tr_lexeme *first) {
    return p->at->indent == first->indent && tr_parser_take(p, "else");
}

static void parse_if(tr_parser *p, const tr_lexeme *first) {
    const bool was_conditional = p->in.is_conditional;
    TR_ARRAY(size_t) exits = {0};
    p->in.is_conditional = true;
    for (bool goes_on = true; goes_on;) {
        const size_t test = tr_parser_add(p, first, (tr_node){TR_VERB_IF, .condition = tr_parse_condition(p)});
        tr_parse_block(p, first);
        const bool has_else = take_else(p, first);
        if (has_else) tr_array_push(&exits, tr_parser_add(p, first, (tr_node){.verb = TR_VERB_JUMP}));
        p->graph->nodes.at[test].target = (uint16_t)p->graph->nodes.count;
        goes_on = has_else && tr_parser_take(p, "if");
        if (has_else && !goes_on) tr_parse_block(p, first);
    }
    for (size_t i = 0; i < exits.count; i++) p->graph->nodes.at[exits.at[i]].target = (uint16_t)p->graph->nodes.count;
    tr_array_free(&exits);
    p->in.is_conditional = was_conditional;
}

static void parse_else(tr_parser *p, const tr_lexeme *first) {
    tr_parser_fail(p, first, "this `else` follows no `if` or `while` of the same indentation");
}

static void parse_each(tr_parser *p, const tr_lexeme *first) {
    const tr_lexeme *name = tr_parser_word(p, "a name for each object");
    tr_parser_expect(p, "with");
    const tr_node node = {TR_VERB_EACH, .type = tr_parse_type(p, true),
                          .place = tr_parser_variable(p, tr_spelled(name), TR_VARIABLE_OBJECT)};
    const size_t outer = p->in.first_symbol;
    p->in.first_symbol = p->symbols.count;
    tr_parser_name(p, name, node.place);
    tr_parse_state_block(p, first, node);
    p->symbols.count = p->in.first_symbol;
    p->in.first_symbol = outer;
}

// ---- States ----

static void parse_state(tr_parser *p, const tr_lexeme *first) {
    const tr_lexeme *name = tr_parser_word(p, "a name");
    if (!p->in.first_state) p->in.first_state = p->graph->nodes.count;
    for (const tr_node *node = p->graph->nodes.at; node < p->graph->nodes.at + p->graph->nodes.count; node++)
        if (node->verb == TR_VERB_STATE && node->target == p->in.first_state && tr_name_same(node->name, name->name))
            tr_parser_fail(p, name, "this block has a state `%s` already, on line %d", tr_spelled(name), node->line);
    tr_parse_state_block(p, first, (tr_node){TR_VERB_STATE, .target = (uint16_t)p->in.first_state, .name = name->name});
}

static void parse_goto(tr_parser *p, const tr_lexeme *first) {
    tr_array_push(&p->gotos, (tr_open_goto){p->graph->nodes.count, tr_parser_word(p, "a state"), p->in.is_on_client});
    add_line(p, first, (tr_node){.verb = TR_VERB_GOTO});
}

static void parse_stop(tr_parser *p, const tr_lexeme *first) {
    refuse_on_client(p, first);
    add_line(p, first, (tr_node){.verb = TR_VERB_STOP});
}

static void parse_when(tr_parser *p, const tr_lexeme *first) {
    tr_parse_state_block(p, first, (tr_node){TR_VERB_WHEN, .condition = tr_parse_condition(p)});
}

static void parse_on(tr_parser *p, const tr_lexeme *first) {
    tr_node node = {TR_VERB_ON, .type = TR_TYPE(tr_signal)};
    if (p->at->kind == TR_LEXEME_WORD && tr_lexeme_is(p->at + 1, "("))
        tr_parser_fail(p, first, "`on` is for an event or a signal: for a condition, write `when`");
    if (p->at->kind == TR_LEXEME_TEXT)
        node.name = tr_parser_next(p)->name;
    else
        node.type = tr_parse_type(p, false);
    tr_array_push(&p->graph->heard, node.type);
    tr_parse_state_block(p, first, node);
}

static void parse_while(tr_parser *p, const tr_lexeme *first) {
    const tr_formula *condition = tr_parse_condition(p);
    tr_parse_state_block(p, first, (tr_node){TR_VERB_WHILE, .condition = condition});
    const tr_lexeme *other = p->at;
    if (!take_else(p, first)) return;
    const tr_formula *opposite = tr_formula_apply(p, other, "not", (const tr_formula *const[]){condition, NULL});
    tr_parse_state_block(p, other, (tr_node){TR_VERB_WHILE, .condition = opposite});
}

static void parse_every(tr_parser *p, const tr_lexeme *first) {
    tr_parse_state_block(p, first, (tr_node){TR_VERB_EVERY, .value = tr_parse_formula_of(p, TR_VARIABLE_NUMBER)});
}

// `wait`, `for`, `until` and `repeat`, which may have a number and then a condition.
static void parse_waiting(tr_parser *p, const tr_lexeme *first) {
    tr_node node = {tr_lexeme_is(first, "repeat") ? TR_VERB_REPEAT : TR_VERB_WAIT, .waits = true};
    const bool is_until = tr_lexeme_is(first, "until");
    if (!is_until && !ends_header(p) && !tr_lexeme_is(p->at, "until"))
        node.value = tr_parse_formula_of(p, TR_VARIABLE_NUMBER);
    if (is_until || tr_parser_take(p, "until")) node.condition = tr_parse_condition(p);
    tr_lexeme_is(first, "wait") ? add_line(p, first, node) : tr_parse_state_block(p, first, node);
}

static void parse_do(tr_parser *p, const tr_lexeme *first) {
    tr_parse_state_block(p, first, (tr_node){TR_VERB_REPEAT, .waits = true, .value = tr_formula_number(p, 1)});
}

static void parse_side(tr_parser *p, const tr_lexeme *first) {
    const bool is_client = tr_lexeme_is(first, "client");
    if (p->in.is_local) tr_parser_fail(p, first, "this is in a server or a client block already");
    const size_t index = tr_parser_add(p, first, (tr_node){.verb = is_client ? TR_VERB_CLIENT : TR_VERB_SERVER});
    const tr_surroundings outer = p->in;
    p->graph->has_client_blocks |= is_client;
    p->in.scope = index;
    p->in.is_local = true;
    p->in.is_on_client = is_client;
    tr_parse_state_block(p, first, (tr_node){.verb = TR_VERB_LOCAL});
    p->in = outer;
    p->graph->nodes.at[index].end = (uint16_t)p->graph->nodes.count;
}

static void parse_remember(tr_parser *p, const tr_lexeme *first) {
    tr_node node = {TR_VERB_REMEMBER, .object = tr_parse_formula(p)};
    tr_parser_expect(p, "for");
    node.value = tr_parse_formula_of(p, TR_VARIABLE_NUMBER);
    tr_parser_expect(p, "->");
    node.place = tr_parse_output(p, node.object->kind);
    add_line(p, first, node);
}

// ---- Changing things ----

static bool is_assigning(const tr_lexeme *sign) {
    return tr_lexeme_is(sign, "=") || tr_lexeme_is(sign, "+=") || tr_lexeme_is(sign, "-=") ||
           tr_lexeme_is(sign, "*=") || tr_lexeme_is(sign, "/=");
}

// Fills in the place, the value and the function.
static tr_node parse_change(tr_parser *p, tr_verb verb) {
    const tr_lexeme *first = p->at;
    tr_node node = {verb, .place = tr_parse_formula(p)};
    tr_parser_check_place(p, first, node.place);
    if (!is_assigning(p->at)) tr_parser_expected(p, "one of = += -= *= /=");
    const tr_lexeme *sign = tr_parser_next(p), *start = p->at;
    const tr_formula *result = node.value = tr_parse_formula(p);
    if (!p->failed && *sign->start != '=') {
        result = tr_formula_apply(p, sign, (const char[]){*sign->start, '\0'},
                                  (const tr_formula *const[]){node.place, node.value, NULL});
        node.function = result->function;
    } else if (node.place->is_guessed) {
        tr_formula place = *node.place;
        place.kind = result->kind;
        node.place = tr_formula_make(p, place);
    }
    tr_parser_check_kind(p, start, result, node.place->kind);
    if (node.place->form == TR_FORM_FIELD) node.value = tr_parser_note_file(p, start, &node.place->spot, node.value);
    return node;
}

// Every change comes to setting, adding, or multiplying part by part.
static void parse_modify(tr_parser *p, const tr_lexeme *first) {
    refuse_on_client(p, first);
    const tr_lexeme *start = p->at;
    tr_node node = parse_change(p, TR_VERB_MODIFY);
    const tr_formula *place = node.place;
    const char sign = *(node.function ? node.function->name : "=");
    if (place->form == TR_FORM_VARIABLE || place->is_timer || (place->spot.root && !place->spot.root->component))
        tr_parser_fail(p, start, "`modify` is for a component's field, or a shared variable that is no timer");
    if (sign != '=' && place->kind == TR_VARIABLE_ROTATION)
        tr_parser_fail(p, start, "a rotation can be modified only by =");
    if (sign == '-') node.value = tr_formula_apply(p, start, "-", (const tr_formula *const[]){node.value, NULL});
    if (sign == '/')
        node.value =
            tr_formula_apply(p, start, "/", (const tr_formula *const[]){tr_formula_number(p, 1), node.value, NULL});
    if (node.value->kind != place->kind) {
        const tr_formula *ones =
            tr_formula_make(p, (tr_formula){.kind = TR_VARIABLE_VECTOR, .constant.vector = {1, 1, 1}});
        node.value = tr_formula_apply(p, start, "*", (const tr_formula *const[]){ones, node.value, NULL});
    }
    node.modifier = sign == '=' ? TR_MODIFIER_SET : sign == '+' || sign == '-' ? TR_MODIFIER_ADD : TR_MODIFIER_MULTIPLY;
    add_line(p, first, node);
}

// `send`, `queue`, `cue` and `attach`.
static void parse_struct(tr_parser *p, const tr_lexeme *first) {
    tr_node node = {.verb = tr_lexeme_is(first, "send")    ? TR_VERB_SEND
                            : tr_lexeme_is(first, "queue") ? TR_VERB_QUEUE
                            : tr_lexeme_is(first, "cue")   ? TR_VERB_CUE
                                                           : TR_VERB_ATTACH};
    const tr_lexeme *word = p->at;
    node.type = tr_parse_type(p, node.verb == TR_VERB_ATTACH);
    if (node.verb == TR_VERB_ATTACH) refuse_on_client(p, first);
    if (node.verb == TR_VERB_ATTACH && node.type->multiple)
        tr_parser_fail(p, word, "an object can have several of %s: put it in a prefab, and `keep` that",
                       node.type->name);
    if (node.verb != TR_VERB_ATTACH && tr_record_of(node.type)->has_lists)
        tr_parser_fail(p, word, "%s has a list or a string, which `%s` cannot take", node.type->name,
                       tr_spelled(first));
    if ((node.verb == TR_VERB_SEND || node.verb == TR_VERB_ATTACH) && tr_parser_take(p, "to"))
        node.object = tr_parse_formula_of(p, TR_VARIABLE_OBJECT);
    if (p->at->kind < TR_LEXEME_LINE_END) tr_parser_expect(p, ",");
    node.arguments = tr_parse_arguments(p, node.type, false);
    add_line(p, first, node);
}

static void parse_node(tr_parser *p, const tr_lexeme *first, const tr_type *type) {
    const tr_node_definition_ *definition = tr_node_definition_of(type);
    if (tr_lexeme_is(p->at, "(") && p->at->start == first->end)
        tr_parser_fail(p, p->at, "on a line of its own, `%s` takes its values with no parentheses", tr_spelled(first));
    if (p->at->kind >= TR_LEXEME_LINE_END && tr_is_built_in(type)) // a game's may do well with its defaults
        tr_parser_fail(p, p->at, "`%s` needs a value for `%s`", tr_spelled(first), type->fields[0].name);
    add_line(p, first,
             (tr_node){definition->ticks || definition->ends ? TR_VERB_CUSTOM : TR_VERB_ACTION,
                       .waits = definition->waits, .type = type, .arguments = tr_parse_arguments(p, type, true)});
}

// ---- Any line ----

static const struct {
    const char *word;
    void (*parse)(tr_parser *p, const tr_lexeme *first);
} KEYWORDS[] = {
    {"var", parse_declaration},
    {"timer", parse_declaration},
    {"shared", parse_declaration},
    {"public", parse_declaration},
    {"let", parse_let},
    {"use", parse_use},
    {"define", tr_parse_define},
    {"if", parse_if},
    {"else", parse_else},
    {"each", parse_each},
    {"state", parse_state},
    {"goto", parse_goto},
    {"stop", parse_stop},
    {"when", parse_when},
    {"on", parse_on},
    {"while", parse_while},
    {"every", parse_every},
    {"wait", parse_waiting},
    {"for", parse_waiting},
    {"until", parse_waiting},
    {"repeat", parse_waiting},
    {"do", parse_do},
    {"server", parse_side},
    {"client", parse_side},
    {"remember", parse_remember},
    {"modify", parse_modify},
    {"send", parse_struct},
    {"queue", parse_struct},
    {"cue", parse_struct},
    {"attach", parse_struct},
};

bool tr_is_keyword(const char *word) {
    static const char *const OTHERS[] = {"and", "or", "not", "has", "true", "false", "none", "self", "event"};
    for (size_t i = 0; i < TR_COUNT(KEYWORDS); i++)
        if (strcmp(KEYWORDS[i].word, word) == 0) return true;
    for (size_t i = 0; i < TR_COUNT(OTHERS); i++)
        if (strcmp(OTHERS[i], word) == 0) return true;
    return false;
}

// Two words in a row start no assignment, but may be a misspelt `shared ammo = 30`.
static bool is_assignment(const tr_lexeme *lexeme) {
    if (lexeme->kind != TR_LEXEME_WORD || lexeme[1].kind == TR_LEXEME_WORD) return false;
    while (lexeme->kind < TR_LEXEME_LINE_END && !is_assigning(lexeme) && !tr_lexeme_is(lexeme, ":")) lexeme++;
    return is_assigning(lexeme);
}

static void refuse_word(tr_parser *p, const tr_lexeme *word) {
    tr_spelling spelling = {.word = tr_spelled(word)};
    tr_parser_node_type(p, word, &spelling);
    for (size_t i = 0; i < TR_COUNT(KEYWORDS); i++) tr_spelling_consider(&spelling, KEYWORDS[i].word);
    for (size_t i = 0; i < p->symbols.count; i++)
        if (p->symbols.at[i].definition) tr_spelling_consider(&spelling, tr_name_text(p->symbols.at[i].name));
    const tr_symbol *symbol = tr_parser_find(p, word->name);
    if (symbol && symbol->formula) tr_parser_fail(p, word, "expected one of = += -= *= /= after `%s`", spelling.word);
    tr_parser_fail(p, word, "no line starts with `%s`%s", spelling.word,
                   tr_lexeme_is(word, "elif") ? ": write `else if`" : tr_spelling_hint(&spelling));
}

void tr_check_first_word(tr_parser *p, const tr_lexeme *first) {
    if (!tr_is_keyword(tr_spelled(first)) && !is_assignment(first) && !tr_parser_node_type(p, first, NULL))
        refuse_word(p, first);
}

void tr_parse_line(tr_parser *p) {
    const tr_lexeme *first = p->at;
    for (size_t i = 0; i < TR_COUNT(KEYWORDS); i++) {
        if (!tr_parser_take(p, KEYWORDS[i].word)) continue;
        KEYWORDS[i].parse(p, first);
        return;
    }
    if (is_assignment(first)) {
        add_line(p, first, parse_change(p, TR_VERB_SET));
        return;
    }
    const tr_symbol *symbol = tr_parser_find(p, tr_parser_word(p, "a word")->name);
    const tr_type *type = tr_parser_node_type(p, first, NULL);
    if (symbol && symbol->definition)
        tr_parse_use_of(p, first, symbol->definition);
    else if (type)
        parse_node(p, first, type);
    else
        refuse_word(p, first);
}
