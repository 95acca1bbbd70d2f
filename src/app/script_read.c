// Reading input scripts. A line is one of:
//
//     TICK [@PLAYER] ACTION VALUE
//     TICK [@PLAYER] VERB ...
//     troupe VERSION
#include "app/script_read.h"

#include "base/file.h"

#include <troupe/log.h>

#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

// ---- Words ----

int tr_script_column(const tr_script_reader *r) {
    return (int)tr_utf8_count(r->line, (size_t)(r->word_start - r->line)) + 1;
}

// The bytes of the blank at `text`, if one is there. Web pages and Chinese keyboards give the two wide ones.
static size_t blank_at(const char *text) {
    if (*text == ' ' || *text == '\t') return 1;
    if (tr_text_starts_with(text, "\u00a0")) return 2;
    return tr_text_starts_with(text, "\u3000") ? 3 : 0;
}

void tr_script_skip_blanks(tr_script_reader *r) {
    while (r->at < r->end && blank_at(r->at)) r->at += blank_at(r->at);
    r->word_start = r->at;
}

const char *tr_script_word(tr_script_reader *r) {
    tr_script_skip_blanks(r);
    while (r->at < r->end && !blank_at(r->at)) r->at++;
    tr_text_truncate(&r->word, 0);
    tr_text_add_bytes(&r->word, r->word_start, (size_t)(r->at - r->word_start));
    return tr_text_string(&r->word);
}

bool tr_script_expected(tr_script_reader *r, const char *what) {
    if (r->word.count == 0) return TR_SCRIPT_FAIL(r, "expected %s before the end of the line", what);
    return TR_SCRIPT_FAIL(r, "expected %s, not \"%s\"", what, r->word.at);
}

bool tr_script_number(tr_script_reader *r, const char *what, float *out) {
    const char *word = tr_script_word(r);
    return tr_parse_float(word, r->word.count, out) || tr_script_expected(r, what);
}

static bool read_line_end(tr_script_reader *r) {
    return !*tr_script_word(r) || tr_script_expected(r, "the end of the line");
}

// A # within a string is text.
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

// ---- Lines ----

static int words_left(const tr_script_reader *r) {
    int count = 0;
    for (const char *at = r->at; at < r->end; at++) {
        const size_t blank = blank_at(at);
        if (blank) at += blank - 1;
        count += blank && at + 1 < r->end && !blank_at(at + 1);
    }
    return count;
}

// A game's own action wins over a verb of the same name, unless more than a value follows: "click 640 360".
static bool read_change(tr_script_reader *r, tr_script_line *line) {
    const char *word = tr_script_word(r);
    if (*word == '@') {
        uint64_t player;
        if (!tr_parse_uint64(word + 1, r->word.count - 1, &player) || player >= TR_MAX_PLAYERS)
            return TR_SCRIPT_FAIL(r, "expected a player from @0 to @%d, not \"%s\"", TR_MAX_PLAYERS - 1, word);
        line->player = (int)player;
        word = tr_script_word(r);
    }
    if (!*word) return tr_script_expected(r, "an action");
    const bool is_action = tr_bindings_find(r->bindings, word) != NULL;
    tr_spelling spelling = {.word = word};
    tr_script_verb_reader *read_verb = is_action && words_left(r) < 2 ? NULL : tr_script_find_verb(&spelling);
    if (read_verb) return read_verb(r, line);
    if (!is_action && r->bindings->actions.count > 0)
        return TR_SCRIPT_FAIL(r, "troupe.json has no action \"%s\"%s", word, tr_bindings_hint(r->bindings, &spelling));
    line->verb = TR_SCRIPT_ACTION;
    return tr_try_intern(word, &line->action.name, r->error) &&
           tr_script_number(r, "a value such as 1, 0 or -0.5", &line->action.value);
}

static bool read_version(tr_script_reader *r) {
    uint64_t version;
    const char *word = tr_script_word(r);
    if (!tr_parse_uint64(word, r->word.count, &version) || version == 0)
        return tr_script_expected(r, "a format version");
    return version <= FORMAT_VERSION ||
           TR_SCRIPT_FAIL(r, "this script is in format version %s, and this troupe reads up to %d", word,
                          FORMAT_VERSION);
}

static bool read_line(tr_script_reader *r) {
    const char *word = tr_script_word(r);
    if (!*word) return true;
    if (strcmp(word, "troupe") == 0) return read_version(r) && read_line_end(r);

    tr_script_line line = {.number = r->number};
    if (!tr_parse_uint64(word, r->word.count, &line.step)) return tr_script_expected(r, "a tick, as in \"30 jump 1\"");
    if (line.step == 0) return TR_SCRIPT_FAIL(r, "the first tick is 1");
    return read_change(r, &line) && read_line_end(r) &&
           (tr_array_try_push(&r->script->lines, line) || TR_SCRIPT_FAIL(r, "out of memory"));
}

// ---- Scripts ----

const char *tr_script_keep(tr_script_reader *r, const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(tr_arena_alloc(&r->script->values, size), text, size);
}

static int compare_lines(const void *left, const void *right) {
    const tr_script_line *a = left, *b = right;
    return a->step != b->step ? (a->step > b->step) - (a->step < b->step) : a->number - b->number;
}

bool tr_script_load(tr_script *script, const char *path, const tr_bindings *bindings, tr_error *error) {
    char *text = tr_file_read_text(path, TR_SCRIPT_MAX_SIZE, NULL, error);
    if (!text) return false;
    tr_script_reader r = {.script = script, .bindings = bindings, .error = error};
    r.path = tr_script_keep(&r, path);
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
    tr_arena_free(&script->values);
    script->played = 0;
}

uint64_t tr_script_last_step(const tr_script *script) {
    return script->lines.count ? script->lines.at[script->lines.count - 1].step : 0;
}
