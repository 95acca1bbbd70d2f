// Reading and playing input scripts. A line is one of:
//
//     TICK [@PLAYER] ACTION VALUE
//     TICK [@PLAYER] pointer X Y
//     TICK [@PLAYER] view YAW PITCH
//     TICK [@PLAYER] command TYPE [{FIELDS}]
//     TICK end
//     troupe VERSION
#include "app/script.h"

#include "base/file.h"
#include "base/hash.h"

#include <troupe/log.h>
#include <troupe/scene.h>

#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static const char *const verb_names[] = {
    [TR_SCRIPT_POINTER] = "pointer",
    [TR_SCRIPT_VIEW] = "view",
    [TR_SCRIPT_COMMAND] = "command",
    [TR_SCRIPT_END] = "end",
};

typedef struct reader {
    tr_script *script;
    const tr_bindings *bindings;
    const char *path;
    tr_error *error;
    int number;             // of the line
    const char *line, *end; // without its comment
    const char *at;         // after the word
    const char *word_start;
    tr_text word;
} reader;

// ---- Words ----

static int column_of(const reader *r) {
    return (int)tr_utf8_count(r->line, (size_t)(r->word_start - r->line)) + 1;
}

#define FAIL(r, ...) tr_error_set((r)->error, (r)->path, (r)->number, column_of(r), __VA_ARGS__)

// The bytes of the blank at `text`, if one is there. Web pages and Chinese keyboards give the two wide ones.
static size_t blank_at(const char *text) {
    if (*text == ' ' || *text == '\t') return 1;
    if (tr_text_starts_with(text, "\u00a0")) return 2;
    return tr_text_starts_with(text, "\u3000") ? 3 : 0;
}

static void skip_blanks(reader *r) {
    while (r->at < r->end && blank_at(r->at)) r->at += blank_at(r->at);
    r->word_start = r->at;
}

// Gives "" at the end of the line.
static const char *next_word(reader *r) {
    skip_blanks(r);
    while (r->at < r->end && !blank_at(r->at)) r->at++;
    tr_text_truncate(&r->word, 0);
    tr_text_add_bytes(&r->word, r->word_start, (size_t)(r->at - r->word_start));
    return tr_text_string(&r->word);
}

static bool expected(reader *r, const char *what) {
    if (r->word.count == 0) return FAIL(r, "expected %s before the end of the line", what);
    return FAIL(r, "expected %s, not \"%s\"", what, r->word.at);
}

static bool read_number(reader *r, const char *what, float *out) {
    const char *word = next_word(r);
    return tr_parse_float(word, r->word.count, out) || expected(r, what);
}

static bool read_line_end(reader *r) {
    return !*next_word(r) || expected(r, "the end of the line");
}

// A # within a command's string is text.
static const char *find_comment(const char *line, const char *end) {
    bool quoted = false;
    for (const char *c = line; c < end; c++) {
        if (quoted && *c == '\\' && c + 1 < end)
            c++;
        else if (*c == '"')
            quoted = !quoted;
        else if (*c == '#' && !quoted)
            return c;
    }
    return end;
}

// ---- Commands ----

static const tr_type *read_command_type(reader *r) {
    tr_spelling spelling = {.word = next_word(r)};
    const tr_type *type = *spelling.word ? tr_type_find(spelling.word) : NULL;
    if (type) return type;
    for (size_t i = 0; i < tr_type_count(); i++) {
        if (tr_type_at(i)->kind == TR_KIND_STRUCT) tr_spelling_consider(&spelling, tr_type_at(i)->name);
    }
    if (*spelling.word)
        FAIL(r, "there is no struct \"%s\"%s", spelling.word, tr_spelling_hint(&spelling));
    else
        expected(r, "the name of a struct");
    return NULL;
}

static bool read_command(reader *r, tr_script_line *line) {
    const tr_type *type = read_command_type(r);
    if (!type) return false;
    void *value = memcpy(tr_arena_alloc(&r->script->commands, type->size), type->defaults, type->size);
    line->command = (tr_live_command){line->player, type, value};
    skip_blanks(r);
    if (r->at == r->end) return true;

    tr_error cause;
    tr_json_document *fields = tr_json_parse(r->at, (size_t)(r->end - r->at), NULL, NULL, &cause);
    bool ok = fields && tr_value_from_json(type, tr_json_root(fields), value, &cause);
    tr_json_free(fields);
    r->at = r->end;
    if (ok) return true;
    int column = column_of(r) + (cause.column > 0 ? cause.column - 1 : 0);
    return tr_error_set(r->error, r->path, r->number, column, "%s", cause.message);
}

// ---- Lines ----

// A game's own action wins over a verb of the same name.
static bool read_verb(reader *r, const char *word, tr_script_verb *verb) {
    *verb = TR_SCRIPT_ACTION;
    if (!*word) return expected(r, "an action");
    if (tr_bindings_have(r->bindings, word)) return true;
    tr_spelling spelling = {.word = word};
    for (tr_script_verb other = TR_SCRIPT_POINTER; other <= TR_SCRIPT_END; other++) {
        if (strcmp(word, verb_names[other]) == 0) {
            *verb = other;
            return true;
        }
        tr_spelling_consider(&spelling, verb_names[other]);
    }
    if (r->bindings->actions.count == 0) return true;
    return FAIL(r, "troupe.json has no action \"%s\"%s", word, tr_bindings_hint(r->bindings, &spelling));
}

static bool read_change(reader *r, tr_script_line *line) {
    const char *word = next_word(r);
    if (*word == '@') {
        uint64_t player;
        if (!tr_parse_uint64(word + 1, r->word.count - 1, &player) || player >= TR_MAX_PLAYERS)
            return FAIL(r, "expected a player from @0 to @%d, not \"%s\"", TR_MAX_PLAYERS - 1, word);
        line->player = (int)player;
        word = next_word(r);
    }
    if (!read_verb(r, word, &line->verb)) return false;
    switch (line->verb) {
    case TR_SCRIPT_ACTION:
        return tr_try_intern(word, &line->action.name, r->error) &&
               read_number(r, "a value such as 1, 0 or -0.5", &line->action.value);
    case TR_SCRIPT_POINTER: return read_number(r, "the x", &line->aim.x) && read_number(r, "the y", &line->aim.y);
    case TR_SCRIPT_VIEW: return read_number(r, "the yaw", &line->aim.x) && read_number(r, "the pitch", &line->aim.y);
    case TR_SCRIPT_COMMAND: return read_command(r, line);
    case TR_SCRIPT_END: break;
    }
    return true;
}

static bool read_version(reader *r) {
    uint64_t version;
    const char *word = next_word(r);
    if (!tr_parse_uint64(word, r->word.count, &version) || version == 0) return expected(r, "a format version");
    return version <= FORMAT_VERSION ||
           FAIL(r, "this script is in format version %s, and this troupe reads up to %d", word, FORMAT_VERSION);
}

static bool read_line(reader *r) {
    const char *word = next_word(r);
    if (!*word) return true;
    if (strcmp(word, "troupe") == 0) return read_version(r) && read_line_end(r);

    tr_script_line line = {.number = r->number};
    if (!tr_parse_uint64(word, r->word.count, &line.step)) return expected(r, "a tick, as in \"30 jump 1\"");
    if (line.step == 0) return FAIL(r, "the first tick is 1");
    return read_change(r, &line) && read_line_end(r) &&
           (tr_array_try_push(&r->script->lines, line) || FAIL(r, "out of memory"));
}

// ---- Scripts ----

static int compare_lines(const void *left, const void *right) {
    const tr_script_line *a = left, *b = right;
    return a->step != b->step ? (a->step > b->step) - (a->step < b->step) : a->number - b->number;
}

bool tr_script_load(tr_script *script, const char *path, const tr_bindings *bindings, tr_error *error) {
    char *text = tr_file_read_text(path, TR_SCRIPT_MAX_SIZE, NULL, error);
    if (!text) return false;
    reader r = {.script = script, .bindings = bindings, .path = path, .error = error};
    bool ok = true;
    for (const char *line = text; ok && *line;) {
        const char *end = line + strcspn(line, "\n");
        r.number++;
        r.line = r.at = line;
        r.end = find_comment(line, end);
        ok = read_line(&r);
        line = *end ? end + 1 : end;
    }
    tr_text_free(&r.word);
    tr_free(text);
    if (!ok) tr_script_free(script);
    if (ok && script->lines.count == 0) tr_log(TR_LOG_WARN, "%s: this script has no input in it", path);
    if (script->lines.count > 1) qsort(script->lines.at, script->lines.count, sizeof *script->lines.at, compare_lines);
    return ok;
}

void tr_script_free(tr_script *script) {
    tr_array_free(&script->lines);
    tr_arena_free(&script->commands);
    script->played = 0;
}

uint64_t tr_script_last_step(const tr_script *script) {
    return script->lines.count ? script->lines.at[script->lines.count - 1].step : 0;
}

void tr_script_play(tr_script *script, uint64_t step, tr_live_input *input) {
    while (script->played < script->lines.count && script->lines.at[script->played].step <= step) {
        const tr_script_line *line = &script->lines.at[script->played++];
        switch (line->verb) {
        case TR_SCRIPT_ACTION: tr_live_input_action(input, line->player, line->action.name, line->action.value); break;
        case TR_SCRIPT_POINTER: tr_live_input_pointer(input, line->player, line->aim); break;
        case TR_SCRIPT_VIEW: tr_live_input_view_angles(input, line->player, line->aim); break;
        case TR_SCRIPT_COMMAND: tr_array_push(&input->commands, line->command); break;
        case TR_SCRIPT_END: break;
        }
    }
}
