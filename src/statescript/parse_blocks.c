// Reading blocks and whole files.
#include "statescript/parser.h"

#include "assets/cache.h"
#include "base/file.h"
#include "base/hash.h"

// A `define` can use another twice, and that a third.
enum { MOST_LINES = 8 * TR_GRAPH_MAX_NODES, MOST_FILES = 32 };

// The lines that have the indentation of the next one.
static void parse_lines(tr_parser *p) {
    for (const int indent = p->at->indent; p->at->kind != TR_LEXEME_FILE_END && p->at->indent >= indent;) {
        if (p->at->indent > indent) tr_parser_fail(p, p->at, "this line's indentation is that of no block around it");
        if (++p->lines > MOST_LINES) tr_parser_fail(p, p->at, "the script comes to more than %d lines", MOST_LINES);
        tr_parse_line(p);
    }
}

// ---- Blocks ----

// Settles those from `first` on that name a state of the block which is ending.
static void settle_gotos(tr_parser *p, size_t first) {
    tr_node *nodes = p->graph->nodes.at;
    size_t kept = first;
    for (size_t i = first; i < p->gotos.count; i++) {
        const tr_open_goto open = p->gotos.at[i];
        size_t found = 0;
        for (size_t state = p->in.first_state; state && state < p->graph->nodes.count; state = nodes[state].end)
            if (nodes[state].verb == TR_VERB_STATE && nodes[state].target == p->in.first_state &&
                tr_name_same(nodes[state].name, open.name->name))
                found = state;
        if (found && open.is_on_client && !nodes[found].is_local)
            tr_parser_fail(p, open.name, "a client block can go only to its own states");
        nodes[open.node].target = (uint16_t)found;
        if (!found) p->gotos.at[kept++] = open;
    }
    p->gotos.count = kept;
}

void tr_parse_block(tr_parser *p, const tr_lexeme *first) {
    const tr_surroundings outer = p->in;
    const size_t first_goto = p->gotos.count;
    p->in.first_symbol = p->symbols.count;
    p->in.first_state = 0;
    if (++p->in.depth > TR_GRAPH_MAX_DEPTH)
        tr_parser_fail(p, first, "this is in more than %d blocks%s", TR_GRAPH_MAX_DEPTH,
                       p->in.use ? ": a `define` cannot use itself" : "");
    tr_parser_expect(p, ":");
    if (p->at->kind < TR_LEXEME_LINE_END) {
        tr_parse_line(p);
    } else {
        const tr_lexeme *end = tr_parser_next(p);
        if (p->at->indent <= first->indent) tr_parser_fail(p, end, "expected an indented line after this one");
        parse_lines(p);
    }
    settle_gotos(p, first_goto);
    p->symbols.count = p->in.first_symbol;
    p->in = outer;
}

// These blocks are over at their last line, and so is all that they started.
static void check_lifetimes(tr_parser *p, size_t scope) {
    const tr_node *nodes = p->graph->nodes.at, *doomed = NULL;
    const tr_verb verb = nodes[scope].verb;
    if (verb != TR_VERB_WHEN && verb != TR_VERB_ON && verb != TR_VERB_EVERY && verb != TR_VERB_REPEAT) return;
    for (size_t index = scope + 1; index < nodes[scope].end;) {
        const tr_node *node = &nodes[index];
        const bool is_side = node->verb >= TR_VERB_SERVER && node->verb <= TR_VERB_LOCAL;
        if (node->waits && node->scope == scope)
            doomed = NULL;
        else if (tr_is_state(node) && !is_side && !doomed)
            doomed = node;
        index = is_side ? index + 1 : node->end;
    }
    if (doomed)
        tr_parser_fail(p, &(tr_lexeme){.file = doomed->file, .line = doomed->line, .column = doomed->column},
                       "`%s` would end at once, with the block of `%s`: put a `wait` after it, or put it under a `for`",
                       doomed->text, nodes[scope].text);
}

void tr_parse_state_block(tr_parser *p, const tr_lexeme *first, tr_node node) {
    const size_t index = tr_parser_add(p, first, node);
    const tr_surroundings outer = p->in;
    p->in.scope = index;
    p->in.is_conditional = false;
    p->in.is_in_each |= node.verb == TR_VERB_EACH;
    if (node.verb == TR_VERB_ON) p->in.handler = index;
    tr_parse_block(p, first);
    tr_parser_add(p, first, (tr_node){.verb = TR_VERB_END});
    p->in = outer;
    p->graph->nodes.at[index].end = (uint16_t)p->graph->nodes.count;
    if (!p->failed) check_lifetimes(p, index);
}

// ---- Files ----

static void parse_version(tr_parser *p) {
    const tr_lexeme *first = p->at;
    if (!tr_parser_take(p, "statescript") || p->at->kind != TR_LEXEME_NUMBER)
        tr_parser_fail(p, first, "a script starts with the line `statescript %d`", TR_GRAPH_VERSION);
    const tr_lexeme *version = tr_parser_next(p);
    if (version->number != (double)TR_GRAPH_VERSION)
        tr_parser_fail(p, version, "this script is of version %s, and this troupe reads version %d",
                       tr_spelled(version), TR_GRAPH_VERSION);
    tr_parser_end_line(p);
}

static void add_to_edition(tr_graph *graph, uint64_t value) {
    graph->edition = (uint32_t)tr_mix64(graph->edition + value) | 1;
}

// Gives its lexemes, which last as long as the parser, or NULL.
static const tr_lexeme *read_source(tr_parser *p, tr_name path, const tr_lexeme *at) {
    char *located = tr_assets_locate(p->assets, tr_name_text(path));
    const char *file = tr_name_text(tr_intern(located));
    tr_free(located);
    tr_error error;
    tr_script_source source = {path, .text = tr_file_read_text(file, TR_GRAPH_MAX_BYTES, NULL, &error)};
    const bool ok = source.text && tr_lexemes_read(&source.lexemes, source.text, file, &error);
    tr_array_push(&p->sources, source);
    if (!ok && at && error.line == 0)
        tr_parser_fail(p, at, "%s: %s", error.file, error.message);
    else if (!ok)
        tr_parser_fail(p, &(tr_lexeme){.file = error.file, .line = error.line, .column = error.column}, "%s",
                       error.message);
    for (size_t i = 0; i < source.lexemes.count; i++) {
        const tr_lexeme *lexeme = &source.lexemes.at[i];
        add_to_edition(p->graph, lexeme->name.hash + ((uint64_t)lexeme->kind << 32) + (uint32_t)lexeme->indent);
    }
    return ok ? source.lexemes.at : NULL;
}

void tr_parse_file(tr_parser *p, const char *path, const tr_lexeme *at) {
    const tr_name name = tr_asset_name(path);
    for (size_t i = 0; i < p->sources.count; i++)
        if (tr_name_same(p->sources.at[i].path, name)) return;
    if (at && p->sources.count == MOST_FILES) tr_parser_fail(p, at, "the script has more than %d files", MOST_FILES);
    const tr_lexeme *after = p->at, *first = p->failed ? NULL : read_source(p, name, at);
    if (!first) return;
    tr_parser_go_to(p, first);
    parse_version(p);
    parse_lines(p);
    if (p->at->kind != TR_LEXEME_FILE_END) tr_parser_fail(p, p->at, "this line is indented less than the first");
    at ? tr_parser_go_to(p, after) : (void)tr_parser_add(p, first, (tr_node){.verb = TR_VERB_END});
}

// ---- Graphs ----

static void refuse_goto(tr_parser *p, const tr_lexeme *name) {
    tr_spelling spelling = {.word = tr_spelled(name)};
    bool is_elsewhere = false;
    for (const tr_node *node = p->graph->nodes.at; node < p->graph->nodes.at + p->graph->nodes.count; node++) {
        if (node->verb != TR_VERB_STATE) continue;
        is_elsewhere |= tr_name_same(node->name, name->name);
        tr_spelling_consider(&spelling, tr_name_text(node->name));
    }
    tr_parser_fail(p, name, "there is no state `%s`%s", spelling.word,
                   is_elsewhere ? " in this block or those around it" : tr_spelling_hint(&spelling));
}

tr_graph *tr_graph_read(tr_assets *assets, const char *path, tr_error *error) {
    tr_graph *graph = tr_alloc_zero(sizeof *graph);
    tr_parser p = {graph, assets, .error = error};
    const tr_name name = tr_intern(path);
    graph->edition = (uint32_t)name.hash;
    tr_array_push(&graph->nodes, (tr_node){TR_VERB_SCRIPT, .key = (uint32_t)name.hash, .text = tr_name_text(name),
                                           .file = tr_name_text(name), .line = 1, .column = 1});
    tr_parse_file(&p, path, NULL);
    graph->nodes.at[0].end = (uint16_t)graph->nodes.count;
    settle_gotos(&p, 0);
    if (p.gotos.count > 0) refuse_goto(&p, p.gotos.at[0].name);
    tr_check_unused_defines(&p);
    // A reload of the game's code can give the same words another meaning.
    for (size_t i = 0; i < graph->nodes.count; i++)
        add_to_edition(graph, 2 * (uint64_t)graph->nodes.at[i].verb + graph->nodes.at[i].waits);

    for (size_t i = 0; i < p.sources.count; i++) {
        tr_free(p.sources.at[i].text);
        tr_array_free(&p.sources.at[i].lexemes);
    }
    tr_array_free(&p.sources);
    tr_array_free(&p.symbols);
    tr_array_free(&p.gotos);
    tr_map_free(&p.keys);
    tr_map_free(&p.spelled_out);
    if (p.failed) tr_graph_free(graph);
    return p.failed ? NULL : graph;
}

void tr_graph_free(tr_graph *graph) {
    tr_array_free(&graph->nodes);
    tr_array_free(&graph->variables[false]);
    tr_array_free(&graph->variables[true]);
    tr_array_free(&graph->heard);
    tr_references_free(&graph->references);
    tr_arena_free(&graph->arena);
    tr_free(graph);
}
