// From bytes to clusters, each with its script.
#include "text/paragraph.h"

#include "base/text.h"

enum { REPLACEMENT = 0xfffd, NON_JOINER = 0x200c, JOINER = 0x200d, VIRAMA_CLASS = 9 };

bool tr_is_space(uint32_t code) {
    return code == ' ' || code == '\t' || code == 0x3000 ||
           (tr_code_is_between(code, 0x2000, 0x200a) && code != 0x2007);
}

bool tr_is_invisible(uint32_t code) {
    return tr_is_one_of(code, U"\u00ad\u034f\u061c\u180e\ufeff") || tr_code_is_between(code, 0x200b, 0x200f) ||
           tr_code_is_between(code, 0x202a, 0x202e) || tr_code_is_between(code, 0x2060, 0x206f) ||
           tr_code_is_between(code, 0xfe00, 0xfe0f) || tr_code_is_between(code, 0xe0000, 0xe0fff);
}

static bool ends_line(uint32_t code) {
    return code == '\n' || code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

static bool is_mark(uint32_t code) {
    const hb_unicode_general_category_t category = tr_category_of(code);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

static bool is_flag_letter(uint32_t code) {
    return tr_code_is_between(code, 0x1f1e6, 0x1f1ff);
}

// In most scripts of India, consonants that a virama joins are written as one sign.
static bool is_conjunct(uint32_t before, uint32_t code) {
    return tr_code_is_between(before, 0x900, 0xd7f) && tr_script_of(before) != HB_SCRIPT_TAMIL &&
           (int)hb_unicode_combining_class(hb_unicode_funcs_get_default(), before) == VIRAMA_CLASS &&
           tr_script_of(code) == tr_script_of(before);
}

static bool extends(const tr_cluster *cluster, uint32_t before, uint32_t code) {
    if (code < 0x300) return false;
    const bool is_skin_tone = tr_code_is_between(code, 0x1f3fb, 0x1f3ff),
               is_tag = tr_code_is_between(code, 0xe0020, 0xe007f);
    const bool ends_syllable =
        tr_code_is_between(code, 0x1160, 0x11ff) || tr_is_one_of(code, U"\u0e33\u0eb3\uff9e\uff9f");
    return is_mark(code) || code == JOINER || code == NON_JOINER || is_skin_tone || is_tag || ends_syllable ||
           (before == JOINER && tr_category_of(code) == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL) ||
           (cluster->count == 1 && is_flag_letter(before) && is_flag_letter(code)) || is_conjunct(before, code);
}

static void add(tr_paragraph *p, uint32_t code, size_t offset) {
    if ((code < ' ' && code != '\t') || tr_code_is_between(code, 0x7f, 0x9f)) code = TR_ZERO_WIDTH_SPACE;
    tr_cluster *last = p->clusters.count ? &p->clusters.at[p->clusters.count - 1] : NULL;
    if (last && extends(last, p->codes.at[p->codes.count - 1], code)) {
        last->count++;
    } else {
        const tr_cluster cluster = {(uint32_t)offset, (uint32_t)p->codes.count, 1, code, .script = tr_script_of(code)};
        tr_array_push(&p->clusters, cluster);
    }
    tr_array_push(&p->codes, code == '\t' ? ' ' : code);
}

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

// What belongs to no script takes the one before it, or at the start the first.
static void share_scripts(tr_paragraph *p) {
    hb_script_t script = HB_SCRIPT_COMMON;
    for (size_t i = 0; i < p->clusters.count && is_shared(script); i++) script = p->clusters.at[i].script;
    for (size_t i = 0; i < p->clusters.count; i++) {
        if (!is_shared(p->clusters.at[i].script)) script = p->clusters.at[i].script;
        p->clusters.at[i].script = script;
    }
}

bool tr_paragraph_read(tr_paragraph *p, const char *text, size_t size, size_t *offset) {
    p->codes.count = p->clusters.count = 0;
    p->end = (uint32_t)size;
    bool ended = false;
    while (*offset < size && !ended) {
        uint32_t code;
        const size_t length = tr_utf8_decode(text + *offset, size - *offset, &code);
        if (length == 0) code = REPLACEMENT;
        ended = ends_line(code);
        if (ended) {
            p->end = (uint32_t)*offset;
        } else {
            add(p, code, *offset);
        }
        *offset += length ? length : 1;
        if (code == '\r' && *offset < size && text[*offset] == '\n') ++*offset;
    }
    share_scripts(p);
    return ended;
}
