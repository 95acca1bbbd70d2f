// A comment belongs to the value that it follows on a line, or else to the next. Both texts are surveyed for where
// their values lie, and each comment is then put at the same spot of its value's twin, breaking the line if it must.
#include "reflect/json_comments.h"

#include <stdlib.h>

// Where a comment stands by its value. A member starts with its key.
typedef enum spot { BEFORE, OPENED, CLOSING, AFTER, BELOW } spot;

typedef struct comment {
    uint32_t start, size; // in the old text
    uint32_t node;
    spot spot;
    bool ends_line;
    uint32_t target; // in the new text
} comment;

typedef struct extent {
    uint32_t start, end, parent;
} extent;

// ---- Surveying ----

typedef struct survey {
    const tr_json_document *document;
    const char *at;
    extent *extents; // by node
    TR_ARRAY(comment) comments;
    uint32_t last_node; // of the last token, which a comment on its line follows
    spot last_spot;
} survey;

static uint32_t offset_of(const survey *s) {
    return (uint32_t)(s->at - s->document->text);
}

// Passes what lies before the next token, which is at `next` of `node`.
static void pass_gap(survey *s, uint32_t node, spot next) {
    bool on_last_line = s->last_node != TR_JSON_NO_NODE;
    size_t unsettled = s->comments.count; // the first that may yet turn out to follow the last token
    for (; *s->at && strchr(" \t\r\n,:/", *s->at); s->at++) {
        const bool settles = *s->at == '\n' || *s->at == ',';
        for (; settles && on_last_line && unsettled < s->comments.count; unsettled++)
            s->comments.at[unsettled].node = s->last_node, s->comments.at[unsettled].spot = s->last_spot;
        on_last_line &= *s->at != '\n';
        if (*s->at != '/') continue;
        const char *end = s->at[1] == '/' ? s->at + strcspn(s->at, "\n") : strstr(s->at + 2, "*/") + 2;
        const char after = end[strspn(end, " \t\r")];
        tr_array_push(&s->comments,
                      (comment){offset_of(s), (uint32_t)(end - s->at), node, next, !after || after == '\n', 0});
        s->at = end - 1;
    }
    for (; next != BEFORE && on_last_line && unsettled < s->comments.count; unsettled++)
        s->comments.at[unsettled].node = s->last_node, s->comments.at[unsettled].spot = s->last_spot;
}

// Passes a key, or a value that holds no others. The parser has put a zero for the quote after a string with no
// escapes.
static void pass_token(survey *s, tr_json token) {
    size_t size;
    if (*s->at != '"') {
        s->at = tr_json_bytes(token, &size) + size;
        return;
    }
    for (s->at++; *s->at && *s->at != '"';) s->at += 1 + (*s->at == '\\');
    s->at++;
}

// Passes a value, or its opening bracket and gives true. `key` is missing for an item.
static bool pass_start(survey *s, tr_json key, tr_json value, uint32_t parent) {
    pass_gap(s, value.node_, BEFORE);
    s->extents[value.node_] = (extent){.start = offset_of(s), .parent = parent};
    s->last_node = value.node_;
    if (tr_json_exists(key)) {
        pass_token(s, key);
        s->last_spot = BEFORE;
        pass_gap(s, value.node_, BEFORE);
    }
    const bool opens = tr_json_kind_of(value) >= TR_JSON_ARRAY;
    if (opens)
        s->at++;
    else
        pass_token(s, value);
    s->extents[value.node_].end = offset_of(s);
    s->last_spot = opens ? OPENED : AFTER;
    return opens;
}

static survey survey_of(const tr_json_document *document) {
    typedef struct level {
        tr_json container;
        size_t next;
    } level;
    survey s = {document, document->text, .last_node = TR_JSON_NO_NODE};
    s.extents = tr_alloc_zero(document->nodes.count * sizeof *s.extents);
    TR_ARRAY(level) levels = {0};
    const tr_json root = tr_json_root(document);
    if (pass_start(&s, (tr_json){0}, root, TR_JSON_NO_NODE)) tr_array_push(&levels, (level){root, 0});
    while (levels.count > 0) {
        const tr_json container = levels.at[levels.count - 1].container;
        const size_t index = levels.at[levels.count - 1].next++;
        const tr_json value = tr_json_at(container, index);
        if (tr_json_exists(value)) {
            if (pass_start(&s, tr_json_key(container, index), value, container.node_))
                tr_array_push(&levels, (level){value, 0});
            continue;
        }
        pass_gap(&s, container.node_, CLOSING);
        s.at++;
        s.extents[container.node_].end = offset_of(&s);
        s.last_node = container.node_, s.last_spot = AFTER;
        levels.count--;
    }
    pass_gap(&s, root.node_, BELOW);
    tr_array_free(&levels);
    return s;
}

// ---- Aiming ----

static bool is_for_a_line(const survey *old, const comment *c) {
    return old->document->text[c->start + 1] == '/';
}

// The nearest value at or around `node` that has a twin. It shortens the way for the next search.
static uint32_t nearest_with_twin(survey *old, const uint32_t *twins, uint32_t node) {
    uint32_t found = node;
    while (twins[found] == TR_JSON_NO_NODE) found = old->extents[found].parent;
    for (uint32_t next; node != found; node = next) next = old->extents[node].parent, old->extents[node].parent = found;
    return found;
}

static void aim(comment *c, survey *old, const survey *fresh, const char *text, const uint32_t *twins) {
    const uint32_t node = nearest_with_twin(old, twins, c->node), twin = twins[node];
    const extent in = fresh->extents[twin];
    const uint32_t value = fresh->document->nodes.at[twin].offset;
    const bool holds = text[value] == '{' || text[value] == '[';
    if (node != c->node || (!holds && (c->spot == OPENED || c->spot == CLOSING))) c->spot = BEFORE, c->ends_line = true;
    if (c->spot == BEFORE) c->target = in.start;
    if (c->spot == OPENED) c->target = value + 1;
    if (c->spot == CLOSING) c->target = in.end - 1;
    if (c->spot == BELOW) c->target = (uint32_t)fresh->document->size;
    // Within a line, one that came after the comma would seem to be about the next value.
    if (c->spot == AFTER)
        c->target = in.end + (text[in.end] == ',' && (is_for_a_line(old, c) || text[in.end + 1] == '\n'));
}

static int by_target(const void *left, const void *right) {
    const comment *a = left, *b = right;
    const bool a_follows = a->spot == OPENED || a->spot == AFTER, b_follows = b->spot == OPENED || b->spot == AFTER;
    if (a->target != b->target) return a->target < b->target ? -1 : 1;
    return a_follows != b_follows ? b_follows - a_follows : (a->start > b->start) - (a->start < b->start);
}

// ---- Writing ----

typedef struct merger {
    tr_text *out;
    const char *text;
    size_t copied;   // of `text`
    size_t indent;   // of the line of `text` that the copy has reached
    bool has_token;  // there is something on the last line of `out`
    bool must_break; // and it ends with a comment
} merger;

static void start_line(merger *m, size_t indent) {
    size_t size = m->out->count;
    while (!m->must_break && size > 0 && m->out->at[size - 1] == ' ') size--;
    tr_text_truncate(m->out, size);
    tr_text_printf(m->out, "%s%*s", m->has_token ? "\n" : "", (int)indent, "");
    m->has_token = m->must_break = false;
}

static bool is_closer(char c) {
    return c == '}' || c == ']';
}

static void copy_until(merger *m, size_t end) {
    while (m->copied < end) {
        const char *at = m->text + m->copied;
        if (m->must_break && *at == ' ') {
            m->copied++;
            continue;
        }
        if (m->must_break && *at != '\n') start_line(m, m->indent + (is_closer(*at) ? 0 : 2));
        const char *line_end = memchr(at, '\n', end - m->copied);
        size_t size = line_end ? (size_t)(line_end - at) + 1 : end - m->copied;
        if (line_end) size += m->indent = strspn(line_end + 1, " ");
        tr_text_add_bytes(m->out, at, size);
        m->copied += size;
        m->has_token = !line_end;
        m->must_break = false;
    }
}

static bool starts_line(const merger *m, size_t offset) {
    while (offset > 0 && m->text[offset - 1] == ' ') offset--;
    return offset == 0 || m->text[offset - 1] == '\n';
}

static void put(merger *m, const comment *c, const char *words, bool for_a_line) {
    copy_until(m, c->target);
    const bool follows = c->spot == OPENED || c->spot == AFTER;
    const size_t indent = m->indent + (c->spot == CLOSING || !starts_line(m, c->target) ? 2 : 0);
    const bool own_line = !follows && (c->ends_line || c->spot != BEFORE);
    if (own_line || m->must_break) start_line(m, indent);
    if (follows && m->has_token) tr_text_add_char(m->out, ' ');
    tr_text_add_bytes(m->out, words, c->size);
    m->has_token = true;
    m->must_break = for_a_line || own_line;
    if (own_line) start_line(m, c->spot == CLOSING ? m->indent : indent);
    if (!own_line && !follows) tr_text_add_char(m->out, ' ');
}

// A line is not broken for the sake of its last brackets, unless the `next` comment is among them.
static uint32_t past_last_brackets(const char *text, uint32_t target, uint32_t next) {
    uint32_t end = target;
    while (end < next && (is_closer(text[end]) || text[end] == ',')) end++;
    return end < next && text[end] == '\n' ? end : target;
}

void tr_json_restore_comments(const tr_json_document *old, const tr_json_document *fresh, const char *text,
                              const uint32_t *twins, tr_text *out) {
    survey before = survey_of(old), after = survey_of(fresh);
    comment *comments = before.comments.at;
    const size_t count = before.comments.count;
    for (size_t i = 0; i < count; i++) aim(&comments[i], &before, &after, text, twins);
    if (count > 1) qsort(comments, count, sizeof *comments, by_target);
    // Above one that has its own line, so do all.
    for (size_t i = count; i-- > 1;)
        if (comments[i - 1].target == comments[i].target) comments[i - 1].ends_line |= comments[i].ends_line;

    merger m = {.out = out, .text = text};
    for (size_t i = 0; i < count; i++) {
        comment *c = &comments[i];
        if (c->spot == AFTER && is_for_a_line(&before, c))
            c->target = past_last_brackets(text, c->target, i + 1 < count ? c[1].target : UINT32_MAX);
        put(&m, c, old->text + c->start, is_for_a_line(&before, c));
        // What stayed on the line would claim the comment.
        if (c->spot == OPENED && !is_closer(text[c->target]) &&
            (i + 1 == count || c[1].target != c->target || c[1].spot != OPENED))
            m.must_break = true;
    }
    copy_until(&m, fresh->size);
    tr_free(before.extents);
    tr_free(after.extents);
    tr_array_free(&before.comments);
}
