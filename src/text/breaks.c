// Where a line may end: after spaces and hyphens, and beside the characters of Chinese and Japanese.
#include "text/paragraph.h"

// Written with no spaces between words. Korean has them, and wraps there.
static bool is_wide(uint32_t code) {
    return tr_code_is_between(code, 0x2e80, 0x312f) || tr_code_is_between(code, 0x3190, 0xa4cf) ||
           tr_code_is_between(code, 0xf900, 0xfaff) || tr_code_is_between(code, 0xfe30, 0xfe6f) ||
           tr_code_is_between(code, 0xff01, 0xff9f) || tr_code_is_between(code, 0x1f000, 0x1faff) ||
           tr_code_is_between(code, 0x20000, 0x3ffff);
}

static bool is_glue(uint32_t code) {
    return tr_is_one_of(code, U"\u00a0\u2007\u2011\u202f\u2060\ufeff");
}

static bool is_hyphen(uint32_t code) {
    return tr_is_one_of(code, U"-\u00ad\u2010\u2012\u2013\u2014");
}

static bool closes(uint32_t code) {
    return tr_category_of(code) == HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION ||
           tr_is_one_of(code, U",.:;!?»、。，．：；！？｡､");
}

static bool never_starts_line(uint32_t code) {
    return closes(code) || is_hyphen(code) || tr_category_of(code) == HB_UNICODE_GENERAL_CATEGORY_FINAL_PUNCTUATION ||
           tr_is_one_of(code, U"\"'%％‰°℃·・･…‥‼⁇⁈⁉〜～゠ーｰ々〻ゝゞヽヾ゛゜") ||
           tr_is_one_of(code, U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ");
}

static bool never_ends_line(uint32_t code) {
    const hb_unicode_general_category_t category = tr_category_of(code);
    return category == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION ||
           category == HB_UNICODE_GENERAL_CATEGORY_INITIAL_PUNCTUATION ||
           category == HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL || code == '"' || code == '\'';
}

static bool may_break(uint32_t earlier, uint32_t before, uint32_t after) {
    if (tr_is_space(after)) return false;
    if (before == TR_ZERO_WIDTH_SPACE) return true;
    if (tr_is_space(before)) return !closes(after) && earlier != U'«'; // French sets a space inside its punctuation
    if (!is_hyphen(before) && !is_wide(before) && !is_wide(after)) return false;
    if (is_glue(before) || is_glue(after) || never_starts_line(after) || never_ends_line(before)) return false;
    const bool is_sign = before == '-' && (tr_is_space(earlier) || tr_code_is_between(after, '0', '9'));
    return !is_sign;
}

void tr_paragraph_find_breaks(tr_paragraph *p) {
    tr_cluster *at = p->clusters.at;
    size_t indent = 0; // stays with the first word
    while (indent < p->clusters.count && tr_is_space(at[indent].code)) indent++;
    for (size_t i = indent + 1; i < p->clusters.count; i++)
        at[i].may_start_line = may_break(i > 1 ? at[i - 2].code : ' ', at[i - 1].code, at[i].code);
}
