// A paragraph as clusters: what a reader takes for one character, and what no line break or caret ever divides.
#ifndef TROUPE_TEXT_PARAGRAPH_H
#define TROUPE_TEXT_PARAGRAPH_H

#include "text/face.h"

enum { TR_SOFT_HYPHEN = 0xad, TR_ZERO_WIDTH_SPACE = 0x200b };

typedef struct tr_cluster {
    uint32_t offset;       ///< In bytes, from the start of the whole text.
    uint32_t first, count; ///< Of the paragraph's codes.
    uint32_t code;         ///< The first of them.
    hb_script_t script;    ///< Punctuation has that of the words around it.
    uint8_t kind;          ///< For tr_paragraph_order alone.
    uint8_t level;         ///< Odd where it runs from right to left.
    bool may_start_line;
    bool has_glyphs; ///< False for the later parts of a ligature.
    tr_face *face;
    float left, advance; ///< As it was last shaped.
} tr_cluster;

/// All zero is empty. It keeps its memory from one paragraph to the next.
typedef struct tr_paragraph {
    TR_ARRAY(uint32_t) codes;
    TR_ARRAY(tr_cluster) clusters;
    uint32_t end;  ///< The offset after its last cluster.
    uint8_t level; ///< 1 if it runs from right to left, else 0.
} tr_paragraph;

/// Reads from `*offset` to the next line end, which it steps over, and gives whether there was one.
bool tr_paragraph_read(tr_paragraph *paragraph, const char *text, size_t size, size_t *offset);

/// Sets `may_start_line`.
void tr_paragraph_find_breaks(tr_paragraph *paragraph);

/// Sets the levels, by the implicit rules of Unicode's bidirectional algorithm.
void tr_paragraph_order(tr_paragraph *paragraph);

/// Whether it is a space at which a line may end.
bool tr_is_space(uint32_t code);

/// Whether it steers the shaping of its neighbours, and needs no glyph of its own.
bool tr_is_invisible(uint32_t code);

static inline hb_unicode_general_category_t tr_category_of(uint32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

static inline hb_script_t tr_script_of(uint32_t code) {
    return hb_unicode_script(hb_unicode_funcs_get_default(), code);
}

static inline bool tr_code_is_between(uint32_t code, uint32_t first, uint32_t last) {
    return code >= first && code <= last;
}

/// Whether it is among the characters of a U"" literal.
static inline bool tr_is_one_of(uint32_t code, const uint_least32_t *codes) {
    while (*codes && *codes != code) codes++;
    return *codes != 0;
}

#endif
