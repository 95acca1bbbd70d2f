// Reading a tree's file. A line is a word and its values, and the lines that are indented under it are its children.
#include "ai/tree.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "scene/value.h"

enum { VERSION = 1, TAB = 4, LONGEST_WORD = 128, LONGEST_LABEL = 80, MOST_DEFINES = 256 };

static const char *const WORDS[] = {[TR_TREE_SELECTOR] = "selector",
                                    [TR_TREE_PARALLEL] = "parallel",
                                    [TR_TREE_RANDOM] = "random",
                                    [TR_TREE_SEQUENCE] = "sequence",
                                    [TR_TREE_IF] = "if",
                                    [TR_TREE_WHILE] = "while",
                                    [TR_TREE_TRY] = "try",
                                    [TR_TREE_REPEAT] = "repeat",
                                    [TR_TREE_COOLDOWN] = "cooldown",
                                    [TR_TREE_TIMEOUT] = "timeout"};

typedef struct word {
    const char *start; // in the file
    char text[LONGEST_WORD];
} word;

typedef struct subtree {
    tr_name name;
    tr_tree tree;
    int depth;
} subtree;

typedef struct reader {
    const char *file;
    tr_error *error;
    const char *line, *at; // the start of the present line, and what of it is next
    int number;            // of that line
    int indent;            // of that line, or -1 at the end of the file
    int deepest;           // since the last `define` began
    TR_ARRAY(subtree) defines;
} reader;

// ---- Lines and words ----

static TR_PRINTF_(3, 4) bool fail(const reader *r, const char *at, const char *format, ...) {
    char message[sizeof r->error->message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(message, sizeof message, format, arguments);
    va_end(arguments);
    return tr_error_set(r->error, r->file, r->number, 1 + (int)tr_utf8_count(r->line, (size_t)(at - r->line)), "%s",
                        message);
}

static bool at_line_end(reader *r) {
    r->at += strspn(r->at, " \t");
    return !*r->at || *r->at == '\n' || *r->at == '#';
}

// To the first line from here that is neither blank nor a comment.
static void find_line(reader *r) {
    while (at_line_end(r) && *(r->at += strcspn(r->at, "\n"))) r->line = ++r->at, r->number++;
    r->indent = *r->at ? 0 : -1;
    for (const char *c = r->line; *r->at && c < r->at; c++) r->indent += *c == '\t' ? TAB - r->indent % TAB : 1;
}

// A name, a number, a text in quotes or a vector in brackets. It is empty at the end of the line.
static bool take_word(reader *r, word *out) {
    const bool empty = at_line_end(r);
    *out->text = '\0';
    const char *start = out->start = r->at, *closer = *start == '"' ? "\"\n" : *start == '[' ? "]\n" : NULL;
    size_t size = empty ? 0 : 1 + strcspn(start + 1, closer ? closer : " \t\n#=");
    if (closer && start[size++] != *closer) return fail(r, start, "this `%c` is never closed", *start);
    if (size >= sizeof out->text) return fail(r, start, "this is longer than %d bytes", LONGEST_WORD - 1);
    memcpy(out->text, start, size);
    out->text[size] = '\0';
    r->at += size;
    return true;
}

static bool end_line(reader *r) {
    word extra;
    if (!take_word(r, &extra)) return false;
    if (*extra.text) return fail(r, extra.start, "expected the end of the line, but found `%s`", extra.text);
    find_line(r);
    return true;
}

static tr_name label_from(const char *start, const char *end) {
    char label[LONGEST_LABEL + 1];
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) end--;
    tr_text_print_into(label, sizeof label, "%.*s", (int)(end - start), start);
    return tr_intern(label);
}

// ---- Leaves ----

// It is read as a scene's would be, but a name needs no quotes.
static bool set_field(reader *r, tr_tree_node *node, const char *key, const word *value) {
    const bool bare = !strchr("\"[-.0123456789", *value->text) && strcmp(value->text, "true") != 0 &&
                      strcmp(value->text, "false") != 0;
    char *json = tr_text_format("{\"%s\": %s%s%s}", key, bare ? "\"" : "", value->text, bare ? "\"" : "");
    tr_error cause;
    tr_arena scratch = {0};
    tr_json_document *document = tr_json_load_text(json, strlen(json), NULL, NULL, &cause);
    const bool ok = document && tr_value_read(&(tr_value_reader){.error = &cause, .scratch = &scratch}, node->leaf,
                                              TR_ROLE_FIELD, tr_json_root(document), node->values);
    if (!document) tr_error_set(&cause, NULL, 0, 0, "`%s` is no number, name, text or vector", value->text);
    tr_json_free(document);
    tr_arena_free(&scratch);
    tr_free(json);
    return ok || fail(r, value->start, "%s", cause.message);
}

static const tr_field *field_named(const reader *r, const tr_type *leaf, const word *key) {
    for (size_t i = 0; i < leaf->field_count; i++)
        if (strcmp(leaf->fields[i].name, key->text) == 0) return &leaf->fields[i];
    tr_spelling spelling = tr_nearest_field(leaf, key->text);
    fail(r, key->start, "`%s` has no `%s`%s", tr_leaf_definition_of(leaf)->name, key->text,
         tr_spelling_hint(&spelling));
    return NULL;
}

// They go by `name=value`, or else by the order of the fields.
static bool read_values(reader *r, tr_tree_node *node) {
    const tr_type *leaf = node->leaf;
    memcpy(node->values, leaf->defaults, leaf->size);
    uint64_t given = 0;
    for (size_t next = 0; !at_line_end(r);) {
        word first, value;
        if (!take_word(r, &first)) return false;
        const bool named = !at_line_end(r) && *r->at == '=';
        r->at += named;
        if (named && !take_word(r, &value)) return false;
        if (named && !*value.text) return fail(r, value.start, "expected a value for `%s`", first.text);
        if (!named && next >= leaf->field_count)
            return fail(r, first.start, "`%s` is a value too many for `%s`", first.text,
                        tr_leaf_definition_of(leaf)->name);
        const tr_field *field = named ? field_named(r, leaf, &first) : &leaf->fields[next];
        if (!field) return false;
        next = (size_t)(field - leaf->fields) + 1;
        if (given >> (next - 1) & 1) return fail(r, first.start, "`%s` is given twice", field->name);
        given |= UINT64_C(1) << (next - 1);
        if (!set_field(r, node, field->name, named ? &value : &first)) return false;
    }
    return true;
}

// A game's leaf wins over the engine's. Two of a game's are refused, since neither could win on every machine.
static bool find_leaf(const reader *r, const word *name, tr_spelling *spelling, const tr_type **found) {
    *found = NULL;
    for (size_t i = 0; i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        const tr_leaf_definition_ *definition = tr_leaf_definition_of(type);
        if (definition) tr_spelling_consider(spelling, definition->name);
        if (!definition || strcmp(definition->name, name->text) != 0 || (*found && tr_is_built_in(type))) continue;
        if (*found && !tr_is_built_in(*found))
            return fail(r, name->start, "both %s and %s are leaves called `%s`", (*found)->c_name, type->c_name,
                        name->text);
        *found = type;
    }
    return true;
}

static bool read_leaf(reader *r, word name, bool must_test, tr_tree_node *node) {
    node->denied = strcmp(name.text, "not") == 0;
    if (node->denied && !take_word(r, &name)) return false;
    must_test |= node->denied;
    if (!*name.text) return fail(r, name.start, "expected a condition");
    tr_spelling spelling = {.word = name.text};
    if (!find_leaf(r, &name, &spelling, &node->leaf)) return false;
    if (!node->leaf) {
        for (size_t i = TR_TREE_SELECTOR; !must_test && i < TR_COUNT(WORDS); i++)
            tr_spelling_consider(&spelling, WORDS[i]);
        for (size_t i = 0; !must_test && i < r->defines.count; i++)
            tr_spelling_consider(&spelling, tr_name_text(r->defines.at[i].name));
        return fail(r, name.start, "there is no %s `%s`%s", must_test ? "condition" : "leaf, branch or earlier define",
                    name.text, tr_spelling_hint(&spelling));
    }
    if (must_test && !tr_leaf_definition_of(node->leaf)->tests)
        return fail(r, name.start, "`%s` is an action, and only a condition can stand here", name.text);
    return read_values(r, node);
}

// ---- Branches ----

static tr_tree_verb verb_of(const char *text) {
    for (size_t i = TR_TREE_SELECTOR; i < TR_COUNT(WORDS); i++)
        if (strcmp(WORDS[i], text) == 0) return (tr_tree_verb)i;
    return TR_TREE_ACTION;
}

static const subtree *define_named(const reader *r, const char *text) {
    const tr_name name = tr_name_hash(text);
    for (size_t i = 0; i < r->defines.count; i++)
        if (tr_name_same(r->defines.at[i].name, name)) return &r->defines.at[i];
    return NULL;
}

static bool read_number(reader *r, tr_tree_node *node) {
    word value;
    if (!take_word(r, &value)) return false;
    const bool counts = node->verb == TR_TREE_REPEAT;
    if (counts && !*value.text) return true;
    const bool sound = tr_parse_float(value.text, strlen(value.text), &node->number) && node->number > 0 &&
                       node->number <= 1e6f && (!counts || node->number == floorf(node->number));
    return sound || fail(r, value.start, "`%s` needs a number of %s, above 0 and at most 1,000,000", WORDS[node->verb],
                         counts ? "whole passes" : "seconds");
}

// The rest of a line that starts with `first`.
static bool read_head(reader *r, const word *first, tr_tree_node *node) {
    *node = (tr_tree_node){.verb = verb_of(first->text), .size = 1};
    word condition;
    switch (node->verb) {
    case TR_TREE_ACTION:
        if (!read_leaf(r, *first, false, node)) return false;
        if (tr_leaf_definition_of(node->leaf)->tests) node->verb = TR_TREE_CONDITION;
        return true;
    case TR_TREE_IF:
    case TR_TREE_WHILE: return take_word(r, &condition) && read_leaf(r, condition, true, node);
    case TR_TREE_REPEAT:
    case TR_TREE_COOLDOWN:
    case TR_TREE_TIMEOUT: return read_number(r, node);
    default: return true;
    }
}

static bool read_line(reader *r, tr_tree *tree, int depth);

// The lines under that which `head` was at. They become the children of the tree's last node.
static bool read_children(reader *r, const reader *head, const word *first, tr_tree *tree, int depth) {
    const size_t parent = tree->nodes.count - 1;
    const int indent = r->indent;
    if (indent <= head->indent) return fail(head, first->start, "`%s` needs indented lines under it", first->text);
    while (r->indent == indent)
        if (!read_line(r, tree, depth + 1)) return false;
    tree->nodes.at[parent].size = (uint32_t)(tree->nodes.count - parent);
    return r->indent <= head->indent || fail(r, r->at, "this line is not indented as any above it is");
}

static bool read_line(reader *r, tr_tree *tree, int depth) {
    const reader head = *r;
    word first;
    if (!take_word(r, &first)) return false;
    if (strcmp(first.text, "define") == 0) return fail(r, first.start, "a `define` cannot be under another line");
    const subtree *used = define_named(r, first.text);
    if (used) depth += used->depth;
    if (depth > r->deepest) r->deepest = depth;
    if (depth > TR_TREE_MAX_DEPTH) return fail(r, first.start, "the tree is over %d lines deep", TR_TREE_MAX_DEPTH);
    if (tree->nodes.count + (used ? used->tree.nodes.count : 1) > TR_TREE_MAX_NODES)
        return fail(r, first.start, "the tree has more than %d nodes", TR_TREE_MAX_NODES);

    tr_tree_node node = {.verb = TR_TREE_ACTION};
    if (!used && !read_head(r, &first, &node)) return false;
    node.line = label_from(first.start, r->at);
    if (!end_line(r)) return false;
    if (!used) tr_array_push(&tree->nodes, node);
    for (size_t i = 0; used && i < used->tree.nodes.count; i++) tr_array_push(&tree->nodes, used->tree.nodes.at[i]);
    if (node.verb > TR_TREE_ACTION) return read_children(r, &head, &first, tree, depth);
    return r->indent <= head.indent || fail(r, r->at, "`%s` can have no lines under it", first.text);
}

static bool read_define(reader *r) {
    const reader head = *r;
    word first, name;
    if (!take_word(r, &first) || !take_word(r, &name)) return false;
    const tr_type *leaf;
    if (!*name.text) return fail(r, name.start, "`define` needs a name");
    if (!find_leaf(r, &name, &(tr_spelling){.word = name.text}, &leaf)) return false;
    if (leaf || define_named(r, name.text) || verb_of(name.text) != TR_TREE_ACTION)
        return fail(r, name.start, "there is already something called `%s`", name.text);
    if (r->defines.count == MOST_DEFINES) return fail(r, first.start, "there are over %d defines", MOST_DEFINES);
    subtree define = {.name = tr_intern(name.text)};
    tr_array_push(&define.tree.nodes, (tr_tree_node){.verb = TR_TREE_SEQUENCE, .line = define.name});
    r->deepest = 0;
    const bool ok = end_line(r) && read_children(r, &head, &first, &define.tree, 0);
    define.depth = r->deepest;
    tr_array_push(&r->defines, define);
    return ok;
}

// ---- A file ----

static bool read_version(reader *r) {
    word first, number;
    int64_t version;
    find_line(r);
    if (!take_word(r, &first) || !take_word(r, &number)) return false;
    if (strcmp(first.text, "behavior") != 0 || !tr_parse_int64(number.text, strlen(number.text), &version))
        return fail(r, first.start, "a tree starts with the line `behavior %d`", VERSION);
    if (version != VERSION)
        return fail(r, number.start, "this is version %s of the format, and this troupe reads %d", number.text,
                    VERSION);
    return end_line(r);
}

static bool read_file(reader *r, tr_tree *tree) {
    if (!read_version(r)) return false;
    tr_array_push(&tree->nodes, (tr_tree_node){.verb = TR_TREE_SEQUENCE});
    for (const int indent = r->indent; r->indent >= 0;) {
        if (r->indent != indent) return fail(r, r->at, "this line is not indented as any above it is");
        const bool defines = tr_text_starts_with(r->at, "define") && strchr(" \t\n#", r->at[strlen("define")]);
        if (!(defines ? read_define(r) : read_line(r, tree, 1))) return false;
    }
    tree->nodes.at[0].size = (uint32_t)tree->nodes.count;
    return tree->nodes.count > 1 || fail(r, r->at, "the tree has no lines, defines aside");
}

// Values do not count, so a tree goes on running while it is tuned.
static uint64_t edition_of(const tr_tree *tree) {
    uint64_t hash = 1;
    for (const tr_tree_node *node = tree->nodes.at; node < tree->nodes.at + tree->nodes.count; node++) {
        hash = tr_mix64(hash + node->verb + ((uint64_t)node->size << 8));
        if (node->leaf) hash = tr_mix64(hash + tr_record_of(node->leaf)->key) + tr_record_of(node->leaf)->layout;
    }
    return hash | 1;
}

tr_tree *tr_tree_read(const char *file, tr_error *error) {
    char *text = tr_file_read_text(file, TR_TREE_MAX_BYTES, NULL, error);
    if (!text) return NULL;
    reader r = {.file = file, .error = error, .line = text, .at = text, .number = 1};
    tr_tree *tree = tr_alloc_zero(sizeof *tree);
    const bool ok = read_file(&r, tree);
    for (size_t i = 0; i < r.defines.count; i++) tr_array_free(&r.defines.at[i].tree.nodes);
    tr_array_free(&r.defines);
    tr_free(text);
    if (ok) tree->edition = edition_of(tree);
    if (!ok) tr_tree_free(tree);
    return ok ? tree : NULL;
}

void tr_tree_free(tr_tree *tree) {
    tr_array_free(&tree->nodes);
    tr_free(tree);
}
