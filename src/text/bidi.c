// The direction of each cluster. The rules' names are those of Unicode's annex 9. Its explicit embeddings, overrides
// and isolates are not followed, and a character's class is worked out from its script and category.
#include "text/paragraph.h"

typedef enum kind { NEUTRAL, LEFT, RIGHT, ARABIC, NUMBER, ARABIC_NUMBER, SIGN, UNIT, SEPARATOR } kind;

enum { MAX_BRACKETS = 63 };

static kind kind_of(uint32_t code) {
    if (tr_code_is_between(code, '0', '9') || tr_code_is_between(code, 0x6f0, 0x6f9) ||
        tr_code_is_between(code, 0xff10, 0xff19) || tr_is_one_of(code, U"¹²³"))
        return NUMBER;
    if (tr_code_is_between(code, 0x660, 0x669) || code == 0x66b || code == 0x66c) return ARABIC_NUMBER;
    if (tr_is_one_of(code, U"+-\u2212")) return SIGN;
    if (tr_is_one_of(code, U",./:\u00a0\u060c\u202f")) return SEPARATOR;
    if (tr_is_one_of(code, U"#%°±‰\u066a") || tr_category_of(code) == HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL)
        return UNIT;
    if (code == 0x200e) return LEFT;
    if (code == 0x200f) return RIGHT;
    if (tr_is_one_of(code, U"\u061b\u061f\u0640")) return ARABIC;
    const hb_script_t script = tr_script_of(code);
    if (script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_THAANA) return ARABIC;
    if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED) return NEUTRAL;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? RIGHT : LEFT;
}

static bool is_strong(kind k) {
    return k == LEFT || k == RIGHT || k == ARABIC;
}

// LEFT, RIGHT or NEUTRAL, once the weak kinds are resolved.
static kind side_of(const tr_cluster *cluster) {
    return cluster->kind == NUMBER || cluster->kind == ARABIC_NUMBER ? RIGHT : (kind)cluster->kind;
}

// W2 to W7.
static void resolve_numbers(tr_cluster *at, size_t count, kind outside) {
    kind strong = outside;
    for (size_t i = 0; i < count; i++) {
        if (is_strong(at[i].kind)) strong = at[i].kind;
        if (at[i].kind == NUMBER && strong == ARABIC) at[i].kind = ARABIC_NUMBER;
        if (at[i].kind == ARABIC) at[i].kind = RIGHT;
    }
    for (size_t i = 1; i + 1 < count; i++) {
        const uint8_t around = at[i - 1].kind == at[i + 1].kind ? at[i - 1].kind : NEUTRAL;
        if ((at[i].kind == SIGN && around == NUMBER) ||
            (at[i].kind == SEPARATOR && (around == NUMBER || around == ARABIC_NUMBER)))
            at[i].kind = around;
    }
    for (size_t i = 1; i < count; i++)
        if (at[i].kind == UNIT && at[i - 1].kind == NUMBER) at[i].kind = NUMBER;
    for (size_t i = count; i-- > 1;)
        if (at[i - 1].kind == UNIT && at[i].kind == NUMBER) at[i - 1].kind = NUMBER;
    strong = outside;
    for (size_t i = 0; i < count; i++) {
        if (is_strong(at[i].kind)) strong = at[i].kind;
        if (at[i].kind == NUMBER && strong == LEFT) at[i].kind = LEFT;
        if (at[i].kind >= SIGN) at[i].kind = NEUTRAL;
    }
}

// Finds the bracket that closes the one at `open`, or gives `count`; and what sides lie between, a bit for each.
static size_t partner_of(const tr_cluster *at, size_t count, size_t open, unsigned *sides) {
    const uint32_t closer = hb_unicode_mirroring(hb_unicode_funcs_get_default(), at[open].code);
    int depth = 0, opened = 0;
    for (size_t i = open + 1; i < count && opened < MAX_BRACKETS; i++) {
        if (at[i].code == closer && depth-- == 0) return i;
        if (at[i].code == at[open].code) depth++;
        opened += tr_category_of(at[i].code) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION;
        *sides |= 1u << side_of(&at[i]);
    }
    return count;
}

// N0: a pair of brackets goes one way.
static void resolve_brackets(tr_cluster *at, size_t count, kind outside) {
    kind before = outside;
    for (size_t i = 0; i < count; i++) {
        if (tr_category_of(at[i].code) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION) {
            unsigned sides = 0;
            const size_t partner = partner_of(at, count, i, &sides);
            if (partner < count && sides > 1u << NEUTRAL)
                at[i].kind = at[partner].kind = (uint8_t)(sides & 1u << outside ? outside : before);
        }
        if (at[i].kind != NEUTRAL) before = side_of(&at[i]);
    }
}

// N1 and N2.
static void resolve_neutrals(tr_cluster *at, size_t count, kind outside) {
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && at[end].kind == NEUTRAL;) end++;
        const kind before = first > 0 ? side_of(&at[first - 1]) : outside;
        const kind after = end < count ? side_of(&at[end]) : outside;
        for (size_t i = first; i < end; i++) at[i].kind = (uint8_t)(before == after ? before : outside);
    }
}

void tr_paragraph_order(tr_paragraph *p) {
    tr_cluster *at = p->clusters.at;
    const size_t count = p->clusters.count;
    p->level = 0;
    size_t latin = 0; // and Greek and Cyrillic: most paragraphs have nothing else
    while (latin < count && at[latin].code < 0x590) latin++;
    if (latin == count) return;

    kind outside = LEFT;
    for (size_t i = count; i-- > 0;) {
        at[i].kind = (uint8_t)kind_of(at[i].code);
        if (is_strong(at[i].kind)) outside = at[i].kind == LEFT ? LEFT : RIGHT;
    }
    resolve_numbers(at, count, outside);
    resolve_brackets(at, count, outside);
    resolve_neutrals(at, count, outside);
    p->level = outside == RIGHT;
    for (size_t i = 0; i < count; i++) at[i].level = at[i].kind == RIGHT ? 1 : at[i].kind == LEFT ? 2 * p->level : 2;
}
