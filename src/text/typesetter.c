// The cache of layouts.
#include "text/typesetter.h"

#include "base/hash.h"
#include "draw/list.h"
#include "text/font.h"
#include "text/languages.h"

#include <troupe/log.h>

#define DEFAULT_SIZE 12.0f
#define MAX_LENGTH 1e6f

typedef struct tr_kept_layout {
    tr_text_layout layout;
    uint64_t key;
    tr_face *face; // keeps the font's address, which is in the key, from going to another font
    bool used;     // in this generation
} kept;

tr_typesetter *tr_typesetter_create(void) {
    return tr_alloc_zero(sizeof(tr_typesetter));
}

static void drop(kept *k) {
    tr_array_free(&k->layout.glyphs);
    tr_array_free(&k->layout.stops);
    tr_free(k);
}

void tr_typesetter_destroy(tr_typesetter *t) {
    if (!t) return;
    for (size_t i = 0; i < t->layouts.count; i++) drop(t->layouts.at[i]);
    tr_array_free(&t->layouts);
    tr_map_free(&t->index);
    tr_text_free(&t->words);
    tr_zoom_free(&t->zoom);
    tr_atlas_free(&t->atlas);
    tr_shaper_free(&t->shaper);
    tr_free(t);
}

static void keep(tr_typesetter *t, kept *k) {
    tr_map_set(&t->index, k->key, t->layouts.count);
    tr_array_push(&t->layouts, k);
}

static void end_generation(tr_typesetter *t) {
    const size_t count = t->layouts.count;
    t->layouts.count = t->new_bytes = 0;
    tr_map_clear(&t->index);
    for (size_t i = 0; i < count; i++) {
        kept *k = t->layouts.at[i];
        if (!k->used) {
            drop(k);
            continue;
        }
        k->used = false;
        k->face->used = true;
        for (size_t n = 0; n < k->layout.glyphs.count; n++) k->layout.glyphs.at[n].face->used = true;
        keep(t, k);
    }
    tr_faces_sweep(&t->shaper.faces);
}

void tr_typesetter_count_frame(tr_typesetter *t) {
    if (++t->own_frames % TR_GENERATION_FRAMES == 0) end_generation(t);
}

tr_typesetter *tr_typesetter_of(tr_draw_list *list) {
    if (!list->typesetter) {
        list->typesetter = tr_typesetter_create();
        list->free_typesetter = tr_typesetter_destroy;
    }
    tr_typesetter *t = list->typesetter;
    if (list->frame - t->generation_start >= TR_GENERATION_FRAMES) {
        t->generation_start = list->frame;
        end_generation(t);
    }
    return t;
}

static float positive_or(float value, float otherwise) {
    return value > 0 ? tr_min(value, MAX_LENGTH) : otherwise;
}

static tr_typesetting setting_of(tr_assets *assets, const tr_text_style *style) {
    const float pixels = tr_pixels_per_length(style), size = positive_or(style->size * pixels, DEFAULT_SIZE);
    return (tr_typesetting){
        .font = tr_font_file(assets, style->font),
        .language = tr_wanted_language(assets),
        .size = style->pixelated ? tr_clamp(roundf(size), 1, TR_MAX_RASTER) : size,
        .width = positive_or(style->width * pixels, 0),
        .line_spacing = positive_or(style->line_spacing, 1),
        .align = (uint8_t)style->align,
        .bold = style->bold,
        .pixelated = style->pixelated,
    };
}

static size_t size_within_limit(const char *words) {
    const size_t size = strnlen(words, TR_TEXT_MAX_SIZE + 1);
    if (size <= TR_TEXT_MAX_SIZE) return size;
    tr_log_once(TR_LOG_WARN, "a text is longer than the limit of %d bytes: the rest is left out", TR_TEXT_MAX_SIZE);
    return tr_utf8_trim(words, TR_TEXT_MAX_SIZE);
}

static kept *add_layout(tr_typesetter *t, const tr_typesetting *setting, const char *words, size_t size, uint64_t key) {
    if (t->new_bytes > TR_GENERATION_BYTES) end_generation(t);
    kept *k = tr_alloc(sizeof *k);
    *k = (kept){.key = key, .face = tr_faces_get(&t->shaper.faces, setting->font)};
    tr_set_lines(&t->shaper, setting, words, size, &k->layout);
    t->new_bytes += sizeof *k + k->layout.glyphs.capacity * sizeof(tr_placed_glyph) +
                    k->layout.stops.capacity * sizeof(tr_caret_stop);
    t->shaped++;
    keep(t, k);
    return k;
}

const tr_text_layout *tr_typeset(tr_typesetter *t, tr_assets *assets, const char *text, const tr_text_style *style) {
    const char *words = !text ? "" : style->verbatim ? text : tr_words_for(assets, text, &t->words);
    const size_t size = size_within_limit(words);
    const tr_typesetting setting = setting_of(assets, style);
    const uint64_t key = tr_mix64(tr_hash_bytes(&setting, sizeof setting)) ^ tr_hash_bytes(words, size);
    uint64_t place;
    kept *k = tr_map_get(&t->index, key, &place) ? t->layouts.at[place] : add_layout(t, &setting, words, size, key);
    k->used = true;
    return &k->layout;
}
