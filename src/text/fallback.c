// Which font draws each cluster.
#include "text/shaper.h"

#include "base/text.h"
#include "text/font.h"

#include <troupe/log.h>

enum { AS_TEXT = 0xfe0e, AS_EMOJI = 0xfe0f, MAX_NEEDS = 8 };

// The characters that a font must have for a cluster.
typedef struct needs {
    uint32_t codes[MAX_NEEDS];
    size_t count;
    bool in_colour;
} needs;

static needs needs_of(const tr_paragraph *p, const tr_cluster *cluster) {
    needs n = {.in_colour = tr_code_is_between(cluster->code, 0x1f1e6, 0x1faff)};
    for (size_t i = 0; i < cluster->count && n.count < MAX_NEEDS; i++) {
        const uint32_t code = p->codes.at[cluster->first + i];
        if (code == AS_TEXT || code == AS_EMOJI) n.in_colour = code == AS_EMOJI;
        // HarfBuzz makes any space from the plain one.
        if (!tr_is_invisible(code) && tr_category_of(code) != HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR)
            n.codes[n.count++] = code;
    }
    return n;
}

static bool has(const tr_face *face, uint32_t code) {
    hb_codepoint_t glyph;
    return hb_font_get_nominal_glyph(face->shaper, code, &glyph);
}

// A letter and its accent may be there as one character.
static bool has_all(const tr_face *face, const needs *n) {
    for (size_t i = 0; i < n->count; i++) {
        uint32_t code = n->codes[i], joined;
        while (i + 1 < n->count && hb_unicode_compose(hb_unicode_funcs_get_default(), code, n->codes[i + 1], &joined) &&
               has(face, joined)) {
            code = joined;
            i++;
        }
        if (!has(face, code)) return false;
    }
    return true;
}

// Chinese, Japanese and Korean share characters that each draws in its own way. The names are fontconfig's.
static const char *language_of(const tr_paragraph *p, const char *tag) {
    bool has_han = false;
    for (size_t i = 0; i < p->clusters.count; i++) {
        const hb_script_t script = p->clusters.at[i].script;
        if (script == HB_SCRIPT_HIRAGANA || script == HB_SCRIPT_KATAKANA) return "ja";
        if (script == HB_SCRIPT_HANGUL) return "ko";
        has_han |= script == HB_SCRIPT_HAN;
    }
    if (tr_text_starts_with(tag, "zh")) return strstr(tag, "-hk") ? "zh-hk" : strstr(tag, "-hant") ? "zh-tw" : "zh-cn";
    return has_han && !tr_text_starts_with(tag, "ja") && !tr_text_starts_with(tag, "ko") ? "zh-cn" : tag;
}

// One line for each script, however many of its characters are missing.
static void report_missing(uint32_t code) {
    static _Atomic uint32_t examples[64];
    char script[5] = {0}, character[5] = {0};
    const hb_script_t tag = tr_script_of(code);
    hb_tag_to_string(hb_script_to_iso15924_tag(tag), script);
    _Atomic uint32_t *example = &examples[(uint32_t)tag % 61];
    if (*example && tr_script_of(*example) == tag) code = *example;
    *example = code;
    tr_utf8_encode(code, character);
    tr_log_once(TR_LOG_WARN,
                "no font has \"%s\" (U+%04X, script %s), so such characters are drawn as boxes: give the text a font "
                "that has them, or install one",
                character, (unsigned)code, script);
}

static tr_face *choose(tr_shaper *s, tr_face *own, const needs *n, const char *language) {
    if (n->count == 0 || (!n->in_colour && has_all(own, n))) return own;
    tr_face *standard = tr_faces_get(&s->faces, tr_default_font());
    if (own != standard && has_all(own, n)) return own; // the game's font is the game's choice, for emoji too
    if (!n->in_colour && has_all(standard, n)) return standard;
    hb_face_t *file = tr_system_font(n->codes, n->count, language, n->in_colour);
    tr_face *system = file ? tr_faces_get(&s->faces, file) : NULL;
    if (system && has_all(system, n)) return system;
    if (has(own, n->codes[0])) return own;
    if (system) return system;
    if (!has(standard, n->codes[0])) report_missing(n->codes[0]);
    return standard;
}

void tr_choose_faces(tr_shaper *s) {
    tr_paragraph *p = &s->paragraph;
    tr_face *own = tr_faces_get(&s->faces, s->setting.font);
    const char *language = language_of(p, tr_name_text(s->setting.language));
    for (size_t i = 0; i < p->clusters.count; i++) {
        const needs n = needs_of(p, &p->clusters.at[i]);
        p->clusters.at[i].face = choose(s, own, &n, language);
    }
}
