// Putting differences into words, and keeping them.
#include "saved/diff.h"

#include <inttypes.h>

enum { MOST_ANCESTORS = 8 };

tr_comparison *tr_comparison_create(size_t limit) {
    tr_comparison *c = tr_alloc_zero(sizeof *c);
    c->limit = limit;
    return c;
}

tr_diff *tr_comparison_finish(tr_comparison *c) {
    c->result.at = c->listed.at;
    c->result.count = c->listed.count;
    c->result.same = c->result.total == 0;
    return &c->result;
}

void tr_diff_free(tr_diff *diff) {
    if (!diff) return;
    tr_comparison *c = (tr_comparison *)diff;
    tr_each_side(side) tr_text_free(&c->values[side]);
    if (c->cause) tr_diff_free(&c->cause->result);
    tr_array_free(&c->listed);
    tr_arena_free(&c->texts);
    tr_free(c);
}

// ---- Words ----

// What would end the line, steer a terminal or not be UTF-8 is spelled as in C.
static void add_escaped(tr_text *out, const char *text, size_t size, bool quoted) {
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t character = 0;
        length = tr_utf8_decode(text + at, size - at, &character);
        if (!length || character < ' ' || (character >= 0x7f && character < 0xa0)) {
            tr_text_printf(out, "\\x%02x", (unsigned char)text[at]);
            length = 1;
            continue;
        }
        if (quoted && (character == '"' || character == '\\')) tr_text_add_char(out, '\\');
        tr_text_add_bytes(out, text + at, length);
    }
}

static void add_path(const tr_comparison *c, size_t side, uint32_t index, int ancestors, tr_text *out) {
    const uint32_t parent = c->saved[side]->slots.at[index].parent;
    if (parent && ancestors) add_path(c, side, parent, ancestors - 1, out);
    if (parent) tr_text_add(out, ancestors ? "/" : ".../");
    const tr_saved_label *label = tr_compared_label(c, side, TR_LABEL_NAME, index);
    const char *name = label ? tr_name_text(label->label) : "";
    if (*name)
        tr_text_add(out, name);
    else
        tr_text_printf(out, "#%" PRIu32, index);
}

static bool lives(const tr_comparison *c, size_t side, tr_obj o) {
    return o.index && tr_same(tr_saved_handle(c->saved[side], o.index), o);
}

void tr_diff_print_text(tr_comparison *c, size_t side, const char *text, size_t size) {
    tr_text_add_char(&c->values[side], '"');
    add_escaped(&c->values[side], text, size, true);
    tr_text_add_char(&c->values[side], '"');
}

void tr_diff_print_name(tr_comparison *c, size_t side, tr_name name) {
    const char *text = tr_name_text(name);
    if (name.hash && !*text)
        tr_text_printf(&c->values[side], "the name with the hash %016" PRIx64, name.hash);
    else
        tr_diff_print_text(c, side, text, strlen(text));
}

void tr_diff_print_handle(tr_comparison *c, size_t side, tr_obj o) {
    tr_text *out = &c->values[side];
    if (tr_same(o, TR_NO_OBJ)) {
        tr_text_add(out, "none");
        return;
    }
    if (lives(c, side, o))
        add_path(c, side, o.index, MOST_ANCESTORS, out);
    else
        tr_text_add(out, "dead");
    tr_text_printf(out, " (%" PRIu32 ":%" PRIu32 ")", o.index, o.generation);
}

static void add_place(const tr_difference *d, tr_text *out) {
    static const char *const kinds[] = {
        [TR_DIFFERENCE_SINGLETON] = "singleton ", [TR_DIFFERENCE_QUEUE] = "queue ", [TR_DIFFERENCE_INPUT] = "input ",
        [TR_DIFFERENCE_MODULE] = "module ",       [TR_DIFFERENCE_WORLD] = "world ",
    };
    if (d->obj.index)
        tr_text_printf(out, "%s (%" PRIu32 ":%" PRIu32 ") ", d->object, d->obj.index, d->obj.generation);
    else
        tr_text_add(out, kinds[d->kind]);
    tr_text_add(out, d->type);
    const bool is_path = d->kind == TR_DIFFERENCE_COMPONENT || d->kind == TR_DIFFERENCE_SINGLETON;
    if (*d->type && *d->field && *d->field != '[') tr_text_add_char(out, is_path ? '.' : ' ');
    tr_text_add(out, d->field);
}

// ---- Keeping them ----

// Even the names of types and fields may come from a file.
static const char *keep(tr_comparison *c, const char *text) {
    tr_text safe = {0};
    add_escaped(&safe, text, strlen(text), false);
    const char *kept = memcpy(tr_arena_alloc(&c->texts, safe.count + 1), tr_text_string(&safe), safe.count + 1);
    tr_text_free(&safe);
    return kept;
}

static const char *keep_and_empty(tr_comparison *c, tr_text *text) {
    const char *kept = keep(c, tr_text_string(text));
    tr_text_truncate(text, 0);
    return kept;
}

static tr_difference make(tr_comparison *c, const char *field) {
    tr_difference d = {.kind = c->kind, .obj = c->obj, .type = keep(c, c->type), .field = keep(c, field)};
    d.a = keep_and_empty(c, &c->values[0]);
    d.b = keep_and_empty(c, &c->values[1]);

    tr_text *text = &c->values[0];
    if (d.obj.index) add_path(c, lives(c, 0, d.obj) ? 0 : 1, d.obj.index, MOST_ANCESTORS, text);
    d.object = keep_and_empty(c, text);
    add_place(&d, text);
    tr_text_printf(text, ": %s != %s", d.a, d.b);
    d.text = keep_and_empty(c, text);
    return d;
}

void tr_difference_add(tr_comparison *c, const char *field) {
    if (c->result.total++ < c->limit) tr_array_push(&c->listed, make(c, field));
    tr_each_side(side) tr_text_truncate(&c->values[side], 0);
}

void tr_diff_numbers(tr_comparison *c, const char *field, uint64_t a, uint64_t b) {
    if (a == b) return;
    tr_each_side(side) tr_text_printf(&c->values[side], "%" PRIu64, side ? b : a);
    tr_difference_add(c, field);
}

void tr_diff_handles(tr_comparison *c, const char *field, tr_obj a, tr_obj b) {
    if (tr_same(a, b)) return;
    tr_each_side(side) tr_diff_print_handle(c, side, side ? b : a);
    tr_difference_add(c, field);
}
